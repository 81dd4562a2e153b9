"""Tiers of one prediction answer give the same points and report the RMSE, wherever a notebook is checked."""

import json
import pickle

import pytest

from autograder import serialization
from autograder.autograde.grader import AutograderSpec
from autograder.autograde.otter_adapter import serialize_otter_results
from autograder.course.lesson import AuthorError
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.checks.enums import CheckStatus
from autograder.release.gradescope.results import Graded, render_results_json
from tests.course.one_question import create_lesson
from tests.labkit.client.student_environment import extract_zip, run_check_script, start_kernel
from tests.release.stock_otter import run_stock_otter
from tests.support import replace_source, save_notebook

SOLUTION = """
fit = smf.ols("crop ~ water + sun", known).fit()  # SOLUTION
predicted = fit.predict(new)  # SOLUTION
"""
TIERS = 'predictions("predicted", points=5, at_most=1.2, partial_credit={3: 1, 2: 3})'
TWO_ANSWERS = """
predictions("predicted", points=3, at_most=1.2)
predictions("predicted_roughly", points=2, at_most=1.6)
mistake("negated", replace="fit.predict(new)", by="-2 * fit.predict(new)", say={"en": "No.", "ko": "아닙니다."})
"""


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return create_lesson(tmp_path_factory.mktemp("tiers"), SOLUTION, TIERS)


@pytest.fixture(scope="module")
def release_directory(harness, lesson, tmp_path_factory):
    directory = tmp_path_factory.mktemp("release")
    harness.write_release(lesson, directory)
    return directory


def create_notebook_with_rmse(harness, lesson, spec, error_multiple):
    """Return a notebook whose RMSE on the data of `spec` is `error_multiple` times the solution's."""
    responses = f"np.array({spec.answer_key.answers['predicted'].responses})"
    expression = f"{responses} + {error_multiple} * (fit.predict(new) - {responses})"
    return replace_source(harness.get_notebook_factory(lesson).fill_notebook(), "fit.predict(new)", expression)


@pytest.mark.parametrize(("error_multiple", "expected_points"), [(1.19, 5), (1.21, 3), (1.99, 3), (2.01, 1), (3.01, 0)])
def test_tier_sets_the_points_and_the_reported_margin(harness, lesson, error_multiple, expected_points):
    spec = harness.get_spec(lesson)
    result = harness.grade_notebook(lesson, create_notebook_with_rmse(harness, lesson, spec, error_multiple))
    (answer,) = result.answers
    assert (answer.points, answer.max_points) == (expected_points, 5)

    solution_rmse = spec.answer_key.answers["predicted"].max_rmse / 1.2
    threshold_multiple = {5: 1.2, 3: 2, 1: 3, 0: 3}[expected_points]
    reported_multiples = [error_multiple, threshold_multiple]
    if expected_points:
        reported_multiples.append(threshold_multiple - error_multiple)
    for language in lesson.languages:
        for multiple in reported_multiples:
            assert f"{multiple * solution_rmse:.4g}" in answer.render_text(language)

    (gradescope_test,) = json.loads(render_results_json(Graded("a.ipynb", "en", result, result), spec.answer_key))[
        "tests"
    ]
    assert (gradescope_test["score"], gradescope_test["output"]) == (expected_points, answer.render_text("en"))
    otter_results = pickle.loads(serialize_otter_results(result, "en"))
    assert (otter_results.total, otter_results.possible) == (expected_points, 5)


def test_hardcoded_predictions_earn_no_tier(harness, lesson):
    expected = harness.get_spec(lesson).answer_key.answers["predicted"]
    literals = [response + 1.5 * expected.max_rmse for response in expected.responses]
    (answer,) = harness.grade_notebook(
        lesson, harness.get_notebook_factory(lesson).fill_notebook(hardcoded={"predicted": literals})
    ).answers
    assert (answer.points, answer.status) == (0, CheckStatus.HARDCODED)


