"""Operators for assignments, functions, loops and whole statements."""

import ast
from collections.abc import Iterator

from ...tracing import TracedStatement
from ..models import DELETED_STATEMENT, Mutation, Rank
from .arithmetic import CONFUSABLE_SYMBOLS, SYMBOLS
from .mutation_site import MutationSite, Replacement, classify_value

MAX_RETURNED_VARIABLE_COUNT = 4


def use_accumulation(site: MutationSite[ast.Assign]) -> Iterator[Replacement]:
    """In a loop, accumulate instead of overwriting: `total = x` -> `total += x`."""
    if isinstance(site.parent, ast.For | ast.While):
        target = site.get_source(site.node.targets[0])
        yield site.replace(Rank.LIKELY, f"{target} += {site.get_operand(site.node.value)}")


def return_assigned_value(site: MutationSite[ast.Assign]) -> Iterator[Replacement]:
    """Return the value that a function's last statement assigns: `result = x` -> `return x`."""
    if isinstance(site.parent, ast.FunctionDef) and site.parent.body[-1] is site.node:
        yield site.replace(Rank.LIKELY, f"return {site.get_operand(site.node.value)}")


def copy_assigned_value(site: MutationSite[ast.Assign]) -> Iterator[Replacement]:
    """Assign a copy instead of an alias: `new = table` -> `new = table.copy()`."""
    value_node = site.node.value
    if not isinstance(value_node, ast.BinOp) and hasattr(site.get_value(value_node), "copy"):
        yield site.replace(Rank.LIKELY, f"{site.get_operand(value_node)}.copy()", "copy", target=value_node)


def expand_augmented_assignment(site: MutationSite[ast.AugAssign]) -> Iterator[Replacement]:
    """Create a new object instead of changing a shared one in place: `x -= m` -> `x = x - m`."""
    target, value = site.get_source(site.node.target), site.get_operand(site.node.value)
    symbol = SYMBOLS.get(type(site.node.op), "+")
    yield site.replace(Rank.LIKELY, f"{target} = {target} {symbol} {value}", "expand")


def replace_augmented_operator(site: MutationSite[ast.AugAssign]) -> Iterator[Replacement]:
    """Use a plain assignment or a confusable operator: `x += a` -> `x = a`, `x -= a`."""
    target, value = site.get_source(site.node.target), site.get_operand(site.node.value)
    symbol = SYMBOLS.get(type(site.node.op), "")
    for new_symbol in ("", *CONFUSABLE_SYMBOLS.get(symbol, ())):
        yield site.replace(Rank.LIKELY, f"{target} {new_symbol}= {value}", (symbol or "+", new_symbol))


def assign_method_result(site: MutationSite[ast.Expr]) -> Iterator[Replacement]:
    """Assign a method's discarded result to its receiver: `table.dropna()` -> `table = table.dropna()`."""
    call = site.node.value
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute):
        receiver = site.get_source(call.func.value)
        # `np.random = np.random.seed(0)` would break the module for all later patches.
        if classify_value(site.variables.get(receiver.partition(".")[0])) != "module":
            yield site.replace(Rank.POSSIBLE, f"{receiver} = {site.source}")


def return_expression(site: MutationSite[ast.Expr]) -> Iterator[Replacement]:
    """Return a value that a nested statement discards or prints: `print(x)` -> `return x`."""
    expression = site.node.value
    if site.parent is not None and not isinstance(expression, ast.Constant):
        results = (
            expression.args if isinstance(expression, ast.Call) and site.source.startswith("print") else [expression]
        )
        yield site.replace(Rank.LIKELY, f"return ({', '.join(map(site.get_source, results))})")


def reorder_parameters(site: MutationSite[ast.FunctionDef]) -> Iterator[Replacement]:
    """Reorder a function's parameters: `def f(y, x)` -> `def f(x, y)`."""
    yield from site.reorder_nodes(site.node.args.args)


