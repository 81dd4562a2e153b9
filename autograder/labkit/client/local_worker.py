"""The worker on the student's machine, for the local check and for the diagnosis in a live notebook.

It denies the libraries, files and network access that the student's machine has and the grading sandbox lacks.
"""

import ast
import functools
import gc
import importlib
import os
import shutil
import sys
import warnings
from importlib import metadata
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name

from ..execution.limits import LIBRARIES, MAX_ADDED_MEMORY_BYTES, limit_resources
from ..execution.protocol import WorkerSlot, parse_request
from ..execution.scipy_import import import_scipy_modules
from ..execution.shell import create_shell
from ..execution.worker import serve_request
from ..i18n import translate_message
from ..validation import parse_json
from .local_runner import LocalWorkerSettings
from .requirements import find_dependency_names

# Readable, because libraries load time zones, fonts and similar files from them.
SYSTEM_DIRECTORIES = ("/dev", "/etc", "/proc", "/sys", "/usr", "/System", "/Library")
FONT_SUFFIXES = (".ttf", ".ttc", ".otf")
# Python's audit events for using the network or starting a process, and for modifying a path.
DENIED_EVENTS = {"urllib.Request", "socket.connect", "socket.getaddrinfo", "subprocess.Popen", "os.system", "os.fork"}
MODIFYING_EVENTS = {"shutil.rmtree", "os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod"}


def main() -> None:
    """Import the libraries, wait until `Spawner` writes to stdin, and serve one request."""
    settings = parse_json(LocalWorkerSettings, sys.argv.pop())
    slot = WorkerSlot(Path(settings.root), 0)
    warnings.simplefilter("ignore")
    gc.set_threshold(100_000)  # Importing creates little garbage.
    import_scipy_modules("scipy.stats", "scipy.signal")
    from ..diagnosis.worker import handle_request  # It imports scipy.

    for module in ("statsmodels.api", "matplotlib.pyplot"):  # A slow first import must not count against a cell.
        importlib.import_module(module)
    shell = create_shell()
    if sys.stdin.buffer.read():  # It is empty if the parent process has exited.
        enter_sandbox = functools.partial(_emulate_sandbox, slot.working_directory, settings)
        requirements = parse_request(slot.request_path.read_bytes()).runtime.requirements
        block_imports = functools.partial(block_unavailable_imports, requirements=requirements)
        serve_request(slot, shell, handle_request, enter_sandbox, before_statement=block_imports)
    shutil.rmtree(slot.root, ignore_errors=True)


def block_unavailable_imports(statement: ast.stmt, requirements: tuple[str, ...]) -> None:
    """Make the imports in `statement` fail if grading, with the lesson's `requirements`, will lack their library."""
    modules = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.ImportFrom) and node.module:
            modules.add(node.module)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            modules.update(alias.name for alias in node.names)
    for library in {module.partition(".")[0] for module in modules} - sys.stdlib_module_names:
        is_written_by_notebook = Path(library).exists() or Path(f"{library}.py").exists()
        if not (library in sys.modules or is_written_by_notebook or _is_available_in_grading(library, requirements)):
            sys.modules[library] = None  # type: ignore[assignment]  # Python's way to make an import fail.


def _emulate_sandbox(working_directory: Path, settings: LocalWorkerSettings) -> None:
    """Make the operations fail that the grading sandbox denies.

    This is not a security boundary, but it does keep a notebook from modifying the student's files by accident.
    """
    message = translate_message(settings.language, "local-check.outside")
    if sys.platform == "linux":
        limit_resources(MAX_ADDED_MEMORY_BYTES, settings.cpu_seconds)
    candidates = [Path(path).resolve() for path in (sys.prefix, sys.base_prefix, *sys.path, *SYSTEM_DIRECTORIES)]
    # A directory that contains labkit also contains the student's files.
    readable_directories = [path for path in candidates if not Path(__file__).resolve().is_relative_to(path)]

    def audit_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event in DENIED_EVENTS:
            raise PermissionError(message)
        if event in MODIFYING_EVENTS:
            for target in arguments[:2]:
                if isinstance(target, str | Path) and not Path(target).resolve().is_relative_to(working_directory):
                    raise PermissionError(f"{target}: {message}")
        if event == "open" and isinstance(arguments[0], str | Path) and arguments[0] != os.devnull:
            target, _, flags = arguments
            path = Path(target).resolve()
            is_writing = flags & (os.O_WRONLY | os.O_RDWR)
            is_readable = any(map(path.is_relative_to, readable_directories)) or path.suffix.lower() in FONT_SUFFIXES
            if not path.is_relative_to(working_directory) and (is_writing or not is_readable):
                raise PermissionError(f"{target}: {message}")

    sys.addaudithook(audit_event)


@functools.cache
def _is_available_in_grading(library: str, requirements: tuple[str, ...]) -> bool:
    """Return True if grading can import `library`. The student's requirements.txt does not affect that."""
    if library in ("sklearn", *LIBRARIES):  # Most notebooks import no other, and listing all packages takes a second.
        return True
    distributions = metadata.packages_distributions().get(library, ())
    return not find_dependency_names([*LIBRARIES, *requirements]).isdisjoint(map(canonicalize_name, distributions))
