"""Importing an nbgrader source."""

import pytest

from autograder.errors import ReglabError
from tests.importing.notebooks import ImportedLesson, create_code, create_nbgrader_cell, create_text

ANSWER = create_nbgrader_cell("def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION", "solution")


def create_test(source="assert f()", grade_id="t", points=1):
    return create_nbgrader_cell(source, "grade locked", grade_id=grade_id, points=points)


def test_each_run_of_tests_closes_a_question_and_no_code_moves(tmp_path):
    cells = [
        create_text("Introduction"),
        create_text("Write `f`."),
        ANSWER,
        create_code("f()"),
        create_test(grade_id="f-1"),
        create_text("Another test"),
        create_test(grade_id="f_1", points=0),
        create_code("f = None"),
        create_test("assert not f", grade_id="3"),
    ]
    imported = ImportedLesson(tmp_path, cells)
    lesson = imported.lesson
    assert [[(answer.name, answer.points) for answer in question.answers] for question in lesson.questions] == [
        [("f_1", 1), ("f_1_2", 0)],
        [("_3", 1)],
    ]
    roles = ["prose", "prompt", "solution", "provided", "prose", "checks", "prompt", "provided", "checks"]
    assert [block.role for block in lesson.blocks] == roles
    assert all(answer.probe.shared and not answer.probe.compare_output for answer in lesson.answers)
    assert imported.get_student_code()[0] == "def f():\n    # YOUR CODE HERE\n    raise NotImplementedError()"


def test_hidden_regions_and_partial_credit(tmp_path):
    region = "### BEGIN HIDDEN TESTS\nassert f() == 1\n### END HIDDEN TESTS"
    tests = [f"assert f()\n{region}", f'"""Checks f."""\n{region}', "score = f() / 2\nscore", "assert_equal(f(), 1)"]
    cells = [create_test(source, f"t{index}") for index, source in enumerate(tests)]
    probes = [answer.probe for answer in ImportedLesson(tmp_path, [ANSWER, *cells]).lesson.answers]
    assert probes[0].get_public_part().source.strip() == "assert f()"
    assert [probe.hidden for probe in probes] == [False, True, False, False]
    assert [probe.max_score for probe in probes] == [None, None, 1, None]


def test_autotest_becomes_a_compared_output(tmp_path):
    imported = ImportedLesson(tmp_path, [ANSWER, create_test("### AUTOTEST f(); 2 * f();\n### HASHED AUTOTEST -f()")])
    probe = imported.lesson.answers[0].probe
    assert probe.compare_output and "print_autotest(-f())" in probe.source
    assert probe.get_public_part().source.strip().endswith("print_autotest(f())\nprint_autotest(2 * f())")
    assert "cell 2: AUTOTEST" in imported.notices


def test_manual_cells_and_tasks_become_written_questions(tmp_path):
    task = "Draw it.\n=== BEGIN MARK SCHEME ===\n- 3: has axes\n=== END MARK SCHEME ==="
    cells = [
        create_text("Why?"),
        create_nbgrader_cell("Because.", "grade solution", "markdown", grade_id="why", points=1),
        create_nbgrader_cell("x = 1", "grade solution", grade_id="use", points=2),
        create_nbgrader_cell(task, "task", "markdown", grade_id="draw", points=3),
    ]
    imported = ImportedLesson(tmp_path, cells)
    responses = [question.free_response for question in imported.lesson.questions]
    assert [(spec.name, spec.points, spec.model_answer["en"], spec.rubric["en"]) for spec in responses] == [
        ("why", 1, "Because.", ""),
        ("use", 2, "", ""),
        ("draw", 3, "", "- 3: has axes"),
    ]
    assert [spec.includes_code for spec in responses] == [False, True, False]
    assert [block.text["en"] for block in imported.lesson.blocks if block.text] == ["Why?", "", "Draw it."]


def test_course_config_sets_the_stub_and_the_delimiters(tmp_path):
    config = """raise SystemExit
c.ClearSolutions.code_stub = {"python": "pass  # yours"}
c.ClearHiddenTests.begin_test_delimeter = "VERSTECKT AB"
c.ClearHiddenTests.end_test_delimeter = "VERSTECKT BIS"
"""
    cells = [ANSWER, create_test("# VERSTECKT AB\nassert f()\n# VERSTECKT BIS")]
    imported = ImportedLesson(tmp_path, cells, {"../../nbgrader_config.py": config})
    assert imported.get_student_code() == ["def f():\n    pass  # yours"]
    assert imported.lesson.answers[0].probe.hidden


def test_released_notebook_is_refused(tmp_path):
    cell = create_nbgrader_cell("# YOUR CODE HERE\nraise NotImplementedError()", "solution", checksum="0")
    with pytest.raises(ReglabError, match="cell 1: this answer cell has a stub and no solution"):
        ImportedLesson(tmp_path, [cell, create_test()])
