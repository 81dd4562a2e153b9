"""Lay out a lesson as the master notebook that Otter Assign takes, with raw cells that delimit its blocks.

Released notebooks are recognized by the cell ids that are set here, so the ids must not change.
"""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from autograder.build.notebook_json import CellJson, Notebook, create_cell
from autograder.course.lesson import Answer, Block, Lesson, Question
from autograder.course.markers import remove_private_lines
from autograder.course.prompt_rendering import ExamForms, render_data_notice, render_markdown
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.i18n import select_data_variant, translate_message
from autograder.labkit.notebook.structure import format_question_count_marker

ASSIGNMENT_CONFIG = """# ASSIGNMENT CONFIG
init_cell: false
export_cell: false
generate: false
suppress_no_tests_warning: true
tests:
  files: true
  ok_format: false"""
TEST_CASE_TEMPLATE = '''""" # BEGIN TEST CONFIG
points: {points}
hidden: {hidden}
""" # END TEST CONFIG
def test_{function}_{name}{suffix}(env):
    from labkit import {function}
    {function}(env, "{name}"{options})'''
# Otter Assign adds no check cell to a question that has neither a solution cell nor a public test case.
PLACEHOLDER_TEST_CASE = '''""" # BEGIN TEST CONFIG
points: 0
""" # END TEST CONFIG
def test_all_tests_are_hidden(env):
    pass'''
SETUP_CELL_TEMPLATE_PATH = Path(__file__).with_name("setup_cell.txt")
POINT_DECIMALS = 10  # Removes the floating-point error from a difference of points.
NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
RESPONSE_ID_PREFIX = "answer-"  # With a question's name, the id of the cell for the student's free response.
MODEL_ANSWER_ID_PREFIX = "model-"
MARKER_ID_PREFIX = "marker-"  # Of the delimiters and test cases, which only Otter Assign reads.
SETUP_CELL_ID = "set-up"
PROGRESS_CELL_ID = "progress"
EXPORT_CELL_ID = "hand-in"

ExpectedValues = Mapping[str, NormalizedValue]


def build_otter_master(
    lesson: Lesson,
    language: str,
    expected_values: ExpectedValues,
    *,
    is_real: bool = False,
    exam_forms: ExamForms = None,
) -> Notebook:
    """Return the whole lesson in `language`.

    The prompts state the shapes of `expected_values`, and the notice says whether the data are real or synthetic.
    With `exam_forms` it is the exam edition, whose prompts state those instead.
    """
    return _create_master(_generate_cells(lesson, language, expected_values, is_real=is_real, exam_forms=exam_forms))


def build_tests_master(lesson: Lesson) -> Notebook:
    """Return a master that holds only the test cases of `lesson`."""
    cells = []
    for question in lesson.questions:
        if question.answers:
            cells += [_create_question_start(question), *_create_question_end(question, lesson.languages[0])]
    return _create_master(cells)


def get_starter_cells(
    lesson: Lesson, language: str, expected_values: ExpectedValues, *, exam_forms: ExamForms = None
) -> list[str]:
    """Return the distinct cell sources that students are given and that must not be taken for a free response.

    These are the Markdown cells for both real and synthetic data, the two closing code cells, and the starter code
    inside free-response questions.
    """
    explanation_ids = {get_cell_id(lesson, block) for block in lesson.blocks if block.role == "explanation"}
    sources = []
    for is_real in (False, True):
        for cell in _generate_cells(lesson, language, expected_values, is_real=is_real, exam_forms=exam_forms):
            if cell["id"] in explanation_ids or cell["id"].startswith((RESPONSE_ID_PREFIX, MODEL_ANSWER_ID_PREFIX)):
                continue
            if cell["cell_type"] == "markdown" or cell["id"] in (PROGRESS_CELL_ID, EXPORT_CELL_ID):
                sources.append(cell["source"])
    for block in lesson.blocks:
        free_response = block.question.free_response if block.question else None
        if free_response and block.role in ("provided", "figure"):
            sources.append(lesson.translate_source(block.source, language))
        elif free_response and free_response.includes_code and block.role == "solution":
            sources.append(remove_private_lines(lesson.translate_source(block.source, language), lesson.stub))
    return list(dict.fromkeys(sources))


