"""Variants of a patsy formula such as `y ~ a + b`, or of a fragment from which code builds one."""

import re
from collections.abc import Hashable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from .mutation_site import UNKNOWN_VALUE, remove_item

IDENTIFIER = re.compile(r"[^\W\d]\w*")
NO_INTERCEPT_TERM = re.compile(r"- *1\b|\+ *0\b|(?<=~) *0 *\+")
TERM_SEPARATOR = re.compile(r"(?<!\*)[+*:](?!\*)|,")  # Not `**`. A comma is invalid between terms, but is written.
TERM_OPERATORS = ("+", "*", ":")

Variant = tuple[str, Hashable]  # The new formula, and the mutation's group key.


def is_formula(text: str) -> bool:
    """Return True if `text` looks like a formula, a template for one, or a separator that joins terms."""
    return "~" in text or "{" in text or " + " in text or text.strip() in TERM_OPERATORS


def generate_formula_variants(formula: str, tables: list[list[str]], variables: Mapping[str, Any]) -> Iterator[Variant]:
    """Yield the variants of `formula`. `tables` has the labels of each DataFrame in `variables`.

    New terms are columns of the tables that `formula` already uses. An f-string's fields get string `variables`.
    """
    identifiers = set(IDENTIFIER.findall(formula))
    used_tables = [labels for labels in tables if not identifiers.isdisjoint(labels)]
    columns = list(dict.fromkeys(label for labels in used_tables for label in labels if label.isidentifier()))
    string_variables = [name for name, value in variables.items() if isinstance(value, str) or value is UNKNOWN_VALUE]
    if "~" in formula:
        yield from _change_model(formula, columns)
    yield from _replace_identifiers(formula, columns, string_variables)
    yield from _swap_adjacent_identifiers(formula)
    yield from _replace_separators(formula)
    if "~" in formula:
        yield from _change_terms(formula)


def _change_model(formula: str, columns: list[str]) -> Iterator[Variant]:
    """Swap the two sides, remove or restore the intercept, and add each of `columns` as the last or first term."""
    response, _, predictors = formula.partition("~")
    yield f"{predictors} ~ {response}", "swap sides"
    yield f"{formula} - 1", "remove intercept"
    yield NO_INTERCEPT_TERM.sub("", formula), "restore intercept"
    for column in columns:
        yield f"{formula} + {column}", ("with", column)
        yield f"{response}~ {column} + {predictors}", ("first", column)


def _replace_identifiers(formula: str, columns: list[str], string_variables: list[str]) -> Iterator[Variant]:
    """Replace a name by another column or make it categorical. In an f-string's field, use another variable."""
    for match in IDENTIFIER.finditer(formula):
        name, prefix, suffix = match[0], formula[: match.start()], formula[match.end() :]
        is_field = prefix.endswith("{")
        for replacement in string_variables if is_field else [*columns, f"C({name})"]:
            if replacement != name:
                yield prefix + replacement + suffix, (name, replacement)


def _swap_adjacent_identifiers(formula: str) -> Iterator[Variant]:
    for first, second in pairwise(IDENTIFIER.finditer(formula)):
        separator = formula[first.end() : second.start()]
        yield formula[: first.start()] + second[0] + separator + first[0] + formula[second.end() :], "swap names"


def _replace_separators(formula: str) -> Iterator[Variant]:
    for match in TERM_SEPARATOR.finditer(formula):
        for operator in TERM_OPERATORS:
            if operator != match[0]:
                yield formula[: match.start()] + operator + formula[match.end() :], (match[0], operator)


def _change_terms(formula: str) -> Iterator[Variant]:
    """Remove each term, wrap it in `I(...)`, and add its interaction with the previous term."""
    response, _, predictors = formula.partition("~")
    terms = predictors.split("+")
    for index, term in enumerate(terms):
        if len(terms) > 1:
            yield f"{response}~{'+'.join(remove_item(terms, index))}", ("without", term.strip())
        wrapped_terms = [*terms[:index], f" I({term})", *terms[index + 1 :]]
        yield f"{response}~{'+'.join(wrapped_terms)}", "wrap in I"
        if index > 0:
            yield f"{formula} + {terms[index - 1].strip()}:{term.strip()}", "add interaction"
