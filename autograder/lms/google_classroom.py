"""Google Classroom.

Its download is read as plain files, and its grades export as a plain table. Neither has anything to recognize it by.
"""

from autograder.lms.base import Platform
from autograder.spreadsheets import normalize_field

_METADATA_LABELS = frozenset(map(normalize_field, ("date", "points", "class average", "날짜", "점수")))


class GoogleClassroom(Platform):
    """The rule for Google Classroom's grades export."""

    name = "google-classroom"

    def is_metadata_label(self, name: str) -> bool:
        """Return True for the labels of the rows in which the export describes each assignment."""
        return normalize_field(name) in _METADATA_LABELS
