"""Quantities that are recognized by value, and the other valid methods that must not be blamed."""

import pytest

from autograder.labkit.diagnosis.evidence.quantities.detection import (
    GENERATORS,
    NAMED_FINDING_TYPES,
    detect_confused_quantity,
)
from autograder.labkit.diagnosis.evidence.quantities.inputs import StatisticInputs
from autograder.labkit.i18n import FINDING_PREFIX, get_placeholder_names

VARIANCE = "answer = fit.ssr / fit.df_resid"
MARGIN = "answer = stats.t.ppf(0.975, fit.df_resid) * fit.bse['x']"
P_VALUE = "answer = fit.pvalues['z']"
LEVERAGE = "h = fit.get_influence().hat_matrix_diag\n"
STANDARDIZED = LEVERAGE + "answer = fit.resid / np.sqrt(fit.mse_resid * (1 - h))"
HELD_OUT = "y = test.y.to_numpy()\np = fit.predict(test).to_numpy()\n"
RMSE = HELD_OUT + "answer = np.sqrt(np.mean((y - p) ** 2))"
R_SQUARED = HELD_OUT + "answer = 1 - ((y - p) ** 2).sum() / ((y - y.mean()) ** 2).sum()"
FOLDS = "e = []\nfor rows in (train, test):\n    d = rows.y - fit.predict(rows)\n"
FRAME = "frame = fit.get_prediction(test).summary_frame()\n"
MEAN_ERROR = "se = fit.get_prediction(test).se_mean[0]\ns = fit.scale ** 0.5\n"
SLOPE = "b = fit.params['x'] / 10\n"
F_TAIL = "answer = stats.f.sf(fit.fvalue / 100, 2, fit.df_resid)"
SUM_ERROR = "answer = fit.t_test([0, 1, 3]).sd.item()"
RATIO = "answer = table.x.max() / table.z.max()"

