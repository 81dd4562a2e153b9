"""Hazards of row order and of indexing: reordered rows, and labels that are confused with positions."""

import ast
from collections.abc import Iterator

import numpy as np
import pandas as pd

from .alignment import PANDAS_TYPES
from .hypotheses import Edit, Hypothesis
from .inspection import Inspector, Site, get_receiver

REORDERING_FUNCTIONS = ("sort", "sorted", "sort_values", "sort_index", "shuffle", "permutation", "sample")
SEQUENCE_TYPES = (*PANDAS_TYPES, np.ndarray, list)
LABEL_FUNCTIONS = {"argmax": "idxmax", "argmin": "idxmin"}  # For each function that returns a position.
POSITION_FUNCTIONS = {label: position for position, label in LABEL_FUNCTIONS.items()}


def detect_reordered_rows(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a sort or a shuffle of rows whose original order the answer needs."""
    for site in inspector.find_sites(ast.Call):
        if site.called_name in REORDERING_FUNCTIONS and (edit := _skip_call(site)):
            yield Hypothesis(inspector.create_finding("reordered-rows", site), [edit])


def detect_reset_index(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a `reset_index` that discards labels which the answer needs."""
    for site in inspector.find_sites(ast.Call):
        if site.called_name == "reset_index" and (edit := _skip_call(site)):
            yield Hypothesis(inspector.create_finding("labels-reset", site), [edit])


def detect_label_for_position(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find rows that are selected by label where positions are needed, or the converse."""
    for site in inspector.find_sites(ast.Subscript):
        indexed, index = site.node.value, site.node.slice
        accessor = indexed.attr if isinstance(indexed, ast.Attribute) and indexed.attr in ("loc", "iloc") else ""
        table = site.get_child(indexed.value if accessor else indexed)
        value = table.get_value()
        if not isinstance(value, PANDAS_TYPES) or value.index.dtype.kind not in "iu":
            continue
        rows, columns = index, ""
        if accessor == "loc" and isinstance(index, ast.Tuple) and len(index.elts) == 2:
            rows, columns = index.elts[0], f".loc[:, {ast.unparse(index.elts[1])}]"
        is_slice = isinstance(rows, ast.Slice)
        has_default_index = value.index.equals(pd.RangeIndex(len(value)))
        is_column = not accessor and not is_slice and isinstance(value, pd.DataFrame)
        is_mask = isinstance(rows, ast.Compare) or np.asarray(site.get_value(rows)).dtype.kind == "b"
        if is_column or is_mask or ast.unparse(rows) == ":" or not isinstance(site.node.ctx, ast.Load):
            continue
        if accessor == "iloc" or (is_slice and not accessor):
            finding_type, other_accessor = "selected-by-position", "loc"
        else:
            finding_type, other_accessor = "inclusive-slice" if is_slice else "selected-by-label", "iloc"
        if other_accessor == "loc" and not _has_labels_as_bounds(site.get_child(rows), value.index):
            continue
        if not has_default_index or finding_type == "inclusive-slice":
            edit = Edit(site, f"({table.code}){columns}.{other_accessor}[{ast.unparse(rows)}]")
            yield Hypothesis(inspector.create_finding(finding_type, site), [edit])


def detect_position_of_extreme(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find `argmax` where the label of the row is needed, or `idxmax` where its position is."""
    counterparts = LABEL_FUNCTIONS | POSITION_FUNCTIONS
    for site in inspector.find_sites(ast.Call):
        if site.called_name in counterparts and (series := _find_sequence(site)):
            finding_type = "position-returned" if site.called_name in LABEL_FUNCTIONS else "label-returned"
            finding = inspector.create_finding(finding_type, site, function=site.called_name)
            if isinstance(series.get_value(), pd.Series):
                yield Hypothesis(finding, [Edit(site, f"({series.code}).{counterparts[site.called_name]}()")])


def detect_labels_in_other_order(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find labels that are attached by position to the values of a Series which has them in another order."""
    for site in inspector.find_sites(ast.Call):
        if site.called_name not in ("Series", "zip"):
            continue
        arguments = [site.get_child(node) for node in (*site.node.args, *(item.value for item in site.node.keywords))]
        label_lists = [labels for labels in map(Site.get_value, arguments) if isinstance(labels, list | tuple)]
        sources = [source for argument in arguments for source in _find_unwrapped_series(argument, site)]
        for labels, source in zip(label_lists[-1:], sources[:1], strict=False):
            own_labels = source.get_value().index.tolist()
            if list(labels) != own_labels and sorted(map(repr, labels)) == sorted(map(repr, own_labels)):
                finding = inspector.create_finding(
                    "labels-in-other-order", site, labels=", ".join(map(str, own_labels))
                )
                edit = Edit(source, f"({source.code}).loc[{list(labels)!r}]")
                yield Hypothesis(finding, [edit], is_conclusive=True)


def _has_labels_as_bounds(rows: Site, index: pd.Index) -> bool:
    """Return False if `rows` is a slice with a bound that is not in `index`, and so cannot be meant as a label."""
    bounds = [rows.node.lower, rows.node.upper] if isinstance(rows.node, ast.Slice) else []
    return all(rows.get_value(bound) in index for bound in bounds if bound)


def _find_sequence(call: Site) -> Site | None:
    """Return the site of `rows` in `rows.function()` or `module.function(rows)`."""
    candidates = [get_receiver(call), *map(call.get_child, call.node.args[:1])]
    return next((site for site in candidates if site and isinstance(site.get_value(), SEQUENCE_TYPES)), None)


def _skip_call(call: Site) -> Edit | None:
    """Return an edit that leaves the sequence of `call` as it is, or None if `call` changes its length."""
    sequence, result = _find_sequence(call), call.get_value()
    if sequence is None or (result is not None and len(result) != len(sequence.get_value())):
        return None
    return Edit(call, sequence.code)


def _find_unwrapped_series(argument: Site, call: Site) -> list[Site]:
    """Return the Series in `argument` whose labels are lost in `call`, as in `series.values` or `zip(series)`."""
    sites = [site for site in argument.walk_sites() if isinstance(site.get_value(), pd.Series)]
    keeps_labels = call.called_name == "Series" and isinstance(argument.get_value(), pd.Series)
    return [] if keeps_labels else sites[-1:]
