"""The status and message of an answer without a value, in a saved notebook."""

import pytest

from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec
from autograder.labkit.checks.checker import check_answers
from autograder.labkit.checks.enums import DatasetKind, EventType
from autograder.labkit.checks.models import ExecutionEvent
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.checks.result_messages import describe_result
from autograder.labkit.checks.values import normalize_value
from autograder.labkit.i18n import LANGUAGES
from autograder.labkit.notebook.missing_values import refine_notebook_results

OPTIONS = {"a": {}, "b": {}}
ANSWER_KEY = AnswerKey(
    "lesson",
    "en",
    DatasetKind.HIDDEN,
    questions={},
    answers={
        "leverages": AnswerSpec("q1", 1, normalize_value(2.5)),
        "scaled": AnswerSpec("q2", 1, normalize_value(5.0)),
        "squared": AnswerSpec("q2", 1, normalize_value(25.0)),
        "first": AnswerSpec("q3", 1, normalize_value("a"), options=OPTIONS),
        "second": AnswerSpec("q3", 1, normalize_value("b"), options=OPTIONS),
    },
    mistakes={},
    starter_lines=["def double(x):", "scaled = double(2.5)"],
)
BLANK_Q1 = "leverages = ..."
FINISHED_Q2 = "scaled = 2 * leverages\nsquared = scaled**2"


def grade_cells(*cells):
    """Execute `cells`, one for each question, and return the status and the English message of each answer."""
    variables, events = {}, []
    for cell_number, cell in enumerate(cells, 1):
        try:
            exec(cell.replace("%", "#"), variables)
        except Exception as error:
            line_number = error.__traceback__.tb_next.tb_lineno
            events.append(ExecutionEvent(cell_number, EventType.ERROR, f"{type(error).__name__}: {error}", line_number))
    source = NotebookSource(list(cells), question_numbers=list(range(1, len(cells) + 1)))
    values = {name: normalize_value(variables.get(name)) for name in ANSWER_KEY.answers}
    results = check_answers(ANSWER_KEY, values, source, events=events)
    outcomes = {}
    for name, result in refine_notebook_results(results, ANSWER_KEY, source, events).items():
        assert result.passed == results[name].passed
        messages = describe_result(result, ANSWER_KEY, source)
        if not ANSWER_KEY.answers[name].options or not result.selected_option:
            texts = {language: [message.render_text(language) for message in messages] for language in LANGUAGES}
            outcomes[name] = result.status, " ".join(texts["en"])
    return outcomes


@pytest.mark.parametrize(
    ("cells", "name", "expected_status", "expected_text"),
    [
        ((BLANK_Q1, FINISHED_Q2), "leverages", "blank", "Not attempted"),
        ((BLANK_Q1, FINISHED_Q2), "scaled", "waiting", "`leverages` from Question 1"),
        ((BLANK_Q1, FINISHED_Q2), "squared", "waiting", "`leverages` from Question 1"),
        ((BLANK_Q1, f"%matplotlib inline\n{FINISHED_Q2}"), "scaled", "waiting", "from Question 1"),
        (("", FINISHED_Q2), "scaled", "waiting", "`leverages` from Question 1"),
        ((BLANK_Q1, "scaled = leverages"), "scaled", "waiting", "from Question 1"),
        ((BLANK_Q1, "scaled = [leverages, 1]"), "scaled", "waiting", "from Question 1"),
        ((BLANK_Q1, "scaled = 2 * leverages\nsquared = 5**2"), "squared", "waiting", "from Question 1"),
        ((BLANK_Q1, "scaled = 2 * leverages\nsquared = ..."), "squared", "blank", "Not attempted"),
        (("def double(x):\n    ...", "squared = double(2.5) ** 2"), "squared", "waiting", "`double` from Question 1"),
        (("", "scaled = ...\nsquared = scaled**2"), "squared", "waiting", "Finish `scaled` first"),
        (("leverages = 5 / 2", "def double(x):\n    ...\nscaled = double(2.5)"), "scaled", "blank", "Not attempted"),
        ((BLANK_Q1, "scaled = 1 / 0"), "scaled", "error", "ZeroDivisionError"),
        (("leverages = 1 / 0", FINISHED_Q2), "scaled", "error", "NameError"),
        (("leverages = 5 / 2\nleverages = ...",), "leverages", "blank", "erases that value"),
        (("leverage = 5 / 2",), "leverages", "blank", "your code sets `leverage`"),
        (("total = 5\nleverages = ...",), "leverages", "blank", "still has a `...`"),
        (("def leverage():\n    return 1",), "leverages", "blank", "Not attempted"),
        (("level = 5 / 2",), "leverages", "blank", "Not attempted"),
        (("leverages = [2, 1].sort()",), "leverages", "nan", "left it empty"),
        (("for x in [1]:\n    y = x\n    leverages = ...",), "leverages", "blank", "still has a `...`"),
        (("", "", "first = a"), "first", "type", "has no quotes"),
        (("", "", "first = (B)"), "first", "type", "has no quotes"),
        (("b = 0.5", "", "first = b"), "first", "type", "has no quotes"),
        (("", "", "first = a\nsecond = 'b'"), "second", "error", "the letter for `first` has no quotes"),
        (("", "", "first = choice"), "first", "error", "NameError"),
        (("", "", "other = a\nfirst = 'a'"), "first", "error", "If `a` is the letter of an option"),
    ],
)
def test_missing_value_is_explained(cells, name, expected_status, expected_text):
    status, text = grade_cells(*cells)[name]
    assert status == expected_status and expected_text in text, text
