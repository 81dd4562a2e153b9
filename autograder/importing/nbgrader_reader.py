"""Convert an nbgrader source.

No field links a test to an answer, so questions follow from the order of the cells. A run of test cells closes a
question, which begins at the Markdown cell above the first answer cell since the previous question. Each manually
graded cell or task is a question of its own. No code cell or test changes its position.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.course.markers import get_indent
from autograder.importing.case_code import create_identifier, validate_points
from autograder.importing.markers import has_region
from autograder.importing.model import Cell, ImportedAssignment, ImportedQuestion, ImportedResponse
from autograder.importing.nbgrader_cases import convert_case
from autograder.importing.nbgrader_config import read_nbgrader_config
from autograder.importing.solution_code import convert_code_cell, format_solution_region, has_solution
from autograder.importing.solution_text import split_text_cell


def is_nbgrader_source(cells: Sequence[Cell]) -> bool:
    """Return True if nbgrader's metadata make one of `cells` an answer, a test or a task."""
    return any(_get_fields(cell).get(flag) for cell in cells for flag in ("solution", "grade", "task"))


def read_nbgrader_source(cells: Sequence[Cell], directory: Path) -> ImportedAssignment:
    """Return the assignment in `cells`, which are those of a notebook in `directory`. Raises SourceError."""
    converter = _SourceConverter(directory)
    for cell in cells:
        converter.add_cell(cell)
    return converter.assignment


class _SourceConverter:
    def __init__(self, directory: Path) -> None:
        self._config = read_nbgrader_config(directory)
        self._used_names: set[str] = set()
        self.assignment = ImportedAssignment(
            "an nbgrader source", stub=self._config.code_stub, distributes_directory=True
        )
        self.assignment.requirement_files += [f"../../{name}" for name in self.assignment.requirement_files]

    def add_cell(self, cell: Cell) -> None:
        cell = replace(cell, source="\n".join(map(self._replace_custom_delimiter, cell.lines)))
        fields = _get_fields(cell)
        is_answer, is_graded = bool(fields.get("solution")), bool(fields.get("grade"))
        if cell.cell_type != "code":
            self._add_text_cell(cell, is_answer=is_answer, is_manual=is_answer or is_graded or bool(fields.get("task")))
        elif is_graded and not is_answer:
            self._add_test_cell(cell)
        elif is_graded or fields.get("task"):
            cells = [*self.assignment.pop_trailing_markdown(), self._convert_code(cell, is_answer=is_answer)]
            response = ImportedResponse(*self._read_name_and_points(cell))
            self.assignment.items.append(ImportedQuestion(cell.cell_number, cells, response=response))
        elif cell.source or is_answer:
            self.assignment.items.append(self._convert_code(cell, is_answer=is_answer))

    def _replace_custom_delimiter(self, line: str) -> str:
        for custom_delimiter in sorted(self._config.delimiters, key=len, reverse=True):
            if custom_delimiter in line:
                return f"{get_indent(line)}# {self._config.delimiters[custom_delimiter]}"
        return line

    def _convert_code(self, cell: Cell, *, is_answer: bool) -> Cell:
        if is_answer and not has_region(cell, "SOLUTION"):
            if "checksum" in _get_fields(cell) and self._config.code_stub.split("\n")[-1] in cell.source:
                raise cell.create_error("this answer cell has a stub and no solution. Import the notebook in source/")
            cell = replace(cell, source="\n".join(_format_whole_solution(cell.lines)))
        converted_cell = convert_code_cell(cell, self.assignment, is_answer=is_answer)
        if has_solution(converted_cell) and not is_answer:
            self.assignment.add_notice(cell.cell_number, "this cell is not an answer cell, but its solution is blanked")
        return converted_cell

    def _add_text_cell(self, cell: Cell, *, is_answer: bool, is_manual: bool) -> None:
        text = split_text_cell(cell, self._config.text_stub)
        if is_answer and not has_region(cell, "SOLUTION"):
            text = replace(text, public=replace(text.public, source=""), solution=text.public.source)
        cells = [text.public] if text.public.source.strip() else []
        if not is_manual:
            if text.explanations:
                self.assignment.add_notice(cell.cell_number, "this text has a region that students do not get")
            self.assignment.items += cells + text.explanations
            return
        if is_answer:
            cells = self.assignment.pop_trailing_markdown() + cells
        response = ImportedResponse(*self._read_name_and_points(cell), text.mark_scheme, text.solution)
        self.assignment.items.append(ImportedQuestion(cell.cell_number, cells, response=response))
        if "attachment:" in text.solution + text.mark_scheme:  # An argument of written(...) cannot show an image.
            self.assignment.items += text.explanations

    def _add_test_cell(self, cell: Cell) -> None:
        case = convert_case(cell, *self._read_name_and_points(cell), self.assignment)
        items = self.assignment.items
        cells: list[Cell] = []
        while items and isinstance(items[-1], Cell):
            cells.insert(0, items[-1])
            items.pop()
        previous_item = items[-1] if items else None
        has_code = any(earlier_cell.cell_type == "code" for earlier_cell in cells)
        if isinstance(previous_item, ImportedQuestion) and previous_item.cases and not has_code:
            question = previous_item
        else:
            start = _find_question_start(cells)
            question = ImportedQuestion(cell.cell_number)
            items += [*cells[:start], question]
            cells = cells[start:]
        question.cells += [question_cell for question_cell in cells if not question_cell.is_explanation]
        question.cases.append(case)
        items += [question_cell for question_cell in cells if question_cell.is_explanation]

    def _read_name_and_points(self, cell: Cell) -> tuple[str, float]:
        fields = _get_fields(cell)
        name = create_identifier(str(fields.get("grade_id") or f"cell_{cell.cell_number}"), self._used_names)
        points = fields.get("points") or 0
        if isinstance(points, str) and points.replace(".", "", 1).isdecimal():  # As nbgrader's first schema allows.
            points = float(points)
        return name, validate_points(cell, points)


def _get_fields(cell: Cell) -> dict[str, Any]:
    fields = cell.metadata.get("nbgrader")
    return fields if isinstance(fields, dict) else {}


def _format_whole_solution(lines: list[str]) -> list[str]:
    """Return `lines` as one solution region. A cell magic must remain the first line."""
    magic_count = 1 if lines[0].startswith("%%") else 0
    return lines[:magic_count] + format_solution_region(lines[magic_count:])


def _find_question_start(cells: Sequence[Cell]) -> int:
    """Return the index of the Markdown cell above the first answer of `cells`, or above their end if they have none."""
    answer_indexes = (index for index, cell in enumerate(cells) if cell.cell_type == "code" and has_solution(cell))
    answer_index = next(answer_indexes, len(cells))
    text_indexes = [index for index, cell in enumerate(cells[:answer_index]) if cell.cell_type == "markdown"]
    return text_indexes[-1] if text_indexes else 0
