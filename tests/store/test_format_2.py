"""A results directory of a simulated class, as commit 7230339 wrote it. Never regenerate it with a later commit.

Its course is the tiny course, with a second lesson that uses every option of an answer. Paths begin with /term.
"""

import json
import re
import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path

import pytest
from pydantic import ValidationError

from autograder import serialization
from autograder.autograde.result import AnswerResult
from autograder.course.discovery import Course
from autograder.errors import ReglabError
from autograder.labkit.checks.answer_key import AnswerSpec
from autograder.labkit.i18n import LocalizedMessage
from autograder.similarity.cache import _EarlierWork
from autograder.store.connection import open_store
from autograder.store.grade_records import EntryValue, Extension, PercentAdjustment, PointAdjustment, Points
from autograder.store.migrations import format_3_keys, format_3_records, to_format_3
from autograder.store.repository import ResultStore, _Notebook
from autograder.store.submissions import SubmissionRecord
from tests.store.database import dump_database
from tests.support import get_failed_answers, replace_source
from tests.workspace import GradingWorkspace, read_csv_rows

FIXTURE = Path(__file__).with_name("format_2")
GRADE_COLUMNS = ("score", "max_score", "written", "max_written", "total", "max_total", "status", "late", "file")


@pytest.fixture
def workspace(harness, tmp_path):
    """A workspace whose results directory has format 2."""
    workspace = GradingWorkspace(harness, tmp_path, Course(FIXTURE / "tiny_course"))
    shutil.copytree(FIXTURE / "results", workspace.results_directory)
    with closing(sqlite3.connect(workspace.results_directory / ".reglab/store.sqlite")) as database:
        database.executescript((FIXTURE / "store.sql").read_text(encoding="utf-8"))
    return workspace


def read_notebook(name):
    return json.loads((FIXTURE / f"{name}.ipynb").read_bytes())


def read_grades(results_directory):
    rows = read_csv_rows(results_directory / "grades.csv")
    return {(row["assignment"], row["student"]): [row[column] for column in GRADE_COLUMNS] for row in rows}


def read_filled_entries(results_directory):
    return {
        row["stored"]: row for row in read_csv_rows(results_directory / "marks.csv") if row["points"] or row["comment"]
    }


def load_records(results_directory):
    """Return the format-2 JSON of every record in the fixture, each with the object that format 3 loads for it."""
    with closing(sqlite3.connect(":memory:")) as database, open_store(results_directory) as store:
        database.executescript((FIXTURE / "store.sql").read_text(encoding="utf-8"))

        def select_rows(query):
            return database.execute(query).fetchall()

        records = [(text, store.settings) for (text,) in select_rows("SELECT json FROM settings")]
        for submission_id, text in select_rows("SELECT key, json FROM handins"):
            submission = store.submissions[submission_id]
            records.append((text, get_submission_view(submission, store.get_student(submission))))
        for submission_id, text in select_rows("SELECT key, json FROM notebooks"):
            records.append((text, _Notebook(store.load_cells(store.submissions[submission_id]))))
        for assignment_id, lesson, spec in select_rows("SELECT * FROM lessons"):
            records += [(lesson, store.lessons[assignment_id]), (spec, store.load_spec(assignment_id))]
        for table, loaded in (
            ("marks", store.grade_entries),
            ("grades", store.load_grade_snapshots()),
            ("changes", store.load_changes()),
        ):
            texts = [text for (text,) in select_rows(f"SELECT json FROM {table} ORDER BY rowid")]
            records += zip(texts, loaded, strict=True)
    (path,) = results_directory.glob(".reglab/earlier-work/*.json")
    stored_text = (FIXTURE / "results" / path.relative_to(results_directory)).read_text(encoding="utf-8")
    records.append((stored_text, serialization.from_json(_EarlierWork, path.read_text(encoding="utf-8"))))
    return [(json.loads(text), loaded) for text, loaded in records]


class Format2View(dict):
    """The values of a record that format 3 restructured, under their keys of format 2."""


