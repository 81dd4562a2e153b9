"""The interface that each course platform implements."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import ClassVar

from autograder.file_tree.nodes import TreeNode
from autograder.lms.download import DownloadedSubmission, PlatformIdentity
from autograder.lms.exports import GradebookColumn, GradebookTable
from autograder.lms.roster import Roster, RosterEntry
from autograder.lms.roster_index import RosterIndex
from autograder.spreadsheets import Sheet, SheetRow


class Platform:
    """A course platform. Every member has a default, so a subclass overrides only what its platform supports."""

    name: ClassVar[str] = ""  # Stored with each submission and used in output file names, so it must never change.

    # Downloads of submissions

    has_manifest: ClassVar[bool] = False  # Whether a file in the download lists the submissions.
    has_ambiguous_file_names: ClassVar[bool] = False  # Whether other names often fit its file name pattern.

    def parse_download(self, nodes: Sequence[TreeNode]) -> list[DownloadedSubmission]:
        """Return this platform's submissions among `nodes`, which are the children of one directory or zip."""
        return []

    def is_metadata_file(self, node: TreeNode) -> bool:
        """Return True if the platform generated `node`, which must then not be collected as a student's file."""
        return False

    # Rosters

    def detect_roster_format(self, sheet: Sheet) -> str | None:
        """Return the name of the export format of `sheet`, or None if this platform did not export it."""
        return None

    def is_student_row(self, sheet: Sheet, row: SheetRow, name: str) -> bool:
        """Return False if `row` of this platform's export is not a student's. `name` is the row's name field."""
        return True

    def is_metadata_label(self, name: str) -> bool:
        """Return True if a row with `name` and no id is not a student's. This is asked for rosters of any format."""
        return False

    def read_platform_id(self, sheet: Sheet, row: SheetRow) -> str:
        """Return the id that downloads give the student in `row` of this platform's export, or "" if it has none."""
        return ""

    # Students

    has_per_assignment_ids: ClassVar[bool] = False  # Whether a student's id in a download differs by assignment.

    def match_student(self, identity: PlatformIdentity, index: RosterIndex) -> set[RosterEntry]:
        """Return the roster entries that fit `identity`. The caller accepts only a single match.

        By default, the ids of `identity` are taken to be the institution's: a login, student number or email address.
        """
        return index.match_institution_ids(identity)

    def get_unmatched_note(self, identity: PlatformIdentity, file: str) -> str:
        """Return advice for the instructor on the submission at path `file`, which has no roster entry, or ""."""
        return ""

    def list_stable_ids(self, roster: Roster, entry: RosterEntry) -> Sequence[str]:
        """Return the ids of `entry` that are the same in every assignment. `roster` is this platform's export."""
        return entry.ids

    # Submission times

    has_zoned_times: ClassVar[bool] = False  # Whether the times in a download have a UTC offset.
    has_roster_times: ClassVar[bool] = False  # Whether the times are in the roster instead of the download.

    def find_roster_time(self, roster: Roster, entry: RosterEntry, download_id: str) -> datetime | None:
        """Return the time that `entry` has in `roster`, if it describes the submission with the id `download_id`."""
        return None

    # Groups

    def read_groups(self, roster: Roster) -> dict[str, set[str]]:
        """Return the student ids of each group that `roster` lists for this platform's downloads, by group name."""
        return {}

    def may_be_group(self, identity: PlatformIdentity, entry: RosterEntry) -> bool:
        """Return True if the name of `identity`, which was matched to `entry`, could be that of a group."""
        return False

    # Gradebook and feedback files

    gradebook_instructions: ClassVar[Mapping[str, str]] = {}  # Where to upload each `GradebookTable.export_format`.
    feedback_instructions: ClassVar[str] = ""  # Where to upload the feedback archive, if the platform takes one.
    can_import_excused: ClassVar[bool] = False  # Whether a gradebook file can excuse a student.
    late_penalty_warning: ClassVar[str] = ""  # Shown if a gradebook file includes a late penalty.

    def build_gradebook(
        self, roster: Roster, column: GradebookColumn, all_columns: Sequence[GradebookColumn]
    ) -> GradebookTable | None:
        """Return the table that imports the grades in `column`, or None if the platform has no import format.

        `roster` is this platform's export, and `all_columns` has every assignment that uses it. The table must omit
        the students who have no grade, because importing a blank field can erase a grade.
        """
        return None

    def get_feedback_path(self, identity: PlatformIdentity, file: str) -> str | None:
        """Return the path in the feedback archive that reaches the author of the downloaded `file`, if any does."""
        return None

    def get_roster_feedback_path(self, roster: Roster, identity: PlatformIdentity) -> str | None:
        """Return a path in the feedback archive that needs no submission, if `roster` provides one.

        `roster` is this platform's export for the assignment, and `identity` has the student's id in it.
        """
        return None
