"""Hazards of numpy arrays and Python's operators: broadcasting, integer arrays, and elementwise operations."""

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...repair.operators.mutation_site import NUMPY
from .hypotheses import HELPER, Edit, Hypothesis, wrap_expression
from .inspection import Inspector, Site, get_assigned_name, get_receiver

ARRAY_TYPES = (np.ndarray, pd.Series, pd.DataFrame)


def detect_outer_broadcast(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find an operation on a column and a flat array of one length, which pairs every entry with every other."""
    for site in inspector.find_sites(ast.BinOp, ast.Compare):
        if isinstance(site.node, ast.Compare):
            left, right = site.get_child(site.node.left), site.get_child(site.node.comparators[0])
        elif isinstance(site.node.op, ast.MatMult):
            continue
        else:
            left, right = _get_operands(site)
        left_shape, right_shape = _get_shape(left.get_value()), _get_shape(right.get_value())
        length = max((*left_shape, 0))
        is_outer = {left_shape, right_shape} in ({(length, 1), (length,)}, {(length, 1), (1, length)})
        if length < 2 or not is_outer or inspector.has_solution_value(site):
            continue
        # An outer product, or the differences of all pairs of one array, may be intended.
        is_difference = isinstance(getattr(site.node, "op", None), ast.Sub)
        is_conclusive = is_difference and left.get_names() != right.get_names()
        finding = inspector.create_finding("broadcast", site, left=left_shape, right=right_shape, length=length)
        yield Hypothesis(finding, [wrap_expression(left, np.ravel), wrap_expression(right, np.ravel)], is_conclusive)


def detect_integer_truncation(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find fractions that are stored in an array of integers."""
    for site in inspector.find_all_sites(ast.Assign, ast.AugAssign):  # Storing 0.4 over 0 modifies nothing.
        target = site.node.targets[0] if isinstance(site.node, ast.Assign) else site.node.target
        if not (isinstance(target, ast.Subscript) and isinstance(target.value, ast.Name)):
            continue
        name, array = target.value.id, site.get_value(target.value)
        is_integer_array = isinstance(array, np.ndarray) and array.dtype.kind in "iu"
        if not is_integer_array or not any(map(_has_fraction, site.get_values(site.node.value))):
            continue
        binding = inspector.find_binding(name, site)
        if binding and binding.parent and get_assigned_name(binding.parent.node):
            edit = wrap_expression(binding.get_child(binding.parent.node.value), partial(np.array, dtype=float))
            finding = inspector.create_finding("integer-array", site, binding, name=name)
            # The second edit changes no code, and makes the evaluation rerun `site` even if it modified nothing.
            yield Hypothesis(finding, [edit, Edit(site)], is_conclusive=True)


def detect_elementwise_product(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find `*` where a matrix product is needed."""
    for site in inspector.find_sites(ast.BinOp):
        operands = [operand.get_value() for operand in _get_operands(site)]
        has_arrays = all(isinstance(operand, ARRAY_TYPES) for operand in operands)
        if isinstance(site.node.op, ast.Mult) and has_arrays and max(map(np.ndim, operands)) == 2:
            finding = inspector.create_finding("elementwise-product", site)
            yield Hypothesis(finding, [Edit(site, _format_matrix_product(site.node))])


def detect_fraction_for_percentile(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a call of `percentile` whose levels are all below 1, as for `quantile`."""
    for site in inspector.find_sites(ast.Call):
        if site.called_name not in ("percentile", "nanpercentile") or len(site.node.args) < 2:
            continue
        levels = site.get_child(site.node.args[1])
        values: list[Any] = (
            [levels.node.value] if isinstance(levels.node, ast.Constant) else site.get_values(levels.node)
        )
        if values and 0 < np.max(values[0]) < 1:
            finding = inspector.create_finding("fraction-for-percentile", levels)
            yield Hypothesis(finding, [Edit(levels, f"100 * {NUMPY}.asarray({levels.code})")], is_conclusive=True)


def detect_elementwise_inverse(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find `matrix ** -1` or `1 / matrix` where the inverse is needed."""
    for site in inspector.find_sites(ast.BinOp):
        left, right = _get_operands(site)
        if isinstance(site.node.op, ast.Pow) and right.code in ("-1", "-1.0"):
            matrix, template = left, "{inverse}"
        elif isinstance(site.node.op, ast.Div) and not _get_shape(left.get_value()):
            matrix, template = right, "({scale}) * {inverse}"
        else:
            continue
        shape = _get_shape(matrix.get_value())
        if len(shape) == 2 and shape[0] == shape[1] > 1 and not isinstance(matrix.get_value(), np.matrix):
            code = template.format(scale=left.code, inverse=f"{HELPER}({matrix.code})")
            finding = inspector.create_finding("elementwise-inverse", site)
            yield Hypothesis(finding, [Edit(site, code, helper=np.linalg.inv)], is_conclusive=True)


def detect_reshape_for_transpose(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a `reshape` that swaps the two axes of a matrix, which scrambles its entries."""
    for site in inspector.find_sites(ast.Call):
        if site.called_name == "reshape" and (receiver := get_receiver(site)):
            shape = _get_shape(receiver.get_value())
            if len(shape) == 2 and min(shape) > 1 and _get_shape(site.get_value()) == shape[::-1]:
                finding = inspector.create_finding("reshaped-matrix", site)
                yield Hypothesis(finding, [Edit(site, f"({receiver.code}).T")], is_conclusive=True)


def detect_rows_as_variables(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find `np.cov` or `np.corrcoef` of a table whose variables are its columns."""
    for site in inspector.find_sites(ast.Call):
        if site.called_name in ("cov", "corrcoef") and len(site.node.args) == 1:
            table = site.get_child(site.node.args[0])
            shape = _get_shape(table.get_value())
            if len(shape) == 2 and shape[0] > shape[1] and _get_shape(site.get_value()) == (shape[0], shape[0]):
                finding = inspector.create_finding("rows-as-variables", site, length=shape[0])
                yield Hypothesis(finding, [wrap_expression(table, np.transpose)], is_conclusive=True)


def detect_list_arithmetic(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find `+` or `*` that joins or repeats a list of numbers, where arithmetic on its entries is needed."""
    for site in inspector.find_sites(ast.BinOp):
        value = site.get_value()
        if isinstance(value, list) and value and isinstance(value[0], int | float | np.number):
            edits = [wrap_expression(operand, np.asarray) for operand in _get_operands(site)]
            yield Hypothesis(inspector.create_finding("list-arithmetic", site), edits)


def _get_operands(site: Site) -> tuple[Site, Site]:
    return site.get_child(site.node.left), site.get_child(site.node.right)


def _get_shape(value: object) -> tuple[int, ...]:
    """Return the shape of an array or the length of a flat list, and () for any other `value`."""
    if isinstance(value, list) and value and np.isscalar(value[0]):
        return (len(value),)
    return tuple(value.shape) if isinstance(value, ARRAY_TYPES) else ()


def _has_fraction(value: object) -> bool:
    array = np.asarray(value)
    return array.dtype.kind == "f" and bool(np.any(array % 1 > 0))


def _format_matrix_product(node: ast.expr) -> str:
    """Return the source of `node` with `@` for each `*` in a chain such as `a * b * c`."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult):
        return f"{_format_matrix_product(node.left)} @ ({ast.unparse(node.right)})"
    return f"({ast.unparse(node)})"
