"""No spelling of a marker, in either format, puts a solution or a hidden test into a student's file."""

import re

import pytest

from autograder.build import artifacts
from autograder.errors import ReglabError
from tests.importing.notebooks import (
    ImportedLesson,
    create_block,
    create_cell,
    create_code,
    create_config,
    create_nbgrader_cell,
    create_question,
    create_text,
    format_case_config,
)

SECRET = "8675309"
SOLUTION_LINE_MARKERS = ["# SOLUTION", "#SOLUTION", "# SOLUTION  ", "#  SOLUTION\t", "## SOLUTION ##", "# solution"]
SOLUTION_LINE_MARKERS += [
    "# Solution",
    "# SOLUTION: why",
    "# why # SOLUTION",
    "# SOLUTION NO PROMPT",
    "#solution no prompt",
]
REGION_TEMPLATES = ["# {}", "#{}", "### {}", "### {} ###", "#  {}  ", "# === {} ===", "# ----- {} (1 point)"]


def list_regions(name, body):
    """Return `body` in a region `name` of each spelling."""
    pairs = [(template.format(f"BEGIN {name}"), template.format(f"END {name}")) for template in REGION_TEMPLATES]
    pairs += [(f"# begin {name.lower()}", f"# End {name.title()}"), (f"# BEGIN_{name}", f"# END  {name}")]
    return [f"{begin}\n{body}\n{end}" for begin, end in pairs]


