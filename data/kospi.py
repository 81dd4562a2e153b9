"""The plugin of kospi.csv: the source of the real table, and its perturbation."""

from pathlib import Path

import numpy as np
import pandas as pd

from autograder.course.tables import read_columns

CREDIT = "KOSPI, 2021-01-04 – 2024-05-10 (Korea Exchange; FinanceData)"
ARCHIVE_URL = (
    "https://raw.githubusercontent.com/FinanceData/fdr_krx_data_cache/"
    "c56172963454827744f3ab26952800b8770ab0fc/data/index/year_ks11"
)
SOURCES: dict[str, tuple[str, str]] = {
    f"kospi-{year}.csv": (f"{ARCHIVE_URL}/{year}.csv", sha256)
    for year, sha256 in {
        2021: "bbe5a68be7ae466ec7613f38dfcf09dbe5bccd344b7836fc1156947a11d36cb8",
        2022: "c9cf26d85517a06112ea21129bcc2dd75a38f7c3dec567dc84d9409f96a81933",
        2023: "b044a4ec42a7ccca191d8920edddc05f596c5cfe6d9795b8eeefa01332ba2fae",
        2024: "322ab9aec1255eb88e9e2ea4874318f13aa5422ada35130e1bf4ce20d468d9a0",
    }.items()
}


def assemble(directory: Path) -> pd.DataFrame:
    """Return the real table from the files of `SOURCES` in `directory`."""
    days = pd.concat(read_columns(directory / name, dates=["Date"], numbers=["Open", "Close"]) for name in SOURCES)
    return days[days["Date"].between("2021-01-01", "2024-05-10")].sort_values("Date", ignore_index=True)


def perturb(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return `table` with another level and larger daily changes.

    R² stays above 0.99, and Close = Open stays a good predictor.
    """
    opens = table["Open"].to_numpy() * rng.lognormal(0, 0.005, len(table))
    changes = (table["Close"] - table["Open"]).to_numpy()
    noise = rng.normal(0, 0.15 * changes.std(), len(table))
    changes = rng.uniform(1.08, 1.25) * (changes + noise - noise.mean())
    # Noise alone would hardly change the slope. It is set within two standard errors of 1.
    slope = rng.uniform(0.995, 0.9964)
    changes += (slope - 1 - np.polyfit(opens, changes, 1)[0]) * (opens - opens.mean())
    # One factor for both prices, or Close = Open would no longer be on the right scale.
    level = rng.uniform(1.1, 1.5)
    return table.assign(Open=level * opens, Close=level * (opens + changes))
