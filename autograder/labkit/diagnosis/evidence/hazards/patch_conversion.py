"""Convert the edits that remove a hazard into a patch of the source, which can also earn later answers their points."""

import ast
import sys
from collections.abc import Sequence
from itertools import pairwise

from ...repair.insertion import create_mutation, insert_after, insert_before
from ...repair.models import Mutation, Patch
from ...tracing import Trace
from .hypotheses import HELPER, Edit
from .inspection import Site


def convert_to_patch(trace: Trace, edits: Sequence[Edit]) -> Patch | None:
    """Return the patch that does what `edits` do in `trace`, or None if one of them cannot be written in its line."""
    mutations = [mutation for edit in edits if (mutation := _convert_edit(trace, edit))]
    mutations.sort(key=lambda mutation: (mutation.statement.index, mutation.start))
    neighbors = pairwise(mutations)
    has_overlap = any(first.statement is second.statement and first.end > second.start for first, second in neighbors)
    return Patch(tuple(mutations)) if len(mutations) == len(edits) > 0 and not has_overlap else None


def _convert_edit(trace: Trace, edit: Edit) -> Mutation | None:
    helper_source = _format_helper(edit.helper)
    if helper_source is None:
        return None

    def format_line(*parts: str) -> str:
        return "; ".join(line for part in parts for line in part.splitlines()).replace(HELPER, helper_source)

    statement, node = edit.site.statement, edit.site.node
    is_insertion = node is statement.node and not edit.replacement and bool(edit.before) != bool(edit.after)
    if is_insertion:
        insert_source = insert_before if edit.before else insert_after
        return insert_source(trace, statement, format_line(edit.before, edit.after))
    if isinstance(node, ast.For) and not (edit.replacement or edit.after):
        return _assign_in_loop_header(edit.site, edit.before)
    if isinstance(node, ast.stmt) and hasattr(node, "body"):
        return None
    text = format_line(edit.before, edit.replacement or edit.site.code, edit.after)
    return create_mutation(statement, *statement.get_span(node), f"({text})" if isinstance(node, ast.expr) else text)


def _assign_in_loop_header(loop: Site, assignment: str) -> Mutation | None:
    """Return the mutation that runs `assignment` before the nested `loop`, or None unless it is `name = value`."""
    match ast.parse(assignment).body:
        case [ast.Assign(targets=[ast.Name(id=name)], value=value)]:
            text = f"({name} := {ast.unparse(value)}, {ast.unparse(loop.node.iter)})[1]"
            return create_mutation(loop.statement, *loop.statement.get_span(loop.node.iter), text)
    return None


def _format_helper(helper: object) -> str | None:
    """Return an expression that imports `helper`, "" if there is no helper, or None if it has no importable name."""
    if helper is None:
        return ""
    module_name, name = getattr(helper, "__module__", ""), getattr(helper, "__name__", "")
    if getattr(sys.modules.get(module_name), name, None) is not helper:
        return None
    return f"__import__('importlib').import_module({module_name!r}).{name}"
