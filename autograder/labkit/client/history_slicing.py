"""Compute backward slices of a live kernel's history: the executed code that its current answers came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from ..checks.answer_key import AnswerKey
from ..checks.copied_numbers import find_copied_literals
from ..checks.models import SourceSpan
from ..checks.notebook_source import NotebookSource
from ..notebook.dataflow import CellExecution, DataflowGraph, ExecutedStatement, compute_backward_slice
from ..notebook.notebook_file import NotebookFile
from ..notebook.structure import NotebookStructure, fill_from_next_question, find_checked_question_number


class HistorySlicer:
    """Traces the answers of `answer_key` back through `executions`, which are in chronological order.

    `find_notebook` returns the saved notebook, or None. It is called only when a message needs that file.
    """

    def __init__(
        self,
        executions: Sequence[CellExecution],
        answer_key: AnswerKey,
        find_notebook: Callable[[], NotebookFile | None],
    ) -> None:
        self.executions = [execution for execution in executions if "labkit.start(" not in execution.source]
        self.answer_key = answer_key
        self.graph = DataflowGraph(self.executions, answer_key.starter_lines)
        self._find_notebook = find_notebook

    @cached_property
    def saved_notebook(self) -> NotebookFile | None:
        """The notebook as last saved. It may be older than the executed code."""
        return self._find_notebook()

    def get_definition(self, name: str) -> ExecutedStatement | None:
        """Return the statement that gave `name` its value, or the one that failed when that cell was run again."""
        definition, assignment = self.graph.definitions.get(name), self.graph.assignments.get(name)
        if definition and assignment and not assignment.execution.is_same_cell(definition.execution):
            return definition
        return assignment

    def get_backward_slice(self, name: str) -> list[ExecutedStatement]:
        """Return the statements that the answer `name` depends on, in chronological order."""
        definition = self.get_definition(name)
        return compute_backward_slice([definition]) if definition else []

    def has_placeholder(self, name: str) -> bool:
        """Return True if the code that the answer `name` depends on still has a `...` placeholder."""
        return any(map(self.graph.find_placeholder, self.get_backward_slice(name)))

    def get_question_number(self, execution: CellExecution) -> int:
        """Return the number of the question that `execution` belongs to, or 0 if that is unknown or there is none."""
        if saved_number := self.saved_question_numbers.get(execution.source.strip()):
            return saved_number
        for name, spec in self.answer_key.answers.items():
            if not execution.assigned_names.isdisjoint(spec.probe.subjects[:1] if spec.probe else [name]):
                return spec.question_number
        return find_checked_question_number(execution.source)

    def find_copied_literal(self, name: str, current_question: str) -> tuple[NotebookSource, SourceSpan] | None:
        """Return the cell and span of a student's number behind the answer `name` that looks copied from an output."""
        definition = self.graph.definitions.get(name)
        for statement in reversed(compute_backward_slice([definition] if definition else [])):
            # A statement that only changes a table may concern another column than the answer reads.
            if statement.node is None or not statement.def_use.assigns:
                continue
            for literal in find_copied_literals(statement.node):
                line = "".join(statement.execution.lines[literal.lineno - 1 : literal.lineno])
                if literal.value not in self.answer_key.given_numbers and line.strip() not in self.graph.starter_lines:
                    # The parser counts UTF-8 bytes, and a span counts characters.
                    offsets = literal.col_offset, literal.end_col_offset
                    start, end = (len(line.encode()[:offset].decode(errors="ignore")) for offset in offsets)
                    source = self.build_source([statement.execution], current_question)
                    return source, SourceSpan(1, literal.lineno, start, end)
        return None

    def build_notebook_slice(self, question: str) -> NotebookSource:
        """Return the executed cells that reproduce the answers of `question` and of all earlier questions.

        The starter code's variables are included too, since any of them may be the one that the student should have
        used. The last cell is the check of `question`, which overrides any earlier check in the other cells.
        """
        questions = list(self.answer_key.questions)
        roots = [*map(self.get_definition, self.answer_key.get_variable_names(question))]
        roots += map(self.graph.definitions.get, self._find_starter_variables())
        for earlier_question in questions[: questions.index(question)]:
            roots += self._get_checked_statements(earlier_question)
        executions = self._find_cell_slice(filter(None, roots))
        return self.build_source([*executions, CellExecution(f'grader.check("{question}")')], question)

    def build_source(self, executions: Sequence[CellExecution], current_question: str) -> NotebookSource:
        """Return `executions` as a notebook. An interrupted statement is omitted, since it may never end.

        A cell of an unknown question belongs to the next question that the history identifies, as in
        `NotebookStructure` for a notebook without prompts, and after the last such cell to `current_question`.
        """
        current_number = int(current_question.removeprefix("q"))
        numbers = fill_from_next_question([*map(self.get_question_number, self.executions), current_number])
        numbers_by_execution = dict(zip(self.executions, numbers, strict=False))
        return NotebookSource(
            [execution.completed_source if execution.is_interrupted else execution.source for execution in executions],
            question_numbers=[
                self.saved_question_numbers.get(
                    execution.source.strip(), numbers_by_execution.get(execution, current_number)
                )
                for execution in executions
            ],
        )

    @cached_property
    def saved_question_numbers(self) -> dict[str, int]:
        """The question number of each cell of the saved notebook, by its stripped source."""
        cells = self.saved_notebook.cells if self.saved_notebook else ()
        numbers = NotebookStructure(cells).question_numbers
        return {cell.code.strip(): number for cell, number in zip(cells, numbers, strict=True)}

    def _get_checked_statements(self, question: str) -> list[ExecutedStatement | None]:
        """Return the last check of `question` with the definitions of its answers, since a later cell may reuse a name.

        If it was not checked, or one of those cells has run again since, return the current definitions instead.
        """
        names = self.answer_key.get_variable_names(question)
        current_definitions = [self.graph.definitions.get(name) for name in names]
        if question not in self.graph.last_checks:
            return current_definitions
        check, definitions = self.graph.last_checks[question]
        checked_definitions = [definitions.get(name) for name in names]
        for checked, current in zip(checked_definitions, current_definitions, strict=True):
            if (
                current
                and current is not checked
                and (not checked or current.execution.is_same_cell(checked.execution))
            ):
                return current_definitions
        return [check, *checked_definitions]

    def _find_starter_variables(self) -> Iterator[str]:
        """Yield the names assigned by executed cells that begin with a starter line and draw no figure."""
        for execution in self.executions:
            if "plt." not in execution.source and execution.lines[0].strip() in self.graph.starter_lines:
                yield from execution.assigned_names - self.answer_key.answers.keys()

    def _find_cell_slice(self, roots: Iterable[ExecutedStatement]) -> list[CellExecution]:
        """Return the executions behind `roots`. Whole cells are executed again, so each statement needs its inputs."""
        selected_executions, pending_statements = set(), list(roots)
        while pending_statements:
            execution = pending_statements.pop().execution
            if execution not in selected_executions:
                selected_executions.add(execution)
                for statement in self.graph.statements[execution]:
                    pending_statements += statement.dependencies
        return [execution for execution in self.executions if execution in selected_executions]
