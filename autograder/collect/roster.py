"""Read a class list from a spreadsheet."""

import re
from pathlib import Path

from autograder.errors import ReglabError
from autograder.lms import Platform, Roster, RosterEntry
from autograder.lms.detection import detect_roster_format, is_metadata_label
from autograder.lms.roster import EMAIL_TITLES, read_field
from autograder.spreadsheets import Sheet, SheetRow, normalize_field, read_sheet

# Column titles are recognized in any table, since instructors also edit exports and paste columns between them.
# Unless the platform supplies an id, a row's first nonempty field under these becomes its `student_id`.
_ID_TITLES = (
    *("student id", "student number", "student no", "student no.", "학번", "sid", "id number", "org defined id"),
    *("id", "user id", "sis user id", "roster identifier", "identifier", "식별자"),
    *("username", "login", "login id", "sis login id", "netid", "아이디", "github username", "github", *EMAIL_TITLES),
)
_FULL_NAME_TITLES = ("full name", "student name", "name", "성명")
_NAME_TITLES = (*_FULL_NAME_TITLES, "이름", "학생명", "학생 이름")  # Beside a family name, "이름" is the given name.
_ID_OR_NAME_TITLES = ("student", "학생")
_GIVEN_NAME_TITLES = ("first name", "given name", "이름")
_FAMILY_NAME_TITLES = ("last name", "surname", "family name", "성")
_KNOWN_TITLES = frozenset(
    map(normalize_field, _ID_TITLES + _NAME_TITLES + _ID_OR_NAME_TITLES + _GIVEN_NAME_TITLES + _FAMILY_NAME_TITLES)
)
_SUMMARY_ROW_LABELS = ("total", "average", "합계", "평균")
_SCIENTIFIC_NOTATION_PATTERN = re.compile(r"\d[.,]\d+E\+\d+")


def read_roster(path: Path) -> Roster:
    """Read the platform's gradebook export at `path`, or any table with a column of ids or names.

    Raise ReglabError if it lists no student, if an id was rounded, or if two students have the same id.
    """
    sheet = read_sheet(path, is_header=_is_header)
    platform, export_format = detect_roster_format(sheet)
    entries_by_id: dict[str, RosterEntry] = {}
    for row in sheet.rows:
        entry = _parse_entry(sheet, row, platform)
        if entry is None:
            continue
        if _SCIENTIFIC_NOTATION_PATTERN.fullmatch(entry.student_id):
            raise ReglabError(
                f"Row {row.number} of {path} has the id {entry.student_id}, which a spreadsheet has rounded. "
                "Export the list again, or format the ids as text."
            )
        first_entry = entries_by_id.setdefault(entry.student_id, entry)
        # A student may have one row for each section, but two rows with only a name may be two students.
        is_same_student = first_entry.name == entry.name and entry.name != entry.student_id
        if first_entry.row and first_entry is not entry and not is_same_student:
            raise ReglabError(
                f"Rows {first_entry.row.number} and {row.number} of {path} are both {entry.student_id!r}. "
                "Give each student an id of their own."
            )
    if not entries_by_id:
        raise ReglabError(f"{path} lists no students.")
    return Roster(path, sheet, platform.name, export_format, list(entries_by_id.values()))


def _is_header(fields: list[str]) -> bool:
    return any(normalize_field(field) in _KNOWN_TITLES for field in fields)


def _parse_entry(sheet: Sheet, row: SheetRow, platform: Platform) -> RosterEntry | None:
    """Return the student in `row` of `sheet`, which `platform` exported, or None if the row is not a student's."""
    if row.fields == sheet.header or normalize_field(row.fields[0]) in _SUMMARY_ROW_LABELS:
        return None
    name, ids = _read_name(sheet, row), _read_ids(sheet, row)
    if not ids and is_metadata_label(name):
        return None
    id_or_name = read_field(sheet, row, *_ID_OR_NAME_TITLES)
    if name:
        ids.append(id_or_name)
    else:
        name = id_or_name
    if not platform.is_student_row(sheet, row, name):
        return None
    ids.insert(0, platform.read_platform_id(sheet, row))
    student_id, *aliases = list(dict.fromkeys(filter(None, ids))) or [name]
    return RosterEntry(student_id, name, tuple(aliases), row) if any(map(str.isalnum, student_id)) else None


def _read_name(sheet: Sheet, row: SheetRow) -> str:
    family_name = read_field(sheet, row, *_FAMILY_NAME_TITLES)
    if not family_name:
        return read_field(sheet, row, *_NAME_TITLES)
    given_name = read_field(sheet, row, *_GIVEN_NAME_TITLES)
    return read_field(sheet, row, *_FULL_NAME_TITLES) or f"{given_name} {family_name}".strip()


def _read_ids(sheet: Sheet, row: SheetRow) -> list[str]:
    """Return the ids in `row`, by precedence, without the "#" that some exports put before each."""
    fields = (read_field(sheet, row, title) for title in _ID_TITLES)
    return [field.removeprefix("#") for field in fields if field not in ("", "-", "#")]
