"""The SQLite database from which every other file of a results directory is generated."""

import hashlib
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.autograde.grader import AutograderSpec
from autograder.collect.display_id import DisplayId
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.notebook.reader import NotebookCell
from autograder.serialization import T, from_json, to_json
from autograder.store.grade_records import GradeChange, GradeEntry, GradeSnapshot
from autograder.store.lesson_snapshot import LessonSnapshot
from autograder.store.part_records import PartRecord
from autograder.store.paths import ResultPaths
from autograder.store.selection import get_storage_order
from autograder.store.settings import Settings
from autograder.store.students import Student
from autograder.store.submissions import SubmissionRecord

# Each `json` column holds one dataclass, with its field names as keys. Renaming a field needs a migration.
SCHEMA_VERSION = 3
TABLE_COLUMNS = {
    "settings": "json TEXT NOT NULL",
    "lessons": "assignment_id TEXT PRIMARY KEY, json TEXT NOT NULL, spec TEXT",
    "students": "assignment_id TEXT, student_id TEXT, json TEXT NOT NULL, PRIMARY KEY (assignment_id, student_id)",
    "submissions": "submission_id TEXT PRIMARY KEY, json TEXT NOT NULL",
    "notebooks": "submission_id TEXT PRIMARY KEY, json TEXT NOT NULL, images TEXT NOT NULL",
    "grade_entries": "json TEXT NOT NULL",
    "grades": "assignment_id TEXT, student_id TEXT, json TEXT NOT NULL, PRIMARY KEY (assignment_id, student_id)",
    "changes": "json TEXT NOT NULL",
    "parts": "number INTEGER PRIMARY KEY, json TEXT NOT NULL",
    "data_files": "assignment_id TEXT, digest TEXT, content BLOB NOT NULL, PRIMARY KEY (assignment_id, digest)",
}


@dataclass(frozen=True)
class _Notebook:
    cells: list[NotebookCell]


class RecordError(Exception):
    """A stored record is not valid JSON for its dataclass."""


def create_tables(database: sqlite3.Connection) -> None:
    """Create an empty store of the current format in `database`."""
    for table, columns in TABLE_COLUMNS.items():
        database.execute(f"CREATE TABLE {table} ({columns})")
    database.execute("INSERT INTO settings VALUES ('{}')")
    database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _parse_record(record_type: type[T], text: str) -> T:
    try:
        return from_json(record_type, text)
    except ValueError as error:
        raise RecordError(f"{record_type.__name__}: {error}") from error


