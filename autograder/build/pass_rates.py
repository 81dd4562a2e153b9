"""Estimate from a few replicates how often a random answer passes its tolerance.

A rate of one in a thousand cannot be counted in a few dozen runs, so each error is taken to be normally distributed.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist, fmean, stdev

from autograder.labkit.checks.answer_key import AnswerSpec
from autograder.labkit.checks.comparison import Comparison
from autograder.labkit.checks.values import Item, NormalizedValue


def compute_mean_value(replicates: Sequence[NormalizedValue]) -> NormalizedValue:
    """Return the item-wise mean of `replicates`, or the first of them if their shapes differ."""
    first = replicates[0]
    arrangements = [Comparison().get_arrangements(replicate, first) for replicate in replicates]
    if not all(arrangements):
        return first
    columns = zip(*(arrangement[0] for arrangement in arrangements), strict=True)
    return replace(first, items=tuple(map(_compute_mean_item, columns)))


def estimate_failure_rate(replicates: Sequence[NormalizedValue], expected: AnswerSpec) -> float:
    """Return an upper estimate of how often the code that gave `replicates` fails: the sum over all criteria."""
    return min(1.0, sum(1 - rate for rate in _estimate_criterion_pass_rates(replicates, expected)))


def estimate_pass_rate(replicates: Sequence[NormalizedValue], expected: AnswerSpec) -> float:
    """Return an upper estimate of how often the code that gave `replicates` passes: that of its worst criterion."""
    return min(_estimate_criterion_pass_rates(replicates, expected))


def _compute_mean_item(items: Sequence[Item]) -> Item:
    numbers = [item for item in items if isinstance(item, float) and math.isfinite(item)]
    return fmean(numbers) if len(numbers) == len(items) else items[0]


def _estimate_criterion_pass_rates(replicates: Sequence[NormalizedValue], expected: AnswerSpec) -> list[float]:
    """Return the probability of passing each criterion: one for an item, and three for an interval."""
    comparison = expected.comparison
    error_rows = []
    for replicate in replicates:
        arrangements = comparison.get_arrangements(replicate, expected.value)
        if not arrangements:
            return [fmean(comparison.matches_value(value, expected.value) for value in replicates)]
        candidates = (comparison.compute_scaled_errors(items, expected.value.items) for items in arrangements)
        error_rows.append(min(candidates, key=lambda errors: max(map(abs, errors))))
    return [_estimate_probability_within_one(errors) for errors in zip(*error_rows, strict=True)]


def _estimate_probability_within_one(errors: Sequence[float]) -> float:
    """Return the probability that a further error from the distribution of `errors` lies between -1 and 1."""
    if not all(map(math.isfinite, errors)) or len(set(errors)) == 1:
        return fmean(abs(error) <= 1 for error in errors)
    # The second factor allows for the error of the estimated mean.
    distribution = NormalDist(fmean(errors), stdev(errors) * math.sqrt(1 + 1 / len(errors)))
    return distribution.cdf(1) - distribution.cdf(-1)
