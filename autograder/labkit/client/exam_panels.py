"""Build the panels of an exam edition. They have no points, check mark or green, which would read as "correct"."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..checks.answer_form import AnswerForm
from ..checks.answer_key import AnswerKey
from ..checks.form_check import FormStatus, check_form
from ..i18n import translate_message
from ..notebook.notebook_file import NotebookFile
from ..notebook.saved_output import format_answer_label
from .display import PanelRow, ResultPanel, Severity, find_most_severe_row
from .progress import SEVERITIES, format_question_title, get_free_response_statuses
from .row_status import ProgressStatus

FORM_SEVERITIES = {
    FormStatus.ACCEPTED: Severity.PENDING,
    FormStatus.DEFINED: Severity.PENDING,
    FormStatus.BLANK: Severity.INCOMPLETE,
    FormStatus.NOT_RUN: Severity.INCOMPLETE,
    FormStatus.WRONG_TYPE: Severity.ERROR,
    FormStatus.WRONG_SHAPE: Severity.ERROR,
}


def create_form_row(form: AnswerForm, namespace: Mapping[str, object], language: str) -> PanelRow:
    """Return the row that says whether the variable of `form` in `namespace` has its type and shape."""
    status, message = check_form(form, namespace)
    status_text = translate_message(language, f"state.{status}")
    lines = [message.render_text(language)] if message else []
    return PanelRow(format_answer_label(form.name), FORM_SEVERITIES[status], status_text, "", lines)


def create_status_row(label: str, status: ProgressStatus, language: str) -> PanelRow:
    """Return a row with `label` and `status`, and without points."""
    return PanelRow(label, SEVERITIES[status], translate_message(language, f"state.{status}"), "")


def build_form_panel(answer_key: AnswerKey, question: str, rows: Sequence[PanelRow], language: str) -> ResultPanel:
    """Return the panel of `question` with the `rows` of its variables."""
    if not rows:  # Its test cases read no variable that the notebook names.
        rows = [create_status_row(translate_message(language, "exam.tests"), ProgressStatus.WITHHELD, language)]
    title = format_question_title(answer_key, question, language)
    return ResultPanel(find_most_severe_row(rows).severity, title, rows)


def summarize_questions(
    answer_key: AnswerKey,
    rows_by_question: Mapping[str, Sequence[PanelRow]],
    notebook: NotebookFile | None,
    language: str,
) -> list[PanelRow]:
    """Return one row for each question: the most severe of its rows, or the state of its response in `notebook`."""
    response_statuses = get_free_response_statuses(answer_key, notebook)
    summary_rows = []
    for question in answer_key.questions:
        title = format_question_title(answer_key, question, language)
        if question in response_statuses:
            summary_rows.append(create_status_row(title, response_statuses[question], language))
            continue
        rows = build_form_panel(answer_key, question, rows_by_question[question], language).rows
        lines = [f"{row.label}: {row.status_text}" for row in rows if row.severity is not Severity.PENDING]
        has_one_status = len({row.status_text for row in rows}) == 1
        summary_rows.append(replace(find_most_severe_row(rows), label=title, lines=[] if has_one_status else lines))
    return summary_rows
