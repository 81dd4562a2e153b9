"""Serialize the cells of a composed master."""

from collections.abc import Sequence

import jupytext
import nbformat
from nbformat import v4

from autograder.composing.rewriting import ComposedCell
from autograder.course.master_file import CELL_START_PATTERN, NOTEBOOK_NAME, SCRIPT_FORMAT, SCRIPT_NAME, parse_script

SCRIPT_METADATA = {"jupytext": {"notebook_metadata_filter": "-all", "cell_metadata_filter": "tags,-all"}}
NOTEBOOK_METADATA = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}


def serialize_master(cells: Sequence[ComposedCell]) -> tuple[str, str]:
    """Return the file name and the text of a master: a script, unless only a notebook can hold `cells` unchanged."""
    notebook_cells = [_create_notebook_cell(cell, index) for index, cell in enumerate(cells)]
    notebook = nbformat.from_dict(  # type: ignore[no-untyped-call]
        {"nbformat": 4, "nbformat_minor": 5, "metadata": SCRIPT_METADATA, "cells": notebook_cells}
    )
    script = jupytext.writes(notebook, fmt=SCRIPT_FORMAT)
    read_sources = [cell.source.strip() for cell in parse_script(script)]
    start_count = sum(bool(CELL_START_PATTERN.match(line)) for line in script.split("\n"))
    is_preserved = read_sources == [cell.source.strip() for cell in cells] and start_count == len(cells)
    if is_preserved and not any(cell.attachments for cell in cells):
        return SCRIPT_NAME, script
    notebook.metadata = NOTEBOOK_METADATA
    return NOTEBOOK_NAME, v4.writes(notebook) + "\n"  # type: ignore[no-untyped-call]


def _create_notebook_cell(cell: ComposedCell, index: int) -> dict[str, object]:
    fields: dict[str, object] = {
        "cell_type": cell.cell_type,
        "id": f"cell-{index + 1}",
        "metadata": {"tags": cell.tags} if cell.tags else {},
        "source": cell.source,
    }
    if cell.cell_type == "code":
        return fields | {"execution_count": None, "outputs": []}
    return fields | ({"attachments": cell.attachments} if cell.attachments else {})
