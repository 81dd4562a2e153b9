"""Look up the files around the original notebook, and tell which of them hold solutions."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from autograder.course.data_files import IGNORED_NAMES
from autograder.importing.markers import has_private_marker

SOLUTION_NAME_PATTERN = re.compile(
    r"solution|(?<![a-z])(sol|sols|solns?|answers?|(answer)?key|hidden|autograder)(?![a-z])", re.IGNORECASE
)
CODE_SUFFIXES = (".py", ".ipynb")
TEXT_SUFFIXES = (*CODE_SUFFIXES, ".md", ".rmd", ".qmd", ".r", ".sql", ".tex", ".html")
NBGRADER_FLAG_PATTERN = re.compile(r'"(solution|grade|task)":\s*true')
TOOL_FILE_NAMES = ("nbgrader_config.py", "autotests.yml", "gradebook.db", "otter_config.json")
COURSE_DIRECTORY_NAMES = ("solutions", "data", "assignments")
NBGRADER_DIRECTORY_NAMES = ("release", "submitted", "autograded", "feedback")


def normalize_path(path: str) -> str:
    """Return the relative `path` in POSIX form, or "" if it is absolute, or is the current directory or a parent."""
    normalized = posixpath.normpath(path.replace("\\", "/"))
    is_absolute = normalized.startswith(("/", "~")) or normalized[1:2] == ":"
    return "" if is_absolute or not normalized.strip("./") else normalized


def remove_parent_prefix(path: str) -> str:
    """Return the normalized `path` without its leading `../`, as the imported notebook names it."""
    return re.sub(r"^(\.\./)+", "", path)


def iter_files(directory: Path, path: str) -> Iterator[str]:
    """Yield `path` if it is a file in `directory`, or else the files under it, except hidden files and tools' own."""
    if os.path.isfile(directory / path):  # noqa: PTH113 (`Path.is_file` raises an error for a very long name.)
        if not Path(path).name.startswith("."):
            yield path
        return
    for parent, child_directories, file_names in os.walk(directory / path):
        child_directories[:] = sorted(
            name for name in child_directories if _is_listed(name) and not _is_tool_directory(Path(parent, name))
        )
        for file_name in sorted(filter(_is_listed, file_names)):
            if Path(parent, file_name).is_file():
                yield posixpath.normpath(Path(path, Path(parent).relative_to(directory / path), file_name).as_posix())


def has_solution_content(path: Path) -> bool:
    """Return True if the file `path` is code or text with a solution marker, or a notebook with nbgrader's flags."""
    if path.suffix.lower() not in TEXT_SUFFIXES:
        return False
    text = path.read_text("utf-8", "replace")
    if path.suffix.lower() == ".ipynb":
        return bool(NBGRADER_FLAG_PATTERN.search(text)) or has_private_marker(text.replace("\\n", "\n"))
    return has_private_marker(text)


def has_solution_name(path: str) -> bool:
    """Return True if the name of the file `path`, or of one of its directories, says that it holds solutions.

    >>> [has_solution_name(path) for path in ("solutions/a.csv", "hw1_sol.py", "solar.csv", "resolution.png")]
    [True, True, False, False]
    """
    return bool(SOLUTION_NAME_PATTERN.search(re.sub("(?i)resolution", "", path)))


def _is_tool_directory(directory: Path) -> bool:
    """Return True if reglab, nbgrader or `venv` wrote `directory`, as when the course is beside the notebook."""
    root = directory.parent.parent
    if directory.parent.name in COURSE_DIRECTORY_NAMES and any((root / "solutions" / directory.name).glob("master.*")):
        return True
    has_tool_file = any((directory.parent / name).exists() for name in TOOL_FILE_NAMES)
    if directory.name in NBGRADER_DIRECTORY_NAMES and has_tool_file:
        return True
    return any((directory / name).exists() for name in (".reglab", ".secret", "pyvenv.cfg"))


def _is_listed(name: str) -> bool:
    return not name.startswith(".") and name not in IGNORED_NAMES and name not in TOOL_FILE_NAMES
