"""The validator for untrusted JSON."""

import json
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.labkit import validation
from autograder.labkit.validation import (
    Fallback,
    ParseWith,
    Truncate,
    ValidationError,
    VerbatimText,
    parse_json,
    serialize_json,
    validate_json,
)


class Color(StrEnum):
    RED = "red"


@dataclass(frozen=True)
class Point:
    x: float
    color: Color | None = None


@dataclass(frozen=True)
class Drawing:
    points: dict[int, list[Point]] = field(default_factory=dict)
    size: tuple[int, int] = (0, 0)
    tags: frozenset[str] = frozenset()


@pytest.mark.parametrize(
    ("expected_type", "data", "expected"),
    [
        (float, 2, 2.0),
        (str, "한\ud800", "한?"),
        (VerbatimText, "\ud800", "\ud800"),
        (Any, {"\ud800": ["\ud800", 1]}, {"?": ["?", 1]}),
        (Color, "red", Color.RED),
        (Literal["a", 1], 1, 1),
        (tuple[float | str | bool | None, ...], [1, True, None, "a", 0.5], (1.0, True, None, "a", 0.5)),
        (Annotated[list[int], Truncate(2)], [1, 2, "ignored"], [1, 2]),
        (list[Annotated[int, Fallback(0)]], [1, "a"], [1, 0]),
        (Annotated[int, ParseWith(len)], "abc", 3),
        (Point, {"x": 1}, Point(1.0)),
    ],
)
def test_valid_data_is_converted(expected_type, data, expected):
    assert repr(validate_json(expected_type, data)) == repr(expected)


@pytest.mark.parametrize(
    ("expected_type", "data", "expected_error"),
    [
        (int, True, "expected int, got bool"),
        (float, True, "expected float, got bool"),
        (float, 10**400, "the integer is too large for a float"),
        (list[int], [1.5], "expected int, got float"),
        (list[str], "abc", "expected list, got str"),
        (Literal[1], True, "expected one of [1], got bool"),
        (Point, {}, "Point requires the field 'x'"),
        (Point, {"x": 1, "\ud800": 1}, "Point has no field '\\ud800'"),
        (Drawing, {"size": [1]}, "size: expected 2 items, got 1"),
        (Drawing, {"points": {"a": []}}, "points: expected an integer key, got str"),
        (Drawing, {"points": {"3": [{"x": 1, "color": "blue"}]}}, "points.3.color: expected one of ['red'], got str"),
        (dict[str, int], {"\ud800": None}, "?: expected int, got NoneType"),
    ],
    ids=range(12),
)
def test_invalid_data_raises_error_with_path(expected_type, data, expected_error):
    with pytest.raises(ValidationError) as raised:
        validate_json(expected_type, data)
    assert str(raised.value) == expected_error


@pytest.mark.parametrize(("expected_type", "data"), [(str, "abc"), (list[int], [1, 2, 3])])
def test_length_is_bounded(expected_type, data, monkeypatch):
    monkeypatch.setattr(validation, "MAX_LENGTH", 2)
    with pytest.raises(ValidationError, match="length 3 exceeds 2"):
        validate_json(expected_type, data)


@pytest.mark.parametrize(
    "text",
    [b"", b"\xff", "9" * 5000, "[" * 100_000, "[" * 600 + "]" * 600],
    ids=["empty", "not-utf-8", "long-integer", "too-deep-to-parse", "too-deep-to-validate"],
)
def test_unreadable_document_raises_validation_error(text):
    with pytest.raises(ValidationError):
        parse_json(Any, text)


def test_unsupported_annotation_raises_type_error():
    with pytest.raises(TypeError, match="cannot validate"):
        validate_json(set[int], [])


def test_serialization_round_trips_after_dumps_is_replaced(monkeypatch):
    drawing = Drawing({3: [Point(float("inf"), Color.RED)]}, (4, 5), frozenset("ab"))
    with monkeypatch.context() as patch:
        patch.setattr(json, "dumps", None)
        text = serialize_json(drawing)
    assert parse_json(Drawing, text) == drawing


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["red", "\ud800"]),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(st.sampled_from(["x", "color", "1"]), values),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from(["points", "size", "tags"]), ANY_JSON, max_size=1))
def test_arbitrary_json_yields_instance_or_validation_error(data):
    try:
        drawing = validate_json(Drawing, data)
    except ValidationError:
        return
    assert serialize_json(parse_json(Drawing, serialize_json(drawing))) == serialize_json(drawing)
