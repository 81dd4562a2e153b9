"""Extract what a student wrote for each free-response question.

The answer region runs from the end of the prompt to otter's end marker. Everything in it is the student's, whichever
revision of the lesson they had. Text that they added elsewhere around the question is returned separately.
"""

import ast
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..checks.answer_key import AnswerKey, QuestionSpec
from ..checks.static_analysis import MAX_PARSED_CELL_LENGTH, parse_statements
from ..i18n import LANGUAGES, translate_message
from .original_notebooks import find_response_cells, is_original_notebook
from .reader import NotebookCell
from .structure import (
    BEGIN_MARKER,
    CHECK_CALL_PATTERN,
    END_MARKER,
    NotebookStructure,
    format_free_response_marker,
    parse_prompt,
)


@dataclass(frozen=True)
class FreeResponse:
    """A student's response to one question. It is stored, so its field names are a file format."""

    text: str = ""  # From the answer region.
    nearby_text: str = ""  # From around the question. It may be the answer, a part of it, or only a note.

    @property
    def full_text(self) -> str:
        """Both texts."""
        return _join_paragraphs([self.text, self.nearby_text])


def read_free_responses(cells: Sequence[NotebookCell], answer_key: AnswerKey) -> dict[str, FreeResponse | None]:
    """Return each free response of `answer_key` by its name.

    A response is None if `cells` has neither its prompt nor any text by the student.
    """
    structure = NotebookStructure(cells)
    starter_cells = _StarterCells([source for sources in answer_key.starter_cells.values() for source in sources])
    is_original = is_original_notebook(cells)
    responses: dict[str, FreeResponse | None] = {}
    for question_name, question in answer_key.questions.items():
        if not question.free_response_name:
            continue
        response_cells = find_response_cells(cells, answer_key, question_name) if is_original else None
        if response_cells is None:
            responses[question.free_response_name] = _read_response(structure, question, starter_cells)
        else:
            includes_code = question.includes_code
            texts = (
                (cell, starter_cells.extract_answer_text(cell, includes_code=includes_code).strip())
                for cell in response_cells
            )
            paragraphs = (format_code_block(text) if cell.code else text for cell, text in texts if text)
            responses[question.free_response_name] = FreeResponse(_join_paragraphs(paragraphs))
    return responses


class _StarterCells:
    """The handed-out cells in every language, from which the student's additions are told apart."""

    def __init__(self, sources: Sequence[str]) -> None:
        self.lines_by_cell = [lines for source in sources if (lines := _split_lines(source))]
        self.all_lines = {line for lines in self.lines_by_cell for line in lines}

    def extract_answer_text(self, cell: NotebookCell, *, includes_code: bool) -> str:
        """Return the student's text in `cell`, which is in the answer region. A starter line there is a quotation.

        With `includes_code`, a code cell counts unless it is as it was handed out.
        """
        if includes_code and cell.cell_type == "code":
            return "" if _split_lines(cell.source) in self.lines_by_cell else cell.source
        if cell.has_valid_checksum or cell.has_starter_id or _split_lines(cell.source) in self.lines_by_cell:
            return "" if cell.cell_type == "code" else self.extract_added_text(cell)
        return cell.source

    def extract_added_text(self, cell: NotebookCell) -> str:
        """Return the text of `cell` that was not handed out."""
        if cell.has_valid_checksum:
            return ""
        text_above, _, source = cell.source.rpartition(BEGIN_MARKER)
        source = _remove_placeholder(source.replace(END_MARKER, ""))
        lines = source.split("\n")
        insertions = [
            insertion
            for starter_lines in self.lines_by_cell
            if starter_lines[0] in source and (insertion := _find_insertion(lines, starter_lines)) is not None
        ]
        if insertions:
            added_text = min(insertions, key=len)
        elif cell.has_starter_id:  # Probably a starter cell of another revision.
            added_text = ""
        elif END_MARKER in cell.source or any(source.startswith(starter[0]) for starter in self.lines_by_cell):
            added_text = "\n".join(line for line in lines if line.strip() not in self.all_lines)
        else:
            added_text = source
        return _join_paragraphs([text_above.replace(END_MARKER, ""), added_text])


def _read_response(
    structure: NotebookStructure, question: QuestionSpec, starter_cells: _StarterCells
) -> FreeResponse | None:
    prompt_indexes = structure.find_free_response_prompts(question.free_response_name, question.title.values())
    if not prompt_indexes:
        added_text = _join_paragraphs(
            starter_cells.extract_added_text(cell)
            for cell, prompt in zip(structure.cells, structure.prompts, strict=True)
            if cell.cell_type != "code" and not prompt
        )
        return FreeResponse(nearby_text=added_text) if added_text else None

    answer_cells, nearby_cells = _split_regions(structure, prompt_indexes, question.free_response_name)
    nearby_text = _join_paragraphs(
        starter_cells.extract_added_text(cell) for cell in nearby_cells if cell.cell_type != "code"
    )
    texts = [
        (cell, text)
        for cell in answer_cells
        if (text := _remove_placeholder(starter_cells.extract_answer_text(cell, includes_code=question.includes_code)))
    ]
    has_placeholder_cell = any(cell.source.strip() and not _remove_placeholder(cell.source) for cell in answer_cells)
    if has_placeholder_cell and not question.includes_code and all(cell.cell_type == "code" for cell, _ in texts):
        # Code beside an untouched placeholder is not an answer, but prose that was typed into a code cell may be.
        prose_blocks = [format_code_block(text) for _, text in texts if _is_prose(text)]
        return FreeResponse("", _join_paragraphs([*prose_blocks, nearby_text]))
    paragraphs = (format_code_block(text) if cell.code else text for cell, text in texts)
    return FreeResponse(_join_paragraphs(paragraphs), nearby_text)


