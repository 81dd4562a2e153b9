"""Navigate the traced code behind a wrong answer: its syntax tree, its values, and where each variable was assigned."""

import ast
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ....checks.models import Finding
from ...def_use import get_called_name
from ...tracing import MAX_STATEMENT_LENGTH, TracedStatement
from ..context import EvidenceContext, Observation

CHECK_CALL = "grader.check("  # It ends a question.
LOOP_TYPES = (ast.For, ast.While)
COMPREHENSION_TYPES = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Site:
    """The syntax `node` in the top-level `statement`. `parent` is the site of the node that contains it."""

    statement: TracedStatement
    node: Any
    parent: "Site | None" = field(default=None, compare=False, repr=False)

    @property
    def code(self) -> str:
        """The normalized source of `node`."""
        return ast.unparse(self.node)

    @property
    def position(self) -> tuple[int, int, int]:
        """A key that sorts sites in the order of the notebook."""
        return self.statement.index, self.node.lineno, self.node.col_offset

    @property
    def called_name(self) -> str:
        """The name of the function or method if `node` is a call, or else ""."""
        return get_called_name(self.node) if isinstance(self.node, ast.Call) else ""

    @property
    def has_run(self) -> bool:
        """Whether an expression in `node` was evaluated."""
        return any(id(node) in self.statement.first_values for node in ast.walk(self.node))

    @property
    def is_global_read(self) -> bool:
        """Whether `node` is a global variable that was evaluated."""
        local_variables = self.statement.scopes.get(id(self.node))
        return isinstance(self.node, ast.Name) and local_variables is not None and self.node.id not in local_variables

    def get_value(self, node: ast.AST | None = None) -> Any:
        """Return the first value of `node`, by default of this site's, or None if it was not recorded.

        A global variable in a simple statement gives its snapshot, which later code cannot have mutated.
        """
        node, statement = node or self.node, self.statement
        if isinstance(node, ast.Constant):
            return node.value
        is_simple = isinstance(statement.node, ast.Assign | ast.AugAssign | ast.Expr)
        if is_simple and isinstance(node, ast.Name) and node.id not in statement.scopes.get(id(node), {}):
            return statement.before.get(node.id, statement.first_values.get(id(node)))
        return statement.first_values.get(id(node))

    def get_values(self, node: ast.AST) -> list[Any]:
        """Return the first few values of `node`, as live objects."""
        if id(node) not in self.statement.first_values:
            return []
        return [self.statement.first_values[id(node)], *self.statement.later_values[id(node)]]

    def get_child(self, node: ast.AST) -> "Site":
        """Return the site of `node`, which is part of this site's node."""
        return Site(self.statement, node, self)

    def find_ancestor(self, *node_types: type[ast.AST]) -> "Site | None":
        """Return the innermost site around this one whose node has one of the `node_types`."""
        ancestor = self.parent
        while ancestor and not isinstance(ancestor.node, node_types):
            ancestor = ancestor.parent
        return ancestor

    def walk_sites(self) -> Iterator["Site"]:
        """Yield the sites of all descendants that have a position, operands first, and then this one."""
        for child in ast.iter_child_nodes(self.node):
            yield from self.get_child(child).walk_sites()
        if hasattr(self.node, "lineno"):
            yield self

    def find_names(self, context: type[ast.expr_context] = ast.Load) -> list["Site"]:
        """Return the variables in `node` that are read, or with `ast.Store` as the `context` assigned."""
        sites = self.walk_sites()
        return [site for site in sites if isinstance(site.node, ast.Name) and isinstance(site.node.ctx, context)]

    def get_names(self, context: type[ast.expr_context] = ast.Load) -> set[str]:
        """Return the names of `find_names(context)`."""
        return {site.node.id for site in self.find_names(context)}


