"""A master may be a notebook, whose outputs, metadata and unrelated tags change nothing."""

import json

import pytest

from autograder.build.otter_assign import run_otter_assign
from autograder.course.lesson import AuthorError
from autograder.course.master_file import read_cells
from tests.course.masters import CHECKS, LESSON, PROMPT, SOLUTION, edit_notebook, read_lesson, write_master

CELLS = (LESSON, PROMPT, SOLUTION, CHECKS)
OUTPUTS = [
    {"output_type": "stream", "name": "stdout", "text": ["saved\n", "output\n"]},
    {"output_type": "stream", "name": "stderr", "text": "warning"},
    {"output_type": "execute_result", "data": {"text/plain": "42"}, "metadata": {}, "execution_count": 3},
]


def simulate_execution(notebook):
    notebook["metadata"]["kernelspec"] = {"name": "own-kernel", "display_name": "Own", "language": "python"}
    notebook["cells"][2] |= {"outputs": OUTPUTS, "execution_count": 3, "metadata": {"note": "own-note"}}


def read_error(master):
    with pytest.raises(AuthorError) as error:
        read_lesson(master)
    return str(error.value)


def test_students_get_linked_attachments_but_no_output_metadata_or_raw_cell(tmp_path):
    cells = (LESSON, PROMPT + " ![](attachment:my%20map.png)", SOLUTION, CHECKS, "# %% [raw]\n# own-raw")
    script_lesson = read_lesson(write_master(tmp_path / "script", *cells))
    master = write_master(tmp_path, *cells, suffix=".ipynb")
    images = {"my map.png": {"image/png": "AAAA"}}
    edit_notebook(master, simulate_execution)
    edit_notebook(master, lambda notebook: notebook["cells"][1].update(attachments={**images, "unlinked.png": {}}))
    lesson = read_lesson(master)
    assert [cell.saved_output for cell in read_cells(master)[1:4]] == [None, "saved\noutput\n42\n", None]

    student = run_otter_assign(lesson, "en", {}).student
    assert [cell.pop("attachments") for cell in student["cells"] if "attachments" in cell] == [images]
    assert student == run_otter_assign(script_lesson, "en", {}).student
    assert "own-" not in json.dumps(student)


def test_fingerprint_changes_with_inputs_only(tmp_path):
    master = write_master(tmp_path, *CELLS, suffix=".ipynb")
    fingerprint = read_lesson(master).compute_fingerprint()
    edit_notebook(master, simulate_execution)
    assert read_lesson(master).compute_fingerprint() == fingerprint
    edit_notebook(master, lambda notebook: notebook["cells"][2].update(source="total = 1  # SOLUTION"))
    assert read_lesson(master).compute_fingerprint() != fingerprint


def test_error_names_cell_and_line(tmp_path):
    master = write_master(tmp_path, LESSON, "# %%", PROMPT, SOLUTION, f'{CHECKS}\nhnit("Add.")', suffix=".ipynb")
    assert read_error(master) == f"{master}, cell 5, line 2: name 'hnit' is not defined; did you mean hint(...)?"


@pytest.mark.parametrize("text", ["", "{", "[]", "{}", '{"nbformat": 4, "cells": [1]}', '{"nbformat": 9}'])
def test_invalid_notebook_is_an_author_error(tmp_path, text):
    master = write_master(tmp_path, *CELLS, suffix=".ipynb")
    master.write_text(text, encoding="utf-8")
    assert read_error(master).startswith(f"{master}: this is not a valid notebook")


@pytest.mark.parametrize("is_paired_by_file", [False, True])
def test_two_masters_must_be_paired_and_equal(tmp_path, is_paired_by_file):
    write_master(tmp_path, *CELLS)
    master = write_master(tmp_path, *CELLS, suffix=".ipynb")
    assert "Delete or rename one of them" in read_error(master)
    if is_paired_by_file:
        (tmp_path / "jupytext.toml").write_text('formats = "ipynb,py:percent"', encoding="utf-8")
    else:
        edit_notebook(master, lambda notebook: notebook["metadata"].update(jupytext={"formats": "ipynb,py:percent"}))
    assert read_lesson(master).master == master
    write_master(tmp_path, *CELLS, "# %%\nimport math")
    assert "jupytext --sync" in read_error(master)


def test_nbgrader_metadata_suggests_import(tmp_path):
    master = write_master(tmp_path, *CELLS, '# %% [markdown] nbgrader={"solution": true}\n# Because.', suffix=".ipynb")
    assert "cell 5" in read_error(master) and "reglab import" in read_error(master)


@pytest.mark.parametrize(
    "header",
    [
        *(f'# %% tags=["{tag}"]' for tag in ("explaination", "Explanation", "tests", "tset", "hidden-test", "check")),
        *(f'# %% tags=["{tag}"]' for tag in ("solution", "hidden", "lesson", 'figure", "explanation', 'figure", "tst')),
        *('# %% tag=["explanation"]', '# %% tags="explanation"', "# %% tags=[explanation]", "# %% [explanation]"),
        *("# %% explanation", '# %%tags=["explanation"]', '# % tags=["test"]', '# %% [raw] tags=["explanation"]'),
        *("# %%\ntest_case(hidden=True)", '# %%\nwritten("why", points=1)', '# %% tags=["figure"]\ntest_case()'),
    ],
)
def test_misspelt_tag_hands_out_nothing(tmp_path, header):
    assert read_error(write_master(tmp_path, *CELLS, f"{header}\nprint(total)"))


def test_unrelated_tags_are_ignored(tmp_path):
    cell = '# %% Question 1 tags=["raises-exception", "parameters", "hide-input", "scroll-output"]\n1 / 0'
    block = read_lesson(write_master(tmp_path, *CELLS, cell)).blocks[-1]
    assert (block.role, block.may_raise) == ("provided", True)
