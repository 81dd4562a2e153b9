"""Confusions among quantiles and among tail probabilities: of the distribution, its degrees of freedom, or the tail."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from .arrays import FloatArray, convert_to_array, convert_to_number
from .confusion import Confusion, create_confusion
from .inputs import StatisticInputs, get_operand_values

SIGNIFICANCE_LEVELS = np.array([0.2, 0.1, 0.05, 0.01])
PRINTED_DECIMAL_COUNTS = (2, 3)  # As in 1.96 and 1.645.
MAX_DF_COUNT = 12
SHAPE_PARAMETERS = {"norm": (), "t": ("df",), "chi2": ("df",), "f": ("dfn", "dfd")}


@dataclass(frozen=True, eq=False)
class DistributionCall:
    """A call of a method of one of scipy's distributions in `SHAPE_PARAMETERS`."""

    family_name: str
    dfs: tuple[float, ...]
    argument: FloatArray  # A statistic or a probability.

    def evaluate_method(self, method_name: str, argument: FloatArray) -> FloatArray:
        """Return the result of the distribution's method `method_name` for `argument`."""
        return np.asarray(getattr(getattr(stats, self.family_name), method_name)(argument, *self.dfs))


def generate_normal_quantile_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield the usual normal quantiles, also as they are printed in tables, in place of those of a t distribution."""
    tail_areas = np.union1d(SIGNIFICANCE_LEVELS, SIGNIFICANCE_LEVELS / 2)
    normal_quantiles = stats.norm.isf(tail_areas)
    for df in inputs.residual_dfs[:MAX_DF_COUNT]:
        for normal_quantile, t_quantile in zip(normal_quantiles, stats.t.isf(tail_areas, df), strict=True):
            for actual in (normal_quantile, *(round(normal_quantile, count) for count in PRINTED_DECIMAL_COUNTS)):
                yield create_confusion("normal-quantile", actual, t_quantile, df)
                yield create_confusion("normal-quantile", -actual, -t_quantile, df)


def generate_quantile_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield each quantile that the code computes in place of one for another tail area or another distribution."""
    for method_name, call in _find_distribution_calls(inputs, ("ppf", "isf", "interval")):
        tail_area = np.minimum(call.argument, 1 - call.argument)
        if method_name == "interval":
            tail_area = (1 - call.argument) / 2
        for method, opposite_method in (("isf", "ppf"), ("ppf", "isf")):
            quantile = call.evaluate_method(method, tail_area)
            yield create_confusion("one-sided-quantile", quantile, call.evaluate_method(method, tail_area / 2))
            yield create_confusion("two-sided-quantile", quantile, call.evaluate_method(method, tail_area * 2))
            if method == "ppf":
                yield create_confusion("lower-quantile", quantile, call.evaluate_method(opposite_method, tail_area))
            for finding_type, other in _find_other_distributions(inputs, call):
                intended = other.evaluate_method(method, tail_area)
                yield create_confusion(f"{finding_type}-quantile", quantile, intended, other.dfs)


def generate_p_value_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield each tail probability that the code computes in place of another tail's, or another distribution's."""
    for _, call in _find_distribution_calls(inputs, ("cdf", "sf")):
        is_symmetric = call.family_name in ("norm", "t")
        statistic = np.abs(call.argument)
        tail_area = call.evaluate_method("sf", statistic)
        yield create_confusion("doubled-p-value", 2 * tail_area, tail_area)
        yield create_confusion("lower-tail", 1 - tail_area, tail_area, "one tail")
        if is_symmetric:
            yield create_confusion("one-sided-p-value", tail_area, 2 * tail_area)
            yield create_confusion("lower-tail", 1 - tail_area, 2 * tail_area, "two tails")
            yield create_confusion("signed-statistic", 2 * (1 - tail_area), 2 * tail_area)
        for finding_type, other in _find_other_distributions(inputs, call):
            intended = other.evaluate_method("sf", statistic)
            for tail_count in (1, 2):
                yield create_confusion(
                    f"{finding_type}-p-value", tail_count * tail_area, tail_count * intended, other.dfs
                )


def _find_other_distributions(
    inputs: StatisticInputs, call: DistributionCall
) -> Iterator[tuple[str, DistributionCall]]:
    """Yield the distributions that `call` may stand for, each with the prefix of the finding type."""
    for df in inputs.residual_dfs[:MAX_DF_COUNT]:
        if call.family_name == "norm":
            yield "normal", DistributionCall("t", (df,), call.argument)
        elif call.family_name in ("t", "f"):
            yield "other-df", DistributionCall(call.family_name, (*call.dfs[:-1], df), call.argument)
    if call.family_name == "t":
        yield "t", DistributionCall("norm", (), call.argument)
    if call.family_name == "f":
        yield "other-df", DistributionCall("f", call.dfs[::-1], call.argument)
        for numerator_df in range(1, max(inputs.parameter_counts) + 1):
            yield "other-df", DistributionCall("f", (numerator_df, call.dfs[1]), call.argument)


def _find_distribution_calls(
    inputs: StatisticInputs, method_names: tuple[str, ...]
) -> Iterator[tuple[str, DistributionCall]]:
    """Yield each evaluation of one of the methods `method_names`, under any alias and also of a frozen distribution."""
    for observation in inputs.context.observations:
        node = observation.node
        if not isinstance(node, ast.Call):
            continue
        operands = [node.func, *node.args, *(keyword.value for keyword in node.keywords)]
        for method, *values in get_operand_values(observation.statement, operands):
            method_name = getattr(method, "__name__", "")
            if method_name in method_names:
                keywords = dict(zip((keyword.arg for keyword in node.keywords), values[len(node.args) :], strict=True))
                if call := _parse_call(getattr(method, "__self__", None), values[: len(node.args)], keywords):
                    yield method_name, call


def _parse_call(distribution: Any, arguments: list[Any], keywords: dict[str | None, Any]) -> DistributionCall | None:
    """Return the call of a method of `distribution`, or None if that is unknown or an argument is not numeric."""
    family = getattr(distribution, "dist", distribution)
    if not isinstance(family, stats.rv_continuous) or family.name not in SHAPE_PARAMETERS:
        return None
    if family is not distribution:  # It is frozen.
        arguments, keywords = [*arguments, *distribution.args], keywords | distribution.kwds
    parameter_names = SHAPE_PARAMETERS[family.name]
    names = ("q", "x", "confidence", *parameter_names)
    values = [*arguments, *(keywords[name] for name in names if name in keywords)]
    if len(values) <= len(parameter_names) or (argument := convert_to_array(values[0])) is None:
        return None
    dfs = tuple(filter(None, map(convert_to_number, values[1 : len(parameter_names) + 1])))
    return DistributionCall(family.name, dfs, argument) if len(dfs) == len(parameter_names) else None
