"""Combine the results of a function's calls into one `NormalizedValue`, whose parts are compared separately."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace

from .values import MAX_ITEM_COUNT, MAX_TEXT_LENGTH, NormalizedValue, ValuePart, normalize_value

MAX_NESTING_DEPTH = 20
DIGEST_LENGTH = 32
FAILED_CALL = NormalizedValue(unsupported_type="exception")  # It matches no expected result.


def compute_digest(text: str) -> str:
    """Return a hash of `text`, as `DIGEST_LENGTH` hexadecimal digits."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:DIGEST_LENGTH]


def normalize_result(result: object, depth: int = 0) -> Iterator[NormalizedValue]:
    """Yield `result` as one value, or as several if it is a container of values with different shapes.

    >>> [value.items for value in normalize_result(([1, 2], "a", {3, 1}))]
    [('<3 items>',), (1.0, 2.0), ('a',), (1.0, 3.0)]
    """
    if depth > MAX_NESTING_DEPTH:
        yield NormalizedValue(unsupported_type=type(result).__name__[:MAX_TEXT_LENGTH])
    elif isinstance(result, str):
        yield normalize_value(result if len(result) <= MAX_TEXT_LENGTH else compute_digest(result))
    elif isinstance(result, Set):
        yield from normalize_result(sorted(result, key=_get_sort_key), depth + 1)
    elif isinstance(result, Mapping):
        yield normalize_value(f"<{len(result)} keys>")
        for key in sorted(result, key=_get_sort_key):
            yield from normalize_result(key, depth + 1)
            yield from normalize_result(result[key], depth + 1)
    elif isinstance(result, list | tuple) and not _is_plain_array(result):
        yield normalize_value(f"<{len(result)} items>")
        for item in result:
            yield from normalize_result(item, depth + 1)
    else:
        yield normalize_value(list(result) if isinstance(result, range) else result)


def combine_results(results: Sequence[Sequence[NormalizedValue]]) -> NormalizedValue:
    """Return one value with the parts of all `results`, which has an entry for each call."""
    parts = tuple(
        ValuePart(call_index, len(value.items), value.shape, value.labels, value.unsupported_type)
        for call_index, values in enumerate(results)
        for value in values
    )
    items = tuple(item for values in results for value in values for item in value.items)
    if len(items) > MAX_ITEM_COUNT:
        return NormalizedValue((), (len(items),), (None,))
    return NormalizedValue(items, (len(items),), (None,), parts=parts)


def select_calls(value: NormalizedValue, call_indexes: range) -> NormalizedValue:
    """Return the results of the calls `call_indexes` in `value`, which is from `combine_results`."""
    parts = list(zip(value.parts, value.split_parts(), strict=True))
    results = [[part_value for part, part_value in parts if part.call_index == index] for index in call_indexes]
    return replace(combine_results(results), report=value.report)


def _is_plain_array(sequence: Sequence[object]) -> bool:
    """Return True if `normalize_value` loses nothing of `sequence`: it is flat, or a rectangular array of numbers."""
    import numpy as np

    if all(item is None or np.isscalar(item) for item in sequence):
        return not any(isinstance(item, str) and len(item) > MAX_TEXT_LENGTH for item in sequence)
    try:
        return np.asarray(sequence).dtype.kind in "biuf"
    except ValueError:  # Its items have different shapes.
        return False


def _get_sort_key(item: object) -> tuple[list[float], str]:
    """Return a key that orders values of any types, and is the same for a NumPy scalar and its Python value."""
    values = list(normalize_result(item))
    return [number for value in values for number in value.numbers], repr(values)
