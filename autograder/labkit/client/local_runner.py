"""Run requests on the student's own machine, each in a new interpreter that may have been started in advance."""

import atexit
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from ..execution.launcher import Spawner, start_python
from ..execution.limits import get_notebook_timeout
from ..execution.protocol import Request, ResultT, WorkerSlot
from ..execution.supervisor import Supervisor
from ..validation import VerbatimText

WORKER_MODULE = "labkit.client.local_worker"


@dataclass(frozen=True)
class LocalWorkerSettings:
    """The command-line argument of `local_worker`."""

    root: VerbatimText  # Of the worker's slot.
    language: str  # Of its error messages.
    cpu_seconds: float


class LocalRunner:
    """Runs one request at a time. `assignment_directory` contains the `labkit` package that the worker imports."""

    def __init__(self, assignment_directory: Path, language: str, cell_timeout: float) -> None:
        self.cell_timeout = cell_timeout
        self._assignment_directory = assignment_directory
        self._notebook_timeout = get_notebook_timeout(cell_timeout)
        self._slot = WorkerSlot(Path(tempfile.mkdtemp(prefix="labkit-")).resolve(), 0)
        self._slot.working_directory.mkdir()
        self._settings = LocalWorkerSettings(str(self._slot.root), language, self._notebook_timeout)
        self._spawner = Spawner(self._slot, self._spawn_worker)
        atexit.register(self.close)

    def prestart_worker(self) -> None:
        """See `Spawner.prestart_worker`. The worker exits when this process does."""
        self._spawner.prestart_worker()

    def _spawn_worker(self, slot: WorkerSlot) -> "subprocess.Popen[bytes]":
        return start_python(
            WORKER_MODULE,
            self._settings,
            package_parent=self._assignment_directory,
            root=slot.root,
            inherited_environment=os.environ,
            stdin=subprocess.PIPE,
            cwd=slot.root,
            start_new_session=True,  # So that interrupting a cell in Jupyter does not signal the worker.
        )

    def run_request(self, request: Request[ResultT]) -> ResultT:
        """Run `request` and return its result. Raises NotebookTimeoutError or RunnerError."""
        try:
            return Supervisor(self._spawner, request, self.cell_timeout, self._notebook_timeout).run_request()
        finally:
            if self._spawner.process:
                self._spawner.process.kill()

    def close(self) -> None:
        """Kill the workers, and delete their temporary directory."""
        self._spawner.close()
        shutil.rmtree(self._slot.root, ignore_errors=True)
