"""The files of solutions.zip."""

import json
from dataclasses import replace

import nbformat
import pytest

from autograder.fileio import create_zip
from autograder.labkit.execution.data_files import encode_content
from autograder.release.solutions_package import SolutionsBuild
from tests.exam_lessons import SECRETS, build_lesson
from tests.labkit.client.student_environment import start_kernel
from tests.support import TINY_COURSE

LESSON = TINY_COURSE.get_lesson("line")


def test_notebook_is_executed_and_has_nothing_private(harness, tmp_path, caplog):
    lesson, datasets = build_lesson(tmp_path, SECRETS[0], harness.runner)
    files = SolutionsBuild(lesson, "en", datasets, harness.runner).wait_for_files()
    names = {name for name in files if not name.startswith("labkit/")}
    assert names == {"scores-solutions.ipynb", "scores.csv", "README.md", "requirements.txt"}
    text = files["scores-solutions.ipynb"]
    nbformat.validate(json.loads(text))
    for expected_text in ("return x**3", "level = 2.469", "Explanation alpha", "Model alpha", "Reason alpha a"):
        assert expected_text in text
    for private_text in ("SOLUTION", "Rubric", "4871", "9317", "Mistake", "<!--", "grader.check", "grader-only"):
        assert private_text not in text
    sources = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
    assert "extremes" in sources and "ranking" not in sources  # The solution cell displays `ranking` already.
    assert not caplog.records


def test_notebook_has_language_and_data_of_release(harness):
    datasets = harness.get_public_datasets(LESSON)
    table = "\n".join(datasets.public.files["plots.csv"].splitlines()[:13])
    datasets = replace(datasets, public=datasets.public._replace(files={"plots.csv": table}))
    files = SolutionsBuild(LESSON, "ko", datasets, harness.runner).wait_for_files()
    assert files["plots.csv"] == table
    for expected_text in ("residual_df = 10", "모범 답안", "image/png"):
        assert expected_text in files["line-solutions.ipynb"]


def test_failing_cell_is_reported(harness, caplog):
    blocks = [replace(block, source="1 / 0") if block.role == "figure" else block for block in LESSON.blocks]
    SolutionsBuild(
        replace(LESSON, blocks=blocks), "en", harness.get_public_datasets(LESSON), harness.runner
    ).wait_for_files()
    assert "solutions.zip does not run cleanly" in caplog.text


@pytest.mark.slow
def test_notebook_runs_beside_uploaded_zip(harness, tmp_path):
    files = SolutionsBuild(LESSON, "en", harness.get_public_datasets(LESSON), harness.runner).wait_for_files()
    (tmp_path / "solutions (1).zip").write_bytes(create_zip((name, encode_content(files[name])) for name in files))
    notebook = nbformat.reads(files["line-solutions.ipynb"], as_version=4)
    with start_kernel(tmp_path) as kernel:
        assert "residual_df = 28\n" in kernel.run_notebook(notebook).values()
