"""Skip the starter cells that only draw. They take longer than a lesson's statistics, and no report uses them."""

import re
import symtable
import warnings
from collections.abc import Collection
from functools import cache

from autograder.labkit.checks.static_analysis import MAX_PARSED_CELL_LENGTH, PARSE_ERRORS


def remove_plot_cells(cell_sources: list[str], plot_cells: Collection[str]) -> list[str]:
    """Return `cell_sources` with "" in place of each of `plot_cells`, unless another cell may read a name of theirs."""
    filtered_sources = ["" if source in plot_cells else source for source in cell_sources]
    plot_names = {name for source in plot_cells for name in _find_bound_names(source)}
    return cell_sources if any(_may_read(source, plot_names) for source in filtered_sources) else filtered_sources


@cache
def _find_bound_names(source: str) -> list[str]:
    symbols = symtable.symtable(source, "<cell>", "exec").get_symbols()
    return [symbol.get_name() for symbol in symbols if symbol.is_local()]


def _may_read(source: str, names: set[str]) -> bool:
    """Return False only if the cell `source` certainly reads none of the global `names`."""
    if len(source) > MAX_PARSED_CELL_LENGTH:
        return True
    if names.isdisjoint(re.findall(r"\w+", source)):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            module_scope = symtable.symtable(source, "<cell>", "exec")
    except PARSE_ERRORS:
        return True
    scopes = [module_scope]
    while scopes:
        scope = scopes.pop()
        scopes += scope.get_children()
        # `total += 1` reads a name without counting as a reference, so at module level any mention counts.
        global_symbols = (symbol for symbol in scope.get_symbols() if scope is module_scope or symbol.is_global())
        if any(symbol.get_name() in names for symbol in global_symbols):
            return True
    return False
