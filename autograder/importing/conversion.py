"""Convert one notebook into the text of a master and a list of files. Nothing is written here."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.course.marker_validation import find_code_problems, find_markdown_problems
from autograder.course.markers import HIDDEN_TEST_MARKERS, SOLUTION_MARKERS, Marker
from autograder.errors import ReglabError
from autograder.importing import otter_structure
from autograder.importing.dependencies import Dependencies, collect_dependencies
from autograder.importing.master_writer import TaggedCell, create_master_cells, serialize_master
from autograder.importing.model import Cell, ImportedAssignment
from autograder.importing.nbgrader_reader import is_nbgrader_source, read_nbgrader_source
from autograder.importing.otter_reader import read_otter_master
from autograder.importing.requirements import select_requirements
from autograder.importing.solution_code import has_solution
from autograder.importing.source_notebook import read_cells
from autograder.importing.titles import extract_lesson_title


@dataclass(frozen=True)
class Conversion:
    """The converted `assignment`, with the text of its `master.ipynb` and what that needs."""

    assignment: ImportedAssignment
    master_text: str
    dependencies: Dependencies
    requirements: list[str]


def convert_notebook(notebook: Path) -> Conversion:
    """Convert the Otter Assign master or nbgrader source `notebook`. Raises ReglabError, which names the cell."""
    try:
        with warnings.catch_warnings(action="ignore"):  # `ast.parse` warns of the notebook's escape sequences.
            return _convert_notebook(notebook.resolve())
    except ReglabError as error:
        raise ReglabError(f"{notebook}: {error}. Nothing was written.") from None


def _convert_notebook(notebook: Path) -> Conversion:
    assignment = _read_assignment(read_cells(notebook), notebook.parent)
    if not assignment.questions:
        raise ReglabError(f"this is {assignment.format_name}, but it has no test and no manually graded question")
    dependencies = collect_dependencies(assignment, notebook)
    requirements = select_requirements(assignment, dependencies, notebook.parent)
    title = extract_lesson_title(assignment) or notebook.stem
    cells = create_master_cells(assignment, title, dependencies, requirements)
    _validate_markers(cells)
    return Conversion(assignment, serialize_master(cells), dependencies, requirements)


def _read_assignment(cells: Sequence[Cell], directory: Path) -> ImportedAssignment:
    is_current, is_v0 = otter_structure.is_current_format(cells), otter_structure.is_v0_format(cells)
    if is_current:
        assignment = read_otter_master(otter_structure.group_current_cells(cells), directory, is_v0=False)
    elif is_v0:
        assignment = read_otter_master(otter_structure.group_v0_cells(cells), directory, is_v0=True)
    elif is_nbgrader_source(cells):
        return read_nbgrader_source(cells, directory)
    else:
        raise ReglabError(
            "this is neither an Otter Assign master nor an nbgrader source: no cell has BEGIN QUESTION or nbgrader's "
            "metadata. Import the notebook that the instructor edits, not a generated one"
        )
    # The other format's private cells would be taken for ordinary ones.
    for cell in assignment.iter_cells():
        is_blanked = cell.is_explanation or has_solution(cell)
        if otter_structure.is_v0_format([cell]) or (is_nbgrader_source([cell]) and not is_blanked):
            raise cell.create_error(f"this cell has another format, but the notebook is {assignment.format_name}")
    return assignment


def _validate_markers(cells: Sequence[TaggedCell]) -> None:
    """Raise SourceError for a marker that the build would refuse, so that the error names the original's cell."""
    for tag, cell in cells:
        if tag in ("lesson", "checks", "explanation"):
            continue
        if cell.cell_type == "code":
            allowed_markers = HIDDEN_TEST_MARKERS if tag == "test" else SOLUTION_MARKERS - {Marker.SEED}
            problems = find_code_problems(cell.source, allowed_markers)
        else:
            problems = find_markdown_problems(cell.source)
        for problem in problems:
            if problem.is_fatal:
                line = cell.lines[problem.line_index].strip()
                raise cell.create_error(f"`{line}` is not a known marker here. Correct it, or reword it if it is none")
