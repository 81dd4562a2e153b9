"""Replacements for the standard library's functions that need a system call which the sandbox denies."""

import concurrent.futures
import functools
import multiprocessing.context
import multiprocessing.dummy
import multiprocessing.pool
import os
import shutil
import sqlite3
import threading
import urllib.parse
from collections.abc import Callable, Iterable
from typing import Any

from .patching import Shim, do_nothing

MAX_POOL_THREAD_COUNT = 8  # The default, one for each core, could exceed a worker's limit on threads.

Initializer = Callable[..., object] | None


def create_sandbox_shims() -> list[Shim]:
    """Return the table of replaced functions."""
    connect = _wrap_connect(sqlite3.connect)
    return [
        # A worker can start threads, but no process, and it cannot create a named semaphore.
        Shim(multiprocessing.context.BaseContext, "Lock", lambda context: threading.Lock()),
        Shim(multiprocessing.context.BaseContext, "Pool", staticmethod(_create_thread_pool)),
        Shim(multiprocessing, "Pool", _create_thread_pool),
        Shim(multiprocessing.dummy, "Pool", _create_thread_pool),
        Shim(concurrent.futures, "ProcessPoolExecutor", _SequentialExecutor),
        # It cannot lock a file, or set its mode or times.
        Shim(sqlite3, "connect", connect),
        Shim(sqlite3.dbapi2, "connect", connect),
        Shim(shutil, "copystat", do_nothing),
    ]


def _create_thread_pool(
    processes: int | None = None,
    initializer: Initializer = None,
    initargs: Iterable[Any] = (),
    maxtasksperchild: int | None = None,
) -> multiprocessing.pool.ThreadPool:
    """Replace `multiprocessing.Pool`. By default there is one thread, so that tasks run in a reproducible order."""
    thread_count = 1 if processes is None else min(processes, MAX_POOL_THREAD_COUNT)
    return multiprocessing.pool.ThreadPool(thread_count, initializer, initargs)


class _SequentialExecutor(concurrent.futures.ThreadPoolExecutor):
    """Replaces `ProcessPoolExecutor`, and runs its tasks in one thread."""

    def __init__(
        self,
        max_workers: int | None = None,
        mp_context: object = None,
        initializer: Initializer = None,
        initargs: tuple[Any, ...] = (),
        **options: object,
    ) -> None:
        super().__init__(1, initializer=initializer, initargs=initargs)


def _wrap_connect(connect: Callable[..., Any]) -> Callable[..., Any]:
    """Make SQLite open a database file without locks. No other process uses a worker's files."""

    @functools.wraps(connect)
    def connect_without_locks(database: Any, *args: Any, uri: bool = False, **kwargs: Any) -> Any:
        location = os.fsdecode(database)
        if os.name == "nt" or location in ("", ":memory:"):
            return connect(database, *args, uri=uri, **kwargs)
        if not (uri and location.startswith("file:")):
            location = f"file:{urllib.parse.quote(location)}"
        separator = "&" if "?" in location else "?"
        return connect(f"{location}{separator}vfs=unix-none", *args, uri=True, **kwargs)

    return connect_without_locks
