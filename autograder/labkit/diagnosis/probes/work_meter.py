"""Estimate the work of rerunning statements from counts, so that a search ends at the same patch under any load."""

import ast
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from ..snapshots import get_table_columns
from ..tracing import TracedStatement

# The unit of work is one event of `sys.setprofile`: a call of, or a return from, any function.
WORK_PER_STATIC_COST = 20  # For a statement that could not be measured. See `TracedStatement.static_cost`.
WORK_PER_EVALUATION, WORK_PER_NODE = 750, 12  # For compiling a patch, and for each syntax node in it.
ITEMS_PER_WORK = 20  # Compiled code raises no events, so the size of a statement's arrays counts too.


class WorkMeter:
    """Adds up in `total_work` the work of each statement that is rerun."""

    def __init__(self) -> None:
        self.total_work = 0
        self._work_by_statement: dict[TracedStatement, int] = {}
        self._node_counts: dict[TracedStatement, int] = {}

    def charge_compilation(self, statements: Iterable[TracedStatement]) -> None:
        """Add the work of compiling patched versions of `statements` to `total_work`."""
        self.total_work += WORK_PER_EVALUATION
        for statement in statements:
            if statement not in self._node_counts:
                self._node_counts[statement] = len(list(ast.walk(statement.node))) if statement.node else 0
            self.total_work += WORK_PER_NODE * self._node_counts[statement]

    @contextmanager
    def measure_statement(self, statement: TracedStatement) -> Iterator[None]:
        """Count the events while `statement` runs, which slows it down. `charge_statement` reuses the count."""
        event_count = 0

        def count_event(*_: object) -> None:
            nonlocal event_count
            event_count += 1

        previous_profiler = sys.getprofile()
        sys.setprofile(count_event)
        try:
            yield
        finally:
            sys.setprofile(previous_profiler)
            self._work_by_statement[statement] = max(event_count, _estimate_work(statement))

    @contextmanager
    def charge_statement(self, statement: TracedStatement) -> Iterator[None]:
        """Add the work of `statement` to `total_work`."""
        if statement not in self._work_by_statement:
            self._work_by_statement[statement] = _estimate_work(statement)
        self.total_work += self._work_by_statement[statement]
        yield


def _estimate_work(statement: TracedStatement) -> int:
    item_count = sum(_count_items(statement.before.get(name)) for name in statement.def_use.reads)
    return WORK_PER_STATIC_COST * statement.static_cost + item_count // ITEMS_PER_WORK


def _count_items(value: object) -> int:
    if isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
        return int(value.size)
    return sum(map(len, get_table_columns(value).values()))
