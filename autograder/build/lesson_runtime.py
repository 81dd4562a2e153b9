"""Derive from a lesson the `RuntimeSettings` of its notebooks, and the student's requirements.txt."""

import ast
import contextlib
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.build import requirements_lock
from autograder.course.lesson import Lesson
from autograder.labkit.checks.runtime_settings import PINNED_ENVIRONMENT, RuntimeSettings

STUDENT_REQUIREMENTS_PATH = Path(__file__).with_name("student") / "requirements.txt"
FAKED_PACKAGES = ("google", "labkit", "otter")  # A worker replaces these.


def get_runtime_settings(lesson: Lesson) -> RuntimeSettings:
    """Return the settings with which `lesson` is executed. Raises InstallationError if its requirements conflict."""
    settings = RuntimeSettings(seed=lesson.seed, cell_timeout=lesson.cell_timeout, seed_variable=lesson.seed_variable)
    if not lesson.requirements:
        return settings
    pins = requirements_lock.get_lock(lesson).pins
    return replace(
        settings,
        requirements=lesson.requirements,
        pins=pins,
        preloaded_modules=_find_imported_modules(lesson),
    )


def render_lock_file(lesson: Lesson) -> dict[str, str]:
    """Return the text of the lock file of `lesson` by its path in the course, or nothing if it has no requirements."""
    if not lesson.requirements:
        return {}
    return {lesson.lock_path.relative_to(lesson.course_root).as_posix(): requirements_lock.get_lock(lesson).to_text()}


def render_student_requirements(runtime: RuntimeSettings) -> str:
    """Return the student's requirements.txt, which has the versions that grading with `runtime` has."""
    if not runtime.requirements:
        return STUDENT_REQUIREMENTS_PATH.read_text(encoding="utf-8")
    pins = requirements_lock.exclude_packages(runtime.pins[PINNED_ENVIRONMENT], requirements_lock.SANDBOX_REQUIREMENTS)
    # This drops `--only-binary`, since a required package may be published only as source.
    standard_pins = requirements_lock.read_pins(STUDENT_REQUIREMENTS_PATH)
    header = f"# The usual libraries, and for this assignment: {', '.join(runtime.requirements)}"
    return "\n".join([header, *requirements_lock.exclude_packages(standard_pins, pins), *pins]) + "\n"


def _find_imported_modules(lesson: Lesson) -> tuple[str, ...]:
    """Return the modules outside the standard library that the code of `lesson` imports, in order.

    A required package that it never imports is left out, because an import can change the state of other libraries.
    """
    sources = (block.source for block in lesson.blocks if block.role in ("provided", "solution"))
    modules = dict.fromkeys(module for source in sources for module in _iter_imported_modules(source))
    skipped_packages = {*sys.stdlib_module_names, *FAKED_PACKAGES}
    return tuple(module for module in modules if module.partition(".")[0] not in skipped_packages)


def _iter_imported_modules(source: str) -> Iterator[str]:
    r"""Yield the modules of the unindented imports in `source`. Lines are parsed singly, as a cell may have magics.

    >>> list(_iter_imported_modules("%matplotlib inline\nimport a.b as c, d\nfrom e.f import (\n    g)"))
    ['a.b', 'd', 'e.f']
    """
    for line in source.splitlines():
        if line.startswith("from "):
            line = line.partition(" import")[0].replace("from", "import", 1)
        if line.startswith("import "):
            with contextlib.suppress(SyntaxError):
                yield from (node.name for node in ast.walk(ast.parse(line)) if isinstance(node, ast.alias))
