"""Direct access to a store's database, without opening or migrating the store."""

import sqlite3
from contextlib import closing


def dump_database(results_directory):
    """Return the schema version, the schema and every row of the store in `results_directory`, as SQL text."""
    with closing(sqlite3.connect(results_directory / ".reglab/store.sqlite")) as database:
        (schema_version,) = database.execute("PRAGMA user_version").fetchone()
        return "\n".join([f"PRAGMA user_version = {schema_version};", *database.iterdump()])
