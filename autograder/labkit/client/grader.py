"""The `grader` object of a live notebook. It runs otter's tests, and displays their results with a diagnosis.

Handed-out notebooks call `check`, `progress`, `check_all`, `export` and `filled`, so these names cannot change.
"""

import contextlib
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from ..checks.answer_key import AnswerKey
from ..checks.enums import CheckStatus, DatasetKind
from ..checks.models import Diagnosis
from ..checks.notebook_source import NotebookSource
from ..checks.otter_tests import SESSION_VARIABLE
from ..checks.session import CheckSession
from ..checks.values import filled
from ..diagnosis.client import diagnose_notebook
from ..diagnosis.snapshots import RngSnapshot
from ..execution.protocol import ExecutionRequest, ExecutionResult
from ..grading import STATUSES_WITHOUT_DIAGNOSIS
from ..i18n import LocalizedMessage, create_message, select_data_variant, translate_message
from ..notebook.notebook_file import NotebookFile
from .assignment_files import ASSIGNMENT_DIRECTORY, read_data_files
from .autosave import save_running_notebook
from .display import ResultPanel, Severity, create_notice
from .export import export_submission
from .history import ExecutionHistory
from .history_feedback import AnswerFeedback, HistoryExplainer
from .history_slicing import HistorySlicer
from .local_runner import LocalRunner
from .otter_adapter import OtterNotebook
from .progress import build_progress_panel, build_question_panel

HISTORY = ExecutionHistory()  # One for the kernel, however often the set-up cell runs.
DIAGNOSIS_TIMEOUT_SECONDS = 10.0  # For one cell, or one patch evaluation.
STATUSES_WITHOUT_SEED_NOTE = (CheckStatus.CORRECT, CheckStatus.CHOICE_RECORDED, CheckStatus.BLANK, CheckStatus.NOT_RUN)


@cache
def _get_runner(language: str) -> LocalRunner:
    return LocalRunner(ASSIGNMENT_DIRECTORY, language, DIAGNOSIS_TIMEOUT_SECONDS)


