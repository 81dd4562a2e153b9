"""The options of the pipeline. The CLI imports this module at start-up, so it needs only the standard library."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.collect import StudentFrom


@dataclass(frozen=True, kw_only=True)
class PolicyOptions:
    """Changes to one assignment's `GradingPolicy`, whose field names these are. None keeps the stored value."""

    late_penalty_percent: float | None = None
    due: str | None = None  # "" removes the due time, so that the course platform's own late label applies.
    missing_zero: bool | None = None

    def get_changes(self) -> dict[str, float | str | bool]:
        """Return the fields that are not None, by name.

        >>> PolicyOptions(due="", missing_zero=False).get_changes()
        {'due': '', 'missing_zero': False}
        """
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class AssignmentOptions:
    """Settings that both `grade` and `report` accept, and that the results directory stores for later runs."""

    assignment: str | None = None  # An assignment id, or a unique prefix of one.
    roster: Path | None = None
    column: str | None = None  # The title of the assignment's column in the course platform's gradebook.
    policy: PolicyOptions = PolicyOptions()
    counts_as: str | None = None  # The id, or a prefix, of the assignment that this make-up replaces. "" undoes that.


@dataclass(frozen=True, kw_only=True)
class GradeOptions(AssignmentOptions):
    """The files that `grade` collects, and how it treats them."""

    input_paths: Sequence[Path] = ()  # If empty, only stored submissions are graded.
    student_from: "StudentFrom | None" = None
    update_lessons: bool = False  # Replace the stored lesson snapshots with the course's lessons, and regrade.
    is_simulated: bool = False  # The files are a demo class, which the next demo may delete.


@dataclass(frozen=True, kw_only=True)
class ReportOptions(AssignmentOptions):
    """The changes that `report` makes to stored results, without executing a notebook."""

    marks_files: Sequence[Path] = ()  # Merged after marks.csv.
    reassignments: Sequence[tuple[str, str]] = ()  # Pairs of a submitted file and the student that it belongs to.
    students_to_drop: Sequence[str] = ()
    students_to_restore: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class OutputOptions:
    """Options for writing the reports, which apply to one run only."""

    compare_with: Sequence[Path] = ()  # Earlier results directories to include in the similarity search.
    fail_under_percent: float | None = None
    junit_path: Path | None = None
    summary_path: Path | None = None


DEFAULT_OUTPUT_OPTIONS = OutputOptions()


@dataclass(frozen=True, kw_only=True)
class RunnerOptions:
    """How `grade` executes notebooks."""

    is_sandboxed: bool = True
    worker_count: int | None = None  # None starts one worker for each core.
    cell_timeout: float | None = None  # In seconds. None keeps the value of the previous run.
