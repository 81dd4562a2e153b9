"""Operators for the conditions, loops and branches of general Python code. Only the search for probes uses them."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from ..models import Rank
from .mutation_site import MutationSite, Replacement

MAX_RETURNED_VARIABLE_COUNT = 6
EMPTY_LITERALS = ("0", "1", "-1", "None", "True", "False", "[]", "''", "{}")
COMPARISON_SYMBOLS: dict[type[ast.cmpop], str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}

BlockSite = MutationSite[ast.For | ast.While | ast.If]


def negate_condition(site: MutationSite[ast.expr]) -> Iterator[Replacement]:
    """Negate a condition, an operand of `and` or `or`, or a returned truth value: `if found:` -> `if not found:`."""
    parent = site.parent
    is_condition = (
        getattr(parent, "test", None) is site.node
        or site.node in getattr(parent, "ifs", ())
        or isinstance(parent, ast.BoolOp)
        or (isinstance(parent, ast.Return | ast.Assign) and site.value_kind == "bool")
    )
    if is_condition and not isinstance(site.node, ast.Compare):
        yield site.wrap(Rank.LIKELY, "not {0}")


def remove_condition(site: MutationSite[ast.BoolOp]) -> Iterator[Replacement]:
    """Remove one operand of `and` or `or`: `a and b` -> `a`, `b`."""
    separator = " and " if isinstance(site.node.op, ast.And) else " or "
    for removed in site.node.values:
        operands = [site.get_operand(operand) for operand in site.node.values if operand is not removed]
        yield site.replace(Rank.POSSIBLE, f"({separator.join(operands)})")


def replace_chained_comparison(site: MutationSite[ast.Compare]) -> Iterator[Replacement]:
    """Replace one operator of a chain, or test identity: `0 < i < n` -> `0 <= i < n`, `a == b` -> `a is b`."""
    operands = [site.get_operand(operand) for operand in (site.node.left, *site.node.comparators)]
    symbols = [COMPARISON_SYMBOLS[type(operator)] for operator in site.node.ops]
    if len(symbols) == 1:
        if symbols[0] in ("is", "is not", "==", "!="):
            for symbol in ("is", "is not"):
                yield site.replace(Rank.POSSIBLE, f"({operands[0]} {symbol} {operands[1]})")
        elif symbols[0] in ("in", "not in"):
            yield site.replace(Rank.POSSIBLE, f"({operands[1]} {symbols[0]} {operands[0]})")
        return
    for index in range(len(symbols)):
        for symbol in ("<", "<=", ">", ">=", "=="):
            new_symbols = [*symbols[:index], symbol, *symbols[index + 1 :]]
            tail = "".join(f" {new} {operand}" for new, operand in zip(new_symbols, operands[1:], strict=True))
            yield site.replace(Rank.LIKELY, f"({operands[0]}{tail})")


def swap_conditional_values(site: MutationSite[ast.IfExp]) -> Iterator[Replacement]:
    """Swap the values of a conditional expression: `a if c else b` -> `b if c else a`."""
    yield from site.reorder_nodes([site.node.body, site.node.orelse])


def replace_branch_keyword(site: MutationSite[ast.If | ast.While]) -> Iterator[Replacement]:
    """Replace the keyword of a conditional block: `if` -> `elif` or `while`, and either of those -> `if`."""
    start, _ = site.statement.get_span(site.node)
    keyword = next(word for word in ("if", "elif", "while") if site.source.startswith(word))
    for new_keyword in ("elif", "while") if keyword == "if" else ("if",):
        yield Replacement(Rank.POSSIBLE, start, start + len(keyword), new_keyword, None)


def replace_jump(site: MutationSite[ast.Break | ast.Continue | ast.Pass]) -> Iterator[Replacement]:
    """Replace `break`, `continue` or `pass` by another jump."""
    for keyword in ("break", "continue"):
        yield site.replace(Rank.LIKELY, keyword)


def dedent_last_statement(site: BlockSite) -> Iterator[Replacement]:
    """Move the last statement of a block, such as a `return` inside a loop, to after that block."""
    block = site.node.orelse or site.node.body
    indent_width = block[-1].col_offset - site.node.col_offset
    start, end = site.statement.get_span(block[-1])
    if len(block) > 1 and site.statement.source[start - indent_width : start].isspace():
        lines = site.statement.source[start - indent_width : end].split("\n")
        text = "\n".join(line.removeprefix(" " * indent_width) for line in lines)
        yield Replacement(Rank.LIKELY, start - indent_width, end, text, None)


def indent_next_statement(site: BlockSite) -> Iterator[Replacement]:
    """Move the statement after a nested block to the end of that block."""
    indent = " " * (site.node.body[0].col_offset - site.node.col_offset)
    for statement, next_statement in pairwise(_get_enclosing_block(site)):
        if statement is site.node:
            text = indent + site.get_source(next_statement).replace("\n", "\n" + indent)
            yield site.replace(Rank.POSSIBLE, text, target=next_statement)


def swap_adjacent_statements(site: MutationSite[ast.stmt]) -> Iterator[Replacement]:
    """Swap a nested simple statement with the next one: `a = b; b = c` -> `b = c; a = b`."""
    for pair in pairwise(_get_enclosing_block(site)):
        if pair[0] is site.node and all(isinstance(node, ast.Assign | ast.AugAssign | ast.Expr) for node in pair):
            yield from (swap._replace(rank=Rank.UNLIKELY) for swap in site.reorder_nodes(pair))


def accumulate_in_branch(site: MutationSite[ast.Assign]) -> Iterator[Replacement]:
    """In a nested statement, update instead of overwriting: `count = 1` -> `count += 1`."""
    if isinstance(site.parent, ast.For | ast.While | ast.If):
        target, value = site.get_source(site.node.targets[0]), site.get_operand(site.node.value)
        for symbol in "+-*":
            yield site.replace(Rank.LIKELY if symbol == "+" else Rank.POSSIBLE, f"{target} {symbol}= {value}")


def assign_function_result(site: MutationSite[ast.Expr]) -> Iterator[Replacement]:
    """Assign a function's discarded result to its first argument: `np.append(a, 1)` -> `a = np.append(a, 1)`."""
    match site.node.value:
        case ast.Call(args=[ast.Name(id=name), *_]) if site.get_value(site.node.value) is not None:
            yield site.replace(Rank.LIKELY, f"{name} = {site.source}")


