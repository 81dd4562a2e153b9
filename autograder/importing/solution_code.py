"""Rewrite the solution markers of a code cell in the master's spelling, so that no part of a solution is left out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.course.marker_validation import is_unpacking_statement
from autograder.course.markers import get_indent, parse_code, remove_private_lines
from autograder.importing.markers import (
    LINE_MARKER_PATTERN,
    LOOSE_LINE_MARKER_PATTERN,
    RegionKind,
    find_region_marker,
    reject_unknown_markers,
    remove_regions,
    split_regions,
)
from autograder.importing.model import Cell, ImportedAssignment

STRING_OR_COMMENT_PATTERN = re.compile(
    r"""(?s:\"\"\"(?:\\.|.)*?\"\"\"|'''(?:\\.|.)*?''')|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|#.*|(?m:^\s*[%!][a-z].*)"""
)
NESTED_REGION_KINDS: tuple[RegionKind, ...] = ("HIDDEN TESTS", "MARK SCHEME")


def convert_code_cell(cell: Cell, assignment: ImportedAssignment, *, is_answer: bool) -> Cell:
    """Return `cell` with the master's markers. Raises SourceError for a marker that is unknown or unpaired.

    `is_answer` says that the student edits this cell.
    """
    converter = _CellConverter(cell, assignment, is_answer=is_answer)
    return replace(cell, source="\n".join(converter.convert_lines()), outputs=[])


def format_solution_region(lines: Sequence[str], indent: str = "", *, has_prompt: bool = True) -> list[str]:
    """Return `lines` between solution markers. Unless `has_prompt`, students get no stub in their place."""
    return [f"{indent}# BEGIN SOLUTION{'' if has_prompt else ' NO PROMPT'}", *lines, f"{indent}# END SOLUTION"]


def format_prompt_region(lines: Sequence[str], indent: str = "") -> list[str]:
    """Return `lines` between prompt markers, so that only the student's notebook runs them."""
    return [f'{indent}""" # BEGIN PROMPT', *lines, f'{indent}"""; # END PROMPT']


def has_solution(cell: Cell) -> bool:
    """Return True if the converted code cell `cell` has lines that students do not get."""
    return remove_private_lines(cell.source) != cell.source


