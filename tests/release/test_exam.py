"""An exam edition, from its release through a student's kernel to grading."""

import json
import time
import zipfile
from dataclasses import replace

import pytest

from autograder.errors import ReglabError
from autograder.labkit.checks.answer_key import KEY_FILE
from autograder.labkit.client.assignment_files import read_key
from autograder.labkit.client.display import Severity
from autograder.labkit.notebook.free_response import FreeResponse, read_free_responses
from autograder.labkit.notebook.text_cells import find_student_text_cells
from autograder.release import editions
from autograder.release.gradescope.bundle import load_bundle
from autograder.release.gradescope.grading import grade_submission
from autograder.release.gradescope.results import Ungraded, create_grader_error, render_results_json
from autograder.release.zips import write_zips
from tests.labkit.client.live_notebook import open_live_notebook
from tests.labkit.client.student_environment import extract_zip, run_check_script, start_kernel
from tests.own_course import PLOTS_CSV, create_course
from tests.support import TINY_COURSE, get_cells, insert_cells, replace_source, save_notebook

LESSON = TINY_COURSE.get_lesson("line")
CORRECT_SOURCES = {
    "fit": 'smf.ols("crop ~ water", plots).fit()',
    "coefficients": "fit.params",
    "residual_df": "len(plots) - 2",
    "noise": "fit.ssr / residual_df",
    "residual_sum": '"b"',
}
WRONG_SOURCES = CORRECT_SOURCES | {
    "fit": 'smf.ols("crop ~ sun", plots).fit()',
    "residual_df": "len(plots) - 1",
    "noise": "1.5",
    "residual_sum": '"a"',
}


@pytest.fixture(scope="module")
def release_directory(harness, tmp_path_factory):
    directory = tmp_path_factory.mktemp("exam")
    write_zips(LESSON, harness.get_spec(LESSON), harness.get_public_datasets(LESSON), "en", directory, is_exam=True)
    return directory


@pytest.fixture
def directory(release_directory, tmp_path):
    return extract_zip(release_directory / "student.zip", tmp_path / "work")


def fill_notebook(release_directory, sources):
    """Return the exam notebook with each variable of `sources` set to its expression."""
    with zipfile.ZipFile(release_directory / "student.zip") as archive:
        notebook = json.loads(archive.read("line.ipynb"))
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    for name, source in sources.items():
        notebook = replace_source(notebook, f"{name} = ...", f"{name} = {source}")
    return notebook


def run_checks(notebook, directory):
    """Run `notebook` from the top, and return the panels of its checks and its progress by cell id."""
    panels = {}
    with open_live_notebook(notebook, directory, runner=None) as live:  # A diagnosis would fail without a runner.
        for cell_id, cell in live.cells.items():
            if cell["source"].startswith(("grader.check", "grader.progress")):
                panels[cell_id] = live.get_panel(cell["source"])
            elif cell["source"] != "grader.export()":
                live.run_cell(cell_id).raise_error()
    return panels


def test_correct_and_wrong_answers_get_same_output(release_directory, directory):
    panels = run_checks(fill_notebook(release_directory, CORRECT_SOURCES), directory)
    assert len(panels) == 4
    assert panels == run_checks(fill_notebook(release_directory, WRONG_SOURCES), directory)
    for panel in panels.values():
        assert "value not checked" in repr(panel) and "nothing here says whether" in repr(panel)
        assert Severity.SUCCESS.colour not in panel._repr_html_() and Severity.SUCCESS.symbol not in repr(panel)


def test_wrong_shape_and_changed_value_are_reported(release_directory, directory):
    with open_live_notebook(fill_notebook(release_directory, {}), directory, runner=None) as live:
        live.run_source("coefficients = [1, 2, 3]; residual_df = 4")
        assert "This is 3 numbers, but the question asks for 2 numbers." in live.check_question("q1")
        live.run_source("residual_df = 5")
        assert "`residual_df`: changed since its check" in repr(live.get_panel("grader.progress()"))


def test_exam_notebook_is_graded_as_usual(harness, release_directory, directory):
    notebook = fill_notebook(release_directory, CORRECT_SOURCES | {"noise": "fit.ess / residual_df"})
    panels = run_checks(notebook, directory)
    for cell in notebook["cells"]:
        cell["metadata"] = {}  # As in an editor that drops the checksums.
        if cell["id"] in panels:
            cell["outputs"] = [{"output_type": "execute_result", "data": {"text/plain": repr(panels[cell["id"]])}}]
    result = harness.grade_notebook(LESSON, notebook)
    assert [answer.points for answer in result.answers] == [2, 1, 0, 1]
    assert "`ess` is the explained sum." in result.answers[2].render_text("en")
    assert not result.passed_locally

    answer_key = harness.get_spec(LESSON).answer_key
    cells = get_cells(replace_source(notebook, "_Double-click here and replace this line with your answer._", "Sun."))
    assert read_free_responses(cells, answer_key) == {"cause": FreeResponse("Sun.")}
    assert not any("exam" in text for text in find_student_text_cells(cells, answer_key).values())


