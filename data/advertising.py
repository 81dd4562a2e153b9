"""The plugin of Advertising.csv: the source of the real table, and its perturbation."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from autograder.course.tables import read_columns

CREDIT = "James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning"
SOURCES: dict[str, tuple[str, str]] = {
    "Advertising.csv": (
        "https://raw.githubusercontent.com/justmarkham/scikit-learn-videos/"
        "8545c74961398def7724501648fd504dbf061b41/data/Advertising.csv",
        "98350ef2035798df4dce301c8bbaf288030e678b43fa9713d5849d73cedc4cfd",
    ),
}
COLUMNS = ["TV", "Radio", "Newspaper", "Sales"]
TRAINING_ROW_COUNT = 140

Array = NDArray[np.float64]


def assemble(directory: Path) -> pd.DataFrame:
    """Return the real table from the file of `SOURCES` in `directory`."""
    table = read_columns(directory / "Advertising.csv", numbers=COLUMNS)
    table.insert(0, "", range(1, len(table) + 1))
    return table


def perturb(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return `table` with other budgets and sales, about which the lessons reach the same conclusions."""
    tv, radio, newspaper, sales = table[COLUMNS].to_numpy(dtype=float).T
    design = _build_design(tv, radio, tv * radio)
    coefficients = np.linalg.lstsq(design, sales)[0]
    residuals = sales - design @ coefficients

    tv, radio, newspaper = np.array([tv, radio, newspaper]) * rng.lognormal(0, 0.02, (3, len(table)))
    # A higher correlation with Radio keeps Newspaper significant as the only predictor.
    newspaper += rng.uniform(0.1, 0.25) * radio
    # Reusing the residuals preserves the skew, the curvature and the heteroskedasticity.
    sales = _build_design(tv, radio, tv * radio) @ (coefficients * rng.uniform(0.95, 1.05, 4))
    sales += rng.uniform(0.7, 0.88) * (residuals + rng.normal(0, 0.07 * residuals.std(), len(table)))

    # Two conclusions lie too near a threshold to be left to chance, so their t is drawn and then set.
    # Newspaper stays inside |t| < 1; Radio stays significant, but not under HC3 errors.
    sales = _set_last_t_statistic(sales, _build_design(tv, radio, newspaper), -rng.uniform(0.5, 0.85))
    sales = _set_last_t_statistic(sales, _build_design(tv, tv * radio, radio), rng.uniform(2.2, 2.7))

    values = np.column_stack([tv, radio, newspaper, sales]) * rng.uniform(1.1, 1.5, 4)
    return table.assign(**dict(zip(COLUMNS, values.T, strict=True)))


def _build_design(*columns: Array) -> Array:
    """Return the design matrix of an intercept and `columns`."""
    return np.column_stack([np.ones_like(columns[0]), *columns])


def _set_last_t_statistic(response: Array, design: Array, t_statistic: float) -> Array:
    """Add to `response` the multiple of the last column of `design` that gives it `t_statistic` in training."""
    x, y = design[:TRAINING_ROW_COUNT], response[:TRAINING_ROW_COUNT]
    coefficients, rss, *_ = np.linalg.lstsq(x, y)
    standard_error = np.sqrt(rss[0] / (len(x) - x.shape[1]) * np.linalg.inv(x.T @ x)[-1, -1])
    return response + float(t_statistic * standard_error - coefficients[-1]) * design[:, -1]
