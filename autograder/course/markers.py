"""The comments that mark lines of a master as private, and the source that students get in their place.

The markers are those of Otter Assign and nbgrader. They are found line by line, also inside strings, because a prompt
block is a string. A comment that resembles a marker without being one is reported, never passed on silently.
"""

import ast
import re
import textwrap
from collections.abc import Collection
from difflib import get_close_matches
from enum import Enum
from typing import NamedTuple


class Marker(Enum):
    """A marker, by its standard spelling. The last three are recognized only to be reported."""

    BEGIN_SOLUTION_NO_PROMPT = "BEGIN SOLUTION NO PROMPT"
    BEGIN_SOLUTION = "BEGIN SOLUTION"
    END_SOLUTION = "END SOLUTION"
    BEGIN_PROMPT = "BEGIN PROMPT"
    END_PROMPT = "END PROMPT"
    BEGIN_HIDDEN_TESTS = "BEGIN HIDDEN TESTS"
    END_HIDDEN_TESTS = "END HIDDEN TESTS"
    SOLUTION_NO_PROMPT = "SOLUTION NO PROMPT"
    SOLUTION = "SOLUTION"
    SEED = "SEED"
    IGNORE = "IGNORE"
    FOREIGN = "a delimiter of Otter Assign or nbgrader"
    MISSPELT = "a misspelt marker"


LINE_MARKERS = frozenset({Marker.SOLUTION, Marker.SOLUTION_NO_PROMPT, Marker.SEED})
END_MARKERS = {
    Marker.BEGIN_SOLUTION: Marker.END_SOLUTION,
    Marker.BEGIN_SOLUTION_NO_PROMPT: Marker.END_SOLUTION,
    Marker.BEGIN_PROMPT: Marker.END_PROMPT,
    Marker.BEGIN_HIDDEN_TESTS: Marker.END_HIDDEN_TESTS,
}
HIDDEN_TEST_MARKERS = frozenset({Marker.BEGIN_HIDDEN_TESTS, Marker.END_HIDDEN_TESTS})
SOLUTION_MARKERS = frozenset({*LINE_MARKERS, *END_MARKERS, *END_MARKERS.values()} - HIDDEN_TEST_MARKERS)
PRIVATE_MARKERS = (SOLUTION_MARKERS | HIDDEN_TEST_MARKERS) - {Marker.SEED}

COMMENT_START = r"(?<!#)#+[\s=*-]*"
COMMENT_END = r"[\s=*:.!-]*(?:#.*)?$"
FOREIGN_WORDS = r"(?:BEGIN|END) (?:QUESTION|TESTS|TEST CONFIG|PLUGIN|MARK SCHEME)|ASSIGNMENT CONFIG"
MIN_MISSPELLING_SIMILARITY = 0.87  # One wrong, missing or transposed letter in SOLUTION.


def _compile_marker(words: str) -> re.Pattern[str]:
    """Return a pattern for a comment that starts with `words` in upper case, or consists of them in any case."""
    spelling = words.replace(" ", r"[\s_-]*")
    return re.compile(rf"{COMMENT_START}(?:(?:{spelling})|(?i:{spelling}){COMMENT_END})")


# The first match counts, so a marker precedes those that it starts with.
MARKER_PATTERNS = [
    (Marker.MISSPELT, _compile_marker(r"SOLUTION (?:BEGIN|START|END)S?\b|(?:START|STOP) (?:SOLUTION|HIDDEN TESTS?)")),
    (Marker.FOREIGN, re.compile(rf"{COMMENT_START}(?:{FOREIGN_WORDS}|(?:HASHED )?AUTOTEST)\b")),
    (Marker.FOREIGN, re.compile(rf"^\s*#+\s*HIDDEN{COMMENT_END}|^\s*(?i:##\s*hidden test\s*##)")),
    *(
        (marker, _compile_marker(marker.value))
        for marker in Marker
        if marker in (SOLUTION_MARKERS | HIDDEN_TEST_MARKERS) - {Marker.SOLUTION, Marker.SEED}
    ),
    # In lower case these three are ordinary words.
    (Marker.SOLUTION, re.compile(rf"{COMMENT_START}SOLUTION")),
    (Marker.SEED, re.compile(rf"{COMMENT_START}SEED{COMMENT_END}")),
    (Marker.IGNORE, re.compile(rf"{COMMENT_START}(?:IGNORE|(?i:(?:begin|end)\s*ignore)){COMMENT_END}")),
    (Marker.IGNORE, re.compile(r"^\s*(?i:##\s*ignore\s*##)")),
    # nbgrader accepts a delimiter after other words too.
    (Marker.MISSPELT, re.compile(r"#[^`]*\b(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS)\b")),
]
SOLUTION_WORD_PATTERN = re.compile(rf"{COMMENT_START}(?i:solution){COMMENT_END}")
MARKDOWN_MARKER_PATTERN = re.compile(
    rf"^\W*(?:SOLUTION(?:\W*$|\W*:)|(?i:(?:begin|end)[\s_-]*(?:solution|hidden tests|mark scheme))\W*$)"
    rf"|(?<!`){COMMENT_START}SOLUTION(?: NO PROMPT)?[`\s]*$"
)
FOREIGN_DELIMITER_PATTERN = re.compile(rf"^\W*(?:{FOREIGN_WORDS})\s*$|^\s*```otter\s*$")
RAW_DELIMITER_PATTERN = re.compile(rf"\s*#+\s*(?:{FOREIGN_WORDS}|(?:BEGIN|END) (?:SOLUTION|PROMPT))", re.IGNORECASE)


