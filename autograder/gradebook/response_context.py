"""Find what a manual grader reads beside a free response: its prompt and the notebook's figures."""

from collections.abc import Sequence
from typing import NamedTuple

from autograder.gradebook.student_grade import StudentGrade
from autograder.labkit.notebook.reader import NotebookCell
from autograder.labkit.notebook.structure import NotebookStructure, format_free_response_marker
from autograder.store.lesson_snapshot import LessonSnapshot, QuestionSnapshot
from autograder.store.repository import ResultStore


class ResponseFigures(NamedTuple):
    """The figures that a notebook has saved, as `data:` URLs."""

    question_figures: list[str]  # Those that the student's code drew under the question.
    other_figures: list[str]


def find_prompt(store: ResultStore, question: QuestionSnapshot, grades: Sequence[StudentGrade]) -> str:
    """Return the prompt of `question`. Format 1 stored none, so it may be read from the first notebook that has it."""
    if question.prompt:
        return question.prompt
    marker = format_free_response_marker(question.free_response_name)
    for grade in grades:
        for cell in store.load_cells(grade.submission):
            if marker in cell.source:
                # The prompt is between the marker and the end of the preceding HTML comment.
                return cell.source.partition(marker)[0].rpartition("-->")[2]
    return ""


def find_figures(
    cells: Sequence[NotebookCell], lesson: LessonSnapshot, question: QuestionSnapshot | None
) -> ResponseFigures:
    """Return the images of the code cells in `cells`, partitioned by whether they answer `question`."""
    figures = ResponseFigures([], [])
    for cell, prompt in zip(cells, NotebookStructure(cells).enclosing_prompts, strict=True):
        if not cell.code:
            continue
        is_under_question = question and prompt and question.free_response_name in prompt.answer_names
        is_response = is_under_question and lesson.is_student_authored(cell)
        (figures.question_figures if is_response else figures.other_figures).extend(cell.images)
    return figures
