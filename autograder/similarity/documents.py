"""The input of the comparison: what each student wrote, and what the lesson handed out to all of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.similarity.features import extract_ngrams, extract_statements, normalize_unicode
from autograder.store.lesson_snapshot import LessonSnapshot

# An import statement, the targets of an assignment, or a string literal.
STARTER_NAME_PATTERN = re.compile(r"^(?:(?:from|import) .*|[\w, ]+(?= = ))|\"[^\"\n]*\"", re.MULTILINE)


@dataclass(frozen=True)
class ComparisonDocument:
    """The code and the free responses that one student wrote for one assignment."""

    assignment_id: str
    student_id: str
    name: str
    source: str
    prose: str
    path: str  # Of the submitted file. The members of a team have the same.
    earlier_directory: str = ""  # The name of the `--compare-with` directory that the document comes from.


@dataclass(frozen=True)
class StarterContent:
    """The names and features of a lesson's handed-out notebook, which are no evidence of copying."""

    names: set[str]  # Those that no copier can change: the answers', and those that starter cells import, set or quote.
    statements: set[str]
    ngrams: set[str]

    @classmethod
    def from_lesson(cls, lesson: LessonSnapshot, code_lines: Iterable[str], texts: Iterable[str]) -> "StarterContent":
        """Return the starter content of `lesson`. `code_lines` and `texts` are handed out too, in any language."""
        definitions = STARTER_NAME_PATTERN.findall(normalize_unicode("\n".join(lesson.starter_cells)))
        names = {*re.findall(r"\w+", " ".join(definitions)), *map(normalize_unicode, lesson.identifiers.answer_names)}
        sources = [*lesson.starter_cells, *code_lines]
        all_texts = [*texts, *(question.prompt for question in lesson.questions)]
        return cls(
            names=names,
            statements={feature.text for source in sources for feature in extract_statements(source, names)},
            ngrams={feature.text for text in all_texts for feature in extract_ngrams(text)},
        )

    def extract_own_statements(self, document: ComparisonDocument) -> set[str]:
        """Return the normalized statements of `document` that were not handed out."""
        return {feature.text for feature in extract_statements(document.source, self.names)} - self.statements

    def extract_own_ngrams(self, document: ComparisonDocument) -> set[str]:
        """Return the normalized n-grams of `document` that were not handed out."""
        return {feature.text for feature in extract_ngrams(document.prose)} - self.ngrams
