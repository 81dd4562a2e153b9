"""The interface through which the pipeline reports its progress."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

ItemT = TypeVar("ItemT")


class ProgressReporter:
    """Receives the pipeline's progress. This base class displays nothing, and the CLI overrides each method."""

    def track_submissions(self, submissions: Iterable[ItemT], total: int) -> Iterable[ItemT]:
        """Return the `total` items of `submissions` unchanged. Each is produced when its notebook has been executed."""
        return submissions

    def report_executed_count(self, executed_count: int) -> None:
        """Report that `grade` has executed `executed_count` notebooks, and now writes the reports."""

    def report_simulated_class(self, student_count: int, directory: Path) -> None:
        """Report that `demo` has written `student_count` notebooks to `directory`, and now grades them."""


NO_PROGRESS = ProgressReporter()
