"""Test cases and function answers, from the probe's run to the student's messages."""

from dataclasses import replace

import pytest

from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec, QuestionSpec
from autograder.labkit.checks.checker import check_answers
from autograder.labkit.checks.enums import CheckStatus, DatasetKind, EventType
from autograder.labkit.checks.models import Diagnosis, ExecutionEvent
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.checks.probe_execution import run_probe
from autograder.labkit.checks.probe_report import ProbeReport
from autograder.labkit.checks.probes import CaseProbe, FunctionProbe, InputSource
from autograder.labkit.checks.result_messages import describe_result
from autograder.labkit.checks.values import NormalizedValue

IMPORTS = "import sys, numpy as np, pandas as pd\n"
SQUARE = "def f(x):\n    return x * x"
HIDDEN_REGION = "# BEGIN HIDDEN TESTS\n{}\n# END HIDDEN TESTS"


def create_namespace(source):
    namespace = {}
    exec(compile(IMPORTS + source, "<cell 1>", "exec"), namespace)
    return namespace


def evaluate_probe(probe, source):
    """Return the value of `probe` after the cell `source`, as it arrives from a worker."""
    return NormalizedValue.from_json(run_probe(probe, create_namespace(source)).value.to_json())


def check_value(probe, expected, actual, cell="", events=(), **spec_fields):
    """Return the result of `actual`, and its messages as text."""
    spec = AnswerSpec("q1", 2, expected, fixed=True, ordered=True, probe=probe, **spec_fields)
    answer_key = AnswerKey("a", "en", DatasetKind.HIDDEN, {"q1": QuestionSpec({"en": "Q"}, 2, "")}, {"t": spec}, {})
    source = NotebookSource([cell])
    result = check_answers(answer_key, {"t": actual}, source, events=events)["t"]
    return result, "\n".join(message.render_text("en") for message in describe_result(result, answer_key, source))


def check_probe(probe, solution, submission, **spec_fields):
    return check_value(probe, evaluate_probe(probe, solution), evaluate_probe(probe, submission), **spec_fields)


@pytest.mark.parametrize(
    ("test", "expected_output", "solution", "submission"),
    [
        ("x", "1", "x = 1", "x = 1.0"),
        ("x", "1", "x = 1", "x = True"),
        ("x", "True", "x = True", "x = 1"),
        ("x", "'a'", "x = 'a'", "x = 'A'"),
        ("x", "", "x = None", "x = 0"),
        ("print(x)", "a", "x = 'a'", "x = 'a '"),
        ("print(x, end='')", "a", "x = 'a'", "x = 'a\\n'"),
        ("for i in x: i", "1\n2", "x = [1, 2]", "x = (1, 2)"),
        ("for i in x: i", "1\n2", "x = [1, 2]", "x = [2, 1]"),
        ("assert f(2) == 4", "", SQUARE, "def f(x):\n    print(x)\n    return 4"),
        ("assert f(2) == 4", "", SQUARE, "def f(x):\n    print(x, file=sys.stderr)\n    return 4"),
        ("f(2)", "4", SQUARE, "def f(x):\n    sys.exit()"),
    ],
)
def test_verdict_equals_that_of_otter(test, expected_output, solution, submission):
    from otter.test_files.ok_test import run_doctest

    has_passed, _ = run_doctest("test", f">>> {test}\n{expected_output}", create_namespace(submission))
    assert check_probe(CaseProbe(test), solution, submission)[0].passed == has_passed


def test_numpy_scalars_print_as_plain_ones():
    assert evaluate_probe(CaseProbe("np.isclose(1, 1)\n[np.float64(0.5)]"), "").report.output == "True\n[0.5]"


@pytest.mark.parametrize(("shared", "expected_x"), [(False, 1), (True, 2)])
def test_only_shared_case_rebinds_variables(shared, expected_x):
    namespace = {"x": 1}
    run_probe(CaseProbe("x = 2", shared=shared), namespace)
    assert namespace["x"] == expected_x


def test_magic_keeps_line_numbers(shell):
    outcome = run_probe(CaseProbe("\n%pwd\n1 / 0", compare_output=False), {"get_ipython": lambda: shell})
    assert outcome.value.report.error_line_number == 3


