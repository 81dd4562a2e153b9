"""Verify that a sample of data separates the correct answers from hardcoded ones and from known mistakes."""

import re
from collections.abc import Collection
from dataclasses import replace

from autograder.course.lesson import Answer, Lesson, Mistake, UnsuitableDataError
from autograder.labkit.checks.answer_key import AnswerSpec, KnownMistake
from autograder.labkit.checks.comparison import RELATIVE_TOLERANCE
from autograder.labkit.checks.probes import CaseProbe
from autograder.labkit.checks.values import NormalizedValue

# Two values count as distinct only well beyond the tolerance, so that no grade depends on a rounding error.
MIN_RELATIVE_DIFFERENCE = 10 * RELATIVE_TOLERANCE
RMSE_MARGIN_FACTOR = 1.05


def verify_perturbation(
    lesson: Lesson, specs: dict[str, AnswerSpec], public_values: dict[str, NormalizedValue]
) -> None:
    """Raise UnsuitableDataError unless exactly the fixed answers in `specs` equal their `public_values`."""
    for answer in lesson.answers:
        if answer.probe:  # It may or may not depend on the data.
            continue
        spec, public_value = specs[answer.name], public_values[answer.name]
        if spec.fixed and not spec.comparison.matches_value(public_value, spec.value):
            message = f"{answer.name} counts as fixed, but it changes with the data"
            raise UnsuitableDataError(lesson.master, answer.line_number, message)
        if spec.tiers:  # Hardcoded predictions must not reach even the lowest tier.
            spec = replace(spec, max_rmse=spec.tiers[-1].max_error)
        if not spec.fixed and _is_within_margin(public_value, spec.value, spec):
            raise UnsuitableDataError(
                lesson.master, answer.line_number, _explain_unchanged_answer(lesson, answer, spec)
            )


def find_changed_values(values: dict[str, NormalizedValue], specs: dict[str, AnswerSpec]) -> dict[str, NormalizedValue]:
    """Return those of a mistake's `values` that differ from the correct ones in `specs`."""
    return {
        name: values[name]
        for name, spec in specs.items()
        # Many faults give a test case the same outcome, so that outcome identifies no mistake.
        if not isinstance(spec.probe, CaseProbe) and not spec.comparison.matches_value(values[name], spec.value)
    }


def create_known_mistake(
    lesson: Lesson,
    mistake: Mistake,
    values: dict[str, NormalizedValue],
    specs: dict[str, AnswerSpec],
    earlier_mistakes: dict[str, KnownMistake],
    averaged_names: Collection[str],
) -> KnownMistake:
    """Return the answer key's entry for `mistake`, which gave `values`.

    Raises UnsuitableDataError if the first answer that it changes could be confused with the correct value in `specs`
    or with one of `earlier_mistakes`. The answers `averaged_names` are random, and their values are means of many runs.
    """

    def create_error(reason: str) -> UnsuitableDataError:
        return UnsuitableDataError(lesson.master, mistake.line_number, f"the mistake {mistake.name!r} {reason}")

    changed_values = find_changed_values(values, specs)
    if not changed_values:
        raise create_error("cannot be told from the right answer")
    if any(specs[name].options for name in changed_values):
        message = "a wrong choice is explained by its option's `why`, not by a mistake"
        raise lesson.create_error(mistake.line_number, message)
    known_mistake = KnownMistake(mistake.message, changed_values)
    name = known_mistake.penalized_answer
    value, spec = changed_values[name], specs[name]
    if not replace(spec.comparison, target=None).matches_value(value, value):  # For example, it is NaN or unset.
        raise create_error(f"leaves no value in {name} to recognize it by")

    def is_confusable(other_value: NormalizedValue) -> bool:
        if name in averaged_names:  # Both values are means, so they need no margin for chance.
            return spec.comparison.matches_value(value, other_value)
        return _is_within_margin(value, other_value, spec)

    if is_confusable(spec.value):
        raise create_error(f"cannot be told from the right answer in {name}")
    for earlier_name, earlier_mistake in earlier_mistakes.items():
        if earlier_mistake.penalized_answer == name and is_confusable(earlier_mistake.values[name]):
            raise create_error(f"cannot be told from {earlier_name!r} in {name}")
    return known_mistake


def _is_within_margin(value: NormalizedValue, reference: NormalizedValue, spec: AnswerSpec) -> bool:
    """Return True if `value` matches `reference` when the limits of `spec` are widened by a safety margin.

    The tolerance is doubled, because each of two random or iterated results may be off by that much.
    """
    tolerance = max(MIN_RELATIVE_DIFFERENCE, 2 * spec.comparison.tolerance)
    widened_spec = replace(spec, tolerance=tolerance, max_rmse=RMSE_MARGIN_FACTOR * spec.max_rmse)
    return widened_spec.comparison.matches_value(value, reference)


def _explain_unchanged_answer(lesson: Lesson, answer: Answer, spec: AnswerSpec) -> str:
    """Return the error message for an `answer` that is not fixed, but has the same value on perturbed data."""
    advice = "define perturb(table, rng) in a recipe beside the table (see data/README.md)"
    if spec.is_approximate or spec.solver_tolerance:
        return (
            f"{answer.name} changes so little with the data that a typed answer would pass; to change it more, {advice}"
        )
    source = "\n".join(block.source for block in lesson.blocks if block.role in ("provided", "solution"))
    unperturbed_columns = [
        column
        for dataset in lesson.datasets
        for column in dataset.find_unperturbed_columns()
        if re.search(rf"\b{re.escape(column)}\b", source)
    ]
    if unperturbed_columns:
        return (
            f"{answer.name} does not change with the data, so a typed answer would pass. These columns were treated as "
            f"identifiers, dates or a balanced design, and not perturbed: {', '.join(unperturbed_columns)}. "
            f"If it depends on them, {advice}. Only what no data could change, such as a count of rows, is fixed"
        )
    return f"{answer.name} does not change with the data; if it cannot, declare it fixed=True"
