"""Carried-forward credit where the graded data and the data of the patch search give different verdicts."""

from dataclasses import replace

import pytest

from autograder.labkit.checks.enums import CheckStatus, DatasetKind
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.execution.protocol import RepairRequest
from autograder.labkit.grading import grade_notebook
from tests.labkit.diagnosis.probes.assignment import Assignment

QUESTIONS = [("limits = [min(values), max(values)]", {"limits": None}), ("half = limits[1] / 2", {"half": None})]
GRADING_CELL = "values = [3.25, 1.75, 9.75, 4.25]"


@pytest.fixture
def grade_on_other_data(run_request):
    """A function that returns the statuses on `GRADING_CELL`, with a patch search on `practice_values`."""

    def get_statuses(practice_values, *replacements):
        practice_cell = f"values = {practice_values}"
        practice, grading = (Assignment(run_request, QUESTIONS, cell) for cell in (practice_cell, GRADING_CELL))

        def run_on_dataset(request):
            first_cell = practice_cell if isinstance(request, RepairRequest) else GRADING_CELL
            return run_request(replace(request, cells=[first_cell, *request.cells[1:]]))

        cells = grading.edit_cells(*replacements)
        answer_key = replace(grading.answer_key, dataset_kind=DatasetKind.HIDDEN, is_perturbed=True)
        request = replace(grading.request, cells=cells)
        source = NotebookSource(cells)
        graded = grade_notebook(run_on_dataset, request, answer_key, source, practice=(practice.answer_key, {}))
        assert not graded.diagnosis.error
        return [result.status for result in graded.results.values()]

    return get_statuses


UNSORTED_LIMITS = ("min(values), max(values)", "values[0], values[-1]")
PRACTICE_VALUES = pytest.mark.parametrize(
    "practice_values",
    [[2.5, 1.5, 3.5, 8.5], [1.5, 2.5, 3.5, 8.5], [1.5, 8.5, 3.5, 2.5]],
    ids=["later passes", "both pass", "patch holds only on practice data"],
)


@PRACTICE_VALUES
def test_correct_later_code_keeps_its_points(grade_on_other_data, practice_values):
    first_status, later_status = grade_on_other_data(practice_values, UNSORTED_LIMITS)
    assert first_status in (CheckStatus.WRONG, CheckStatus.FAULT_FOUND)
    assert later_status == CheckStatus.CARRIED_FORWARD


@PRACTICE_VALUES
def test_later_code_that_is_correct_only_on_practice_data_loses_its_points(grade_on_other_data, practice_values):
    statuses = grade_on_other_data(practice_values, UNSORTED_LIMITS, ("limits[1] / 2", "min(limits[1], 8.5) / 2"))
    assert statuses[1] == CheckStatus.WRONG