def replace_returned_value(site: MutationSite[ast.Return]) -> Iterator[Replacement]:
    """Return a local variable instead of a literal or nothing: `return` -> `return total`."""
    if site.node.value is None or isinstance(site.node.value, ast.Constant):
        for name in list(site.local_variables)[:MAX_RETURNED_VARIABLE_COUNT]:
            yield site.replace(Rank.POSSIBLE, f"return {name}")


def replace_initial_value(site: MutationSite[ast.Assign | ast.Return]) -> Iterator[Replacement]:
    """Assign or return another empty literal: `total = []` -> `total = 0`, `return None` -> `return False`."""
    value = site.node.value
    if value and (site.get_source(value).replace('"', "'") in EMPTY_LITERALS or isinstance(value, ast.Name)):
        for literal in EMPTY_LITERALS:
            yield site.replace(Rank.UNLIKELY if isinstance(value, ast.Name) else Rank.POSSIBLE, literal, target=value)


def _get_enclosing_block(site: MutationSite[ast.stmt]) -> list[ast.stmt]:
    """Return the statement list of the parent that contains the node, or [] for a top-level statement."""
    blocks = (getattr(site.parent, field_name, []) for field_name in ("body", "orelse", "finalbody"))
    return next((block for block in blocks if site.node in block), [])
