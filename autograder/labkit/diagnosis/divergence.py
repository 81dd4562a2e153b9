"""Find the lines at which the values behind a wrong answer stop being those of the solution."""

import ast
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache

from ..checks.models import MAX_LOCATION_COUNT, MAX_MATCHING_VARIABLE_COUNT, SourceSpan
from ..checks.placeholders import is_placeholder
from .def_use import get_called_name
from .fault_localization import hash_observed_values, hash_values
from .line_dependencies import Line, LineGraph, find_trusted_lines
from .student_lines import StudentLines
from .tracing import Trace

# These only collect or convert values, so a wrong result comes from their arguments.
PASS_THROUGH_FUNCTIONS = frozenset(
    ("Series", "DataFrame", "array", "asarray", "list", "tuple", "dict", "float", "append", "zip", "items", "copy")
)
MAX_UNEXPECTED_INPUT_COUNT = 2
SEEDING_FUNCTIONS = frozenset(("seed", "default_rng", "RandomState"))


@dataclass(frozen=True)
class Divergence:
    """Where the values behind an answer stop being those of the solution."""

    locations: tuple[SourceSpan, ...]  # The lines whose results never lead back to a value of the solution.
    matching_variables: tuple[str, ...]  # The computed inputs of those lines, whose values the solution has too.


def find_divergence(
    trace: Trace,
    answer_name: str,
    correct_answers: Iterable[str],
    student_lines: StudentLines,
    solution_hashes: set[str],
) -> Divergence:
    """Follow the lines behind `answer_name` backwards, as far as those whose values are in `solution_hashes`.

    Lines behind `correct_answers` end the search too. Of the student's lines on the way, those that compute something
    are reported, with the `if` and loop headers around them and the initial values of their accumulators.
    """
    graph = LineGraph(trace, answer_name)
    trusted_nodes = _find_trusted_nodes(trace, correct_answers)

    @cache
    def has_solution_values(line: Line) -> bool:
        value_hashes = _hash_line_values(line)
        return bool(value_hashes) and value_hashes <= solution_hashes

    def has_matching_result(line: Line) -> bool:
        # Two calls with the same result may both match the solution's first call.
        return has_solution_values(line) and not _repeats_value(line)

    def is_verified(line: Line) -> bool:
        return line not in graph.answer_lines and (line.node in trusted_nodes or has_matching_result(line))

    def is_reportable(line: Line) -> bool:
        offset, _ = line.statement.get_span(line.node)
        is_code = not isinstance(line.node, ast.FunctionDef | ast.Import | ast.ImportFrom)
        return (
            is_code and not is_placeholder(line.node) and student_lines.is_student_authored_at(line.statement, offset)
        )

    lines = list(filter(is_reportable, graph.collect_dependencies(graph.answer_lines, is_verified)))

    def is_unexpected_input(line: Line) -> bool:
        # Another answer shows that it computes something right, but not that this answer needs that.
        has_other_values = bool(_hash_line_values(line)) and not has_solution_values(line)
        return is_verified(line) and has_other_values and isinstance(line.node, ast.Assign) and not _is_copy(line)

    unexpected_inputs = list(filter(is_unexpected_input, lines))[-MAX_UNEXPECTED_INPUT_COUNT:]
    divergent_lines = _select_lines(lines, is_verified, graph, unexpected_inputs)
    matching_lines = [line for line in lines if is_verified(line) and has_solution_values(line)]
    variables = dict.fromkeys(filter(None, map(_get_computed_variable, matching_lines)))
    for line in lines:
        if not is_verified(line):  # The name would be ambiguous.
            variables.pop(_get_computed_variable(line), None)
    locations = dict.fromkeys(SourceSpan(line.statement.cell_number, line.node.lineno) for line in divergent_lines)
    return Divergence(tuple(locations), tuple(variables)[-MAX_MATCHING_VARIABLE_COUNT:])


def _find_trusted_nodes(trace: Trace, correct_answers: Iterable[str]) -> set[ast.stmt]:
    """Return the statements behind `correct_answers`, except functions, which can be wrong for other arguments."""
    lines = find_trusted_lines(trace, correct_answers)
    return {line.node for line in lines if not line.function and not isinstance(line.node, ast.FunctionDef)}


