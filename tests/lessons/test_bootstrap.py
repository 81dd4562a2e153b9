"""Lesson 11's bootstrap accepts correct code with any seed, and rejects intervals of another width."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from autograder.build.pass_rates import compute_mean_value
from autograder.build.tolerances import SOLUTION_REPLICATE_COUNT
from tests.support import COURSE, replace_source

pytestmark = pytest.mark.slow  # Each answer key of this lesson takes dozens of bootstrap runs.

LESSON = COURSE.get_lesson("11-prediction")
ANSWER_NAME = "bootstrap_slope"
EXCLUDED_FIRMS = ["General Motors", "US Steel", "General Electric"]
RESAMPLE_COUNT = 2_000  # As the prompt asks.
POOL_SIZE = 50_000
RUNS_PER_DRAW = 1_000
PERCENTILE_METHODS = ["linear", "lower", "higher", "nearest", "weibull"]


def read_training_rows(csv_text):
    firms = pd.read_csv(io.StringIO(csv_text))
    train = firms[~firms["firm"].isin(EXCLUDED_FIRMS) & (firms["year"] % 2 == 1)]
    return train["value"].to_numpy(), train["invest"].to_numpy()


def simulate_slope_pool(x, y, rng):
    """Return many bootstrap slopes. Sampling from them simulates a run without refitting."""
    indexes = rng.integers(len(x), size=(POOL_SIZE, len(x)))
    centered_x = x[indexes] - x[indexes].mean(axis=1, keepdims=True)
    return (centered_x * y[indexes]).sum(axis=1) / (centered_x**2).sum(axis=1)


def summarize_runs(runs, percentiles, method="linear"):
    """Return a row of se, lower and upper for each row of slopes in `runs`."""
    return np.column_stack([runs.std(axis=1, ddof=1), *np.percentile(runs, percentiles, axis=1, method=method)])


def create_values(rows, expected):
    return [replace(expected.value, items=tuple(row)) for row in rows.tolist()]


def count_passes(x, y, pool, expected, rng):
    """Return how many of RUNS_PER_DRAW simulated submissions of each kind the real comparison accepts."""
    runs = np.sort(rng.choice(pool, (RUNS_PER_DRAW, RESAMPLE_COUNT)))
    parts = zip(np.split(runs, len(PERCENTILE_METHODS)), PERCENTILE_METHODS, strict=True)
    correct_rows = np.vstack([summarize_runs(part, [2.5, 97.5], method) for part, method in parts])
    fit = stats.linregress(x, y)
    classical_rows = correct_rows.copy()
    classical_rows[:, 1:] = stats.t.interval(0.95, len(x) - 2, fit.slope, fit.stderr)
    submissions = {
        "correct": correct_rows,
        "5 and 95": summarize_runs(runs, [5, 95]),
        "10 and 90": summarize_runs(runs, [10, 90]),
        "classical": classical_rows,
    }
    comparison = expected.comparison
    return {
        kind: sum(comparison.matches_value(value, expected.value) for value in create_values(rows, expected))
        for kind, rows in submissions.items()
    }


def assert_pass_rates(pass_counts, run_count):
    assert pass_counts["correct"] >= 0.999 * run_count, pass_counts
    for kind in ("5 and 95", "10 and 90", "classical"):
        assert pass_counts[kind] <= 0.05 * run_count, pass_counts


@pytest.mark.parametrize("draw_count", [8, pytest.param(200, marks=pytest.mark.exhaustive)])
def test_pass_rates_over_simulated_grading_data(harness, draw_count):
    """No draw is rejected here, and each expected value is simulated as the build computes it."""
    rng = np.random.default_rng(11)
    expected = harness.get_spec(LESSON).answer_key.answers[ANSWER_NAME]
    counts_by_draw = []
    for seed in range(draw_count):
        x, y = read_training_rows(LESSON.datasets[0].sample_perturbed_table(bytes([seed])).content)
        pool = simulate_slope_pool(x, y, rng)
        replicates = summarize_runs(rng.choice(pool, (SOLUTION_REPLICATE_COUNT, RESAMPLE_COUNT)), [2.5, 97.5])
        mean_value = compute_mean_value(create_values(replicates, expected))
        counts_by_draw.append(count_passes(x, y, pool, replace(expected, value=mean_value), rng))
    table = pd.DataFrame(counts_by_draw)
    print(
        f"\nPasses in {RUNS_PER_DRAW} runs on each of {draw_count} draws:", table.agg(["sum", "min", "max"]), sep="\n"
    )
    assert_pass_rates(table.sum().to_dict(), draw_count * RUNS_PER_DRAW)


def test_pass_rates_against_the_built_keys(harness):
    rng = np.random.default_rng(12)
    for spec in (harness.get_spec(LESSON), harness.get_spec(LESSON).practice, harness.get_public_spec(LESSON)):
        x, y = read_training_rows(spec.files["grunfeld.csv"])
        pass_counts = count_passes(x, y, simulate_slope_pool(x, y, rng), spec.answer_key.answers[ANSWER_NAME], rng)
        assert_pass_rates(pass_counts, RUNS_PER_DRAW)


@pytest.mark.parametrize(
    ("limits", "expected_points", "expected_mistake"),
    [
        ("np.percentile(slopes, [2.5, 97.5])", 3, ""),
        ("np.sort(slopes)[[49, 1949]]", 3, ""),
        ("np.quantile(slopes, [0.05, 0.95])", 0, "ninety-percent"),
        ("train_fit.conf_int().iloc[1]", 0, "classical-interval"),
        ("np.percentile(slopes, [0.5, 99.5])", 0, ""),
    ],
)
def test_unseeded_notebook_gets_the_same_correct_score_twice(harness, limits, expected_points, expected_mistake):
    notebook = replace_source(harness.get_notebook_factory(LESSON).fill_notebook(), "default_rng(11)", "default_rng()")
    notebook = replace_source(notebook, "np.percentile(slopes, [2.5, 97.5])", limits)
    result = harness.grade_notebook(LESSON, notebook)
    (answer,) = [answer for answer in result.answers if answer.name == ANSWER_NAME]
    assert (answer.points, answer.mistake_label) == (expected_points, expected_mistake)
    assert result.points == LESSON.points - 3 + expected_points
    assert harness.grade_notebook(LESSON, notebook) == result
