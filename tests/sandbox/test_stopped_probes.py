"""A function that hangs or crashes in one test case costs only that case."""

import pytest

from autograder.labkit.checks.enums import EventType
from autograder.labkit.checks.probes import CaseProbe
from autograder.labkit.execution.protocol import ExecutionRequest

FUNCTION = """
import os
def f(x):
    while x == "loop":
        pass
    if x == "exit":
        os._exit(0)
    if x == "allocate":
        raise MemoryError
    return x
"""


def run_cases(runner, arguments, *cells):
    """Return the result of `cells`, with a test case of `f` for each of `arguments`, and then the answer `y`."""
    probes = {f"t{index}": CaseProbe(f"f({argument!r})", ("f",)) for index, argument in enumerate(arguments)}
    request = ExecutionRequest([FUNCTION, *cells], {}, {"q1": list(probes), "q2": ["y"]}, probes=probes)
    return runner.submit_request(request).result()


@pytest.mark.slow
@pytest.mark.parametrize("cell", ["grader.check('q1')\ny = 1", pytest.param("y = 1", marks=pytest.mark.exhaustive)])
def test_stopped_case_costs_only_itself(sandbox_runner, cell):
    result = run_cases(sandbox_runner, [1, "loop", "exit", "allocate", 2], cell)
    *reports, _ = (value.report for value in result.answers.values())
    assert [report.stop_reason or report.output for report in reports] == [
        "1",
        EventType.TIMEOUT,
        EventType.CRASH,
        EventType.MEMORY,
        "2",
    ]
    assert (result.answers["y"].items, result.events) == ((1,), [])


@pytest.mark.exhaustive
def test_loop_in_more_cases_than_restarts_does_not_cost_the_notebook(sandbox_runner):
    result = run_cases(sandbox_runner, ["loop"] * 120, "grader.check('q1')", "y = 1")
    assert result.answers["y"].items == (1,)
    assert result.answers["t119"].report.stop_reason is EventType.TIMEOUT
