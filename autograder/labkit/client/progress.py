"""Build the panels that show one question's results, and the student's progress on all questions."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..checks.answer_key import AnswerKey
from ..checks.enums import CheckStatus
from ..checks.probe_execution import find_placeholder_name
from ..checks.probes import Probe
from ..checks.result import CheckResult, Symptom
from ..checks.result_messages import describe_result
from ..checks.session import CheckSession
from ..checks.values import normalize_value
from ..i18n import translate_message
from ..notebook.free_response import FreeResponse, read_free_responses
from ..notebook.notebook_file import NotebookFile
from ..notebook.saved_output import format_answer_label
from .display import PanelRow, ResultPanel, Severity, find_most_severe_row, render_line
from .history_feedback import AnswerFeedback, HistoryExplainer
from .row_status import ProgressStatus, RowStatus, get_row_status

# Any other status is an error.
SEVERITIES: dict[RowStatus, Severity] = {
    CheckStatus.CORRECT: Severity.SUCCESS,
    CheckStatus.CARRIED_FORWARD: Severity.WARNING,
    ProgressStatus.CHANGED: Severity.WARNING,
    ProgressStatus.OUTDATED: Severity.WARNING,
    ProgressStatus.RESPONSE_MISPLACED: Severity.WARNING,
    CheckStatus.BLANK: Severity.INCOMPLETE,
    CheckStatus.WAITING: Severity.INCOMPLETE,
    CheckStatus.NOT_RUN: Severity.INCOMPLETE,
    ProgressStatus.UNCHECKED: Severity.INCOMPLETE,
    ProgressStatus.RESPONSE_EMPTY: Severity.INCOMPLETE,
    CheckStatus.CHOICE_RECORDED: Severity.PENDING,
    CheckStatus.UNASKED: Severity.PENDING,
    ProgressStatus.PUBLIC_PASSED: Severity.PENDING,
    ProgressStatus.WITHHELD: Severity.PENDING,
    ProgressStatus.RESPONSE_WRITTEN: Severity.PENDING,
    ProgressStatus.RESPONSE_UNKNOWN: Severity.PENDING,
}
FULL_POINTS_STATUSES = (CheckStatus.CORRECT, CheckStatus.CARRIED_FORWARD)
# The points of these are shown as "?".
UNDECIDED_STATUSES = (
    CheckStatus.CHOICE_RECORDED,
    CheckStatus.UNASKED,
    ProgressStatus.UNCHECKED,
    ProgressStatus.CHANGED,
    ProgressStatus.OUTDATED,
    ProgressStatus.PUBLIC_PASSED,
    ProgressStatus.WITHHELD,
    ProgressStatus.RESPONSE_WRITTEN,
    ProgressStatus.RESPONSE_MISPLACED,
    ProgressStatus.RESPONSE_UNKNOWN,
)
MISSING_RESPONSE_STATUSES = (ProgressStatus.RESPONSE_EMPTY, ProgressStatus.RESPONSE_MISPLACED)


def format_question_title(answer_key: AnswerKey, question: str, language: str) -> str:
    """Return the numbered heading of `question`, such as "q1", in `language`."""
    number = list(answer_key.questions).index(question) + 1
    return translate_message(language, "question", number=number, title=answer_key.questions[question].title[language])


def build_question_panel(
    session: CheckSession, question: str, feedback_by_name: Mapping[str, AnswerFeedback] | None = None
) -> ResultPanel:
    """Return a row for each answer of `question`, with its `feedback_by_name` or else with its last result."""
    feedback_items = {}
    for name in session.answer_key.get_answer_names(question):
        result = session.results[name]
        feedback_items[name] = (feedback_by_name or {}).get(name) or AnswerFeedback(
            get_row_status(result), describe_result(result, session.answer_key, session.source)
        )
    statuses = {name: feedback.status for name, feedback in feedback_items.items()}
    rows = []
    for name, feedback in feedback_items.items():
        lines = [render_line(message, session.language) for message in feedback.messages]
        if feedback.status in FULL_POINTS_STATUSES and _forfeits_all_points(session.answer_key, question, statuses):
            lines.append(translate_message(session.language, "scoring.all-or-nothing"))
        rows.append(replace(_create_answer_row(session, name, statuses), lines=lines))
    rows += _create_withheld_rows(session, question)
    title = format_question_title(session.answer_key, question, session.language)
    return ResultPanel(find_most_severe_row(rows).severity, title, rows)


def build_progress_panel(session: CheckSession, explainer: HistoryExplainer, advice: Sequence[str]) -> ResultPanel:
    """Return a row for each question, then the totals and `advice`. Free responses are read from the saved file.

    It records no new check, because an answer counts with the value that it has at its last check.
    """
    answer_statuses = {name: _get_current_status(session, name, explainer) for name in session.answer_key.answers}
    response_statuses = get_free_response_statuses(session.answer_key, explainer.slicer.saved_notebook)
    rows = [
        create_free_response_row(session, question, response_statuses[question])
        if question in response_statuses
        else _create_question_row(session, question, answer_statuses)
        for question in session.answer_key.questions
    ]
    lines = [*format_totals(session, answer_statuses), *advice]
    return ResultPanel(Severity.INCOMPLETE, translate_message(session.language, "progress"), rows, lines)


def get_free_response_statuses(answer_key: AnswerKey, notebook: NotebookFile | None) -> dict[str, ProgressStatus]:
    """Return the status of each free-response question, such as "q4", in the saved `notebook`."""
    responses = read_free_responses(notebook.cells, answer_key) if notebook else {}
    return {
        question: _classify_response(responses.get(spec.free_response_name))
        for question, spec in answer_key.questions.items()
        if spec.free_response_name
    }


def create_free_response_row(session: CheckSession, question: str, status: ProgressStatus) -> PanelRow:
    """Return the row of the free-response `question`, which has `status`."""
    title = format_question_title(session.answer_key, question, session.language)
    row = _create_row(session.language, title, status, 0, session.answer_key.questions[question].points)
    if status == ProgressStatus.RESPONSE_MISPLACED:
        return replace(row, lines=[translate_message(session.language, "local-check.stray")])
    return row


def format_totals(session: CheckSession, statuses: Mapping[str, RowStatus]) -> list[str]:
    """Return a line with the points earned by answers with `statuses`, and one with the points decided in grading."""
    answer_key, language = session.answer_key, session.language
    undecided_names = [name for name in answer_key.answers if answer_key.has_undisclosed_points(name)]
    checkable_points = {name: spec.points for name, spec in answer_key.answers.items() if name not in undecided_names}
    earned_points = sum(_get_earned_points(session, name, statuses) for name in checkable_points)
    lines = [translate_message(language, "total", earned=earned_points, possible=sum(checkable_points.values()))]
    choice_names = [name for name in undecided_names if _depends_on_choice(answer_key, name)]
    choice_points = sum(answer_key.answers[name].points for name in choice_names)
    response_points = sum(spec.points for spec in answer_key.questions.values() if spec.free_response_name)
    if deferred_points := choice_points + response_points:
        lines.append(translate_message(language, "total.later", later=deferred_points))
    hidden_points = sum(answer_key.answers[name].points for name in undecided_names if name not in choice_names)
    hidden_points += sum(sum(spec.withheld_points.values()) for spec in answer_key.questions.values())
    if hidden_points:
        lines.append(translate_message(language, "total.hidden", later=hidden_points))
    return lines


def _depends_on_choice(answer_key: AnswerKey, name: str) -> bool:
    return any(spec.options for spec in answer_key.get_deciding_specs(name))


def _classify_response(response: FreeResponse | None) -> ProgressStatus:
    if response is None:
        return ProgressStatus.RESPONSE_UNKNOWN
    if response.text:
        return ProgressStatus.RESPONSE_WRITTEN
    return ProgressStatus.RESPONSE_MISPLACED if response.nearby_text else ProgressStatus.RESPONSE_EMPTY


def _get_current_status(session: CheckSession, name: str, explainer: HistoryExplainer) -> RowStatus:
    """Return the last status of the answer `name`, or a `ProgressStatus` if it has none that still holds."""
    namespace, spec, result = explainer.namespace, session.answer_key.answers[name], session.results.get(name)
    if spec.probe:
        return _get_probe_status(session, name, spec.probe, explainer)
    value = normalize_value(namespace.get(name))
    if value.is_blank and (result is None or (result.actual.is_blank and result.cause is None)):
        return explainer.find_status(CheckResult(name, value, CheckStatus.BLANK, Symptom.BLANK))
    if result is None:
        return ProgressStatus.UNCHECKED
    has_changed = repr(value) != repr(result.actual)  # Compared as text, since NaN is not equal to itself.
    if result.status == CheckStatus.CARRIED_FORWARD:
        earlier_result = session.results.get(result.carried_from)
        has_changed |= earlier_result is not None and earlier_result.status == CheckStatus.CORRECT
    elif not spec.options and spec.comparison.matches_value(value, spec.value):
        # The same value may have been hardcoded since.
        has_changed |= session.evaluate_answer(name, namespace).status != result.status
    return ProgressStatus.CHANGED if has_changed else explainer.find_status(result)


def _get_probe_status(session: CheckSession, name: str, probe: Probe, explainer: HistoryExplainer) -> RowStatus:
    """Return the status of the answer `name` without running its `probe`, which may be slow or change variables."""
    namespace, result = explainer.namespace, session.results.get(name)
    subjects = [namespace.get(subject) for subject in probe.subjects]
    if result and all(map(operator.is_, subjects, session.checked_subjects.get(name, ()))):
        return explainer.find_status(result)
    if find_placeholder_name(probe, namespace):
        return CheckStatus.BLANK
    return ProgressStatus.CHANGED if result else ProgressStatus.UNCHECKED


def _create_withheld_rows(session: CheckSession, question: str) -> list[PanelRow]:
    """Return one row for all the hidden tests of `question`, or no row if it has none."""
    language, points = session.language, session.answer_key.questions[question].withheld_points
    if not points:
        return []
    label = translate_message(language, "probe.withheld", count=len(points))
    row = _create_row(language, label, ProgressStatus.WITHHELD, 0, sum(points.values()))
    if session.answer_key.get_answer_names(question):
        return [row]
    return [replace(row, lines=[translate_message(language, "probe.withheld.only")])]


def _create_question_row(session: CheckSession, question: str, statuses: Mapping[str, RowStatus]) -> PanelRow:
    """Return one row that summarizes the answers of `question`. It lists them if their statuses differ."""
    names = session.answer_key.get_answer_names(question)
    rows = [_create_answer_row(session, name, statuses) for name in names]
    distinct_statuses = {_get_shown_status(session, name, statuses[name]) for name in names}
    if withheld_rows := _create_withheld_rows(session, question):
        rows += withheld_rows
        distinct_statuses.add(ProgressStatus.WITHHELD)
    lines = []
    if len(distinct_statuses) > 1:
        lines += [f"{row.label}: {row.status_text}" for row in rows if row.severity is not Severity.SUCCESS]
    has_passing_answer = any(statuses[name] in FULL_POINTS_STATUSES for name in names)
    if has_passing_answer and _forfeits_all_points(session.answer_key, question, statuses):
        lines.append(translate_message(session.language, "scoring.all-or-nothing"))
    if ProgressStatus.CHANGED in distinct_statuses:
        lines.append(translate_message(session.language, "progress.changed", question=question))
    points_text = _format_points(
        sum(_get_earned_points(session, name, statuses) for name in names),
        session.answer_key.questions[question].points,
        is_undecided=not distinct_statuses.isdisjoint(UNDECIDED_STATUSES),
    )
    title = format_question_title(session.answer_key, question, session.language)
    return replace(find_most_severe_row(rows), label=title, points_text=points_text, lines=lines)


def _get_earned_points(session: CheckSession, name: str, statuses: Mapping[str, RowStatus]) -> float:
    """Return the points of the answer `name` under `statuses`. Partial credit counts while its result is current."""
    if session.answer_key.has_undisclosed_points(name):
        return 0
    if _forfeits_all_points(session.answer_key, session.answer_key.answers[name].question, statuses):
        return 0
    status = statuses[name]
    if status in FULL_POINTS_STATUSES:
        return session.answer_key.answers[name].points
    result = session.results.get(name)
    return result.partial_points if result and result.status == status else 0


def _forfeits_all_points(answer_key: AnswerKey, question: str, statuses: Mapping[str, RowStatus]) -> bool:
    """Return True if `question` is all-or-nothing, and one of its answers does not pass according to `statuses`."""
    passing_statuses = (*FULL_POINTS_STATUSES, CheckStatus.CHOICE_RECORDED, CheckStatus.UNASKED)
    names = answer_key.get_answer_names(question) if answer_key.questions[question].all_or_nothing else []
    return any(statuses[name] not in passing_statuses for name in names)


def _create_answer_row(session: CheckSession, name: str, statuses: Mapping[str, RowStatus]) -> PanelRow:
    status, max_points = statuses[name], session.answer_key.answers[name].points
    earned_points = _get_earned_points(session, name, statuses)
    shown_status = _get_shown_status(session, name, status)
    row = _create_row(session.language, format_answer_label(name), shown_status, earned_points, max_points)
    if max_points and status in FULL_POINTS_STATUSES and session.answer_key.has_undisclosed_points(name):
        return replace(row, points_text=_format_points(0, max_points, is_undecided=True))
    return row


def _get_shown_status(session: CheckSession, name: str, status: RowStatus) -> RowStatus:
    """Return `status`, unless it would claim a pass of the answer `name` that a hidden part could take away."""
    is_provisional = status == CheckStatus.CORRECT and session.answer_key.answers[name].has_withheld_part
    return ProgressStatus.PUBLIC_PASSED if is_provisional else status


def _create_row(language: str, label: str, status: RowStatus, earned_points: float, max_points: float) -> PanelRow:
    points_text = _format_points(earned_points, max_points, is_undecided=status in UNDECIDED_STATUSES)
    status_text = translate_message(language, f"state.{status}")
    return PanelRow(label, SEVERITIES.get(status, Severity.ERROR), status_text, points_text)


def _format_points(earned_points: float, max_points: float, *, is_undecided: bool) -> str:
    """Return the points of a row.

    >>> _format_points(2, 3, is_undecided=False), _format_points(2, 3, is_undecided=True)
    ('2 / 3', '2 + ? / 3')
    >>> _format_points(0, 3, is_undecided=True)
    '? / 3'
    """
    earned_text = f"{earned_points:g} + ?".removeprefix("0 + ") if is_undecided else f"{earned_points:g}"
    return f"{earned_text} / {max_points:g}"