def _split_regions(
    structure: NotebookStructure, prompt_indexes: set[int], name: str
) -> tuple[list[NotebookCell], list[NotebookCell]]:
    """Return the cells in the answer region of the free response `name`, and the cells just before and after it.

    A cell that holds a boundary is split in two. If the student copied the question, it has several prompts.
    """
    answer_cells: list[NotebookCell] = []
    nearby_cells: list[NotebookCell] = []
    preceding_cells: list[NotebookCell] = []  # Since the last other question. They are nearby if the prompt is next.
    region = preceding_cells
    for index, cell in enumerate(structure.cells):
        opens_question = structure.prompts[index] is not None
        if END_MARKER in cell.source:
            if region is answer_cells:
                text_before, _, text_after = cell.source.partition(END_MARKER)
                answer_cells.append(NotebookCell(cell.cell_type, text_before))
                cell = replace(cell, source=END_MARKER + text_after)
                opens_question = parse_prompt(cell) is not None
                region = nearby_cells
            else:  # The cells above it answer another question.
                preceding_cells.clear()
        if index in prompt_indexes:
            prompt_cell, cell_below = _split_prompt(cell, format_free_response_marker(name))
            nearby_cells += [*preceding_cells, prompt_cell]
            answer_cells.append(cell_below)
            preceding_cells.clear()
            region = answer_cells
        elif (
            opens_question
            or BEGIN_MARKER in cell.source
            or (region is not answer_cells and CHECK_CALL_PATTERN.search(cell.code))
        ):
            preceding_cells.clear()
            region = preceding_cells
        else:
            region.append(cell)
    return answer_cells, nearby_cells


def _split_prompt(cell: NotebookCell, marker: str) -> tuple[NotebookCell, NotebookCell]:
    """Split `cell` into the prompt with its hint, and the text that the student typed below `marker`."""
    prompt, found_marker, text_below = cell.source.partition(marker)
    prompt += found_marker
    is_starter_prompt = bool(found_marker)  # With its marker it is a starter cell, however another revision worded it.
    for language in LANGUAGES:
        hint_start = f"<details><summary>{translate_message(language, 'notebook.hint')}</summary>"
        text_before_hint, _, remainder = text_below.partition(hint_start)
        hint, hint_end, text_after_hint = remainder.partition("</details>")
        if hint_end:
            prompt += f"\n{hint_start}{hint}{hint_end}"
            text_below = f"{text_before_hint}\n{text_after_hint}"
    prompt_cell = NotebookCell(
        "markdown", prompt, has_valid_checksum=cell.has_valid_checksum, has_starter_id=is_starter_prompt
    )
    # The reader appends a reference to each attachment, also to those that the prompt was handed out with.
    return prompt_cell, NotebookCell("markdown", "" if cell.has_valid_checksum else text_below)


def _find_insertion(lines: list[str], starter_lines: list[str]) -> str | None:
    """Return the text that `lines` has besides `starter_lines`, or None unless it has all of those in order."""
    inserted_lines, match_count = [], 0
    for line in lines:
        if match_count < len(starter_lines) and line.strip() == starter_lines[match_count]:
            match_count += 1
        elif match_count == len(starter_lines) - 1 and line.startswith(starter_lines[-1]):
            inserted_lines.append(line.removeprefix(starter_lines[-1]))
            match_count += 1
        else:
            inserted_lines.append(line)
    return "\n".join(inserted_lines).strip() if match_count == len(starter_lines) else None


def _is_prose(source: str) -> bool:
    """Return True if the code cell `source` has only comments and strings, or is neither Python nor a magic."""
    statements = parse_statements(source[:MAX_PARSED_CELL_LENGTH])
    if statements is None:
        return source[0] not in "%!"
    values = [getattr(statement, "value", None) for statement in statements]
    return all(isinstance(value, ast.Constant) and isinstance(value.value, str) for value in values)


def _remove_placeholder(text: str) -> str:
    for language in LANGUAGES:
        text = text.replace(translate_message(language, "notebook.placeholder"), "")
    return text.strip()


def _split_lines(text: str) -> list[str]:
    """Return the stripped, nonempty lines of `text`, without otter's markers."""
    return [line for line in map(str.strip, text.replace(BEGIN_MARKER, "").replace(END_MARKER, "").split("\n")) if line]


def format_code_block(source: str) -> str:
    """Return the code `source` as Markdown."""
    fence = "```"
    if fence in source:
        fence = "`" * (max(map(len, re.findall("`+", source))) + 1)
    return f"{fence}\n{source}\n{fence}"


def _join_paragraphs(texts: Iterable[str]) -> str:
    """Join the nonempty `texts` without repeats, since a student may have copied their cells."""
    return "\n\n".join(dict.fromkeys(filter(None, map(str.strip, texts))))
