"""Find and rename the variables in code and in Markdown.

The scan is lexical, because it must also handle magics, prompt blocks and the fragments that Markdown quotes.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

TOKEN_PATTERN = re.compile(
    r"""(?P<delimiter>(?:\"\"\"|''');?[ \t]*\#+[ \t]*(?:BEGIN|END)[ ]PROMPT)
    |(?P<comment>\#[^\n]*)
    |(?P<prefix>[rRbBfFuU]{0,2})(?P<string>
        \"\"\"(?:\\.|[^\\])*?\"\"\"|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*')
    |(?P<attribute>(?<!\.\.)\.[^\W\d]\w*)
    |(?P<module>^[ \t]*from[ ][\w.]+)
    |(?P<word>\w+)
    |(?P<opening>[(\[{])
    |(?P<closing>[)\]}])""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# An f-string's replacement field, without its conversion and a plain format specification.
FIELD_PATTERN = re.compile(r"\{\{|\{((?:[^{}]|\{[^{}]*\})*?)(?:![rsa])?(?::[^{}\[\]()]*)?\}")
KEYWORD_SUFFIX_PATTERN = re.compile(r"\s*=(?!=)")
LAMBDA_PREFIX_PATTERN = re.compile(r"\blambda\b[^:]*$")
CALLEE_PATTERN = re.compile(r"(?:def +)?[\w.]*$")
CODE_SPAN_PATTERN = re.compile(r"(`+)(?:python\n)?(.+?)\1", re.DOTALL)


class Identifier(NamedTuple):
    """A `name` that starts at the offset `start` of some code."""

    name: str
    start: int
    callee: str | None = None  # For a keyword argument, the name of the function that is called.


class Edit(NamedTuple):
    """Replace the characters from `start` up to `end` by `text`."""

    start: int
    end: int
    text: str


def iter_identifiers(code: str, offset: int = 0) -> Iterator[Identifier]:
    """Yield the names in `code` and in its f-strings, without attributes. `offset` is added to their positions.

    >>> [identifier.name for identifier in iter_identifiers('fit.b + g("c", f"{d:.2f}")  # e')]
    ['fit', 'g', 'd']
    """
    callees: list[str] = []  # For each open bracket, the text before it.
    for token in TOKEN_PATTERN.finditer(code):
        line_prefix = code[code.rfind("\n", 0, token.start()) + 1 : token.start()]
        if token["opening"]:
            callees.append(CALLEE_PATTERN.findall(line_prefix)[0])
        elif token["closing"]:
            del callees[-1:]
        elif token["string"] and "f" in token["prefix"].lower():
            for match in FIELD_PATTERN.finditer(token["string"]):
                yield from iter_identifiers(match[1] or "", offset + token.start("string") + match.start(1))
        elif token["word"] and token["word"].isidentifier():
            is_keyword = (
                callees
                and KEYWORD_SUFFIX_PATTERN.match(code, token.end())
                and not callees[-1].startswith("def ")
                and not LAMBDA_PREFIX_PATTERN.search(line_prefix)
            )
            yield Identifier(token["word"], offset + token.start(), callees[-1] if is_keyword else None)


def find_code_names(code: str) -> set[str]:
    """Return the names in `code` that may be variables."""
    return {identifier.name for identifier in iter_identifiers(code) if identifier.callee is None}


def find_text_names(text: str) -> set[str]:
    """Return the names in the code spans of the Markdown `text` that may be variables."""
    return {name for span in CODE_SPAN_PATTERN.finditer(text) for name in find_code_names(span[2])}


def apply_edits(text: str, edits: list[Edit]) -> str:
    """Return `text` after `edits`, which must not overlap."""
    for edit in sorted(edits, reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def compile_path_pattern(name: str) -> re.Pattern[str]:
    """Return a pattern for a use of the file or directory `name`: in a string or a code span, or in an import."""
    if name.endswith(".py"):
        stem = re.escape(name.removesuffix(".py"))
        return re.compile(rf"(?<![\w.-]){stem}(?=\.py\b)|(?<=import ){stem}\b|(?<=from ){stem}\b")
    if "." in name:
        return re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w-])")
    name = re.escape(name)
    return re.compile(rf"""(?<![\w.-]){name}(?=/)|(?<=[(/]["']){name}(?=["'])|(?<=/){name}(?=["'`])""")


@dataclass
class Renamer:
    """Gives the variables and data files of one lesson their new names."""

    variables: Mapping[str, str] = field(default_factory=dict)
    paths: Mapping[str, str] = field(default_factory=dict)  # Of the files and directories at the top level.
    function_names: frozenset[str] = frozenset()  # The lesson's own, whose parameters are renamed with the variables.

    def get_name(self, name: str) -> str:
        """Return the new name of the variable or answer `name`."""
        return self.variables.get(name, name)

    def rename_code(self, code: str) -> str:
        """Return `code` with the new names."""
        return self.rename_fragment(code, 0, len(code))

    def rename_fragment(self, code: str, start: int, end: int) -> str:
        """Return `code[start:end]` with the new names. The rest of `code` tells whether it is inside a string."""
        edits = [
            Edit(position - start, position - start + len(name), self.variables[name])
            for name, position, callee in iter_identifiers(code)
            if name in self.variables
            and start <= position <= end - len(name)
            and (callee is None or callee in self.function_names)
        ]
        return self._rename_paths(apply_edits(code[start:end], edits))

    def rename_text(self, text: str) -> str:
        """Return the Markdown `text` with the new names in its code spans."""
        edits = [Edit(*span.span(2), self.rename_code(span[2])) for span in CODE_SPAN_PATTERN.finditer(text)]
        return self._rename_paths(apply_edits(text, edits))

    def _rename_paths(self, text: str) -> str:
        for name, new_name in self.paths.items():
            if name.endswith(".py"):  # The code still refers to the module by its old name.
                stem, new_name = name.removesuffix(".py"), new_name.removesuffix(".py")
                text = re.sub(rf"\bimport {re.escape(stem)}\b(?! as )", f"import {new_name} as {stem}", text)
            text = compile_path_pattern(name).sub(new_name, text)
        return text
