"""Tests of the detectors that compare a student's models with the solution's."""

import json
from dataclasses import asdict, replace

import pytest

from autograder.build.artifact_diff import is_equivalent
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.diagnosis.evidence.model_comparison import DETECTORS

COEFFICIENTS = "answer = smf.ols('y ~ x + z', train).fit().params"
SIMPLE_SLOPE = "answer = smf.ols('y ~ x', table).fit().params['x']"
TEST_ERROR = """\
model = smf.ols('y ~ x + z', train).fit()
answer = ((test['y'] - model.predict(test)) ** 2).mean()"""
ROBUST_ERRORS = "answer = smf.ols('y ~ x', train).fit(cov_type='HC3').bse"
GROUPS = "groups = table.assign(g=['a'] * 6 + ['b'] * 10 + ['c'] * 14)\n"
FOLD_ERRORS = """\
answer = []
for k in range(3):
    is_held_out = np.arange(30) % 3 == k
    model = LinearRegression().fit(table[~is_held_out][['x']], table[~is_held_out]['y'])
    answer.append(model.score(table[is_held_out][['x']], table[is_held_out]['y']))"""
PIPELINE = """\
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
pipeline = make_pipeline(StandardScaler(), LinearRegression()).fit(train[['x', 'z']], train['y'])
"""
CLASSES = "classes = table.assign(y=(table['z'] > 10) * 1)\n"
LOGIT_SLOPE = CLASSES + "answer = smf.logit('y ~ x', classes).fit().params['x']"
LOGISTIC_SLOPE = (
    CLASSES + "from sklearn.linear_model import LogisticRegression\n"
    "answer = LogisticRegression({}).fit(classes[['x']], classes['y']).coef_"
)

