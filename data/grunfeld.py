"""The plugin of grunfeld.csv: its credit and its perturbation."""

import numpy as np
import pandas as pd

CREDIT = (
    "Grunfeld (1958), The Determinants of Corporate Investment, as recovered by Kleiber and Zeileis "
    "and shipped with statsmodels, which gives it as public domain"
)


def perturb(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return `table` with multiplicative noise, so that small firms stay small and no amount becomes negative."""
    row_count = len(table)
    # A bootstrap answer has a wide tolerance, so investment, and with it the slope, is scaled far beyond that.
    investment_factor = rng.uniform(1.6, 3.0)
    return table.assign(
        invest=table["invest"] * investment_factor * rng.lognormal(0, 0.06, row_count),
        value=table["value"] * rng.uniform(0.95, 1.05) * rng.lognormal(0, 0.02, row_count),
        capital=table["capital"] * rng.uniform(0.8, 1.2) * rng.lognormal(0, 0.02, row_count),
    )
