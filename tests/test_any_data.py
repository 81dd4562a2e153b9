"""A lesson with `perturb=False` and files of many types, from the build to each way of grading."""

import io
import json
import pickle
import subprocess
import sys
import time
import zipfile

import pandas as pd
import pytest
from PIL import Image

from autograder.build import artifacts
from autograder.build.spec_generation import build_spec_inputs, create_autograder_spec
from autograder.build.student_package import PublicDatasets
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.labkit.execution.working_directory import MAX_ENTRY_COUNT
from autograder.release.gradescope.bundle import load_bundle
from autograder.release.gradescope.grading import grade_submission
from autograder.release.gradescope.results import render_results_json
from autograder.release.zips import write_zips
from autograder.store.connection import open_store
from autograder.store.lesson_snapshot import LessonSnapshot
from tests.own_course import create_course
from tests.support import SECRET, get_failed_answers, replace_source, save_notebook

MASTER = """# %% tags=["lesson"]
lesson(
    title="Files",
    topics="",
    data=["raw.csv", "raw.py", "tools", "images", "sheet.xlsx", "survey.dta", "weights.pkl"],
    grader_data=["cases.txt"],
    perturb=False,
)

# %%
import pickle
import matplotlib.pyplot as plt, pandas as pd
import raw
from tools.scaling import double

values = [
    len(open("raw.csv", "rb").read()),
    double(raw.OFFSET),
    plt.imread("images/small/dot.png").shape[0],
    pd.read_excel("sheet.xlsx").x.sum(),
    pd.read_stata("survey.dta").x.sum(),
    pickle.load(open("weights.pkl", "rb")),
]

# %% [markdown] tags=["question"]
# ### Add

# %%
total = sum(values) / 7  # SOLUTION

# %% tags=["checks"]
answer("total", points=1)
"""
RAW_CSV = b"x;x\r\n\xff;1\r\n"
GRADER_TEXT = b"only for the grader"
TOTAL = (len(RAW_CSV) + 20 + 3 + 4 + 4 + 100) / 7


