"""Line numbers in a master, which is a script or a notebook.

A line of a notebook is numbered `cell_number * CELL_STRIDE + line_in_cell`, so that one integer locates it in either
format. Cells and lines count from 1. Line 0 of a cell is the cell itself, as the `# %%` line is in a script.
"""

from pathlib import Path

CELL_STRIDE = 100_000


def describe_line(master: Path, line_number: int) -> str:
    """Return `line_number` of `master` in words, or "" if it stands for a whole notebook.

    >>> describe_line(Path("master.ipynb"), 3 * CELL_STRIDE + 2), describe_line(Path("master.py"), 7)
    ('cell 3, line 2', 'line 7')
    """
    if master.suffix != ".ipynb":
        return f"line {line_number}"
    cell_number, line_in_cell = divmod(line_number, CELL_STRIDE)
    if not cell_number:
        return ""
    return f"cell {cell_number}, line {line_in_cell}" if line_in_cell else f"cell {cell_number}"


def format_location(master: Path, line_number: int) -> str:
    """Return the prefix of a message about `line_number` of `master`."""
    if master.suffix != ".ipynb":
        return f"{master}:{line_number}"
    return ", ".join(filter(None, [str(master), describe_line(master, line_number)]))
