"""Interpret one spreadsheet field: as a column title, a number, an id, or text that must not run as a formula."""

import math
import re
import unicodedata

_UNGROUPED_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_GROUPED_NUMBER = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<separator>[,. '’])\d{3}((?P=separator)\d{3})*((?!(?P=separator))[.,]\d+)?"
)
_AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")  # The comma may separate decimals or thousands.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # Some exports protect an id's leading zeros in this way.
_FORMULA_PREFIXES = tuple("=+-@＝＋－＠")


def normalize_field(text: str) -> str:
    """Return `text` without letter case, spaces, hyphens and underscores, for comparing titles and keywords.

    >>> normalize_field(" Student_ID ") == normalize_field("student id")
    True
    """
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", text).casefold())


def parse_number(text: str) -> float:
    """Parse `text` with a decimal comma or dot. Raises ValueError if it is ambiguous or not a finite number.

    A single dot is always the decimal separator, because that is how `write_sheet` writes it.

    >>> parse_number("1,5"), parse_number("1.125"), parse_number("1.234,5")
    (1.5, 1.125, 1234.5)
    """
    digits = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if _AMBIGUOUS_NUMBER.fullmatch(digits):
        alternatives = f"{digits.replace(',', '.')} or {digits.replace(',', '')}"
        raise ValueError(f"{text!r} is ambiguous: write {alternatives}")
    if not _UNGROUPED_NUMBER.fullmatch(digits) and (grouped := _GROUPED_NUMBER.fullmatch(digits)):
        digits = digits.replace(grouped["separator"], "")
    digits = digits.replace(",", ".")
    # NFKC turns "1²" into "12", so superscripts and fractions are rejected in the original text.
    has_superscript = any(unicodedata.category(character) == "No" for character in text)
    if has_superscript or not _UNGROUPED_NUMBER.fullmatch(digits):
        raise ValueError(f"{text!r} is not a number")
    number = float(digits)
    if not math.isfinite(number):
        raise ValueError(f"{text!r} is not a finite number")
    return number


def normalize_id(text: str) -> str:
    """Return the id `text` without the decimal zero that a program adds when it reads the id as a number.

    >>> normalize_id("1004.0"), normalize_id("1004,0"), normalize_id("1004.5")
    ('1004', '1004', '1004.5')
    """
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def escape_formula(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would run it as a formula, or if it has outer spaces."""
    return f"'{text}" if _needs_escaping(text) else text


def unescape_formula(field: str) -> str:
    """Return the text that the saved `field` represents. This is the inverse of `escape_formula`."""
    if field.startswith("'") and (_needs_escaping(field[1:]) or field.startswith(("'+", "'-"))):
        return field[1:]
    text_formula = _TEXT_FORMULA.fullmatch(field)
    return text_formula[1] if text_formula else field.strip()


def _needs_escaping(text: str) -> bool:
    unescaped = text.lstrip("'")
    is_number_or_dash = text == "-" or _UNGROUPED_NUMBER.fullmatch(text.removesuffix("%"))
    is_formula = unescaped.startswith(_FORMULA_PREFIXES) and not is_number_or_dash
    return is_formula or unescaped != unescaped.strip()
