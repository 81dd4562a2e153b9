"""Turn the cells of an excerpt into cells of the composed master."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from autograder.composing.declarations import DeclarationChanges, rewrite_declarations
from autograder.composing.excerpt import Excerpt
from autograder.composing.outline import SourceCell
from autograder.course.cell_tags import get_tags
from autograder.course.conditions import CONDITION_TAG_PREFIX
from autograder.course.lesson import Attachments
from autograder.course.parser import split_translations
from autograder.labkit.i18n import LocalizedText


@dataclass(frozen=True)
class ComposedCell:
    """A cell of the composed master."""

    cell_type: str
    source: str
    tags: list[str] = field(default_factory=list)
    attachments: Attachments = field(default_factory=dict)


def join_translations(text: LocalizedText, languages: Sequence[str]) -> str:
    """Return the source of a Markdown cell that has `text` in `languages`."""
    first_language, *other_languages = languages
    return "\n".join(
        [text[first_language], *(f"<!-- {language} -->\n{text[language]}" for language in other_languages)]
    )


def rewrite_cells(excerpt: Excerpt, changes: DeclarationChanges, seeding_code: str) -> Iterator[ComposedCell]:
    """Yield the cells of `excerpt` with `changes`. `seeding_code` is put before the code of each student's cell."""
    for cell in excerpt.cells:
        tags = [tag for tag in get_tags(cell.master_cell) if not tag.startswith(CONDITION_TAG_PREFIX)]
        if cell.is_markdown:
            source = _rewrite_markdown(excerpt, cell, changes)
        elif cell.role in ("checks", "test") and cell.question:
            source = rewrite_declarations(excerpt, cell, cell.question, changes)
        else:
            source = excerpt.get_source(cell)
            if seeding_code and not source.startswith("%%"):  # A cell magic must stay on the first line.
                source = f"{seeding_code}\n{source}"
            source = changes.renamer.rename_code(source)
        if source:
            yield ComposedCell(cell.master_cell.cell_type, source, tags, cell.master_cell.attachments)


def _rewrite_markdown(excerpt: Excerpt, cell: SourceCell, changes: DeclarationChanges) -> str:
    """Return the new source of `cell`, or "" if its conditions leave no text in some language."""
    texts = {}
    for language, text in split_translations(excerpt.lesson, cell.source).items():
        filtered_text = excerpt.filter_text(text, cell)
        if filtered_text != text:
            filtered_text = re.sub(r"\n{3,}", "\n\n", filtered_text)
        texts[language] = changes.renamer.rename_text(filtered_text).strip()
    return join_translations(texts, changes.languages) if all(map(texts.get, changes.languages)) else ""