@pytest.mark.parametrize(
    ("submission", "points"),
    [
        ("x = 0.5", 0.5),
        ("x = np.int64(1)", 1),
        ("x = 0", 0),
        ("x = 3", 0),
        ("x = 2", 2),
        ("x = -1", 2),
        ("x = False", 2),
        ("x = None", 2),
    ],
)
def test_partial_credit_follows_nbgrader(submission, points):
    probe = CaseProbe("x", compare_output=False, shared=True, max_score=2)
    result, _ = check_probe(probe, "x = 2", submission)
    assert (2 if result.passed else result.partial_points) == points


def test_stderr_fails_shared_case():
    probe = CaseProbe("f(2)", compare_output=False, shared=True)
    result, text = check_probe(probe, SQUARE, "def f(x):\n    print(x, file=sys.stderr)")
    assert not result.passed and "stderr" in text


@pytest.mark.parametrize("probe", [CaseProbe("f(2)", ("f",)), FunctionProbe("f", None, InputSource("[2]"))])
@pytest.mark.parametrize(
    ("submission", "status"),
    [
        ("", CheckStatus.BLANK),
        ("f = ...", CheckStatus.BLANK),
        ("def f(x):\n    'Square x.'\n    ...", CheckStatus.BLANK),
        ("def f(x):\n    y = ...\n    return y + 1", CheckStatus.BLANK),
        ("def f(x):\n    raise NotImplementedError()", CheckStatus.BLANK),
        ("def f(x):\n    return np.ones((3, 3))[..., x].sum()", CheckStatus.WRONG),
        ("def f(x):\n    x * x", CheckStatus.WRONG),
        ("def f(x):\n    return x / 0", CheckStatus.ERROR),
    ],
)
def test_only_placeholders_read_as_blank(probe, submission, status):
    assert check_probe(probe, SQUARE, submission)[0].status == status


def test_cell_that_raises_not_implemented_is_blank():
    probe, events = CaseProbe("assert x == 1", ("x",)), [ExecutionEvent(1, EventType.ERROR, "NotImplementedError", 2)]
    values = evaluate_probe(probe, "x = 1"), evaluate_probe(probe, "x = None")
    assert check_value(probe, *values, "x = None\nraise NotImplementedError()", events)[0].status == CheckStatus.BLANK


def test_public_failure_shows_code_and_outputs():
    _, text = check_probe(CaseProbe("f(3)"), SQUARE, "f = abs", failure_message={"en": "Multiply."})
    assert text == "The test runs:\n    f(3)\nExpected output:\n    9\nYour output:\n    3\nMultiply."


def test_public_assertion_shows_line_and_message():
    probe = CaseProbe("y = f(3)\nassert y == 9, 'not nine'\n" + HIDDEN_REGION.format("assert f(4871)"))
    _, text = check_probe(probe, SQUARE, "f = abs")
    assert text.endswith("not nine.\nThat happened in line 2 of the test:\n    assert y == 9, 'not nine'")
    assert text.startswith("The public part of the test runs:") and "4871" not in text


def test_expected_output_on_perturbed_data_is_not_shown():
    probe = CaseProbe("x")
    _, text = check_probe(probe, "x = 4871", "x = 5", public_value=evaluate_probe(probe, "x = 5"))
    assert "4871" not in text and "grading data" in text


@pytest.mark.parametrize(
    "probe",
    [
        CaseProbe("f(4871)", hidden=True),
        CaseProbe("f(2)\n" + HIDDEN_REGION.format("f(4871)")),
        CaseProbe(HIDDEN_REGION.format("x = 4871") + "\nf(x)"),
        CaseProbe("x = 2\nfor _ in 'ab':\n    f(x)\n" + HIDDEN_REGION.format("    x = 4871")),
        FunctionProbe("f", InputSource("[2]"), InputSource("[4871]")),
    ],
)
@pytest.mark.parametrize("failure", ["return x", "raise type(str(x), (KeyError,), {})(x)"])
def test_hidden_part_is_never_quoted(probe, failure):
    submission = f"def f(x):\n    if x > 2:\n        {failure}\n    return x * x"
    result, text = check_probe(probe, SQUARE, submission)
    assert not result.passed and "4871" not in text + repr(result.actual.report) and "23726641" not in text
    assert ("raised `KeyError`" in text) == failure.startswith("raise")


def test_forged_report_of_hidden_case_is_not_shown():
    probe = CaseProbe("f(4871)", hidden=True)
    report = ProbeReport("4871", error="4871", error_line_number=1, student_error_type="4871", placeholder_name="4871")
    _, text = check_value(probe, evaluate_probe(probe, SQUARE), NormalizedValue(("failed",), report=report))
    assert text == "This hidden test failed."


