"""Synchronize the store, marks.csv and the audit log. After this step, reports only read."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from autograder.errors import ReglabError
from autograder.gradebook.audit_log import record_changes
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks_csv import MarksCsv, read_marks_file
from autograder.gradebook.marks_csv_row import MarksCsvRow
from autograder.gradebook.marks_csv_update import MarksCsvUpdate, compute_update
from autograder.gradebook.merge import MergeResult, merge_rows
from autograder.gradebook.parts.merge import find_parts_by_rows, merge_returned_part
from autograder.gradebook.parts.reader import ReturnedPart, is_part_container, read_returned_parts
from autograder.gradebook.parts.statistics import GraderMean, compute_grader_means
from autograder.gradebook.student_grade import StudentGrade
from autograder.labkit.notebook.reader import NotebookCell
from autograder.lms import Roster
from autograder.store.assignment_settings import load_rosters
from autograder.store.grade_records import GradeChange, GradeEntry
from autograder.store.paths import ResultPaths
from autograder.store.repository import ResultStore
from autograder.store.submissions import GradingEnvironment, SubmissionRecord

logger = logging.getLogger(__name__)

MAX_LISTED_ROW_COUNT = 10


@dataclass(frozen=True)
class ReportData:
    """The input of every report. It gives no write access to the store."""

    paths: ResultPaths
    grades: list[StudentGrade]  # Without dropped students.
    rosters: dict[str, Roster]  # By assignment id.
    columns: dict[str, str]  # The title of each assignment's column in the course platform's gradebook.
    changes: list[GradeChange]
    environment: GradingEnvironment | None
    load_cells: Callable[[SubmissionRecord | None], list[NotebookCell]]
    grader_means: Sequence[GraderMean] = ()


def sync_gradebook(store: ResultStore, import_paths: Sequence[Path] = ()) -> ReportData:
    """Store the edits in marks.csv and in the files or parts `import_paths`, log the grades, and rewrite marks.csv.

    Raises ReglabError, having changed nothing, if any row is refused.
    """
    rosters = load_rosters(store)
    gradebook = Gradebook.from_store(store, rosters)
    marks_csv = MarksCsv(store.paths)
    merge_result = merge_rows(marks_csv.rows, gradebook, is_imported=False)
    for path in import_paths:
        _import_marks(path, store, gradebook)
    grades = _commit_grades(store, gradebook)
    _update_marks_csv(store, marks_csv, merge_result, gradebook, grades)
    return ReportData(
        store.paths,
        grades,
        rosters,
        store.settings.columns,
        store.load_changes(),
        store.settings.environment,
        load_cells=partial(store.load_cells, with_images=True),
        grader_means=compute_grader_means(gradebook, grades),
    )


def sync_before_changes(store: ResultStore, *, strict: bool) -> None:
    """Store the edits in marks.csv before a command changes the submissions or lessons that they were made for.

    A refused row raises ReglabError only if `strict`. Otherwise it is left for the sync after the command, as it
    may name a student whom the command is about to add.
    """
    if not store.submissions:
        return
    try:
        sync_gradebook(store)
    except ReglabError:
        if strict:
            raise


def _import_marks(path: Path, store: ResultStore, gradebook: Gradebook) -> None:
    """Merge another grader's marks file or part into `gradebook`. Nothing at `path` is changed."""
    if is_part_container(path):
        for returned_part in read_returned_parts(path):
            merge_returned_part(returned_part, store, gradebook)
        return
    _, rows = read_marks_file(path)
    if find_parts_by_rows(rows, store.load_parts()):
        merge_returned_part(ReturnedPart(path, "", rows, path.stat().st_mtime), store, gradebook)
    elif stale_rows := merge_rows(rows, gradebook, is_imported=True).stale_rows:
        logger.warning(
            "%s has an older mark in %s. The stored marks hold; correct them in marks.csv.",
            path,
            _format_row_numbers(stale_rows),
        )


def _commit_grades(store: ResultStore, gradebook: Gradebook) -> list[StudentGrade]:
    """Commit the new entries of `gradebook` and the audit log in one transaction, and return the grades."""
    grades = gradebook.compute_grades()
    gradebook.save_changes(store)
    record_changes(store, grades)
    store.commit()
    return grades


def _update_marks_csv(
    store: ResultStore,
    marks_csv: MarksCsv,
    merge_result: MergeResult,
    gradebook: Gradebook,
    grades: Sequence[StudentGrade],
) -> None:
    """Make `marks_csv` show the committed entries. If it is locked, the next sync does so."""
    update = compute_update(marks_csv.rows, merge_result.targets, gradebook.latest_entries, grades)
    unexported_entries = gradebook.history[store.settings.exported_entry_count :]
    _warn_of_restored_entries(marks_csv.path, merge_result, update, unexported_entries)
    try:
        marks_csv.write_update(update)
        store.settings.record_export(len(gradebook.history))
        store.commit()
    except PermissionError:
        logger.warning(
            "%s is open in another program, so it was not brought up to date. Its marks are stored.", marks_csv.path
        )


def _warn_of_restored_entries(
    path: Path, merge_result: MergeResult, update: MarksCsvUpdate, unexported_entries: Sequence[GradeEntry]
) -> None:
    """Warn if `path` has lost entries that it once showed. It cannot have shown `unexported_entries`."""
    unexported_targets = {entry.target for entry in unexported_entries}
    deleted_count = sum(entry.target not in unexported_targets for entry in update.unlisted_entries)
    stale_rows = [
        row for row in merge_result.stale_rows if merge_result.targets[row.row_number] not in unexported_targets
    ]
    problems = []
    if deleted_count:
        problems.append(f"no row for {deleted_count} of the stored marks")
    if stale_rows:
        problems.append(f"an older or emptied mark in {_format_row_numbers(stale_rows)}")
    if problems:
        logger.warning(
            "%s had %s. The stored marks hold, and the file shows them again. "
            "To remove one, type `withdraw` as its points.",
            path,
            " and ".join(problems),
        )


def _format_row_numbers(rows: Sequence[MarksCsvRow]) -> str:
    numbers = ", ".join(str(row.row_number) for row in rows[:MAX_LISTED_ROW_COUNT])
    return f"row {numbers}, …" if len(rows) > MAX_LISTED_ROW_COUNT else f"row {numbers}"
