"""Write a CSV file that both spreadsheets and programs read properly."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import chain
from numbers import Number
from pathlib import Path

from autograder.fileio import write_atomically
from autograder.spreadsheets.fields import escape_formula


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Replace `path` with a comma-separated UTF-8 table of `header` and `rows`. None is an empty field."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_format_field(value) for value in row] for row in chain([header], rows))
    text = buffer.getvalue()
    # Excel needs a byte-order mark to detect UTF-8, but many programs misread one, so pure ASCII has none.
    write_atomically(path, text if text.isascii() else "\ufeff" + text)


def _format_field(value: object) -> str:
    if value is None:
        return ""
    return str(value) if isinstance(value, Number) else escape_formula(str(value))
