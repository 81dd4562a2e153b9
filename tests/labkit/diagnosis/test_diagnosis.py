"""Diagnosis of faults that the master does not list, in a lesson whose author did nothing for it."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import NamedTuple

import pytest

from autograder.labkit.checks.enums import CheckStatus
from autograder.labkit.execution.protocol import ExecutionRequest, RepairRequest
from autograder.labkit.i18n import LANGUAGES
from autograder.sandbox.availability import get_unavailability_reason
from autograder.sandbox.runner import SandboxRunner
from tests.labkit.diagnosis.tiny_lesson import FIT, LESSON, NOISE, RESIDUAL_DF, WRONG_RESIDUAL_DF, get_answer
from tests.support import get_cells, get_failed_answers, insert_cells

NOISE_BY_FUNCTION = "def squares(values):\n    return (values ** 2).sum()\n\nnoise = squares(fit.resid) / residual_df"
NOISE_BY_WRONG_MASK = "unknown = plots.crop.isna()\nnoise = (fit.resid[unknown] ** 2).sum() / residual_df"
LOG_OF_NOISE = "import numpy as np\nlogged = np.log(fit.scale)\nnoise = logged"
FIT_WITHOUT_INTERCEPT = 'import statsmodels.api as sm\nfit = sm.OLS(plots["crop"], plots[["water"]]).fit()'
FIT_WITH_CALL_IN_FORMULA = 'import numpy as np\nfit = smf.ols("np.abs(crop) ~ water - 1", plots).fit()'
MISSPELLED_RESIDUAL_DF = "residual_df = len(plot) - 2"
CONVOLUTED_RESIDUAL_DF = "residual_df = int(plots.water.rank().max() * plots.shape[1] // 7) ** 2 + len(plots.columns)"
UNPATCHABLE_RESIDUAL_DF = "residual_df = len(plots) * 1.7 + 0.6"


class FaultCase(NamedTuple):
    old: str
    new: str
    failed_answer: str
    faulty_code: str  # The feedback must show this,
    fixed_code: str  # and must not show this.


FAULT_CASES = {
    "formula sides": FaultCase(
        FIT, FIT.replace("crop ~ water", "water ~ crop"), "coefficients", '"water ~ crop"', "crop ~ water"
    ),
    "intercept": FaultCase(FIT, FIT_WITHOUT_INTERCEPT, "coefficients", "sm.OLS(", "add_constant"),
    "count": FaultCase(RESIDUAL_DF, WRONG_RESIDUAL_DF, "residual_df", "len(plots) + 2", "- 2"),
    "missing call": FaultCase(FIT, FIT.removesuffix("()"), "coefficients", ".fit", ".fit()"),
    "spelling": FaultCase(RESIDUAL_DF, MISSPELLED_RESIDUAL_DF, "residual_df", "len(plot)", "len(plots)"),
    "caret": FaultCase(NOISE, NOISE_BY_FUNCTION.replace("**", "^"), "noise", "values ^ 2", "** 2"),
    "missing return": FaultCase(
        NOISE, NOISE_BY_FUNCTION.replace("return ", ""), "noise", "(values ** 2).sum()", "return (values"
    ),
    "operator": FaultCase(NOISE, "noise = fit.ssr * residual_df", "noise", "fit.ssr * residual_df", "/ residual_df"),
    "mask": FaultCase(NOISE, NOISE_BY_WRONG_MASK, "noise", "unknown", "~"),
    "logarithm": FaultCase(NOISE, LOG_OF_NOISE, "noise", "logged", "exp("),
    "formula with a call": FaultCase(FIT, FIT_WITH_CALL_IN_FORMULA, "coefficients", "np.abs(crop)", 'water"'),
    "parenthesis": FaultCase(
        NOISE, "noise = (fit.ssr / residual_df", "noise", "(fit.ssr / residual_df", "residual_df)"
    ),
}


@pytest.mark.parametrize("case", FAULT_CASES.values(), ids=FAULT_CASES)
def test_fault_is_located_and_penalized_once_without_leaking_fix(harness, grade_edited, case):
    result = grade_edited((case.old, case.new))
    failed_answer = get_answer(result, case.failed_answer)
    assert case.faulty_code in failed_answer.faulty_lines[0].source
    assert {get_answer(result, name).question for name in get_failed_answers(result)} == {failed_answer.question}
    spec = harness.get_spec(LESSON)
    expected_numbers = [
        number
        for answer_key in (spec.answer_key, spec.practice.answer_key)
        for name in ("coefficients", "noise")
        for number in answer_key.answers[name].value.numbers
    ]
    for language in LANGUAGES:
        feedback = "\n".join(answer.render_text(language) for answer in result.answers)
        assert case.faulty_code in feedback
        assert case.fixed_code not in feedback
        assert not re.search(r"Cell \d|\d+번째 셀", feedback)
        for shown_number in map(float, re.findall(r"-?\d+\.\d+", feedback)):
            assert not any(shown_number == pytest.approx(number, rel=1e-3) for number in expected_numbers)
    assert re.search("[가-힣]", failed_answer.render_text("ko"))


@pytest.mark.parametrize(
    "earlier_fault",
    [
        WRONG_RESIDUAL_DF,
        pytest.param(CONVOLUTED_RESIDUAL_DF, marks=pytest.mark.slow),
        pytest.param(UNPATCHABLE_RESIDUAL_DF, marks=pytest.mark.slow),
        pytest.param(MISSPELLED_RESIDUAL_DF, marks=pytest.mark.slow),
    ],
)
def test_error_is_carried_forward_only_through_correct_code(harness, grade_edited, earlier_fault):
    assert get_answer(grade_edited((RESIDUAL_DF, earlier_fault)), "noise").status == CheckStatus.CARRIED_FORWARD
    practice_noise = harness.get_spec(LESSON).practice.answer_key.answers["noise"].value.numbers[0]
    for later_fault in [
        "noise = fit.ssr * residual_df",
        "noise = fit.mse_total / residual_df",
        f"noise = {practice_noise} + 0 * residual_df",
        "noise = ...",
        "",
    ]:
        result = grade_edited((RESIDUAL_DF, earlier_fault), (NOISE, later_fault))
        assert get_failed_answers(result).keys() == {"residual_df", "noise"}, later_fault


def test_unpatchable_error_is_carried_forward_by_substitution(grade_edited):
    result = grade_edited((RESIDUAL_DF, UNPATCHABLE_RESIDUAL_DF))
    assert get_failed_answers(result) == {"residual_df": CheckStatus.WRONG}
    assert get_answer(result, "noise").status == CheckStatus.CARRIED_FORWARD


def test_blank_answer_is_not_carried_forward(grade_edited):
    assert get_failed_answers(grade_edited((RESIDUAL_DF, "residual_df = ..."))).keys() == {"residual_df", "noise"}


def test_two_faults_are_located_separately(grade_edited):
    result = grade_edited((RESIDUAL_DF, WRONG_RESIDUAL_DF), (NOISE, NOISE_BY_FUNCTION.replace("sum", "mean")))
    assert "+ 2" in get_answer(result, "residual_df").faulty_lines[0].source
    assert ".mean()" in get_answer(result, "noise").faulty_lines[0].source


def test_exception_is_located_in_raising_function_despite_unrelated_errors(harness, create_notebook):
    notebook = create_notebook((NOISE, NOISE_BY_FUNCTION.replace("values ** 2", "values.no_such_thing_at_all")))
    notebook = insert_cells(notebook, *(f"undefined_{index}" for index in range(9)))
    noise = get_answer(harness.grade_notebook(LESSON, notebook), "noise")
    assert noise.status == CheckStatus.ERROR
    assert "Question 2, line 2" in noise.render_text("en")
    assert "AttributeError" in noise.render_text("en")


def test_hardcoded_number_in_expression_is_located(harness, grade_edited):
    public_ssr = harness.get_public_spec(LESSON).answer_key.answers["noise"].value.numbers[0] * 28
    for literal in (f"{public_ssr:.8f}", f"{public_ssr:.2f}"):
        noise = get_answer(grade_edited((NOISE, f"noise = {literal} / residual_df")), "noise")
        assert (noise.status, noise.points) == (CheckStatus.HARDCODED, 0)
        assert literal in noise.faulty_lines[0].source


def test_mutated_starter_table_is_reported(grade_edited):
    center_in_place = f'{RESIDUAL_DF}\nframe = plots\nframe["crop"] -= frame["crop"].mean()'
    noise_from_table = 'noise = ((plots["crop"] - fit.fittedvalues) ** 2).sum() / residual_df'
    result = grade_edited((RESIDUAL_DF, center_in_place), (NOISE, noise_from_table))
    feedback = get_answer(result, "noise").render_text("en")
    assert "`frame` and `plots` share the same data" in feedback
    assert "Question 1" in feedback


def test_rounded_status_requires_rounded_expected_value(grade_edited):
    exactly_one = grade_edited((NOISE, "noise = plots.corr().iloc[0, 0]"))
    assert get_answer(exactly_one, "noise").status != CheckStatus.ROUNDED
    rounded = grade_edited((NOISE, "noise = round(fit.ssr / residual_df, 1)"))
    assert get_answer(rounded, "noise").status == CheckStatus.ROUNDED


def test_float32_answer_passes_only_if_code_is_correct(grade_edited):
    small_loss = 'noise = (fit.resid.astype("float32") ** 2).sum() / residual_df'
    large_loss = 'noise = (((fit.resid + 3e4).astype("float32") - 3e4) ** 2).sum() / residual_df'
    assert not get_failed_answers(grade_edited((NOISE, small_loss)))
    assert not get_failed_answers(grade_edited((NOISE, large_loss)))
    wrong_divisor = large_loss.replace("residual_df", "(residual_df + 1)")
    assert get_failed_answers(grade_edited((NOISE, wrong_divisor))).keys() == {"noise"}


def test_search_runs_only_for_failed_answers_and_on_practice_data(harness, create_notebook, monkeypatch):
    spec, requests, submit_request = harness.get_spec(LESSON), [], harness.runner.submit_request

    def record_request(request, *python):
        requests.append(request)
        return submit_request(request, *python)

    monkeypatch.setattr(harness.runner, "submit_request", record_request)
    for notebook in (create_notebook(), harness.get_notebook_factory(LESSON).blank):
        spec.grade_notebook(get_cells(notebook), harness.runner)
    assert list(map(type, requests)) == [ExecutionRequest, ExecutionRequest]
    spec.grade_notebook(get_cells(create_notebook((RESIDUAL_DF, WRONG_RESIDUAL_DF))), harness.runner)
    searched_kinds = [request.answer_key.dataset_kind for request in requests if isinstance(request, RepairRequest)]
    assert searched_kinds == [spec.practice.answer_key.dataset_kind] != [spec.answer_key.dataset_kind]


@pytest.mark.slow
def test_results_are_identical_with_eight_workers_under_cpu_load(harness, create_notebook):
    spec = harness.get_spec(LESSON)
    replacements = [(RESIDUAL_DF, CONVOLUTED_RESIDUAL_DF), *((case.old, case.new) for case in FAULT_CASES.values())]
    notebooks = [get_cells(create_notebook(replacement)) for replacement in replacements]
    expected_results = [spec.grade_notebook(cells, harness.runner) for cells in notebooks]
    with ExitStack() as stack:
        runner = stack.enter_context(SandboxRunner(worker_count=8, is_sandboxed=get_unavailability_reason() is None))
        for _ in range(2):
            busy_process = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy_process.kill)
        with ThreadPoolExecutor(8) as executor:
            assert list(executor.map(lambda cells: spec.grade_notebook(cells, runner), notebooks)) == expected_results