class Grader:
    """Checks the notebook's variables against `answer_key`, with messages in `language` if the key has it."""

    filled = staticmethod(filled)
    _tests_directory = "./tests"

    def __init__(self, answer_key: AnswerKey, language: str, *, is_colab: bool) -> None:
        self._answer_key = answer_key
        self._namespace: dict[str, Any] = vars(sys.modules["__main__"])
        self._is_colab = is_colab
        self._initial_rng = RngSnapshot()
        with contextlib.chdir(ASSIGNMENT_DIRECTORY):
            self._otter = OtterNotebook(tests_dir=self._tests_directory)

        has_language = all(language in question.title for question in answer_key.questions.values())
        self._language = language if has_language else answer_key.language
        self._footer_lines = [] if has_language else [translate_message(language, "files.language")]

        # Running the set-up cell again keeps the earlier results.
        session = self._namespace.get(SESSION_VARIABLE)
        if not session:  # After `%reset`, the variables that the history refers to are gone.
            HISTORY.executions.clear()
        if not session or session.answer_key != answer_key:
            session = CheckSession(answer_key, self._language)
        session.language = self._language
        self._session: CheckSession = session
        self._namespace[SESSION_VARIABLE] = session

        self._shell: Any = get_ipython()
        if self._shell:
            self._shell.events.register("pre_run_cell", HISTORY.record_cell_start)
            self._shell.events.register("post_run_cell", HISTORY.record_cell_end)

    def check(self, question: str = "", global_env: dict[str, Any] | None = None) -> ResultPanel:
        """Check the answers of `question`, such as "q1". As in otter, `global_env` overrides the namespace."""
        answer_key = self._answer_key
        if not isinstance(question, str) or question not in answer_key.questions:
            checkable_questions = (name for name, spec in answer_key.questions.items() if not spec.free_response_name)
            question_list = ", ".join(f'`"{name}"`' for name in checkable_questions)
            return self._create_notice("check.unknown", question=f"`{question!r}`", questions=question_list)
        if answer_key.questions[question].free_response_name:
            return self._create_notice("check.written")
        return self._check_answers(question, global_env or self._namespace)

    def _check_answers(self, question: str, namespace: dict[str, Any]) -> ResultPanel:
        answer_key = self._answer_key
        namespace[SESSION_VARIABLE] = self._session
        with contextlib.chdir(ASSIGNMENT_DIRECTORY):  # A test may read a data file.
            self._session.run_probes(answer_key.get_answer_names(question), namespace)
        explainer = self._create_explainer(namespace)
        namespace = explainer.namespace

        self._session.source, self._session.diagnosis = NotebookSource([]), Diagnosis()
        if not self._run_test_file(question, namespace):
            return self._create_notice("files.one", file=f"tests/{question}.py")
        feedback_by_name = {}
        if answer_key.dataset_kind == DatasetKind.PUBLIC:
            if self._diagnose_question(question, explainer):
                self._run_test_file(question, namespace)
            feedback_by_name = self._explain_question(question, explainer)
        panel = build_question_panel(self._session, question, feedback_by_name)
        return replace(panel, lines=[*self._describe_unseeded_draws(question), *self._footer_lines])

    def progress(self) -> ResultPanel:
        """Show the status of every question."""
        advice_id = select_data_variant("progress.local-check", is_perturbed=self._answer_key.is_perturbed)
        advice = [translate_message(self._language, advice_id)]
        if self._is_colab:
            advice.append(translate_message(self._language, "progress.colab"))
        explainer = self._create_explainer(self._namespace)
        return build_progress_panel(self._session, explainer, advice + self._footer_lines)

    check_all = progress  # Otter's would check every answer again, with the values at the end of the notebook.

    def export(self, notebook: str | None = None, **otter_options: object) -> ResultPanel | None:
        """Create the zip to submit. Pass the file name as `notebook` if the wrong file is detected.

        `otter_options` are accepted for compatibility with otter's `export`, and ignored.
        """
        if self._otter.is_grading:
            return None
        if self._is_colab:
            return self._create_notice("export.colab")
        assignment_id = self._answer_key.assignment_id
        autosaved_file = save_running_notebook(assignment_id, translate_message(self._language, "export.saving"))
        if notebook:
            notebook_file = NotebookFile.read_file(ASSIGNMENT_DIRECTORY / Path(notebook))
        else:
            notebook_file = autosaved_file or HISTORY.find_running_notebook(assignment_id, self._namespace)
        if notebook_file is None:
            return self._create_notice("export.lost", directory=ASSIGNMENT_DIRECTORY)
        is_latest = autosaved_file is not None and autosaved_file.path == notebook_file.path
        if not is_latest and HISTORY.has_unsaved_code(notebook_file):
            return self._create_notice("export.unsaved", notebook=notebook_file.path.name)
        return export_submission(self._otter, notebook_file, self._answer_key, self._language, is_latest=is_latest)

    def _describe_unseeded_draws(self, question: str) -> list[str]:
        """Return a note if `question` has a wrong answer, and the kernel has made draws that grading would seed."""
        if self._answer_key.runtime.seed is None or self._initial_rng.has_same_state(RngSnapshot()):
            return []
        results = (self._session.results[name] for name in self._answer_key.get_answer_names(question))
        if all(result.status in STATUSES_WITHOUT_SEED_NOTE for result in results):
            return []
        return [translate_message(self._language, "seed.note", seed=self._answer_key.runtime.seed)]

    def _run_test_file(self, question: str, namespace: dict[str, Any]) -> bool:
        """Run otter's test file of `question`, which records results in the session. Return False if it is broken."""
        names = self._answer_key.get_answer_names(question)
        for name in names:
            self._session.results.pop(name, None)
        # Otter looks for the tests in the working directory, which the student may have changed.
        with (
            contextlib.chdir(ASSIGNMENT_DIRECTORY),
            contextlib.suppress(OSError, ValueError, SyntaxError),
            self._session.reuse_probe_values(),
        ):
            self._otter.check(question, namespace)
        return all(name in self._session.results for name in names)

    def _create_explainer(self, namespace: dict[str, Any]) -> HistoryExplainer:
        """Return an explainer of the history and the running cell, since an answer may share a cell with its check."""
        executions = []
        if self._answer_key.dataset_kind == DatasetKind.PUBLIC:
            executions += HISTORY.executions
            if HISTORY.running_execution and "=" in HISTORY.running_execution.source:
                executions.append(HISTORY.running_execution)
        self._session.executed_cells = [execution.completed_source for execution in executions]
        slicer = HistorySlicer(executions, self._answer_key, self._find_saved_notebook)
        return HistoryExplainer(slicer, HISTORY, namespace)

    def _find_saved_notebook(self) -> NotebookFile | None:
        if self._is_colab:  # There the notebook is not a file that the kernel can read.
            return None
        return HISTORY.find_running_notebook(self._answer_key.assignment_id, self._namespace)

    def _diagnose_question(self, question: str, explainer: HistoryExplainer) -> bool:
        """Store a diagnosis of `question` in the session, and return False if there is nothing to diagnose.

        The search runs in a worker process, so it changes none of the student's variables.
        """
        answer_key, results = self._answer_key, self._session.results
        slicer, namespace = explainer.slicer, explainer.namespace
        names = answer_key.get_answer_names(question)
        attempted_names = [name for name in names if explainer.needs_diagnosis(results[name])]
        if not attempted_names:
            return False
        runner = _get_runner(self._language)
        runner.prestart_worker()  # The student is working, so a diagnosis may be needed soon even if not now.

        def has_expected_value(name: str) -> bool:  # As a hardcoded answer may.
            spec = answer_key.answers[name]
            return spec.comparison.matches_value(results[name].actual, spec.value)

        failed_names = [
            name
            for name in attempted_names
            if results[name].status not in STATUSES_WITHOUT_DIAGNOSIS and not has_expected_value(name)
        ]
        if not failed_names:
            return False
        source = slicer.build_notebook_slice(question)

        status_panel = ResultPanel(Severity.PENDING, lines=[translate_message(self._language, "searching")])
        handle = display(status_panel, display_id=True)  # type: ignore[no-untyped-call]
        try:
            # The kernel has executed the cells already, so its values take the place of a first execution.
            execution = ExecutionResult(
                {name: self._session.read_value(name, namespace) for name in answer_key.answers}, []
            )
            files = read_data_files(answer_key)
            request = ExecutionRequest(
                source.cells,
                files,
                answer_key.get_names_by_question(),
                probes=answer_key.get_probes(),
                runtime=answer_key.runtime,
            )
            diagnosis = diagnose_notebook(runner.run_request, request, execution, failed_names, answer_key)
            self._session.source, self._session.diagnosis = source, diagnosis
        finally:
            if handle:
                handle.update({"text/plain": "", "text/html": ""}, raw=True)
        runner.prestart_worker()
        return True

    def _explain_question(self, question: str, explainer: HistoryExplainer) -> dict[str, AnswerFeedback]:
        """Return the feedback on each answer of `question`, which has just been checked."""
        warnings_by_name = self._find_literal_warnings(question, explainer.slicer)
        feedback_by_name = {}
        for name in self._answer_key.get_answer_names(question):
            feedback = explainer.explain_result(self._session.results[name], self._session.source)
            feedback_by_name[name] = replace(feedback, messages=[*feedback.messages, *warnings_by_name.get(name, ())])
        return feedback_by_name

    def _find_literal_warnings(self, question: str, slicer: HistorySlicer) -> dict[str, list[LocalizedMessage]]:
        """Return a warning for the first correct answer of `question` that depends on a copied-looking number.

        It costs no points here, because only other data can tell a copied number from a constant.
        """
        for name in self._answer_key.get_answer_names(question):
            if self._session.results[name].status != CheckStatus.CORRECT or self._answer_key.answers[name].fixed:
                continue
            if literal_location := slicer.find_copied_literal(name, question):
                source, span = literal_location
                return {
                    name: [create_message("typed.inside", where=source.describe_span(span)), source.quote_line(span)]
                }
        return {}

    def _create_notice(self, message_id: str, **params: object) -> ResultPanel:
        return create_notice(translate_message(self._language, message_id, **params))
