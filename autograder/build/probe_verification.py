"""Verify what the solution gives in test cases and function answers, before that becomes the expectation."""

import re
import time
from collections.abc import Mapping
from dataclasses import replace

from autograder.build.solution_execution import submit_solution, wait_for_values
from autograder.course.error_collector import ErrorCollector
from autograder.course.lesson import Answer, AuthorError, Lesson, Problem, UnsuitableDataError
from autograder.labkit.checks.probe_execution import FAILED_OUTCOME
from autograder.labkit.checks.probe_report import MAX_OUTPUT_LENGTH, ProbeReport
from autograder.labkit.checks.probes import CaseProbe, FunctionProbe
from autograder.labkit.checks.values import MAX_ITEM_COUNT, NormalizedValue
from autograder.labkit.execution.data_files import DataFiles
from autograder.sandbox.runner import SandboxRunner

ADDRESS_PATTERN = re.compile(r" at 0x[0-9a-fA-F]{6,}")  # Forked workers may give the same address twice.
CLOCK_PATTERN = re.compile(r"\d:\d\d:\d\d|\b\d{10}\b|datetime\(")  # A time that may be the same within one second.
NUMPY_SCALAR_PATTERN = re.compile(r"np\.(?:(True|False)_|(?:u?int|float|complex|str_)\d*\(([^()]*)\))")
MAX_QUOTED_LENGTH = 500
PERTURBATION_ADVICE = (
    "It passes on the students' data, so it probably holds a typed value. Display the value and let the build record "
    "it, replace the test by answer(...), or set lesson(perturb=False)"
)

Values = Mapping[str, NormalizedValue]


def verify_probes(
    lesson: Lesson, values: Values, files: DataFiles, runner: SandboxRunner, public_values: Values | None
) -> None:
    """Raise AuthorError unless the solution's `values` on `files` can be the expected values of all probes.

    If `files` are perturbed, `public_values` are those on the students' data, and a failure is an UnsuitableDataError.
    """
    answers = [answer for answer in lesson.answers if answer.probe]
    if not answers:
        return
    _raise_failures(lesson, public_values or values)
    errors = ErrorCollector()
    if public_values:
        for answer in answers:
            value, public_value = values[answer.name], public_values[answer.name]
            if failure := describe_failure(answer, value) or _describe_lost_truth(value, public_value):
                advice = f". {PERTURBATION_ADVICE}" if isinstance(answer.probe, CaseProbe) else ""
                message = f"on the perturbed data, the solution fails {answer.name}: {failure}{advice}"
                errors.add_error(UnsuitableDataError(lesson.master, answer.line_number, message))
    else:
        is_shipped = files == lesson.load_shipped_data().files
        second_values = _rerun_solution(lesson, values, files, runner)
        for answer in answers:
            with errors.catch_errors():
                _verify_reproducibility(lesson, answer, values[answer.name], second_values[answer.name])
                if is_shipped:
                    output = _get_report(values[answer.name]).output
                    _verify_saved_output(lesson, answer, output)
                    _warn_of_false_output(lesson, answer, output)
    errors.raise_errors()


def describe_failure(answer: Answer, value: NormalizedValue) -> str:
    """Return why the solution's `value` shows that it fails the probe of `answer`, or ""."""
    report = _get_report(value)
    if report.stop_reason:
        return f"it was stopped ({report.stop_reason})"
    if report.error:
        return f"it raises {report.error}"
    if report.wrote_to_stderr:
        return "it writes to stderr, which fails a test with shared=True"
    if isinstance(answer.probe, FunctionProbe):
        return _describe_unusable_results(value)
    if value.is_blank or FAILED_OUTCOME in value.items:
        return "it raises an exception"
    return f"it earns {value.numbers[0]:g} of {answer.points:g} points" if value.numbers else ""


def remove_hidden_output(answer: Answer, value: NormalizedValue) -> NormalizedValue:
    """Return the solution's `value` with only that part of its report which students may read."""
    if isinstance(answer.probe, CaseProbe) and answer.probe.has_hidden_part:
        return replace(value, report=None)
    return value


def _get_report(value: NormalizedValue) -> ProbeReport:
    return value.report or ProbeReport()


