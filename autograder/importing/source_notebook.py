"""Read the original notebook into cells."""

import json
from pathlib import Path
from typing import Any

from autograder.errors import ReglabError
from autograder.importing.model import Cell


def read_cells(path: Path) -> list[Cell]:
    """Return the cells of the Python notebook `path`. Raises ReglabError for any other file."""
    if path.suffix.lower() in (".rmd", ".qmd"):
        raise ReglabError("R Markdown and Quarto cannot be imported, only a Python notebook (.ipynb)")
    try:
        notebook = json.loads(path.read_bytes())
        metadata = notebook.get("metadata", {})
        language = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
        cells = [_create_cell(cell_number, cell) for cell_number, cell in enumerate(notebook["cells"], 1)]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ReglabError("this file is not a Jupyter notebook of format 4") from None
    if language and not str(language).lower().startswith(("python", "ipython")):
        raise ReglabError(f"the notebook's language is {language}, and only Python can be imported")
    return cells


def _create_cell(cell_number: int, cell: dict[str, Any]) -> Cell:
    lines = "".join(cell["source"]).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    while lines and not lines[0].strip():
        del lines[0]
    return Cell(
        cell_number,
        cell["cell_type"],
        "\n".join(lines).rstrip(),
        dict(cell.get("metadata", {})),
        dict(cell.get("attachments") or {}),
        [dict(output) for output in cell.get("outputs", [])],
    )
