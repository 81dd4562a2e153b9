"""Grading code that is correct only on Colab's current or previous libraries."""

import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from autograder.autograde.stable_names import COMPUTING_NAMES
from autograder.labkit.execution.protocol import RunnerError
from autograder.sandbox.colab_environment import PREVIOUS_PINS, get_colab_python
from autograder.sandbox.runner import SandboxRunner
from tests.support import get_failed_answers, insert_cells, replace_source, run_reglab
from tests.workspace import LINE_LESSON

NOISE = "fit.ssr / residual_df"
# Each is correct on Colab. On the default libraries the first four raise, and the others give another value.
COLAB_EXPRESSIONS = [
    f"{NOISE} * fit.params[1] / fit.params['water']",
    f"float(pd.Series([{NOISE}]))",
    f"{NOISE} * len(plots.drop(columns='crop', axis=1)) / len(plots)",
    "(fit.resid.ravel() ** 2).sum() / residual_df",
    "np.sum(pd.DataFrame({'e': fit.resid, 'y': plots['crop']}) ** 2).min() / residual_df",
    "fit.resid.agg(np.var) * (len(plots) - 1) / residual_df",
    f"pd.DataFrame({{'a': [0.0]}})\nnoise['a'][0] = {NOISE}\nnoise = noise.iloc[0, 0]",
]
# Each is correct on Colab's previous versions, and raises on its current ones.
PREVIOUS_COLAB_EXPRESSIONS = [
    f"float(np.array([{NOISE}]))",
    "np.sum(e ** 2 for e in fit.resid) / residual_df",
    f"{NOISE} + 0 * fit.wald_test(np.eye(2)[1:]).statistic[0][0]",
]
install_previous_colab = partial(get_colab_python, pins_path=PREVIOUS_PINS)
STABLE_NAMES_EXAMPLE = Path(__file__).with_name("stable_names_example.py")


def show_noise_as_passed(notebook):
    """Give `notebook` the saved output of a passed check of `noise`, and return it."""
    (check,) = (cell for cell in notebook["cells"] if cell["source"] == 'grader.check("q2")')
    check["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": "  ✓ `noise` — passed (2 / 2)"}}]
    return notebook


@pytest.fixture(scope="module")
def colab_runner(harness):
    with SandboxRunner(is_sandboxed=harness.runner.is_sandboxed, worker_count=1, colab=get_colab_python) as runner:
        yield runner


@pytest.fixture(scope="module")
def all_versions_runner(harness):
    environments = {"colab": get_colab_python, "previous_colab": install_previous_colab}
    with SandboxRunner(is_sandboxed=harness.runner.is_sandboxed, worker_count=1, **environments) as runner:
        yield runner


@pytest.fixture(scope="module")
def solved_notebook(harness):
    return insert_cells(harness.get_notebook_factory(LINE_LESSON).fill_notebook(), "import numpy as np, pandas as pd")


@pytest.mark.parametrize("expression", COLAB_EXPRESSIONS)
def test_code_for_colab_versions_keeps_its_points(harness, colab_runner, solved_notebook, expression):
    notebook = replace_source(solved_notebook, NOISE, expression)
    assert list(get_failed_answers(harness.grade_notebook(LINE_LESSON, notebook))) == ["noise"]
    assert get_failed_answers(harness.grade_notebook(LINE_LESSON, notebook, runner=colab_runner)) == {}


@pytest.mark.slow
@pytest.mark.parametrize("expression", PREVIOUS_COLAB_EXPRESSIONS)
def test_code_for_previous_colab_versions_keeps_its_points(
    harness, colab_runner, all_versions_runner, solved_notebook, expression
):
    notebook = replace_source(solved_notebook, NOISE, expression)
    assert list(get_failed_answers(harness.grade_notebook(LINE_LESSON, notebook, runner=colab_runner))) == ["noise"]
    assert get_failed_answers(harness.grade_notebook(LINE_LESSON, notebook, runner=all_versions_runner)) == {}


@pytest.mark.slow
def test_fault_before_code_for_previous_colab_versions_is_penalized_once(harness, all_versions_runner, solved_notebook):
    notebook = replace_source(
        replace_source(solved_notebook, NOISE, PREVIOUS_COLAB_EXPRESSIONS[0]), "len(plots) - 2", "len(plot) - 2"
    )
    (answer,) = harness.grade_notebook(LINE_LESSON, notebook, runner=all_versions_runner).failed_answers
    assert "len(plot) - 2" in answer.faulty_lines[0].source


@pytest.mark.slow
def test_unavailable_environment_is_reported_only_if_points_are_lost(harness, solved_notebook):
    def fail_installation():
        raise RunnerError("offline")

    with SandboxRunner(
        is_sandboxed=False, worker_count=1, colab=fail_installation, previous_colab=install_previous_colab
    ) as runner:
        correct = harness.grade_notebook(
            LINE_LESSON, replace_source(solved_notebook, NOISE, PREVIOUS_COLAB_EXPRESSIONS[0]), runner=runner
        )
        incorrect = harness.grade_notebook(
            LINE_LESSON, replace_source(solved_notebook, NOISE, "fit.params[1]"), runner=runner
        )
    assert (get_failed_answers(correct), correct.colab_error) == ({}, "")
    assert (list(get_failed_answers(incorrect)), incorrect.colab_error) == (["noise"], "offline")


