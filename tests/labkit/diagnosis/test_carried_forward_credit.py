"""Which later answers keep their points after a fault, and what happens if the patch search does not finish."""

from dataclasses import replace

import pytest

from autograder.labkit.checks.enums import CheckStatus
from autograder.labkit.diagnosis.instrumentation import COST_HOOK
from autograder.labkit.execution.protocol import NotebookTimeoutError, RepairRequest
from autograder.labkit.i18n import create_message
from tests.labkit.diagnosis.tiny_lesson import LESSON, NOISE, RESIDUAL_DF, WRONG_RESIDUAL_DF, get_answer
from tests.support import COURSE, get_cells, get_failed_answers

RESIDUAL_DF_FAULT = (RESIDUAL_DF, WRONG_RESIDUAL_DF)

MEDIAN_ERROR = (
    "np.sqrt(rss / len(rows))",
    'np.median(np.abs(rows["Sales"] - scored_model.predict(rows[PREDICTORS])))',
)
WRONG_SIGN = ("1 - rss / tss", "1 + rss / tss")
SCORING_FUNCTION = """scored_model = LinearRegression().fit(first_rows[PREDICTORS], first_rows["Sales"])
def score(rows):
    rss = ((rows["Sales"] - scored_model.predict(rows[PREDICTORS])) ** 2).sum()
    tss = ((rows["Sales"] - rows["Sales"].mean()) ** 2).sum()
    return np.sqrt(rss / len(rows)), 1 - rss / tss
ordered_rmse = pd.Series({"train": score(first_rows)[0], "test": score(last_rows)[0]})
ordered_r2 = pd.Series({"train": score(first_rows)[1], "test": score(last_rows)[1]})"""


@pytest.mark.slow
@pytest.mark.parametrize("in_function", [False, True])
def test_two_faults_in_one_loop_or_function_are_both_penalized(create_notebook, grade_edited, in_function):
    lesson = COURSE.get_lesson("03")
    (solution,) = (cell for cell in create_notebook(lesson=lesson)["cells"] if WRONG_SIGN[0] in cell["source"])
    layout = [(solution["source"], SCORING_FUNCTION)] if in_function else []
    assert grade_edited(*layout, MEDIAN_ERROR, lesson=lesson).points == 18
    assert grade_edited(*layout, WRONG_SIGN, lesson=lesson).points == 18
    result = grade_edited(*layout, MEDIAN_ERROR, WRONG_SIGN, lesson=lesson)
    assert (result.points, get_failed_answers(result).keys()) == (16, {"ordered_rmse", "ordered_r2"})
    assert WRONG_SIGN[1] in get_answer(result, "ordered_r2").faulty_lines[0].source


@pytest.mark.parametrize("placeholder", ["ss_error = ...", pytest.param("...", marks=pytest.mark.slow)])
def test_superseded_placeholder_does_not_prevent_diagnosis(grade_edited, placeholder):
    faulty_line = "ss_error = np.sum((observed + predicted) ** 2)"
    replacement = ("ss_error = np.sum((observed - predicted) ** 2)", f"{placeholder}\n    {faulty_line}")
    result = grade_edited(replacement, lesson=COURSE.get_lesson("01"))
    assert (result.points, get_failed_answers(result).keys()) == (17, {"sums_table"})
    assert [line.source.strip() for line in get_answer(result, "sums_table").faulty_lines] == [faulty_line]


def test_placeholder_of_another_answer_in_the_same_loop_does_not_prevent_diagnosis(grade_edited):
    loop = "for _ in range(1):\n    residual_df = len(plots) + 2\n    unfinished = ..."
    result = grade_edited((RESIDUAL_DF, loop))
    assert get_failed_answers(result) == {"residual_df": CheckStatus.FAULT_FOUND}


@pytest.mark.parametrize(
    "unattempted",
    [
        "def count():\n    result = ...\n    return result\nresidual_df = count()",
        "def count():\n    return ...\nresidual_df = count() - 2",
        "residual_df = 1\nfor _ in range(3):\n    ...\n    residual_df = ...",
    ],
)
def test_open_placeholder_earns_no_carried_forward_credit(grade_edited, unattempted):
    assert get_failed_answers(grade_edited((RESIDUAL_DF, unattempted))).keys() == {"residual_df", "noise"}


class FailingSearchRunner:
    """A runner whose patch searches fail: `fail(result)` raises, or returns the result to report."""

    def __init__(self, runner, fail):
        self.runner = runner
        self.fail = fail
        self.get_colab_python = runner.get_colab_python
        self.get_previous_colab_python = runner.get_previous_colab_python

    def submit_request(self, request, *python):
        future = self.runner.submit_request(request, *python)
        if isinstance(request, RepairRequest):
            result = future.result()
            future.result = lambda: self.fail(result)
        return future


