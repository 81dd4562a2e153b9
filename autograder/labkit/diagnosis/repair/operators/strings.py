"""Operators for string literals and f-strings, which are either labels or model formulas."""

import ast
import difflib
import re
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import pandas as pd

from ..models import Rank
from . import api_confusions
from .formulas import generate_formula_variants, is_formula
from .mutation_site import MutationSite, Replacement

MAX_LABEL_COUNT = 16  # A longer axis holds observations, whose labels are not typed in code.
MAX_LITERAL_LENGTH = 300
STRING_LITERAL = re.compile(r"""(?P<opening>\w*["']+)(?P<content>.*?)(?P<closing>["']+)""", re.DOTALL)

StringSite = MutationSite[ast.Constant | ast.JoinedStr]


def mutate_formula(site: StringSite) -> Iterator[Replacement]:
    """Change a model formula: `"y ~ x"` -> `"y ~ x + z"`. The `formulas` module has the changes."""
    if _is_string(site):
        for literal, group_key in generate_formula_literals(site.source, site.variables):
            yield site.replace(Rank.LIKELY, literal, group_key)


def replace_label(site: StringSite) -> Iterator[Replacement]:
    """Replace a column name, row label or option value by another: `table["x"]` -> `table["y"]`."""
    if _is_string(site):
        container = site.get_value(site.parent.value) if isinstance(site.parent, ast.Subscript) else None
        for literal, group_key in generate_label_literals(site.source, site.variables, container):
            yield site.replace(Rank.LIKELY, literal, group_key)


def wrap_label_in_list(site: StringSite) -> Iterator[Replacement]:
    """Select a table instead of a vector: `table["x"]` -> `table[["x"]]`."""
    if _is_string(site) and isinstance(site.parent, ast.Subscript):
        yield site.wrap(Rank.POSSIBLE, "[{0}]")


def replace_string_with_variable(site: StringSite) -> Iterator[Replacement]:
    """Replace a string by a variable that holds one: `table["column"]` -> `table[column]`."""
    if _is_string(site):
        for name in site.find_variables("str"):
            yield site.replace(Rank.POSSIBLE, name)


def generate_formula_literals(literal: str, variables: Mapping[str, Any]) -> Iterator[tuple[str, Hashable]]:
    """If the source `literal` is a formula, yield (new literal, group key) for each variant. Its quotes are kept."""
    match = _parse_literal(literal)
    if match and is_formula(match["content"]):
        tables = [get_labels(value) for value in variables.values() if isinstance(value, pd.DataFrame)]
        for formula, group_key in generate_formula_variants(match["content"], tables, variables):
            yield match["opening"] + formula + match["closing"], group_key


def generate_label_literals(
    literal: str, variables: Mapping[str, Any], container: object = None
) -> Iterator[tuple[str, Hashable]]:
    """Unless the source `literal` is a formula, yield (new literal, group key) for each label that may be meant.

    These are the labels of `container`, which `literal` indexes, or else of each variable that has this label.
    Labels with a similar spelling follow.
    """
    match = _parse_literal(literal)
    if not match or is_formula(match["content"]):
        return
    old_label = match["content"]
    groups = [*map(get_labels, variables.values()), *api_confusions.CONFUSABLE_STRINGS]
    related_labels = get_labels(container) or [label for group in groups if old_label in group for label in group]
    all_labels = [label for group in groups for label in group]
    similar_labels = difflib.get_close_matches(old_label, all_labels, n=4, cutoff=0.5)
    for label in dict.fromkeys(related_labels + similar_labels):
        if label != old_label:
            yield repr(label), (old_label, label)


def get_labels(container: Any) -> list[str]:
    """Return the string labels of a Series, DataFrame or dict, or of the one behind a `.loc` or `.groupby(...)`."""
    if type(container).__name__.endswith(("Indexer", "GroupBy")):
        container = getattr(container, "obj", container)
    if isinstance(container, pd.Series | pd.DataFrame):
        axes = container.axes
    elif isinstance(container, dict):
        axes = [container]
    else:
        return []
    return [label for axis in axes if len(axis) <= MAX_LABEL_COUNT for label in axis if isinstance(label, str)]


def _is_string(site: StringSite) -> bool:
    """Return True for an f-string, or for a string literal that is not a docstring."""
    if isinstance(site.node, ast.JoinedStr):
        return True
    return isinstance(site.node.value, str) and not isinstance(site.parent, ast.Expr)


def _parse_literal(literal: str) -> re.Match[str] | None:
    return STRING_LITERAL.fullmatch(literal) if len(literal) <= MAX_LITERAL_LENGTH else None
