"""Find and read the saved notebook files on a student's machine."""

import re
from dataclasses import dataclass
from pathlib import Path

from .errors import UnreadableSubmissionError
from .reader import NotebookCell, read_cells

START_CALL_PATTERN = re.compile(r"""labkit\.start\(\s*+["']([^"']++)""")  # Group 1 is the assignment id.


@dataclass(frozen=True)
class NotebookFile:
    """The cells of the notebook at `path`, as last saved."""

    path: Path
    modification_time: float
    cells: tuple[NotebookCell, ...]

    @classmethod
    def read_file(cls, path: Path) -> "NotebookFile | None":
        """Return the notebook at `path`, or None if it cannot be read or parsed."""
        try:
            return cls(path, path.stat().st_mtime, read_cells(path.read_bytes()))
        except (OSError, UnreadableSubmissionError):
            return None

    @property
    def code(self) -> list[str]:
        """The source of each cell, with "" for cells that are not code."""
        return [cell.code for cell in self.cells]

    @property
    def assignment_id(self) -> str | None:
        """The id in the set-up cell's `labkit.start` call, or None if there is no such call."""
        call = START_CALL_PATTERN.search("\n".join(self.code))
        return call[1] if call else None


def find_notebooks(assignment_id: str, directory: Path) -> list[NotebookFile]:
    """Return the notebooks in `directory` whose set-up cell names `assignment_id`, whatever their file names."""
    notebooks = map(NotebookFile.read_file, sorted(directory.glob("*.ipynb")))
    return [notebook for notebook in notebooks if notebook and notebook.assignment_id == assignment_id]
