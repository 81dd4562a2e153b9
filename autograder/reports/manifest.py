"""The list of the pages and exports that were last written, so that unchanged ones are kept and old ones deleted."""

import json
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from autograder import serialization
from autograder.fileio import write_atomically
from autograder.store.paths import ResultPaths

# By path relative to the results directory. A page or zip has its input digest, size and modification time.
ManifestEntries = dict[str, list[object]]

_OUTPUT_PATH_PATTERN = re.compile(r"(feedback/(?!\.\./)[^/\\\0]+|gradebooks)/[^/\\\0]+\.(html|csv|zip)")


class Manifest:
    """Tracks the outputs of one run against those of the previous run. Every path is relative to `paths.root`."""

    def __init__(self, paths: ResultPaths) -> None:
        self._paths = paths
        self._previous_entries = _read_entries(paths.manifest)
        self._entries: ManifestEntries = {}

    def declare_outputs(self, relative_paths: Iterable[str]) -> None:
        """List `relative_paths` before they are written, so that a run after a kill can still delete them."""
        declared_entries: ManifestEntries = {relative_path: [] for relative_path in relative_paths}
        write_atomically(self._paths.manifest, json.dumps(declared_entries | self._previous_entries))

    def add_output(self, relative_path: str) -> None:
        """Record a file that is written on every run."""
        self._entries[relative_path] = []

    def write_if_changed(self, relative_path: str, input_digest: str, render: Callable[[], str | bytes]) -> None:
        """Write the result of `render`, unless the file was written for `input_digest` and is unmodified since."""
        path = self._paths.root / relative_path
        if self._previous_entries.get(relative_path) != [input_digest, *_get_file_version(path)]:
            write_atomically(path, render(), durable=False)
        self._entries[relative_path] = [input_digest, *_get_file_version(path)]

    def finalize_outputs(self, possible_paths: Iterable[str]) -> None:
        """Delete each previous output and each of `possible_paths` that this run did not produce, then save."""
        for relative_path in {*self._previous_entries, *possible_paths} - self._entries.keys():
            path = self._paths.root / relative_path
            path.unlink(missing_ok=True)
            if path.parent.is_dir() and not any(path.parent.iterdir()):
                path.parent.rmdir()
        write_atomically(self._paths.manifest, json.dumps(self._entries))


def _read_entries(path: Path) -> ManifestEntries:
    """Return the entries in `path` that name an output. A missing or damaged file has none."""
    try:
        entries = serialization.from_json(ManifestEntries, path.read_text(encoding="utf-8"))
    except (FileNotFoundError, ValueError):
        return {}
    return {output: entry for output, entry in entries.items() if _OUTPUT_PATH_PATTERN.fullmatch(output)}


def _get_file_version(path: Path) -> list[int]:
    try:
        status = path.stat()
    except FileNotFoundError:
        return []
    return [status.st_size, status.st_mtime_ns]
