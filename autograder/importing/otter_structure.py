"""Group the cells of an Otter Assign master into questions, in the current format and in v0."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Literal

from autograder.importing.model import Cell
from autograder.importing.otter_config import Config, parse_config

BlockName = Literal["question", "prompt", "solution", "ignored"]

DELIMITER_PATTERN = re.compile(
    r"\s*#+\s*(?:(?P<edge>begin|end)[\s_]*(?P<block>question|prompt|solution|test)s?|assignment[\s_]*config)\b",
    re.IGNORECASE,
)
UNKNOWN_DELIMITER_PATTERN = re.compile(
    r"\W*(BEGIN|END|START)\b|\s*#+\s*(?i:(begin|end|start)\b|\w+\s+(question|solution|tests?)\W*$)"
)
OTTER_FENCE_PATTERN = re.compile(r"^[ \t]*```otter[ \t]*\n(.*?)^[ \t]*```[ \t]*$", re.MULTILINE | re.DOTALL)
IGNORED_CELL_PATTERN = re.compile(r"##\s*ignore\s*##|#\s*ignore", re.IGNORECASE)
MARKDOWN_SOLUTION_PATTERN = re.compile(
    r"^\s*(<strong>|<b>|\*\*)\s*solution:?\s*(</strong>|</b>|\*\*)", re.IGNORECASE | re.MULTILINE
)
V0_FENCE_PATTERN = re.compile(
    r"^[ \t]*```[ \t]*\n\s*BEGIN[ \t]+(QUESTION|ASSIGNMENT)[ \t]*\n(.*?)^[ \t]*```[ \t]*$",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
V0_TEST_PATTERN = re.compile(r"\s*#+\s*(hidden\s*)?test|\s*#+\s*hidden\W*$|.*#\s*BEGIN\s*TEST\s*CONFIG", re.IGNORECASE)


@dataclass(frozen=True)
class ConfigBlock:
    """The assignment's `config`, from `cell`."""

    cell: Cell
    config: Config


@dataclass
class QuestionBlock:
    """A question with its `config` from `cell`. Each of `cells` is paired with the block that it is in."""

    cell: Cell
    config: Config
    cells: list[tuple[BlockName, Cell]] = field(default_factory=list)
    test_cells: list[Cell] = field(default_factory=list)


OtterItem = Cell | ConfigBlock | QuestionBlock


def is_current_format(cells: Sequence[Cell]) -> bool:
    """Return True if `cells` have the configuration of an assignment or of a question in the current format."""
    delimiters = map(_match_delimiter, chain.from_iterable(map(_split_fences, cells)))
    return any(match and (match["block"] or "question").lower() == "question" for match in delimiters)


def is_v0_format(cells: Sequence[Cell]) -> bool:
    """Return True if `cells` have the configuration of an assignment or of a question in the format v0."""
    return any(cell.cell_type == "markdown" and V0_FENCE_PATTERN.search(cell.source) for cell in cells)


def is_ignored(cell: Cell) -> bool:
    """Return True if Otter Assign leaves `cell` out of both notebooks."""
    return bool(IGNORED_CELL_PATTERN.match(cell.source))


def is_markdown_solution(cell: Cell) -> bool:
    """Return True if `cell` is Markdown with a line that begins with `**Solution**`."""
    return cell.cell_type == "markdown" and bool(MARKDOWN_SOLUTION_PATTERN.search(cell.source))


def group_current_cells(cells: Sequence[Cell]) -> list[OtterItem]:
    """Return the items of a master in the current format. Raises SourceError if its blocks are not well nested."""
    items: list[OtterItem] = []
    question: QuestionBlock | None = None
    open_blocks: list[str] = []
    for cell in chain.from_iterable(map(_split_fences, cells)):
        if delimiter := _match_delimiter(cell):
            if not delimiter["block"]:
                items.append(ConfigBlock(cell, parse_config(cell, cell.source)))
                continue
            _update_open_blocks(cell, open_blocks, delimiter["edge"].lower(), delimiter["block"].lower())
            if not open_blocks:
                question = None
            elif question is None:
                question = QuestionBlock(cell, parse_config(cell, cell.source))
                items.append(question)
        elif cell.cell_type == "raw" and UNKNOWN_DELIMITER_PATTERN.match(cell.lines[0]):
            raise cell.create_error(f"`{cell.lines[0].strip()}` is not a known delimiter")
        elif question is None:
            items.append(cell)
        else:
            _add_to_question(question, cell, open_blocks[-1])
    if question:
        raise question.cell.create_error(f"this question has no END {open_blocks[-1].upper()}")
    return items


