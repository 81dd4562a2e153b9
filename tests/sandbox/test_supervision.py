"""The supervisor's limits and restarts, with real sandboxed workers."""

import hashlib
import os
import signal
import threading

import psutil
import pytest

from autograder.labkit.execution.progress import PROGRESS_FORMAT, REPORTING
from autograder.labkit.execution.protocol import ExecutionRequest, NotebookTimeoutError, RunnerError
from tests.sandbox.faulty_cells import FAULTY_CELLS
from tests.sandbox.polling import wait_until

SLEEPING_CELL = "import time; open('started', 'w'); time.sleep(0.6); x = 1"


def submit_cells(runner, *cells):
    """Submit `cells`, whose only answer is `x`."""
    return runner.submit_request(ExecutionRequest(list(cells), {}, {"q": ["x"]}))


def create_report_writer(content):
    """Return a cell that overwrites the worker's report file with the bytes `content`, and exits."""
    return f"""
import gc, io, os
(report,) = [file for file in gc.get_objects() if type(file) is io.FileIO and 'report' in str(file.name)]
report.seek(0), report.write({content!r}), os._exit(0)
"""


def wait_for_worker():
    """Return the descendant process whose cell has created the file `started`."""

    def find_workers():
        descendants = psutil.Process().children(recursive=True)
        return [process for process in descendants if os.path.exists(f"/proc/{process.pid}/cwd/started")]  # noqa: PTH110

    return wait_until(find_workers)[0]


def test_forged_answer_is_validated(sandbox_runner):
    report = b'{"answers": {"x": {"items": [[]], "shape": [9]}}, "events": []}'
    result = submit_cells(sandbox_runner, create_report_writer(REPORTING.to_bytes() + report)).result()
    assert result.answers["x"].unsupported_type == "object"


def test_worker_with_invalid_progress_is_not_restarted(sandbox_runner):
    with pytest.raises(RunnerError):
        submit_cells(sandbox_runner, create_report_writer(PROGRESS_FORMAT.pack(-1, 1, 0, 1))).result()


@pytest.mark.parametrize("case", ["large-files", "many-threads"])
def test_limits_apply_during_endless_statement(sandbox_runner, case):
    source, expected_event_type = FAULTY_CELLS[case]
    result = submit_cells(sandbox_runner, f"exec({source!r}) or __import__('time').sleep(10**6)").result()
    assert [event.event_type for event in result.events] == [expected_event_type]


def test_directories_beyond_maximum_path_length_are_deleted(sandbox_runner):
    nesting_cell = "import os, posix\nfor _ in range(1500): os.mkdir('deep', 0o300); posix.chdir('deep')"
    submit_cells(sandbox_runner, nesting_cell).result()
    result = submit_cells(sandbox_runner, "x = len(__import__('os').listdir())").result()
    assert result.answers["x"].items == (0.0,)


def test_notebook_timeout_spans_restarts(sandbox_runner, monkeypatch):
    submit_cells(sandbox_runner).result()  # The pool must not be created with the patched timeout.
    monkeypatch.setattr("autograder.sandbox.worker_pool.get_notebook_timeout", lambda cell_timeout: 1.5)
    with pytest.raises(NotebookTimeoutError):
        submit_cells(sandbox_runner, *["while True: pass"] * 5).result()


def test_worker_killed_by_system_is_restarted_without_skip_point(sandbox_runner):
    future = submit_cells(sandbox_runner, SLEEPING_CELL)
    wait_for_worker().send_signal(signal.SIGKILL)
    assert (future.result().answers["x"].items, future.result().events) == ((1.0,), [])


@pytest.mark.slow
def test_killed_fork_server_is_replaced(sandbox_runner):
    interrupted_future = submit_cells(sandbox_runner, SLEEPING_CELL)
    wait_for_worker().parent().kill()
    for future in (interrupted_future, submit_cells(sandbox_runner, "x = 1")):
        assert (future.result().answers["x"].items, future.result().events) == ((1.0,), [])


@pytest.mark.slow
def test_time_waiting_for_busy_core_is_not_counted(sandbox_runner):
    future = submit_cells(
        sandbox_runner,
        "import time; open('started', 'w'); start = time.process_time()\nwhile time.process_time() < start + 0.5: pass",
    )
    worker, cores = wait_for_worker(), psutil.Process().cpu_affinity()[:1]
    worker.cpu_affinity(cores)

    def load_core():
        os.sched_setaffinity(0, cores)
        while not future.done():
            hashlib.pbkdf2_hmac("sha256", b"", b"", 50_000)  # It releases the GIL.

    threads = [threading.Thread(target=load_core) for _ in range(6)]
    worker.nice(5)
    for thread in threads:
        thread.start()
    result = future.result()
    for thread in threads:
        thread.join()
    assert result.events == []
