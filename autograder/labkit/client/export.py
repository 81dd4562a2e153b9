"""Create otter's submission zip from a saved notebook."""

import contextlib
import tempfile
import time
from pathlib import Path
from typing import Any

from ..checks.answer_key import AnswerKey
from ..i18n import translate_message
from ..notebook.notebook_file import NotebookFile
from .display import ResultPanel, Severity, create_notice
from .progress import MISSING_RESPONSE_STATUSES, format_question_title, get_free_response_statuses


def export_submission(
    otter: Any, notebook: NotebookFile, answer_key: AnswerKey, language: str, *, is_latest: bool
) -> ResultPanel:
    """Write the zip of `notebook` beside it, and return a panel that links to it and lists empty free responses.

    `is_latest` says that the file is known to hold everything that the student has typed.
    """
    notebook_name = notebook.path.name
    zip_name = f"{notebook.path.stem}-submission.zip"  # Without a timestamp, so that each export replaces the last.
    try:
        with contextlib.chdir(notebook.path.parent), tempfile.TemporaryDirectory(prefix=".", dir=".") as directory:
            temporary_path = Path(directory, zip_name)
            otter.export(notebook_name, str(temporary_path), pdf=False, ignore_log=True, display_link=False)
            temporary_path.replace(zip_name)
    except (OSError, ValueError) as error:
        return create_notice(translate_message(language, "export.failed", notebook=notebook_name, reason=error))
    warnings = [
        translate_message(language, "export.unwritten", question=format_question_title(answer_key, question, language))
        for question, status in get_free_response_statuses(answer_key, notebook).items()
        if status in MISSING_RESPONSE_STATUSES
    ]
    save_time = time.strftime("%Y-%m-%d %H:%M", time.localtime(notebook.modification_time))
    message_id = "export.done" if is_latest else "export.unsure"
    summary = translate_message(language, message_id, notebook=notebook_name, time=save_time)
    severity = Severity.SUCCESS if is_latest and not warnings else Severity.WARNING
    return ResultPanel(severity, lines=[summary, *warnings], download_name=zip_name)
