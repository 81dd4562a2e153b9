"""The stored record of a part: the responses that `reglab split` gave to one grader, and what was merged from it.

These records stay in the results directory. The part itself stores only its `part_id`.
"""

from dataclasses import dataclass, field

from autograder.store.grade_records import GradeEntry, GradeTarget, Rubric, RubricItem, RubricMode


@dataclass(frozen=True)
class SourceEntry:
    """Identifies a saved entry in the history of a part. The default means that there is none."""

    serial: int = 0
    digest: str = ""  # Empty if only the part's marks.csv was read, which has the serial and not the entry.


@dataclass(frozen=True)
class GradeVersion:
    """One response's grade as one copy of a part has it."""

    source: SourceEntry  # The latest saved entry. An edit in the part's marks.csv may follow it.
    entry: GradeEntry
    added_items: tuple[RubricItem, ...]  # The selected items that the grader wrote.
    mode: RubricMode


@dataclass(frozen=True)
class MergedVersion:
    """The latest version of one response's grade that was merged from a part."""

    version: GradeVersion
    converted_entry: GradeEntry  # With the rubric items and the maximum of the results directory.
    earlier_digests: tuple[str, ...]  # Of the earlier merged versions with the same `source`.
    path: str  # Where the part was read from.
    mtime: float  # The modification time of its marks file, or 0 if unknown.


@dataclass
class AssignedResponse:
    """One response in a part."""

    target: GradeTarget  # In the results directory.
    free_response_name: str
    merged: MergedVersion | None = None


@dataclass(frozen=True)
class ImportedItem:
    """A rubric item that a part's grader wrote, and its id in the results directory."""

    source: RubricItem
    item_id: int


@dataclass
class PartRecord:
    """One part of a results directory."""

    part_id: str  # Random, so that a part is recognized under any path, and by no other results directory.
    number: int
    grader: str  # The name that its entries are recorded under.
    responses: dict[str, AssignedResponse]  # By the response id in the part.
    rubrics: list[Rubric]  # Of each of its questions, when the part was created.
    rubric_change_count: int  # The length of `Settings.rubric_changes` at that time.
    imported_items: list[ImportedItem] = field(default_factory=list)

    @property
    def default_name(self) -> str:
        """The name of the directory that `reglab split` created."""
        return format_part_name(self.number)

    @property
    def question_keys(self) -> list[tuple[str, str]]:
        """The assignment id and the free-response name of each of `rubrics`."""
        return [(rubric.options.assignment_id, rubric.options.free_response_name) for rubric in self.rubrics]

    def get_rubric(self, assignment_id: str, free_response_name: str) -> Rubric:
        """Return the rubric that a question of the part had when the part was created."""
        return self.rubrics[self.question_keys.index((assignment_id, free_response_name))]


def format_part_name(number: int) -> str:
    """Return the directory name of the part with `number`."""
    return f"part-{number}"
