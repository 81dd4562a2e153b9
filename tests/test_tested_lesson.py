"""A lesson with test cells and a function answer, from the build to the student's check and the feedback."""

import json
import time
from dataclasses import replace

import pytest

from autograder.build.artifacts import copy_modules
from autograder.build.notebook_json import create_cell
from autograder.course.discovery import Course
from autograder.labkit.checks.checker import check_answers
from autograder.labkit.checks.enums import CheckStatus
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.checks.session import CheckSession
from autograder.labkit.client.progress import build_question_panel
from autograder.labkit.notebook.free_response import FreeResponse, read_free_responses
from autograder.release.gradescope.bundle import load_bundle
from autograder.release.gradescope.grading import grade_submission
from autograder.release.gradescope.results import Graded, render_results_json
from autograder.reports.feedback_notebook import _format_answer
from tests.labkit.client.student_environment import extract_zip, run_check_script, start_kernel
from tests.own_course import build_course
from tests.probe_lessons import HIDDEN_TEXTS, MASTER, read_lesson
from tests.release.stock_otter import run_stock_otter
from tests.support import get_cells, get_failed_answers, replace_source, save_notebook
from tests.workspace import GradingWorkspace

pytestmark = pytest.mark.slow

SQUARE = "def square(x):\n    return x * x"
CENTER = "def center(values):\n    return values - values.mean(), values.mean()"
SETUP = "import numpy as np\nsample = np.array([1.0, 2.0, 6.0])"


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    return read_lesson(tmp_path_factory.mktemp("course"), MASTER)


@pytest.fixture(scope="module")
def solved_notebook(harness, lesson):
    return harness.get_notebook_factory(lesson).fill_notebook(free_response="Because.")


@pytest.fixture(scope="module")
def faulty_notebook(solved_notebook):
    """It passes every public part, and raises an exception with the input on each hidden one."""
    notebook = replace_source(solved_notebook, "x * x", "{3: 9}[x]")
    notebook = replace_source(notebook, "np.mean(values)", "np.mean(values) if len(values) == 3 else int(str(values))")
    return replace_source(notebook, "sample.sum()", "sample.max()")


def find_hidden_texts(text):
    return [hidden_text for hidden_text in HIDDEN_TEXTS if hidden_text in text]


def create_notebook(*cells):
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": list(cells)}


def create_nbgrader_cell(cell_type, source, grade_id, *, solution=False):
    metadata = {"nbgrader": {"grade": True, "solution": solution, "grade_id": grade_id}}
    return create_cell(cell_type, source) | {"metadata": metadata}


def test_solution_earns_all_points(harness, lesson, solved_notebook):
    rebinding_notebook = replace_source(solved_notebook, "def center", "sample = None\ndef center")
    assert harness.grade_notebook(lesson, solved_notebook).points == lesson.points == 8
    assert "center" not in get_failed_answers(harness.grade_notebook(lesson, rebinding_notebook))


def test_blank_notebook_is_unattempted(harness, lesson):
    result = harness.grade_notebook(lesson, harness.get_notebook_factory(lesson).blank)
    assert [answer.name for answer in result.answers if answer.status != CheckStatus.BLANK] == ["sanity"]


def test_known_mistake_of_function_is_recognized(harness, lesson):
    result = harness.grade_notebook(
        lesson, harness.get_notebook_factory(lesson).fill_notebook(mistakes=lesson.mistakes)
    )
    assert get_failed_answers(result) == {"center": CheckStatus.KNOWN_MISTAKE}


def test_failed_case_without_points_is_shown_as_failed(harness, lesson, solved_notebook):
    sanity = harness.grade_notebook(lesson, replace_source(solved_notebook, SQUARE, "square = 4")).answers[0]
    assert (sanity.name, sanity.has_passed) == ("sanity", False)
    assert next(_format_answer(sanity, "en", with_points=False)).startswith("✗")


def test_results_never_quote_hidden_tests(harness, cached_spec, lesson, faulty_notebook, tmp_path):
    workspace = GradingWorkspace(harness, tmp_path, Course(lesson.course_root))
    workspace.submit_notebook("ada", faulty_notebook)
    workspace.run_grade()
    page = workspace.get_feedback_path("ada").read_text(encoding="utf-8")
    assert "Your code raised <code>KeyError</code>" in page and "Try a large number." in page
    assert "0.5 of its 2 points" in page
    paths = [path for path in workspace.results_directory.rglob("*") if path.suffix in (".html", ".csv", ".ipynb")]
    assert not find_hidden_texts("".join(path.read_text(encoding="utf-8") for path in paths))


def test_gradescope_withholds_hidden_parts_until_publication(harness, lesson, faulty_notebook):
    result = harness.grade_notebook(lesson, faulty_notebook)
    text = render_results_json(Graded("a.ipynb", "en", result, result), harness.get_spec(lesson).answer_key)
    tests = json.loads(text)["tests"]
    assert [test["name"].split()[-1] for test in tests if test["visibility"] == "visible"] == ["sanity", "shown"]
    assert sum(test["score"] for test in tests) == result.points == 2.5
    assert not find_hidden_texts(text + repr(result))


