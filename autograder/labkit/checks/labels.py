"""Normalize labels and text answers, so that two spellings of one name compare equal."""

import re
import unicodedata
from functools import lru_cache

Tokens = tuple[str, ...]

TOKEN_PATTERN = re.compile(r"[^\W_]+(?:\.[^\W_]+)*|\*\*|[^\s_]")  # A word or number, or one operator or bracket.
# A formula's name for a dummy variable: `group[T.level]`, or `C(group, ...)[T.level]`.
DUMMY_PATTERN = re.compile(r"(?:\bC\((\w+)(?:,[^\[\]]*)?\))?\[T\.([^\[\]]*)\]")
SYNONYMS = {"intercept": "const", "constant": "const"}
PRODUCT_SIGNS = (":", "*", "×")
OPENING_BRACKETS, CLOSING_BRACKETS = ("(", "["), (")", "]")


@lru_cache(4096, typed=True)
def normalize_label(label: object) -> tuple[Tokens, ...]:
    """Return a canonical form of `label`, without letter case and word separators.

    Only the factors of an interaction term are sorted. All other words and operators keep their order.

    >>> normalize_label("b:a") == normalize_label("A * B") == normalize_label("a_x_b")
    True
    >>> normalize_label("C(smoking)[T.former]") == normalize_label("smoking_former")
    True
    >>> normalize_label("y ~ x") == normalize_label("x ~ y")
    False
    """
    text = unicodedata.normalize("NFKC", str(label))
    text = DUMMY_PATTERN.sub(r"\1_\2", text).casefold()
    tokens = tuple(SYNONYMS.get(token, token) for token in TOKEN_PATTERN.findall(text))
    return tuple(sorted(map(_strip_separators, _split_factors(tokens))))


def _split_factors(tokens: Tokens) -> list[Tokens]:
    """Return the factors of `tokens` if they are a product of named factors, else `tokens` as one factor."""
    factors: list[Tokens] = [()]
    depth = 0
    for index, token in enumerate(tokens):
        if depth == 0 and (token in PRODUCT_SIGNS or _is_letter_product_sign(tokens, index)):
            factors.append(())
            continue
        if token in OPENING_BRACKETS:
            depth += 1
        elif token in CLOSING_BRACKETS:
            depth -= 1
        elif depth == 0 and not _is_word(token):
            return [tokens]  # A formula or an expression, in which `a * b` is not even the same as `a:b`.
        factors[-1] += (token,)
    are_named = all(factor and not factor[0][0].isdigit() for factor in factors)
    return factors if are_named else [tokens]


def _is_letter_product_sign(tokens: Tokens, index: int) -> bool:
    """Return True if the token at `index` is an "x" between two operands, as in "TV x Radio"."""
    if tokens[index] != "x" or not 0 < index < len(tokens) - 1:
        return False
    previous_token, next_token = tokens[index - 1], tokens[index + 1]
    return (_is_word(previous_token) or previous_token in CLOSING_BRACKETS) and _is_word(next_token)


def _strip_separators(tokens: Tokens) -> Tokens:
    """Return only the words of "skewness (held out)" or "log-likelihood". An expression keeps every token."""
    words = tuple(filter(_is_word, tokens))
    punctuation = set(tokens).difference(words)
    is_hyphenated = punctuation == {"-"} and tokens[::2] == words and not any(word[0].isdigit() for word in words)
    return words if is_hyphenated or punctuation <= {"(", ")"} else tokens


def _is_word(token: str) -> bool:
    return token[0].isalnum()
