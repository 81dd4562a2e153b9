"""Tell which of a lesson's variables are the student's work, and which starter statements build the rest."""

import ast
from collections.abc import Iterable, Sequence
from functools import cache

from autograder.course.lesson import Block
from autograder.course.markers import parse_code, parse_marked_lines
from autograder.labkit.diagnosis.def_use import DefUse, analyze_statement

UNCONDITIONAL_STATEMENT_TYPES = (ast.Assign, ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class VariableOrigins:
    """The variables of a notebook after the code of `blocks` has run."""

    def __init__(self, blocks: Iterable[Block]) -> None:
        # For each variable that depends on the student's work: the variables of solution lines that it comes from.
        self.subjects_by_name: dict[str, set[str]] = {}
        self.starter_statements: list[ast.stmt] = []  # Those that depend on none of these variables, and all imports.
        self._assigned_names: list[str] = []  # By solution lines, in order.
        self._imported_names: set[str] = set()
        for block in blocks:
            if block.role in ("provided", "solution"):
                for statement, def_use, is_solution in _analyze_cell(block.source):
                    self._add_statement(statement, def_use, is_solution=is_solution)

    def find_subjects(self, statements: Sequence[ast.stmt]) -> tuple[str, ...]:
        """Return the variables of solution lines that `statements` depend on, the most recently assigned first."""
        _, free_names = slice_statements(statements, None)
        subjects = {subject for name in free_names for subject in self.subjects_by_name.get(name, ())}
        return tuple(name for name in dict.fromkeys(reversed(self._assigned_names)) if name in subjects)

    def _add_statement(self, statement: ast.stmt, def_use: DefUse, *, is_solution: bool) -> None:
        is_import = isinstance(statement, ast.Import | ast.ImportFrom)
        if is_import:
            self._imported_names |= def_use.assigns
        read_names = def_use.reads | def_use.deferred_reads
        inherited_subjects = {subject for name in read_names for subject in self.subjects_by_name.get(name, ())}
        if is_import or not (is_solution or inherited_subjects):
            self.starter_statements.append(statement)
            for name in def_use.assigns:
                self.subjects_by_name.pop(name, None)
            return
        # A module is not the student's work, even if a solution line seeds it.
        for name in sorted((def_use.assigns | def_use.mutates) - self._imported_names):
            self.subjects_by_name[name] = {name} if is_solution else inherited_subjects
            if is_solution:
                self._assigned_names.append(name)


@cache  # Each test cell and each function answer needs the analysis of all the cells above it.
def _analyze_cell(source: str) -> tuple[tuple[ast.stmt, DefUse, bool], ...]:
    """Return each statement of `source`, its variables, and whether it has a solution line. None may be mutated."""
    private_line_numbers = {line.line_index + 1 for line in parse_marked_lines(source) if line.is_private}
    statements = []
    for statement in parse_code(source).body:
        line_numbers = range(statement.lineno, (statement.end_lineno or 0) + 1)
        statements.append((statement, analyze_statement(statement), not private_line_numbers.isdisjoint(line_numbers)))
    return tuple(statements)


def slice_statements(statements: Sequence[ast.stmt], names: set[str] | None) -> tuple[list[ast.stmt], set[str]]:
    """Return those of `statements` that build the variables `names`, and the variables that must exist before them.

    If `names` is None, all of `statements` are selected.

    >>> selected, free_names = slice_statements(ast.parse("a = [k]; b = 2; a.append(1)").body, {"a"})
    >>> [ast.unparse(statement) for statement in selected], free_names
    (['a = [k]', 'a.append(1)'], {'k'})
    """
    selected_statements, needed_names = [], set(names or ())
    for statement in reversed(statements):
        def_use = analyze_statement(statement)
        is_star_import = isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*"
        if names is None or needed_names & (def_use.assigns | def_use.mutates) or (is_star_import and needed_names):
            selected_statements.append(statement)
            if isinstance(statement, UNCONDITIONAL_STATEMENT_TYPES):
                needed_names -= def_use.assigns
            needed_names |= def_use.reads | def_use.deferred_reads
    return selected_statements[::-1], needed_names
