"""Complete a lesson's student notebook, as a student might."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from autograder.build.notebook_json import CellJson, Notebook
from autograder.build.otter_assign import run_otter_assign
from autograder.build.otter_master import get_cell_id
from autograder.course.lesson import Lesson, Mistake
from autograder.course.markers import remove_markers


class NotebookFactory:
    """Creates completed copies of `blank`, the student notebook of `lesson` in `language`."""

    def __init__(self, lesson: Lesson, language: str) -> None:
        self.lesson = lesson
        self.language = language
        self.blank = run_otter_assign(lesson, language, {}).student

    def fill_notebook(
        self,
        *,
        mistakes: Sequence[Mistake] = (),
        skipped: Collection[str] = (),
        hardcoded: Mapping[str, object] | None = None,
        free_response: str | None = None,
    ) -> Notebook:
        """Return the notebook with the solution filled in, after applying `mistakes` to it.

        The questions named in `skipped` stay blank. `hardcoded` maps answer names to literal values that replace the
        solution's. `free_response` is the text of every free response, by default the model answer.
        """
        hardcoded = hardcoded or {}
        sources = self._get_solution_sources(mistakes, skipped) | self._get_response_sources(free_response, skipped)
        for answer in self.lesson.answers:
            if answer.options and answer.name in hardcoded:
                statement = f"{answer.name} = {json.dumps(hardcoded[answer.name])}"
                pattern = re.compile(rf"^{answer.name} = .*", re.MULTILINE)
                sources = {cell_id: pattern.sub(statement, source) for cell_id, source in sources.items()}

        literal_sources = self._get_literal_sources(hardcoded)
        cells: list[CellJson] = []
        for blank_cell in self.blank["cells"]:
            if literal_source := literal_sources.get(blank_cell["source"]):
                cells.append(blank_cell | {"id": f"typed-{len(cells)}", "metadata": {}, "source": literal_source})
            cell = blank_cell | {"source": sources.get(blank_cell["id"], blank_cell["source"])}
            if cell["id"] in self._figure_outputs:
                cell["outputs"] = self._figure_outputs[cell["id"]]
            cells.append(cell)
        return self.blank | {"cells": cells}

    def _get_solution_sources(self, mistakes: Sequence[Mistake], skipped: Collection[str]) -> dict[str, str]:
        """Return the source of each solution cell by cell id, without its solution markers."""
        sources = {}
        for block in self.lesson.blocks:
            if block.role == "solution" and not (block.question and block.question.name in skipped):
                source = self.lesson.translate_source(self.lesson.get_source(block, *mistakes), self.language)
                sources[get_cell_id(self.lesson, block)] = remove_markers(source).rstrip()
        return sources

    def _get_response_sources(self, text: str | None, skipped: Collection[str]) -> dict[str, str]:
        """Return `text`, or else the model answer, for the id of each free-response cell."""
        return {
            f"answer-{question.name}": question.free_response.model_answer[self.language] if text is None else text
            for question in self.lesson.questions
            if question.free_response and question.name not in skipped
        }

    def _get_literal_sources(self, hardcoded: Mapping[str, object]) -> dict[str, str]:
        """Return each question's assignments of `hardcoded` values, by the source of the check cell they precede.

        Multiple-choice answers are left out, because their own line is edited instead.
        """
        return {
            f'grader.check("{question.name}")': "\n".join(
                f"{answer.name} = {hardcoded[answer.name]!r}"
                for answer in question.answers
                if answer.name in hardcoded and not answer.options
            )
            for question in self.lesson.questions
        }

    @cached_property
    def _figure_outputs(self) -> dict[str, list[CellJson]]:
        """The executed solution's figures by cell id, which make a completed notebook as large as a real one."""
        solution_path = self.lesson.master.with_name(f"{self.lesson.id}.ipynb")
        solution_cells = json.loads(solution_path.read_bytes())["cells"] if solution_path.exists() else []
        code_cell_ids = {cell["id"] for cell in self.blank["cells"] if cell["cell_type"] == "code"}
        return {
            cell["id"]: [output for output in cell.get("outputs", []) if "image/png" in output.get("data", {})]
            for cell in solution_cells
            if cell["id"] in code_cell_ids
        }
