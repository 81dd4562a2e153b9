"""The last stage of every command: merge the manual grades, then write the reports and the exports."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import ReglabError
from autograder.gradebook.parts.statistics import GraderMean
from autograder.gradebook.student_grade import StudentGrade
from autograder.gradebook.sync import ReportData, sync_gradebook
from autograder.pipeline.options import DEFAULT_OUTPUT_OPTIONS, OutputOptions, ReportOptions
from autograder.reports import ci
from autograder.reports.lms_exports import LmsExport
from autograder.reports.writer import write_reports
from autograder.similarity.cache import find_similar_clusters, import_earlier_work
from autograder.store.grade_records import GradeChange
from autograder.store.repository import ResultStore

SPREADSHEET_SUFFIXES = (".xlsx", ".ods", ".numbers")


@dataclass(frozen=True)
class PipelineResult:
    """What a command has written, for the summary that the CLI prints."""

    results_directory: Path
    grades: Sequence[StudentGrade]
    exports: Sequence[LmsExport]
    similar_cluster_count: int
    new_changes: Sequence[GradeChange]  # The entries that this command added to the audit log.
    unread_spreadsheets: Sequence[Path]  # Files such as marks.xlsx, which someone probably saved in place of marks.csv.
    grader_means: Sequence[GraderMean] = ()


def finalize_results(
    store: ResultStore,
    previous_change_count: int,
    output_options: OutputOptions = DEFAULT_OUTPUT_OPTIONS,
    report_options: ReportOptions | None = None,
) -> PipelineResult:
    """Merge marks.csv and `report_options.marks_files` into `store`, record the grades, and write every output.

    `previous_change_count` is the length of the audit log when the command started. If a row of marks is invalid,
    nothing is written, and the ReglabError includes the command that resumes the work.
    """
    report_options = report_options or ReportOptions()
    root = store.paths.root
    try:
        report_data = sync_gradebook(store, report_options.marks_files)
    except ReglabError as error:
        command = _format_resume_command(root, report_options, output_options)
        raise ReglabError(
            f"{error}\nNo page was written. Fix that, then run `{command}`. Any other option has been stored."
        ) from None
    exports, similar_cluster_count = write_outputs(store, report_data, output_options)
    spreadsheets = (store.paths.marks_csv.with_suffix(suffix) for suffix in SPREADSHEET_SUFFIXES)
    return PipelineResult(
        results_directory=root,
        grades=report_data.grades,
        exports=exports,
        similar_cluster_count=similar_cluster_count,
        new_changes=report_data.changes[previous_change_count:],
        unread_spreadsheets=[path for path in spreadsheets if path.exists() and path not in report_options.marks_files],
        grader_means=report_data.grader_means,
    )


def write_outputs(
    store: ResultStore, report_data: ReportData, options: OutputOptions = DEFAULT_OUTPUT_OPTIONS
) -> tuple[list[LmsExport], int]:
    """Write every report of `report_data`. Return the platform's exports and the number of similar clusters."""
    for earlier_directory in options.compare_with:
        import_earlier_work(store, earlier_directory)
    similar_clusters = find_similar_clusters(store, report_data.grades)
    exports = write_reports(report_data, similar_clusters)
    for path, render in ((options.junit_path, ci.render_junit), (options.summary_path, ci.render_summary)):
        if path:
            # Not replaced atomically: a CI system may name a mounted file or a device.
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(render(report_data.grades, options.fail_under_percent), encoding="utf-8", errors="replace")
    return exports, len(similar_clusters)


def _format_resume_command(root: Path, report_options: ReportOptions, output_options: OutputOptions) -> str:
    """Return `reglab report` for `root` with the options that were not stored, quoted for this system's shell."""
    unstored_options = [
        *(("--give", file, student) for file, student in report_options.reassignments),
        *(("--marks", path) for path in report_options.marks_files),
        *(("--compare-with", path) for path in output_options.compare_with),
        ("--fail-under", output_options.fail_under_percent),
        ("--junit", output_options.junit_path),
        ("--summary", output_options.summary_path),
    ]
    arguments = ["reglab", "report", str(root)]
    for name, *values in unstored_options:
        if None not in values:
            arguments += [str(name), *map(str, values)]
    return subprocess.list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)
