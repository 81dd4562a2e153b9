"""The lines to show for a patch. The fault is not always in the line that the patch changes."""

import ast
from collections.abc import Iterator

from ...checks.models import MAX_LOCATION_COUNT, SourceSpan
from ..def_use import WORD_PATTERN, analyze_statement
from ..student_lines import StudentLines, sort_locations
from ..tracing import TracedStatement
from .models import DELETED_STATEMENT, Patch, Rank


def locate_fault(
    patches: list[Patch],
    *,
    bypassed_statements: set[TracedStatement],
    backward_slice: list[TracedStatement],
    suspicious_statements: set[TracedStatement],
    student_lines: StudentLines,
) -> tuple[SourceSpan, ...]:
    """Return at most `MAX_LOCATION_COUNT` lines, in source order, of which at least one has the fault.

    `patches` are equally good, and the first is the selected one. The lines that they change have priority. Next are
    those of its `bypassed_statements` whose variable it stops reading, then the lines of the answer's `backward_slice`
    where the same fault could equally be.
    """
    locations = [
        student_lines.get_highlighted_span(mutation.statement, mutation.start, mutation.end)
        for patch in patches
        for mutation in patch.mutations
    ]
    for statement in _find_replaced_inputs(patches[0], bypassed_statements):
        locations += [SourceSpan(statement.cell_number, node.lineno) for node in student_lines.get_nodes(statement)]
    locations += _find_sole_use(patches[0], backward_slice, student_lines)
    locations += _find_last_assignment(patches[0], backward_slice, suspicious_statements, student_lines)
    # Each line gets the columns of its first location, and the priority of its last.
    location_by_line = {(location.cell_number, location.line_number): location for location in reversed(locations)}
    return sort_locations(list(location_by_line.values())[-MAX_LOCATION_COUNT:])


def _find_replaced_inputs(patch: Patch, bypassed_statements: set[TracedStatement]) -> list[TracedStatement]:
    """Return the `bypassed_statements` that assign a variable which `patch` replaces in an expression, in order."""
    replaced_sources = [mutation.original_text for mutation in patch.mutations if mutation.text != DELETED_STATEMENT]
    names = set(WORD_PATTERN.findall(" ".join(replaced_sources)))
    inputs = (statement for statement in bypassed_statements if statement.def_use.assigns & names)
    return sorted(inputs, key=lambda statement: statement.index)


def _find_sole_use(
    patch: Patch, backward_slice: list[TracedStatement], student_lines: StudentLines
) -> Iterator[SourceSpan]:
    """If `patch` wraps the whole value of `x = ...` and exactly one line reads `x`, yield that line.

    The missing operation could equally belong there. The same applies if `patch` replaces a constant that is assigned
    to `x`, or is the default of a parameter `x`.
    """
    if len(patch.mutations) > 1 or patch.fault_type == "quantity":
        return
    (mutation,) = patch.mutations
    for variable_name, value_node in _find_named_values(mutation.statement.node):
        is_whole_value = mutation.statement.get_span(value_node) == (mutation.start, mutation.end)
        if is_whole_value and (mutation.rank >= Rank.UNLIKELY or isinstance(value_node, ast.Constant)):
            uses = {
                SourceSpan(statement.cell_number, node.lineno)
                for statement in backward_slice
                for node in student_lines.walk_nodes(statement)
                if isinstance(node, ast.Name) and node.id == variable_name and isinstance(node.ctx, ast.Load)
            }
            if len(uses) == 1:
                yield from uses


def _find_last_assignment(
    patch: Patch,
    backward_slice: list[TracedStatement],
    suspicious_statements: set[TracedStatement],
    student_lines: StudentLines,
) -> list[SourceSpan]:
    """If `patch` wraps or replaces the uses of one variable, return the line that last assigned or changed it.

    The variable's value may be what is wrong, and not its use.
    """
    replaced_sources = {mutation.original_text for mutation in patch.mutations}
    if len(replaced_sources) > 1 or not (patch.fault_type == "variable" or patch.rank >= Rank.UNLIKELY):
        return []
    (variable_name,) = replaced_sources
    use_position = patch.mutations[0].statement.index, patch.mutations[0].start
    assignments = []
    for statement in backward_slice:
        # A correct answer may depend on a statement for only one of the several variables that it assigns.
        if statement not in suspicious_statements and len(statement.def_use.assigns) <= 1:
            continue
        for node in student_lines.get_nodes(statement):
            _, node_end = statement.get_span(node)
            if (statement.index, node_end) < use_position and not hasattr(node, "body"):
                def_use = analyze_statement(node)
                if variable_name in def_use.assigns | def_use.mutates:
                    assignments.append(SourceSpan(statement.cell_number, node.lineno))
    return assignments[-1:]


def _find_named_values(root: ast.stmt | None) -> Iterator[tuple[str, ast.expr]]:
    """Yield (name, value) for each assignment to a variable, and each parameter with a default, inside `root`."""
    if root is None:
        return
    for node in ast.walk(root):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            yield node.targets[0].id, node.value
        elif isinstance(node, ast.arguments):
            for parameter, default in zip(reversed(node.args), reversed(node.defaults), strict=False):
                yield parameter.arg, default