@pytest.mark.slow
def test_grade_command_tries_previous_colab_versions(workspace, solved_notebook):
    workspace.submit_notebook("s1", replace_source(solved_notebook, NOISE, PREVIOUS_COLAB_EXPRESSIONS[0]))
    run_reglab(
        "grade", workspace.submissions_directory, "--out", workspace.results_directory, cwd=workspace.course.root
    )
    assert workspace.read_grade_rows("score", "review") == [("6", "")]


@pytest.mark.parametrize("faulty_source", ["len(plots) + 2", "len(plot) - 2"])
def test_fault_before_code_for_colab_versions_is_penalized_once(harness, colab_runner, solved_notebook, faulty_source):
    notebook = replace_source(
        replace_source(solved_notebook, NOISE, COLAB_EXPRESSIONS[0]), "len(plots) - 2", faulty_source
    )
    (answer,) = harness.grade_notebook(LINE_LESSON, notebook, runner=colab_runner).failed_answers
    assert faulty_source in answer.faulty_lines[0].source


def test_fault_in_code_for_colab_versions_is_diagnosed_on_colab(harness, colab_runner, solved_notebook):
    (answer,) = harness.grade_notebook(
        LINE_LESSON,
        replace_source(solved_notebook, NOISE, COLAB_EXPRESSIONS[0].replace("ssr /", "ssr *")),
        runner=colab_runner,
    ).failed_answers
    assert answer.status == "slip" and "KeyError" not in answer.render_text("en")


def test_notebook_that_colab_cannot_improve_does_not_request_it(harness, solved_notebook, monkeypatch):
    monkeypatch.setattr(harness.runner, "get_colab_python", lambda: pytest.fail("Colab's Python was requested"))
    for notebook in (
        solved_notebook,
        harness.get_notebook_factory(LINE_LESSON).blank,
        replace_source(solved_notebook, NOISE, "1.234567"),
        replace_source(solved_notebook, NOISE, "fit.ssr * residual_df"),
    ):
        assert not harness.grade_notebook(LINE_LESSON, notebook).colab_error


def test_answer_shown_as_passed_is_tried_on_colab_whatever_its_code(harness, solved_notebook, monkeypatch):
    def fail_installation():
        raise RunnerError("offline")

    monkeypatch.setattr(harness.runner, "get_colab_python", fail_installation)
    notebook = show_noise_as_passed(replace_source(solved_notebook, NOISE, "fit.ssr * residual_df"))
    assert harness.grade_notebook(LINE_LESSON, notebook).colab_error == "offline"


def test_example_uses_every_stable_name():
    assert COMPUTING_NAMES - set(re.findall(r"\w+", STABLE_NAMES_EXAMPLE.read_text(encoding="utf-8"))) == set()


@pytest.mark.slow
def test_stable_names_give_the_same_results_in_every_environment():
    expected, *colab_results = (
        json.loads(subprocess.run([python, "-P", STABLE_NAMES_EXAMPLE], stdout=subprocess.PIPE, check=True).stdout)
        for python in (sys.executable, get_colab_python(), install_previous_colab())
    )
    assert len(expected) == 6
    for results in colab_results:
        for library, values in expected.items():
            approximate_values = [
                value if isinstance(value, str) else pytest.approx(value, rel=1e-9, nan_ok=True) for value in values
            ]
            assert results[library] == approximate_values, library


@pytest.mark.slow
def test_grade_is_flagged_until_colab_installation_succeeds(workspace, solved_notebook, tmp_path):
    workspace.submit_notebook("s1", replace_source(solved_notebook, NOISE, COLAB_EXPRESSIONS[0]))
    (tmp_path / "not-a-directory").touch()
    arguments = ("grade", workspace.submissions_directory, "--out", workspace.results_directory)
    stderr = run_reglab(
        *arguments, cwd=workspace.course.root, env={"REGLAB_CACHE": str(tmp_path / "not-a-directory")}
    ).stderr
    assert "could not be installed" in stderr
    ((score, review),) = workspace.read_grade_rows("score", "review")
    assert score == "4" and "not tried on Colab's libraries" in review
    run_reglab(*arguments, cwd=workspace.course.root)
    assert workspace.read_grade_rows("score", "review") == [("6", "")]


def test_locally_passed_answer_that_fails_is_flagged_unless_hardcoded(workspace, solved_notebook):
    for student, source in (("other-library", "fit.new_name_of_ssr / residual_df"), ("hardcoded", "1.234567")):
        notebook = show_noise_as_passed(replace_source(solved_notebook, NOISE, source))
        workspace.submit_notebook(student, insert_cells(notebook, f"# {student}"))
    workspace.run_grade()
    grades = workspace.read_grades()
    assert "The saved notebook shows noise as passed, which failed in grading." in grades["other-library"]["review"]
    assert grades["hardcoded"]["review"] == ""
