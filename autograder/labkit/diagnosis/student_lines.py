"""Tell the student-authored lines of a traced notebook from the starter code."""

import ast
from collections.abc import Collection, Iterable, Iterator

from ..checks.models import SourceSpan
from ..checks.placeholders import find_unfilled_placeholders
from .tracing import Trace, TracedStatement

SUBSTITUTION_CALL = "grader.substitute_answer("  # Starts the call that `repair.substitution_patch` inserts.


class StudentLines:
    """The notebook's `cells` as the student wrote them, before any patch. `starter_lines` were handed out.

    Patches preserve line numbers, so the methods also accept statements from the trace of a patched notebook.
    """

    def __init__(self, cells: list[str], starter_lines: Collection[str]) -> None:
        self._lines_by_cell = [cell.split("\n") for cell in cells]
        self._starter_lines = set(starter_lines)

    def get_line(self, location: SourceSpan) -> str:
        """Return the student's text of the line at `location`, or "" if its cell has no such line."""
        lines = self._lines_by_cell[location.cell_number - 1]
        return lines[location.line_number - 1] if 0 < location.line_number <= len(lines) else ""

    def is_student_authored(self, location: SourceSpan) -> bool:
        """Return True unless the line at `location` is blank, a starter line or a call of `grader`."""
        line = self.get_line(location).strip()
        return bool(line) and line not in self._starter_lines and not line.startswith("grader.")

    def is_student_authored_at(self, statement: TracedStatement, offset: int) -> bool:
        """Return True if the line at `offset` in the cell is student-authored, and `statement` is in the notebook."""
        is_inserted = is_substitution(statement) or statement.is_synthetic
        return not is_inserted and self.is_student_authored(get_location(statement, offset))

    def get_nodes(self, statement: TracedStatement) -> list[ast.stmt]:
        """Return the student-authored statement nodes of `statement`, at any depth, sorted by line.

        Imports, docstrings and `def` nodes compute nothing, and are omitted. A function's body is included.
        """
        if statement.node is None:
            return []
        nodes = [
            node
            for node in ast.walk(statement.node)
            if isinstance(node, ast.stmt)
            and not isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom)
            and not _is_bare_literal(node)
            and self.is_student_authored_at(statement, statement.get_span(node)[0])
        ]
        return sorted(nodes, key=lambda node: node.lineno)

    def walk_nodes(self, statement: TracedStatement) -> Iterator[ast.AST]:
        """Yield each node of `get_nodes(statement)` and all of its descendants."""
        for node in self.get_nodes(statement):
            yield from ast.walk(node)

    def find_placeholders(self, statement: TracedStatement) -> list[ast.stmt]:
        """Return the `...` placeholders in `statement` that no student-authored statement supersedes."""
        if statement.node is None:
            return []

        def is_student_node(node: ast.stmt) -> bool:
            return self.is_student_authored(SourceSpan(statement.cell_number, node.lineno))

        return list(find_unfilled_placeholders(statement.node, is_student_node))

    def get_backward_slice(self, trace: Trace, answer_name: str) -> list[TracedStatement]:
        """Return the statements that `answer_name` depends on, and that have student-authored code or do not parse."""
        statements = trace.get_backward_slice(answer_name)
        return [statement for statement in statements if statement.node is None or self.get_nodes(statement)]

    def get_highlighted_span(self, statement: TracedStatement, start: int, end: int) -> SourceSpan:
        """Return the line of the cell offset `start`, with the columns from there to `end` or to the line's end.

        If a patch has changed the line, the columns would not match the student's text, and are omitted.
        """
        location = get_location(statement, start)
        line_start = statement.source.rfind("\n", 0, start) + 1
        student_line = self.get_line(location)
        student_code = student_line.partition("#")[0].rstrip()
        if not statement.source.startswith(student_code, line_start):
            return location
        end_column = max(end, start + 1) - line_start  # An insertion highlights one character.
        return SourceSpan(
            location.cell_number, location.line_number, start - line_start, min(end_column, len(student_line))
        )


def is_substitution(statement: TracedStatement) -> bool:
    """Return True if `statement` was inserted to give an answer its expected value."""
    return SUBSTITUTION_CALL in statement.source[slice(*statement.extent)]


def get_location(statement: TracedStatement, offset: int) -> SourceSpan:
    """Return the line that has the character at `offset` in the cell of `statement`."""
    return SourceSpan(statement.cell_number, statement.get_line_number(offset))


def sort_locations(locations: Iterable[SourceSpan]) -> tuple[SourceSpan, ...]:
    """Return `locations` by cell number and line number."""
    return tuple(sorted(locations, key=lambda location: (location.cell_number, location.line_number)))


def _is_bare_literal(node: ast.stmt) -> bool:
    """Return True for a statement that is only a literal, such as a docstring, unless it is the placeholder `...`."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and node.value.value is not ...
