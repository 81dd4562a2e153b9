"""Rerun statements with hooks that hash the values which they assign and return, and that stop runaway growth."""

import ast
import sys
import warnings
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from ...checks.models import SourceSpan
from ...checks.values import NormalizedValue
from ..instrumentation import HOOK_PREFIX, PATCH_FILENAME, create_hook_call, insert_cost_hook
from ..tracing import BudgetExceeded, StatementSupervisor, Trace, TracedStatement
from .value_hashes import hash_binding, hash_object

ASSIGNMENT_HOOK = f"{HOOK_PREFIX}_assigned__"
RETURN_HOOK = f"{HOOK_PREFIX}_returned__"
POWER_HOOK = f"{HOOK_PREFIX}_power__"
ASSIGNMENT_SUFFIX = ":"  # After a variable's name, it stands for any value that a line assigns to it.
MAX_VALUE_COUNT = 64  # Observed for each line.
# A patch that squares an integer or doubles a list in a loop would exhaust time or memory within a few iterations.
MAX_INTEGER_BIT_COUNT = 200_000
MAX_SEQUENCE_LENGTH = 5_000_000
COMMON_HASHES = {"", *map(hash_object, (None, True, False, "", [], {}, *range(-1, 11)))}
LINES_PER_CELL = 100_000  # A hook's first argument is this times the cell number, plus the line number.


class LineValue(NamedTuple):
    """One value that the line at `location` assigned or returned."""

    location: SourceSpan
    value_hash: str
    binding_name: str  # As in `ObservedValues.hashes_by_name`, or "".
    is_distinctive: bool  # False for a value that wrong code gives by chance, such as True, 0 or an empty list.


@dataclass
class ObservedValues:
    """The results of `hash_object` for what a rerun of some statements computed."""

    hashes: set[str] = field(default_factory=set)  # Of each value that a line assigned or returned.
    # By variable name, by "name:" (see `ASSIGNMENT_SUFFIX`), and by "name()" for what a function returned to code
    # other than the rerun statements.
    hashes_by_name: dict[str, set[str]] = field(default_factory=dict)
    # Each value that a line assigned or returned, in execution order.
    line_values: list[LineValue] = field(default_factory=list)

    def add_binding(self, name: str, value: object) -> None:
        """Record that the variable `name` has `value`."""
        self._add_hash(hash_object(value), name)

    def add_line_value(self, location: SourceSpan, value: object, binding_name: str) -> None:
        """Record that the line at `location` gave `value`. See `LineValue` for `binding_name`."""
        value_hash = hash_object(value)
        self._add_hash(value_hash, binding_name)
        self.line_values.append(LineValue(location, value_hash, binding_name, value_hash not in COMMON_HASHES))

    def _add_hash(self, value_hash: str, binding_name: str) -> None:
        if value_hash:
            self.hashes.add(value_hash)
            if binding_name:
                self.hashes_by_name.setdefault(binding_name, set()).add(value_hash)

    def get_profile(self) -> list[str]:
        """Return all hashes, with those of each name and each binding, as an answer key stores the solution's."""
        bindings = (
            hash_binding(name, value_hash)
            for name, hashes in self.hashes_by_name.items()
            for value_hash in ("", *hashes)
        )
        return sorted({*self.hashes, *bindings})


def get_statement_sources(statements: Collection[TracedStatement]) -> dict[TracedStatement, str]:
    """Return the unpatched source of each of `statements` that parses."""
    return {statement: statement.source[slice(*statement.extent)] for statement in statements if statement.node}


