"""Canvas.

A download is one flat directory of files named `<name>[_LATE]_<student id>_<upload id>_<file name>`, or
`[LATE_]anon_<anonymous id>_<upload id>_<file name>` under anonymous grading. It has late labels, but no times.
The roster is the gradebook export, which has the same student ids.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from autograder.file_tree import file_types
from autograder.file_tree.filename_parsing import strip_copy_suffix
from autograder.file_tree.nodes import TreeNode
from autograder.lms.base import Platform
from autograder.lms.download import DownloadedSubmission, PlatformIdentity, has_one_name_per_id, match_node_names
from autograder.lms.exports import GradebookColumn, GradebookTable, TableRow, find_assignment_column, parse_max_points
from autograder.lms.roster import Roster, RosterEntry, has_column, read_field
from autograder.lms.roster_index import RosterIndex
from autograder.spreadsheets import Sheet, SheetRow, normalize_field

_ANONYMOUS_FILE_PATTERN = re.compile(
    r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]{5})_(?:[1-9]\d\d+_.+|(?:text|link)\.html)"
)
# A lookahead, so that `finditer` also finds overlapping matches.
_FILE_IDS_PATTERN = re.compile(
    r"(?=(?P<late>_LATE)?_(?P<id>[1-9]\d*)_(?:(?P<upload_id>[1-9]\d\d+)_(?P<file>.+)|(?:text|link)\.html$))"
)
_STUDENT_NAME_PATTERN = re.compile(r"[^\sA-Z]*")  # Canvas writes it in lower case, without spaces.
_TYPICAL_ID_LENGTH = 4  # A shorter number is more likely to be part of a group's name.

_TEST_STUDENT_NAMES = ("student,test", "teststudent")
# An import reads these columns by position.
_IDENTITY_TITLES = ("SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section")
_ASSIGNMENT_ID_SUFFIX = re.compile(r"\s*[(（](\d+)[)）]$")
_TOTAL_TITLE_PATTERN = re.compile(r"(Current|Final) (Score|Points|Grade)", re.IGNORECASE)
_EXCUSED_GRADE = "EX"
# A feedback file must have the name of the upload, so only these types of upload can receive one.
_FEEDBACK_EXTENSIONS = (".ipynb", ".zip", ".html", ".htm")


class _ParsedFile(NamedTuple):
    """A node whose name fits one of the file name patterns."""

    node: TreeNode
    student_name: str  # Empty under anonymous grading.
    match: re.Match[str]


class Canvas(Platform):
    """The rules for Canvas's downloads, gradebook and feedback."""

    name = "canvas"
    has_ambiguous_file_names = True
    gradebook_instructions: ClassVar[Mapping[str, str]] = {name: "In Canvas: Grades > Import."}
    feedback_instructions = "In Canvas: the assignment's page > Re-Upload Submissions. Each upload adds a comment."
    can_import_excused = True
    late_penalty_warning = (
        "It includes the late penalty, and Canvas would deduct the course's late policy as well: "
        "turn that off under Grades > Settings > Late Policies, or pass --late-penalty 0"
    )

    def parse_download(self, nodes: Sequence[TreeNode]) -> list[DownloadedSubmission]:
        """Return one submission for each file, or none if `nodes` only resemble a Canvas download."""
        parsed_files = _parse_file_names(nodes)
        if not _is_genuine_download(parsed_files, nodes):
            return []
        return [
            DownloadedSubmission(
                self.name, PlatformIdentity(match["id"], name), [node], node.relative_path, is_late=bool(match["late"])
            )
            for node, name, match in parsed_files
        ]

    def detect_roster_format(self, sheet: Sheet) -> str | None:
        """Recognize the gradebook export."""
        has_common_columns = has_column(sheet, "id") and has_column(sheet, "section")
        if has_common_columns and (has_column(sheet, "sis login id") or _find_points_possible_row(sheet)):
            return self.name
        return None

    def is_student_row(self, sheet: Sheet, row: SheetRow, name: str) -> bool:
        """Exclude the test student, and the rows of maximums and posting policies, which have no id."""
        return bool(self.read_platform_id(sheet, row)) and normalize_field(name) not in _TEST_STUDENT_NAMES

    def read_platform_id(self, sheet: Sheet, row: SheetRow) -> str:
        """Return the field in the ID column."""
        return read_field(sheet, row, "id")

    def match_student(self, identity: PlatformIdentity, index: RosterIndex) -> set[RosterEntry]:
        """Match by id in Canvas's own export, unless the name is another student's. Match by name in other rosters."""
        if index.roster.platform_name != self.name:
            return index.match_internal_id(identity, index.find_by_id(identity.student_id))
        id_matches = index.find_by_exact_id(identity.student_id)
        name_matches = index.find_by_name(identity.name)
        return id_matches & name_matches if name_matches else id_matches

    def get_unmatched_note(self, identity: PlatformIdentity, file: str) -> str:
        """Explain how to export grades if `file` is named with an anonymous id."""
        if identity.name or f"anon_{identity.student_id}_" not in file:
            return ""
        return (
            "Canvas hid the student's id for anonymous grading, and imports no grade until the assignment's grades are "
            "posted. Post them there, then download the submissions again and grade them into a new directory."
        )

    def may_be_group(self, identity: PlatformIdentity, entry: RosterEntry) -> bool:
        """Return True for any name: a group's file has the group's name with the id of one member."""
        return not identity.is_anonymous

    def build_gradebook(
        self, roster: Roster, column: GradebookColumn, all_columns: Sequence[GradebookColumn]
    ) -> GradebookTable:
        """Fill the assignment's column of the export, scaled to its maximum, or else add a new column."""
        sheet = roster.sheet
        identity_indexes = {
            title: index for title in _IDENTITY_TITLES if (index := sheet.find_column(title)) is not None
        }
        grade_index = find_assignment_column(roster, column, _list_assignment_titles(sheet))
        max_points = column.max_points
        if grade_index is None:
            # On import, Canvas asks what to do with a title that it does not know.
            title = column.requested_title or f"{column.assignment_id} (reglab)"
            target_description = f"a new column, {title!r}"
        else:
            title = _ASSIGNMENT_ID_SUFFIX.sub(r" (\1)", sheet.header[grade_index])
            target_description = f"the column {title!r}"
            points_possible_row = _find_points_possible_row(sheet)
            if points_possible_row and points_possible_row.fields[grade_index]:
                max_points = parse_max_points(roster, points_possible_row, grade_index)

        rows: list[TableRow] = [["Points Possible", "", *[""] * len(identity_indexes), max_points]]
        for entry in roster.entries:
            points = column.points.get(entry.student_id)
            has_grade = points is not None or entry.student_id in column.excused_ids
            # A student who was excused in Canvas stays excused.
            if entry.row and has_grade and not _is_excused(entry.row, grade_index):
                identity_fields = [entry.row.fields[index] for index in identity_indexes.values()]
                grade = _EXCUSED_GRADE if points is None else column.scale_points(points, max_points)
                rows.append([entry.name, entry.student_id, *identity_fields, grade])
        return GradebookTable(self.name, target_description, ["Student", "ID", *identity_indexes, title], rows)

    def get_feedback_path(self, identity: PlatformIdentity, file: str) -> str | None:
        """Return the name that Canvas gave the upload: the outermost component of `file` with the student's id."""
        for component in file.split("/"):
            matches = [_ANONYMOUS_FILE_PATTERN.fullmatch(component), *_find_id_matches(component)]
            if any(match and match["id"] == identity.student_id for match in matches):
                is_file_upload = not component.endswith(("_link.html", "_text.html"))
                return component if is_file_upload and component.lower().endswith(_FEEDBACK_EXTENSIONS) else None
        return None


