"""Decide whether a student's value equals the expected value."""

import itertools
import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal, DecimalTuple
from typing import cast

from .function_results import compute_digest
from .labels import normalize_label
from .values import Item, Labels, NormalizedValue

RELATIVE_TOLERANCE = 1e-6  # R² of competing models can differ by only 1e-4; solvers differ by far less.
MAX_EXACT_INTEGER = 10**12
# Pairs of an actual and an expected output that doctest accepts although they differ.
EQUIVALENT_DIGESTS = {(compute_digest("True"), compute_digest("1")), (compute_digest("False"), compute_digest("0"))}


@dataclass(frozen=True)
class PredictionTarget:
    """The withheld `responses` that predictions are scored on. `solution` gives only their shape and labels."""

    solution: NormalizedValue
    responses: Sequence[float]
    max_rmse: float  # The largest RMSE that earns the points.


@dataclass(frozen=True)
class Comparison:
    """How the values of one answer are compared.

    `scale` is the magnitude of the terms that cancel in an entry that is zero in theory.

    >>> (Comparison().matches_item(0.0, 8.8e-35),
    ...  Comparison(scale=1.0).matches_item(3e-16, -1e-16),
    ...  Comparison().matches_item(True, 1.0))
    (False, True, False)
    """

    scale: float = 0.0
    ordered: bool = False  # Whether the order of a list of names counts.
    tolerance: float = RELATIVE_TOLERANCE
    allows_nan: bool = False  # Whether a missing item matches a missing expected item.
    target: PredictionTarget | None = None
    intervals: Sequence[tuple[int, int]] = ()  # The item indexes of each interval's lower and upper limit.
    is_exact: bool = False  # For a probe: text and whole numbers must be equal, and None and NaN match only themselves.

    def compute_rmse(self, actual: NormalizedValue) -> float:
        """Return the RMSE of the predictions `actual`. It is NaN unless they are numbers of the target's shape."""
        target = self.target
        if not target or len(actual.numbers) != len(actual.items):
            return math.nan
        arrangements = self.get_arrangements(actual, target.solution)
        if not arrangements:
            return math.nan
        # Rows are paired by label if `actual` has the labels of the withheld rows, and otherwise by position.
        row_labels = set(target.solution.labels[0] or range(len(target.responses)))
        predictions = arrangements[-1] if set(actual.labels[0] or ()) == row_labels else actual.items
        return math.dist(cast(tuple[float], predictions), target.responses) / math.sqrt(len(target.responses))

    def matches_value(self, actual: NormalizedValue, expected: NormalizedValue) -> bool:
        """Return True if `actual` equals `expected`. If that is the target's solution, test the RMSE instead."""
        if self.target and expected is self.target.solution:
            return self.compute_rmse(actual) <= self.target.max_rmse
        return any(all(self.match_items(items, expected.items)) for items in self.get_arrangements(actual, expected))

    def match_items(self, actual: Sequence[Item], expected: Sequence[Item]) -> Iterable[bool]:
        """Return whether each item of `actual` is accepted. An interval's two limits are judged together."""
        matches = map(self.matches_item, actual, expected)
        if not self.intervals:
            return matches
        results = list(matches)
        for lower, upper in self.intervals:
            if max(lower, upper) < len(results):  # A known mistake's value may have another shape.
                errors = self._compute_interval_errors(
                    (actual[lower], actual[upper]), (expected[lower], expected[upper])
                )
                results[lower] = results[upper] = all(abs(error) <= 1 for error in errors)
        return results

    def compute_scaled_errors(self, actual: Sequence[Item], expected: Sequence[Item]) -> list[float]:
        """Return each signed error divided by its allowed error, so that a magnitude of at most 1 passes.

        The list has one entry for each item outside an interval, then three for each interval: its lower bound, upper
        bound and width. A mismatch of items that are not numbers gives infinity.
        """
        interval_bound_indexes = set(itertools.chain.from_iterable(self.intervals))
        errors = [
            self._compute_item_error(actual_item, expected_item)
            for index, (actual_item, expected_item) in enumerate(zip(actual, expected, strict=True))
            if index not in interval_bound_indexes
        ]
        for lower, upper in self.intervals:
            errors += self._compute_interval_errors((actual[lower], actual[upper]), (expected[lower], expected[upper]))
        return errors

    def _compute_item_error(self, actual: Item, expected: Item) -> float:
        if isinstance(actual, float) and isinstance(expected, float) and abs(expected) > self._zero_threshold:
            return (actual - expected) / (self.tolerance * max(abs(actual), abs(expected)))
        return 0.0 if self.matches_item(actual, expected) else math.inf

    def _compute_interval_errors(self, actual: tuple[Item, Item], expected: tuple[Item, Item]) -> list[float]:
        """Return the errors of the lower limit, the upper limit and the width, over `tolerance` times the width."""
        if not all(isinstance(limit, float) for limit in (*actual, *expected)):
            return [math.inf] * 3
        actual_lower, actual_upper, lower, upper = cast(tuple[float, ...], (*actual, *expected))
        # A known mistake may give an interval of zero width, which is then matched up to floating-point error.
        rounding_error = max(RELATIVE_TOLERANCE * abs(upper), sys.float_info.min)
        allowed_error = max(self.tolerance * abs(upper - lower), rounding_error)
        lower_error, upper_error = actual_lower - lower, actual_upper - upper
        return [error / allowed_error for error in (lower_error, upper_error, upper_error - lower_error)]

    @property
    def _zero_threshold(self) -> float:
        return min(self.tolerance, 10 * RELATIVE_TOLERANCE) * self.scale

    def is_rounded(self, actual: NormalizedValue, expected: NormalizedValue) -> bool:
        """Return True if every item of `actual` matches `expected`, or is a rounding of it."""
        for items in self.get_arrangements(actual, expected):
            mismatches = [pair for pair in zip(items, expected.items, strict=True) if not self.matches_item(*pair)]
            are_roundings = all(_is_rounding(*pair) for pair in mismatches)
            # A number of one digit, such as 0 or 1, is near the expected value by chance.
            if are_roundings and any(len(_get_digits(item).digits) > 1 for item, _ in mismatches):
                return True
        return False

    def matches_item(self, actual: Item, expected: Item) -> bool:
        """Return True if `actual` is the number `expected` within the tolerance, or the same normalized text."""
        if self.is_exact and (actual, expected) in EQUIVALENT_DIGESTS:
            return True
        if self.is_exact and (is_missing(expected) or not isinstance(expected, float)):
            return type(actual) is type(expected) and (
                is_missing(actual) if is_missing(expected) else actual == expected
            )
        if self.allows_nan and is_missing(expected):
            return is_missing(actual)
        if type(actual) is not type(expected) or actual is None:
            return False
        if isinstance(actual, float) and isinstance(expected, float):
            if abs(expected) <= self._zero_threshold:
                return abs(actual) <= self._zero_threshold
            if self.is_exact and self.tolerance == RELATIVE_TOLERANCE and _are_whole_numbers(actual, expected):
                return actual == expected  # A count of millions must not be off by one.
            return math.isclose(actual, expected, rel_tol=self.tolerance)
        return normalize_label(actual) == normalize_label(expected)

    def get_arrangements(self, actual: NormalizedValue, expected: NormalizedValue) -> list[tuple[Item, ...]]:
        """Return the items of `actual` in each order that may correspond to `expected`. Empty if no order does."""
        if actual.unsupported_type or len(actual.items) != len(expected.items):
            return []
        if expected.parts:
            return self._arrange_parts(actual, expected)
        if actual.shape == expected.shape and actual.labels == expected.labels and expected.numbers:
            return [actual.items]
        if is_name_list(expected) and not self.ordered:
            return [tuple(actual.items[index] for index in _match_labels(actual.items, expected.items))]
        if len(actual.shape) == len(expected.shape) == 2 and _is_transposed(actual, expected):
            actual = _transpose_table(actual)
        if actual.shape != expected.shape:
            return []
        orders_by_axis = map(_find_axis_orders, actual.labels, expected.labels, actual.shape)
        return [_reorder_items(actual, orders) for orders in itertools.product(*orders_by_axis)]

    def _arrange_parts(self, actual: NormalizedValue, expected: NormalizedValue) -> list[tuple[Item, ...]]:
        """Return the one arrangement in which each part of `actual` agrees best with that of `expected`, or none."""
        if [part.call_index for part in actual.parts] != [part.call_index for part in expected.parts]:
            return []
        items: list[Item] = []
        for actual_part, expected_part in zip(actual.split_parts(), expected.split_parts(), strict=True):
            arrangements = self.get_arrangements(actual_part, expected_part)
            if not arrangements:
                return []
            match_counts = [sum(map(self.matches_item, candidate, expected_part.items)) for candidate in arrangements]
            items += arrangements[match_counts.index(max(match_counts))]
        return [tuple(items)]


