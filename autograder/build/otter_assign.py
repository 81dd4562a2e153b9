"""Run Otter Assign, which lays out a lesson's two notebooks and writes its test files.

It gets a placeholder for the text of each cell, and `course.markers` blanks the solutions. Otter Assign knows one
spelling of each marker, and deletes or rewrites cells for other comments.

Otter Assign changes the working directory, so call these functions from the main thread only.
"""

import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from autograder.build.notebook_json import CellJson, Notebook
from autograder.build.otter_master import (
    MARKER_ID_PREFIX,
    RESPONSE_ID_PREFIX,
    ExpectedValues,
    build_otter_master,
    build_tests_master,
    get_cell_id,
)
from autograder.course.cell_tags import RAISES_EXCEPTION_TAG
from autograder.course.lesson import Block, Lesson
from autograder.course.markers import remove_private_lines
from autograder.course.prompt_rendering import ExamForms
from autograder.labkit.notebook.reader import CHECKSUM_KEY, compute_checksum

MASTER_FILE_NAME = "master.ipynb"
SOURCE_PLACEHOLDER = "CELL_SOURCE"


@dataclass(frozen=True)
class AssignOutput:
    """The two notebooks that Otter Assign makes of a master, and the source of each question's test file."""

    student: Notebook
    solution: Notebook
    public_tests: dict[str, str]
    tests: dict[str, str]  # With the hidden test cases.


def run_otter_assign(
    lesson: Lesson,
    language: str,
    expected_values: ExpectedValues,
    *,
    is_real: bool = False,
    exam_forms: ExamForms = None,
) -> AssignOutput:
    """Return the notebooks and tests of `lesson`. The parameters are those of `build_otter_master`.

    The student's notebook loses the explanations, and the solution the empty response cells. Each starter Markdown
    cell gets a checksum, by which grading tells an unchanged prompt from text that the student wrote.
    """
    master = build_otter_master(lesson, language, expected_values, is_real=is_real, exam_forms=exam_forms)
    sources = {cell["id"]: cell["source"] for cell in master["cells"] if not cell["id"].startswith(MARKER_ID_PREFIX)}
    masked_cells = [
        cell | {"source": SOURCE_PLACEHOLDER} if cell["id"] in sources else cell for cell in master["cells"]
    ]
    output = _process_master(master | {"cells": masked_cells})
    solution_ids = [get_cell_id(lesson, block) for block in lesson.blocks if block.role == "solution"]
    blanked_sources = {cell_id: remove_private_lines(sources[cell_id], lesson.stub) for cell_id in solution_ids}
    _fill_cells(output.student, lesson, sources | blanked_sources)
    _fill_cells(output.solution, lesson, sources)
    explanation_ids = {get_cell_id(lesson, block) for block in lesson.blocks if block.role.startswith("explanation")}
    response_ids = {RESPONSE_ID_PREFIX + question.name for question in lesson.questions}
    _remove_cells(output.student, explanation_ids)
    _remove_cells(output.solution, response_ids)
    for cell in output.student["cells"]:
        if cell["cell_type"] == "markdown" and cell["id"] not in response_ids:
            cell["metadata"][CHECKSUM_KEY] = compute_checksum(cell["source"])
    return output


def build_otter_tests(lesson: Lesson) -> dict[str, str]:
    """Return only the `tests` of `run_otter_assign`, in a fraction of its time."""
    return _process_master(build_tests_master(lesson)).tests


def _process_master(master: Notebook) -> AssignOutput:
    import otter.assign

    with tempfile.TemporaryDirectory() as temporary_directory:
        master_path = Path(temporary_directory).resolve() / MASTER_FILE_NAME
        master_path.write_text(json.dumps(master), encoding="ascii")
        output_directory = master_path.with_name("output")
        otter.assign.main(str(master_path), str(output_directory), no_run_tests=True)
        student_directory, autograder_directory = output_directory / "student", output_directory / "autograder"
        return AssignOutput(
            student=_read_notebook(student_directory),
            solution=_read_notebook(autograder_directory),
            public_tests=_read_tests(student_directory),
            tests=_read_tests(autograder_directory),
        )


def _read_notebook(directory: Path) -> Notebook:
    notebook: Notebook = json.loads((directory / MASTER_FILE_NAME).read_bytes())
    for index, cell in enumerate(notebook["cells"]):
        cell["source"] = "".join(cell["source"])
        if re.fullmatch("[0-9a-f]{8}", cell["id"]):  # Otter gives the check cells that it adds random ids.
            cell["id"] = f"check-{index}"
    return notebook


def _read_tests(directory: Path) -> dict[str, str]:
    return {path.stem: path.read_text(encoding="ascii") for path in sorted(directory.glob("tests/*.py"))}


def _fill_cells(notebook: Notebook, lesson: Lesson, sources: dict[str, str]) -> None:
    """Replace the placeholders in `notebook` with `sources`, which are by cell id, and add what those refer to."""
    blocks = {get_cell_id(lesson, block): block for block in lesson.blocks}
    for cell in notebook["cells"]:
        if cell["id"] not in sources:
            continue
        cell["source"] = cell["source"].replace(SOURCE_PLACEHOLDER, sources[cell["id"]])
        if block := blocks.get(cell["id"]):
            add_block_metadata(cell, block)


def add_block_metadata(cell: CellJson, block: Block) -> None:
    """Add to `cell` the attachments of `block` that its source links to, and the tag of a cell that may fail."""
    # Jupyter keeps an attachment after its link is deleted, and the author no longer sees it.
    linked_text = unquote(cell["source"])
    attachments = {
        name: image for name, image in block.attachments.items() if f"attachment:{unquote(name)}" in linked_text
    }
    if attachments:
        cell["attachments"] = attachments
    if block.may_raise:  # So that "Run All" continues after the cell.
        cell["metadata"].setdefault("tags", []).append(RAISES_EXCEPTION_TAG)


def _remove_cells(notebook: Notebook, cell_ids: set[str]) -> None:
    notebook["cells"] = [cell for cell in notebook["cells"] if cell["id"] not in cell_ids]
