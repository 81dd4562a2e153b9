"""Reaching definitions for a sequence of executed cells: a saved notebook's, or the history of a live kernel.

The analysis is static. Of each execution it needs only the source, and the line at which it stopped.
"""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..checks.placeholders import find_unfilled_placeholders, is_placeholder
from ..checks.static_analysis import MAX_PARSED_CELL_LENGTH, parse_statements
from ..diagnosis.def_use import DefUse, add_deferred_reads, analyze_statement, analyze_unparsable_cell
from .structure import CHECK_CALL_PATTERN

# The magics that execute the code after them in the notebook's namespace.
WRAPPING_MAGIC_PATTERN = re.compile(r"^%%(?:time|capture)\b.*|^%time +", re.MULTILINE)
MAGIC_LINE_PATTERN = re.compile(r"^([ \t]*+)[%!].*", re.MULTILINE)


@dataclass(eq=False)
class CellExecution:
    """One execution of a cell. Two executions of the same source are distinct."""

    source: str
    error_line_number: int | None = None  # The top-level line at which it stopped, or None if it completed.
    error: str = ""  # The type and the message of the exception.
    cell_id: str = ""  # Equal for all executions of one cell. It is "" if the front end sends none.

    @cached_property
    def parsed_statements(self) -> list[tuple[ast.stmt | None, DefUse]]:
        """Each top-level statement with its variables. A cell that does not parse is one statement without a node."""
        nodes = None
        if len(self.source) <= MAX_PARSED_CELL_LENGTH:
            source = WRAPPING_MAGIC_PATTERN.sub("", self.source)
            nodes = parse_statements(source)
            if nodes is None:
                nodes = parse_statements(MAGIC_LINE_PATTERN.sub(r"\1pass", source))
        if nodes is None:
            def_use = analyze_unparsable_cell(self.source[:MAX_PARSED_CELL_LENGTH])
            def_use.reads -= def_use.assigns  # Or the cell would depend on its own earlier versions.
            return [(None, def_use)]
        return [(node, analyze_statement(node)) for node in nodes]

    @cached_property
    def assigned_names(self) -> set[str]:
        """The variables that the cell assigns if it completes."""
        return {name for _, def_use in self.parsed_statements for name in def_use.assigns}

    @cached_property
    def lines(self) -> list[str]:
        """The lines of `source`."""
        return self.source.split("\n")

    @cached_property
    def completed_source(self) -> str:
        """The source of the statements that completed."""
        if self.error_line_number is None:
            return self.source
        nodes = (node for node, _ in self.parsed_statements if node)
        end_line_numbers = (node.end_lineno or 0 for node in nodes)
        line_count = max((number for number in end_line_numbers if number < self.error_line_number), default=0)
        return "\n".join(self.lines[:line_count])

    @property
    def is_interrupted(self) -> bool:
        """Whether the student stopped the execution."""
        return self.error.startswith("KeyboardInterrupt")

    def is_same_cell(self, other: "CellExecution") -> bool:
        """Return True if `other` ran this cell. Without cell ids, the cells must assign the same variables."""
        if self.cell_id and other.cell_id:
            return self.cell_id == other.cell_id
        return self.assigned_names == other.assigned_names


@dataclass(eq=False, repr=False)
class ExecutedStatement:
    """A top-level statement of one execution of a cell."""

    execution: CellExecution
    node: ast.stmt | None  # None stands for a whole cell that does not parse.
    def_use: DefUse
    index: int  # In the chronological order of all statements.
    inputs: "dict[str, ExecutedStatement | None]"  # The definition of each name that it read. None if undefined.
    previous_definitions: "dict[str, ExecutedStatement]"  # Of the names that it assigns.
    # The statement of its cell that raised an exception, if that is this one or an earlier one.
    failed_statement: "ExecutedStatement | None" = None

    @property
    def is_completed(self) -> bool:
        """Whether the statement ran to its end."""
        return self.failed_statement is None

    @property
    def is_failed_loop(self) -> bool:
        """Whether it is a loop that raised an exception, so that its first iterations may have changed variables."""
        return self.failed_statement is self and isinstance(self.node, ast.For | ast.While)

    @property
    def is_placeholder(self) -> bool:
        """Whether the statement is `name = ...`."""
        return self.node is not None and is_placeholder(self.node)

    @property
    def line_number(self) -> int:
        """The first line of the statement in its cell."""
        return self.node.lineno if self.node else 1

    @property
    def dependencies(self) -> "list[ExecutedStatement]":
        """The definitions of its inputs, and the statement that kept it from running."""
        statements = [*self.inputs.values(), self.failed_statement]
        return [statement for statement in statements if statement and statement is not self]