def get_submission_view(submission, student):
    hints, attribution, provenance = submission.hints, submission.attribution, submission.provenance
    content, outcome = submission.content, submission.outcome
    assert student.aliases[submission.submission_id] == [submission.submitter_id, *hints.aliases]
    return Format2View(
        key=submission.submission_id,
        student=submission.submitter_id,
        name=hints.name,
        aliases=hints.aliases,
        file=provenance.file,
        origin=provenance.input_digest,
        batch=provenance.batch,
        submitted=submission.submitted_at,
        late=submission.timing.is_late,
        simulated=provenance.is_simulated,
        assignment=submission.assignment_id,
        among=submission.candidate_assignments,
        source=content.digest,
        shown=content.output_digest,
        language=content.language,
        written=content.free_responses,
        status=outcome.status,
        detail=outcome.detail,
        cell_seconds=outcome.cell_timeout,
        installed=outcome.installed_libraries,
        runs=outcome.execution_count,
        card=outcome.result,
        platform=hints.platform,
        clues=hints.path_components,
        home=provenance.parent_directory,
        path=provenance.path,
        inode=provenance.inode,
        pseudonym=submission.anonymous_id_seed,
        owner=student.student_id,
        former_owners=student.former_ids.get(submission.submission_id, []),
        given=attribution.is_manually_assigned,
        namesake=attribution.name_collision,
    )


def get_answer_view(answer):
    # In format 2, `mistake` repeats a suspected fault type, and names the selected option unless that is correct.
    wrong_option = "" if answer.status == "right" else answer.selected_option
    return Format2View(
        question=answer.question,
        name=answer.name,
        points=answer.points,
        possible=answer.max_points,
        state=answer.status,
        lines=answer.messages,
        mistake=answer.known_mistake or wrong_option or answer.suspected_fault_type,
        seen=answer.actual_summary,
        slip=answer.verified_fault_type or answer.suspected_fault_type,
        faulty=answer.faulty_lines,
    )


def get_entry_points(value):
    """Return the `points` that format 2 stored for the typed `value`."""
    match value:
        case Points(points) | PointAdjustment(points):
            return points
        case PercentAdjustment(percent):
            return f"{percent:+g}%"
        case Extension(due):
            return f"until {due}"
    return value.kind


def compare_fields(stored, loaded, non_default):
    """Assert that `loaded` has every value of `stored`. Record in `non_default` which fields differ from defaults.

    Fields are paired by position, which a rename preserves, so the check does not rely on the migration's key maps.
    """
    if isinstance(loaded, AnswerResult):
        compare_fields(stored, get_answer_view(loaded), non_default)
    elif isinstance(loaded, EntryValue):
        assert stored == get_entry_points(loaded)
    elif isinstance(loaded, Format2View):
        assert stored.keys() == loaded.keys()
        for key, value in loaded.items():
            non_default[f"{next(iter(loaded))}.{key}"] |= bool(value) and value not in ("en", "not-run")
            compare_fields(stored[key], value, non_default)
    elif is_dataclass(loaded):
        if isinstance(loaded, LocalizedMessage):
            params = {format_3_keys.MESSAGE_PARAMS.get(name, name): value for name, value in stored["words"].items()}
            stored = {"id": format_3_records.convert_message_id(stored["id"]), "words": params}
        if isinstance(loaded, AnswerSpec):  # The hashes of the solution's mutants are dropped on purpose.
            stored = {key: value for key, value in stored.items() if key != "likenesses"}
        for stored_value, field in zip(stored.values(), fields(loaded)[: len(stored)], strict=True):
            value = getattr(loaded, field.name)
            default = field.default if field.default_factory is MISSING else field.default_factory()
            non_default[f"{type(loaded).__name__}.{field.name}"] |= value != default
            compare_fields(stored_value, value, non_default)
    elif isinstance(stored, dict):
        assert list(stored) == list(loaded)
        for key, stored_value in stored.items():
            compare_fields(stored_value, loaded[key], non_default)
    elif isinstance(stored, list):
        for stored_item, item in zip(stored, loaded, strict=True):
            compare_fields(stored_item, item, non_default)
    else:
        assert stored == loaded or json.dumps(stored) == json.dumps(loaded) == "NaN"


def test_every_stored_field_survives_opening(workspace):
    non_default = defaultdict(bool)
    for stored, loaded in load_records(workspace.results_directory):
        compare_fields(stored, loaded, non_default)
    always_default = {name for name, differs in non_default.items() if not differs}
    # No answer key can hold a value of an unsupported type, and images have a column of their own.
    assert always_default == {"NormalizedValue.unsupported_type", "NotebookCell.images"}


def test_migrated_schema_equals_new_schema(workspace, tmp_path):
    def read_schema(results_directory):
        query = "SELECT m.name, c.* FROM sqlite_master m, pragma_table_info(m.name) c ORDER BY m.name, c.cid"
        with open_store(results_directory) as store:
            return [store._database.execute(statement).fetchall() for statement in (query, "PRAGMA user_version")]

    assert read_schema(workspace.results_directory) == read_schema(tmp_path / "new")


