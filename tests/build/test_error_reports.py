"""One build reports all independent errors of all lessons, and `strict=False` turns some into warnings."""

import json

import pytest

from autograder.build.key_generation import build_answer_key
from autograder.course.discovery import Course, find_course
from autograder.course.lesson import AuthorError
from autograder.errors import ReglabError
from autograder.pipeline.authoring import build_lessons
from tests.course.masters import CHECKS, LESSON, PROMPT, SOLUTION, find_line_number, read_lesson, write_master
from tests.workspace import GradingWorkspace

LENIENT_LESSON = LESSON.replace('"Sums"', '"Sums", strict=False')


def run_build(harness, root, status):
    return GradingWorkspace(harness, root, Course(root)).run_cli("build", status=status)


def assert_problems(report, master, expected_problems):
    """Assert that `report` has exactly one line for each pair of text on a line of `master` and part of a message."""
    lines = [line.partition(f"{master}:")[2] for line in report.splitlines() if f"{master}:" in line]
    expected_line_numbers = [find_line_number(master, line_text) for line_text, _ in expected_problems]
    assert [int(line.partition(":")[0]) for line in lines] == expected_line_numbers, report
    for line, (_, message) in zip(lines, expected_problems, strict=True):
        assert message in line


def test_all_parse_and_declaration_errors_are_reported(tmp_path):
    master = write_master(
        tmp_path,
        LESSON.replace("title", "titel"),
        '# %% [markdown] tags=["qestion"]\n# No heading',
        "# %%\n# BEGIN SOLUTION\ntotal = 42",
        '# %% tags=["checks"]\nweight = 1 / 0\nanswer("total", points=weight)\nanswer(count, points=1)\nhint()',
        PROMPT,
        PROMPT.replace("Add", "Subtract"),
        '# %% tags=["checks"]\nanswer("difference", points=1',
    )
    with pytest.raises(AuthorError) as error:
        read_lesson(master)
    expected_problems = [
        ("titel", "unexpected keyword argument 'titel'"),
        ("qestion", "write 'question'"),
        ("No heading", "begins with a heading"),
        ("BEGIN", "END SOLUTION"),
        ("1 / 0", "division by zero"),
        ("answer(count", "in quotes"),
        ("hint()", "missing 1 required"),
        ("### Add", "no closing cell"),
        ("difference", "never closed"),
    ]
    assert_problems(str(error.value), master, expected_problems)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('lesson("Sums")', "the call is lesson(title=...)"),
        ("lesson(title=3)", "title must be text in quotes or a dict"),
        ('lesson(title="Sums", strict="no")', "strict must be True or False"),
        ('lesson(title="Sums", data=None)', "data must be a list of strings"),
        ('lesson(title="Sums", in_code={"en": "x"})', "in_code must be a dict"),
        ("# %matplotlib inline", "move the magic"),
        ("exit()", "SystemExit"),
        ('answer("total", 1)', "the call is answer(name, points=...)"),
        ('answer("total", points="1")', "points must be a finite number"),
        ('answer("total", points=True)', "points must be a finite number"),
        ('answer("total", points=1e999)', "points must be a finite number"),
        ('answer("total", points=1, scale="a b")', "must be a Python expression"),
        ('conclusion("large", "total >")', "must be a Python expression"),
        ('choice("total", points=1, a="A", b="B")', "a must be option("),
        ('mistake("m", replace="31", by=3, say="No.")', "by must be text in quotes or a list"),
        ("hint(None)", "says must be text"),
    ],
)
def test_bad_argument_is_the_only_error(tmp_path, call, message):
    if call.startswith("lesson"):
        master = write_master(tmp_path, f'# %% tags=["lesson"]\n{call}', PROMPT, SOLUTION, CHECKS)
    else:
        master = write_master(tmp_path, LESSON, PROMPT, SOLUTION, f'# %% tags=["checks"]\n{call}')
    with pytest.raises(AuthorError) as error:
        read_lesson(master)
    assert_problems(str(error.value), master, [(call, message)])


