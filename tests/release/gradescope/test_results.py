"""The provisional status, the notices and the next steps in Gradescope's results."""

import json
import time
from dataclasses import replace

import pytest

from autograder.release.gradescope.bundle import Bundle
from autograder.release.gradescope.grading import grade_submission
from autograder.release.gradescope.results import Graded, render_results_json
from autograder.release.zips import _collect_lesson_identifiers
from tests.support import TINY_COURSE, replace_source, save_notebook

LESSON = TINY_COURSE.get_lesson("line")


@pytest.mark.parametrize(
    ("failure", "expected_status"),
    [
        ({}, "graded"),
        ({"diagnosis_error": "it timed out"}, "provisional"),
        ({"colab_error": "offline"}, "provisional"),
    ],
)
def test_unfinished_grading_step_makes_score_provisional(harness, failure, expected_status):
    result = replace(harness.grade_notebook(LESSON, harness.get_notebook_factory(LESSON).fill_notebook()), **failure)
    results = json.loads(render_results_json(Graded("work.ipynb", "en", result), harness.get_spec(LESSON).answer_key))
    assert results["extra_data"]["status"] == expected_status
    assert ("may be too low" in results["output"]) == bool(failure)


def test_denied_thread_makes_score_provisional(harness):
    thread_error_source = 'raise RuntimeError("can\'t start new thread")\nnoise = '
    result = harness.grade_notebook(
        LESSON, replace_source(harness.get_notebook_factory(LESSON).fill_notebook(), "noise = ", thread_error_source)
    )
    assert Graded("work.ipynb", "en", result).is_provisional


def render_submission(harness, directory):
    """Return the top-level output of results.json for the submission in `directory`."""
    spec = harness.get_spec(LESSON)
    bundle = Bundle(spec, _collect_lesson_identifiers(LESSON))
    outcome = grade_submission(directory, bundle, harness.runner, time.monotonic() + 120)
    return json.loads(render_results_json(outcome, spec.answer_key))["output"]


def test_answer_that_passed_in_saved_notebook_is_named_but_choice_is_not(harness, tmp_path):
    notebook = replace_source(harness.get_notebook_factory(LESSON).fill_notebook(), "fit.ssr", "fit.new_name_of_ssr")
    notebook = replace_source(notebook, 'residual_sum = "b"', 'residual_sum = "a"')
    (check,) = (cell for cell in notebook["cells"] if cell["source"] == 'grader.check("q2")')
    check["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": "✓ `noise`\n✓ `residual_sum`"}}]
    save_notebook(notebook, tmp_path / "work.ipynb")
    assert "shows noise as passed" in render_submission(harness, tmp_path)


@pytest.mark.parametrize(
    ("content", "expected_advice"), [('{"cells": [{"source": "a', "save it"), ("%PDF-1.7", "ends in .ipynb")]
)
def test_next_step_depends_on_why_file_is_unreadable(harness, tmp_path, content, expected_advice):
    (tmp_path / "work.ipynb").write_text(content)
    assert expected_advice in render_submission(harness, tmp_path).split("\n")[-1]
