"""Convert a test cell of nbgrader."""

import ast
import re
from dataclasses import replace

from autograder.course.markers import get_indent, parse_code
from autograder.importing.case_code import convert_hidden_regions, format_hidden_region, remove_hidden_regions
from autograder.importing.code_references import get_call_name
from autograder.importing.markers import has_region, split_regions
from autograder.importing.model import Cell, ImportedAssignment, ImportedCase

AUTOTEST_PATTERN = re.compile(r"\s*#+\s*(?P<hashed>HASHED\s+)?AUTOTEST\b(?P<expressions>.*)")
AUTOTEST_FUNCTION = """def print_autotest(value):
    shown = round(value, 2) if isinstance(value, float) else value
    print(type(value).__name__, sorted(map(str, value)) if isinstance(value, set) else shown)
"""


def convert_case(cell: Cell, name: str, points: float, assignment: ImportedAssignment) -> ImportedCase:
    """Return the test case `name` in `cell`. It is hidden if all its statements are in hidden regions."""
    has_autotests = any(map(AUTOTEST_PATTERN.match, cell.lines))
    if has_autotests:
        message = "AUTOTEST now compares the type and the value, with floats to 2 decimals; autotests.yml is not read"
        assignment.add_notice(cell.cell_number, message)
        cell = replace(cell, source=_expand_autotests(cell))
    is_hidden = has_region(cell, "HIDDEN TESTS") and not _has_statements(remove_hidden_regions(cell))
    source = convert_hidden_regions(cell, is_hidden=is_hidden)
    return ImportedCase(
        replace(cell, source=f"{AUTOTEST_FUNCTION}\n{source}" if has_autotests else source, outputs=[]),
        name,
        points,
        hidden=is_hidden,
        compare_output=has_autotests,
        shared=True,
        partial_credit=points > 0 and not has_autotests and _may_end_in_number(source),
    )


def _expand_autotests(cell: Cell) -> str:
    """Return the source of `cell` with a call for each expression of an AUTOTEST line. A hashed one is hidden."""
    lines: list[str] = []
    for segment in split_regions(cell, cell.lines, "HIDDEN TESTS"):
        expanded_lines = []
        for line in segment.lines:
            if autotest := AUTOTEST_PATTERN.match(line):
                expressions = filter(None, map(str.strip, autotest["expressions"].split(";")))
                calls = [f"{get_indent(line)}print_autotest({expression})" for expression in expressions]
                expanded_lines += format_hidden_region(calls) if autotest["hashed"] and not segment.is_region else calls
            else:
                expanded_lines.append(line)
        lines += format_hidden_region(expanded_lines, segment.indent) if segment.is_region else expanded_lines
    return "\n".join(lines)


def _has_statements(source: str) -> bool:
    """Return True if `source` has more than comments and docstrings."""
    statements = parse_code(source).body
    return not all(isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) for node in statements)


def _may_end_in_number(source: str) -> bool:
    """Return True if `source` ends in an expression whose value nbgrader may take as partial credit."""
    match parse_code(source).body:
        case [*_, ast.Expr(value=ast.Constant(value=str()))]:
            return False
        case [*_, ast.Expr(value=value)]:
            return not get_call_name(value).startswith(("assert", "print")) and not source.rstrip().endswith(";")
    return False
