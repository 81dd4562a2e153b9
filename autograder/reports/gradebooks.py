"""Write the gradebook files that the roster's course platform imports, one for each assignment."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.lms import GradebookColumn, Platform, Roster, get_platform
from autograder.lms.exports import GradebookTable, list_graded_rows
from autograder.reports.lms_exports import LmsExport, format_names, get_gradebook_name
from autograder.spreadsheets import write_sheet


def fill_gradebook(roster: Roster, columns: Sequence[GradebookColumn], output_directory: Path) -> list[LmsExport]:
    """Write a file in `output_directory` for each of `columns` that has grades. A plain `roster` gives no files."""
    platform = get_platform(roster.platform_name)
    exports = []
    for column in columns:
        table = platform.build_gradebook(roster, column, columns)
        if table is None:
            continue
        path = output_directory / get_gradebook_name(table.export_format, column.assignment_id)
        if list_graded_rows(roster, column) or (platform.can_import_excused and column.excused_ids):
            write_sheet(path, table.header, table.rows)
            description = ". ".join(_describe_export(table, column, roster, platform))
            exports.append(LmsExport(path, table.export_format, column.assignment_id, description))
        else:
            path.unlink(missing_ok=True)  # The file of an earlier run has grades that are no longer valid.
    return exports


def _describe_export(
    table: GradebookTable, column: GradebookColumn, roster: Roster, platform: Platform
) -> Iterator[str]:
    """Yield sentences, without full stops, on what importing `table` does and what it leaves to the instructor.

    The first has no subject, because it follows the name of the file.
    """
    yield f"fills {table.target_description}"
    if column.unmatched_names:
        yield f"It leaves out {format_names(column.unmatched_names)}, who are not on the roster"
    if column.held_names:
        yield f"It has no row for the held grades of {format_names(column.held_names)}"
    excused_names = [
        entry.name or entry.student_id for entry in roster.entries if entry.student_id in column.excused_ids
    ]
    if excused_names and not platform.can_import_excused:  # A grade that was uploaded earlier would remain.
        yield f"It cannot excuse anyone, so excuse {format_names(excused_names)} in the gradebook yourself"
    if column.has_late_penalty and platform.late_penalty_warning:
        yield platform.late_penalty_warning
