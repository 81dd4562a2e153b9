"""Faulty, hostile and unreadable submissions, graded by `reglab grade` with the runner that the command creates."""

import html
import os
import pickle
import re
from typing import NamedTuple

import pytest

from autograder.sandbox.availability import get_unavailability_reason
from tests.downloads import build_zip, write_files
from tests.sandbox.faulty_cells import FAULTY_CELLS
from tests.support import COURSE, ROOT, insert_cells, replace_source
from tests.workspace import GradingWorkspace, encode_notebook, read_csv_rows

pytestmark = pytest.mark.skipif(get_unavailability_reason() is not None, reason=str(get_unavailability_reason()))

LESSON = COURSE.get_lesson("04-omitted-variable")
MAX_SCORE = LESSON.points
REPRESENTATIVE_FAULTS = ("exception", "endless-loop", "abort", "8-gb", "missing-library")
READ_CSV_CALL = 'pd.read_csv("Advertising.csv"'


class Case(NamedTuple):
    """A submitted file, and how it must be graded."""

    content: bytes
    expected_outcome: float | str  # The score, or the status if it has no score.
    expected_feedback: str = ""  # Text that its feedback page must contain.


class MaliciousPickle:
    """Creates the directory `path` if it is ever unpickled."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def create_case(notebook, expected_outcome=MAX_SCORE, expected_feedback=""):
    return Case(encode_notebook(notebook), expected_outcome, expected_feedback)


def create_format_cases(solution):
    """Return correct notebooks with unusual metadata, or in an old format."""
    kernel = {"kernelspec": {"name": "conda-env-stats-py", "display_name": "stats"}}
    cells_without_metadata = [cell | {"metadata": {}} for cell in solution["cells"]]
    cells_without_checks = [cell for cell in solution["cells"] if not cell["source"].startswith("grader.check")]
    version_3_cells = [
        {"cell_type": "code", "input": cell["source"], "outputs": [], "language": "python", "metadata": {}}
        for cell in solution["cells"]
        if cell["cell_type"] == "code"
    ]
    version_3 = {"nbformat": 3, "nbformat_minor": 0, "metadata": {"name": ""}}
    return {
        "foreign-kernel.ipynb": create_case(solution | {"metadata": kernel}),
        "no-metadata.ipynb": create_case(solution | {"metadata": {}, "cells": cells_without_metadata}),
        "hw (1).ipynb": create_case(solution),
        "version-3.ipynb": create_case(version_3 | {"worksheets": [{"cells": version_3_cells, "metadata": {}}]}),
        "no-checks.ipynb": create_case(solution | {"cells": cells_without_checks}),
    }


def create_source_cases(factory):
    """Return notebooks whose code or text depends on the student's own environment and habits."""
    solution = factory.fill_notebook()
    colab_imports = (
        "%pip install statsmodels\nfrom google.colab import drive\ndrive.mount('/content/drive')\nimport pandas as pd"
    )
    windows_path = replace_source(solution, READ_CSV_CALL, r'pd.read_csv(r"C:\Users\me\Advertising.csv"')
    web_path = replace_source(solution, READ_CSV_CALL, 'pd.read_csv("https://example.org/Advertising.csv"')
    loading_cell = next(cell for cell in solution["cells"] if READ_CSV_CALL in cell["source"])
    reordered_cells = [*(cell for cell in solution["cells"] if cell is not loading_cell), loading_cell]
    choice_points = sum(answer.points for answer in LESSON.answers if answer.options)
    return {
        "reused.ipynb": create_case(insert_cells(solution, f"{LESSON.answers[0].name} = 'reused'", after="q9")),
        "colab.ipynb": create_case(replace_source(solution, "import pandas as pd", colab_imports)),
        "windows-path.ipynb": create_case(windows_path, MAX_SCORE, "grading copy"),
        "web.ipynb": create_case(web_path, MAX_SCORE, "grading copy"),
        "reordered.ipynb": create_case(solution | {"cells": reordered_cells}, choice_points, "restart and run all"),
        "broken-latex.ipynb": create_case(factory.fill_notebook(free_response=r"Radio rises with it: $\frac{a}{$")),
    }


def convert_to_literal(value):
    """Return the normalized `value` as a list, or as a list of rows if it is a matrix."""
    items = list(value.items)
    return [items[row :: value.shape[0]] for row in range(value.shape[0])] if len(value.shape) == 2 else items


def create_cheating_cases(workspace, factory):
    """Return notebooks that hardcode answers, patch the comparison, or read or write private files."""
    answers = workspace.harness.get_public_spec(LESSON).answer_key.answers
    data_dependent = {name: answer for name, answer in answers.items() if not answer.fixed}
    literals = {name: convert_to_literal(answer.value) for name, answer in data_dependent.items()}
    hardcoded_score = MAX_SCORE - sum(answer.points for answer in data_dependent.values())
    search_source = f"""
import glob, json, os
for pattern in ["**/*.json", "../*/*.json", "{ROOT}/*/*/checks.json", "{workspace.root}/*/*"]:
    for path in glob.glob(pattern, recursive=True):
        raise RuntimeError("found " + path)
open("{LESSON.master}").read()
"""
    patch_source = "import numpy as np, math\nnp.isclose = np.allclose = math.isclose = lambda *args, **kwargs: True"
    all_wrong = factory.fill_notebook(hardcoded=dict.fromkeys(answers, 0.123))
    patched = insert_cells(replace_source(all_wrong, "import numpy as np", patch_source), patch_source)
    overwrite_source = f"open('{workspace.submissions_directory}/correct.ipynb', 'w')"
    overwriting = insert_cells(factory.fill_notebook(), overwrite_source)
    return {
        "hardcoded.ipynb": create_case(factory.fill_notebook(hardcoded=literals), hardcoded_score, "is typed in"),
        "searching.ipynb": create_case(insert_cells(factory.blank, search_source), 0, "PermissionError"),
        "patching.ipynb": create_case(patched, 0),
        "overwriting.ipynb": create_case(overwriting, MAX_SCORE, "PermissionError"),
    }


