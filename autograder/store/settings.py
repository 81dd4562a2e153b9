"""The options and counters that a results directory keeps between runs."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from autograder.labkit.execution.limits import DEFAULT_CELL_TIMEOUT
from autograder.store.grade_records import GradingPolicy, RubricChange, RubricItem, RubricOptions
from autograder.store.submissions import GradingEnvironment

# The key in `Settings.rosters` of the latest roster, which applies to new assignments and to unassigned files.
DEFAULT_ROSTER_KEY = ""


@dataclass
class Settings:
    """The single record of the `settings` table. Change it through its methods; `ResultStore.commit` saves it."""

    batch_count: int = 0  # How many runs have ingested submissions.
    cell_timeout: float = DEFAULT_CELL_TIMEOUT  # In seconds.
    class_assignments: list[str] = field(default_factory=list)  # The assignments for which a student can be missing.
    rosters: dict[str, str] = field(default_factory=dict)  # By assignment id: the roster's path below `.reglab`.
    columns: dict[str, str] = field(default_factory=dict)  # By assignment id: the column title in the LMS gradebook.
    dropped: list[str] = field(default_factory=list)  # The ids of the students whom every report omits.
    policies: dict[str, GradingPolicy] = field(default_factory=dict)  # By assignment id.
    rubric: list[RubricItem] = field(default_factory=list)
    exported_entry_count: int = 0  # The number of grade entries when marks.csv was last written.
    environment: GradingEnvironment | None = None  # Of the latest run that executed a notebook.
    simulated_files: list[str] = field(default_factory=list)  # The digest of each notebook that the demo wrote.
    part_id: str = ""  # Empty unless this is the store of a grader's part. It refers to a `PartRecord`.
    rubric_options: list[RubricOptions] = field(default_factory=list)
    rubric_changes: list[RubricChange] = field(default_factory=list)  # Oldest first.
    undone_actions: list[int] = field(default_factory=list)  # The number of each action that Undo has processed.
    original_ids: dict[str, str] = field(default_factory=dict)  # By a make-up's id: the assignment that it counts as.

    def record_batch(self, batch: int) -> None:
        """Record that the run with the number `batch` has ingested its submissions."""
        self.batch_count = batch

    def set_cell_timeout(self, seconds: float) -> None:
        """Make `seconds` the default of `--cell-timeout` for later runs."""
        self.cell_timeout = seconds

    def add_class_assignments(self, assignment_ids: Iterable[str]) -> None:
        """Record that the whole class is expected to submit each of `assignment_ids`."""
        self.class_assignments = sorted({*self.class_assignments, *assignment_ids})

    def set_roster(self, roster_file: str, assignment_ids: Iterable[str]) -> set[str]:
        """Use `roster_file` for `assignment_ids` and as the default. Return the keys whose roster changed."""
        changed_keys = {key for key in (DEFAULT_ROSTER_KEY, *assignment_ids) if self.rosters.get(key) != roster_file}
        self.rosters |= dict.fromkeys(changed_keys, roster_file)
        return changed_keys

    def set_column(self, assignment_id: str, title: str) -> None:
        """Export the grades of `assignment_id` to the LMS gradebook column `title`."""
        self.columns[assignment_id] = title

    def set_policy(self, assignment_id: str, policy: GradingPolicy) -> None:
        """Apply `policy` to late and missing work for `assignment_id`."""
        self.policies[assignment_id] = policy

    def add_makeup(self, makeup_id: str, original_id: str) -> None:
        """Make the assignment `makeup_id` count as `original_id`."""
        self.original_ids[makeup_id] = original_id

    def remove_makeup(self, makeup_id: str) -> None:
        """Undo `add_makeup` for `makeup_id`."""
        del self.original_ids[makeup_id]

    def list_makeup_ids(self, original_id: str) -> list[str]:
        """Return the sorted ids of the assignments that count as `original_id`."""
        return sorted(makeup_id for makeup_id in self.original_ids if self.original_ids[makeup_id] == original_id)

    def drop_students(self, student_ids: Iterable[str]) -> None:
        """Omit `student_ids` from every report."""
        self.dropped = sorted({*self.dropped, *student_ids})

    def restore_students(self, student_ids: Iterable[str]) -> None:
        """Undo `drop_students` for `student_ids`."""
        self.dropped = sorted(set(self.dropped) - set(student_ids))

    def update_dropped_ids(self, id_changes: Collection[tuple[str, str]]) -> None:
        """Keep the same students dropped after `id_changes`, which are simultaneous pairs of an old and a new id."""
        dropped_changes = [(old_id, new_id) for old_id, new_id in id_changes if old_id in self.dropped]
        new_ids_of_others = {new_id for old_id, new_id in id_changes if old_id not in self.dropped}
        # An old id stays dropped, since it may have other assignments, unless it now belongs to another student.
        self.restore_students(old_id for old_id, _ in dropped_changes if old_id in new_ids_of_others)
        self.drop_students(new_id for _, new_id in dropped_changes)

    def set_rubric(self, items: Iterable[RubricItem], options: Iterable[RubricOptions]) -> None:
        """Replace the rubric items and options of all assignments with `items` and `options`."""
        self.rubric = list(items)
        self.rubric_options = list(options)

    def record_actions(self, rubric_changes: Iterable[RubricChange], undone_actions: Iterable[int]) -> None:
        """Record all `rubric_changes` so far, and the numbers of all `undone_actions`."""
        self.rubric_changes = list(rubric_changes)
        self.undone_actions = sorted(undone_actions)

    def record_export(self, entry_count: int) -> None:
        """Record that marks.csv now reflects the first `entry_count` grade entries."""
        self.exported_entry_count = entry_count

    def record_environment(self, environment: GradingEnvironment) -> None:
        """Record the `environment` in which notebooks are being executed."""
        self.environment = environment
