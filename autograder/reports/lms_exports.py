"""Name and describe the files that the instructor uploads to a course platform."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.lms import PLATFORMS

MAX_LISTED_NAME_COUNT = 10


@dataclass(frozen=True)
class LmsExport:
    """A gradebook file or feedback archive that was written."""

    path: Path
    kind: str  # A `GradebookTable.export_format`, or "<platform name>-feedback".
    assignment_id: str
    description: str  # What the upload does, as a clause that follows the file name.

    @property
    def upload_instructions(self) -> str:
        """Where in the platform to upload the file."""
        instructions_by_kind: dict[str, str] = {}
        for platform in PLATFORMS:
            instructions_by_kind |= platform.gradebook_instructions
            instructions_by_kind[f"{platform.name}-feedback"] = platform.feedback_instructions
        return instructions_by_kind[self.kind]


def get_gradebook_name(export_format: str, assignment_id: str) -> str:
    """Return the name of the gradebook file in `export_format` for `assignment_id`."""
    return f"{export_format}-{assignment_id}.csv"


def get_feedback_archive_name(platform_name: str, assignment_id: str) -> str:
    """Return the name of the feedback archive of `platform_name` for `assignment_id`."""
    return f"{platform_name}-{assignment_id}-feedback.zip"


def list_upload_names(assignment_id: str) -> list[str]:
    """Return every file name that an upload for `assignment_id` can have."""
    names = []
    for platform in PLATFORMS:
        names += [get_gradebook_name(export_format, assignment_id) for export_format in platform.gradebook_instructions]
        if platform.feedback_instructions:
            names.append(get_feedback_archive_name(platform.name, assignment_id))
    return names


def format_names(names: Sequence[str]) -> str:
    """Join the first `MAX_LISTED_NAME_COUNT` of `names` with semicolons, since a name may contain a comma."""
    suffix = " and others" if len(names) > MAX_LISTED_NAME_COUNT else ""
    return "; ".join(names[:MAX_LISTED_NAME_COUNT]) + suffix
