"""Build the fault report of a failed probe. None of it may come from a hidden test or its inputs."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from ...checks.models import AMBIGUOUS_FAULT_TYPE, MAX_LOCATION_COUNT, FaultReport, SourceSpan
from ..def_use import get_mutated_name
from ..repair.models import Mutation, Rank
from ..repair.patch_locations import locate_fault
from ..runtime_faults import find_runtime_faults, get_traceback_locations
from ..student_lines import get_location, sort_locations
from .scope import ProbeScope, is_definition
from .search import Candidate

MAX_PATCHED_LINE_COUNT = 3  # If equally good patches change more lines, the tests are too weak to locate the fault.
# The messages of these fault types speak of statistics, which a test case need not be about.
FAULT_TYPE_REPLACEMENTS = {"typed": "literal", "tail": "literal", "number": "literal", "factor": "literal"}
IGNORED_CHARACTERS = " \n\\()"


def is_conclusive(candidates: Sequence[Candidate]) -> bool:
    """Return True if the best `candidates` of a search are confirmed, and agree well enough on where the fault is."""
    return bool(candidates) and candidates[0].is_confirmed and len(_select_tied(candidates)) <= MAX_PATCHED_LINE_COUNT


def report_patch(scope: ProbeScope, candidates: Sequence[Candidate]) -> FaultReport:
    """Return the lines and the fault type of the conclusive `candidates`."""
    best = candidates[0]
    patches = [candidate.patch for candidate in _select_tied(candidates)]
    spans = [_locate_mutation(scope, mutation) for patch in patches for mutation in patch.mutations]
    if not best.is_exact:  # The patch may only offset a fault in a line next to it.
        spans += locate_fault(
            [best.patch],
            bypassed_statements=set(),
            backward_slice=scope.searched_statements,
            suspicious_statements=set(scope.suspicious_statements),
            student_lines=scope.student_lines,
        )
    spans_by_line = {(span.cell_number, span.line_number): span for span in reversed(spans)}
    fault_types = {
        FAULT_TYPE_REPLACEMENTS.get(candidate.patch.fault_type, candidate.patch.fault_type)
        for candidate in candidates
        if candidate.patch.rank <= best.patch.rank
    }
    is_agreed = len(fault_types) == 1 and best.patch.rank < Rank.UNLIKELY
    fault_type = fault_types.pop() if is_agreed else AMBIGUOUS_FAULT_TYPE
    return FaultReport(fault_type, sort_locations(spans_by_line.values())[:MAX_LOCATION_COUNT])


def report_divergence(scope: ProbeScope) -> FaultReport:
    """Return the suspicious lines of `scope`, for when its search is not conclusive."""
    lines = find_suspicious_lines(scope)
    if _is_isolated(scope):
        return FaultReport(locations=_expand_statement(*lines[0]), is_isolated=True)
    if locations := _locate_first_divergence(scope):
        return FaultReport(locations=locations, is_isolated=True)
    return FaultReport(locations=tuple(SourceSpan(number, node.lineno) for number, node in lines[:MAX_LOCATION_COUNT]))


def find_suspicious_lines(scope: ProbeScope) -> list[tuple[int, ast.stmt]]:
    """Return the cell number and the node of each student-authored line of `scope.suspicious_statements`.

    A line is left out if it computes the solution's values. A line that only copies a variable may copy the wrong one.
    """
    return [
        (statement.cell_number, node)
        for statement in scope.suspicious_statements
        for node in scope.student_lines.get_nodes(statement)
        if not isinstance(node, ast.ClassDef)
        and (
            SourceSpan(statement.cell_number, node.lineno) not in scope.matching_lines
            or isinstance(getattr(node, "value", None), ast.Name)
        )
    ]


def _is_isolated(scope: ProbeScope) -> bool:
    """Return True if only one line can hold the fault: there is no other, or the solution's values rule those out."""
    return len(find_suspicious_lines(scope)) == 1 and (bool(scope.solution_hashes) or len(scope.statements) == 1)


