"""A student's notebook on a real IPython shell in this process, where a restart takes milliseconds."""

import copy
import os
import re
import sys
from contextlib import chdir, contextmanager
from types import SimpleNamespace

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from autograder import labkit
from autograder.labkit.client import assignment_files, autosave, bootstrap, grader, history
from tests.support import save_notebook

ROW_PATTERN = re.compile(r"^  \S `(\w+)` — (.*) \(.*\)$", re.MULTILINE)


class LiveNotebook:
    """The cells of `notebook`, to edit, run and save. With `has_cell_ids`, IPython is told each cell's id."""

    def __init__(self, notebook, directory, *, has_cell_ids):
        self.notebook = copy.deepcopy(notebook)
        self.cells = {cell["id"]: cell for cell in self.notebook["cells"] if cell["cell_type"] == "code"}
        self.shell = None
        self.transcript = []
        (self._path,) = directory.glob("*.ipynb")
        self._has_cell_ids = has_cell_ids
        self.save_file()
        self.restart_kernel()

    def restart_kernel(self):
        """Replace the shell and the grader's history, and run the set-up cell."""
        InteractiveShell.clear_instance()
        config = Config({"HistoryManager": {"enabled": False}})
        self.shell = InteractiveShell.instance(config=config, xmode="Minimal")
        self.shell.showtraceback = lambda *args, **kwargs: None  # Formatting one takes longer than a check.
        self.shell.enable_gui = lambda gui=None: None
        grader.HISTORY = history.ExecutionHistory()
        self.transcript.append("# Restart")
        assert self.run_cell(self.find_cell_id("labkit.start(")).success

    def save_file(self):
        """Save the notebook with a modification time that differs from the last one."""
        previous_time = self._path.stat().st_mtime
        save_notebook(self.notebook, self._path)
        os.utime(self._path, (previous_time + 1, previous_time + 1))
        self.transcript.append("# Save")

    def find_cell_id(self, text):
        return next(cell_id for cell_id, cell in self.cells.items() if text in cell["source"])

    def run_cell(self, cell_id, source=None):
        """Run the cell `cell_id`, after replacing its source by `source` if that is given."""
        if source is not None:
            self.cells[cell_id]["source"] = source
        return self.run_source(self.cells[cell_id]["source"], cell_id)

    def run_source(self, source, cell_id="scratch"):
        self.transcript.append(f"# Cell {cell_id}\n{source}")
        with capture_output():
            return self.shell.run_cell(source, store_history=True, cell_id=cell_id if self._has_cell_ids else None)

    def get_panel(self, source):
        """Return the panel that the `grader` call `source` displays."""
        result = self.run_source(source, cell_id=source)
        result.raise_error()
        self.transcript.append(repr(result.result))
        return result.result

    def check_question(self, question):
        """Return the text that the check of `question` displays."""
        return repr(self.get_panel(f'grader.check("{question}")'))


def parse_statuses(text):
    """Return the status of each answer in the output `text` of a check."""
    return dict(ROW_PATTERN.findall(text))


@contextmanager
def open_live_notebook(notebook, directory, runner, *, has_cell_ids=True):
    """Yield a `LiveNotebook` in the assignment `directory`. Its diagnoses run on the warm `runner`."""
    local_runner = SimpleNamespace(
        run_request=lambda request: runner.submit_request(request).result(), prestart_worker=lambda: None
    )
    with pytest.MonkeyPatch.context() as patch, chdir(directory):
        patch.setenv("IPYTHONDIR", str(directory / ".ipython"))
        patch.setitem(sys.modules, "labkit", labkit)
        patch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # A shell replaces it.
        patch.setattr(sys, "path", list(sys.path))
        for module in (assignment_files, autosave, grader, history):
            patch.setattr(module, "ASSIGNMENT_DIRECTORY", directory)
        patch.setattr(assignment_files, "PRACTICE_DIRECTORY", directory / "practice")
        patch.setattr(bootstrap, "use_korean_font", lambda is_colab: True)  # It changes matplotlib's global settings.
        patch.setattr(grader, "HISTORY", grader.HISTORY)
        patch.setattr(grader, "_get_runner", lambda language: local_runner)
        try:
            yield LiveNotebook(notebook, directory, has_cell_ids=has_cell_ids)
        finally:
            InteractiveShell.clear_instance()
