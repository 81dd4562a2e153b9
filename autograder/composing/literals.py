"""Write values as Python literals that an author can edit."""

import json

INDENT = "    "


def format_literal(value: object, indentation: str | None = None) -> str:
    """Return `value` as code. With an `indentation`, each item of a dict gets a line.

    >>> print(format_literal({"en": ["R²", True]}))
    {"en": ["R²", True]}
    """
    if isinstance(value, str):
        return repr(value) if '"' in value and "'" not in value else json.dumps(value, ensure_ascii=False)
    if isinstance(value, list):
        return f"[{', '.join(map(format_literal, value))}]"
    if not isinstance(value, dict):
        return repr(value)
    item_indentation = None if indentation is None else indentation + INDENT
    items = [f"{format_literal(key)}: {format_literal(item, item_indentation)}" for key, item in value.items()]
    if indentation is None:
        return "{" + ", ".join(items) + "}"
    return "{\n" + "".join(f"{item_indentation}{item},\n" for item in items) + indentation + "}"
