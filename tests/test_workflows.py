"""The GitHub Actions workflows: our CI, the student's check, and the instructor's grading."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT, SECRET, TINY_COURSE, copy_tiny_course, save_notebook

GRADE_WORKFLOW = ROOT / "docs" / "grade-workflow.yml"
WORKFLOWS = [
    ROOT / ".github/workflows/ci.yml",
    ROOT / "autograder/build/student/.github/workflows/check.yml",
    GRADE_WORKFLOW,
]


def read_steps(workflow):
    return [step for job in yaml.safe_load(workflow.read_bytes())["jobs"].values() for step in job["steps"]]


def run_step(step, cwd, **variables):
    """Execute the script of a workflow `step` with the environment `variables`, and return its exit status."""
    variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(["bash", "-e", "-c", step["run"]], cwd=cwd, env=os.environ | variables).returncode


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_workflows_pass_actionlint():
    process = subprocess.run(["actionlint", *WORKFLOWS], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stdout + process.stderr


@pytest.mark.parametrize("workflow", WORKFLOWS, ids=lambda path: path.name)
def test_only_grade_workflow_has_secret_and_upload(workflow):
    text = workflow.read_text(encoding="utf-8")
    assert yaml.safe_load(text)["permissions"] == {"contents": "read"}
    assert "pull_request_target" not in text
    assert text.count("secrets.") == text.count("upload-") == (workflow == GRADE_WORKFLOW)
    checkouts = [step for step in read_steps(workflow) if "checkout" in step.get("uses", "")]
    assert {checkout["with"]["persist-credentials"] for checkout in checkouts} == {False}


@pytest.mark.parametrize(("visibility", "status"), [("private", 0), ("public", 1), ("internal", 1), ("", 1)])
def test_first_step_requires_private_repository(tmp_path, visibility, status):
    assert run_step(read_steps(GRADE_WORKFLOW)[0], tmp_path, VISIBILITY=visibility) == status


@pytest.mark.slow
def test_grade_step_fails_on_unreadable_file_and_leaks_no_secret(harness, tmp_path, capfd):
    course, summary = copy_tiny_course(tmp_path), tmp_path / "summary.md"
    solution = harness.get_notebook_factory(TINY_COURSE.get_lesson("line")).fill_notebook()
    save_notebook(solution, course / "submissions" / "s001.ipynb")
    (course / "submissions" / "s002.ipynb").write_bytes(b"%PDF-1.7\n")
    *_, grade_step, upload_step = read_steps(GRADE_WORKFLOW)
    assert run_step(grade_step, course, REGLAB_SECRET=SECRET, GITHUB_STEP_SUMMARY=str(summary)) == 1
    assert "1 of 2 graded" in summary.read_text(encoding="utf-8")

    assert upload_step["with"]["include-hidden-files"] is False
    results = course / upload_step["with"]["path"]
    uploaded = [path for path in results.rglob("*.*") if "/." not in f"/{path.relative_to(results).as_posix()}"]
    assert {"grades.csv", "junit.xml"} <= {path.name for path in uploaded}
    visible_text = "".join([*capfd.readouterr(), *(path.read_text(encoding="utf-8") for path in [summary, *uploaded])])
    assert SECRET not in visible_text
    assert "public_value" not in visible_text  # A field of the answer key.
