"""The command line. A new interpreter costs seconds, so only tests of process behaviour start one."""

import os
import re
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from autograder.sandbox import availability
from autograder.store.connection import open_store
from tests.support import TINY_COURSE, insert_cells, replace_source, run_reglab
from tests.workspace import read_csv_rows

requires_sandbox = pytest.mark.skipif(
    bool(availability.get_unavailability_reason()), reason="needs Landlock and seccomp"
)
PROFILE_IMPORTS = {"PYTHONPROFILEIMPORTTIME": "1"}

# Runs `reglab`, and kills it with SIGKILL as soon as it has stored two results.
SELF_KILLING_PROGRAM = """
import os
from autograder.cli import main, output

def track_submissions(self, submissions, total):
    for count, submission in enumerate(submissions, 1):
        if count == 2:
            os.kill(os.getpid(), 9)
        yield submission

output.TerminalProgress.track_submissions = track_submissions
main()
"""


def start_python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(
        command, cwd=TINY_COURSE.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
    )


def parse_imported_packages(stderr):
    """Return the top-level modules that a process with `PROFILE_IMPORTS` listed in `stderr`."""
    return set(re.findall(r"\| +(\w+)$", stderr, re.MULTILINE))


def test_help_imports_no_heavy_library():
    process = run_reglab("grade", "--help", env=PROFILE_IMPORTS)
    imported = parse_imported_packages(process.stderr)
    assert "--unconfined, --no-sandbox" in process.stdout
    assert "click" in imported and not imported & {"otter", "pandas", "numpy", "pydantic", "jinja2", "flask"}


@requires_sandbox
@pytest.mark.slow
def test_grade_writes_ci_reports_and_rerun_imports_no_numeric_library(workspace):
    submissions, results = workspace.submissions_directory, workspace.results_directory
    solution = workspace.create_notebook()
    workspace.submit_notebook("s001", workspace.create_notebook(free_response="First."))
    workspace.submit_notebook("s002", replace_source(solution, "noise = fit", "while True: pass\nnoise = fit"))
    private_paths = submissions / "s001.ipynb", results / ".reglab/store.sqlite"
    workspace.submit_notebook("s003", insert_cells(solution, *(f"open({str(path)!r})" for path in private_paths)))
    (submissions / "s004.pdf").write_bytes(b"%PDF-1.7")
    junit, summary = workspace.root / "ci/junit.xml", workspace.root / "ci/summary.md"
    arguments = ("grade", submissions, "--out", results, "--junit", junit, "--summary", summary)

    process = run_reglab(*arguments, "--cell-timeout", 1, "--fail-under", 70, cwd=TINY_COURSE.root, status=1)
    assert "Ran 3 notebooks." in process.stdout and "2 of 4 rows" in process.stderr
    assert workspace.read_grade_rows("score") == [("6",), ("4",), ("6",), ("",)]
    assert "ran out of time, and points were lost" in workspace.read_grades()["s002"]["review"]
    assert workspace.get_feedback_path("s003").read_text(encoding="utf-8").count("PermissionError") == 2
    suite = ElementTree.parse(junit).find("testsuite")
    assert suite.attrib == {"name": "line", "tests": "4", "failures": "1", "errors": "1"}
    assert [case[0].tag for case in suite] == ["system-out", "failure", "system-out", "error"]
    assert "| s002 | line | 4 / 6 | graded |" in summary.read_text(encoding="utf-8")

    workspace.edit_marks_csv({"First.": "2"})
    process = run_reglab(*arguments, "--fail-under", 0, cwd=TINY_COURSE.root, env=PROFILE_IMPORTS, status=1)
    imported = parse_imported_packages(process.stderr)
    assert "Ran 0 notebooks." in process.stdout and "1 of 4 rows" in process.stderr
    assert "jinja2" in imported and not imported & {"otter", "pandas", "numpy"}
    assert workspace.read_grades()["s001"]["total"] == "8"

    workspace.edit_marks_csv({}, {"student": "s004", "question": "score", "points": "4"})
    submissions.rename(workspace.root / "moved")
    run_reglab("report", results, "--fail-under", 66.6, cwd=workspace.root)
    workspace.edit_marks_csv({"First.": "4"})
    assert "Row 2 of" in workspace.run_cli("report", results, status=2).stderr


