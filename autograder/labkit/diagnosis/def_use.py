"""Static def-use analysis: which of the notebook's global variables a statement reads, assigns and mutates."""

import ast
import dis
import inspect
import re
from dataclasses import dataclass, field
from functools import cache
from types import CodeType

MUTATING_METHODS = frozenset(
    ("append", "extend", "insert", "pop", "remove", "sort", "reverse", "update", "add", "fit", "seed", "shuffle")
)
LOAD_OPCODES = ("LOAD_NAME", "LOAD_GLOBAL")
STORE_OPCODES = ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME")
# An unindented `def name` or `a, b =`.
DEFINITION_PATTERN = re.compile(r"^(?:def (\w+)|([\w, ]{1,200})=(?!=))", re.MULTILINE)
WORD_PATTERN = re.compile(r"\w+")


@dataclass
class DefUse:
    """The names of the global variables that a piece of code uses."""

    reads: set[str] = field(default_factory=set)
    assigns: set[str] = field(default_factory=set)  # Bound or deleted.
    deferred_reads: set[str] = field(default_factory=set)  # Read when a function that the code defines is called.
    mutates: set[str] = field(default_factory=set)  # Possibly changed in place.


def analyze_statement(statement: ast.stmt) -> DefUse:
    """Return the variables that `statement` uses at the top level. The sets are empty if it does not compile there.

    The bytecode is analyzed, so that Python itself resolves which names are local.
    """
    try:
        code = compile(ast.Module([statement], []), "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except (SyntaxError, ValueError, RecursionError):
        return DefUse()
    def_use = _analyze_bytecode(code)
    nested_reads = _find_nested_reads(code)
    # A `def` does not execute its body. Any other statement may execute its nested code immediately.
    if not isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
        def_use.reads |= nested_reads
        mutated_names = {name for node in ast.walk(statement) if (name := get_mutated_name(node))}
        def_use.mutates = mutated_names & (def_use.reads | def_use.assigns)
    if any(isinstance(node, ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef) for node in ast.walk(statement)):
        def_use.deferred_reads = nested_reads
    return def_use


@cache
def analyze_cell(source: str) -> list[tuple[ast.stmt, DefUse]]:
    """Return each top-level statement of `source` with its variables. The result is cached, so it must not be mutated.

    Raises SyntaxError, ValueError or RecursionError if `source` does not parse.
    """
    return [(node, analyze_statement(node)) for node in ast.parse(source).body]


def analyze_unparsable_cell(cell: str) -> DefUse:
    """Estimate the variables of a `cell` with a syntax error: it reads every word, and assigns what precedes a `=`."""
    targets = " ".join(function_name or variables for function_name, variables in DEFINITION_PATTERN.findall(cell))
    return DefUse(reads=set(WORD_PATTERN.findall(cell)), assigns=set(WORD_PATTERN.findall(targets)))


def add_deferred_reads(reads: set[str], deferred_reads: dict[str, set[str]]) -> set[str]:
    """Return `reads` and all that the functions among them read, transitively. `deferred_reads` is by function name.

    >>> sorted(add_deferred_reads({"score"}, {"score": {"predict"}, "predict": {"model"}}))
    ['model', 'predict', 'score']
    """
    all_reads, pending_names = set(reads), list(reads)
    while pending_names:
        new_reads = deferred_reads.get(pending_names.pop(), set()) - all_reads
        all_reads |= new_reads
        pending_names += new_reads
    return all_reads


def get_called_name(call: ast.Call) -> str:
    """Return "f" for `f(x)` or `module.f(x)`, and "" if the function of `call` is any other expression."""
    if isinstance(call.func, ast.Attribute):
        return call.func.attr
    return call.func.id if isinstance(call.func, ast.Name) else ""


def _analyze_bytecode(code: CodeType) -> DefUse:
    """Return what `code` assigns, and what it may read before it has assigned it. Nested code is not analyzed."""
    def_use = DefUse()
    assigned_on_every_path: set[str] = set()
    assigned_by_jump_target: dict[int, set[str]] = {}
    for instruction in dis.get_instructions(code):
        assigned_on_every_path &= assigned_by_jump_target.get(instruction.offset, assigned_on_every_path)
        if instruction.opname in LOAD_OPCODES and instruction.argval not in assigned_on_every_path:
            def_use.reads.add(instruction.argval)
        elif instruction.opname in STORE_OPCODES:
            def_use.assigns.add(instruction.argval)
            assigned_on_every_path.add(instruction.argval)
        elif instruction.opcode in dis.hasjrel:
            assigned_at_target = assigned_by_jump_target.get(instruction.argval, assigned_on_every_path)
            assigned_by_jump_target[instruction.argval] = assigned_at_target & assigned_on_every_path
    return def_use


def _find_nested_reads(code: CodeType) -> set[str]:
    """Return the global variables that the functions, classes and comprehensions in `code` read, at any depth."""
    reads: set[str] = set()
    for nested_code in filter(inspect.iscode, code.co_consts):
        instructions = dis.get_instructions(nested_code)
        reads |= {instruction.argval for instruction in instructions if instruction.opname in LOAD_OPCODES}
        reads |= _find_nested_reads(nested_code)
    return reads


def get_mutated_name(node: ast.AST) -> str | None:
    """Return "table" if `node` is the target of `table["x"] = ...`, or a statement such as `table.update(...)`."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
        has_inplace_option = any(keyword.arg == "inplace" for keyword in node.value.keywords)
        if not has_inplace_option and node.value.func.attr not in MUTATING_METHODS:
            return None
        target = node.value.func.value
    elif isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
        target = node.value
    else:
        return None
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    return target.id if isinstance(target, ast.Name) else None
