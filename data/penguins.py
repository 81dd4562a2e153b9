"""The plugin of penguins.csv: its credit, the withheld masses, and its perturbation.

The table holds the 333 complete rows of the Palmer penguins, with shorter column names. We added `fold`: within
each species and sex, rows were assigned at random to fold 0 (108 rows, withheld) and folds 1 to 5 (45 each).
The withheld rows come last, so their row numbers cannot be mistaken for indexes into the withheld rows.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

CREDIT = "Palmer penguins (CC0): Kristen Gorman and the Palmer Station LTER, as packaged by Horst, Hill and Gorman"
WITHHELD = "mass", "fold == 0"
MEASUREMENTS = ["flipper", "bill_length", "bill_depth"]
# The minimum RMSE of the lesson's largest candidate model on the withheld rows, in standard deviations of the noise.
MIN_OVERFIT_RMSE = 1.25

Array = NDArray[np.float64]


def perturb(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return `table` with larger masses and new residuals, so that a real mass reveals no more than the predictors."""
    masses = table["mass"].to_numpy(dtype=float)
    coefficients = _fit_coefficients(_build_true_design(table), masses)
    residual_std = np.std(masses - _build_true_design(table) @ coefficients)
    # The measurements keep their scale, so a student's centering constants and knots still make sense.
    perturbed = table.assign(**{name: table[name] + rng.normal(0, 0.2, len(table)) for name in MEASUREMENTS})
    design, products = _build_true_design(perturbed), _build_product_design(perturbed)
    is_withheld = table.eval(WITHHELD[1]).to_numpy(dtype=bool)
    while True:
        noise = rng.normal(size=len(table))
        # In the withheld and in the training rows, the noise has unit variance and is orthogonal to the design.
        # Otherwise a sound model would exceed the RMSE limit under one secret and not under the next.
        for rows in (is_withheld, ~is_withheld):
            noise[rows] -= design[rows] @ _fit_coefficients(design[rows], noise[rows])
            noise[rows] /= noise[rows].std()
        # The largest candidate exceeds the limit on the public data, so reject noise on which it would pass.
        overfit_coefficients = _fit_coefficients(products[~is_withheld], noise[~is_withheld])
        errors = noise[is_withheld] - products[is_withheld] @ overfit_coefficients
        if np.sqrt(np.mean(errors**2)) > MIN_OVERFIT_RMSE:
            new_masses = rng.uniform(1.2, 1.5) * (design @ coefficients + residual_std * noise)
            return perturbed.assign(mass=new_masses).round(2)


def _fit_coefficients(design: Array, response: Array) -> Array:
    return np.linalg.lstsq(design, response, rcond=None)[0].astype(float)


def _build_group_dummies(table: pd.DataFrame) -> Array:
    return np.asarray(pd.get_dummies(table["species"] + table["sex"]), dtype=np.float64)


def _build_true_design(table: pd.DataFrame) -> Array:
    """Return columns for an intercept by species and sex, a flipper slope by species, and common bill slopes."""
    slopes = pd.get_dummies(table["species"]).mul(table["flipper"], axis=0)
    return np.column_stack([_build_group_dummies(table), slopes, table[["bill_length", "bill_depth"]]])


def _build_product_design(table: pd.DataFrame) -> Array:
    """Return the design of the largest candidate: every product of the groups and the centered measurements."""
    columns = _build_group_dummies(table)
    for name in MEASUREMENTS:
        columns = np.hstack([columns, columns * (table[[name]] - table[name].mean()).to_numpy()])
    return columns
