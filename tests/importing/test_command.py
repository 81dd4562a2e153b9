"""`reglab import`, and the grading of what it wrote."""

import json

import pytest

from autograder.build import artifacts
from autograder.build.spec_generation import build_autograder_spec
from autograder.labkit.notebook.free_response import read_free_responses
from autograder.labkit.notebook.reader import read_cells
from tests.importing.notebooks import (
    ImportedLesson,
    create_code,
    create_config,
    create_question,
    create_text,
    write_notebook,
)
from tests.support import SECRET, replace_source
from tests.workspace import GradingWorkspace

CELLS = [
    create_config("files: [a.csv]\ncolour: red"),
    create_code("open('executed', 'w')\nimport sympy"),
    *create_question(config="points: 3", tests=["assert x", "# HIDDEN\nassert x == 1"]),
]


@pytest.fixture
def run_import(tmp_path):
    """A function that runs `reglab import` in the empty directory course/."""
    (tmp_path / "course").mkdir()

    def run_import(notebook, *options, status=0):
        arguments = ["import", notebook, "--id", "hw", *options]
        return GradingWorkspace(None, tmp_path).run_cli(
            *arguments, cwd=tmp_path / "course", status=status, share_runner=False
        )

    return run_import


def read_tree(directory):
    return {path.relative_to(directory).as_posix(): path.read_text() for path in directory.rglob("*") if path.is_file()}


def test_import_prints_a_summary_and_runs_no_code(tmp_path, run_import):
    assert run_import(write_notebook(tmp_path, CELLS, {"a.csv": "x"})).stdout.splitlines() == [
        "Converted an Otter Assign master to solutions/hw/master.ipynb.",
        "  questions       1 autograded, 0 manual",
        "  tests           1 public, 1 hidden",
        "  points          3 autograded, 0 manual",
        "  files           a.csv",
        "  requirements    sympy",
        "Check these, by the cells of original.ipynb, counted from 1:",
        "  cell 1: the key `colour` is unknown, and was not converted",
        "  cell 2: `import sympy` is assumed to need the package sympy. Check that name",
        "Next: reglab build hw",
    ]
    assert sorted(read_tree(tmp_path / "course")) == ["data/hw/a.csv", "solutions/hw/master.ipynb"]
    assert not list(tmp_path.rglob("executed"))


def test_only_a_successful_import_with_force_overwrites(tmp_path, run_import):
    course = tmp_path / "course"
    run_import(write_notebook(tmp_path, CELLS, {"a.csv": "x"}))
    (course / "solutions/hw/notes.txt").write_text("mine")
    files = read_tree(course)
    assert "--force" in run_import(write_notebook(tmp_path, create_question()), status=2).stderr
    assert "cell 1" in run_import(write_notebook(tmp_path, create_question()[:-1]), "--force", status=2).stderr
    own_source = write_notebook(course / "data/hw", create_question())
    assert "its own source" in run_import(own_source, "--force", status=2).stderr
    own_source.unlink()
    assert read_tree(course) == files
    run_import(write_notebook(tmp_path, create_question()), "--force")
    assert sorted(read_tree(course)) == ["solutions/hw/master.ipynb", "solutions/hw/notes.txt"]


def test_bad_input_is_named(tmp_path, run_import):
    notebook = write_notebook(tmp_path, CELLS, {"a.txt": "[1]"}, language="R")
    assert "the notebook's language is R" in run_import(notebook, status=2).stderr
    assert "not a Jupyter notebook" in run_import(notebook.with_name("a.txt"), status=2).stderr
    assert "The id '../up' must be" in run_import(notebook, "--id", "../up", status=2).stderr
    assert not list((tmp_path / "course").iterdir())


@pytest.mark.slow
def test_imported_master_is_graded_with_its_seed_variable_scoring_and_manual_code(tmp_path, harness):
    cells = [
        create_config("seed: {variable: rng_seed, autograder_value: 4, student_value: 9}"),
        create_code("rng_seed = 4"),
        *create_question("a", "points: 2", solution=["x = 2 * rng_seed # SOLUTION"], tests=["x > 0", "# HIDDEN\nx"]),
        *create_question("b", "points: 4\nall_or_nothing: true", solution=["y = 5 # SOLUTION"], tests=["y > 0", "y"]),
        *create_question("c", "manual: true\npoints: 1", solution=["z = 1 # SOLUTION"], tests=[]),
        create_text("The end."),
    ]
    lesson = ImportedLesson(tmp_path, cells).lesson
    ((_, files),) = artifacts.build_artifacts([lesson], harness.runner)
    blank = json.loads(files["assignments/hw/hw.ipynb"])
    for cell in blank["cells"]:
        cell["source"] = "".join(cell["source"])
    spec = build_autograder_spec(lesson, harness.runner, SECRET)

    def grade_notebook(**values):
        notebook = blank
        for name, value in values.items():
            notebook = replace_source(notebook, f"{name} = ...", f"{name} = {value}")
        cells = read_cells(json.dumps(notebook).encode())
        points = [answer.points for answer in spec.grade_notebook(cells, harness.runner).answers]
        return points, read_free_responses(cells, spec.answer_key)["c"].full_text

    assert grade_notebook(x="rng_seed + rng_seed", y=5, z=3) == ([1, 1, 2, 2], "```\nz = 3\n```")
    assert grade_notebook(x=18, y=6) == ([1, 0, 0, 0], "")
