"""Describe a value briefly for a message."""

import itertools
import re

from ..i18n import LocalizedMessage, create_message
from .answer_key import AnswerSpec
from .comparison import is_name_list
from .values import MISSING_MODULE_TYPE_NAME, Item, NormalizedValue

# These match words in an answer's name. A match is used only if the expected value is in the implied range.
PROBABILITY_PATTERN = re.compile(r"(^|_)(p|pvalue|pvalues|prob|probability)(_|$)")
NONNEGATIVE_PATTERN = re.compile(
    rf"{PROBABILITY_PATTERN.pattern}|(^|_)(f|se|sd|df|vif|rss|sse|sst|tss|mse|rmse|variance)(_|$)"
)

MAX_LISTED_ITEM_COUNT = 6  # A longer value is shown as an excerpt.
EXCERPT_ITEM_COUNT = 4
MAX_WRONG_ENTRY_COUNT = 3


def describe_value(value: NormalizedValue, *, asked: bool = False) -> LocalizedMessage:
    """Return the type and shape of `value`.

    Pass `asked` for an expected value: the length of a list of names is part of the answer, so it is then left out.
    """
    if value.unsupported_type == MISSING_MODULE_TYPE_NAME:
        return create_message("a.missing-library")
    if value.unsupported_type:
        return create_message("a.foreign", type=value.unsupported_type)
    if asked and is_name_list(value):
        return create_message("a.asked-names")
    if not value.shape:
        return create_message(f"a.{type(value.items[0]).__name__}")
    if len(value.shape) > 1:
        return create_message("a.table", size=" × ".join(map(str, value.shape)))
    if value.items and is_name_list(value):
        return create_message("a.names")
    is_numeric = len(value.numbers) == len(value.items)
    return create_message("a.numbers" if is_numeric else "a.values", count=value.shape[0])


def format_value(value: NormalizedValue) -> str | LocalizedMessage:
    """Return the items of `value`, or the first few with its type and shape.

    >>> (format_value(NormalizedValue((315.00001,))),
    ...  format_value(NormalizedValue((0.5,) * 9, (9,), (None,))).render_text("en"))
    ('315', '0.5, 0.5, 0.5, 0.5, … (9 numbers)')
    """
    if 0 < len(value.items) <= MAX_LISTED_ITEM_COUNT:
        return ", ".join(map(format_item, value.items))
    excerpt = ", ".join([*map(format_item, value.items[:EXCERPT_ITEM_COUNT]), "…"])
    return create_message("a.excerpt", items=excerpt, what=describe_value(value))


def format_wrong_value(actual: NormalizedValue, spec: AnswerSpec) -> str | LocalizedMessage:
    """Return the wrong value `actual`. Of a table it shows only wrong entries, as the others are expected values."""
    expected, comparison = spec.value, spec.comparison
    is_table = expected.shape and not is_name_list(expected)
    arrangements = comparison.get_arrangements(actual, expected) if is_table else []
    if not arrangements:
        return format_value(actual)
    axes = (
        labels if labels and isinstance(labels[0], str) else range(length)
        for labels, length in zip(expected.labels, expected.shape, strict=True)
    )
    matches = comparison.match_items(arrangements[0], expected.items)
    wrong_entries = (
        f"`[{', '.join(map(str, labels))}]` = {format_item(item)}"
        for labels, item, is_match in zip(itertools.product(*axes), arrangements[0], matches, strict=True)
        if not is_match
    )
    entries = list(itertools.islice(wrong_entries, MAX_WRONG_ENTRY_COUNT))
    return ", ".join([*entries, "…"] if next(wrong_entries, None) else entries)


def describe_mismatch(name: str, actual: NormalizedValue, spec: AnswerSpec) -> list[LocalizedMessage]:
    """Return what the wrong value `actual` of the answer `name` shows: an impossible range, or its correct entries."""
    messages, expected_numbers = [], spec.value.numbers
    if NONNEGATIVE_PATTERN.search(name) and min(actual.numbers, default=0) < 0 <= min(expected_numbers, default=-1):
        messages.append(create_message("found.negative"))
    if PROBABILITY_PATTERN.search(name) and max(expected_numbers, default=2) <= 1 < max(actual.numbers, default=0):
        messages.append(create_message("found.above-one"))
    if len(expected_numbers) > 1 and (arrangements := spec.comparison.get_arrangements(actual, spec.value)):
        correct_count = sum(spec.comparison.match_items(arrangements[0], spec.value.items))
        if correct_count:
            messages.append(create_message("found.entries", count=len(arrangements[0]), right=correct_count))
    return messages


def format_item(item: Item) -> str:
    """Return a number with seven significant digits, or the `repr` of any other item."""
    return f"{item:.7g}" if isinstance(item, float) else repr(item)
