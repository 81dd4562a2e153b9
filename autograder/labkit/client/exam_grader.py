"""The `grader` object of an exam edition. It checks only types and shapes, and runs no test and no diagnosis."""

from dataclasses import replace
from typing import Any

from ..checks.answer_form import AnswerForm
from ..checks.values import normalize_value
from ..i18n import translate_message
from .display import PanelRow, ResultPanel, Severity
from .exam_panels import build_form_panel, create_form_row, create_status_row, summarize_questions
from .grader import Grader
from .row_status import ProgressStatus


class ExamGrader(Grader):
    """A `Grader` for an answer key that has only `answer_forms`."""

    _tests_directory = "."  # An exam has no test files, and on Colab otter requires the directory to exist.

    def progress(self) -> ResultPanel:
        """Show the status of every question."""
        answer_key, language = self._answer_key, self._language
        rows_by_question = {
            question: [self._create_progress_row(form) for form in answer_key.get_forms(question)]
            for question in answer_key.questions
        }
        rows = summarize_questions(answer_key, rows_by_question, self._find_saved_notebook(), language)
        message_ids = ["exam.disclaimer", "exam.progress", *(["progress.colab"] if self._is_colab else [])]
        lines = [translate_message(language, message_id) for message_id in message_ids]
        return ResultPanel(Severity.INCOMPLETE, translate_message(language, "progress"), rows, lines)

    check_all = progress

    def _check_answers(self, question: str, namespace: dict[str, Any]) -> ResultPanel:
        forms = self._answer_key.get_forms(question)
        for form in forms:
            self._session.checked_form_values[question, form.name] = normalize_value(namespace.get(form.name))
        rows = [create_form_row(form, namespace, self._language) for form in forms]
        panel = build_form_panel(self._answer_key, question, rows, self._language)
        return replace(panel, lines=[translate_message(self._language, "exam.disclaimer"), *self._footer_lines])

    def _create_progress_row(self, form: AnswerForm) -> PanelRow:
        """Return the current row of `form`, or a warning if its value has changed since its last check."""
        row = create_form_row(form, self._namespace, self._language)
        checked_value = self._session.checked_form_values.get((form.question, form.name))
        # Compared as text, since NaN is not equal to itself.
        if checked_value is None or repr(checked_value) == repr(normalize_value(self._namespace.get(form.name))):
            return row
        return create_status_row(row.label, ProgressStatus.CHANGED, self._language)