def is_missing(item: Item) -> bool:
    """Return True if `item` is None or NaN."""
    return item is None or item != item


def _are_whole_numbers(*numbers: float) -> bool:
    """Return True if all `numbers` are whole, and too small for that to be an effect of rounding."""
    return all(number.is_integer() and abs(number) < MAX_EXACT_INTEGER for number in numbers)


def is_name_list(value: NormalizedValue) -> bool:
    """Return True if `value` is unlabelled text. The length of such a list is part of the answer."""
    return not any(value.labels) and all(isinstance(item, str) for item in value.items)


def _find_axis_orders(actual: Labels, expected: Labels, length: int) -> list[list[int]]:
    """Return each acceptable permutation of an axis that has the labels `actual` in place of `expected`."""
    by_position = list(range(length))
    if actual == expected:
        return [by_position]
    by_label = _match_labels(actual or tuple(by_position), expected or tuple(by_position))
    # Integer labels may be the table's original index or a new one, so pairing by position is as plausible.
    are_integers = all(isinstance(label, int) for label in (*(actual or ()), *(expected or ())))
    return [by_position, by_label] if are_integers else [by_label]


def _match_labels(actual: tuple[object, ...], expected: tuple[object, ...]) -> list[int]:
    """Return the index in `actual` of each label of `expected`. Labels without a match are paired in order."""
    indexes: list[int | None] = [None] * len(expected)
    # Identical labels are paired first, since two labels of one answer may have the same normalized form.
    for normalize in (str, normalize_label):
        unpaired_indexes: dict[object, list[int]] = {}
        for index in sorted(set(range(len(actual))).difference(indexes), reverse=True):
            unpaired_indexes.setdefault(normalize(actual[index]), []).append(index)
        for position, label in enumerate(expected):
            if indexes[position] is None and (candidates := unpaired_indexes.get(normalize(label))):
                indexes[position] = candidates.pop()
    remaining_indexes = iter(sorted(set(range(len(actual))).difference(indexes)))
    return [next(remaining_indexes) if index is None else index for index in indexes]


