"""`python check.py`: grade the saved notebook on the practice data, and print the results."""

import argparse
import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from ..checks.answer_form import FormKind
from ..checks.answer_key import KEY_FILE, AnswerKey
from ..checks.enums import CheckStatus
from ..checks.feedback import explain_event
from ..checks.models import ExecutionEvent, SourceSpan
from ..checks.notebook_source import NotebookSource
from ..checks.session import CheckSession
from ..diagnosis.client import RequestRunner
from ..execution.limits import DEFAULT_CELL_TIMEOUT, REQUIRED_LIBRARIES
from ..execution.protocol import ExecutionRequest, NotebookTimeoutError, RunnerError
from ..grading import GradedNotebook, grade_notebook
from ..i18n import LANGUAGES, select_data_variant, translate_message
from ..notebook.notebook_file import NotebookFile, find_notebooks
from ..notebook.revisions import build_notebook_source
from ..notebook.structure import NotebookStructure
from . import progress
from .assignment_files import ASSIGNMENT_DIRECTORY, PRACTICE_DIRECTORY, read_data_files, read_key
from .display import ResultPanel, Severity
from .exam_panels import create_form_row, summarize_questions
from .row_status import ProgressStatus

MAX_PRINTED_LINE_LENGTH = 100
UNREPORTED_FORM_KINDS = (FormKind.FUNCTION, FormKind.TESTED)


class LocalCheckError(Exception):
    """The notebook could not be checked. The message is translated, and is for the student."""


def main() -> int:
    """Return the exit status: 0 if no point is lost, 1 if one is, 2 if the notebook could not be checked.

    In an exam edition, it is 0 if no cell fails and 1 if one does.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", line_buffering=True)
    try:
        answer_key = _load_key()
        usage_id = select_data_variant("local-check.usage", is_perturbed=_has_other_data(answer_key))
        parser = argparse.ArgumentParser(description=translate_message(answer_key.language, usage_id))
        parser.add_argument("notebook", nargs="?", type=Path)
        parser.add_argument("--cell-timeout", type=float, default=DEFAULT_CELL_TIMEOUT, metavar="SECONDS")
        arguments = parser.parse_args()
        notebook = _load_notebook(answer_key, arguments.notebook)
        check_notebook = _check_exam_notebook if answer_key.is_exam else _check_notebook
        return 0 if check_notebook(answer_key, notebook, arguments.cell_timeout) else 1
    except LocalCheckError as error:
        print(error)
        return 2
    except KeyboardInterrupt:
        return 130


def _has_other_data(answer_key: AnswerKey) -> bool:
    """Return True if check.py runs the notebook on other data than the student's own."""
    return answer_key.is_perturbed and not answer_key.is_exam


def _load_key() -> AnswerKey:
    """Return an exam's key, or the practice data's, completed from the public one. Raises LocalCheckError."""
    public_key, practice_key = read_key(ASSIGNMENT_DIRECTORY / KEY_FILE), read_key(PRACTICE_DIRECTORY / KEY_FILE)
    if public_key and public_key.is_exam:
        return public_key
    if not (public_key and practice_key and public_key.answers.keys() == practice_key.answers.keys()):
        readable_key = public_key or practice_key
        languages = [readable_key.language] if readable_key else LANGUAGES
        file_name = f"practice/{KEY_FILE}" if public_key else KEY_FILE
        raise LocalCheckError(
            "\n".join(translate_message(language, "files.one", file=file_name) for language in languages)
        )
    # A hardcoded number comes from the student's own data, which may be the real table and not the synthetic one.
    answers = {
        name: replace(spec, public_value=public_key.answers[name].value) if spec.public_value else spec
        for name, spec in practice_key.answers.items()
    }
    return replace(practice_key, answers=answers, starter_cells=public_key.starter_cells)


def _load_notebook(answer_key: AnswerKey, path: Path | None) -> NotebookFile:
    """Return the notebook at `path`, by default the only one in the assignment directory. Raises LocalCheckError."""
    assignment_id = answer_key.assignment_id

    def create_error(message_id: str, **params: object) -> LocalCheckError:
        return LocalCheckError(translate_message(answer_key.language, message_id, assignment=assignment_id, **params))

    if path is None:
        paths = [notebook.path for notebook in find_notebooks(assignment_id, ASSIGNMENT_DIRECTORY)]
        paths = paths or sorted(ASSIGNMENT_DIRECTORY.glob("*.ipynb"))
        if not paths:
            raise create_error("local-check.none")
        if len(paths) > 1:
            raise create_error("local-check.several", notebooks=", ".join(f"`{path.name}`" for path in paths))
        (path,) = paths
    notebook = NotebookFile.read_file(path)
    if notebook is None:
        raise create_error("local-check.unreadable", notebook=path)
    if notebook.assignment_id not in (None, assignment_id):
        raise create_error("local-check.lesson", notebook=path.name, other=notebook.assignment_id)
    return notebook


