"""The program that `run_autograder` starts: its options, and the sandbox settings for Gradescope's container."""

import os
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click

from autograder.labkit.checks.runtime_settings import COLAB_ENVIRONMENT, PINNED_ENVIRONMENT, PREVIOUS_COLAB_ENVIRONMENT
from autograder.labkit.execution.limits import DEFAULT_CELL_TIMEOUT
from autograder.labkit.execution.protocol import RunnerError
from autograder.release.gradescope.bundle import load_bundle
from autograder.release.gradescope.grading import grade_directory
from autograder.sandbox.availability import get_unavailability_reason
from autograder.sandbox.interpreter import PACKAGE_DIRECTORY
from autograder.sandbox.runner import DEFAULT_PYTHON, SandboxRunner

NOBODY_UID = 65534
MEMORY_LIMIT_BYTES = 320 * 2**20  # What the grader and the fork server leave of Gradescope's 768 MB.
DEFAULT_TIMEOUT_SECONDS = 540.0  # Wall-clock time: Gradescope allows ten minutes, and often only part of a core.


@click.command()
@click.argument("root", type=click.Path(path_type=Path))
@click.option("--cell-timeout", default=DEFAULT_CELL_TIMEOUT, metavar="S")
@click.option("--deadline", "timeout_seconds", default=DEFAULT_TIMEOUT_SECONDS, metavar="S")
def main(root: Path, cell_timeout: float, timeout_seconds: float) -> None:
    """Grade the submission in ROOT, a directory that is laid out like Gradescope's /autograder."""
    deadline = time.monotonic() + timeout_seconds
    bundle = load_bundle(PACKAGE_DIRECTORY.parents[1])
    grade_directory(root, bundle, partial(_create_runner, root, cell_timeout), deadline)


def _create_runner(root: Path, cell_timeout: float) -> SandboxRunner:
    """Return a runner whose notebooks cannot read `root`. If we are root, they run as the user `nobody`."""
    user = NOBODY_UID if os.geteuid() == 0 else None
    if user is None and (reason := get_unavailability_reason()):
        raise RunnerError(f"only root can sandbox a notebook here: {reason}")
    return SandboxRunner(
        is_sandboxed=True,
        user=user,
        private_paths=[root],
        colab=_find_environment(COLAB_ENVIRONMENT),
        previous_colab=_find_environment(PREVIOUS_COLAB_ENVIRONMENT),
        lesson_environment=_get_lesson_python,
        worker_count=1,
        low_memory=True,
        memory_limit=MEMORY_LIMIT_BYTES,
        cell_timeout=cell_timeout,
    )


def _find_environment(name: str) -> Callable[[], Path] | None:
    """Return a getter for the interpreter of the environment `name`, or None if setup.sh did not create it."""
    python = _get_python_path(name)
    return (lambda: python) if python.exists() else None


def _get_lesson_python(base_python: Path, pins: Sequence[str]) -> Path:
    """Return the interpreter in which setup.sh has installed `pins`. It installs them in Colab's environments too."""
    return _get_python_path(PINNED_ENVIRONMENT) if base_python == DEFAULT_PYTHON else base_python


def _get_python_path(environment_name: str) -> Path:
    return Path(sys.prefix).parent / environment_name / "bin" / "python"


if __name__ == "__main__":
    main()
