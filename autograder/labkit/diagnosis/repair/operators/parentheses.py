"""Operators that keep every operation, and change only the order of evaluation."""

import ast
from collections.abc import Iterator
from itertools import combinations

from ..models import Rank
from .arithmetic import get_operands, get_symbol
from .calls import get_main_argument
from .mutation_site import MutationSite, Replacement

# The number of groupings of a chain of operations grows quickly with its operands.
MAX_OPERAND_COUNT = 7
MAX_OPERAND_COUNT_FOR_TWO_GROUPS = 5


def move_parentheses(site: MutationSite[ast.BinOp]) -> Iterator[Replacement]:
    """Add, remove or move parentheses: `a / n - 2` -> `a / (n - 2)`."""
    symbol = get_symbol(site.node)
    if not symbol:
        return
    operands, symbols = _flatten_chain(site, site.node)
    if len(operands) <= MAX_OPERAND_COUNT:
        for text in (*_generate_groupings(operands, symbols), *_generate_reassociations(site)):
            yield site.replace(Rank.LIKELY, f"({text})", ("regroup", symbol))


def move_operation_into_call(site: MutationSite[ast.BinOp]) -> Iterator[Replacement]:
    """Apply an operation to a call's argument instead of its result: `sum(a) ** 2` -> `sum(a ** 2)`."""
    symbol, (left, right) = get_symbol(site.node), get_operands(site)
    if not symbol:
        return
    for call in (site.node.left, site.node.right):
        if isinstance(call, ast.Call) and (argument := get_main_argument(call)):
            operand = site.get_operand(argument)
            operation = f"({operand} {symbol} {right})" if call is site.node.left else f"({left} {symbol} {operand})"
            yield site.replace(Rank.LIKELY, site.splice_source(call, argument, operation), ("into call", symbol))


def move_operation_out_of_call(site: MutationSite[ast.Call]) -> Iterator[Replacement]:
    """Apply a call to either operand of its argument, or to both: `sqrt(a / n)` -> `sqrt(a) / n`."""
    operation = get_main_argument(site.node)
    if not isinstance(operation, ast.BinOp) or not (symbol := get_symbol(operation)):
        return
    left, right = site.get_operand(operation.left), site.get_operand(operation.right)
    left_call, right_call = (site.splice_source(site.node, operation, operand) for operand in (left, right))
    for new_left, new_right in ((left_call, right), (left, right_call), (left_call, right_call)):
        yield site.replace(Rank.LIKELY, f"({new_left} {symbol} {new_right})", ("out of call", symbol))


def _flatten_chain(site: MutationSite[ast.BinOp], node: ast.expr) -> tuple[list[str], list[str]]:
    """Return the operands of `node` and the symbols between them. A parenthesized operation is one operand."""
    symbol = get_symbol(node)
    if not isinstance(node, ast.BinOp) or not symbol or (node is not site.node and _is_parenthesized(site, node)):
        return [site.get_operand(node)], []
    left_operands, left_symbols = _flatten_chain(site, node.left)
    right_operands, right_symbols = _flatten_chain(site, node.right)
    return left_operands + right_operands, [*left_symbols, symbol, *right_symbols]


def _generate_groupings(operands: list[str], symbols: list[str]) -> Iterator[str]:
    """Yield a chain of at least three `operands` with no parentheses, with one pair, and with two disjoint pairs."""
    operand_count = len(operands)
    if operand_count < 3:
        return
    # A group is the indexes of its first and last operands.
    groups = [group for group in combinations(range(operand_count), 2) if group != (0, operand_count - 1)]
    groupings: list[tuple[tuple[int, int], ...]] = [(), *((group,) for group in groups)]
    if operand_count <= MAX_OPERAND_COUNT_FOR_TWO_GROUPS:
        groupings += [(left, right) for left, right in combinations(groups, 2) if left[1] < right[0]]
    for grouping in groupings:
        parts = list(operands)
        for first, last in grouping:
            parts[first], parts[last] = f"({parts[first]}", f"{parts[last]})"
        yield parts[0] + "".join(f" {symbol} {part}" for symbol, part in zip(symbols, parts[1:], strict=True))


def _generate_reassociations(site: MutationSite[ast.BinOp]) -> Iterator[str]:
    """Remove or shift the parentheses of an operand: `(a + b) * c` gives `a + b * c` and `a + (b * c)`."""
    symbol, (left, right) = get_symbol(site.node), get_operands(site)
    for inner in (site.node.left, site.node.right):
        if isinstance(inner, ast.BinOp) and (inner_symbol := get_symbol(inner)) and _is_parenthesized(site, inner):
            inner_left, inner_right = site.get_operand(inner.left), site.get_operand(inner.right)
            if inner is site.node.left:
                yield f"{site.get_source(inner)} {symbol} {right}"
                yield f"{inner_left} {inner_symbol} ({inner_right} {symbol} {right})"
            else:
                yield f"{left} {symbol} {site.get_source(inner)}"
                yield f"({left} {symbol} {inner_left}) {inner_symbol} {inner_right}"


def _is_parenthesized(site: MutationSite[ast.BinOp], node: ast.AST) -> bool:
    start, end = site.statement.get_span(node)
    cell_source = site.statement.source
    return cell_source[:start].rstrip().endswith("(") and cell_source[end:].lstrip().startswith(")")