def test_gradescope_shows_only_unreadable_uploads_before_publication(harness, release_directory, tmp_path):
    bundle = load_bundle(extract_zip(release_directory / "autograder.zip", tmp_path / "source") / "files")
    submission_directory = tmp_path / "submission"

    def grade_upload():
        return grade_submission(submission_directory, bundle, harness.runner, time.monotonic() + 120)

    def render_outcome(outcome):
        return json.loads(render_results_json(outcome, bundle.spec.answer_key, is_exam=bundle.is_exam))

    path = save_notebook(fill_notebook(release_directory, CORRECT_SOURCES), submission_directory / "work.ipynb")
    graded_results = render_outcome(grade_upload())
    assert sum(test["score"] for test in graded_results["tests"]) == LESSON.points
    ungraded_outcomes = [Ungraded("out-of-time", "Too slow."), create_grader_error("en")]
    fallback_results = json.loads((tmp_path / "source/files/reglab/unfinished.json").read_bytes())
    for results in [graded_results, fallback_results, *map(render_outcome, ungraded_outcomes)]:
        assert results["output"] == "Your submission was received. Its results appear when grades are published."
        assert {test["visibility"] for test in results["tests"]} == {"after_published"}
        assert "score" not in results and results["stdout_visibility"] == "hidden"

    path.write_text("%PDF-1.7")
    assert "ends in .ipynb" in render_outcome(grade_upload())["output"]


def test_release_refuses_directory_of_other_edition(harness, release_directory, tmp_path):
    editions.verify_same_edition(tmp_path, is_exam=True)
    editions.verify_same_edition(release_directory, is_exam=True)
    with pytest.raises(ReglabError, match="is an exam edition"):
        editions.verify_same_edition(release_directory, is_exam=False)
    with zipfile.ZipFile(tmp_path / "student.zip", "w") as archive:
        archive.writestr(KEY_FILE, harness.get_public_spec(LESSON).answer_key.to_text())
    editions.verify_same_edition(tmp_path, is_exam=False)
    with pytest.raises(ReglabError, match="is not an exam edition"):
        editions.verify_same_edition(tmp_path, is_exam=True)


def test_questions_with_other_editions_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(editions, "find_bundled_course", lambda: replace(TINY_COURSE, is_bundled=True))
    assert "line is in reglab's own course" in editions.describe_exposure(LESSON)[0]
    master_source = LESSON.master.read_text(encoding="utf-8")
    course = create_course(tmp_path, "midterm", master_source, {"plots.csv": PLOTS_CSV})
    create_course(tmp_path, "hw1", master_source, {})
    public_warning, homework_warning = editions.describe_exposure(course.get_lesson("midterm"))
    assert "q1, q2, q3, q4 with line" in public_warning and "public" in public_warning
    assert "with hw1, whose ordinary student.zip" in homework_warning
    assert editions.describe_exposure(replace(course.get_lesson("midterm"), questions=[])) == []


@pytest.mark.slow
def test_check_script_reports_only_whether_notebook_runs(release_directory, directory):
    answer_key = replace(read_key(directory / KEY_FILE), raising_cells=["int('intended')"])
    (directory / KEY_FILE).write_text(answer_key.to_text(), encoding="utf-8")
    notebook = insert_cells(fill_notebook(release_directory, WRONG_SOURCES), *answer_key.raising_cells)
    save_notebook(notebook, directory / "line.ipynb")
    assert "runs from the top without an error" in run_check_script(directory, status=0)
    save_notebook(fill_notebook(release_directory, WRONG_SOURCES | {"noise": "1 / 0"}), directory / "line.ipynb")
    assert "ZeroDivisionError" in run_check_script(directory, status=1)


@pytest.mark.slow
def test_exam_notebook_exports_in_real_kernel(release_directory, directory):
    notebook = fill_notebook(release_directory, WRONG_SOURCES)
    save_notebook(notebook, directory / "line.ipynb")
    with start_kernel(directory) as kernel:
        assert "value not checked" in kernel.run_notebook(notebook)['grader.check("q2")']
    with zipfile.ZipFile(directory / "line-submission.zip") as archive:
        assert "line.ipynb" in archive.namelist()
