"""The statistics and conclusions of the lessons, computed with statsmodels independently of the masters."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import train_test_split
from statsmodels.stats.stattools import durbin_watson

from autograder.course.datasets import Dataset

DATA_DIRECTORY = Path(__file__).parents[2] / "data"
ADVERTISING, KOSPI = Dataset(DATA_DIRECTORY / "Advertising.csv"), Dataset(DATA_DIRECTORY / "kospi.csv")
MODELS = {
    "alone": ["Newspaper"],
    "additive": ["TV", "Radio"],
    "full": ["TV", "Radio", "Newspaper"],
    "interaction": ["TV", "Radio", "Product"],
}


def parse_csv(csv_text):
    return pd.read_csv(io.StringIO(csv_text))


def fit_model(rows, predictors, response="Sales"):
    return sm.OLS(rows[response], rows[predictors].assign(const=1.0)).fit()


def get_model_statistics(label, model):
    statistics = {f"{label} {name}": getattr(model, name) for name in ("rsquared", "fvalue", "aic", "ssr")}
    for name in ("params", "tvalues"):
        statistics |= {f"{label} {name} {term}": value for term, value in getattr(model, name).items()}
    return statistics


def compute_advertising_statistics(csv_text):
    """Return the statistics of the table `csv_text` by name, and whether each conclusion holds."""
    table = parse_csv(csv_text).assign(Product=lambda t: t.TV * t.Radio, Square=lambda t: t.TV**2, const=1.0)
    train, test = table[:140], table[140:]
    shuffled, held_out = train_test_split(table, test_size=0.3, random_state=42)
    models = {name: fit_model(train, predictors) for name, predictors in MODELS.items()}
    alone, additive, full, interaction = models.values()
    random_split = fit_model(shuffled, MODELS["interaction"])
    robust = interaction.model.fit(cov_type="HC3")

    def compute_rmse(model, rows):
        return root_mean_squared_error(rows.Sales, model.predict(rows[model.params.index]))

    def are_ends_overpredicted(model, order):
        residuals = model.resid.to_numpy()[np.argsort(order)]
        return residuals[:14].mean() < 0 < residuals[50:90].mean() and residuals[-14:].mean() < 0

    statistics = get_model_statistics("random", random_split) | get_model_statistics(
        "all", fit_model(table, MODELS["full"])
    )
    statistics |= {"random test rmse": compute_rmse(random_split, held_out), "hc3 p Radio": robust.pvalues.Radio}
    statistics |= {f"corr {name}": train.Newspaper.corr(train[name]) for name in ("TV", "Radio", "Sales")}
    for name, model in models.items():
        statistics |= get_model_statistics(name, model) | {f"{name} test rmse": compute_rmse(model, test)}
    statistics |= {
        "skew": stats.skew(interaction.resid),
        "kurtosis": stats.kurtosis(interaction.resid, fisher=False),
        "jarque-bera": stats.jarque_bera(interaction.resid).statistic,
        "durbin-watson": durbin_watson(interaction.resid),
        "condition number": interaction.condition_number,
    }
    differences = (random_split.params - interaction.params).abs() / interaction.bse
    candidates = [interaction, additive, full]
    return statistics, {
        "cells are not negative": (table >= 0).all(axis=None),
        "Newspaper adds nothing": -1 < full.tvalues.Newspaper < 0,
        "Newspaper alone is significant": alone.params.Newspaper > 0 and alone.pvalues.Newspaper < 0.05,
        "Newspaper goes with Radio, not TV": statistics["corr Radio"] > 0.3 > 0.1 > abs(statistics["corr TV"]),
        "TV, then Radio, matter": full.tvalues.TV > full.tvalues.Radio > 10,
        "they interact": interaction.params.Product > 0 and 1e-100 < interaction.pvalues.Product < 1e-20,
        "HC3 errors are larger": (robust.bse > interaction.bse).all(),
        "Radio does not survive HC3": interaction.pvalues.Radio < 0.05 < robust.pvalues.Radio,
        "the interaction survives HC3": robust.pvalues.Product < 1e-10,
        "a long left tail": statistics["skew"] < -1.5 and statistics["kurtosis"] > 8,
        "every model is skewed left": all(stats.skew(m.resid) < -0.5 for m in [*candidates, random_split]),
        "Jarque-Bera rejects": all(stats.jarque_bera(m.resid).pvalue < 1e-3 for m in candidates),
        "Omnibus rejects": all(stats.normaltest(m.resid).pvalue < 1e-3 for m in candidates),
        "Durbin-Watson is near 2": all(1.7 < durbin_watson(m.resid) < 2.4 for m in candidates),
        "concave in TV": fit_model(train, [*MODELS["interaction"], "Square"]).tvalues.Square < -5,
        "both ends of TV are overpredicted": are_ends_overpredicted(interaction, train.TV),
        "both ends of the fit are overpredicted": are_ends_overpredicted(random_split, random_split.fittedvalues),
        "the interaction predicts better": compute_rmse(interaction, test) < compute_rmse(additive, test),
        "the splits differ most in Radio": differences.idxmax() == "Radio" and differences.Radio > 2,
        "AIC order": interaction.aic < additive.aic < full.aic,
        "BIC order": interaction.bic < additive.bic < full.bic,
    }


def compute_kospi_statistics(csv_text):
    """Return the statistics of the table `csv_text` by name, and whether each conclusion holds."""
    table = parse_csv(csv_text)
    prices = table[["Open", "Close"]]
    raw = fit_model(prices, ["Open"], "Close")
    standardized = fit_model((prices - prices.mean()) / prices.std(ddof=0), ["Open"], "Close")
    identity_r2 = r2_score(table.Close, table.Open)
    statistics = get_model_statistics("raw", raw) | {
        "identity rsquared": identity_r2,
        "standardized slope": standardized.params.Open,
        "standardized ssr": standardized.ssr,
        "standardized ess": standardized.ess,
    }
    return statistics, {
        "R² is very high": raw.rsquared > 0.99,
        "Close = Open does nearly as well": 0 < raw.rsquared - identity_r2 < 5e-4,
        "the slope may be 1": abs(raw.params.Open - 1) < 1.96 * raw.bse.Open,
        "Open says little of the day's move": table.Open.corr(table.Close - table.Open) ** 2 < 0.01,
        "the level moves slowly": table.Close.autocorr() > 0.98,
    }


STATISTICS_FUNCTIONS = {ADVERTISING: compute_advertising_statistics, KOSPI: compute_kospi_statistics}


def list_failed_conclusions(conclusions):
    return [claim for claim, holds in conclusions.items() if not holds]


def list_unchanged_statistics(statistics, baseline):
    return [name for name in statistics if abs(statistics[name] / baseline[name] - 1) <= 1e-4]
