"""Skipping the starter cells that only draw changes no result."""

from dataclasses import replace

import pytest

from autograder.autograde.plot_cell_filter import remove_plot_cells
from autograder.demo.simulation import write_class
from autograder.labkit.notebook.notebook_file import NotebookFile
from tests.support import COURSE

PLOT_CELL = "axis = plt.gca()"


@pytest.mark.parametrize(
    ("source", "is_removed"),
    [
        ("total = 1", True),
        ("def f(axis): return axis", True),
        ("axis += 1", False),
        ("def f(): return axis", False),
        ("axis.plot(", False),
    ],
)
def test_plot_cell_is_removed_unless_its_names_may_be_read(source, is_removed):
    assert remove_plot_cells([PLOT_CELL, source], [PLOT_CELL]) == ["" if is_removed else PLOT_CELL, source]


@pytest.mark.parametrize(
    ("assignment_id", "student_count"),
    [
        pytest.param(COURSE.ids[0], 6, marks=pytest.mark.slow),
        *(pytest.param(assignment_id, 40, marks=pytest.mark.exhaustive) for assignment_id in COURSE.ids),
    ],
)
def test_removing_plot_cells_changes_no_result(harness, tmp_path, assignment_id, student_count):
    lesson = COURSE.get_lesson(assignment_id)
    spec = harness.get_spec(lesson)
    unfiltered_spec = replace(spec, plot_cells=())
    for path in write_class(lesson, student_count, tmp_path, harness.runner):
        if notebook := NotebookFile.read_file(path):  # The simulation truncates a few files.
            expected = unfiltered_spec.grade_notebook(notebook.cells, harness.runner)
            assert spec.grade_notebook(notebook.cells, harness.runner).answers == expected.answers
