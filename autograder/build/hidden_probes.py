"""Remove hidden tests and hidden inputs from the answer keys that students get."""

from collections.abc import Mapping
from dataclasses import replace

from autograder.build.probe_verification import describe_failure
from autograder.build.solution_execution import submit_public_parts, wait_for_values
from autograder.course.lesson import Lesson
from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec, KnownMistake
from autograder.labkit.checks.function_results import select_calls
from autograder.labkit.checks.probes import FunctionProbe
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.execution.data_files import DataFiles
from autograder.sandbox.runner import SandboxRunner


def compute_student_values(
    lesson: Lesson, specs: Mapping[str, AnswerSpec], files: DataFiles, runner: SandboxRunner
) -> dict[str, NormalizedValue]:
    """Return `AnswerKey.student_values`, from the solution without the hidden parts of probes and `grader_data`.

    The value is blank for a public part that the solution then fails, which is an error unless the lesson is lenient.
    """
    probes = [spec.probe for spec in specs.values() if spec.probe]
    grader_names = {file.name for file in lesson.data_files if file.is_grader_only}
    if not (grader_names or any(probe.has_hidden_part for probe in probes)):
        return {}
    student_files = {name: content for name, content in files.items() if name not in grader_names}
    future = submit_public_parts(lesson, student_files, runner)
    values = wait_for_values(lesson, future, "the solution without the hidden tests and grader_data")
    student_values = {}
    for answer in lesson.answers:
        if answer.name not in values:
            continue
        spec, value = specs[answer.name], values[answer.name]
        if answer.probe and (failure := describe_failure(answer, value)):
            message = f"without the hidden tests and grader_data, the solution fails {answer.name}: {failure}"
            lesson.report_problem(answer.line_number, message)
            student_values[answer.name] = NormalizedValue()
        elif answer.probe:  # With a tolerance, the expected value is the mean of many runs.
            student_values[answer.name] = _select_same_calls(spec.value, value) if spec.tolerance else value
        elif not spec.is_approximate and not spec.options and not spec.comparison.matches_value(value, spec.value):
            student_values[answer.name] = value
    return student_values


def remove_hidden_probes(answer_key: AnswerKey) -> AnswerKey:
    """Return `answer_key` with only the public part of each probe. An answer that has none is left out."""
    answers = {
        name: public_spec
        for name, spec in answer_key.answers.items()
        if (public_spec := _create_public_spec(spec, answer_key.student_values.get(name)))
    }
    questions = {
        question_name: replace(
            question,
            withheld_points={
                name: answer_key.answers[name].points
                for name in answer_key.get_answer_names(question_name)
                if name not in answers
            },
        )
        for question_name, question in answer_key.questions.items()
    }
    mistakes = {
        name: public_mistake
        for name, mistake in answer_key.mistakes.items()
        if (public_mistake := _create_public_mistake(mistake, answers))
    }
    return replace(answer_key, questions=questions, answers=answers, mistakes=mistakes, student_values={})


def _create_public_spec(spec: AnswerSpec, student_value: NormalizedValue | None) -> AnswerSpec | None:
    if spec.probe is None:
        return replace(spec, value=student_value or spec.value)
    public_probe = spec.probe.get_public_part()
    if public_probe is None or (student_value and student_value.is_blank):
        return None
    has_withheld_part = spec.probe.has_hidden_part
    assert student_value or not has_withheld_part
    # `public_value` is from a run with the hidden tests, so even that of a public test may show them.
    value = student_value or spec.value
    return replace(spec, value=value, public_value=None, probe=public_probe, has_withheld_part=has_withheld_part)


def _create_public_mistake(mistake: KnownMistake, answers: Mapping[str, AnswerSpec]) -> KnownMistake | None:
    """Return `mistake` as it shows in the public `answers`, or None if it does not show in the one that it costs."""
    values = {}
    for name, value in mistake.values.items():
        spec = answers.get(name)
        if spec and isinstance(spec.probe, FunctionProbe):
            public_value = _select_same_calls(value, spec.value)
            if not spec.comparison.matches_value(public_value, spec.value):
                values[name] = public_value
        elif spec:
            values[name] = value
    return replace(mistake, values=values) if mistake.penalized_answer in values else None


def _select_same_calls(value: NormalizedValue, public_value: NormalizedValue) -> NormalizedValue:
    """Return the first calls of the function answer `value`, as many as `public_value` has."""
    return select_calls(value, range(public_value.parts[-1].call_index + 1))
