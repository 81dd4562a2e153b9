"""Fault location and carried-forward credit for test cases and function answers, graded in the test process."""

from dataclasses import replace

import pytest

from autograder.build.key_generation import create_student_key
from autograder.labkit.checks.enums import CheckStatus
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.checks.probes import CaseProbe, FunctionProbe, InputSource
from autograder.labkit.checks.result_messages import describe_result
from autograder.labkit.diagnosis.cell_selection import select_cells
from tests.labkit.diagnosis.probes.assignment import Assignment

COUNT_FUNCTION = """\
def count_above(values, limit):
    count = 0
    for value in values:
        if value > limit:
            count += 1
    return count"""
COUNT_CASES = {
    "public": CaseProbe("count_above([1, 5, 9], 4)", ("count_above",)),
    "hidden": CaseProbe("assert count_above([7041, 3, 8], 3) == 2", ("count_above",), hidden=True),
}
SHARE_QUESTION = ("share = count_above([2, 4, 6, 8], 4) / 4", {"later": CaseProbe("share", ("share",))})
ACCOUNT_CLASS = """\
class Account:
    def __init__(self):
        self.log = []
    def withdraw(self, amount):
        self.log.append(0 - amount)
account = Account()
account.withdraw(15)"""


def get_lines(graded, name):
    return [(span.cell_number, span.line_number) for span in graded.results[name].locations]


def get_passed_names(graded):
    return {name for name, result in graded.results.items() if result.passed}


def render_feedback(assignment, cells, name):
    result = assignment.grade_cells(cells).results[name]
    messages = describe_result(result, assignment.answer_key, NotebookSource(cells))
    return "\n".join(message.render_text("en") for message in messages)


@pytest.fixture
def counting(run_request):
    return Assignment(run_request, [(COUNT_FUNCTION, COUNT_CASES), SHARE_QUESTION], starter_cell="")


def test_hidden_case_gets_faulty_line_and_later_question_keeps_points(counting):
    graded = counting.grade_edited(("value > limit", "value >= limit"))
    assert get_lines(graded, "hidden") == [(2, 4)]
    assert get_passed_names(graded) == {"public", "later"}
    assert graded.results["later"].status == CheckStatus.CARRIED_FORWARD


def test_sibling_cases_share_the_fault_and_earn_no_credit(counting):
    graded = counting.grade_edited(("    return count", "        return count"))
    assert get_lines(graded, "public") == get_lines(graded, "hidden") == [(2, 6)]
    assert get_passed_names(graded) == {"later"}
    assert graded.results["hidden"].same_fault_as == "public"


@pytest.mark.parametrize(("is_function_hidden", "expected_name"), [(True, "hidden"), (False, "")])
def test_function_answer_refers_to_a_test_that_is_published_with_it(run_request, is_function_hidden, expected_name):
    inputs = {"hidden_inputs" if is_function_hidden else "public_inputs": InputSource("[([1, 4, 9], 4)]")}
    probes = {"hidden": COUNT_CASES["hidden"], "count_above": FunctionProbe("count_above", **inputs)}
    assignment = Assignment(run_request, [(COUNT_FUNCTION, probes)], starter_cell="")
    graded = assignment.grade_edited(("value > limit", "value >= limit"))
    assert graded.results["count_above"].same_fault_as == expected_name


def test_later_question_with_own_fault_loses_points(counting):
    graded = counting.grade_edited(("count = 0", "count = 1"), ("4) / 4", "4) / 5"))
    assert get_passed_names(graded) == set()
    assert (get_lines(graded, "public"), get_lines(graded, "later")) == ([(2, 2)], [(4, 1)])


@pytest.mark.parametrize("body", ["raise NotImplementedError()", "..."])
def test_blank_function_gets_no_line_and_earns_nothing(counting, body):
    graded = counting.grade_edited((COUNT_FUNCTION, f"def count_above(values, limit):\n    {body}"))
    assert not get_passed_names(graded)
    assert not graded.diagnosis.faults


def test_patch_outside_own_question_earns_no_credit(run_request):
    questions = [
        ("rate = 3 + 4", {"weak": CaseProbe("rate > 0", ("rate",))}),
        ("cost = rate * 11", {"cost": CaseProbe("cost", ("cost",))}),
        ("total = cost + 100", {"total": CaseProbe("total", ("total",))}),
    ]
    graded = Assignment(run_request, questions, starter_cell="").grade_edited(("3 + 4", "3 * 4"))
    assert get_passed_names(graded) == {"weak"}
    assert get_lines(graded, "cost") == get_lines(graded, "total") == [(2, 1)]


def test_patch_that_passes_weak_case_by_chance_earns_no_credit(run_request):
    questions = [
        ("size = 731", {"weak": CaseProbe("size > 0", ("size",))}),
        ("is_odd = size % 2 == 1 and size > 0", {"later": CaseProbe("is_odd", ("is_odd",))}),
    ]
    graded = Assignment(run_request, questions, starter_cell="").grade_edited(("731", "-45"))
    assert not get_passed_names(graded)
    assert get_lines(graded, "weak") == [(2, 1)]
    assert not graded.results["weak"].verified_fault_type


