"""Find the `...` placeholders of the starter code that a student has yet to replace."""

import ast
from collections.abc import Callable, Iterator, Sequence

StatementPredicate = Callable[[ast.stmt], bool]


def is_placeholder(statement: ast.stmt) -> bool:
    """Return True if `statement` is `...`, `name = ...` or `return ...`."""
    value = statement.value if isinstance(statement, ast.Assign | ast.Expr | ast.Return) else None
    return isinstance(value, ast.Constant) and value.value is ...


def find_unfilled_placeholders(statement: ast.stmt, is_student_authored: StatementPredicate) -> Iterator[ast.stmt]:
    """Yield the placeholders in `statement`, at any depth, that the student's own code does not supersede.

    >>> def count_open(source):
    ...     return len(list(find_unfilled_placeholders(ast.parse(source).body[0], lambda statement: True)))
    >>> count_open("def f(x):\\n  y = ...\\n  return y"), count_open("def f(x):\\n  y = ...\\n  y = x\\n  return y")
    (1, 0)
    """
    for block in ([statement], *_find_blocks(statement)):
        for index, candidate in enumerate(block):
            if is_placeholder(candidate) and not _is_superseded(block, index, is_student_authored):
                yield candidate


def _find_blocks(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    """Yield each list of statements inside `statement`, such as the body of a loop or an `else` branch."""
    for node in ast.walk(statement):
        for _, children in ast.iter_fields(node):
            if isinstance(children, list) and children and isinstance(children[0], ast.stmt):
                yield children


def _is_superseded(block: Sequence[ast.stmt], index: int, is_student_authored: StatementPredicate) -> bool:
    """Return True if the other statements of `block` do the work of the placeholder at `index`."""
    placeholder = block[index]
    if isinstance(placeholder, ast.Assign):
        later_targets = {target for later in block[index + 1 :] for target in _find_targets(later)}
        return later_targets.issuperset(_find_targets(placeholder))
    if isinstance(placeholder, ast.Return):
        return any(isinstance(earlier, ast.Return) for earlier in block[:index])
    return any(is_student_authored(other) and not _is_constant(other) for other in block)


def _find_targets(statement: ast.stmt) -> Iterator[str]:
    """Yield the source of each variable, subscript or attribute that `statement` assigns."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Name | ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield ast.unparse(node)


def _is_constant(statement: ast.stmt) -> bool:
    """Return True if `statement` is a docstring or a placeholder."""
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_docstring or is_placeholder(statement)
