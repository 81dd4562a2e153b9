"""In the capstone any sound model earns full points, and an unsound one does not."""

import io
import runpy

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from autograder.autograde.grader import AutograderSpec
from autograder.build.notebook_json import create_cell, get_cell_sources
from autograder.labkit.checks.enums import CheckStatus
from tests.support import COURSE, SECRET, replace_source

SOUND_MODELS = {
    "small": 'smf.ols("mass ~ flipper + species + sex", known).fit().predict(new)',
    "logs, with separate slopes": (
        'np.exp(smf.ols("np.log(mass) ~ species * np.log(flipper) + sex + bill_depth", known).fit().predict(new))'
    ),
    "ridge, in scikit-learn": (
        "make_pipeline(StandardScaler(), RidgeCV([0.1, 1, 10])).fit(X.loc[known.index], known.mass)"
        ".predict(X.loc[new.index])"
    ),
}
RIDGE_SETUP = """
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
X = pd.get_dummies(penguins.drop(columns=["mass", "fold"]), dtype=float)
"""
# Each with the points that it may earn.
UNSOUND_MODELS = {
    "the mean": ("np.full(len(new), known.mass.mean())", {0}),
    "one line": ('smf.ols("mass ~ flipper", known).fit().predict(new)', {2}),
    "the largest candidate": ('smf.ols(candidates["products"], known).fit().predict(new)', {0, 2}),
    # The dataset plugin tests the largest candidate, so this is an overfitted model that it does not test.
    "every product in each year": (
        'smf.ols(candidates["products"] + " * C(year)", known).fit().predict(new)',
        {0, 2},
    ),
}
FORMULAS = {
    "parallel": "mass ~ flipper + species",
    "products": "mass ~ species * sex * center(flipper) * center(bill_length) * center(bill_depth)",
    "small": "mass ~ flipper + species + sex",
    "solution": "mass ~ species * sex + flipper + bill_length + bill_depth",
}


@pytest.fixture(scope="module")
def lesson():
    return COURSE.get_lesson("12-capstone")


def create_notebook(harness, lesson, expression, setup_source="", skipped=()):
    """Return the solution with `expression` as its predictions, which `setup_source` precedes."""
    notebook = harness.get_notebook_factory(lesson).fill_notebook(skipped=skipped)
    return replace_source(notebook, "predicted = chosen.predict(new)", f"{setup_source}\npredicted = {expression}")


def grade_predictions(harness, lesson, spec, expression):
    """Return the result of `expression`. The other questions are blank, since diagnosing them would take long."""
    other_questions = [
        question.name
        for question in lesson.questions
        if not any(answer.max_rmse_multiple for answer in question.answers)
    ]
    result = harness.grade_notebook(
        lesson, create_notebook(harness, lesson, expression, skipped=other_questions), spec=spec
    )
    return next(answer for answer in result.answers if answer.name == "predicted")


def compute_withheld_rmses(table):
    """Return the RMSE of each of `FORMULAS` on the withheld rows of `table`, which has every mass."""
    known, withheld = table[table["fold"] > 0], table[table["fold"] == 0]
    return {
        name: np.sqrt(np.mean((withheld["mass"] - smf.ols(formula, known).fit().predict(withheld)) ** 2))
        for name, formula in FORMULAS.items()
    }


def assert_only_sound_models_pass(harness, lesson, spec):
    for name, expression in SOUND_MODELS.items():
        notebook = create_notebook(harness, lesson, expression, RIDGE_SETUP if "ridge" in name else "")
        assert harness.grade_notebook(lesson, notebook, spec=spec).points == lesson.points, name
    for name, (expression, allowed_points) in UNSOUND_MODELS.items():
        answer = grade_predictions(harness, lesson, spec, expression)
        assert answer.points in allowed_points, name
        assert answer.status == CheckStatus.WRONG, name


@pytest.mark.slow
def test_public_check_passes_only_sound_models(harness, lesson):
    assert_only_sound_models_pass(harness, lesson, harness.get_public_spec(lesson))


@pytest.mark.parametrize(
    "secrets",
    [
        pytest.param([SECRET], marks=pytest.mark.slow, id="one-secret"),
        pytest.param([f"secret {index}" for index in range(20)], marks=pytest.mark.exhaustive, id="20-secrets"),
    ],
)
def test_hidden_data_pass_only_sound_models(harness, lesson, secrets):
    public_spec = harness.get_public_spec(lesson).answer_key.answers["predicted"]
    masses = list(public_spec.responses)
    hardcoded_expressions = {
        "the solution's predictions": repr(list(public_spec.value.numbers)),
        "the real masses": repr(masses),
        "the real masses, rescaled": f"np.array({masses}) * known.mass.mean() / {np.mean(masses)}",
    }
    for secret in secrets:
        inputs = harness.get_spec_inputs(lesson, secret)
        spec = AutograderSpec(inputs.hidden.answer_key, inputs.hidden.files, inputs.tests)
        assert_only_sound_models_pass(harness, lesson, spec)
        for name, expression in hardcoded_expressions.items():
            answer = grade_predictions(harness, lesson, spec, expression)
            assert answer.points <= (2 if "rescaled" in name else 0), name