class _CellConverter:
    def __init__(self, cell: Cell, assignment: ImportedAssignment, *, is_answer: bool) -> None:
        self._cell = cell
        self._assignment = assignment
        self._is_answer = is_answer

    def convert_lines(self) -> Iterator[str]:
        for segment in split_regions(self._cell, self._cell.lines, "SOLUTION"):
            if segment.is_region:
                lines = [
                    line for line in remove_regions(self._cell, segment.lines, "PROMPT") if not _is_nested_marker(line)
                ]
                yield from format_solution_region(lines, segment.indent, has_prompt=segment.has_prompt)
            else:
                yield from self._convert_other_regions(segment.lines, NESTED_REGION_KINDS)

    def _convert_other_regions(self, lines: Sequence[str], kinds: Sequence[RegionKind]) -> Iterator[str]:
        if not kinds:
            yield from self._convert_prompts(lines)
            return
        for segment in split_regions(self._cell, lines, kinds[0]):
            if segment.is_region:
                self._add_notice(
                    f"a {kinds[0]} region outside its kind of cell is removed for students, and not graded"
                )
                yield from format_solution_region(segment.lines, segment.indent, has_prompt=False)
            else:
                yield from self._convert_other_regions(segment.lines, kinds[1:])

    def _convert_prompts(self, lines: Sequence[str]) -> Iterator[str]:
        for segment in split_regions(self._cell, lines, "PROMPT"):
            if not segment.is_region:
                yield from self._convert_statements(segment.lines)
                continue
            reject_unknown_markers(self._cell, segment.lines)
            prompt_lines = [_create_stub(line) if _has_marker(line) else line for line in segment.lines]
            if len(prompt_lines) > 1 and all(re.fullmatch(r"""\s*("{3}|'{3});?""", prompt_lines[i]) for i in (0, -1)):
                opening, *prompt_lines, closing = prompt_lines
                yield from (f"{opening} # BEGIN PROMPT", *prompt_lines, f"{closing} # END PROMPT")
            else:
                yield from prompt_lines  # Without quotes, the solution runs these lines too.

    def _convert_statements(self, lines: Sequence[str]) -> Iterator[str]:
        statements = _split_logical_lines(lines)
        while statements:
            statement = statements.pop(0)
            if self._is_solution_heading(statement):
                self._add_notice(f"`{statement[0].strip()}` follows no code, so the rest of the cell is the solution")
                remaining_lines = [line for later_statement in statements for line in later_statement]
                yield from format_solution_region(remaining_lines, get_indent(statement[0]))
                return
            if any(map(_has_marker, statement)):
                yield from self._convert_marked_statement(statement + self._pop_unmarked_body(statement, statements))
            else:
                reject_unknown_markers(self._cell, statement)
                yield from statement

    def _convert_marked_statement(self, statement: list[str]) -> list[str]:
        markers = [LINE_MARKER_PATTERN.search(line) for line in statement if _has_marker(line)]
        has_prompt = not all(marker and marker["no_prompt"] for marker in markers)
        lines = [LINE_MARKER_PATTERN.sub("", line) for line in statement]
        indent, stub = get_indent(statement[0]), _create_stub(lines[0])
        needs_region = has_prompt and _is_unpacking(lines[0])
        if len(lines) == 1 and markers[0] and not needs_region:
            code = f"{lines[0]}  " if lines[0] else indent
            return [f"{code}# SOLUTION{'' if has_prompt else ' NO PROMPT'}"]
        if len(markers) < sum(bool(re.search(r"\w", line)) for line in lines):
            self._add_notice("only a part of a statement has a solution marker, so the whole statement is blanked")
        if not has_prompt or stub.strip() == "...":
            return format_solution_region(lines, indent, has_prompt=has_prompt)
        return [*format_solution_region(lines, indent, has_prompt=False), *format_prompt_region([stub], indent)]

    def _pop_unmarked_body(self, header: list[str], statements: list[list[str]]) -> list[str]:
        """Remove and return the first `statements`, if they are the body of `header` and none has a marker."""
        if not _mask_strings("\n".join(header)).rstrip().endswith(":"):
            return []
        body_length = 0
        for index, (first_line, *_) in enumerate(statements):
            if first_line.strip() and len(get_indent(first_line)) <= len(get_indent(header[0])):
                break
            body_length = index + 1 if first_line.strip() else body_length
        body = [line for statement in statements[:body_length] for line in statement]
        if any(map(_has_marker, body)):
            return []
        del statements[:body_length]
        return body

    def _is_solution_heading(self, statement: list[str]) -> bool:
        """Return True if `statement` is a marker on a line of its own, and the cell has no other marker."""
        if not (LINE_MARKER_PATTERN.match(statement[0]) and (self._is_answer or _is_marked(statement[0]))):
            return False
        other_lines = [line for line in self._cell.lines if line != statement[0]]
        return not any(_has_marker(line) or find_region_marker(line, "SOLUTION") for line in other_lines)

    def _add_notice(self, message: str) -> None:
        self._assignment.add_notice(self._cell.cell_number, message)


def _has_marker(line: str) -> bool:
    """Return True if `line` has the marker of one line. Unless that is in upper case, it must follow code."""
    marker = LINE_MARKER_PATTERN.search(line)
    return _is_marked(line) or bool(marker and marker.start() > 0)


def _is_marked(line: str) -> bool:
    return bool(LOOSE_LINE_MARKER_PATTERN.search(line))


def _is_nested_marker(line: str) -> bool:
    return any((marker := find_region_marker(line, kind)) and not marker.code for kind in NESTED_REGION_KINDS)


def _is_unpacking(line: str) -> bool:
    """Return True if `line` assigns several names, for which a master needs a region instead of `# SOLUTION`."""
    return any(map(is_unpacking_statement, parse_code(line.strip()).body))


def _mask_strings(source: str) -> str:
    """Return `source` without its strings, comments and magics. A line break in a string becomes a continuation."""
    return STRING_OR_COMMENT_PATTERN.sub(
        lambda match: ("\\\n" if match[0].startswith(("'", '"')) else "\n") * match[0].count("\n"), source
    )


def _split_logical_lines(lines: Sequence[str]) -> list[list[str]]:
    """Group `lines` by Python's logical lines. Unlike `tokenize`, this accepts magics and syntax errors."""
    groups: list[list[str]] = []
    depth, is_continued = 0, False
    for line, masked_line in zip(lines, _mask_strings("\n".join(lines)).split("\n"), strict=False):
        if not is_continued:
            groups.append([])
        groups[-1].append(line)
        depth = max(0, depth + sum(map(masked_line.count, "([{")) - sum(map(masked_line.count, ")]}")))
        is_continued = depth > 0 or masked_line.rstrip().endswith("\\")
    return groups


def _create_stub(first_line: str) -> str:
    """Return what students get for the statement that starts with `first_line`, such as `name = ...`."""
    return remove_private_lines(f"{first_line}  # SOLUTION")
