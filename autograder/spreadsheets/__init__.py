"""Read and write spreadsheets: rosters, marks files, data tables and CSV reports."""

from autograder.spreadsheets.fields import normalize_field, normalize_id, parse_number
from autograder.spreadsheets.reader import Sheet, SheetRow, read_sheet
from autograder.spreadsheets.writer import write_sheet

__all__ = ["Sheet", "SheetRow", "normalize_field", "normalize_id", "parse_number", "read_sheet", "write_sheet"]
