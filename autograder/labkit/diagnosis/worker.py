"""Serve each type of request inside a worker: execute a notebook, profile a solution, or search for patches."""

import ast
import time
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, assert_never

from ..checks.answer_key import AnswerKey
from ..checks.values import NormalizedValue
from ..execution.executor import CellExecutor
from ..execution.patching import Shim, apply_shims, do_nothing
from ..execution.progress import WHOLE_TASK, Phase, Progress, Task
from ..execution.protocol import (
    AnswerProfile,
    AnyRequest,
    ExecutionRequest,
    ExecutionResult,
    ProfileRequest,
    ProfileResult,
    RepairProposal,
    RepairRequest,
    RepairResult,
)
from ..execution.worker import execute_notebook
from .cell_selection import select_cells
from .client import find_claimed_answers
from .fit_cache import install_fit_cache
from .repair.engine import RepairEngine
from .repair.solution_profile import profile_solution
from .snapshots import RngSnapshot
from .tracer import StatementTracer
from .tracing import Trace
from .verification_slice import slice_cells

MAX_FAILED_PATCH_COUNT = 2  # Each patch that hangs costs a whole cell timeout, so this many end the search.


def handle_request(request: AnyRequest, executor: CellExecutor, stack: ExitStack) -> ExecutionResult:
    """Serve `request` with `executor`, and return the result to report. Closing `stack` undoes any library patches."""
    match request:
        case ExecutionRequest():
            return execute_notebook(request, executor, stack)
        case ProfileRequest():
            return _profile_notebook(request, TracingSession(executor, request.cells, request.answer_key, stack))
        case RepairRequest():
            return _repair_notebook(request, TracingSession(executor, request.cells, request.answer_key, stack))
    assert_never(request)


class TracingSession:
    """Traces a notebook and its patched versions, each from the same initial state.

    The first trace publishes its progress statement by statement. Each later trace, and each patch evaluation, is
    one task of `Phase.PATCH`, so that the supervisor's timeout and skip points apply to it.
    """

    def __init__(self, executor: CellExecutor, cells: list[str], answer_key: AnswerKey, stack: ExitStack) -> None:
        self.executor = executor
        self.cells = [self._prepare_cell(number, source) for number, source in enumerate(cells, 1)]
        self.error = ""  # Why the patch search is incomplete.
        self._trace: Trace | None = None
        self._patch_task = Task(Phase.PATCH, 0)

        executor.grader.substitutes = answer_key.get_expected_values()
        if not answer_key.get_probes():  # A test case may compare what the student's function prints.
            executor.variables["print"] = _print_only_to_files
        apply_shims(stack, [Shim(time, "sleep", do_nothing)])
        self._fit_cache = install_fit_cache(stack, cells, self._add_cost, self._add_fit_cost)
        self._initial_variables = dict(executor.variables)
        self._initial_rng = RngSnapshot()

    def trace_cells(self, cells: list[str]) -> tuple[Trace, dict[str, NormalizedValue]]:
        """Execute `cells` from the initial state, and return their trace and their answers."""
        is_first_trace = self._trace is None
        if self._trace and not self._start_patch_task():
            cells, self.error = self._trace.cells, "the patched notebook timed out or crashed"
        executor = self.executor
        executor.variables.clear()
        executor.variables.update(self._initial_variables)
        self._initial_rng.restore_state()

        def start_statement(progress: Progress) -> bool:
            if is_first_trace:
                executor.monitor.publish_progress(progress)
            # `_prepare_cell` has already applied the skip points of cells.
            return progress.task.phase is Phase.CELL or progress.task not in executor.monitor.skipped_statements

        tracer = StatementTracer(cells, executor.grader)
        self._trace = tracer.trace
        return tracer.trace, executor.run_notebook(cells, tracer, start_statement)

    def reset_trace(self) -> None:
        """Make the next trace count as the first. That includes its costs, by which patches are ordered."""
        self._fit_cache.reset_costs()
        self._trace = None

    def start_patch_evaluation(self) -> bool:
        """Publish that a patch is about to be evaluated. Return False if it must be skipped."""
        is_allowed = self._start_patch_task()
        failed_count = sum(
            task.phase is Phase.PATCH and task < self._patch_task for task in self.executor.monitor.skipped_statements
        )
        if failed_count >= MAX_FAILED_PATCH_COUNT:
            self.error = f"{MAX_FAILED_PATCH_COUNT} patches timed out or crashed"
            return False
        return is_allowed

    def _start_patch_task(self) -> bool:
        """Publish the next patch task. Return False if an earlier worker hung or crashed in it."""
        self._patch_task = Task(Phase.PATCH, self._patch_task.number + 1)
        self.executor.monitor.publish_progress(Progress(self._patch_task))
        return self._patch_task not in self.executor.monitor.skipped_statements

    def _prepare_cell(self, cell_number: int, source: str) -> str:
        """Return `source` as plain Python, with an error in place of a statement that is known to hang or crash."""
        python_source = self.executor.shell.convert_to_python(source)
        statement_index = self.executor.monitor.skipped_statements.get(Task(Phase.CELL, cell_number))
        return python_source if statement_index is None else replace_with_exit(python_source, statement_index)

    def _add_cost(self, cost: int) -> None:
        if self._trace:
            self._trace.cost += cost

    def _add_fit_cost(self, cost: int) -> None:
        if self._trace:
            self._trace.fit_cost += cost


