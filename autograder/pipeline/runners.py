"""Create the `SandboxRunner` for each kind of command."""

import sys
from collections.abc import Sequence
from pathlib import Path

from autograder.pipeline.options import RunnerOptions
from autograder.sandbox import availability
from autograder.sandbox.runner import SandboxRunner
from autograder.sandbox.self_test import SandboxUnavailableError


def create_course_runner() -> SandboxRunner:
    """Return a runner for the course's own code. It is sandboxed like a student's only where that costs no time."""
    is_sandboxed = sys.platform == "linux" and availability.get_unavailability_reason() is None
    return SandboxRunner(is_sandboxed=is_sandboxed, lesson_environment=_install_lesson_environment)


def require_sandbox() -> None:
    """Raise SandboxUnavailableError, which lists the alternatives, if this system cannot sandbox notebooks."""
    if reason := availability.get_unavailability_reason():
        raise SandboxUnavailableError(reason)


def create_grading_runner(
    options: RunnerOptions, stored_cell_timeout: float, private_paths: Sequence[Path]
) -> SandboxRunner:
    """Return a runner for students' notebooks, which cannot read `private_paths`.

    `stored_cell_timeout` applies if `options` sets none. Other environments are installed when first needed.
    """
    return SandboxRunner(
        is_sandboxed=options.is_sandboxed,
        worker_count=options.worker_count,
        cell_timeout=options.cell_timeout or stored_cell_timeout,
        private_paths=private_paths,
        colab=_install_colab,
        previous_colab=_install_previous_colab,
        lesson_environment=_install_lesson_environment,
    )


def _install_lesson_environment(base_python: Path, pins: Sequence[str]) -> Path:
    from autograder.sandbox.lesson_environment import get_lesson_python

    return get_lesson_python(base_python, pins)


def _install_colab() -> Path:
    from autograder.sandbox.colab_environment import get_colab_python

    return get_colab_python()


def _install_previous_colab() -> Path:
    from autograder.sandbox.colab_environment import PREVIOUS_PINS, get_colab_python

    return get_colab_python(pins_path=PREVIOUS_PINS)
