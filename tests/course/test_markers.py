"""Each spelling of a marker either blanks its solution, or stops the build at its line."""

import re

import pytest

from autograder.build.student_package import build_public_datasets, build_student_package
from autograder.course.lesson import AuthorError
from autograder.course.markers import remove_markers, remove_private_lines
from autograder.labkit.execution.data_files import encode_content
from tests.course.masters import CHECKS, LESSON, PROMPT, SOLUTION, find_line_number, read_lesson, write_master

SECRET = "73519"  # Its lines are too short for the leak check, so only blanking keeps them from students.
CODE = f"x = {SECRET}"
LINE_MARKERS = [
    *("# SOLUTION", "#SOLUTION", "# SOLUTION  ", "## SOLUTION", "### SOLUTION ###", "#\tSOLUTION\t", "#   SOLUTION"),
    *("# SOLUTION: the sum", "# SOLUTION  # noqa", "# the sum # SOLUTION", "# SOLUTIONS", "#\u00a0SOLUTION"),
]
NO_PROMPT_MARKERS = [
    "# SOLUTION NO PROMPT",
    "#SOLUTION NO PROMPT ",
    "# solution no prompt",
    "# SOLUTION NO_PROMPT",
    "# SEED",
    "#SEED ",
]
REGION_MARKERS = [
    ("# BEGIN SOLUTION", "# END SOLUTION"),
    ("### BEGIN SOLUTION", "### END SOLUTION"),
    ("#BEGIN SOLUTION  ", "#END SOLUTION  "),
    ("#\tBEGIN\tSOLUTION", "#  END  SOLUTION"),
    ("# begin solution", "# End Solution"),
    ("### BEGIN SOLUTION ###", "# END SOLUTION"),
    ("# --- BEGIN SOLUTION ---", "# === END SOLUTION ==="),
    ("# BEGIN_SOLUTION", "# END-SOLUTION"),
    ("# BEGIN SOLUTION (two lines)", "# END SOLUTION."),
]
# The author's cell, and the student's.
BLANKED_CELLS = {
    **{f"{CODE}  {marker}": "x = ..." for marker in LINE_MARKERS},
    **{f"y = 1\n{CODE}  {marker}": "y = 1" for marker in NO_PROMPT_MARKERS},
    **{f"{begin}\n{CODE}\n{end}": "..." for begin, end in REGION_MARKERS},
    f"def f():\n\t### BEGIN SOLUTION\n\treturn {SECRET}\n\t### END SOLUTION": "def f():\n\t...",
    f"def f():\n    return {SECRET}  # SOLUTION": "def f():\n    ...",
    f"y = 1\n## begin solution no prompt\n{CODE}\n## end solution": "y = 1",
    f'# BEGIN SOLUTION NO PROMPT\n{CODE}\n# END SOLUTION\n""" # BEGIN PROMPT\nx = ...\n"""; #END PROMPT': "x = ...",
    f"# BEGIN SOLUTION\n{CODE}  # SOLUTION\ny = {SECRET}  # END SOLUTION": "...",
    f"d = {{}}\nd[1] = [{SECRET}][0] == 1  # SOLUTION": "d = {}\nd[1] = ...",
    f"d = {{}}\nd['='] = dict(a={SECRET})  # SOLUTION": "d = {}\nd['='] = ...",
    f"{SECRET} == 1  # SOLUTION": "...",
    f"%matplotlib inline\n{CODE}  # SOLUTION": "%matplotlib inline\nx = ...",
}
ORDINARY_CELLS = [
    "# Solution of the normal equations\ny = 1",
    "y = 1  # solution of the normal equations",
    "# Begin solution of the system\ny = 1  # seed",
    "y = 1  # type: ignore",
    "# YOUR SOLUTION HERE\ny = 1  # RESOLUTION",
    "y = 'https://example.org/#solution'",
]
TEST = '# %% tags=["test"]\ntest_case()\n'
# The cell, the text on the line that the error names, and part of its message.
REFUSED_CELLS = [
    *((f"# %%\n{CODE}  {marker}", CODE, "upper case") for marker in ("# solution", "#Solution ", "## solution:")),
    *(
        (f"# %%\n{CODE}  {marker}", CODE, "almost a marker")
        for marker in ("# SOLUTON", "# SOLUITON", "# SOLUTON NO PROMPT")
    ),
    *(
        (f"# %%\n{marker}\n{CODE}", marker, "almost a marker")
        for marker in (
            "# BEGIN SOLUTON",
            "### Begn solution",
            "# START SOLUTION",
            "# SOLUTION BEGIN",
            "# BEGIN HIDDEN TEST",
        )
    ),
    *((f"# %%\n{marker}\n{CODE}", marker, "does not hide") for marker in ("### SOLUTION", "# Solution")),
    *((f"# %%\n{CODE}  {marker}", CODE, "no `# IGNORE`") for marker in ("# IGNORE", "#IGNORE ")),
    *((f"# %%\n{marker}\n{CODE}", marker, "no `# IGNORE`") for marker in ("# BEGIN IGNORE", "## Ignore ##")),
    (f"# %%\n{CODE}  # SEED", CODE, "lesson(seed=...)"),
    (f"# %%\n### BEGIN SOLUTION\n{CODE}", "BEGIN", "needs its `# END SOLUTION`"),
    (f"# %%\n{CODE}\n# END SOLUTION", "END", "no matching BEGIN"),
    (f"# %%\n# END SOLUTION\n{CODE}\n# BEGIN SOLUTION", "END", "no matching BEGIN"),
    (f"# %%\n# BEGIN SOLUTION\n## BEGIN SOLUTION\n{CODE}\n# END SOLUTION\n# END SOLUTION", "## BEGIN", "nested"),
    (f"# %%\n{CODE}  # BEGIN SOLUTION\n# END SOLUTION", CODE, "a line of its own"),
    (f'# %%\n""" # BEGIN PROMPT\n{CODE}\n"""', "BEGIN", "needs its `# END PROMPT`"),
    (f"# %%\n# %matplotlib inline\nx = ({SECRET} +\n  1)  # SOLUTION", "x = (", "several lines"),
    (f"# %%\n### BEGIN HIDDEN TESTS\n{CODE}\n### END HIDDEN TESTS", "BEGIN", "the tag test"),
    (f'# %% tags=["figure"]\n# begin hidden tests\n{CODE}\n# end hidden tests', "begin", "the tag test"),
    (f"{TEST}# Now BEGIN HIDDEN TESTS\n{CODE}", "Now", "almost a marker"),
    (f"{TEST}# BEGIN HIDDEN TESTS\n# Do not END HIDDEN TESTS\n{CODE}\n# END HIDDEN TESTS", "Do not", "almost a marker"),
    (f"{TEST}{CODE}  # SOLUTION", CODE, "does not work in a test cell"),
    (f"{TEST}# BEGIN HIDDEN TESTS\n{CODE}", "BEGIN", "needs its `# END HIDDEN TESTS`"),
    *(
        (f"# %% [markdown]\n# {line}\n# {SECRET}", line, "do not work in Markdown")
        for line in (
            "**SOLUTION:** two",
            "<!-- BEGIN SOLUTION -->",
            "### Begin solution",
            "`y = 2  #SOLUTION`",
            "=== BEGIN MARK SCHEME ===",
        )
    ),
    (f"# %% [markdown]\n# ```otter\n# {SECRET}", "```", "reglab import"),
    *(
        (f"# %% [raw]\n# {line}\n\n# %%\n{CODE}", line, "reglab import")
        for line in ("# BEGIN SOLUTION", "# begin tests", "# ASSIGNMENT CONFIG")
    ),
    *((f"# %%\n{line}\n{CODE}", line, "reglab import") for line in ("# BEGIN QUESTION", "# HIDDEN", "### AUTOTEST x")),
]


