"""What the test cells of both formats share: hidden regions, names and points."""

import keyword
import math
import re
from collections.abc import Sequence

from autograder.importing.markers import (
    LOOSE_LINE_MARKER_PATTERN,
    has_region,
    reject_unknown_markers,
    remove_regions,
    split_regions,
)
from autograder.importing.model import Cell
from autograder.labkit.checks.probes import BEGIN_HIDDEN_LINE, END_HIDDEN_LINE


def format_hidden_region(lines: Sequence[str], indent: str = "") -> list[str]:
    """Return `lines` between the markers of a hidden region."""
    return [indent + BEGIN_HIDDEN_LINE, *lines, indent + END_HIDDEN_LINE]


def convert_hidden_regions(cell: Cell, *, is_hidden: bool) -> str:
    """Return the test `cell` with the master's markers, or with none if all of it `is_hidden`.

    Raises SourceError if its public lines have any other marker.
    """
    lines: list[str] = []
    for segment in split_regions(cell, cell.lines, "HIDDEN TESTS"):
        if is_hidden:
            lines += segment.lines
        elif segment.is_region:
            lines += format_hidden_region(segment.lines, segment.indent)
        else:
            _validate_public_lines(Cell(cell.cell_number, "code", "\n".join(segment.lines)))
            lines += segment.lines
    return "\n".join(lines).strip("\n")


def remove_hidden_regions(cell: Cell) -> str:
    """Return the source of the test `cell` that students get."""
    return "\n".join(remove_regions(cell, cell.lines, "HIDDEN TESTS"))


def create_identifier(name: str, used_names: set[str]) -> str:
    """Return `name` as an ASCII identifier that is not in `used_names`, and add it to those.

    >>> create_identifier("1-a", set()), create_identifier("q2.1", {"q2_1"})
    ('_1_a', 'q2_1_2')
    """
    base = re.sub(r"\W", "_", name, flags=re.ASCII)
    if not base.isidentifier() or keyword.iskeyword(base):
        base = f"_{base}"
    identifier, count = base, 1
    while identifier in used_names:
        count += 1
        identifier = f"{base}_{count}"
    used_names.add(identifier)
    return identifier


def validate_points(cell: Cell, points: object) -> float:
    """Return `points`. Raises SourceError about `cell` unless it is a finite number that is not negative."""
    if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points < math.inf:
        raise cell.create_error(f"`points` must be a number of at least 0, not {points!r}")
    return points


def _validate_public_lines(cell: Cell) -> None:
    if has_region(cell, "SOLUTION") or has_region(cell, "MARK SCHEME") or LOOSE_LINE_MARKER_PATTERN.search(cell.source):
        raise cell.create_error("a public test has a solution or a mark scheme. Hide the test, or remove that part")
    reject_unknown_markers(cell, cell.lines)