@dataclass
class DataflowGraph:
    """The statements of `executions`, which are in chronological order, each linked to the definitions that it read.

    A statement that did not complete leaves a variable's value in place. So it is the definition only of a variable
    that had no value, whose absence it then explains.
    """

    executions: Sequence[CellExecution]
    starter_lines: Collection[str]
    statements: dict[CellExecution, list[ExecutedStatement]] = field(default_factory=dict, init=False)
    definitions: dict[str, ExecutedStatement] = field(default_factory=dict, init=False)  # After the last execution.
    # The latest statement that assigns or mutates each name, whether or not it completed.
    assignments: dict[str, ExecutedStatement] = field(default_factory=dict, init=False)
    # For each question, such as "q1": its last check, and `definitions` at that time.
    last_checks: dict[str, tuple[ExecutedStatement, dict[str, ExecutedStatement]]] = field(
        default_factory=dict, init=False
    )

    def __post_init__(self) -> None:
        self.starter_lines = set(self.starter_lines)
        self._deferred_reads: dict[str, set[str]] = {}  # The names that each function reads when it is called.
        self._aliases: dict[str, set[str]] = {}  # For `a = b`, maps a to {b}.
        self._cell_ids: set[str] = set()  # Of the executions so far.
        self._statement_count = 0
        for execution in self.executions:
            self._add_execution(execution)

    def is_student_authored(self, statement: ExecutedStatement) -> bool:
        """Return True if `statement` has a line, at any depth, that is neither starter code nor a placeholder."""
        if statement.node is None:
            return True
        nodes = (node for node in ast.walk(statement.node) if isinstance(node, ast.stmt))
        return any(self._is_student_node(statement, node) and not is_placeholder(node) for node in nodes)

    def find_placeholder(self, statement: ExecutedStatement) -> ast.stmt | None:
        """Return the first `...` in `statement` that the student's code does not supersede."""
        if statement.node is None:
            return None
        placeholders = find_unfilled_placeholders(statement.node, lambda node: self._is_student_node(statement, node))
        return next(placeholders, None)

    def _is_student_node(self, statement: ExecutedStatement, node: ast.stmt) -> bool:
        line = "".join(statement.execution.lines[node.lineno - 1 : node.lineno])
        return line.strip() not in self.starter_lines

    def _add_execution(self, execution: CellExecution) -> None:
        if execution.cell_id and execution.cell_id in self._cell_ids:
            self._retract_failed_assignments(execution.cell_id)
        self._cell_ids.add(execution.cell_id)
        statements = self.statements[execution] = []
        failed_statement = None
        for node, def_use in execution.parsed_statements:
            read_names = add_deferred_reads(def_use.reads, self._deferred_reads)
            read_names |= add_deferred_reads(def_use.mutates, self._aliases) - def_use.assigns
            statement = ExecutedStatement(
                execution,
                node,
                def_use,
                self._statement_count,
                inputs={name: self.definitions.get(name) for name in sorted(read_names)},
                previous_definitions={
                    name: self.definitions[name] for name in def_use.assigns if name in self.definitions
                },
            )
            self._statement_count += 1
            error_line_number = execution.error_line_number
            if error_line_number is not None and (node is None or (node.end_lineno or 0) >= error_line_number):
                failed_statement = statement.failed_statement = failed_statement or statement
            statements.append(statement)
            self._record_definitions(statement)
            self._record_checks(statement)

    def _retract_failed_assignments(self, cell_id: str) -> None:
        """Forget the assignments that the last execution of `cell_id` did not complete, since it is run again."""
        for name, statement in list(self.assignments.items()):
            if statement.is_completed or statement.execution.cell_id != cell_id or statement.is_failed_loop:
                continue
            definition = self.definitions.pop(name, None)
            if definition is statement:
                definition = statement.previous_definitions.get(name)
            del self.assignments[name]
            if definition:
                self.assignments[name] = self.definitions[name] = definition

    def _record_definitions(self, statement: ExecutedStatement) -> None:
        def_use, node = statement.def_use, statement.node
        if isinstance(node, ast.Delete) and statement.is_completed:
            for name in def_use.assigns:
                self.definitions.pop(name, None)
                self.assignments.pop(name, None)
            def_use = DefUse(mutates=def_use.mutates)
        written_names = def_use.assigns | add_deferred_reads(def_use.mutates, self._aliases)
        self.assignments |= dict.fromkeys(written_names, statement)
        if statement.is_failed_loop:
            statement.inputs |= statement.previous_definitions
        elif not statement.is_completed:
            for name in def_use.assigns:
                previous = self.definitions.get(name)
                if previous is None or previous.is_placeholder or not previous.is_completed:
                    self.definitions[name] = statement
            return
        self.definitions |= dict.fromkeys(written_names, statement)
        self._deferred_reads |= dict.fromkeys(def_use.assigns, def_use.deferred_reads)
        for name in def_use.assigns:
            self._aliases.pop(name, None)
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Name):
            self._aliases |= {name: {node.value.id} for name in def_use.assigns}

    def _record_checks(self, statement: ExecutedStatement) -> None:
        if statement.node and statement.is_completed and "grader" in statement.def_use.reads:
            source = "\n".join(statement.execution.lines[statement.node.lineno - 1 : statement.node.end_lineno])
            for call in CHECK_CALL_PATTERN.finditer(source):
                self.last_checks[f"q{call[1]}"] = statement, dict(self.definitions)


def compute_backward_slice(statements: Iterable[ExecutedStatement]) -> list[ExecutedStatement]:
    """Return `statements` and all that they depend on, in chronological order."""
    visited, pending = set[ExecutedStatement](), list(statements)
    while pending:
        statement = pending.pop()
        if statement not in visited:
            visited.add(statement)
            pending += statement.dependencies
    return sorted(visited, key=lambda statement: statement.index)


def iter_earlier_definitions(statement: ExecutedStatement, name: str) -> Iterator[ExecutedStatement]:
    """Yield, latest first, the definitions of `name` that were replaced up to and including by `statement`."""
    while previous := statement.previous_definitions.get(name):
        yield previous
        statement = previous
