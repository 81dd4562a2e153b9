"""Turn the values that a lesson's solution computed into an `AnswerSpec` for each answer."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace

from autograder.build.probe_verification import remove_hidden_output
from autograder.build.solution_execution import get_conclusion_variable_name, get_scale_variable_name, wait_for_values
from autograder.build.tolerances import find_intervals
from autograder.course.datasets import LessonData
from autograder.course.error_collector import ErrorCollector
from autograder.course.lesson import Answer, Lesson, Question, UnsuitableDataError
from autograder.labkit.checks.answer_key import AnswerSpec, Tier
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.execution.protocol import ExecutionResult

MAX_ANSWER_ITEM_COUNT = 2_000
ROUNDING_SCALE = 1e-7  # With the relative tolerance, a function's result is zero below about 1e-13 of its largest one.


def create_answer_specs(lesson: Lesson, solution: Future[ExecutionResult], data: LessonData) -> dict[str, AnswerSpec]:
    """Return each answer's spec by name. `solution` is the result of `submit_solution` on `data.files`.

    Raises UnsuitableDataError if a conclusion does not hold, and AuthorError if a value cannot be an answer.
    """
    values = wait_for_values(lesson, solution)
    errors = ErrorCollector()
    specs = {}
    for question in lesson.questions:
        for error in _find_false_conclusions(lesson, question, values):
            errors.add_error(error)
        for answer in question.answers:
            with errors.catch_errors():
                spec = _create_answer_spec(lesson, question, answer, values)
                if answer.max_rmse_multiple:
                    spec = _add_prediction_target(lesson, answer, spec, data.withheld_responses)
                specs[answer.name] = spec
    errors.raise_errors()
    return specs


def _find_false_conclusions(
    lesson: Lesson, question: Question, values: dict[str, NormalizedValue]
) -> Iterator[UnsuitableDataError]:
    """Yield an error for each conclusion of `question` whose expression did not evaluate to True in `values`."""
    for index, conclusion in enumerate(question.conclusions):
        if values[get_conclusion_variable_name(question, index)].items != (True,):
            message = f"the conclusion {conclusion.claim!r} does not hold"
            yield UnsuitableDataError(lesson.master, conclusion.line_number, message)


def _create_answer_spec(
    lesson: Lesson, question: Question, answer: Answer, values: dict[str, NormalizedValue]
) -> AnswerSpec:
    value = remove_hidden_output(answer, values[answer.name])
    if not answer.probe:  # `verify_probes` validates the others.
        _validate_value(lesson, answer, value)
    scale_numbers = (
        values[get_scale_variable_name(answer)].numbers if answer.scale else [_get_default_scale(answer, value)]
    )
    if len(scale_numbers) != 1:
        raise lesson.create_error(answer.line_number, f"scale={answer.scale!r} must give one number")
    return AnswerSpec(
        question.name,
        answer.points,
        value,
        fixed=answer.fixed or not value.numbers or not lesson.is_perturbed,
        scale=abs(scale_numbers[0]),
        ordered=answer.ordered,
        options={letter: option.explanation for letter, option in answer.options.items()},
        tolerance=answer.tolerance,
        allows_nan=answer.allows_nan,
        intervals=find_intervals(lesson, answer, value),
        probe=answer.probe,
        success_message=answer.success_message,
        failure_message=answer.failure_message,
    )


def _get_default_scale(answer: Answer, value: NormalizedValue) -> float:
    """Return a scale at which a function's rounding errors count as zero. It is a power of ten, as students see it."""
    magnitude = max((abs(number) for number in value.numbers if math.isfinite(number)), default=0.0)
    return 10.0 ** math.ceil(math.log10(magnitude)) * ROUNDING_SCALE if answer.probe and magnitude else 0.0


def _validate_value(lesson: Lesson, answer: Answer, value: NormalizedValue) -> None:
    """Raise AuthorError unless the solution's `value` can serve as the expected value of `answer`."""
    if value.unsupported_type or not 0 < len(value.items) <= MAX_ANSWER_ITEM_COUNT:
        supported_types = f"a number, text, a truth value or up to {MAX_ANSWER_ITEM_COUNT} of these"
        raise lesson.create_error(answer.line_number, f"the solution must set {answer.name} to {supported_types}")
    required_numbers = [number for number in value.numbers if not (answer.allows_nan and math.isnan(number))]
    is_all_nan = value.numbers and not required_numbers
    if None in value.items or is_all_nan or not all(map(math.isfinite, required_numbers)):
        message = f"the solution leaves {answer.name} unset, or with NaN or inf in it"
        if value.shape and not answer.allows_nan:
            message += "; if NaN is right in some entries, declare it gaps=True"
        raise lesson.create_error(answer.line_number, message)
    if answer.options and (value.shape or value.items[0] not in answer.options):
        message = f"the solution must set {answer.name} to one of {list(answer.options)}"
        raise lesson.create_error(answer.line_number, message)


def _add_prediction_target(
    lesson: Lesson, answer: Answer, spec: AnswerSpec, withheld_responses: Sequence[float]
) -> AnswerSpec:
    """Return `spec` with `withheld_responses`, and with RMSE limits relative to the solution's own RMSE."""
    if sum(dataset.has_withheld_responses for dataset in lesson.datasets) != 1:
        message = "predictions need exactly one table whose recipe sets WITHHELD, and perturb=False reads no recipe"
        raise lesson.create_error(answer.line_number, message)
    if spec.value.shape != (len(withheld_responses),) or spec.fixed:
        message = f"{answer.name} must hold {len(withheld_responses)} numbers, one for each withheld row"
        raise lesson.create_error(answer.line_number, message)
    spec = replace(spec, responses=list(withheld_responses))
    solution_rmse = spec.comparison.compute_rmse(spec.value)
    tiers = [Tier(multiple * solution_rmse, points) for multiple, points in answer.partial_credit.items()]
    return replace(spec, max_rmse=answer.max_rmse_multiple * solution_rmse, tiers=tiers)