def group_v0_cells(cells: Sequence[Cell]) -> list[OtterItem]:
    """Return the items of a master in the format v0, where a question is its solution cell and the tests after it."""
    items: list[OtterItem] = []
    question: QuestionBlock | None = None
    has_solution = False
    for cell in cells:
        is_test = cell.cell_type == "code" and V0_TEST_PATTERN.match(cell.lines[0])
        fence = V0_FENCE_PATTERN.search(cell.source) if cell.cell_type == "markdown" else None
        if question and is_ignored(cell):
            question.cells.append(("ignored", cell))
        elif fence and not is_ignored(cell):
            text_cell = replace(cell, source=cell.source.replace(fence[0], "").strip())
            question, has_solution = None, False
            if fence[1].upper() == "QUESTION":
                question = QuestionBlock(cell, parse_config(cell, fence[2]), [("question", text_cell)])
            items.append(question or ConfigBlock(cell, parse_config(cell, fence[2])))
        elif cell.cell_type != "code" and re.search(r"^\s*BEGIN (QUESTION|ASSIGNMENT)\s*$", cell.source, re.MULTILINE):
            raise cell.create_error("BEGIN QUESTION or BEGIN ASSIGNMENT must be the first line of a fenced block")
        elif question and is_test:
            question.test_cells.append(cell)
            has_solution = True
        elif question and not has_solution:
            has_solution = cell.cell_type == "code" or is_markdown_solution(cell)
            question.cells.append(("solution" if has_solution else "prompt", cell))
        elif is_test and "hidden" in cell.lines[0].lower():
            raise cell.create_error("this hidden test is outside a question")
        else:
            question = None
            items.append(cell)
    return items


def _split_fences(cell: Cell) -> Iterator[Cell]:
    """Yield `cell`, or else its fenced blocks of the language `otter` as raw cells, and the Markdown between them."""
    parts = OTTER_FENCE_PATTERN.split(cell.source)
    if len(parts) == 1:
        if re.search(r"^\s*```otter\s*$", cell.source, re.MULTILINE):
            raise cell.create_error("a fenced block of the language otter is not closed")
        yield cell
        return
    for index, part in enumerate(parts):
        if part.strip():
            yield replace(cell, cell_type="raw" if index % 2 else "markdown", source=part.strip("\n"))


def _match_delimiter(cell: Cell) -> re.Match[str] | None:
    """Match the first line of a raw cell. A cell of another type counts if it holds nothing but a delimiter."""
    match = DELIMITER_PATTERN.match(cell.source)
    if not match or cell.cell_type == "raw":
        return match
    remainder = cell.source[match.end() :]
    has_config = not match["block"] or (match["edge"] + match["block"]).lower() == "beginquestion"
    return match if not remainder.strip() or (has_config and re.match(r"\s*\n\w+:", remainder)) else None


def _update_open_blocks(cell: Cell, open_blocks: list[str], edge: str, block: str) -> None:
    if edge == "end" and open_blocks[-1:] == [block]:
        open_blocks.pop()
    elif edge == "begin" and len(open_blocks) == (0 if block == "question" else 1):
        open_blocks.append(block)
    else:
        position = f"inside a {open_blocks[-1]} block" if open_blocks else "outside a question"
        raise cell.create_error(f"`{cell.lines[0].strip()}` is not valid {position}")


def _add_to_question(question: QuestionBlock, cell: Cell, block: str) -> None:
    if is_ignored(cell) or (block == "test" and cell.cell_type != "code"):
        question.cells.append(("ignored", cell))
    elif block == "test":
        question.test_cells += [cell] if cell.source else []
    elif block == "solution" and not (
        cell.cell_type == "markdown" and "otter_include" in cell.metadata.get("tags", [])
    ):
        question.cells.append(("solution", cell))
    else:
        question.cells.append(("prompt" if block == "prompt" else "question", cell))
