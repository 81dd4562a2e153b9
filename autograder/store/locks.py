"""The two inter-process locks of a results directory. The system releases both when their process ends.

The run lock is held for the whole of a command that adds or regrades submissions. The database lock is held only
while the database is open. A process that needs both acquires the run lock first.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from autograder.store.paths import ResultPaths

logger = logging.getLogger(__name__)

POLL_INTERVAL_SECONDS = 0.01


@contextmanager
def hold_run_lock(paths: ResultPaths) -> Iterator[None]:
    """Hold the run lock of `paths.root`. If another process has it, log a warning and block."""
    lock = FileLock(paths.internal_directory / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logger.warning("Waiting for another run in %s to finish.", paths.root)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def hold_database_lock(paths: ResultPaths) -> Iterator[None]:
    """Hold the database lock of `paths.root`, blocking while another process or thread has it."""
    lock = FileLock(paths.internal_directory / "database.lock")
    # A waiter holds the queue lock, so a process that releases and reacquires the database lock cannot starve it.
    with FileLock(paths.internal_directory / "queue.lock").acquire(poll_interval=POLL_INTERVAL_SECONDS):
        lock.acquire(poll_interval=POLL_INTERVAL_SECONDS)
    try:
        yield
    finally:
        lock.release()
