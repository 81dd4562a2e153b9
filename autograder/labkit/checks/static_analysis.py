"""Answer questions about a variable from a notebook's source, without executing it."""

import ast
import math
import re
import textwrap
import warnings
from collections.abc import Iterable, Sequence

from .values import NormalizedValue

# A literal stays a literal when it is wrapped in calls of these names.
WRAPPER_NAMES = {"np", "numpy", "pd", "pandas", "float", "int", "round", "list", "tuple", "dict"}
LABEL_KEYWORDS = ("index", "columns")  # Variables in these arguments supply labels, and not numbers.
MAX_PARSED_CELL_LENGTH = 50_000  # A longer cell is pasted data, and parsing it would take much memory.
NON_PYTHON_LINE_PATTERN = re.compile(r"^ *(?:```|~~~|[%!]).*", re.MULTILINE)  # A code fence, magic or shell command.
FENCED_BLOCK_PATTERN = re.compile(r"^```\w*\n(.*?)^```", re.MULTILINE | re.DOTALL)
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)  # What Python's parser raises on bad source.


def parse_statements(source: str) -> list[ast.stmt] | None:
    """Return the top-level statements of `source` without printing warnings, or None if it does not parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except PARSE_ERRORS:
        return None


def is_hardcoded(name: str, value: NormalizedValue, cells: Sequence[str]) -> bool:
    """Return True if the last assignment to `name` in `cells` reads no variable, and has every number of `value`.

    >>> is_hardcoded("t", NormalizedValue((-0.43,)), ["t = b / se", "t = float(-0.43)"])
    True
    >>> is_hardcoded("t", NormalizedValue((-0.43,)), ["t = b / se  # about -0.43"])
    False
    >>> is_hardcoded("p", NormalizedValue((1.0,)), ["p = stats.f.sf(f, 1, df)"])
    False
    """
    statement = find_last_assignment(name, cells) if value.numbers else None
    if statement is None:
        return False
    nodes = list(ast.walk(statement))
    label_arguments = (node for node in nodes if isinstance(node, ast.keyword) and node.arg in LABEL_KEYWORDS)
    label_nodes = {node for argument in label_arguments for node in ast.walk(argument)}
    read_names = {
        node.id
        for node in nodes
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node not in label_nodes
    }
    if not read_names <= WRAPPER_NAMES:
        return False
    literals = {node.value for node in nodes if isinstance(node, ast.Constant) and type(node.value) in (int, float)}
    # A minus sign is an operator, and NaN has no literal.
    return all(abs(number) in literals for number in value.numbers if not math.isnan(number))


def find_last_assignment(name: str, cells: Sequence[str]) -> ast.stmt | None:
    """Return the last top-level statement of `cells` that assigns `name`. Cells that do not parse are skipped."""
    for cell in reversed(cells):
        if len(cell) > MAX_PARSED_CELL_LENGTH or not is_assigned_in(name, cell):
            continue
        for statement in reversed(parse_statements(cell) or []):
            name_nodes = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            if any(node.id == name and isinstance(node.ctx, ast.Store) for node in name_nodes):
                return statement
    return None


def is_assigned_after_check(name: str, question: str, cells: Sequence[str]) -> bool:
    """Return True if one of `cells` assigns `name` after the last check of `question`, where the answer is read."""
    call_pattern = re.compile(rf"""^[^#\n]{{0,200}}grader\.check\(\s*["']{re.escape(question)}["']""", re.MULTILINE)
    check_cell_numbers = (number for number, cell in enumerate(cells, 1) if call_pattern.search(cell))
    later_cells = cells[max(check_cell_numbers, default=len(cells)) :]
    return any(is_assigned_in(name, cell) for cell in later_cells)


def is_assigned_in(name: str, cell: str) -> bool:
    """Return True if a line of `cell` appears to bind `name`. It matches text, so `cell` need not parse."""
    word = rf"\b{re.escape(name)}\b"
    assignment = rf"[\w, ]{{0,200}}{word}[\w, ]{{0,200}}=(?!=)"
    declaration = rf"(?:def|class|import|from) .{{0,200}}{word}"
    return name in cell and re.search(rf"^\t*(?:{assignment}|{declaration})", cell, re.MULTILINE) is not None


def is_assigned_in_text(name: str, text: str) -> bool:
    r"""Return True if the Markdown or raw `text` has Python code that binds `name` to more than a `...` placeholder.

    The code may be the whole text, a fenced block, or a single line.

    >>> is_assigned_in_text("slope", "My answer:\nslope = rise / run")
    True
    >>> is_assigned_in_text("slope", "slope = rise over run"), is_assigned_in_text("slope", "slope = ...")
    (False, False)
    """
    if name not in text or len(text) > MAX_PARSED_CELL_LENGTH:
        return False
    lines = (line.strip(" `") for line in text.split("\n"))
    snippets = [NON_PYTHON_LINE_PATTERN.sub("", text), *FENCED_BLOCK_PATTERN.findall(text), *lines]
    return any(
        _binds_name(statement, name)
        for snippet in snippets
        if name in snippet
        for statement in parse_statements(textwrap.dedent(snippet)) or ()
    )


def _binds_name(statement: ast.stmt, name: str) -> bool:
    """Return True if `statement` defines, imports or assigns `name`, and has no `...` placeholder as its value."""
    if isinstance(statement, ast.AnnAssign) and statement.value is None:  # Prose such as "slope: positive" parses so.
        return False
    last_statement = statement.body[-1] if isinstance(statement, ast.FunctionDef) else statement
    value_node = getattr(last_statement, "value", None)
    if isinstance(value_node, ast.Constant) and value_node.value is ...:
        return False
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return statement.name == name
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return any((alias.asname or alias.name) == name for alias in statement.names)
    name_nodes = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return any(node.id == name and isinstance(node.ctx, ast.Store) for node in name_nodes)


def find_fragment_nodes(nodes: Iterable[ast.AST], fragment: str) -> list[ast.AST]:
    """Return those of `nodes` that are the expression `fragment`. A variable name matches only where it is assigned.

    Raises SyntaxError unless `fragment` is an expression.

    >>> nodes = list(ast.walk(ast.parse("rss = (e**2).sum(); s2 = rss / 8")))
    >>> [len(find_fragment_nodes(nodes, fragment)) for fragment in ("rss", "e ** 2", "e", "rss / 9")]
    [1, 1, 0, 0]
    """
    expression = ast.parse(fragment.strip(), mode="eval").body
    if isinstance(expression, ast.Name):
        expression.ctx = ast.Store()
    expected_dump = ast.dump(expression)
    return [node for node in nodes if type(node) is type(expression) and ast.dump(node) == expected_dump]
