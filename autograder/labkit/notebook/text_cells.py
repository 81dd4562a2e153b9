"""Find code that a student wrote in a Markdown or raw cell, where it is never executed."""

from collections.abc import Sequence

from ..checks.answer_key import AnswerKey
from .reader import NotebookCell
from .structure import parse_prompt


def find_student_text_cells(cells: Sequence[NotebookCell], answer_key: AnswerKey) -> dict[int, str]:
    """Return the source of the Markdown and raw `cells` that were not handed out, by cell number."""
    starter_sources = {source.strip() for sources in answer_key.starter_cells.values() for source in sources}
    return {
        cell_number: cell.source
        for cell_number, cell in enumerate(cells, 1)
        if cell.cell_type != "code"
        and not cell.has_valid_checksum
        and cell.source.strip() not in starter_sources
        and not parse_prompt(cell)
    }
