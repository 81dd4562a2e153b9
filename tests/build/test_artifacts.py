"""`reglab build`, and the detection of stale artifacts."""

import re

import nbformat
import pytest

from autograder.build import artifacts
from autograder.course.discovery import Course
from tests.support import COURSE, ROOT, TINY_COURSE, copy_tiny_course, run_reglab


@pytest.mark.slow
def test_check_fails_before_build_and_ignores_images_and_last_digits(harness, tmp_path):
    root = copy_tiny_course(tmp_path)
    assert "assignments/line/line.ipynb" in run_reglab("build", "--check", cwd=root, status=1).stdout
    assert not (root / "assignments").exists()
    run_reglab("build", "line", cwd=root / "data")
    for notebook in root.glob("*/line/line.ipynb"):
        nbformat.validate(nbformat.read(notebook, 4))

    lesson = Course(root).get_lesson("line")
    files = artifacts.build_lesson_artifacts(lesson, harness.get_public_datasets(lesson), harness.runner)
    assert {name: (root / name).read_text(encoding="utf-8") for name in files} == files

    def find_stale_paths_after_edit(name, pattern, replacement):
        text, count = re.subn(pattern, replacement, files[name], count=1)
        assert count == 1
        (root / name).write_text(text, encoding="utf-8")
        return artifacts.find_stale_paths(root, lesson, files)

    key_path, solution_path = "assignments/line/checks.json", "solutions/line/line.ipynb"
    assert find_stale_paths_after_edit(solution_path, '"image/png": "', '"image/png": "AAAA') == []
    assert find_stale_paths_after_edit(key_path, r"(\.\d{11})\d+", r"\g<1>1") == []
    assert find_stale_paths_after_edit(key_path, r"(\.\d{4})\d+", r"\1") == [key_path]
    assert find_stale_paths_after_edit(solution_path, "Thirty", "Forty") == [key_path, solution_path]


def test_master_with_bom_and_crlf_builds_the_same_files(harness, tmp_path):
    root = copy_tiny_course(tmp_path)
    master = root / "solutions" / "line" / "master.py"
    master.write_text(master.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    ((_, actual),) = artifacts.build_artifacts(Course(root).get_lessons(), harness.runner)
    lesson = TINY_COURSE.get_lesson("line")
    assert actual == artifacts.build_lesson_artifacts(lesson, harness.get_public_datasets(lesson), harness.runner)


def test_package_names_no_lesson_or_dataset():
    names = COURSE.ids + [path.stem.casefold() for path in ROOT.glob("data/*.csv")]
    for path in (ROOT / "autograder").rglob("*"):
        if path.is_file() and path.suffix != ".pyc":
            assert [name for name in names if name in path.read_text(encoding="utf-8").casefold()] == [], path
