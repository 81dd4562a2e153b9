"""Read the parts that graders return, from a directory, a zip or a marks file. No returned file is changed."""

import logging
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from autograder.errors import ReglabError
from autograder.file_tree.limits import BASE_BUDGET_BYTES
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks_csv import read_marks_file
from autograder.gradebook.marks_csv_row import MarksCsvRow
from autograder.gradebook.merge import merge_rows
from autograder.store.connection import open_store
from autograder.store.paths import ResultPaths

logger = logging.getLogger(__name__)

RELATIVE_PATHS = ResultPaths(Path())
DATABASE_NAME = RELATIVE_PATHS.database.as_posix()
MARKS_CSV_NAME = RELATIVE_PATHS.marks_csv.as_posix()
# The write-ahead log has the last entries if `reglab mark` was killed.
PART_FILE_NAMES = (DATABASE_NAME, f"{DATABASE_NAME}-wal", MARKS_CSV_NAME)
WORKBOOK_SUFFIXES = (".xlsx", ".ods", ".numbers")


@dataclass(frozen=True)
class ReturnedPart:
    """The content of one part's directory, or only of its marks file."""

    path: Path  # For messages. For a part in a zip, it continues below the zip's path.
    name: str  # The name of the directory, or else of the zip. Empty for a marks file.
    rows: Sequence[MarksCsvRow]
    mtime: float = 0.0  # Of the marks file, or 0 if it is in a zip.
    part_id: str = ""
    gradebook: Gradebook | None = None  # With the edits in `rows` as unsaved entries. None if there is no store.


def is_part_container(path: Path) -> bool:
    """Return True if `path` is a directory or a zip, and not a marks file. A workbook is a zip in format only."""
    return path.is_dir() or path.suffix.casefold() == ".zip"


def read_returned_parts(path: Path) -> list[ReturnedPart]:
    """Return the part that the directory or zip `path` is, or else those that it contains. Raises ReglabError."""
    parts = list(_read_directory(path) if path.is_dir() else _read_zip(path))
    if not parts:
        raise ReglabError(
            f"{path} holds no part of `reglab split`: it has neither {MARKS_CSV_NAME} nor {DATABASE_NAME}."
        )
    return parts


def _read_directory(path: Path) -> Iterator[ReturnedPart]:
    def is_part(directory: Path) -> bool:
        return any((directory / name).is_file() for name in PART_FILE_NAMES)

    for directory in [path] if is_part(path) else filter(is_part, sorted(path.iterdir())):
        marks_csv = directory / MARKS_CSV_NAME
        for workbook in filter(Path.exists, map(marks_csv.with_suffix, WORKBOOK_SUFFIXES)):
            logger.warning("%s is not read. Save it as marks.csv, or pass an xlsx file to --marks.", workbook)
        with tempfile.TemporaryDirectory() as temporary_directory:
            paths = _create_layout(Path(temporary_directory))
            for name in PART_FILE_NAMES:
                if (directory / name).is_file():
                    shutil.copyfile(directory / name, paths.root / name)
            part = _read_copy(paths, directory, directory.resolve().name)
        yield replace(part, mtime=marks_csv.stat().st_mtime if marks_csv.exists() else 0.0)


def _read_zip(path: Path) -> Iterator[ReturnedPart]:
    try:
        with zipfile.ZipFile(path) as archive:
            for prefix, members in _group_members(archive).items():
                if sum(member.file_size for member in members.values()) > BASE_BUDGET_BYTES:
                    raise ReglabError(f"{path} is too large to read as a zip. Extract it, and name the directory.")
                with tempfile.TemporaryDirectory() as temporary_directory:
                    paths = _create_layout(Path(temporary_directory))
                    for name, member in members.items():
                        with archive.open(member) as source, (paths.root / name).open("wb") as destination:
                            shutil.copyfileobj(source, destination)
                    part = _read_copy(paths, path / prefix, PurePosixPath(prefix).name or path.stem)
                yield part
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:  # The last is for a password or a codec.
        raise ReglabError(f"{path} cannot be read as a zip ({error}). Ask its grader to send it again.") from None


def _group_members(archive: zipfile.ZipFile) -> Mapping[str, Mapping[str, zipfile.ZipInfo]]:
    """Return the members of `archive` that are among PART_FILE_NAMES, by their part's directory and then by name."""
    members: dict[str, dict[str, zipfile.ZipInfo]] = {}
    for member in archive.infolist():
        member_path = "/" + member.filename.replace("\\", "/")
        for name in PART_FILE_NAMES:
            if member_path.endswith(f"/{name}"):
                members.setdefault(member_path.removesuffix(name).strip("/"), {})[name] = member
    return dict(sorted(members.items()))


def _create_layout(directory: Path) -> ResultPaths:
    paths = ResultPaths(directory)
    paths.internal_directory.mkdir()
    return paths


def _read_copy(paths: ResultPaths, original_path: Path, name: str) -> ReturnedPart:
    """Read the temporary copy `paths` of the part at `original_path`, which errors name in place of the copy."""
    try:
        rows = read_marks_file(paths.marks_csv)[1] if paths.marks_csv.exists() else []
    except ReglabError as error:
        raise ReglabError(str(error).replace(str(paths.root), str(original_path))) from None
    rows = [replace(row, path=original_path / MARKS_CSV_NAME) for row in rows]
    if not paths.database.exists():
        return ReturnedPart(original_path, name, rows)
    try:
        with open_store(paths.root) as store:
            part_id = store.settings.part_id
            gradebook = Gradebook.from_store(store) if part_id else None
    except ReglabError:
        raise ReglabError(
            f"{original_path / DATABASE_NAME} is damaged, or a newer reglab wrote it. Ask its grader to send the part "
            f"again. To merge only points and comments, pass its {MARKS_CSV_NAME} to --marks."
        ) from None
    if gradebook is None:
        raise ReglabError(
            f"{original_path} is not a part of `reglab split`. To merge its {MARKS_CSV_NAME}, name that file."
        )
    merge_rows(rows, gradebook, is_imported=False)
    return ReturnedPart(original_path, name, rows, part_id=part_id, gradebook=gradebook)
