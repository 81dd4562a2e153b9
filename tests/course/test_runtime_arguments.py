"""The arguments `requirements`, `seed` and `timeout` of `lesson`."""

import math

import pytest

from autograder.course.runtime_arguments import parse_requirements, validate_seed, validate_timeout


def test_requirements_are_normalized_and_distinct():
    requirements = ["sympy >= 1", "sympy>=1", "plotly[express]; python_version < '3.14'"]
    assert parse_requirements(requirements) == ("sympy>=1", 'plotly[express]; python_version < "3.14"')


@pytest.mark.parametrize(
    "text",
    [
        "",
        "-r other.txt",
        "--index-url=x",
        "./helpers",
        "a @ file:///a",
        "git+ssh://x",
        "a.whl",
        "requirements.txt",
        "a\nb",
        "a b",
        "a=1",
        3,
    ],
)
def test_anything_but_package_of_index_is_refused(text):
    with pytest.raises(ValueError, match="is not a package name"):
        parse_requirements([text])


def test_single_string_is_refused():
    with pytest.raises(ValueError, match="requirements must be a list"):
        parse_requirements("sympy")


@pytest.mark.parametrize("seed", [-1, 2**32, 1.0, True, "1"])
def test_invalid_seed_is_refused(seed):
    with pytest.raises(ValueError, match="seed must be an integer"):
        validate_seed(seed)


@pytest.mark.parametrize("timeout", [0, -1, math.inf, math.nan, True, "60"])
def test_invalid_timeout_is_refused(timeout):
    with pytest.raises(ValueError, match="timeout must be a positive number"):
        validate_timeout(timeout)
