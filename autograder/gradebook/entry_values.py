"""The one parser and the one formatter of entry values, for the `points` column of marks.csv and for the web app."""

from autograder.gradebook.due_times import parse_time
from autograder.spreadsheets import normalize_field, parse_number
from autograder.store.grade_records import (
    EntryValue,
    Excused,
    Extension,
    FullCredit,
    PercentAdjustment,
    PointAdjustment,
    Points,
    Void,
    Waiver,
)

# The parts of one student's grade that the `question` column can name instead of a question.
SCORE, TOTAL, ADJUST, LATE = GRADE_FIELDS = "score", "total", "adjust", "late"
# The keywords of the `points` column.
VOID, FULL, WAIVED, EXCUSED, WITHDRAW = "void", "full", "waived", "excused", "withdraw"
EXTENSION_PREFIX = "until "  # With it, a spreadsheet program does not reformat the time as a date.


def parse_entry_value(text: str, question: str, max_points: float, *, is_class_wide: bool) -> EntryValue:
    """Parse `text` as the value of an entry for `question`, which is a question name or one of GRADE_FIELDS.

    Raises ValueError if the target cannot have that value, or if it exceeds `max_points`. The message is a sentence
    without its subject, which the caller supplies: "Row 3 of marks.csv" or "This".
    """
    keyword = normalize_field(text)
    if is_class_wide:
        if keyword not in (VOID, FULL):
            raise ValueError(f"needs an answer's code or a student, or else `{VOID}` or `{FULL}` as its points.")
        return Void() if keyword == VOID else FullCredit()
    if question == LATE:
        return Waiver() if keyword == WAIVED else _parse_extension(text)
    if question == ADJUST:
        return _parse_adjustment(text, max_points)
    if question == TOTAL and keyword == EXCUSED:
        return Excused()
    points = parse_points(text)
    if not 0 <= points <= max_points:
        raise ValueError(f"gives {text} points, but {question} takes from 0 to a maximum of {max_points:g}.")
    return Points(points)


def parse_points(text: str) -> float:
    """Parse `text` as a number. Raises ValueError, with a message in the form of `parse_entry_value`'s."""
    try:
        return parse_number(text)
    except ValueError as error:
        raise ValueError(f"needs a number of points, but {error}.") from None


def _parse_extension(text: str) -> Extension:
    try:
        return Extension(parse_time(text.strip().casefold().removeprefix(EXTENSION_PREFIX).upper()))
    except ValueError as error:
        raise ValueError(f"needs `{WAIVED}`, or `{EXTENSION_PREFIX}` and a time, but {error}.") from None


def _parse_adjustment(text: str, max_points: float) -> PointAdjustment | PercentAdjustment:
    is_percentage = normalize_field(text).endswith("%")
    amount = parse_points(text.strip()[:-1] if is_percentage else text)
    if abs(amount) > (100 if is_percentage else max_points):
        raise ValueError(f"adjusts by {text}, which is more than the whole assignment is worth.")
    # A percentage is rounded to the digits that `format_entry_value` shows.
    return PercentAdjustment(float(f"{amount:g}")) if is_percentage else PointAdjustment(amount)


def format_entry_value(value: EntryValue | None) -> str:
    """Return the text that `parse_entry_value` reads as `value`, or "" for None.

    Row digests are computed from this text, so changing it would make the rows of existing files look edited.

    >>> [format_entry_value(value) for value in (Points(6.0), PercentAdjustment(5), Extension("2030-01-31 23:59"))]
    ['6', '+5%', 'until 2030-01-31 23:59']
    """
    match value:
        case None:
            return ""
        case Points(points) | PointAdjustment(points):
            return format_points(points)
        case PercentAdjustment(percent):
            return f"{percent:+g}%"
        case Extension(due):
            return EXTENSION_PREFIX + due
        case Void():
            return VOID
        case FullCredit():
            return FULL
        case Waiver():
            return WAIVED
        case Excused():
            return EXCUSED


def format_points(points: float | None) -> str:
    """Return `points` without trailing zeros or floating-point noise, or "" for None.

    >>> format_points(6.0), format_points(0.1 + 0.2), format_points(None)
    ('6', '0.3', '')
    """
    return "" if points is None else f"{points:.10g}"


def format_rounded_points(points: float | None) -> str:
    """Return `points` for a page, with at most three decimals. Files and input fields use `format_points`.

    >>> format_rounded_points(1 / 3), format_rounded_points(0.125), format_rounded_points(None)
    ('0.333', '0.125', '')
    """
    return format_points(None if points is None else round(points, 3))
