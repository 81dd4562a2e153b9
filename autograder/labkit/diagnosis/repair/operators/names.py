"""Operators for the names of variables, functions and attributes."""

import ast
import difflib
from collections.abc import Collection, Iterator

from ..models import Rank
from . import api_confusions
from .mutation_site import NUMPY, STATSMODELS, UNKNOWN_VALUE, MutationSite, Replacement, classify_value
from .strings import get_labels

MAX_LIKELY_VARIABLE_COUNT = 10


def replace_function(site: MutationSite[ast.Name]) -> Iterator[Replacement]:
    """Replace a function by a confusable one of the same module, or of numpy for a builtin: `sum` -> `np.mean`."""
    if not _is_read(site):
        return
    for name in api_confusions.get_confusable_names(site.node.id):
        module_name = getattr(site.value, "__module__", None) or "numpy"
        module = NUMPY if module_name == "builtins" else _format_import(module_name)
        yield site.replace(Rank.LIKELY, f"{module}.{name}")


def replace_variable(site: MutationSite[ast.Name]) -> Iterator[Replacement]:
    """Replace a variable by another of the same value kind: `train` -> `test`."""
    name = site.node.id
    if _is_read(site) and (site.has_value or name in site.variables):
        value = site.get_value(site.node, default=site.variables.get(name))
        for index, other_name in enumerate(site.find_variables(classify_value(value), similar_to=name)):
            yield site.replace(Rank.LIKELY if index < MAX_LIKELY_VARIABLE_COUNT else Rank.UNLIKELY, other_name)


def recompute_from_parameter(site: MutationSite[ast.Name]) -> Iterator[Replacement]:
    """In a function, replace a global number by the length or mean of a local vector: `n` -> `len(values)`."""
    is_in_function = isinstance(site.statement.node, ast.FunctionDef)
    if not is_in_function or site.value_kind != "number" or site.node.id in site.local_variables:
        return
    for name, value in site.local_variables.items():
        if classify_value(value) in ("vector", "table") or value is UNKNOWN_VALUE:
            yield site.replace(Rank.LIKELY, f"len({name})")
            yield site.replace(Rank.LIKELY, f"{NUMPY}.mean({name})")


def resolve_undefined_name(site: MutationSite[ast.Name]) -> Iterator[Replacement]:
    """Treat a name that has no value as misspelled, as not imported, or as a string without its quotes."""
    if not _is_read(site) or site.has_value:
        return
    name = site.node.id
    for other_name in _find_similar_names(name, site.variables):
        yield site.replace(Rank.LIKELY, other_name)
    for module in (NUMPY, STATSMODELS, _format_import("scipy.stats"), _format_import("sklearn.metrics")):
        yield site.replace(Rank.POSSIBLE, f"{module}.{name}")
    if name in api_confusions.MODULE_ALIASES:
        yield site.replace(Rank.LIKELY, _format_import(api_confusions.MODULE_ALIASES[name]))
    yield site.replace(Rank.POSSIBLE, repr(name))


def replace_unobserved_local(site: MutationSite[ast.Name]) -> Iterator[Replacement]:
    """Replace a local variable whose value is unknown by each local variable, whatever its value kind."""
    if _is_read(site) and not site.has_value and site.variables.get(site.node.id) is UNKNOWN_VALUE:
        for name in site.local_variables:
            yield site.replace(Rank.POSSIBLE, name)


def replace_attribute(site: MutationSite[ast.Attribute]) -> Iterator[Replacement]:
    """Replace an attribute by a confusable one: `results.ess` -> `results.ssr`."""
    available_names = list_attributes(site)
    for name in api_confusions.get_confusable_names(site.node.attr):
        if available_names is None or name in available_names:
            yield rename_attribute(site, name)


def replace_column_attribute(site: MutationSite[ast.Attribute]) -> Iterator[Replacement]:
    """Replace a label that is written as an attribute by another label: `table.x` -> `table.y`."""
    labels = get_labels(site.get_value(site.node.value))
    if site.node.attr in labels:
        for label in filter(str.isidentifier, labels):
            yield rename_attribute(site, label)


def resolve_undefined_attribute(site: MutationSite[ast.Attribute]) -> Iterator[Replacement]:
    """Replace an attribute that has no value by a similar or a commonly used one: `fit.param` -> `fit.params`."""
    if site.has_value or not (available_names := list_attributes(site)):
        return
    common_names = [name for group in api_confusions.CONFUSABLE_NAMES for name in group if name in available_names]
    for name in _find_similar_names(site.node.attr, available_names) + common_names:
        yield rename_attribute(site, name)


def remove_attribute(site: MutationSite[ast.Attribute]) -> Iterator[Replacement]:
    """Remove an attribute access: `matrix.T` -> `matrix`."""
    if _is_read(site) and not site.is_called:
        yield site.replace(Rank.POSSIBLE, site.get_operand(site.node.value), ("without", site.node.attr))


def _is_read(site: MutationSite[ast.Name | ast.Attribute]) -> bool:
    return isinstance(site.node.ctx, ast.Load)


def list_attributes(site: MutationSite[ast.Attribute]) -> list[str] | None:
    """Return the attribute names of the object before the dot, or None if the trace did not observe that object."""
    owner = site.node.value
    return dir(site.get_value(owner)) if id(owner) in site.statement.first_values else None


def rename_attribute(site: MutationSite[ast.Attribute], new_name: str) -> Replacement:
    """Propose `new_name` instead of only the name after the dot."""
    old_name = site.node.attr
    _, end = site.statement.get_span(site.node)
    return Replacement(Rank.LIKELY, end - len(old_name), end, new_name, (old_name, new_name))


def _find_similar_names(name: str, candidates: Collection[str]) -> list[str]:
    """Return the `candidates` that equal `name` except for case, then the public ones with the closest spelling."""
    case_variants = [candidate for candidate in candidates if candidate.casefold() == name.casefold()]
    public_names = [candidate for candidate in candidates if not candidate.startswith("_")]
    return case_variants + difflib.get_close_matches(name, public_names, n=5, cutoff=0.5)


def _format_import(module_name: str) -> str:
    """Return an expression that evaluates to the module `module_name`."""
    return f"__import__('importlib').import_module({module_name!r})"
