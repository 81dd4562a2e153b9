"""Brightspace.

A download has a directory or file named `<number>-<number> - <name> - <time>[ - <file name>]` for each attempt. Times
have no zone. The roster is the grades export, which has neither number.
"""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import ClassVar

from autograder.file_tree.nodes import TreeNode
from autograder.lms.base import Platform
from autograder.lms.download import DownloadedSubmission, PlatformIdentity, has_one_name_per_id, match_node_names
from autograder.lms.exports import (
    FEEDBACK_PAGE_NAME,
    GradebookColumn,
    GradebookTable,
    TableRow,
    find_assignment_column,
    list_graded_rows,
)
from autograder.lms.roster import Roster, RosterEntry, has_column
from autograder.lms.roster_index import RosterIndex
from autograder.spreadsheets import Sheet

_FILE_PATTERN = re.compile(
    r"(?P<first>\d+)-(?P<second>\d+) - (?P<name>.+?) - (?P<time>(?:(?! - ).)*\d{4}(?:(?! - ).)*)(?: - .+)?"
)
_TIME_PATTERN = re.compile(r"([a-z]{3})[a-z.]* (\d+), (\d{4}) (\d\d?)[:_]?(\d\d)\s*([ap]m)")
_GRADE_ITEM_PATTERN = re.compile(
    r"(?P<title>.+) Points Grade(?: <(?:.*Max ?Points: ?(?P<max_points>\d+(?:\.\d+)?))?.*>)?", re.IGNORECASE
)
_ID_TITLES = ("org defined id", "username")
_END_OF_LINE_TITLE = "End-of-Line Indicator"


class Brightspace(Platform):
    """The rules for Brightspace's downloads, gradebook and feedback."""

    name = "brightspace"
    gradebook_instructions: ClassVar[Mapping[str, str]] = {name: "In Brightspace: Grades > Enter Grades > Import."}
    feedback_instructions = "In Brightspace: the assignment's submissions > Add Feedback Files, then publish them."

    def parse_download(self, nodes: Sequence[TreeNode]) -> list[DownloadedSubmission]:
        """Return one submission for each of `nodes` that has a Brightspace name."""
        node_matches = match_node_names(_FILE_PATTERN, nodes)
        id_group = _find_student_id_group([match for _, match in node_matches])
        submissions = []
        for node, match in node_matches:
            student_id = match[id_group] if id_group else f"{match['first']}-{match['second']} {match['name']}"
            identity = PlatformIdentity(student_id, match["name"])
            time = _parse_time(match["time"])
            submissions.append(DownloadedSubmission(self.name, identity, [node], node.relative_path, submitted_at=time))
        return submissions

    def detect_roster_format(self, sheet: Sheet) -> str | None:
        """Recognize the grades export."""
        return self.name if has_column(sheet, _END_OF_LINE_TITLE) and has_column(sheet, *_ID_TITLES) else None

    def match_student(self, identity: PlatformIdentity, index: RosterIndex) -> set[RosterEntry]:
        """Match by name, since no export has the download's numbers."""
        return index.match_internal_id(identity, index.find_by_id(identity.student_id))

    def build_gradebook(
        self, roster: Roster, column: GradebookColumn, all_columns: Sequence[GradebookColumn]
    ) -> GradebookTable:
        """Fill the assignment's grade item, scaled to its maximum, or else add a new item."""
        sheet = roster.sheet
        items = {
            index: match for index, title in enumerate(sheet.header) if (match := _GRADE_ITEM_PATTERN.fullmatch(title))
        }
        item_index = find_assignment_column(roster, column, {index: item["title"] for index, item in items.items()})
        if item_index is None:
            title = column.requested_title or column.assignment_id
            max_points = column.max_points
            target_description = f"a new item, {title!r}"
        else:
            title = items[item_index]["title"]
            max_points = float(items[item_index]["max_points"] or column.max_points)
            target_description = f"the item {title!r}"
        id_indexes = [index for id_title in _ID_TITLES if (index := sheet.find_column(id_title)) is not None]
        header = [*(sheet.header[index] for index in id_indexes), f"{title} Points Grade", _END_OF_LINE_TITLE]
        rows: list[TableRow] = [
            [*(row.fields[index] for index in id_indexes), column.scale_points(points, max_points), "#"]
            for _, row, points in list_graded_rows(roster, column)
        ]
        return GradebookTable(self.name, target_description, header, rows)

    def get_feedback_path(self, identity: PlatformIdentity, file: str) -> str | None:
        """Return a path in a directory named for the attempt: the outermost component of `file` that names one."""
        for component in file.split("/"):
            if match := _FILE_PATTERN.fullmatch(component):
                return f"{component[: match.end('time')]}/{FEEDBACK_PAGE_NAME}"
        return None


def _find_student_id_group(matches: Sequence[re.Match[str]]) -> str | None:
    """Return the regex group of `matches` that has the student's number, or None if neither number can be.

    Which number that is, is not documented. It cannot be one that two names share.
    """
    for group in ("first", "second"):
        if has_one_name_per_id((match[group], match["name"]) for match in matches):
            return group
    return None


def _parse_time(text: str) -> datetime | None:
    """Parse the English time in a file name.

    >>> print(_parse_time("Sept. 3, 2030 901 PM"))
    2030-09-03 21:01:00
    """
    match = _TIME_PATTERN.fullmatch(text.lower())
    try:
        return datetime.strptime(" ".join(match.groups()), "%b %d %Y %I %M %p") if match else None
    except ValueError:
        return None