@pytest.mark.slow
def test_no_student_file_holds_a_solution_in_any_spelling(harness, tmp_path):
    cells = [f"# %%\n{source}" for source in [*BLANKED_CELLS, *ORDINARY_CELLS]]
    cells.append(f'# %% tags=["figure"]\n{CODE}  #SOLUTION')
    tests = [
        TEST + re.sub("(?i)solution", "HIDDEN TESTS", f"assert total\n{begin}\n{CODE}\n{end}")
        for begin, end in REGION_MARKERS
    ]
    lesson_cell = LESSON.replace('"Sums"', '"Sums", seed=1')
    lesson = read_lesson(write_master(tmp_path, lesson_cell, *cells, PROMPT, SOLUTION, *tests, CHECKS))

    files, output = build_student_package(lesson, "en", build_public_datasets(lesson, harness.runner))
    assert [name for name, content in files.items() if SECRET.encode() in encode_content(content)] == []
    sources = [cell["source"] for cell in output.student["cells"] if cell["id"].startswith("cell-")]
    assert sources[: len(cells)] == [*BLANKED_CELLS.values(), *ORDINARY_CELLS, "x = ..."]


@pytest.mark.parametrize(("cell", "line_text", "message"), REFUSED_CELLS)
def test_unusable_marker_stops_the_build_at_its_line(tmp_path, cell, line_text, message):
    master = write_master(tmp_path, LESSON, PROMPT, cell, CHECKS)
    with pytest.raises(AuthorError) as error:
        read_lesson(master)
    assert error.value.problems[0].line_number == find_line_number(master, line_text)
    assert message in error.value.problems[0].message


def test_prompt_block_is_for_students_only():
    source = 'x = 1  # SOLUTION NO PROMPT\n""" # BEGIN PROMPT\nx = ... + 1\n""" # END PROMPT'
    assert (remove_private_lines(source), remove_markers(source)) == ("x = ... + 1", "x = 1")