SOLUTIONS = [
    *(f"x = {SECRET} {marker}" for marker in SOLUTION_LINE_MARKERS),
    *list_regions("SOLUTION", f"x = {SECRET}"),
    *list_regions("HIDDEN TESTS", f"x = {SECRET}"),
    f"# BEGIN SOLUTION NO PROMPT\nx = {SECRET}\n# END SOLUTION",
    f"x = {SECRET} # BEGIN SOLUTION\nx = {SECRET} # END SOLUTION",
    f"x = max( # SOLUTION\n    {SECRET}, 1)",
    f"x = max({SECRET},\n    1) # SOLUTION",
    f"x = {SECRET} + \\\n    1 # SOLUTION NO PROMPT",
    f"x = '''{SECRET}\n''' # SOLUTION",
    f"%matplotlib inline\nx = [{SECRET},\n  2] # SOLUTION",
    f"x, y = {SECRET}, 1 # SOLUTION",
    f"d = {{}}\nd['a'] = [{SECRET}][0] == 1 # SOLUTION",
    f"def f(): # SOLUTION\n    return {SECRET}",
    f"# SOLUTION\nx = {SECRET}",
    f"x = {SECRET} # SOLUTION\r\ny = 1\r\n",
]
TEXTS = [
    *list_regions("SOLUTION", SECRET),
    *list_regions("MARK SCHEME", SECRET),
    f"Before\n<!-- BEGIN SOLUTION -->\n{SECRET} ![](attachment:a.png)\n<!-- END SOLUTION -->\nAfter",
    f"```python\nx = {SECRET} # SOLUTION\n```",
]
ASSERTION = f"assert x != -{SECRET}"
REGION_TESTS = [f"assert x\n{region}" for region in list_regions("HIDDEN TESTS", ASSERTION)]
REGION_TESTS += list_regions("HIDDEN TESTS", ASSERTION)[:1]
V0_HEADERS = ["# HIDDEN TEST", "## Hidden Test ##", "#hidden test", "\n# HIDDEN TEST ", "# HIDDEN"]
V0_TESTS = [*(f"{header}\n{ASSERTION}" for header in V0_HEADERS), format_case_config("hidden: true") + ASSERTION]
OTTER_TESTS = [
    *V0_TESTS,
    *REGION_TESTS,
    f"# This one is hidden\n{ASSERTION}",
    f"{format_case_config('points: 0')}# HIDDEN\n{ASSERTION}",
    f"# Checks x\n{format_case_config('hidden: yes').lower()}{ASSERTION}",
]
TEXT_CELLS = [create_text(text, attachments={"a.png": {"image/png": SECRET}}) for text in TEXTS]
OTTER_CELLS = [
    *TEXT_CELLS,
    *map(create_code, SOLUTIONS),
    *(create_code(f"{header}\nx = {SECRET}") for header in ("# IGNORE", "## Ignore ##")),
    *(create_text(f"{label} {SECRET}") for label in ("**Solution:**", "<strong>SOLUTION</strong>", "**solution**")),
    create_code(f"x = {SECRET} # IGNORE"),
]
NOTEBOOKS = {
    "otter": [
        create_config("generate: {seed: 1}"),
        *OTTER_CELLS,
        *create_question(solution=[*SOLUTIONS, f"x = {SECRET} # SEED", create_text(SECRET)], tests=OTTER_TESTS),
        *create_question("q2", "manual: true", solution=[create_text(SECRET), create_cell("raw", SECRET)], tests=[]),
    ],
    "v0": [
        *OTTER_CELLS,
        create_text("```\nBEGIN QUESTION\nname: q1\n```"),
        *map(create_code, [SOLUTIONS[0], *V0_TESTS, *(f"# TEST\n{test}" for test in REGION_TESTS)]),
        create_text("```\nBEGIN QUESTION\nname: q2\nmanual: true\n```"),
        create_text(f"**Solution:** {SECRET}"),
    ],
    "nbgrader": [
        *TEXT_CELLS,
        *map(create_code, SOLUTIONS),
        *(create_nbgrader_cell(source, "solution") for source in [*SOLUTIONS, f"x = {SECRET}"]),
        *(create_nbgrader_cell(source, "grade", points=1) for source in REGION_TESTS),
        create_nbgrader_cell(f"### HASHED AUTOTEST {SECRET}", "grade", points=1),
        *(create_nbgrader_cell(text, "grade solution", "markdown", points=1) for text in [*TEXTS, SECRET]),
        *(create_nbgrader_cell(text, "task", "markdown", points=1) for text in TEXTS),
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("format_name", NOTEBOOKS)
def test_no_student_file_has_private_text(tmp_path, harness, format_name):
    imported = ImportedLesson(tmp_path, NOTEBOOKS[format_name])
    ((_, files),) = artifacts.build_artifacts([imported.lesson], harness.runner)
    assert "assignments/hw/hw.ipynb" in files
    assert not [warning for warning in imported.lesson.warnings if "NotImplementedError" in str(warning)]
    assert [path for path, content in files.items() if SECRET in str(content)] == ["solutions/hw/hw.ipynb"]


UNKNOWN_CODE_MARKERS = [
    "x = 1 # SOLUTON",
    "# START SOLUTION\nx = 1\n# STOP SOLUTION",
    "# SOLUTION BEGIN\nx = 1\n# SOLUTION END",
    "# Begin solution here\nx = 1",
    "# BEGIN SOLUTION\nx = 1",
    "x = 1\n# END SOLUTION",
    "# BEGIN SOLUTION\n# BEGIN SOLUTION\nx = 1\n# END SOLUTION",
    "# BEGIN HIDEN TESTS\nassert x\n# END HIDEN TESTS",
    "x = 1\n# HIDDEN\nassert x",
]


@pytest.mark.parametrize("source", UNKNOWN_CODE_MARKERS)
@pytest.mark.parametrize("position", ["otter solution", "otter test", "nbgrader code", "nbgrader test"])
def test_unknown_marker_in_code_stops_the_import(tmp_path, source, position):
    cells = {
        "otter solution": create_question(solution=[source]),
        "otter test": create_question(tests=[source]),
        "nbgrader code": [create_code(source), create_nbgrader_cell("assert x", "grade")],
        "nbgrader test": [create_nbgrader_cell(source, "grade")],
    }[position]
    cell_number = [cell["source"] for cell in cells].index(source) + 1
    with pytest.raises(ReglabError, match=f"cell {cell_number}: "):
        ImportedLesson(tmp_path, cells)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (create_block("SOLUTOIN", "x = 1"), "cell 1: `# BEGIN SOLUTOIN` is not a known delimiter"),
        ([create_code(format_case_config("hidden: true") + "x")], "cell 1: "),
        ([create_text("BEGIN MARK SCHEME\n- 1: right")], "cell 1: BEGIN MARK SCHEME has no END"),
        ([create_text("=== START SOLUTION ===\n1")], "cell 1: `=== START SOLUTION ===` is not a known marker"),
        ([create_nbgrader_cell("x = 1", "solution")], "cell 1: this cell has another format"),
        (create_question(tests=[format_case_config("Hidden: true") + "x"]), "cell 7: the key `Hidden` is unknown"),
        (create_question(config="hidden: true"), "cell 1: the key `hidden` is unknown"),
    ],
)
def test_unknown_structure_stops_the_import(tmp_path, cells, message):
    with pytest.raises(ReglabError, match=re.escape(message)):
        ImportedLesson(tmp_path, cells + create_question("last"))
