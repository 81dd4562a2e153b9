"""Confusions of a value with one of the solution's that is a simple function of it."""

import ast
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from .arrays import MAX_ENTRY_COUNT, FloatArray, convert_to_array, hash_array
from .confusion import Confusion, create_confusion
from .inputs import MAX_TABLE_COUNT, StatisticInputs

MAX_TRANSFORMED_ITEM_COUNT = 25_000  # In all of the values together.
ROUND_NUMBER_DIGIT_COUNT = 3


@dataclass(frozen=True)
class Transform:
    """A function from a value that the message of `finding_type` describes to the value that it stands for."""

    finding_type: str
    function: Callable[[FloatArray], FloatArray]
    params: dict[str, int] = field(default_factory=dict)


# Each adds a step, so the solution may well compute the student's value too, just before that step.
STEP_TRANSFORMS = (
    Transform("square", np.sqrt),
    Transform("square-root", np.square),
    Transform("absolute-value", lambda value: np.abs(value) if value.max() > 0 else value),
    Transform("complement", lambda value: 1 - value),
    Transform("ratio-for-change", lambda value: value - 1),
    Transform("ratio-for-change", lambda value: value - 100),
    Transform("log-scale", np.exp),
    Transform("original-scale", np.log),
)
# Each may repair a product through any of its factors, so a factor that the solution has too is not at fault.
FACTOR_TRANSFORMS = (
    Transform("opposite-sign", np.negative),
    Transform("reciprocal", np.reciprocal),
    Transform("log-base-10", lambda value: value * np.log(10)),
    Transform("log-base-2", lambda value: value * np.log(2)),
)


def generate_transform_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield each of the student's values that a transform turns into one of the solution's."""
    all_transforms = [*STEP_TRANSFORMS, *FACTOR_TRANSFORMS, *_create_count_transforms(inputs)]
    for array in _find_transformable_values(inputs):
        for variant, transform in enumerate(STEP_TRANSFORMS if inputs.is_solution_value(array) else all_transforms):
            if inputs.is_solution_value(intended := transform.function(array)):
                yield create_confusion(transform.finding_type, array, intended, variant, **transform.params)


def generate_percentage_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield the answer and each of its entries as a fraction for a percentage, the reverse, or a change in a log.

    An intermediate value that is off by 100, such as a numerator, need not be a fraction or a percentage.
    """
    numbers = np.array(inputs.context.spec.value.numbers)
    for intended in (numbers, *numbers[:MAX_ENTRY_COUNT]):
        yield create_confusion("fraction-for-percent", intended / 100, intended)
        yield create_confusion("percent-for-fraction", intended * 100, intended)
        for scale in (1, 100):
            yield create_confusion("log-change", scale * np.log1p(intended / scale), intended, scale)


def generate_log_approximation_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield a slope times a relative change, in place of the exact effect of that change in a logged predictor."""
    for left, right in inputs.get_number_pairs(ast.Mult):
        for slope, change in ((left, right), (right, left)):
            exact_effects = (
                slope * np.log1p(change),
                slope * 100 * np.log1p(change / 100),
                np.expm1(slope * np.log1p(change)),
                100 * np.expm1(slope * np.log1p(change / 100)),
            )
            # The same product arises from an estimated rate of growth and a stated number of steps.
            is_rate = _is_round_number(slope) and not _is_round_number(change)
            finding_type = "uncompounded-rate" if is_rate else "small-change-approximation"
            for variant, effect in enumerate(exact_effects):
                if inputs.is_solution_value(effect):
                    yield create_confusion(finding_type, left * right, effect, variant)


def _create_count_transforms(inputs: StatisticInputs) -> Iterator[Transform]:
    """Yield the factors that consist of a row count n, of n - 1, or of a model's residual degrees of freedom."""
    row_counts = [*(round(fit.nobs) for fit in inputs.fits), *map(len, inputs.tables)]
    for row_count in list(dict.fromkeys(row_counts))[:MAX_TABLE_COUNT]:
        factors = [
            ("divided-by-root-n", np.sqrt(row_count)),
            ("times-root-n", 1 / np.sqrt(row_count)),
            ("divided-by-n", row_count),
            ("times-n", 1 / row_count),
        ]
        dfs = {round(fit.df_resid) for fit in inputs.fits if fit.nobs == row_count}
        ratios = [("factor-n-minus-1", row_count / (row_count - 1))]
        ratios += [("factor-df", count / df) for df in sorted(dfs - {0}) for count in (row_count, row_count - 1)]
        factors += [(name, ratio**power) for name, ratio in ratios for power in (1, -1, 0.5, -0.5)]
        for finding_type, factor in factors:
            yield Transform(finding_type, partial(np.multiply, factor), {"rows": row_count})


def _find_transformable_values(inputs: StatisticInputs) -> Iterator[FloatArray]:
    """Yield the student's distinct values, except round numbers, which transforms relate by coincidence."""
    seen_hashes = {""}
    remaining_item_count = MAX_TRANSFORMED_ITEM_COUNT
    for observation in inputs.context.observations:
        for array in map(convert_to_array, observation.values):
            if array is None or array.size > remaining_item_count or (value_hash := hash_array(array)) in seen_hashes:
                continue
            seen_hashes.add(value_hash)
            if not all(map(_is_round_number, array)):
                remaining_item_count -= array.size
                yield array


def _is_round_number(number: float) -> bool:
    return math.isclose(number, float(f"{number:.{ROUND_NUMBER_DIGIT_COUNT}g}")) or number.is_integer()
