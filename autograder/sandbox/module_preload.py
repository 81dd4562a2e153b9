"""Import a lesson's own libraries in the fork server, so that no worker pays for them."""

import importlib
import os
import signal
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress

import psutil

from autograder.labkit.execution.randomness import install_deterministic_entropy, isolate_entropy

IMPORT_TIMEOUT = 40  # In seconds.


def preload_modules(module_names: Iterable[str]) -> None:
    """Import those of `module_names` that are fork-safe. A notebook imports the others itself, inside the sandbox."""
    for name in module_names:
        if name not in sys.modules and _is_fork_safe(name):
            with suppress(Exception):
                _import_module(name)


def _import_module(name: str) -> None:
    """Import `name` with deterministic entropy, so that a generator that it creates is the same in every server."""
    with ExitStack() as stack, isolate_entropy(f"import {name}"):
        install_deterministic_entropy(stack)
        importlib.import_module(name)


def _is_fork_safe(name: str) -> bool:
    """Return True if importing `name` in a child process succeeds, and leaves no thread, process or open file.

    A worker would inherit an open file or socket in spite of its sandbox, and would lack the threads.
    """
    if (pid := os.fork()) == 0:
        exit_status = 1
        try:
            signal.alarm(IMPORT_TIMEOUT)
            initial_counts = _count_resources()
            _import_module(name)
            exit_status = int(_count_resources() != initial_counts)
        finally:
            os._exit(exit_status)
    _, wait_status = os.waitpid(pid, 0)
    return wait_status == 0


def _count_resources() -> tuple[int, int, int]:
    """Return the numbers of this process's threads, file descriptors and child processes."""
    process = psutil.Process()
    return process.num_threads(), process.num_fds(), len(process.children())
