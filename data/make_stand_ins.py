"""Simulate the synthetic ("stand-in") tables so that they have the summary statistics in moments.json.

python data/make_stand_ins.py                     rewrites the tables
python data/make_stand_ins.py --real DIRECTORY    first recomputes moments.json from the real files
"""

import json
import runpy
from pathlib import Path

import click
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import train_test_split

from autograder.errors import ReglabError

Array = NDArray[np.float64]
Moments = dict[str, Array]

DATA_DIRECTORY = Path(__file__).parent
MARKET_COUNT = 200
TRAINING_ROW_COUNT = 140
ADVERTISING_COLUMNS = ["TV", "Radio", "Newspaper", "Sales"]
ROW_SETS = {
    "all rows": np.arange(MARKET_COUNT),
    "first 140 rows": np.arange(TRAINING_ROW_COUNT),
    "random training rows": train_test_split(np.arange(MARKET_COUNT), test_size=0.3, random_state=42)[0],
}
# Weekdays on which the Korea Exchange was shut: public holidays, elections, Labour Day and the year's last weekday.
MARKET_HOLIDAYS = {
    2021: "02-11 02-12 03-01 05-05 05-19 08-16 09-20 09-21 09-22 10-04 10-11 12-31",
    2022: "01-31 02-01 02-02 03-01 03-09 05-05 06-01 06-06 08-15 09-09 09-12 10-03 10-10 12-30",
    2023: "01-23 01-24 03-01 05-01 05-05 05-29 06-06 08-15 09-28 09-29 10-02 10-03 10-09 12-25 12-29",
    2024: "01-01 02-09 02-12 03-01 04-10 05-01 05-06",
}
TRADING_DAYS = pd.bdate_range("2021-01-04", "2024-05-10").drop(
    pd.to_datetime([f"{year}-{day}" for year, days in MARKET_HOLIDAYS.items() for day in days.split()])
)
ADVERTISING_SEED = 1
# This walk's extremes are near the index's own. As there, a line fitted to the first 600 days is biased on the
# later ones, which lesson 01 needs to tell one of its known mistakes from the right answer.
KOSPI_SEED = 62


def compute_advertising_moments(values: Array) -> Moments:
    """Return the statistics to match, for `values` of one table (markets × columns) or of a stack of tables."""
    tv, radio, newspaper, sales = np.moveaxis(values, -1, 0)
    terms = np.stack([np.ones_like(tv), tv, radio, tv * radio, newspaper, sales], axis=-1)
    moments = {}
    for name, rows in ROW_SETS.items():
        products = terms[..., rows, :].mT @ terms[..., rows, :]
        moments[f"cross-products, {name}"] = products[(..., *np.triu_indices(6))]
    # Cross-products fix every classical result, but say nothing of the residuals' shape.
    training_terms = terms[..., :TRAINING_ROW_COUNT, :]
    for name, column_count in {"TV + Radio": 3, "TV * Radio": 4}.items():
        moments[f"residual shape, {name}"] = compute_residual_shape(
            training_terms[..., :column_count], training_terms[..., -1]
        )
    return moments


def compute_residual_shape(design: Array, response: Array) -> Array:
    """Return the residuals' skewness, kurtosis, Durbin-Watson statistic, and the HC3 variance of each coefficient."""
    weights = np.linalg.solve(design.mT @ design, design.mT)
    residuals = response - (design @ (weights @ response[..., None]))[..., 0]
    leverage = (design * weights.mT).sum(axis=-1)
    z = residuals / residuals.std(axis=-1, keepdims=True)
    squares = z * z
    durbin_watson = (np.diff(z) ** 2).sum(axis=-1) / squares.sum(axis=-1)
    shape = np.stack([(squares * z).mean(axis=-1), (squares**2).mean(axis=-1), durbin_watson], axis=-1)
    hc3 = ((weights * (residuals / (1 - leverage))[..., None, :]) ** 2).sum(axis=-1)
    return np.concatenate([shape, hc3], axis=-1)


def simulate_markets(rng: np.random.Generator) -> Array:
    """Return budgets, and sales with diminishing returns to TV, which radio amplifies."""
    tv = rng.permutation(np.linspace(5, 295, MARKET_COUNT)) + rng.uniform(-1, 1, MARKET_COUNT)
    radio = rng.uniform(0.5, 48, MARKET_COUNT)
    newspaper = rng.gamma(2.2, 1, MARKET_COUNT) * (8 + 0.25 * radio)
    # Radio with next to no TV sells far less than a plane predicts: the residuals' long left tail.
    in_every_set = np.intersect1d(ROW_SETS["first 140 rows"], ROW_SETS["random training rows"])
    outlier = rng.choice(in_every_set)
    tv[outlier], radio[outlier] = 1.0, 40.0
    sales = 2.05 * tv**0.32 + radio * (0.035 * tv / (tv + 5) + 0.00105 * tv) + rng.normal(0, 0.3, MARKET_COUNT)
    return np.column_stack([tv, radio, newspaper, sales])


