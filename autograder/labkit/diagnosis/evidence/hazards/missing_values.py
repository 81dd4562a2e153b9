"""Hazards of missing values: rows that are dropped or filled in without a warning."""

import ast
from collections.abc import Iterator

from .alignment import PANDAS_TYPES
from .hypotheses import Edit, Hypothesis
from .inspection import Inspector, Site, get_receiver


def detect_filled_values(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a `fillna` that puts values in place of missing ones which the answer must leave out."""
    for site, table in _find_calls_on_incomplete_data(inspector, "fillna"):
        finding = inspector.create_finding("missing-filled", site)
        yield Hypothesis(finding, [Edit(site, table.code)])
        yield Hypothesis(finding, [Edit(site, f"({table.code}).dropna()")])


def detect_dropped_rows(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a `dropna` that removes rows which the answer needs."""
    for site, table in _find_calls_on_incomplete_data(inspector, "dropna"):
        result = site.get_value()
        if isinstance(result, PANDAS_TYPES) and (row_count := len(table.get_value()) - len(result)):
            finding = inspector.create_finding("missing-dropped", site, count=row_count)
            yield Hypothesis(finding, [Edit(site, table.code)])


def _find_calls_on_incomplete_data(inspector: Inspector, method_name: str) -> Iterator[tuple[Site, Site]]:
    """Yield each call of `method_name` on a Series or DataFrame that has missing values, with that receiver."""
    for site in inspector.find_sites(ast.Call):
        if site.called_name == method_name and (table := get_receiver(site)):
            value = table.get_value()
            if isinstance(value, PANDAS_TYPES) and value.isna().to_numpy().any():
                yield site, table
