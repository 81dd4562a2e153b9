"""The hazard of an `except` block that hides an error in the code behind an answer."""

import ast
from collections.abc import Iterator

from .hypotheses import Hypothesis
from .inspection import Inspector, Site

INERT_FUNCTIONS = ("print", "append", "float")


def detect_swallowed_exception(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a statement whose exception was caught by a handler that computes nothing in its place."""
    for handler in (*inspector.sites, *inspector.unrelated_sites):
        handled_error = handler.statement.handled_errors.get(id(handler.node))
        if not (handled_error and handler.parent) or _has_fallback(handler):
            continue
        error_name, line_number = handled_error
        body = [handler.parent.get_child(node) for node in handler.parent.node.body]
        skipped = [site for site in body if site.node.end_lineno >= line_number]
        if skipped and inspector.is_student_authored(skipped[0]) and _may_affect_answer(inspector, skipped):
            finding = inspector.create_finding("swallowed-error", skipped[0], handler, error=error_name)
            yield Hypothesis(finding, [], is_conclusive=True)


def _has_fallback(handler: Site) -> bool:
    """Return True if `handler` raises, imports, or computes a value in another way."""
    for site in handler.walk_sites():
        if isinstance(site.node, ast.Raise | ast.Import | ast.ImportFrom | ast.BinOp):
            return True
        if isinstance(site.node, ast.Subscript) and isinstance(site.node.ctx, ast.Load):
            return True
        if site.called_name and site.called_name not in INERT_FUNCTIONS:
            return True
    return False


def _may_affect_answer(inspector: Inspector, skipped: list[Site]) -> bool:
    """Return True if the `skipped` statements return a value, or write a variable that the answer depends on."""
    statement = skipped[0].statement
    if isinstance(statement.node, ast.FunctionDef):
        return statement in inspector.context.statements
    needed_names = {inspector.context.answer_name}
    needed_names |= {name for name, reads in inspector.global_reads.items() if reads[-1].position > skipped[0].position}
    for site in skipped:
        written_names = site.get_names(ast.Store) | (site.get_names() & statement.def_use.mutates)
        if written_names & needed_names:
            is_overwritten = statement not in inspector.context.statements and not statement.def_use.mutates
            return not is_overwritten
    return False
