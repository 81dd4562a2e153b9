"""Diagnosis on the student's machine: `grader.check` in a live kernel, and check.py."""

import pytest

from autograder.build.notebook_json import get_cell_sources
from autograder.labkit.client.display import HIGHLIGHT_STYLE
from tests.labkit.client.student_environment import extract_zip, run_check_script, start_kernel
from tests.support import replace_source, save_notebook

pytestmark = pytest.mark.slow  # Each test starts its own kernel and workers. test_grader.py has the quick cases.

FIT = 'fit = smf.ols("crop ~ water", plots).fit()\ncoefficients = fit.params\n'
FAULTY_CELL = FIT + "residual_df = len(plots) + 2"
Q1, Q2 = 'grader.check("q1")', 'grader.check("q2")'
SEARCHING = "Looking for the cause"
PRINT_STATE = (
    "import pickle, hashlib, random, numpy as np\n"
    "print(hashlib.sha256(pickle.dumps((plots, fit.params, residual_df, turns, random.getstate(), "
    "np.random.get_state()))).hexdigest(), sorted(name for name in globals() if name[0] != '_'))"
)


@pytest.fixture
def kernel(directory, notebook_factory):
    with start_kernel(directory) as kernel:
        for source in [source for source in get_cell_sources(notebook_factory().blank) if source][:2]:
            kernel.run_cell(source)
        yield kernel


def test_live_check_locates_fault_and_penalizes_it_once(kernel):
    kernel.run_cell(FAULTY_CELL)
    first_output = kernel.run_cell(Q1)
    assert SEARCHING in first_output.text and HIGHLIGHT_STYLE in first_output.html
    assert "Question 1, line 3" in first_output.text, first_output.text
    assert "len(plots) + 2" in first_output.text and "- 2" not in first_output.text
    kernel.run_cell("noise = fit.ssr / residual_df")
    assert "follows from an earlier mistake (2 / 2)" in kernel.run_cell(Q2).text
    kernel.run_cell("noise = fit.ssr * residual_df")
    assert "(0 / 2)" in kernel.run_cell(Q2).text

    kernel.run_cell(FIT + "residual_df = len(plots) - 2")
    fixed_output = kernel.run_cell(Q1).text
    assert fixed_output.count("passed") == 2 and SEARCHING not in fixed_output

    total = kernel.run_cell("print(repr(float(fit.ssr)))").text.strip()
    kernel.run_cell(f"noise = {total} / residual_df")
    hardcoded_output = kernel.run_cell(Q2).text
    assert "Question 2, line 1, a long number is typed in" in hardcoded_output and SEARCHING not in hardcoded_output

    assert kernel.try_cell(FIT + "residual_df = len(plot) - 2").has_failed
    stale_output = kernel.run_cell(Q1).text
    assert "`residual_df` — passed" in stale_output and "earlier run" in stale_output and "NameError" in stale_output

    kernel.run_cell(FAULTY_CELL)
    assert kernel.try_cell(FIT + "residual_df = len(plot) - 2").has_failed
    stale_output = kernel.run_cell(Q1).text
    assert "`residual_df` — passed" not in stale_output and "NameError" in stale_output and "len(plot)" in stale_output


def test_diagnosis_preserves_variables_files_and_random_state(kernel, directory):
    """Some mutations make this cell loop forever, sleep for hours, or write other files."""
    draft = directory / "draft.txt"
    draft.touch()
    kernel.run_cell("import random, time, numpy as np\nfrom pathlib import Path")
    kernel.run_cell(
        FIT + "turns, step = [], 1\n"
        "while len(turns) < 5:\n"
        "    turns += [np.random.rand() + random.random()] * step\n"
        "    time.sleep((step - 1) * 9999)\n"
        "    Path(f'log-{step}.txt').write_text(str(turns))\n"
        f"    open({str(directory / 'kept.txt')!r}, 'a').write('once')\n"
        f"Path({str(draft)!r}).unlink()\n"
        "plots['twice'] = plots['sun'] * 2\n"
        "residual_df = len(turns) * len(plots) ** 2 // 7 + plots.shape[1]"
    )

    def read_files():
        paths = (path for path in directory.rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in paths if not {"__pycache__", ".ipython"} & set(path.parts)}

    draft.write_text("written since")
    before = kernel.run_cell(PRINT_STATE).text, read_files()
    output = kernel.run_cell(Q1).text
    assert SEARCHING in output and "(0 / 1)" in output
    assert (kernel.run_cell(PRINT_STATE).text, read_files()) == before


def test_check_after_restart_reports_not_run(kernel):
    output = kernel.run_cell(Q2).text
    assert "Run all the cells above" in output and "not attempted" not in output


def test_check_script_reports_fault_in_korean(student_zip, lesson, notebook_factory, tmp_path):
    directory = extract_zip(student_zip(lesson, "ko"), tmp_path)
    save_notebook(
        replace_source(notebook_factory("ko").fill_notebook(), "len(plots) - 2", "len(plots) + 2"),
        next(directory.glob("*.ipynb")),
    )
    output = run_check_script(directory, status=1)
    assert "len(plots) + 2" in output and "연산자" in output and "5점 중 4점" in output
