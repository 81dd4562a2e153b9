"""Convert the test cells of an Otter Assign question, and distribute its points among them."""

import ast
import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from autograder.course.markers import parse_code
from autograder.importing.case_code import convert_hidden_regions, validate_points
from autograder.importing.markers import (
    CONFIG_MARKER_PATTERN,
    HIDDEN_HEADER_PATTERN,
    IGNORED_LINE_PATTERN,
    SEED_MARKER_PATTERN,
    find_region_marker,
)
from autograder.importing.model import Cell, ImportedAssignment, ImportedCase
from autograder.importing.otter_config import Config, parse_config, report_unknown_keys

CASE_KEYS = ("hidden", "points", "success_message", "failure_message")
PUBLIC_HEADER_PATTERN = re.compile(r"\s*#+\s*test[\s#]*$", re.IGNORECASE)
# A saved error of these types shows that the test failed when the notebook was last run.
FAILURE_TYPES = ("AssertionError", "NameError", "NotImplementedError")


def convert_case(cell: Cell, assignment: ImportedAssignment, *, is_doctest: bool, notebook_code: str) -> ImportedCase:
    """Return the test case in `cell`. `notebook_code` is the source of the code cells that are not tests."""
    lines, config = _extract_config(cell)
    report_unknown_keys(cell, config, CASE_KEYS, assignment)
    lines, has_hidden_header = _extract_header(lines, cell.lines[0])
    # Otter runs the lines of a test whatever these markers say.
    lines = [IGNORED_LINE_PATTERN.sub("", SEED_MARKER_PATTERN.sub("", line)) for line in lines]
    lines = [line for line in lines if not find_region_marker(line, "IGNORE")]
    is_hidden = config.get("hidden", has_hidden_header)
    if not isinstance(is_hidden, bool):
        raise cell.create_error(f"`hidden` must be true or false, not {is_hidden!r}")
    source = convert_hidden_regions(replace(cell, source="\n".join(lines)), is_hidden=is_hidden)
    module = parse_code(source)
    if not module.body and re.search(r"^\s*[^#\s]", source, re.MULTILINE):
        raise cell.create_error("this test is not valid Python")
    if is_doctest:
        converted_cell = _convert_doctest(replace(cell, source=source), module, assignment, notebook_code)
    else:
        converted_cell = _convert_function_test(replace(cell, source=source), module, notebook_code)
    return ImportedCase(
        converted_cell,
        points=None if config.get("points") is None else validate_points(cell, config["points"]),
        hidden=is_hidden,
        compare_output=is_doctest,
        success_message=str(config.get("success_message") or ""),
        failure_message=str(config.get("failure_message") or ""),
    )


def distribute_points(cell: Cell, total: object, case_points: Sequence[float | None]) -> list[float]:
    """Return the points of each case by otter's rule. `total` is the `points` of the question that `cell` opens."""
    if isinstance(total, list):
        if len(total) != len(case_points):
            raise cell.create_error(f"`points` lists {len(total)} values for {len(case_points)} tests")
        case_points, total = [None if points is None else validate_points(cell, points) for points in total], None
    elif isinstance(total, dict):
        total = validate_points(cell, total.get("each", 1)) * len(case_points)
    assigned_points = sum(points or 0 for points in case_points)
    default_total = assigned_points or 1
    remainder = (default_total if total is None else validate_points(cell, total)) - assigned_points
    if round(remainder, 9) < 0:
        raise cell.create_error(f"the tests have {assigned_points:g} points, but the question has only {total}")
    share = max(remainder, 0) / max(case_points.count(None), 1)
    return [share if points is None else points for points in case_points]


def _extract_config(cell: Cell) -> tuple[list[str], Config]:
    """Return the lines of `cell` without its TEST CONFIG, and that configuration."""
    lines = cell.lines
    markers = [(index, match[1]) for index, line in enumerate(lines) if (match := CONFIG_MARKER_PATTERN.search(line))]
    if not markers:
        return lines, {}
    if [edge.upper() for _, edge in markers] != ["BEGIN", "END"]:
        raise cell.create_error("a test takes one BEGIN TEST CONFIG, and then one END TEST CONFIG")
    (begin, _), (end, _) = markers
    return lines[:begin] + lines[end + 1 :], parse_config(cell, "\n".join(lines[begin + 1 : end]))


