"""check.py and `reglab grade` give every faulty notebook the same points for its checkable answers."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder.sandbox.availability import get_unavailability_reason
from tests.labkit.client.student_environment import run_check_script
from tests.sandbox.faulty_cells import FAULTY_CELLS
from tests.support import TINY_COURSE, insert_cells, replace_source, run_reglab, save_notebook
from tests.workspace import read_csv_rows

pytestmark = pytest.mark.skipif(get_unavailability_reason() is not None, reason=str(get_unavailability_reason()))

SHARD_COUNT = 7  # Each run of check.py starts Python two or three times, so only one shard is not exhaustive.
NOISE = "noise = fit.ssr / residual_df"


def create_faulty_notebooks(notebook_factory, directory):
    """Return notebooks by name, and a directory with a package that only the student has installed.

    Each faulty cell's code is inserted above an answer in the same cell, where it can cost points.
    """
    solution = notebook_factory.fill_notebook()
    notebooks = {
        name: replace_source(solution, NOISE, f"{source}\n{NOISE}") for name, (source, _) in FAULTY_CELLS.items()
    }
    (directory / "factor.txt").write_text("1", encoding="utf-8")
    (directory / "helpers.py").write_text("ONE = 1", encoding="utf-8")
    with (directory / "requirements.txt").open("a", encoding="utf-8") as requirements:
        requirements.write("only-at-home\n")
    site_directory = directory.parent / "site"
    (site_directory / "only_at_home-1.dist-info").mkdir(parents=True)
    (site_directory / "only_at_home-1.dist-info/METADATA").write_text(
        "Name: only-at-home\nVersion: 1\n", encoding="utf-8"
    )
    (site_directory / "only_at_home-1.dist-info/top_level.txt").write_text("only_at_home\n", encoding="utf-8")
    (site_directory / "only_at_home.py").write_text("ONE = 1", encoding="utf-8")
    local_dependencies = {
        "listed-library": "import only_at_home\none = only_at_home.ONE",
        "own-module": "from helpers import ONE as one",
        "own-file": f"one = float(open({str(directory / 'factor.txt')!r}).read())",
        "a-program": "import subprocess\none = len(subprocess.check_output(['echo']))",
    }
    notebooks |= {
        name: replace_source(solution, NOISE, f"{code}\n{NOISE} * one") for name, code in local_dependencies.items()
    }
    return notebooks | {
        "blank": notebook_factory.blank,
        "mistaken": notebook_factory.fill_notebook(mistakes=notebook_factory.lesson.mistakes[1:2]),
        "out-of-order": insert_cells(
            replace_source(solution, "fit.ssr / res", "rss / res"), "rss = fit.ssr", after="q2"
        ),
        "another-path": replace_source(solution, '"plots.csv"', '"C:/Users/me/plots.csv"'),
    }, site_directory


@pytest.mark.slow
@pytest.mark.parametrize(
    "shard", [0, *(pytest.param(index, marks=pytest.mark.exhaustive) for index in range(1, SHARD_COUNT))]
)
def test_check_script_agrees_with_grade_command(directory, notebook_factory, tmp_path, shard):
    notebooks, site_directory = create_faulty_notebooks(notebook_factory(), directory)
    notebooks = dict(list(notebooks.items())[shard::SHARD_COUNT])
    paths = {
        name: save_notebook(notebook, tmp_path / "class" / f"{name}.ipynb") for name, notebook in notebooks.items()
    }
    run_reglab("grade", tmp_path / "class", "--out", tmp_path / "out", "--cell-timeout", 1.5, cwd=TINY_COURSE.root)
    graded_points = {name: {} for name in notebooks}
    for row in read_csv_rows(tmp_path / "out/questions.csv"):
        if row["question"] in ("q1", "q2"):
            graded_points[row["student"]][row["question"]] = float(row["points"])

    def get_local_points(path):
        text = run_check_script(directory, path, "--cell-timeout", 1.5, status=None, PYTHONPATH=str(site_directory))
        points = dict(re.findall(r"`(\w+)` — .* \((\d) / \d\)", text))
        return {"q1": int(points["coefficients"]) + int(points["residual_df"]), "q2": int(points["noise"])}

    with ThreadPoolExecutor(2) as threads:
        assert dict(zip(paths, threads.map(get_local_points, paths.values()), strict=True)) == graded_points
    expected_points = {
        "listed-library": 0,
        "endless-loop": 0,
        "missing-library": 2,
        "top-level-await": 2,
        "written-module": 2,
    }
    assert all(graded_points[name]["q2"] == points for name, points in expected_points.items() if name in graded_points)
