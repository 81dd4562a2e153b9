"""Replacing a wrong answer, and the other objects that hold its entries, by the expected value."""

import numpy as np
import pandas as pd

from autograder.labkit.checks.substitution import substitute_expected_value
from autograder.labkit.checks.values import normalize_value

WRONG, EXPECTED = [0.5, 1.5, 4.0], [0.25, 2.5, 6.0]


def substitute_in(related_object):
    variables = {"answer": pd.Series(WRONG), "related": related_object, "unrelated": 0.5}
    substitute_expected_value(variables, "answer", normalize_value(EXPECTED), ["related"])
    assert (variables["answer"].tolist(), variables["unrelated"]) == (EXPECTED, 0.5)
    return variables["related"]


def test_column_is_corrected_in_place_and_others_are_unchanged():
    table = pd.DataFrame({"copy": WRONG, "other": [7.5, 8.5, 4.0], "label": list("abc")})
    assert substitute_in(table) is table
    assert table.to_dict("list") == {"copy": EXPECTED, "other": [7.5, 8.5, 4.0], "label": list("abc")}


def test_entries_are_corrected_in_nested_containers():
    related = substitute_in({"pair": (1.5, "text"), "array": np.array([[9.5, 0.5]])})
    assert (related["pair"], related["array"].tolist()) == ((2.5, "text"), [[9.5, 0.25]])


def test_entries_are_corrected_in_the_result_of_a_function():
    assert substitute_in(lambda offset: (0.5, 1.5 + offset))(1.25) == (0.25, 2.75)


def test_whole_number_is_not_taken_for_an_entry():
    assert substitute_in([4.0, 0.5]) == [4.0, 0.25]
