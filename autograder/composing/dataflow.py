"""Which statements of a master each statement, and each name in its text, depends on."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from autograder.composing.identifiers import find_code_names
from autograder.composing.outline import Outline, SourceCell
from autograder.course.markers import parse_code, parse_marked_lines, remove_private_lines
from autograder.course.variable_origins import UNCONDITIONAL_STATEMENT_TYPES
from autograder.labkit.diagnosis.def_use import DefUse, add_deferred_reads, analyze_statement, analyze_unparsable_cell

CODE_ROLES = ("provided", "figure", "solution", "explanation-code", "test")
# Two names that no variable can have.
RANDOM_STATE = "the random state"  # Of `random` and `numpy.random`.
STAR_IMPORTS = "an import"
GLOBAL_SEED_PATTERN = re.compile(r"\brandom\.seed\(")
GLOBAL_DRAW_PATTERN = re.compile(r"\brandom\.(?!default_rng|seed)[a-z]\w*\(|\.(?:sample|rvs)\((?!.*random_state)")
GENERATOR_PATTERN = re.compile(r"\b(?:default_rng|RandomState|Random|Generator)\([^()]*\)$")


@dataclass(eq=False)
class Statement:
    """A top-level statement of `cell`."""

    cell: SourceCell
    line_indexes: range
    code: str
    def_use: DefUse
    is_private: bool  # Whether any of it is blanked for students.
    is_import: bool = False
    dependencies: dict["Statement", str] = field(default_factory=dict)  # With the variable that each one provides.


@dataclass
class Scope:
    """The variables at one position of a notebook."""

    writers: dict[str, tuple[Statement, ...]] = field(default_factory=dict)  # The statements behind each value.
    deferred_reads: dict[str, set[str]] = field(default_factory=dict)  # By function name.

    def copy(self) -> "Scope":
        """Return a scope that later statements do not change."""
        return Scope(dict(self.writers), dict(self.deferred_reads))

    def find_writers(self, names: Iterable[str]) -> dict[Statement, str]:
        """Return the statements that give `names` their values, each with its variable."""
        return {
            statement: name
            for name in sorted(add_deferred_reads(set(names), self.deferred_reads), reverse=True)
            for statement in self.writers.get(name, self.writers.get(STAR_IMPORTS, ()))
        }

    def add_statement(self, statement: Statement, *, is_unconditional: bool) -> None:
        """Record the variables that `statement` assigns and mutates."""
        def_use = statement.def_use
        for name in def_use.assigns | def_use.mutates:
            earlier_writers = self.writers.get(name, ())
            if name in def_use.assigns:
                self.deferred_reads[name] = def_use.deferred_reads
                earlier_writers = () if is_unconditional else earlier_writers
            elif statement.cell.question and earlier_writers and earlier_writers[0].is_import:
                continue  # A question that configures a module is no prerequisite of the module's other users.
            self.writers[name] = (*earlier_writers, statement)


@dataclass
class Dataflow:
    """The `statements` of each cell, the scope before it, and the variables that students see it assign."""

    statements: dict[SourceCell, list[Statement]] = field(default_factory=dict)
    scopes: dict[SourceCell, Scope] = field(default_factory=dict)
    visible_names: dict[SourceCell, set[str]] = field(default_factory=dict)


@cache
def analyze_dataflow(outline: Outline) -> Dataflow:
    """Return the dependencies among the cells of `outline`."""
    dataflow, lesson = Dataflow(), outline.lesson
    student_scope, solution_scope = Scope(), Scope()  # Only the solution notebook runs the explanations.
    for cell in outline.cells:
        if lesson.seed is not None and not lesson.seed_variable:  # Each cell is seeded anew.
            student_scope.writers.pop(RANDOM_STATE, None)
            solution_scope.writers.pop(RANDOM_STATE, None)
        scopes = [solution_scope] if cell.is_explanation else [student_scope, solution_scope]
        dataflow.scopes[cell] = scopes[0].copy()
        if cell.role == "test":  # Its variables are its own.
            scopes = [student_scope.copy()]
        dataflow.statements[cell] = []
        for statement, is_unconditional in _iter_statements(cell):
            _add_random_state(statement, scopes[0])
            def_use = statement.def_use
            statement.dependencies = scopes[0].find_writers(def_use.reads | def_use.deferred_reads)
            for scope in scopes:
                scope.add_statement(statement, is_unconditional=is_unconditional)
            dataflow.statements[cell].append(statement)
        dataflow.visible_names[cell] = _find_visible_names(cell, dataflow.statements[cell])
    return dataflow


def _iter_statements(cell: SourceCell) -> Iterator[tuple[Statement, bool]]:
    """Yield each statement of `cell`, and whether it always replaces the values that it assigns."""
    if cell.role not in CODE_ROLES:
        return
    lines = parse_marked_lines(cell.source)
    nodes = parse_code(cell.source).body
    if not nodes:
        code = "\n".join(line.text for line in lines if not line.text.lstrip().startswith("#"))
        yield Statement(cell, range(len(lines)), code, analyze_unparsable_cell(code), cell.role == "solution"), False
    for node in nodes:
        first_line_number = min(child.lineno for child in [node, *getattr(node, "decorator_list", [])])
        line_indexes = range(first_line_number - 1, node.end_lineno or node.lineno)
        def_use = analyze_statement(node)
        if isinstance(node, ast.Pass):  # A magic, such as `%time x = f(y)`.
            def_use = analyze_unparsable_cell(re.sub(r"^%+\w+ *", "", lines[line_indexes[0]].code))
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            def_use.mutates.add(STAR_IMPORTS)
        is_private = any(lines[index].is_private or lines[index].marker for index in line_indexes)
        is_import = isinstance(node, ast.Import | ast.ImportFrom)
        statement = Statement(cell, line_indexes, ast.unparse(node), def_use, is_private, is_import)
        yield statement, isinstance(node, UNCONDITIONAL_STATEMENT_TYPES) or RANDOM_STATE in def_use.assigns


def _add_random_state(statement: Statement, scope: Scope) -> None:
    """Record in `statement` that a draw from a seeded generator changes what later draws give."""
    def_use = statement.def_use
    read_names = add_deferred_reads(def_use.reads, scope.deferred_reads)
    if GLOBAL_SEED_PATTERN.search(statement.code):
        def_use.assigns.add(RANDOM_STATE)
    elif GLOBAL_DRAW_PATTERN.search(statement.code) and statement.code.startswith("def "):
        def_use.deferred_reads.add(RANDOM_STATE)
    elif RANDOM_STATE in scope.writers and (RANDOM_STATE in read_names or GLOBAL_DRAW_PATTERN.search(statement.code)):
        def_use.reads.add(RANDOM_STATE)
        def_use.mutates.add(RANDOM_STATE)
    for name in read_names & scope.writers.keys():
        if GENERATOR_PATTERN.search(scope.writers[name][0].code):
            def_use.mutates.add(name)


def _find_visible_names(cell: SourceCell, statements: list[Statement]) -> set[str]:
    assigned_names = {name for statement in statements for name in statement.def_use.assigns}
    answer_names = cell.question.answer_names if cell.question else []
    return assigned_names & {*find_code_names(remove_private_lines(cell.source)), *answer_names}
