"""The only module on the instructor's side that relies on otter's internals."""

import pickle
import sys
import threading
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from autograder import labkit
from autograder.autograde.result import AutogradeResult
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.checks.otter_tests import SESSION_VARIABLE
from autograder.labkit.checks.result import CheckResult
from autograder.labkit.execution.protocol import RunnerError

_TEST_FILE_LOCK = threading.Lock()  # A cached test file object holds the results of its last run.


class AnswerPoints(NamedTuple):
    """The points of the passed test cases of one answer, and of all its cases."""

    earned: float
    maximum: float


class _CaseResult(NamedTuple):
    passed: bool
    points: float
    message: str


class _PrecomputedResults:
    """A `ResultProvider` that gives the test cases existing `results`, and records which ones they request."""

    def __init__(self, results: Mapping[str, CheckResult]) -> None:
        self.results = results
        self.requested_names: set[str] = set()

    def check_answer(self, name: str, namespace: Mapping[str, Any]) -> CheckResult:
        self.requested_names.add(name)
        return self.results[name]

    def render_result(self, result: CheckResult) -> list[str]:
        return [result.status]  # Only the points are read from otter.


def run_test_files(
    tests: Mapping[str, str], answer_key: AnswerKey, results: Mapping[str, CheckResult]
) -> dict[str, AnswerPoints]:
    """Return the points that the test files `tests`, by question, award for the `results` of each answer.

    Raises RunnerError if a test fails before it asks for its result: otter counts any exception as a failed case,
    even one that is not the student's fault.
    """
    provider = _PrecomputedResults(results)
    points_by_name: dict[str, AnswerPoints] = {}
    for question in answer_key.questions:
        if question not in tests:
            continue
        specs = {name: answer_key.answers[name] for name in answer_key.get_answer_names(question)}
        points_by_name |= dict.fromkeys(specs, AnswerPoints(0, 0))
        # An answer that is worth points has one such case, and one more for each of its tiers.
        case_names = [name for name, spec in specs.items() if spec.points for _ in range(1 + len(spec.tiers))]
        cases_by_name: dict[str, list[_CaseResult]] = {}
        for name, case in zip(case_names, _run_test_file(tests[question], provider), strict=True):
            cases_by_name.setdefault(name, []).append(case)
        for name, cases in cases_by_name.items():
            if name not in provider.requested_names:
                raise RunnerError(f"the test of {name} broke: {cases[0].message}")
            earned_points = sum(case.points for case in cases if case.passed)
            if specs[name].probe:  # Its partial credit is any number, which no otter case can award.
                earned_points = max(earned_points, results[name].partial_points)
            points_by_name[name] = AnswerPoints(earned_points, sum(case.points for case in cases))
    return points_by_name


def _run_test_file(source: str, provider: _PrecomputedResults) -> list[_CaseResult]:
    """Run the test file `source`, and return the result of each case that is worth points."""
    with _TEST_FILE_LOCK:
        test_file = _load_test_file(source)
        test_file.run({SESSION_VARIABLE: provider})
        return [
            _CaseResult(result.passed, result.test_case.points, result.message)
            for result in test_file.test_case_results
            if result.test_case.points
        ]


@cache
def _load_test_file(source: str) -> Any:
    from otter.test_files.exception_test import ExceptionTestFile

    sys.modules.setdefault("labkit", labkit)  # Test files import it under the name that it has on a student's machine.
    return ExceptionTestFile.from_string(source)


def serialize_otter_results(outcome: AutogradeResult | str, language: str) -> bytes:
    """Return the pickle that `otter grade` loads. It refers to no class of this package.

    `outcome` is the result, whose messages are rendered in `language`, or the reason why there is none.
    """
    from otter.test_files import ExceptionTestFile, GradingResults, TestCase, TestCaseResult

    if isinstance(outcome, str):
        return pickle.dumps(GradingResults.without_results(Exception(outcome)))
    test_files: dict[str, Any] = {}
    for answer in outcome.answers:
        question = answer.question
        test_file = test_files.setdefault(
            question, ExceptionTestFile(question, f"tests/{question}.py", [], all_or_nothing=False)
        )
        # An otter case passes or fails as a whole, so partial credit takes two.
        if 0 < answer.points < answer.max_points:
            lost_points = answer.max_points - answer.points
            cases = [(answer.name, lost_points, False), (f"{answer.name} (tier)", answer.points, True)]
        else:
            cases = [(answer.name, answer.max_points, answer.has_passed)]
        for case_name, points, passed in cases:
            case = TestCase(case_name, "", False, points, None, None)
            test_file.test_cases.append(case)
            test_file.test_case_results.append(TestCaseResult(case, answer.render_text(language), passed))
    return pickle.dumps(GradingResults(list(test_files.values())))
