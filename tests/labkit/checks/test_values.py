"""Parsing a value that a student's process reported."""

import pytest

from autograder.labkit.checks.values import NormalizedValue, normalize_value


@pytest.mark.parametrize("text", ["x" * 201, "\ud800"], ids=["long", "surrogate"])
def test_from_json_rejects_long_or_unencodable_text(text):
    assert NormalizedValue.from_json({"items": [text]}).unsupported_type
    assert NormalizedValue.from_json({"items": [1.0], "shape": [1], "labels": [[text]]}).unsupported_type


@pytest.mark.parametrize("obj", [None, 1.5, "a", [True, False], {"x": 1, "y": 2}, [[1, 2], [3, 4]], print])
def test_json_round_trip(obj):
    value = normalize_value(obj)
    assert NormalizedValue.from_json(value.to_json()) == value


@pytest.mark.parametrize(
    "data",
    [
        [1.0],
        {"items": [1.0, 2.0]},
        {"items": [1.0, 2.0], "shape": [2]},
        {"items": [1.0, 2.0], "shape": [2], "labels": [["a"]]},
        {"items": [1.0], "shape": [-1, -1], "labels": [None, None]},
    ],
)
def test_from_json_rejects_inconsistent_shape(data):
    assert NormalizedValue.from_json(data).unsupported_type
