"""The records of a class list. `autograder.collect.roster.read_roster` creates them."""

import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from autograder.spreadsheets import Sheet, SheetRow, normalize_id

EMAIL_TITLES = ("email address", "email", "이메일", "이메일 주소")


@dataclass(frozen=True)
class RosterEntry:
    """One student on a roster."""

    student_id: str  # The id that the results use.
    name: str = ""
    aliases: tuple[str, ...] = ()  # The other ids in the row.
    row: SheetRow | None = field(default=None, compare=False, repr=False)

    @property
    def ids(self) -> tuple[str, ...]:
        """`student_id`, followed by `aliases`."""
        return self.student_id, *self.aliases


@dataclass(frozen=True, eq=False)
class Roster:
    """A class list: a platform's gradebook export, or any table with a column of ids or names."""

    path: Path
    sheet: Sheet
    platform_name: str  # Empty unless a platform recognized `sheet` as its export.
    export_format: str  # The result of `Platform.detect_roster_format`, or "plain".
    entries: list[RosterEntry]


def has_column(sheet: Sheet, *titles: str) -> bool:
    """Return True if `sheet` has a column with any of `titles`."""
    return sheet.find_column(*titles) is not None


def read_field(sheet: Sheet, row: SheetRow, *titles: str) -> str:
    """Return the normalized text of `row` under the first of `titles` that `sheet` has, or "" if it has none."""
    column_index = sheet.find_column(*titles)
    if column_index is None:
        return ""
    words = unicodedata.normalize("NFC", row.fields[column_index]).split()
    return normalize_id(" ".join(words))
