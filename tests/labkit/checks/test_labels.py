"""Text answers and labels: only the factors of an interaction term commute."""

import pytest

from autograder.labkit.checks.comparison import Comparison
from autograder.labkit.checks.values import normalize_value

EQUIVALENT_TEXTS = [
    ("y ~ x", "Y~x"),
    ("y ~ x - 1", "y~x-1"),
    ("a:b", "b:a"),
    ("a:b", "B * A"),
    ("a:b:c", "c × a × b"),
    ("TV:Radio", "radio_x_tv"),
    ("x:z", "z * x"),
    ("flipper:species[T.Gentoo]", "species[T.Gentoo]:flipper"),
    ("smoking[T.former]", "smoking_former"),
    ("smoking[T.former]", "C(smoking)[T.former]"),
    ("age:smoking_former", "C(smoking, Treatment('never'))[T.former]:age"),
    ("I(x ** 2):z", "z:I(x**2)"),
    ("np.log(a):b", "b x np.log(a)"),
    ("(Intercept)", "const"),
    ("log-likelihood", "Log likelihood"),
    ("train - test", "train-test"),
    ("skewness (held out)", "skewness_held_out"),
    ("R²", "r2"),
    ("절편 없음", "절편_없음"),
]
DIFFERENT_TEXTS = [
    ("y ~ x", "x ~ y"),
    ("smoking[T.former]", "smoking_never"),
    ("y ~ x + z", "y ~ z"),
    ("y ~ a * b", "y ~ a:b"),
    ("y ~ a * b", "b * y ~ a"),
    ("train - test", "test - train"),
    ("train-test", "test-train"),
    ("train_minus_test", "test_minus_train"),
    ("log(x)", "x log"),
    ("log(a) * b", "log(a * b)"),
    ("log(a) * b", "log(b) * a"),
    ("a / b", "b / a"),
    ("a < b", "b < a"),
    ("a ** b", "b ** a"),
    ("a ** b", "a * b"),
    ("(a + b) / c", "a + b / c"),
    ("a - (b - c)", "(a - b) - c"),
    ("a * b - c", "b - c * a"),
    ("-x", "x"),
    ("x - 1", "x_1"),
    ("1:2", "2:1"),
    ("TV causes Sales", "Sales causes TV"),
]


@pytest.mark.parametrize(("expected", "actual"), EQUIVALENT_TEXTS)
def test_equivalent_spelling_matches_as_text_and_as_label(expected, actual):
    assert Comparison().matches_value(normalize_value(actual), normalize_value(expected))
    assert Comparison().matches_value(
        normalize_value({"mine": 2, actual: 1}), normalize_value({expected: 1, "other": 2})
    )


@pytest.mark.parametrize(("expected", "actual"), DIFFERENT_TEXTS)
def test_different_text_matches_neither_as_text_nor_as_label(expected, actual):
    assert not Comparison().matches_value(normalize_value(actual), normalize_value(expected))
    assert not Comparison().matches_value(normalize_value([actual, "other"]), normalize_value(["other", expected]))
    assert not Comparison().matches_value(
        normalize_value({"mine": 2, actual: 1}), normalize_value({expected: 1, "other": 2})
    )


@pytest.mark.parametrize(("first", "second"), [*DIFFERENT_TEXTS, ("a * b", "a:b"), ("t", "T")])
def test_similar_labels_of_one_answer_keep_their_own_values(first, second):
    expected = normalize_value({first: 1, second: 2, "other": 3})
    assert Comparison().matches_value(normalize_value({"other": 3, second: 2, first: 1}), expected)
    assert Comparison().matches_value(normalize_value({"other": 3, first: 1, second: 2}), expected)
    assert not Comparison().matches_value(normalize_value({"other": 3, second: 1, first: 2}), expected)
    assert not Comparison().matches_value(normalize_value({"other": 3, first: 2, second: 1}), expected)
