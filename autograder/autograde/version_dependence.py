"""Decide whether a notebook could have other answers on Colab's library versions than it has on ours.

The answer is no only if it ran without an error, the worker observed no operation that depends on the versions, and
its source names nothing of a library but what `stable_names` lists.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache

from autograder.autograde.stable_names import COMPUTING_NAMES, INERT_NAMES, LIBRARY_NAMES
from autograder.labkit.checks.static_analysis import MAX_PARSED_CELL_LENGTH, parse_statements
from autograder.labkit.execution.data_files import DataFiles, encode_content
from autograder.labkit.execution.protocol import ExecutionRequest, ExecutionResult

UNKNOWN_CODE = "<unknown>"  # In place of a name, for code whose effect its source does not show.
SETUP_LINE_PATTERN = re.compile(r"^(?:!|%(?:config|matplotlib|pip)\b).*", re.MULTILINE)  # A worker ignores these.
REFLECTION_FUNCTIONS = frozenset(("__import__", "eval", "exec", "get_ipython", "getattr", "hasattr", "vars"))
DEPENDENT_KEYWORDS = frozenset(("copy", "inplace", "parse_dates"))
NUMERIC_TYPE_NAMES = frozenset(("bool", "float", "int"))
STABLE_NAMES = COMPUTING_NAMES | INERT_NAMES | LIBRARY_NAMES
MAX_HEADER_LENGTH = 10_000
CACHED_CELL_COUNT = 256  # The starter cells are the same in every notebook.


def may_depend_on_versions(request: ExecutionRequest, execution: ExecutionResult) -> bool:
    """Return True unless `request`, whose result on our libraries is `execution`, has the same answers on Colab's."""
    if execution.events or execution.has_version_dependent_operation:
        return True
    # A test case compares printed output, whose format differs between versions.
    return bool(request.probes or find_unlisted_names(request.cells, request.files))


def find_unlisted_names(cells: Iterable[str], files: DataFiles) -> set[str]:
    """Return what `cells` use that may depend on the versions. An attribute may be a column of one of `files`.

    >>> sorted(find_unlisted_names(["sales.TV.mean() + sales.stack().size"], {"sales.csv": "TV,Radio"}))
    ['stack']
    """
    names: set[str] = set()
    for cell in cells:
        names |= {UNKNOWN_CODE} if len(cell) > MAX_PARSED_CELL_LENGTH else _find_cell_names(cell)
    return names - _get_column_names(files)


@lru_cache(CACHED_CELL_COUNT)
def _find_cell_names(cell: str) -> frozenset[str]:
    """Return the names in `cell` that are not in `STABLE_NAMES`."""
    statements = parse_statements(SETUP_LINE_PATTERN.sub("", cell))
    if statements is None:
        return frozenset((UNKNOWN_CODE,))
    nodes = list(ast.walk(ast.Module(statements, [])))
    stable_methods = {node.func for node in nodes if isinstance(node, ast.Call) and _has_stable_arguments(node)}
    return frozenset(name for node in nodes if node not in stable_methods for name in _get_names(node)) - STABLE_NAMES


def _get_names(node: ast.AST) -> Iterator[str]:
    """Yield the names in `node` itself that may refer to a library."""
    match node:
        case ast.Attribute(attr=name):
            yield name
        case ast.Import(names=aliases):
            for alias in aliases:
                yield from _split_module_name(alias.name)
        case ast.ImportFrom(module=module, names=aliases):
            yield from _split_module_name(module or UNKNOWN_CODE)
            yield from (alias.name for alias in aliases)
        case ast.Name(id=name) if name in REFLECTION_FUNCTIONS:
            yield name
        case ast.keyword(arg=str(name)) if name in DEPENDENT_KEYWORDS:
            yield f"{name}="
        case ast.Constant(value="category"):  # pandas 2 also makes a group for a category that has no row.
            yield "category"
        case ast.Try() | ast.TryStar():  # It may hide an error that only our versions raise.
            yield "try"


def _split_module_name(module_name: str) -> list[str]:
    """Return the components of `module_name`, or none for a module of the standard library."""
    components = module_name.split(".")
    return [] if components[0] in sys.stdlib_module_names else components


def _has_stable_arguments(call: ast.Call) -> bool:
    """Return True if `call` is of a method that depends on the versions only for other arguments than these."""
    match call:
        case ast.Call(func=ast.Attribute(attr="astype"), args=[ast.Name(id=type_name)], keywords=[]):
            return type_name in NUMERIC_TYPE_NAMES
        case ast.Call(func=ast.Attribute(attr="agg"), args=[argument], keywords=[]):  # pandas 2 replaces `np.std`.
            elements = argument.elts if isinstance(argument, ast.List) else [argument]
            return all(isinstance(element, ast.Constant) and element.value in COMPUTING_NAMES for element in elements)
    return False


def _get_column_names(files: DataFiles) -> set[str]:
    """Return the words in the first line of each CSV file of `files`."""
    contents = (encode_content(content[:MAX_HEADER_LENGTH]) for name, content in files.items() if name.endswith(".csv"))
    headers = (content.partition(b"\n")[0].decode(errors="replace") for content in contents)
    return {name for header in headers for name in re.findall(r"\w+", header)}
