"""Render a student's notebook with their feedback as extra cells.

Canvas gives a returned file the name of the uploaded one, so feedback on a notebook must itself be a notebook.
"""

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from autograder.autograde.result import AnswerResult
from autograder.gradebook.entry_values import format_rounded_points
from autograder.labkit.i18n import AUTHORED, QUOTE, translate_message
from autograder.labkit.notebook.reader import ATTACHMENT_PATTERN, CHECKSUM_KEY, NotebookCell, compute_checksum
from autograder.labkit.notebook.structure import NotebookStructure
from autograder.reports.feedback import Feedback, QuestionFeedback, QuestionStatus
from autograder.store.lesson_snapshot import LessonSnapshot

CellJson = dict[str, Any]

KERNELSPEC = {"name": "python3", "display_name": "Python 3", "language": "python"}
ABOVE_FIRST_CELL = -1  # The feedback on a question that is not found goes here.
POINTS_LABEL_IDS = {"total": "page.total", "score": "page.autograded", "written": "page.written"}
# ASCII punctuation, except for the characters that mean nothing in Markdown.
MARKDOWN_PUNCTUATION_PATTERN = re.compile(r"(?![,/%?;'])[!-/:-@\[-`{-~]")


def render_feedback_notebook(feedback: Feedback, lesson: LessonSnapshot | None, cells: Sequence[NotebookCell]) -> str:
    """Return the JSON of a notebook with `cells`, a summary above them, and each question's feedback below it."""
    last_cell_indexes = _find_last_cell_indexes(lesson, cells) if lesson else {}
    feedback_cells = defaultdict(list)
    for question in feedback.questions:
        cell = _create_feedback_cell(_format_question(question, feedback.language))
        feedback_cells[last_cell_indexes.get(question.name, ABOVE_FIRST_CELL)].append(cell)
    output_cells = [_create_feedback_cell(_format_summary(feedback)), *feedback_cells[ABOVE_FIRST_CELL]]
    for index, student_cell in enumerate(cells):
        output_cells += [_serialize_student_cell(student_cell), *feedback_cells[index]]
    notebook = {"cells": output_cells, "metadata": {"kernelspec": KERNELSPEC}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook)


def _find_last_cell_indexes(lesson: LessonSnapshot, cells: Sequence[NotebookCell]) -> dict[str, int]:
    questions_by_answer_name = {name: question.name for question in lesson.questions for name in question.names}
    free_response_questions = {question.name for question in lesson.questions if question.free_response_name}
    return NotebookStructure(cells).find_last_cell_indexes(questions_by_answer_name, free_response_questions)


def _serialize_student_cell(cell: NotebookCell) -> CellJson:
    mime_bundles = []
    for url in cell.images:
        mime_type, encoded_image = url.removeprefix("data:").split(";base64,")
        mime_bundles.append({mime_type: encoded_image})
    serialized: CellJson = {"cell_type": cell.cell_type, "metadata": {}, "source": cell.source}
    if cell.cell_type == "code":
        streams = [{"output_type": "stream", "name": "stdout", "text": cell.output}] if cell.output else []
        figures = [{"output_type": "display_data", "data": bundle, "metadata": {}} for bundle in mime_bundles]
        return serialized | {"execution_count": None, "outputs": streams + figures}
    if cell.has_valid_checksum:
        serialized["metadata"] = {CHECKSUM_KEY: compute_checksum(cell.source)}
    if mime_bundles:
        serialized["attachments"] = dict(zip(map(compute_checksum, cell.images), mime_bundles, strict=True))
    return serialized | {"source": ATTACHMENT_PATTERN.sub(r"![](attachment:\1)", cell.source)}


def _create_feedback_cell(paragraphs: Iterable[str]) -> CellJson:
    """Return a block quotation of `paragraphs`. Its checksum keeps it out of free responses in a resubmission."""
    source = "\n".join(f"> {line}".rstrip() for line in "\n\n".join(paragraphs).split("\n"))
    return {
        "cell_type": "markdown",
        "metadata": {CHECKSUM_KEY: compute_checksum(source), "editable": False},
        "source": source,
    }


