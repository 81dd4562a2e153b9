"""Set the expected values of random answers, and verify that each tolerance separates correct code from mistakes."""

import itertools
from dataclasses import dataclass, field, replace

from autograder.build.pass_rates import compute_mean_value, estimate_failure_rate, estimate_pass_rate
from autograder.build.replicates import collect_replicates
from autograder.course.lesson import Answer, Lesson, Mistake, UnsuitableDataError
from autograder.labkit.checks.answer_key import AnswerSpec
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.execution.data_files import DataFiles
from autograder.sandbox.runner import SandboxRunner

SOLUTION_REPLICATE_COUNT = 40
MISTAKE_REPLICATE_COUNT = 16
MAX_SOLUTION_FAILURE_RATE = 0.001
MAX_MISTAKE_PASS_RATE = 0.05


def find_intervals(lesson: Lesson, answer: Answer, value: NormalizedValue) -> list[tuple[int, int]]:
    """Return the item indexes in `value` of the limits of each interval that `answer` declares."""
    if not answer.interval:
        return []
    if answer.interval is True:
        if not len(value.numbers) == len(value.items) == 2:
            raise lesson.create_error(
                answer.line_number, f"interval=True needs {answer.name} to be two numbers; else give two labels"
            )
        return [(0, 1)]
    for axis, labels in enumerate(value.labels):
        if labels and set(answer.interval) <= set(labels):
            coordinates = list(itertools.product(*map(range, value.shape)))
            lower_indexes, upper_indexes = (
                [index for index, coordinate in enumerate(coordinates) if labels[coordinate[axis]] == label]
                for label in answer.interval
            )
            return list(zip(lower_indexes, upper_indexes, strict=True))
    raise lesson.create_error(answer.line_number, f"{answer.name} lacks the labels of interval={answer.interval}")


@dataclass
class ToleranceValidator:
    """Measure the answers of `lesson` that have a tolerance, on the data `files`."""

    lesson: Lesson
    files: DataFiles
    runner: SandboxRunner
    measured_names: set[str] = field(default_factory=set)  # The answers that varied between the solution's reruns.

    def calibrate_answers(self, answers: dict[str, AnswerSpec]) -> dict[str, AnswerSpec]:
        """Return `answers` with the mean of many runs as each random answer's value.

        Raises UnsuitableDataError if correct code would fail too often.
        """
        replicates = collect_replicates(self.lesson, self.files, self.runner, SOLUTION_REPLICATE_COUNT)
        self.measured_names = {name for name, values in replicates.items() if len(set(map(repr, values))) > 1}
        calibrated = dict(answers)
        for answer in (answer for answer in self.lesson.answers if answer.name in self.measured_names):
            expected, values = answers[answer.name], replicates[answer.name]
            expected = replace(expected, value=compute_mean_value([expected.value, *values]))
            if (rate := estimate_failure_rate(values, expected)) > MAX_SOLUTION_FAILURE_RATE:
                message = (
                    f"with tolerance={answer.tolerance}, correct code fails {answer.name} with about {rate:.2%} of "
                    f"seeds, and at most {MAX_SOLUTION_FAILURE_RATE:.1%} is allowed. Raise the tolerance or ask for "
                    "more draws. A seed that students must use belongs in a given cell"
                )
                raise UnsuitableDataError(self.lesson.master, answer.line_number, message)
            calibrated[answer.name] = expected
        return calibrated

    def calibrate_mistake(
        self, mistake: Mistake, values: dict[str, NormalizedValue], answers: dict[str, AnswerSpec]
    ) -> dict[str, NormalizedValue]:
        """Return `values`, from one run of `mistake`, with the mean of many runs for each random answer.

        Raises UnsuitableDataError if the mistake would keep all its points too often.
        """
        names = self._find_affected_names(mistake, values, answers)
        if not names:
            return values
        replicates = collect_replicates(self.lesson, self.files, self.runner, MISTAKE_REPLICATE_COUNT, mistake)
        means = {name: compute_mean_value(replicates[name]) for name in self.measured_names}
        changed_names = (
            name for name in names if not answers[name].comparison.matches_value(means[name], answers[name].value)
        )
        name = next(changed_names, None)  # The answer in which the mistake is penalized.
        if name and (rate := estimate_pass_rate(replicates[name], answers[name])) > MAX_MISTAKE_PASS_RATE:
            message = (
                f"with tolerance={answers[name].tolerance}, the mistake {mistake.name!r} passes {name} with about "
                f"{rate:.0%} of seeds, and at most {MAX_MISTAKE_PASS_RATE:.0%} is allowed. Lower the tolerance, "
                "or declare an interval's limits with interval="
            )
            raise UnsuitableDataError(self.lesson.master, mistake.line_number, message)
        return values | means

    def _find_affected_names(
        self, mistake: Mistake, values: dict[str, NormalizedValue], answers: dict[str, AnswerSpec]
    ) -> list[str]:
        """Return the random answers from the question of `mistake` up to the first exact answer that it changes."""
        names = []
        later_names = itertools.dropwhile(lambda name: answers[name].question != mistake.question_name, answers)
        for name in later_names:
            if name in self.measured_names:
                names.append(name)
            elif not answers[name].comparison.matches_value(values[name], answers[name].value):
                break
        return names
