"""The trace of one execution of a notebook. Evaluating a patch on it reruns only the statements that are affected."""

import ast
import re
import sys
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from ..checks.values import NormalizedValue, normalize_value
from .def_use import DefUse, add_deferred_reads, analyze_statement, get_called_name
from .instrumentation import COST_HOOK, compile_with_cost_hooks, estimate_cost
from .snapshots import take_snapshot
from .variable_history import EMPTY_STATE, VariableState

RNG_VARIABLE = "<random>"  # A pseudo-variable for the state of the global random generators.
MAX_STATEMENT_LENGTH = 20_000  # A longer statement is pasted data, and is neither instrumented nor patched.
BASE_STATEMENT_COST = 10
SMALL_TABLE_ROW_COUNT = 5_000  # Up to this size, the time of a fit hardly depends on its rows.
# A patch may cost this constant plus this multiple of what the unpatched statements cost.
BASE_PATCH_BUDGET, PATCH_BUDGET_FACTOR = 20_000, 3
# A search does not rerun a statement with a higher `fit_cost`: one evaluation would take twice its whole budget.
MAX_SEARCHED_FIT_COST = 500_000


class BudgetExceeded(BaseException):
    """A patch made the code loop far longer than before. The student's `except Exception` does not catch this."""


@dataclass(eq=False)
class TracedStatement:
    """A top-level statement, and what happened when it ran.

    A cell that does not parse is one statement whose `node` is None. A probe is a synthetic statement, which has no
    `source` and assigns the pseudo-variable `get_probe_variable(name)`. It observes the functions that it calls.
    """

    cell_number: int
    source: str  # Of the whole cell.
    node: ast.stmt | None
    def_use: DefUse
    index: int = 0  # In `Trace.statements`.
    before: VariableState = field(default_factory=lambda: EMPTY_STATE)  # Snapshots of all variables.
    after: dict[str, Any] = field(default_factory=dict)  # Snapshots of the variables that it assigned or mutated.
    has_run: bool = False  # True if it completed without an error.
    error: BaseException | None = None
    cost: int = 0  # What its loops, function calls and model fits counted while it ran.
    fit_cost: int = 0  # What its model fits and predictions would have counted if none had been cached.
    # The next three are keyed by the `id` of an expression's node.
    first_values: dict[int, Any] = field(default_factory=dict)
    later_values: dict[int, list[Any]] = field(default_factory=dict)  # The next few, in a loop or a function.
    scopes: dict[int, dict[str, Any]] = field(default_factory=dict)  # The local variables at the first value.
    mutated: set[str] = field(default_factory=set)  # The variables whose objects it modified in place.
    # By the `id` of each `except` clause that ran: the type of its first exception, and the line that raised it.
    handled_errors: dict[int, tuple[str, int]] = field(default_factory=dict)
    intended_writes: set[str] = field(default_factory=set)  # See `find_intended_writes`.
    rerun_probe: Callable[[], None] | None = None  # For a probe, this takes the place of `code`.
    probe_error: BaseException | None = None  # It fails the probe, and unlike `error` stops no cell.

    @property
    def is_synthetic(self) -> bool:
        """Whether it stands for a probe, and is in no cell."""
        return self.cell_number == 0

    @cached_property
    def has_iterator(self) -> bool:
        """Whether it assigned an iterator, of which there is no snapshot."""
        return any(isinstance(value, Iterator) for value in self.after.values())

    @cached_property
    def _line_offsets(self) -> list[int]:
        return _find_line_offsets(self.source)

    def get_span(self, node: Any) -> tuple[int, int]:
        """Return the start and end of `node` as character offsets into `source`."""
        return self._get_offset(node.lineno, node.col_offset), self._get_offset(node.end_lineno, node.end_col_offset)

    def _get_offset(self, line_number: int, byte_column: int) -> int:
        """Convert a position of `ast`, which counts columns in UTF-8 bytes, to a character offset."""
        line_offset = self._line_offsets[line_number - 1]
        prefix_bytes = self.source[line_offset : line_offset + byte_column].encode()[:byte_column]
        return line_offset + len(prefix_bytes.decode(errors="ignore"))

    @cached_property
    def extent(self) -> tuple[int, int]:
        """The start and end of the statement in `source`, including its decorators."""
        if self.node is None:
            return 0, len(self.source)
        start, end = self.get_span(self.node)
        if isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) and self.node.decorator_list:
            start = self._line_offsets[self.node.decorator_list[0].lineno - 1]
        return start, end

    def get_source(self, node: ast.AST) -> str:
        """Return the source text of `node`."""
        return self.source[slice(*self.get_span(node))]

    def get_line_number(self, offset: int) -> int:
        """Return the line number, counted from 1, of the character `offset` in `source`."""
        return bisect_right(self._line_offsets, offset)

    @property
    def location(self) -> tuple[int, int]:
        """The cell number and line number. No patch changes a cell's line count, so it is stable across traces."""
        return self.cell_number, self.node.lineno if self.node else 0

    @property
    def writes(self) -> set[str]:
        """The variables that it assigns or mutates: as observed if it ran, and otherwise by static analysis."""
        changed_names = self.after.keys() if self.has_run else self.def_use.mutates
        return self.def_use.assigns | changed_names | self.intended_writes

    @cached_property
    def static_cost(self) -> int:
        """The estimated cost of executing it once, apart from what the cost hooks count."""
        if self.node is None or isinstance(self.node, ast.FunctionDef):
            return BASE_STATEMENT_COST
        return BASE_STATEMENT_COST + estimate_cost([self.node])

    @cached_property
    def row_cost(self) -> int:
        """What a large table adds to `static_cost`: if the statement fits a model, one unit for each further row."""
        nodes = ast.walk(self.node) if self.node else ()
        if not any(isinstance(node, ast.Call) and get_called_name(node) == "fit" for node in nodes):
            return 0
        inputs = (self.before.get(name) for name in self.def_use.reads)
        row_counts = [
            len(value) for value in inputs if isinstance(value, pd.DataFrame | np.ndarray) and value.ndim == 2
        ]
        return max(0, max(row_counts, default=0) - SMALL_TABLE_ROW_COUNT)

    @cached_property
    def code(self) -> CodeType:
        """The unpatched statement, compiled for `Trace.evaluate_patch`."""
        return compile_with_cost_hooks(self.source[slice(*self.extent)])


