"""Read a table from a CSV, TSV or xlsx file, whatever its separator, title rows and empty rows."""

import csv
import io
import re
import statistics
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from autograder.errors import ReglabError
from autograder.fileio import decode_text
from autograder.spreadsheets.fields import normalize_field, unescape_formula

MAX_FILE_BYTES = 50_000_000
MAX_FIELD_COUNT = 2_000_000
HEADER_SEARCH_ROW_COUNT = 50  # The header must be among this many non-empty rows.
SEPARATORS = ",;\t|"

HeaderPredicate = Callable[[list[str]], bool]


@dataclass(frozen=True)
class SheetRow:
    """A non-empty row of a table."""

    number: int  # As a spreadsheet shows it: from 1, and counting empty rows.
    fields: list[str]


@dataclass(frozen=True)
class Sheet:
    """A table of text. Each of its `rows` has as many fields as the `header`."""

    header: list[str]
    rows: list[SheetRow]
    separator: str = ","

    def find_column(self, *titles: str) -> int | None:
        """Return the column index of the first of `titles` that the header has, ignoring case and spacing."""
        indexes = self._column_indexes
        return next((indexes[title] for title in map(normalize_field, titles) if title in indexes), None)

    @cached_property
    def _column_indexes(self) -> dict[str, int]:
        indexes: dict[str, int] = {}
        for index, title in enumerate(self.header):
            indexes.setdefault(normalize_field(title), index)
        return indexes


class _SeparatorScore(NamedTuple):
    """How well a separator splits the first rows of a file into a table. A greater tuple is better."""

    has_several_columns: bool = False
    is_rectangular: bool = False
    full_width_row_count: int = 0
    column_count: int = 0


def read_sheet(
    path: Path,
    *,
    is_header: HeaderPredicate | None = None,
    max_bytes: int = MAX_FILE_BYTES,
    max_field_count: int = MAX_FIELD_COUNT,
) -> Sheet:
    """Read the table in `path`. Raises ReglabError, with the cause, if it is unreadable or exceeds a limit.

    The header is the first row that `is_header` accepts. Without `is_header`, it is the first row below any title.
    """
    try:
        data = _read_bytes(path, max_bytes)
        parse_sheet = _parse_workbook if data.startswith(b"PK\3\4") else _parse_delimited_text
        return parse_sheet(data, is_header, max_field_count)
    except OSError as error:
        raise ReglabError(f"Cannot read {path}: {error.strerror}.") from error
    except ValueError as error:
        raise ReglabError(f"Cannot read {path}: {error}.") from error


def _read_bytes(path: Path, max_bytes: int) -> bytes:
    if path.stat().st_size > max_bytes:
        raise ValueError(f"it is larger than {max_bytes // 10**6} MB")
    if not path.is_file():
        raise ValueError("it is not a file")
    data = path.read_bytes()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("it is an old or password-protected Excel file; save it as CSV or plain xlsx")
    return data


def _parse_workbook(data: bytes, is_header: HeaderPredicate | None, max_field_count: int) -> Sheet:
    """Return the table in the first worksheet of `data` that has a header."""
    from autograder.spreadsheets.workbook import read_worksheets  # openpyxl is slow to import.

    try:
        worksheets = [list(_iter_nonempty_rows(rows)) for rows in read_worksheets(data, max_field_count)]
    except Exception as error:  # A damaged workbook fails in the zip, XML or openpyxl layer, with many error types.
        raise ValueError(f"it is not a usable xlsx workbook ({error}); save it as CSV") from error
    with_header = (rows for rows in worksheets if _find_header(rows, is_header) is not None)
    return _build_sheet(next(with_header, worksheets[0] if worksheets else []), is_header, ",", max_field_count)


