"""Resolve a lesson's `requirements` to exact versions, once for each base environment.

A base environment's versions stay unless a requirement needs others. `reglab build` saves the result beside the
master, so that every later command on any machine uses the same versions, and needs no resolution.
"""

import json
import tempfile
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder import serialization
from autograder.course.lesson import Lesson
from autograder.labkit.execution.limits import LIBRARIES, OTTER_REQUIREMENT
from autograder.sandbox import installation
from autograder.sandbox.base_environments import find_pins_paths

SANDBOX_REQUIREMENTS = ("py-landlock>=0.1.1,<0.2; sys_platform == 'linux'", "pyseccomp; sys_platform == 'linux'")
WORKER_REQUIREMENTS = (*LIBRARIES, OTTER_REQUIREMENT, "psutil", *SANDBOX_REQUIREMENTS)
# The result holds for every system and every supported Python.
COMPILE_OPTIONS = ("--universal", "--python-version=3.11", "--fork-strategy=fewest", "--no-header", "--no-annotate")

_resolution_lock = threading.Lock()


@dataclass(frozen=True)
class RequirementsLock:
    """The content of a lock file."""

    input_digest: str  # Of the requirements and the base environments' pins. If it differs, the lock is outdated.
    pins: dict[str, tuple[str, ...]]  # By the name of the base environment.

    def to_text(self) -> str:
        """Return the JSON text of the file."""
        return json.dumps(asdict(self), indent=1) + "\n"


def get_lock(lesson: Lesson) -> RequirementsLock:
    """Return the saved lock of `lesson` if it is current, or a new one. Raises AuthorError or InstallationError."""
    lock_path = lesson.lock_path
    saved_text = lock_path.read_text(encoding="utf-8") if lock_path.exists() else ""
    try:
        with _resolution_lock:
            return _update_lock(lesson.requirements, saved_text)
    except ValueError:
        raise lesson.create_error(1, f"{lock_path} is not a valid lock file. Delete it, and build again") from None
    except installation.InstallationError as error:
        message = f"{lesson.master}: requirements={list(lesson.requirements)} could not be resolved: {error}"
        raise installation.InstallationError(message) from None


@cache
def _update_lock(requirements: tuple[str, ...], saved_text: str) -> RequirementsLock:
    """Return the lock in `saved_text` if it is current, or else resolve `requirements` and keep what can be kept."""
    saved_lock = serialization.from_json(RequirementsLock, saved_text) if saved_text else RequirementsLock("", {})
    base_pins = {name: read_pins(path) for name, path in find_pins_paths().items()}
    inputs = (*requirements, *WORKER_REQUIREMENTS)  # If two versions conflict, uv keeps that of the earlier package.
    input_digest = serialization.compute_digest(inputs, base_pins)
    if saved_lock.input_digest == input_digest:
        return saved_lock

    def resolve_environment(name: str) -> tuple[str, ...]:
        added_pins = exclude_packages(saved_lock.pins.get(name, ()), base_pins[name])
        return _resolve_pins(inputs, [*base_pins[name], *added_pins])

    with ThreadPoolExecutor() as executor:  # uv mostly waits for the index.
        pins = dict(zip(base_pins, executor.map(resolve_environment, base_pins), strict=True))
    return RequirementsLock(input_digest, pins)


def _resolve_pins(requirements: Sequence[str], preferred_pins: Sequence[str]) -> tuple[str, ...]:
    """Return a pin for each of `requirements` and their dependencies, from `preferred_pins` where possible."""
    pins = _compile_pins(requirements, preferred_pins)
    # If a package's preferred version depends on the Python version, uv treats any of them as preferred for any
    # Python, even one that has no wheel of it. A second pass restores the markers, if the requirements allow that.
    preferred_versions = set(map(_remove_marker, preferred_pins))
    changed_pins = [pin for pin in pins if _remove_marker(pin) not in preferred_versions]
    constraints = [*changed_pins, *exclude_packages(preferred_pins, changed_pins)]
    try:
        return _compile_pins(requirements, pins, constraints)
    except installation.InstallationError:
        return pins


def _compile_pins(
    requirements: Sequence[str], preferred_pins: Sequence[str], constraints: Sequence[str] = ()
) -> tuple[str, ...]:
    """Resolve `requirements` with uv. Raises InstallationError."""
    with tempfile.TemporaryDirectory() as directory:
        input_path, constraints_path, output_path = (Path(directory, f"{name}.txt") for name in ("in", "pins", "out"))
        input_path.write_text("\n".join(requirements), encoding="utf-8")
        constraints_path.write_text("\n".join(constraints), encoding="utf-8")
        output_path.write_text("\n".join(preferred_pins), encoding="utf-8")  # uv prefers the versions in its output.
        installation.run_uv("pip", "compile", *COMPILE_OPTIONS, input_path, "-c", constraints_path, "-o", output_path)
        return read_pins(output_path)


def _remove_marker(pin: str) -> str:
    return pin.partition(";")[0].strip()


def read_pins(path: Path) -> tuple[str, ...]:
    """Return the requirements in the file `path`, without its comments and options."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return tuple(line for line in lines if line[:1].isalnum())


def exclude_packages(requirements: Iterable[str], excluded_requirements: Iterable[str]) -> list[str]:
    """Return those of `requirements` whose package is not named in `excluded_requirements`.

    >>> exclude_packages(["Scikit_Learn==1.6", "sympy==1.14"], ["scikit-learn>=1"])
    ['sympy==1.14']
    """
    excluded_names = set(map(_get_package_name, excluded_requirements))
    return [requirement for requirement in requirements if _get_package_name(requirement) not in excluded_names]


def _get_package_name(requirement: str) -> str:
    return canonicalize_name(Requirement(requirement).name)
