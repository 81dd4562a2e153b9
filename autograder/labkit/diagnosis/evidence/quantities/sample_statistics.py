"""Confusions among the statistics of a vector, and of two columns of a table."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from .confusion import Confusion, create_confusion, create_root_confusions, create_variance_confusions
from .inputs import MIN_ROW_COUNT, StatisticInputs


def generate_vector_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield the measures of a vector's centre and spread in place of each other."""
    columns = [column.dropna().to_numpy(float) for table in inputs.tables for _, column in table.items()]
    for vector in (*inputs.vectors, *columns):
        if vector.size < MIN_ROW_COUNT:
            continue
        mean, median = vector.mean(), np.median(vector)
        population_variance, sample_variance = vector.var(), vector.var(ddof=1)
        yield from create_variance_confusions("sample-variance", sample_variance, population_variance)
        yield from create_variance_confusions("population-variance", population_variance, sample_variance)
        for variance in (population_variance, sample_variance):
            yield from create_root_confusions(variance)
            yield from create_variance_confusions("variance-for-sum", variance, population_variance * vector.size)
            yield create_confusion("standard-error-of-mean", np.sqrt(variance / vector.size), np.sqrt(sample_variance))
        yield create_confusion("uncentered-sum", np.square(vector).sum(), population_variance * vector.size)
        yield create_confusion("median-for-mean", median, mean)
        yield create_confusion("mean-for-median", mean, median)
        yield create_confusion("sum-for-mean", vector.sum(), mean)
        yield create_confusion("mean-for-sum", mean, vector.sum())


def generate_association_confusions(inputs: StatisticInputs) -> Iterator[Confusion]:
    """Yield the covariance, the correlation and the two simple slopes of a pair of columns in place of each other."""
    for table in inputs.tables:
        covariances = table.cov().to_numpy()
        for x_index, y_index in permutations(range(table.shape[1]), 2):
            covariance = covariances[x_index, y_index]
            x_variance, y_variance = covariances[x_index, x_index], covariances[y_index, y_index]
            slope, correlation = covariance / x_variance, covariance / np.sqrt(x_variance * y_variance)
            names = {"first": table.columns[y_index], "second": table.columns[x_index]}
            direction = x_index < y_index
            yield create_confusion("correlation-for-slope", correlation, slope, direction, **names)
            yield create_confusion("slope-for-correlation", slope, correlation, **names)
            yield create_confusion("reversed-slope", slope, covariance / y_variance, **names)
            yield create_confusion("covariance", covariance, correlation, "correlation", **names)
            yield create_confusion("covariance", covariance, slope, direction, **names)
            yield create_confusion("unsquared-correlation", correlation, correlation**2)
