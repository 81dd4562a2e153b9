"""Find the markers of a master's cell that would hand out private lines, or that belong in another kind of cell."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from autograder.course.markers import (
    END_MARKERS,
    FOREIGN_DELIMITER_PATTERN,
    HIDDEN_TEST_MARKERS,
    LINE_MARKERS,
    MARKDOWN_MARKER_PATTERN,
    RAW_DELIMITER_PATTERN,
    SOLUTION_WORD_PATTERN,
    MarkedLine,
    Marker,
    parse_code,
    parse_marked_lines,
)
from autograder.course.master_file import MasterCell

IMPORT_ADVICE = "this is the syntax of Otter Assign or nbgrader; convert their notebook with `reglab import`"
REGION_ADVICE = "between `# BEGIN SOLUTION` and `# END SOLUTION`"
UNSUPPORTED_MARKER_MESSAGES = {
    Marker.FOREIGN: IMPORT_ADVICE,
    Marker.IGNORE: "a master has no `# IGNORE`; delete this code, or move it to a cell with the tag explanation",
    Marker.MISSPELT: (
        "this comment is almost a marker; write `# SOLUTION`, `# BEGIN SOLUTION`, `# END SOLUTION`, "
        "`# BEGIN HIDDEN TESTS` or `# END HIDDEN TESTS`, or reword it"
    ),
}


class MarkerProblem(NamedTuple):
    """A fault in a cell's markers. Unless `is_fatal`, `strict=False` makes it a warning."""

    line_index: int
    message: str
    is_fatal: bool = True


def find_code_problems(source: str, allowed_markers: Collection[Marker]) -> list[MarkerProblem]:
    """Return the problems of the code cell `source`, in which only `allowed_markers` have a meaning."""
    lines = parse_marked_lines(source)
    # Each later check assumes that the earlier ones found nothing.
    return (
        list(_find_unsupported_markers(lines, allowed_markers))
        or list(_find_unbalanced_regions(lines))
        or [*_find_ambiguous_comments(lines), *_find_partly_marked_statements(source, lines)]
    )


def find_markdown_problems(source: str) -> list[MarkerProblem]:
    """Return the first marker in the Markdown cell `source`, which students would get with all that it marks."""
    for line_index, line in enumerate(source.split("\n")):
        if MARKDOWN_MARKER_PATTERN.search(line):
            message = "markers do not work in Markdown; move private text to a cell with the tag explanation"
            return [MarkerProblem(line_index, message)]
        if FOREIGN_DELIMITER_PATTERN.search(line):
            return [MarkerProblem(line_index, IMPORT_ADVICE)]
    return []


def is_foreign_cell(cell: MasterCell) -> bool:
    """Return True if `cell` delimits a block of Otter Assign, or if nbgrader's metadata says that it is private."""
    nbgrader_metadata = cell.metadata.get("nbgrader")
    if isinstance(nbgrader_metadata, dict) and (nbgrader_metadata.get("solution") or nbgrader_metadata.get("grade")):
        return True
    return cell.cell_type == "raw" and bool(RAW_DELIMITER_PATTERN.match(cell.source))


def is_unpacking_statement(statement: ast.stmt) -> bool:
    """Return True if `# SOLUTION` would blank `statement` to `a, b = ...`, which raises TypeError."""
    return isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Tuple)


def _find_unsupported_markers(lines: list[MarkedLine], allowed_markers: Collection[Marker]) -> Iterator[MarkerProblem]:
    for line in lines:
        if line.marker is None or line.marker in allowed_markers:
            continue
        if line.marker in UNSUPPORTED_MARKER_MESSAGES:
            yield MarkerProblem(line.line_index, UNSUPPORTED_MARKER_MESSAGES[line.marker])
        elif line.region and line.marker is END_MARKERS[line.region]:
            continue  # The region's first line was reported.
        elif line.marker in HIDDEN_TEST_MARKERS:
            yield MarkerProblem(line.line_index, f"`# {line.marker.value}` works only in a cell with the tag test")
        elif line.marker is Marker.SEED:
            yield MarkerProblem(
                line.line_index,
                "students do not get a `# SEED` line, so their random draws would differ; pass the same seed as "
                "lesson(seed=...), or remove the marker. A test cell takes no `# SEED`",
            )
        else:
            message = f"`# {line.marker.value}` does not work in a test cell; use `# BEGIN HIDDEN TESTS` or hidden=True"
            yield MarkerProblem(line.line_index, message)


