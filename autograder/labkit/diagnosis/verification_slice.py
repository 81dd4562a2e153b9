"""Reduce a patched notebook to the code that some answers need, so that verifying them repeats no other work."""

import ast
from collections.abc import Collection

from .def_use import WORD_PATTERN
from .repair.insertion import create_mutation
from .repair.models import DELETED_STATEMENT, Patch
from .tracing import RNG_VARIABLE, Trace, TracedStatement


def slice_cells(trace: Trace, answer_names: Collection[str]) -> list[str]:
    """Return the cells of `trace` with only the statements that `answer_names` may need. It must have no probes.

    The slice will run on other data, so it is wider than `Trace.get_backward_slice`. Any earlier statement in the cell
    of a needed one may raise there and end that cell. So it is kept too, unless it is an import.
    """
    check_indexes = {trace.check_indexes[name] for name in answer_names if name in trace.check_indexes}
    needed_names = {name for name in answer_names if name not in trace.check_indexes}
    kept_cell_numbers: set[int] = set()
    omitted_statements = []
    for statement in reversed(trace.statements):
        is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
        if (
            statement.index in check_indexes
            or (statement.cell_number in kept_cell_numbers and not is_import)
            or not needed_names.isdisjoint(statement.writes | statement.def_use.mutates)
        ):
            kept_cell_numbers.add(statement.cell_number)
            if statement.has_run and isinstance(statement.node, ast.Assign | ast.FunctionDef):
                needed_names -= statement.def_use.assigns
            needed_names |= statement.def_use.reads | _find_quoted_names(statement)
            needed_names.update(name for name in answer_names if trace.check_indexes.get(name) == statement.index)
        else:
            omitted_statements.append(statement)
        if statement.index in trace.seeding_indexes:
            needed_names.discard(RNG_VARIABLE)
    # The statements keep their indexes, to which skip points refer.
    deletions = (
        create_mutation(statement, *statement.extent, DELETED_STATEMENT)
        for statement in omitted_statements
        if statement.cell_number in kept_cell_numbers
    )
    cells = Patch(tuple(deletions)).apply_to_cells(trace.cells)
    return [cell if number in kept_cell_numbers else "" for number, cell in enumerate(cells, 1)]


def _find_quoted_names(statement: TracedStatement) -> set[str]:
    """Return the words in the strings of `statement`. A formula, a query and a substitution name variables that way."""
    nodes = ast.walk(statement.node) if statement.node else ()
    texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return {word for text in texts for word in WORD_PATTERN.findall(text)}