def _extract_header(lines: list[str], first_line: str) -> tuple[list[str], bool]:
    """Return `lines` without a header such as `# HIDDEN`, and whether a header or `first_line` hides the test."""
    comment_count = next((index for index, line in enumerate(lines) if line.strip()[:1] not in ("", "#")), len(lines))
    comments = lines[:comment_count]
    is_hidden = any(map(HIDDEN_HEADER_PATTERN.match, comments)) or bool(
        re.match(r"\s*#.*\bhidden\b", first_line, re.IGNORECASE) and not find_region_marker(first_line, "HIDDEN TESTS")
    )
    comments = [
        line for line in comments if not (HIDDEN_HEADER_PATTERN.match(line) or PUBLIC_HEADER_PATTERN.match(line))
    ]
    return comments + lines[comment_count:], is_hidden


def _convert_doctest(cell: Cell, module: ast.Module, assignment: ImportedAssignment, notebook_code: str) -> Cell:
    """Keep the saved text of `cell`. A saved error is expected if `notebook_code` raises that type of error."""
    error_type = next((str(output.get("ename")) for output in cell.outputs if output.get("output_type") == "error"), "")
    if not error_type:
        return replace(cell, outputs=[text for output in cell.outputs if (text := _get_text_output(output))])
    is_raised = re.search(rf"\braise\s+[\w.]*\b{re.escape(error_type)}\b", notebook_code)
    if error_type in FAILURE_TYPES or not is_raised or not module.body:
        message = f"the test's saved output is a {error_type}, which was dropped: the solution must pass without it"
        assignment.add_notice(cell.cell_number, message)
        return replace(cell, outputs=[])
    assignment.add_notice(cell.cell_number, f"the test's saved output is a {error_type}, so the test now expects one")
    lines = cell.lines
    start, end = module.body[-1].lineno - 1, module.body[-1].end_lineno
    lines[start:end] = [
        "try:",
        textwrap.indent("\n".join(lines[start:end]), "    "),
        f"except {is_raised[0].split()[-1]}:",
        "    pass",
        "else:",
        f'    raise AssertionError("{error_type} was not raised")',
    ]
    return replace(cell, source="\n".join(lines), outputs=[])


def _get_text_output(output: dict[str, Any]) -> dict[str, Any] | None:
    """Return the part of `output` that a doctest compares, as an output of its own."""
    if output.get("output_type") == "stream" and output.get("name") == "stdout":
        return {"output_type": "stream", "name": "stdout", "text": output.get("text", "")}
    if output.get("output_type") == "execute_result" and "text/plain" in output.get("data", {}):
        data = {"text/plain": output["data"]["text/plain"]}
        return {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": None}
    return None


def _convert_function_test(cell: Cell, module: ast.Module, notebook_code: str) -> Cell:
    """Replace the call in `cell` by the one that otter makes: each parameter gets the variable of its name."""
    if not module.body or len(module.body) > 2 or not isinstance(function := module.body[0], ast.FunctionDef):
        raise cell.create_error("with `ok_format: false`, a test is one function and at most one call of it")

    def format_argument(name: str) -> str:
        if name == "env":
            return "globals()"
        return name if re.search(rf"\b{name}\b", notebook_code) else f'globals().get("{name}")'

    arguments = [format_argument(parameter.arg) for parameter in function.args.args]
    arguments += [f"{parameter.arg}={format_argument(parameter.arg)}" for parameter in function.args.kwonlyargs]
    lines = cell.lines
    if len(module.body) == 2:
        del lines[module.body[1].lineno - 1 : module.body[1].end_lineno]
    definition = "\n".join(lines).rstrip()
    return replace(cell, source=f"{definition}\n\n{function.name}({', '.join(arguments)})", outputs=[])