def return_last_variables(site: MutationSite[ast.FunctionDef]) -> Iterator[Replacement]:
    """If a function ends in an assignment and has no `return`, return its last few variables as a tuple."""
    last_statement = site.node.body[-1]
    has_return = any(isinstance(node, ast.Return) for node in ast.walk(site.node))
    if has_return or not isinstance(last_statement, ast.Assign):
        return
    targets = [site.get_source(node.targets[0]) for node in site.node.body if isinstance(node, ast.Assign)]
    for variable_count in range(2, MAX_RETURNED_VARIABLE_COUNT + 1):
        text = f"{site.get_source(last_statement)}; return {', '.join(targets[-variable_count:])}"
        yield site.replace(Rank.POSSIBLE, text, target=last_statement)


def move_last_statement_out_of_loop(site: MutationSite[ast.For]) -> Iterator[Replacement]:
    """Dedent the last of a loop's statements, so that it runs once after the loop."""
    if len(site.node.body) > 1:
        last_statement = site.node.body[-1]
        start, end = site.statement.get_span(last_statement)
        indent_width = _get_indent_width(site.node)
        yield Replacement(Rank.LIKELY, start - indent_width, end, site.get_source(last_statement), "dedent")


def indent_statement_after_loop(site: MutationSite[ast.For]) -> Iterator[Replacement]:
    """Indent the statement after a nested loop into that loop. `move_into_loop` handles top-level loops."""
    block = getattr(site.parent, "body", [])
    if site.node in block[:-1]:
        next_statement = block[block.index(site.node) + 1]
        text = " " * _get_indent_width(site.node) + site.get_source(next_statement)
        yield site.replace(Rank.LIKELY, text, "indent", target=next_statement)


def reset_accumulator(site: MutationSite[ast.For]) -> Iterator[Replacement]:
    """Before a top-level loop, reset a number or list that it adds to: `for a in x:` -> `for a in (s := 0, x)[1]:`."""
    if site.parent is not None:
        return
    def_use = site.statement.def_use
    for name in sorted(def_use.reads & (def_use.assigns | def_use.mutates)):
        value = site.global_variables.get(name)
        if isinstance(value, list) or classify_value(value) == "number":
            initial_source = "[]" if isinstance(value, list) else "0"
            text = f"({name} := {initial_source}, {site.get_operand(site.node.iter)})[1]"
            yield site.replace(Rank.LIKELY, text, target=site.node.iter)


def delete_statement(site: MutationSite[ast.stmt]) -> Iterator[Replacement]:
    """Delete a statement, unless it is a function definition or a `return`."""
    if isinstance(site.node, ast.FunctionDef | ast.Return):
        return
    def_use = site.statement.def_use
    overwritten_names = (def_use.assigns - def_use.reads) & site.global_variables.keys()
    if site.parent is None and overwritten_names:
        yield site.replace(Rank.LIKELY, DELETED_STATEMENT, fault_type="overwritten")
    else:
        yield site.replace(Rank.POSSIBLE, DELETED_STATEMENT)


def move_into_loop(loop: TracedStatement, next_statement: TracedStatement) -> tuple[Mutation, ...]:
    """Return the two mutations that move `next_statement` to the end of the top-level `loop`.

    Return () unless `loop` is a `for` loop, `next_statement` directly follows it in its cell, and both that and the
    loop's last statement take one line.
    """
    is_adjacent = (loop.cell_number, loop.index + 1) == (next_statement.cell_number, next_statement.index)
    if not (isinstance(loop.node, ast.For) and next_statement.node and is_adjacent):
        return ()
    moved_source, last_in_loop = next_statement.get_source(next_statement.node), loop.node.body[-1]
    if "\n" in moved_source or last_in_loop.end_lineno != last_in_loop.lineno:
        return ()
    _, loop_end = loop.extent
    return (
        Mutation("loop", Rank.LIKELY, next_statement, *next_statement.extent, DELETED_STATEMENT),
        Mutation("loop", Rank.LIKELY, loop, loop_end, loop_end, f"; {moved_source}"),
    )


def _get_indent_width(loop: ast.For) -> int:
    return loop.body[0].col_offset - loop.col_offset
