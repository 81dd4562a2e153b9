"""Operators that apply a missing operation to an expression, or replace the expression by another quantity.

They go by the value that the trace observed, so they propose nothing for an expression that has none.
"""

import ast
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..models import Rank
from . import api_confusions
from .mutation_site import NUMPY, STATSMODELS, MutationSite, Replacement, classify_value
from .strings import get_labels

ARRAY_KINDS = ("vector", "table")
NUMERIC_KINDS = ("number", *ARRAY_KINDS)
MAX_TUPLE_ELEMENT_COUNT = 4
MAX_VARIABLE_COUNT = 20
MAX_MEMBER_COUNT = 40
AS_COLUMN = NUMPY + ".asarray({0}).reshape(-1, 1)"

ExpressionSite = MutationSite[ast.expr]


def call_function(site: ExpressionSite) -> Iterator[Replacement]:
    """Call a function or method that is only referenced: `x.mean` -> `x.mean()`."""
    if callable(site.value) and not site.is_called and not isinstance(site.value, type):
        yield site.wrap(Rank.LIKELY, "{0}()")


def fit_model(site: MutationSite[ast.Call]) -> Iterator[Replacement]:
    """Fit a model that is only constructed: `ols(...)` -> `ols(...).fit()`."""
    if hasattr(type(site.value), "fit") and getattr(site.parent, "attr", "") != "fit":
        yield site.wrap(Rank.LIKELY, "{0}.fit()")


def select_tuple_element(site: MutationSite[ast.Call]) -> Iterator[Replacement]:
    """Select one element of a returned tuple: `pearsonr(x, y)` -> `pearsonr(x, y)[0]`."""
    if isinstance(site.value, tuple):
        for index in range(min(len(site.value), MAX_TUPLE_ELEMENT_COUNT)):
            yield site.wrap(Rank.POSSIBLE, f"{{0}}[{index}]")


def unpack_dict(site: ExpressionSite) -> Iterator[Replacement]:
    """Use a dict's items or values instead of its keys: `scores` -> `scores.items()`."""
    if site.value_kind == "dict":
        yield site.wrap(Rank.POSSIBLE, "{0}.items()")
        yield site.wrap(Rank.POSSIBLE, "list({0}.values())")


def invert_mask(site: ExpressionSite) -> Iterator[Replacement]:
    """Invert a boolean vector: `table[is_missing]` -> `table[~is_missing]`."""
    if site.value_kind == "vector" and getattr(site.value, "dtype", None) == np.dtype(bool):
        yield site.wrap(Rank.LIKELY if isinstance(site.parent, ast.Subscript) else Rank.POSSIBLE, "~{0}")


def convert_vector_to_column(site: ExpressionSite) -> Iterator[Replacement]:
    """In a statement that raised, make a vector a one-column matrix, as scikit-learn requires.

    This outranks `add_intercept`, which also yields a matrix, and would report the wrong fault.
    """
    if site.value_kind == "vector" and site.statement.error and _is_argument_or_assigned(site):
        yield site.wrap(Rank.LIKELY, AS_COLUMN)


def add_intercept(site: ExpressionSite) -> Iterator[Replacement]:
    """Add a column of ones: `OLS(y, X)` -> `OLS(y, add_constant(X))`."""
    if site.value_kind in ARRAY_KINDS and _is_argument_or_assigned(site):
        yield site.wrap(Rank.POSSIBLE, STATSMODELS + ".add_constant({0})")


def adjust_count(site: ExpressionSite) -> Iterator[Replacement]:
    """Adjust a whole number, such as degrees of freedom: `n` -> `n - 1`, `3 - n`."""
    value = site.value
    if isinstance(value, int | np.integer) or (isinstance(value, float) and value.is_integer()):
        templates = ("{0} - 1", "{0} + 1", "{0} - 2", "2 - {0}", "3 - {0}", "4 - {0}", "5 - {0}")
        yield from _apply_arithmetic(site, NUMERIC_KINDS, *templates)


def apply_square_or_root(site: ExpressionSite) -> Iterator[Replacement]:
    """Square a value, or take its square root."""
    yield from _apply_arithmetic(site, NUMERIC_KINDS, "{0} ** 2")
    yield from _apply_templates(site, NUMERIC_KINDS, NUMPY + ".sqrt({0})")


def change_sign(site: ExpressionSite) -> Iterator[Replacement]:
    """Take the absolute value, or negate."""
    yield from _apply_arithmetic(site, NUMERIC_KINDS, "abs({0})", "-{0}")


def take_complement(site: ExpressionSite) -> Iterator[Replacement]:
    """Take the complement of a proportion: `p` -> `1 - p`."""
    yield from _apply_arithmetic(site, NUMERIC_KINDS, "1 - {0}")


def apply_factor(site: ExpressionSite) -> Iterator[Replacement]:
    """Multiply or divide by 2 or 100, or take the reciprocal."""
    yield from _apply_arithmetic(site, NUMERIC_KINDS, "2 * {0}", "{0} / 2", "100 * {0}", "{0} / 100", "1 / {0}")


