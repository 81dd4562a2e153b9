"""Use each of `stable_names.COMPUTING_NAMES`, and print the results as JSON. It runs in every environment."""

import itertools
import json
import math
from io import StringIO

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.feature_selection import f_regression
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error, mean_squared_error, r2_score
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.oneway import anova_oneway

rng, legacy_rng = np.random.default_rng(1), np.random.RandomState(2)
table = pd.DataFrame(rng.normal(size=(40, 3)), columns=["u", "v", "y"]).assign(group=["a", "b"] * 20)
table = pd.read_csv(StringIO(table.to_csv(index=False)))
numeric, u, y = table.drop(columns="group"), table["u"], table["y"]
predictors = numeric[["u", "v"]]
matrix = np.column_stack([np.ones(40), predictors])
gram = matrix.T @ matrix


def compute_python_results():
    words = ["a"]
    words.append(" B ".strip().lower())
    words.extend(["c", "d"])
    words.remove("d")
    lengths = {word: len(word) for word in words}
    yield from ("-".join(words).startswith("a"), words.count("a"), lengths.get("a"), "{:.2f}".format(y[0]))  # noqa: UP032
    yield from (list(lengths.items()), list(lengths.keys()), list(itertools.combinations(words, 2)))
    yield math.isclose(1, 1)


def compute_numpy_results():
    for values in (y, y.to_numpy(), y.values):
        for function in (np.abs, np.all, np.any, np.argmax, np.argmin, np.argsort, np.array, np.asarray, np.average):
            yield function(values)
        for function in (np.count_nonzero, np.cumsum, np.diff, np.exp, np.expm1, np.isnan, np.max, np.mean, np.median):
            yield function(values)
        for function in (np.min, np.nanmean, np.ones_like, np.prod, np.ravel, np.round, np.sort, np.square, np.std):
            yield function(values)
        for function in (np.sum, np.var, np.zeros_like, np.transpose, np.linalg.norm):
            yield function(values)
        for function in (np.log, np.log10, np.log1p, np.sqrt):
            yield function(values + 10)
        for function in (np.allclose, np.corrcoef, np.cov, np.dot, np.matmul, np.maximum, np.minimum, np.outer):
            yield function(u, values)
        for function in (np.delete, np.percentile, np.power, np.repeat, np.resize, np.tile):
            yield function(values, 3)
        for function in (np.concatenate, np.hstack, np.vstack):
            yield function([u, values])
        yield from (np.c_[u, values], np.r_[u, values], np.where(values > 0, np.pi, np.nan))
        yield np.polyval(np.polyfit(u, values, 2), u)
    for function in (np.linalg.cond, np.linalg.det, np.linalg.eigvalsh, np.linalg.inv, np.linalg.matrix_rank):
        yield function(gram)
    for function in (np.linalg.pinv, np.diag, np.diagonal, np.trace):
        yield function(gram)
    yield from (np.linalg.lstsq(matrix, y)[0], np.linalg.solve(gram, matrix.T @ y), np.linalg.qr(matrix)[1])
    yield from (np.linalg.svd(matrix)[1], gram.flatten().reshape(1, -1), gram[0, 0].item(), gram.tolist())
    yield from (np.arange(3)[:, np.newaxis], np.empty(2).shape, np.eye(2).size, np.full(2, 1.5), np.identity(2))
    yield from (np.linspace(0, 1, 3), np.zeros(2), np.mean(numeric), np.max(numeric), np.min(numeric))
    yield np.interp(0.5, [0, 1], [2, 3])
    for generator in (rng, legacy_rng):
        yield from (generator.choice(9, 4), generator.permutation(5), generator.standard_normal(2), generator.random(2))
    np.random.seed(3)
    yield from (rng.integers(9, size=3), np.random.randint(9, size=3))


