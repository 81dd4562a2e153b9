"""Hazards of a notebook's one namespace: a variable that holds another value than the code that reads it assumes."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from numbers import Number
from types import ModuleType
from typing import Any

from ...instrumentation import HOOK_PREFIX
from ...snapshots import take_snapshot
from ...tracing import TracedStatement
from .hypotheses import HELPER, Edit, Hypothesis
from .inspection import COMPREHENSION_TYPES, Inspector, Site, get_assigned_name, walk_statements

MAX_EARLIER_VALUE_COUNT = 2  # For each variable.


def detect_unused_loop_variable(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a loop that never reads its variable, and reads one from outside the loop in its place."""
    for loop in inspector.sites:
        if not isinstance(loop.node, (ast.For, *COMPREHENSION_TYPES)):
            continue
        header = loop.node if isinstance(loop.node, ast.For) else loop.node.generators[-1]
        header_reads = set(loop.get_child(header.iter).find_names())
        reads = [read for read in loop.find_names() if read not in header_reads and not _is_printed(read)]
        unused_names = loop.get_child(header.target).get_names(ast.Store) - {read.node.id for read in reads} - {"_"}
        assigned_names = loop.get_names(ast.Store)
        outer_reads = _group_by_name(inspector, (read for read in reads if read.node.id not in assigned_names))
        for unused_name in sorted(unused_names):
            for name, sites in outer_reads.items():
                if binding := inspector.find_binding(name, sites[0]):
                    params = {"name": name, "unused": unused_name}
                    finding = inspector.create_finding("unused-loop-variable", sites[0], binding, **params)
                    is_leftover = _is_finished_loop_variable(binding, loop) and not inspector.has_solution_value(
                        sites[0]
                    )
                    yield Hypothesis(finding, [Edit(site, unused_name) for site in sites], is_leftover)


