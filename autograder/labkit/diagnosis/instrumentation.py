"""Insert calls into a student's statements, to count their cost and to record the values of their expressions."""

import ast
import re
from collections.abc import Iterable
from functools import cache
from types import CodeType

from .def_use import get_called_name

HOOK_PREFIX = "__lab"  # Each hook's name also ends in two underscores, or a class body would mangle it.
COST_HOOK = f"{HOOK_PREFIX}_cost__"  # Called with a cost, in each loop iteration and function call.
VALUE_HOOK = f"{HOOK_PREFIX}_value__"  # Called with a node's id, its statement's number and its value.
ERROR_HOOK = f"{HOOK_PREFIX}_error__"  # Called with the id of an `except` clause that runs, and its statement's number.
PATCH_FILENAME = "<patch>"
CALL_COST, FIT_CALL_COST = 4, 40

REPETITION_PATTERN = re.compile(r"\b(for|while|def)\b")
RecordedNode = ast.Name | ast.Attribute | ast.Call | ast.Subscript | ast.BinOp | ast.UnaryOp | ast.List | ast.ListComp
RepeatedBlockNode = ast.For | ast.While | ast.FunctionDef
ComprehensionNode = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def compile_with_cost_hooks(source: str) -> CodeType:
    """Compile `source` for a patch evaluation, with a call of `COST_HOOK` in each loop and function."""
    if not REPETITION_PATTERN.search(source):
        return compile(source, PATCH_FILENAME, "exec")
    tree = ast.parse(source)
    for node in [node for node in ast.walk(tree) if isinstance(node, RepeatedBlockNode | ComprehensionNode)]:
        insert_cost_hook(node)
    return compile(tree, PATCH_FILENAME, "exec")


@cache
def instrument_statement(statement: ast.stmt, statement_number: int) -> ast.stmt:
    """Return a copy of `statement` with cost hooks, and with each expression wrapped in a call of `VALUE_HOOK`.

    The ids are those of the original nodes. Mutation operators use the recorded values to propose only mutations
    that suit an expression's type. Each `except` clause first calls `ERROR_HOOK`.
    """

    def copy_tree(original: object, *, record_values: bool) -> object:
        if isinstance(original, list):
            return [copy_tree(item, record_values=record_values) for item in original]
        if not isinstance(original, ast.AST) or not original._fields:
            return original
        record_values &= not isinstance(original, ast.JoinedStr | ast.pattern)
        children = {name: copy_tree(child, record_values=record_values) for name, child in vars(original).items()}
        node = type(original)(**children)
        insert_cost_hook(node)
        if isinstance(node, ast.ExceptHandler):
            number = ast.copy_location(ast.Constant(statement_number), node)
            call = create_hook_call(ERROR_HOOK, id(original), number, location=node.body[0])
            node.body.insert(0, ast.copy_location(ast.Expr(call), call))
        if record_values and isinstance(node, RecordedNode) and not _is_assignment_target(node):
            number = ast.copy_location(ast.Constant(statement_number), node)
            return create_hook_call(VALUE_HOOK, id(original), number, node, location=node)
        return node

    instrumented = copy_tree(statement, record_values=True)
    assert isinstance(instrumented, ast.stmt)
    return instrumented


def estimate_cost(nodes: Iterable[ast.AST]) -> int:
    """Estimate the cost of executing `nodes` once, from the number of calls in them. A call of `fit` counts more."""
    calls = (node for root in nodes for node in ast.walk(root) if isinstance(node, ast.Call))
    names = [name for name in map(get_called_name, calls) if not name.startswith(HOOK_PREFIX)]
    return 1 + sum(FIT_CALL_COST if name == "fit" else CALL_COST for name in names)


def _is_assignment_target(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.List) and not isinstance(node.ctx, ast.Load)


def insert_cost_hook(node: ast.AST) -> None:
    """If `node` is a loop, function or comprehension, make each iteration or call of it call `COST_HOOK`."""
    if isinstance(node, RepeatedBlockNode):
        call = create_hook_call(COST_HOOK, estimate_cost(node.body), location=node)
        node.body.insert(0, ast.copy_location(ast.Expr(call), node))
    elif isinstance(node, ComprehensionNode):
        element = node if isinstance(node, ast.DictComp) else node.elt
        for generator in node.generators:
            generator.ifs.insert(0, create_hook_call(COST_HOOK, estimate_cost([element]), location=node))


def create_hook_call(hook_name: str, number: int, *arguments: ast.expr, location: ast.expr | ast.stmt) -> ast.Call:
    """Return the node of `hook_name(number, *arguments)`, at the source position of `location`."""
    position = {attribute: getattr(location, attribute) for attribute in location._attributes}
    function = ast.Name(hook_name, ast.Load(), **position)
    return ast.Call(function, [ast.Constant(number, **position), *arguments], [], **position)
