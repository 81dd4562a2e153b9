"""Inject faults into a lesson's solution, and regroup its statements as students do."""

import ast
import copy
import textwrap
from dataclasses import dataclass

from autograder.build.otter_master import get_cell_id

SWAPPED_OPERATORS = {ast.Add: "-", ast.Sub: "+", ast.Mult: "/", ast.Div: "*"}
SWAPPED_ATTRIBUTES = {"sum": "mean", "mean": "std", "sqrt": "abs", "ssr": "ess", "bse": "tvalues", "ppf": "cdf"}
# One mutation undoes each of the first two. None undoes the third, so its answer's expected value is substituted.
VALUE_FAULTS = ("({}) * 2", "({}) + 1", "({}) * 1.7 + 0.6")


@dataclass(frozen=True)
class Fault:
    """The replacement of `source[start:end]` in the cell with the id `cell_id`."""

    question: str
    cell_id: str
    start: int
    end: int
    original: str
    replacement: str

    def has_overlap(self, other):
        return self.cell_id == other.cell_id and self.start < other.end and other.start < self.end

    def __repr__(self):
        return f"{self.question}: {self.original} -> {self.replacement}"


def find_faults(lesson, notebook):
    """Return every fault that can be injected into the student's lines of the solved `notebook`."""
    sources = {cell["id"]: cell["source"] for cell in notebook["cells"]}
    starter_lines = set(lesson.starter_lines)
    faults = []
    for block in lesson.blocks:
        if block.role != "solution" or all(answer.options for answer in block.question.answers):
            continue
        cell_id = get_cell_id(lesson, block)
        source = sources[cell_id]
        for statement in ast.walk(ast.parse(source)):
            if not isinstance(statement, ast.Assign | ast.Return):
                continue
            if source.split("\n")[statement.lineno - 1].strip() in starter_lines:
                continue
            for node, replacement in generate_replacements(statement, source):
                start, end = get_span(node, source)
                faults.append(Fault(block.question.name, cell_id, start, end, source[start:end], replacement))
    return faults


def generate_replacements(statement, source):
    """Yield each expression of `statement` that can be made faulty, with its faulty source."""

    def get_source(node):
        return ast.get_source_segment(source, node)

    for template in VALUE_FAULTS:
        yield statement.value, template.format(get_source(statement.value))
    for node in ast.walk(statement.value):
        if isinstance(node, ast.BinOp) and type(node.op) in SWAPPED_OPERATORS:
            yield node, f"(({get_source(node.left)}) {SWAPPED_OPERATORS[type(node.op)]} ({get_source(node.right)}))"
        if isinstance(node, ast.Attribute) and node.attr in SWAPPED_ATTRIBUTES:
            yield node, f"{get_source(node.value)}.{SWAPPED_ATTRIBUTES[node.attr]}"


def get_span(node, source):
    """Return the start and end of `node` in `source`, in characters. The syntax tree counts bytes."""
    lines = source.encode().splitlines(keepends=True)

    def get_offset(line_number, column):
        return len((b"".join(lines[: line_number - 1]) + lines[line_number - 1][:column]).decode())

    return get_offset(node.lineno, node.col_offset), get_offset(node.end_lineno, node.end_col_offset)


def inject_faults(notebook, faults, regrouped_cell_id, regroup):
    """Return a copy of `notebook` with `faults`, and with `regroup` applied to the source of `regrouped_cell_id`."""
    notebook = copy.deepcopy(notebook)
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    for fault in sorted(faults, key=lambda fault: -fault.start):
        source = cells[fault.cell_id]["source"]
        cells[fault.cell_id]["source"] = source[: fault.start] + fault.replacement + source[fault.end :]
    cells[regrouped_cell_id]["source"] = regroup(cells[regrouped_cell_id]["source"])
    return notebook


def keep_statements(source):
    return source


def wrap_in_loop(source):
    return "for _ in range(1):\n" + textwrap.indent(source, "    ")


def wrap_in_function(source):
    names = ", ".join(dict.fromkeys(find_assigned_names(ast.parse(source))))
    return f"def solve():\n{textwrap.indent(source, '    ')}\n    return {names}\n\n{names} = solve()"


def find_assigned_names(node):
    """Yield the global variables and functions that the code of `node` binds."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef):
            yield child.name
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        elif not isinstance(child, ast.comprehension):
            yield from find_assigned_names(child)


def merge_assignments(source):
    """Join consecutive assignments that do not read each other into `a, b = (x), (y)`."""
    groups = []
    for statement in ast.parse(source).body:
        previous = groups[-1] if groups else []
        assigned = {name for other in previous for name in find_assigned_names(other)}
        used = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        if previous and is_simple_assignment(previous[0]) and is_simple_assignment(statement) and not assigned & used:
            previous.append(statement)
        else:
            groups.append([statement])
    lines = []
    for group in groups:
        if len(group) == 1:
            lines.append(ast.get_source_segment(source, group[0]))
        else:
            values = ", ".join(f"({ast.get_source_segment(source, statement.value)})" for statement in group)
            lines.append(f"{', '.join(statement.targets[0].id for statement in group)} = {values}")
    return "\n".join(lines)


def is_simple_assignment(statement):
    return isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name)


REGROUPINGS = (keep_statements, wrap_in_loop, wrap_in_function, merge_assignments)
