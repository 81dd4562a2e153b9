"""The stored record of a student."""

from dataclasses import dataclass, field

from autograder.collect.display_id import DisplayId


@dataclass
class Student:
    """A student who has at least one submission for `assignment_id`. It corresponds to one row of grades.csv.

    Students are stored per assignment because Moodle renumbers its participants for each one. `aliases` and
    `former_ids` are keyed by submission id, so that they move with a submission that is reassigned. `ResultStore`
    maintains both.
    """

    assignment_id: str
    display_id: DisplayId
    aliases: dict[str, list[str]] = field(default_factory=dict)  # The ids in each submission's `IdentityHints`.
    former_ids: dict[str, list[str]] = field(default_factory=dict)  # The students it belonged to before, in order.

    @property
    def student_id(self) -> str:
        """The value of the `student` column, which submissions and grade entries refer to."""
        return self.display_id.render()

    @property
    def alternative_ids(self) -> list[str]:
        """Every alias and former id. A grade entry that names one of them can still apply to this student."""
        id_lists = (*self.aliases.values(), *self.former_ids.values())
        return [student_id for student_ids in id_lists for student_id in student_ids if student_id]
