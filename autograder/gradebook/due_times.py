"""Parse due times, and compare submission times with them. All times are ISO 8601 strings."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time, tzinfo

TIME_PATTERN = re.compile(
    r"(?P<year>\d{4})[-/.] ?(?P<month>\d\d?)[-/.] ?(?P<day>\d\d?)\.?(?:[ Tt]+(?P<hour>\d\d?)(?P<after_hour>:\d\d.*))?"
)
END_OF_DAY = time(23, 59)
SECONDS_PER_MINUTE = 60


def parse_time(text: str) -> str:
    """Return `text` in ISO 8601, to the minute. A date without a time means the end of that day.

    Raises ValueError unless the order is year, month, day, as other orders are ambiguous.

    >>> parse_time("2030/1/31"), parse_time("2030-01-31T9:00+09:00")
    ('2030-01-31 23:59', '2030-01-31 09:00+09:00')
    """
    message = f"{text!r} is not a time such as 2030-01-31 23:59"
    match = TIME_PATTERN.fullmatch(text.strip())
    if match is None:
        raise ValueError(message)
    try:
        day = date(int(match["year"]), int(match["month"]), int(match["day"]))
        time_of_day = END_OF_DAY
        if match["hour"]:
            time_of_day = time.fromisoformat(f"{match['hour']:0>2}{match['after_hour']}".replace(" ", ""))
    except ValueError:
        raise ValueError(message) from None
    return datetime.combine(day, time_of_day).isoformat(" ", "minutes")


def is_past_due(submitted_at: str, due: str) -> bool:
    """Return True if `submitted_at` is after the end of the minute `due`. A time without a zone is local."""
    deadline = datetime.fromisoformat(due).timestamp() + SECONDS_PER_MINUTE
    return datetime.fromisoformat(submitted_at).timestamp() >= deadline


def depends_on_zone(submitted_at: str, due: str, zones: Iterable[tzinfo | None]) -> bool:
    """Return True if `submitted_at` has no zone, and is past `due` in only some of `zones`. None is the local zone."""
    submission_time = datetime.fromisoformat(submitted_at)
    if submission_time.tzinfo is not None:
        return False
    return len({is_past_due(submission_time.replace(tzinfo=zone).isoformat(), due) for zone in zones}) > 1
