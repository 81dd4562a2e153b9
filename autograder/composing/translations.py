"""Merge the `in_code` translations of several excerpts."""

from collections.abc import Sequence

from autograder.composing.excerpt import Excerpt
from autograder.composing.identifiers import Renamer
from autograder.composing.rewriting import ComposedCell
from autograder.course.lesson import is_translatable

FORMAT_STRING_START, FORMAT_STRING_END = 'f"""', ' """'


def merge_translations(
    excerpts: Sequence[Excerpt], renamers: Sequence[Renamer], cells: Sequence[list[ComposedCell]], language: str
) -> tuple[dict[str, str], list[str]]:
    """Return the translations into `language` that the `cells` of each excerpt use, and the texts left untranslated.

    A translation applies to the whole master. So it is left out if another lesson has the same string without
    translating it, since there it may be a column name or a label.
    """
    sources = [
        "".join(
            f"{cell.source}\n" for cell in part if cell.cell_type == "code" and {"checks", "test"}.isdisjoint(cell.tags)
        )
        for part in cells
    ]
    tables = [
        _select_translations(excerpt.lesson.source_translations.get(language, {}), renamer, source)
        for excerpt, renamer, source in zip(excerpts, renamers, sources, strict=True)
    ]
    translations: dict[str, str] = {}
    for table in tables:
        translations |= {text: translation for text, translation in table.items() if text not in translations}
    conflicting_texts = [
        text
        for text in translations
        if any(f'"{text}"' in source and text not in table for source, table in zip(sources, tables, strict=True))
    ]
    return {text: translations[text] for text in translations if text not in conflicting_texts}, conflicting_texts


def _select_translations(translations: dict[str, str], renamer: Renamer, source: str) -> dict[str, str]:
    """Return those of `translations` that `source` uses, with the new names if they are f-strings."""
    selected = {}
    for text, translation in translations.items():
        if is_translatable(text, source):
            selected[text] = translation
        elif is_translatable(renamed_text := _rename_fields(text, renamer), source):
            selected[renamed_text] = _rename_fields(translation, renamer)
    return selected


def _rename_fields(text: str, renamer: Renamer) -> str:
    start = len(FORMAT_STRING_START)
    return renamer.rename_fragment(FORMAT_STRING_START + text + FORMAT_STRING_END, start, start + len(text))
