"""What the set-up cell runs: create the notebook's `grader`, or say what is missing."""

import importlib
import importlib.util
import subprocess
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

from IPython.display import display

from ..checks.enums import DatasetKind
from ..checks.runtime_settings import RuntimeSettings
from ..checks.values import filled
from ..execution.limits import OTTER_REQUIREMENT
from ..i18n import translate_message
from .assignment_files import extract_assignment_files
from .display import ResultPanel, create_notice
from .fonts import use_korean_font
from .requirements import add_pins, find_unsatisfied_requirements

if TYPE_CHECKING:
    from .grader import Grader


@dataclass(frozen=True)
class UnavailableGraderStub:
    """The `grader` of a notebook whose set-up failed."""

    reason: ResultPanel
    filled = staticmethod(filled)

    def check(self, *args: object, **kwargs: object) -> ResultPanel:
        """Return the notice that says what is missing."""
        return self.reason

    check_all = export = progress = check


def create_grader(assignment_id: str, language: str) -> "Grader | UnavailableGraderStub":
    """Return the grader of `assignment_id` in `language`. If its files or otter are missing, return a stub."""

    def show_notice(message_id: str, **params: object) -> ResultPanel:
        return _show_notice(language, message_id, assignment=assignment_id, otter=OTTER_REQUIREMENT, **params)

    answer_key = extract_assignment_files(assignment_id, language)
    if answer_key is None:
        return UnavailableGraderStub(show_notice("files.missing"))
    is_grading = answer_key.dataset_kind == DatasetKind.HIDDEN  # Stock otter is running the notebook.
    if answer_key.assignment_id != assignment_id and not is_grading:
        return UnavailableGraderStub(show_notice("files.lesson", other=answer_key.assignment_id))

    is_colab = "google.colab" in sys.modules
    if not importlib.util.find_spec("otter"):
        if not is_colab:  # Anywhere else the environment is the student's, and nothing is installed into it.
            return UnavailableGraderStub(show_notice("otter.missing"))
        show_notice("otter.installing")
        if not _install_packages([OTTER_REQUIREMENT]):
            return UnavailableGraderStub(show_notice("otter.failed"))

    if not is_grading:
        prepare_environment(answer_key.runtime, language, is_colab=is_colab)

    from .exam_grader import ExamGrader  # These import otter.
    from .grader import Grader

    grader_class = ExamGrader if answer_key.is_exam else Grader
    return grader_class(answer_key, language, is_colab=is_colab)


def prepare_environment(runtime: RuntimeSettings, language: str, *, is_colab: bool) -> None:
    """Select a font for `language`, and name the missing requirements of `runtime`, or on Colab install them."""
    if requirements := find_unsatisfied_requirements(runtime):
        packages = " ".join(f'"{requirement.partition(";")[0].strip()}"' for requirement in requirements)
        _show_notice(language, "requirements.installing" if is_colab else "requirements.missing", packages=packages)
        if is_colab and not _install_packages(add_pins(requirements, runtime)):
            _show_notice(language, "requirements.failed", packages=packages)
    if language == "ko" and not use_korean_font(is_colab=is_colab):
        _show_notice(language, "font.missing")


def _show_notice(language: str, message_id: str, **params: object) -> ResultPanel:
    panel = create_notice(translate_message(language, message_id, **params))
    display(panel)  # type: ignore[no-untyped-call]
    return panel


def _install_packages(requirements: list[str]) -> bool:
    """Install `requirements` into this Python with pip, and return True if that succeeds."""
    process = subprocess.run([sys.executable, "-m", "pip", "install", *requirements], capture_output=True)
    importlib.invalidate_caches()
    return process.returncode == 0
