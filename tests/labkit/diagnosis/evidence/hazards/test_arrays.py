"""Hazards of arrays: code that has each, and similar code whose fault is another."""

import pytest

RSS = "answer = fit.ssr"
SLOPES = "answer = fit.params.values"

HAZARDS = {
    "column_minus_flat": (
        RSS,
        "",
        'e = table[["y"]].values - fit.fittedvalues.values\nanswer = (e**2).sum()',
        ("broadcast", 'table[["y"]].values - fit.fittedvalues.values'),
    ),
    "broadcast_with_second_fault": (
        RSS,
        "",
        'y = table[["y"]].values\nanswer = abs(y - fit.predict()).sum()',
        ("broadcast", "y - fit.predict()"),
    ),
    "integer_array": (
        SLOPES,
        "",
        "answer = np.array([0, 0, 0])\nfor i in range(3):\n    answer[i] = fit.params.iloc[i]",
        ("integer-array", "answer[i] = fit.params.iloc[i]"),
    ),
    "fraction_for_percentile": (
        "answer = table.y.quantile([0.1, 0.9]).values",
        "",
        "answer = np.percentile(table.y, [0.1, 0.9])",
        ("fraction-for-percentile", "[0.1, 0.9]"),
    ),
    "reciprocal": (
        SLOPES,
        "",
        "X = fit.model.exog\nanswer = (X.T @ X) ** -1 @ X.T @ table.y",
        ("elementwise-inverse", "(X.T @ X) ** -1"),
    ),
    "elementwise_product": (
        SLOPES,
        "",
        "X = fit.model.exog\nA, b = np.linalg.inv(X.T @ X), X.T @ table.y\nanswer = A * b",
        ("elementwise-product", "A * b"),
    ),
    "repeated_list": (
        "answer = 2 * fit.params.values",
        "",
        "b = list(fit.params)\nanswer = 2 * b",
        ("list-arithmetic", "2 * b"),
    ),
    "truncation_to_zero": (
        "answer = fit.bse.values[1:]",
        "",
        "answer = np.array([0, 0])\nfor i in range(2):\n    answer[i] = fit.bse.iloc[i + 1]",
        ("integer-array", "answer[i] = fit.bse.iloc[i + 1]"),
    ),
    "reshape_for_transpose": (
        "answer = table.values",
        "",
        "A = np.array([table.x, table.z, table.y])\nanswer = A.reshape(30, 3)",
        ("reshaped-matrix", "A.reshape(30, 3)"),
    ),
    "correlation_of_rows": (
        "answer = table.x.corr(table.z)",
        "",
        "answer = np.corrcoef(table)[0, 1]",
        ("rows-as-variables", "np.corrcoef(table)"),
    ),
}
NEAR_MISSES = {
    "correlation_of_columns": (RSS, "", "answer = np.corrcoef(table, rowvar=False)[0, 1]"),
    "flat_array_reshaped": (RSS, "", "answer = fit.resid.values.reshape(15, 2).std()"),
    "two_columns": (RSS, "", 'e = table[["y"]].values - fit.predict().reshape(-1, 1)\nanswer = abs(e).sum()'),
    "outer_product": (RSS, "", "e = fit.resid.values\nanswer = np.trace(e[:, None] * e) / 2"),
    "unused_broadcast": (RSS, "", 'e = [table[["y"]].values - fit.predict(), fit.resid]\nanswer = abs(e[1]).sum()'),
    "counts_in_integer_array": (RSS, "", "n = np.array([0])\nn[0] = fit.nobs\nanswer = fit.ssr / n[0]"),
}


@pytest.mark.parametrize("case", HAZARDS)
def test_hazard_is_found(find_hazards, case):
    solution, earlier_cell, student_cell, expected = HAZARDS[case]
    assert find_hazards(solution, student_cell, earlier_cell) == [expected]


@pytest.mark.parametrize("case", NEAR_MISSES)
def test_near_miss_has_no_finding(find_hazards, case):
    solution, earlier_cell, student_cell = NEAR_MISSES[case]
    assert find_hazards(solution, student_cell, earlier_cell) == []