def _find_id_matches(file_name: str) -> list[re.Match[str]]:
    """Return a match for each position in `file_name` at which the student's name could end and the ids begin."""
    return [
        match
        for match in _FILE_IDS_PATTERN.finditer(file_name)
        if _STUDENT_NAME_PATTERN.fullmatch(file_name[: match.start()])
    ]


def _get_id_lengths(match: re.Match[str]) -> tuple[int, int]:
    return len(match["id"]), len(match["upload_id"] or "")


def _parse_file_names(nodes: Sequence[TreeNode]) -> list[_ParsedFile]:
    """Parse the names of `nodes`, and omit those that fit no pattern.

    A group's name and the student's own file name can contain numbers too, so a name may have several matches. The one
    is chosen whose ids have the lengths that are most common among the unambiguous names.
    """
    parsed_files = [_ParsedFile(node, "", match) for node, match in match_node_names(_ANONYMOUS_FILE_PATTERN, nodes)]
    matches_by_node = {node: _find_id_matches(node.name) for node in nodes}
    length_counts = Counter(_get_id_lengths(matches[0]) for matches in matches_by_node.values() if len(matches) == 1)

    def rank_match(match: re.Match[str]) -> tuple[int, int]:
        return length_counts[_get_id_lengths(match)], min(len(match["id"]), _TYPICAL_ID_LENGTH)

    for node, matches in matches_by_node.items():
        if matches and not _ANONYMOUS_FILE_PATTERN.fullmatch(node.name):
            best_match = max(matches, key=rank_match)
            parsed_files.append(_ParsedFile(node, node.name[: best_match.start()], best_match))
    return parsed_files