def get_cell_id(lesson: Lesson, block: Block) -> str:
    """Return the id of the notebook cell that `block` of `lesson` becomes."""
    block_number = next(number for number, candidate in enumerate(lesson.blocks, 1) if candidate is block)
    return f"cell-{block_number}"


def find_block(lesson: Lesson, cell_id: str) -> Block | None:
    """Return the block that became the cell `cell_id`, or None if the build added that cell."""
    return next((block for block in lesson.blocks if get_cell_id(lesson, block) == cell_id), None)


def render_setup_source(language: str, start_call: str, missing_upload_id: str) -> str:
    """Return a set-up cell that ends with labkit's `start_call`, or fails with the message `missing_upload_id`."""
    template = SETUP_CELL_TEMPLATE_PATH.read_text(encoding="utf-8").strip()
    return template.format(
        start_call=start_call,
        setup_comment=translate_message(language, "notebook.set-up"),
        missing_labkit_comment=translate_message(language, "notebook.alone"),
        missing_upload_error=translate_message(language, missing_upload_id),
    )


def _create_master(cells: Iterable[CellJson]) -> Notebook:
    """Return a notebook of the assignment's configuration and `cells`, in which every cell has an id."""
    all_cells = [create_cell("raw", ASSIGNMENT_CONFIG), *cells]
    all_cells = [cell | {"id": cell["id"] or f"{MARKER_ID_PREFIX}{index}"} for index, cell in enumerate(all_cells)]
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": NOTEBOOK_METADATA, "cells": all_cells}


def _generate_cells(
    lesson: Lesson, language: str, expected_values: ExpectedValues, *, is_real: bool, exam_forms: ExamForms
) -> Iterator[CellJson]:
    is_exam = exam_forms is not None
    yield create_cell("markdown", f"# {lesson.title[language]}", "title")
    # The setup follows the author's introduction.
    first_block_after_introduction = next(block for block in lesson.blocks if block.role != "prose")
    for block in lesson.blocks:
        if block is first_block_after_introduction:
            yield from _create_setup_cells(lesson, language, is_real=is_real, is_exam=is_exam)
        yield from _create_block_cells(lesson, block, language, expected_values, exam_forms)
    yield from _create_closing_cells(lesson, language, is_exam=is_exam)


def _create_setup_cells(lesson: Lesson, language: str, *, is_real: bool, is_exam: bool) -> list[CellJson]:
    instructions_id = "notebook.how-to-work-stub" if lesson.stub else "notebook.how-to-work"
    instructions_id = select_data_variant(instructions_id, is_perturbed=lesson.is_perturbed)
    message_ids = ["exam.notice", instructions_id] if is_exam else [instructions_id]
    instructions = [translate_message(language, message_id) for message_id in message_ids]
    notice = "\n\n".join([*instructions, *render_data_notice(lesson, language, is_real=is_real)])
    source = render_setup_source(language, f'start("{lesson.id}", "{language}")', "notebook.no-upload")
    return [create_cell("markdown", notice, "notice"), create_cell("code", source, SETUP_CELL_ID)]


def _create_closing_cells(lesson: Lesson, language: str, *, is_exam: bool) -> list[CellJson]:
    instructions_id = select_data_variant("notebook.submit", is_perturbed=lesson.is_perturbed)
    export_instructions = translate_message(language, "exam.submit" if is_exam else instructions_id)
    question_count_marker = format_question_count_marker(len(lesson.questions))
    return [
        create_cell("markdown", translate_message(language, "notebook.progress"), "progress-note"),
        create_cell("code", "grader.progress()", PROGRESS_CELL_ID),
        create_cell("markdown", f"{export_instructions}\n\n{question_count_marker}", "hand-in-note"),
        create_cell("code", "grader.export()", EXPORT_CELL_ID),
    ]


