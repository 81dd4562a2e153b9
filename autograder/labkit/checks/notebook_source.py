"""A notebook's code as it is graded, and how a location in it is shown to the student."""

from dataclasses import dataclass, field

from ..i18n import QUOTE, LocalizedMessage, create_message
from .models import SourceSpan
from .static_analysis import is_assigned_in_text

MAX_QUOTE_LENGTH = 200


@dataclass(frozen=True)
class NotebookSource:
    """The code of a notebook, and how it relates to the questions of an answer key."""

    cells: list[str]  # One for each cell, "" unless it is code. Checks are numbered as in the answer key.
    unasked_names: frozenset[str] = frozenset()  # Answers that this revision of the lesson does not ask for.
    absent_names: frozenset[str] = frozenset()  # Answers after its last question, which the student may have deleted.
    question_numbers: list[int] = field(default_factory=list)  # See `NotebookStructure.question_numbers`.
    text_cells: dict[int, str] = field(default_factory=dict)  # The student's Markdown and raw cells, by cell number.

    def find_text_cell(self, name: str) -> int:
        """Return the number of the first of `text_cells` whose code would assign `name`, or 0."""
        return next((number for number, text in self.text_cells.items() if is_assigned_in_text(name, text)), 0)

    def describe_text_cell(self, name: str) -> LocalizedMessage | None:
        """Return the advice to make a code cell of the text cell that assigns `name`, or None if there is none."""
        if not (cell_number := self.find_text_cell(name)):
            return None
        return create_message("error.text-cell", where=self.describe_location(cell_number), name=name)

    def get_question_number(self, cell_number: int) -> int:
        """Return the number of the question that the cell `cell_number` belongs to, or 0."""
        return self.question_numbers[cell_number - 1] if 0 < cell_number <= len(self.question_numbers) else 0

    def describe_location(self, cell_number: int, line_number: int = 0) -> LocalizedMessage:
        """Name a cell by its question, since notebooks display no cell numbers. A `line_number` of 0 is omitted."""
        question_number = self.get_question_number(cell_number)
        question = create_message("where", number=question_number) if question_number else create_message("where.top")
        return create_message("where.line", where=question, line=line_number) if line_number else question

    def describe_span(self, span: SourceSpan) -> LocalizedMessage:
        """Name the question and the line of `span`."""
        return self.describe_location(span.cell_number, span.line_number)

    def describe_origin(self, span: SourceSpan) -> LocalizedMessage:
        """Name the question and the line of `span` as a noun phrase, for use inside a sentence."""
        if question_number := self.get_question_number(span.cell_number):
            return create_message("origin", number=question_number, line=span.line_number)
        return create_message("origin.top", line=span.line_number)

    def get_line(self, span: SourceSpan) -> str:
        """Return the whole line of `span`, or "" if its cell has no such line."""
        lines = self.cells[span.cell_number - 1].split("\n")
        return "".join(lines[span.line_number - 1 : span.line_number])

    def quote_line(self, span: SourceSpan) -> LocalizedMessage:
        """Return the line of `span` without its indent. A long line is cut to `MAX_QUOTE_LENGTH` around the span."""
        line = self.get_line(span)
        indent = len(line) - len(line.lstrip())
        centered_offset = min(span.start - MAX_QUOTE_LENGTH // 2, len(line) - MAX_QUOTE_LENGTH)
        offset = max(indent, centered_offset)
        excerpt = line[offset : offset + MAX_QUOTE_LENGTH].rstrip()
        start, end = (max(0, min(column - offset, len(excerpt))) for column in (span.start, span.end))
        return create_message(QUOTE, code=excerpt, start=start, end=end)