# The solution, the student's code, the finding type without its prefix, and the finding's parameters.
FAULTS = [
    (COEFFICIENTS, "answer = smf.ols('y ~ x + z', table).fit().params", "row-count", {"rows": "30"}),
    (COEFFICIENTS, "answer = smf.ols('y ~ x + z', table.tail(20)).fit().params", "rows", {"rows": "20"}),
    (
        COEFFICIENTS,
        "answer = smf.ols('y ~ x + z', table.sample(20, random_state=1)).fit().params",
        "random-rows",
        {"rows": "20"},
    ),
    (COEFFICIENTS, "answer = sm.OLS(train['y'], train[['x', 'z']]).fit().params", "no-intercept", {}),
    (COEFFICIENTS, "answer = np.linalg.lstsq(train[['x', 'z']].values, train['y'].values)[0]", "no-intercept", {}),
    (
        "answer = smf.ols('y ~ x - 1', train).fit().params",
        "answer = LinearRegression().fit(train[['x']], train['y']).coef_",
        "extra-intercept",
        {},
    ),
    (
        COEFFICIENTS,
        "answer = [np.polyfit(train[name].values, train['y'].values, 1)[0] for name in ['x', 'z']]",
        "single-predictor",
        {"predictors": "x"},
    ),
    (
        "answer = smf.ols('y ~ x * z', train).fit().params",
        COEFFICIENTS,
        "missing-predictor",
        {"predictors": "x, z"},
    ),
    (COEFFICIENTS, "answer = smf.ols('y ~ 1', train).fit().params", "no-predictor", {}),
    (COEFFICIENTS, "answer = smf.ols('y ~ x * z', train).fit().params", "extra-predictor", {"predictors": "x, z, x:z"}),
    (SIMPLE_SLOPE, "answer = smf.ols('y ~ np.log(x)', table).fit().params", "predictors", {"predictors": "np.log(x)"}),
    (
        SIMPLE_SLOPE,
        "answer = smf.ols('np.square(y) ~ x', table).fit().params",
        "response",
        {"response": "np.square(y)"},
    ),
    (
        SIMPLE_SLOPE,
        "answer = stats.linregress(table['y'], table['x']).slope",
        "exchanged",
        {"response": "x", "predictors": "y"},
    ),
    (SIMPLE_SLOPE, "answer = np.polyfit(np.sort(table['x']), table['y'], 1)[0]", "row-pairing", {}),
    (
        SIMPLE_SLOPE,
        "from sklearn.linear_model import Ridge\nanswer = Ridge().fit(table[['x']], table['y']).coef_",
        "penalty",
        {"penalty": "L2"},
    ),
    (LOGIT_SLOPE, LOGISTIC_SLOPE.format(""), "penalty", {"penalty": "L2"}),
    (LOGISTIC_SLOPE.format(""), LOGISTIC_SLOPE.format("C=np.inf"), "no-penalty", {}),
    (LOGIT_SLOPE.replace("logit", "ols"), LOGISTIC_SLOPE.format(""), "method", {"method": "LogisticRegression"}),
    (LOGIT_SLOPE, LOGIT_SLOPE.replace("logit", "glm"), "method", {"method": "GLM(family=Gaussian(Identity()))"}),
    (SIMPLE_SLOPE, "answer = fit.params['x']", "wrong-choice", {"response": "y", "predictors": "x, z", "rows": "30"}),
    (
        "answer = smf.ols('y ~ x', table).fit().ssr - fit.ssr",
        "answer = ((table['y'] - fit.predict(table.assign(z=0))) ** 2).sum() - fit.ssr",
        "not-refitted",
        {"response": "y", "predictors": "x, z"},
    ),
    (COEFFICIENTS, PIPELINE + "answer = pipeline[-1].coef_", "standardized", {}),
    (COEFFICIENTS, "answer = smf.ols('y ~ center(x) + z', train).fit().params", "centered", {}),
    (COEFFICIENTS, "answer = smf.ols('y ~ I(x / 10) + z', train).fit().params", "units", {}),
    (
        GROUPS + "answer = smf.ols('y ~ g', groups).fit().params",
        GROUPS + "answer = smf.ols('y ~ g - 1', groups).fit().params",
        "encoding",
        {},
    ),
    (ROBUST_ERRORS, "answer = smf.ols('y ~ x', train).fit().bse", "classical-covariance", {}),
    (ROBUST_ERRORS, ROBUST_ERRORS.replace("HC3", "HC0"), "covariance", {"kind": "HC0"}),
    (
        TEST_ERROR,
        """\
model = LinearRegression().fit(train[['x', 'z']], train['y'])
model.fit(test[['x', 'z']], test['y'])
answer = ((test['y'] - model.predict(test[['x', 'z']])) ** 2).mean()""",
        "fitted-to-new-rows",
        {"rows": "10"},
    ),
    (
        """\
design = sm.add_constant(table[['x', 'z']])
coefficients = smf.ols('y ~ x + z', train).fit().params.values
errors = (table['y'] - design @ coefficients) ** 2
answer = [errors[:20].mean(), errors[20:].mean()]""",
        """\
answer = []
for rows in (train, test):
    answer.append(((rows['y'] - smf.ols('y ~ x + z', rows).fit().predict(rows)) ** 2).mean())""",
        "fitted-to-new-rows",
        {"rows": "10"},
    ),
    (
        "answer = fit.tvalues[1:]",
        "answer = [smf.ols(f'y ~ {name}', table).fit().tvalues[name] for name in fit.params.index[1:]]",
        "single-predictor",
        {"predictors": "x"},
    ),
    (TEST_ERROR, TEST_ERROR.replace("test", "train"), "in-sample-prediction", {"rows": "20"}),
    (TEST_ERROR, TEST_ERROR.replace("test", "table"), "evaluation-rows", {"rows": "30"}),
    (TEST_ERROR, "answer = smf.ols('y ~ x + z', train).fit().mse_resid", "in-sample-statistic", {"rows": "20"}),
    (
        FOLD_ERRORS,
        """\
from sklearn.model_selection import cross_val_score
answer = cross_val_score(LinearRegression(), table[['x']], table['y'], cv=3)""",
        "folds",
        {"rows": "20"},
    ),
]

