"""The outcome of grading a submission, and its rendering as Gradescope's results.json.

Students see the results at once and may resubmit. So until grades are published, every value, error and piece of
advice in them comes from the practice data. The hidden data give only the points of the computed answers.
A test case or function answer with a hidden part is shown only after publication.

In an exam, nothing is shown before publication, except why an upload cannot be read.
"""

import json
from dataclasses import dataclass
from typing import Any, Literal

from autograder.autograde.result import AnswerResult, AutogradeResult
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.i18n import select_data_variant, translate_message

THREAD_ERROR = "can't start new thread"  # Without seccomp, the limit on processes also denies threads.
TIMEOUT_STATUS = "out-of-time"
GRADER_ERROR_STATUS = "grader-error"

TestJson = dict[str, Any]  # An item of "tests" in results.json.


@dataclass(frozen=True)
class Graded:
    """The outcome for the notebook `file_name`, which has a `result` on the hidden data."""

    file_name: str
    language: str
    result: AutogradeResult
    practice_result: AutogradeResult | None = None  # None if there was no time left for it.
    ignored_file_names: tuple[str, ...] = ()  # The submission's other files.

    @property
    def is_provisional(self) -> bool:
        """Whether points may be missing because a stage of grading failed, or the sandbox denied a thread."""
        was_denied_thread = any(THREAD_ERROR in event.detail for event in self.result.events)
        has_failed_stage = self.result.diagnosis_error or self.result.colab_error
        return bool(has_failed_stage or (was_denied_thread and self.result.failed_answers))


@dataclass(frozen=True)
class Ungraded:
    """The outcome when nothing could be graded: a `status` as in grades.csv, and a `message` for the student."""

    status: str
    message: str


def create_grader_error(language: str) -> Ungraded:
    """Return the outcome for a failure of the grader itself."""
    return Ungraded(GRADER_ERROR_STATUS, translate_message(language, "gradescope.grader-error"))


def render_results_json(outcome: Graded | Ungraded, answer_key: AnswerKey, *, is_exam: bool = False) -> str:
    """Return the text of results.json for `outcome`."""
    results: dict[str, Any]
    if isinstance(outcome, Graded):
        status = "provisional" if outcome.is_provisional else "graded"
        # Without a "score", Gradescope sums the tests, and hides the sum for as long as it hides any of them.
        results = {"output": _render_summary(outcome, answer_key), "tests": _create_tests(outcome, answer_key)}
    else:
        status = outcome.status
        results = {"output": outcome.message, "score": 0}
    if is_exam and (isinstance(outcome, Graded) or status in (TIMEOUT_STATUS, GRADER_ERROR_STATUS)):
        results = _withhold_results(results, answer_key.language)
    # The default format of the top-level output renders HTML, and a student's text is in it.
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    results |= {"visibility": "visible", "stdout_visibility": "hidden", "extra_data": {"status": status}}
    return json.dumps(results | formats, indent=1)


def _withhold_results(results: dict[str, Any], language: str) -> dict[str, Any]:
    """Return `results` with a constant "output", no "score", and all else in tests that show after publication."""
    summary = {"name": translate_message(language, "exam.gradescope.summary"), "output": results["output"]}
    tests = [summary | {"score": 0, "max_score": 0}, *results.get("tests", ())]
    return {
        "output": translate_message(language, "exam.gradescope.received"),
        "tests": [test | {"visibility": "after_published"} for test in tests],
    }


def _render_summary(outcome: Graded, answer_key: AnswerKey) -> str:
    language = outcome.language
    graded_id = select_data_variant("gradescope.graded", is_perturbed=answer_key.is_perturbed)
    lines = [translate_message(language, graded_id, file=outcome.file_name)]
    if outcome.is_provisional:
        lines.append(translate_message(language, "gradescope.provisional"))
    if outcome.ignored_file_names:
        lines.append(
            translate_message(language, "gradescope.ignored-files", files=", ".join(outcome.ignored_file_names))
        )
    if outcome.practice_result:
        lines += [event.message.render_text(language) for event in outcome.practice_result.events]
    if outcome.result.passed_locally:
        answer_names = ", ".join(outcome.result.passed_locally)
        lines.append(translate_message(language, "gradescope.passed-locally", names=answer_names))
    for question_name, question in answer_key.questions.items():
        if question.free_response_name:
            label = _format_question_label(question_name, language)
            lines.append(translate_message(language, "gradescope.written", question=label))
    return "\n".join(lines)


def _create_tests(outcome: Graded, answer_key: AnswerKey) -> list[TestJson]:
    practice_answers = outcome.practice_result.answers if outcome.practice_result else ()
    practice_by_name = {answer.name: answer for answer in practice_answers}
    tests = []
    for hidden in outcome.result.answers:
        practice = practice_by_name.get(hidden.name)
        spec = answer_key.answers[hidden.name]
        if spec.options:
            tests += _create_choice_tests(hidden, practice, outcome.language)
        elif answer_key.has_undisclosed_points(hidden.name):
            tests.append(_create_test(hidden, outcome.language, "after_published"))
        else:
            tests += _create_computed_tests(hidden, practice, outcome.language, is_perturbed=answer_key.is_perturbed)
    return tests


def _create_choice_tests(hidden: AnswerResult, practice: AnswerResult | None, language: str) -> list[TestJson]:
    """Show at once which option was recorded, and only after publication whether it is correct."""
    scored_test = _create_test(hidden, language, "after_published")
    return [_create_test(practice, language, "visible", is_scored=False), scored_test] if practice else [scored_test]


def _create_computed_tests(
    hidden: AnswerResult, practice: AnswerResult | None, language: str, *, is_perturbed: bool
) -> list[TestJson]:
    """Show the points of `hidden` at once, with the feedback of `practice` if that earned the same points."""
    if practice and (practice.points, practice.has_passed) == (hidden.points, hidden.has_passed):
        return [_create_test(hidden, language, "visible", output=practice.render_text(language))]
    passes_only_practice = practice and practice.has_passed
    advice_id = select_data_variant("gradescope.only-practice", is_perturbed=is_perturbed)
    advice = translate_message(language, advice_id) if passes_only_practice else ""
    return [
        _create_test(hidden, language, "visible", output=advice),
        _create_test(hidden, language, "after_published", is_scored=False),
    ]


def _create_test(
    answer: AnswerResult,
    language: str,
    visibility: Literal["visible", "after_published"],
    *,
    output: str | None = None,
    is_scored: bool = True,
) -> TestJson:
    """Return a test for `answer`. `output` defaults to its feedback. Unless `is_scored`, it is worth 0 of 0 points."""
    return {
        "name": f"{_format_question_label(answer.question, language)}, {answer.name}",
        "score": answer.points if is_scored else 0,
        "max_score": answer.max_points if is_scored else 0,
        "status": "passed" if answer.has_passed else "failed",
        "output": answer.render_text(language) if output is None else output,
        "visibility": visibility,
    }


def _format_question_label(question_name: str, language: str) -> str:
    return translate_message(language, "page.question", number=question_name.removeprefix("q"))
