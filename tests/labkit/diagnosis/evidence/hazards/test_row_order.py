"""Hazards of row order and indexing: code that has each, and similar code whose fault is another."""

import pytest

RSS = "answer = fit.ssr"

HAZARDS = {
    "sort_before_positional_pairing": (
        RSS,
        'df = table.sort_values("x")',
        "answer = ((df.y.values - fit.predict()) ** 2).sum()",
        ("reordered-rows", 'table.sort_values("x")'),
    ),
    "sort_in_place": (
        "answer = np.diff(fit.resid).std()",
        "",
        "e = np.array(fit.resid)\ne.sort()\nanswer = np.diff(e).std()",
        ("reordered-rows", "e.sort()"),
    ),
    "reset_index": (
        "answer = test.y.idxmax()",
        "",
        "answer = test.reset_index().y.idxmax()",
        ("labels-reset", "test.reset_index()"),
    ),
    "inclusive_slice": (
        "answer = train.y.mean()",
        "",
        'answer = table.loc[:20, "y"].mean()',
        ("inclusive-slice", 'table.loc[:20, "y"]'),
    ),
    "label_as_position": (
        "answer = table.y[3]",
        "",
        "answer = table.y[::-1].iloc[3]",
        ("selected-by-position", "table.y[::-1].iloc[3]"),
    ),
    "position_as_label": (
        "answer = table.y.min()",
        "",
        "s = table.y.sort_values()\nanswer = s[0]",
        ("selected-by-label", "s[0]"),
    ),
    "argmax": (
        "answer = test.y.idxmax()",
        "",
        "answer = np.argmax(test.y)",
        ("position-returned", "np.argmax(test.y)"),
    ),
    "idxmax": ("answer = test.y.argmax()", "", "answer = test.y.idxmax()", ("label-returned", "test.y.idxmax()")),
    "labels_by_position": (
        'answer = table.mean()["z"]',
        "",
        'm = table.mean()\nanswer = dict(zip(["z", "x", "y"], m))["z"]',
        ("labels-in-other-order", 'zip(["z", "x", "y"], m)'),
    ),
}
NEAR_MISSES = {
    "harmless_sort": (RSS, "", "e = fit.resid.sort_values().reset_index(drop=True)\nanswer = abs(e).sum()"),
    "correct_positions": ("answer = test.y.iloc[:5].mean()", "", "answer = test.y.iloc[:5].sum()"),
}


@pytest.mark.parametrize("case", HAZARDS)
def test_hazard_is_found(find_hazards, case):
    solution, earlier_cell, student_cell, expected = HAZARDS[case]
    assert find_hazards(solution, student_cell, earlier_cell) == [expected]


@pytest.mark.parametrize("case", NEAR_MISSES)
def test_near_miss_has_no_finding(find_hazards, case):
    solution, earlier_cell, student_cell = NEAR_MISSES[case]
    assert find_hazards(solution, student_cell, earlier_cell) == []
