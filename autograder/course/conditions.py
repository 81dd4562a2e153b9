"""Conditions, which tie a cell or a span of text to questions. Only `reglab compose` acts on them.

A cell has tags such as `for:slope`, and a span is written `<!-- for:slope,intercept -->text<!-- end -->`. Each name is
an answer, and stands for its question. `for:lesson` marks what belongs only in the whole lesson.
"""

import re
from collections.abc import Callable

CONDITION_TAG_PREFIX = "for:"
WHOLE_LESSON = "lesson"
# A marker on a line of its own includes the line break.
SPAN_PATTERN = re.compile(
    r"(?:^<!-- for:([\w,]+) -->\n|<!-- for:([\w,]+) -->)(.*?)(?:^<!-- end -->$\n?|<!-- end -->)",
    re.MULTILINE | re.DOTALL,
)
START_PATTERN = re.compile(r"<!--\s*for:")


def filter_spans(text: str, is_included: Callable[[list[str]], bool]) -> str:
    """Return `text` without condition markers, and without each span whose names `is_included` rejects.

    Raises ValueError if a marker is malformed, nested or not closed.

    >>> filter_spans("Fit it.<!-- for:slope --> Compare the slopes.<!-- end -->", lambda names: "slope" not in names)
    'Fit it.'
    """
    if len(START_PATTERN.findall(text)) != len(SPAN_PATTERN.findall(text)):
        raise ValueError("write each condition as <!-- for:NAME -->text<!-- end -->, and do not nest them")
    return SPAN_PATTERN.sub(lambda match: match[3] if is_included((match[1] or match[2]).split(",")) else "", text)


def remove_condition_markers(text: str) -> str:
    """Return `text` as the whole lesson has it. Raises ValueError as `filter_spans` does."""
    return filter_spans(text, lambda names: True)
