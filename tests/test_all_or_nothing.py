"""What students see of an all-or-nothing question before its grades are published."""

import json

from autograder.autograde.result import AnswerResult, AutogradeResult
from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec, QuestionSpec
from autograder.labkit.checks.checker import check_answers
from autograder.labkit.checks.enums import CheckStatus, DatasetKind
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.checks.session import CheckSession
from autograder.labkit.checks.values import NormalizedValue, normalize_value
from autograder.labkit.client.progress import build_question_panel, format_totals
from autograder.labkit.client.row_status import ProgressStatus
from autograder.release.gradescope.results import Graded, render_results_json

NUMBER_SPEC = AnswerSpec("q1", 1, normalize_value(1), fixed=True)
CHOICE_SPEC = AnswerSpec("q1", 1, NormalizedValue(), fixed=True, options={"a": {}, "b": {}})


def create_session(second_spec, second_value):
    """Return a session in which the answer `first` is correct, and `second` has `second_value`."""
    questions = {"q1": QuestionSpec({"en": "Q"}, 2, "", all_or_nothing=True)}
    answer_key = AnswerKey("a", "en", DatasetKind.PUBLIC, questions, {"first": NUMBER_SPEC, "second": second_spec}, {})
    values = {"first": NUMBER_SPEC.value, "second": normalize_value(second_value)}
    return CheckSession(answer_key, "en", results=check_answers(answer_key, values, NotebookSource([])))


def test_changed_answer_takes_the_points_of_its_question_from_the_total():
    session = create_session(NUMBER_SPEC, 1)
    assert "2 of 2" in format_totals(session, dict.fromkeys(session.results, CheckStatus.CORRECT))[0]
    assert "0 of 2" in format_totals(session, {"first": CheckStatus.CORRECT, "second": ProgressStatus.CHANGED})[0]


def test_correct_answer_without_points_says_why():
    row = build_question_panel(create_session(NUMBER_SPEC, 5), "q1").rows[0]
    assert (row.points_text, row.lines) == ("0 / 1", ["This question earns points only if all its tests pass."])


def test_points_do_not_reveal_the_key_of_a_choice():
    session = create_session(CHOICE_SPEC, "a")
    assert build_question_panel(session, "q1").rows[0].points_text == "? / 1"
    totals = format_totals(session, {name: result.status for name, result in session.results.items()})
    assert totals[1:] == ["Points judged only after you submit (choices and written answers): 2."]

    result = AutogradeResult((AnswerResult("q1", "first", 0, 1, CheckStatus.CORRECT, ()),), ())
    tests = json.loads(render_results_json(Graded("a.ipynb", "en", result, result), session.answer_key))["tests"]
    assert [test["visibility"] for test in tests] == ["after_published"]
