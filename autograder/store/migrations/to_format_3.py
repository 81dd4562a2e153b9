"""Convert a store from format 2 to format 3, which renames tables and fields and stores students separately."""

import json
import sqlite3
from collections.abc import Callable

from autograder.fileio import write_atomically
from autograder.store.migrations import format_3_records as records
from autograder.store.migrations.format_3_records import Json
from autograder.store.paths import ResultPaths

SCHEMA_CHANGES = (
    "ALTER TABLE handins RENAME TO submissions",
    "ALTER TABLE marks RENAME TO grade_entries",
    "ALTER TABLE submissions RENAME COLUMN key TO submission_id",
    "ALTER TABLE notebooks RENAME COLUMN key TO submission_id",
    "ALTER TABLE notebooks RENAME COLUMN figures TO images",
    "ALTER TABLE lessons RENAME COLUMN assignment TO assignment_id",
    "ALTER TABLE lessons RENAME COLUMN exam TO spec",
    "ALTER TABLE grades RENAME COLUMN assignment TO assignment_id",
    "ALTER TABLE grades RENAME COLUMN student TO student_id",
    "CREATE TABLE students"
    " (assignment_id TEXT, student_id TEXT, json TEXT NOT NULL, PRIMARY KEY (assignment_id, student_id))",
    "CREATE TABLE parts (number INTEGER PRIMARY KEY, json TEXT NOT NULL)",
    "CREATE TABLE data_files"
    " (assignment_id TEXT, digest TEXT, content BLOB NOT NULL, PRIMARY KEY (assignment_id, digest))",
)
# By table and column, under their names in format 3.
CONVERTERS = {
    ("settings", "json"): records.convert_settings,
    ("lessons", "json"): records.convert_lesson,
    ("lessons", "spec"): records.convert_spec,
    ("submissions", "json"): records.convert_submission,
    ("notebooks", "json"): records.convert_notebook,
    ("grade_entries", "json"): records.convert_grade_entry,
    ("grades", "json"): records.convert_grade_snapshot,
    ("changes", "json"): records.convert_grade_change,
}


def migrate_database(database: sqlite3.Connection) -> None:
    """Convert the format-2 `database` in place. Rows keep their order. It does not commit."""
    for statement in SCHEMA_CHANGES:
        database.execute(statement)
    _insert_students(database)
    for (table, column), convert in CONVERTERS.items():
        _convert_column(database, table, column, convert)
    database.execute("PRAGMA user_version = 3")


def _insert_students(database: sqlite3.Connection) -> None:
    """Fill the `students` table from the submissions, which must not have been converted yet."""
    students: dict[tuple[str, str], Json] = {}
    for (text,) in database.execute("SELECT json FROM submissions ORDER BY rowid"):
        submission = json.loads(text)
        submission_id, assignment_id, student_id = submission["key"], submission["assignment"], submission["owner"]
        display_id = records.parse_student_id(student_id, submission)
        new_student = {"assignment_id": assignment_id, "display_id": display_id, "aliases": {}, "former_ids": {}}
        student = students.setdefault((assignment_id, student_id), new_student)
        student["aliases"][submission_id] = [submission["student"], *submission["aliases"]]
        if former_ids := records.get_former_ids(submission):
            student["former_ids"][submission_id] = former_ids
    rows = ([*key, json.dumps(student)] for key, student in students.items())
    database.executemany("INSERT INTO students VALUES (?, ?, ?)", rows)


def _convert_column(database: sqlite3.Connection, table: str, column: str, convert: Callable[[Json], Json]) -> None:
    """Apply `convert` to each JSON value in `column`, with one row in memory at a time."""
    for (row_id,) in database.execute(f"SELECT rowid FROM {table} WHERE {column} IS NOT NULL").fetchall():
        (text,) = database.execute(f"SELECT {column} FROM {table} WHERE rowid = ?", [row_id]).fetchone()
        converted = json.dumps(convert(json.loads(text)))
        database.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", [converted, row_id])


def migrate_earlier_work(paths: ResultPaths) -> None:
    """Convert each file that `--compare-with` saved. Converting a file again does not change it."""
    for path in sorted(paths.internal_directory.glob("earlier-work/*.json")):
        try:
            earlier_work = records.convert_earlier_work(json.loads(path.read_bytes()))
        except (ValueError, TypeError, AttributeError):
            continue  # A damaged file holds no grade. The similarity report says how to restore it.
        write_atomically(path, json.dumps(earlier_work))
