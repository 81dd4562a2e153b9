"""Execute a notebook's cells statement by statement, and collect its answers and errors."""

import ast
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from types import CodeType
from typing import Any

from ..checks.enums import EventType
from ..checks.models import ExecutionEvent
from ..checks.probes import Probe
from ..checks.values import NormalizedValue
from .data_files import DataFileResolver
from .error_text import is_library_loaded
from .grader_stub import RecordingGraderStub
from .limits import MAX_DETAIL_LENGTH
from .missing_imports import format_statement_error, is_environment_error, run_import
from .monitor import Monitor
from .progress import NOT_STARTED, WHOLE_TASK, Phase, Progress, Task
from .randomness import install_deterministic_entropy, is_seeded_cell, seed_generators
from .shell import Shell, close_figures
from .shims import install_shims

CELL_FILENAME_PATTERN = re.compile(r"<cell (\d+)>")  # The file name of a cell in a traceback.

Checkpoint = Callable[[Progress], bool]
StatementHook = Callable[[ast.stmt], None]
StatementRunner = Callable[[ast.stmt], object]


class Tracer:
    """Observes the cells and statements that a `CellExecutor` runs. This base class records nothing."""

    def trace_cell(self, cell_number: int) -> AbstractContextManager[None]:
        """Return a context manager inside which the cell `cell_number` is executed."""
        return nullcontext()

    def trace_seeding(self) -> None:
        """Note that the global random generators have just been seeded for the next cell."""

    def trace_seed_variable(self, name: str, seed: int) -> None:
        """Note that the variable `name` has just been set to `seed` for the next cell."""

    def trace_statement(self, statement_index: int, statement: ast.stmt, run_statement: StatementRunner) -> object:
        """Execute `statement`, or an instrumented copy, with `run_statement`. Return the value to display, or None."""
        return run_statement(statement)

    def trace_display(self, value: object) -> None:
        """Receive the `value` of a cell's final expression, which Jupyter would display."""