def _check_notebook(answer_key: AnswerKey, notebook: NotebookFile, cell_timeout: float) -> bool:
    """Grade `notebook` and print the report. Return True if it is ready to submit."""
    language = answer_key.language
    start_id = select_data_variant("local-check.start", is_perturbed=answer_key.is_perturbed)
    print(translate_message(language, start_id, notebook=notebook.path.name), end="\n\n")
    source = build_notebook_source(notebook.cells, answer_key)
    try:
        graded = _grade_locally(answer_key, source, cell_timeout)
    except NotebookTimeoutError as error:
        print(translate_message(language, "local-check.stopped", reason=error.reason))
        print(translate_message(language, "local-check.failed"))
        return False

    session = CheckSession(answer_key, language, source, graded.diagnosis, graded.results)
    response_statuses = progress.get_free_response_statuses(answer_key, notebook)
    for question in answer_key.questions:
        if question in response_statuses:
            print(_build_free_response_panel(session, question, response_statuses[question]))
        else:
            print(progress.build_question_panel(session, question))
    _print_events(graded.execution.events, source, language)

    loses_points = any(not result.passed and result.status != CheckStatus.UNASKED for result in graded.results.values())
    lacks_response = any(status in progress.MISSING_RESPONSE_STATUSES for status in response_statuses.values())
    is_ready = not loses_points and not lacks_response
    totals = progress.format_totals(session, {name: result.status for name, result in graded.results.items()})
    print(
        "", *totals, translate_message(language, "local-check.passed" if is_ready else "local-check.failed"), sep="\n"
    )
    return is_ready


def _check_exam_notebook(answer_key: AnswerKey, notebook: NotebookFile, cell_timeout: float) -> bool:
    """Run `notebook`, and print the cells that fail and the form of each value. Return True if no cell fails."""
    language = answer_key.language
    print(translate_message(language, "local-check.start.unperturbed", notebook=notebook.path.name), end="\n\n")
    source = NotebookSource(notebook.code, question_numbers=NotebookStructure(notebook.cells).question_numbers)
    # A worker reports only normalized values, which say nothing about a function or another tested object.
    forms_by_question = {
        question: [form for form in answer_key.get_forms(question) if form.kind not in UNREPORTED_FORM_KINDS]
        for question in answer_key.questions
    }
    names_by_question = {question: [form.name for form in forms] for question, forms in forms_by_question.items()}
    request = ExecutionRequest(source.cells, read_data_files(answer_key), names_by_question, runtime=answer_key.runtime)
    try:
        with _open_runner(answer_key, cell_timeout) as run_request:
            execution = run_request(request)
    except NotebookTimeoutError as error:
        print(translate_message(language, "local-check.stopped", reason=error.reason))
        print(translate_message(language, "local-check.failed"))
        return False

    rows_by_question = {
        question: [create_form_row(form, execution.answers, language) for form in forms]
        for question, forms in forms_by_question.items()
    }
    print(ResultPanel(Severity.INCOMPLETE, rows=summarize_questions(answer_key, rows_by_question, notebook, language)))
    raising_numbers = {number for number, cell in enumerate(source.cells, 1) if cell in answer_key.raising_cells}
    events = [event for event in execution.events if event.cell_number not in raising_numbers]
    _print_events(events, source, language)
    verdict_id = "exam.local-check.failed" if events else "exam.local-check.passed"
    print("", translate_message(language, verdict_id), translate_message(language, "exam.disclaimer"), sep="\n")
    return not events


def _grade_locally(answer_key: AnswerKey, source: NotebookSource, cell_timeout: float) -> GradedNotebook:
    """Grade `source` in a worker process. Raises LocalCheckError or NotebookTimeoutError."""
    request = ExecutionRequest(
        source.cells,
        read_data_files(answer_key),
        answer_key.get_names_by_question(),
        probes=answer_key.get_probes(),
        runtime=answer_key.runtime,
    )
    with _open_runner(answer_key, cell_timeout) as run_request:
        return grade_notebook(run_request, request, answer_key, source)


@contextmanager
def _open_runner(answer_key: AnswerKey, cell_timeout: float) -> Iterator[RequestRunner]:
    """Yield a function that runs a request in a worker. Raises LocalCheckError if this Python cannot run one."""
    for library in (*REQUIRED_LIBRARIES, "psutil"):
        if not any(metadata.distributions(name=library)):
            raise LocalCheckError(translate_message(answer_key.language, "local-check.libraries", library=library))
    from .local_runner import LocalRunner  # It imports psutil.
    from .requirements import find_unsatisfied_requirements

    if requirements := find_unsatisfied_requirements(answer_key.runtime):
        library = ", ".join(requirements)
        raise LocalCheckError(translate_message(answer_key.language, "local-check.libraries", library=library))

    runner = LocalRunner(ASSIGNMENT_DIRECTORY, answer_key.language, max(cell_timeout, answer_key.runtime.cell_timeout))
    try:
        yield runner.run_request
    except RunnerError:
        raise LocalCheckError(translate_message(answer_key.language, "local-check.broken")) from None


def _build_free_response_panel(session: CheckSession, question: str, status: ProgressStatus) -> ResultPanel:
    row = progress.create_free_response_row(session, question, status)
    if status == ProgressStatus.RESPONSE_EMPTY:
        row = replace(row, lines=[translate_message(session.language, "local-check.unwritten")])
    answer_row = replace(row, label=translate_message(session.language, "local-check.answer"))
    return ResultPanel(row.severity, title=row.label, rows=[answer_row])


def _print_events(events: Sequence[ExecutionEvent], source: NotebookSource, language: str) -> None:
    """Print each of `events` with its line of `source`, or with its cell's first line if the line is unknown."""
    if events:
        print("", translate_message(language, "local-check.cells"), sep="\n")
    for event in events:
        print(f"  {explain_event(event, source).render_text(language)}")
        span = SourceSpan(event.cell_number, max(event.line_number, 1))
        if span.is_within(source.cells):
            print(f"      > {source.get_line(span)[:MAX_PRINTED_LINE_LENGTH]}")
