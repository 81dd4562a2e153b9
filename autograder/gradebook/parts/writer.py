"""Create the directory of one part.

Lessons and submissions are constructed from named fields, and not copied from the results directory. So a field that
is added to them later is not in a part until it is listed here.
"""

import re
import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.collect.display_id import DisplayId
from autograder.collect.submitted_file import IdentityHints
from autograder.fileio import write_atomically
from autograder.gradebook.free_responses import ListedResponse
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks_csv import MarksCsv
from autograder.gradebook.marks_csv_update import compute_update
from autograder.gradebook.parts.images import strip_image_metadata
from autograder.gradebook.response_context import find_figures, find_prompt
from autograder.gradebook.response_ids import get_response_id
from autograder.gradebook.targets import ResolvedTarget
from autograder.labkit.notebook.free_response import FreeResponse
from autograder.labkit.notebook.reader import ATTACHMENT_PATTERN, NotebookCell, compute_checksum
from autograder.labkit.notebook.structure import format_free_response_marker
from autograder.store.connection import open_store
from autograder.store.lesson_snapshot import LessonSnapshot, QuestionSnapshot
from autograder.store.part_records import AssignedResponse, PartRecord, format_part_name
from autograder.store.repository import ResultStore
from autograder.store.submissions import Attribution, FileProvenance, SubmissionContent, SubmissionRecord

RANDOM_ID_BYTES = 16
INSTRUCTIONS = """\
This directory holds written answers for you to grade, without the students' names.

Grade them in either way:

- In the browser. Install the same version of reglab as your instructor, and run: reglab mark THIS_DIRECTORY
- In a spreadsheet. Fill in `points` and `comment` in marks.csv, and save it as CSV.
  questions.txt has the prompts and rubrics. Figures are shown only in the browser.

Then send back this whole directory, or a zip of it. To correct a grade, change it here and send the directory again.
"""


def write_part(
    store: ResultStore, gradebook: Gradebook, responses: Sequence[ListedResponse], number: int, directory: Path
) -> PartRecord:
    """Create the part `number` with `responses` in the new `directory`. The caller saves the returned record."""
    lessons = _create_lessons(store, gradebook, responses)
    questions = [(lesson.id, question) for lesson in lessons for question in lesson.questions]
    rubrics = [gradebook.get_rubric(assignment_id, question) for assignment_id, question in questions]
    part_id = secrets.token_hex(RANDOM_ID_BYTES)
    part = PartRecord(part_id, number, format_part_name(number), {}, rubrics, len(gradebook.rubric_changes))
    with open_store(directory) as part_store:
        part_store.settings.part_id = part.part_id
        # With its question's `source_text`, a rubric is not loaded from the lesson again.
        # A question without stored options gets none, so that its first item sets the mode in the part too.
        options = [
            replace(rubric.options, source_text=question.rubric)
            for rubric, (assignment_id, question) in zip(rubrics, questions, strict=True)
            if (assignment_id, question.free_response_name) in gradebook.rubric_options
        ]
        part_store.settings.set_rubric([item for rubric in rubrics for item in rubric.items], options)
        for lesson in lessons:
            part_store.save_lesson(lesson)
        for response in responses:
            grade, question, response_id = response
            submission, cells = _create_submission(store, gradebook.lessons[grade.assignment_id], response)
            part_store.save_submission(submission, cells)
            target = gradebook.get_entry(ResolvedTarget(grade.assignment_id, question.name, response_id)).target
            part.responses[get_response_id(submission, question)] = AssignedResponse(
                target, question.free_response_name
            )
        part_store.commit()
        part_grades = Gradebook.from_store(part_store).compute_grades()
        MarksCsv(part_store.paths).write_update(compute_update([], {}, {}, part_grades))
    write_atomically(directory / "README.txt", INSTRUCTIONS)
    write_atomically(directory / "questions.txt", _format_questions(lessons, part))
    return part


