"""Install Python environments with uv, each once, in the user's cache."""

import contextlib
import hashlib
import logging
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from uv import find_uv_bin

from autograder.errors import ReglabError
from autograder.labkit.execution.protocol import RunnerError

MAX_UNUSED_SECONDS = 180 * 24 * 3600  # Longer than a term, because another installation may share the cache.
MAX_ERROR_LENGTH = 600
DIGEST_LENGTH = 12
READY_MARKER_NAME = "ready"

logger = logging.getLogger(__name__)


class InstallationError(RunnerError, ReglabError):
    """Packages could not be resolved or installed. In grading it is a grader error; elsewhere it ends the command."""


def get_cached_python(prefix: str, content: bytes, description: str, install: Callable[[Path], None]) -> Path:
    """Return the interpreter of the cached environment that `prefix` and `content` identify.

    If there is none, `install(directory)` creates it, and `description` is logged. Raises InstallationError.
    """
    digest = hashlib.sha256(content + os.fsencode(sys.base_prefix + sys.version)).hexdigest()
    cache_directory = Path(os.environ.get("REGLAB_CACHE") or user_cache_path("reglab")).absolute()
    directory = cache_directory / f"{prefix}-{digest[:DIGEST_LENGTH]}"
    python, ready_marker = get_interpreter_path(directory), directory / READY_MARKER_NAME
    try:
        with FileLock(f"{directory}.lock"):
            if not (ready_marker.exists() and python.exists()):
                logger.warning("Installing %s in %s. That is needed only once.", description, directory)
                _install_or_delete(directory, install)
                delete_unused_environments(cache_directory)
            with contextlib.suppress(OSError):  # The environment may belong to another user.
                ready_marker.touch()  # Its modification time records the last use.
    except OSError as error:
        raise InstallationError(str(error)) from None
    return python


def _install_or_delete(directory: Path, install: Callable[[Path], None]) -> None:
    """Call `install(directory)` and mark the environment as ready. Delete `directory` if that fails."""
    shutil.rmtree(directory, ignore_errors=True)  # A killed process may have left one.
    try:
        install(directory)
        (directory / READY_MARKER_NAME).touch()
    except BaseException:
        shutil.rmtree(directory, ignore_errors=True)
        raise


def get_interpreter_path(directory: Path) -> Path:
    """Return the interpreter of the virtual environment in `directory`."""
    return directory / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def delete_unused_environments(cache_directory: Path) -> None:
    """Delete the environments in `cache_directory` that have not been used for `MAX_UNUSED_SECONDS`."""
    for marker in list(cache_directory.glob(f"*-{'[0-9a-f]' * DIGEST_LENGTH}/{READY_MARKER_NAME}")):
        environment = marker.parent
        # A lock that another process holds raises a subclass of OSError.
        with contextlib.suppress(OSError), FileLock(f"{environment}.lock", blocking=False):
            if time.time() - marker.stat().st_mtime > MAX_UNUSED_SECONDS and (environment / "pyvenv.cfg").exists():
                marker.unlink()  # First, so that a partly deleted environment is reinstalled and not used.
                shutil.rmtree(environment)


def run_uv(*arguments: str | Path) -> None:
    """Run uv with `arguments`. Raises InstallationError with the start of its error output."""
    process = subprocess.run([find_uv_bin(), "--quiet", *arguments], capture_output=True)
    if process.returncode:
        raise InstallationError(" ".join(process.stderr.decode(errors="replace").split())[:MAX_ERROR_LENGTH])
