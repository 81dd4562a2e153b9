"""The paths of the files in a results directory."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ResultPaths:
    """The layout of the results directory `root`."""

    root: Path

    @property
    def internal_directory(self) -> Path:
        """The private directory with the database, the secret, the roster copies and the caches."""
        return self.root / ".reglab"

    @property
    def database(self) -> Path:
        """The SQLite file of the `ResultStore`."""
        return self.internal_directory / "store.sqlite"

    @property
    def manifest(self) -> Path:
        """The list of the feedback pages and LMS exports that were last written."""
        return self.internal_directory / "written.json"

    @property
    def marks_csv(self) -> Path:
        """The spreadsheet in which instructors enter manual grades."""
        return self.root / "marks.csv"

    @property
    def parts_csv(self) -> Path:
        """The table of the responses in each part of `reglab split`, with their authors."""
        return self.root / "parts.csv"

    @property
    def outputs(self) -> list[Path]:
        """Every entry of `root` that reglab may write. None of them is collected as a submission."""
        names = ["feedback", "gradebooks", "report.html", "similar.html", "term.html", "marking.html"]
        names += [f"{table}.csv" for table in ("grades", "questions", "changes", "term", "similar", "parts")]
        return [self.internal_directory, self.marks_csv, *(self.root / name for name in names)]