def _parse_delimited_text(data: bytes, is_header: HeaderPredicate | None, max_field_count: int) -> Sheet:
    text = decode_text(data)
    if text is None:
        raise ValueError("its text encoding is unknown, or could be either Korean or Western; save it as CSV UTF-8")
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    if sum(map(text.count, SEPARATORS + "\n\r")) > 2 * max_field_count:
        raise ValueError(f"it has more than {max_field_count:,} cells")
    csv.field_size_limit(MAX_FILE_BYTES)
    # Excel's `sep=;` line declares the separator.
    if declaration := re.match(r'"?sep=(.)"?[,;\t]*(\r\n?|\n)', text, re.IGNORECASE):
        text, separator = text[declaration.end() :], declaration[1]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _score_separator(text, candidate, is_header))
    return _build_sheet(list(_iter_nonempty_rows(_split_rows(text, separator))), is_header, separator, max_field_count)


def _split_rows(text: str, separator: str) -> Iterator[list[str]]:
    # Strict, since an unclosed quotation mark would otherwise merge every later row into one field.
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    row_number = 1
    try:
        for row in rows:
            yield row
            row_number += 1
    except csv.Error as error:
        raise ValueError(f"row {row_number} has a quotation mark that does not enclose a whole cell") from error


def _iter_nonempty_rows(rows: Iterable[list[str]]) -> Iterator[SheetRow]:
    for row_number, raw_fields in enumerate(rows, start=1):
        fields = [unescape_formula(field) for field in raw_fields]
        if any(fields):
            yield SheetRow(row_number, fields)


def _score_separator(text: str, separator: str, is_header: HeaderPredicate | None) -> _SeparatorScore:
    rows: list[SheetRow] = []
    try:
        rows.extend(islice(_iter_nonempty_rows(_split_rows(text, separator)), HEADER_SEARCH_ROW_COUNT))
        is_well_formed = True
    except ValueError:  # The rows before the malformed one still count.
        is_well_formed = False
    header_index = _find_header(rows, is_header)
    if header_index is None:
        return _SeparatorScore()
    column_count = len(rows[header_index].fields)
    full_width_row_count = sum(len(row.fields) == column_count for row in rows[header_index:])
    is_rectangular = is_well_formed and full_width_row_count == len(rows)
    return _SeparatorScore(column_count > 1, is_rectangular, full_width_row_count, column_count)


def _find_header(rows: list[SheetRow], is_header: HeaderPredicate | None) -> int | None:
    """Return the index of the header in `rows`, or None if there is none."""
    rows = rows[:HEADER_SEARCH_ROW_COUNT]
    if is_header:
        return next((index for index, row in enumerate(rows) if is_header(row.fields)), None)
    if not rows:
        return None
    # A title row has fewer non-empty fields than the rows of the table. A header may leave its first field empty.
    field_counts = [sum(map(bool, row.fields)) for row in rows]
    required_count = max(statistics.median_high(field_counts), max(field_counts) // 2 + 1)
    has_empty_corner = [count > 1 and not row.fields[0] for count, row in zip(field_counts, rows, strict=True)]
    return next(index for index, count in enumerate(field_counts) if count + has_empty_corner[index] >= required_count)


def _build_sheet(
    rows: list[SheetRow], is_header: HeaderPredicate | None, separator: str, max_field_count: int
) -> Sheet:
    """Return the header in `rows` and the rows below it, padded to one width and without empty trailing columns."""
    if not rows:
        raise ValueError("it is empty")
    header_index = _find_header(rows, is_header)
    if header_index is None:
        first_row = ", ".join(filter(None, rows[0].fields))[:80]
        raise ValueError(f"no row has the expected column titles (the first row is {first_row!r})")
    header, body = rows[header_index].fields, rows[header_index + 1 :]
    width = len(header)
    if width * len(body) > max_field_count:
        raise ValueError(f"it has more than {max_field_count:,} cells")
    for row in body:
        if any(row.fields[width:]):
            raise ValueError(
                f"row {row.number} has more cells than the header; "
                f"put quotation marks around a cell that holds {separator!r}"
            )
    while width > 1 and not header[width - 1] and not any(any(row.fields[width - 1 : width]) for row in body):
        width -= 1
    padded_rows = [SheetRow(row.number, row.fields[:width] + [""] * (width - len(row.fields))) for row in body]
    return Sheet(header[:width], padded_rows, separator)
