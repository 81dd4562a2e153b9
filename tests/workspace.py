"""A temporary submissions directory and results directory, graded in process on the session's warm runner.

The fixtures `workspace` and `cached_spec` are in tests/conftest.py.
"""

import csv
import io
import json
import logging
import random
import shutil
import sqlite3
from contextlib import closing, contextmanager, nullcontext, redirect_stderr, redirect_stdout
from subprocess import CompletedProcess

import pytest

from autograder.cli import run_command
from autograder.course.discovery import Course
from autograder.pipeline import runners, workflows
from autograder.pipeline.options import GradeOptions, ReportOptions
from autograder.pipeline.progress import ProgressReporter
from autograder.web.session import GradingSession
from autograder.web.views import render_answers_page
from tests.downloads import write_rows
from tests.support import TINY_COURSE, copy_tiny_course, save_notebook

LINE_LESSON = TINY_COURSE.get_lesson("line")
OTHER_LESSON_REPLACEMENTS = {
    "coefficients": "betas",
    "residual_df": "df_left",
    "residual_sum": "leftover",
    "noise": "variance",
    "Water and crop": "Another field",
    "물과 수확량": "다른 밭",
}


def create_two_lesson_course(directory):
    """Copy the tiny course into `directory`, and add a lesson "other": "line" with other names and another title."""
    root = copy_tiny_course(directory)
    source = LINE_LESSON.master.read_text(encoding="utf-8")
    for old, new in OTHER_LESSON_REPLACEMENTS.items():
        source = source.replace(old, new)
    (root / "solutions/other").mkdir()
    (root / "solutions/other/master.py").write_text(source, encoding="utf-8")
    return Course(root)


def read_csv_rows(path):
    """Return the rows of the CSV file at `path`, as dicts by column title."""
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def encode_notebook(notebook):
    """Return the bytes of an .ipynb file that contains `notebook`."""
    return json.dumps(notebook).encode()


def render_first_answers_page(results_directory):
    """Return the web app's page of free responses for the first assignment in `results_directory`."""
    with GradingSession(results_directory).open_transaction() as session:
        return render_answers_page(session, next(iter(session.gradebook.lessons)))


@contextmanager
def capture_warnings(messages):
    """Append to `messages` the text of each warning that the package logs inside the block."""
    handler = logging.Handler(logging.WARNING)
    handler.emit = lambda record: messages.append(record.getMessage())
    logger = logging.getLogger("autograder")
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


class RecordingProgress(ProgressReporter):
    """Keeps the number of notebooks that `grade` executed."""

    executed_count = None

    def report_executed_count(self, executed_count):
        self.executed_count = executed_count