# The solution, the student's code, the finding type, and the highlighted source.
COMMON_CASES = [
    (VARIANCE, "s1 = fit.resid.var()\nanswer = s1", "rss-over-n-minus-1", "fit.resid.var()"),
    (STANDARDIZED, "e = fit.resid\nanswer = stats.zscore(e)", "residual-z-score", "stats.zscore(e)"),
    (
        STANDARDIZED,
        LEVERAGE + "s = fit.mse_resid\nanswer = fit.resid / (s * np.sqrt(1 - h))",
        "variance-for-sd",
        "fit.mse_resid",
    ),
    (MARGIN, "z = 1.96\nanswer = z * fit.bse['x']", "normal-quantile", "1.96"),
    (P_VALUE, "t = stats.t(df=27)\nanswer = t.cdf(fit.tvalues['z'])", "one-sided-p-value", "t.cdf(fit.tvalues['z'])"),
    (RMSE, HELD_OUT + "answer = abs(y - p).mean()", "mae", "abs(y - p).mean()"),
    (R_SQUARED, HELD_OUT + "answer = np.corrcoef(p, y)[0, 1] ** 2", "squared-correlation", None),
    (
        FOLDS + "    e.extend(d**2)\nanswer = np.mean(e) ** 0.5",
        FOLDS + "    e.append((d**2).mean() ** 0.5)\nanswer = np.mean(e)",
        "mean-of-rmses",
        "np.mean(e)",
    ),
    ("answer = fit.params['x']", "answer = table.x.cov(table.y) / table.x.var()", "marginal-slope", None),
    (SUM_ERROR, "answer = fit.bse['x'] + 3 * fit.bse['z']", "sum-of-standard-errors", None),
    ("answer = 3 * np.log(fit.nobs)", "price = np.log10(30)\nanswer = 3 * price", "log-base-10", "np.log10(30)"),
    (
        MARGIN,
        "se = fit.bse['x'] / 30**0.5\nanswer = stats.t.ppf(0.975, 27) * se",
        "divided-by-root-n",
        "fit.bse['x'] / 30**0.5",
    ),
]
OTHER_CASES = [
    (VARIANCE, "answer = np.mean(fit.resid**2)", "rss-over-n", None),
    (VARIANCE, "answer = fit.ssr / (len(table) - 2)", "rss-over-other-df", None),
    (VARIANCE, "answer = table.y.var()", "response-spread", None),
    (VARIANCE, "answer = fit.ssr", "rss-for-mean-square", None),
    (VARIANCE, "answer = fit.scale**0.5", "sd-for-variance", None),
    (
        "answer = (fit.ssr / 30) ** 0.5",
        "mse = fit.mse_resid\nanswer = mse**0.5",
        "rss-over-df-for-mean",
        "fit.mse_resid",
    ),
    (RMSE, HELD_OUT + "answer = np.std(y - p)", "error-spread", None),
    (RMSE, HELD_OUT + "answer = np.mean((p - y) ** 2)", "variance-for-sd", None),
    (RMSE, HELD_OUT + "answer = np.linalg.norm(y - p) / 10", "root-before-mean", None),
    (RMSE, HELD_OUT + "answer = np.mean(y - p)", "mean-error", None),
    (R_SQUARED, HELD_OUT + "answer = 1 - np.var(y - p) / np.var(y)", "variance-ratio", None),
    (R_SQUARED, HELD_OUT + "from sklearn.metrics import r2_score\nanswer = r2_score(p, y)", "r-squared-reversed", None),
    (R_SQUARED, HELD_OUT + "answer = sum((p - y.mean()) ** 2) / sum((y - y.mean()) ** 2)", "explained-share", None),
    ("answer = fit.ess", "answer = fit.ssr", "residual-sum", None),
    ("answer = fit.centered_tss", "answer = (table.y**2).sum()", "uncentered-sum", None),
    ("answer = fit.rsquared_adj", "answer = fit.rsquared", "unadjusted-r-squared", None),
    (STANDARDIZED, "answer = fit.resid_pearson", "residual-over-s", None),
    (STANDARDIZED, "answer = fit.get_influence().resid_studentized_external", "externally-studentized", None),
    (MARGIN, "z = stats.norm.isf(0.025)\nanswer = z * fit.bse['x']", "normal-quantile", "stats.norm.isf(0.025)"),
    (MARGIN, MARGIN.replace("0.975", "0.95"), "one-sided-quantile", "stats.t.ppf(0.95, fit.df_resid)"),
    (MARGIN, MARGIN.replace("fit.df_resid", "df=29"), "other-df-quantile", "stats.t.ppf(0.975, df=29)"),
    (MARGIN, MARGIN.replace("0.975", "0.025"), "lower-quantile", "stats.t.ppf(0.025, fit.df_resid)"),
    ("answer = stats.f.isf(0.05, 2, 27)", "answer = stats.f.ppf(0.975, 2, 27)", "two-sided-quantile", None),
    (P_VALUE, "answer = 2 * stats.norm.cdf(fit.tvalues['z'])", "normal-p-value", "stats.norm.cdf(fit.tvalues['z'])"),
    (F_TAIL, F_TAIL.replace("stats", "2 * stats"), "doubled-p-value", None),
    (F_TAIL, F_TAIL.replace(".sf", ".cdf"), "lower-tail", None),
    (F_TAIL, F_TAIL.replace(" 2,", " 3,"), "other-df-p-value", None),
    (
        "answer = fit.bse['x']",
        "answer = (fit.scale / (29 * table.x.var())) ** 0.5",
        "simple-standard-error",
        "fit.scale / (29 * table.x.var())",
    ),
    (
        SUM_ERROR,
        "v = fit.bse['x'] ** 2 + 9 * fit.bse['z'] ** 2\nanswer = v**0.5",
        "sum-of-variances",
        "fit.bse['x'] ** 2 + 9 * fit.bse['z'] ** 2",
    ),
    (FRAME + "answer = frame.obs_ci_lower", FRAME + "answer = frame.mean_ci_lower", "interval-for-mean", None),
    (MEAN_ERROR + "answer = 2 * np.hypot(se, s)", MEAN_ERROR + "answer = 2 * s", "noise-only", "fit.scale"),
    (MEAN_ERROR + "answer = np.hypot(se, s)", MEAN_ERROR + "answer = se + s", "sum-of-standard-errors", None),
    ("answer = np.polyfit(table.x, table.z, 1)[0]", "answer = table.x.corr(table.z)", "correlation-for-slope", None),
    (
        "answer = np.polyfit(table.x, table.z, 1)[0]",
        "answer = np.polyfit(table.z, table.x, 1)[0]",
        "reversed-slope",
        "np.polyfit(table.z, table.x, 1)",
    ),
    ("answer = np.std(test.x)", "answer = test.x.std()", "sample-variance", None),
    ("answer = test.x.std()", "answer = test.x.sem()", "standard-error-of-mean", None),
    (SLOPE + "answer = b * np.log(1.5)", SLOPE + "answer = b * 0.5", "small-change-approximation", None),
    (SLOPE + "answer = 100 * np.expm1(b)", SLOPE + "answer = 100 * b", "log-change", None),
    (SLOPE + "answer = np.expm1(5 * b)", SLOPE + "answer = 5 * np.expm1(b)", "uncompounded-rate", None),
    (RATIO, "answer = table.z.max() / table.x.max()", "reciprocal", None),
    (RATIO + " * 100", RATIO, "fraction-for-percent", None),
    (RATIO + " - 1", RATIO, "ratio-for-change", None),
    (RATIO + " * 29", RATIO + " * 30", "factor-n-minus-1", None),
    ("answer = table.x.max() - table.z.min()", "answer = table.z.min() - table.x.max()", "opposite-sign", None),
]


