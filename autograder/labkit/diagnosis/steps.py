"""The steps that a master describes: hash their values in the solution, and find the first that a student lacks."""

import ast
import math
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..checks.answer_key import StepProfile
from ..checks.static_analysis import find_fragment_nodes
from ..checks.values import NormalizedValue, hash_numbers, normalize_value
from ..execution.protocol import StepFragment
from .def_use import get_called_name
from .fault_localization import get_observed_values, normalize_observed_value
from .line_dependencies import Line, LineGraph
from .tracer import MAX_LATER_VALUE_COUNT
from .tracing import Trace, TracedStatement

MAX_ENTRY_COUNT = 64  # A student's array of at most this size also counts as having each of its entries.
MAX_STEP_ENTRY_COUNT = 8  # A student may hold the entries of a step of at most this size in separate variables.


def profile_steps(trace: Trace, answer_name: str, fragments: Sequence[StepFragment]) -> tuple[StepProfile, ...]:
    """Return the profiles of those `fragments` that the solution's `trace` evaluated on the way to `answer_name`."""
    graph = LineGraph(trace, answer_name)
    answer_lines = graph.collect_dependencies(graph.answer_lines)
    nodes: dict[int, ast.AST] = {}
    upstream_nodes: dict[int, set[ast.AST]] = {}
    values: dict[int, list[list[str]]] = {}
    for index, fragment in enumerate(fragments):
        for line in answer_lines:
            is_in_cell = line.statement.cell_number == fragment.cell_number
            for node in find_fragment_nodes(line.own_nodes, fragment.source) if is_in_cell else ():
                step_values = _get_step_values(line, node, trace, answer_name)
                if any(not value.unsupported_type for value in step_values):
                    nodes[index] = node
                    upstream_nodes[index] = _find_upstream_nodes(graph, line, node)
                    values[index] = _hash_step_values(step_values, _count_summed_terms(line.statement, node))
    steps = [
        StepProfile(index, [other for other in nodes if other != index and nodes[other] in upstream], values[index])
        for index, upstream in upstream_nodes.items()
    ]
    return _sort_steps(steps)


def find_next_steps(
    steps: Sequence[StepProfile], statements: Iterable[TracedStatement], *, is_approximate: bool
) -> tuple[int | None, int | None]:
    """Return the index of the first of `steps` that the student's `statements` lack, and of the last that it leads to.

    A step is not lacking if a later one that is computed from it is there: the student took another route. No step is
    lacking if the answer `is_approximate`, since correct code then has other values than the solution. The second index
    is then that of the step which all others lead to. Either is None if there is no such step.
    """
    missing_step = None
    if steps and not is_approximate:
        student_hashes = _hash_student_values(statements)
        reached = [step for step in steps if step.value_hashes and _is_reached(step, student_hashes)]
        passed = {index for step in reached for index in (step.index, *step.prerequisites)}
        missing_step = next((step for step in steps if step.value_hashes and step.index not in passed), None)
    if missing_step:
        later_indexes = [step.index for step in steps if missing_step.index in step.prerequisites]
        return missing_step.index, later_indexes[-1] if later_indexes else None
    has_final_step = bool(steps) and len(steps[-1].prerequisites) == len(steps) - 1
    return None, steps[-1].index if has_final_step else None


def find_restored_step(
    steps: Sequence[StepProfile], statements: Iterable[TracedStatement], patched_statements: Iterable[TracedStatement]
) -> int | None:
    """Return the index of the first of `steps` whose value `patched_statements` have and `statements` lack, or None."""
    if not steps:
        return None
    student_hashes, patched_hashes = _hash_student_values(statements), _hash_student_values(patched_statements)
    for step in steps:
        if _is_reached(step, patched_hashes) and not _is_reached(step, student_hashes):
            return step.index
    return None


def _is_reached(step: StepProfile, student_hashes: set[str]) -> bool:
    return all(not student_hashes.isdisjoint(equivalent_hashes) for equivalent_hashes in step.value_hashes)


def _sort_steps(steps: list[StepProfile]) -> tuple[StepProfile, ...]:
    """Return `steps` in the author's order, except that each follows its prerequisites."""
    steps_by_index = {step.index: step for step in steps}
    ordered: dict[int, StepProfile] = {}
    for step in steps:
        prerequisites = [steps_by_index[index] for index in step.prerequisites]
        for earlier in (*sorted(prerequisites, key=lambda other: len(other.prerequisites)), step):
            ordered.setdefault(earlier.index, earlier)
    return tuple(ordered.values())


def _get_step_values(line: Line, node: ast.AST, trace: Trace, answer_name: str) -> list[NormalizedValue]:
    """Return the values of `node` in `line`. For a global variable, that is its value when the answer is checked."""
    values: list[Any] = []
    if not isinstance(node, ast.Name):
        values = get_observed_values(line.statement, node)
    elif not line.headers:
        statements = trace.get_backward_slice(answer_name)
        values = [statement.after[node.id] for statement in statements if node.id in statement.after][-1:]
    elif isinstance(line.node, ast.Assign) and node in line.node.targets:
        values = get_observed_values(line.statement, line.node.value)
    return list(map(_normalize_step_value, values))