def _create_lessons(
    store: ResultStore, gradebook: Gradebook, responses: Sequence[ListedResponse]
) -> list[LessonSnapshot]:
    """Return the lessons of `responses`, with only the questions that those answer."""
    question_keys = {(response.grade.assignment_id, response.question.name) for response in responses}
    lessons = []
    for lesson in gradebook.lessons.values():
        grades = [response.grade for response in responses if response.grade.assignment_id == lesson.id]
        questions = [
            _create_question(question, find_prompt(store, question, grades))
            for question in lesson.questions
            if (lesson.id, question.name) in question_keys
        ]
        if questions:
            lessons.append(
                LessonSnapshot(
                    id=lesson.id,
                    fingerprint="",
                    is_bundled=False,
                    title=lesson.title,
                    language=lesson.language,
                    questions=questions,
                    mistakes={},
                    options={},
                    starter_cells=[],
                )
            )
    return lessons


def _create_question(question: QuestionSnapshot, prompt: str) -> QuestionSnapshot:
    return QuestionSnapshot(
        name=question.name,
        title=question.title,
        points=question.points,
        answer_names=[],
        hint={},
        free_response_name=question.free_response_name,
        rubric=question.rubric,
        prompt=prompt,
        has_figure=question.has_figure,
    )


def _create_submission(
    store: ResultStore, lesson: LessonSnapshot, response: ListedResponse
) -> tuple[SubmissionRecord, list[NotebookCell]]:
    """Return a submission that contains only `response`, and its cells, which contain only the images.

    Its author is a random id. The response id in the results directory is a hash of the student's name and id, which
    anyone with the roster could compute.
    """
    question = response.question
    source_cells = store.load_cells(response.grade.submission, with_images=True)
    free_response, attachments = _copy_response(response.grade.get_free_response(question), source_cells)
    figures = find_figures(source_cells, lesson, question)
    # `find_figures` partitions these cells as it did `source_cells`.
    cells = [
        NotebookCell("code", "other_figures", _strip_images(figures.other_figures)),
        NotebookCell("markdown", f"### Question 1. \n{format_free_response_marker(question.free_response_name)}"),
        NotebookCell("code", "question_figures", _strip_images(figures.question_figures)),
        NotebookCell("markdown", "", attachments),
    ]
    random_id = secrets.token_hex(RANDOM_ID_BYTES)
    submission = SubmissionRecord(
        submission_id=random_id,
        assignment_id=lesson.id,
        hints=IdentityHints(random_id),
        attribution=Attribution(random_id, DisplayId(random_id), DisplayId(random_id)),
        provenance=FileProvenance(file="", path="", parent_directory="", input_digest="", batch=0),
        content=SubmissionContent(digest=random_id, free_responses={question.free_response_name: free_response}),
    )
    return submission, cells


def _strip_images(data_urls: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(strip_image_metadata, data_urls)))


def _copy_response(
    response: FreeResponse | None, cells: Sequence[NotebookCell]
) -> tuple[FreeResponse | None, tuple[str, ...]]:
    """Return `response` and the images of `cells` that are pasted into it, under their checksums without metadata."""
    if response is None:
        return None, ()
    checksums = set(ATTACHMENT_PATTERN.findall(response.full_text))
    images = {
        checksum: stripped_url
        for cell in cells
        if checksums and cell.cell_type != "code"
        for url in cell.images
        if (checksum := compute_checksum(url)) in checksums and (stripped_url := strip_image_metadata(url))
    }

    def update_reference(match: re.Match[str]) -> str:
        return match[0].replace(match[1], compute_checksum(images[match[1]])) if match[1] in images else match[0]

    text, nearby_text = (
        ATTACHMENT_PATTERN.sub(update_reference, text) for text in (response.text, response.nearby_text)
    )
    return FreeResponse(text, nearby_text), tuple(images.values())


def _format_questions(lessons: Sequence[LessonSnapshot], part: PartRecord) -> str:
    """Return the prompts and rubrics of `lessons` as plain text, for a grader who uses marks.csv."""
    paragraphs = []
    for lesson in lessons:
        for question in lesson.questions:
            title = question.title[lesson.language]
            paragraphs += [f"# {lesson.id} {question.name}: {title} (out of {question.points:g})", question.prompt]
            paragraphs += ["## Rubric", question.rubric]
            rubric = part.get_rubric(lesson.id, question.free_response_name)
            item_lines = [f"{item.points:+g} {item.comment}" for item in rubric.items if not item.is_criterion]
            if item_lines:
                paragraphs += ["## Rubric items", "\n".join(item_lines)]
    return "\n\n".join(paragraph.strip() for paragraph in paragraphs) + "\n"
