"""The hazard of a swallowed exception: code that has each, and similar code whose fault is another."""

import pytest

MEANS = "answer = table.mean().values"

HAZARDS = {
    "skipped_append": (
        MEANS,
        "",
        'answer = []\nfor c in "xZy":\n    try:\n        m = table[c].mean()\n'
        "        answer.append(m)\n    except KeyError:\n        pass",
        ("swallowed-error", "m = table[c].mean()"),
    ),
    "constant_result": (
        MEANS,
        "",
        "def f():\n    try:\n        return table.means()\n    except Exception:\n        return 0\nanswer = f()",
        ("swallowed-error", "return table.means()"),
    ),
}
NEAR_MISSES = {
    "working_fallback": (
        MEANS,
        "",
        "try:\n    answer = table.means()\nexcept AttributeError:\n    answer = table.sum()",
    ),
    "unrelated_error": (
        MEANS,
        "",
        "try:\n    shown = table.means()\nexcept AttributeError:\n    pass\nanswer = table.sum()",
    ),
}


@pytest.mark.parametrize("case", HAZARDS)
def test_hazard_is_found(find_hazards, case):
    solution, earlier_cell, student_cell, expected = HAZARDS[case]
    assert find_hazards(solution, student_cell, earlier_cell) == [expected]


@pytest.mark.parametrize("case", NEAR_MISSES)
def test_near_miss_has_no_finding(find_hazards, case):
    solution, earlier_cell, student_cell = NEAR_MISSES[case]
    assert find_hazards(solution, student_cell, earlier_cell) == []