def _normalize_step_value(value: Any) -> NormalizedValue:
    """Return `value` as plain data. A model's value includes its intercept, so that it is the same in each library."""
    normalized = normalize_observed_value(value)
    if type(value).__module__.startswith("sklearn.") and getattr(value, "fit_intercept", False) and normalized.numbers:
        return normalize_value([*normalize_value(getattr(value, "intercept_", None)).numbers, *normalized.numbers])
    return normalized


def _find_upstream_nodes(graph: LineGraph, line: Line, node: ast.AST) -> set[ast.AST]:
    """Return the nodes that the value of `node`, which is part of `line`, is computed from."""
    if isinstance(node, ast.Name):
        roots = [line] if line.headers else graph.find_final_writers(node.id)
        operands = set()
    else:
        operands = set(ast.walk(node))
        names = {operand.id for operand in operands if isinstance(operand, ast.Name)}
        roots = [other for other in graph.get_inputs(line) if names & (other.assigns | other.mutates)]
    upstream_nodes = operands.union(*(other.own_nodes for other in graph.collect_dependencies(roots)))
    # The targets of `a, b = ...` are not computed from each other.
    return upstream_nodes.difference(*map(ast.walk, getattr(line.node, "targets", ())))


def _count_summed_terms(statement: TracedStatement, node: ast.AST) -> int:
    """Return the number of terms if `node` is a call of `sum`, or a variable that is assigned one. Otherwise 0."""
    if isinstance(statement.node, ast.Assign) and node in statement.node.targets:
        node = statement.node.value
    if not isinstance(node, ast.Call) or get_called_name(node) != "sum":
        return 0
    operand = node.args[0] if node.args else getattr(node.func, "value", node)
    return len(normalize_value(statement.first_values.get(id(operand))).numbers)


def _hash_step_values(values: list[NormalizedValue], term_count: int) -> list[list[str]]:
    """Return `StepProfile.value_hashes`. `term_count` is the result of `_count_summed_terms`."""
    groups: list[list[str]] = []
    for value in values:
        form_hashes = set(_hash_equivalent_forms(value, term_count))
        entries = value.numbers if len(value.numbers) <= MAX_STEP_ENTRY_COUNT else []
        entry_hashes = [entry_hash for number in entries if (entry_hash := hash_numbers([number]))]
        for entry_hash in entry_hashes or [""]:
            group = sorted({entry_hash, *form_hashes} - {""})
            if group and group not in groups:
                groups.append(group)
    if groups and len(values) > MAX_LATER_VALUE_COUNT:
        # The trace has only the first iterations, and a student may loop in another order, so any of them suffices.
        return [sorted({value_hash for group in groups for value_hash in group})]
    return groups


def _hash_equivalent_forms(value: NormalizedValue, term_count: int) -> Iterator[str]:
    """Yield the hash of `value`, and of the forms that another correct route may have in its place.

    These are an array with the opposite sign or centred, and a mean or variance in place of a sum.
    """
    yield _hash_value(value)
    numbers = value.numbers
    if len(numbers) > 1:
        mean = sum(numbers) / len(numbers)
        yield hash_numbers([-number for number in numbers])
        yield hash_numbers([number - mean for number in numbers])
    if len(numbers) == 1 and term_count > 1:
        yield from (hash_numbers([numbers[0] / divisor]) for divisor in (term_count, term_count - 1))


def _hash_value(value: NormalizedValue) -> str:
    """Return a hash of the numbers in `value` other than NaN, or else of its texts or truth values, or else ""."""
    if value.numbers:
        return hash_numbers([number for number in value.numbers if not math.isnan(number)])
    if value.unsupported_type or value.is_blank or not value.items:
        return ""
    items = sorted(map(str, value.items)) if isinstance(value.items[0], str) else value.items
    return f"{zlib.crc32(repr(items).encode()):08x}"


def _split_columns(value: NormalizedValue) -> list[NormalizedValue]:
    """Return the columns of `value` if it is a table, without their labels."""
    if len(value.shape) != 2 or not value.items:
        return []
    row_count, column_count = value.shape
    return [NormalizedValue(value.items[index::column_count], (row_count,), (None,)) for index in range(column_count)]


def _hash_student_values(statements: Iterable[TracedStatement]) -> set[str]:
    """Return the hashes of every value that `statements` evaluated or assigned, with its columns and entries."""
    objects: dict[int, Any] = {}
    for statement in statements:
        later_values = (value for values in statement.later_values.values() for value in values)
        for value in (*statement.first_values.values(), *later_values, *statement.after.values()):
            objects[id(value)] = value
    hashes = set()
    for value in map(_normalize_step_value, objects.values()):
        hashes.add(_hash_value(value))
        hashes.update(map(_hash_value, _split_columns(value)))
        if len(value.items) <= MAX_ENTRY_COUNT:
            hashes.update(hash_numbers([number]) for number in value.numbers)
    return hashes