class ResultStore:
    """The records of one results directory. Obtain it from `open_store`.

    No change is durable until `commit`, so a process that is killed leaves the state of the last commit.
    """

    def __init__(self, paths: ResultPaths, database: sqlite3.Connection) -> None:
        self.paths = paths
        self._database = database
        (self.settings,) = self._load_table(Settings, "settings")

    def _get_submission_revision(self) -> object:
        """Return a value that differs after any submission has been saved."""
        return self._database.execute("SELECT max(rowid) FROM submissions").fetchone()

    def _replace_connection(self, database: sqlite3.Connection, submission_revision: object) -> None:
        """Continue on `database`. Reload `settings`, and the submissions if `submission_revision` is outdated."""
        self._database = database
        (self.settings,) = self._load_table(Settings, "settings")
        if self._get_submission_revision() != submission_revision:
            for cached_property_name in ("students", "submissions"):
                vars(self).pop(cached_property_name, None)

    def _load_table(self, record_type: type[T], table: str) -> list[T]:
        rows = self._database.execute(f"SELECT json FROM {table} ORDER BY rowid")
        return [_parse_record(record_type, text) for (text,) in rows]

    def commit(self) -> None:
        """Save `settings`, and make all changes since the last commit durable."""
        self._database.execute("UPDATE settings SET json = ?", [to_json(self.settings)])
        self._database.commit()

    def get_revision(self) -> tuple[object, ...]:
        """Return, in constant time, a value that differs after any change that can affect a grade."""
        tables = ("grade_entries", "submissions", "lessons")
        last_row_ids = ", ".join(f"(SELECT max(rowid) FROM {table})" for table in tables)
        return tuple(self._database.execute(f"SELECT json, {last_row_ids} FROM settings").fetchone())

    def validate_records(self) -> None:
        """Parse every stored record. Raises RecordError at the first that does not match its dataclass."""
        for assignment_id in filter(self.has_spec, self.lessons):
            self.load_spec(assignment_id)
        for submission in self.submissions.values():
            self.load_cells(submission)
        self._load_table(Student, "students")
        self._load_table(GradeEntry, "grade_entries")
        self.load_grade_snapshots()
        self.load_changes()

    def reset(self, simulated_files: Iterable[str] = ()) -> None:
        """Delete every record and setting. `simulated_files` are the digests of the notebooks that the demo wrote."""
        for table in TABLE_COLUMNS.keys() - {"settings"}:
            self._database.execute(f"DELETE FROM {table}")
        self.lessons, self.students, self.submissions = {}, {}, {}
        self.settings = Settings(simulated_files=list(simulated_files))

    # Lessons

    @cached_property
    def lessons(self) -> dict[str, LessonSnapshot]:
        """The lesson snapshots by assignment id."""
        rows = self._database.execute("SELECT assignment_id, json FROM lessons ORDER BY assignment_id")
        return {assignment_id: _parse_record(LessonSnapshot, text) for assignment_id, text in rows}

    def has_spec(self, assignment_id: str) -> bool:
        """Return True if `assignment_id` has a spec. Until then nothing has been graded, and its lesson may change."""
        query = "SELECT 1 FROM lessons WHERE assignment_id = ? AND spec IS NOT NULL"
        return bool(self._database.execute(query, [assignment_id]).fetchone())

    def load_spec(self, assignment_id: str) -> AutograderSpec:
        """Return the spec of `assignment_id`, for which `has_spec` must be True, with its data files."""

        def load_file(digest: str) -> bytes:
            query = "SELECT content FROM data_files WHERE assignment_id = ? AND digest = ?"
            if row := self._database.execute(query, [assignment_id, digest]).fetchone():
                return bytes(row[0])
            raise RecordError(f"the data file {digest} of {assignment_id} is missing")

        return self._load_detached_spec(assignment_id).attach_files(load_file)

    def load_answer_key(self, assignment_id: str) -> AnswerKey:
        """Return only the answer key of `load_spec`, without reading the data files."""
        return self._load_detached_spec(assignment_id).answer_key

    def _load_detached_spec(self, assignment_id: str) -> AutograderSpec:
        query = "SELECT spec FROM lessons WHERE assignment_id = ?"
        (text,) = self._database.execute(query, [assignment_id]).fetchone()
        return _parse_record(AutograderSpec, text)

    def save_lesson(self, lesson: LessonSnapshot, spec: AutograderSpec | None = None) -> None:
        """Insert or replace `lesson` together with its `spec`. Data files with equal content are stored once."""

        def save_file(name: str, content: bytes) -> str:
            digest = hashlib.sha256(content).hexdigest()
            self._database.execute("INSERT OR IGNORE INTO data_files VALUES (?, ?, ?)", [lesson.id, digest, content])
            return digest

        self._database.execute("DELETE FROM data_files WHERE assignment_id = ?", [lesson.id])
        spec = spec and spec.detach_files(save_file)
        text = to_json(lesson)
        self._database.execute("REPLACE INTO lessons VALUES (?, ?, ?)", [lesson.id, text, spec and to_json(spec)])
        # Cache it as the next run will parse it (2 points as 2.0), or that run would consider every page outdated.
        self.lessons[lesson.id] = _parse_record(LessonSnapshot, text)

    # Students

    @cached_property
    def students(self) -> dict[tuple[str, str], Student]:
        """The students who have a submission, by assignment id and student id."""
        students = self._load_table(Student, "students")
        return {(student.assignment_id, student.student_id): student for student in students}

    def get_student(self, submission: SubmissionRecord) -> Student:
        """Return the student whom the stored `submission` belongs to."""
        return self.students[submission.assignment_id, submission.student_id]

    def move_submission(self, submission: SubmissionRecord, display_id: DisplayId) -> None:
        """Save the stored `submission` as that of `display_id`, who gains its present student id as a former id."""
        student_id = display_id.render()
        if student_id != submission.student_id:
            former_ids = [*self._detach_from_student(submission), submission.student_id]
            submission.attribution = replace(submission.attribution, student_id=student_id)
            self._ensure_student(submission, display_id).former_ids[submission.submission_id] = former_ids
        self.save_submission(submission)

    def _ensure_student(self, submission: SubmissionRecord, display_id: DisplayId) -> Student:
        """Return the student of `submission`, who is created with `display_id` if this is their first."""
        key = submission.assignment_id, submission.student_id
        return self.students.setdefault(key, Student(submission.assignment_id, display_id))

    def _detach_from_student(self, submission: SubmissionRecord) -> list[str]:
        """Remove the ids that came with `submission` from its student, and return the former ids among them."""
        student = self.get_student(submission)
        del student.aliases[submission.submission_id]
        former_ids = student.former_ids.pop(submission.submission_id, [])
        if student.aliases:
            self._save_student(student)
        else:  # That was the student's only submission.
            key = student.assignment_id, student.student_id
            self._database.execute("DELETE FROM students WHERE assignment_id = ? AND student_id = ?", key)
            del self.students[key]
        return former_ids

    def _save_student(self, student: Student) -> None:
        values = [student.assignment_id, student.student_id, to_json(student)]
        self._database.execute("REPLACE INTO students VALUES (?, ?, ?)", values)

    # Submissions

    @cached_property
    def submissions(self) -> dict[str, SubmissionRecord]:
        """The submissions by id. They are sorted on loading, since saving one moves it to the end of the table."""
        submissions = sorted(self._load_table(SubmissionRecord, "submissions"), key=get_storage_order)
        return {submission.submission_id: submission for submission in submissions}

    def save_submission(self, submission: SubmissionRecord, cells: Sequence[NotebookCell] = ()) -> None:
        """Insert or replace `submission`, and update its student. The stored cells are kept if `cells` is empty."""
        submission_id = submission.submission_id
        self.submissions[submission_id] = submission
        self._database.execute("REPLACE INTO submissions VALUES (?, ?)", [submission_id, to_json(submission)])
        student = self._ensure_student(submission, submission.attribution.initial_id)
        aliases = [submission.submitter_id, *submission.hints.aliases]
        if student.aliases.get(submission_id) != aliases:
            student.aliases[submission_id] = aliases
            self._save_student(student)
        if cells:
            self._save_cells(submission_id, cells)

    def delete_submission(self, submission: SubmissionRecord) -> None:
        """Delete `submission` and its cells, and its student if they have no other."""
        del self.submissions[submission.submission_id]
        self._detach_from_student(submission)
        for table in ("submissions", "notebooks"):
            self._database.execute(f"DELETE FROM {table} WHERE submission_id = ?", [submission.submission_id])

    def _save_cells(self, submission_id: str, cells: Sequence[NotebookCell]) -> None:
        # Images are most of a notebook's size and only reports need them, so they have a column of their own:
        # one line for each cell, with its data URLs separated by spaces.
        notebook = _Notebook([replace(cell, images=()) if cell.images else cell for cell in cells])
        images = "\n".join(" ".join(cell.images) for cell in cells)
        self._database.execute("REPLACE INTO notebooks VALUES (?, ?, ?)", [submission_id, to_json(notebook), images])

    def load_cells(self, submission: SubmissionRecord | None, *, with_images: bool = False) -> list[NotebookCell]:
        """Return the cells of `submission`, with their images if `figures`. Return [] unless it is a notebook."""
        if submission is None or not submission.is_notebook:
            return []
        query = f"SELECT json, {'images' if with_images else 'NULL'} FROM notebooks WHERE submission_id = ?"
        text, images = self._database.execute(query, [submission.submission_id]).fetchone()
        cells = _parse_record(_Notebook, text).cells
        if not with_images:
            return cells
        return [
            replace(cell, images=tuple(data_urls.split(" "))) if data_urls else cell
            for cell, data_urls in zip(cells, images.split("\n"), strict=True)
        ]

    # Parts

    def load_parts(self) -> list[PartRecord]:
        """Return the record of each part that `reglab split` has written, in order of their numbers."""
        return self._load_table(PartRecord, "parts")

    def save_part(self, part: PartRecord) -> None:
        """Insert or replace `part`."""
        self._database.execute("REPLACE INTO parts VALUES (?, ?)", [part.number, to_json(part)])

    # Grades

    @property
    def grade_entries(self) -> list[GradeEntry]:
        """Every manual grade entry, in the order of creation."""
        return sorted(self._load_table(GradeEntry, "grade_entries"), key=lambda entry: entry.serial)

    def add_grade_entries(self, entries: Sequence[GradeEntry]) -> None:
        """Append `entries`. Stored entries are never modified."""
        self._database.executemany("INSERT INTO grade_entries VALUES (?)", ([to_json(entry)] for entry in entries))

    def load_grade_snapshots(self) -> list[GradeSnapshot]:
        """Return each grade as it was last written to grades.csv."""
        return self._load_table(GradeSnapshot, "grades")

    def load_changes(self) -> list[GradeChange]:
        """Return the audit log, oldest change first."""
        return self._load_table(GradeChange, "changes")

    def save_grade_snapshot(self, grade: GradeSnapshot, changes: Sequence[GradeChange]) -> None:
        """Insert or replace `grade`, and append `changes` to the audit log."""
        values = [grade.assignment_id, grade.student_id, to_json(grade)]
        self._database.execute("REPLACE INTO grades VALUES (?, ?, ?)", values)
        self._database.executemany("INSERT INTO changes VALUES (?)", ([to_json(change)] for change in changes))
