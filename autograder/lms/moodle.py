"""Moodle.

A download has a directory or file named `<name>_<participant number>_assignsubmission_<type>...` for each student or
group, and no times. There are two rosters. An assignment's grading worksheet has its participant numbers, times and
groups. The course's gradebook export has none of these. Participant numbers differ between assignments.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import ClassVar

from autograder.errors import ReglabError
from autograder.file_tree.nodes import TreeNode
from autograder.lms.base import Platform
from autograder.lms.download import DownloadedSubmission, PlatformIdentity, match_node_names
from autograder.lms.exports import (
    FEEDBACK_PAGE_NAME,
    GradebookColumn,
    GradebookTable,
    TableRow,
    list_graded_rows,
    parse_max_points,
)
from autograder.lms.roster import EMAIL_TITLES, Roster, RosterEntry, has_column, read_field
from autograder.lms.roster_index import RosterIndex
from autograder.spreadsheets import Sheet, SheetRow, normalize_field

WORKSHEET_FORMAT = "moodle-worksheet"
GRADEBOOK_FORMAT = "moodle-gradebook"

_FILE_PATTERN = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_.*)?")
_TIME_FORMATS = ("%A, %d %B %Y, %I:%M %p", "%A, %d %B %Y, %H:%M")

_PARTICIPANT_TITLES = ("identifier", "식별자")
_GRADE_TITLES = ("grade", "성적")
_MAX_GRADE_TITLES = ("maximum grade", "최대 성적", "최고 성적")
_GRADE_TIME_TITLES = ("last modified (grade)", "최종 수정 (성적)")
_COMMENT_TITLES = ("feedback comments", "피드백 코멘트", "피드백 댓글", "피드백 의견")
_GROUP_TITLES = ("group", "모둠", "그룹")  # A worksheet has this column only if groups submit.
# Some versions of Moodle import a worksheet's grade only if it is nonzero. This is stored, to five decimals, as 0.
_ZERO_GRADE = "0.000001"


class Moodle(Platform):
    """The rules for Moodle's downloads, worksheets, gradebook and feedback."""

    name = "moodle"
    has_per_assignment_ids = True
    has_roster_times = True
    gradebook_instructions: ClassVar[Mapping[str, str]] = {
        WORKSHEET_FORMAT: "In Moodle: the assignment's submissions > Upload grading worksheet.",
        GRADEBOOK_FORMAT: "In Moodle: Grades > Import > CSV file.",
    }
    feedback_instructions = "In Moodle, after the grades: the submissions > Upload multiple feedback files in a zip."

    def parse_download(self, nodes: Sequence[TreeNode]) -> list[DownloadedSubmission]:
        """Return one submission for each of `nodes` that has a Moodle name."""
        submissions = []
        for node, match in match_node_names(_FILE_PATTERN, nodes):
            identity = PlatformIdentity(match["id"] or match["name"] or node.name, match["name"])
            submissions.append(DownloadedSubmission(self.name, identity, [node], node.relative_path))
        return submissions

    def detect_roster_format(self, sheet: Sheet) -> str | None:
        """Recognize a grading worksheet or a gradebook export."""
        if _is_worksheet(sheet):
            return WORKSHEET_FORMAT
        has_profile_columns = has_column(sheet, "id number") and has_column(sheet, "institution")
        if has_profile_columns or has_column(sheet, "last downloaded from this course"):
            return GRADEBOOK_FORMAT
        return None

    def read_platform_id(self, sheet: Sheet, row: SheetRow) -> str:
        """Return the number in a worksheet's identifier, such as "Participant 3012"."""
        number = re.search(r"\d+$", read_field(sheet, row, *_PARTICIPANT_TITLES))
        return number[0] if number and _is_worksheet(sheet) else ""

    def match_student(self, identity: PlatformIdentity, index: RosterIndex) -> set[RosterEntry]:
        """Match by name, since the number may be a group's or another assignment's. Without a name, by number."""
        if index.roster.export_format != WORKSHEET_FORMAT:
            return index.match_internal_id(identity, index.find_by_id(identity.student_id))
        id_matches = index.find_by_exact_id(identity.student_id)
        return id_matches if identity.is_anonymous else index.match_internal_id(identity, id_matches)

    def list_stable_ids(self, roster: Roster, entry: RosterEntry) -> Sequence[str]:
        """Exclude a worksheet's participant number, and the identifier that contains it."""
        if roster.export_format != WORKSHEET_FORMAT or entry.row is None:
            return entry.ids
        column_index = roster.sheet.find_column(*_PARTICIPANT_TITLES)
        identifier = None if column_index is None else entry.row.fields[column_index]
        return [alias for alias in entry.aliases if alias != identifier]

    def find_roster_time(self, roster: Roster, entry: RosterEntry, download_id: str) -> datetime | None:
        """Return the time of the student's last change, without a zone. Only English worksheets are parsed."""
        column_index = roster.sheet.find_column("last modified (submission)")
        # With another participant number, the worksheet is for another assignment.
        if download_id != entry.student_id or column_index is None or entry.row is None:
            return None
        for time_format in _TIME_FORMATS:
            with suppress(ValueError):
                return datetime.strptime(entry.row.fields[column_index], time_format)
        return None

    def read_groups(self, roster: Roster) -> dict[str, set[str]]:
        """Read the Group column of a worksheet."""
        column_index = roster.sheet.find_column(*_GROUP_TITLES)
        if roster.export_format != WORKSHEET_FORMAT or column_index is None:
            return {}
        groups = defaultdict(set)
        for entry in roster.entries:
            if entry.row and (group_name := entry.row.fields[column_index]):
                groups[group_name].add(entry.student_id)
        return dict(groups)

    def may_be_group(self, identity: PlatformIdentity, entry: RosterEntry) -> bool:
        """A group's file has the group's own number, so one with the participant number of `entry` is no group's."""
        return not identity.is_anonymous and identity.student_id != entry.student_id

    def build_gradebook(
        self, roster: Roster, column: GradebookColumn, all_columns: Sequence[GradebookColumn]
    ) -> GradebookTable:
        """Fill in `roster` if it is this assignment's worksheet. Otherwise build a file for the gradebook import."""
        if roster.export_format == WORKSHEET_FORMAT and column is _find_worksheet_column(roster, all_columns):
            return _build_worksheet(roster, column)
        return _build_gradebook_import(roster, column)

    def get_feedback_path(self, identity: PlatformIdentity, file: str) -> str | None:
        """Return a path with the participant number of `identity`, or None if the download gave no number."""
        return _format_feedback_path(identity) if identity.student_id.isdecimal() else None

    def get_roster_feedback_path(self, roster: Roster, identity: PlatformIdentity) -> str | None:
        """Return a path if `roster` is a worksheet, which has the number of every participant."""
        return _format_feedback_path(identity) if roster.export_format == WORKSHEET_FORMAT else None


