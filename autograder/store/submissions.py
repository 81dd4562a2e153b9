"""The stored record of a submission: its author, its file, its content and the outcome of executing it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from autograder.autograde.result import AutogradeResult
from autograder.collect.display_id import DisplayId
from autograder.collect.submitted_file import IdentityHints
from autograder.labkit.i18n import LocalizedMessage
from autograder.labkit.notebook.free_response import FreeResponse
from autograder.labkit.notebook.reader import NotebookCell
from autograder.serialization import compute_digest

# Values of the `status` column. An unreadable file has the status of its `SubmissionError` instead.
GRADED = "graded"
NOT_RUN = "not-run"
GRADER_ERROR = "grader-error"
OUT_OF_TIME = "out-of-time"
WRONG_ASSIGNMENT = "wrong-assignment"
UNKNOWN_ASSIGNMENT = "unknown-assignment"
MISSING = "missing"
MADE_UP = "made-up"


@dataclass(frozen=True)
class GradingEnvironment:
    """When notebooks were executed, whether in the sandbox, and with which library `versions`."""

    timestamp: str
    is_sandboxed: bool
    versions: dict[str, str]


@dataclass(frozen=True)
class Attribution:
    """Which student a submission belongs to, and how that was decided."""

    student_id: str  # Refers to a `Student`. Change it with `ResultStore.move_submission`.
    initial_id: DisplayId  # The student for whom the submission was first stored.
    anonymous_id_seed: DisplayId  # An input of its response ids. It never changes, so neither do they.
    is_manually_assigned: bool = False  # True if the instructor chose the student, with `--give`.
    name_collision: str = ""  # The id of a student with an equal file name, who is treated as another person.


@dataclass(frozen=True)
class FileProvenance:
    """Where a submission was last read from."""

    file: str  # `file`, `path` and `parent_directory` are those of `SubmittedFile`.
    path: str
    parent_directory: str
    input_digest: str  # A digest of the input paths of the command.
    batch: int  # The number of the run that first read it, or that read it again in place of a newer version.
    inode: str = ""  # The inode number and modification time, which identify a file after a rename.
    is_simulated: bool = False  # True if the demo wrote the file.

    @property
    def location(self) -> tuple[str, str]:
        """A value that is equal for successive versions of one file."""
        return self.input_digest, self.file


@dataclass(frozen=True)
class SubmissionTiming:
    """When the same cells were submitted, according to the LMS. Times are in ISO 8601 format."""

    times: tuple[str, ...] = ()  # In ascending order. Empty if unknown.
    is_late: bool | None = None  # None if the download has no late labels.

    def add_time(self, time: str) -> "SubmissionTiming":
        """Return a copy that includes `time`. It replaces the same time without a zone, as format 2 may hold it."""
        naive_time = datetime.fromisoformat(time).replace(tzinfo=None).isoformat(" ")
        times = set(self.times) - {naive_time} | {time}
        return replace(self, times=tuple(sorted(times, key=parse_timestamp)))


@dataclass(frozen=True)
class SubmissionContent:
    """A summary of a submitted notebook. `ResultStore.load_cells` returns its cells."""

    digest: str = ""  # Of the cells without their outputs. Empty if the file is not a notebook of the course.
    output_digest: str = ""  # Of the saved outputs.
    language: str = "en"
    free_responses: dict[str, FreeResponse | None] = field(default_factory=dict)  # None if its cell was not found.


@dataclass(frozen=True)
class ExecutionOutcome:
    """The outcome of the latest attempt to execute and grade a submission."""

    status: str = NOT_RUN
    detail: LocalizedMessage | None = None  # The reason why there is no score.
    result: AutogradeResult | None = None
    execution_count: int = 0
    cell_timeout: float = 0.0  # The timeout that it was executed with, in seconds.
    installed_libraries: list[str] = field(default_factory=list)  # Installed, although an import from them failed.
    choice_names: list[str] | None = None  # The multiple-choice answers in `result`. None if a release omitted them.


@dataclass(eq=False)
class SubmissionRecord:
    """One distinct notebook, or one unreadable file, that a student submitted.

    Its parts are immutable. To change one, assign a new part and call `ResultStore.save_submission`.
    """

    submission_id: str
    assignment_id: str  # Empty if unknown.
    hints: IdentityHints
    attribution: Attribution
    provenance: FileProvenance
    timing: SubmissionTiming = field(default_factory=SubmissionTiming)
    content: SubmissionContent = field(default_factory=SubmissionContent)
    outcome: ExecutionOutcome = field(default_factory=ExecutionOutcome)
    candidate_assignments: list[str] = field(default_factory=list)  # Those that an unreadable file may be for.

    @property
    def student_id(self) -> str:
        """The id of the `Student` whom the submission belongs to."""
        return self.attribution.student_id

    @property
    def submitter_id(self) -> str:
        """The student id according to the download or the path. `student_id` may differ."""
        return self.hints.display_id.render()

    @property
    def anonymous_id_seed(self) -> str:
        """The text from which the ids of its free responses are computed."""
        return self.attribution.anonymous_id_seed.render()

    @property
    def submitted_at(self) -> str:
        """The earliest of its submission times, or "" if there is none."""
        return self.timing.times[0] if self.timing.times else ""

    @property
    def is_notebook(self) -> bool:
        """Whether the file was read as a notebook of the course."""
        return bool(self.content.digest)

    @property
    def is_pending(self) -> bool:
        """Whether it has no result only because execution has not yet completed."""
        return self.outcome.result is None and self.outcome.status in (NOT_RUN, GRADER_ERROR)

    @property
    def is_blank(self) -> bool:
        """Whether it has no free response, and no points other than those of multiple-choice answers."""
        if self.outcome.result is None or self.free_response_text:
            return False
        choice_names = self.outcome.choice_names or ()
        return not any(answer.points for answer in self.outcome.result.answers if answer.name not in choice_names)

    @property
    def free_response_text(self) -> str:
        """The concatenated text of its free-response cells."""
        return "".join(response.text for response in self.content.free_responses.values() if response)

    @property
    def error_text(self) -> str:
        """The reason why it has no result, in English."""
        detail = self.outcome.detail
        return detail.render_text("en") if detail else "Grading was interrupted. Grade again."

    def add_submission_time(self, time: str) -> None:
        """Record that the same cells were submitted at the ISO 8601 `time`."""
        self.timing = self.timing.add_time(time)


def compute_content_digest(cells: Sequence[NotebookCell]) -> str:
    """Return a digest of the type and source of `cells`. Submission ids depend on it, so it must not change."""
    return compute_digest([(cell.cell_type, cell.source) for cell in cells])


def parse_timestamp(time: str) -> float:
    """Return the POSIX timestamp of the ISO 8601 `time`, which is local if it has no zone."""
    return datetime.fromisoformat(time).timestamp()


def find_main_assignments(counts: Counter[str]) -> list[str]:
    """Return the assignment ids with more than half the highest of `counts`. The rest were submitted by mistake.

    >>> find_main_assignments(Counter(first=300, second=280, third=20))
    ['first', 'second']
    """
    max_count = max(counts.values(), default=0)
    return sorted(assignment_id for assignment_id, count in counts.items() if 2 * count > max_count)
