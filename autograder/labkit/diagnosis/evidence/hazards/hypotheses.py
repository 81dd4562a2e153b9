"""Test whether a hazard causes a wrong answer, by evaluating the answer with the hazard edited out."""

import ast
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ....checks.models import Finding
from ....checks.values import NormalizedValue
from ...def_use import DefUse, add_deferred_reads, analyze_statement
from ...instrumentation import HOOK_PREFIX, compile_with_cost_hooks
from ...tracing import Trace, TracedStatement
from .inspection import Site

HELPER = f"{HOOK_PREFIX}_helper__"  # In the code of an `Edit`, this variable holds the edit's `helper`.


@dataclass(frozen=True)
class Edit:
    """Replaces the node at `site` by the code `replacement`, and surrounds a statement with `before` and `after`."""

    site: Site
    replacement: str = ""  # "" keeps the node.
    before: str = ""
    after: str = ""
    helper: Any = None


@dataclass(frozen=True)
class Hypothesis:
    """A `finding`, which is the cause if the `edits` make the answer correct.

    If `is_conclusive`, correct code has no use for the observed construct. It is then enough that the `edits` change
    the answer, which may have a second fault, or that there are no `edits` to evaluate.
    """

    finding: Finding
    edits: Sequence[Edit]
    is_conclusive: bool = False
    # If `edits` hold values of this trace, these do the same on any data.
    portable_edits: Sequence[Edit] = ()


def wrap_expression(site: Site, function: Any) -> Edit:
    """Return an edit that passes the value of the expression at `site` through `function`."""
    return Edit(site, f"{HELPER}({site.code})", helper=function)


def evaluate_edits(
    trace: Trace, edits: Sequence[Edit], answer_name: str, max_fit_cost: int = sys.maxsize
) -> NormalizedValue | None:
    """Return the answer `answer_name` after the `edits`, or None if the code then fails. Only `trace.cost` changes.

    An edit can change which statements the answer depends on, so it is evaluated on a new `Trace`.
    `max_fit_cost` is passed to its `evaluate_patch`.
    """
    helpers = {f"{HOOK_PREFIX}_helper_{index}__": edit.helper for index, edit in enumerate(edits)}
    edits_by_node = {id(edit.site.node): (edit, name) for edit, name in zip(edits, helpers, strict=True)}
    statements, patched_code = list(trace.statements), {}
    for statement in {edit.site.statement for edit in edits}:
        nodes = _apply_edits([statement.node], edits_by_node)
        edited = statements[statement.index] = replace(statement, def_use=_merge_def_use(statement, nodes, trace))
        patched_code[edited] = compile_with_cost_hooks("\n".join(map(ast.unparse, nodes)))

    variables = trace.variables  # The student's functions hold this dict as their globals.
    final_variables = dict(variables)
    variables.clear()
    variables |= trace.predefined_variables | helpers
    edited_trace = Trace(trace.cells, variables)
    edited_trace.statements, edited_trace.check_indexes = statements, trace.check_indexes
    try:
        return edited_trace.evaluate_patch(patched_code, answer_name, max_fit_cost)
    finally:
        trace.cost += edited_trace.cost
        variables.clear()
        variables |= final_variables


def _merge_def_use(statement: TracedStatement, nodes: list[ast.stmt], trace: Trace) -> DefUse:
    """Return the variables that `statement` uses either as it was traced, or as the edited `nodes`."""
    reads, assigns = set(statement.def_use.reads), set(statement.def_use.assigns)
    for def_use in map(analyze_statement, nodes):
        reads |= add_deferred_reads(def_use.reads, trace.deferred_reads)
        assigns |= def_use.assigns | def_use.mutates
    # Any input counts as mutated, so that the edited code gets copies of the trace's snapshots.
    return DefUse(reads, assigns, statement.def_use.deferred_reads, mutates=reads)


def _apply_edits(original: Any, edits_by_node: dict[int, tuple[Edit, str]]) -> Any:
    """Return an edited copy of a node or a list. `edits_by_node` has each edit and its helper's name, by node id."""
    if isinstance(original, list):
        copies = [_apply_edits(item, edits_by_node) for item in original]
        return [node for item in copies for node in (item if isinstance(item, list) else [item])]
    if not isinstance(original, ast.AST):
        return original
    node = type(original)(**{name: _apply_edits(child, edits_by_node) for name, child in vars(original).items()})
    if id(original) not in edits_by_node:
        return node
    edit, helper_name = edits_by_node[id(original)]
    source = "\n".join((edit.before, edit.replacement or ast.unparse(node), edit.after)).replace(HELPER, helper_name)
    return ast.parse(source.strip(), mode="eval").body if isinstance(node, ast.expr) else ast.parse(source).body
