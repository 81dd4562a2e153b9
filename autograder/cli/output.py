"""What the commands print, and their exit statuses."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.pipeline.progress import ItemT, ProgressReporter

if TYPE_CHECKING:
    from autograder.pipeline.outputs import PipelineResult

EXIT_CHECK_FAILED = 1  # The command worked, but `--check` or `--fail-under` found a problem.
EXIT_ERROR = 2  # Click uses the same status for a usage error.


class StderrHandler(logging.Handler):
    """Prints each log message to stderr as plain text, without a level or a time."""

    def emit(self, record: logging.LogRecord) -> None:
        """Print `record` to the current `sys.stderr`."""
        click.echo(self.format(record), err=True)


@contextmanager
def print_warnings() -> Iterator[None]:
    """Print the warnings that this package logs inside the block."""
    logger, handler = logging.getLogger("autograder"), StderrHandler(logging.WARNING)
    logger.addHandler(handler)
    logger.propagate = False  # A library may add a handler to the root logger, which would print each message again.
    try:
        yield
    finally:
        logger.propagate = True
        logger.removeHandler(handler)


class TerminalProgress(ProgressReporter):
    """Shows the pipeline's progress in the terminal."""

    def track_submissions(self, submissions: Iterable[ItemT], total: int) -> Iterable[ItemT]:
        """Show a progress bar while `submissions` are graded."""
        from autograder.reports.terminal import show_progress

        return show_progress(submissions, total)

    def report_executed_count(self, executed_count: int) -> None:
        """Print `executed_count`."""
        click.echo(f"Ran {executed_count} {'notebook' if executed_count == 1 else 'notebooks'}.")

    def report_simulated_class(self, student_count: int, directory: Path) -> None:
        """Print `student_count` and `directory`."""
        click.echo(f"Wrote a simulated class of {student_count} to {directory}.")


def print_result(result: "PipelineResult") -> None:
    """Print the summary of `result`, and a warning for each spreadsheet that was not read."""
    from autograder.reports.terminal import show_summary

    show_summary(
        result.grades, result.results_directory, result.exports, result.new_changes, result.similar_cluster_count
    )
    for path in result.unread_spreadsheets:
        advice = "Save it as marks.csv, or pass an xlsx file to `reglab report --marks`."
        click.echo(f"{path} is not read. {advice}", err=True)


def enforce_minimum_score(result: "PipelineResult", fail_under_percent: float | None) -> None:
    """Exit with status 1 if `fail_under_percent` is set, and a grade in `result` is lower, absent or held."""
    if fail_under_percent is None:
        return
    failed_count = sum(not grade.reaches_percent(fail_under_percent) for grade in result.grades)
    if failed_count:
        too_low = f"are under {fail_under_percent:g}% or " if fail_under_percent else ""
        click.echo(f"{failed_count} of {len(result.grades)} rows {too_low}have no score, or are held.", err=True)
        sys.exit(EXIT_CHECK_FAILED)