def replace_with_exit(source: str, statement_index: int) -> str:
    r"""Replace a top-level statement of `source`, or all for `WHOLE_TASK`, by an exit. Line numbers are preserved.

    >>> replace_with_exit("a = 1\nwhile a:\n    pass\nb = 2", 1).split("\n")
    ['a = 1', 'raise SystemExit', '', 'b = 2']
    """
    lines = source.split("\n")
    start, end = 0, len(lines)
    if statement_index != WHOLE_TASK:
        statement, *later_statements = ast.parse(source).body[statement_index:]
        start = statement.lineno - 1
        if later_statements and later_statements[0].lineno > statement.lineno:
            end = later_statements[0].lineno - 1
    padding = [""] * (end - start - 1)
    return "\n".join([*lines[:start], "raise SystemExit", *padding, *lines[end:]])


def _profile_notebook(request: ProfileRequest, session: TracingSession) -> ProfileResult:
    trace, answers = session.trace_cells(session.cells)
    events = session.executor.events
    profiles = profile_solution(trace, request.answer_key, request.step_fragments)
    return ProfileResult(answers, events, profiles={name: AnswerProfile(**fields) for name, fields in profiles})


def _repair_notebook(request: RepairRequest, session: TracingSession) -> RepairResult:
    engine = _create_partial_engine(request, session) or RepairEngine(
        request.answer_key, session.cells, session.trace_cells, session.start_patch_evaluation
    )
    try:
        engine.diagnose_answers(request.answers_to_diagnose, request.refuted_answers)
    except Exception as error:  # The student's objects can raise anywhere. The faults found until then are valid.
        session.error = f"it raised {type(error).__name__}: {error}"
    proposal = RepairProposal(
        faults=engine.faults,
        patched_values=engine.answers,
        causes=engine.causes,
        float32_answers=engine.float32_answers,
        patched_cells=[patched or original for patched, original in zip(engine.cells, session.cells, strict=True)],
        substituted_answers=engine.substituted_answers,
        error=session.error,
    )
    sliced_cells = _slice_patched_cells(engine, find_claimed_answers(proposal, request.answer_key), request.answer_key)
    return RepairResult(engine.original_answers, events=[], proposal=replace(proposal, sliced_cells=sliced_cells))


def _create_partial_engine(request: RepairRequest, session: TracingSession) -> RepairEngine | None:
    """Return an engine for only the cells and questions that the failed answers of `request` need.

    Return None if the trace of those cells shows that others are needed, or does not fail as the whole notebook did.
    """
    full_key, failed_names = request.answer_key, request.answers_to_diagnose
    if not failed_names:
        return None
    selection = select_cells(session.cells, full_key, failed_names)
    cells = [cell if index in selection.cell_indexes else "" for index, cell in enumerate(session.cells)]
    specs = {name: spec for name, spec in full_key.answers.items() if spec.question in selection.questions}
    grader = session.executor.grader
    grader.probes = {name: probe for name, probe in request.probes.items() if name in specs}
    engine = RepairEngine(replace(full_key, answers=specs), cells, session.trace_cells, session.start_patch_evaluation)
    is_complete = select_cells(session.cells, full_key, failed_names, engine.trace.statements) == selection
    is_reproduced = all(
        spec.comparison.matches_value(engine.answers[name], spec.value) != (name in failed_names)
        for name, spec in specs.items()
        if not (spec.options or (spec.probe and engine.answers[name].is_blank))
        and _is_read_after_omitted_cell(name, engine.trace, session.cells)
    )
    if is_complete and is_reproduced:
        return engine
    grader.probes = request.probes
    session.reset_trace()
    return None


def _is_read_after_omitted_cell(answer_name: str, trace: Trace, all_cells: list[str]) -> bool:
    """Return True if `trace` lacks one of `all_cells` that runs before the answer `answer_name` is read."""
    later_statements = trace.statements[trace.get_check_index(answer_name) :]
    cell_count = next((later.cell_number for later in later_statements if not later.is_synthetic), len(all_cells))
    return trace.cells[:cell_count] != all_cells[:cell_count]


def _slice_patched_cells(engine: RepairEngine, answer_names: set[str], answer_key: AnswerKey) -> list[str]:
    """Return the `RepairProposal.sliced_cells` that verify `answer_names`, or [] if that needs the whole notebook."""
    for name in answer_names:
        spec = answer_key.answers[name]
        was_correct = spec.comparison.matches_value(engine.original_answers[name], spec.value)
        if was_correct and not spec.probe:  # It fails only on the graded data, where other statements may affect it.
            return []
    if any(statement.is_synthetic for statement in engine.trace.statements) or engine.trace.cells != engine.cells:
        return engine.cells
    return slice_cells(engine.trace, answer_names)


def _print_only_to_files(*values: object, **options: Any) -> None:
    """Replace `print`: a search's output is discarded, and formatting a table takes longer than most patches."""
    if options.get("file"):
        print(*values, **options)
