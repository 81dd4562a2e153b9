"""The commands that grade a class and report on it: `grade`, `report` and `demo`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.output import TerminalProgress, enforce_minimum_score, print_result
from autograder.cli.parameters import (
    DIRECTORY,
    add_assignment_options,
    add_output_options,
    require_finite,
)
from autograder.course.discovery import find_course
from autograder.pipeline.options import GradeOptions, OutputOptions, PolicyOptions, ReportOptions, RunnerOptions

if TYPE_CHECKING:
    from autograder.collect import StudentFrom


@click.command("grade")
@click.argument("input_paths", metavar="PATH...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    "results_directory",
    type=DIRECTORY,
    required=True,
    metavar="DIR",
    help="The results directory. Later runs add to it.",
)
@click.option(
    "--assignment", metavar="ID", help="Grade only this assignment. By default it is detected in each notebook."
)
@click.option(
    "--jobs",
    "worker_count",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Notebooks to run in parallel; by default one per core.",
)
@click.option(
    "--cell-timeout",
    type=click.FloatRange(0, 86_400, min_open=True),
    callback=require_finite,
    metavar="S",
    help="Timeout for one cell, in seconds (default: 30). Remembered.",
)
@click.option(
    "--student-from",
    type=click.Choice(["file", "folder"]),
    help="Without a roster: whether each file, or each directory or zip, is named for its student.",
)
@click.option(
    "--update-lesson",
    "update_lessons",
    is_flag=True,
    help="Regrade the stored notebooks with the current version of the lesson. PATH is then optional.",
)
@click.option(
    "--unconfined",
    "--no-sandbox",
    "is_sandbox_disabled",
    is_flag=True,
    help="Run the notebooks without the sandbox, with all your permissions. Only if you trust them.",
)
@add_assignment_options
@add_output_options
def grade_submissions(
    input_paths: tuple[Path, ...],
    results_directory: Path,
    assignment: str | None,
    worker_count: int | None,
    cell_timeout: float | None,
    student_from: "StudentFrom | None",
    update_lessons: bool,
    is_sandbox_disabled: bool,
    roster: Path | None,
    column: str | None,
    counts_as: str | None,
    policy: PolicyOptions,
    output_options: OutputOptions,
) -> None:
    """Grade notebooks, directories, zips and platform downloads."""
    from autograder.pipeline.workflows import has_results, run_grade

    if not input_paths and not (update_lessons and has_results(results_directory)):
        raise click.UsageError("Name the notebooks, directories or zips to grade.")
    options = GradeOptions(
        input_paths=input_paths,
        assignment=assignment,
        roster=roster,
        column=column,
        counts_as=counts_as,
        policy=policy,
        student_from=student_from,
        update_lessons=update_lessons,
    )
    runner = RunnerOptions(is_sandboxed=not is_sandbox_disabled, worker_count=worker_count, cell_timeout=cell_timeout)
    result = run_grade(results_directory, find_course(), options, runner, output_options, TerminalProgress())
    print_result(result)
    enforce_minimum_score(result, output_options.fail_under_percent)


@click.command("report")
@click.argument("results_directory", metavar="DIR", type=DIRECTORY)
@click.option(
    "--marks",
    "marks_files",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Merge another grader's marks: a spreadsheet, or a part from `reglab split` or its zip.",
)
@click.option(
    "--give",
    "reassignments",
    nargs=2,
    multiple=True,
    metavar="FILE STUDENT",
    help="Assign the submission FILE to STUDENT.",
)
@click.option(
    "--drop",
    "students_to_drop",
    multiple=True,
    metavar="STUDENT",
    help="Leave a student out. Their work and marks are kept.",
)
@click.option("--restore", "students_to_restore", multiple=True, metavar="STUDENT", help="Undo --drop.")
@click.option(
    "--assignment",
    metavar="ID",
    help="The assignment that --roster, --column, --counts-as, --late-penalty, --due and --missing apply to.",
)
@add_assignment_options
@add_output_options
def write_reports(
    results_directory: Path,
    marks_files: tuple[Path, ...],
    reassignments: tuple[tuple[str, str], ...],
    students_to_drop: tuple[str, ...],
    students_to_restore: tuple[str, ...],
    assignment: str | None,
    roster: Path | None,
    column: str | None,
    counts_as: str | None,
    policy: PolicyOptions,
    output_options: OutputOptions,
) -> None:
    """Rewrite the grades, feedback and report.

    Applies marks.csv and the options to the results directory DIR. Runs no notebook.
    """
    from autograder.pipeline.workflows import run_report
    from autograder.reports.grader_means import show_grader_means

    options = ReportOptions(
        marks_files=marks_files,
        reassignments=reassignments,
        students_to_drop=students_to_drop,
        students_to_restore=students_to_restore,
        assignment=assignment,
        roster=roster,
        column=column,
        counts_as=counts_as,
        policy=policy,
    )
    result = run_report(results_directory, options, output_options)
    show_grader_means(result.grader_means)
    print_result(result)
    enforce_minimum_score(result, output_options.fail_under_percent)


@click.command("demo")
@click.option(
    "--students",
    "student_count",
    type=click.IntRange(1, 100_000),
    default=40,
    show_default=True,
    metavar="N",
    help="The size of the class.",
)
@click.option("--assignment", metavar="ID", help="The assignment to simulate; by default the course's first.")
@click.option(
    "--out",
    "results_directory",
    type=DIRECTORY,
    default="demo",
    show_default=True,
    metavar="DIR",
    help="The results directory. The notebooks go in DIR/submissions/.",
)
def run_demo(student_count: int, assignment: str | None, results_directory: Path) -> None:
    """Write a simulated class, and grade it."""
    from autograder.pipeline import workflows

    print_result(workflows.run_demo(results_directory, find_course(), student_count, assignment, TerminalProgress()))
