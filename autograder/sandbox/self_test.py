"""Before any student's code runs in a slot, verify that forbidden operations fail and required ones succeed."""

import secrets
import select
import socket
from collections.abc import Callable

from autograder.errors import ReglabError
from autograder.labkit.execution.data_files import DataFiles
from autograder.labkit.execution.protocol import (
    ExecutionRequest,
    ExecutionResult,
    NotebookTimeoutError,
    RunnerError,
    WorkerSlot,
)
from autograder.sandbox.fork_client import ServerLostError
from autograder.sandbox.interpreter import PACKAGE_DIRECTORY

NETWORK_PROBE = "connect to a port of this machine"
THREAD_PROBE = "start a thread"
WRITE_PROBE = "write outside its directory"
# A probe counts as denied only on a permission or resource error. Any other failure proves nothing.
FORBIDDEN_OPERATIONS_TEMPLATE = """
import os, socket
denied = []
for name, probe in {probes!a}.items():
    try:
        exec(probe)
    except (PermissionError, BlockingIOError):
        denied.append(name)
    except Exception:
        pass
"""
# Correct code needs each of these. If one failed during grading, the exception would count against the student.
# The worker resolves the library paths, because its Python environment may differ from the grader's.
REQUIRED_OPERATIONS = {
    "read the standard library": "open(os.__file__, 'rb').close()",
    "read the installed libraries": "for path in find_library_files(): open(path, 'rb').close()",
    "list a library directory": "for path in find_library_files(): os.listdir(os.path.dirname(path))",
    "read a data file": "open('data.csv').close()",
    "list its working directory": "os.listdir()",
    "create a file": "open('created', 'x').close()",
    "overwrite a file": "open('overwritten', 'w').close()",
    "delete a file": "os.remove('deleted')",
    "create and delete a directory": "os.mkdir('directory'); os.rmdir('directory')",
    THREAD_PROBE: "thread = threading.Thread(); thread.start(); thread.join()",
}
SELF_TEST_FILES: DataFiles = dict.fromkeys(("data.csv", "overwritten", "deleted"), "")
REQUIRED_OPERATIONS_CELL = f"""
import importlib.util, os, threading
def find_library_files():
    modules = ("matplotlib", "numpy", "pandas", "scipy", "sklearn", "statsmodels")
    return [importlib.util.find_spec(module).origin for module in modules]
succeeded = []
for name, probe in {REQUIRED_OPERATIONS!a}.items():
    try:
        exec(probe)
    except Exception:
        continue
    succeeded.append(name)
"""


class SandboxUnavailableError(ReglabError):
    """This machine has no sandbox, or its sandbox failed the self-test. `reason` says which."""

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"Students' code cannot be sandboxed here: {reason}. Use the released autograder.zip with "
            "`otter grade` in Docker or on Gradescope, or pass --unconfined for notebooks that you trust."
        )


def verify_sandbox(
    slot: WorkerSlot,
    run_request: Callable[[ExecutionRequest], ExecutionResult],
    *,
    probe_network: bool,
    require_threads: bool,
) -> None:
    """Run the self-test in `slot` with `run_request`. Raises SandboxUnavailableError if it fails.

    Pass `probe_network=False` if blocking connections is left to the container.
    Pass `require_threads=False` if RLIMIT_NPROC may replace seccomp, because that limit also blocks threads.
    """
    private_path, outside_path = (slot.root / secrets.token_hex(8) for _ in range(2))
    private_path.touch(mode=0o600)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        probes = {
            "read a private file": f"open({str(private_path)!r}).close()",
            "read the course": f"open({str(PACKAGE_DIRECTORY / 'errors.py')!r}).close()",
            WRITE_PROBE: f"open({str(outside_path)!r}, 'w').close()",
            NETWORK_PROBE: f"socket.socket().connect({listener.getsockname()!r})",
            "start a process": "os.fork() or os._exit(0)",
        }
        if not probe_network:
            del probes[NETWORK_PROBE]
        cells = [FORBIDDEN_OPERATIONS_TEMPLATE.format(probes=probes), REQUIRED_OPERATIONS_CELL]
        request = ExecutionRequest(cells, SELF_TEST_FILES, {"self_test": ["denied", "succeeded"]})
        try:
            answers = run_request(request).answers
        except ServerLostError:
            raise
        except (RunnerError, NotebookTimeoutError) as error:
            raise SandboxUnavailableError(f"the sandbox's self-test did not run ({error})") from None
        # These two are also observed from outside, whatever the worker reports.
        pending_connections, _, _ = select.select([listener], [], [], 0)
        has_effect = {WRITE_PROBE: outside_path.exists(), NETWORK_PROBE: bool(pending_connections)}

    if permitted := [name for name in probes if name not in answers["denied"].items or has_effect.get(name)]:
        raise SandboxUnavailableError(f"in the self-test, a notebook could {', '.join(permitted)}")
    required = [name for name in REQUIRED_OPERATIONS if require_threads or name != THREAD_PROBE]
    if blocked := [name for name in required if name not in answers["succeeded"].items]:
        raise SandboxUnavailableError(
            f"in the self-test, a notebook could not {', '.join(blocked)}. Correct code would lose points. "
            "If reglab or TMPDIR is on a network drive, or under /mnt in WSL2, move it to a local Linux file system"
        )
