"""Running the known mistakes of a lesson in one worker."""

from unittest.mock import Mock

import pytest

from autograder.build.mistake_execution import submit_mistakes
from autograder.build.solution_execution import submit_solution
from tests.own_course import create_course
from tests.support import COURSE

MASTER = """# %% tags=["lesson"]
lesson(title="Sum", data=["values.csv"])

# %%
import os, random, numpy as np
{starter}

# %% [markdown] tags=["question"]
# ### Total

# %%
# BEGIN SOLUTION
total = base + 10
# END SOLUTION

# %% tags=["checks"]
answer("total", points=1)
mistake("low", replace="10", by="9", say="Too low.")
mistake("high", replace="10", by="11", say="Too high.")
mistake("negative", replace="+", by="-", say="The sign is wrong.")
"""


def run_mistakes(lesson, runner):
    """Return the number of requests of `submit_mistakes`, and assert that separate workers give the same answers."""
    files = lesson.load_shipped_data().files
    solution = submit_solution(lesson, files, runner).result()
    counting_runner = Mock(wraps=runner)
    futures = submit_mistakes(lesson, files, counting_runner, solution)
    expected = [submit_solution(lesson, files, runner, mistake).result().answers for mistake in lesson.mistakes]
    assert repr([future.result().answers for future in futures]) == repr(expected)
    return counting_runner.submit_request.call_count


@pytest.mark.parametrize(
    ("starter", "expected_request_count"),
    [
        ("base = random.random() + np.random.rand() + np.random.default_rng().random()", 1),
        ("base = globals().get('base', 0) + 1", 1),
        ("base = np.call_count = getattr(np, 'call_count', 0) + 1", 4),
        ("base = 1\nos.mkdir('output')", 4),
    ],
)
def test_mistakes_share_a_worker_unless_a_run_leaves_state(harness, tmp_path, starter, expected_request_count):
    course = create_course(tmp_path, "sum", MASTER.format(starter=starter), {"values.csv": "x\n1\n2\n"})
    assert run_mistakes(course.get_lesson("sum"), harness.runner) == expected_request_count


@pytest.mark.exhaustive
@pytest.mark.parametrize("assignment_id", COURSE.ids)
def test_mistakes_of_each_lesson_share_a_worker(harness, assignment_id):
    assert run_mistakes(COURSE.get_lesson(assignment_id), harness.runner) == 1