def test_earlier_fault_does_not_cost_the_tier_that_the_model_reaches(harness, tmp_path):
    solution = f'mean_crop = known["crop"].mean()  # SOLUTION{SOLUTION}'
    lesson = create_lesson(tmp_path, solution, f'answer("mean_crop", points=1)\n{TIERS}')
    weaker_model = "mean_crop + 0.65 * (fit.predict(new) - mean_crop)"
    notebook = replace_source(harness.get_notebook_factory(lesson).fill_notebook(), "fit.predict(new)", weaker_model)
    _, baseline = harness.grade_notebook(lesson, notebook).answers
    assert 0 < baseline.points < 5

    faulty, carried = harness.grade_notebook(
        lesson, replace_source(notebook, '["crop"].mean()', '["crop"].sum()')
    ).answers
    assert (faulty.points, carried.points) == (0, baseline.points)
    assert "once your `mean_crop` is fixed" in carried.render_text("en")


def test_tiers_survive_both_serializations(harness, lesson):
    spec = harness.get_spec(lesson)
    assert len(spec.answer_key.answers["predicted"].tiers) == 2
    assert AnswerKey.from_text(spec.answer_key.to_text()).answers == spec.answer_key.answers
    assert (
        serialization.from_json(AutograderSpec, serialization.to_json(spec)).answer_key.answers
        == spec.answer_key.answers
    )


@pytest.mark.slow
def test_stock_otter_gives_partial_credit(harness, lesson, release_directory, tmp_path):
    notebook = create_notebook_with_rmse(harness, lesson, harness.get_spec(lesson), 1.5)
    tests = run_stock_otter(notebook, release_directory / "autograder.zip", tmp_path)
    assert [(test["score"], test["max_score"]) for test in tests] == [(3, 5)]


@pytest.mark.slow
def test_live_notebook_and_check_py_show_partial_credit(harness, lesson, release_directory, tmp_path):
    directory = extract_zip(release_directory / "student.zip", tmp_path)
    save_notebook(
        create_notebook_with_rmse(harness, lesson, harness.get_spec(lesson).practice, 1.5), directory / "crops.ipynb"
    )
    output = run_check_script(directory, status=1)
    assert "(3 / 5)" in output and "3 of 5 points" in output and "here: 3 of 5" in output

    with start_kernel(directory) as kernel:
        outputs = kernel.run_notebook(create_notebook_with_rmse(harness, lesson, harness.get_public_spec(lesson), 1.5))
        assert "(3 / 5)" in outputs['grader.check("q1")'] and "(3 / 5)" in outputs["grader.progress()"]
        kernel.run_cell("predicted = fit.predict(new)")
        assert "below the limit for full points" in kernel.run_cell('grader.check("q1")').text


@pytest.fixture(scope="module")
def two_answer_lesson(tmp_path_factory):
    solution = f"{SOLUTION}\n# %%\npredicted_roughly = predicted"
    return create_lesson(tmp_path_factory.mktemp("two-answers"), solution, TWO_ANSWERS)


@pytest.mark.parametrize(
    ("expression", "expected_points"),
    [
        ("fit.predict(new)", 5),
        ("1.2345", 0),
        ("np.full(len(new), -19_000.0)", 0),
        ("-fit.predict(new)", 0),
        ("fit.predict(known)", 0),
        ("-2 * fit.predict(new)", 0),
    ],
)
def test_prediction_answer_gets_no_carried_forward_credit(harness, two_answer_lesson, expression, expected_points):
    notebook = replace_source(
        harness.get_notebook_factory(two_answer_lesson).fill_notebook(), "fit.predict(new)", expression
    )
    assert harness.grade_notebook(two_answer_lesson, notebook).points == expected_points


@pytest.mark.parametrize("tiers", ["{1.1: 2}", "{2: 5}", "{2: 0}", "{2: 1, 3: 2}", "[(2, 1)]", "{'2': 1}"])
def test_invalid_tiers_are_refused(tmp_path, tiers):
    with pytest.raises(AuthorError, match=r"master\.py:\d+: partial_credit"):
        create_lesson(tmp_path, SOLUTION, f'predictions("predicted", points=5, at_most=1.2, partial_credit={tiers})')
