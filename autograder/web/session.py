"""The web app's state between requests."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from autograder.errors import ReglabError
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.parts.allocation import list_ungraded_responses
from autograder.gradebook.sync import sync_gradebook
from autograder.pipeline.outputs import write_outputs
from autograder.reports.lms_exports import LmsExport
from autograder.store.connection import open_store
from autograder.store.repository import ResultStore


class _Revision(NamedTuple):
    store: object
    marks_csv_mtime: int | None  # In nanoseconds. None if the file does not exist.


class GradingSession:
    """Caches the gradebook of `results_directory`, so that the cost of an edit does not depend on the class size.

    The store is open only inside `open_transaction`, and without the run lock, so requests are served while
    `reglab grade` waits for its workers. The gradebook is reloaded when another process has changed the store or
    marks.csv.
    """

    store: ResultStore
    gradebook: Gradebook

    def __init__(self, results_directory: Path) -> None:
        self.results_directory = results_directory
        self.marks_csv_error = ""  # Why marks.csv could not be merged. Every page shows it.
        self._lock = threading.Lock()
        self._cached_revision: _Revision | None = None  # That which `gradebook` reflects. None forces a reload.
        self._written_revision: _Revision | None = None  # That which the output files reflect, if known.
        self._merged_mtime: int | None = None  # That of marks.csv when it was last merged.
        self._ungraded_counts: dict[str, int] = {}  # By assignment id. An edit removes that of its assignment.

    @cached_property
    def is_part(self) -> bool:
        """True if the directory is a grader's part of `reglab split`. Inside a transaction, use `store` instead."""
        with self._lock, open_store(self.results_directory, with_run_lock=False) as store:
            return bool(store.settings.part_id)

    @contextmanager
    def open_transaction(self) -> Iterator["GradingSession"]:
        """Make `store` and `gradebook` current. The changes of the block are committed unless it raises."""
        with self._lock, open_store(self.results_directory, with_run_lock=False) as self.store:
            self._refresh_gradebook()
            initial_revision = self._read_merged_revision()
            initial_entry_count = len(self.gradebook.history)
            self._cached_revision = None
            try:
                yield self
                self._commit_changes()
                self._cached_revision = self._read_merged_revision()
            except BaseException:
                # A rejected edit adds no entry, so it need not cost a reload.
                if len(self.gradebook.history) == initial_entry_count:
                    self._cached_revision = initial_revision
                raise

    def reload_gradebook(self) -> None:
        """Merge marks.csv into the store, and load the gradebook. A merge error is kept in `marks_csv_error`."""
        try:
            sync_gradebook(self.store)
            self.marks_csv_error = ""
        except ReglabError as error:
            self.marks_csv_error = str(error)
        self._merged_mtime = self._read_revision().marks_csv_mtime
        self._load_gradebook()

    def write_reports(self) -> list[LmsExport]:
        """Write every output, and return the course platform's exports. Raises ReglabError if marks.csv is invalid."""
        report_data = sync_gradebook(self.store)
        self._merged_mtime = self._read_revision().marks_csv_mtime
        exports, _ = write_outputs(self.store, report_data)
        self.marks_csv_error = ""
        self._load_gradebook()
        self._written_revision = self._read_merged_revision()
        return exports

    def update_reports(self) -> None:
        """Call `write_reports`, unless nothing has changed since its last call."""
        if self._written_revision != self._read_revision():
            self.write_reports()

    def count_ungraded_responses(self) -> dict[str, int]:
        """Return the number of free responses that still need points, for every assignment id."""
        for assignment_id in self.gradebook.lessons.keys() - self._ungraded_counts.keys():
            grades = self.gradebook.compute_grades(assignment_id)
            self._ungraded_counts[assignment_id] = len(list_ungraded_responses(grades))
        return {assignment_id: self._ungraded_counts[assignment_id] for assignment_id in self.gradebook.lessons}

    def _refresh_gradebook(self) -> None:
        """Reload the gradebook if it is outdated. Each result of a running `grade` need not cost a merge as well."""
        cached, current = self._cached_revision, self._read_revision()
        if cached == current:
            return
        if cached and cached.marks_csv_mtime == current.marks_csv_mtime and not self.marks_csv_error:
            self._load_gradebook()
        else:
            self.reload_gradebook()

    def _read_revision(self) -> _Revision:
        """Return a value that changes whenever the store or marks.csv does."""
        marks_csv = self.store.paths.marks_csv
        return _Revision(self.store.get_revision(), marks_csv.stat().st_mtime_ns if marks_csv.exists() else None)

    def _read_merged_revision(self) -> _Revision:
        """Return the revision that `gradebook` reflects, which leaves out a save of marks.csv since the last merge."""
        return _Revision(self.store.get_revision(), self._merged_mtime)

    def _load_gradebook(self) -> None:
        self.gradebook = Gradebook.from_store(self.store)
        self._ungraded_counts.clear()
        self._commit_changes()  # Loading adds entries, for example for points that were rescaled.

    def _commit_changes(self) -> None:
        for entry in self.gradebook.history[self.gradebook.saved_entry_count :]:
            self._ungraded_counts.pop(entry.target.assignment_id, None)
        self.gradebook.save_changes(self.store)
        self.store.commit()
