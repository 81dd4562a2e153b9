"""Convert Markdown and LaTeX, from authors or students, into HTML that runs no script and loads no resource."""

import html
import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from autograder.labkit.i18n import translate_message
from autograder.labkit.notebook.reader import ATTACHMENT_PATTERN, NotebookCell, compute_checksum

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

# Longer text and longer formulas are displayed as their source.
MAX_MARKDOWN_LENGTH = 20_000
MAX_FORMULA_LENGTH = 2_000
# A short macro definition can expand without bound.
MACRO_PATTERN = re.compile(r"\\((re)?new(command|environment)|def|let|DeclareMath)")
ALLOWED_MATHML_TAGS = {
    *("math", "mi", "mn", "mo", "ms", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle", "mpadded"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd", "menclose"),
}
ALLOWED_MATHML_ATTRIBUTES = {
    *("display", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "displaystyle", "columnalign"),
}
SPACE_WIDTH_PATTERN = re.compile(r"(\d?\.?\d{1,4})em")
MAX_SPACE_EMS = 4  # Enough for \qquad, and narrower than the page.
# latex2mathml lacks these environments, so they are replaced by align*.
INNER_ALIGNMENT_PATTERN = re.compile(r"\\(begin|end)\{(?:aligned|split|gathered)\}")


@lru_cache(maxsize=2_000)
def render_formula(latex: str, *, block: bool = False) -> str:
    """Return `latex` as MathML, inline unless `block`. If it cannot be converted, return its source as code."""
    from latex2mathml.converter import convert_to_element

    without_escapes = re.sub(r"\\.", "", latex)
    has_balanced_braces = without_escapes.count("{") == without_escapes.count("}")
    if len(latex) <= MAX_FORMULA_LENGTH and has_balanced_braces and not MACRO_PATTERN.search(latex):
        supported_latex = INNER_ALIGNMENT_PATTERN.sub(r"\\\1{align*}", latex)
        try:
            return _serialize_mathml(convert_to_element(supported_latex, display="block" if block else "inline"))
        except Exception:  # latex2mathml has a dozen error types of its own, and also raises IndexError and others.
            pass
    return f"<code>${escape(latex)}$</code>"


def _serialize_mathml(element: Element) -> str:
    """Serialize `element` with only the allowed tags and attributes, as latex2mathml passes text and URLs through."""
    tag = element.tag if element.tag in ALLOWED_MATHML_TAGS else "mrow"
    attributes = {name: value for name, value in element.items() if name in ALLOWED_MATHML_ATTRIBUTES}
    width = SPACE_WIDTH_PATTERN.fullmatch(element.get("width", ""))
    if tag == "mspace" and width and float(width[1]) <= MAX_SPACE_EMS:
        attributes["width"] = width[0]
    text = html.unescape(element.text or "")
    if tag == "mi" and text.startswith("\\"):
        raise ValueError(f"unknown command {text}")
    if tag == "mo" and text in "()[]|" and "fence" not in attributes:
        attributes.setdefault("stretchy", "false")
    children = "".join(map(_serialize_mathml, element))
    if tag == "mtd":  # In print, a long line of an alignment wraps within this row.
        children = f"<mrow>{children}</mrow>"
    attribute_text = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{attribute_text}>{escape(text)}{children}</{tag}>"


@cache
def _create_markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def render_math_token(renderer: Any, tokens: Sequence["Token"], index: int, *_: Any) -> str:
        return render_formula(tokens[index].content.strip(), block=tokens[index].type != "math_inline")

    # With links and references disabled, a URL stays readable and no part of the text is hidden.
    parser = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True).use(amsmath_plugin)
    for token_type in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(token_type, render_math_token)
    return parser


@lru_cache(maxsize=500)
def render_prose(markdown: str) -> Markup:
    """Return `markdown` as block-level HTML."""
    if len(markdown) > MAX_MARKDOWN_LENGTH:
        return Markup("<pre>{}</pre>").format(markdown)
    return Markup(_create_markdown_parser().render(markdown))


@lru_cache(maxsize=500)
def render_phrase(markdown: str) -> Markup:
    """Return `markdown` as inline HTML, without a paragraph around it."""
    return Markup(_create_markdown_parser().renderInline(markdown))


def insert_identifier_breaks(phrase: Markup) -> Markup:
    """Return the result of `render_phrase` with a line break opportunity after each underscore inside a name.

    >>> insert_identifier_breaks(render_phrase("`_mean_error`"))
    Markup('<code>_mean_<wbr>error</code>')
    """
    return Markup(re.sub(r"(?<=[^\W_]_)(?=[^\W_])", "<wbr>", phrase))


def collect_attachments(cells: Sequence[NotebookCell]) -> dict[str, Markup]:
    """Return the data URL of each image pasted into `cells`, by the checksum that refers to it in the cell's text."""
    return {compute_checksum(url): Markup(url) for cell in cells if cell.cell_type != "code" for url in cell.images}


def render_with_attachments(markdown: str, attachments: Mapping[str, Markup], language: str) -> Markup:
    """Return a student's `markdown` as HTML, with the images from `attachments` that it refers to.

    Each image is included once, however often it is referred to. `language` is that of the alternative texts.
    """
    leading_text, *parts = ATTACHMENT_PATTERN.split(markdown)
    unused_attachments = dict(attachments)
    fragments = [render_prose(leading_text)]
    for checksum, following_text in zip(parts[::2], parts[1::2], strict=True):
        if url := unused_attachments.pop(checksum, None):
            fragments.append(Markup('<img src="{}" alt="{}">').format(url, translate_message(language, "page.picture")))
        else:
            fragments.append(Markup("<p><em>{}</em></p>").format(translate_message(language, "page.no-picture")))
        fragments.append(render_prose(following_text))
    return Markup().join(fragments)


def render_message(text: str) -> Markup:
    """Return the catalog message `text` as HTML. It may quote a student's value, so only backticks are markup."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))
