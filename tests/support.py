"""Helpers for all tests: running the command, editing notebooks, and grading on a shared runner."""

import copy
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.autograde.grader import AutograderSpec
from autograder.build.data_sampling import sample_dataset
from autograder.build.key_generation import create_student_key
from autograder.build.notebook_json import create_cell, get_cell_sources
from autograder.build.otter_assign import build_otter_tests
from autograder.build.spec_generation import SpecInputs, create_autograder_spec
from autograder.build.student_package import PublicDatasets, build_public_dataset
from autograder.course.discovery import Course
from autograder.demo.notebooks import NotebookFactory
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.i18n import LANGUAGES, translate_message
from autograder.labkit.notebook.reader import read_cells
from autograder.release.zips import write_zips
from autograder.serialization import compute_digest
from tests.build_cache import compute_lesson_digest, load_or_build

ROOT = Path(__file__).resolve().parents[1]
COURSE = Course(ROOT)
TINY_COURSE = Course(ROOT / "tests" / "tiny_course")  # One short lesson, "line", for tests of the package.
PLACEHOLDER = {language: translate_message(language, "notebook.placeholder") for language in LANGUAGES}
SECRET = "a secret for tests"
QUICK_ASSIGNMENT_IDS = ("01-sums-of-squares", "02-interaction")


def run_reglab(*args, cwd=ROOT, env=None, status=0):
    """Run `reglab` with `args` in a subprocess, and assert its exit `status` unless that is None."""
    process = subprocess.run(
        [sys.executable, "-m", "autograder", *map(str, args)],
        cwd=cwd,
        env=os.environ | {"REGLAB_SECRET": SECRET} | (env or {}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert status is None or process.returncode == status, process.stdout + process.stderr
    return process


def create_lesson_params(assignment_ids):
    """Return a pytest parameter for each of `assignment_ids`, marked `slow` unless it is in QUICK_ASSIGNMENT_IDS."""
    return [
        pytest.param(assignment_id, marks=[] if assignment_id in QUICK_ASSIGNMENT_IDS else pytest.mark.slow)
        for assignment_id in assignment_ids
    ]


def copy_tiny_course(directory):
    """Copy the tiny course to `directory`/course, and return that path."""
    return Path(shutil.copytree(TINY_COURSE.root, directory / "course"))


def get_cells(notebook):
    """Return the cells of `notebook` as the grader reads them."""
    return read_cells(json.dumps(notebook).encode())


def save_notebook(notebook, path):
    """Write `notebook` to `path`, creating its directory, and return `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, ensure_ascii=False), encoding="utf-8")
    return path


def insert_cells(notebook, *sources, after="q1"):
    """Return a copy of `notebook` with a code cell for each of `sources`, below the check of the question `after`."""
    notebook = copy.deepcopy(notebook)
    index = get_cell_sources(notebook).index(f'grader.check("{after}")') + 1
    numbered_sources = enumerate(sources, len(notebook["cells"]))
    notebook["cells"][index:index] = [create_cell("code", text, f"extra-{number}") for number, text in numbered_sources]
    return notebook


def replace_source(notebook, old, new):
    """Return a copy of `notebook` with `old` replaced in the one cell that holds it."""
    notebook = copy.deepcopy(notebook)
    (cell,) = [cell for cell in notebook["cells"] if old in cell["source"]]
    cell["source"] = cell["source"].replace(old, new)
    return notebook


class GradingHarness:
    """A warm `runner`, and each lesson's build products from the on-disk cache."""

    def __init__(self, runner):
        self.runner = runner
        self._specs = {}

    def get_spec(self, lesson):
        """Return the `AutograderSpec` of `lesson` for `SECRET`."""
        lesson_digest = compute_lesson_digest(lesson)
        if lesson_digest not in self._specs:
            self._specs[lesson_digest] = create_autograder_spec(lesson, self.get_spec_inputs(lesson))
        return self._specs[lesson_digest]

    def get_spec_inputs(self, lesson, secret=SECRET):
        """Return what `build_spec_inputs` would build."""
        return SpecInputs(
            hidden=self._get_sample(lesson, DatasetKind.HIDDEN, secret),
            practice=self._get_sample(lesson, DatasetKind.PRACTICE),
            tests=self._get_otter_tests(lesson),
        )

    def get_public_spec(self, lesson, language="en"):
        """Return the spec that the student's notebook checks against: the shipped data and the student key."""
        files, answer_key = self._get_public_dataset(lesson)
        return AutograderSpec(create_student_key(answer_key, language), files, self._get_otter_tests(lesson))

    def get_public_datasets(self, lesson):
        """Return what `build_public_datasets` would build, for `build_student_package`."""
        return PublicDatasets(self._get_public_dataset(lesson), self._get_sample(lesson, DatasetKind.PRACTICE))

    def write_release(self, lesson, output_directory, language="en"):
        """Write the zips that `write_release` would for the shipped data and `SECRET`, from the cached keys."""
        write_zips(lesson, self.get_spec(lesson), self.get_public_datasets(lesson), language, output_directory)

    def get_notebook_factory(self, lesson, language="en"):
        """Return a `NotebookFactory`, whose blank notebook costs a run of Otter Assign."""
        factory = copy.copy(load_or_build(lesson, f"notebook-{language}", lambda: NotebookFactory(lesson, language)))
        factory.lesson = lesson  # The cached factory may come from an identical lesson in another directory.
        return factory

    def grade_notebook(self, lesson, notebook, *, spec=None, runner=None):
        """Return the `AutogradeResult` of `notebook`, by default with the spec of `get_spec`."""
        return (spec or self.get_spec(lesson)).grade_notebook(get_cells(notebook), runner or self.runner)

    def _get_sample(self, lesson, dataset_kind, secret=""):
        name = f"{dataset_kind}-{compute_digest(secret)}"
        return load_or_build(lesson, name, lambda: sample_dataset(lesson, self.runner, dataset_kind, secret))

    def _get_public_dataset(self, lesson):
        return load_or_build(lesson, "public", lambda: build_public_dataset(lesson, self.runner))

    def _get_otter_tests(self, lesson):
        return load_or_build(lesson, "otter-tests", lambda: build_otter_tests(lesson))


def get_failed_answers(result):
    """Return the status of each answer in `result` that did not earn all its points, by name."""
    return {answer.name: answer.status for answer in result.answers if answer.points < answer.max_points}
