"""An assignment between its original format and the master. A `cell_number` counts the original's cells from 1."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from autograder.errors import ReglabError


class SourceError(ReglabError):
    """An error in the cell `cell_number` of the original notebook, which stops the import."""

    def __init__(self, cell_number: int, message: str) -> None:
        super().__init__(f"cell {cell_number}: {message}")


@dataclass(frozen=True)
class Cell:
    """A cell of the original notebook, or a cell of the master that was derived from it."""

    cell_number: int
    cell_type: str
    source: str
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    outputs: list[dict[str, Any]] = field(default_factory=list)
    is_explanation: bool = False  # Whether only the solution notebook has it.

    @property
    def lines(self) -> list[str]:
        """The lines of `source`."""
        return self.source.split("\n")

    def create_error(self, message: str) -> SourceError:
        """Return an error with `message` about this cell."""
        return SourceError(self.cell_number, message)


@dataclass
class ImportedCase:
    """A test case: its code in `cell`, and the arguments of its `test_case(...)` call."""

    cell: Cell
    name: str = ""
    points: float | None = None  # None until the question's points have been distributed.
    hidden: bool = False
    compare_output: bool = True
    shared: bool = False
    partial_credit: bool = False
    success_message: str = ""
    failure_message: str = ""


@dataclass(frozen=True)
class ImportedResponse:
    """A manually graded answer: the arguments of its `written(...)` call."""

    name: str
    points: float
    rubric: str = ""
    model_answer: str = ""


@dataclass
class ImportedQuestion:
    """A question, which has either test `cases` or a `response`. The first of `cells` may be its prompt."""

    cell_number: int
    cells: list[Cell] = field(default_factory=list)
    cases: list[ImportedCase] = field(default_factory=list)
    response: ImportedResponse | None = None
    alias: str = ""
    all_or_nothing: bool = False


@dataclass(frozen=True, order=True)
class Notice:
    """Something that was not converted or was changed. `cell_number` is 0 if it concerns no single cell."""

    cell_number: int
    message: str


@dataclass
class ImportedAssignment:
    """The contents of the original notebook, with its configuration and the notices of its conversion."""

    format_name: str
    items: list[Cell | ImportedQuestion] = field(default_factory=list)
    seed: int | None = None
    seed_variable: str = ""
    stub: str = ""  # Replaces a solution region. It is empty for the default, `...`.
    declared_files: list[str] = field(default_factory=list)
    declared_grader_files: list[str] = field(default_factory=list)
    generated_files: list[str] = field(default_factory=list)  # Those that students create.
    distributes_directory: bool = False  # Whether students get the files beside the notebook.
    declared_requirements: list[str] = field(default_factory=list)
    requirement_files: list[str] = field(default_factory=lambda: ["requirements.txt", "environment.yml"])
    config_cell_number: int = 0
    notices: set[Notice] = field(default_factory=set)

    @property
    def questions(self) -> list[ImportedQuestion]:
        """The questions, in order."""
        return [item for item in self.items if isinstance(item, ImportedQuestion)]

    @property
    def cases(self) -> list[ImportedCase]:
        """The test cases of all questions, in order."""
        return [case for question in self.questions for case in question.cases]

    def iter_cells(self) -> Iterator[Cell]:
        """Yield every cell but those of the test cases."""
        for item in self.items:
            yield from item.cells if isinstance(item, ImportedQuestion) else [item]

    def add_notice(self, cell_number: int, message: str) -> None:
        """Record `message` about the cell `cell_number`."""
        self.notices.add(Notice(cell_number, message))

    def pop_trailing_markdown(self) -> list[Cell]:
        """Remove and return the last item if it is Markdown that students get, as the prompt of the next question."""
        match self.items:
            case [*_, Cell(cell_type="markdown", is_explanation=False) as cell]:
                self.items.pop()
                return [cell]
        return []