def apply_log_or_exp(site: ExpressionSite) -> Iterator[Replacement]:
    """Convert to or from the logarithmic scale."""
    yield from _apply_templates(site, NUMERIC_KINDS, NUMPY + ".log({0})", NUMPY + ".exp({0})")


def convert_to_array(site: ExpressionSite) -> Iterator[Replacement]:
    """Convert to an array without labels: of the same shape, as one column, or flat."""
    yield from _apply_templates(site, ARRAY_KINDS, NUMPY + ".asarray({0})", AS_COLUMN, NUMPY + ".ravel({0})")


def aggregate_or_center(site: ExpressionSite) -> Iterator[Replacement]:
    """Take the sum or the mean, or subtract the mean."""
    yield from _apply_templates(site, ARRAY_KINDS, NUMPY + ".sum({0})", NUMPY + ".mean({0})")
    yield from _apply_arithmetic(site, ARRAY_KINDS, "{0} - " + NUMPY + ".mean({0}, axis=0)")


def select_array_entry(site: ExpressionSite) -> Iterator[Replacement]:
    """Drop the first entry (the intercept), or select the first, second or last, or a table's entry [0, 1]."""
    array = NUMPY + ".asarray({0})"
    yield from _apply_templates(site, ARRAY_KINDS, "{0}[1:]", array + "[0]", array + "[1]", array + "[-1]")
    yield from _apply_templates(site, ("table",), array + "[0, 1]")


def transpose_table(site: ExpressionSite) -> Iterator[Replacement]:
    """Transpose a table."""
    yield from _apply_templates(site, ("table",), "{0}.T")


def take_diagonal(site: ExpressionSite) -> Iterator[Replacement]:
    """Take the diagonal of a table."""
    yield from _apply_templates(site, ("table",), NUMPY + ".diag({0})")


def invert_matrix(site: ExpressionSite) -> Iterator[Replacement]:
    """Take the matrix inverse of a table."""
    yield from _apply_templates(site, ("table",), NUMPY + ".linalg.inv({0})")


def replace_with_member(site: ExpressionSite) -> Iterator[Replacement]:
    """Replace a value by an entry, column or fitted model's attribute of the same kind: `n` -> `fit.df_resid`."""
    if site.value_kind not in NUMERIC_KINDS:
        return
    members = []
    for name, container in site.variables.items():
        if isinstance(container, pd.Series | pd.DataFrame | dict):
            members += [
                f"{name}[{label!r}]"
                for label in get_labels(container)
                if label in container and _has_same_kind_and_size(container[label], site.value)
            ]
        if type(container).__name__.endswith("ResultsWrapper"):  # A fitted statsmodels model.
            attributes = api_confusions.RESULT_ATTRIBUTES.get(site.value_kind, ())
            members += [f"{name}.{attribute}" for attribute in attributes]
    for member in members[:MAX_MEMBER_COUNT]:
        yield site.replace(Rank.UNLIKELY, member)


def replace_expression_with_variable(site: ExpressionSite) -> Iterator[Replacement]:
    """Replace a compound expression by a variable of the same kind: `len(table)` -> `residual_df`."""
    if site.value_kind in NUMERIC_KINDS and not isinstance(site.node, ast.Name):
        for name in site.find_variables(site.value_kind, similar_to=site.source)[:MAX_VARIABLE_COUNT]:
            yield site.replace(Rank.UNLIKELY, name)


def append_term(site: ExpressionSite) -> Iterator[Replacement]:
    """Combine an operand, or an assigned or returned value, with a numeric variable: `rss` -> `rss / n`."""
    if site.value_kind not in NUMERIC_KINDS or _is_python_sequence(site):
        return
    if isinstance(site.parent, ast.Assign | ast.Return | ast.BinOp):
        for name, symbol in product(site.find_variables("number")[:MAX_VARIABLE_COUNT], "+-*/"):
            yield site.wrap(Rank.LAST_RESORT, f"{{0}} {symbol} {name}")


def _apply_templates(site: ExpressionSite, value_kinds: tuple[str, ...], *templates: str) -> Iterator[Replacement]:
    """Wrap the expression in each of `templates`, if its value is of one of `value_kinds`."""
    if site.value_kind in value_kinds:
        for template in templates:
            yield site.wrap(Rank.UNLIKELY, template)


def _apply_arithmetic(site: ExpressionSite, value_kinds: tuple[str, ...], *templates: str) -> Iterator[Replacement]:
    """Like `_apply_templates`, for `templates` that are meaningless for a list or tuple."""
    if not _is_python_sequence(site):
        yield from _apply_templates(site, value_kinds, *templates)


def _is_python_sequence(site: ExpressionSite) -> bool:
    """Return True for a list or tuple. `100 * columns` only repeats one, and such a model is very slow to fit."""
    return isinstance(site.value, list | tuple)


def _is_argument_or_assigned(site: ExpressionSite) -> bool:
    return isinstance(site.parent, ast.Call | ast.keyword | ast.Assign)


def _has_same_kind_and_size(first: object, second: object) -> bool:
    def get_size(value: Any) -> object:
        return len(value) if isinstance(value, list | tuple) else getattr(value, "size", 1)

    return classify_value(first) == classify_value(second) and get_size(first) == get_size(second)
