"""Operators for the expressions of general Python code. Only the search for probes uses them."""

import ast
import difflib
from collections.abc import Iterator, Sequence

import pandas as pd

from ...def_use import get_called_name
from ...snapshots import get_table_columns
from ..models import Rank
from . import general_confusions
from .api_confusions import get_confusable_names
from .arithmetic import CONFUSABLE_SYMBOLS, SYMBOLS, get_operands, get_symbol
from .calls import append_option
from .mutation_site import UNKNOWN_VALUE, MutationSite, Replacement, classify_value
from .names import list_attributes, rename_attribute

ARITHMETIC_SYMBOLS = ("+", "-", "*", "/", "//", "%", "**")
MAX_LITERAL_COUNT = 12  # Of the known literals, for each literal that is replaced.
MAX_CATEGORY_COUNT = 12  # A column with more distinct strings is not categorical.
MAX_SCANNED_ROW_COUNT = 500
MAX_SIMILAR_NAME_COUNT = 4
SEPARATORS = ("", " ", ",", ", ", "-", "_", "\n")


def replace_with_any_operator(site: MutationSite[ast.BinOp]) -> Iterator[Replacement]:
    """Replace an operator by one that `CONFUSABLE_SYMBOLS` lacks: `a / b` -> `a // b`."""
    left, right = get_operands(site)
    for rank, symbol in _rank_other_symbols(get_symbol(site.node)):
        yield site.replace(rank, f"({left} {symbol} {right})")


def replace_operator_token(site: MutationSite[ast.BinOp]) -> Iterator[Replacement]:
    """Replace an operator, and let the new one's precedence regroup its chain: `a * b * c` -> `a + b * c`."""
    symbol = get_symbol(site.node)
    is_in_chain = any(isinstance(node, ast.BinOp) for node in (site.parent, site.node.left, site.node.right))
    if symbol in ARITHMETIC_SYMBOLS and is_in_chain:
        _, left_end = site.statement.get_span(site.node.left)
        start = site.statement.source.index(symbol, left_end)
        for new_symbol in ("+", "-", "*", "/", "**"):
            if (new_symbol in "+-") != (symbol in "+-") or "**" in (symbol, new_symbol):
                yield Replacement(Rank.POSSIBLE, start, start + len(symbol), new_symbol, None)


def update_with_any_operator(site: MutationSite[ast.AugAssign]) -> Iterator[Replacement]:
    """Replace the operator of an augmented assignment likewise: `n /= 10` -> `n //= 10`."""
    target, value = site.get_source(site.node.target), site.get_operand(site.node.value)
    for rank, symbol in _rank_other_symbols(SYMBOLS.get(type(site.node.op), "")):
        yield site.replace(rank, f"{target} {symbol}= {value}")


def shift_bound(site: MutationSite[ast.expr]) -> Iterator[Replacement]:
    """Shift a range's argument, a slice's bound or an index by one: `range(n)` -> `range(n + 1)`."""
    parent = site.parent
    is_bound = (
        isinstance(parent, ast.Slice)
        or (isinstance(parent, ast.Subscript) and parent.slice is site.node and not isinstance(site.node, ast.Slice))
        or (isinstance(parent, ast.Call) and _is_range(parent) and not site.is_called)
    )
    if is_bound and not isinstance(site.node, ast.Constant) and (not site.has_value or site.value_kind == "number"):
        yield site.wrap(Rank.LIKELY, "{0} + 1")
        yield site.wrap(Rank.LIKELY, "{0} - 1")


def add_range_argument(site: MutationSite[ast.Call]) -> Iterator[Replacement]:
    """Give a range a start or a step: `range(n)` -> `range(1, n)`."""
    if not _is_range(site.node) or site.node.keywords:
        return
    templates = {1: ("1, {0}", "1, ({0}) + 1", "2, {0}"), 2: ("{0}, 2", "{0}, -1")}.get(len(site.node.args), ())
    arguments = ", ".join(map(site.get_source, site.node.args))
    for template in templates:
        yield site.replace(Rank.POSSIBLE, f"{site.get_source(site.node.func)}({template.format(arguments)})")


def change_slice_step(site: MutationSite[ast.Slice]) -> Iterator[Replacement]:
    """Add or remove a slice's step, or change a bound beside it: `text[::2]` -> `text[1::2]`."""
    lower, upper, step = (
        site.get_source(node) if node else "" for node in (site.node.lower, site.node.upper, site.node.step)
    )
    if step:
        texts = [f"{lower}:{upper}", f":{upper}:{step}", f"{lower}::{step}", f"1:{upper}:{step}", f"{lower}:{step}"]
    else:
        texts = [f"{lower}:{upper}:-1", f"{lower}:{upper}:2", f"{lower}::{upper}"]
    for text in texts:
        yield site.replace(Rank.POSSIBLE, text)


def replace_builtin(site: MutationSite[ast.Name]) -> Iterator[Replacement]:
    """Replace a function that is referenced by name by a confusable one: `min` -> `max`."""
    if isinstance(site.node.ctx, ast.Load):
        for name in get_confusable_names(site.node.id, general_confusions.CONFUSABLE_NAMES):
            if name in general_confusions.BUILTIN_NAMES or name in site.variables:
                yield site.replace(Rank.LIKELY, name)


