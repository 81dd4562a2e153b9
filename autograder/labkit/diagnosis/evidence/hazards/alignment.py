"""Hazards of index alignment: pandas pairs rows by label, and fills in NaN where a label has no partner."""

import ast
from collections.abc import Iterator

import pandas as pd

from .hypotheses import Edit, Hypothesis, wrap_expression
from .inspection import Inspector, Site, get_receiver

PANDAS_TYPES = (pd.Series, pd.DataFrame)
ALIGNING_METHODS = ("add", "sub", "subtract", "mul", "multiply", "div", "divide", "corr", "cov", "assign", "join")
MAX_LABEL_LENGTH = 40
PROBE_VALUE = 12.345  # Any number that is unlikely to be in the data.


def detect_misaligned_operands(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find an operation, assignment or concatenation of pandas objects whose indexes differ."""
    for site in inspector.find_sites(ast.BinOp, ast.Call, ast.Assign, ast.AugAssign):
        first, *others = _find_aligned_operands(site) or [site]
        for other in others:
            if not first.get_value().index.equals(other.get_value().index):
                yield from _describe_misalignment(inspector, site, first, other)


def detect_relabelled_series(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find `pd.Series(series, index=labels)`, which looks the labels up instead of renaming the entries."""
    for site in inspector.find_sites(ast.Call):
        if site.called_name not in ("Series", "DataFrame") or not site.node.args:
            continue
        data, result = site.get_child(site.node.args[0]), site.get_value()
        if isinstance(data.get_value(), PANDAS_TYPES) and isinstance(result, PANDAS_TYPES):
            missing_labels = result.index.difference(data.get_value().index, sort=False)
            if len(missing_labels):
                finding = inspector.create_finding("labels-looked-up", site, label=_format_label(missing_labels[0]))
                yield Hypothesis(finding, [Edit(data, f"({data.code}).to_numpy()")], is_conclusive=True)


def detect_series_against_columns(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find arithmetic on a DataFrame and a Series of its rows, whose labels pandas matches with the columns."""
    for site in inspector.find_sites(ast.BinOp):
        operands = [site.get_child(site.node.left), site.get_child(site.node.right)]
        table, series = sorted(operands, key=lambda operand: isinstance(operand.get_value(), pd.Series))
        frame, column = table.get_value(), series.get_value()
        is_mixed = isinstance(frame, pd.DataFrame) and isinstance(column, pd.Series)
        if is_mixed and not isinstance(site.node.op, ast.MatMult) and not column.index.isin(frame.columns).any():
            edits = [wrap_expression(table, pd.DataFrame.squeeze)] if frame.shape[1] == 1 else []
            yield Hypothesis(inspector.create_finding("series-against-columns", site), edits, is_conclusive=True)


def _find_aligned_operands(site: Site) -> list[Site]:
    """Return the Series and DataFrames whose rows the code at `site` pairs by label."""
    node, nodes = site.node, []
    if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.MatMult):
        if type(site.get_value(node.left)) is type(site.get_value(node.right)):
            nodes = [node.left, node.right]
    elif isinstance(node, ast.Assign | ast.AugAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        is_column = isinstance(target, ast.Subscript) and isinstance(site.get_value(target.slice), str)
        if is_column and isinstance(target, ast.Subscript) and isinstance(site.get_value(target.value), pd.DataFrame):
            nodes = [target.value, node.value]
    elif site.called_name == "concat" and node.args:
        if any(ast.unparse(keyword) in ("axis=1", "axis='columns'") for keyword in node.keywords):
            nodes = getattr(node.args[0], "elts", [])
    elif site.called_name == "DataFrame" and node.args and isinstance(node.args[0], ast.Dict):
        nodes = node.args[0].values
    elif site.called_name in ALIGNING_METHODS and (receiver := get_receiver(site)):
        keywords = {keyword.arg: keyword.value for keyword in node.keywords}
        if keywords.keys().isdisjoint(("fill_value", "axis", "on", "how")):  # These show that alignment is intended.
            nodes = [receiver.node, *node.args, *keywords.values()]
            is_arithmetic = site.called_name not in ("assign", "join")
            nodes = [] if is_arithmetic and isinstance(receiver.get_value(), pd.DataFrame) else nodes
    operands = [site.get_child(operand) for operand in nodes]
    return [operand for operand in operands if isinstance(operand.get_value(), PANDAS_TYPES)]


def _describe_misalignment(inspector: Inspector, site: Site, first: Site, second: Site) -> Iterator[Hypothesis]:
    """Yield what the differing indexes of the operands `first` and `second` did at `site`."""
    first_index, second_index = first.get_value().index, second.get_value().index
    unmatched = first_index.difference(second_index, sort=False)
    if not isinstance(site.node, ast.Assign | ast.AugAssign):  # An assignment ignores the value's other rows.
        unmatched = unmatched.append(second_index.difference(first_index, sort=False))
    has_equal_lengths = len(first_index) == len(second_index)
    by_position = [_pair_by_position(first, second)] if has_equal_lengths else []
    is_disjoint = first_index.intersection(second_index).empty
    if not is_disjoint and _get_sliced_code(first) == _get_sliced_code(second) != "":
        yield Hypothesis(inspector.create_finding("paired-with-itself", site), by_position, is_conclusive=True)
        return
    if not len(unmatched):
        if by_position:
            yield Hypothesis(inspector.create_finding("paired-by-label", site), by_position)
        return
    if first_index.empty or _is_part_of_solution_value(inspector, site):
        return
    finding = inspector.create_finding(
        "unmatched-labels", site, count=len(unmatched), label=_format_label(unmatched[0])
    )
    if has_equal_lengths or is_disjoint:
        yield Hypothesis(finding, by_position, is_conclusive=True)
    elif isinstance(site.node, ast.BinOp) and not _is_followed_by_dropna(inspector, site):
        # Code that reads only the matched entries gives the same answer whatever the others hold.
        yield Hypothesis(finding, [Edit(site, f"({site.code}).fillna({PROBE_VALUE})")], is_conclusive=True)


def _is_part_of_solution_value(inspector: Inspector, site: Site) -> bool:
    """Return True if the solution computes the expression at `site` too, or one that contains it."""
    if not isinstance(site.node, ast.expr):
        return False
    return inspector.has_solution_value(site) or bool(
        site.parent and _is_part_of_solution_value(inspector, site.parent)
    )


def _is_followed_by_dropna(inspector: Inspector, site: Site) -> bool:
    """Return True if NaN is dropped in or after the statement of `site`, which is a way to select the common rows."""
    calls = inspector.find_sites(ast.Call)
    return any(call.called_name == "dropna" and call.statement.index >= site.statement.index for call in calls)


def _pair_by_position(first: Site, second: Site) -> Edit:
    """Return an edit that gives the operand `second` the index of `first`."""
    return Edit(second, f"({second.code}).set_axis(({first.code}).index)")


def _get_sliced_code(site: Site) -> str:
    """Return "e.iloc" for `e.iloc[1:]`, and "" if `site` is not a slice."""
    is_slice = isinstance(site.node, ast.Subscript) and isinstance(site.node.slice, ast.Slice)
    return ast.unparse(site.node.value) if is_slice else ""


def _format_label(label: object) -> str:
    return str(label)[:MAX_LABEL_LENGTH]
