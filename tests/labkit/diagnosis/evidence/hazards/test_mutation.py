"""Hazards of mutable objects: code that has each, and similar code whose fault is another."""

import pytest

MEAN = "answer = table.y.mean()"
SLOPE = "answer = np.polyfit(table.x, table.y, 1)[0]"
MEANS = "answer = table.mean().values"

HAZARDS = {
    "alias_of_starter_table": (
        MEAN,
        "df = table\ndf.drop(index=3, inplace=True)",
        "answer = table.y.mean()",
        ("shared-object", "df.drop(index=3, inplace=True)"),
    ),
    "one_dict_with_two_names": (
        MEAN,
        "",
        'a = b = {}\na["y"] = table.y.mean()\nb["y"] = table.y.std()\nanswer = a["y"]',
        ("shared-object", 'a["y"] = table.y.mean()'),
    ),
    "refitted_estimator": (
        SLOPE,
        "",
        'a = LinearRegression().fit(table[["x"]], table.y)\nb = a.fit(table[["z"]], table.y)\nanswer = a.coef_[0]',
        ("refitted", 'a.fit(table[["z"]], table.y)'),
    ),
    "stored_estimator": (
        SLOPE,
        "",
        'm, fits = LinearRegression(), []\nfor c in "xz":\n    m.fit(table[[c]], table.y)\n'
        "    fits.append(m)\nanswer = fits[0].coef_[0]",
        ("refitted", "m.fit(table[[c]], table.y)"),
    ),
    "same_row_appended": (
        MEANS,
        "",
        "row, answer = [0], []\nfor c in table:\n    row[0] = table[c].mean()\n    answer.append(row)",
        ("same-object-stored", "answer.append(row)"),
    ),
    "mutable_default": (
        MEANS,
        "",
        "def f(c, seen=[]):\n    seen.extend(table[c])\n    return np.mean(seen)\nanswer = [f(c) for c in table]",
        ("mutable-default", "seen"),
    ),
    "column_overwritten_earlier": (
        MEAN,
        'df = table.copy()\ndf["y"] -= 1',
        "answer = df.y.mean()",
        ("changed-in-place", 'df["y"] -= 1'),
    ),
    "discarded_drop": (
        "answer = table.y.drop(3).mean()",
        "",
        "df = table.copy()\ndf.drop(index=3)\nanswer = df.y.mean()",
        ("discarded-result", "df.drop(index=3)"),
    ),
    "chained_assignment": (
        "answer = table.y.where(table.x < 10, 0).mean()",
        "",
        'table[table.x >= 10]["y"] = 0\nanswer = table.y.mean()',
        ("chained-assignment", 'table[table.x >= 10]["y"]'),
    ),
    "argument_centered_in_place": (
        MEAN,
        "",
        "def f(v):\n    v -= v.mean()\n    return v\ny = np.array(table.y)\nc = f(y)\nanswer = y.mean()",
        ("argument-changed", "v -= v.mean()"),
    ),
}
NEAR_MISSES = {
    "harmless_alias": (MEAN, "", 'df = table\ndf["w"] = df.y * 2\nanswer = df.w.mean()'),
    "displayed_table": (MEAN, "", 'table.sort_values("x")\nanswer = table.y.median()'),
    "estimator_reused_in_turn": (
        SLOPE,
        "",
        'm = LinearRegression().fit(table[["z"]], table.y)\nm.fit(table[["x"]], table.y)\nanswer = m.intercept_',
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
