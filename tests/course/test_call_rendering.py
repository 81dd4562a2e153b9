"""The calls that a prompt shows for the public inputs of a function answer."""

import pytest

from autograder.course.call_rendering import render_calls
from autograder.labkit.checks.probes import InputSource


@pytest.mark.parametrize(
    ("expression", "setup", "expected_calls"),
    [
        ("[(1, 2), [3], (4,), ()]", "", [(1, 2), ([3],), (4,), ()]),
        ("[pair, values]", "pair = (1, 2)\nvalues = [3]", [(1, 2), ([3],)]),
        ("[(n, 2) for n in range(2)]", "", [(0, 2), (1, 2)]),
        ("[*zip([1], [2]), 3]", "", [(1, 2), (3,)]),
        ("range(2)", "", [(0,), (1,)]),
    ],
)
def test_rendered_code_makes_the_calls_of_the_inputs(expression, setup, expected_calls):
    calls = []
    exec(render_calls("f", InputSource(expression, setup)), {"f": lambda *arguments: calls.append(arguments)})
    assert calls == expected_calls
