"""Static def-use analysis of a probe: which of the notebook's variables it reads, and which it defines."""

import ast
import inspect
from collections.abc import Mapping
from functools import lru_cache

from ..checks.probe_execution import parse_case
from ..checks.probes import FunctionProbe, Probe
from .def_use import DefUse, analyze_statement


def analyze_probe(probe: Probe, variables: Mapping[str, object]) -> tuple[DefUse, DefUse]:
    """Return the def-use sets of the part of `probe` that depends on the notebook's `variables`, and of the rest.

    Only a shared test case assigns variables. Its imports and its own data are the second part, so that later code
    which uses them does not depend on what this test case checks.
    """
    dependent, independent = DefUse(reads=set(probe.subjects)), DefUse()
    if isinstance(probe, FunctionProbe):
        return dependent, independent
    for def_use in _analyze_case(probe.source):
        reads = (def_use.reads | def_use.deferred_reads) - independent.assigns
        dependent.reads |= reads - dependent.assigns
        dependent.mutates |= def_use.mutates & dependent.reads
        is_dependent = not reads.isdisjoint({*probe.subjects, *dependent.assigns}) or any(
            name in variables and not _is_library_object(variables[name]) for name in reads
        )
        part, other_part = (dependent, independent) if is_dependent else (independent, dependent)
        part.assigns |= def_use.assigns
        part.deferred_reads |= def_use.deferred_reads
        other_part.assigns -= def_use.assigns
    return (dependent, independent) if probe.shared else (DefUse(dependent.reads, mutates=dependent.mutates), DefUse())


@lru_cache(1024)
def _analyze_case(source: str) -> list[DefUse]:
    """Return the def-use sets of each statement of the test case `source`, or [] if it does not parse."""
    try:
        nodes = parse_case(source)
    except (SyntaxError, ValueError, RecursionError):
        return []
    def_uses = list(map(analyze_statement, nodes))
    for node, def_use in zip(nodes, def_uses, strict=True):
        def_use.reads |= _find_quoted_names(node)
    return def_uses


def _is_library_object(value: object) -> bool:
    """Return True for a module, and for a function or class that the notebook does not define."""
    is_definition = inspect.isroutine(value) or inspect.isclass(value)
    return inspect.ismodule(value) or (is_definition and getattr(value, "__module__", "") != "__main__")


def _find_quoted_names(statement: ast.stmt) -> set[str]:
    """Return the identifiers in the strings of `statement` if it may look them up, as in `"total" in globals()`."""
    nodes = list(ast.walk(statement))
    if not any(
        isinstance(node, ast.Name) and node.id in ("globals", "locals", "vars", "dir", "eval") for node in nodes
    ):
        return set()
    texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return set(filter(str.isidentifier, texts))
