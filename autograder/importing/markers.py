"""Recognize the markers of both formats in all their spellings, and reject what only resembles one.

The import rewrites them to the fewer spellings of `course.markers`, which then validates the result.
"""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from autograder.course.markers import get_indent
from autograder.importing.model import Cell

RegionKind = Literal["SOLUTION", "HIDDEN TESTS", "MARK SCHEME", "PROMPT", "IGNORE", "PLUGIN"]

REGION_NAMES: dict[RegionKind, str] = {
    "SOLUTION": r"SOLUTIONS?(?P<no_prompt>[\s_-]*NO[\s_-]*PROMPT)?",
    "HIDDEN TESTS": r"HIDDEN[\s_-]*TESTS?",
    "MARK SCHEME": r"MARK(?:ING)?[\s_-]*SCHEME",
    "PROMPT": "PROMPT",
    "IGNORE": "IGNORE",
    "PLUGIN": r"PLUGIN(?:\s+EXPORT)?",
}
REGION_PATTERNS = {
    kind: re.compile(rf"(?<![A-Za-z0-9_])(?P<edge>BEGIN|END)[\s_-]*{name}(?![A-Za-z0-9_])", re.IGNORECASE)
    for kind, name in REGION_NAMES.items()
}
PRIVATE_REGION_KINDS: tuple[RegionKind, ...] = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
LINE_MARKER_PATTERN = re.compile(r"\s*#+\s*SOLUTIONS?(?P<no_prompt>[\s_-]*NO[\s_-]*PROMPT)?[\s#:.]*$", re.IGNORECASE)
# In upper case any text may follow, as in Otter Assign. In another case, that would be an ordinary comment.
LOOSE_LINE_MARKER_PATTERN = re.compile(r"#\s*SOLUTION")
IGNORED_LINE_PATTERN = re.compile(r"\s*#+\s*IGNORE[\s#]*$")
SEED_MARKER_PATTERN = re.compile(r"\s*#+\s*SEED[\s#]*$")
HIDDEN_HEADER_PATTERN = re.compile(r"\s*#+\s*hidden(?:[\s_-]*tests?)?[\s#]*$", re.IGNORECASE)
CONFIG_MARKER_PATTERN = re.compile(r"#\s*(BEGIN|END)\s*TEST\s*CONFIG", re.IGNORECASE)
INLINE_CODE_PATTERN = re.compile(r"`[^`]+`")
EDGE_WORDS = ("BEGIN", "END", "START", "STOP")
PRIVATE_WORDS = ("SOLUTION", "HIDDEN", "SCHEME")
MIN_WORD_SIMILARITY = 0.8
MAX_MARKER_WORD_COUNT = 4


class RegionMarker(NamedTuple):
    """A line that begins or ends a region."""

    is_begin: bool
    code: str  # The code before the marker's comment.
    has_prompt: bool  # False for `BEGIN SOLUTION NO PROMPT`.


@dataclass
class Segment:
    """Consecutive lines that are all inside one region, or all outside."""

    is_region: bool
    lines: list[str] = field(default_factory=list)
    indent: str = ""  # Of the region's first marker.
    has_prompt: bool = True


def find_region_marker(line: str, kind: RegionKind, *, is_code: bool = True) -> RegionMarker | None:
    """Return the marker of a region of `kind` in `line`, or None.

    In upper case it counts anywhere, as in nbgrader, except in Markdown's inline code. In another case it must be
    the only words of its line or of its comment.
    """
    if not is_code and re.search(r"\w", INLINE_CODE_PATTERN.sub("", line)):
        line = INLINE_CODE_PATTERN.sub("", line)
    match = REGION_PATTERNS[kind].search(line)
    if not match:
        return None
    before, after = line[: match.start()], line[match.end() :]
    code = ""
    if is_code and (comment := re.search(r"#\W*$", before)):
        code, before = before[: comment.start()].rstrip(), ""
    is_identifier = "_" in match[0] and is_code and not re.search(r"#|--|//", line[: match.start()])
    if is_identifier or (not match[0].isupper() and re.search(r"\w", before + after)):
        return None
    return RegionMarker(match["edge"].upper() == "BEGIN", code, not match.groupdict().get("no_prompt"))


def split_regions(cell: Cell, lines: Iterable[str], kind: RegionKind) -> list[Segment]:
    """Split `lines` of `cell` at the markers of `kind`, which are removed. Raises SourceError unless they pair up."""
    segments = [Segment(is_region=False)]
    for line in lines:
        marker = find_region_marker(line, kind, is_code=cell.cell_type == "code")
        if marker is None:
            segments[-1].lines.append(line)
            continue
        if marker.is_begin == segments[-1].is_region:
            problem = "is inside another such region" if marker.is_begin else f"has no BEGIN {kind}"
            raise cell.create_error(f"`{line.strip()}` {problem}")
        if marker.is_begin:
            segments.append(Segment(True, indent=get_indent(line), has_prompt=marker.has_prompt))
        if marker.code:
            segments[-1].lines.append(marker.code)
        if not marker.is_begin:
            segments.append(Segment(is_region=False))
    if segments[-1].is_region:
        raise cell.create_error(f"BEGIN {kind} has no END {kind}")
    return [segment for segment in segments if segment.is_region or segment.lines]


def remove_regions(cell: Cell, lines: Iterable[str], kind: RegionKind) -> list[str]:
    """Return those `lines` of `cell` that are outside the regions of `kind`."""
    return [line for segment in split_regions(cell, lines, kind) if not segment.is_region for line in segment.lines]


def has_region(cell: Cell, kind: RegionKind) -> bool:
    """Return True if a line of `cell` is a marker of `kind`."""
    return any(find_region_marker(line, kind, is_code=cell.cell_type == "code") for line in cell.lines)


def has_private_marker(text: str) -> bool:
    """Return True if the file contents `text` have a marker of a solution, a hidden test or a mark scheme."""
    return any(
        any(find_region_marker(line, kind) for kind in PRIVATE_REGION_KINDS)
        or re.search(r"#\s*(SOLUTION|HIDDEN)\b", line)
        for line in text.split("\n")
    )


def reject_unknown_markers(cell: Cell, lines: Iterable[str]) -> None:
    """Raise SourceError if one of `lines`, which students would get, resembles a marker of private text."""
    for line in lines:
        if cell.cell_type != "code":
            text = line if line.isupper() else ""
        elif HIDDEN_HEADER_PATTERN.match(line) or CONFIG_MARKER_PATTERN.search(line):
            raise cell.create_error(f"`{line.strip()}` is valid only at the top of a test cell")
        else:
            text = line.rpartition("#")[2] if "#" in line else ""
        if _resembles_marker(text):
            raise cell.create_error(f"`{line.strip()}` is not a known marker. Correct it, or reword it if it is none")


def _resembles_marker(text: str) -> bool:
    """Return True for a few words such as `START SOLUTION` or `begin hiden tests`, or for one such as `SOLUTON`."""
    words = re.findall("[A-Z]+", text.upper())

    def has_similar_word(known_words: Iterable[str]) -> bool:
        return any(difflib.get_close_matches(known, words, cutoff=MIN_WORD_SIMILARITY) for known in known_words)

    if not 0 < len(words) <= MAX_MARKER_WORD_COUNT or not has_similar_word(PRIVATE_WORDS):
        return False
    is_misspelled = text.isupper() and difflib.get_close_matches(words[0], ["SOLUTION"], cutoff=MIN_WORD_SIMILARITY)
    return has_similar_word(EDGE_WORDS) or bool(is_misspelled and words[0] not in ("SOLUTION", "SOLUTIONS"))
