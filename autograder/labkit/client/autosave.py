"""Make JupyterLab save the running notebook, and detect when notebook files are saved."""

import contextlib
import html
import os
import secrets
import time

from IPython.display import display

from ..notebook.notebook_file import NotebookFile, find_notebooks
from .assignment_files import ASSIGNMENT_DIRECTORY

SAVE_TIMEOUT_SECONDS = 10
POLL_INTERVAL_SECONDS = 0.1


def save_running_notebook(assignment_id: str, status_text: str) -> NotebookFile | None:
    """Save the running notebook of `assignment_id`, showing `status_text` meanwhile, and return its file.

    Returns None outside JupyterLab, or after `SAVE_TIMEOUT_SECONDS`. JupyterLab can save only the active tab, or all
    tabs. So all are saved while this cell's output holds a nonce, which identifies the file.
    """
    if "JPY_SESSION_NAME" not in os.environ:
        return None
    import ipylab  # type: ignore[import-untyped]

    nonce = secrets.token_hex(8)
    output = {"text/plain": nonce, "text/html": html.escape(status_text)}
    handle = display(output, raw=True, display_id=True)  # type: ignore[no-untyped-call]
    initial_times, deadline = get_modification_times(), time.monotonic() + SAVE_TIMEOUT_SECONDS
    ipylab.JupyterFrontEnd().commands.execute("docmanager:save-all")
    try:
        while time.monotonic() < deadline:
            time.sleep(POLL_INTERVAL_SECONDS)
            if get_modification_times() <= initial_times:
                continue
            for notebook in find_notebooks(assignment_id, ASSIGNMENT_DIRECTORY):
                if any(nonce in cell.output for cell in notebook.cells):
                    return notebook
        return None
    finally:
        handle.update({"text/plain": "", "text/html": ""}, raw=True)


def get_modification_times() -> set[float]:
    """Return the modification times of the notebook files in the assignment directory."""
    times = set()
    for path in ASSIGNMENT_DIRECTORY.glob("*.ipynb"):
        with contextlib.suppress(OSError):
            times.add(path.stat().st_mtime)
    return times