def compute_pandas_results():
    for values in (y, numeric, numeric.where(numeric > -1)):
        yield from (values.sum(), values.mean(), values.std(), values.var(), values.sem(), values.kurt(), values.skew())
        yield from (values.add(1), values.sub(1), values.mul(2), values.div(2), values.pow(2), values.map(abs))
        yield from (values.copy(), values.describe(), values.dropna(), values.duplicated(), values.filter([1], axis=0))
        yield from (values.head(), values.tail(), values.idxmax(), values.idxmin(), values.iloc[3], values.loc[3])
        yield from (values.isin([0]), values.isna(), values.notna(), values.nunique(), values.quantile(0.3))
        yield from (values.rename({0: 99}), values.rename_axis("row").reset_index(), values.set_axis(range(1, 41)))
        yield from (values.sample(3, random_state=1).sort_index(), values.shift(), values.to_string(), values.diff())
        yield from (values.agg(["mean", "std"]), values.astype(float), values.index.intersection([2, 1]))
    yield from (y.between(0, 1), y.nlargest(2), y.nsmallest(2), y.name, y.to_frame().columns, y.sort_values())
    yield from (numeric.corr(), numeric.corrwith(y), pd.concat([u, y], axis=1), pd.Series({"a": 1}))
    yield from (pd.get_dummies(table), table["group"].unique(), table.groupby("group").mean(), table.set_index("group"))
    yield from (pd.crosstab(table["group"], u > 0), y.shift().fillna(0), y.groupby(u > 0).std())


def compute_scipy_results():
    for distribution in (stats.chi2(3), stats.f(2, 9), stats.t(9), stats.norm()):
        for method in (distribution.cdf, distribution.isf, distribution.logpdf, distribution.pdf, distribution.ppf):
            yield method(0.3)
        yield from (distribution.sf(0.3), distribution.interval(0.9))
    tests = [test(y) for test in (stats.jarque_bera, stats.kurtosistest, stats.normaltest, stats.skewtest)]
    tests += [test(u, y) for test in (stats.f_oneway, stats.pearsonr, stats.ttest_ind)]
    yield [(test.statistic, test.pvalue) for test in tests]
    line = stats.linregress(u, y)
    yield from (line.slope, line.intercept, line.rvalue, line.stderr)
    yield from (stats.kurtosis(y), stats.probplot(y)[1], stats.zscore(y))


def compute_statsmodels_results():
    small_fit, formula_fit = smf.ols("y ~ u", table).fit(), smf.ols("y ~ u * v + group", table).fit()
    for fit in (formula_fit, sm.OLS(y, sm.add_constant(predictors)).fit()):
        yield from (fit.HC3_se, fit.aic, fit.bic, fit.bse, fit.centered_tss, fit.compare_f_test(small_fit), fit.ssr)
        yield from (fit.condition_number, fit.conf_int(), fit.cov_params(), fit.df_model, fit.df_resid, fit.ess)
        yield from (fit.model.endog, fit.model.exog, fit.f_pvalue, fit.fvalue, fit.fittedvalues, fit.llf, fit.nobs)
        yield from (fit.mse_model, fit.mse_resid, fit.mse_total, fit.params, fit.pvalues, fit.resid, fit.rsquared)
        yield from (fit.rsquared_adj, fit.scale, fit.tvalues, fit.f_test("u = 0").fvalue, fit.t_test("u = 0").pvalue)
        yield from (fit.get_prediction().summary_frame(), fit.get_robustcov_results("HC1").bse)
        yield from (fit.summary().tables[1].data, tuple(het_breuschpagan(fit.resid, fit.model.exog)))
        yield fit.t_test("u = 0").effect
        influence = fit.get_influence()
        yield from (influence.cooks_distance, influence.hat_matrix_diag, influence.resid_studentized_external)
        yield influence.resid_studentized_internal
    yield from (anova_lm(formula_fit), anova_lm(small_fit, formula_fit), formula_fit.predict(table))
    yield anova_oneway(y, table["group"]).statistic


def compute_sklearn_results():
    features = PolynomialFeatures(2, include_bias=False).fit_transform(StandardScaler().fit_transform(predictors))
    model = LinearRegression().fit(features, y)
    yield from (model.coef_, model.intercept_, model.score(features, y), f_regression(predictors, y))
    yield [metric(y, model.predict(features)) for metric in (mean_absolute_error, mean_squared_error, r2_score)]
    yield from train_test_split(y, random_state=4)


def flatten_value(value):
    """Yield the type, the labels and the scalars of `value`."""
    if isinstance(value, pd.DataFrame | pd.Series):
        yield type(value).__name__
        yield from flatten_value([*value.axes, value.to_numpy()])
    elif isinstance(value, str):
        yield value
    elif np.iterable(value):
        for element in value:
            yield from flatten_value(element)
    else:
        yield float(value)


results = {name: list(flatten_value(function())) for name, function in list(vars().items()) if "compute_" in name}
print(json.dumps(results))
