"""The course data that the grader in an autograder.zip reads. It includes no master, and so no solution code."""

from dataclasses import dataclass, replace
from pathlib import Path

from autograder import serialization
from autograder.autograde.assignment_detection import LessonIdentifiers
from autograder.autograde.grader import AutograderSpec

BUNDLE_PATH = "reglab/bundle.json"


@dataclass(frozen=True)
class Bundle:
    """The `spec` of the released assignment, and the identifiers of all `lessons` of its course."""

    spec: AutograderSpec
    lessons: list[LessonIdentifiers]
    is_exam: bool = False  # Whether students see no result until grades are published.


def serialize_bundle(bundle: Bundle) -> dict[str, bytes]:
    """Return the content of bundle.json and of each data file, by its path relative to the zip's `files/`.

    The hidden data lie under their own names, where stock otter expects them too.
    """
    contents: dict[str, bytes] = {}

    def save_file(name: str, content: bytes) -> str:
        path = name if contents.get(name, content) == content else f"reglab/practice/{name}"
        contents[path] = content
        return path

    detached_bundle = replace(bundle, spec=bundle.spec.detach_files(save_file))
    return contents | {BUNDLE_PATH: serialization.to_json(detached_bundle).encode()}


def load_bundle(files_directory: Path) -> Bundle:
    """Return the bundle whose files from `serialize_bundle` are in `files_directory`."""
    bundle = serialization.from_json(Bundle, (files_directory / BUNDLE_PATH).read_text(encoding="utf-8"))
    return replace(bundle, spec=bundle.spec.attach_files(lambda path: (files_directory / path).read_bytes()))
