"""The main routine of a worker: the process that runs student code, serves one request and exits."""

import io
import os
import tempfile
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from os import _exit  # Bound at import, because a cell may replace the attributes of a module.
from pathlib import Path
from typing import NoReturn

from ..validation import serialize_json
from .executor import CellExecutor, StatementHook, Tracer
from .monitor import SupervisedMonitor
from .output_capture import OutputRecorder
from .progress import REPORTING
from .protocol import AnyRequest, ExecutionRequest, ExecutionResult, WorkerSlot, parse_request
from .shell import Shell
from .version_monitor import VersionMonitor

# It may patch libraries, and registers the undoing of each patch with the ExitStack.
RequestHandler = Callable[[AnyRequest, CellExecutor, ExitStack], ExecutionResult]


def serve_request(
    slot: WorkerSlot,
    shell: Shell,
    handle_request: RequestHandler,
    enter_sandbox: Callable[[], None],
    before_statement: StatementHook = lambda statement: None,
) -> NoReturn:
    """Pass the request in `slot` to `handle_request`, write the result to the slot's report file, and exit.

    `enter_sandbox` is called once the slot's files are open, and before any student code runs.
    `before_statement` is passed to the `CellExecutor`.
    """
    patches = ExitStack()  # Never closed: undoing the patches would only delay the exit.
    try:
        request = parse_request(slot.request_path.read_bytes())
        report_file = io.FileIO(slot.report_path, "w")
        os.chdir(slot.working_directory)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(slot.working_directory)
        shell.create_event_loop()
        enter_sandbox()
        _redirect_standard_streams()

        monitor = SupervisedMonitor(request.skip_points, report_file, Path.cwd(), request.files)
        executor = CellExecutor(shell, request.questions, monitor, before_statement, request.probes)
        executor.seed, executor.seed_variable = request.runtime.seed, request.runtime.seed_variable
        executor.install_environment(patches, list(request.files))
        result = handle_request(request, executor, patches)
        monitor.publish_progress(REPORTING)
        report_file.write(serialize_json(result).encode())
    except BaseException:
        traceback.print_exc()
        _exit(1)
    _exit(0)


def execute_notebook(request: ExecutionRequest, executor: CellExecutor, stack: ExitStack) -> ExecutionResult:
    """Execute the cells of `request` once with `executor`, and return the result. See `RequestHandler` for `stack`."""
    executor.grader.substitutes = request.substitutes
    recorder = OutputRecorder(executor.shell) if request.record_outputs else None
    version_monitor = VersionMonitor()
    if request.monitor_versions:
        version_monitor.install_hooks(stack, request.cells)
    answers = executor.run_notebook(request.cells, recorder or Tracer(), executor.monitor.start_statement)
    return ExecutionResult(
        answers,
        executor.events,
        recorder.outputs if recorder else {},
        has_version_dependent_operation=version_monitor.has_dependent_operation or not request.monitor_versions,
    )


def _redirect_standard_streams() -> None:
    """Connect stdin, stdout and stderr to the null device, so that a notebook cannot fill the log."""
    with Path(os.devnull).open("r+b") as null_device:
        for descriptor in (0, 1, 2):
            os.dup2(null_device.fileno(), descriptor)
