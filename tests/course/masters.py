"""Write small masters, as scripts or as notebooks, from a list of cells."""

import json

import jupytext

from autograder.course.discovery import Course
from tests.own_course import PLOTS_CSV

LESSON = '# %% tags=["lesson"]\nlesson(title="Sums")'
PROMPT = '# %% [markdown] tags=["question"]\n# ### Add\n# Set `total`.'
SOLUTION = "# %%\ntotal = sum([31, 11])  # SOLUTION"
CHECKS = '# %% tags=["checks"]\nanswer("total", points=1)'


def write_master(root, *cells, assignment_id="sums", suffix=".py"):
    """Write the master of `cells`, each in the percent format, to a course at `root`, and return its path."""
    path = root / "solutions" / assignment_id / f"master{suffix}"
    path.parent.mkdir(parents=True, exist_ok=True)
    (root / "data").mkdir(exist_ok=True)
    (root / "data" / "plots.csv").write_text(PLOTS_CSV, encoding="utf-8")
    text = "\n\n".join(cells) + "\n"
    if suffix == ".ipynb":
        text = json.dumps(jupytext.reads(text, fmt="py:percent"))
    path.write_text(text, encoding="utf-8")
    return path


def read_lesson(master):
    """Return the lesson of the file `master`, as a command finds it."""
    return Course(master.parents[2]).get_lesson(master.parent.name)


def edit_notebook(path, edit):
    """Call `edit` with the JSON of the notebook `path`, and save the result."""
    notebook = json.loads(path.read_bytes())
    edit(notebook)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def find_line_number(master, text):
    """Return the number of the first line of the script `master` that contains `text`."""
    source = master.read_text(encoding="utf-8")
    return source[: source.index(text)].count("\n") + 1
