"""Import the scientific libraries and use them once, so that no worker pays for a lazy import or a cold cache."""

import io
import mimetypes

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn  # noqa: F401
import sklearn.feature_selection
import sklearn.linear_model
import sklearn.metrics
import sklearn.model_selection
import sklearn.preprocessing
import statsmodels.api as sm
import statsmodels.formula.api as smf
import statsmodels.stats.outliers_influence  # noqa: F401
from scipy import stats

from autograder.labkit.checks.values import normalize_value
from autograder.labkit.execution.protocol import compile_request_validators
from autograder.labkit.execution.shell import Shell, close_figures


def warm_libraries(shell: Shell) -> None:
    """Call the functions that most notebooks use, and compile the validators of the requests."""
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["x", "z", "y"])
    table = pd.read_csv(io.StringIO(table.assign(day="2000-01-03").to_csv()), index_col=0, parse_dates=["day"])
    train, _ = sklearn.model_selection.train_test_split(table)
    predictors = sklearn.preprocessing.StandardScaler().fit_transform(train[["x", "z"]])
    sklearn.linear_model.LinearRegression().fit(predictors, train["y"]).score(predictors, train["y"])
    sm.OLS(train["y"], sm.add_constant(train[["x", "z"]])).fit().summary()
    fit = smf.ols("y ~ x * z", train).fit()
    normalize_value(fit.predict(table))
    sm.stats.anova_lm(fit).round(2).to_string()
    stats.f.ppf(0.5, 1, 2)
    # The first use of each reads system files that a sandboxed worker cannot.
    sklearn.metrics.pairwise_distances_argmin(np.eye(2), np.eye(2))
    mimetypes.init()

    _, axes = plt.subplots(layout="constrained")
    axes.scatter(table["x"], table["y"], label="points")
    axes.plot(table["x"], table["y"])
    axes.legend()
    close_figures()
    shell.parse_cell("%time pass")
    compile_request_validators()
