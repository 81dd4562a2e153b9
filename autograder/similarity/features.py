"""Extract features from a student's code and prose that survive renaming, reformatting and changed comments."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

# A regular expression tokenizes the code: a parser would reject a cell with a syntax error or a magic, and takes
# thirty times as long.
TOKEN_PATTERN = re.compile(
    r"(?P<comment>\#[^\n]*)"
    r"""|(?P<prefix>\b[rRfF]{1,2}(?=["']))?(?P<string>"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"[^"\n]*+"|'[^'\n]*+')"""
    r"|(?P<name>[^\W\d]\w*+)|(?P<end>[\n;])|\\\n|(?P<other>\d[\d.]*+|==|\S)"
)
IMPORT_PATTERN = re.compile(r"^[ \t]*(?:from|import) [^\n]*", re.MULTILINE)
KEYWORD_ARGUMENT_SUFFIX = re.compile(r" *+=(?!=)")
IDENTIFIER_PATTERN = re.compile(r"[^\W\d]\w*+")
WORD_PATTERN = re.compile(r"\w+")
# A quoted column label, or a model formula.
LABEL_PATTERN = re.compile(r"""[\[{,] *+["'](\w++)["'] *+[\]:]|["'](\w++ *+~[^"'\n]*+)""")
SUBSCRIPT_PATTERN = re.compile(r"""(?<=[\w)\]]) \[ "(\w+)" \]""")  # `table["x"]`, which equals `table.x`.
PYTHON_NAMES = {*keyword.kwlist, *dir(builtins)}
# A copier changes these statements as easily as a comment.
IGNORED_STATEMENT_PREFIXES = ("print ", "display ", "import ", "from ", '"')
MAX_STATEMENT_LINE_COUNT = 30  # A statement with an unclosed bracket ends after this many lines.
NGRAM_WORD_COUNT = 3
PLACEHOLDER_TOKENS = ". . ."  # The ellipsis of a statement that the student has not filled in.
INVISIBLE_PATTERN = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")  # Soft hyphens and zero-width characters.
WILDCARD = "_"  # Replaces each name or label that the student chose.


class Feature(NamedTuple):
    """A normalized statement with its line indexes, or a normalized n-gram with its character indexes."""

    text: str
    span: range


def normalize_unicode(text: str) -> str:
    """Return `text` in NFKC, without invisible characters. Its line breaks are unchanged."""
    return text if text.isascii() else unicodedata.normalize("NFKC", INVISIBLE_PATTERN.sub("", text))


def extract_statements(source: str, starter_names: Collection[str]) -> Iterator[Feature]:
    """Yield each statement of `source`, with WILDCARD for every name that is not Python's or in `starter_names`.

    >>> list(extract_statements("a = t['x'].sum(skipna=b,)  # mine", {"t"}))
    [Feature(text='_ = t . _ . sum skipna = _', span=range(0, 1))]
    """
    source = normalize_unicode(source)
    imported_names = set(re.findall(r"\w+", " ".join(IMPORT_PATTERN.findall(source))))
    label_text = " ".join(" ".join(groups) for groups in LABEL_PATTERN.findall(source))
    student_labels = set(IDENTIFIER_PATTERN.findall(label_text)).difference(starter_names)
    tokens: list[str] = []
    bracket_depth = first_line_index = line_index = 0
    for match in TOKEN_PATTERN.finditer(f"{source}\n"):
        token, token_type = match[0], match.lastgroup
        if token_type == "end" and (bracket_depth <= 0 or line_index - first_line_index > MAX_STATEMENT_LINE_COUNT):
            statement = SUBSCRIPT_PATTERN.sub(r" . \1", " ".join(tokens)) if tokens else ""
            if (
                statement
                and not statement.startswith(IGNORED_STATEMENT_PREFIXES)
                and PLACEHOLDER_TOKENS not in statement
            ):
                yield Feature(statement, range(first_line_index, line_index + 1))
            tokens, bracket_depth = [], 0
        elif token_type in ("name", "string", "other"):
            if not tokens:
                first_line_index = line_index
            if token_type == "string":
                token = _normalize_string(match["string"], starter_names)
            elif token_type == "name":
                is_keyword_argument = bracket_depth > 0 and KEYWORD_ARGUMENT_SUFFIX.match(source, match.end())
                is_library_name = (is_keyword_argument or tokens[-1:] == ["."]) and token not in student_labels
                if not (is_library_name or token in PYTHON_NAMES or token in starter_names or token in imported_names):
                    token = WILDCARD
            elif token in "([{":
                bracket_depth += 1
            elif token in ")]}":
                bracket_depth -= 1
                if tokens[-1:] == [","]:
                    tokens.pop()
            if token not in "()":  # A copier easily adds parentheses.
                tokens.append(token)
        line_index += match[0].count("\n")


def _normalize_string(literal: str, starter_names: Collection[str]) -> str:
    masked = IDENTIFIER_PATTERN.sub(lambda word: word[0] if word[0] in starter_names else WILDCARD, literal)
    return '"' + re.sub(r"[\s\"']", "", masked) + '"'


def extract_ngrams(text: str) -> Iterator[Feature]:
    """Yield each sequence of NGRAM_WORD_COUNT words in `text`, as `_normalize_word` returns them."""
    # Normalization changes lengths and word boundaries, so a word has the span of the text between two spaces.
    words, spans = [], []
    for chunk in re.finditer(r"\S+", text):
        for word in WORD_PATTERN.findall(normalize_unicode(chunk[0])):
            words.append(_normalize_word(word))
            spans.append(chunk.span())
    for start in range(len(words) - NGRAM_WORD_COUNT + 1):
        end = start + NGRAM_WORD_COUNT
        yield Feature(" ".join(words[start:end]), range(spans[start][0], spans[end - 1][1]))


def _normalize_word(word: str) -> str:
    """Return `word` in lower case. A Korean word keeps two syllables, which removes its particle or ending."""
    word = word.casefold()
    return word[:2] if "가" <= word[0] <= "힣" else word
