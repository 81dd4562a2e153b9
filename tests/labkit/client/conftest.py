"""Fixtures that give a test the released files of a lesson, as a student has them."""

import functools
import os
import subprocess
import sys

import pytest
from filelock import FileLock

from autograder.build.student_package import STUDENT_FILES_DIRECTORY
from tests.labkit.client.student_environment import extract_zip
from tests.support import ROOT, TINY_COURSE


@pytest.fixture(scope="session")
def shared_directory(tmp_path_factory):
    """A temporary directory that all xdist workers share."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def student_python(shared_directory):
    """The interpreter of a new virtual environment with a student's requirements, and without this project."""
    uv = pytest.importorskip("uv", reason="needs uv, from the dev extra").find_uv_bin()
    directory, sentinel = shared_directory / "student-venv", shared_directory / "student-venv.ready"
    python = directory / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    with FileLock(shared_directory / "student-venv.lock"):
        if not sentinel.exists():
            subprocess.run([uv, "venv", "--quiet", "--clear", "--python", sys.executable, directory], check=True)
            pins = [
                "--requirement",
                STUDENT_FILES_DIRECTORY / "requirements.txt",
                "--constraint",
                ROOT / "constraints.txt",
            ]
            subprocess.run([uv, "pip", "install", "--quiet", "--python", python, *pins], check=True)
            sentinel.touch()
    return python


@pytest.fixture(scope="session")
def student_zip(harness, shared_directory):
    """A function that returns the path of a lesson's student.zip in a language. autograder.zip is beside it."""

    def get_student_zip(lesson, language="en"):
        directory = shared_directory / f"released-{lesson.id}-{language}"
        with FileLock(f"{directory}.lock"):
            if not (directory / "autograder.zip").exists():
                harness.write_release(lesson, directory, language)
        return directory / "student.zip"

    return get_student_zip


@pytest.fixture(scope="session")
def lesson():
    return TINY_COURSE.get_lesson("line")


@pytest.fixture(scope="session")
def notebook_factory(harness, lesson):
    """A function that returns the tiny lesson's `NotebookFactory` for a language."""
    return functools.partial(harness.get_notebook_factory, lesson)


@pytest.fixture
def directory(student_zip, lesson, tmp_path):
    return extract_zip(student_zip(lesson), tmp_path / "my work")
