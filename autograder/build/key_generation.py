"""Build an answer key by executing the solution, and the solution with each known mistake."""

from concurrent.futures import Future
from dataclasses import replace

from autograder.build.answer_specs import create_answer_specs
from autograder.build.hidden_probes import compute_student_values, remove_hidden_probes
from autograder.build.lesson_runtime import get_runtime_settings
from autograder.build.mistake_execution import submit_mistakes
from autograder.build.probe_verification import remove_hidden_output, verify_probes
from autograder.build.separation import create_known_mistake, verify_perturbation
from autograder.build.solution_execution import submit_profile, submit_solution, wait_for_mistake, wait_for_values
from autograder.build.solver_tolerances import apply_solver_tolerances, choose_solver_tolerances
from autograder.build.tolerances import ToleranceValidator
from autograder.course.datasets import LessonData
from autograder.course.lesson import Lesson, Question
from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec, KnownMistake, QuestionSpec
from autograder.labkit.checks.copied_numbers import extract_numbers
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.execution.protocol import ExecutionResult
from autograder.sandbox.runner import SandboxRunner


def build_answer_key(
    lesson: Lesson,
    data: LessonData,
    runner: SandboxRunner,
    dataset_kind: DatasetKind = DatasetKind.PUBLIC,
    public_execution: Future[ExecutionResult] | None = None,
    solver_tolerances: dict[str, float] | None = None,
) -> AnswerKey:
    """Return the answer key of `lesson` on `data`. Raises UnsuitableDataError if the lesson does not work on them.

    For perturbed data, pass the solution's execution on the public data as `public_execution`. Each answer that is
    not fixed must then differ from its public value, which the key records in order to recognize hardcoded answers.
    Pass `solver_tolerances` if `choose_solver_tolerances` has been called already.
    """
    if solver_tolerances is None:
        solver_tolerances = choose_solver_tolerances(lesson, runner)
    validator = ToleranceValidator(lesson, data.files, runner)
    execution = submit_solution(lesson, data.files, runner)
    public_values = wait_for_values(lesson, public_execution) if public_execution else None
    verify_probes(lesson, wait_for_values(lesson, execution), data.files, runner, public_values)
    specs = validator.calibrate_answers(create_answer_specs(lesson, execution, data))
    specs = apply_solver_tolerances(lesson, specs, solver_tolerances)
    if public_values:
        verify_perturbation(lesson, specs, public_values)
        specs |= {
            answer.name: replace(
                specs[answer.name], public_value=remove_hidden_output(answer, public_values[answer.name])
            )
            for answer in lesson.answers
            if answer.probe or not specs[answer.name].fixed
        }
    questions = {question.name: _create_question_spec(question) for question in lesson.questions}
    answer_key = AnswerKey(
        lesson.id,
        lesson.languages[0],
        dataset_kind,
        questions,
        specs,
        {},
        starter_lines=lesson.starter_lines,
        given_numbers=_find_given_numbers(lesson),
        is_perturbed=lesson.is_perturbed,
        runtime=get_runtime_settings(lesson),
    )
    # Diagnosis never runs on hidden data.
    is_hidden = dataset_kind == DatasetKind.HIDDEN
    profile_future = None if is_hidden else submit_profile(lesson, answer_key, data.files, runner)
    mistake_futures = submit_mistakes(lesson, data.files, runner, execution.result())
    mistakes = _build_known_mistakes(lesson, mistake_futures, specs, validator)
    if profile_future:
        profiles = profile_future.result().profiles
        specs = {name: replace(spec, **vars(profiles[name])) for name, spec in specs.items()}
        _verify_steps(lesson, specs)
    student_values = {} if is_hidden else compute_student_values(lesson, specs, data.files, runner)
    return replace(answer_key, answers=specs, mistakes=mistakes, student_values=student_values)


def remove_correct_options(answer_key: AnswerKey) -> AnswerKey:
    """Return `answer_key` without the correct option of any choice, and without the options' explanations."""
    redacted_choices = {
        name: replace(spec, value=NormalizedValue(), options={letter: {} for letter in spec.options})
        for name, spec in answer_key.answers.items()
        if spec.options
    }
    return replace(answer_key, answers=answer_key.answers | redacted_choices)


def create_student_key(answer_key: AnswerKey, language: str) -> AnswerKey:
    """Return `answer_key` as students get it: without correct options and hidden tests, and in `language` only."""
    answer_key = remove_hidden_probes(answer_key)
    questions = {
        name: replace(
            question,
            title={language: question.title[language]},
            step_descriptions=tuple({language: description[language]} for description in question.step_descriptions),
        )
        for name, question in answer_key.questions.items()
    }
    mistakes = {
        name: replace(mistake, message={language: mistake.message[language]})
        for name, mistake in answer_key.mistakes.items()
    }
    # The hash of a short value can be reversed, and the variable behind a public test may be that of a hidden one.
    probes = {
        name: replace(spec, intermediate_value_hashes=[]) for name, spec in answer_key.answers.items() if spec.probe
    }
    answer_key = replace(answer_key, answers=answer_key.answers | probes)
    return replace(remove_correct_options(answer_key), language=language, questions=questions, mistakes=mistakes)


def _find_given_numbers(lesson: Lesson) -> list[float]:
    """Return the numbers that students are given in the prose, prompts, hints and starter code of `lesson`."""
    texts = [block.text for block in lesson.blocks if block.role in ("prose", "prompt")]
    texts += [question.hint for question in lesson.questions]
    return extract_numbers([*lesson.starter_lines, *(translation for text in texts for translation in text.values())])


def _create_question_spec(question: Question) -> QuestionSpec:
    free_response_name = question.free_response.name if question.free_response else ""
    step_descriptions = tuple(step.description for step in question.steps)
    includes_code = bool(question.free_response and question.free_response.includes_code)
    return QuestionSpec(
        question.title,
        question.points,
        free_response_name,
        step_descriptions,
        tuple(question.aliases),
        includes_code=includes_code,
        all_or_nothing=question.all_or_nothing,
    )


def _verify_steps(lesson: Lesson, specs: dict[str, AnswerSpec]) -> None:
    """Raise AuthorError for a step of `lesson` that is in the profile of none of its question's `specs`."""
    for question in lesson.questions:
        observed_indexes = {step.index for answer in question.answers for step in specs[answer.name].steps}
        for index, step in enumerate(question.steps):
            if index not in observed_indexes:
                message = (
                    f"no value of {step.fragment!r} was observed on the way to an answer of this question; a step is "
                    "a variable, call, attribute, subscript or arithmetic that gives numbers, text or a fitted model"
                )
                raise lesson.create_error(step.line_number, message)


def _build_known_mistakes(
    lesson: Lesson,
    futures: list[Future[ExecutionResult]],
    specs: dict[str, AnswerSpec],
    validator: ToleranceValidator,
) -> dict[str, KnownMistake]:
    """Return the key's entries by mistake name. `futures` has the execution of each mistake of `lesson`."""
    known_mistakes: dict[str, KnownMistake] = {}
    try:
        for mistake, future in zip(lesson.mistakes, futures, strict=True):
            values = wait_for_mistake(lesson, future, mistake)
            values = validator.calibrate_mistake(mistake, values, specs)
            known_mistakes[mistake.name] = create_known_mistake(
                lesson, mistake, values, specs, known_mistakes, validator.measured_names
            )
    finally:
        for future in futures:  # After an error, the remaining executions are of no use.
            future.cancel()
    return known_mistakes
