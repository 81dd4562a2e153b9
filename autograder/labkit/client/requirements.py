"""Compare a lesson's requirements with the packages that the student's Python has."""

import contextlib
from collections.abc import Iterable
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from ..checks.runtime_settings import PINNED_ENVIRONMENT, RuntimeSettings


def find_unsatisfied_requirements(runtime: RuntimeSettings) -> list[str]:
    """Return the requirements of `runtime` that apply to this Python, and that its packages do not satisfy."""
    return [
        text
        for text in runtime.requirements
        if _is_applicable(requirement := Requirement(text)) and not _is_satisfied(requirement)
    ]


def add_pins(requirements: list[str], runtime: RuntimeSettings) -> list[str]:
    """Return `requirements`, followed by the pins of their packages in grading."""
    names = {canonicalize_name(Requirement(requirement).name) for requirement in requirements}
    pins = runtime.pins.get(PINNED_ENVIRONMENT, ())
    return [*requirements, *(pin for pin in pins if canonicalize_name(Requirement(pin).name) in names)]


def find_dependency_names(requirements: Iterable[str]) -> set[str]:
    """Return the canonical names of the packages in `requirements`, and of their transitive dependencies."""
    visited: set[tuple[str, frozenset[str]]] = set()
    pending_requirements = list(filter(_is_applicable, map(Requirement, requirements)))
    while pending_requirements:
        requirement = pending_requirements.pop()
        name_and_extras = canonicalize_name(requirement.name), frozenset(requirement.extras)
        if name_and_extras not in visited:
            visited.add(name_and_extras)
            pending_requirements += _list_dependencies(requirement)
    return {name for name, _ in visited}


def _is_applicable(requirement: Requirement, extras: Iterable[str] = ()) -> bool:
    """Return True if the marker of `requirement` holds in this Python, with none or one of `extras`."""
    marker = requirement.marker
    return not marker or any(marker.evaluate({"extra": extra}) for extra in ("", *extras))


def _is_satisfied(requirement: Requirement) -> bool:
    """Return True if a matching version of the package is installed, and also the packages of its extras."""
    dependencies = _list_dependencies(requirement) if requirement.extras else []
    try:
        return all(
            package.specifier.contains(metadata.version(package.name), prereleases=True)
            for package in (requirement, *dependencies)
        )
    except metadata.PackageNotFoundError:
        return False


def _list_dependencies(requirement: Requirement) -> list[Requirement]:
    """Return the direct dependencies of `requirement`, with those of its extras, or none if it is not installed."""
    dependencies = []
    with contextlib.suppress(metadata.PackageNotFoundError):
        for text in metadata.requires(requirement.name) or ():
            with contextlib.suppress(InvalidRequirement):
                dependencies.append(Requirement(text))
    return [dependency for dependency in dependencies if _is_applicable(dependency, requirement.extras)]
