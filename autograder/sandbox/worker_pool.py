"""The worker slots of one Python environment."""

import contextlib
import os
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from autograder.labkit.execution.launcher import Launcher, Spawner
from autograder.labkit.execution.limits import get_notebook_timeout
from autograder.labkit.execution.protocol import ExecutionRequest, Request, ResultT, WorkerSlot
from autograder.labkit.execution.supervisor import Supervisor
from autograder.labkit.execution.working_directory import clear_directory
from autograder.sandbox.fork_client import ServerLostError, start_fork_servers
from autograder.sandbox.interpreter import spawn_worker
from autograder.sandbox.macos import Seatbelt
from autograder.sandbox.self_test import verify_sandbox
from autograder.sandbox.settings import LinuxSandboxSettings

MAX_SERVER_RESTARTS_PER_SLOT = 2  # A fork server that cannot start must not be retried for every notebook.
SELF_TEST_CELL_TIMEOUT = 60  # In seconds.


@dataclass(frozen=True)
class SandboxConfig:
    """How a pool runs its workers. `SandboxRunner` documents the fields."""

    is_sandboxed: bool
    worker_count: int
    cell_timeout: float
    memory_limit: int
    private_paths: Sequence[Path]
    user_id: int | None
    system: str = sys.platform
    preload: bool = True
    preloaded_modules: tuple[str, ...] = ()  # See `RuntimeSettings`.
    prestart: bool = True  # Where workers are not forked, keep one waiting in each idle slot.


class WorkerPool:
    """Runs up to `config.worker_count` requests at a time with the interpreter `python`. It is thread-safe.

    No process is started until `start_workers` or the first `run_request`.
    """

    def __init__(self, python: Path, config: SandboxConfig) -> None:
        self._python = python
        self._config = config
        self._state_lock = threading.Lock()
        self._warm_up_lock = threading.Lock()
        self._launchers: list[Launcher] = []
        self._idle_launchers: queue.SimpleQueue[Launcher] = queue.SimpleQueue()
        self._verified_launchers: set[Launcher] = set()
        self._fork_server_parents: list[subprocess.Popen[bytes]] = []
        self._restart_budget = MAX_SERVER_RESTARTS_PER_SLOT * config.worker_count
        self._is_warm = False
        self._is_stopped = False

    def start_workers(self) -> None:
        """Create the slots and start their fork servers, without waiting for them."""
        with self._state_lock:
            if not self._launchers and not self._is_stopped:
                self._add_slots(self._config.worker_count)

    def wait_until_warm(self) -> None:
        """Block until a request could start without delay."""
        with self._warm_up_lock:
            if not self._is_warm:
                self.run_request(ExecutionRequest([""], {}, {}))
                self._is_warm = True

    def run_request(self, request: Request[ResultT]) -> ResultT:
        """Run `request` in the next idle slot, which must first have passed the sandbox's self-test.

        Raises NotebookTimeoutError, RunnerError or SandboxUnavailableError.
        """
        self.start_workers()
        if self._is_stopped:
            raise ServerLostError("grading was stopped")
        launcher, is_replaced = self._idle_launchers.get(), False
        try:
            self._verify_launcher(launcher)
            return _supervise_request(launcher, self._config.cell_timeout, request)
        except ServerLostError:
            with self._state_lock:
                if self._is_stopped or not self._restart_budget:
                    raise
                self._restart_budget -= 1
                self._add_slots(1)  # In a new directory, as the lost server's worker may still be running in the old.
                is_replaced = True
            return self.run_request(request)
        finally:
            if not is_replaced:
                self._release_launcher(launcher)

    def stop_workers(self) -> None:
        """Kill all processes of this pool. Running and later requests raise RunnerError."""
        with self._state_lock:
            self._is_stopped = True
        for parent in self._fork_server_parents:
            with contextlib.suppress(psutil.NoSuchProcess):
                if not psutil.Process(parent.pid).children():
                    parent.kill()  # It is still importing, and has no server to stop.
            parent.communicate()  # Closes its stdin, which tells it to exit.
        for launcher in self._launchers:
            launcher.close()

    def delete_directories(self) -> None:
        """Delete the slots' files. Call it after `stop_workers`, once every `run_request` has returned."""
        with self._warm_up_lock:
            for root in filter(Path.exists, {launcher.slot.root for launcher in self._launchers}):
                clear_directory(root)
                root.rmdir()

    def _verify_launcher(self, launcher: Launcher) -> None:
        if self._config.is_sandboxed and launcher not in self._verified_launchers:
            has_seccomp = self._config.user_id is None  # With another account, seccomp is optional.
            run_request = partial(_supervise_request, launcher, SELF_TEST_CELL_TIMEOUT)
            verify_sandbox(launcher.slot, run_request, probe_network=has_seccomp, require_threads=has_seccomp)
            self._verified_launchers.add(launcher)

    def _add_slots(self, count: int) -> None:
        launchers = self._create_launchers(_create_slots(count, self._config.user_id))
        self._launchers += launchers
        for launcher in launchers:
            self._release_launcher(launcher)

    def _release_launcher(self, launcher: Launcher) -> None:
        """Make `launcher` available for a request. Its slot is empty, so no notebook can affect the next worker."""
        try:
            if isinstance(launcher, Spawner) and self._config.prestart:
                launcher.prestart_worker()
        finally:
            self._idle_launchers.put(launcher)

    def _create_launchers(self, slots: list[WorkerSlot]) -> Sequence[Launcher]:
        config = self._config
        if config.system == "darwin" and config.is_sandboxed:
            seatbelt = Seatbelt(self._python, config.private_paths)
            return [Spawner(slot, seatbelt.start_worker) for slot in slots]
        # macOS has `fork` too, but a forked process can crash in Apple's linear algebra library.
        if config.system == "linux" and hasattr(os, "fork"):
            sandbox = _create_linux_settings(config) if config.is_sandboxed else None
            parent, clients = start_fork_servers(
                self._python, slots, sandbox, preload=config.preload, preloaded_modules=config.preloaded_modules
            )
            self._fork_server_parents.append(parent)
            return clients
        return [Spawner(slot, partial(spawn_worker, python_command=[str(self._python)])) for slot in slots]


def _create_slots(count: int, user_id: int | None) -> list[WorkerSlot]:
    """Create `count` slots in a new temporary directory. `user_id` gets access to only their working directories."""
    root = Path(tempfile.mkdtemp(prefix="reglab-")).resolve()
    slots = [WorkerSlot(root, index) for index in range(count)]
    for slot in slots:
        slot.working_directory.mkdir(mode=0o700)
        if user_id is not None:
            root.chmod(0o711)
            os.chown(slot.working_directory, user_id, user_id)
            for path in (slot.request_path, slot.report_path):
                path.touch(mode=0o600)
    return slots


def _create_linux_settings(config: SandboxConfig) -> LinuxSandboxSettings:
    return LinuxSandboxSettings(
        private_paths=[str(path.resolve()) for path in config.private_paths],
        memory_bytes=config.memory_limit,
        cpu_seconds=get_notebook_timeout(config.cell_timeout),
        user_id=config.user_id,
    )


def _supervise_request(launcher: Launcher, cell_timeout: float, request: Request[ResultT]) -> ResultT:
    return Supervisor(launcher, request, cell_timeout, get_notebook_timeout(cell_timeout)).run_request()