class CellExecutor:
    """Runs cells in `shell` as Jupyter's "Run All" would, but continues with the next cell after an error.

    `questions` maps each question to its answer names. `before_statement` is called with each top-level statement.
    `probes` has the code of the answers that are not variables.
    """

    def __init__(
        self,
        shell: Shell,
        questions: dict[str, list[str]],
        monitor: Monitor,
        before_statement: StatementHook = lambda statement: None,
        probes: Mapping[str, Probe] | None = None,
    ) -> None:
        self.shell = shell
        self.variables: dict[str, Any] = shell.user_ns
        self.grader = RecordingGraderStub(questions, self.variables, probes)
        self.monitor = monitor
        self._answer_numbers = {name: number for number, name in enumerate(chain(*questions.values()), 1)}
        skipped_numbers = {task.probe_number for task in monitor.skipped_statements}
        self.grader.skipped_names = {name for name, number in self._answer_numbers.items() if number in skipped_numbers}
        self._progress = NOT_STARTED  # The last that was passed to a checkpoint, apart from probes.
        self.seed: int | None = None  # If set, the global generators are seeded with it before each cell.
        self.seed_variable = ""  # If set, this variable gets `seed` instead.
        self._before_statement = before_statement
        self._working_directory = Path.cwd()
        self._cell_number = 0  # Of the cell that is running; 0 between notebooks and while answers are read.
        self._events: dict[tuple[int, EventType, str], ExecutionEvent] = {}

    @property
    def events(self) -> list[ExecutionEvent]:
        """The errors and other events so far, each once for its cell."""
        return list(self._events.values())

    @property
    def _cell_filename(self) -> str:
        return f"<cell {self._cell_number}>"

    def install_environment(self, stack: ExitStack, data_filenames: list[str]) -> None:
        """Define `grader`, and patch the libraries until `stack` closes. `data_filenames` are in the cwd."""
        self.variables["grader"] = self.grader
        self.variables.pop("open", None)  # IPython's own `open` would bypass the redirection of data paths.
        self.variables["exit"] = self.variables["quit"] = sys.exit  # IPython's own need a terminal or a kernel.
        resolver = DataFileResolver(Path.cwd(), data_filenames, partial(self._record_event, EventType.PATH))
        install_shims(stack, self.grader, resolver)
        install_deterministic_entropy(stack)

    def run_notebook(self, cells: list[str], tracer: Tracer, checkpoint: Checkpoint) -> dict[str, NormalizedValue]:
        """Execute `cells` under `tracer`, and return the value of every answer.

        `checkpoint` is called before each cell, statement and unchecked answer, and returns False to skip it.
        A skipped statement ends its cell.
        """
        self.grader.answers, self.grader.probe_errors = {}, {}
        self.grader.supervise_probe = partial(self._supervise_probe, checkpoint)
        checkpoint = partial(self._pass_checkpoint, checkpoint)
        os.chdir(self._working_directory)  # An earlier run may have ended in a subdirectory.
        for cell_number, source in enumerate(cells, 1):
            self._cell_number = cell_number
            if source and checkpoint(Progress(Task(Phase.CELL, cell_number), WHOLE_TASK)):
                if self.seed is not None and is_seeded_cell(source):
                    self._set_seed(self.seed, tracer)
                with tracer.trace_cell(cell_number):
                    self._run_cell(source, tracer, checkpoint)
                close_figures()
        self._cell_number = 0
        return self._collect_answers(checkpoint)

    def _set_seed(self, seed: int, tracer: Tracer) -> None:
        if self.seed_variable:
            self.variables[self.seed_variable] = seed
            tracer.trace_seed_variable(self.seed_variable, seed)
        else:
            seed_generators(seed)
            tracer.trace_seeding()

    def _pass_checkpoint(self, checkpoint: Checkpoint, progress: Progress) -> bool:
        self._progress = progress
        return checkpoint(progress)

    @contextmanager
    def _supervise_probe(self, checkpoint: Checkpoint, name: str) -> Iterator[None]:
        """Report the probe of the answer `name` as a task of its own, so that a hang or crash costs only that answer.

        Its events are discarded, since they may quote a hidden test.
        """
        task, events = self._progress.task, dict(self._events)
        checkpoint(Progress(Task(task.phase, task.number, self._answer_numbers[name])))
        try:
            yield
        finally:
            self._events = events
        if error := self.grader.probe_errors.get(name):
            self.monitor.exit_if_fatal(error)
        checkpoint(self._progress)

    def _collect_answers(self, checkpoint: Checkpoint) -> dict[str, NormalizedValue]:
        """Return the answers that `grader.check` recorded, and the final values of those that it did not."""
        answers = self.grader.answers
        for name, number in self._answer_numbers.items():
            if name in answers:
                continue
            if checkpoint(Progress(Task(Phase.ANSWER, number))):
                self.grader.record_answer(name, self.variables)
            else:
                answers[name] = NormalizedValue(unsupported_type="object")
        return answers

    def _run_cell(self, source: str, tracer: Tracer, checkpoint: Checkpoint) -> None:
        """Execute the statements of `source` until one raises an error, and record that error.

        An environment error, such as a missing file or library, did not occur on the student's machine. After one,
        the cell continues past every exception, and the NameErrors that follow from it are not recorded.
        """
        task = Task(Phase.CELL, self._cell_number)
        recursion_limit, had_environment_error = sys.getrecursionlimit(), False
        statement = None
        try:
            self.shell.record_input(source, self._cell_filename)
            statements = self.shell.parse_cell(source)
            uses_await = "await " in source and "asyncio.run(" not in source
            run_statement = partial(self._run_statement, in_event_loop=uses_await)
            for statement_index, statement in enumerate(statements):
                if not checkpoint(Progress(task, statement_index)):
                    break
                try:
                    self._before_statement(statement)
                    value = tracer.trace_statement(statement_index, statement, run_statement)
                    if value is not None and statement is statements[-1] and not source.rstrip().endswith(";"):
                        self.variables["_"] = value
                        tracer.trace_display(value)
                    del value  # Or it would stay in memory while the next statement runs.
                except Exception as error:
                    if not (had_environment_error or is_environment_error(error, statement, self.variables)):
                        raise
                    if not (had_environment_error and isinstance(error, NameError)):
                        self._record_error(error, statement)
                    if isinstance(error, ModuleNotFoundError):
                        self._stub_nested_imports(statement, error)
                    had_environment_error = True
        except BaseException as error:
            self._record_error(error, statement)
        finally:
            sys.setrecursionlimit(max(recursion_limit, sys.getrecursionlimit()))

    def _run_statement(self, statement: ast.stmt, *, in_event_loop: bool) -> object:
        """Execute `statement`, and return its value if it is an expression."""
        if isinstance(statement, ast.Import | ast.ImportFrom):
            if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
                self.shell.enable_features(alias.name for alias in statement.names)
            run_import(statement, self.variables, partial(self._record_event, line_number=statement.lineno))
            return None
        code = self.shell.compile_statement(statement, self._cell_filename)
        # In Jupyter the event loop is running, so a cell can create tasks before it awaits them.
        if in_event_loop:
            value = self.shell.run_coroutine(_evaluate_code(code, self.variables))
        else:
            value = eval(code, self.variables)
        return self.shell.run_coroutine(value) if code.co_flags & inspect.CO_COROUTINE else value

    def _stub_nested_imports(self, statement: ast.stmt, error: ModuleNotFoundError) -> None:
        """Record the library that `statement` could not import, and run its nested imports with stubs."""
        if not is_library_loaded(error.name or ""):
            self._record_event(EventType.LIBRARY, f"import {error.name}")
        for node in ast.walk(statement):
            if isinstance(node, ast.Import | ast.ImportFrom):
                run_import(node, self.variables, on_failure=lambda event_type, detail: None)

    def _record_error(self, error: BaseException, statement: ast.stmt | None) -> None:
        """Record that the top-level `statement` raised `error`. It is None if the cell was being parsed."""
        self.monitor.exit_if_fatal(error)
        line_number = statement.lineno if statement else getattr(error, "lineno", None) or 0
        self._record_event(EventType.ERROR, format_statement_error(error, statement, self.variables), line_number)

    def _record_event(self, event_type: EventType, detail: str, line_number: int = 0) -> None:
        event = ExecutionEvent(self._cell_number, event_type, detail[:MAX_DETAIL_LENGTH], line_number)
        self._events.setdefault((event.cell_number, event_type, event.detail), event)


async def _evaluate_code(code: CodeType, variables: dict[str, Any]) -> Any:
    return eval(code, variables)
