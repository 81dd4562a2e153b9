"""Start worker processes. Grading and the local check differ only in their `Launcher`."""

import contextlib
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from ..validation import serialize_json
from .protocol import RunnerError, WorkerSlot

WORKER_ENVIRONMENT = {
    "JOBLIB_MULTIPROCESSING": "0",  # So that `n_jobs=-1` works without starting processes.
    "MPLBACKEND": "agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}
LOG_FILENAME = "log"


class Launcher(Protocol):
    """Starts the workers of one slot, one at a time."""

    slot: WorkerSlot

    def start_worker(self) -> int:
        """Start a worker on the request in `slot`, and return its process id."""

    def wait_for_exit(self, timeout: float | None) -> int | None:
        """Return the worker's exit status, or None if it is still running after `timeout` seconds."""

    def close(self) -> None:
        """Start no more workers."""


class Spawner:
    """A `Launcher` whose workers are new interpreters.

    `spawn(slot)` starts one, with a pipe as its stdin. It must read the pipe to its end before it reads its request,
    and exit if that yields nothing.
    """

    def __init__(self, slot: WorkerSlot, spawn: Callable[[WorkerSlot], "subprocess.Popen[bytes]"]) -> None:
        self.slot = slot
        self.process: subprocess.Popen[bytes] | None = None
        self._spawn = spawn
        self._idle_process: subprocess.Popen[bytes] | None = None
        self._is_closed = False
        self._lock = threading.RLock()  # Another thread may call `close`.

    def prestart_worker(self) -> None:
        """Start the next worker, so that it imports its libraries before it is needed."""
        with self._lock:
            if not self._is_closed and (self._idle_process is None or self._idle_process.poll() is not None):
                self._idle_process = self._spawn(self.slot)

    def start_worker(self) -> int:
        """See `Launcher.start_worker`."""
        with self._lock:
            self.prestart_worker()
            if self._idle_process is None:
                raise RunnerError("grading was stopped")
            self.process, self._idle_process = self._idle_process, None
            assert self.process.stdin
            with contextlib.suppress(OSError), self.process.stdin:  # If it has exited, the supervisor reports why.
                self.process.stdin.write(b"go")
            return self.process.pid

    def wait_for_exit(self, timeout: float | None) -> int | None:
        """See `Launcher.wait_for_exit`."""
        try:
            return self.process.wait(timeout) if self.process else None
        except subprocess.TimeoutExpired:
            return None

    def close(self) -> None:
        """See `Launcher.close`."""
        with self._lock:
            self._is_closed = True
            for process in filter(None, (self.process, self._idle_process)):
                with process:  # It closes the pipe, and waits.
                    process.kill()
            self._idle_process = None


def start_python(
    module: str,
    settings: object,
    *,
    package_parent: Path,
    root: Path,
    inherited_environment: Mapping[str, str],
    environment_overrides: Mapping[str, str] | None = None,
    python_command: Sequence[str] = (sys.executable,),
    **popen_options: Any,
) -> "subprocess.Popen[bytes]":
    """Start an interpreter that calls `module.main()`, with the dataclass `settings` as JSON in its last argument.

    The module's top-level package is loaded from `package_parent`. That directory is not added to `sys.path`, so
    nothing else in it can be imported, and no other copy of the package is used. Output goes to a log in `root`.
    """
    package = module.partition(".")[0]
    program = (
        "import sys, importlib.machinery as machinery, importlib.util as util; "
        f"spec = machinery.PathFinder.find_spec({package!a}, [{str(package_parent)!a}]); "
        "sys.modules[spec.name] = util.module_from_spec(spec); spec.loader.exec_module(sys.modules[spec.name]); "
        f"from {module} import main; main()"
    )
    environment = {
        **inherited_environment,
        **WORKER_ENVIRONMENT,
        "IPYTHONDIR": str(root / "ipython"),
        **(environment_overrides or {}),
    }
    command = [*python_command, "-P", "-c", program, serialize_json(settings)]
    with (root / LOG_FILENAME).open("ab") as log:
        return subprocess.Popen(command, env=environment, stdout=log, stderr=log, **popen_options)


def read_last_log_line(root: Path) -> str:
    """Return the last line that a process from `start_python` printed to the log in `root`."""
    log_path = root / LOG_FILENAME
    lines = log_path.read_text(encoding="utf-8", errors="replace").strip().splitlines() if log_path.exists() else []
    return lines[-1] if lines else "no message"
