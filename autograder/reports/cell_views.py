"""Select the cells that a feedback page shows under each question, and highlight their faulty lines."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from autograder.labkit.notebook.reader import ATTACHMENT_PATTERN, NotebookCell, compute_checksum
from autograder.labkit.notebook.structure import NotebookStructure
from autograder.store.lesson_snapshot import LessonSnapshot
from autograder.store.submissions import SubmissionRecord

MAX_DISPLAYED_SOURCE_LENGTH = 10_000


@dataclass(frozen=True)
class CellView:
    """A cell on the feedback page. A starter cell has only `images`."""

    source: str
    source_html: Markup  # With the faulty lines highlighted.
    output: str
    images: Sequence[Markup]


def build_cell_views(
    lesson: LessonSnapshot, submission: SubmissionRecord, cells: Sequence[NotebookCell], language: str
) -> dict[str, list[CellView]]:
    """Return the student-authored cells and the saved figures in `cells`, by question name.

    Cells above the first question are under "". `language` is that of the notebook's headings.
    """
    responses = submission.content.free_responses.values()
    # The page shows these images inside the free responses that refer to them.
    attachment_checksums = ATTACHMENT_PATTERN.findall(
        " ".join(response.full_text for response in responses if response)
    )
    faulty_line_numbers = _group_faulty_lines(submission)
    questions_by_title = {
        question.title[language]: question.name for question in lesson.questions if language in question.title
    }
    question_names = NotebookStructure(cells).match_questions_by_title(questions_by_title)
    views = defaultdict(list)
    for cell_number, (cell, question_name) in enumerate(zip(cells, question_names, strict=True), 1):
        # The notebook reader has validated each URL as base64, and escaping them would take most of the time.
        images = [Markup(url) for url in cell.images if cell.code or compute_checksum(url) not in attachment_checksums]
        if lesson.is_student_authored(cell):
            source = cell.source[:MAX_DISPLAYED_SOURCE_LENGTH].rstrip()
            source_html = _highlight_lines(cell.source, faulty_line_numbers.get(cell_number, ()))
            views[question_name].append(CellView(source, source_html, cell.output, images))
        elif images:
            views[question_name].append(CellView("", Markup(), "", images))
    return views


def _group_faulty_lines(submission: SubmissionRecord) -> dict[int, set[int]]:
    """Return the numbers of the faulty lines in `submission`, by cell number."""
    result = submission.outcome.result
    line_numbers = defaultdict(set)
    for answer in result.answers if result else ():
        for line in answer.faulty_lines:
            line_numbers[line.cell_number].add(line.line_number)
    return line_numbers


def _highlight_lines(source: str, line_numbers: Collection[int]) -> Markup:
    if len(source) > MAX_DISPLAYED_SOURCE_LENGTH:
        source = source[:MAX_DISPLAYED_SOURCE_LENGTH] + "…"
    return Markup("\n").join(
        Markup("<mark>{}</mark>").format(line) if line_number in line_numbers else line
        for line_number, line in enumerate(source.rstrip().split("\n"), 1)
    )
