"""Confusions among coefficients, their standard errors, and the intervals of a prediction."""

import ast
from collections.abc import Iterator
from itertools import islice, permutations

import numpy as np
import pandas as pd
from statsmodels.regression._prediction import PredictionResults

from .confusion import Confusion, create_confusion, create_root_confusions, create_variance_confusions
from .inputs import MAX_COLUMN_COUNT, StatisticInputs

LIMIT_COLUMNS = ("mean_ci_lower", "mean_ci_upper", "obs_ci_lower", "obs_ci_upper")


def generate_coefficient_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield the statistics of one predictor alone in place of its partial slope, and of that slope's standard error."""
    for fit in inputs.fits:
        response = fit.model.endog
        coefficients, standard_errors = np.asarray(fit.params), np.asarray(fit.bse)
        for index, predictor in enumerate(islice(fit.model.exog.T, MAX_COLUMN_COUNT)):
            coefficient, variance = coefficients[index], standard_errors[index] ** 2
            yield from create_root_confusions(variance)
            if np.ptp(predictor) == 0:
                continue
            sd_ratio = response.std() / predictor.std()
            correlation = np.corrcoef(predictor, response)[0, 1]
            simple_variance = fit.mse_resid / (predictor.var() * predictor.size)
            names = {"first": fit.model.endog_names, "second": fit.model.exog_names[index]}
            yield create_confusion("marginal-slope", correlation * sd_ratio, coefficient)
            yield create_confusion("partial-slope", coefficient, correlation * sd_ratio)
            yield create_confusion("standardized-slope", coefficient / sd_ratio, coefficient)
            yield from create_variance_confusions("simple-standard-error", simple_variance, variance)
            if hasattr(fit.model, "formula"):  # Otherwise statsmodels may have generated the names.
                yield create_confusion("correlation-for-slope", correlation, coefficient, "partial", **names)


def generate_standard_error_sum_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield a sum of two standard errors, or of their squares alone, in place of the spread of a sum."""
    correlations = _find_coefficient_correlations(inputs)
    residual_sds = [np.sqrt(fit.mse_resid) for fit in inputs.fits]
    for left, right in inputs.get_number_pairs(ast.Add):
        if np.isclose([[left], [right]], [*residual_sds, *(error for error, _ in correlations)], atol=0).any():
            yield create_confusion("sum-of-standard-errors", left + right, np.hypot(left, right))
        for variant, (standard_error, correlation) in enumerate(correlations):
            if np.isclose([left, right], standard_error, atol=0).any():
                variance = left**2 + right**2 + 2 * correlation * left * right
                yield create_confusion("sum-of-standard-errors", left + right, np.sqrt(variance), variant)
            if np.isclose([left, right], standard_error**2, atol=0).any():
                variance = left + right + 2 * correlation * np.sqrt(left * right)
                yield create_confusion("sum-of-variances", left + right, variance, variant)


def generate_interval_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield the standard error or the limits for a mean response in place of those for a new row, and the reverse."""
    for fit in inputs.fits:
        error_variance = fit.mse_resid
        for number in inputs.numbers:
            if number <= 0 or np.isclose(number**2, error_variance, atol=0):
                continue
            # Any number may be a standard error, so only the solution's values show which one is.
            with_noise, without_noise = number**2 + error_variance, number**2 - error_variance
            if inputs.is_solution_variance(with_noise):
                yield from create_variance_confusions("interval-for-mean", number**2, with_noise)
                yield from create_variance_confusions("noise-only", error_variance, with_noise)
            if inputs.is_solution_variance(without_noise):
                yield from create_variance_confusions("interval-for-row", number**2, without_noise)
    for variant, table in enumerate(_find_summary_frames(inputs)):
        for limits in (["lower"], ["upper"], ["lower", "upper"]):
            mean_limits = table[[f"mean_ci_{limit}" for limit in limits]].to_numpy()
            row_limits = table[[f"obs_ci_{limit}" for limit in limits]].to_numpy()
            yield create_confusion("interval-for-mean", mean_limits, row_limits, f"frame {variant}")
            yield create_confusion("interval-for-row", row_limits, mean_limits, f"frame {variant}")


def _find_coefficient_correlations(inputs: StatisticInputs) -> list[tuple[float, float]]:
    """Return the standard error of each coefficient, paired with its correlation with each other one of its fit."""
    pairs = []
    for fit in inputs.fits:
        covariances = np.asarray(fit.cov_params())[:MAX_COLUMN_COUNT, :MAX_COLUMN_COUNT]
        errors = np.sqrt(np.diag(covariances))
        for first, second in permutations(range(errors.size), 2):
            pairs.append((errors[first], covariances[first, second] / (errors[first] * errors[second])))
    return pairs


def _find_summary_frames(inputs: StatisticInputs) -> Iterator[pd.DataFrame]:
    """Yield the tables of prediction limits that the student's code computed, or can get from what it computed."""
    for observation in inputs.context.observations:
        if isinstance(observation.node, ast.Call):
            for value in observation.values:
                if isinstance(value, PredictionResults):
                    yield value.summary_frame()
                elif isinstance(value, pd.DataFrame) and set(LIMIT_COLUMNS) <= set(value.columns):
                    yield value