def replace_method(site: MutationSite[ast.Attribute]) -> Iterator[Replacement]:
    """Replace an attribute by a confusable or similarly spelt one of its object: `text.upper` -> `text.lower`."""
    available_names = list_attributes(site)
    for name in get_confusable_names(site.node.attr, general_confusions.CONFUSABLE_NAMES):
        if available_names is None or name in available_names:
            yield rename_attribute(site, name)
    owner = site.get_value(site.node.value)
    if type(owner).__module__ == "__main__":  # The notebook defines its class.
        similar_names = [name for name in available_names or () if not name.startswith("__")]
    else:
        candidates = [name for name in available_names or () if name[:3] == site.node.attr[:3]]
        similar_names = difflib.get_close_matches(site.node.attr, candidates, MAX_SIMILAR_NAME_COUNT, cutoff=0.7)
    for name in similar_names:
        yield rename_attribute(site, name)._replace(rank=Rank.POSSIBLE)


def replace_with_any_local(site: MutationSite[ast.Name]) -> Iterator[Replacement]:
    """Replace a local variable by one of another value kind, or assign another: `values[item]` -> `values[index]`."""
    if site.node.id in site.local_variables and not site.is_called:
        for name, value in site.local_variables.items():
            if not site.has_value or (value is not UNKNOWN_VALUE and classify_value(value) != site.value_kind):
                yield site.replace(Rank.POSSIBLE, name)


def replace_variable_with_constant(site: MutationSite[ast.Name]) -> Iterator[Replacement]:
    """Replace a number variable by a small literal: `count += value` -> `count += 1`."""
    if site.value_kind == "number" and site.node.id in site.local_variables:
        for literal in ("1", "0", "2"):
            yield site.replace(Rank.UNLIKELY, literal)


def use_indexed_element(site: MutationSite[ast.Name]) -> Iterator[Replacement]:
    """Use the element instead of its index: `total += index` -> `total += values[index]`."""
    if type(site.value) in (int, str) and site.node.id in site.local_variables:
        for name, value in site.local_variables.items():
            is_container = value is UNKNOWN_VALUE or classify_value(value) in ("vector", "dict", "str")
            if is_container and name != site.node.id:
                yield site.wrap(Rank.UNLIKELY, f"{name}[{{0}}]")


def replace_with_known_number(site: MutationSite[ast.Constant]) -> Iterator[Replacement]:
    """Rescale or negate a number, or use a close one of the assignment's text or the code: `600` -> `60`."""
    number = site.node.value
    if isinstance(number, bool) or not isinstance(number, int | float):
        return
    known_numbers = {literal for literal in site.known_literals if not isinstance(literal, str)} - {number}
    closest = sorted(known_numbers, key=lambda other: (abs(other - number) / (abs(other) + abs(number)), other))
    nearby = (number + 1, number - 1, round(number)) if isinstance(number, float) else ()
    for other in (*closest[:MAX_LITERAL_COUNT], *nearby, number * 10, number / 10, number * 2, number / 2, -number):
        yield site.replace(Rank.POSSIBLE, f"({other:.12g})")


def replace_with_known_string(site: MutationSite[ast.Constant]) -> Iterator[Replacement]:
    """Replace a string by a related label, category, option or separator, or by a similar one of the code."""
    text = site.node.value
    if not isinstance(text, str) or isinstance(site.parent, ast.Expr):
        return
    groups: list[Sequence[str]] = [*general_confusions.CONFUSABLE_STRINGS, SEPARATORS]
    groups += [group for value in site.public_variables.values() for group in _find_string_groups(value)]
    for other in dict.fromkeys(other for group in groups if text in group for other in group):
        yield site.replace(Rank.LIKELY, repr(other))
    known_strings = {literal for literal in site.known_literals if isinstance(literal, str)}.union(*groups)
    similar_strings = difflib.get_close_matches(text, sorted(known_strings), MAX_LITERAL_COUNT, cutoff=0.3)
    for other in (text.lower(), text.upper(), text.title(), text.strip(), f"{text} ", *similar_strings):
        yield site.replace(Rank.POSSIBLE, repr(other))


def add_general_option(site: MutationSite[ast.Call]) -> Iterator[Replacement]:
    """Add an option that is often omitted: `table.sort("x")` -> `table.sort("x", descending=True)`."""
    for option in general_confusions.OMITTED_OPTIONS.get(get_called_name(site.node), ()):
        yield append_option(site, option)


def apply_conversion(site: MutationSite[ast.expr]) -> Iterator[Replacement]:
    """Apply a call that values of this kind often lack: `word` -> `word.lower()`, `items` -> `sorted(items)`."""
    if site.has_value and not site.is_called:
        for template in general_confusions.OMITTED_CALLS.get(type(site.value).__name__, ()):
            yield site.wrap(Rank.UNLIKELY, template)


def _rank_other_symbols(symbol: str) -> Iterator[tuple[Rank, str]]:
    """Yield the arithmetic operators that `CONFUSABLE_SYMBOLS` does not list for `symbol`."""
    if symbol not in ARITHMETIC_SYMBOLS:
        return
    for other in ARITHMETIC_SYMBOLS:
        if other != symbol and other not in CONFUSABLE_SYMBOLS[symbol]:
            yield Rank.LIKELY if {symbol, other} <= {"/", "//", "%"} else Rank.POSSIBLE, other


def _is_range(call: ast.Call) -> bool:
    return get_called_name(call) in ("range", "arange")


def _find_string_groups(value: object) -> Iterator[list[str]]:
    """If `value` is a DataFrame or a `datascience` table, yield its column labels and each column's categories."""
    columns = get_table_columns(value)
    if isinstance(value, pd.DataFrame):
        columns = {label: column.array for label, column in value.items()}
    yield [label for label in columns if isinstance(label, str)]
    for column in columns.values():
        if len(column) and isinstance(column[0], str):
            categories = dict.fromkeys(map(str, column[:MAX_SCANNED_ROW_COUNT]))
            if len(categories) <= MAX_CATEGORY_COUNT:
                yield list(categories)
