"""`AutograderSpec`: everything that autograding one lesson needs, and the grading of one notebook with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from autograder.autograde.environments import EnvironmentRun, run_in_environments, select_best_result
from autograder.autograde.plot_cell_filter import remove_plot_cells
from autograder.autograde.result import AutogradeResult
from autograder.autograde.scoring import score_results
from autograder.labkit import grading
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.checks.checker import check_answers
from autograder.labkit.checks.enums import CheckStatus
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.diagnosis.client import uses_single_precision
from autograder.labkit.execution.data_files import DataFiles, encode_content
from autograder.labkit.execution.protocol import ExecutionRequest, ExecutionResult, Request, ResultT, RunnerError
from autograder.labkit.notebook.reader import NotebookCell
from autograder.labkit.notebook.revisions import build_notebook_source
from autograder.labkit.notebook.saved_output import find_names_shown_as_passed
from autograder.sandbox.runner import SandboxRunner

# What a bug in the checker would raise on an unforeseen value. It must fail one submission, and not the whole batch.
CHECKER_BUG_ERRORS = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)


@dataclass(frozen=True)
class AutograderSpec:
    """A lesson's answer key, data and tests. It is stored, so its field names are a file format."""

    answer_key: AnswerKey
    files: DataFiles
    tests: dict[str, str]  # The source of each question's otter test file, hidden tests included.
    plot_cells: tuple[str, ...] = ()  # The starter cells that only draw a figure.
    practice: "AutograderSpec | None" = None  # For the dataset whose key students have. Faults are searched on it.
    # Only in the stored form, in place of `files`: where the content of each data file is kept, by file name.
    file_references: dict[str, str] = field(default_factory=dict)

    def detach_files(self, save_file: Callable[[str, bytes], str]) -> "AutograderSpec":
        """Return the form to store as JSON. `save_file(name, content)` keeps a file, and returns its reference."""
        references = {name: save_file(name, encode_content(content)) for name, content in self.files.items()}
        practice = self.practice and self.practice.detach_files(save_file)
        return replace(self, files={}, file_references=references, practice=practice)

    def attach_files(self, load_file: Callable[[str], bytes]) -> "AutograderSpec":
        """Undo `detach_files`. `load_file(reference)` returns a file's content, and is called once for each."""
        load_file = cache(load_file)
        files = self.files | {name: load_file(reference) for name, reference in self.file_references.items()}
        practice = self.practice and self.practice.attach_files(load_file)
        return replace(self, files=files, file_references={}, practice=practice)

    def grade_notebook(self, cells: Sequence[NotebookCell], runner: SandboxRunner) -> AutogradeResult:
        """Execute `cells` with `runner` and score them. Raises NotebookTimeoutError or RunnerError if that fails."""
        source = build_notebook_source(cells, self.answer_key)
        request = self.create_request(source.cells)
        runs, colab_error = run_in_environments(runner, request, self.answer_key, source, cells)
        result = select_best_result(runs, lambda run: self._grade_run(run, request, source, runner))
        return replace(
            result, colab_error=colab_error, passed_locally=_find_passed_locally(result, cells, self.answer_key)
        )

    def create_request(self, cell_sources: list[str], *, record: bool = False) -> ExecutionRequest:
        """Return the request to execute `cell_sources`, which has "" for each cell that is not code.

        With `record`, the worker also returns the cells' outputs.
        """
        cell_sources = remove_plot_cells(cell_sources, self.plot_cells)
        return ExecutionRequest(
            cell_sources,
            self.files,
            self.answer_key.get_names_by_question(),
            record,
            probes=self.answer_key.get_probes(),
            runtime=self.answer_key.runtime,
        )

    def score_execution(self, execution: ExecutionResult, source: NotebookSource) -> AutogradeResult:
        """Score the `execution` of `source` without a diagnosis."""
        results = check_answers(self.answer_key, execution.answers, source, events=execution.events)
        return score_results(self.tests, self.answer_key, source, results, execution.events)

    def _grade_run(
        self, run: EnvironmentRun, request: ExecutionRequest, source: NotebookSource, runner: SandboxRunner
    ) -> AutogradeResult:
        """Diagnose and score `run`. The diagnosis uses the same Python environment."""

        def run_request(request: Request[ResultT]) -> ResultT:
            return runner.submit_request(request, run.python).result()

        practice = (self.practice.answer_key, self.practice.files) if self.practice else None
        try:
            graded = grading.grade_notebook(
                run_request, request, self.answer_key, source, practice=practice, execution=run.execution
            )
            result = score_results(self.tests, self.answer_key, source, graded.results, run.execution.events)
        except CHECKER_BUG_ERRORS as error:
            raise RunnerError(f"checking the answers failed with {error!r}") from error
        if graded.diagnosis.error and self._can_diagnosis_add_points(result, source):
            return replace(result, diagnosis_error=graded.diagnosis.error)
        return result

    def _can_diagnosis_add_points(self, result: AutogradeResult, source: NotebookSource) -> bool:
        """Return True if a complete diagnosis could raise the points of `result`."""
        failed_answers = [
            answer
            for answer in result.failed_answers
            if not self.answer_key.answers[answer.name].options and answer.status != CheckStatus.UNASKED
        ]
        # The first failed answer loses its points whatever is found, unless float32 is its only fault.
        candidates = failed_answers if uses_single_precision(source.cells) else failed_answers[1:]
        return any(answer.status != CheckStatus.HARDCODED for answer in candidates)


def _find_passed_locally(
    result: AutogradeResult, cells: Sequence[NotebookCell], answer_key: AnswerKey
) -> tuple[str, ...]:
    """Return the failed answers of `result` that the saved output in `cells` shows as passed, for no known reason.

    The known reasons are a hardcoded number, and cells out of order, which begin with a NameError.
    """
    if result.events and result.events[0].detail.startswith("NameError"):
        return ()
    # No check shows a choice as passed. Naming a wrong one would reveal it on Gradescope before grades are published.
    # The same holds for a probe with a hidden part.
    hidden_names = {name for name, probe in answer_key.get_probes().items() if probe.has_hidden_part}
    computed_answers = (
        answer for answer in result.failed_answers if not answer.selected_option and answer.name not in hidden_names
    )
    failed_names = (answer.name for answer in computed_answers if answer.status != CheckStatus.HARDCODED)
    return find_names_shown_as_passed(cells, failed_names)