@pytest.mark.slow
@pytest.mark.parametrize(
    ("expression", "expected_points"),
    [
        ("1.2345", 0),
        ("np.full(len(new), -19_000.0)", 0),
        ("-chosen.predict(new)", 0),
        ("chosen.predict(known)", 0),
        (UNSOUND_MODELS["one line"][0], 2),
        ("chosen.predict(new)", 5),
    ],
)
def test_predictions_earn_the_points_of_their_tier(harness, lesson, expression, expected_points):
    answer = grade_predictions(harness, lesson, harness.get_spec(lesson), expression)
    assert (answer.points, answer.max_points) == (expected_points, 5)


@pytest.mark.slow
@pytest.mark.parametrize(("expression", "expected_points"), [("chosen.predict(new)", 20), ("1.2345", 15)])
def test_notebook_with_the_earlier_copy_cell_keeps_its_maximum(harness, lesson, expression, expected_points):
    """Earlier student notebooks list `predicted_roughly` as a second answer, and set it in a starter cell."""
    notebook = create_notebook(harness, lesson, expression)
    table_rows = "| `predicted` |  | 3 |\n| `predicted_roughly` |  | 2 |"
    notebook = replace_source(notebook, "| `predicted` |  | 5 |", table_rows)
    copy_cell = create_cell("code", "predicted_roughly = predicted", "copy")
    notebook["cells"].insert(get_cell_sources(notebook).index('grader.check("q8")'), copy_cell)
    result = harness.grade_notebook(lesson, notebook)
    assert (result.points, result.max_points) == (expected_points, 20)
    assert (result.unasked_names, result.events, result.passed_locally) == ((), (), ())


def test_real_and_perturbed_residuals_are_uncorrelated(lesson):
    real = pd.read_csv(lesson.datasets[0].path)
    withheld = real[real["fold"] == 0]
    columns = pd.get_dummies(withheld["species"] + withheld["sex"]).join(
        withheld[["flipper", "bill_length", "bill_depth"]]
    )
    columns = columns.to_numpy(dtype=float)
    residual_maker = np.eye(len(withheld)) - columns @ np.linalg.pinv(columns)
    correlations = []
    for seed in range(20):
        table = lesson.datasets[0].sample_perturbed_table(bytes([seed]))
        assert pd.read_csv(io.StringIO(table.content))["mass"].isna().equals(real["fold"] == 0)
        correlations.append(
            np.corrcoef(
                residual_maker @ withheld["mass"].to_numpy(), residual_maker @ np.array(table.withheld_responses)
            )[0, 1]
        )
    assert abs(np.mean(correlations)) < 0.1


def test_largest_candidate_is_worse_than_the_small_model_on_withheld_rows(lesson):
    """A `conclusion` cannot read the withheld masses, so the explanation's comparison is checked on them here."""
    rmses = compute_withheld_rmses(pd.read_csv(lesson.datasets[0].path))
    assert rmses == pytest.approx({"parallel": 382.5, "products": 323.3, "small": 293.6, "solution": 272.1}, abs=0.05)


@pytest.mark.exhaustive
def test_largest_candidate_exceeds_the_limit_only_with_rejection_sampling(lesson):
    table = pd.read_csv(lesson.datasets[0].path)
    perturb = runpy.run_path(str(lesson.datasets[0].plugin_path))["perturb"]
    (limit,) = [answer.max_rmse_multiple for answer in lesson.answers if answer.max_rmse_multiple]

    def count_passing_samples():
        samples = [compute_withheld_rmses(perturb(table, np.random.default_rng(seed))) for seed in range(150)]
        return sum(rmses["products"] <= limit * rmses["solution"] for rmses in samples)

    assert count_passing_samples() == 0
    perturb.__globals__["MIN_OVERFIT_RMSE"] = 0
    passing_count = count_passing_samples()
    print(f"Without rejection, the largest candidate passes on {passing_count} of 150 samples.")
    assert passing_count > 30


def test_prompt_states_both_rmse_limits(lesson):
    (prompt,) = [
        block
        for block in lesson.blocks
        if block.role == "prompt" and any(answer.max_rmse_multiple for answer in block.question.answers)
    ]
    (answer,) = prompt.question.answers
    for multiple in (answer.max_rmse_multiple, *answer.partial_credit):
        assert f"{multiple} times" in prompt.text["en"] and f"{multiple}배" in prompt.text["ko"]
