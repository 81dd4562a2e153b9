"""The search and the verification execute only what the failed answers need, and reach the same verdicts."""

import math
from dataclasses import replace

import pytest

from autograder.labkit.checks.enums import CheckStatus, DatasetKind
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.diagnosis import fit_cache
from autograder.labkit.diagnosis.tracing import MAX_SEARCHED_FIT_COST
from autograder.labkit.execution.protocol import RepairRequest
from autograder.labkit.grading import grade_notebook
from tests.labkit.diagnosis.probes.assignment import Assignment

STARTER_CELL = "import math\nimport numpy as np\nvalues = [3.25, 1.75, 9.75, 4.25]"
TOTAL = ("total = values[0] + values[1]", {"total": None})
WRONG_TOTAL = ("values[0] + values[1]", "values[0] - values[1]")
HALF = ("half = total / 2", {"half": None})
UNRELATED = ("math.record_run(1)\nlargest = max(values)", {"largest": None})


@pytest.fixture
def recorded_runs(monkeypatch):
    """The arguments of each call of `math.record_run` in a notebook."""
    runs = []
    monkeypatch.setattr(math, "record_run", runs.append, raising=False)
    return runs


@pytest.fixture
def grade_edited(run_request, recorded_runs):
    """A function that grades with a search and a verification, and returns the results and the requests."""

    def grade_questions(questions, *replacements, starter_cell=STARTER_CELL):
        assignment, requests = Assignment(run_request, questions, starter_cell), []
        answer_key = replace(assignment.answer_key, dataset_kind=DatasetKind.HIDDEN, is_perturbed=True)
        cells = assignment.edit_cells(*replacements)
        recorded_runs.clear()

        def record_request(request):
            requests.append(request)
            result = run_request(request)
            assert not (isinstance(request, RepairRequest) and result.proposal.error)
            return result

        request, practice = replace(assignment.request, cells=cells), (assignment.answer_key, {})
        graded = grade_notebook(record_request, request, answer_key, NotebookSource(cells), practice=practice)
        return graded.results, requests

    return grade_questions


def test_later_unrelated_question_runs_only_once(grade_edited, recorded_runs):
    results, requests = grade_edited([TOTAL, HALF, UNRELATED], WRONG_TOTAL)
    assert [result.status for result in results.values()] == [
        CheckStatus.FAULT_FOUND,
        CheckStatus.CARRIED_FORWARD,
        CheckStatus.CORRECT,
    ]
    assert (len(recorded_runs), len(requests)) == (1, 3)


def test_verification_omits_earlier_unrelated_question_and_unused_import(grade_edited):
    results, (_, _, verification) = grade_edited([UNRELATED, TOTAL], WRONG_TOTAL)
    assert results["total"].status == CheckStatus.FAULT_FOUND
    assert not any("record_run" in cell or "import" in cell for cell in verification.cells)


def test_patch_may_use_variable_of_unrelated_question(grade_edited):
    questions = [("largest = np.ptp([3, 17.5])", {"largest": None}), ("part = largest / len(values)", {"part": None})]
    results, _ = grade_edited(questions, ("largest / len", "values[2] / len"))
    assert results["part"].status == CheckStatus.FAULT_FOUND


@pytest.mark.parametrize(
    ("first_source", "later_source"),
    [
        ("values.append(2.5)", "later = values[-1]"),
        ("alias = values\nalias.append(2.5)", "later = values[-1]"),
        ("def extend():\n    values.append(2.5)\nextend()", "later = values[-1]"),
        ("def read_scale():\n    return scale\nscale = 2.5", "later = read_scale()"),
        ("np.random.seed(3)\nvalues[0] = np.random.rand()", "later = np.random.rand()"),
    ],
    ids=["mutation", "alias", "mutation in function", "global of function", "random generator"],
)
def test_later_question_that_uses_the_code_is_traced(grade_edited, recorded_runs, first_source, later_source):
    first = (f"{first_source}\n{TOTAL[0]}", TOTAL[1])
    results, _ = grade_edited([first, (f"math.record_run(1)\n{later_source}", {"later": None})], WRONG_TOTAL)
    assert (results["total"].status, results["later"].status) == (CheckStatus.FAULT_FOUND, CheckStatus.CORRECT)
    assert len(recorded_runs) > 1


def test_whole_notebook_is_verified_if_slice_lacks_a_file(grade_edited):
    writer = ("np.savetxt('offset.txt', [1.5])\ncount = len(values)", {"count": None})
    reader = ("offset = np.loadtxt('offset.txt')\ntotal = values[0] + values[1] + offset", {"total": None})
    cleaner = ("__import__('os').remove('offset.txt')\nhalf = total / 2", {"half": None})
    results, requests = grade_edited([writer, reader, cleaner], WRONG_TOTAL)
    assert (results["total"].status, results["half"].status) == (CheckStatus.FAULT_FOUND, CheckStatus.CARRIED_FORWARD)
    assert ["savetxt" in request.cells[1] for request in requests[2:]] == [False, True]


def test_slice_keeps_statement_that_could_end_the_cell(grade_edited):
    _, requests = grade_edited([TOTAL, (f"assert values[3] > 0\n{HALF[0]}", HALF[1])], WRONG_TOTAL)
    assert "assert values[3] > 0" in requests[2].cells[3]


def test_loop_with_too_many_fits_is_not_rerun_by_the_search(grade_edited, recorded_runs, monkeypatch):
    monkeypatch.setattr(fit_cache, "FORMULA_MODEL_COST", MAX_SEARCHED_FIT_COST)
    starter_cell = (
        "import math\nimport pandas as pd\nimport statsmodels.formula.api as smf\n"
        "table = pd.DataFrame({'x': [1, 2, 4, 7, 9], 'y': [2.5, 3.25, 9.5, 8.75, 15.5]})"
    )
    source = (
        "slopes = []\nfor start in (0, 1):\n    math.record_run(start)\n"
        "    slopes.append(smf.ols('y ~ x', table[start:]).fit().params['x'])\n"
        "gap = slopes[0] - slopes[1]"
    )
    questions = [(source, {"gap": None})]
    results, _ = grade_edited(questions, ("'y ~ x'", "'y ~ x - 1'"), starter_cell=starter_cell)
    assert results["gap"].status == CheckStatus.WRONG
    assert recorded_runs == [0, 1] * 2  # The graded run and the trace.
    results, _ = grade_edited(questions, ("[0] - slopes", "[0] + slopes"), starter_cell=starter_cell)
    assert results["gap"].status == CheckStatus.FAULT_FOUND
