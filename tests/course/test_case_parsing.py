"""Parsing test cells, the inputs of function answers, and aliases."""

import pytest

from autograder.course import variable_origins
from autograder.course.lesson import AuthorError
from autograder.course.markers import parse_code
from autograder.course.prompt_rendering import render_markdown
from autograder.labkit.checks.probes import CaseProbe, InputSource
from tests.importing.notebooks import ImportedLesson, create_question
from tests.probe_lessons import HIDDEN_TEXTS, MASTER, QUESTION, read_lesson

TEST_CELL = '# %% tags=["test"]\n'
CHECKS_CELL = '# %% tags=["checks"]\n'


def test_question_closes_after_its_last_test_cell(tmp_path):
    cells = f"{TEST_CELL}# A note.\ntest_case(\n)\n\nsquare(2)\n\n{TEST_CELL}test_case(points=0)\n1\n\n# %%\nx = 1\n"
    lesson = read_lesson(tmp_path, QUESTION + cells)
    assert [(block.role, bool(block.question)) for block in lesson.blocks[2:]] == [
        ("checks", True),
        ("provided", False),
    ]
    assert [(answer.name, answer.points, answer.probe) for answer in lesson.answers] == [
        ("test_square_1", 1, CaseProbe("square(2)", ("square",))),
        ("test_q1_1", 0, CaseProbe("1")),
    ]
    assert lesson.master.read_text().split("\n")[lesson.answers[0].line_number - 1] == "square(2)"


def test_subjects_are_found_through_starter_code(tmp_path):
    cells = f"# %%\nside = 2\narea = square(side)\n\n{TEST_CELL}test_case()\nassert area > side\n"
    assert read_lesson(tmp_path, QUESTION + cells).answers[0].probe.subjects == ("square",)


@pytest.mark.parametrize(
    "spelling", ["# {} HIDDEN TESTS", "### {} HIDDEN TESTS  ", "#{} HIDDEN TESTS", "# {} hidden tests"]
)
def test_every_spelling_hides_a_region(tmp_path, spelling):
    begin, end = (spelling.format(word) for word in ("BEGIN", "END"))
    lesson = read_lesson(tmp_path, f"{QUESTION}{TEST_CELL}test_case()\nsquare(1)\n{begin}\nsquare(4871)\n{end}\n")
    assert lesson.answers[0].probe.get_public_part().source == "square(1)"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (f"{TEST_CELL}square(2)", "begins with test_case"),
        (f"{TEST_CELL}test_case(); square(2)", "begins with test_case"),
        (f"{TEST_CELL}test_case(points=-1)\n1", "points must be zero or more"),
        (f"{TEST_CELL}test_case(hidden='no')\n1", "hidden must be True or False"),
        (f"{TEST_CELL}test_case(name='a b')\n1", "must be an ASCII variable name"),
        (f"{TEST_CELL}test_case()\nsquare(", "syntax error in its line 1"),
        (f"{TEST_CELL}test_case()\n1\n# BEGIN HIDDEN TESTS\n2", "END HIDDEN TESTS"),
        (f"{TEST_CELL}test_case()\nif 1:\n# BEGIN HIDDEN TESTS\n    2\n# END HIDDEN TESTS", "without its hidden"),
        (f"{TEST_CELL}test_case()\n1\n# %%\n2\n{TEST_CELL}test_case()\n1", "must be inside a question"),
        (f"{TEST_CELL}test_case()\n1\n{CHECKS_CELL}written('w', points=1)", "a question of its own"),
        (f"{TEST_CELL}test_case()\n1\n{CHECKS_CELL}alias('a', 'a')", "already an alias 'a'"),
        (f"{TEST_CELL}test_case()\n1\n{CHECKS_CELL}mistake('m', replace='*', by='+', say='No.')", "has only tests"),
    ],
)
def test_invalid_cell_is_reported(tmp_path, cells, message):
    with pytest.raises(AuthorError, match=message):
        read_lesson(tmp_path, QUESTION + cells)


def test_inputs_repeat_only_the_statements_that_they_need(tmp_path):
    cells = f"""# %%
import math
base = [1]
base.append(2)
print(base)
unused = 3
own = square(2)

{CHECKS_CELL}
large = base * 4871
worth = 2
answer("square", points=worth, public_inputs=[math.pi], test_inputs=[*large, own])
"""
    (answer,) = read_lesson(tmp_path, QUESTION + cells).answers
    assert answer.points == 2
    assert answer.probe.public_inputs == InputSource("[math.pi]", "import math")
    setup = "base = [1]\nbase.append(2)\nlarge = base * 4871"
    assert answer.probe.hidden_inputs == InputSource("[*large, own]", setup, ("own",))


def test_prompts_count_all_tests_and_show_only_public_ones(tmp_path):
    lesson = read_lesson(tmp_path, MASTER)
    text = "\n".join(render_markdown(block, "en", {}) for block in lesson.blocks if block.role == "prompt")
    assert "| public | 2 | 1 |\n| hidden, run after you submit | 1 | 2 |" in text
    assert "| `center` | a function | 2 |" in text and "square(np.int64(x))" in text
    assert not [hidden_text for hidden_text in HIDDEN_TEXTS if hidden_text in text]


def test_each_cell_is_analyzed_once_for_all_the_tests_below_it(tmp_path, monkeypatch):
    parsed_sources = []
    monkeypatch.setattr(
        variable_origins, "parse_code", lambda source: parsed_sources.append(source) or parse_code(source)
    )
    cells = []
    for number in range(1, 6):
        solution = f"counted_{number} = {number} # SOLUTION"
        cells += create_question(f"q{number}", solution=[solution], tests=[f"assert counted_{number}"] * 2)
    lesson = ImportedLesson(tmp_path, cells).lesson
    assert [answer.probe.subjects for answer in lesson.answers[::2]] == [(f"counted_{n}",) for n in range(1, 6)]
    assert len(parsed_sources) == 5
