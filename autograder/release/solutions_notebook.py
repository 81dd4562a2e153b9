"""Lay out the worked notebook that students get after the deadline. It has no rubric, marker, check or test."""

import ast
from collections.abc import Iterator
from itertools import groupby

from autograder.build.notebook_json import CellJson, Notebook, create_cell
from autograder.build.otter_assign import add_block_metadata
from autograder.build.otter_master import (
    MODEL_ANSWER_ID_PREFIX,
    NOTEBOOK_METADATA,
    SETUP_CELL_ID,
    get_cell_id,
    render_setup_source,
)
from autograder.course.lesson import Block, Lesson, Question
from autograder.course.markers import Marker, parse_code, parse_marked_lines, remove_markers
from autograder.course.prompt_rendering import render_data_notice, render_question_text
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.client.requirements import add_pins
from autograder.labkit.i18n import translate_message


def create_solutions_notebook(lesson: Lesson, language: str, answer_key: AnswerKey, *, is_real: bool) -> Notebook:
    """Return the notebook in `language`, without outputs. `answer_key` is for its data, which may be `is_real`."""
    title = translate_message(language, "solutions.title", title=lesson.title[language])
    cells = [create_cell("markdown", f"# {title}", "title")]
    first_block_after_introduction = next(block for block in lesson.blocks if block.role != "prose")
    for block in lesson.blocks:
        if block is first_block_after_introduction:
            cells += _create_setup_cells(lesson, language, answer_key, is_real=is_real)
        if block.role == "checks" and block.question:
            cells += _generate_answer_cells(lesson, block.question, language, answer_key)
        else:
            cells.append(_create_block_cell(lesson, block, language))
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": NOTEBOOK_METADATA, "cells": cells}


def _create_setup_cells(lesson: Lesson, language: str, answer_key: AnswerKey, *, is_real: bool) -> list[CellJson]:
    paragraphs = [
        translate_message(language, "solutions.notice"),
        *render_data_notice(lesson, language, is_real=is_real),
    ]
    arguments = f'"{lesson.id}", "{language}"'
    if requirements := list(answer_key.runtime.requirements):
        pins = add_pins(requirements, answer_key.runtime)[len(requirements) :]
        arguments += f", requirements={requirements}, pins={pins}"
    source = render_setup_source(language, f"start_solutions({arguments})", "solutions.no-upload")
    return [create_cell("markdown", "\n\n".join(paragraphs), "notice"), create_cell("code", source, SETUP_CELL_ID)]


def _create_block_cell(lesson: Lesson, block: Block, language: str) -> CellJson:
    cell_id = get_cell_id(lesson, block)
    if block.role == "prompt" and block.question:
        cell = create_cell("markdown", render_question_text(block, block.question, language), cell_id)
    elif block.text:
        cell = create_cell("markdown", block.text[language], cell_id)
    else:
        lines = parse_marked_lines(lesson.translate_source(block.source, language))
        public_lines = (line.text for line in lines if Marker.BEGIN_HIDDEN_TESTS not in (line.marker, line.region))
        cell = create_cell("code", remove_markers("\n".join(public_lines)), cell_id)
    add_block_metadata(cell, block)
    return cell


def _generate_answer_cells(
    lesson: Lesson, question: Question, language: str, answer_key: AnswerKey
) -> Iterator[CellJson]:
    """Yield the model answer of `question`, or cells that show its values and explain its correct options."""
    if question.free_response and (model_answer := question.free_response.model_answer[language]):
        text = f"{translate_message(language, 'solutions.model-answer')}\n\n{model_answer}"
        yield create_cell("markdown", text, MODEL_ANSWER_ID_PREFIX + question.name)
    values = answer_key.get_expected_values()
    names = [answer.name for answer in question.answers if not (answer.probe or answer.options)]
    displayed_names = _find_displayed_names(lesson, question)
    names = [name for name in names if name not in displayed_names]
    sources = []
    for is_array, group in groupby(names, key=lambda name: bool(values[name].shape)):
        group_names = list(group)
        if is_array:  # Each gets a cell of its own, whose result Jupyter formats.
            sources += group_names
        else:
            sources.append("\n".join(f'print("{name} =", {name})' for name in group_names))
    for index, source in enumerate(sources):
        yield create_cell("code", source, f"value-{question.name}-{index}")
    for index, answer in enumerate(question.answers):
        if answer.options:
            letter = str(values[answer.name].items[0])
            heading = translate_message(language, "solutions.option", name=answer.name, letter=letter)
            text = f"{heading} {answer.options[letter].explanation[language]}"
            yield create_cell("markdown", text, f"option-{question.name}-{index}")


def _find_displayed_names(lesson: Lesson, question: Question) -> set[str]:
    """Return the variables that a cell of `question` displays by ending with their names."""
    names = set()
    for block in lesson.blocks:
        if block.question is question and block.role in ("provided", "solution"):
            match parse_code(remove_markers(block.source)).body:
                case [*_, ast.Expr(value=value)]:
                    elements = value.elts if isinstance(value, ast.Tuple) else [value]
                    names |= {element.id for element in elements if isinstance(element, ast.Name)}
    return names