def evaluate_sources(
    trace: Trace,
    sources: Mapping[TracedStatement, str],
    answer_names: Collection[str],
    supervise: StatementSupervisor = nullcontext,
    observed: ObservedValues | None = None,
) -> dict[str, NormalizedValue] | None:
    """Return the result of `Trace.evaluate_answers` with the statements in `sources` replaced.

    If `observed` is passed, it receives the values that those statements compute.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            patched_code = {
                statement: _compile_source(source, _get_line_offset(statement)) for statement, source in sources.items()
            }
    except (SyntaxError, ValueError, RecursionError):
        return None
    value_counts: Counter[tuple[int, str]] = Counter()

    def observe_assignment(line_id: int, value: object, binding_name: str = "") -> object:
        _check_size(value)
        if observed is not None:
            value_counts[line_id, binding_name] += 1
            if value_counts[line_id, binding_name] <= MAX_VALUE_COUNT:
                observed.add_line_value(SourceSpan(*divmod(line_id, LINES_PER_CELL)), value, binding_name)
        return value

    def observe_return(line_id: int, value: object) -> object:
        is_output = observed is not None and sys._getframe(2).f_code.co_filename != PATCH_FILENAME
        return observe_assignment(line_id, value, f"{sys._getframe(1).f_code.co_name}()" if is_output else "")

    trace.predefined_variables |= {
        ASSIGNMENT_HOOK: observe_assignment,
        RETURN_HOOK: observe_return,
        POWER_HOOK: _compute_power,
    }
    return trace.evaluate_answers(patched_code, answer_names, supervise)


def _check_size(value: Any) -> None:
    value_type = type(value)
    if value_type is int and value.bit_length() > MAX_INTEGER_BIT_COUNT:
        raise BudgetExceeded
    if value_type in (str, list, tuple) and len(value) > MAX_SEQUENCE_LENGTH:
        raise BudgetExceeded


def _compute_power(line_id: int, base: Any, exponent: Any) -> Any:
    """Implement `POWER_HOOK`: return `base ** exponent`, unless that is too large an integer."""
    if type(base) is type(exponent) is int and (base.bit_length() - 1) * exponent > MAX_INTEGER_BIT_COUNT:
        raise BudgetExceeded
    return base**exponent


def _get_line_offset(statement: TracedStatement) -> int:
    return LINES_PER_CELL * statement.cell_number + statement.get_line_number(statement.extent[0]) - 1


@lru_cache(200)
def _compile_source(source: str, line_offset: int) -> CodeType:
    return compile(_HookInserter(line_offset).visit(ast.parse(source)), PATCH_FILENAME, "exec")


class _HookInserter(ast.NodeTransformer):
    """Inserts the cost hooks, and the hooks of this module. These get each line number plus `line_offset`."""

    def __init__(self, line_offset: int) -> None:
        self._line_offset = line_offset

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name | ast.Constant):
            return node
        self.generic_visit(node)
        insert_cost_hook(node)
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]):
                binding_name = ast.copy_location(ast.Constant(name + ASSIGNMENT_SUFFIX), node)
                line_id = self._line_offset + node.lineno
                node.value = create_hook_call(ASSIGNMENT_HOOK, line_id, node.value, binding_name, location=node)
            case ast.Assign() | ast.AnnAssign() | ast.Return() if node.value:
                hook_name = RETURN_HOOK if isinstance(node, ast.Return) else ASSIGNMENT_HOOK
                node.value = create_hook_call(hook_name, self._line_offset + node.lineno, node.value, location=node)
            case ast.BinOp(op=ast.Pow()):
                return create_hook_call(
                    POWER_HOOK, self._line_offset + node.lineno, node.left, node.right, location=node
                )
            case ast.AugAssign(target=ast.Name(id=name)):
                variable = ast.copy_location(ast.Name(name, ast.Load()), node)
                if isinstance(node.op, ast.Pow):
                    power = create_hook_call(
                        POWER_HOOK, self._line_offset + node.lineno, variable, node.value, location=node
                    )
                    return ast.copy_location(ast.Assign([node.target], power), node)
                call = create_hook_call(ASSIGNMENT_HOOK, self._line_offset + node.lineno, variable, location=node)
                return [node, ast.copy_location(ast.Expr(call), node)]
        return node
