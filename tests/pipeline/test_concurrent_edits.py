"""The web app stores edits during every slow step of `grade`, and neither overwrites the other's data."""

import threading
from concurrent.futures import Future
from dataclasses import replace

import pytest

from autograder.autograde.grader import AutograderSpec
from autograder.build import spec_generation
from autograder.course.discovery import Course
from autograder.gradebook.targets import ResolvedTarget
from autograder.pipeline import workflows
from autograder.store.connection import open_store
from autograder.store.grade_records import Points
from autograder.store.identity import drop_student, reassign_submission
from autograder.web.session import GradingSession
from tests.pipeline.fakes import MASTER_EDITS
from tests.support import copy_tiny_course
from tests.workspace import read_csv_rows

TIMEOUT_SECONDS = 20


def call_with_timeout(function):
    """Return `function()`, called in another thread. Raises TimeoutError if it blocks."""
    future = Future()

    def set_result():
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=set_result, daemon=True).start()
    return future.result(TIMEOUT_SECONDS)


def call_before(monkeypatch, owner, name, callback):
    """Make the first call of the function `owner`.`name` run `callback` first. Return a list with its result."""
    original, results, lock = getattr(owner, name), [], threading.Lock()

    def wrapper(*arguments):
        with lock:
            if not results:
                results.append(call_with_timeout(callback))
        return original(*arguments)

    monkeypatch.setattr(owner, name, wrapper)
    return results


def grade_response(session, points):
    """Give `points` to the one response of marks.csv whose text is "First."."""
    (row,) = [row for row in read_csv_rows(session.results_directory / "marks.csv") if row["text"] == "First."]
    with session.open_transaction():
        target = ResolvedTarget("line", "q4", row["answer"])
        entry = session.gradebook.get_entry(target)
        max_points = session.gradebook.get_max_points(target)
        session.gradebook.add_entry(replace(entry, value=Points(points), max_points=max_points))


@pytest.fixture
def session(workspace):
    """The web app's session on a graded student, while two more notebooks await `grade`."""
    workspace.course = Course(copy_tiny_course(workspace.root / "course"))
    workspace.submit_notebook("s001", workspace.create_notebook(free_response="First."))
    workspace.run_grade()
    for name in ("s002", "s003"):
        workspace.submit_notebook(name, workspace.create_notebook(free_response=f"By {name}."))
    return GradingSession(workspace.results_directory)


def test_edits_during_execution_are_kept_with_every_result(workspace, session, monkeypatch):
    def edit_everything():
        change_count = workflows.begin_manual_grading(workspace.results_directory)
        grade_response(session, 1)
        with session.open_transaction():
            reassign_submission(session.store, "s002.ipynb", "auditor")
            drop_student(session.store, "s003")
            session.reload_gradebook()
        grade_response(session, 2)
        workflows.finish_manual_grading(workspace.results_directory, change_count)
        return workspace.read_grades("status", "total")

    results = call_before(monkeypatch, AutograderSpec, "grade_notebook", edit_everything)
    assert workspace.run_grade() == 2
    assert results == [{"s001": ("graded", "8"), "auditor": ("not-run", "")}]
    assert workspace.read_grades("score", "total") == {"s001": ("6", "8"), "auditor": ("6", "")}
    marks = [(row["text"], row["points"]) for row in read_csv_rows(workspace.marks_csv)]
    assert marks == [("First.", "2"), ("By s002.", "")]
    changes = workspace.read_changes("student", "from", "to")
    assert changes.count(("s001", "7", "8")) == changes.count(("auditor", "", "6")) == 1

    grade_response(session, 3)
    with open_store(workspace.results_directory) as store:
        assert [(entry.serial, entry.value.points) for entry in store.grade_entries] == [(1, 1), (2, 2), (3, 3)]
        assert (store.settings.dropped, store.settings.batch_count) == (["s003"], 2)
        assert sorted(student_id for _, student_id in store.students) == ["auditor", "s001", "s003"]


@pytest.mark.slow
def test_lesson_update_is_invisible_until_complete_and_rescales_concurrent_edit(workspace, session, monkeypatch):
    def grade_and_get_maximum(points):
        grade_response(session, points)
        return session.gradebook.lessons["line"].questions[-1].points

    master = workspace.course.get_lesson("line").master
    master.write_text(MASTER_EDITS["reweighted"](master.read_text(encoding="utf-8")), encoding="utf-8")
    during_build = call_before(monkeypatch, spec_generation, "build_autograder_spec", lambda: grade_and_get_maximum(1))
    during_execution = call_before(monkeypatch, AutograderSpec, "grade_notebook", lambda: grade_and_get_maximum(2))
    assert workspace.run_grade(update_lessons=True) == 3
    assert during_build == during_execution == [3]
    assert workspace.read_grades("written", "max_written")["s001"] == ("4", "6")


def test_released_database_lock_keeps_run_lock(tmp_path, caplog):
    is_opened = threading.Event()

    def start_second_run():
        with open_store(tmp_path):
            is_opened.set()

    second_run = threading.Thread(target=start_second_run, daemon=True)
    with open_store(tmp_path) as store, store.release_lock():
        second_run.start()
        assert not is_opened.wait(0.2)
    assert is_opened.wait(TIMEOUT_SECONDS)
    assert "Waiting for another run" in caplog.text
