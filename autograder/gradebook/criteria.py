"""Read the criteria of a lesson's rubric as rubric items. docs/authoring.md states the rule."""

import re

from autograder.gradebook.student_grade import DECIMAL_DIGITS
from autograder.store.grade_records import RubricItem
from autograder.store.lesson_snapshot import QuestionSnapshot

# An unindented list item: the points, an optional unit, a colon and the text, with any indented continuation lines.
CRITERION_PATTERN = re.compile(
    r"^[-*+] +(?P<points>\+?\d+(?:\.\d+)?) *(?:points?|pts?|점)? *: *(?P<text>\S.*(?:\n[ \t]+\S.*)*)", re.MULTILINE
)


def parse_criteria(assignment_id: str, question: QuestionSnapshot, *, first_item_id: int) -> tuple[RubricItem, ...]:
    """Return an item for each criterion in the rubric of `question`, with consecutive ids from `first_item_id`.

    A list whose points exceed the question's maximum describes alternative levels, and gives no item. A
    translation is used only if it lists the same points in the same order.
    """
    all_points, texts = _parse_list(question.rubric)
    if round(sum(all_points) - question.points, DECIMAL_DIGITS) > 0:
        return ()
    translated_texts = {}
    for language, rubric_text in question.rubric_translations.items():
        language_points, language_texts = _parse_list(rubric_text)
        if language_points == all_points:
            translated_texts[language] = language_texts
    return tuple(
        RubricItem(
            first_item_id + index,
            assignment_id,
            question.free_response_name,
            points,
            texts[index],
            is_criterion=True,
            translations={language: language_texts[index] for language, language_texts in translated_texts.items()},
        )
        for index, points in enumerate(all_points)
        if points
    )


def _parse_list(rubric_text: str) -> tuple[list[float], list[str]]:
    """Return the points and the texts of the criteria in `rubric_text`."""
    matches = list(CRITERION_PATTERN.finditer(rubric_text))
    all_points = [float(match["points"]) for match in matches]
    return all_points, [" ".join(match["text"].split()) for match in matches]
