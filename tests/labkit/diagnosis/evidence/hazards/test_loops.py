"""Hazards of loops: code that has each, and similar code whose fault is another."""

import pytest

RSS = "answer = fit.ssr"
MEANS = "answer = table.mean().values"
BOOTSTRAP = "rng = np.random.default_rng(1)\nanswer = np.std([rng.choice(table.y, 30).mean() for _ in range(5)])"

HAZARDS = {
    "return_in_loop": (
        RSS,
        "",
        "def f(e):\n    s = 0\n    for v in e:\n        s += v * v\n        return s\nanswer = f(fit.resid)",
        ("loop-ends-early", "return s"),
    ),
    "reset_in_loop": (
        RSS,
        "",
        "for v in fit.resid:\n    answer = 0\n    answer += v * v",
        ("reset-in-loop", "answer = 0"),
    ),
    "replaced_total": (
        RSS,
        "",
        "answer = 0\nfor v in fit.resid:\n    answer = v * v",
        ("replaced-in-loop", "answer = v * v"),
    ),
    "leftover_total": (
        RSS,
        "s = table.y.sum()",
        "for v in fit.resid:\n    s = s + v * v\nanswer = s",
        ("not-reset", "s = s + v * v"),
    ),
    "inner_total": (
        MEANS,
        "",
        "answer, s = [], 0\nfor c in table:\n    for v in table[c]:\n        s += v\n    answer.append(s / 30)",
        ("not-reset", "s += v"),
    ),
    "append_after_loop": (
        MEANS,
        "",
        "answer = []\nfor c in table:\n    m = table[c].mean()\nanswer.append(m)",
        ("after-loop", "answer.append(m)"),
    ),
    "shrinking_list": (
        "answer = table.y.sum() + table.x.sum()",
        "",
        'names = ["x", "z", "y"]\nfor c in "xz":\n    names.remove(c)\n    answer = table[names].values.sum()',
        ("carried-over", "names.remove(c)"),
    ),
    "reseeding": (
        BOOTSTRAP,
        "",
        "m = []\nfor i in range(5):\n"
        "    m.append(np.random.default_rng(1).choice(table.y, 30).mean())\nanswer = np.std(m)",
        ("reseeded", "np.random.default_rng(1)"),
    ),
    "exhausted_zip": (
        RSS,
        "",
        "pairs = zip(table.y, fit.predict())\nn = len(list(pairs))\n"
        "answer = sum((a - b) ** 2 for a, b in pairs) * n / 30",
        ("exhausted-iterator", "pairs"),
    ),
    "seed_in_function": (
        BOOTSTRAP,
        "",
        "def draw():\n    np.random.seed(1)\n    return np.random.rand()\nanswer = np.std([draw() for _ in range(5)])",
        ("reseeded", "np.random.seed(1)"),
    ),
}
NEAR_MISSES = {
    "conditional_return": (
        RSS,
        "",
        "def f(e):\n    for v in e:\n        if v > 0:\n            return v\nanswer = f(fit.resid)",
    ),
    "reset_for_inner_loop": (
        MEANS,
        "",
        "answer = []\nfor c in table:\n    s = 0\n    for v in table[c]:\n        s += v\n    answer.append(s)",
    ),
    "same_sample_for_each_column": (MEANS, "", "answer = [table[c].sample(9, random_state=0).mean() for c in table]"),
    "iterator_used_once": (RSS, "", "pairs = zip(table.y, fit.predict())\nanswer = sum(abs(a - b) for a, b in pairs)"),
}


@pytest.mark.parametrize("case", HAZARDS)
def test_hazard_is_found(find_hazards, case):
    solution, earlier_cell, student_cell, expected = HAZARDS[case]
    assert find_hazards(solution, student_cell, earlier_cell) == [expected]


@pytest.mark.parametrize("case", NEAR_MISSES)
def test_near_miss_has_no_finding(find_hazards, case):
    solution, earlier_cell, student_cell = NEAR_MISSES[case]
    assert find_hazards(solution, student_cell, earlier_cell) == []