@requires_sandbox
@pytest.mark.slow
def test_concurrent_runs_resume_killed_run(workspace):
    workspace.submit_notebook("s001", workspace.create_notebook(free_response="First."))
    workspace.run_grade()
    workspace.edit_marks_csv({"First.": "2"})
    for number in range(2, 7):
        notebook = workspace.create_notebook("explained", free_response=f"Reason {number}.")
        workspace.submit_notebook(f"s00{number}", notebook)
    arguments = ("grade", workspace.submissions_directory, "--out", workspace.results_directory)
    with start_python("-c", SELF_KILLING_PROGRAM, *arguments) as killed_process:
        assert killed_process.wait() == -signal.SIGKILL
    workspace.run_report()
    assert sorted(workspace.read_grade_rows("status")) == [("graded",)] * 3 + [("not-run",)] * 3

    with open_store(workspace.results_directory):
        processes = [start_python("-m", "autograder", *arguments) for _ in range(2)]
        assert all("Waiting for another run" in process.stderr.readline() for process in processes)
    first_lines = sorted(process.communicate()[0].splitlines()[0] for process in processes)
    assert first_lines == ["Ran 0 notebooks.", "Ran 3 notebooks."]
    assert workspace.read_grade_rows("score", "total") == [("6", "8"), *[("4", "")] * 5]
    assert len(read_csv_rows(workspace.marks_csv)) == 6


@pytest.mark.slow
def test_demo_replaces_simulated_class_and_rejects_real_work(workspace):
    results = workspace.results_directory
    process = run_reglab("demo", "--students", 18, "--out", results, cwd=TINY_COURSE.root)
    assert str(results / "report.html") in process.stdout
    assert sorted(workspace.read_grade_rows("status")) == [("damaged-notebook",), *[("graded",)] * 17]
    workspace.edit_marks_csv({}, {"student": "student-018", "comment": "Soon gone."})

    workspace.run_cli("demo", "--students", 3, "--out", results)
    students = ["student-001", "student-002", "student-003"]
    assert list(workspace.read_grades()) == students
    for directory_name in ("submissions", "feedback/line"):
        assert sorted(path.stem for path in (results / directory_name).iterdir()) == students
    assert any(b"Soon gone." in backup.read_bytes() for backup in results.glob(".reglab/earlier-marks/*"))

    real_path = workspace.submit_notebook("student-002", workspace.create_notebook(), results / "submissions")
    assert "submissions/student-002.ipynb" in workspace.run_cli("demo", "--out", results, status=2).stderr
    workspace.run_grade(real_path)
    real_path.unlink()
    assert "not simulated" in workspace.run_cli("demo", "--out", results, status=2).stderr


@pytest.mark.parametrize(
    ("option", "share_runner"), [pytest.param("--unconfined", False, marks=pytest.mark.slow), ("--no-sandbox", True)]
)
def test_grade_without_sandbox_support_requires_option(workspace, monkeypatch, option, share_runner):
    monkeypatch.setattr(availability, "get_unavailability_reason", lambda: "the sandbox needs Linux")
    workspace.submit_notebook("s001", workspace.create_notebook())
    arguments = ["grade", workspace.submissions_directory, "--out", workspace.results_directory]
    error_text = workspace.run_cli(*arguments, status=2).stderr
    assert all(text in error_text for text in ("needs Linux", "Docker", "Gradescope", "--unconfined"))
    assert not workspace.results_directory.exists()
    workspace.run_cli(*arguments, option, share_runner=share_runner)
    assert workspace.read_grade_rows("score") == [("6",)]


@pytest.mark.parametrize(
    ("arguments", "expected_error"),
    [
        (["grade", "nowhere", "--out", "out"], "nowhere"),
        (["grade", ".", "--out", "out", "--fail-under", "nan"], "finite"),
        (["grade", ".", "--out", "out", "--unconfined", "--roster", os.devnull], "Cannot read"),
        (["grade", ".", "--out", "out", "--unconfined", "--assignment", "99"], "no assignment"),
        (["report", "out"], "holds no results"),
    ],
)
def test_invalid_arguments_exit_2_and_write_nothing(workspace, arguments, expected_error):
    assert expected_error in workspace.run_cli(*arguments, cwd=workspace.root, status=2).stderr
    assert not list(workspace.root.iterdir())
