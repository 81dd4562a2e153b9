"""The process that imports the libraries once, and from which every worker on Linux is forked.

The parent forks one server for each slot, so that workers can be forked on every core at once. Neither the parent
nor a server ever holds a secret, an expected value or a submission: each worker reads its own request.
"""

import contextlib
import gc
import os
import signal
import sys
import warnings
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from autograder.labkit.execution.protocol import WorkerSlot
from autograder.labkit.execution.scipy_import import import_scipy_modules
from autograder.labkit.execution.working_directory import clear_directory
from autograder.labkit.validation import parse_json
from autograder.sandbox.huge_pages import collapse_heap
from autograder.sandbox.linux import LinuxSandbox
from autograder.sandbox.settings import ForkServerSettings, LinuxSandboxSettings

if TYPE_CHECKING:
    from autograder.labkit.execution.shell import Shell


def main() -> None:
    """Load the libraries, fork the servers, and clean up once stdin is closed."""
    settings = parse_json(ForkServerSettings, sys.argv.pop())
    root = Path(settings.root)
    gc.disable()  # Importing creates little garbage, and searching for it takes a fifth of the time.
    warnings.simplefilter("ignore")
    shell = _load_libraries(settings)
    gc.freeze()  # Otherwise each worker's collector would write to, and so copy, every page.
    gc.set_threshold(100_000)
    gc.enable()
    collapse_heap()

    server_pids = []
    for slot_index, descriptor in enumerate(settings.connection_descriptors):
        if (server_pid := os.fork()) == 0:
            os.setpgid(0, 0)
            for later_descriptor in settings.connection_descriptors[slot_index + 1 :]:
                os.close(later_descriptor)
            _serve_slot(WorkerSlot(root, slot_index), Connection(descriptor), shell, settings.sandbox)
        os.close(descriptor)
        server_pids.append(server_pid)

    sys.stdin.buffer.read()  # Returns when the grader closes the pipe or exits, even by SIGKILL.
    _stop_servers(server_pids)
    clear_directory(root)
    root.rmdir()
    os._exit(0)


def _load_libraries(settings: ForkServerSettings) -> "Shell":
    """Import all that a worker needs, and return its shell. With `settings.preload`, also what notebooks use."""
    import_scipy_modules("scipy.stats", "scipy.signal")
    import matplotlib.pyplot  # noqa: F401  # It reads its font cache, which a sandboxed worker cannot.

    import autograder.labkit.diagnosis.worker
    import autograder.labkit.execution.run_sequence  # noqa: F401
    from autograder.labkit.execution.shell import create_shell

    shell = create_shell()
    if settings.preload:
        from autograder.sandbox.module_preload import preload_modules
        from autograder.sandbox.preload import warm_libraries

        warm_libraries(shell)
        preload_modules(settings.preloaded_modules)
    return shell


def _serve_slot(
    slot: WorkerSlot, connection: Connection, shell: "Shell", sandbox_settings: LinuxSandboxSettings | None
) -> NoReturn:
    """For each message on `connection`, fork a worker, and send first its process id and then its exit status."""
    from autograder.labkit.diagnosis.worker import handle_request
    from autograder.labkit.execution.patching import do_nothing
    from autograder.labkit.execution.worker import serve_request

    sandbox = LinuxSandbox(slot.working_directory, sandbox_settings) if sandbox_settings else None
    with contextlib.suppress(EOFError, ConnectionError):
        while connection.recv_bytes():
            if (worker_pid := os.fork()) == 0:
                connection.close()
                if sandbox:
                    sandbox.close_path_descriptors()
                serve_request(slot, shell, handle_request, sandbox.enter_sandbox if sandbox else do_nothing)
            connection.send_bytes(b"%d" % worker_pid)
            _, wait_status = os.waitpid(worker_pid, 0)
            connection.send_bytes(b"%d" % os.waitstatus_to_exitcode(wait_status))
    os._exit(0)


def _stop_servers(server_pids: list[int]) -> None:
    for server_pid in server_pids:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(server_pid, signal.SIGKILL)  # The process group holds the server and its worker.
        os.kill(server_pid, signal.SIGKILL)
        os.waitpid(server_pid, 0)
