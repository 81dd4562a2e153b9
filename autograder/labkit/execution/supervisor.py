"""Run one request to completion from outside the worker, and enforce the limits.

If a statement hangs or crashes the worker, the supervisor starts a new worker that skips that statement and the
rest of its cell. A hang or a crash therefore costs the same points as an exception in that statement.
A probe that hangs or crashes is skipped alone, and fails.
"""

import contextlib
from collections.abc import Iterable
from dataclasses import replace
from typing import Generic

import psutil

from ..checks.enums import EventType
from ..checks.models import ExecutionEvent
from ..checks.probe_execution import FAILED_OUTCOME
from ..checks.probe_report import ProbeReport
from ..checks.values import NormalizedValue
from ..i18n import create_message
from ..validation import ValidationError, parse_json
from .cpu_timer import POLL_INTERVAL, CpuTimer
from .launcher import Launcher, read_last_log_line
from .limits import (
    EXIT_OUT_OF_DISK,
    EXIT_OUT_OF_MEMORY,
    MAX_ADDED_MEMORY_BYTES,
    MAX_DETAIL_LENGTH,
    MAX_REPORT_BYTES,
    MAX_THREAD_COUNT,
)
from .memory import get_memory_bytes
from .progress import NOT_STARTED, PROGRESS_FORMAT, WHOLE_TASK, Phase, Progress, Task
from .protocol import NotebookTimeoutError, Request, ResultT, RunnerError, serialize_request
from .working_directory import NO_USAGE, clear_directory, is_over_quota, write_data_files

MAX_RESTART_COUNT = 100
MAX_TIMEOUT_HALVING_COUNT = 5  # Each probe that timed out halves the timeout of the later ones.
STARTUP_TIMEOUT = 120  # In seconds. A new interpreter imports all the libraries before its first cell.
# For systems without an address space limit. It includes the interpreter's own memory.
MAX_MEMORY_BYTES = MAX_ADDED_MEMORY_BYTES + 2**29
EXIT_SIGKILL = -9
EVENT_TYPES_BY_EXIT_STATUS = {EXIT_OUT_OF_MEMORY: EventType.MEMORY, EXIT_OUT_OF_DISK: EventType.DISK}
UNREADABLE_REPORT_MESSAGE = "the worker's report was unreadable; the disk may be full"


