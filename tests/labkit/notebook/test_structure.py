"""Which question each cell belongs to."""

from autograder.labkit.notebook.reader import NotebookCell
from autograder.labkit.notebook.structure import END_MARKER, NotebookStructure

TABLE = "| variable | holds | points |\n| `slope` | one number | 1 |"
CELLS = [
    NotebookCell("code", "import pandas"),
    NotebookCell("markdown", f"### Question 1. How steep?\n{TABLE}"),
    NotebookCell("code", "slope = 2"),
    NotebookCell("code", 'grader.check("q1")'),
    NotebookCell("markdown", "### Question 2. Why?\n<!-- written: reason -->"),
    NotebookCell("markdown", "Because."),
    NotebookCell("markdown", f"{END_MARKER}\nA recap."),
]
QUESTIONS_BY_NAME = {"slope": "q1", "reason": "q2"}


def test_cells_belong_to_preceding_prompt():
    assert NotebookStructure(CELLS).question_numbers == [0, 1, 1, 1, 2, 2, 2]


def test_cells_without_prompts_belong_to_next_check():
    cells = [cell for cell in CELLS if cell.code] + [NotebookCell("code", "scratch = 1")]
    assert NotebookStructure(cells).question_numbers == [1, 1, 1, 0]


def test_matching_by_name_follows_renumbered_and_removed_questions():
    assert NotebookStructure(CELLS).match_questions_by_name({"slope": "q5"}) == ["", "q5", "q5", "q5", "", "", ""]


def test_matching_by_title_finds_prompt_without_table():
    cells = [NotebookCell(cell.cell_type, cell.source.replace(TABLE, "")) for cell in CELLS[:3]]
    assert NotebookStructure(cells).match_questions_by_title({"How steep?": "q1"}) == ["", "q1", "q1"]


def test_question_ends_at_its_check_or_before_end_marker():
    assert NotebookStructure(CELLS).find_last_cell_indexes(QUESTIONS_BY_NAME, {"q2"}) == {"q1": 3, "q2": 5}
