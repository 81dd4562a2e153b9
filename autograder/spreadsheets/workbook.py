"""Read an xlsx workbook as the text that a spreadsheet program displays."""

import io
import re
import warnings
import zipfile

import openpyxl

MAX_UNPACKED_BYTES = 100_000_000


def read_worksheets(data: bytes, max_field_count: int) -> list[list[list[str]]]:
    """Return the rows of each visible worksheet in `data`, the active worksheet first.

    Raises ValueError if the workbook exceeds `max_field_count` or MAX_UNPACKED_BYTES.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB")
    tables = []
    with warnings.catch_warnings(action="ignore"):  # openpyxl warns about styles and extensions, which are not read.
        workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        visible_worksheets = [worksheet for worksheet in workbook.worksheets if worksheet.sheet_state == "visible"]
        field_count = 0
        for worksheet in sorted(visible_worksheets, key=lambda worksheet: worksheet is not workbook.active):
            worksheet.reset_dimensions()  # Exporters often declare a wrong size.
            rows = []
            for row in worksheet.iter_rows():
                field_count += max(len(row), 1)
                if field_count > max_field_count:
                    raise ValueError(f"it has more than {max_field_count:,} cells")
                rows.append([_format_value(field.value, field.number_format) for field in row])
            width = max(map(len, rows), default=0)
            if width * len(rows) > max_field_count:
                raise ValueError(f"it has more than {max_field_count:,} cells")
            tables.append([row + [""] * (width - len(row)) if row else row for row in rows])
    return tables


def _format_value(value: object, number_format: str | None) -> str:
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    number_format = number_format or ""
    if "%" in number_format:
        return f"{value * 100:.15g}%"
    if value != int(value):
        return f"{value:.15g}"
    # An id such as 007 is often stored as the number 7 in the format 000.
    digit_count = len(number_format) if re.fullmatch("0+", number_format) else 0
    return str(int(value)).zfill(digit_count)
