"""Read a data table, however a spreadsheet saved it, and normalize the format of its numbers.

Dataset plugins import `read_columns` from this module, so its path and signature must not change.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import ReglabError
from autograder.spreadsheets import normalize_field, parse_number, read_sheet

if TYPE_CHECKING:
    import pandas as pd

MAX_TABLE_BYTES = 200_000_000
MAX_TABLE_FIELD_COUNT = 10_000_000
MISSING_VALUES = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"}  # Pandas reads these as NaN.
TOTAL_LABELS = {"total", "totals", "grandtotal", "sum", "합계", "총계", "총합계"}
PLAIN_NUMBER_PATTERN = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?", re.ASCII)
# In 1.234 or 1,234, the separator may be a decimal separator or a thousands separator.
AMBIGUOUS_NUMBER_PATTERN = re.compile(r"[+−-]?[1-9]\d{0,2}[.,]\d{3}")
OTHER_SEPARATOR = {".": ",", ",": "."}
DATE_FORMATS = [
    *("%Y-%m-%d", "%Y%m%d", "%Y-%m-%d-%H-%M-%S", "%Y-%m-%d-%H-%M"),
    *(f"{day}-{year}" for day in ("%d-%m", "%m-%d", "%d-%b", "%b-%d", "%d-%B", "%B-%d") for year in ("%Y", "%y")),
]


def read_fields(path: Path) -> pd.DataFrame:
    """Return the table at `path` as strings. Numeric columns have decimal points and no thousands separators."""
    import pandas as pd

    sheet = read_sheet(path, max_bytes=MAX_TABLE_BYTES, max_field_count=MAX_TABLE_FIELD_COUNT)
    if not sheet.rows:
        raise ReglabError(f"{path} has a header but no rows.")
    table = pd.DataFrame([row.fields for row in sheet.rows], columns=sheet.header, dtype=object)
    row_numbers = [row.number for row in sheet.rows]
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise ReglabError(f"{path} has two columns named {name!r}. Give each its own name.")
    _reject_total_row(table, path, row_numbers[-1])

    columns = {name: table[name].tolist() for name in table}
    numeric_columns = {
        name: fields for name, fields in columns.items() if _is_numeric_column(fields, f"{path}, column {name!r}")
    }
    numeric_fields = list(chain.from_iterable(numeric_columns.values()))
    # Semicolons between fields indicate a locale in which a point may separate thousands.
    may_use_decimal_comma = sheet.separator == ";" or "," in "".join(numeric_fields)
    table_separator = _detect_decimal_separator(numeric_fields) if may_use_decimal_comma else "."
    for name, fields in numeric_columns.items():
        separator = (_detect_decimal_separator(fields) or table_separator) if may_use_decimal_comma else "."
        if separator == "." and _are_plain_numbers(fields):
            continue
        for row_number, field in zip(row_numbers, fields, strict=True):
            if separator is None and AMBIGUOUS_NUMBER_PATTERN.fullmatch(field):
                raise ReglabError(
                    f"{path}, row {row_number}, column {name!r}: {field!r} may be a decimal or a number of "
                    "thousands. Save the table with commas between cells, decimal points and no grouping."
                )
        table[name] = pd.Series([_normalize_number(field, separator) for field in fields], dtype=object)
    return table


def read_columns(path: Path, *, numbers: Sequence[str], dates: Sequence[str] = ()) -> pd.DataFrame:
    """Return the columns `dates`, then `numbers`, of the file at `path`, whatever their case and order there."""
    import pandas as pd

    fields = read_fields(path)
    titles_by_normalized_name = {normalize_field(title): title for title in fields}
    columns = {}
    for name in (*dates, *numbers):
        title = titles_by_normalized_name.get(normalize_field(name))
        if title is None:
            raise ReglabError(f"{path} has no column {name!r}. Its columns are {list(fields)}.")
        parse_column = _parse_dates if name in dates else _parse_numbers
        columns[name] = parse_column(fields[title], f"{path}, column {name!r}")
    return pd.DataFrame(columns)


def _reject_total_row(table: pd.DataFrame, path: Path, last_row_number: int) -> None:
    """Raise ReglabError if the last row of `table` starts with a label such as "Total" that no other row has."""
    label = next(filter(None, table.iloc[-1]))
    if normalize_field(label) in TOTAL_LABELS and table.eq(label).any(axis=1).sum() == 1:
        raise ReglabError(f"{path}, row {last_row_number}: {label!r} would count as an observation. Delete it.")


def _is_numeric_column(fields: Sequence[str], error_context: str) -> bool:
    """Return True if `fields` are all numbers or missing. Raises ReglabError for stray text among decimals."""
    if _are_plain_numbers(fields):
        return True
    present_fields = [field for field in fields if field not in MISSING_VALUES]
    text_fields = [field for field in present_fields if not _is_number(field)]
    # One stray field would turn a measurement into a text column, which perturbation leaves unchanged.
    is_mostly_numeric = len(text_fields) < len(present_fields) / 2
    if text_fields and is_mostly_numeric and any(re.fullmatch(r"-?\d+[.,]\d+", field) for field in present_fields):
        raise ReglabError(f"{error_context}: {text_fields[0]!r} is not a number. Correct it, or leave the cell empty.")
    return not text_fields


def _are_plain_numbers(fields: Iterable[str]) -> bool:
    """Return True if pandas reads each of `fields` as a number or as missing. It is fast, for a large table."""
    return all(map(PLAIN_NUMBER_PATTERN.fullmatch, set(fields) - MISSING_VALUES))


def _is_number(field: str) -> bool:
    if PLAIN_NUMBER_PATTERN.fullmatch(field) or AMBIGUOUS_NUMBER_PATTERN.fullmatch(field):
        return True
    try:
        parse_number(field)
    except ValueError:
        return False
    return True


def _detect_decimal_separator(fields: Iterable[str]) -> str | None:
    """Return "." or ",", as shown by the first unambiguous number in `fields` that has a separator, or None."""
    for field in fields:
        separators: list[str] = re.findall("[.,]", field)
        if separators and not AMBIGUOUS_NUMBER_PATTERN.fullmatch(field):
            last_separator = separators[-1]
            is_repeated = separators.count(last_separator) > 1  # Then it separates thousands.
            return OTHER_SEPARATOR[last_separator] if is_repeated else last_separator
    return None


def _normalize_number(field: str, decimal_separator: str | None) -> str:
    """Return `field` with a decimal point and no thousands separators."""
    if decimal_separator and AMBIGUOUS_NUMBER_PATTERN.fullmatch(field):
        field = field.replace(OTHER_SEPARATOR[decimal_separator], "").replace(decimal_separator, ".")
    # Digits are kept as written where possible: 007 may be a code, and pandas does not read 2.0 as an integer.
    if field in MISSING_VALUES or PLAIN_NUMBER_PATTERN.fullmatch(field):
        return field
    with_point = field.replace(",", ".")
    return with_point if PLAIN_NUMBER_PATTERN.fullmatch(with_point) else repr(parse_number(field)).removesuffix(".0")


def _parse_numbers(fields: pd.Series, error_context: str) -> pd.Series:
    for field in fields:
        if not _is_number(field):
            raise ReglabError(f"{error_context}: {field!r} is not a number.")
    return fields.astype(float)


def _parse_dates(fields: pd.Series, error_context: str) -> pd.Series:
    """Parse `fields` with the one format that fits them all, which is what distinguishes 01/04 from 04/01."""
    import pandas as pd

    hyphenated = fields.str.replace(r"[\W년월일]+|(?<=\d)T", "-", regex=True).str.strip("-")
    candidates = [pd.to_datetime(hyphenated, format=date_format, errors="coerce") for date_format in DATE_FORMATS]
    best_dates = max(candidates, key=lambda dates: dates.count())
    if best_dates.hasnans:
        raise ReglabError(f"{error_context}: {fields[best_dates.isna()].iloc[0]!r} is not a date like 2021-01-31.")
    if any(not dates.hasnans and (dates != best_dates).any() for dates in candidates):
        raise ReglabError(f"{error_context}: the day cannot be told from the month. Write dates like 2021-01-31.")
    return best_dates