def report_error(scope: ProbeScope, name: str) -> FaultReport:
    """Return the exception that the student's code raised before or during the probe `name`, or an empty report.

    An exception during a probe is reported only by its line. Whether its text may be shown is for `ProbeReport`.
    """
    report = find_runtime_faults(scope.trace.get_backward_slice(name), scope.student_lines)
    statement = scope.trace.get_probe_statement(name)
    if report.error or statement.probe_error is None:
        return replace(report, mutated_table="", mutation_location=None)
    locations = filter(scope.student_lines.is_student_authored, get_traceback_locations(statement.probe_error))
    location = next(reversed(list(locations)), None)
    # A `raise` statement does what it says. The fault is in what led to it.
    if location is None or scope.student_lines.get_line(location).lstrip().startswith("raise "):
        return FaultReport()
    return FaultReport(error_location=location)


def merge_reports(fault: FaultReport, error: FaultReport) -> FaultReport:
    """Return one probe's report from the `fault` of its group and its own `error`. The stronger evidence wins."""
    if fault.fault_type or fault.is_isolated:
        base = error if error.error else FaultReport()
        return replace(base, fault_type=fault.fault_type, locations=fault.locations, is_isolated=fault.is_isolated)
    return error if error.error or error.error_location or error.function_without_return else fault


def _locate_first_divergence(scope: ProbeScope) -> tuple[SourceSpan, ...]:
    """Return the first statement that gives a variable or function another value than the solution does, or ().

    The `if` that selected it is included. Nothing is returned if a mutation, which is not observed, may precede it.
    """
    line = scope.first_divergent_line
    if line is None or not scope.has_named_divergence:
        return ()
    statements = (statement for statement in scope.suspicious_statements if statement.cell_number == line.cell_number)
    for statement in statements:
        nodes = scope.student_lines.get_nodes(statement)
        node = next((node for node in nodes if node.lineno == line.line_number), None)
        if node is None:
            continue
        has_mutation = any(map(get_mutated_name, scope.student_lines.walk_nodes(statement)))
        has_divergent_input = any(
            other.index < statement.index and not is_definition(other) for other in scope.suspicious_statements
        )
        if has_mutation or has_divergent_input or isinstance(getattr(node, "value", None), ast.Name):
            return ()
        conditions = [other for other in nodes if isinstance(other, ast.If) and node in (*other.body, *other.orelse)]
        spans = (span for other in (*conditions, node) for span in _expand_statement(line.cell_number, other))
        return tuple(spans)[:MAX_LOCATION_COUNT]
    return ()


def _select_tied(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the first of `candidates` for each line, without those that are less likely than the very first."""
    by_line: dict[SourceSpan, Candidate] = {}
    for candidate in candidates:
        if candidate.patch.rank <= candidates[0].patch.rank:
            mutation = candidate.patch.mutations[0]
            by_line.setdefault(get_location(mutation.statement, _find_first_change(mutation)), candidate)
    return list(by_line.values())


def _locate_mutation(scope: ProbeScope, mutation: Mutation) -> SourceSpan:
    return scope.student_lines.get_highlighted_span(mutation.statement, _find_first_change(mutation), mutation.end)


def _find_first_change(mutation: Mutation) -> int:
    """Return the start of `mutation`, or if it spans lines, the offset of the first character that it changes."""
    if "\n" not in mutation.original_text:
        return mutation.start
    offsets = [offset for offset, character in enumerate(mutation.original_text) if character not in IGNORED_CHARACTERS]
    old_text = "".join(mutation.original_text[offset] for offset in offsets)
    new_text = "".join(character for character in mutation.text if character not in IGNORED_CHARACTERS)
    changes = (index for index, character in enumerate(old_text) if not new_text.startswith(character, index))
    return mutation.start + offsets[next(changes, -1)]


def _expand_statement(cell_number: int, node: ast.stmt) -> tuple[SourceSpan, ...]:
    """Return the lines of the simple statement `node`, or the first line of a compound one."""
    end_line_number = node.lineno if hasattr(node, "body") else node.end_lineno or node.lineno
    return tuple(SourceSpan(cell_number, number) for number in range(node.lineno, end_line_number + 1))[
        :MAX_LOCATION_COUNT
    ]
