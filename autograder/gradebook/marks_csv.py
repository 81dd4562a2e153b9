"""Read a marks file, and rewrite marks.csv without disturbing the instructor's own columns, rows and separator."""

import codecs
import csv
import hashlib
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.errors import ReglabError
from autograder.fileio import decode_text, write_atomically
from autograder.gradebook.marks_csv_row import GRADER_COLUMN, MarksCsvRow
from autograder.gradebook.marks_csv_update import MarksCsvUpdate
from autograder.spreadsheets import Sheet, normalize_field, read_sheet, write_sheet
from autograder.spreadsheets.fields import escape_formula, unescape_formula
from autograder.store.paths import ResultPaths

COLUMNS = ("assignment", "question", "answer", "student", "points", "out_of", "comment", "text", "stored")
REQUIRED_COLUMNS = ("assignment", "question", "answer", "student", "points", "comment")
OPTIONAL_COLUMNS = ("out_of", "stored")  # These are added to marks.csv if it lacks them.
NUMERIC_COLUMNS = ("points", "out_of")
MAX_MARKS_FILE_BYTES = 1_000_000_000  # The file has the full text of every response of a term.
ZIP_SIGNATURE = b"PK\3\4"  # An .xlsx workbook is a zip file.
SEPARATOR_DECLARATION = re.compile(r'"?sep=.*\n', re.IGNORECASE)  # An optional first line, which Excel reads.


def read_marks_file(path: Path) -> tuple[Sheet, list[MarksCsvRow]]:
    """Return the sheet at `path` and its data rows. Raises ReglabError if a required column is missing or repeated."""
    sheet = read_sheet(
        path,
        is_header=lambda fields: {"points", "question"} <= set(map(normalize_field, fields)),
        max_bytes=MAX_MARKS_FILE_BYTES,
    )
    titles = [normalize_field(title) for title in sheet.header]
    for column in REQUIRED_COLUMNS:
        if titles.count(column) != 1:
            raise ReglabError(f"{path} must have one column titled {column!r}, and it has {titles.count(column)}.")
    column_indexes = {
        column: titles.index(normalize_field(column))
        for column in (*COLUMNS, GRADER_COLUMN)
        if normalize_field(column) in titles
    }
    rows = []
    for row in sheet.rows:
        if row.fields != sheet.header:  # Concatenated files repeat the header.
            fields = {column: row.fields[index] for column, index in column_indexes.items()}
            rows.append(MarksCsvRow.from_fields(path, row.number, fields))
    return sheet, rows


def backup_marks_csv(paths: ResultPaths) -> None:
    """Copy marks.csv into the internal `earlier-marks` directory, under a hash of its content."""
    content = paths.marks_csv.read_bytes()
    file_name = f"{hashlib.sha256(content).hexdigest()[:12]}.csv"
    write_atomically(paths.internal_directory / "earlier-marks" / file_name, content)


class MarksCsv:
    """The marks.csv of a results directory, as it was when this object was created. It need not exist."""

    def __init__(self, paths: ResultPaths) -> None:
        self._paths = paths
        self.path = paths.marks_csv
        self._original_content = self.path.read_bytes() if self.path.exists() else None
        if self._original_content is None:
            self._sheet, self.rows = Sheet(list(COLUMNS), []), list[MarksCsvRow]()
        else:
            self._sheet, self.rows = read_marks_file(self.path)

    def write_update(self, update: MarksCsvUpdate) -> None:
        """Create the file, or back it up and apply `update`. An empty `update` leaves an existing file untouched.

        Raises ReglabError if another program has saved the file since it was read.
        """
        if self._original_content is None and not self.path.exists():
            columns = (*COLUMNS, *_list_grader_column(update))
            rows = [[fields.get(column, "") for column in columns] for fields in update.new_rows]
            write_sheet(self.path, columns, rows)
        elif update.new_rows or update.changed_fields:
            content = self._render_content(self._original_content or b"", update)
            backup_marks_csv(self._paths)
            if self.path.read_bytes() != self._original_content:
                raise ReglabError(f"{self.path} was saved while it was being read. Run `reglab report` again.")
            write_atomically(self.path, content)

    def _render_content(self, original_content: bytes, update: MarksCsvUpdate) -> bytes:
        """Return `original_content` with `update` applied: in UTF-16 if it was so encoded, and otherwise in UTF-8."""
        text = None if original_content.startswith(ZIP_SIGNATURE) else decode_text(original_content)
        if text is None:
            raise ReglabError(f"{self.path} is a workbook, so no row can be added to it. Save it as CSV.")
        text = text.lstrip("\ufeff").removesuffix("\x1a")  # The byte order mark, and the end-of-file character of DOS.
        preamble = match[0] if (match := SEPARATOR_DECLARATION.match(text)) else ""
        separator = self._sheet.separator
        body = io.StringIO(text.removeprefix(preamble), newline="")
        table = list(csv.reader(body, delimiter=separator, skipinitialspace=True))

        sheet = _add_columns(table, self._sheet, (*OPTIONAL_COLUMNS, *_list_grader_column(update)))
        for row_number, fields in update.changed_fields.items():
            table[row_number - 1] = _replace_fields(table[row_number - 1], fields, sheet)
        table += [_replace_fields([], fields, sheet) for fields in update.new_rows]

        output = io.StringIO()
        csv.writer(output, delimiter=separator).writerows(table)
        is_utf_16 = original_content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return (preamble + output.getvalue()).encode("utf-16" if is_utf_16 else "utf-8-sig")


def _list_grader_column(update: MarksCsvUpdate) -> list[str]:
    """Return GRADER_COLUMN in a list if `update` names a grader, and otherwise an empty list."""
    rows = (*update.changed_fields.values(), *update.new_rows)
    return [GRADER_COLUMN] if any(fields.get(GRADER_COLUMN) for fields in rows) else []


def _add_columns(table: list[list[str]], sheet: Sheet, columns: Sequence[str]) -> Sheet:
    """Append the `columns` that `sheet` lacks to the header row of `table`, and return `sheet` with them."""
    titles = sheet.header
    header_row = next(row for row in table if list(map(unescape_formula, row[: len(titles)])) == titles)
    missing_columns = [column for column in columns if sheet.find_column(column) is None]
    if missing_columns:
        header_row[len(titles) :] = missing_columns
        for row in table[table.index(header_row) + 1 :]:
            if any(row):
                row += [""] * (len(header_row) - len(row))
    return replace(sheet, header=[*titles, *missing_columns])


def _replace_fields(row: list[str], fields: Mapping[str, str], sheet: Sheet) -> list[str]:
    """Return `row`, padded to the width of `sheet`, with those of `fields` for which `sheet` has a column."""
    row = row + [""] * (len(sheet.header) - len(row))
    for column, text in fields.items():
        if (index := sheet.find_column(column)) is not None:
            # A spreadsheet program that separates fields by semicolons reads 1.5 as the first of May.
            needs_decimal_comma = sheet.separator == ";" and column in NUMERIC_COLUMNS
            row[index] = escape_formula(re.sub(r"^(\d+)\.(\d\d?)$", r"\1,\2", text) if needs_decimal_comma else text)
    return row
