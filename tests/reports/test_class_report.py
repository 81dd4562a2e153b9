"""The groups under "What to reteach" in the class report."""

from dataclasses import dataclass, field

from autograder.autograde.result import AnswerResult, AutogradeResult, EventReport
from autograder.labkit.checks.enums import CheckStatus, EventType
from autograder.labkit.i18n import create_message
from autograder.reports.class_report import AssignmentOverview


@dataclass(eq=False)
class FakeGrade:
    result: AutogradeResult
    voided_questions: tuple[str, ...] = ()


@dataclass
class FakeLesson:
    language: str = "en"
    options: dict = field(default_factory=dict)


def create_grade(name, status, *, question="q1", messages=(), events=(), voided_questions=(), **fields):
    answer = AnswerResult(question, name, 0, 1, status, messages, **fields)
    return FakeGrade(AutogradeResult((answer,), events), voided_questions)


def get_explained_groups(*grades):
    return AssignmentOverview(FakeLesson(), list(grades), []).group_mistakes()[0]


def test_each_student_is_listed_under_the_answer_that_they_lost():
    first, second = (create_grade(name, CheckStatus.FAULT_FOUND, verified_fault_type="count") for name in ("df", "s"))
    (group,) = get_explained_groups(first, second)
    assert (group.grades_by_answer_name, group.grades) == ({"df": [first], "s": [second]}, [first, second])


def test_timeout_is_not_grouped_with_exceptions():
    message = create_message("event.timeout", where="In a cell", detail="")
    events = (EventReport(1, EventType.TIMEOUT, "", message),)
    stopped = create_grade("s", CheckStatus.ERROR, messages=(message,), events=events)
    raised = create_grade("s", CheckStatus.ERROR, events=events)  # Its timeout is in a cell that `s` does not need.
    groups = get_explained_groups(stopped, raised)
    assert [(group.label, group.grades) for group in groups] == [("timeout", [stopped]), ("error", [raised])]
    assert "ran out of time" in groups[0].text


def test_exception_is_described_by_the_advice_that_the_student_got():
    advice = create_message("error.exit")
    (group,) = get_explained_groups(
        create_grade("s", CheckStatus.ERROR, messages=(advice,), verified_fault_type="call")
    )
    assert (group.label, group.text) == ("error", advice.render_text("en"))


def test_voided_question_is_omitted():
    grades = [create_grade("s", CheckStatus.NAN, question=name, voided_questions=("q1",)) for name in ("q1", "q2")]
    assert [group.question for group in get_explained_groups(*grades)] == ["q2"]


def test_findings_of_one_type_form_one_group_whatever_the_variables():
    messages = [create_message("finding.model-rows", rows=count) for count in ("60", "70")]
    grades = [create_grade("s", CheckStatus.WRONG, messages=(item,), finding_type="model-rows") for item in messages]
    (group,) = get_explained_groups(*grades)
    assert (group.grades, group.text) == (grades, messages[0].render_text("en"))


def test_only_an_authors_text_is_rendered_as_markdown():
    message = create_message("finding.model-rows", rows="[label](https://example.edu)")
    grade = create_grade("s", CheckStatus.WRONG, messages=(message,), finding_type="model-rows")
    option_grade = create_grade("c", CheckStatus.WRONG, selected_option="a")
    lesson = FakeLesson(options={"c": {"a": {"en": "*Both*"}}})
    groups, _ = AssignmentOverview(lesson, [grade, option_grade], []).group_mistakes()
    assert [group.is_authored for group in groups] == [False, True]


def test_typed_numbers_form_one_group_with_or_without_a_located_line():
    grades = [create_grade("slope", CheckStatus.HARDCODED, verified_fault_type=name) for name in ("", "typed")]
    (group,) = get_explained_groups(*grades)
    assert (group.label, group.grades) == ("typed", grades)
