"""Detect a notebook's assignment and language from its content alone."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.i18n import LocalizedText, translate_message
from autograder.labkit.notebook.original_notebooks import find_checked_names, get_possible_names, is_original_notebook
from autograder.labkit.notebook.reader import NotebookCell

MAX_TARGETS_LENGTH = 300  # Of the names left of an `=`, with their indent.
DEFINITION_PATTERN = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)

# A lesson's evidence is the fraction of its answers that the notebook assigns, plus these weights.
ID_WEIGHT = 0.4  # Its id is in the code, as in the set-up cell.
TITLE_WEIGHT = 0.2  # Its title is in a text cell.
# For a notebook of the original tool, these are multiplied by the fraction of the lesson's questions that it names.
CHECK_WEIGHT = 0.3  # In `grader.check` calls. Names such as "q1" are too common to suffice.
GRADE_ID_WEIGHT = 0.6  # In nbgrader's metadata.
MIN_EVIDENCE = 0.4


@dataclass(frozen=True)
class LessonIdentifiers:
    """The features by which a lesson's notebooks are recognized."""

    id: str
    title: LocalizedText
    answer_names: list[str]  # See `Lesson.variable_names`.
    original_names: list[list[str]] = field(default_factory=list)  # See `Lesson`.


def has_assignment_id(code: str, assignment_id: str) -> bool:
    """Return True if `code` has `assignment_id` as a string, as a set-up cell does."""
    return f'"{assignment_id}"' in code


class _NotebookFeatures:
    """The features of a notebook's `cells` that are evidence of its lesson."""

    def __init__(self, cells: Sequence[NotebookCell]) -> None:
        self._source = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        self._prose = "\n".join(cell.source for cell in cells if cell.cell_type != "code")
        self._assigned_names = _find_assigned_names(self._source)
        self._checked_names = find_checked_names(self._source) if is_original_notebook(cells) else set()
        self._grade_ids = {name for cell in cells if cell.grade_id for name in get_possible_names(cell.grade_id)}

    def has_id(self, assignment_id: str) -> bool:
        return has_assignment_id(self._source, assignment_id)

    def compute_evidence(self, lesson: LessonIdentifiers) -> float:
        assigned_count = len(self._assigned_names.intersection(lesson.answer_names))
        assigned_fraction = assigned_count / len(lesson.answer_names) if lesson.answer_names else 0.0
        has_title = any(title in self._prose for title in lesson.title.values())
        original_evidence = sum(
            CHECK_WEIGHT * (not self._checked_names.isdisjoint(names))
            + GRADE_ID_WEIGHT * (not self._grade_ids.isdisjoint(names))
            for names in lesson.original_names
        ) / max(len(lesson.original_names), 1)
        return assigned_fraction + ID_WEIGHT * self.has_id(lesson.id) + TITLE_WEIGHT * has_title + original_evidence

    def compute_max_evidence_without_id(self) -> float:
        """Return the upper bound of `compute_evidence` for a lesson whose id is not in the code."""
        return 1 + TITLE_WEIGHT + CHECK_WEIGHT * bool(self._checked_names) + GRADE_ID_WEIGHT * bool(self._grade_ids)

    def select_lesson_id(self, lessons: Iterable[LessonIdentifiers]) -> str | None:
        evidence_by_id = {lesson.id: self.compute_evidence(lesson) for lesson in lessons}
        max_evidence = max(evidence_by_id.values(), default=0.0)
        best_ids = [assignment_id for assignment_id, evidence in evidence_by_id.items() if evidence == max_evidence]
        return best_ids[0] if len(best_ids) == 1 and max_evidence >= MIN_EVIDENCE else None


def detect_assignment(lessons: Iterable[LessonIdentifiers], cells: Sequence[NotebookCell]) -> str | None:
    """Return the id of the one of `lessons` with the most evidence in `cells`, or None if that is weak or tied."""
    return _NotebookFeatures(cells).select_lesson_id(lessons)


def detect_assignment_lazily(
    assignment_ids: Sequence[str],
    load_identifiers: Callable[[str], LessonIdentifiers | None],
    cells: Sequence[NotebookCell],
) -> str | None:
    """Return the result of `detect_assignment` for the lessons of `assignment_ids`, loading as few as necessary.

    `load_identifiers` returns None for an invalid lesson. It is called for a lesson whose id is not in the code of
    `cells` only if such a lesson could have the most evidence.
    """
    features = _NotebookFeatures(cells)
    lessons = list(filter(None, map(load_identifiers, filter(features.has_id, assignment_ids))))
    if max(map(features.compute_evidence, lessons), default=0.0) <= features.compute_max_evidence_without_id():
        lessons = list(filter(None, map(load_identifiers, assignment_ids)))
    return features.select_lesson_id(lessons)


def detect_language(answer_key: AnswerKey, cells: Sequence[NotebookCell]) -> str:
    """Return the language with the most question headings and set-up calls in `cells`. Ties go to the key's."""
    text = "\n".join(cell.source for cell in cells)
    titles = [question.title for question in answer_key.questions.values()]

    def rank_language(language: str) -> tuple[int, bool]:
        headings = (
            translate_message(language, "question", number=number, title=title[language])
            for number, title in enumerate(titles, 1)
        )
        has_start_call = f'"{answer_key.assignment_id}", "{language}"' in text
        return sum(heading in text for heading in headings) + has_start_call, language == answer_key.language

    return max(titles[0], key=rank_language)


def _find_assigned_names(source: str) -> set[str]:
    """Return the functions and classes of `source`, which need not parse, and the targets of each line's first `=`."""
    names = set(DEFINITION_PATTERN.findall(source))
    for line in source.split("\n"):
        left_side, equals_sign, right_side = line[:MAX_TARGETS_LENGTH].partition("=")
        if equals_sign and not right_side.startswith("="):
            targets = left_side.partition(":")[0]  # Without a type annotation.
            names.update(map(str.strip, targets.split(",")))
    return names