@pytest.mark.parametrize("step", ["validation", "files"])
def test_interrupted_migration_loses_nothing(workspace, monkeypatch, step):
    def interrupt_after(function):
        def call_and_interrupt(*arguments):
            function(*arguments)
            raise KeyboardInterrupt

        return call_and_interrupt

    before = dump_database(workspace.results_directory)
    target, name = (ResultStore, "validate_records") if step == "validation" else (to_format_3, "migrate_earlier_work")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(target, name, interrupt_after(getattr(target, name)))
        workspace.run_report()
    assert dump_database(workspace.results_directory) == before
    for stored, loaded in load_records(workspace.results_directory):
        compare_fields(stored, loaded, defaultdict(bool))


@pytest.mark.parametrize(
    ("table", "new_json", "cause"),
    [
        ("marks", "json_set(json, '$.later_field', 1)", "later_field"),
        ("handins", "json_set(json, '$.later_field', 1)", "later_field"),
        ("handins", "json_remove(json, '$.owner')", "owner"),
        ("changes", "''", "Expecting value"),
    ],
)
def test_unreadable_record_aborts_migration(workspace, table, new_json, cause):
    with closing(sqlite3.connect(workspace.results_directory / ".reglab/store.sqlite")) as database, database:
        database.execute(f"UPDATE {table} SET json = {new_json} WHERE rowid = (SELECT max(rowid) FROM {table})")
    before = dump_database(workspace.results_directory)
    with pytest.raises(ReglabError, match=cause):
        workspace.run_report()
    assert dump_database(workspace.results_directory) == before


def test_damaged_earlier_work_does_not_abort_migration(workspace):
    (path,) = workspace.results_directory.glob(".reglab/earlier-work/*.json")
    path.write_text('{"works": [', encoding="utf-8")
    with open_store(workspace.results_directory) as store:
        assert store.submissions
    assert path.read_text(encoding="utf-8") == '{"works": ['


def test_message_id_map_applies_to_every_stored_message(workspace, monkeypatch):
    message_pattern = re.compile(r'\{"id": "([^"]+)", "(?:words|params)"')
    old_ids = message_pattern.findall(dump_database(workspace.results_directory))
    monkeypatch.setattr(format_3_keys, "MESSAGE_IDS", {old_id: f"new.{old_id}" for old_id in old_ids})
    with open_store(workspace.results_directory):
        pass
    assert old_ids
    assert message_pattern.findall(dump_database(workspace.results_directory)) == [f"new.{old}" for old in old_ids]


def test_stored_figure_survives_opening(workspace):
    with open_store(workspace.results_directory) as store:
        (submission,) = [submission for submission in store.submissions.values() if submission.student_id == "1004"]
        (figure,) = [figure for cell in store.load_cells(submission, with_images=True) for figure in cell.images]
    assert figure.startswith("data:image/png;base64,iVBOR")


@pytest.mark.parametrize("field_name", ["student_id", "verified_fault_type"])
def test_unknown_key_is_rejected_at_any_depth(workspace, field_name):
    with open_store(workspace.results_directory) as store:
        text = next(
            serialization.to_json(submission) for submission in store.submissions.values() if submission.outcome.result
        )
    with pytest.raises(ValidationError, match="former_name"):
        serialization.from_json(SubmissionRecord, text.replace(f'"{field_name}":', '"former_name":'))


def test_report_preserves_grades_and_manual_entries(workspace):
    workspace.marks_csv.unlink()
    workspace.run_report()
    assert read_grades(workspace.results_directory) == read_grades(FIXTURE / "results")
    assert read_csv_rows(workspace.results_directory / "changes.csv") == read_csv_rows(FIXTURE / "results/changes.csv")
    assert read_filled_entries(workspace.results_directory) == read_filled_entries(FIXTURE / "results")
    assert "Proposes a trial." in (workspace.results_directory / "feedback/line/1001.html").read_text(encoding="utf-8")


def test_late_notebook_changes_no_other_grade(workspace):
    workspace.submit_notebook("s011", read_notebook("worked"))
    assert workspace.run_grade() == 1
    late_grade = ["6", "6", "", "3", "", "9", "graded", "", "s011.ipynb"]
    assert read_grades(workspace.results_directory) == read_grades(FIXTURE / "results") | {("line", "1011"): late_grade}


def test_released_master_grades_released_notebooks(workspace, harness):
    lesson, completed = workspace.course.get_lesson("line"), read_notebook("worked")
    assert get_failed_answers(harness.grade_notebook(lesson, completed)) == {}
    assert get_failed_answers(harness.grade_notebook(lesson, replace_source(completed, "fit.ssr", "fit.ess"))) == {
        "noise": "mistake"
    }
    assert harness.grade_notebook(lesson, read_notebook("handed-out")).points == 0
