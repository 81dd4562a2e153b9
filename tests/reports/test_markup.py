from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.reports.markup import ALLOWED_MATHML_ATTRIBUTES, ALLOWED_MATHML_TAGS, render_prose
from autograder.reports.page_paths import sanitize_file_name

FRAGMENTS = (
    *("$", "$$", "{", "}", "\n\n", " ", "x", "_", "^", "&", '"', "`", "\\", "\\\\", "&#x3C;b&#x3E;", "&lt;i&gt;"),
    *(r"\text{", r"\href{javascript:go()}", r"\frac", r"\left(", r"\color{", r"\style{", r"\begin{align}"),
    *(r"\end{align}", "<script>", "</math>", "<img src=x onerror=go()>", "![a](http://example.edu/a.png)"),
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join), st.sampled_from(["", "$", "$$"]))
def test_rendered_html_has_only_allowed_tags_and_attributes(text, fence):
    class AllowlistChecker(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag in ALLOWED_MATHML_TAGS | {"mrow", "p", "code", "pre", "br", "em", "strong", "hr"}
            assert {name for name, _ in attributes} <= ALLOWED_MATHML_ATTRIBUTES | {"class"}

    AllowlistChecker().feed(render_prose(fence + text + fence))


@pytest.mark.parametrize(
    ("text", "expected_html"),
    [
        (r"$\frac{a}{b}$", "<mfrac>"),
        (r"$\text{<b>}$", "<mtext>&lt;b&gt;</mtext>"),
        (r"$\frac{a$", r"<code>$\frac{a$</code>"),
        (r"$\nonsense x$", r"<code>$\nonsense x$</code>"),
        (r"$\def\a{\a\a}\a$", r"<code>$\def\a{\a\a}\a$</code>"),
        ("It costs $5 or $6.", "It costs $5 or $6."),
        ("[note]: mine", "[note]: mine"),
    ],
)
def test_formula_renders_as_mathml_or_escaped_source(text, expected_html):
    assert expected_html in render_prose(text)


def test_sanitized_file_names_are_safe_short_and_distinct():
    students = ["", ".", "..", "../up", "a/b", "a\\b", "a_b", "CON", "nul.x", "a.", "a ", "가" * 300, "가" * 301, "a#b"]
    names = [sanitize_file_name(student) for student in students]
    assert len(set(names)) == len(students)
    for name in names:
        assert not set(name) & set('/\\:*?"<>|# ') and not name.startswith(".") and len(name.encode()) < 240
        assert name.partition(".")[0].lower() not in ("con", "nul")
