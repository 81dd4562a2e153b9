"""Confusions among the statistics of a model's errors: variances, sums of squares, R² and scaled residuals."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from .confusion import Confusion, create_confusion, create_root_confusions, create_variance_confusions
from .inputs import Prediction, StatisticInputs

MAX_SUBTRACTED_COUNT = 8  # The largest k for which a divisor n - k is recognized without a model of that size.


def generate_divisor_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield the residual sum of squares over a wrong divisor, and the response's variance in place of the errors'."""
    for prediction in inputs.predictions:
        row_count, rss = prediction.errors.size, np.square(prediction.errors).sum()
        parameter_counts = _get_parameter_counts(inputs, prediction)
        for subtracted_count in sorted({*range(min(MAX_SUBTRACTED_COUNT + 1, row_count)), *parameter_counts}):
            divisor = row_count - subtracted_count
            counts = {"divisor": divisor, "rows": row_count}
            finding_type = {0: "rss-over-n", 1: "rss-over-n-minus-1"}.get(subtracted_count, "rss-over-other-df")
            params = counts if subtracted_count > 1 else {}
            for variant, parameter_count in enumerate(parameter_counts):
                error_variance = rss / (row_count - parameter_count)
                yield from create_variance_confusions(finding_type, rss / divisor, error_variance, variant, **params)
            yield from create_variance_confusions("rss-over-df-for-mean", rss / divisor, rss / row_count, **counts)

        tss = prediction.observed.var() * row_count
        for variant, parameter_count in enumerate([0, *parameter_counts]):
            error_variance = rss / (row_count - parameter_count)
            yield from create_root_confusions(error_variance)
            yield from create_variance_confusions("rss-for-mean-square", rss, error_variance, variant)
            for divisor in {row_count, row_count - 1, row_count - parameter_count}:
                yield from create_variance_confusions("response-spread", tss / divisor, error_variance, variant)


def generate_error_measure_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield other measures of the size of errors in place of the MSE or the RMSE, and the reverse."""
    for prediction in inputs.predictions:
        errors = prediction.errors
        mse, mae = np.square(errors).mean(), np.abs(errors).mean()
        yield create_confusion("mae", mae, np.sqrt(mse), "root")
        yield create_confusion("mae", mae, mse, "square")
        yield create_confusion("rmse-for-mae", np.sqrt(mse), mae)
        yield create_confusion("root-before-mean", np.sqrt(mse / errors.size), np.sqrt(mse))
        yield create_confusion("mean-error", abs(errors.mean()), np.sqrt(mse))
        yield create_confusion("mean-error", errors.mean(), np.sqrt(mse))
        yield create_confusion("mean-square-for-rss", mse, mse * errors.size)
        if not np.isclose(errors.var(), mse, rtol=1e-9, atol=0):
            for ddof in (0, 1):
                yield from create_variance_confusions("error-spread", errors.var(ddof=ddof), mse)


def generate_pooling_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield the mean of the folds' RMSEs or MSEs in place of the value for all of their rows together."""
    for expression in inputs.expressions:
        folds = [prediction.errors for prediction in inputs.find_compared_vectors(expression)]
        mses = np.array([np.square(errors).mean() for errors in folds])
        row_counts = [errors.size for errors in folds]
        for fold_count in range(2, len(folds) + 1):  # The later evaluations may belong to another model.
            pooled_mse = np.average(mses[:fold_count], weights=row_counts[:fold_count])
            yield create_confusion("mean-of-rmses", np.sqrt(mses[:fold_count]).mean(), np.sqrt(pooled_mse))
            yield from create_variance_confusions("mean-of-mses", mses[:fold_count].mean(), pooled_mse)


def generate_sum_of_squares_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield each of the residual, explained and total sums of squares in place of another, or about a wrong centre."""
    for prediction in inputs.predictions:
        observed, predicted = prediction.observed, prediction.predicted
        sums = {
            "residual-sum": np.square(prediction.errors).sum(),
            "explained-sum": np.square(predicted - observed.mean()).sum(),
            "total-sum": np.square(observed - observed.mean()).sum(),
        }
        for finding_type, intended_type in permutations(sums, 2):
            yield create_confusion(finding_type, sums[finding_type], sums[intended_type], intended_type)
        yield create_confusion("uncentered-sum", np.square(observed).sum(), sums["total-sum"])
        for values, intended_type in ((observed, "total-sum"), (predicted, "explained-sum")):
            about_predictions = np.square(values - predicted.mean()).sum()
            yield create_confusion("sum-about-mean-prediction", about_predictions, sums[intended_type])


def generate_r_squared_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield the quantities that equal or resemble R² on the rows of a least squares fit, in place of 1 - RSS/TSS."""
    for prediction in inputs.predictions:
        observed, predicted, errors = prediction.observed, prediction.predicted, prediction.errors
        mse = np.square(errors).mean()
        r_squared = 1 - mse / observed.var()
        correlation = np.corrcoef(observed, predicted)[0, 1]
        explained_share = np.square(predicted - observed.mean()).mean() / observed.var()
        substitutes = {
            "explained-share": explained_share,
            "squared-correlation": correlation**2,
            "variance-ratio": 1 - errors.var() / observed.var(),
            "r-squared-reversed": 1 - mse / predicted.var(),
            "unexplained-share": 1 - r_squared,
        }
        for finding_type, substitute in substitutes.items():
            yield create_confusion(finding_type, substitute, r_squared)
        yield create_confusion("unsquared-correlation", correlation, correlation**2)
        for variant, parameter_count in enumerate(_get_parameter_counts(inputs, prediction)):
            adjusted = 1 - (1 - r_squared) * (errors.size - 1) / (errors.size - parameter_count)
            yield create_confusion("unadjusted-r-squared", r_squared, adjusted, variant)
            yield create_confusion("adjusted-r-squared", adjusted, r_squared)


def generate_scaled_residual_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield residuals that are scaled without their leverage, or with the wrong estimate of the error variance."""
    for fit in inputs.fits:
        residuals, design = np.asarray(fit.resid), fit.model.exog
        leverages = (design @ np.asarray(fit.normalized_cov_params) * design).sum(axis=1)
        standardized = residuals / np.sqrt(fit.mse_resid * (1 - leverages))
        studentized = standardized * np.sqrt((fit.df_resid - 1) / (fit.df_resid - standardized**2))
        for variant, intended in enumerate((standardized, studentized)):
            for ddof in (0, 1):
                z_scores = (residuals - residuals.mean()) / residuals.std(ddof=ddof)
                yield create_confusion("residual-z-score", z_scores, intended, variant)
            yield create_confusion("residual-over-s", residuals / np.sqrt(fit.mse_resid), intended, variant)
        yield create_confusion("internally-studentized", standardized, studentized)
        yield create_confusion("externally-studentized", studentized, standardized)


def _get_parameter_counts(inputs: StatisticInputs, prediction: Prediction) -> list[int]:
    """Return the numbers of coefficients that the model of `prediction` may have."""
    counts = [prediction.parameter_count] if prediction.parameter_count else inputs.parameter_counts
    return [count for count in counts if count < prediction.errors.size]
