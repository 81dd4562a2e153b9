"""The build measures each random answer, and refuses a tolerance that does not separate correct code from mistakes."""

import numpy as np
import pandas as pd
import pytest

from autograder.build.key_generation import build_answer_key
from autograder.course.lesson import AuthorError
from autograder.labkit.checks.comparison import Comparison
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.checks.values import normalize_value
from tests.course.one_question import create_lesson

NOISY_NUMBER = "estimate = 100 + 2 * np.random.default_rng(3).normal()  # SOLUTION"  # This seed gives 104.08.
INTERVAL = """
draws = np.random.default_rng(1).normal(100, 1, 4000)  # SOLUTION
estimate = np.percentile(draws, [2.5, 97.5])  # SOLUTION
"""


def build_lesson_key(harness, directory, solution, checks):
    """Return the answer key of a one-question lesson with the cells `solution` and `checks`."""
    lesson = create_lesson(directory, solution, checks)
    return build_answer_key(lesson, lesson.load_shipped_data(), harness.runner, DatasetKind.HIDDEN)


def declare_mistake(old, new):
    return f'\nmistake("listed", replace="{old}", by="{new}", say={{"en": "No.", "ko": "아닙니다."}})'


def test_expected_value_is_the_mean_over_seeds(harness, tmp_path):
    answer_key = build_lesson_key(harness, tmp_path, NOISY_NUMBER, 'answer("estimate", points=1, tolerance=0.1)')
    assert answer_key.answers["estimate"].value.numbers == [pytest.approx(100, abs=1)]


@pytest.mark.parametrize(
    "draw",
    [
        "np.random.default_rng(3).normal()",
        "np.random.default_rng().normal()",
        "np.random.RandomState(seed=3).normal()",
        "(np.random.seed(3) or np.random.normal())",
        "pd.Series(np.linspace(-2, 2, 99)).sample(1, random_state=3).item()",
    ],
)
def test_build_refuses_a_tolerance_that_fails_correct_code(harness, tmp_path, draw):
    with pytest.raises(AuthorError, match=r"master\.py:\d+: with tolerance=0\.04, correct code fails estimate"):
        build_lesson_key(
            harness,
            tmp_path,
            f"estimate = 100 + 2 * {draw}  # SOLUTION",
            'answer("estimate", points=1, tolerance=0.04)',
        )


def test_build_refuses_a_mistake_that_only_its_own_seed_separates(harness, tmp_path):
    """With the master's seed the mistake gives 135, more than twice the tolerance away. Its mean is 115."""
    checks = 'answer("estimate", points=1, tolerance=0.1)' + declare_mistake("100 + 2", "115 + 10")
    with pytest.raises(AuthorError, match=r"the mistake 'listed' passes estimate with about \d+% of seeds"):
        build_lesson_key(harness, tmp_path, NOISY_NUMBER, checks)


def test_reruns_start_from_unmodified_variables(harness, tmp_path):
    solution = f'plots["water"] = plots["water"] * 2  # SOLUTION\n{NOISY_NUMBER}\nestimate *= plots["water"].max()'
    answer_key = build_lesson_key(harness, tmp_path, solution, 'answer("estimate", points=1, tolerance=0.1)')
    max_water = pd.read_csv(tmp_path / "data" / "plots.csv")["water"].max()
    assert answer_key.answers["estimate"].value.numbers == [pytest.approx(200 * max_water, rel=0.01)]


def test_narrower_interval_is_separated_only_on_the_scale_of_the_width(harness, tmp_path):
    mistake = declare_mistake("[2.5, 97.5]", "[5, 95]")
    with pytest.raises(AuthorError, match="cannot be told from the right answer"):
        build_lesson_key(harness, tmp_path, INTERVAL, 'answer("estimate", points=1, tolerance=0.1)' + mistake)
    answer_key = build_lesson_key(
        harness, tmp_path, INTERVAL, 'answer("estimate", points=1, tolerance=0.1, interval=True)' + mistake
    )
    assert answer_key.mistakes["listed"].values["estimate"].numbers == pytest.approx([98.355, 101.645], abs=0.05)


def test_each_row_of_a_table_is_an_interval(harness, tmp_path):
    solution = INTERVAL + 'estimate = pd.DataFrame([[1, *estimate], [2, *estimate]], columns=["n", "low", "high"])'
    answer_key = build_lesson_key(
        harness, tmp_path, solution, 'answer("estimate", points=1, tolerance=0.1, interval=("low", "high"))'
    )
    assert answer_key.answers["estimate"].intervals == [(1, 2), (4, 5)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("interval=True", "interval needs a tolerance"),
        ("tolerance=0.1, interval='ab'", "interval must be True or two distinct labels"),
        ("tolerance=0.1, interval=True", "two numbers"),
        ("tolerance=0.1, interval=('low', 'high')", "lacks the labels"),
    ],
)
def test_invalid_interval_is_refused(harness, tmp_path, options, message):
    with pytest.raises(AuthorError, match=message):
        build_lesson_key(harness, tmp_path, NOISY_NUMBER, f'answer("estimate", points=1, {options})')


@pytest.mark.parametrize(
    ("lower_shift", "upper_shift", "is_accepted"),
    [
        (0.9, 0.9, True),
        (0.4, -0.4, True),
        (0.6, -0.6, False),
        (-0.6, 0.6, False),
        (1.1, 1.1, False),
        (np.nan, 0, False),
    ],
)
@pytest.mark.parametrize("lower", [-5.0, 0.0, 1000.0])
def test_interval_tolerance_is_independent_of_its_location(lower, lower_shift, upper_shift, is_accepted):
    comparison = Comparison(tolerance=0.1, intervals=[(0, 1)])
    actual = normalize_value([lower + lower_shift, lower + 10 + upper_shift])
    assert comparison.matches_value(actual, normalize_value([lower, lower + 10])) == is_accepted