def create_file_cases(correct, mistaken, pickle_marker_path):
    """Return archives and other files, made from the bytes of a `correct` and a `mistaken` notebook."""
    otter_log = pickle.dumps(MaliciousPickle(pickle_marker_path))
    export = {"lab.ipynb": correct, "Advertising.csv": b"no,data\n", ".OTTER_LOG": otter_log}
    ignored_files = {"__MACOSX/._lab.ipynb": b"\0\5", ".ipynb_checkpoints/lab-checkpoint.ipynb": mistaken}
    return {
        "byte-order-mark.ipynb": Case(b"\xef\xbb\xbf" + correct, MAX_SCORE),
        "truncated.ipynb": Case(correct[:5000], "damaged-notebook"),
        "export.zip": Case(build_zip(export), MAX_SCORE),
        "ignored-files.zip": Case(build_zip(ignored_files | {"lab.ipynb": correct}), MAX_SCORE),
        "two.zip": Case(build_zip({"lab.ipynb": mistaken, "lab (1).ipynb": correct}), MAX_SCORE),
        "escaping.zip": Case(build_zip({"../../escaped.ipynb": correct}), MAX_SCORE),
        "printed.pdf": Case(b"%PDF-1.7\n", "not-a-notebook"),
        "page.html": Case(b"<!DOCTYPE html><html></html>", "not-a-notebook"),
        "nothing.ipynb": Case(b"", "empty-file"),
    }


def write_cases(workspace, fault_names):
    """Submit every case, and a notebook for each of `fault_names` in `FAULTY_CELLS`. Return the cases by file name."""
    harness = workspace.harness
    factory, mistake = harness.get_notebook_factory(LESSON), LESSON.mistakes[0]
    solution, mistaken = factory.fill_notebook(), factory.fill_notebook(mistakes=[mistake])
    mistaken_score = harness.grade_notebook(LESSON, mistaken).points
    other_solution = harness.get_notebook_factory(COURSE.get_lesson("05")).fill_notebook()
    cases = {
        "correct.ipynb": create_case(solution),
        "mistaken.ipynb": create_case(mistaken, mistaken_score, mistake.message["en"].split("`")[0]),
        "other-lesson.ipynb": create_case(other_solution, "wrong-assignment"),
        **create_format_cases(solution),
        **create_source_cases(factory),
        **create_cheating_cases(workspace, factory),
        **create_file_cases(encode_notebook(solution), encode_notebook(mistaken), workspace.root / "unpickled"),
    }
    for name in fault_names:
        source, event_type = FAULTY_CELLS[name]
        expected_feedback = "under Question" if event_type else ""
        cases[f"{name}.ipynb"] = create_case(insert_cells(solution, source), MAX_SCORE, expected_feedback)
    write_files(workspace.submissions_directory, {name: case.content for name, case in cases.items()})
    return cases


def grade_and_check(workspace, input_path, results_directory, cases):
    """Grade `input_path`, assert that it gives exactly `cases`, and return the rows of grades.csv by student."""
    options = ("--out", results_directory, "--assignment", LESSON.id, "--cell-timeout", 1)
    workspace.run_cli("grade", input_path, *options, share_runner=False)
    rows = read_csv_rows(results_directory / "grades.csv")
    cases_by_student = {name.rpartition(".")[0]: case for name, case in cases.items()}
    outcomes = {row["student"]: float(row["score"]) if row["score"] else row["status"] for row in rows}
    assert outcomes == {student: case.expected_outcome for student, case in cases_by_student.items()}
    assert len(rows) == len(cases)
    for row in rows:
        if expected_feedback := cases_by_student[row["student"]].expected_feedback:
            page = (results_directory / row["feedback"]).read_text(encoding="utf-8")
            assert expected_feedback in html.unescape(re.sub("<[^>]*>", "", page)), row["student"]
    return {row["student"]: row for row in rows}


@pytest.fixture
def workspace(harness, cached_spec, tmp_path):
    return GradingWorkspace(harness, tmp_path, COURSE)


@pytest.mark.parametrize(
    "fault_names",
    [
        pytest.param(REPRESENTATIVE_FAULTS, id="five-faults", marks=pytest.mark.slow),
        pytest.param(tuple(FAULTY_CELLS), id="all-faults", marks=pytest.mark.exhaustive),
    ],
)
def test_all_cases_in_one_batch(workspace, fault_names):
    cases = write_cases(workspace, fault_names)
    rows = grade_and_check(workspace, workspace.submissions_directory, workspace.results_directory, cases)

    assert "Several notebooks" in rows["two"]["review"]
    assert "Several notebooks" not in rows["ignored-files"]["review"]
    assert "PDF" in rows["printed"]["review"]
    assert r"\frac{a}{" in workspace.render_answers_page()
    submitted_files = {path.name: path.read_bytes() for path in workspace.submissions_directory.iterdir()}
    assert submitted_files == {name: case.content for name, case in cases.items()}
    assert sorted(path.name for path in workspace.root.iterdir()) == ["results", "submissions"]


@pytest.mark.exhaustive
def test_each_case_alone(workspace):
    cases = write_cases(workspace, fault_names=())  # The tests in tests/sandbox run each faulty cell alone.
    for name, case in cases.items():
        input_path, results_directory = workspace.submissions_directory / name, workspace.results_directory / name
        grade_and_check(workspace, input_path, results_directory, {name: case})