def match_moments(values: Array, target: Moments) -> Array:
    """Return `values`, changed as little as possible to have the statistics `target`, by Gauss-Newton steps."""
    target_vector: Array = np.concatenate(list(target.values()))

    def compute_relative_errors(roots: Array) -> Array:
        moments = compute_advertising_moments((roots**2).reshape(*roots.shape[:-1], *values.shape))
        actual_vector: Array = np.concatenate([moments[name] for name in target], axis=-1)
        return actual_vector / target_vector - 1

    # Square roots keep the values positive; scaling the steps spreads the change over the columns.
    roots = np.sqrt(values).ravel()
    step_scales = np.tile(np.sqrt(values).std(axis=0), len(values))
    epsilon = 1e-6
    for _ in range(40):
        errors = compute_relative_errors(roots)
        if np.abs(errors).max() < 1e-12:
            return (roots**2).reshape(values.shape)
        jacobian = (compute_relative_errors(roots + epsilon * np.diag(step_scales)) - errors).T / epsilon
        step = np.linalg.lstsq(jacobian, errors)[0]
        roots = roots - step_scales * step / max(1, 2 * np.abs(step).max())
    raise ReglabError("The simulated markets do not reach these moments. Try another ADVERTISING_SEED.")


def simulate_advertising(target: Moments) -> pd.DataFrame:
    """Return a table in the layout of Advertising.csv with the statistics `target`."""
    values = match_moments(simulate_markets(np.random.default_rng(ADVERTISING_SEED)), target)
    table = pd.DataFrame(values, columns=ADVERTISING_COLUMNS)
    table.insert(0, "", range(1, MARKET_COUNT + 1))
    return table


def compute_monthly_means(daily: Array) -> Array:
    """Return the mean for each month of `daily`, which has a row for each trading day."""
    return np.array(pd.DataFrame(daily).groupby(TRADING_DAYS.to_period("M")).mean())


def compute_kospi_moments(prices: Array) -> Moments:
    """Return the statistics to match, for `prices` with the columns Open and Close."""
    return {
        "means": prices.mean(axis=0),
        "covariances": np.cov(prices.T),
        "monthly mean closes, to the nearest 10": compute_monthly_means(prices)[:, 1].round(-1),
    }


def simulate_kospi(target: Moments) -> pd.DataFrame:
    """Return a random walk with a step overnight and a step during each day, and with the statistics `target`."""
    monthly_closes = target["monthly mean closes, to the nearest 10"]
    rng = np.random.default_rng(KOSPI_SEED)
    changes = (rng.standard_t(7, (len(TRADING_DAYS), 2)) * [13, 19]).ravel()
    # Each month's mean close is linear in the changes, so least squares finds the smallest change that meets them all.
    weights = compute_monthly_means(np.tri(len(changes))[1::2])
    changes += np.linalg.lstsq(weights, monthly_closes - monthly_closes[0] - weights @ changes)[0]
    walk = changes.cumsum().reshape(-1, 2)
    # A linear map then gives the exact means and covariances, and shifts the monthly means by a few points.
    whitened = np.linalg.solve(np.linalg.cholesky(np.cov(walk.T)), (walk - walk.mean(axis=0)).T)
    opens, closes = np.linalg.cholesky(target["covariances"]) @ whitened + target["means"][:, None]
    return pd.DataFrame({"Date": TRADING_DAYS, "Open": opens, "Close": closes})


def compute_real_moments(directory: Path) -> dict[str, Moments]:
    """Return the statistics of each real table, assembled from the source files in `directory`."""

    def load_columns(plugin_name: str, columns: list[str]) -> Array:
        return np.array(runpy.run_path(str(DATA_DIRECTORY / plugin_name))["assemble"](directory)[columns], dtype=float)

    return {
        "Advertising.csv": compute_advertising_moments(load_columns("advertising.py", ADVERTISING_COLUMNS)),
        "kospi.csv": compute_kospi_moments(load_columns("kospi.py", ["Open", "Close"])),
    }


@click.command(help="Simulate the stand-in tables from the summary statistics in moments.json.")
@click.option(
    "--real", "real_directory", type=Path, help="Recompute moments.json from the real files in this directory."
)
@click.option(
    "--out", "output_directory", type=Path, default=DATA_DIRECTORY, help="Write here instead of beside this script."
)
def main(real_directory: Path | None, output_directory: Path) -> None:
    """Write the synthetic tables into `output_directory`."""
    output_directory.mkdir(parents=True, exist_ok=True)
    try:
        if real_directory:
            text = json.dumps(compute_real_moments(real_directory), indent=1, default=np.ndarray.tolist)
            (output_directory / "moments.json").write_text(text + "\n", encoding="utf-8")
        moments_directory = output_directory if real_directory else DATA_DIRECTORY
        moments = json.loads((moments_directory / "moments.json").read_text(encoding="utf-8"))
        for name, simulate in {"Advertising.csv": simulate_advertising, "kospi.csv": simulate_kospi}.items():
            table = simulate({statistic: np.array(values) for statistic, values in moments[name].items()})
            # With fewer decimals the published figures would not be reproduced to their last digit.
            table.to_csv(
                output_directory / name, index=False, float_format="%.6f", lineterminator="\n", encoding="utf-8"
            )
    except ReglabError as error:
        raise click.UsageError(str(error)) from error


if __name__ == "__main__":
    main()
