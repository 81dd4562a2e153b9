"""Faults that the trace shows directly: an exception, a function without `return`, and a changed starter table."""

import ast
import re
import traceback
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from ..checks.error_advice import INVALID_CHARACTER_PATTERN
from ..checks.models import FaultReport, SourceSpan
from ..execution.error_text import UNKNOWN_IMPORT_ERROR, format_error
from ..execution.executor import CELL_FILENAME_PATTERN
from ..execution.missing_imports import find_import_error, format_statement_error
from .student_lines import StudentLines, get_location
from .tracing import TracedStatement

MAX_RELATED_LOCATION_COUNT = 2


def find_runtime_faults(backward_slice: list[TracedStatement], student_lines: StudentLines) -> FaultReport:
    """Report the first fault of each of the three kinds in an answer's `backward_slice`."""
    report = _report_first_error(backward_slice, student_lines)
    report = replace(report, function_without_return=_find_function_without_return(backward_slice, student_lines))
    if first_change := next(find_mutated_tables(backward_slice, student_lines), None):
        table_name, statement = first_change
        return replace(report, mutated_table=table_name, mutation_location=get_location(statement, statement.extent[0]))
    return report


def _report_first_error(backward_slice: list[TracedStatement], student_lines: StudentLines) -> FaultReport:
    """Report the first exception at the deepest student-authored line of its traceback."""
    statement = next((statement for statement in backward_slice if statement.error), None)
    if statement is None or (error := statement.error) is None:
        return _report_failed_import(backward_slice, student_lines)
    error_text = format_statement_error(error, statement.node, statement.before)
    if error_text == UNKNOWN_IMPORT_ERROR and (report := _report_failed_import(backward_slice, student_lines)).error:
        return report
    report = FaultReport(error=error_text, stopped_cell=statement.cell_number)
    student_frames = list(filter(student_lines.is_student_authored, _get_error_locations(statement, error)))
    if not student_frames:
        return report
    *callers, error_location = student_frames
    candidates = [*_find_error_origins(error, error_location, backward_slice, student_lines), *callers[-1:]]
    related_locations = tuple(location for location in dict.fromkeys(candidates) if location != error_location)
    return replace(
        report, error_location=error_location, related_locations=related_locations[:MAX_RELATED_LOCATION_COUNT]
    )


def _report_failed_import(backward_slice: list[TracedStatement], student_lines: StudentLines) -> FaultReport:
    """Report the first line that assigns, returns or iterates over a result of a module that could not be imported.

    The module's stub raises no exception there. A call whose result is discarded, as for a plot, changes no answer.
    """
    for statement in backward_slice:
        for node in student_lines.get_nodes(statement):
            value_node = node.iter if isinstance(node, ast.For) else getattr(node, "value", None)
            if value_node is None or isinstance(node, ast.Expr):
                continue
            if error_text := find_import_error(value_node, statement.before):
                location = SourceSpan(statement.cell_number, node.lineno)
                return FaultReport(error=error_text, error_location=location, stopped_cell=statement.cell_number)
    return FaultReport()


def _get_error_locations(statement: TracedStatement, error: BaseException) -> list[SourceSpan]:
    """Return the notebook's lines in the traceback of `error`, outermost first, or the line of a syntax error."""
    if statement.node is None:
        location = SourceSpan(statement.cell_number, getattr(error, "lineno", None) or 1)
        if isinstance(error, SyntaxError) and error.offset and INVALID_CHARACTER_PATTERN.match(format_error(error)):
            return [replace(location, start=error.offset - 1, end=error.offset)]  # The character may be invisible.
        return [location]
    return get_traceback_locations(error)


def get_traceback_locations(error: BaseException) -> list[SourceSpan]:
    """Return the notebook's lines in the traceback of `error`, outermost first."""
    return [
        SourceSpan(int(match[1]), frame.lineno or 1)
        for frame in traceback.extract_tb(error.__traceback__)
        if (match := CELL_FILENAME_PATTERN.fullmatch(frame.filename))
    ]


def _find_error_origins(
    error: BaseException,
    error_location: SourceSpan,
    backward_slice: list[TracedStatement],
    student_lines: StudentLines,
) -> Iterator[SourceSpan]:
    """Yield the lines that may have caused an `AttributeError` or `KeyError` at `error_location`.

    If that line has `owner.missing_name`, this is the last assignment of `owner`. If it does not have the missing name
    at all, these are the lines that have the name as a string literal.
    """
    missing_name = getattr(error, "name", None) or next(iter(error.args), None)
    if not (isinstance(error, AttributeError | KeyError) and isinstance(missing_name, str)):
        return
    error_line = student_lines.get_line(error_location)
    nodes = (
        (statement, node) for statement in reversed(backward_slice) for node in student_lines.walk_nodes(statement)
    )
    if access := re.search(rf"(?P<owner>\w+)\.{re.escape(missing_name)}\b", error_line):
        for statement, node in nodes:
            if isinstance(node, ast.Name) and node.id == access["owner"] and isinstance(node.ctx, ast.Store):
                yield SourceSpan(statement.cell_number, node.lineno)
                return
    elif missing_name not in error_line:
        for statement, node in nodes:
            if isinstance(node, ast.Constant) and node.value == missing_name:
                yield SourceSpan(statement.cell_number, node.lineno)


def _find_function_without_return(backward_slice: list[TracedStatement], student_lines: StudentLines) -> str:
    """Return the name of the first student-authored function whose result is used though it has no `return`, or ""."""
    for statement in backward_slice:
        function = statement.node
        if not isinstance(function, ast.FunctionDef) or not student_lines.get_nodes(statement):
            continue
        has_result = any(isinstance(node, ast.Return | ast.Yield) for node in ast.walk(function))
        if not has_result and any(_uses_result(caller, function.name) for caller in backward_slice):
            return function.name
    return ""


def _uses_result(statement: TracedStatement, function_name: str) -> bool:
    """Return True if `statement` completed a call of `function_name`, and did not discard the result."""
    nodes = list(ast.walk(statement.node)) if statement.node else []
    discarded_values = {node.value for node in nodes if isinstance(node, ast.Expr)}
    calls = (node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == function_name)
    return any(id(call) in statement.first_values and call not in discarded_values for call in calls)


def find_mutated_tables(
    backward_slice: list[TracedStatement], student_lines: StudentLines
) -> Iterator[tuple[str, TracedStatement]]:
    """Yield (variable name, statement) wherever the student's code changes a table that the starter code assigned."""
    assignments: dict[str, TracedStatement] = {}  # The latest of each variable.
    for statement in backward_slice:
        for name in sorted(statement.mutated) if statement.mutated and student_lines.get_nodes(statement) else ():
            is_starter_variable = name in assignments and not student_lines.get_nodes(assignments[name])
            if is_starter_variable and _has_changed_data(statement.before[name], statement.after[name]):
                yield name, statement
        assignments |= dict.fromkeys(statement.def_use.assigns, statement)


def _has_changed_data(before: object, after: object) -> bool:
    """Return True if the data of the Series or DataFrame `before` differ in `after`. New columns are ignored."""
    if isinstance(before, pd.DataFrame) and isinstance(after, pd.DataFrame):
        return not (after.columns.is_unique and after.reindex(columns=before.columns).equals(before))
    return isinstance(before, pd.Series) and not before.equals(after)
