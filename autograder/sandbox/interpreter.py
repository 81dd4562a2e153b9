"""Start an interpreter that imports this copy of the package and inherits almost no environment variables."""

import os
import subprocess
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from autograder.labkit.execution.launcher import start_python
from autograder.labkit.execution.protocol import WorkerSlot
from autograder.sandbox import spawned_worker

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
INHERITED_VARIABLES = ("HOME", "USERPROFILE", "SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "MPLCONFIGDIR")
ENVIRONMENT = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
ENVIRONMENT |= {"PATH": os.defpath, "LOGNAME": "student"}  # `getpass.getuser` cannot read /etc/passwd in the sandbox.

# The working directory is not inherited, because Otter Assign may be in a temporary one that it is about to delete.
start_interpreter = partial(
    start_python,
    package_parent=PACKAGE_DIRECTORY.parent,
    inherited_environment=ENVIRONMENT,
    cwd=PACKAGE_DIRECTORY.anchor,
)


def spawn_worker(slot: WorkerSlot, python_command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """Start a `spawned_worker` for `slot` with `python_command`. `options` are passed to `start_python`."""
    return start_interpreter(
        spawned_worker.__name__,
        spawned_worker.SpawnedWorkerSettings(str(slot.root), slot.index),
        root=slot.root,
        python_command=python_command,
        stdin=subprocess.PIPE,
        **options,
    )