def test_substituted_answer_earns_a_case_no_credit(run_request):
    questions = [("size = 731", {"size": None}), ("double = size * 2", {"later": CaseProbe("double", ("double",))})]
    graded = Assignment(run_request, questions, starter_cell="").grade_edited(("731", "len('abc')"))
    assert not get_passed_names(graded)
    assert graded.results["later"].fault.depends_on == "size"


def test_solution_values_isolate_a_line_without_patch(run_request):
    solution = "width = 17 * 3\nheight = width ** 2 % 97\narea = width * height"
    questions = [(solution, {"area": CaseProbe("area", ("area",))})]
    assignment = Assignment(run_request, questions, starter_cell="", starter_lines=["height = ..."])
    cells = assignment.edit_cells(("width ** 2 % 97", "len(str(width))"))
    assert get_lines(assignment.grade_cells(cells), "area") == [(2, 2)]
    assert "the mistake is most likely here" in render_feedback(assignment, cells, "area")


def test_first_divergent_line_of_function_is_located_without_patch(run_request):
    solution = "def cost(n):\n    base = n * 31\n    fee = n ** 3 % 97\n    total = base + fee\n    return total / 7"
    assignment = Assignment(run_request, [(solution, {"cost": CaseProbe("cost(12), cost(20)", ("cost",))})], "")
    assert get_lines(assignment.grade_edited(("n ** 3 % 97", "len(str(n))")), "cost") == [(2, 3)]


def test_exception_in_hidden_case_shows_only_its_line(counting):
    cells = counting.edit_cells(("    count = 0", "    count = {1: 0}[values[0]] * len(str(limit).zfill(3))"))
    feedback = render_feedback(counting, cells, "hidden")
    assert "count = {1: 0}" in feedback
    assert "7041" not in feedback


def test_error_before_the_case_is_located(counting):
    graded = counting.grade_edited(("share = count_above", "share = count_abvoe"))
    assert set(get_lines(graded, "later")) == {(4, 1)}


def test_method_of_mutated_instance_is_located(run_request):
    assignment = Assignment(run_request, [(ACCOUNT_CLASS, {"log": CaseProbe("account.log", ("account",))})], "")
    assert get_lines(assignment.grade_edited(("0 - amount", "0 + amount")), "log") == [(2, 5)]


def test_discarded_result_is_located(run_request):
    solution = "words = 'b a'\nwords = words.upper()\nsize = len(words)"
    assignment = Assignment(run_request, [(solution, {"words": CaseProbe("words", ("words",))})], "")
    assert (2, 2) in get_lines(assignment.grade_edited(("words = words.upper", "words.upper")), "words")


def test_data_of_shared_case_do_not_link_questions(run_request):
    questions = [
        ("first = 1", {"first": CaseProbe("sample = [4, 5]\nassert first == 1", ("first",), shared=True)}),
        ("def last(items):\n    return items[-1]", {"last": CaseProbe("last(sample)", ("last",), shared=True)}),
    ]
    graded = Assignment(run_request, questions, "").grade_edited(("first = 1", "first = ..."), ("[-1]", "[0]"))
    assert get_lines(graded, "last") == [(4, 2)]


def test_function_answer_is_located_and_carried_forward_by_patch(run_request):
    questions = [
        ("def square(x):\n    return x * x", {"square": FunctionProbe("square", None, InputSource("[3, 5]"))}),
        ("def cube(x):\n    return square(x) * x", {"cube": FunctionProbe("cube", None, InputSource("[3]"))}),
    ]
    graded = Assignment(run_request, questions, "").grade_edited(("return x * x", "return x + x"))
    assert get_lines(graded, "square") == [(2, 2)]
    assert graded.results["cube"].status == CheckStatus.CARRIED_FORWARD


def test_student_key_has_no_value_hashes_and_still_locates(run_request):
    assignment = Assignment(run_request, [(COUNT_FUNCTION, {"public": COUNT_CASES["public"]})], "")
    assert assignment.answer_key.answers["public"].intermediate_value_hashes
    assignment.answer_key = create_student_key(assignment.answer_key, "en")
    assert not assignment.answer_key.answers["public"].intermediate_value_hashes
    assert (2, 6) in get_lines(assignment.grade_edited(("return count", "print(count, 0)")), "public")


def test_unrelated_cells_are_not_selected(counting):
    unrelated = ("other = 3", {"other": CaseProbe("other", ("other",))})
    assignment = replace(counting, questions=[unrelated, *counting.questions])
    assert select_cells(assignment.cells, assignment.answer_key, ["hidden"]) == ({3, 4, 5, 6}, {"q2", "q3"})


def test_whole_notebook_is_traced_if_selected_cells_fail_differently(run_request):
    questions = [
        ("import math", {}),
        ("import math as alias\nalias.lesson_constant = 5", {}),
        (
            "total = getattr(math, 'lesson_constant', 0) + 2\nvars(math).pop('lesson_constant', 0)",
            {"large": CaseProbe("total > 6", ("total",)), "total": CaseProbe("total", ("total",))},
        ),
    ]
    graded = Assignment(run_request, questions, "").grade_edited(("0) + 2", "0) * 2"))
    assert get_passed_names(graded) == {"large"}
    assert set(graded.diagnosis.faults) == {"total"}
