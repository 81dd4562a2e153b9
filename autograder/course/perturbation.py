"""The default perturbation, for a dataset whose plugin does not define `perturb`: resample rows, then add noise."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from autograder.course.column_roles import ColumnRoles, classify_columns

# As a fraction of a column's residual standard deviation. It changes a t statistic by a few percent, which seldom
# changes a conclusion.
NOISE_FRACTION = 0.1
SCALE_FACTOR_RANGE = (0.8, 0.95)  # Below 1, so that percentages and proportions stay within their bounds.
REPLACED_ROW_FRACTION = 0.25  # It moves an estimate by about 0.7 standard errors.
INTEGER_CENTER_QUANTILE = 0.25  # Integers shrink towards it. It is not central, so that their median moves too.


@dataclass(frozen=True)
class Perturbation:
    """The changes to one table. They are separate from it, so that they can be applied to its stored form."""

    donor_indexes: NDArray[np.intp]  # For each row, the row from which it takes `resampled_columns`.
    resampled_columns: list[str]
    new_values: dict[str, pd.Series]  # By column name. They replace the resampled values.

    def resample_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return a copy of `table` with the donors' values in `resampled_columns`."""
        resampled = table.copy()
        for name in self.resampled_columns:
            resampled[name] = table[name].iloc[self.donor_indexes].set_axis(table.index)
        return resampled

    def apply_to(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return a copy of `table` with all the changes."""
        perturbed = self.resample_rows(table)
        for name, values in self.new_values.items():
            perturbed[name] = values
        return perturbed


def draw_perturbation(table: pd.DataFrame, rng: np.random.Generator, *, allows_resampling: bool = True) -> Perturbation:
    """Return a perturbation that keeps the dtypes, keys, categories and missing values of `table`.

    Rows are resampled only if noise would leave a column other than a key unchanged.
    """
    roles = classify_columns(table)
    numbers = table.select_dtypes("number").astype(float)
    numbers = numbers.where(np.isfinite(numbers))
    numbers = numbers.loc[:, numbers.nunique() > 1]
    residual_stds = dict(zip(numbers, _compute_residual_stds(numbers), strict=True))
    integer_names = [name for name in roles.measurements if not (numbers[name].dropna() % 1).any()]
    # Rounding would break an exact dependency among integers, such as that of a total and its parts.
    noisy_names = [name for name in roles.measurements if name not in integer_names or residual_stds[name]]

    perturbation = Perturbation(np.arange(len(table)), [], {})
    if allows_resampling and (roles.categories or noisy_names != roles.measurements):
        perturbation = Perturbation(_draw_donors(table, roles, rng), [*roles.measurements, *roles.categories], {})
    resampled = perturbation.resample_rows(table)
    for name in noisy_names:
        values = _add_noise(resampled[name].to_numpy(float), residual_stds[name], rng, is_integer=name in integer_names)
        perturbation.new_values[name] = pd.Series(values, table.index).astype(table[name].dtype)
    return perturbation


def _add_noise(
    values: NDArray[np.float64], residual_std: float, rng: np.random.Generator, *, is_integer: bool
) -> NDArray[np.float64]:
    """Return `values` jittered and shrunk. Signs, zeros and missing values are kept, and so is the integers' range."""
    jittered = values + rng.normal(0, NOISE_FRACTION * residual_std, len(values))
    scale_factor = rng.uniform(*SCALE_FACTOR_RANGE)
    if not is_integer:
        return np.where(np.sign(jittered) == np.sign(values), jittered, values) * scale_factor
    finite_values = values[np.isfinite(values)]
    center = np.quantile(finite_values, INTEGER_CENTER_QUANTILE)
    rounded = np.round(center + scale_factor * (jittered - center)).clip(finite_values.min(), finite_values.max())
    return np.where(np.isfinite(values) & (np.sign(rounded) == np.sign(values)), rounded, values)


def _draw_donors(table: pd.DataFrame, roles: ColumnRoles, rng: np.random.Generator) -> NDArray[np.intp]:
    """Return the index of each row's donor, which for most rows is the row itself.

    A donor is from the same stratum. In a time series or a panel it is the stratum's previous or next row, which keeps
    the trend. One row of each level of each category is its own donor, so that no level disappears.
    """
    row_count = len(table)
    strata = _find_strata(table, roles)
    sorted_indexes = np.argsort(strata, kind="stable")
    sizes = np.bincount(strata)
    starts = np.cumsum(sizes) - sizes
    if roles.time_keys:
        positions = np.argsort(sorted_indexes) - starts[strata]
        donor_positions = (positions + rng.choice([-1, 1], row_count)).clip(0, sizes[strata] - 1)
    else:
        donor_positions = rng.integers(sizes[strata])
    is_replaced = rng.random(row_count) < REPLACED_ROW_FRACTION
    shuffled_indexes = rng.permutation(row_count)
    for name in roles.categories:
        is_first_of_level = ~table[name].iloc[shuffled_indexes].duplicated().to_numpy()
        is_replaced[shuffled_indexes[is_first_of_level]] = False
    return np.where(is_replaced, sorted_indexes[starts[strata] + donor_positions], np.arange(row_count))


def _find_strata(table: pd.DataFrame, roles: ColumnRoles) -> NDArray[np.intp]:
    """Return a number for each row, which rows share if they have the same missing columns and the same keys.

    A key is ignored if it would leave fewer than two rows in a stratum on average.
    """
    missing_patterns = np.packbits(table.isna().to_numpy(), axis=1)
    strata: NDArray[np.intp] = pd.factorize(pd.Series(map(bytes, missing_patterns)))[0]
    for name in sorted(roles.keys, key=lambda name: table[name].nunique()):
        levels = pd.factorize(table[name], use_na_sentinel=False)[0]
        finer_strata, labels = pd.factorize(strata * len(table) + levels)
        if len(labels) <= len(table) / 2:
            strata = finer_strata
    return strata


def _compute_residual_stds(numbers: pd.DataFrame) -> NDArray[np.float64]:
    """Return the standard deviation of each column's residuals from a regression on the other columns.

    Among nearly collinear columns the residuals are tiny, and they alone determine the coefficients. Noise in
    proportion to the whole column would swamp them.
    """
    row_count, column_count = numbers.shape
    stds: NDArray[np.float64] = numbers.std(ddof=0).to_numpy()
    if row_count <= column_count:  # Every regression would fit exactly, so use a fixed fraction.
        return 0.1 * stds
    z_scores = ((numbers - numbers.mean()) / stds).fillna(0).to_numpy()
    correlations = z_scores.T @ z_scores / row_count + 1e-12 * np.eye(column_count)  # The ridge makes it invertible.
    unexplained_fractions = 1 / np.diag(np.linalg.inv(correlations))
    # An exact dependency, such as a total and its parts, gets no noise, so that the rank is kept.
    return stds * np.sqrt(np.where(unexplained_fractions > 1e-9, unexplained_fractions, 0))
