"""The assignment directory: the one that contains this package, with a lesson's answer key, tests and data."""

import contextlib
import zipfile
import zlib
from pathlib import Path

from ..checks.answer_key import KEY_FILE, AnswerKey
from ..checks.enums import DatasetKind
from ..execution.data_files import DataFiles

ASSIGNMENT_DIRECTORY = Path(__file__).absolute().parents[2]
PRACTICE_DIRECTORY = ASSIGNMENT_DIRECTORY / "practice"
# What reading a missing or corrupt answer key or zip can raise.
READ_ERRORS = (OSError, ValueError, KeyError, TypeError, AttributeError, zipfile.BadZipFile, zlib.error)
PRESERVED_FILE_NAMES = ("README.md", "requirements.txt")  # A student may have written files with these names.

# How well an answer key matches a notebook.
NO_MATCH, SAME_ASSIGNMENT, SAME_ASSIGNMENT_AND_LANGUAGE = range(3)


def read_key(path: Path | zipfile.Path) -> AnswerKey | None:
    """Return the answer key at `path`, or None if the file is missing or corrupt."""
    try:
        return AnswerKey.from_text(path.read_text(encoding="utf-8-sig"))
    except READ_ERRORS:
        return None


def read_data_files(answer_key: AnswerKey) -> DataFiles:
    """Return those data files of `answer_key` that exist in the assignment directory."""
    paths_by_name = {name: ASSIGNMENT_DIRECTORY / path for name, path in answer_key.data_paths.items()}
    return {name: path.read_bytes() for name, path in paths_by_name.items() if path.is_file()}


def extract_assignment_files(assignment_id: str, language: str) -> AnswerKey | None:
    """Extract each zip in the assignment directory that matches `assignment_id` and `language` better than its files.

    Return the answer key that the directory then has, or None.
    """

    def rank_key(answer_key: AnswerKey | None) -> int:
        if answer_key is None or answer_key.assignment_id != assignment_id:
            return NO_MATCH
        return SAME_ASSIGNMENT_AND_LANGUAGE if answer_key.language == language else SAME_ASSIGNMENT

    current_key = read_key(ASSIGNMENT_DIRECTORY / KEY_FILE)
    for path in sorted(ASSIGNMENT_DIRECTORY.glob("*.zip")):
        # A submitted zip must never replace the grader's files.
        is_grading = current_key is not None and current_key.dataset_kind == DatasetKind.HIDDEN
        if is_grading or rank_key(current_key) == SAME_ASSIGNMENT_AND_LANGUAGE:
            break
        with contextlib.suppress(*READ_ERRORS), zipfile.ZipFile(path) as archive:
            archive_key = read_key(zipfile.Path(archive, KEY_FILE))
            if rank_key(archive_key) > rank_key(current_key):
                extract_archive(archive)
                current_key = archive_key
    return current_key


def extract_archive(archive: zipfile.ZipFile) -> None:
    """Extract `archive` into the assignment directory, except notebooks and the student's own files."""
    skipped_names = {name for name in PRESERVED_FILE_NAMES if (ASSIGNMENT_DIRECTORY / name).exists()}
    skipped_names.update(name for name in archive.namelist() if name.endswith(".ipynb") and "/" not in name)
    # The answer key comes last, so that an extraction that fails part-way is retried.
    names = sorted(archive.namelist(), key=lambda name: name == KEY_FILE)
    archive.extractall(ASSIGNMENT_DIRECTORY, [name for name in names if name not in skipped_names])
