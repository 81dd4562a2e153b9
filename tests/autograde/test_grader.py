"""A failure of the grader is reported as such, and never costs the student points."""

from dataclasses import replace

import pytest

from autograder.labkit.execution.protocol import RunnerError
from tests.support import TINY_COURSE

LESSON = TINY_COURSE.get_lesson("line")


def test_broken_test_file_raises_runner_error(harness):
    spec = harness.get_spec(LESSON)
    tests = spec.tests | {"q2": spec.tests["q2"].replace("import judge", "import no_such_function")}
    with pytest.raises(RunnerError, match="the test of noise broke"):
        harness.grade_notebook(
            LESSON, harness.get_notebook_factory(LESSON).fill_notebook(), spec=replace(spec, tests=tests)
        )


def test_checker_bug_raises_runner_error(harness, monkeypatch):
    notebook, spec = harness.get_notebook_factory(LESSON).fill_notebook(), harness.get_spec(LESSON)
    monkeypatch.setattr("autograder.autograde.scoring.describe_result", lambda *arguments: 1 / 0)
    with pytest.raises(RunnerError, match="ZeroDivisionError"):
        harness.grade_notebook(LESSON, notebook, spec=spec)