class Supervisor(Generic[ResultT]):
    """Runs `request` in workers from `launcher`. The timeouts are in seconds, as `CpuTimer` counts them."""

    def __init__(
        self, launcher: Launcher, request: Request[ResultT], cell_timeout: float, notebook_timeout: float
    ) -> None:
        self._launcher = launcher
        self._slot = launcher.slot
        self._request = request
        self._cell_timeout = cell_timeout
        self._notebook_timeout = notebook_timeout
        self._remaining_seconds = notebook_timeout  # Shared by all restarts.
        self._skipped_statements = {point.task: point.statement_index for point in request.skip_points}
        self._stop_reasons: dict[Task, EventType] = {}
        self._data_usage = NO_USAGE

    def run_request(self) -> ResultT:
        """Return the validated result. Raises NotebookTimeoutError, or RunnerError if the notebook is not at fault."""
        retried_points: set[Progress] = set()
        for start_count in range(1, MAX_RESTART_COUNT + 1):
            exit_status, violation = self._run_worker()
            progress = self._read_progress()
            if exit_status == EXIT_SIGKILL and not violation and progress not in retried_points:
                # A sandboxed worker cannot send itself SIGKILL, so the system probably ran out of memory.
                retried_points.add(progress)
            elif progress == NOT_STARTED:  # Its time was not counted, so it must not be restarted.
                raise RunnerError(f"the worker did not start: {read_last_log_line(self._slot.root)}")
            elif progress.task.phase is Phase.REPORT:
                return self._read_result()
            elif self._skipped_statements.get(progress.task) == WHOLE_TASK:  # There is nothing more to skip.
                raise NotebookTimeoutError(create_message("stopped.restarts", count=start_count))
            else:
                reason = violation or EVENT_TYPES_BY_EXIT_STATUS.get(exit_status, EventType.CRASH)
                self._add_skip_point(progress, reason)
        raise NotebookTimeoutError(create_message("stopped.restarts", count=MAX_RESTART_COUNT))

    def _add_skip_point(self, progress: Progress, reason: EventType) -> None:
        """Make the next worker skip the statement at `progress`, or all of its cell if that did not help before."""
        was_skipped = self._skipped_statements.get(progress.task) == progress.statement_index
        self._skipped_statements[progress.task] = WHOLE_TASK if was_skipped else progress.statement_index
        self._stop_reasons[progress.task] = reason
        is_half_spent = (
            self._remaining_seconds < self._notebook_timeout / 2 or len(self._stop_reasons) > MAX_RESTART_COUNT / 2
        )
        if is_half_spent:
            self._skip_related_probes(progress.task, reason)

    def _skip_related_probes(self, task: Task, reason: EventType) -> None:
        """Skip the later probes that share a subject with that of `task`, so that the notebook finishes in time."""
        probes = dict(enumerate(map(self._request.probes.get, self._request.answer_names), 1))
        stopped_probe = probes.get(task.probe_number)
        for number, probe in probes.items():
            if stopped_probe and probe and number > task.probe_number and {*probe.subjects} & {*stopped_probe.subjects}:
                later_task = replace(task, probe_number=number)
                self._skipped_statements[later_task], self._stop_reasons[later_task] = 0, reason

    def _get_skip_points(self) -> list[Progress]:
        return [Progress(task, statement_index) for task, statement_index in self._skipped_statements.items()]

    def _run_worker(self) -> tuple[int, EventType | None]:
        """Run one worker. Return its exit status, and the limit for which it was killed, if any."""
        request = replace(self._request, skip_points=self._get_skip_points())
        self._slot.report_path.write_bytes(b"")
        self._slot.request_path.write_text(serialize_request(request), encoding="ascii")
        try:
            self._write_data_files()
            return self._watch_worker(self._launcher.start_worker())
        finally:
            with contextlib.suppress(FileNotFoundError):
                clear_directory(self._slot.working_directory)

    def _write_data_files(self) -> None:
        """Give the next worker a copy of its own of each data file. Raises RunnerError."""
        try:
            self._data_usage = write_data_files(self._slot.working_directory, self._request.files)
        except OSError as error:
            raise RunnerError(f"the data files could not be written: {error}") from None

    def _watch_worker(self, pid: int) -> tuple[int, EventType | None]:
        """Poll the worker `pid` until it exits or must be killed. Returns the same as `_run_worker`."""
        if (exit_status := self._launcher.wait_for_exit(POLL_INTERVAL)) is not None:
            return exit_status, None
        violation = None
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(pid)
            timer = CpuTimer(process)
            task, task_seconds = NOT_STARTED.task, 0.0
            while True:
                interval = timer.measure_interval()
                reported_task = self._read_progress().task
                if reported_task.is_after(task):  # Only a later task resets the timer, so a forged record gains little.
                    task, task_seconds = reported_task, 0.0
                else:
                    task_seconds += interval
                if task.phase is not Phase.STARTUP:
                    self._remaining_seconds -= interval
                if violation := self._kill_on_violation(process, task, task_seconds):
                    break
                if (exit_status := self._launcher.wait_for_exit(POLL_INTERVAL)) is not None:
                    return exit_status, None
        exit_status = self._launcher.wait_for_exit(None)
        if self._remaining_seconds < 0:
            raise NotebookTimeoutError(create_message("stopped.time"))
        return exit_status or 0, violation

    def _kill_on_violation(self, process: psutil.Process, task: Task, task_seconds: float) -> EventType | None:
        """Kill `process` if it exceeds a limit while it is still executing `task`, and return which limit."""
        violation = self._find_violation(process, task, task_seconds)
        if violation is None:
            return None
        process.suspend()  # Otherwise it could advance to the next cell, which would be skipped instead.
        if not self._read_progress().task.is_after(task) or self._remaining_seconds < 0:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
            return violation
        process.resume()
        return None

    def _get_timeout(self, task: Task) -> float:
        """Return the seconds that `task` may take. One endless loop may be in every test, so those of probes shrink."""
        if task.phase is Phase.STARTUP:
            return STARTUP_TIMEOUT
        if not task.probe_number:
            return self._cell_timeout
        timeout_count = sum(
            reason is EventType.TIMEOUT and stopped_task.probe_number > 0 and stopped_task < task
            for stopped_task, reason in self._stop_reasons.items()
        )
        return self._cell_timeout * 0.5 ** min(timeout_count, MAX_TIMEOUT_HALVING_COUNT)

    def _find_violation(self, process: psutil.Process, task: Task, task_seconds: float) -> EventType | None:
        if task_seconds > self._get_timeout(task) or self._remaining_seconds < 0:
            return EventType.TIMEOUT
        if process.num_threads() > MAX_THREAD_COUNT or get_memory_bytes(process) > MAX_MEMORY_BYTES:
            return EventType.MEMORY
        return EventType.DISK if is_over_quota(self._slot.working_directory, self._data_usage) else None

    def _read_progress(self) -> Progress:
        with self._slot.report_path.open("rb") as report_file:
            return Progress.from_bytes(report_file.read(PROGRESS_FORMAT.size))

    def _read_result(self) -> ResultT:
        """Validate the worker's report, which student code could have written, and add the supervisor's findings."""
        with self._slot.report_path.open("rb") as report_file:
            report_file.seek(PROGRESS_FORMAT.size)
            report = report_file.read(MAX_REPORT_BYTES)
        try:
            result = parse_json(self._request.result_type, report)
        except ValidationError as error:
            raise RunnerError(UNREADABLE_REPORT_MESSAGE) from error
        answer_names = self._request.answer_names
        if not result.answers.keys() >= set(answer_names):
            raise RunnerError(UNREADABLE_REPORT_MESSAGE)
        return replace(
            result,
            answers={name: result.answers[name] for name in answer_names} | self._get_stopped_answers(),
            events=self._merge_events(result.events),
            skip_points=self._get_skip_points(),
        )

    def _get_stopped_answers(self) -> dict[str, NormalizedValue]:
        """Return a failed value with the reason for each answer whose probe was stopped."""
        reasons = {task.probe_number: reason for task, reason in self._stop_reasons.items()}
        return {
            name: NormalizedValue((FAILED_OUTCOME,), report=ProbeReport(stop_reason=reasons[number]))
            for number, name in enumerate(self._request.answer_names, 1)
            if number in reasons and name in self._request.probes
        }

    def _merge_events(self, reported_events: Iterable[ExecutionEvent]) -> list[ExecutionEvent]:
        """Return `reported_events` and one event for each stopped cell, in cell order and only for existing cells."""
        events = [replace(event, detail=event.detail[:MAX_DETAIL_LENGTH]) for event in reported_events]
        events += [
            ExecutionEvent(task.number, reason)
            for task, reason in self._stop_reasons.items()
            if task.phase is Phase.CELL and not task.probe_number
        ]
        valid_events = [event for event in events if 0 < event.cell_number <= len(self._request.cells)]
        return sorted(valid_events, key=lambda event: event.cell_number)
