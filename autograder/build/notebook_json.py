"""Create and serialize notebooks as nbformat 4 JSON objects, in which each cell's source is one string."""

from typing import Any

CellJson = dict[str, Any]
Notebook = dict[str, Any]


def create_cell(cell_type: str, source: str, cell_id: str = "") -> CellJson:
    """Return a cell without outputs. `cell_type` is "code", "markdown" or "raw"."""
    cell: CellJson = {"cell_type": cell_type, "id": cell_id, "metadata": {}, "source": source}
    return cell | {"execution_count": None, "outputs": []} if cell_type == "code" else cell


def get_cell_sources(notebook: Notebook) -> list[str]:
    """Return the source of each cell of `notebook`, with "" for the cells that are not code."""
    return [cell["source"] if cell["cell_type"] == "code" else "" for cell in notebook["cells"]]


def serialize_notebook(notebook: Notebook) -> str:
    """Return the text of `notebook` as Jupyter would save it."""
    import nbformat

    return str(nbformat.v4.writes(nbformat.from_dict(notebook))) + "\n"  # type: ignore[no-untyped-call]
