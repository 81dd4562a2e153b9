"""Display results in a notebook, as HTML and as plain text."""

import html
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from urllib.parse import quote

from ..i18n import LocalizedMessage, MessageRole
from ..notebook.saved_output import PASSED_SYMBOL

HIGHLIGHT_STYLE = "color:inherit;background-color:rgba(214,158,20,0.35);border-bottom:2px solid rgb(226,92,60)"


class Severity(Enum):
    """How much attention a row needs, from most to least, with its symbol and RGB colour.

    Colours are drawn translucent and text keeps the page's colour, so that one style suits light and dark themes.
    """

    ERROR = "✗", "226,92,60"
    WARNING = "!", "214,158,20"
    INCOMPLETE = "○", "135,135,135"
    PENDING = "…", "66,140,230"
    SUCCESS = PASSED_SYMBOL, "46,164,90"

    def __init__(self, symbol: str, colour: str) -> None:
        self.symbol = symbol
        self.colour = colour


@dataclass(frozen=True)
class QuotedLine:
    """A line of the student's code, as `text` with carets below its highlight, and as the `parts` of `split_quote`."""

    text: str
    parts: tuple[str, str, str]

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class PanelRow:
    """One answer or question in a panel, with its translated status and points, and `lines` of detail below."""

    label: str
    severity: Severity
    status_text: str
    points_text: str
    lines: Sequence[str | QuotedLine] = ()


@dataclass(frozen=True, repr=False)
class ResultPanel:
    """The output of a `grader` call. In all of its text, backticks enclose code, and nothing else is markup."""

    severity: Severity
    title: str = ""
    rows: Sequence[PanelRow] = ()
    lines: Sequence[str] = ()
    download_name: str = ""  # The name of a file beside the notebook, to link to.

    def __repr__(self) -> str:
        text_lines = [self.title]
        for row in self.rows:
            # `notebook.saved_output` parses the symbol and the label back out of saved notebooks.
            points_suffix = f" ({row.points_text})" if row.points_text else ""
            text_lines.append(f"  {row.severity.symbol} {row.label} — {row.status_text}{points_suffix}")
            text_lines += [textwrap.indent(str(line), "      ") for line in row.lines]
        return "\n".join(filter(None, [*text_lines, *self.lines, self.download_name]))

    def _repr_html_(self) -> str:
        parts = [f'<div style="font-weight:600">{_render_inline_text(self.title)}</div>'] if self.title else []
        if self.rows:
            parts.append(f'<div style="margin:6px 0">{"".join(map(_render_row, self.rows))}</div>')
        parts += map(_render_paragraph, self.lines)
        if self.download_name:
            name = html.escape(self.download_name)
            parts.append(f'<a href="{quote(self.download_name, errors="replace")}" download="{name}">{name}</a>')
        colour = self.severity.colour
        style = (
            "max-width:780px;margin:4px 0;padding:8px 14px;line-height:1.5;word-break:keep-all;overflow-wrap:anywhere;"
            f"border-left:4px solid rgb({colour});border-radius:4px;background-color:rgba({colour},0.07)"
        )
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{"".join(parts)}</div>'


def create_notice(*lines: str) -> ResultPanel:
    """Return a warning panel that has only the text `lines`."""
    return ResultPanel(Severity.WARNING, lines=lines)


def render_line(message: LocalizedMessage, language: str) -> str | QuotedLine:
    """Return `message` in `language`, as one of the `lines` of a row."""
    text = message.render_text(language)
    return QuotedLine(text, message.split_quote()) if message.role is MessageRole.QUOTE else text


def find_most_severe_row(rows: Sequence[PanelRow]) -> PanelRow:
    """Return the first of `rows` with the highest severity."""
    return min(rows, key=lambda row: list(Severity).index(row.severity))


def _render_row(row: PanelRow) -> str:
    """Return `row` as blocks that wrap. In a table, the widest line of any row would set the width of all."""
    symbol, colour = row.severity.symbol, row.severity.colour
    badge_style = f"padding:1px 9px;border-radius:12px;background-color:rgba({colour},0.24)"
    heading = (
        '<div style="display:flex;flex-wrap:wrap;justify-content:flex-end;align-items:baseline;gap:2px 12px">'
        f'<span style="flex:1 1 auto">{_render_inline_text(row.label)}</span> '
        f'<span style="{badge_style}">{symbol} {html.escape(row.status_text)}</span> '
        f'<span style="min-width:44px;text-align:right;white-space:nowrap">{html.escape(row.points_text)}</span></div>'
    )
    paragraphs = "".join(map(_render_paragraph, row.lines))
    return f'<div style="padding:5px 0;border-top:1px solid rgba(135,135,135,0.25)">{heading}{paragraphs}</div>'


def _render_paragraph(line: str | QuotedLine) -> str:
    if isinstance(line, str):
        return f'<div style="margin:4px 0 2px">{_render_inline_text(line)}</div>'
    # Carets cannot follow a wrapped line, nor Hangul, whose width in a browser depends on the fallback font.
    before, highlighted, after = map(html.escape, line.parts)
    highlight = f'<span style="{HIGHLIGHT_STYLE}">{highlighted}</span>' if highlighted else ""
    style = "margin:4px 0;padding:6px 10px;white-space:pre-wrap;overflow-wrap:anywhere;line-height:1.4"
    return f'<pre style="{style};background-color:rgba(135,135,135,0.14)">{before}{highlight}{after}</pre>'


def _render_inline_text(text: str) -> str:
    return re.sub("`([^`]+)`", r'<code style="background-color:rgba(135,135,135,0.16)">\1</code>', html.escape(text))