def _is_genuine_download(parsed_files: Sequence[_ParsedFile], nodes: Sequence[TreeNode]) -> bool:
    """Return False if students probably chose the names of `parsed_files`, with a course number in place of the id."""
    other_count = sum(not file_types.is_course_file(node.name) for node in nodes) - len(parsed_files)
    return (
        other_count <= len(parsed_files)
        and has_one_name_per_id((parsed.match["id"], parsed.student_name) for parsed in parsed_files)
        and not _has_course_prefix(parsed_files)
    )


def _has_course_prefix(parsed_files: Sequence[_ParsedFile]) -> bool:
    """Return True if all of `parsed_files` have one student name, yet are not versions of one student's notebook.

    That happens if a class names its files like `stat_301_<student number>_hw.ipynb`.
    """
    notebook_matches = [
        parsed.match
        for parsed in parsed_files
        if parsed.student_name and file_types.has_notebook_name(parsed.node.name)
    ]
    if len(notebook_matches) < 2 or len({parsed.student_name for parsed in parsed_files}) > 1:
        return False
    stems = [file_types.get_stem(match["file"]) for match in notebook_matches]
    # Canvas makes one student's repeated file name unique with a suffix such as "-1".
    original_stems = {re.sub(r"-\d+$", "", strip_copy_suffix(stem)) for stem in stems}
    student_ids = {match["id"] for match in notebook_matches}
    return len(set(stems)) < len(stems) or len(original_stems) > 1 or len(student_ids) > 1


def _find_points_possible_row(sheet: Sheet) -> SheetRow | None:
    """Return the row of the export that has each assignment's maximum."""
    return next((row for row in sheet.rows if "pointspossible" in map(normalize_field, row.fields)), None)


def _list_assignment_titles(sheet: Sheet) -> dict[int, str]:
    """Return the title of each assignment in `sheet`, without its id suffix, by column index."""
    return {
        index: _ASSIGNMENT_ID_SUFFIX.sub("", title)
        for index, title in enumerate(sheet.header)
        if _ASSIGNMENT_ID_SUFFIX.search(title) and not _TOTAL_TITLE_PATTERN.search(title)
    }


def _is_excused(row: SheetRow, grade_index: int | None) -> bool:
    return grade_index is not None and normalize_field(row.fields[grade_index]) == normalize_field(_EXCUSED_GRADE)
