"""`python check.py`."""

import shutil

import pytest

from autograder.build.notebook_json import create_cell
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.notebook.free_response import read_free_responses
from autograder.labkit.notebook.notebook_file import NotebookFile
from tests.labkit.client.student_environment import ASCII_LOCALE, extract_zip, run_check_script
from tests.support import PLACEHOLDER, get_failed_answers, insert_cells, replace_source, save_notebook

READ_CALL = 'pd.read_csv("plots.csv")'


def read_public_key(directory):
    return AnswerKey.from_text((directory / "checks.json").read_text(encoding="utf-8"))


def test_korean_solution_passes_in_ascii_locale(student_zip, lesson, notebook_factory, tmp_path):
    directory = extract_zip(student_zip(lesson, "ko"), tmp_path)
    (directory / "line.ipynb").unlink()
    path = save_notebook(notebook_factory("ko").fill_notebook(), directory / "과제 1.ipynb")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
    text = run_check_script(directory, status=0, **ASCII_LOCALE)
    assert "과제 1.ipynb" in text
    assert "5점 중 5점" in text
    assert "제출할 준비가 되었습니다" in text


@pytest.mark.slow
def test_hardcoded_number_is_detected_through_another_variable(directory, notebook_factory):
    (noise,) = read_public_key(directory).answers["noise"].value.items
    hardcoded = replace_source(
        notebook_factory().fill_notebook(), "noise = fit.ssr / residual_df", f"copied = {noise!r}\nnoise = copied"
    )
    save_notebook(hardcoded, directory / "line.ipynb")
    text = run_check_script(directory, status=1)
    assert "`noise` — typed in (0 / 2)" in text
    assert "here: 3 of 5." in text


@pytest.mark.slow
def test_out_of_order_cells_are_reported_as_in_grading(directory, notebook_factory, harness, lesson):
    notebook = insert_cells(
        replace_source(notebook_factory().fill_notebook(), "fit.ssr / res", "rss / res"), "rss = fit.ssr", after="q2"
    )
    notebook = insert_cells(replace_source(notebook, 'residual_sum = "b"', ""), 'residual_sum = "b"', after="q3")
    save_notebook(notebook, directory / "line.ipynb")
    text = run_check_script(directory, status=1)
    result = harness.grade_notebook(lesson, notebook)
    assert get_failed_answers(result) == {"noise": "error", "residual_sum": "blank"}
    assert "out of order: `rss`" in result.events[0].message.render_text("en")
    assert result.events[0].message.render_text("en") in text
    assert "out of order: `residual_sum` is set only further down" in text
    assert "> noise = rss / residual_df" in text
    assert "here: 3 of 5." in text


@pytest.mark.slow
def test_looping_and_crashing_cells_are_skipped(directory, notebook_factory):
    save_notebook(
        insert_cells(notebook_factory().fill_notebook(), "while True: pass", "import os; os._exit(0)", "input()"),
        directory / "line.ipynb",
    )
    text = run_check_script(directory, "--cell-timeout", 1.5, status=0)
    assert "ran out of time" in text
    assert "> while True: pass" in text
    assert "crashed Python" in text
    assert "here: 5 of 5." in text


@pytest.mark.slow
def test_absolute_path_reads_practice_data_and_preserves_files(directory, notebook_factory):
    data = directory / "plots.csv"
    before = data.read_bytes()
    read_source = (
        f"import io, os, pathlib\nos.chdir({str(directory)!r})\n"
        f"plots = pd.read_csv({str(data)!r})\n"
        f"assert plots.equals(pd.read_csv(io.StringIO(pathlib.Path({str(data)!r}).read_text())))"
    )
    notebook = insert_cells(
        replace_source(notebook_factory().fill_notebook(), f"plots = {READ_CALL}", read_source),
        f"plots.to_csv({str(data)!r})",
    )
    save_notebook(notebook, directory / "line.ipynb")
    text = run_check_script(directory, status=0)
    assert "typed" not in text
    assert "AssertionError" not in text
    assert "above Question 1, line" not in text
    assert data.read_bytes() == before


@pytest.mark.slow
def test_files_and_libraries_missing_in_grading_are_blocked(directory, notebook_factory):
    copy = shutil.copy(directory / "plots.csv", directory / "mine.tsv")
    (directory / "helpers.py").touch()
    notebook = replace_source(notebook_factory().fill_notebook(), READ_CALL, f"pd.read_csv({str(copy)!r})")
    save_notebook(
        insert_cells(notebook, "import helpers", "import hypothesis", "import joblib"), directory / "line.ipynb"
    )
    text = run_check_script(directory, status=1)
    assert "only the lesson's data files" in text
    assert "typed" not in text
    assert "`import helpers`, which is not available" in text
    assert "`import hypothesis`, which is not available" in text
    assert "joblib" not in text


@pytest.mark.slow
def test_empty_free_response_fails(directory, notebook_factory):
    other_path = save_notebook(
        notebook_factory().fill_notebook(free_response=PLACEHOLDER["en"]), directory / "other.ipynb"
    )
    text = run_check_script(directory, other_path, status=1)
    assert "still empty" in text
    assert "here: 5 of 5." in text


@pytest.mark.parametrize(
    ("answer", "extra", "is_found"),
    [("", "", False), (PLACEHOLDER["en"], "No.", True), (PLACEHOLDER["en"] + " No.", "", True), (" \n", " ", False)],
)
def test_free_response_is_found_in_any_cell_below_prompt(directory, notebook_factory, answer, extra, is_found):
    notebook = notebook_factory().fill_notebook(free_response=answer)
    index = [cell["id"] for cell in notebook["cells"]].index("answer-q4")
    notebook["cells"].insert(index + 1, create_cell("markdown", extra, "extra"))
    notebook_file = NotebookFile.read_file(save_notebook(notebook, directory / "line.ipynb"))
    assert bool(read_free_responses(notebook_file.cells, read_public_key(directory))["cause"].text) is is_found


def test_uncheckable_notebook_exits_with_message(directory, notebook_factory):
    save_notebook(replace_source(notebook_factory().blank, 'start("line"', 'start("curve"'), directory / "curve.ipynb")
    assert "belongs to `curve`" in run_check_script(directory, "curve.ipynb", status=2)
    assert "cannot be read as a notebook" in run_check_script(directory, "plots.csv", status=2)
    shutil.copy(directory / "line.ipynb", directory / "copy.ipynb")
    assert "several notebooks of this lesson: `copy.ipynb`, `line.ipynb`." in run_check_script(directory, status=2)
    shutil.rmtree(directory / "practice")
    assert "`practice/checks.json` is missing" in run_check_script(directory, status=2)


@pytest.mark.slow
def test_waiting_answer_and_unquoted_option_are_reported_as_in_grading(directory, notebook_factory, harness, lesson):
    notebook = replace_source(notebook_factory().fill_notebook(skipped=["q1"]), '= "b"', "= b")
    save_notebook(notebook, directory / "line.ipynb")
    text = run_check_script(directory, status=1)
    result = harness.grade_notebook(lesson, notebook)
    expected_statuses = {"coefficients": "blank", "residual_df": "blank", "noise": "waiting", "residual_sum": "type"}
    assert get_failed_answers(result) == expected_statuses and result.points == 0
    assert all(answer.render_text("en") in text for answer in result.answers)
    assert "from Question 1" in text and "has no quotes" in text and "No cell sets" not in text
