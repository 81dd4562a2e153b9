"""List the free responses in the order in which marks.csv and the web app present them for manual grading."""

from collections.abc import Sequence
from typing import NamedTuple

from autograder.gradebook.response_ids import get_response_id
from autograder.gradebook.student_grade import StudentGrade
from autograder.labkit.notebook.reader import ATTACHMENT_PATTERN
from autograder.store.lesson_snapshot import QuestionSnapshot


class ListedResponse(NamedTuple):
    """The response to one question in a student's selected submission."""

    grade: StudentGrade
    question: QuestionSnapshot
    response_id: str

    @property
    def text(self) -> str:
        """The response on one line, with a placeholder for each attachment."""
        response = self.grade.get_free_response(self.question)
        return " ".join(ATTACHMENT_PATTERN.sub(r"(picture \1)", response.full_text).split()) if response else ""


def list_free_responses(grades: Sequence[StudentGrade]) -> list[ListedResponse]:
    """Return the responses of `grades` by question and then by text, so that empty and similar ones are adjacent."""
    responses = [
        ListedResponse(grade, question, get_response_id(grade.submission, question))
        for grade in grades
        for question in grade.questions
        if grade.submission and grade.has_free_response(question)
    ]
    return sorted(responses, key=_get_sort_key)


def _get_sort_key(response: ListedResponse) -> tuple[str, int, str, str]:
    question_number = int(response.question.name.removeprefix("q"))
    return response.grade.assignment_id, question_number, response.text, response.response_id
