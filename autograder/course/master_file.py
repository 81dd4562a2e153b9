"""Read the cells of a master, which is `master.ipynb` or a `master.py` in jupytext's percent format.

jupytext and nbformat are imported inside functions, because they are slow to import and `--help` needs neither.
"""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from autograder.course.lesson import Attachments, AuthorError
from autograder.course.locations import CELL_STRIDE

SCRIPT_NAME = "master.py"
NOTEBOOK_NAME = "master.ipynb"
SCRIPT_FORMAT = "py:percent"
CELL_START_PATTERN = re.compile(r"\s*#\s*%%(\s.*)?$")
TAGGED_LINE_PATTERN = re.compile(r"\s*#?\s*%+\s*(\[\w+\]\s*)?tags\s*=")


@dataclass(frozen=True)
class MasterCell:
    """One cell of a master. `line_number` is that of the first line of `source`; see `course.locations`."""

    cell_type: str
    source: str
    line_number: int
    metadata: dict[str, Any]
    attachments: Attachments = field(default_factory=dict)
    saved_output: str | None = None


def find_master(directory: Path) -> Path:
    """Return the master in `directory`. Of two that jupytext pairs it is the notebook, which has the attachments."""
    script, notebook = directory / SCRIPT_NAME, directory / NOTEBOOK_NAME
    if not notebook.is_file():
        return script
    if script.is_file():
        _validate_pair(script, notebook)
    return notebook


def read_cells(master: Path) -> list[MasterCell]:
    """Return the cells of `master` that are not empty. Raises AuthorError."""
    cells = _read_notebook_cells(master) if master.suffix == ".ipynb" else _read_script_cells(master)
    return [cell for cell in cells if cell.source.strip()]


def serialize_inputs(cells: list[MasterCell]) -> bytes:
    """Return what the author wrote in `cells`, which running and saving a notebook does not change."""
    inputs = [(cell.cell_type, cell.metadata.get("tags", []), cell.source, cell.attachments) for cell in cells]
    return json.dumps(inputs, sort_keys=True).encode()


def _read_text(master: Path) -> str:
    try:
        return master.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise AuthorError(master, 1, "save the master as UTF-8") from None
    except OSError as error:
        raise AuthorError(master, 1, f"the master cannot be read: {error.strerror}") from None


@lru_cache(maxsize=1)  # Composing reads each source, and the master that it writes, twice in a row.
def parse_script(text: str) -> tuple[Any, ...]:
    """Return jupytext's cells for the script `text`. The caller must not mutate them."""
    import jupytext

    return tuple(jupytext.reads(text, fmt=SCRIPT_FORMAT).cells)


def _read_script_cells(master: Path) -> list[MasterCell]:
    text = _read_text(master)
    start_line_numbers = []
    for line_number, line in enumerate(text.split("\n"), 1):
        if CELL_START_PATTERN.match(line):
            start_line_numbers.append(line_number + 1)
        elif TAGGED_LINE_PATTERN.match(line):
            raise AuthorError(master, line_number, "to start a cell, this line must begin with `# %%` and a space")
    try:
        cells = parse_script(text)
    except Exception as error:  # jupytext passes on the errors of YAML, JSON and nbformat.
        message = f"jupytext cannot read the header or a `# %%` line: {str(error).partition(chr(10))[0]}"
        raise AuthorError(master, 1, message) from None
    if text.strip() and len(cells) != len(start_line_numbers):
        raise AuthorError(master, 1, "each cell must start with a line `# %%`, and each string must be closed")
    return [
        MasterCell(cell.cell_type, cell.source, line_number, cell.metadata)
        for cell, line_number in zip(cells, start_line_numbers, strict=False)
    ]


def _read_notebook_cells(master: Path) -> list[MasterCell]:
    import nbformat

    text = _read_text(master)
    try:  # `nbformat.reads` would log each deviation from the schema, such as a missing cell id.
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        return [
            MasterCell(
                cell.cell_type,
                re.sub(r"\r\n?", "\n", cell.source),
                cell_number * CELL_STRIDE + 1,
                dict(cell.metadata),
                dict(cell.get("attachments", {})),
                _get_output_text(cell.get("outputs", [])),
            )
            for cell_number, cell in enumerate(notebook.cells, 1)
        ]
    except (ValueError, TypeError, AttributeError, KeyError, nbformat.ValidationError) as error:
        raise AuthorError(master, 1, f"this is not a valid notebook: {error}") from None


def _get_output_text(outputs: list[dict[str, Any]]) -> str | None:
    """Return the stdout and the result in a cell's `outputs`, or None if it has neither or it failed."""
    texts = []
    for output in outputs:
        if output["output_type"] == "error":
            return None
        if output["output_type"] == "stream" and output["name"] == "stdout":
            texts.append(output["text"])
        elif output["output_type"] == "execute_result" and "text/plain" in output["data"]:
            texts.append(output["data"]["text/plain"] + "\n")
    return "".join(texts) if texts else None


def _validate_pair(script: Path, notebook: Path) -> None:
    """Raise AuthorError unless jupytext pairs `script` with `notebook`, and they have the same cells."""
    notebook_cells, script_cells = read_cells(notebook), read_cells(script)
    if not _is_paired(script, notebook):
        message = (
            f"{SCRIPT_NAME} is here too, and a lesson has one master. Delete or rename one of them, or pair them with "
            f"`jupytext --set-formats ipynb,py:percent {NOTEBOOK_NAME}`, which keeps the cells of the newer file"
        )
        raise AuthorError(notebook, 1, message)
    notebook_inputs, script_inputs = (
        [(cell.cell_type, cell.metadata.get("tags") or [], cell.source.split()) for cell in cells]
        for cells in (notebook_cells, script_cells)
    )
    if notebook_inputs != script_inputs:
        message = f"the paired {SCRIPT_NAME} has other cells; update the older file with `jupytext --sync {notebook}`"
        raise AuthorError(notebook, 1, message)


def _is_paired(script: Path, notebook: Path) -> bool:
    """Return True if the metadata of `notebook`, or a configuration file of jupytext, pairs it with `script`."""
    from jupytext.config import load_jupytext_config, notebook_formats
    from jupytext.paired_paths import paired_paths

    try:
        content = json.loads(_read_text(notebook))
        formats = notebook_formats(content, load_jupytext_config(str(notebook)), str(notebook))
        return any(Path(path) == script for path, _ in paired_paths(str(notebook), "ipynb", formats))
    except ValueError as error:
        raise AuthorError(notebook, 1, f"jupytext's pairing is invalid: {error}") from None
