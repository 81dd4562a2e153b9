"""Code in a Markdown or raw cell is recognized, and prose is not."""

import pytest

from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.notebook.reader import NotebookCell
from autograder.labkit.notebook.revisions import build_notebook_source

STARTER_TEXT = "For example:\n\nslope = rise / run"
ANSWER_KEY = AnswerKey("line", "en", DatasetKind.PUBLIC, {}, {}, {}, starter_cells={"en": [STARTER_TEXT]})


@pytest.mark.parametrize("cell_type", ["markdown", "raw"])
@pytest.mark.parametrize(
    ("text", "is_code"),
    [
        ("slope = rise / run", True),
        ("%%time\nintercept, slope = (\n    fit.params\n)", True),
        ("My answer:\n```python\nslope = fit.params[\n    'x']\n```", True),
        ("I think `slope` is:\n\n    slope = rise / run", True),
        ("def slope(x):\n    return x", True),
        ("def slope(x):\n    ...", False),
        ("slope = ...", False),
        ("slope = rise over run", False),
        ("slope: positive", False),
        ("# slope = 2", False),
        ("slope == 2", False),
        ("other_slope = slope", False),
        (STARTER_TEXT, False),
    ],
)
def test_text_cell_with_assignment_is_found(cell_type, text, is_code):
    source = build_notebook_source([NotebookCell("code", "rise = 1"), NotebookCell(cell_type, text)], ANSWER_KEY)
    assert source.find_text_cell("slope") == (2 if is_code else 0)


def test_handed_out_cell_of_another_revision_is_ignored():
    cell = NotebookCell("markdown", "slope = rise / run", has_valid_checksum=True)
    assert build_notebook_source([cell], ANSWER_KEY).find_text_cell("slope") == 0
