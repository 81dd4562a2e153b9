"""The sandbox on macOS: each worker is started by the system's sandbox-exec, under a Seatbelt profile."""

import json
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from autograder.labkit.execution.protocol import RunnerError, WorkerSlot
from autograder.sandbox import library_paths
from autograder.sandbox.interpreter import ENVIRONMENT, PACKAGE_DIRECTORY, spawn_worker

SANDBOX_EXEC = Path("/usr/bin/sandbox-exec")
BASE_PROFILE_PATH = Path(__file__).with_name("seatbelt.sb")


class Seatbelt:
    """Starts sandboxed workers with `python`. `private_paths` stay unreadable even among its libraries."""

    def __init__(self, python: Path, private_paths: Sequence[Path]) -> None:
        paths = _query_interpreter_paths(python)
        self._python = python
        self._executables = paths["executables"]
        self._libraries = paths["libraries"]
        self._font_caches = paths["font_caches"]
        candidates = [*(path.resolve() for path in private_paths), *library_paths.find_course_copies(self._libraries)]
        # A private path outside the libraries needs no rule, and may contain the environment, which must be readable.
        self._denied_paths = [path for path in candidates if any(map(path.is_relative_to, self._libraries))]

    def build_command(self, slot: WorkerSlot) -> list[str]:
        """Return the command that runs Python under the profile for `slot`.

        Paths are passed as parameters, so that no file name can be parsed as a rule.
        """
        rules = [BASE_PROFILE_PATH.read_text(encoding="utf-8")]
        parameters: list[str] = []

        def add_rule(action: str, path_filter: str, paths: Iterable[Path]) -> None:
            for path in sorted(paths):
                parameter_name = f"PATH{len(parameters)}"
                rules.append(f'({action} ({path_filter} (param "{parameter_name}")))')
                parameters.append(f"-D{parameter_name}={path}")

        working_directory = slot.working_directory
        readable_trees = [PACKAGE_DIRECTORY / "labkit", PACKAGE_DIRECTORY / "sandbox", working_directory]
        readable_paths = [
            PACKAGE_DIRECTORY.parent,
            PACKAGE_DIRECTORY,
            PACKAGE_DIRECTORY / "__init__.py",
            self._python.parent.parent.resolve() / "pyvenv.cfg",
            self._python.resolve(),
            slot.request_path,
        ]
        add_rule("allow process-exec", "subpath", self._executables)
        add_rule("allow file-read* file-map-executable", "subpath", self._libraries)
        add_rule("deny file-read-data file-map-executable", "subpath", self._denied_paths)
        add_rule("allow file-read-data", "subpath", readable_trees)
        add_rule("allow file-read-data", "literal", readable_paths)
        add_rule("allow file-write-data", "literal", [slot.report_path])
        add_rule(
            "allow file-write-data file-write-create file-write-unlink file-write-mode", "subpath", [working_directory]
        )
        add_rule("deny file-write-unlink file-write-mode", "literal", [working_directory])
        return [str(SANDBOX_EXEC), "-p", "\n".join(rules), *parameters, str(self._python)]

    def start_worker(self, slot: WorkerSlot) -> "subprocess.Popen[bytes]":
        """Start a worker for `slot`. It is sandboxed from its start, so its libraries' settings are in the slot too."""
        settings_directory = slot.working_directory / ".settings"
        settings_directory.mkdir(exist_ok=True)
        for font_cache in self._font_caches:
            shutil.copy(font_cache, settings_directory)
        overrides = dict.fromkeys(("HOME", "IPYTHONDIR", "MPLCONFIGDIR", "TMPDIR"), str(settings_directory))
        return spawn_worker(slot, self.build_command(slot), environment_overrides=overrides, cwd=slot.working_directory)


def _query_interpreter_paths(python: Path) -> dict[str, set[Path]]:
    """Run `library_paths` with the interpreter `python`, and return what it prints. Raises RunnerError."""
    process = subprocess.run([python, "-P", library_paths.__file__], env=ENVIRONMENT, capture_output=True)
    if process.returncode:
        raise RunnerError(f"{python} did not start: {process.stderr.decode(errors='replace')[-300:]}")
    return {field: {Path(path).resolve() for path in paths} for field, paths in json.loads(process.stdout).items()}