def _create_block_cells(
    lesson: Lesson, block: Block, language: str, expected_values: ExpectedValues, exam_forms: ExamForms
) -> list[CellJson]:
    if block.role == "checks" and block.question:
        return _create_question_end(block.question, language)
    cell_id = get_cell_id(lesson, block)
    if block.text:
        cell = create_cell("markdown", render_markdown(block, language, expected_values, exam_forms), cell_id)
        return [_create_question_start(block.question), cell] if block.role == "prompt" and block.question else [cell]
    cell = create_cell("code", lesson.translate_source(block.source, language), cell_id)
    return _wrap_cells("SOLUTION", cell) if block.role == "solution" and block.question else [cell]


def _create_question_start(question: Question) -> CellJson:
    manual_config = f"\nmanual: true\npoints: {_format_points(question.points)}" if question.free_response else ""
    scoring_config = "\nall_or_nothing: true" if question.all_or_nothing else ""
    return create_cell("raw", f"# BEGIN QUESTION\nname: {question.name}{manual_config}{scoring_config}")


def _create_question_end(question: Question, language: str) -> list[CellJson]:
    """Return the test cases of `question`, or its response cell and model answer, and then its end delimiter."""
    end_cell = create_cell("raw", "# END QUESTION")
    if free_response := question.free_response:
        placeholder = translate_message(language, "notebook.placeholder")
        response_cell = create_cell("markdown", placeholder, RESPONSE_ID_PREFIX + question.name)
        rubric_heading = translate_message(language, "notebook.rubric")
        rubric = free_response.rubric[language]
        model_answer = free_response.model_answer[language] + (f"\n\n{rubric_heading}\n\n{rubric}" if rubric else "")
        model_cell = create_cell("markdown", model_answer, MODEL_ANSWER_ID_PREFIX + question.name)
        response_cells = [response_cell] if free_response.has_text_cell else []
        return [*_wrap_cells("PROMPT", *response_cells), *_wrap_cells("SOLUTION", model_cell), end_cell]
    test_cells = [create_cell("code", source) for answer in question.answers for source in _generate_test_cases(answer)]
    if all(answer.is_withheld for answer in question.answers):
        test_cells.append(create_cell("code", PLACEHOLDER_TEST_CASE))
    return [*_wrap_cells("TESTS", *test_cells), end_cell]


def _generate_test_cases(answer: Answer) -> Iterator[str]:
    """Yield the source of each otter test case of `answer`. A tier's case is worth what it adds to the next lower."""

    def format_case(function: str, points: float, *, hidden: bool = False, suffix: str = "", options: str = "") -> str:
        return TEST_CASE_TEMPLATE.format(
            function=function,
            name=answer.name,
            points=_format_points(points),
            hidden=hidden,
            suffix=suffix,
            options=options,
        )

    if answer.options:  # Students see only whether an option is selected. The case that judges it is hidden.
        yield format_case("chosen", 0)
    totals = [answer.points, *answer.partial_credit.values(), 0]
    for index, (total, lower_total) in enumerate(pairwise(totals)):
        increment = round(total - lower_total, POINT_DECIMALS) if lower_total else total
        if index == 0:
            yield format_case("judge", increment, hidden=bool(answer.options) or answer.is_withheld)
        else:
            yield format_case("judge", increment, suffix=f"_tier_{index}", options=f", min_points={total}")


def _format_points(points: float) -> str:
    """Return `points` without an exponent, because Otter's YAML parser reads 1e-05 as a string."""
    return f"{Decimal(str(points)):f}"


def _wrap_cells(block_type: str, *cells: CellJson) -> list[CellJson]:
    """Return `cells` between Otter Assign's delimiters for `block_type`."""
    return [create_cell("raw", f"# BEGIN {block_type}"), *cells, create_cell("raw", f"# END {block_type}")]
