"""What the set-up cell of solutions.zip runs. That notebook has no checks, so it needs neither a key nor otter."""

import contextlib
import sys
import zipfile
from collections.abc import Sequence

from ..checks.runtime_settings import PINNED_ENVIRONMENT, RuntimeSettings
from ..checks.values import filled
from .assignment_files import ASSIGNMENT_DIRECTORY, READ_ERRORS, extract_archive
from .bootstrap import prepare_environment


class SolutionsGrader:
    """The `grader` of a worked notebook, whose starter code calls `grader.filled`."""

    filled = staticmethod(filled)


def format_solutions_name(assignment_id: str) -> str:
    """Return the file name of the worked notebook. It differs from the student's, so unzipping cannot replace that."""
    return f"{assignment_id}-solutions.ipynb"


def prepare_solutions(
    assignment_id: str, language: str, requirements: Sequence[str], pins: Sequence[str]
) -> SolutionsGrader:
    """Extract an uploaded solutions.zip of `assignment_id`, and provide `requirements` and the font of `language`."""
    for path in sorted(ASSIGNMENT_DIRECTORY.glob("*.zip")):
        with contextlib.suppress(*READ_ERRORS), zipfile.ZipFile(path) as archive:
            if format_solutions_name(assignment_id) in archive.namelist():
                extract_archive(archive)
    runtime = RuntimeSettings(tuple(requirements), {PINNED_ENVIRONMENT: tuple(pins)})
    prepare_environment(runtime, language, is_colab="google.colab" in sys.modules)
    return SolutionsGrader()
