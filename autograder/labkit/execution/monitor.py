"""The worker's side of supervision: publish progress, honor skip points, and exit when a limit is exceeded."""

import errno
import io
from collections.abc import Iterable
from os import _exit  # Bound at import, because a cell may replace the attributes of a module.
from pathlib import Path
from threading import active_count

from .limits import EXIT_OUT_OF_DISK, EXIT_OUT_OF_MEMORY, MAX_THREAD_COUNT
from .progress import REPORTING, Progress, Task
from .working_directory import is_over_quota


class Monitor:
    """Decides which statements are skipped. This base class serves a process that has no supervisor."""

    def __init__(self, skip_points: Iterable[Progress] = ()) -> None:
        self.skipped_statements: dict[Task, int] = {point.task: point.statement_index for point in skip_points}

    def publish_progress(self, progress: Progress) -> None:
        """Tell the supervisor that the statement at `progress` is about to be executed."""

    def start_statement(self, progress: Progress) -> bool:
        """Publish `progress`. Return False if an earlier worker hung or crashed there, so that it must be skipped."""
        self.publish_progress(progress)
        return self.skipped_statements.get(progress.task) != progress.statement_index

    def exit_if_fatal(self, error: BaseException) -> None:
        """Exit the process if the notebook cannot continue after a cell has raised `error`."""


class SupervisedMonitor(Monitor):
    """Writes progress records to the start of `report_file`, where the supervisor polls them."""

    def __init__(
        self,
        skip_points: Iterable[Progress],
        report_file: io.FileIO,
        working_directory: Path,
        data_filenames: Iterable[str] = (),
    ) -> None:
        super().__init__(skip_points)
        self._report_file = report_file
        self._working_directory = working_directory
        # There may be thousands of data files, so only the supervisor scans these.
        self._data_paths = {str(working_directory / name.partition("/")[0]) for name in data_filenames}

    def publish_progress(self, progress: Progress) -> None:
        """Check the limits on files and threads, then tell the supervisor of `progress`."""
        # Files and threads outlast the statement that created them. The supervisor polls too rarely to attribute
        # them to that statement, so they are checked here, before its record is overwritten.
        if is_over_quota(self._working_directory, skipped_paths=self._data_paths):
            _exit(EXIT_OUT_OF_DISK)
        if active_count() > MAX_THREAD_COUNT:
            _exit(EXIT_OUT_OF_MEMORY)
        self._report_file.seek(0)
        self._report_file.write(progress.to_bytes())

    def exit_if_fatal(self, error: BaseException) -> None:
        """Exit the process if `error` shows that a resource limit was exceeded."""
        if isinstance(error, MemoryError):
            _exit(EXIT_OUT_OF_MEMORY)  # The cell's objects would starve the later cells, so restart without it.
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            # A full disk is not the student's fault. An empty report makes the supervisor raise RunnerError.
            self.publish_progress(REPORTING)
            _exit(1)
