"""A master runs from the top in a real kernel, also when its cells run again."""

import jupytext
import nbclient
import pytest

from tests.course.masters import PROMPT, write_master
from tests.support import COURSE

LESSON_CELL = '# %% tags=["lesson"]\n# %reload_ext autograder\nlesson(title="Sums", data=["plots.csv"], seed=3)'
CELLS = [
    '# %%\nfrom random import choice, random\nlines = open("plots.csv").readlines()\nopen("plots.csv", "w").close()',
    PROMPT,
    "# %%\nanswer = len(lines) - 1  # SOLUTION\nstep = predictions = 2\npick = choice(['b'])\nsquare = lambda x: x * x",
    "# %%\nprint(grader.filled(answer), grader.filled(...), round(random(), 3))",
    '# %% tags=["test"]\ntest_case(points=2, hidden=True)\nanswer',
    """# %% tags=["checks"]
answer("answer", points=2)
answer("square", points=1, test_inputs=[(2,), step + 1], public_inputs=[5])
choice("pick", points=1, a=option("A", why="No."), b=option("B", why="Yes."))
step("len(lines) - 1", say="the row count")
mistake("header", replace=" - 1", by="", say="The header is no row.")
conclusion("many rows", "answer > 20")
conclusion("few rows", "answer < 20")
alias("q1_1")""",
]
EXPECTED_OUTPUTS = [
    "sums: the cells run in a temporary directory, with plots.csv",
    "True False 0.238\n",
    "hidden test (points: 2)",
    "30",
    "answer (points: 2) = 30",
    "square (points: 1) is a function\npublic: square(5) = 25\nhidden: square(2) = 4\nhidden: square(3) = 9",
    "pick (points: 1) = 'b'",
    "step len(lines) - 1 is in the solution",
    "mistake 'header': ' - 1' becomes ''",
    "conclusion 'many rows' holds",
    "conclusion 'few rows' DOES NOT HOLD, so the build will stop",
]
FAULTY_CALLS = {
    'answer("anser", points=1)': "anser is not defined",
    'answer("answer", point=1)': "answer() got an unexpected keyword argument 'point'",
    'answer("random", points=1)': "not a number",
    'mistake("m", replace="- 2", by="", say="No.")': "not 0 times",
    'conclusion("c", "anser > 1")': "NameError",
    "test_case(points=-1)": "zero or more",
    'lesson(title="Sums", data=["plot.csv"])': "there is no data file",
}


def run_master(master, *, allow_errors=False):
    """Return the text of each output of `master`, executed in its directory as JupyterLab does."""
    notebook = jupytext.read(master)
    nbclient.execute(
        notebook, cwd=master.parent, kernel_name="python3", allow_errors=allow_errors, coalesce_streams=True
    )
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.get("text") or output.get("evalue") or output["data"]["text/plain"] for output in outputs]


@pytest.mark.slow
def test_master_runs_twice_in_one_kernel(tmp_path):
    faulty_cells = [f"# %%\n{call}" for call in FAULTY_CALLS]
    master = write_master(tmp_path, *[LESSON_CELL, *CELLS] * 2, *faulty_cells)

    def read_files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    files = read_files()
    outputs = run_master(master, allow_errors=True)
    assert outputs[: 2 * len(EXPECTED_OUTPUTS)] == 2 * EXPECTED_OUTPUTS
    for output, message in zip(outputs[2 * len(EXPECTED_OUTPUTS) :], FAULTY_CALLS.values(), strict=True):
        assert output.startswith("UsageError: ") and message in output
    assert read_files() == files


@pytest.mark.exhaustive
@pytest.mark.parametrize("assignment_id", COURSE.ids)
def test_bundled_master_runs_from_the_top(assignment_id):
    lesson = COURSE.get_lesson(assignment_id)
    text = "\n".join(run_master(lesson.master))
    assert all(f"{answer.name} (points: " in text for answer in lesson.answers)
    assert "DOES NOT HOLD" not in text