@pytest.mark.exhaustive
def test_released_autograder_gives_the_same_points(harness, lesson, faulty_notebook, tmp_path):
    notebook = replace_source(replace_source(faulty_notebook, "sample.max()", "9"), 'grader.check("q1")', "")
    points = harness.grade_notebook(lesson, notebook).get_points_by_question()
    assert points == {"q1": 1, "q2": 0, "q3": 2, "q4": 1}
    harness.write_release(lesson, tmp_path)

    bundle = load_bundle(extract_zip(tmp_path / "autograder.zip", tmp_path / "zip") / "files")
    directory = save_notebook(notebook, tmp_path / "submission" / "functions.ipynb").parent
    outcome = grade_submission(directory, bundle, harness.runner, time.monotonic() + 300)
    assert outcome.result.get_points_by_question() == points

    tests = run_stock_otter(notebook, tmp_path / "autograder.zip", tmp_path / "otter")
    assert {test["name"]: test["score"] for test in tests} == points
    assert not find_hidden_texts(repr(tests))


def test_all_or_nothing_question_promises_no_points_before_its_hidden_tests(harness, lesson, solved_notebook):
    def require_all(answer_key):
        question = replace(answer_key.questions["q1"], all_or_nothing=True)
        return replace(answer_key, questions=answer_key.questions | {"q1": question})

    student_key, source = require_all(harness.get_public_spec(lesson).answer_key), NotebookSource([])
    session = CheckSession(
        student_key, "en", results=check_answers(student_key, student_key.get_expected_values(), source)
    )
    assert "`shown` — passed (? / 1)" in repr(build_question_panel(session, "q1"))

    result = harness.grade_notebook(lesson, solved_notebook)
    text = render_results_json(
        Graded("a.ipynb", "en", result, result), require_all(harness.get_spec(lesson).answer_key)
    )
    assert {test["visibility"] for test in json.loads(text)["tests"]} == {"after_published"}


def test_notebook_of_otter_is_graded_by_aliases(harness, cached_spec, lesson, tmp_path):
    sources = ["import otter\ngrader = otter.Notebook('hw.ipynb')", SETUP, SQUARE, "grader.check('q2')", "del square"]
    sources += [CENTER, 'grader.check("q3")', "center = None", 'grader.check("q1")', "total = 9\nsize = 3"]
    texts = ["<!-- BEGIN QUESTION -->\n\nExplain.", "Because.", "<!-- END QUESTION -->\n\nSubmit."]
    notebook = create_notebook(
        *(create_cell("code", source) for source in sources), *(create_cell("markdown", text) for text in texts)
    )
    workspace = GradingWorkspace(harness, tmp_path, Course(lesson.course_root))
    workspace.submit_notebook("ada", notebook)
    workspace.run_grade(assignment="functions")
    assert harness.grade_notebook(lesson, notebook).points == 8
    assert "8" in workspace.read_grade_rows("score")[0]
    answer_key = harness.get_spec(lesson).answer_key
    assert read_free_responses(get_cells(notebook), answer_key) == {"reason": FreeResponse("Because.")}


def test_notebook_of_nbgrader_is_graded_at_its_test_cells(harness, lesson):
    notebook = create_notebook(
        create_cell("code", f"{SETUP}\n{SQUARE}\n{CENTER}\ntotal = 9"),
        create_nbgrader_cell("code", "assert False", "total-tests"),
        create_cell("code", "total = 0"),
        create_cell("code", "# YOUR CODE HERE\nraise NotImplementedError()"),
        create_nbgrader_cell("markdown", "YOUR ANSWER HERE", "reason", solution=True),
    )
    result = harness.grade_notebook(lesson, notebook)
    assert get_failed_answers(result) == {"test_size_1": CheckStatus.BLANK}
    assert not result.unasked_names and not any(answer.is_question_absent for answer in result.answers)
    assert read_free_responses(get_cells(notebook), harness.get_spec(lesson).answer_key) == {"reason": FreeResponse()}


def test_response_to_nbgrader_task_is_below_it(harness, lesson):
    notebook = create_notebook(
        create_cell("markdown", "Explain why.") | {"metadata": {"nbgrader": {"task": True, "grade_id": "reason"}}},
        create_cell("markdown", "Because."),
        create_nbgrader_cell("code", "assert total", "total-tests"),
    )
    responses = read_free_responses(get_cells(notebook), harness.get_spec(lesson).answer_key)
    assert responses == {"reason": FreeResponse("Because.")}


def test_students_run_only_public_parts(harness, lesson, faulty_notebook):
    build_course(Course(lesson.course_root), harness.runner)
    directory = lesson.course_root / "assignments" / lesson.id
    paths = [path for path in directory.rglob("*") if path.is_file()]
    assert not find_hidden_texts("".join(path.read_text(encoding="utf-8") for path in paths))
    copy_modules(directory)

    with start_kernel(directory) as kernel:
        outputs = kernel.run_notebook(faulty_notebook | {"cells": faulty_notebook["cells"][:-1]})
        assert "✓ `sanity` — passed (0 / 0)" in outputs['grader.check("q1")']
        assert "hidden tests (1) — run after you submit (? / 2)" in outputs['grader.check("q1")']
        assert "`center` — public part passes (? / 2)" in outputs['grader.check("q2")']
        assert "only hidden tests" in outputs['grader.check("q4")'] and "✓" not in outputs['grader.check("q4")']
        assert "Points that depend on hidden tests: 7." in outputs["grader.progress()"]
        assert kernel.run_cell("'x' in globals()").text == "False"
        assert "changed since its check" in kernel.run_cell("square = abs\ngrader.progress()").text

    save_notebook(faulty_notebook, directory / "functions.ipynb")
    assert "Points that can be checked here: 1 of 1." in run_check_script(directory, status=0)