class MarkedLine(NamedTuple):
    """One line of a code cell."""

    line_index: int
    text: str
    code: str  # The text before the marker, or all of it.
    marker: Marker | None
    region: Marker | None  # The marker that began the region that is open before this line.

    @property
    def is_private(self) -> bool:
        """Whether students do not get the line's code."""
        return self.marker in LINE_MARKERS or self.region not in (None, Marker.BEGIN_PROMPT)


def find_marker(line: str) -> tuple[Marker | None, str]:
    """Return the marker in `line`, if any, and the text before it.

    >>> find_marker("x = 1  #SOLUTION "), find_marker("# Solution of the normal equations")[0]
    ((<Marker.SOLUTION: 'SOLUTION'>, 'x = 1  '), None)
    """
    if "#" not in line:
        return None, line
    for marker, pattern in MARKER_PATTERNS:
        if match := pattern.search(line):
            return marker, line[: match.start()]
    code, _, comment = line.rpartition("#")
    return (Marker.MISSPELT, code) if _is_misspelt_marker(comment) else (None, line)


def parse_marked_lines(source: str) -> list[MarkedLine]:
    """Return the lines of the code cell `source`, each with its marker and its region."""
    lines = []
    region = None
    for line_index, text in enumerate(source.split("\n")):
        marker, code = find_marker(text)
        lines.append(MarkedLine(line_index, text, code, marker, region))
        if region is None and marker in END_MARKERS:
            region = marker
        elif region and marker is END_MARKERS[region]:
            region = None
    return lines


def has_marker(source: str, markers: Collection[Marker]) -> bool:
    """Return True if a line of the code cell `source` has one of `markers`."""
    return any(line.marker in markers for line in parse_marked_lines(source))


def remove_private_lines(source: str, stub: str = "") -> str:
    r"""Return the code cell `source` as students get it: with solutions blanked, and without hidden tests.

    A `stub` that is not empty replaces each solution region, instead of `...`.

    >>> remove_private_lines("x = 1  # SOLUTION\n### BEGIN SOLUTION\ny = 2\n### END SOLUTION")
    'x = ...\n...'
    """
    lines = []
    for line in parse_marked_lines(source):
        if line.region not in (None, Marker.BEGIN_PROMPT):
            continue
        if stub and line.marker is Marker.BEGIN_SOLUTION:
            lines.append(textwrap.indent(stub, line.code))
        elif line.marker in (Marker.SOLUTION, Marker.BEGIN_SOLUTION):
            lines.append(_blank_statement(line.code))
        elif line.marker is None:
            lines.append(line.text)
    return "\n".join(lines)


def remove_markers(source: str) -> str:
    """Return the code cell `source` with its solutions, but without markers and prompt blocks."""
    return "\n".join(
        line.code.rstrip() if line.marker else line.text
        for line in parse_marked_lines(source)
        if Marker.BEGIN_PROMPT not in (line.marker, line.region) and (line.code.strip() or not line.marker)
    )


def parse_code(source: str) -> ast.Module:
    """Return the syntax tree of the code cell `source`, with `pass` for each magic. It is empty after a SyntaxError."""
    without_magics = re.sub(r"(?m)^([ \t]*)(?:[\w.]+ *= *)?[%!].*", r"\1pass", source)
    for candidate in (source, without_magics):
        try:
            return ast.parse(candidate)
        except (SyntaxError, ValueError):
            continue
    return ast.Module([], [])


def get_indent(line: str) -> str:
    """Return the leading whitespace of `line`."""
    return line.removesuffix(line.lstrip())


def _blank_statement(code: str) -> str:
    """Return the one line `code` as `target = ...` if it is an assignment, and otherwise as `...`."""
    for equals_sign in re.finditer("=(?!=)", code):
        target = code[: equals_sign.end()]
        statements = parse_code(f"{target.lstrip()} 0").body
        if len(statements) == 1 and isinstance(statements[0], ast.Assign):
            return f"{target} ..."
    return get_indent(code) + "..."


def _is_misspelt_marker(comment: str) -> bool:
    """Return True if `comment` is nearly a marker, and either in upper case or a region's delimiter."""
    letters = re.sub("[^A-Za-z]", "", comment)
    spellings = [
        marker.value.replace(" ", "")
        for marker in SOLUTION_MARKERS | HIDDEN_TEST_MARKERS
        if marker.value[0] == letters[:1].upper() and (letters.isupper() or marker not in LINE_MARKERS)
    ]
    return bool(get_close_matches(letters.upper(), spellings, cutoff=MIN_MISSPELLING_SIMILARITY))
