"""Find a cell of a live kernel that must run again, because a variable that it read has been redefined since."""

import ast
from typing import NamedTuple

from ..notebook.dataflow import ExecutedStatement, compute_backward_slice
from .history_slicing import HistorySlicer


class OutdatedRead(NamedTuple):
    """A `statement` that read an earlier value of the variable `name`."""

    statement: ExecutedStatement
    name: str


def find_outdated_read(slicer: HistorySlicer, definition: ExecutedStatement) -> OutdatedRead | None:
    """Return the outdated read behind `definition` whose cell must run first, or None if there is none."""
    outdated_reads = []
    visited, pending = set(), [definition]
    while pending:
        statement = pending.pop()
        if statement in visited:
            continue
        visited.add(statement)
        if statement.failed_statement:
            pending.append(statement.failed_statement)
        for name, read_definition in statement.inputs.items():
            current = slicer.graph.definitions.get(name)
            if current and _is_correction(slicer, current, statement, name):
                pending.append(current)
                if not (read_definition and _are_equivalent(current, read_definition)):
                    outdated_reads.append(OutdatedRead(statement, name))
            elif read_definition:
                pending.append(read_definition)

    def get_run_order(read: OutdatedRead) -> tuple[bool, int, int]:
        execution = read.statement.execution
        return execution is definition.execution, slicer.get_question_number(execution), read.statement.index

    return min(outdated_reads, key=get_run_order, default=None)


def _is_correction(slicer: HistorySlicer, current: ExecutedStatement, reader: ExecutedStatement, name: str) -> bool:
    """Return True if `current` has since replaced the definition of `name` that `reader` read, and is meant to.

    A scratch cell or a later question that reuses the name is no reason to run `reader` again.
    """
    if current.index <= reader.index or current.execution is reader.execution:
        return False
    previous = reader.inputs[name]
    if previous is None:  # Unless the statement failed, it read a builtin, or did not read the name at all.
        return not reader.is_completed
    if previous.is_placeholder or not previous.is_completed:
        return True
    # The cell that supplied the value has run again, or one further up has, such as the one that loads the data.
    if any(current.execution.is_same_cell(earlier.execution) for earlier in compute_backward_slice([previous])):
        return True
    return 0 < slicer.get_question_number(current.execution) < slicer.get_question_number(reader.execution)


def _are_equivalent(first: ExecutedStatement, second: ExecutedStatement) -> bool:
    """Return True if both statements ran the same code on equivalent inputs, as when a cell is rerun unchanged."""
    hashes: dict[ExecutedStatement | None, int] = {None: 0}
    for statement in compute_backward_slice([first, second]):
        code = ast.dump(statement.node) if statement.node else statement.execution.source
        input_hashes = tuple(hashes[definition] for definition in statement.inputs.values())
        hashes[statement] = hash((code, statement.is_completed, input_hashes))
    return hashes[first] == hashes[second]