# In each, the student's models are right, and the fault is in another step.
RIGHT_MODELS = {
    "other library and names": (
        COEFFICIENTS,
        "renamed = train.rename(columns={'x': 'a'})[::-1]\n"
        "answer = -LinearRegression().fit(renamed[['z', 'a']], renamed['y']).coef_",
    ),
    "standardized for prediction": (TEST_ERROR, PIPELINE + "answer = pipeline.predict(test[['x', 'z']]).mean()"),
    "standardized and converted": (COEFFICIENTS, PIPELINE + "answer = pipeline[-1].coef_ * pipeline[0].scale_"),
    "residuals on residuals": (
        COEFFICIENTS,
        """\
response, predictor = (smf.ols(f'{name} ~ z', train).fit().resid for name in 'yx')
answer = np.polyfit(predictor, response, 1)[0] * 2""",
    ),
    "omitted-variable identity": (
        SIMPLE_SLOPE,
        "answer = fit.params['x'] - fit.params['z'] * smf.ols('z ~ x', table).fit().params['x'] * 2",
    ),
    "predictions sliced afterwards": (
        TEST_ERROR,
        "predictions = smf.ols('y ~ x + z', train).fit().predict(table)\n"
        "answer = (test['y'] - predictions[20:]).mean()",
    ),
    "robust errors as an attribute": ("answer = fit.HC3_se", "answer = fit.get_robustcov_results('HC3').bse * 2"),
    "design mutated after the fit": (
        COEFFICIENTS,
        """\
design = train[['x', 'z']].copy()
model = LinearRegression().fit(design, train['y'])
design['product'] = design['x'] * design['z']
answer = model.coef_ * 2""",
    ),
    "function that also fits another model": (
        COEFFICIENTS,
        """\
def fit_formula(formula):
    return smf.ols(formula, train).fit()
scratch = fit_formula('y ~ x')
answer = fit_formula('y ~ z + x').params * 2""",
    ),
    "exchanged for a symmetric statistic": (
        "answer = smf.ols('y ~ x', table).fit().rsquared",
        "answer = 1 - smf.ols('x ~ y', table).fit().rsquared",
    ),
    "predictions grouped afterwards": (
        TEST_ERROR,
        "errors = table['y'] - smf.ols('y ~ x + z', train).fit().predict(table)\n"
        "answer = errors.groupby(table.index >= 20).mean()[True]",
    ),
    "smaller model from a t statistic": (
        "answer = smf.ols('y ~ x', table).fit().ssr",
        "answer = fit.ssr * (1 + fit.tvalues['z'] / fit.df_resid)",
    ),
    "function that also predicts other rows": (
        TEST_ERROR,
        """\
model = smf.ols('y ~ x + z', train).fit()
def compute_score(rows):
    return model.get_prediction(rows).predicted_mean.mean()
scratch = compute_score(train)
answer = compute_score(test)""",
    ),
    "logistic regression without a penalty": (LOGIT_SLOPE, LOGISTIC_SLOPE.format("C=np.inf") + " * 2"),
    "binomial GLM": (
        LOGIT_SLOPE,
        CLASSES + "answer = smf.glm('y ~ x', classes, family=sm.families.Binomial()).fit().params['x'] * 2",
    ),
    "F statistic from a t statistic": (
        "answer = (smf.ols('y ~ x', table).fit().ssr - fit.ssr) / fit.mse_resid",
        "answer = fit.params['z'] / fit.bse['z']",
    ),
}


def run_detectors(context):
    return [finding for detector in DETECTORS for finding in detector(context)]


@pytest.mark.parametrize(("solution", "student_cell", "finding_type", "params"), FAULTS, ids=[row[2] for row in FAULTS])
def test_difference_is_named(create_context, solution, student_cell, finding_type, params):
    context = create_context(solution, student_cell)
    finding = run_detectors(context)[0]
    assert (finding.finding_type, finding.params) == (f"model-{finding_type}", params)
    assert finding.is_valid(context.trace.cells)


@pytest.mark.parametrize(("solution", "student_cell"), RIGHT_MODELS.values(), ids=RIGHT_MODELS)
def test_right_model_is_not_blamed(create_context, solution, student_cell):
    context = create_context(solution, student_cell)
    assert not any(statement.error for statement in context.trace.statements)
    assert run_detectors(context) == []


def test_approximate_answer_and_old_key_give_no_finding(create_context):
    context = create_context(COEFFICIENTS, "answer = smf.ols('y ~ x', train).fit().params")
    assert run_detectors(context)
    old_key_data = json.loads(context.answer_key.to_text())
    del old_key_data["answers"]["answer"]["model_signatures"]
    approximate_key = replace(context.answer_key, answers={"answer": replace(context.spec, tolerance=0.1)})
    for answer_key in (AnswerKey.from_json(old_key_data), approximate_key):
        assert run_detectors(replace(context, answer_key=answer_key)) == []


def test_signature_has_no_column_name(create_key):
    (signature,) = create_key(ROBUST_ERRORS).answers["answer"].model_signatures
    text = json.dumps(asdict(signature))
    assert not any(word in text for word in ('"x"', '"y"', "~", "HC3", "OLS"))


def test_signature_hashes_may_differ_between_machines(create_key):
    answer_key = create_key(TEST_ERROR)
    (signature,) = answer_key.answers["answer"].model_signatures
    text = answer_key.to_text()
    assert is_equivalent("checks.json", text, text.replace(signature.prediction_input_hashes[0], "abcdefab"))
    assert not is_equivalent("checks.json", text, text.replace("import numpy", "import scipy"))


@pytest.mark.parametrize(("language", "expected_text"), [("en", "fits a model to 10 rows"), ("ko", "10개 행에 모형을")])
def test_feedback_quotes_the_refit(get_feedback, language, expected_text):
    feedback = get_feedback(TEST_ERROR, TEST_ERROR.replace("train", "test"), language=language)
    assert expected_text in feedback
    assert "smf.ols('y ~ x + z', test).fit()" in feedback