def _reorder_items(value: NormalizedValue, orders: tuple[list[int], ...]) -> tuple[Item, ...]:
    """Return the items of `value` with each axis permuted by its entry in `orders`."""
    flat_indexes = [0]
    for order in orders:
        flat_indexes = [flat_index * len(order) + index for flat_index in flat_indexes for index in order]
    return tuple(value.items[flat_index] for flat_index in flat_indexes)


def _is_transposed(actual: NormalizedValue, expected: NormalizedValue) -> bool:
    """Return True if the table `actual` shares more text labels with `expected` once its axes are swapped."""

    def count_shared_labels(actual_labels: Labels, expected_labels: Labels) -> int:
        text_labels = {normalize_label(label) for label in actual_labels or () if isinstance(label, str)}
        return len(text_labels.intersection(map(normalize_label, expected_labels or ())))

    direct_count = sum(map(count_shared_labels, actual.labels, expected.labels))
    swapped_count = sum(map(count_shared_labels, actual.labels, expected.labels[::-1]))
    return swapped_count > direct_count


def _transpose_table(table: NormalizedValue) -> NormalizedValue:
    column_count = table.shape[1]
    items = tuple(item for column in range(column_count) for item in table.items[column::column_count])
    return NormalizedValue(items, table.shape[::-1], table.labels[::-1])


def _get_digits(number: Item) -> DecimalTuple:
    return Decimal(repr(number)).normalize().as_tuple()


def _is_rounding(actual: Item, expected: Item) -> bool:
    """Return True if `expected` rounds to `actual` at the last decimal place of `actual`."""
    if not (isinstance(actual, float) and isinstance(expected, float) and math.isfinite(actual)):
        return False
    last_digit_exponent = min(int(_get_digits(actual).exponent), 0)
    return abs(actual - expected) <= 0.5000001 * 10.0**last_digit_exponent