def detect_global_for_parameter(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a function that reads a global variable, where it needs a parameter or a value computed from one."""
    for function in _find_functions(inspector):
        read_names = function.get_names()
        parameters = sorted(_get_parameters(function), key=lambda parameter: parameter in read_names)
        reads = (read for read in function.find_names() if read.is_global_read)
        for name, sites in _group_by_name(inspector, reads).items():
            finding = inspector.create_finding("global-in-function", sites[0], name=name, function=function.node.name)
            arguments = sites[0].statement.scopes[id(sites[0].node)]
            for code in _derive_from_parameters(inspector, sites[0], {key: arguments.get(key) for key in parameters}):
                yield Hypothesis(finding, [Edit(site, code) for site in sites])


def detect_unused_parameter(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a function that is called with different values of a parameter which it never reads."""
    for function in _find_functions(inspector):
        calls = [site for site in inspector.sites if site.called_name == function.node.name]
        if not function.has_run or (calls and all(map(inspector.has_solution_value, calls))):
            continue
        is_given = not inspector.is_student_authored(function)  # The question then needs each parameter.
        for index, parameter in enumerate(function.node.args.args):
            arguments = [(call, node) for call in calls for node in call.node.args[index : index + 1]]
            argument_ids = {id(value) for call, node in arguments for value in call.get_values(node)}
            if parameter.arg not in function.get_names() and (is_given or len(argument_ids) > 1):
                params = {"name": parameter.arg, "function": function.node.name}
                finding = inspector.create_finding("unused-parameter", function.get_child(parameter), **params)
                yield Hypothesis(finding, [], is_conclusive=True)


def detect_overwritten_variable(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find an assignment that replaces a value which later code needs."""
    for statement in reversed(inspector.context.statements):
        overwritten = _find_overwritten_values(inspector, statement)
        root = Site(statement, statement.node)
        targets = {target.node.id: target for target in root.find_names(ast.Store)}
        for name, (read, values) in overwritten.items():
            if name not in targets or not inspector.is_student_authored(targets[name]):
                continue
            finding = inspector.create_finding("overwritten", targets[name], read, name=name)
            restorations = [{name: value} for value in values if _is_data(value)]
            if len(overwritten) > 1 and name == min(overwritten):
                restorations.append({other: statement.before[other] for other in overwritten})
            for restored in restorations:
                reader = min((overwritten[key][0] for key in restored), key=lambda site: site.position).statement
                code = "\n".join(f"{key} = {HELPER}[{key!r}]" for key in restored)
                copies = {key: take_snapshot(value) for key, value in restored.items()}
                edit = Edit(Site(reader, reader.node), before=code, helper=copies)
                yield Hypothesis(finding, [edit], portable_edits=_save_and_restore(inspector, restored, reader))


def _save_and_restore(inspector: Inspector, values: dict[str, Any], reader: TracedStatement) -> list[Edit]:
    """Return edits that save each variable where it got its snapshot in `values`, and restore it before `reader`."""
    edits, restorations = [], []
    for name, value in values.items():
        earlier_statements = inspector.context.trace.statements[: reader.index]
        writer = next((other for other in earlier_statements if other.after.get(name) is value), None)
        if writer is None:
            return []
        saved_name = f"{HOOK_PREFIX}_saved_{name}__"
        edits.append(Edit(Site(writer, writer.node), after=f"{saved_name} = {name}"))
        restorations.append(f"{name} = {saved_name}")
    return [*edits, Edit(Site(reader, reader.node), before="\n".join(restorations))]


def detect_unused_assignment(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a new value that the answer never uses, because later lines read an older variable in its place."""
    question_index = inspector.get_question_index(inspector.statements[-1])
    reads = [site for site in inspector.find_sites(ast.Name) if site.has_run]
    last_reads = {read.node.id: read.position for read in reads}
    candidates = []
    for site in inspector.find_all_sites(ast.Assign):
        unused_name = get_assigned_name(site.node)
        is_current = site.statement in inspector.context.suspicious_statements or (
            inspector.get_question_index(site.statement) == question_index
        )
        if not unused_name or not is_current or unused_name in inspector.context.answer_key.answers:
            continue
        end = site.statement.index, site.node.end_lineno, site.node.end_col_offset
        if site.statement in inspector.context.statements and last_reads.get(unused_name, end) > end:
            continue
        function, value = site.find_ancestor(ast.FunctionDef), site.get_value(site.node.value)
        later_reads = (
            read for read in reads if read.position > end and read.find_ancestor(ast.FunctionDef) == function
        )
        for name, sites in _group_by_name(inspector, later_reads).items():
            if name != unused_name and _is_same_kind(sites[0].get_value(), value):
                similarity = SequenceMatcher(None, name.lower(), unused_name.lower()).ratio()
                candidates.append((similarity, site, sites))
    for _, site, sites in sorted(candidates, key=lambda candidate: -candidate[0]):
        name, unused_name = sites[0].node.id, get_assigned_name(site.node)
        binding = inspector.find_binding(name, sites[0])
        if binding and binding.position < site.position:
            finding = inspector.create_finding("unused-value", sites[0], binding, name=name, unused=unused_name)
            yield Hypothesis(finding, [Edit(read, unused_name) for read in sites])


def detect_leftover_variable(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a variable from a finished loop or an earlier question, where another one or a default is needed."""
    question_index = inspector.get_question_index(inspector.statements[-1])
    statements = [item for item in inspector.statements if inspector.get_question_index(item) == question_index]
    current_names = {name for statement in statements for name in statement.def_use.assigns}
    related_sites = walk_statements(set(statements).intersection(inspector.context.statements))
    reads = [site for site in related_sites if isinstance(site.node, ast.Name) and site.has_run]
    for name, sites in _group_by_name(inspector, sorted(reads, key=lambda read: read.position)).items():
        read, binding = sites[0], inspector.find_binding(name, sites[0])
        local_variables = read.statement.scopes[id(read.node)]
        if not binding or name in local_variables or not inspector.is_student_authored(binding):
            continue
        is_loop_variable = _is_finished_loop_variable(binding, read)
        is_earlier = inspector.get_question_index(binding.statement) < question_index
        # Many models predict well enough, so one that does is no proof.
        if not is_loop_variable and (not is_earlier or inspector.context.spec.is_approximate):
            continue
        if inspector.has_solution_value(read):
            continue
        finding_type = "leftover-loop-variable" if is_loop_variable else "leftover-variable"
        finding = inspector.create_finding(finding_type, read, binding, name=name)
        if read.parent and isinstance(read.parent.node, ast.keyword) and (call := read.parent.parent):
            keywords = [keyword for keyword in call.node.keywords if keyword is not read.parent.node]
            yield Hypothesis(finding, [Edit(call, ast.unparse(ast.Call(call.node.func, call.node.args, keywords)))])
        variables = read.statement.before.to_dict() | read.statement.after | local_variables
        for other_name, value in reversed(variables.items()):
            is_candidate = is_loop_variable or other_name in current_names or other_name in local_variables
            if is_candidate and other_name != name and _is_same_kind(read.get_value(), value):
                yield Hypothesis(finding, [Edit(site, other_name) for site in sites])


def _find_functions(inspector: Inspector) -> list[Site]:
    return [site for site in inspector.sites if isinstance(site.node, ast.FunctionDef)]


def _get_parameters(function: Site) -> list[str]:
    return [parameter.arg for parameter in (*function.node.args.args, *function.node.args.kwonlyargs)]


def _derive_from_parameters(inspector: Inspector, read: Site, arguments: dict[str, Any]) -> Iterator[str]:
    """Yield code for the global at `read`: each like parameter, then its definition applied to each parameter."""
    yield from (parameter for parameter, value in arguments.items() if _is_same_kind(read.get_value(), value))
    binding = inspector.find_binding(read.node.id, read)
    if not (binding and binding.parent and get_assigned_name(binding.parent.node)):
        return
    definition = binding.get_child(binding.parent.node.value)
    inputs = {site.code: site.get_value() for site in definition.walk_sites() if site != definition}
    for code, input_value in inputs.items():
        for parameter, value in arguments.items():
            if _is_same_kind(input_value, value):
                yield re.sub(rf"(?<![\w.]){re.escape(code)}(?!\w)", parameter, definition.code)


def _find_overwritten_values(inspector: Inspector, statement: TracedStatement) -> dict[str, tuple[Site, list[Any]]]:
    """Return the next read and the earlier values of each variable that `statement` may have overwritten in error."""
    question_index = inspector.get_question_index(statement)
    overwritten = {}
    for name in sorted(statement.def_use.assigns):
        earlier = inspector.find_assignments(name, statement)[-MAX_EARLIER_VALUE_COUNT:]
        read = _find_next_read(inspector, name, Site(statement, statement.node))
        if not (earlier and read and _is_data(statement.before.get(name))):
            continue
        is_read_later = inspector.get_question_index(read.statement) > question_index
        is_repeated = inspector.get_question_index(earlier[-1]) == question_index
        # Otherwise the question merely reuses a name, or transforms a value step by step.
        if is_read_later or (is_repeated and name not in statement.def_use.reads):
            overwritten[name] = read, [statement.before[name], *(item.after[name] for item in earlier[:-1])]
    return overwritten


def _find_next_read(inspector: Inspector, name: str, assignment: Site) -> Site | None:
    """Return the first read of `name` after the top-level statement `assignment`, if that is what it reads."""
    reads = inspector.global_reads.get(name, [])
    index = bisect_right(reads, assignment.statement.index, key=lambda read: read.statement.index)
    if index < len(reads) and inspector.find_assignments(name, reads[index].statement)[-1:] == [assignment.statement]:
        return reads[index]
    return None


def _group_by_name(inspector: Inspector, reads: Iterable[Site]) -> dict[str, list[Site]]:
    """Return the student-authored `reads` of data, as opposed to functions and modules, by the variable's name."""
    groups: dict[str, list[Site]] = {}
    for read in reads:
        if _is_data(read.get_value()) and inspector.is_student_authored(read):
            groups.setdefault(read.node.id, []).append(read)
    return groups


def _is_data(value: object) -> bool:
    return value is not None and value is not ... and not callable(value) and not isinstance(value, ModuleType)


def _is_same_kind(value: object, other: object) -> bool:
    """Return True if both are numbers, or arrays with equally many axes, or objects of one type."""
    if isinstance(value, Number) or isinstance(other, Number):
        return isinstance(value, Number) and isinstance(other, Number)
    dimensions = [1 if isinstance(item, list) else getattr(item, "ndim", None) for item in (value, other)]
    return type(value) is type(other) if None in dimensions else dimensions[0] == dimensions[1]


def _is_printed(read: Site) -> bool:
    statement = read.find_ancestor(ast.Expr)
    return statement is not None and statement.get_child(statement.node.value).called_name == "print"


def _is_finished_loop_variable(binding: Site, reader: Site) -> bool:
    """Return True if `binding` is the target of a `for` loop that ended before `reader`."""
    loop = binding.find_ancestor(ast.stmt)
    if not (loop and isinstance(loop.node, ast.For)):
        return False
    return (loop.statement.index, loop.node.end_lineno) < reader.position[:2]
