"""The data files of a request, and their recognition in a path or URL that was valid only on a student's machine."""

import os
import re
import sys
import urllib.parse
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

FileContent = str | bytes  # Text is written as UTF-8, with its line endings unchanged.
DataFiles = dict[str, FileContent]  # By POSIX path, relative to the notebook's working directory.

# Only a table is recognized under another name than its own.
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".dta")


def encode_content(content: FileContent) -> bytes:
    """Return the bytes of the file that holds `content`."""
    return content.encode() if isinstance(content, str) else content


@dataclass(frozen=True)
class DataFileResolver:
    """Maps locations to the data files `filenames` in `directory`. `on_redirect` is called with each mapped one."""

    directory: Path
    filenames: list[str]
    on_redirect: Callable[[str], None]

    def resolve_location(self, location: object) -> Path | None:
        """Return the data file that the path or URL `location` refers to, or None if it needs no redirection."""
        if not isinstance(location, str | Path):
            return None
        if str(location) in self.filenames and self.directory not in Path.cwd().parents:
            return None  # Unless the notebook has changed to a subdirectory, the name is valid as it is.
        location_text = str(location)
        filename = self._find_filename(location_text)
        if filename is None:
            return None
        if os.path.isfile(location_text) and Path(location_text).resolve().is_relative_to(self.directory):  # noqa: PTH113
            return None  # It is the data file itself, or a file that the notebook wrote.
        self.on_redirect(location_text)
        return self.directory / filename

    @cached_property
    def _filenames_by_basename(self) -> dict[str, list[str]]:
        """The keys are case-folded, and each list is in descending order of length."""
        filenames_by_basename: dict[str, list[str]] = {}
        for filename in sorted(self.filenames, key=len, reverse=True):
            filenames_by_basename.setdefault(get_basename(filename).casefold(), []).append(filename)
        return filenames_by_basename

    @cached_property
    def _table_basenames(self) -> list[str]:
        """The case-folded last components of the tables, in descending order of length."""
        basenames = (name for name in self._filenames_by_basename if name.endswith(TABLE_SUFFIXES))
        return sorted(basenames, key=len, reverse=True)

    def _find_filename(self, location: str) -> str | None:
        """Return the one of `filenames` that `location` ends with, or else the only one with a matching basename."""
        path = urllib.parse.unquote(location.partition("?")[0]).casefold()
        is_in_library = "-packages" in location or location.startswith(f"{sys.base_prefix}{os.sep}")
        if is_in_library and not path.endswith(TABLE_SUFFIXES):  # Such as a library's own utils.py.
            return None
        paths = [f"/{spelling}".replace("\\", "/") for spelling in (path, _restore_backslashes(path))]
        basename = self._find_basename([get_basename(path) for path in paths], is_in_library=is_in_library)
        candidates = self._filenames_by_basename.get(basename, [])
        for filename in candidates:
            if any(path.endswith(f"/{filename.casefold()}") for path in paths):
                return filename
        return candidates[0] if len(candidates) == 1 else None

    def _find_basename(self, spellings: list[str], *, is_in_library: bool) -> str:
        """Return the basename of a data file that one of `spellings` equals, or names a copy of. Else return ""."""
        for spelling in spellings:
            if spelling in self._filenames_by_basename:
                return spelling
        # A sole data file may have been renamed freely. A library's own table, under site-packages, is not it.
        matches_any_stem = len(self.filenames) == 1 and not is_in_library
        for basename in self._table_basenames:
            stem, _, suffix = basename.rpartition(".")
            # Browsers and file managers add text to the name of a copy, each in its own language.
            if any((matches_any_stem or stem in name) and name.endswith(f".{suffix}") for name in spellings):
                return basename
        return ""


def get_basename(path: str) -> str:
    """Return the last component of a POSIX path, a Windows path or a URL."""
    return re.split(r"[/\\]", path)[-1]


def _restore_backslashes(path: str) -> str:
    r"""Undo the escape sequences that Python applied to a Windows path in a string literal, such as `\a` or `\t`."""
    return repr(path)[1:-1].replace("\\x07", "\\a").replace("\\x08", "\\b").replace("\\x0c", "\\f")
