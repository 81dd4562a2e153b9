"""Hazards of mutable objects: a change that reaches further than intended, or that is never stored."""

import ast
from collections.abc import Iterator
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ...snapshots import take_snapshot
from .hypotheses import HELPER, Edit, Hypothesis, wrap_expression
from .inspection import COMPREHENSION_TYPES, LOOP_TYPES, Inspector, Site, get_assigned_name, get_receiver, get_root_name
from .loops import get_updated_name

MUTABLE_TYPES = (list, dict, set, np.ndarray, pd.Series, pd.DataFrame)


def detect_mutated_alias(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find an object that is modified through one of two variables which share it."""
    for site in inspector.find_sites(ast.Assign):
        names = [target.id for target in site.node.targets if isinstance(target, ast.Name)]
        value = site.get_child(site.node.value)
        if len(names) > 1:
            edit = Edit(site, after=f"{names[0]} = {HELPER}({names[0]})", helper=take_snapshot)
        elif names and _is_shared_reference(value):
            names.append(get_root_name(value.node))
            edit = wrap_expression(value, take_snapshot)
        else:
            continue
        if names[0] != names[1] and (mutation := _find_mutation(inspector, names, site)):
            finding = inspector.create_finding("shared-object", mutation, site, name=names[0], other=names[1])
            yield Hypothesis(finding, [edit])


def detect_refitted_estimator(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a scikit-learn estimator that is fitted again, while its earlier fit is still needed."""
    for site in inspector.find_sites(ast.Call):
        receiver = get_receiver(site)
        if not (site.called_name in ("fit", "fit_transform") and receiver and isinstance(receiver.node, ast.Name)):
            continue
        name, estimators = receiver.node.id, site.get_values(receiver.node)
        was_fitted = hasattr(site.statement.before.get(name), "n_features_in_")
        is_repeated = len(estimators) > 1 and estimators[0] is estimators[1]
        if not (estimators and hasattr(estimators[0], "n_features_in_") and (was_fitted or is_repeated)):
            continue
        finding = inspector.create_finding("refitted", site, name=name)
        yield Hypothesis(finding, [wrap_expression(receiver, deepcopy)])
        if statement := site.find_ancestor(ast.stmt):  # For a reference to the earlier fit that is stored elsewhere.
            yield Hypothesis(finding, [Edit(statement, before=f"{name} = {HELPER}({name})", helper=deepcopy)])


def detect_repeated_object(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find one mutable object that a loop stores in each iteration, so that all entries show its last state."""
    for site in inspector.find_sites(ast.Call, ast.Assign):
        if site.called_name == "append" and len(site.node.args) == 1:
            stored = site.get_child(site.node.args[0])
        elif isinstance(site.node, ast.Assign) and isinstance(site.node.targets[0], ast.Subscript):
            stored = site.get_child(site.node.value)
        else:
            continue
        values = site.get_values(stored.node)
        is_repeated = len(values) > 1 and values[0] is values[1] and isinstance(values[0], MUTABLE_TYPES)
        if is_repeated and site.find_ancestor(*LOOP_TYPES, *COMPREHENSION_TYPES):
            finding = inspector.create_finding("same-object-stored", site, name=stored.code)
            yield Hypothesis(finding, [wrap_expression(stored, take_snapshot)], is_conclusive=True)


def detect_mutable_default(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a list or dict as a parameter's default, which keeps what earlier calls added to it."""
    for function in inspector.sites:
        if not isinstance(function.node, ast.FunctionDef):
            continue
        arguments = function.node.args
        for parameter, default in zip(reversed(arguments.args), reversed(arguments.defaults), strict=False):
            name = parameter.arg
            is_updated = any(get_updated_name(site) == name for site in function.walk_sites())
            if is_updated and isinstance(default, ast.List | ast.Dict):
                finding = inspector.create_finding("mutable-default", function.get_child(parameter), name=name)
                yield Hypothesis(finding, [_copy_argument(function, name)])


def detect_mutated_argument(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a function that modifies its argument in place, and so the caller's data."""
    for site in inspector.find_sites(ast.Expr, ast.Assign, ast.AugAssign):
        function, name = site.find_ancestor(ast.FunctionDef), _get_modified_name(site)
        if function and any(parameter.arg == name for parameter in function.node.args.args):
            finding = inspector.create_finding("argument-changed", site, name=name)
            yield Hypothesis(finding, [_copy_argument(function, name)])


def detect_lasting_change(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find data that were modified in place under one question, and are read under a later one."""
    for statement in reversed(inspector.context.statements):
        question_index = inspector.get_question_index(statement)
        for name in sorted(statement.mutated | (statement.def_use.assigns & statement.def_use.reads)):
            original = statement.before.get(name)
            is_in_place = name in statement.mutated or isinstance(statement.node, ast.AugAssign)
            if not (is_in_place and _has_lost_data(original, statement.after.get(name))):
                continue
            reads = inspector.global_reads.get(name, [])
            later_reads = (read for read in reads if inspector.get_question_index(read.statement) > question_index)
            if read := next(later_reads, None):
                reader = Site(read.statement, read.statement.node)
                edit = Edit(reader, before=f"{name} = {HELPER}({name})", helper=partial(_restore_data, original))
                site = Site(statement, statement.node)
                site = next((part for part in site.walk_sites() if get_updated_name(part) == name), site)
                yield Hypothesis(inspector.create_finding("changed-in-place", site, read, name=name), [edit])


def detect_discarded_result(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find an expression statement that computes a new version of a variable, and does not store it."""
    for site in inspector.find_all_sites(ast.Expr):
        if not isinstance(site.node.value, ast.Call | ast.BinOp):
            continue
        expression = site.get_child(site.node.value)
        result = expression.get_value()
        if not isinstance(result, (*MUTABLE_TYPES, float)) or expression.called_name in ("head", "tail", "describe"):
            continue
        for operand in expression.walk_sites():
            is_assignable = isinstance(operand.node, ast.Name | ast.Subscript)
            if not is_assignable or not isinstance(operand.get_value(), type(result)):
                continue
            name = get_root_name(operand.node)
            if site.statement in inspector.context.statements or _is_read_after(inspector, name, site):
                finding = inspector.create_finding("discarded-result", expression, name=operand.code)
                yield Hypothesis(finding, [Edit(site, f"{operand.code} = {expression.code}")])
            break


def detect_chained_assignment(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find `table[a][b] = value`, which changes a temporary copy and not the table."""
    for site in inspector.find_all_sites(ast.Assign):
        target = site.node.targets[0]
        if not (isinstance(target, ast.Subscript) and isinstance(target.value, ast.Subscript)):
            continue
        name = get_root_name(target)
        is_table = isinstance(site.statement.before.get(name), pd.DataFrame)
        if is_table and name not in site.statement.mutated and _is_read_after(inspector, name, site):
            rows, columns = target.value.slice, target.slice
            if isinstance(site.get_value(rows), str) and ast.unparse(target.value.value) == name:
                rows, columns = columns, rows
            code = f"{name}.loc[{ast.unparse(rows)}, {ast.unparse(columns)}] = {ast.unparse(site.node.value)}"
            finding = inspector.create_finding("chained-assignment", site.get_child(target), name=name)
            yield Hypothesis(finding, [Edit(site, code)], is_conclusive=True)


def _is_shared_reference(value: Site) -> bool:
    """Return True if the expression `value` is another variable's mutable object, or a view of its data."""
    if isinstance(value.node, ast.Name):
        return isinstance(value.get_value(), MUTABLE_TYPES)
    is_lookup = isinstance(value.node, ast.Attribute | ast.Subscript) or value.called_name in ("to_numpy", "reshape")
    return is_lookup and isinstance(value.get_value(), np.ndarray)


def _find_mutation(inspector: Inspector, names: list[str], start: Site) -> Site | None:
    """Return the first statement after `start` that modifies the object of one of `names` in place."""
    for site in inspector.find_sites(ast.Expr, ast.Assign, ast.AugAssign):
        if site.position > start.position and _get_modified_name(site) in names:
            return site
    return None


def _get_modified_name(site: Site) -> str:
    """Return the variable whose object the statement at `site` may modify in place, or ""."""
    return "" if get_assigned_name(site.node) else get_updated_name(site)


def _copy_argument(function: Site, name: str) -> Edit:
    """Return an edit that makes `function` work on a copy of its parameter `name`."""
    return Edit(function.get_child(function.node.body[0]), before=f"{name} = {HELPER}({name})", helper=take_snapshot)


def _is_read_after(inspector: Inspector, name: str, site: Site) -> bool:
    is_answer = name == inspector.context.answer_name
    return is_answer or any(read.position > site.position for read in inspector.global_reads.get(name, []))


def _has_lost_data(before: Any, after: Any) -> bool:
    """Return True if `before` is data that `after` no longer holds. New columns and new items are ignored."""
    if isinstance(before, pd.DataFrame) and isinstance(after, pd.DataFrame):
        return not (after.columns.is_unique and after.reindex(columns=before.columns).equals(before))
    return isinstance(before, pd.Series | np.ndarray | list) and len(before) > 0


def _restore_data(original: Any, current: Any) -> Any:
    """Return a copy of `original`, with the columns that the DataFrame `current` has gained."""
    if isinstance(original, pd.DataFrame):
        return original.join(current[current.columns.difference(original.columns, sort=False)])
    return take_snapshot(original)