class GradingWorkspace:
    """The directory `root`, with submissions/ and results/ inside it, and the pipeline's commands on them.

    `warnings` collects the messages that those commands log.
    """

    def __init__(self, harness, root, course=TINY_COURSE):
        self.harness = harness
        self.root = root
        self.course = course
        self.submissions_directory = root / "submissions"
        self.results_directory = root / "results"
        self.marks_csv = self.results_directory / "marks.csv"
        self.warnings = []

    def create_notebook(self, *mistake_names, lesson="line", language="en", **fill_options):
        """Return a completed notebook with the named known mistakes. `fill_options` go to `fill_notebook`."""
        lesson = self.course.get_lesson(lesson)
        mistakes = [mistake for mistake in lesson.mistakes if mistake.name in mistake_names]
        return self.harness.get_notebook_factory(lesson, language).fill_notebook(mistakes=mistakes, **fill_options)

    def get_blank_notebook(self):
        """Return the notebook of the lesson "line" as students receive it."""
        return self.harness.get_notebook_factory(self.course.get_lesson("line")).blank

    def submit_notebook(self, name, notebook, directory=None):
        """Save `notebook` as `name`.ipynb in `directory` (by default submissions/), and return its path."""
        return save_notebook(notebook, (directory or self.submissions_directory) / f"{name}.ipynb")

    def run_grade(self, *input_paths, runner=None, progress=None, **options):
        """Do what `reglab grade` does, and return the number of notebooks executed.

        `input_paths` defaults to submissions/. `options` are fields of `GradeOptions`, such as `roster=path` or
        `policy=PolicyOptions(missing_zero=True)`. `progress` is a `RecordingProgress`.
        """
        grade_options = GradeOptions(input_paths=input_paths or [self.submissions_directory], **options)
        course = Course(self.course.root)  # A `Course` caches its lessons, and a test may have edited a master.
        progress = progress or RecordingProgress()
        with capture_warnings(self.warnings):
            runner = runner or self.harness.runner
            workflows.run_grade(self.results_directory, course, grade_options, runner, progress=progress)
        return progress.executed_count

    def run_report(self, *marks_files, **options):
        """Do what `reglab report` does. `options` are fields of `ReportOptions`."""
        with capture_warnings(self.warnings):
            workflows.run_report(self.results_directory, ReportOptions(marks_files=marks_files, **options))

    def run_cli(self, *arguments, cwd=None, status=0, share_runner=True):
        """Run `reglab` with `arguments` in this process, assert its exit `status`, and return a `CompletedProcess`.

        `cwd` defaults to the course's root. Unless `share_runner` is False, the command uses the harness's runner,
        so --jobs and --cell-timeout have no effect, and Colab's libraries are not tried.
        """
        stdout, stderr = io.StringIO(), io.StringIO()
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(stdout), redirect_stderr(stderr):
            patch.chdir(cwd or self.course.root)
            if share_runner:
                for factory_name in ("create_grading_runner", "create_course_runner"):
                    patch.setattr(runners, factory_name, lambda *_: nullcontext(self.harness.runner))
            with pytest.raises(SystemExit) as exit_info:
                run_command([str(argument) for argument in arguments])
        assert exit_info.value.code == status, stdout.getvalue() + stderr.getvalue()
        return CompletedProcess(arguments, status, stdout.getvalue(), stderr.getvalue())

    def reassign_submission(self, file, student):
        """Do what `reglab report --give FILE STUDENT` does."""
        self.run_report(reassignments=[(file, student)])

    def drop_student(self, student):
        """Do what `reglab report --drop STUDENT` does."""
        self.run_report(students_to_drop=[student])

    def restore_student(self, student):
        """Do what `reglab report --restore STUDENT` does."""
        self.run_report(students_to_restore=[student])

    def read_changes(self, *columns):
        """Return the values of `columns` in each row of changes.csv."""
        return self._read_columns("changes.csv", columns)

    def read_grade_rows(self, *columns):
        """Return the values of `columns` in each row of grades.csv."""
        return self._read_columns("grades.csv", columns)

    def read_grades(self, *columns):
        """Return each student's only row of grades.csv: the values of `columns`, or a dict if none is named."""
        rows = read_csv_rows(self.results_directory / "grades.csv")
        grades = {row["student"]: tuple(row[name] for name in columns) if columns else row for row in rows}
        assert len(grades) == len(rows)
        return grades

    def _read_columns(self, file_name, columns):
        return [tuple(row[name] for name in columns) for row in read_csv_rows(self.results_directory / file_name)]

    def edit_marks_csv(self, points_by_text=None, *extra_rows):
        """Edit marks.csv as a person would: set the points of the responses by their text, and append `extra_rows`."""
        rows = read_csv_rows(self.marks_csv)
        for row in rows:
            row["points"] = (points_by_text or {}).get(row["text"], row["points"])
        header = list(rows[0])
        body = [[row.get(name, "") for name in header] for row in [*rows, *extra_rows]]
        write_rows(self.marks_csv, [header, *body])

    def get_feedback_path(self, student):
        """Return the path of the feedback page of `student`."""
        return self.results_directory / self.read_grades()[student]["feedback"]

    def render_answers_page(self):
        """Return the web app's page of free responses for the first assignment."""
        return render_first_answers_page(self.results_directory)

    def shuffle_store(self, seed):
        """Reorder the rows of every table but the change log, whose order is significant."""
        generator = random.Random(seed)
        with closing(sqlite3.connect(self.results_directory / ".reglab/store.sqlite")) as database, database:
            tables = database.execute(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'changes' ORDER BY name"
            )
            for (table,) in tables.fetchall():
                rows = database.execute(f"SELECT * FROM {table}").fetchall()
                generator.shuffle(rows)
                database.execute(f"DELETE FROM {table}")
                for row in rows:
                    database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    def copy_to(self, directory):
        """Copy `root` into `directory`, and return the workspace of the copy."""
        shutil.copytree(self.root, directory, dirs_exist_ok=True)
        return type(self)(self.harness, directory, self.course)
