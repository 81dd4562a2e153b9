"""Operators for arithmetic, boolean and comparison expressions."""

import ast
from collections.abc import Iterator

from ..models import Rank
from .mutation_site import NUMPY, MutationSite, Replacement, classify_value

SYMBOLS: dict[type[ast.operator], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.MatMult: "@",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
}
# For each symbol, those that the student may have meant, the most likely first.
CONFUSABLE_SYMBOLS = {
    "+": ("-", "*"),
    "-": ("+", "/", "*"),
    "*": ("/", "@", "+", "-"),
    "/": ("*", "-"),
    "//": ("/",),
    "%": ("/",),
    "**": ("*",),
    "@": ("*",),
    "^": ("&",),
    "&": ("|", "-"),
    "|": ("&", "-"),
}
COMPARISON_SYMBOLS = ("<", ">", "<=", ">=", "==", "!=", "in", "not in")
SMALL_EXPONENTS = (0.5, 2, 3, 4)


def get_symbol(node: ast.AST | None) -> str:
    """Return the symbol of a binary operation, or "" if `node` is a bit shift or any other kind of node."""
    return SYMBOLS.get(type(node.op), "") if isinstance(node, ast.BinOp) else ""


def get_operands(site: MutationSite[ast.BinOp]) -> tuple[str, str]:
    """Return the sources of the left and right operands, each in parentheses."""
    return site.get_operand(site.node.left), site.get_operand(site.node.right)


def replace_binary_operator(site: MutationSite[ast.BinOp]) -> Iterator[Replacement]:
    """Replace an operator by a confusable one: `a + b` -> `a - b`."""
    symbol, (left, right) = get_symbol(site.node), get_operands(site)
    is_right_operand_one = getattr(site.node.right, "value", None) == 1
    for new_symbol in CONFUSABLE_SYMBOLS.get(symbol, ()):
        # `a * 1` and `a / 1` equal `a`, which `remove_operand` proposes with a more accurate fault type.
        if not (is_right_operand_one and new_symbol in ("*", "/")):
            yield site.replace(Rank.LIKELY, f"({left} {new_symbol} {right})", (symbol, new_symbol))


def replace_product_with_power(site: MutationSite[ast.BinOp]) -> Iterator[Replacement]:
    """Replace a multiplication by a small number or a variable: `a * 2` -> `a ** 2`."""
    if get_symbol(site.node) == "*" and (_has_small_exponent(site) or isinstance(site.node.right, ast.Name)):
        yield site.replace(Rank.LIKELY, _format_power(site), ("*", "**"))


def use_matrix_power(site: MutationSite[ast.BinOp]) -> Iterator[Replacement]:
    """Replace the elementwise power of a table: `a ** 2` -> `np.linalg.matrix_power(a, 2)`."""
    if get_symbol(site.node) == "**" and classify_value(site.get_value(site.node.left)) == "table":
        left, right = get_operands(site)
        yield site.replace(Rank.POSSIBLE, f"{NUMPY}.linalg.matrix_power({left}, {right})")


def replace_caret_with_power(site: MutationSite[ast.BinOp]) -> Iterator[Replacement]:
    """Replace an exclusive or: `a ^ 2` -> `a ** 2`."""
    if get_symbol(site.node) == "^":
        yield site.replace(Rank.LIKELY, _format_power(site), ("^", "**"))
        # `^` has a lower precedence than `**`, so in `a + b ^ 2` the parsed operands are not the intended ones.
        yield site.replace(Rank.LIKELY, site.source.replace("^", "**"), "replace in source")


def swap_operands(site: MutationSite[ast.BinOp]) -> Iterator[Replacement]:
    """Swap the operands: `a - b` -> `b - a`."""
    symbol, (left, right) = get_symbol(site.node), get_operands(site)
    if symbol not in ("", "*") and (symbol != "**" or _has_small_exponent(site)):
        yield site.replace(Rank.LIKELY, f"({right} {symbol} {left})", (symbol, "swap"))


def remove_operand(site: MutationSite[ast.BinOp]) -> Iterator[Replacement]:
    """Keep only one operand: `a / b` -> `a`, `b`."""
    if symbol := get_symbol(site.node):
        for index, operand in enumerate(get_operands(site)):
            yield site.replace(Rank.LIKELY, operand, (symbol, index))


def remove_unary_operator(site: MutationSite[ast.UnaryOp]) -> Iterator[Replacement]:
    """Remove `-`, `+`, `~` or `not`."""
    yield site.replace(Rank.LIKELY, site.get_operand(site.node.operand), "remove unary operator")


def replace_boolean_operator(site: MutationSite[ast.BoolOp]) -> Iterator[Replacement]:
    """Replace `and` or `or` by the other, or by an elementwise operator: `a and b` -> `a & b`."""
    operands = [site.get_operand(operand) for operand in site.node.values]
    for separator in (" & ", " | ", " and ", " or "):
        yield site.replace(Rank.LIKELY, f"({separator.join(operands)})", separator)


def replace_comparison(site: MutationSite[ast.Compare]) -> Iterator[Replacement]:
    """Replace the operator of a comparison that is not chained: `a < b` -> `a <= b`."""
    if len(site.node.ops) == 1:
        left, right = site.get_operand(site.node.left), site.get_operand(site.node.comparators[0])
        for symbol in COMPARISON_SYMBOLS:
            yield site.replace(Rank.LIKELY, f"({left} {symbol} {right})", (type(site.node.ops[0]).__name__, symbol))


def _has_small_exponent(site: MutationSite[ast.BinOp]) -> bool:
    return isinstance(site.node.right, ast.Constant) and site.node.right.value in SMALL_EXPONENTS


def _format_power(site: MutationSite[ast.BinOp]) -> str:
    """Return the left operand to the power of the right one. Use floats if an exact integer power could take hours."""
    left, right = get_operands(site)
    return f"({left} ** {right})" if _has_small_exponent(site) else f"{NUMPY}.float_power({left}, {right})"