def write_to_bytes(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    table = pd.DataFrame({"x": [1.5, 2.5]})
    files = {
        "raw.csv": RAW_CSV,
        "raw.py": "OFFSET = 10",
        "tools/__init__.py": "",
        "tools/scaling.py": "def double(x): return 2 * x",
        "images/small/dot.png": write_to_bytes(lambda buffer: Image.new("RGB", (3, 3)).save(buffer, "png")),
        "sheet.xlsx": write_to_bytes(table.to_excel),
        "survey.dta": write_to_bytes(table.to_stata),
        "weights.pkl": pickle.dumps(100),
        "cases.txt": GRADER_TEXT,
    }
    files = {f"hw/{name}": content for name, content in files.items()}
    return create_course(tmp_path_factory.mktemp("course"), "hw", MASTER, files).get_lesson("hw")


@pytest.fixture(scope="module")
def inputs(harness, lesson):
    return build_spec_inputs(lesson, harness.runner, SECRET)


@pytest.fixture(scope="module")
def spec(lesson, inputs):
    return create_autograder_spec(lesson, inputs)


@pytest.fixture(scope="module")
def datasets(inputs):
    return PublicDatasets(inputs.practice.reuse_as(DatasetKind.PUBLIC), inputs.practice)


@pytest.fixture(scope="module")
def release_directory(lesson, spec, datasets, tmp_path_factory):
    """A directory with the extracted zips, as `student/` and `autograder/`."""
    directory = tmp_path_factory.mktemp("release")
    write_zips(lesson, spec, datasets, "en", directory)
    for name in ("student", "autograder"):
        with zipfile.ZipFile(directory / f"{name}.zip") as archive:
            archive.extractall(directory / name)
    return directory


def fill_notebook(release_directory, expression):
    notebook = json.loads((release_directory / "student/hw.ipynb").read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    return replace_source(notebook, "total = ...", f"total = {expression}")


@pytest.mark.slow
def test_student_package_has_each_file_once_and_no_grader_data(lesson, release_directory):
    directory = release_directory / "student"
    for file in lesson.data_files:
        assert file.is_grader_only or (directory / file.name).read_bytes() == file.path.read_bytes()
    assert [path.name for path in (directory / "practice").iterdir()] == ["checks.json"]
    paths = [path for path in directory.rglob("*") if path.is_file()]
    assert not [path for path in paths if GRADER_TEXT in path.read_bytes() or b"cases.txt" in path.read_bytes()]
    assert "other data" not in (directory / "hw.ipynb").read_text() + (directory / "README.md").read_text()


@pytest.mark.slow
def test_typed_answer_passes_and_grader_data_are_present(harness, lesson, spec, release_directory):
    notebook = fill_notebook(release_directory, f"{TOTAL}\nassert open('cases.txt', 'rb').read() == {GRADER_TEXT}")
    result = harness.grade_notebook(lesson, notebook, spec=spec)
    assert not get_failed_answers(result) and not result.events


@pytest.mark.slow
def test_gradescope_feedback_mentions_no_other_data(harness, release_directory, tmp_path):
    bundle = load_bundle(release_directory / "autograder/files")
    save_notebook(fill_notebook(release_directory, "12.3456"), tmp_path / "hw.ipynb")
    outcome = grade_submission(tmp_path, bundle, harness.runner, time.monotonic() + 120)
    text = render_results_json(outcome, bundle.spec.answer_key)
    assert "Your code gives 12.3456" in text and " data" not in text


@pytest.mark.slow
def test_local_check_reads_the_handed_out_files(release_directory, tmp_path):
    path = save_notebook(fill_notebook(release_directory, "sum(values) / 7"), tmp_path / "hw.ipynb")
    command = [sys.executable, release_directory / "student/check.py", path]
    process = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert process.returncode == 0 and " data" not in process.stdout, process.stdout + process.stderr


@pytest.mark.slow
def test_store_keeps_each_file_once_outside_the_spec(lesson, spec, tmp_path):
    with open_store(tmp_path) as store:
        for _ in range(2):
            store.save_lesson(LessonSnapshot.from_lesson(lesson, is_bundled=False), spec)
        loaded = store.load_spec("hw")
        assert loaded.files == loaded.practice.files == lesson.load_shipped_data().files
        assert len(store._database.execute("SELECT digest FROM data_files").fetchall()) == len(lesson.data_files)


@pytest.mark.slow
def test_build_deletes_a_file_that_became_grader_data(harness, lesson, datasets):
    files = artifacts.build_lesson_artifacts(lesson, datasets, harness.runner)
    root = lesson.course_root
    artifacts.save_artifacts(root, files, artifacts.find_stale_paths(root, lesson, files))
    assert artifacts.find_stale_paths(root, lesson, files) == []
    (root / "assignments/hw/cases.txt").write_bytes(GRADER_TEXT)
    assert artifacts.find_stale_paths(root, lesson, files) == ["assignments/hw/cases.txt"]


def test_notebook_cannot_change_the_next_notebooks_files(harness):
    files = {"a.txt": b"a", "d/b.txt": b"b"}
    source = "import os\ntext = open('a.txt').read() + open('d/b.txt').read()\nopen('a.txt', 'w')\nos.remove('d/b.txt')"
    for _ in range(harness.runner.worker_count + 1):
        result = harness.runner.submit_request(ExecutionRequest([source], files, {"q": ["text"]})).result()
        assert (result.answers["text"].items, result.events) == (("ab",), [])


def test_data_files_do_not_count_against_the_quota(harness):
    files = {f"d/{index}": b"" for index in range(MAX_ENTRY_COUNT + 1)}
    request = ExecutionRequest(["import time\ntime.sleep(0.3)\nopen('own', 'w')"], files, {})
    assert harness.runner.submit_request(request).result().events == []
