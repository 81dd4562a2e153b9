"""Render the inputs of a function answer as the calls that a student would write."""

import ast

from autograder.labkit.checks.probes import InputSource


def render_calls(function_name: str, inputs: InputSource) -> str:
    """Return the calls of `function_name` on `inputs`, after the statements that define their variables.

    >>> print(render_calls("trim", InputSource("[(np.ones(3), 0.1), [1, 2]]", "import numpy as np")))
    trim(np.ones(3), 0.1)
    trim([1, 2])
    """
    statements = [node for node in ast.parse(inputs.setup).body if not isinstance(node, ast.Import | ast.ImportFrom)]
    tuple_names = {
        ast.unparse(node.targets[0])
        for node in statements
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Tuple)
    }

    def create_call(item: ast.expr) -> ast.Call:
        arguments: list[ast.expr] = [ast.Starred(item, ast.Load())] if ast.unparse(item) in tuple_names else [item]
        return ast.Call(
            ast.Name(function_name, ast.Load()), item.elts if isinstance(item, ast.Tuple) else arguments, []
        )

    match ast.parse(inputs.expression, mode="eval").body:
        case ast.List(items) | ast.Tuple(items) if not any(isinstance(item, ast.Starred) for item in items):
            calls = [ast.unparse(create_call(item)) for item in items]
        case ast.ListComp(ast.Tuple() as item, generators):
            calls = [ast.unparse(ast.ListComp(create_call(item), generators))]
        case _:  # Only execution shows which of these inputs are tuples.
            calls = [
                f"for item in {inputs.expression}:",
                f"    {function_name}(*item) if isinstance(item, tuple) else {function_name}(item)",
            ]
    return "\n".join([*map(ast.unparse, statements), *calls])
