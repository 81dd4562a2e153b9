"""Mutations of a cell that does not parse."""

import ast
import re
from collections.abc import Iterator

from ...tracing import TracedStatement
from ..models import Mutation, Rank

MAX_LINE_LENGTH = 300
INDENT_WIDTHS = (0, 4, 8, 12)
INSERTED_PUNCTUATION = (")", "]", ":", ",", '"', "'", "}", "(", "*")
CONFUSABLE_PUNCTUATION = {"=": "==", ")": "]", "]": ")", "'": '"', '"': "'"}
TOKEN = re.compile(r"[\w.]+|\S")
PUNCTUATION = re.compile(r"""[][(){}"',:=]""")


def generate_syntax_mutations(statement: TracedStatement) -> Iterator[Mutation]:
    """Yield each change of one indent or punctuation token that makes the cell of `statement` parse.

    Only the line of the `SyntaxError` in `statement.error` and the line above it are changed.
    """
    cell_source = statement.source
    error_line_number = getattr(statement.error, "lineno", None) or 1
    for line_number, line in enumerate(re.finditer("^.*$", cell_source, re.MULTILINE), 1):
        if line_number not in (error_line_number, error_line_number - 1) or len(line[0]) > MAX_LINE_LENGTH:
            continue
        code = line[0].partition("  #")[0].rstrip()
        for start_column, end_column, text in _generate_line_edits(code):
            start, end = line.start() + start_column, line.start() + end_column
            if _is_parsable(cell_source[:start] + text + cell_source[end:]):
                yield Mutation("punctuation", Rank.LIKELY, statement, start, end, text)


def _generate_line_edits(code: str) -> Iterator[tuple[int, int, str]]:
    """Yield (start column, end column, text): new indents, insertions from the right, deletions and replacements."""
    indent_width = len(code) - len(code.lstrip())
    for width in INDENT_WIDTHS:
        yield 0, indent_width, " " * width
    for token in reversed(list(TOKEN.finditer(code))):
        for text in INSERTED_PUNCTUATION:
            yield token.end(), token.end(), text
    for token in PUNCTUATION.finditer(code):
        yield token.start(), token.end(), ""
        if token[0] in CONFUSABLE_PUNCTUATION:
            yield token.start(), token.end(), CONFUSABLE_PUNCTUATION[token[0]]


def _is_parsable(source: str) -> bool:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return False
    return True