@pytest.mark.parametrize(
    ("solution", "student_cell", "finding_type", "highlighted_source"),
    [
        *(pytest.param(*case, id=case[2]) for case in COMMON_CASES),
        *(pytest.param(*case, id=case[2], marks=pytest.mark.slow) for case in OTHER_CASES),
    ],
)
def test_quantity_is_named_at_its_expression(create_context, solution, student_cell, finding_type, highlighted_source):
    context = create_context(solution, student_cell)
    (finding,) = detect_confused_quantity(context)
    assert finding.finding_type == finding_type
    assert finding.is_valid(context.trace.cells)
    last_assigned_source = student_cell.rpartition("answer = ")[2]
    assert get_highlighted_source(context, finding) == (highlighted_source or last_assigned_source)


def get_highlighted_source(context, finding):
    location = finding.location
    return context.student_lines.get_line(location)[location.start : location.end]


@pytest.mark.parametrize(
    ("solution", "student_cell"),
    [
        pytest.param(VARIANCE, "v = fit.resid.var()\nanswer = v * 29 / 27", id="correct answer"),
        pytest.param(VARIANCE, "v = fit.resid.var()\nanswer = v * 29 / 27 + 5", id="later factor"),
        pytest.param(RMSE, HELD_OUT + "mse = np.mean((y - p) ** 2)\nanswer = mse**0.5 + y[0]", id="later root"),
        pytest.param("answer = fit.df_resid", "answer = -27", id="integer"),
        pytest.param(
            "answer = (abs(fit.resid) < fit.scale**0.5).mean()",
            "answer = (abs(fit.resid) < table.x.max()).mean()",
            id="unrelated threshold",
        ),
    ],
)
def test_step_of_another_method_is_not_blamed(create_context, solution, student_cell):
    assert list(detect_confused_quantity(create_context(solution, student_cell))) == []


def test_value_that_is_also_used_correctly_is_blamed_where_it_is_misused(create_context):
    solution = "v = fit.scale\nanswer = [fit.ess / v, fit.resid[0] / v**0.5]"
    context = create_context(solution, "v = fit.scale\nf = fit.ess / v\nr = fit.resid[0] / v\nanswer = [f, r]")
    (finding,) = detect_confused_quantity(context)
    assert (finding.finding_type, finding.location.line_number, finding.params) == ("variance-for-sd", 3, {"name": "v"})


def test_expressions_of_one_kind_are_substituted_together(create_context):
    context = create_context(
        "answer = train.x.std() + test.x.std()", "first = train.x.var()\nsecond = test.x.var()\nanswer = first + second"
    )
    (finding,) = detect_confused_quantity(context)
    assert (finding.finding_type, finding.params) == ("variance-for-sd", {"name": "first"})


def test_one_of_two_faults_is_found_from_its_entry(create_context):
    context = create_context("answer = [fit.scale, fit.aic]", "answer = [np.var(fit.resid), fit.bic]")
    assert [finding.finding_type for finding in detect_confused_quantity(context)] == ["rss-over-n"]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_every_confusion_has_a_message_with_its_placeholders(create_context, monkeypatch):
    student_cell = f"""{FOLDS}    e.append(d.std())
{FRAME}
tails = stats.t.sf(2, 5) + stats.norm.sf(2) + stats.t.ppf(0.9, 5) + stats.norm.ppf(0.9)
errors = (fit.bse['x'] + 0.1) + (fit.bse['x'] ** 2 + 0.1)
answer = sum(e) + frame.size + tails + errors + 5 * fit.aic + table.size"""
    inputs = StatisticInputs(create_context(VARIANCE, student_cell))
    monkeypatch.setattr(inputs, "is_solution_value", lambda quantity: True)
    for generate_confusions in GENERATORS:
        kinds = {(confusion.finding_type, *confusion.params) for confusion in generate_confusions(inputs)}
        assert kinds, generate_confusions.__name__
        for finding_type, *names in kinds:
            expected = {*names, "name"} if finding_type in NAMED_FINDING_TYPES else set(names)
            assert get_placeholder_names(FINDING_PREFIX + finding_type) == expected, finding_type


def test_substitution_leaves_the_variables_of_the_trace(create_context):
    context = create_context(VARIANCE, "answer = fit.resid.var()")
    variables = dict(context.trace.variables)
    assert list(detect_confused_quantity(context))
    assert context.trace.variables.keys() == variables.keys()
    assert context.trace.variables["answer"] is variables["answer"]


@pytest.mark.parametrize(("language", "expected"), [("en", "`s` is a variance"), ("ko", "`s`의 값은 분산")])
def test_feedback_names_the_variable(get_feedback, language, expected):
    student_cell = LEVERAGE + "s = fit.mse_resid\nanswer = fit.resid / (s * np.sqrt(1 - h))"
    assert expected in get_feedback(STANDARDIZED, student_cell, language=language)
