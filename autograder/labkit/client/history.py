"""Record the cells that a live kernel executes, and relate them to the notebook files on disk."""

import contextlib
import os
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..checks.models import MAX_REPORT_TEXT_LENGTH
from ..notebook.dataflow import CellExecution
from ..notebook.notebook_file import NotebookFile, find_notebooks
from .assignment_files import ASSIGNMENT_DIRECTORY
from .autosave import get_modification_times


class ExecutionHistory:
    """The cells that ran in this kernel."""

    def __init__(self) -> None:
        self.executions: list[CellExecution] = []
        self.running_execution: CellExecution | None = None
        # For each cell source, oldest first: the notebook files' modification times when it last ran. Comparing
        # these with a file's time needs no clock, so a file server's clock may differ from the kernel's.
        self._file_times_by_source: dict[str, set[float]] = {}

    def record_cell_start(self, info: Any) -> None:
        """Handle IPython's `pre_run_cell` event."""
        self.running_execution = _create_execution(info, error=None)
        source = self.running_execution.source.strip()
        has_only_grader_calls = all(line.startswith("grader.") for line in source.split("\n"))
        if info.store_history and source and not has_only_grader_calls:
            self._file_times_by_source.pop(source, None)  # Moves it to the end.
            self._file_times_by_source[source] = get_modification_times()

    def record_cell_end(self, result: Any) -> None:
        """Handle IPython's `post_run_cell` event."""
        if not result or not result.info or not result.info.store_history:
            return
        self.running_execution = None
        self.executions.append(_create_execution(result.info, result.error_before_exec or result.error_in_exec))

    def is_edited_since_execution(self, source: str, notebook: NotebookFile) -> bool:
        """Return True if `notebook` was saved after the cell `source` last ran, and has no such cell."""
        file_times = self._file_times_by_source.get(source.strip())
        is_saved_since = file_times is not None and notebook.modification_time not in file_times
        return is_saved_since and source.strip() not in _get_saved_sources(notebook)

    def has_unsaved_code(self, notebook: NotebookFile) -> bool:
        """Return True if code that `notebook` lacks has run since that file was saved."""
        saved_sources = _get_saved_sources(notebook)
        return any(
            notebook.modification_time in file_times and source not in saved_sources
            for source, file_times in self._file_times_by_source.items()
        )

    def find_running_notebook(self, assignment_id: str, namespace: Mapping[str, Any]) -> NotebookFile | None:
        """Return the file of `assignment_id` that is most likely the notebook whose variables are `namespace`."""
        if path := namespace.get("__vsc_ipynb_file__"):  # VS Code keeps this up to date.
            with contextlib.suppress(OSError):
                if Path(path).is_file():
                    return NotebookFile.read_file(Path(path))
        # Jupyter tells a kernel only the name that its notebook had when the kernel started.
        initial_name = Path(os.environ.get("JPY_SESSION_NAME", "")).name

        def rank_notebook(notebook: NotebookFile) -> tuple[list[bool], bool, float]:
            saved_sources = _get_saved_sources(notebook)
            has_sources_latest_first = [source in saved_sources for source in reversed(self._file_times_by_source)]
            return has_sources_latest_first, notebook.path.name == initial_name, notebook.modification_time

        return max(find_notebooks(assignment_id, ASSIGNMENT_DIRECTORY), key=rank_notebook, default=None)


def _create_execution(info: Any, error: BaseException | None) -> CellExecution:
    """Return the execution that IPython's `info` describes, which raised `error` unless that is None."""
    source, cell_id = info.raw_cell or "", getattr(info, "cell_id", None) or ""
    if error is None:
        return CellExecution(source, cell_id=cell_id)
    description = type(error).__name__
    with contextlib.suppress(Exception):  # The student's own exception class may fail to format itself.
        description += f": {error.msg if isinstance(error, SyntaxError) else error}"
    description = " ".join(description.split()).removesuffix(":")[:MAX_REPORT_TEXT_LENGTH]
    return CellExecution(source, _find_error_line_number(error, source), description, cell_id)


def _find_error_line_number(error: BaseException, source: str) -> int:
    """Return the top-level line of the cell `source` that raised `error`, or the line of its syntax error."""
    frames = traceback.walk_tb(error.__traceback__)
    line_numbers = [line_number for frame, line_number in frames if frame.f_code.co_name == "<module>"]
    if source.lstrip().startswith("%%") and len(line_numbers) > 1:  # The magic executes the lines below it.
        line_numbers = [line_numbers[1] + 1]
    elif not line_numbers and isinstance(error, SyntaxError) and error.lineno:
        line_numbers = [error.lineno]
    # IPython drops leading blank lines before it compiles a cell.
    leading_blank_count = source.count("\n", 0, len(source) - len(source.lstrip()))
    return leading_blank_count + next(iter(line_numbers), 1)


def _get_saved_sources(notebook: NotebookFile) -> set[str]:
    return {source.strip() for source in notebook.code}
