"""Record a `Trace` while the executor runs a notebook: what each statement reads, computes and changes."""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from types import FrameType
from typing import Any

from ..checks.probe_execution import ProbeOutcome, run_probe
from ..execution.executor import StatementRunner, Tracer
from ..execution.grader_stub import RecordingGraderStub
from .def_use import DefUse, add_deferred_reads, analyze_cell, analyze_unparsable_cell
from .instrumentation import ERROR_HOOK, VALUE_HOOK, instrument_statement
from .intended_writes import find_intended_writes
from .probe_def_use import analyze_probe
from .snapshots import RngSnapshot, has_copyable_attributes
from .tracing import MAX_STATEMENT_LENGTH, RNG_VARIABLE, Trace, TracedStatement, get_probe_variable
from .variable_history import VariableHistory

MAX_LATER_VALUE_COUNT = 8  # For each expression that is evaluated repeatedly.
COMPREHENSION_CODE_NAMES = ("<listcomp>", "<dictcomp>", "<setcomp>")


class StatementTracer(Tracer):
    """Fills `trace` during one execution of `cells`. `grader` holds the notebook's variables and checked answers."""

    def __init__(self, cells: list[str], grader: RecordingGraderStub) -> None:
        grader.variables |= {VALUE_HOOK: self._record_value, ERROR_HOOK: self._record_handled_error}
        self.trace = Trace(cells, grader.variables)
        self._grader = grader
        self._cell_statements: list[TracedStatement] = []
        self._is_recording = False  # The student's functions keep their hooks, and also run when a patch is evaluated.
        self._instrumented_statements: list[TracedStatement] = []  # By the number that their hooks get.
        self._history = VariableHistory(grader.variables)
        self._history.record_snapshots({RNG_VARIABLE: RngSnapshot()})
        self._running_statement: TracedStatement | None = None
        self._running_probe: TracedStatement | None = None
        grader.trace_probe = self._trace_probe

    @contextmanager
    def trace_cell(self, cell_number: int) -> Iterator[None]:
        """Record the statements of the cell `cell_number` while the executor runs it."""
        self._cell_statements = self._create_statements(cell_number)
        for traced in self._cell_statements:
            traced.index = len(self.trace.statements)
            self.trace.statements.append(traced)
        yield
        # A patch may let the statements after an error run, so they need an initial state too.
        for traced in self._cell_statements:
            if not traced.has_run and not traced.error:
                self._record_initial_state(traced)
        for traced in self._cell_statements if self._grader.probes else ():
            traced.intended_writes = find_intended_writes(traced)

    def trace_seeding(self) -> None:
        """Record the new state of the generators, which depends on no earlier statement."""
        self._history.record_snapshots({RNG_VARIABLE: RngSnapshot()})
        self.trace.seeding_indexes.add(len(self.trace.statements))

    def trace_seed_variable(self, name: str, seed: int) -> None:
        """Record `seed` as the value of the variable `name` after the last statement."""
        self._history.record_snapshots({name: seed})
        if self.trace.statements:
            self.trace.statements[-1].after[name] = seed

    def trace_statement(self, statement_index: int, statement: ast.stmt, run_statement: StatementRunner) -> None:
        """Execute `statement` with `run_statement`, and record what it reads, computes and changes."""
        traced = self._cell_statements[statement_index]
        initial_cost, initial_fit_cost = self.trace.cost, self.trace.fit_cost
        answers = self._grader.answers
        previous_answers = dict(answers)
        self._record_initial_state(traced)
        self._is_recording, self._running_statement = True, traced
        try:
            run_statement(self._instrument_node(traced))
            traced.has_run = True
        except BaseException as error:
            traced.error = error
            raise
        finally:
            self._is_recording, self._running_statement = False, None
            traced.cost = self.trace.cost - initial_cost
            traced.fit_cost = self.trace.fit_cost - initial_fit_cost
            self._record_changes(traced)
            checked_names = [name for name in answers if answers[name] is not previous_answers.get(name)]
            self.trace.check_indexes |= {
                name: traced.index for name in checked_names if name not in self._grader.probes
            }

    def _trace_probe(self, name: str, evaluate_probe: Callable[[], ProbeOutcome]) -> ProbeOutcome:
        """Call `evaluate_probe`, and record it as a synthetic statement that assigns the value of the answer `name`."""
        probe, variable, variables = self._grader.probes[name], get_probe_variable(name), self.trace.variables
        dependent, independent = analyze_probe(probe, variables)
        traced = self._insert_synthetic_statement(dependent)
        initial_cost, was_recording = self.trace.cost, self._is_recording
        self._is_recording, self._running_probe = True, traced
        try:
            outcome = evaluate_probe()
        finally:
            self._is_recording, self._running_probe = was_recording, None

        def rerun_probe() -> None:
            variables[variable] = run_probe(probe, variables).value

        traced.cost, traced.probe_error, traced.rerun_probe = self.trace.cost - initial_cost, outcome.error, rerun_probe
        traced.def_use.assigns.add(variable)
        traced.after[variable] = outcome.value
        self._record_changes(traced)
        self.trace.check_indexes[name] = traced.index + 1
        if independent.assigns:
            definitions = self._insert_synthetic_statement(independent)
            snapshots = self._history.state
            definitions.after = {key: snapshots[key] for key in independent.assigns if key in snapshots}
        return outcome

    def _insert_synthetic_statement(self, def_use: DefUse) -> TracedStatement:
        """Add a statement with `def_use` to the trace, after those that have run or are running."""
        statements = self.trace.statements
        index = self._running_statement.index + 1 if self._running_statement else len(statements)
        while index < len(statements) and statements[index].is_synthetic:
            index += 1
        traced = TracedStatement(0, "", ast.parse("pass").body[0], def_use, has_run=True)
        statements.insert(index, traced)
        for later_index in range(index, len(statements)):
            statements[later_index].index = later_index
        self._record_initial_state(traced)
        return traced

    def _create_statements(self, cell_number: int) -> list[TracedStatement]:
        source = self.trace.cells[cell_number - 1]
        try:
            analyzed_nodes = analyze_cell(source)
        except (SyntaxError, ValueError, RecursionError) as error:
            def_use = analyze_unparsable_cell(source)
            return [TracedStatement(cell_number, source, None, def_use, error=error, before=self._history.state)]
        # Tracing adds to `reads`, so the cached set is copied.
        return [
            TracedStatement(cell_number, source, node, replace(def_use, reads=set(def_use.reads)))
            for node, def_use in analyzed_nodes
        ]

    def _record_initial_state(self, traced: TracedStatement) -> None:
        traced.before = self._history.state
        traced.def_use.reads = add_deferred_reads(traced.def_use.reads, self.trace.deferred_reads)
        for name in traced.def_use.assigns:
            self.trace.deferred_reads[name] = traced.def_use.deferred_reads

    def _instrument_node(self, traced: TracedStatement) -> ast.stmt:
        """Return a copy of `traced.node` that records the values of its expressions in `traced`."""
        assert traced.node
        start, end = traced.extent
        if end - start > MAX_STATEMENT_LENGTH or isinstance(traced.node, ast.Import | ast.ImportFrom):
            return traced.node

        self._instrumented_statements.append(traced)
        return instrument_statement(traced.node, len(self._instrumented_statements) - 1)

    def _record_value(self, node_id: int, statement_number: int, value: Any) -> Any:
        """Implement `VALUE_HOOK`."""
        if not self._is_recording:
            return value
        owner = self._running_probe or self._instrumented_statements[statement_number]
        if node_id not in owner.first_values:
            owner.scopes[node_id] = _get_local_variables(sys._getframe().f_back)  # The student's code.
            owner.first_values[node_id] = value
            owner.later_values[node_id] = []
        elif len(owner.later_values[node_id]) < MAX_LATER_VALUE_COUNT:
            owner.later_values[node_id].append(value)
        return value

    def _record_handled_error(self, handler_id: int, statement_number: int) -> None:
        """Implement `ERROR_HOOK`."""
        error, traced = sys.exception(), self._instrumented_statements[statement_number]
        if self._is_recording and not self._running_probe and error and error.__traceback__:
            traced.handled_errors.setdefault(handler_id, (type(error).__name__, error.__traceback__.tb_lineno))

    def _record_changes(self, traced: TracedStatement) -> None:
        """Store in `traced.after` a snapshot of each variable that `traced` assigned or mutated."""
        def_use = traced.def_use
        may_mutate_any = bool(def_use.mutates) or isinstance(traced.node, ast.AugAssign)
        changes = self._history.find_changes(def_use.assigns, None if may_mutate_any else def_use.reads)
        traced.after |= changes.snapshots
        traced.mutated |= changes.mutated_names
        for name in changes.snapshots:
            value = self.trace.variables[name]
            if name in def_use.assigns and (callable(value) or has_copyable_attributes(value)):
                self._inherit_deferred_reads(name, value, traced)

        rng_snapshot = RngSnapshot()
        if not rng_snapshot.has_same_state(self._history.state[RNG_VARIABLE]):
            traced.after[RNG_VARIABLE] = rng_snapshot
            def_use.reads.add(RNG_VARIABLE)
        # Substituting an expected value wraps the functions that computed it, so a patch of one must rerun `traced`.
        wrapped = {name for name, value in traced.after.items() if name not in def_use.assigns and callable(value)}
        def_use.reads |= traced.mutated | wrapped
        self._history.record_snapshots(traced.after)

    def _inherit_deferred_reads(self, name: str, value: object, traced: TracedStatement) -> None:
        """Record that calling `value`, the value of `name`, or a method of it, reads what the code behind it reads."""
        deferred_reads = self.trace.deferred_reads
        inherited_reads = (deferred_reads.get(read_name, set()) for read_name in traced.def_use.reads)
        # A method call runs the code of its class again, with other arguments than before.
        class_names = (
            read_name for read_name in traced.def_use.reads if type(value) is self.trace.variables.get(read_name)
        )
        deferred_reads[name] = traced.def_use.deferred_reads.union(class_names, *inherited_reads)


def _get_local_variables(frame: FrameType | None) -> dict[str, Any]:
    """Return the local variables of `frame`, and for a comprehension also those of the scopes around it."""
    variables: dict[str, Any] = {}
    while frame and frame.f_code.co_name != "<module>":
        variables = {name: value for name, value in frame.f_locals.items() if name.isidentifier()} | variables
        frame = frame.f_back if frame.f_code.co_name in COMPREHENSION_CODE_NAMES else None
    return variables
