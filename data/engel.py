"""The plugin of engel.csv: its credit and its perturbation."""

import numpy as np
import pandas as pd

CREDIT = "Engel's 235 Belgian households (1857), from Koenker and Bassett (1982) by way of statsmodels; public domain"


def perturb(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return `table` with another elasticity and other levels.

    The noise is added on the log scale, which preserves the heteroskedasticity and the outliers.
    """
    income, food = np.log(table["income"].to_numpy()), np.log(table["foodexp"].to_numpy())
    slope, intercept = np.polyfit(income, food, 1)
    residuals = food - intercept - slope * income
    residuals = rng.uniform(0.9, 1.0) * residuals + rng.normal(0, 0.15 * residuals.std(), len(table))
    deviations = rng.uniform(0.93, 0.98) * (income - income.mean()) + rng.normal(0, 0.008, len(table))
    # Noise alone would hardly change the elasticity. It stays below 1.
    slope += rng.uniform(0.015, 0.05)
    return table.assign(
        income=rng.uniform(1.1, 1.3) * np.exp(income.mean() + deviations),
        foodexp=rng.uniform(0.9, 1.05) * np.exp(food.mean() + slope * deviations + residuals),
    )
