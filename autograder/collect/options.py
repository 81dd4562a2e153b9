"""The options of `collect_files`."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from autograder.collect.roster_matching import RosterMatcher
from autograder.file_tree.filename_parsing import strip_copy_suffix

StudentFrom = Literal["file", "folder"]  # The values of --student-from.


@dataclass(frozen=True)
class CollectOptions:
    """What the instructor and earlier runs say about the students of plain files."""

    roster: RosterMatcher | None = None
    student_from: StudentFrom | None = None
    assignments: Collection[str] = ()  # The course's assignment ids.
    known_students: Mapping[str, str] = field(default_factory=dict)  # The student of each file, by absolute path.

    def is_student_package_name(self, name: str) -> bool:
        """Return True if assignments are distributed or exported as `name`, which therefore identifies no student."""
        return strip_copy_suffix(name) in ("student", "submission", *map(str.casefold, self.assignments))
