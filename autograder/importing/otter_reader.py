"""Convert an Otter Assign master, once its cells are grouped into questions."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from autograder.importing.case_code import create_identifier, validate_points
from autograder.importing.model import Cell, ImportedAssignment, ImportedCase, ImportedQuestion, ImportedResponse
from autograder.importing.otter_cases import convert_case, distribute_points
from autograder.importing.otter_cells import convert_otter_code
from autograder.importing.otter_config import Config, apply_assignment_config, get_section, report_unknown_keys
from autograder.importing.otter_structure import (
    BlockName,
    ConfigBlock,
    OtterItem,
    QuestionBlock,
    is_ignored,
    is_markdown_solution,
)
from autograder.importing.solution_code import has_solution
from autograder.importing.solution_text import create_explanation, split_text_cell

QUESTION_KEYS = ("name", "manual", "points", "check_cell", "export", "all_or_nothing")
RESPONSE_PLACEHOLDER = "type your answer here, replacing this text"


def read_otter_master(items: Sequence[OtterItem], directory: Path, *, is_v0: bool) -> ImportedAssignment:
    """Return the assignment in `items`, which are those of a notebook in `directory`. Raises SourceError."""
    assignment = ImportedAssignment("an Otter Assign master (v0)" if is_v0 else "an Otter Assign master")
    config: Config = {}
    for item in items:
        if isinstance(item, ConfigBlock):
            config |= apply_assignment_config(item.cell, item.config, directory, assignment)
    converter = _MasterConverter(assignment, config, items, is_v0=is_v0)
    for item in items:
        if isinstance(item, QuestionBlock):
            converter.add_question(item)
        elif isinstance(item, Cell):
            assignment.items += converter.convert_cell(item, "ignored" if is_ignored(item) else "question")
    return assignment


class _MasterConverter:
    def __init__(
        self, assignment: ImportedAssignment, config: Config, items: Sequence[OtterItem], *, is_v0: bool
    ) -> None:
        self._assignment = assignment
        self._is_doctest = bool(get_section(config, "tests").get("ok_format", True))
        self._student_seed = get_section(config, "seed").get("student_value")
        self._strips_all_cells = is_v0 or bool(config.get("strip_solutions_from_all_cells"))
        cells = [item for item in items if isinstance(item, Cell)]
        cells += [cell for item in items if isinstance(item, QuestionBlock) for _, cell in item.cells]
        self._notebook_code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        self._used_names: set[str] = set()
        self._case_counts: Counter[str] = Counter()  # By question name.

    def add_question(self, block: QuestionBlock) -> None:
        report_unknown_keys(block.cell, block.config, QUESTION_KEYS, self._assignment)
        if block.config.get("name") in (None, ""):
            raise block.cell.create_error("this question has no `name`")
        name, is_manual = str(block.config["name"]), bool(block.config.get("manual"))
        all_cells = [part for block_name, cell in block.cells for part in self.convert_cell(cell, block_name)]
        cells = [cell for cell in all_cells if not cell.is_explanation]
        explanations = [cell for cell in all_cells if cell.is_explanation]
        self._report_unmarked_solution(block, cells)
        if not (block.test_cells or is_manual):
            self._add_notice(block.cell, f"{name} has no tests and is not manual, so it is not graded")
            self._assignment.items += all_cells
            return
        if not cells or cells[0].cell_type != "markdown":
            cells = self._assignment.pop_trailing_markdown() + cells
        if block.test_cells:
            self._add_autograded_question(block, name, cells)
        if is_manual:
            ignored_numbers = {cell.cell_number for block_name, cell in block.cells if block_name == "ignored"}
            model_cells = [cell for cell in explanations if cell.cell_number not in ignored_numbers]
            self._add_manual_question(block, name, [] if block.test_cells else cells, model_cells)
            explanations = [cell for cell in explanations if cell not in model_cells or cell.attachments]
        self._assignment.items += explanations

    def convert_cell(self, cell: Cell, block_name: BlockName) -> list[Cell]:
        if block_name == "ignored" or (block_name == "solution" and cell.cell_type != "code"):
            return [create_explanation(cell)] if cell.source else []
        if cell.cell_type == "code":
            return self._convert_code(cell, block_name)
        if is_markdown_solution(cell):
            self._add_notice(cell, "this text is labelled as a solution, so students do not get it")
            return [create_explanation(cell)]
        if cell.source.strip("_*. \n").lower() == RESPONSE_PLACEHOLDER:
            return []
        text = split_text_cell(cell)
        if text.explanations:
            self._add_notice(cell, "this text has solution markers, so students do not get what they mark")
        return ([text.public] if text.public.source else []) + text.explanations

    def _convert_code(self, cell: Cell, block_name: BlockName) -> list[Cell]:
        is_answer = block_name == "solution"
        converted_cell = convert_otter_code(
            cell,
            self._assignment,
            is_answer=is_answer or (block_name == "prompt" and not cell.source),
            hides_seeds=is_answer or self._strips_all_cells,
            student_seed=self._student_seed,
        )
        if converted_cell is None:
            return []
        if cell.source and has_solution(converted_cell) and not (is_answer or self._strips_all_cells):
            self._add_notice(cell, "a solution marker outside a solution block is applied, which otter does not do")
        return [converted_cell]

    def _report_unmarked_solution(self, block: QuestionBlock, cells: Sequence[Cell]) -> None:
        solution_numbers = {cell.cell_number for block_name, cell in block.cells if block_name == "solution"}
        code_cells = [cell for cell in cells if cell.cell_type == "code" and cell.cell_number in solution_numbers]
        if code_cells and not any(map(has_solution, code_cells)):
            self._add_notice(code_cells[0], "this solution block has no solution marker, so students get all its code")

    def _add_autograded_question(self, block: QuestionBlock, name: str, cells: list[Cell]) -> None:
        is_duplicate = name in self._case_counts
        if is_duplicate:
            self._add_notice(block.cell, f"an earlier question is also named {name}. Each keeps its own points")
        question = ImportedQuestion(
            block.cell.cell_number,
            cells,
            self._convert_cases(block, name),
            alias="" if is_duplicate else name,
            all_or_nothing=bool(block.config.get("all_or_nothing")),
        )
        self._assignment.items.append(question)

    def _convert_cases(self, block: QuestionBlock, question_name: str) -> list[ImportedCase]:
        cases = [
            convert_case(cell, self._assignment, is_doctest=self._is_doctest, notebook_code=self._notebook_code)
            for cell in block.test_cells
        ]
        case_points = distribute_points(block.cell, block.config.get("points"), [case.points for case in cases])
        for case, points in zip(cases, case_points, strict=True):
            self._case_counts[question_name] += 1
            case.name = create_identifier(f"{question_name}_{self._case_counts[question_name]}", self._used_names)
            case.points = points
        return cases

    def _add_manual_question(
        self, block: QuestionBlock, name: str, cells: list[Cell], model_cells: Sequence[Cell]
    ) -> None:
        if block.test_cells:
            points = 0.0
            self._add_notice(block.cell, f"{name} is manual and has tests. They get its points, and written(...) 0")
        else:
            points = validate_points(block.cell, block.config.get("points") or 0)
            if block.config.get("points") is None:
                self._add_notice(block.cell, "this manual question has no points. Set them in its written(...)")
        response = ImportedResponse(
            create_identifier(name, self._used_names),
            points,
            model_answer="\n\n".join(cell.source for cell in model_cells),
        )
        self._assignment.items.append(ImportedQuestion(block.cell.cell_number, cells, response=response))

    def _add_notice(self, cell: Cell, message: str) -> None:
        self._assignment.add_notice(cell.cell_number, message)
