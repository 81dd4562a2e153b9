"""Upgrade a results directory of an earlier format, one format at a time.

Each step converts plain JSON with literal key names, so renaming a dataclass field cannot change what it does. To
change a stored field, extend the step to the current format if that is unreleased, and otherwise add a step.
"""

import sqlite3

from autograder.store.migrations import to_format_2, to_format_3
from autograder.store.paths import ResultPaths


def migrate_database(database: sqlite3.Connection, paths: ResultPaths, schema_version: int) -> None:
    """Convert `database` from `schema_version` to the current format, inside the caller's transaction."""
    if schema_version < 2:
        to_format_2.migrate_database(database, paths)
    if schema_version < 3:
        to_format_3.migrate_database(database)


def migrate_files(paths: ResultPaths, schema_version: int) -> None:
    """Convert the files beside the database from `schema_version` to the current format.

    They cannot take part in its transaction. Call this just before the commit: each file is replaced atomically, and
    a converted file is skipped, so the next run completes an interrupted call.
    """
    if schema_version < 3:
        to_format_3.migrate_earlier_work(paths)
