"""The held grades, grouped for the terminal and the Finish page."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.gradebook.holds import HoldReason
from autograder.gradebook.student_grade import StudentGrade


@dataclass(frozen=True)
class HoldGroup:
    """The grades of one assignment that are resolved in the same way."""

    assignment_id: str
    resolution: str
    grades_by_cause: dict[str, list[StudentGrade]]


def group_held_grades(grades: Iterable[StudentGrade]) -> list[HoldGroup]:
    """Return every held grade among `grades`, under each of its holds."""
    groups: dict[tuple[str, HoldReason], dict[str, list[StudentGrade]]] = defaultdict(dict)
    for grade in grades:
        for hold in grade.holds:
            groups[grade.assignment_id, hold.reason].setdefault(hold.cause, []).append(grade)
    return [HoldGroup(assignment_id, reason.value, causes) for (assignment_id, reason), causes in groups.items()]