@pytest.mark.slow
def test_one_build_reports_each_lesson_and_each_independent_error(harness, tmp_path):
    draft = write_master(tmp_path, LESSON, PROMPT, assignment_id="1-draft")
    failing = write_master(
        tmp_path,
        LESSON,
        "# %%\nrows = open('absent.csv').readlines()",
        "# %%\nwidth = 1 / 0",
        PROMPT,
        "# %%\ntotal = len(rows)  # SOLUTION",
        "# %%\nprint(total + width)",
        "# %%\nmean = None  # SOLUTION",
        f'{CHECKS}\nanswer("mean", points=1)\nconclusion("positive", "total > 0")',
        assignment_id="2-cells",
    )
    unsound = write_master(
        tmp_path,
        LESSON,
        PROMPT + " Try `total = sum([31, 11])` and `product = total * 1000`.",
        SOLUTION + "\nproduct = total * 1000  # SOLUTION",
        "# %%\nprint(total + 1)",
        f"""{CHECKS}
conclusion("misspelt", "totl > 0")
conclusion("odd", "total % 2")
conclusion("small", "total < 5")
mistake("harmless", replace="31, 11", by="11, 31", say="No.")
mistake("crash", replace="sum(", by="summ(", say="No.")""",
        assignment_id="3-checks",
    )
    write_master(
        tmp_path, LESSON, PROMPT, SOLUTION, CHECKS.replace("=1", "=0.00001, fixed=True"), assignment_id="4-sound"
    )

    process = run_build(harness, tmp_path, status=2)
    assert process.stdout.startswith("4-sound: ")
    assert process.stderr.startswith("Error: 1-draft, 2-cells, 3-checks could not be built.\n")
    assert_problems(process.stderr, draft, [("### Add", "no closing cell")])
    assert_problems(
        process.stderr,
        failing,
        [("absent", "FileNotFound"), ("1 / 0", "ZeroDivision"), ('"mean"', "leaves mean unset")],
    )
    expected_problems = [
        ("11])  # SOLUTION", "would be handed out"),
        ("1000  # SOLUTION", "would be handed out"),
        ("print(", "grader.filled"),
        ("misspelt", "NameError"),
        ('"odd"', "does not hold"),
        ('"small"', "does not hold"),
        ("harmless", "cannot be told"),
        ("crash", "NameError"),
    ]
    assert_problems(process.stderr, unsound, expected_problems)


def test_lenient_lesson_builds_with_warnings(harness, tmp_path):
    master = write_master(
        tmp_path,
        LENIENT_LESSON,
        "# %%\nthis is not Python !",
        '# %% tags=["raises-exception"]\n1 / 0',
        "# %%\nwarm_up = 73519  # SOLUTION",
        PROMPT + " Try `total = sum([31, 11])`.",
        SOLUTION + "\ncount = 2",
        "# %%\nprint(total + 1)",
        f'{CHECKS}\nanswer("count", points=1)',
    )
    expected_problems = [
        ("this is not", "SyntaxError"),
        ("11])  # SOLUTION", "would be handed out"),
        ('answer("total"', "a typed value earns the points of total"),
        ('"count"', "the blank notebook earns"),
    ]
    assert_problems(run_build(harness, tmp_path, status=0).stderr, master, expected_problems)
    cells = json.loads((tmp_path / "assignments/sums/sums.ipynb").read_bytes())["cells"]
    assert ["warm_up = ..."] in [cell["source"] for cell in cells]


def test_lenient_solution_must_still_pass_its_tests(harness, tmp_path):
    test = '# %% tags=["test"]\ntest_case()\nassert total == 0'
    master = write_master(tmp_path, LENIENT_LESSON, PROMPT, SOLUTION, test)
    assert_problems(run_build(harness, tmp_path, status=2).stderr, master, [("assert", "the solution fails")])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "problem"),
    [
        ("import absent_library", ("import absent", "is not installed")),
        ("import os\nos._exit(1)", ("import os", "crash")),
        ("total = total / 0", ("total / 0", "The expected value of test_total_1 depends on this cell")),
    ],
)
def test_lenient_lesson_refuses_failures_that_change_grades(harness, tmp_path, cell, problem):
    test = '# %% tags=["test"]\ntest_case()\ntotal'
    lesson = read_lesson(write_master(tmp_path, LENIENT_LESSON, PROMPT, SOLUTION, f"# %%\n{cell}", test))
    with pytest.raises(AuthorError) as error:
        build_answer_key(lesson, lesson.load_shipped_data(), harness.runner)
    assert_problems(str(error.value), lesson.master, [problem])


@pytest.mark.slow
def test_lenient_lesson_tolerates_a_failure_that_no_recorded_value_depends_on(harness, tmp_path):
    assertion = '# %% tags=["test"]\ntest_case(hidden=True)\nassert total == 42'  # Hidden, so the solution runs again.
    display = '# %% tags=["test"]\ntest_case()\ncount'
    cells = [PROMPT, SOLUTION + "\n1 / 0", "# %%\ncount = 2  # SOLUTION", assertion, display, "# %%\ncount /= 0"]
    lesson = read_lesson(write_master(tmp_path, LENIENT_LESSON, *cells))
    build_answer_key(lesson, lesson.load_shipped_data(), harness.runner)
    assert ["ZeroDivisionError" in warning.message for warning in lesson.warnings] == [True, True]


def test_unknown_id_outside_a_course_names_the_bundled_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ReglabError, match=r"no assignment 'hw1'.* the course that came with reglab"):
        next(build_lessons(find_course(), ["hw1"], is_dry_run=True))
