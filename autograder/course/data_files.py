"""Find the files that a master lists in `data` and `grader_data`, and validate their names and sizes."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

MAX_TOTAL_BYTES = 512 * 2**20
MAX_FILE_COUNT = 20_000
# Left out of a listed directory, at any depth.
IGNORED_NAMES = {"__pycache__", ".ipynb_checkpoints", ".git", ".DS_Store", "Thumbs.db"}
# The paths that student.zip and autograder.zip use for reglab's own files.
RESERVED_PATH_PATTERN = re.compile(
    r"(labkit|practice|reglab|\.github|labkit\.py|check\.py|checks\.json|readme\.md|requirements\.txt|\.gitignore)(/.*)?"
    r"|tests(/[^/]*\.py)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class DataFile:
    """The file at `path`, which a notebook reads by the relative POSIX path `name`."""

    path: Path
    name: str
    is_grader_only: bool = False  # Listed in `grader_data`, so that no student's file may hold it.

    def compute_fingerprint(self) -> bytes:
        """Return a hash that changes whenever the name or the content does."""
        with self.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").digest() + self.name.encode()


def find_data_files(
    course_root: Path, assignment_id: str, data: Sequence[str], grader_data: Sequence[str] = ()
) -> list[DataFile]:
    """Return the files that `data` and `grader_data` select, each once. Raises ValueError for an invalid entry.

    An entry is a file or a directory, in `data/<assignment_id>/` or else in `data/`. A file that both lists select is
    for the grader only.
    """
    directories = (course_root / "data" / assignment_id, course_root / "data")
    files_by_name = {
        name: DataFile(path, name, is_grader_only)
        for entries, is_grader_only in ((data, False), (grader_data, True))
        for entry in entries
        for name, path in _expand_entry(entry, directories).items()
    }
    _validate_names(files_by_name, assignment_id)
    files = list(files_by_name.values())
    _validate_size(files)
    return files


def _expand_entry(entry: str, directories: Sequence[Path]) -> dict[str, Path]:
    """Return the path of each file that `entry` selects by its name, from the first of `directories` that has it."""
    if not isinstance(entry, str):
        raise ValueError(f"a data file is named by a string, not by {entry!r}")
    relative_path = PurePosixPath(entry)
    if not relative_path.parts or ".." in relative_path.parts or "\\" in entry or PureWindowsPath(entry).anchor:
        raise ValueError(f"{entry!r} must be a relative path inside the data directory, with '/' and without '..'")
    for directory in directories:
        path = directory / relative_path
        if path.is_file():
            return {str(relative_path): path}
        if path.is_dir():
            paths_by_name = {
                child.relative_to(directory).as_posix(): child
                for child in sorted(path.rglob("*"))
                if child.is_file() and IGNORED_NAMES.isdisjoint(child.relative_to(path).parts)
            }
            if not paths_by_name:
                raise ValueError(f"the data directory {path} has no files")
            return paths_by_name
    raise ValueError(f"there is no data file {' or '.join(str(directory / entry) for directory in directories[::-1])}")


def _validate_names(names: Iterable[str], assignment_id: str) -> None:
    """Raise ValueError if one of `names` would overwrite a file of reglab's, or another of `names`."""
    names_by_folded_name: dict[str, str] = {}
    for name in names:
        if RESERVED_PATH_PATTERN.fullmatch(name) or name.casefold() == f"{assignment_id}.ipynb".casefold():
            raise ValueError(f"the data file {name!r} collides with a path that reglab writes; rename it")
        if (other_name := names_by_folded_name.setdefault(name.casefold(), name)) != name:
            raise ValueError(f"{other_name!r} and {name!r} are the same file on Windows and macOS; rename one")


def _validate_size(files: Sequence[DataFile]) -> None:
    if len(files) > MAX_FILE_COUNT:
        raise ValueError(f"the data are {len(files):,} files, and the limit is {MAX_FILE_COUNT:,}")
    total_bytes = sum(file.path.stat().st_size for file in files)
    if total_bytes > MAX_TOTAL_BYTES:
        raise ValueError(f"the data take {total_bytes / 2**20:,.0f} MiB, and the limit is {MAX_TOTAL_BYTES >> 20} MiB")