# Returns the context in which a statement is rerun.
StatementSupervisor = Callable[[TracedStatement], AbstractContextManager[object]]


def get_probe_variable(answer_name: str) -> str:
    """Return the pseudo-variable that holds the value of the probe of `answer_name`."""
    return f"<probe {answer_name}>"


class Trace:
    """The statements of `cells` as they ran in the namespace `variables`. `tracer.StatementTracer` records it.

    `cost` is a running total of work, which bounds a search without depending on a clock.
    """

    def __init__(self, cells: list[str], variables: dict[str, Any]) -> None:
        self.cells = cells
        self.variables = variables
        self.statements: list[TracedStatement] = []
        self.check_indexes: dict[str, int] = {}  # For each answer, the index of the `grader.check` that read it.
        self.deferred_reads: dict[str, set[str]] = {}  # For each function, the variables that calling it reads.
        self.seeding_indexes: set[int] = set()  # Of the statements before which the lesson's seed is set.
        self.cost = 0
        self.fit_cost = 0  # The running total of `TracedStatement.fit_cost`.
        self.base_patch_budget = BASE_PATCH_BUDGET
        self._cost_limit = sys.maxsize
        self._backward_slices: dict[str, list[TracedStatement]] = {}
        variables[COST_HOOK] = self._add_cost
        self.predefined_variables = dict(variables)  # Those that the shell and the tracer define, not the notebook.

    def _add_cost(self, cost: int) -> bool:
        """Implement `COST_HOOK`. It returns True so that it can be a condition of a comprehension."""
        self.cost += cost
        if self.cost > self._cost_limit:
            raise BudgetExceeded
        return True

    def get_check_index(self, name: str) -> int:
        """Return the index of the statement that read the answer `name`, or the statement count if none did."""
        return self.check_indexes.get(name, len(self.statements))

    def get_probe_statement(self, name: str) -> TracedStatement:
        """Return the statement that ran the probe of the answer `name`."""
        return self.statements[self.check_indexes[name] - 1]

    def get_answer_variable(self, name: str) -> str:
        """Return the variable that holds the answer `name`. For a probe that is a pseudo-variable."""
        index, probe_variable = self.check_indexes.get(name), get_probe_variable(name)
        return probe_variable if index and probe_variable in self.statements[index - 1].after else name

    def get_backward_slice(self, name: str) -> list[TracedStatement]:
        """Return the statements that the answer `name` depends on, in execution order."""
        if name not in self._backward_slices:
            variable = self.get_answer_variable(name)
            self._backward_slices[name] = self.compute_backward_slice({variable}, self.get_check_index(name))
        return self._backward_slices[name]

    def compute_backward_slice(
        self, names: set[str], end_index: int, reads: Mapping[TracedStatement, set[str]] | None = None
    ) -> list[TracedStatement]:
        """Return the statements before `end_index` that the variables `names` depend on, in execution order.

        `reads` overrides the variables that some statements read, as after a patch.
        """
        needed_names = set(names)
        reversed_slice: list[TracedStatement] = []
        for statement in reversed(self.statements[:end_index]):
            blocks_slice = bool(reversed_slice) and _prevents_execution(statement, reversed_slice[-1])
            if blocks_slice or not needed_names.isdisjoint(statement.writes):
                reversed_slice.append(statement)
                read_names = (reads or {}).get(statement, statement.def_use.reads)
                needed_names -= statement.def_use.assigns
                needed_names |= read_names
            if statement.index in self.seeding_indexes:
                needed_names.discard(RNG_VARIABLE)
        return reversed_slice[::-1]

    def estimate_patch_costs(self, name: str) -> dict[TracedStatement, int]:
        """Return for each statement behind the answer `name` the cost of those that are rerun to evaluate its patch."""
        costs = {}
        rerun_by_name: dict[str, set[TracedStatement]] = defaultdict(set)  # The later statements that have a cost.
        for statement in reversed(self.get_backward_slice(name)):
            rerun = {later for written_name in statement.writes for later in rerun_by_name[written_name]}
            if statement.cost or statement.row_cost:
                rerun.add(statement)
            costs[statement] = sum(other.cost + other.row_cost for other in rerun)
            for read_name in statement.def_use.reads:
                rerun_by_name[read_name] |= rerun
        return costs

    def find_reads(self, patched_source: str, statement: TracedStatement) -> set[str]:
        """Return the variables that `statement` would read if its source were `patched_source`."""
        names = {name for node in ast.parse(patched_source).body for name in analyze_statement(node).reads}
        return add_deferred_reads(names, self.deferred_reads) | statement.mutated

    def evaluate_patch(
        self, patched_code: Mapping[TracedStatement, CodeType], name: str, max_fit_cost: int = sys.maxsize
    ) -> NormalizedValue | None:
        """Return the answer `name` with the statements in `patched_code` replaced.

        Return None if the code then raises an error or exceeds its budget, or if a statement would have to be rerun
        whose `fit_cost` exceeds `max_fit_cost`.
        """
        values = self.evaluate_answers(patched_code, [name], max_fit_cost=max_fit_cost)
        return values[name] if values else None

    def evaluate_answers(
        self,
        patched_code: Mapping[TracedStatement, CodeType],
        names: Collection[str],
        supervise: StatementSupervisor = nullcontext,
        max_fit_cost: int = sys.maxsize,
    ) -> dict[str, NormalizedValue] | None:
        """Like `evaluate_patch`, for several probes at once. Each statement is rerun inside `supervise(statement)`."""
        backward_slice = {statement for name in names for statement in self.get_backward_slice(name)}
        has_probe = any(statement.rerun_probe for statement in backward_slice)
        unrecorded = {
            statement for statement in backward_slice if not statement.has_run or (has_probe and statement.has_iterator)
        }
        start_index = min((statement.index for statement in (*patched_code, *unrecorded)), default=0)
        variables = self.variables
        variables.clear()
        variables |= self.predefined_variables | self.statements[start_index].before.to_dict()
        unpatched_cost = sum(statement.cost for statement in backward_slice)
        self._cost_limit = self.cost + self.base_patch_budget + PATCH_BUDGET_FACTOR * unpatched_cost
        dirty_names: set[str] = set()  # The variables that may differ from the trace.
        copies: dict[int, tuple[Any, Any]] = {}
        try:
            for statement in self.statements[start_index : max(map(self.get_check_index, names))]:
                reads = statement.def_use.reads
                if statement.index in self.seeding_indexes:
                    dirty_names.discard(RNG_VARIABLE)
                if statement not in backward_slice:
                    variables |= {key: value for key, value in statement.after.items() if key not in dirty_names}
                elif statement not in unrecorded and statement not in patched_code and dirty_names.isdisjoint(reads):
                    variables |= statement.after
                    dirty_names -= statement.after.keys()
                elif statement.fit_cost > max_fit_cost:
                    return None
                else:
                    if has_probe or _may_mutate_inputs(statement):  # The patches for probes can add a mutation.
                        self._copy_inputs(reads - dirty_names, statement, copies)
                    self.cost += statement.static_cost + statement.row_cost
                    self._cost_limit += statement.row_cost  # It limits only how much longer a patch may loop.
                    with supervise(statement):
                        if statement.rerun_probe:
                            statement.rerun_probe()
                            self._add_cost(0)  # The probe has caught any BudgetExceeded.
                        else:
                            exec(patched_code.get(statement) or statement.code, variables)
                    dirty_names |= statement.writes
            return {name: normalize_value(variables.get(self.get_answer_variable(name))) for name in names}
        except (Exception, BudgetExceeded, SystemExit):  # Patched student code can fail in any way.
            return None
        finally:
            self._cost_limit = sys.maxsize

    def _copy_inputs(
        self, names: Iterable[str], statement: TracedStatement, copies: dict[int, tuple[Any, Any]]
    ) -> None:
        """Bind the variables `names` to copies, so that rerunning `statement` cannot modify the trace's snapshots.

        `copies` maps the `id` of both a snapshot and its copy to the pair, which keeps either id from being reused.
        """
        for name in names:
            if name == RNG_VARIABLE:
                statement.before[RNG_VARIABLE].restore_state()
            elif name in self.variables:
                value = self.variables[name]
                if id(value) not in copies:
                    value_copy = take_snapshot(value)
                    copies[id(value)] = copies[id(value_copy)] = value, value_copy
                _, self.variables[name] = copies[id(value)]


@lru_cache(100)  # All statements of a cell share the result.
def _find_line_offsets(source: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", source))]


def _prevents_execution(statement: TracedStatement, later: TracedStatement) -> bool:
    """Return True if `statement` raised an error that kept `later`, in the same cell, from running."""
    return bool(statement.error) and later.cell_number == statement.cell_number and not later.has_run


def _may_mutate_inputs(statement: TracedStatement) -> bool:
    """Return False only for an assignment that ran without mutating an object or drawing a random number."""
    is_pure_assignment = (
        isinstance(statement.node, ast.Assign)
        and statement.has_run
        and not statement.mutated
        and not statement.def_use.mutates
        and RNG_VARIABLE not in statement.after
    )
    return not is_pure_assignment