def _raise_failures(lesson: Lesson, values: Values) -> None:
    errors = ErrorCollector()
    for answer in lesson.answers:
        if answer.probe and (failure := describe_failure(answer, values[answer.name])):
            line_offset = max(_get_report(values[answer.name]).error_line_number - 1, 0)
            message = f"the solution fails {answer.name}: {failure}"
            errors.add_error(AuthorError(lesson.master, answer.line_number + line_offset, message))
    errors.raise_errors()


def _describe_unusable_results(value: NormalizedValue) -> str:
    """Return why the results of a function in `value` cannot be compared, or ""."""
    for part in value.parts:
        if part.unsupported_type:
            return (
                f"call {part.call_index + 1} returns a {part.unsupported_type}, but a result must be a number, text, "
                "a truth value, None, or a container or table of these. Use a test cell for other objects"
            )
    has_large_part = any(part.shape and all(part.shape) and not part.item_count for part in value.parts)
    if has_large_part or (not value.parts and any(value.shape)):
        return f"its results have more than {MAX_ITEM_COUNT} entries"
    if not value.parts:
        return "its list of inputs is empty"
    return "it returns None for every input, as a blank function does" if value.is_blank else ""


def _describe_lost_truth(value: NormalizedValue, public_value: NormalizedValue) -> str:
    """Describe a line of output that is `True` in `public_value` and `False` in `value`, or return ""."""
    line_pairs = zip(*(_get_report(each).output.split("\n") for each in (public_value, value)), strict=False)
    return "it gives False instead of True" if ("True", "False") in line_pairs else ""


def _rerun_solution(lesson: Lesson, values: Values, files: DataFiles, runner: SandboxRunner) -> Values:
    """Return the values of a second execution, after a second if an output in `values` may show the clock."""
    if any(CLOCK_PATTERN.search(_get_report(value).output) for value in values.values()):
        time.sleep(1)
    return wait_for_values(lesson, submit_solution(lesson, files, runner))


def _verify_reproducibility(lesson: Lesson, answer: Answer, value: NormalizedValue, second: NormalizedValue) -> None:
    """Raise AuthorError if the `second` run of the solution does not reproduce the output in `value`."""
    if not isinstance(answer.probe, CaseProbe):
        return
    output = _get_report(value).output
    advice = "Display only reproducible values, or set compare_output=False"
    if address := ADDRESS_PATTERN.search(output):
        message = f"the output of {answer.name} has a memory address ({address[0].strip()}). {advice}"
        raise lesson.create_error(answer.line_number, message)
    if value.items != second.items:
        second_output = describe_failure(answer, second) or _get_report(second).output
        outputs = f"{_quote_output('first run', output)}{_quote_output('second run', second_output)}"
        raise lesson.create_error(answer.line_number, f"{answer.name} differs between two runs. {advice}{outputs}")


def _verify_saved_output(lesson: Lesson, answer: Answer, output: str) -> None:
    """Raise AuthorError if master.ipynb holds another output for the test `answer` than the solution's `output`.

    Jupyter wraps long values and displays only a cell's last expression, so the saved output may be the last lines.
    """
    if answer.saved_output is None:
        return
    saved_text = _remove_whitespace(NUMPY_SCALAR_PATTERN.sub(lambda match: match[1] or match[2], answer.saved_output))
    if len(output) >= MAX_OUTPUT_LENGTH:  # The report has only its start.
        is_equal = saved_text.startswith(_remove_whitespace(output))
    else:
        lines = output.split("\n")
        is_equal = any(_remove_whitespace("".join(lines[index:])) == saved_text for index in range(len(lines)))
    if not is_equal:
        message = (
            f"the solution does not give the saved output of {answer.name}. Fix the solution, or run the cell and save"
            f"{_quote_output('saved', answer.saved_output)}{_quote_output('the solution gives', output)}"
        )
        raise lesson.create_error(answer.line_number, message)


def _warn_of_false_output(lesson: Lesson, answer: Answer, output: str) -> None:
    """Record a warning if the solution's `output` has a line `False` that no saved output of `answer` confirms."""
    if answer.saved_output is None and "False" in output.split("\n"):
        message = (
            f"the solution displays False in {answer.name}, so a submission that gives True fails. "
            "Fix the solution or the test, or write `assert not ...` if False is correct"
        )
        lesson.warnings.add(Problem(answer.line_number, message))


def _remove_whitespace(text: str) -> str:
    return "".join(text.split())


def _quote_output(label: str, output: str) -> str:
    return f"\n  {label}: " + (output.strip()[:MAX_QUOTED_LENGTH].replace("\n", "\n    ") or "(no output)")
