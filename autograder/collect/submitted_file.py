"""The output of collection: one submitted file, and the evidence of who submitted it."""

from dataclasses import dataclass
from datetime import datetime

from autograder.collect.display_id import DisplayId
from autograder.labkit.notebook.errors import SubmissionError
from autograder.labkit.notebook.reader import NotebookCell


@dataclass(frozen=True)
class IdentityHints:
    """What a download or a file path says about the author of a submission. It is the input of `resolve_student`."""

    claimed_id: str  # From the LMS download, or else from the roster or the path.
    name: str = ""
    aliases: tuple[str, ...] = ()  # Other ids in the download, such as an email address.
    platform: str = ""  # Empty unless the file is part of an LMS download.
    path_components: tuple[str, ...] = ()  # If `platform` is empty: the names in the path, for roster matching.
    # Set on ingestion, if a file in another directory has the same `claimed_id`. See `DisplayId`.
    directory: str | None = None
    collision_count: int = 0

    @property
    def display_id(self) -> DisplayId:
        """The id that these hints give without a roster or any other student."""
        return DisplayId(self.claimed_id, self.directory, self.collision_count)


@dataclass(frozen=True)
class SubmittedFile:
    """One file that a student submitted, with either its `cells` or the `error` that prevents reading them."""

    claimed_id: str  # This, `name`, `aliases`, `platform` and `path_components` are described in `IdentityHints`.
    file: str  # The path below the input path, through any archives, as shown to the instructor.
    cells: tuple[NotebookCell, ...] = ()
    error: SubmissionError | None = None
    name: str = ""
    aliases: tuple[str, ...] = ()
    submitted_at: datetime | None = None
    is_late: bool | None = None
    platform: str = ""
    path_components: tuple[str, ...] = ()
    parent_directory: str = ""  # The parent of the file or directory that is named after the student.
    path: str = ""  # The absolute path, the same for any input path. Until the file is read, the part before `file`.

    @property
    def hints(self) -> IdentityHints:
        """The fields that identify the author."""
        return IdentityHints(self.claimed_id, self.name, self.aliases, self.platform, self.path_components)
