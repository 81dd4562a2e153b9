"""Find the variables that a statement would have changed but for a fault, so that it is in their backward slices."""

import ast
from collections.abc import Iterator

from .def_use import get_called_name
from .snapshots import has_copyable_attributes
from .tracing import TracedStatement

INSPECTION_METHODS = frozenset(("head", "tail", "describe", "sample", "show", "corr", "value_counts"))


def find_intended_writes(statement: TracedStatement) -> set[str]:
    """Return the variables that `statement` passes to a call whose result it discards, if that looks unintended.

    It does if the result has the variable's type, as for `table.dropna()` or `np.append(values, 1)`. It also does if
    the variable is an instance whose method did not complete, or changed nothing.
    """
    if statement.node is None or isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
        return set()
    names = set()
    for node in ast.walk(statement.node):
        if not (isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call)):
            continue
        result = statement.first_values.get(id(call))
        for name in statement.before.keys() & _iter_subject_names(call):
            value = statement.before[name]
            is_instance = type(value).__module__ == "__main__" and has_copyable_attributes(value)
            if is_instance if result is None else type(result) is type(value):
                names.add(name)
    return names


def _iter_subject_names(call: ast.Call) -> Iterator[str]:
    """Yield the receiver and the first argument of `call` if they are variables, unless it only displays them."""
    if get_called_name(call) not in {"print", "display", *INSPECTION_METHODS}:
        nodes = [getattr(call.func, "value", None), *call.args[:1]]
        yield from (node.id for node in nodes if isinstance(node, ast.Name))
