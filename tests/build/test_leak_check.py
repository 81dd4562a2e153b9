"""The leak check finds private text in any student file, and accepts the code that students are given."""

import json

import pytest

from autograder.build.leak_check import check_for_leaks
from autograder.course.lesson import AuthorError
from autograder.labkit.checks.probes import CaseProbe
from tests.course.masters import LESSON, PROMPT, read_lesson, write_master

SOLUTION_LINES = ["doubled = [2 * x for x in xs]", "return sum(doubled) + 1"]
GIVEN_LINES = ["numbers = list(range(10))", "assert total([]) == 1"]
HIDDEN_LINES = ["assert total([3, 4]) == 15", "assert total([5, 6]) == 23", "[([71, 72],), ([73],)]"]
CELLS = [
    f"# %%\n{GIVEN_LINES[0]}",
    PROMPT,
    f"# %%\ndef total(xs):\n    {SOLUTION_LINES[0]}  # SOLUTION\n    {SOLUTION_LINES[1]}  # SOLUTION",
    f"# %%\n{GIVEN_LINES[0]}  # SOLUTION\n{GIVEN_LINES[1]}  # SOLUTION",
    f'# %% tags=["test"]\ntest_case()\n{GIVEN_LINES[1]}\n# BEGIN HIDDEN TESTS\n{HIDDEN_LINES[0]}\n# END HIDDEN TESTS',
    f'# %% tags=["test"]\ntest_case(hidden=True)\n{GIVEN_LINES[1]}\n{HIDDEN_LINES[1]}',
    f'# %% tags=["checks"]\nanswer("total", points=1, test_inputs={HIDDEN_LINES[2]})',
]


def find_leaks(lesson, files, data_files=None):
    try:
        check_for_leaks(lesson, files, data_files)
    except AuthorError as error:
        return [problem.message.partition(": ")[2] for problem in error.problems]
    return []


@pytest.mark.parametrize("file_name", ["sums.ipynb", "checks.json", "practice/checks.json", "tests/q1.py"])
def test_every_private_line_is_reported_and_no_given_line(tmp_path, file_name):
    lesson = read_lesson(write_master(tmp_path, LESSON, *CELLS))
    text = "\n".join([*GIVEN_LINES, *SOLUTION_LINES, *HIDDEN_LINES])
    content = text if file_name.endswith(".py") else json.dumps({"source": text})
    assert find_leaks(lesson, {file_name: content}) == [*SOLUTION_LINES, *HIDDEN_LINES]


def test_data_file_leaks_only_with_a_whole_solution(tmp_path):
    lesson = read_lesson(write_master(tmp_path, LESSON, *CELLS))
    assert find_leaks(lesson, {}, {"helpers.py": SOLUTION_LINES[0].encode(), "broken.json": b"{\xff"}) == []
    assert find_leaks(lesson, {}, {"old/draft.py": "\n".join(SOLUTION_LINES).encode()}) == SOLUTION_LINES[:1]


def test_comment_in_starter_code_gives_no_line(tmp_path):
    comment = f"# {SOLUTION_LINES[0]}"
    lesson = read_lesson(write_master(tmp_path, LESSON, f"# %%\ny = 1\n{comment}", *CELLS))
    assert find_leaks(lesson, {"sums.ipynb": json.dumps(comment)}) == SOLUTION_LINES[:1]


def test_lenient_lesson_tolerates_only_what_its_own_text_shows(tmp_path):
    lesson_cell = LESSON.replace('"Sums"', '"Sums", strict=False')
    lesson = read_lesson(write_master(tmp_path, lesson_cell, f"# %% [markdown]\n# Try `{SOLUTION_LINES[0]}`", *CELLS))
    notebook = json.dumps([*SOLUTION_LINES, HIDDEN_LINES[0]])
    assert find_leaks(lesson, {"sums.ipynb": notebook}) == [SOLUTION_LINES[1], HIDDEN_LINES[0]]
    assert [SOLUTION_LINES[0] in warning.message for warning in lesson.warnings] == [True]


def test_lenient_lesson_refuses_a_data_file_with_a_marked_solution(tmp_path):
    lesson = read_lesson(write_master(tmp_path, LESSON.replace('"Sums"', '"Sums", strict=False'), *CELLS))
    assert find_leaks(lesson, {}, {"helpers.py": "\n".join(SOLUTION_LINES)}) == []
    assert find_leaks(lesson, {}, {"old/draft.ipynb": json.dumps({"source": CELLS[2]})}) == SOLUTION_LINES[:1]


def test_hidden_test_is_reported_if_the_probe_fails_to_remove_it(tmp_path, monkeypatch):
    lesson = read_lesson(write_master(tmp_path, LESSON, *CELLS))
    monkeypatch.setattr(CaseProbe, "get_public_part", lambda probe: probe)
    assert find_leaks(lesson, {"sums.ipynb": json.dumps(HIDDEN_LINES[:2])}) == HIDDEN_LINES[:2]
