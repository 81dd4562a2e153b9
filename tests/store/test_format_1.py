"""A results directory and notebooks of a simulated class, as release 0.1.0 wrote them.

Of its feedback pages, only the <main> element is kept.
"""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.course.discovery import Course
from autograder.pipeline import batch
from autograder.store.lesson_snapshot import LessonSnapshot
from autograder.store.migrations import format_3_records, to_format_2
from tests.store.database import dump_database
from tests.support import TINY_COURSE, get_failed_answers, replace_source
from tests.workspace import LINE_LESSON, read_csv_rows

FIXTURE = Path(__file__).with_name("format_1")
REWORDED_TEXTS = {
    "From your marker": "From your grader",
    "Not marked yet": "Not graded yet",
    "Handed in late": "Submitted late",
}


@pytest.fixture
def released(workspace):
    """A workspace whose results directory has format 1."""
    shutil.copytree(FIXTURE / "results", workspace.results_directory)
    with closing(sqlite3.connect(workspace.results_directory / ".reglab/store.sqlite")) as database:
        database.executescript((FIXTURE / "store.sql").read_text(encoding="utf-8"))
    return workspace


def read_notebook(name):
    return json.loads((FIXTURE / f"{name}.ipynb").read_bytes())


def read_page_words(path):
    """Return the words of the feedback page at `path`, without the parts that have changed since release 0.1.0."""
    html = path.read_text(encoding="utf-8").rpartition("<main>")[2]
    # An error is now also reported beside an override, and the notes on cells now include the first error.
    html = re.sub(r'(?s)<section class="card (?:trouble|warning)">\s*<p>.*?</section>', "", html)
    html = re.sub(r"(?s)<h2>(The first error|Notes on your cells).*?</section>", "", html)
    # The check results of an overridden or voided question are now omitted, or shown without their points.
    override_text = "set these points|count, for anyone|정한 점수입니다|제외되었습니다"
    html = re.sub(rf'(?s)({override_text})\.</p>\s*<div class="answer.*?(?=<aside>|<details)', r"\1.", html)
    for old_text, new_text in REWORDED_TEXTS.items():
        html = html.replace(old_text, new_text)
    # Cell numbers are no longer shown.
    return re.sub(r'<p class="cell">[^<]*\d[^<]*</p>|<[^>]*>', " ", html).split()


def clear_feedback_of_missing(rows):
    """Empty the `feedback` column of missing students, who now have a page if they have a comment or a grade."""
    return [row | {"feedback": ""} if row.get("status") == "missing" else row for row in rows]


def test_migration_preserves_grades_and_feedback_pages(released):
    for directory in ("feedback", "gradebooks"):
        shutil.rmtree(released.results_directory / directory)
    released.run_report()
    for name in ("grades.csv", "questions.csv", "gradebooks/canvas-line.csv"):
        expected = read_csv_rows(FIXTURE / "results" / name)
        actual = [
            {column: row[column] for column in expected[0]} for row in read_csv_rows(released.results_directory / name)
        ]
        assert clear_feedback_of_missing(actual) == expected
    pages = sorted(FIXTURE.glob("results/feedback/line/*"))
    assert len(pages) == 6
    for page in pages:
        assert read_page_words(released.results_directory / "feedback/line" / page.name) == read_page_words(page)
    page_with_errors = (released.results_directory / "feedback/line/1002.html").read_text(encoding="utf-8")
    assert (
        "stopped with ZeroDivisionError" in page_with_errors and "which is not available in grading" in page_with_errors
    )


def test_late_and_repeated_notebooks_change_no_other_grade(released):
    before = released.read_grades("score", "written", "total", "max_total", "review")
    released.submit_notebook("s004", read_notebook("worked"))
    released.submit_notebook("s007", released.create_notebook("explained", free_response="Late."))
    assert released.run_grade() == 1
    late = {"1007": ("3", "", "", "8", "")}
    assert released.read_grades("score", "written", "total", "max_total", "review") == before | late


@pytest.mark.parametrize(
    ("module", "function_name"), [(to_format_2, "_convert_settings"), (format_3_records, "get_former_ids")]
)
def test_interrupted_migration_changes_nothing(released, monkeypatch, module, function_name):
    before = dump_database(released.results_directory)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(module, function_name, lambda *_: 1 / 0)
        released.run_report()
    assert dump_database(released.results_directory) == before
    released.run_report()
    assert clear_feedback_of_missing(read_csv_rows(released.results_directory / "grades.csv")) == read_csv_rows(
        FIXTURE / "results/grades.csv"
    )


def test_released_notebooks_are_graded_as_before(workspace, harness):
    completed = read_notebook("worked")
    assert get_failed_answers(harness.grade_notebook(LINE_LESSON, completed)) == {}
    assert get_failed_answers(harness.grade_notebook(LINE_LESSON, replace_source(completed, "fit.ssr", "fit.ess"))) == {
        "noise": "mistake"
    }
    workspace.submit_notebook("s001", read_notebook("handed-out"))
    workspace.run_grade()
    assert workspace.read_grade_rows("score", "review") == [("0", "No answer earned a point.")]
    assert [row["text"] for row in read_csv_rows(workspace.marks_csv)] == ["(empty)"]


@pytest.mark.parametrize("path", ["/in/kim.ipynb", "/in/kim/hw/a.ipynb", "/in/kim.zip/a.ipynb"])
@pytest.mark.parametrize("student", ["kim", "in/kim"])
def test_parent_directory_matches_that_of_resubmission(path, student):
    assert to_format_2.infer_parent_directory(path, student) == "/in"


def test_bundled_lesson_is_recognized_without_fingerprint():
    bundled = Course(TINY_COURSE.root, is_bundled=True)
    snapshot = replace(LessonSnapshot.from_lesson(LINE_LESSON, is_bundled=False), fingerprint="")
    assert batch.is_snapshot_of_bundled_lesson(snapshot, bundled)
    assert not batch.is_snapshot_of_bundled_lesson(replace(snapshot, questions=snapshot.questions[1:]), bundled)