def _is_worksheet(sheet: Sheet) -> bool:
    return has_column(sheet, *_PARTICIPANT_TITLES) and has_column(sheet, *_GRADE_TIME_TITLES)


def _format_feedback_path(identity: PlatformIdentity) -> str:
    safe_name = "".join(character if character.isalnum() or character in " -" else " " for character in identity.name)
    return f"{safe_name.strip() or 'Participant'}_{identity.student_id}_assignsubmission_file_/{FEEDBACK_PAGE_NAME}"


def _find_worksheet_column(roster: Roster, columns: Sequence[GradebookColumn]) -> GradebookColumn | None:
    """Return the one of `columns` that the worksheet `roster` is for. Moodle puts its title in the file name."""
    file_stem = normalize_field(roster.path.stem)
    id_matches = [column for column in columns if normalize_field(column.assignment_id) in file_stem]
    title_matches = [
        column for column in columns if any(normalize_field(title) in file_stem for title in column.titles)
    ]
    candidates = id_matches or title_matches or columns
    return candidates[0] if len(candidates) == 1 else None


def _build_worksheet(roster: Roster, column: GradebookColumn) -> GradebookTable:
    """Return the graded rows of the worksheet `roster`, with the grades of `column`."""
    sheet = roster.sheet
    grade_index = sheet.find_column(*_GRADE_TITLES)
    max_grade_index = sheet.find_column(*_MAX_GRADE_TITLES)
    grade_time_index = sheet.find_column(*_GRADE_TIME_TITLES)
    if grade_index is None or max_grade_index is None:
        raise ReglabError(
            f"{roster.path} needs the columns Grade and Maximum Grade. "
            "In Moodle, grade the assignment in points, then download its worksheet again."
        )
    # Omit comments: an empty one erases the comment in Moodle, and an exported one undoes any later edit.
    comment_titles = set(map(normalize_field, _COMMENT_TITLES))
    output_indexes = [index for index, title in enumerate(sheet.header) if normalize_field(title) not in comment_titles]
    rows: list[TableRow] = []
    for student_id, row, points in list_graded_rows(roster, column):
        fields: TableRow = [*row.fields]
        max_points = parse_max_points(roster, row, max_grade_index)
        # Moodle ignores a grade above its maximum, and one that is older than the grade it has.
        fields[grade_index] = min(column.scale_points(points, max_points), max_points or points) or _ZERO_GRADE
        if grade_time_index is not None and (change_time := column.change_times.get(student_id)):
            fields[grade_time_index] = change_time
        rows.append([fields[index] for index in output_indexes])
    header = [sheet.header[index] for index in output_indexes]
    return GradebookTable(WORKSHEET_FORMAT, "the worksheet's grades", header, rows)


def _build_gradebook_import(roster: Roster, column: GradebookColumn) -> GradebookTable:
    """Return the grades of `column` both in points and in percent, as `roster` does not give the item's maximum."""
    sheet = roster.sheet
    graded_rows = list_graded_rows(roster, column)
    # One row that Moodle cannot match cancels the import, so include only id columns with no empty field.
    candidate_indexes = [
        sheet.find_column(*EMAIL_TITLES),
        sheet.find_column("id number"),
        sheet.find_column("username"),
    ]
    id_indexes = [
        index
        for index in candidate_indexes
        if index is not None and all(graded.row.fields[index] for graded in graded_rows)
    ]
    if graded_rows and not id_indexes:
        raise ReglabError(
            f"{roster.path} has no email address or ID number for every student, so Moodle could not import "
            f"{column.assignment_id} from it. Grade that assignment alone, with its own worksheet as the roster."
        )
    title = column.requested_title or column.titles[0]
    header = [sheet.header[index] for index in id_indexes]
    header += [f"{title} (out of {column.max_points:g})", f"{title} (percent)"]
    rows: list[TableRow] = []
    for _, row, points in graded_rows:
        percent = min(100, column.scale_points(points, 100))
        rows.append([*(row.fields[index] for index in id_indexes), round(points, 2), percent])
    return GradebookTable(GRADEBOOK_FORMAT, f"the item that you map {title!r} to", header, rows)
