"""Open the store of a results directory: lock it, then create it or migrate it to the current format."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path

from autograder.errors import ReglabError
from autograder.store.locks import hold_database_lock, hold_run_lock
from autograder.store.migrations import migrate_database, migrate_files
from autograder.store.paths import ResultPaths
from autograder.store.repository import SCHEMA_VERSION, RecordError, ResultStore, create_tables

# SQLite's primary result codes, by cause. Any other code means that one of our statements is wrong.
CORRUPTION_CODES = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
ENVIRONMENT_CODES = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOLFS,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


class LockedStore(ResultStore):
    """A store that holds the database lock, except inside `release_lock`. `exit_stack` owns its connection."""

    def __init__(self, paths: ResultPaths, exit_stack: ExitStack) -> None:
        self._exit_stack = exit_stack
        super().__init__(paths, exit_stack.enter_context(_connect_database(paths)))

    @contextmanager
    def release_lock(self) -> Iterator[None]:
        """Commit, and let the web app use the database during the block, which must not query this store.

        Afterwards `settings`, `students` and `submissions` may be new objects: keep only ids across the block.
        """
        self.commit()
        submission_revision = self._get_submission_revision()
        self._exit_stack.close()
        try:
            yield
        finally:
            self._replace_connection(self._exit_stack.enter_context(_connect_database(self.paths)), submission_revision)


@contextmanager
def open_store(root: Path, *, with_run_lock: bool = True) -> Iterator[LockedStore]:
    """Yield the store of the results directory `root`, which is created if necessary.

    With `with_run_lock`, it blocks until any other run has ended. Without it, it blocks only while another process
    has the database open, and the caller must neither delete a submission nor change a lesson. Database errors,
    including those in the caller's `with` block, are raised as ReglabError.
    """
    paths = ResultPaths(root)
    root.mkdir(parents=True, exist_ok=True)
    paths.internal_directory.mkdir(mode=0o700, exist_ok=True)  # It contains the answer keys.
    try:
        with hold_run_lock(paths) if with_run_lock else nullcontext(), ExitStack() as exit_stack:
            yield LockedStore(paths, exit_stack)
    except sqlite3.Error as error:
        raise ReglabError(_describe_database_error(error, paths)) from error
    except RecordError as error:
        raise ReglabError(
            f"{paths.database} has a record that this version of reglab cannot read. If a newer version wrote it, "
            f"upgrade reglab. Otherwise keep the directory, and restore it from a backup or report this:\n{error}"
        ) from error


@contextmanager
def _connect_database(paths: ResultPaths) -> Iterator[sqlite3.Connection]:
    """Acquire the database lock, and yield a connection to a database of the current format."""
    with hold_database_lock(paths), closing(sqlite3.connect(paths.database)) as database:
        _prepare_database(database, paths)
        yield database


def _prepare_database(database: sqlite3.Connection, paths: ResultPaths) -> None:
    """Configure `database`, and bring it to the current format in one transaction."""
    # In exclusive mode the write-ahead log needs no shared memory, which network drives lack.
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    (schema_version,) = database.execute("PRAGMA user_version").fetchone()
    if schema_version > SCHEMA_VERSION:
        raise ReglabError(
            f"{paths.root} was written by a newer reglab (format {schema_version}; this one reads format "
            f"{SCHEMA_VERSION}). Upgrade reglab, or grade into another directory."
        )
    database.executescript("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
    if schema_version == SCHEMA_VERSION:
        return
    database.execute("BEGIN")
    if schema_version == 0:  # SQLite's value for a new file.
        create_tables(database)
    else:
        _migrate_store(database, paths, schema_version)
    database.commit()


def _migrate_store(database: sqlite3.Connection, paths: ResultPaths, schema_version: int) -> None:
    """Convert the store from `schema_version`. Raises RecordError, before the commit, if a record is unreadable."""
    try:
        migrate_database(database, paths, schema_version)
    except (KeyError, ValueError) as error:  # A record lacks a key, or is not JSON.
        raise RecordError(f"Cannot migrate format {schema_version}: {error!r}") from error
    ResultStore(paths, database).validate_records()
    migrate_files(paths, schema_version)


def _describe_database_error(error: sqlite3.Error, paths: ResultPaths) -> str:
    """Return the cause of `error` with advice that loses no data: the store is the only copy of much that it holds."""
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # Absent if Python's module raised the error itself.
    if primary_code in ENVIRONMENT_CODES:
        return f"Cannot update {paths.database}: {error}. Fix that, and run the command again."
    if primary_code in CORRUPTION_CODES:
        return (
            f"{paths.database} is damaged ({error}). Keep this directory, and restore a backup of it if you have one. "
            "Otherwise grade the downloads into a new directory with the same options, and merge the marks with "
            f"`reglab report NEW_DIRECTORY --marks {paths.marks_csv}`. That recovers only the marks in this file."
        )
    return (
        f"A database statement failed on {paths.database} ({type(error).__name__}: {error}). This is probably a bug "
        "in reglab: please report it. Keep the directory, which holds all that was stored before."
    )
