"""A lesson with `requirements` and a `seed`, from its build to its grades."""

import json
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from autograder.build.artifacts import copy_modules
from autograder.build.cell_failures import report_events
from autograder.build.lesson_runtime import get_runtime_settings
from autograder.build.replicates import collect_replicates
from autograder.course.lesson import AuthorError
from autograder.labkit.checks.answer_key import KEY_FILE, AnswerKey
from autograder.labkit.checks.enums import EventType
from autograder.labkit.checks.models import ExecutionEvent
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.pipeline.runners import create_course_runner
from autograder.sandbox.base_environments import find_pins_paths
from autograder.sandbox.lesson_environment import get_lesson_python
from autograder.sandbox.runner import DEFAULT_PYTHON
from tests.labkit.client.live_notebook import open_live_notebook
from tests.local_index import use_local_index, write_wheel
from tests.own_course import build_course, create_course
from tests.support import replace_source, save_notebook
from tests.workspace import GradingWorkspace

pytestmark = pytest.mark.slow

MASTER = """\
# %% tags=["lesson"]
lesson(title="Draws", requirements=["courselib", "filelib"], seed=7)

# %%
import numpy as np
import courselib
import filelib

# %% [markdown] tags=["question"]
# ### Scale a draw
# Scale one uniform draw.

# %%
scaled = courselib.scale(np.random.rand())  # SOLUTION

# %% tags=["checks"]
answer("scaled", points=2)
"""
COURSELIB_SOURCE = """\
import os, pathlib, sys
IMPORTING_PID = os.getpid()
def scale(value):
    return value * int(pathlib.Path(sys.prefix, "share", "factor.txt").read_text())
"""
FILELIB_SOURCE = "import os\nIMPORTING_PID = os.getpid()\nOPEN_FILE = open(__file__)"


@pytest.fixture(scope="module")
def course(harness, tmp_path_factory):
    root = tmp_path_factory.mktemp("requirements")
    with pytest.MonkeyPatch.context() as patch:
        wheel_directory = use_local_index(patch, root, dict.fromkeys(find_pins_paths(), ""))
        write_wheel(wheel_directory, "courselib", "1.0", COURSELIB_SOURCE, data_files={"share/factor.txt": "3"})
        write_wheel(wheel_directory, "filelib", "1.0", FILELIB_SOURCE)
        course = create_course(root / "course", "draws", MASTER, {})
        build_course(course, harness.runner)
        yield course


@pytest.fixture(scope="module")
def solution(course):
    notebook = json.loads((course.root / "solutions/draws/draws.ipynb").read_bytes())
    return notebook | {"cells": [cell | {"source": "".join(cell["source"])} for cell in notebook["cells"]]}


def test_build_uses_packages_and_seed_and_saves_versions(course):
    directory = course.root / "assignments/draws"
    answer_key = AnswerKey.from_text((directory / KEY_FILE).read_text(encoding="utf-8"))
    assert answer_key.answers["scaled"].value.items == (3 * np.random.RandomState(7).rand(),)
    assert "\ncourselib==1.0\n" in (directory / "requirements.txt").read_text(encoding="utf-8")
    assert "courselib==1.0" in course.get_lesson("draws").lock_path.read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a fork server")
def test_module_is_preloaded_unless_it_keeps_file_open(course, harness):
    cell = (
        "import courselib, filelib, os\npreloaded = [lib.IMPORTING_PID != os.getpid() for lib in (courselib, filelib)]"
    )
    runtime = get_runtime_settings(course.get_lesson("draws"))
    result = harness.runner.submit_request(ExecutionRequest([cell], {}, {"q": ["preloaded"]}, runtime=runtime)).result()
    assert result.answers["preloaded"].items == (True, False)


def test_failed_installation_is_grader_error_and_snapshot_is_graded_later(course, solution, harness, tmp_path):
    workspace = GradingWorkspace(harness, tmp_path, course)
    workspace.submit_notebook("wrong", replace_source(solution, "np.random.rand()", "np.random.randn()"))
    workspace.run_grade()
    workspace.submit_notebook("correct", solution)
    with pytest.MonkeyPatch.context() as patch, create_course_runner() as runner:
        patch.setenv("REGLAB_CACHE", str(tmp_path / "empty"))
        patch.delenv("UV_FIND_LINKS")
        patch.setattr(runner, "start_workers", lambda: None)
        workspace.run_grade(runner=runner)
    assert workspace.read_grades("status", "score")["correct"] == ("grader-error", "")

    workspace.course = create_course(tmp_path / "other", "other", MASTER, {})  # Only the snapshot has "draws".
    workspace.run_grade()
    assert workspace.read_grades("score") == {"correct": ("2",), "wrong": ("0",)}


def test_missing_library_error_names_requirements(harness, tmp_path):
    master = MASTER.replace(', requirements=["courselib", "filelib"]', "")
    with pytest.raises(AuthorError, match=r"master.py:6: .* 'courselib' is not installed: add .* `requirements="):
        build_course(create_course(tmp_path, "draws", master, {}), harness.runner)


def test_timeout_error_names_timeout_argument(tmp_path):
    lesson = create_course(tmp_path, "draws", MASTER.replace("seed=7", "timeout=45"), {}).get_lesson("draws")
    with pytest.raises(AuthorError, match=r"A cell may take 45 seconds, and the notebook 450: .* `timeout=SECONDS`"):
        report_events(lesson, [ExecutionEvent(1, EventType.TIMEOUT)], lesson.blocks, "the solution")


def test_replicates_vary_in_spite_of_seed(course, harness, tmp_path):
    master = MASTER.replace("points=2", "points=2, tolerance=0.1")
    lesson = create_course(tmp_path, "draws", master, {}).get_lesson("draws")
    assert len({value.items for value in collect_replicates(lesson, {}, harness.runner, 3)["scaled"]}) == 3


def test_autograder_zip_has_pins_of_every_environment_and_seed(course, harness, tmp_path):
    harness.write_release(course.get_lesson("draws"), tmp_path)
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        pins = {archive.read(f"requirements.{name}") for name in find_pins_paths()}
        assert pins == {b"courselib==1.0\nfilelib==1.0\n"}
        assert json.loads(archive.read("otter_config.json"))["seed"] == 7


def test_live_check_says_that_grading_seeds_draws(course, solution, harness, tmp_path):
    directory = shutil.copytree(course.root / "assignments/draws", tmp_path / "draws")
    notebook = replace_source(solution, "courselib.scale(", "3 * (")
    with open_live_notebook(notebook, directory, harness.runner) as live_notebook:
        assert "check.py" not in live_notebook.check_question("q1")
        live_notebook.run_source("import numpy as np")
        live_notebook.run_cell(live_notebook.find_cell_id("scaled = "))
        assert "with 7 before each cell" in live_notebook.check_question("q1")


@pytest.mark.exhaustive
def test_local_check_uses_packages_and_seed(course, solution, tmp_path):
    directory = shutil.copytree(course.root / "assignments/draws", tmp_path / "draws")
    copy_modules(directory)
    save_notebook(solution, directory / "draws.ipynb")
    lesson_python = get_lesson_python(DEFAULT_PYTHON, ["courselib==1.0", "filelib==1.0"])
    without_packages, with_packages = (
        subprocess.run([python, "check.py"], cwd=directory, capture_output=True, encoding="utf-8")
        for python in (DEFAULT_PYTHON, lesson_python)
    )
    assert (without_packages.returncode, with_packages.returncode) == (2, 0), with_packages.stdout
    assert "lacks `courselib, filelib`" in without_packages.stdout