def _escape_markdown(text: str) -> str:
    """Return Markdown that displays `text` literally, on one line.

    Character references are used, because Jupyter looks for formulas before it processes backslash escapes.
    """
    escaped = MARKDOWN_PUNCTUATION_PATTERN.sub(lambda match: f"&#{ord(match[0])};", text)
    return escaped.replace("&#36;", "<span>&#36;</span>").replace("\n", " ")


def _format_message(text: str) -> str:
    """Return the catalog message `text` as Markdown in which only its backticks are markup."""
    parts = map(_escape_markdown, re.split("`([^`]+)`", text))
    return "".join(f"<code>{part}</code>" if index % 2 else part for index, part in enumerate(parts))


def _format_comment(comment: str, language: str) -> Iterator[str]:
    if comment:
        escaped_lines = map(_escape_markdown, comment.split("\n"))
        lines = (re.sub("^ +", lambda indent: "&nbsp;" * len(indent[0]), line) for line in escaped_lines)
        yield f"**{translate_message(language, 'page.comment')}**<br>{'<br>'.join(lines)}"


def _format_fraction(points: float | None, max_points: float | None) -> str:
    return f"{format_rounded_points(points)} / {format_rounded_points(max_points)}"


def _format_summary(feedback: Feedback) -> Iterator[str]:
    language = feedback.language
    yield f"## {translate_message(language, 'page.feedback')}"
    late_labels = [translate_message(language, "page.late")] if feedback.is_late else []
    yield _escape_markdown(" · ".join([*feedback.student_labels, *late_labels]))
    totals = []
    for column, label_id in POINTS_LABEL_IDS.items():
        points, max_points = feedback.points[column], feedback.points[f"max_{column}"]
        if points is not None and max_points:
            totals.append(f"{translate_message(language, label_id)} **{_format_fraction(points, max_points)}**")
    yield " · ".join(totals)
    if feedback.makeup_notice:
        yield _escape_markdown(feedback.makeup_notice)
    yield "<br>".join(f"{_escape_markdown(label)}: {_escape_markdown(step)}" for label, step in feedback.calculation)
    yield from map(_format_message, [*feedback.error_lines, " ".join(feedback.remarks), *feedback.event_lines])
    yield from _format_comment(feedback.comment, language)


def _format_question(question: QuestionFeedback, language: str) -> Iterator[str]:
    status_label_ids = {
        QuestionStatus.VOID: "page.void",
        QuestionStatus.UNASKED: "page.unasked",
        QuestionStatus.UNGRADED: "page.awaiting-grader" if question.is_free_response else "page.ungraded",
    }
    if label_id := status_label_ids.get(question.status):
        points = translate_message(language, label_id)
    else:
        points = _format_fraction(question.points, question.max_points)
    heading = translate_message(language, "page.question", number=question.name.removeprefix("q"))
    yield f"**{translate_message(language, 'page.feedback')} · {heading} · {points}**"
    if question.override_message_id:
        yield translate_message(language, f"page.{question.override_message_id}")
    for answer, _ in question.answers:
        yield from _format_answer(answer, language, with_points=not question.override_message_id)
    for text, is_met in question.criteria:  # The author's Markdown is kept, since it may have formulas.
        label = translate_message(language, "page.criterion-met" if is_met else "page.criterion-not-met")
        yield f"{'✓' if is_met else '✗'} **{label}:** {text}"
    yield from _format_comment(question.comment, language)


def _format_answer(answer: AnswerResult, language: str, *, with_points: bool) -> Iterator[str]:
    symbol = "✓" if answer.has_passed else "✗"
    heading = f"{symbol} `{answer.name}`"
    yield f"{heading} {_format_fraction(answer.points, answer.max_points)}" if with_points else heading
    for message in answer.messages:
        if message.id == QUOTE and "\n" in (code := str(message.params["code"])):  # A test's code or output.
            yield textwrap.indent(code, "    ", lambda line: True)
        elif message.id == QUOTE:
            before, highlighted, after = map(_escape_markdown, message.split_quote())
            yield f"<code>{before}<b><u>{highlighted}</u></b>{after}</code>"
        elif message.id == AUTHORED:
            yield message.render_text(language)
        else:
            yield _format_message(message.render_text(language))