@pytest.mark.parametrize(
    ("expected", "actual", "has_passed"),
    [
        ("0.1 + 0.2", "0.3", True),
        ("102334155", "102334156", False),
        ("[1, 2]", "np.array([1.0, 2.0])", True),
        ("[1, 2]", "[2, 1]", False),
        ("['a', 'b']", "['b', 'a']", False),
        ("{'a', 'b'}", "{'b', 'a'}", True),
        ("'Ab'", "'ab'", False),
        ("'a' * 300", "'a' * 299 + 'b'", False),
        ("(np.ones(3), 2)", "([1, 1, 1], 2.0)", True),
        ("(1, 'a')", "(np.int64(1), 'a')", True),
        ("[('a', 1)]", "[('b', 1)]", False),
        ("[[1], [2, 3]]", "[[1, 2], [3]]", False),
        ("{'a': 1, 'b': 2}", "{'b': 2, 'a': 1}", True),
        ("{'a': 1}", "{'b': 1}", False),
        ("pd.Series({'a': 1, 'b': 2})", "pd.Series({'b': 2, 'a': 1})", True),
        ("pd.DataFrame({'a': [1, 2], 'b': [3, 4]})", "pd.DataFrame({'a': [1, 2], 'b': [3, 5]})", False),
        ("None", "None", True),
        ("None", "np.nan", False),
        ("np.nan", "float('nan')", True),
        ("[]", "None", False),
        ("True", "1", False),
    ],
)
def test_function_results_are_compared_per_call(expected, actual, has_passed):
    probe = FunctionProbe("f", None, InputSource("[0, 1]"))
    template = "def f(x):\n    return {} if x else 7"
    assert check_probe(probe, template.format(expected), template.format(actual))[0].passed == has_passed


def test_inputs_are_copied_for_each_call():
    probe = FunctionProbe("f", None, InputSource("[(items, 1), (items, 2), items]", "", ("items",)))
    namespace = create_namespace("items = [0]\ndef f(items, item=3):\n    items.append(item)\n    return items")
    assert run_probe(probe, namespace).value.items == (0, 1, 0, 2, 0, 3)
    assert namespace["items"] == [0]


def test_random_inputs_are_reproducible_and_leave_the_generator_alone():
    probe = FunctionProbe("f", None, InputSource("[np.random.rand()]", "import numpy as np"))
    namespace = create_namespace("f = float\nnp.random.seed(5)\nfirst = np.random.rand()\nnp.random.seed(5)")
    value = run_probe(probe, namespace).value
    assert namespace["np"].random.rand() == namespace["first"]
    assert value == evaluate_probe(probe, "f = float\nnp.random.seed(6)")


def test_public_call_shows_input_and_results():
    _, text = check_probe(FunctionProbe("f", InputSource("[1, 3]")), SQUARE, "f = abs")
    assert text.endswith("    f(3)\nExpected result:\n    9\nYour result:\n    3")


def test_inconsistent_parts_are_rejected():
    value = evaluate_probe(FunctionProbe("f", InputSource("[1, 3]")), SQUARE)
    forged_value = replace(value, parts=(replace(value.parts[0], shape=(5,)), value.parts[1]))
    assert NormalizedValue.from_json(forged_value.to_json()).unsupported_type == "object"


@pytest.mark.parametrize(
    ("scored_digest", "expected_status"), [("expected", CheckStatus.WRONG), ("other", CheckStatus.CARRIED_FORWARD)]
)
def test_fault_that_cost_no_points_is_not_carried_forward(scored_digest, expected_status):
    expected, wrong = NormalizedValue(("expected",)), NormalizedValue(("other",))
    specs = {
        name: AnswerSpec(question, points, expected, fixed=True, probe=CaseProbe("f(1)"))
        for name, question, points in [("sanity", "q1", 0), ("scored", "q1", 1), ("later", "q2", 1)]
    }
    questions = dict.fromkeys(["q1", "q2"], QuestionSpec({"en": "Q"}, 1, ""))
    answer_key = AnswerKey("a", "en", DatasetKind.HIDDEN, questions, specs, {})
    values = {"sanity": wrong, "scored": NormalizedValue((scored_digest,)), "later": wrong}
    diagnosis = Diagnosis(patched_values={"later": expected}, causes={"later": "sanity"})
    assert check_answers(answer_key, values, NotebookSource([]), diagnosis)["later"].status == expected_status
