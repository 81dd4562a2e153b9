"""`grader` in a live kernel. The tests share one kernel, and each begins with an empty namespace."""

import os
import zipfile

import pytest

from autograder.build.notebook_json import get_cell_sources
from tests.labkit.client.student_environment import extract_zip, start_kernel
from tests.support import replace_source, save_notebook

FIT = 'fit = smf.ols("crop ~ water", plots).fit(); coefficients = fit.params\n'
EXPORT = "grader.export()"


@pytest.fixture(scope="module")
def shared_kernel(student_zip, lesson, tmp_path_factory):
    directory = extract_zip(student_zip(lesson), tmp_path_factory.mktemp("work"))
    with start_kernel(directory) as kernel:
        yield directory, kernel


@pytest.fixture
def directory(shared_kernel):
    return shared_kernel[0]


@pytest.fixture
def kernel(shared_kernel, notebook_factory):
    directory, kernel = shared_kernel
    for path in [*directory.glob("*.ipynb"), *directory.glob("*.zip")]:
        path.unlink()
    kernel.run_cell(f"import os; os.chdir({str(directory)!r})\n%reset -f")
    for source in [source for source in get_cell_sources(notebook_factory().blank) if source][:2]:
        kernel.run_cell(source)
    save_notebook(notebook_factory().blank, directory / "line.ipynb")
    return kernel


def find_row(text, number):
    return next(row_text for row_text in text.split("\n") if f"Question {number}." in row_text)


def read_exported_notebook(directory, name):
    with zipfile.ZipFile(directory / f"{name}-submission.zip") as archive:
        assert sorted(archive.namelist()) == sorted([f"{name}.ipynb", "__zip_filename__"])
        return archive.read(f"{name}.ipynb")


def test_blank_notebook_is_not_attempted_and_exports_one_zip(kernel, directory, notebook_factory):
    kernel.run_notebook(notebook_factory().blank)
    outputs = kernel.run_notebook(notebook_factory().blank)
    for question in ("q1", "q2", "q3"):
        assert "not attempted" in outputs[f'grader.check("{question}")']
    assert "written answer is still empty" in outputs[EXPORT]
    assert [path.name for path in directory.glob("*.zip")] == ["line-submission.zip"]
    assert not (directory / ".OTTER_LOG").exists()


def test_known_mistake_is_named_and_penalized_once(kernel):
    first = kernel.run_cell(FIT + 'residual_df = len(plots) - 1\ngrader.check("q1")').text
    assert "`coefficients` — passed (2 / 2)" in first
    assert "`residual_df` — a known mistake (0 / 1)" in first
    assert "The intercept costs one too." in first
    second = kernel.run_cell('noise = fit.ssr / residual_df\ngrader.check("q2")').text
    assert "follows from an earlier mistake (2 / 2)" in second

    kernel.run_cell('residual_df = len(plots) - 2\ngrader.check("q1")')
    assert "changed since its check" in find_row(kernel.run_cell("grader.progress()").text, 2)


def test_choice_output_is_independent_of_correctness(kernel):
    wrong, correct = (kernel.run_cell(f'residual_sum = "{letter}"\ngrader.check("q3")') for letter in "ab")
    assert "recorded, judged after you submit (? / 1)" in correct.text
    assert "passed" not in correct.text
    assert wrong.html.replace("(a)", "(b)") == correct.html


def test_student_text_is_html_escaped(kernel):
    html = kernel.run_cell('noise = type("<script>x</script>", (), {})()\ngrader.check("q2")').html
    assert "&lt;script&gt;" in html
    assert "<script" not in html


@pytest.mark.parametrize(
    ("argument", "expected_text"),
    [
        ('"q9"', 'This notebook has `"q1"`'),
        ("1", "no question `1`"),
        ("[]", "no question"),
        ('"q4"', "A person grades"),
    ],
)
def test_uncheckable_argument_shows_notice(kernel, argument, expected_text):
    assert expected_text in kernel.run_cell(f"grader.check({argument})").text


def test_missing_test_file_is_named(kernel, directory):
    kernel.run_cell('grader.check("q2")')
    test_path = directory / "tests" / "q2.py"
    backup_path = test_path.rename(directory / "aside")
    try:
        assert "`tests/q2.py` is missing" in kernel.run_cell('grader.check("q2")').text
    finally:
        backup_path.rename(test_path)


def test_progress_of_solution_lists_pending_points(kernel, directory, notebook_factory):
    save_notebook(notebook_factory().fill_notebook(), directory / "line.ipynb")
    text = kernel.run_notebook(notebook_factory().fill_notebook())["grader.progress()"]
    assert "passed (3 / 3)" in find_row(text, 1)
    assert "recorded, judged after you submit" in find_row(text, 3)
    assert "written, graded after you submit" in find_row(text, 4)
    assert "here: 5 of 5." in text
    assert "written answers): 4." in text
    assert "python check.py" in text


def test_progress_detects_changes_without_checking(kernel):
    def get_progress_after(source):
        kernel.run_cell(source)
        return find_row(kernel.run_cell("grader.progress()").text, 2)

    assert "not checked yet" in get_progress_after(FIT + "noise = fit.scale")
    assert "not checked yet" in get_progress_after("grader.check_all()")
    assert "passed" in get_progress_after('grader.check("q2")')
    assert "changed since its check" in get_progress_after("noise = 0")
    assert "passed" in get_progress_after("noise = fit.scale")
    assert "changed since its check" in get_progress_after(f"noise = {kernel.run_cell('float(noise)').text}")
    assert "missing value" in get_progress_after('noise = float("nan"); grader.check("q2")')


def test_export_finds_renamed_notebook_from_other_directory(kernel, directory, notebook_factory):
    own_notebook = replace_source(notebook_factory().fill_notebook(), "fit.ssr / residual_df", "fit.mse_resid")
    path = save_notebook(own_notebook, directory / "과제 (1).ipynb")
    save_notebook(notebook_factory().fill_notebook(), directory / "a friend's.ipynb")
    (directory / "damaged.ipynb").write_text("{", encoding="utf-8")
    kernel.run_notebook(own_notebook | {"cells": own_notebook["cells"][:-1]})
    kernel.run_cell("import os; os.chdir('..')")
    assert "passed" in kernel.run_cell('grader.check("q2")').text
    assert "lacks code" in kernel.run_cell(EXPORT).text
    save_notebook(own_notebook, path)
    assert "과제 (1).ipynb" in kernel.run_cell(EXPORT).text
    assert read_exported_notebook(directory, "과제 (1)") == path.read_bytes()


def test_export_requires_saved_code(kernel, directory, notebook_factory):
    assert "Save the notebook" in kernel.run_notebook(notebook_factory().fill_notebook())[EXPORT]
    assert not list(directory.glob("*.zip"))
    path = save_notebook(notebook_factory().fill_notebook(), directory / "line.ipynb")
    assert "still empty" not in kernel.run_cell(EXPORT).text
    assert read_exported_notebook(directory, "line") == path.read_bytes()


def test_export_uses_vs_code_file_name(kernel, directory, notebook_factory):
    path = save_notebook(notebook_factory().fill_notebook(), directory / "mine.ipynb")
    kernel.run_cell(f"__vsc_ipynb_file__ = {str(path)!r}")
    os.utime(path)
    kernel.run_cell(EXPORT)
    assert read_exported_notebook(directory, "mine") == path.read_bytes()


def test_export_reports_missing_notebook(kernel, directory):
    (directory / "line.ipynb").unlink()
    assert "was not found" in kernel.run_cell(EXPORT).text