def raise_timeout(result):
    raise NotebookTimeoutError(create_message("stopped.time"))


def return_malformed_report(result):
    return replace(result, proposal=None)  # What the validator makes of a malformed proposal.


@pytest.mark.parametrize(
    ("fail", "expected"), [(raise_timeout, "ran out of time"), (return_malformed_report, "malformed")]
)
def test_failed_search_is_reported_only_if_points_depend_on_it(harness, create_notebook, fail, expected):
    spec, runner = harness.get_spec(LESSON), FailingSearchRunner(harness.runner, fail)
    result = spec.grade_notebook(get_cells(create_notebook(RESIDUAL_DF_FAULT)), runner)
    assert expected in result.diagnosis_error and get_failed_answers(result).keys() == {"residual_df", "noise"}
    result = spec.grade_notebook(get_cells(create_notebook((NOISE, "noise = fit.ssr * residual_df"))), runner)
    assert (result.diagnosis_error, get_failed_answers(result).keys()) == ("", {"noise"})


def test_exception_inside_search_is_reported(grade_edited):
    # Only the search lists an object's attributes.
    code = "class Count:\n    rows = 30\n    def __dir__(self): raise LookupError('no names')\n"
    result = grade_edited((RESIDUAL_DF, f"{code}residual_df = Count().rows + 2"))
    assert "LookupError: no names" in result.diagnosis_error


def test_crash_inside_search_is_reported(grade_edited):
    crash = f"import os\nif {COST_HOOK!r} in globals(): os._exit(1)\n{NOISE}"  # Only the search defines that variable.
    result = grade_edited(RESIDUAL_DF_FAULT, (NOISE, crash))
    assert "stopped (crash)" in result.diagnosis_error


def test_correct_code_inside_a_class_keeps_its_points(grade_edited):
    code = "class Noise:\n    def estimate(self):\n        return fit.ssr / residual_df\nnoise = Noise().estimate()"
    result = grade_edited(RESIDUAL_DF_FAULT, (NOISE, code))
    assert get_answer(result, "noise").status == CheckStatus.CARRIED_FORWARD


def test_completed_search_reports_no_error(grade_edited):
    result = grade_edited(RESIDUAL_DF_FAULT)
    assert (result.diagnosis_error, get_answer(result, "noise").status) == ("", CheckStatus.CARRIED_FORWARD)


UNPATCHABLE_DF = "plots['water'].sum() ** 0.5 * 1.7 + 0.6"


@pytest.mark.parametrize(
    "cell",
    [
        pytest.param(f"count = {UNPATCHABLE_DF}\nestimate = fit.ssr / count\nresidual_df = count", id="variable"),
        pytest.param(
            f"row = {{}}\nrow['df'] = {UNPATCHABLE_DF}\nestimate = fit.ssr / row['df']\nresidual_df = row['df']",
            id="entry",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_later_answer_that_reads_the_value_before_its_assignment_keeps_its_points(grade_edited, cell):
    result = grade_edited((RESIDUAL_DF, cell), (NOISE, "noise = estimate"))
    assert get_failed_answers(result).keys() == {"residual_df"}
    result = grade_edited((RESIDUAL_DF, cell.replace("fit.ssr /", "fit.ssr *")), (NOISE, "noise = estimate"))
    assert get_failed_answers(result).keys() == {"residual_df", "noise"}


def test_patch_of_shared_code_is_preferred_to_one_that_compensates_for_it(grade_edited):
    cell = "count = len(plots) * 2\nresidual_df = count - 2 - 0"
    result = grade_edited((RESIDUAL_DF, cell), (NOISE, "noise = fit.ssr / (count - 2)"))
    assert get_failed_answers(result).keys() == {"residual_df"}


def test_edit_that_removes_a_hazard_earns_later_answers_their_points(grade_edited):
    helper = (
        "def count_rows(rows, seen=[]):\n    seen.extend(rows)\n    return len(seen)\ncount_rows(plots.water.head(7))\n"
    )
    cell = f"{helper}first = count_rows(plots.water.head(5))\nresidual_df = count_rows(plots.water) + first - 7"
    result = grade_edited((RESIDUAL_DF, cell), (NOISE, "noise = fit.ssr / (count_rows(plots.water) - 2)"))
    assert get_failed_answers(result).keys() == {"residual_df"}
    assert get_answer(result, "residual_df").finding_type == "mutable-default"