def _find_unbalanced_regions(lines: list[MarkedLine]) -> Iterator[MarkerProblem]:
    open_lines: list[tuple[int, Marker]] = []
    for line in lines:
        if line.marker in END_MARKERS:
            if open_lines:
                message = f"regions cannot be nested; write `# {END_MARKERS[open_lines[-1][1]].value}` before this line"
                yield MarkerProblem(line.line_index, message)
                return
            if line.marker is not Marker.BEGIN_PROMPT and line.code.strip():
                yield MarkerProblem(line.line_index, f"`# {line.marker.value}` needs a line of its own")
            open_lines.append((line.line_index, line.marker))
        elif open_lines and line.marker is END_MARKERS[open_lines[-1][1]]:
            open_lines.pop()
        elif line.marker and line.marker not in LINE_MARKERS:
            yield MarkerProblem(line.line_index, f"`# {line.marker.value}` has no matching BEGIN in this cell")
    for line_index, marker in open_lines:
        yield MarkerProblem(line_index, f"`# {marker.value}` needs its `# {END_MARKERS[marker].value}` in this cell")


def _find_ambiguous_comments(lines: list[MarkedLine]) -> Iterator[MarkerProblem]:
    """Yield the comments by which an author may have meant to hide code that students would get."""
    if re.match(r"#+\s*ignore", lines[0].text, re.IGNORECASE):
        message = "Otter Assign deletes a cell that begins `# Ignore`, but students would get this one; reword the line"
        yield MarkerProblem(0, message, is_fatal=False)
    for line in lines:
        match = SOLUTION_WORD_PATTERN.search(line.text)
        if line.region or not (match or line.marker is Marker.SOLUTION):
            continue
        code = line.text[: match.start()] if match and not line.marker else line.code
        if code.strip() and not line.marker:
            message = "write `# SOLUTION` in upper case to blank this line, or reword the comment"
            yield MarkerProblem(line.line_index, message)
        elif not code.strip() and _is_next_code_public(lines[line.line_index + 1 :]):
            message = f"this comment does not hide the lines below it; put them {REGION_ADVICE}, or reword it"
            yield MarkerProblem(line.line_index, message, is_fatal=False)


def _is_next_code_public(lines: list[MarkedLine]) -> bool:
    code_lines = (line for line in lines if line.marker or line.text.partition("#")[0].strip())
    next_line = next(code_lines, None)
    return next_line is not None and next_line.marker is None


def _find_partly_marked_statements(source: str, lines: list[MarkedLine]) -> Iterator[MarkerProblem]:
    """Yield the statements that a line marker cannot blank correctly."""
    if not any(line.marker in LINE_MARKERS for line in lines):
        return
    for statement in ast.walk(parse_code(source)):
        if not isinstance(statement, ast.stmt) or hasattr(statement, "body"):
            continue
        statement_lines = lines[statement.lineno - 1 : statement.end_lineno]
        markers = [line.marker for line in statement_lines if line.marker in LINE_MARKERS and not line.region]
        # Students would get the statement's other lines.
        is_partly_marked = len(statement_lines) > 1 and bool(markers)
        if is_partly_marked or (is_unpacking_statement(statement) and Marker.SOLUTION in markers):
            message = f"put a statement of several lines or names {REGION_ADVICE}"
            yield MarkerProblem(statement.lineno - 1, message, is_fatal=False)
