"""Hazards of index alignment: code that has each, and similar code whose fault is another."""

import pytest

STEPS = "answer = (np.diff(fit.resid) ** 2).sum()"
ERROR = "answer = ((test.y - fit.predict(test)) ** 2).mean()"

HAZARDS = {
    "shifted_slices": (
        STEPS,
        "",
        "e = fit.resid\nanswer = ((e[1:] - e[:-1]) ** 2).sum()",
        ("paired-with-itself", "e[1:] - e[:-1]"),
    ),
    "new_series": (
        ERROR,
        "",
        "p = pd.Series(fit.predict(test).values)\nanswer = ((test.y - p) ** 2).mean()",
        ("unmatched-labels", "test.y - p"),
    ),
    "column_assignment": (
        ERROR,
        "",
        'p = pd.Series(fit.predict(test).values)\ntest["p"] = p\nanswer = ((test.y - test.p) ** 2).mean()',
        ("unmatched-labels", 'test["p"] = p'),
    ),
    "permuted_labels": (
        ERROR,
        "",
        "p = pd.Series(fit.predict(test).values, test.index[::-1])\nanswer = ((test.y - p) ** 2).mean()",
        ("paired-by-label", "test.y - p"),
    ),
    "relabelled_series": (
        "answer = fit.params.values",
        "",
        'answer = pd.Series(fit.params, ["a", "x", "z"])',
        ("labels-looked-up", 'pd.Series(fit.params, ["a", "x", "z"])'),
    ),
    "frame_minus_series": (
        ERROR,
        "",
        'p = fit.predict(test)\nanswer = np.mean((test[["y"]] - p).values ** 2)',
        ("series-against-columns", 'test[["y"]] - p'),
    ),
    "gap_filled_with_zero": (
        ERROR,
        "",
        "e = test.y - fit.predict(test.iloc[1:])\nanswer = (e.fillna(0) ** 2).mean()",
        ("unmatched-labels", "test.y - fit.predict(test.iloc[1:])"),
    ),
}
NEAR_MISSES = {
    "unmatched_entry_is_not_read": (ERROR, "", 'gap = fit.params - table.mean().drop("y")\nanswer = gap["x"]'),
    "sorted_operand": (ERROR, "", "answer = abs(test.y.sort_values() - fit.predict(test)).mean()"),
    "column_from_superset": (ERROR, "", 'test["p"] = fit.fittedvalues\nanswer = abs(test.y - test.p).mean()'),
    "selection_by_alignment": (ERROR, "", "e = (fit.fittedvalues - test.y).dropna()\nanswer = abs(e).mean()"),
    "centered_frame": (ERROR, "", "answer = (table - table.mean()).y.std()"),
}


@pytest.mark.parametrize("case", HAZARDS)
def test_hazard_is_found(find_hazards, case):
    solution, earlier_cell, student_cell, expected = HAZARDS[case]
    assert find_hazards(solution, student_cell, earlier_cell) == [expected]


@pytest.mark.parametrize("case", NEAR_MISSES)
def test_near_miss_has_no_finding(find_hazards, case):
    solution, earlier_cell, student_cell = NEAR_MISSES[case]
    assert find_hazards(solution, student_cell, earlier_cell) == []
