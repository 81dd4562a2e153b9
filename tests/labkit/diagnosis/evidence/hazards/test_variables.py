"""Hazards of stale variables: code that has each, and similar code whose fault is another."""

import pytest

MEAN = "answer = table.y.mean()"
SPREAD = "answer = ((test.y - test.y.mean()) ** 2).sum()"

HAZARDS = {
    "other_loop_variable": (
        "answer = (table.y**2).sum()",
        "for t in table.x:\n    pass",
        "answer = 0\nfor v in table.y:\n    answer += t * t",
        ("unused-loop-variable", "t"),
    ),
    "global_for_parameter": (
        SPREAD,
        "y = train.y",
        "def f(v):\n    return ((v - y.mean()) ** 2).sum()\nanswer = f(test.y)",
        ("global-in-function", "y"),
    ),
    "global_for_derived_value": (
        SPREAD,
        "center = train.y.mean()",
        "def f(v):\n    return ((v - center) ** 2).sum()\nanswer = f(test.y)",
        ("global-in-function", "center"),
    ),
    "unused_parameter": (
        "answer = table.y.quantile([0.1, 0.9]).values",
        "",
        "def f(level):\n    return table.y.median()\nanswer = [f(q) for q in (0.1, 0.9)]",
        ("unused-parameter", "level"),
    ),
    "scratch_line": (
        "answer = fit.ssr / 3",
        "p = 3\nw, p = stats.shapiro(fit.resid)",
        "answer = fit.ssr / p",
        ("overwritten", "p"),
    ),
    "two_variables_overwritten": (
        MEAN,
        "a, b = table.y.sum(), 30\na, b = np.polyfit(table.x, table.y, 1)",
        "answer = a / b",
        ("overwritten", "a"),
    ),
    "misspelt_target": (MEAN, "y = train.y", "Y = table.y\nanswer = y.mean()", ("unused-value", "y")),
    "finished_loop": (
        MEAN,
        'for c in "yx":\n    pass',
        'best = "y"\nprint(best)\nanswer = table[c].mean() + 0 * len(best)',
        ("leftover-loop-variable", "c"),
    ),
    "earlier_question": (
        SPREAD,
        "old = train.y",
        "y = test.y\nanswer = ((y - old.mean()) ** 2).sum()",
        ("leftover-variable", "old"),
    ),
    "leftover_option": (
        "answer = fit.conf_int().values",
        "alpha = 0.2",
        "answer = fit.conf_int(alpha=alpha).values",
        ("leftover-variable", "alpha"),
    ),
}
NEAR_MISSES = {
    "reused_name": (MEAN, "df = train.copy()", "df = table.copy()\nanswer = df.y.median()"),
    "correct_variable_from_earlier": (
        MEAN,
        "n = len(table)",
        "def f(v):\n    return v.sum() / (n - 1)\nanswer = f(table.y)",
    ),
    "counting_loop": (MEAN, "step = table.y.std()", "answer = 0\nfor i in range(3):\n    answer += step"),
}


@pytest.mark.parametrize("case", HAZARDS)
def test_hazard_is_found(find_hazards, case):
    solution, earlier_cell, student_cell, expected = HAZARDS[case]
    assert find_hazards(solution, student_cell, earlier_cell) == [expected]


@pytest.mark.parametrize("case", NEAR_MISSES)
def test_near_miss_has_no_finding(find_hazards, case):
    solution, earlier_cell, student_cell = NEAR_MISSES[case]
    assert find_hazards(solution, student_cell, earlier_cell) == []
