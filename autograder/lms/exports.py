"""The input and output of `Platform.build_gradebook`, and helpers for its implementations."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.errors import ReglabError
from autograder.file_tree.filename_parsing import split_words
from autograder.lms.roster import Roster
from autograder.spreadsheets import SheetRow, normalize_field, parse_number

FEEDBACK_PAGE_NAME = "feedback.html"

TableRow = list[str | float]


@dataclass(frozen=True)
class GradebookColumn:
    """The class's grades for one assignment. Every student id is a `RosterEntry.student_id`."""

    assignment_id: str
    titles: Sequence[str]  # The lesson's title in each of its languages.
    max_points: float
    points: Mapping[str, float]  # By student id. A student with no final grade is absent.
    requested_title: str = ""  # The value of --column.
    excused_ids: Collection[str] = ()
    change_times: Mapping[str, str] = field(default_factory=dict)  # When each grade last changed, by student id.
    unmatched_names: Sequence[str] = ()  # The students who submitted, and are not on the roster.
    held_names: Sequence[str] = ()  # The students whose grade has an export hold.
    has_late_penalty: bool = False  # Whether any of `points` includes a late penalty.

    def scale_points(self, points: float, platform_max_points: float) -> float:
        """Convert `points` to the same fraction of `platform_max_points`, to the two decimals that platforms keep."""
        if platform_max_points <= 0 or self.max_points <= 0:
            return round(points, 2)
        return round(points * platform_max_points / self.max_points, 2)


@dataclass(frozen=True)
class GradebookTable:
    """The contents of a CSV file that a platform imports."""

    export_format: str  # A key of `Platform.gradebook_instructions`. The file's name starts with it.
    target_description: str  # What the import fills, such as "the column 'Homework 1'".
    header: list[str]
    rows: list[TableRow]


class GradedRow(NamedTuple):
    """A roster row, and the points of its student."""

    student_id: str
    row: SheetRow
    points: float


def list_graded_rows(roster: Roster, column: GradebookColumn) -> list[GradedRow]:
    """Return the rows of `roster` whose students have points in `column`."""
    return [
        GradedRow(entry.student_id, entry.row, column.points[entry.student_id])
        for entry in roster.entries
        if entry.row and entry.student_id in column.points
    ]


def parse_max_points(roster: Roster, row: SheetRow, column_index: int) -> float:
    """Return the number at `column_index` of `row`. Raise ReglabError, naming `roster`, if it is not a number."""
    try:
        return parse_number(row.fields[column_index])
    except ValueError as error:
        raise ReglabError(f"Row {row.number} of {roster.path} should give a maximum, but {error}.") from error


def find_assignment_column(roster: Roster, column: GradebookColumn, titles: Mapping[int, str]) -> int | None:
    """Return the index of the column of `roster` that is for the assignment of `column`.

    `titles` has the title of each candidate, by index, without the platform's suffixes. Return None unless exactly one
    fits, since a guess could overwrite another assignment's grades.
    """
    if requested_title := normalize_field(column.requested_title):
        indexes = [
            index
            for index, title in titles.items()
            if requested_title in (normalize_field(title), normalize_field(roster.sheet.header[index]))
        ]
    else:
        indexes = _find_titles(titles, [column.assignment_id]) or _find_titles(titles, column.titles)
    return indexes[0] if len(indexes) == 1 else None


def _find_titles(titles: Mapping[int, str], phrases: Sequence[str]) -> list[int]:
    return [index for index, title in titles.items() if any(_has_phrase(title, phrase) for phrase in phrases)]


def _has_phrase(title: str, phrase: str) -> bool:
    """Return True if the words of `phrase` occur consecutively in `title`.

    >>> _has_phrase("HW 1: Two lines", "two-lines"), _has_phrase("Deadline", "line")
    (True, False)
    """
    return f" {' '.join(split_words(phrase))} " in f" {' '.join(split_words(title))} "
