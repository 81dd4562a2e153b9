"""Each shim of the fit cache, applied in the test process and then undone."""

import warnings
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn import metrics
from sklearn.linear_model import LinearRegression
from statsmodels.base.model import Results

from autograder.labkit.diagnosis import fit_cache

TABLE = pd.DataFrame({"x": [1.0, 2.0, 4.0, 7.0], "y": [2.0, 3.0, 7.0, 8.0]})
X, Y = TABLE[["x"]], TABLE["y"]
# For each shim: a use of it, and the costs of its cache misses.
SHIM_CASES = {
    (smf, "ols"): (lambda: smf.ols("y ~ x", TABLE).fit().params, [fit_cache.FORMULA_MODEL_COST]),
    (Results, "predict"): (
        lambda: smf.ols("y ~ x", TABLE).fit().predict(X),
        [fit_cache.FORMULA_MODEL_COST, fit_cache.FORMULA_PREDICTION_COST],
    ),
    (sm, "add_constant"): (lambda: sm.add_constant(X), [fit_cache.ADD_CONSTANT_COST]),
    (LinearRegression, "fit"): (lambda: LinearRegression().fit(X, Y).coef_, [fit_cache.SKLEARN_FIT_COST]),
    (LinearRegression, "predict"): (
        lambda: LinearRegression().fit(X, Y).predict(X),
        [fit_cache.SKLEARN_FIT_COST, fit_cache.SKLEARN_PREDICTION_COST],
    ),
    (metrics, "r2_score"): (lambda: metrics.r2_score(Y, X), [fit_cache.METRIC_COST]),
    (metrics, "mean_squared_error"): (lambda: metrics.mean_squared_error(Y, X), [fit_cache.METRIC_COST]),
    (metrics, "root_mean_squared_error"): (lambda: metrics.root_mean_squared_error(Y, X), [fit_cache.METRIC_COST]),
}


@pytest.fixture
def costs():
    """The costs of the cache misses during the test."""
    recorded_costs = []
    with ExitStack() as stack:
        fit_cache.install_fit_cache(stack, [], recorded_costs.append)
        yield recorded_costs


@pytest.mark.parametrize(("owner", "name"), SHIM_CASES, ids=[f"{owner.__name__}.{name}" for owner, name in SHIM_CASES])
def test_repeated_call_is_cached_until_stack_closes(owner, name):
    use_shim, expected_costs = SHIM_CASES[owner, name]
    original, expected, recorded_costs = getattr(owner, name), use_shim(), []
    with ExitStack() as stack:
        fit_cache.install_fit_cache(stack, ["import sklearn"], recorded_costs.append)
        for _ in range(2):
            np.testing.assert_array_equal(use_shim(), expected)
    assert recorded_costs == expected_costs
    assert getattr(owner, name) == original


def test_changed_column_is_a_cache_miss(costs):
    slopes = [smf.ols("y ~ x", TABLE.assign(y=Y * factor)).fit().params["x"] for factor in (1, 2)]
    assert slopes[1] == pytest.approx(2 * slopes[0])
    assert len(costs) == 2


@pytest.mark.usefixtures("costs")
@pytest.mark.parametrize("options", [{}, {"eval_env": 1}, {"eval_env": None}])
def test_formula_reads_local_variables_of_caller(options):
    with warnings.catch_warnings(action="error", category=FutureWarning):
        for power in (1, 2):
            model = smf.ols("y ~ I(x ** power)", TABLE, **options)
            assert model.exog[:, 1].tolist() == (TABLE["x"] ** power).tolist()


@pytest.mark.usefixtures("costs")
def test_formula_honors_explicit_environment_depth():
    def build_model():
        return smf.ols("y ~ I(x ** power)", TABLE, eval_env=2)

    power = 3
    assert build_model().exog[:, 1].tolist() == (TABLE["x"] ** power).tolist()


@pytest.mark.usefixtures("costs")
def test_mutating_result_does_not_change_cache():
    design = sm.add_constant(X)
    design["extra"] = 0
    assert list(sm.add_constant(X)) == ["const", "x"]


@pytest.mark.parametrize("inputs", [None, lambda: "cannot be pickled", bytes(100_000)], ids=["none", "lambda", "large"])
def test_uncacheable_inputs_are_computed_each_time(inputs, monkeypatch):
    monkeypatch.setattr(fit_cache, "MAX_CACHE_BYTES", 100_000)
    recorded_costs = []
    cache = fit_cache.FitCache(recorded_costs.append)
    assert cache.get_or_compute(inputs, 1, object) is not cache.get_or_compute(inputs, 1, object)
    assert recorded_costs == [1, 1]


def test_result_is_charged_again_but_not_recomputed_after_reset():
    recorded_costs = []
    cache = fit_cache.FitCache(recorded_costs.append)
    result = cache.get_or_compute("inputs", 7, list)
    cache.reset_costs()
    assert cache.get_or_compute("inputs", 7, list) is result
    assert cache.get_or_compute("inputs", 7, list) is result
    assert recorded_costs == [7, 7]
