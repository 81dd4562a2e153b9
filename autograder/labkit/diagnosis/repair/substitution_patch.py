"""The patch that assigns an answer its expected value, for when no mutation makes the answer correct."""

from collections.abc import Iterator

import pandas as pd

from ...checks.values import normalize_value
from ..student_lines import SUBSTITUTION_CALL
from ..tracing import Trace, TracedStatement
from .insertion import create_mutation, insert_after, insert_before, is_simple_statement
from .models import DELETED_STATEMENT, Patch

MAX_COLUMN_COUNT = 100  # Of a table or dictionary in which the wrong value is sought.


def find_broken_statements(backward_slice: list[TracedStatement]) -> list[TracedStatement]:
    """Return the statements of `backward_slice` that raised, or that read a variable which a broken one writes."""
    broken_statements: list[TracedStatement] = []
    broken_names: set[str] = set()
    for statement in backward_slice:
        if statement.error or not broken_names.isdisjoint(statement.def_use.reads):
            broken_statements.append(statement)
            broken_names |= statement.writes
    return broken_statements


def build_substitution_patch(
    trace: Trace, answer_name: str, suspicious_statements: list[TracedStatement]
) -> Patch | None:
    """Return a patch that substitutes the expected value of `answer_name`, or None if no line can take the call.

    The call replaces or follows the answer's last assignment, or else precedes its check. It also names the variables
    that `suspicious_statements` wrote, which may hold parts of the wrong value. Broken statements in the cell of the
    assignment are deleted, so that the call is reached.
    """
    backward_slice = trace.get_backward_slice(answer_name)
    *dependencies, assignment = backward_slice
    broken_statements = set(find_broken_statements(backward_slice))
    intermediate_names = {
        name
        for statement in suspicious_statements
        if statement.has_run
        for name in statement.def_use.assigns | statement.mutated
    }
    arguments = ", ".join(map(repr, [answer_name, *sorted(intermediate_names)]))
    substitution = f"{answer_name} = {SUBSTITUTION_CALL}{arguments})"

    check_index = trace.check_indexes.get(answer_name)
    check = None if check_index is None else trace.statements[check_index]
    insertion = None
    if is_simple_statement(assignment) and assignment in broken_statements:
        insertion = create_mutation(assignment, *assignment.extent, substitution)
    elif is_simple_statement(assignment) and assignment.has_run:
        insertion = insert_after(trace, assignment, substitution)
    elif check and is_simple_statement(check):
        insertion = insert_before(trace, check, substitution)
    if insertion is None:
        return None
    mutations = [
        create_mutation(statement, *statement.extent, DELETED_STATEMENT)
        for statement in dependencies
        if statement in broken_statements and statement.node and statement.cell_number == assignment.cell_number
    ]
    if not broken_statements and (origin := _find_origin(trace, answer_name, suspicious_statements)):
        statement, holder = origin
        early_substitution = f"{answer_name} = {SUBSTITUTION_CALL}{arguments}, value={holder})"
        mutations += filter(None, [insert_after(trace, statement, early_substitution)])
    return Patch((*mutations, insertion))


def _find_origin(
    trace: Trace, answer_name: str, suspicious_statements: list[TracedStatement]
) -> tuple[TracedStatement, str] | None:
    """Return the statement that first stored the answer's value under another name, and the source of that name.

    After `df["r"] = ...`, lines may read that column before `standardized = df["r"]`. They need the expected value too.
    """
    assignment = trace.get_backward_slice(answer_name)[-1]
    actual = normalize_value(assignment.after.get(answer_name))
    if all(number.is_integer() for number in actual.numbers):  # It too easily equals another variable by chance.
        return None
    readers = (other for other in trace.statements[: assignment.index + 1] if answer_name in other.def_use.reads)
    last_read_index = max((reader.index for reader in readers), default=0)
    for statement in suspicious_statements:
        if not last_read_index <= statement.index < assignment.index:
            continue
        for holder, value in _iter_stored_values(statement):
            if normalize_value(value).items == actual.items:
                return statement, holder
    return None


def _iter_stored_values(statement: TracedStatement) -> Iterator[tuple[str, object]]:
    """Yield the source and the value of each variable that `statement` wrote, and of each named column in these."""
    for name, value in statement.after.items():
        if name.isidentifier():
            yield name, value
        if isinstance(value, pd.DataFrame | dict) and len(value.keys()) <= MAX_COLUMN_COUNT:
            yield from ((f"{name}[{label!r}]", item) for label, item in value.items() if isinstance(label, str))
