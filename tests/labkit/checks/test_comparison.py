"""Comparing labelled tables, lists of names, and numbers that are zero in theory."""

import pandas as pd

from autograder.labkit.checks.comparison import Comparison
from autograder.labkit.checks.values import normalize_value


def test_tables_match_by_label_and_name_lists_in_any_order():
    table = pd.DataFrame([[1, 2], [3, 4]], index=["a:b", "const"], columns=["low", "high"])
    matches_value = Comparison().matches_value
    assert matches_value(normalize_value(table.iloc[::-1, ::-1].rename({"a:b": "b:a"}).T), normalize_value(table))
    assert not matches_value(normalize_value(table.to_numpy().T), normalize_value(table))
    assert matches_value(normalize_value({"b:a", "C"}), normalize_value(["c", "a:b"]))
    assert not Comparison(ordered=True).matches_value(normalize_value(["b", "a"]), normalize_value(["a", "b"]))


def test_labels_match_across_spellings():
    expected = {"R2": 1, "log-likelihood": 2, "TV:Radio": 3, "skewness (held out)": 4}
    actual = {"held_out_skewness": 4, "Radio x TV": 3, "Log likelihood": 2, "R²": 1}
    assert Comparison().matches_value(normalize_value(actual), normalize_value(expected))


def test_scale_applies_only_to_theoretical_zeros():
    matches_value = Comparison(scale=1000).matches_value
    assert matches_value(normalize_value([1e-9, 0.5]), normalize_value([-3e-14, 0.5]))
    assert not matches_value(normalize_value([1e-9, 0.5001]), normalize_value([-3e-14, 0.5]))
