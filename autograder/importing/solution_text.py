"""Separate the private text of a Markdown or raw cell, such as a model answer, from what students get."""

import re
from dataclasses import dataclass, replace

from autograder.importing.markers import RegionKind, reject_unknown_markers, split_regions
from autograder.importing.model import Cell

MARKED_CODE_PATTERN = re.compile(r"(\s*)[^#\s`][^`]*#\s*SOLUTION(\s+NO PROMPT)?\s*$")


@dataclass(frozen=True)
class SplitText:
    """The parts of one cell. `public` is a Markdown cell, whose source may be empty."""

    public: Cell
    solution: str
    mark_scheme: str

    @property
    def explanations(self) -> list[Cell]:
        """The private parts as a cell for the solution notebook, or no cell if they are empty."""
        text = "\n\n".join(filter(None, [self.solution, self.mark_scheme]))
        return [create_explanation(replace(self.public, source=text))] if text else []


def split_text_cell(cell: Cell, stub: str = "") -> SplitText:
    """Split `cell` at its regions. `stub` replaces each solution region that more text follows."""
    lines, mark_scheme = _extract_regions(cell, cell.lines, "MARK SCHEME", "")
    lines, hidden_text = _extract_regions(cell, lines, "HIDDEN TESTS", "")
    lines, solution = _extract_regions(cell, lines, "SOLUTION", stub)
    marked_lines = [line for line in lines if MARKED_CODE_PATTERN.match(line)]
    lines = [MARKED_CODE_PATTERN.sub(r"\1...", line) if line in marked_lines else line for line in lines]
    reject_unknown_markers(cell, lines)
    public = convert_to_markdown(replace(cell, source="\n".join(lines).strip("\n")))
    return SplitText(public, "\n\n".join(filter(None, [solution, hidden_text, *marked_lines])), mark_scheme)


def convert_to_markdown(cell: Cell) -> Cell:
    """Return `cell` as Markdown. The source of a code or raw cell goes into a fenced block."""
    if cell.cell_type == "markdown" or not cell.source:
        return replace(cell, cell_type="markdown")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", cell.source))])
    language = "python" if cell.cell_type == "code" else ""
    return replace(cell, cell_type="markdown", source=f"{fence}{language}\n{cell.source}\n{fence}", outputs=[])


def create_explanation(cell: Cell) -> Cell:
    """Return `cell` as Markdown that only the solution notebook has."""
    return replace(convert_to_markdown(cell), is_explanation=True)


def _extract_regions(cell: Cell, lines: list[str], kind: RegionKind, stub: str) -> tuple[list[str], str]:
    """Return `lines` without the regions of `kind`, and the text of those regions."""
    segments = split_regions(cell, lines, kind)
    public_lines: list[str] = []
    for segment in segments:
        if not segment.is_region:
            public_lines += segment.lines
        elif stub and segment is not segments[-1]:
            public_lines.append(stub)
    return public_lines, "\n\n".join("\n".join(segment.lines).strip() for segment in segments if segment.is_region)
