"""Find the lessons and questions that arguments such as `05:q2,q5` select."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.composing.outline import Outline, read_outline
from autograder.course.discovery import Course, find_id, match_ids
from autograder.errors import ReglabError

RANGE_PATTERN = re.compile(r"q?(\d+)(?:-q?(\d+))?", re.IGNORECASE | re.ASCII)


@dataclass
class QuestionBank:
    """The lessons of several `courses`. An id is looked up in the first course that has a match."""

    courses: Sequence[Course]
    _outlines_by_id: dict[str, Outline] = field(default_factory=dict)

    def get_outline(self, id_prefix: str) -> Outline:
        """Return the outline of the lesson that `id_prefix` selects. Raises ReglabError."""
        courses_by_id = {assignment_id: course for course in reversed(self.courses) for assignment_id in course.ids}
        matching_ids = (course.ids for course in self.courses if match_ids(id_prefix, course.ids))
        all_ids = sorted(courses_by_id)
        assignment_id = find_id(id_prefix, all_ids if id_prefix in courses_by_id else next(matching_ids, all_ids))
        if assignment_id not in self._outlines_by_id:
            self._outlines_by_id[assignment_id] = read_outline(courses_by_id[assignment_id].get_lesson(assignment_id))
        return self._outlines_by_id[assignment_id]

    def select_questions(self, selectors: Sequence[str]) -> dict[Outline, set[int]]:
        """Return the question numbers that `selectors` name, by lesson in order of first mention."""
        numbers_by_outline: dict[Outline, set[int]] = {}
        for selector in selectors:
            id_prefix, separator, ranges = selector.partition(":")
            if not id_prefix:
                raise ReglabError(f"{selector!r} must begin with a lesson's id, as in 05:q2,q5.")
            outline = self.get_outline(id_prefix)
            numbers = numbers_by_outline.setdefault(outline, set())
            for text in ranges.split(",") if separator else [f"1-{len(outline.lesson.questions)}"]:
                numbers.update(_parse_range(text, selector, outline))
        return numbers_by_outline


def _parse_range(text: str, selector: str, outline: Outline) -> range:
    """Return the question numbers of `text`, which is one comma-separated item of `selector`."""
    match = RANGE_PATTERN.fullmatch(text.strip())
    if not match or int(match[1]) > int(match[2] or match[1]):
        raise ReglabError(f"In {selector!r}, {text!r} must be a question such as q2, or a range such as q1-q4.")
    first_number, last_number = int(match[1]), int(match[2] or match[1])
    question_count = len(outline.lesson.questions)
    if first_number < 1 or last_number > question_count:
        raise ReglabError(f"{outline.lesson.id} has the questions q1 to q{question_count}, and not {text}.")
    return range(first_number, last_number + 1)
