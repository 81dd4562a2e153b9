"""The part of Regression Lab that is also shipped to students.

A copy of this package lies beside every student's notebook. So it imports nothing else of `autograder`, and needs
only otter and the scientific stack.

The student's client, which the instructor's commands never import:

    client/        the `grader` object of a live notebook, and check.py

The shared core, which gives the notebook, check.py, `reglab grade` and Gradescope the same results. Each part imports
only those below it:

    grading.py     the sequence for one notebook: execute, pre-check, diagnose, check
    notebook/      reading notebook files: cells, questions and free responses
    diagnosis/     locating the fault behind a wrong answer
    execution/     running a notebook's cells in a worker process
    checks/        answer keys, comparing values, and the messages about an answer
    i18n/          the message catalogs
    validation.py  parsing untrusted JSON

Handed-out notebooks call `start` or `start_solutions`, and otter test files call `judge` and `chosen`, so these names
cannot change.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .checks.otter_tests import chosen, judge

if TYPE_CHECKING:
    from .client.bootstrap import UnavailableGraderStub
    from .client.grader import Grader
    from .client.solutions import SolutionsGrader

__all__ = ["chosen", "judge", "start", "start_solutions"]


def start(assignment: str, language: str) -> "Grader | UnavailableGraderStub":
    """Return the `grader` object for a notebook of the assignment with the id `assignment`, in `language`."""
    from .client.bootstrap import create_grader  # Only a live notebook needs the client, and with it IPython.

    return create_grader(assignment, language)


def start_solutions(
    assignment: str, language: str, *, requirements: Sequence[str] = (), pins: Sequence[str] = ()
) -> "SolutionsGrader":
    """Return the `grader` object for the worked notebook of `assignment`, which needs the packages `requirements`."""
    from .client.solutions import prepare_solutions

    return prepare_solutions(assignment, language, requirements, pins)