def _select_lines(
    lines: list[Line], is_verified: Callable[[Line], bool], graph: LineGraph, unexpected_inputs: list[Line]
) -> list[Line]:
    """Return at most `MAX_LOCATION_COUNT` of `lines`, in order.

    The priority is: unverified lines that compute something, the `if` headers around them, `unexpected_inputs`, the
    initial values of accumulators, and then the other headers. A single line is joined by the answer's assignment,
    since its result may be right and only not the answer.
    """
    simple_lines = [line for line in lines if not hasattr(line.node, "body") and not is_verified(line)]
    computing_lines = [line for line in simple_lines if not _is_pass_through(line, graph)] or simple_lines
    all_headers = {header for line in computing_lines for header in line.headers}
    headers = [line for line in lines if line in all_headers]
    conditions = [line for line in headers if isinstance(line.node, ast.If)]
    updates = [line for line in computing_lines if line.headers and (line.mutates or _is_accumulation(line))]
    accumulators = {name for line in updates for name in line.assigns | line.mutates}
    resets = [line for line in simple_lines if line.assigns & accumulators]
    assignments = [line for line in simple_lines if line in graph.answer_lines and _is_copy(line)]
    context_lines = [
        *conditions,
        *unexpected_inputs,
        *resets,
        *headers,
        *(assignments if len(computing_lines) == 1 else ()),
    ]
    selected = list(dict.fromkeys([*computing_lines, *context_lines]))[:MAX_LOCATION_COUNT]
    return sorted(selected, key=lambda line: line.index)


def _hash_line_values(line: Line) -> set[str]:
    """Return the hashes of what `line` assigns or returns. If it updates a variable, that is the final value."""
    if not line.column and (line.mutates or _is_accumulation(line)):
        variables = {} if line.function else line.statement.after
        return hash_values(variables[name] for name in line.assigns | line.mutates if name in variables)
    if isinstance(line.node, ast.Assign | ast.AnnAssign | ast.Return) and line.node.value:
        return hash_observed_values(line.statement, line.node.value)
    return set()


def _repeats_value(line: Line) -> bool:
    """Return True if `line` is arithmetic in a function, and has one result although its inputs differ by call."""
    if not (line.function and isinstance(line.node, ast.Assign | ast.Return) and line.node.value):
        return False
    inputs = (node for node in line.own_nodes if isinstance(node, ast.Name))
    has_varying_input = any(len(hash_observed_values(line.statement, node)) > 1 for node in inputs)
    is_arithmetic = isinstance(line.node.value, ast.BinOp)
    return is_arithmetic and has_varying_input and len(_hash_line_values(line)) == 1


def _is_copy(line: Line) -> bool:
    """Return True for `a = b` and `a = b.copy()`."""
    match getattr(line.node, "value", None):
        case ast.Name() | ast.Call(func=ast.Attribute(attr="copy")):
            return True
    return False


def _is_accumulation(line: Line) -> bool:
    """Return True for `total += x`, and for `total = total + x` in a loop."""
    reads = {node.id for node in line.own_nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    is_in_loop = any(isinstance(header.node, ast.For | ast.While) for header in line.headers)
    return isinstance(line.node, ast.AugAssign) or (is_in_loop and bool(line.assigns & reads))


def _get_computed_variable(line: Line) -> str:
    """Return the source of the variable or column that `line` assigns, or "" if it has none or computes nothing."""
    match line.node:
        case ast.Assign(value=ast.Constant() | ast.Name() | ast.Subscript(slice=ast.Name())):
            return ""
        case ast.Assign(targets=[target]) if isinstance(target, ast.Name) or line.column:
            return line.statement.get_source(target)
    return ""


def _is_pass_through(line: Line, graph: LineGraph) -> bool:
    """Return True if `line` computes and selects nothing itself. It may call a function whose lines are in `graph`."""
    called_names = {get_called_name(node) for node in line.own_nodes if isinstance(node, ast.Call)}
    if called_names and called_names <= SEEDING_FUNCTIONS and not line.headers:
        return True  # Any seed is correct, unless it is set again for each draw.
    inputs = graph.get_inputs(line)
    functions = {other.node.name for other in inputs if isinstance(other.node, ast.FunctionDef)}
    if isinstance(line.node, ast.AugAssign) or any(_is_computation(node, functions) for node in line.own_nodes):
        return False
    match getattr(line.node, "value", None):
        case ast.Subscript(value=ast.Name(), slice=ast.Constant(value=label)) | ast.Attribute(attr=label):
            return any(other.column == label for other in inputs)
        case ast.Constant() | ast.Subscript():
            return False
    return True


def _is_computation(node: ast.AST, traced_functions: Collection[str]) -> bool:
    if isinstance(node, ast.Call):
        return get_called_name(node) not in {*PASS_THROUGH_FUNCTIONS, *traced_functions}
    return isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare)