class Inspector:
    """Indexes of the student's code in `context`, which all hazard detectors share."""

    def __init__(self, context: EvidenceContext) -> None:
        self.context = context
        trace = context.trace
        self.statements = trace.statements[: trace.check_indexes.get(context.answer_name)]
        self._check_indexes = [
            item.index for item in self.statements if item.source.startswith(CHECK_CALL, item.extent[0])
        ]
        self._assignments: dict[str, list[TracedStatement]] = defaultdict(list)
        for statement in self.statements:
            for name in statement.def_use.assigns & statement.after.keys():
                self._assignments[name].append(statement)

    @cached_property
    def sites(self) -> list[Site]:
        """All sites in the student's statements that the answer depends on, including their starter lines."""
        return list(walk_statements(self.context.statements))

    @cached_property
    def top_level_loops(self) -> list[TracedStatement]:
        """The `statements` that are loops."""
        return [statement for statement in self.statements if isinstance(statement.node, LOOP_TYPES)]

    @cached_property
    def unrelated_sites(self) -> list[Site]:
        """The student-authored sites before the answer's check that it does not depend on, latest first."""
        related = set(self.context.statements)
        sites = walk_statements(statement for statement in reversed(self.statements) if statement not in related)
        return list(filter(self.is_student_authored, sites))

    @cached_property
    def global_reads(self) -> dict[str, list[Site]]:
        """The evaluated reads of each global variable in the answer's backward slice, starter code included."""
        reads: dict[str, list[Site]] = defaultdict(list)
        for site in walk_statements(self.context.trace.get_backward_slice(self.context.answer_name)):
            if site.is_global_read:
                reads[site.node.id].append(site)
        return dict(reads)

    def find_sites(self, *node_types: type[ast.AST]) -> list[Site]:
        """Return the student-authored `sites` whose node has one of the `node_types`."""
        return [site for site in self.sites if isinstance(site.node, node_types) and self.is_student_authored(site)]

    def find_all_sites(self, *node_types: type[ast.AST]) -> list[Site]:
        """Return `find_sites(*node_types)`, and then the `unrelated_sites` of those types."""
        unrelated = [site for site in self.unrelated_sites if isinstance(site.node, node_types)]
        return [*self.find_sites(*node_types), *unrelated]

    def is_student_authored(self, site: Site) -> bool:
        """Return True if the student wrote the first line of `site`."""
        return self.context.student_lines.is_student_authored_at(site.statement, site.statement.get_span(site.node)[0])

    def has_solution_value(self, site: Site) -> bool:
        """Return True if the solution computes the values of the expression at `site` too."""
        return self.context.has_solution_value(Observation(site.statement, site.node))

    def get_question_index(self, statement: TracedStatement) -> int:
        """Return the number of checks before `statement`, which is equal for the statements under one question."""
        return bisect_left(self._check_indexes, statement.index)

    def find_assignments(self, name: str, reader: TracedStatement) -> list[TracedStatement]:
        """Return the statements before `reader` that assigned the global variable `name`, in execution order."""
        assignments = self._assignments.get(name, [])
        return assignments[: bisect_left(assignments, reader.index, key=lambda statement: statement.index)]

    def find_binding(self, name: str, reader: Site) -> Site | None:
        """Return the last target `name` that is assigned before `reader`, in its own statement or else globally."""
        roots = [*self.find_assignments(name, reader.statement)[-1:], reader.statement]
        targets = [
            target
            for root in roots
            for target in Site(root, root.node).find_names(ast.Store)
            if target.node.id == name
            and target.position < reader.position
            and (root is reader.statement or not target.find_ancestor(ast.comprehension, ast.FunctionDef))
        ]
        return max(targets, key=lambda target: target.position, default=None)

    def create_finding(self, finding_type: str, site: Site, origin: Site | None = None, **params: object) -> Finding:
        """Return a finding at `site`, whose message has the placeholders `params`, and `{origin}` for `origin`."""
        return Finding(
            finding_type,
            self.context.locate_node(site.statement, site.node),
            {name: str(value) for name, value in params.items()},
            self.context.locate_node(origin.statement, origin.node) if origin else None,
        )


def walk_statements(statements: Iterable[TracedStatement]) -> Iterator[Site]:
    """Yield all sites of those `statements` that ran, and are not pasted data."""
    for statement in statements:
        start, end = statement.extent
        if statement.node and statement.has_run and end - start <= MAX_STATEMENT_LENGTH:
            yield from Site(statement, statement.node).walk_sites()


def get_root_name(node: ast.AST) -> str:
    """Return "table" for `table`, `table.x[0]` or `table.drop(1).x`, and "" if `node` starts with no variable."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def get_assigned_name(node: ast.AST) -> str:
    """Return "x" if `node` is the statement `x = ...`, or else ""."""
    if isinstance(node, ast.Assign) and len(node.targets) == 1 and isinstance(node.targets[0], ast.Name):
        return node.targets[0].id
    return ""


def get_receiver(site: Site) -> Site | None:
    """Return the site of `table` if `site` is a call such as `table.method()`."""
    if isinstance(site.node, ast.Call) and isinstance(site.node.func, ast.Attribute):
        return site.get_child(site.node.func.value)
    return None
