"""Importing an Otter Assign master."""

import pytest
from otter.test_files import abstract_test

from autograder.errors import ReglabError
from autograder.importing.model import Cell
from autograder.importing.otter_cases import distribute_points
from tests.importing.notebooks import (
    ImportedLesson,
    create_block,
    create_cell,
    create_code,
    create_config,
    create_question,
    create_text,
    format_case_config,
)


@pytest.mark.parametrize(
    ("total", "case_points"),
    [
        (None, [None, None, None]),
        (None, [0, None]),
        (None, [2, None]),
        (None, [0, 0]),
        (4, [1, None, None]),
        (4, [1, 1]),
        (0, [None]),
        ([1, 2], [5, None]),
        ([0, None], [None, None]),
    ],
)
def test_points_are_distributed_as_otter_does(total, case_points):
    cases = [abstract_test.TestCase("", "", False, points, None, None) for points in case_points]
    expected = [case.points for case in abstract_test.TestFile.resolve_test_file_points(total, cases)]
    assert distribute_points(Cell(1, "raw", ""), total, case_points) == expected


def test_cases_keep_their_identity_points_visibility_and_messages(tmp_path):
    tests = [
        "assert x",
        "# Hidden test of the sign\nassert x > 0",
        format_case_config('hidden: true\npoints: 2\nsuccess_message: Good\nfailure_message: Is it "1"?') + "x == 1",
    ]
    cells = [*create_question("q1.a", "points: 3", tests=tests), *create_question("b", tests=["x"] * 3)]
    lesson = ImportedLesson(tmp_path, cells + create_question("c", "points: {each: 2}", tests=["x"] * 2)).lesson
    assert [(answer.name, answer.points, answer.probe.hidden) for answer in lesson.questions[0].answers] == [
        ("q1_a_1", 0.5, False),
        ("q1_a_2", 0.5, True),
        ("q1_a_3", 2, True),
    ]
    assert (lesson.answers[2].success_message, lesson.answers[2].failure_message) == (
        {"en": "Good"},
        {"en": 'Is it "1"?'},
    )
    assert [(question.aliases, question.points) for question in lesson.questions] == [
        (["q1.a"], 3),
        (["b"], 1),
        (["c"], 4),
    ]
    assert not lesson.strict and not lesson.is_perturbed


def test_function_test_is_called_as_otter_calls_it(tmp_path):
    test = "def test_x(x, env, unset):\n    assert x\n\ntest_x(1, {}, 2)  # IGNORE"
    cells = [create_config("tests: {ok_format: false}"), *create_question(tests=[test])]
    (answer,) = ImportedLesson(tmp_path, cells).lesson.answers
    assert answer.probe.source.endswith('assert x\n\ntest_x(x, globals(), globals().get("unset"))')
    assert not answer.probe.compare_output


def test_saved_output_is_kept_and_only_a_raised_error_is_expected(tmp_path):
    def create_error(name):
        return [{"output_type": "error", "ename": name, "evalue": "", "traceback": []}]

    outputs = [
        {"output_type": "stream", "name": "stderr", "text": "a warning\n"},
        {"output_type": "stream", "name": "stdout", "text": ["a\n"]},
        {"output_type": "execute_result", "data": {"text/plain": ["1"], "text/html": "<b>1</b>"}},
    ]
    tests = [
        create_code("print('a')\n1", outputs=outputs),
        create_code("check(-1)", outputs=create_error("ValueError")),
        create_code("check(1)", outputs=create_error("TypeError")),
    ]
    solution = ["def check(x):\n    if x < 0:\n        raise ValueError(x) # SOLUTION"]
    imported = ImportedLesson(tmp_path, create_question(solution=solution, tests=tests))
    saved, expected_error, stale_error = imported.lesson.answers
    assert saved.saved_output == "a\n1\n"
    assert expected_error.probe.source.startswith("try:\n    check(-1)\nexcept ValueError:")
    assert stale_error.probe.source == "check(1)"
    assert "cell 9: the test's saved output is a TypeError, which was dropped" in imported.notices


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("x = 1 #SOLUTION  \ny = 2", "x = ...\ny = 2"),
        ("x = f(1,  # solution\n      2)\ny = 2", "x = ...\ny = 2"),
        ("def f():\n    return (1 +\n        2) # SOLUTION", "def f():\n    ..."),
        ("if a: # SOLUTION\n    x = 1 # SOLUTION", "...\n    x = ..."),
        ("print('(') # SOLUTION\ny = 2", "...\ny = 2"),
        ("x = 1 # SOLUTION NO PROMPT\n''' # BEGIN PROMPT\nx = [...]\n'''; # END PROMPT", "x = [...]"),
        ("y = 1 # IGNORE\n# BEGIN IGNORE\nz = 1\n# END IGNORE\nx = 1 # SOLUTION", "x = ..."),
        ("# The solution of the system\nx = 1 # SOLUTION\ny = 2 # end of it", None),
    ],
)
def test_students_get_the_stub(tmp_path, source, expected):
    imported = ImportedLesson(tmp_path, create_question(solution=[source]))
    assert imported.get_student_code() == [expected or source.replace("1 # SOLUTION", "...")]


@pytest.mark.parametrize(
    ("config", "seed", "variable", "student_code"),
    [
        ("generate: {seed: 0}", 0, "", "rng_seed = 3\nx = ..."),
        ("generate: true", None, "", "rng_seed = 3\nset_seed(1)\nx = ..."),
        ("seed: {variable: rng_seed, autograder_value: 3, student_value: 9}", 3, "rng_seed", "rng_seed = 9\nx = ..."),
    ],
)
def test_seeds_carry_over(tmp_path, config, seed, variable, student_code):
    question = create_question(solution=["rng_seed = 3\nset_seed(1) # SEED\nx = 1 # SOLUTION"])
    imported = ImportedLesson(tmp_path, [create_config(config), *question])
    assert (imported.lesson.seed, imported.lesson.seed_variable) == (seed, variable)
    assert imported.get_student_code() == [student_code]


def test_manual_questions_keep_model_answers_prompts_and_attachments(tmp_path):
    image = {"image/png": "AAAA"}
    included = create_text("![](attachment:a.png)", attachments={"a.png": image, "unused.png": image})
    included["metadata"] = {"tags": ["otter_include"]}
    model_answer = 'It is $\\beta$,\n"""exactly"""'
    cells = [
        *create_question("why", "manual: true\npoints: 2", solution=[included, create_text(model_answer)], tests=[]),
        *create_question("plot", "manual: true", tests=[]),
    ]
    cells[2:2] = create_block("PROMPT", create_text("Slope: ___"))
    imported = ImportedLesson(tmp_path, cells)
    why, plot = (question.free_response for question in imported.lesson.questions)
    assert (why.name, why.points, why.model_answer, why.includes_code) == ("why", 2, {"en": model_answer}, False)
    assert (plot.points, plot.includes_code, plot.has_text_cell) == (0, True, False)
    prose = [(block.text["en"], list(block.attachments)) for block in imported.lesson.blocks if block.role == "prose"]
    assert prose == [("Slope: ___", []), ("![](attachment:a.png)", ["a.png"])]
    assert "cell 11: this manual question has no points" in imported.notices


def test_otters_own_cells_are_dropped_and_the_rest_is_named(tmp_path):
    cells = [
        create_config("plugins: [{sheets.Override: {id: 1}}]\ncolour: red\nfiles: [gone.csv]"),
        create_code("# Initialize Otter\nimport otter\ngrader = otter.Notebook('a.ipynb')"),
        create_code("!wget data.zip\nread_csv('https://example.org/a.csv')\nread_csv('absent.csv')"),
        create_code("# BEGIN PLUGIN\nplugin: sheets.Override\n# END PLUGIN"),
        *create_question(solution=["x = 1"]),
        create_code("grader.check_all()\ngrader.export(pdf=False)"),
    ]
    imported = ImportedLesson(tmp_path, cells)
    assert imported.get_student_code() == [cells[2]["source"], "x = 1"]
    assert imported.notices.splitlines() == [
        "cell 1: the declared file gone.csv is missing",
        "cell 1: the key `colour` is unknown, and was not converted",
        "cell 1: the plugin sheets.Override was not converted",
        "cell 3: `!wget data.zip` does not run in grading",
        "cell 3: https://example.org/a.csv may need the network, which grading does not have",
        "cell 3: the file absent.csv is missing, or its path is absolute",
        "cell 4: a call of a plugin was removed",
        "cell 8: this solution block has no solution marker, so students get all its code",
    ]


def test_fenced_delimiters_are_read(tmp_path):
    cells = [
        create_text("```otter\n# BEGIN QUESTION\nname: a\n```\n\nSet it.\n\n```otter\n# BEGIN SOLUTION\n```"),
        create_code("x = 1 # SOLUTION"),
        create_text("```otter\n# END SOLUTION\n```\n```otter\n# BEGIN TESTS\n```"),
        create_code("assert x"),
        create_text("```otter\n# END TESTS\n```\n```otter\n# END QUESTION\n```"),
    ]
    lesson = ImportedLesson(tmp_path, cells).lesson
    assert (lesson.blocks[0].text, [answer.name for answer in lesson.answers]) == ({"en": "Set it."}, ["a_1"])


def test_v0_master_is_read(tmp_path):
    cells = [
        create_text("```\nBEGIN ASSIGNMENT\ngenerate: {seed: 5}\n```"),
        create_text("**Question 1.** Set it.\n\n```\nBEGIN QUESTION\nname: a\npoints: [1, 2]\n```"),
        create_code("x = 1 # SOLUTION"),
        create_code("## Test ##\nx > 0"),
        create_code("# HIDDEN TEST\nx"),
        create_code("y = 2"),
        create_text("Why?\n\n```\nBEGIN QUESTION\nname: b\nmanual: true\npoints: 4\n```"),
        create_text("**Solution:** Because."),
    ]
    imported = ImportedLesson(tmp_path, cells)
    lesson = imported.lesson
    assert [(answer.name, answer.points, answer.probe.source, answer.probe.hidden) for answer in lesson.answers] == [
        ("a_1", 1, "x > 0", False),
        ("a_2", 2, "x", True),
    ]
    assert lesson.questions[1].free_response.model_answer == {"en": "**Solution:** Because."}
    assert (lesson.seed, lesson.free_response_points, imported.get_student_code()) == (5, 4, ["x = ...", "y = 2"])


@pytest.mark.parametrize(
    ("prompt", "title", "text"),
    [
        ("**Question 1.** Set it.", "`x`", "Set it."),
        ("**Question 2.3:** Set it.", "`x` (2.3)", "Set it."),
        ("## Part 2\nIntro\n\n### Question 4: Roots\nSet it.", "Roots (4)", "Set it."),
        ("---\n## Exercise B\nSet it.", "Exercise B", "Set it."),
        ("## Questions about x\nSet it.", "Questions about x", "Set it."),
        ("<div>\n**Question 7.** Set it.\n</div>", "`x`", "<div>\n**Question 7.** Set it.\n</div>"),
    ],
)
def test_title_replaces_the_authors_label(tmp_path, prompt, title, text):
    lesson = ImportedLesson(tmp_path, [create_text("# Homework 1"), *create_question(prompt=prompt)]).lesson
    assert (lesson.title, lesson.questions[0].title) == ({"en": "Homework 1"}, {"en": title})
    assert [block.text["en"] for block in lesson.blocks if block.role == "prompt"] == [text]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (create_question()[:-1], "cell 1: this question has no END QUESTION"),
        (create_question()[2:] + create_question(), "cell 1: `# BEGIN SOLUTION` is not valid outside a question"),
        (create_question(config="points: [1, 2]"), "cell 1: `points` lists 2 values for 1 tests"),
        (create_question(config="points: many"), "cell 1: `points` must be a number"),
        (create_question(config="points: [1"), "cell 1: the configuration is not valid YAML"),
        (
            create_question(config="points: 1", tests=[format_case_config("points: 2") + "x"]),
            "cell 1: the tests have 2",
        ),
        (create_question(tests=["assert ("]), "cell 7: this test is not valid Python"),
        ([create_config("config_file: a.yml"), *create_question()], "cell 1: the config_file a.yml does not exist"),
        ([create_config("name: a")], "has no test and no manually graded question"),
        ([create_cell("raw", "a note")], "neither an Otter Assign master nor an nbgrader source"),
    ],
)
def test_invalid_master_is_refused(tmp_path, cells, message):
    with pytest.raises(ReglabError) as error:
        ImportedLesson(tmp_path, cells)
    assert message in str(error.value)
    assert not list((tmp_path / "course").iterdir())


def test_assignment_of_several_names_converts_without_a_warning(tmp_path):
    solution = ["x, y = 1, 2 # SOLUTION\ndef f():\n    a, b = 3, 4 # SOLUTION\n    return a"]
    imported = ImportedLesson(tmp_path, create_question(solution=solution))
    assert imported.get_student_code() == ["x, y = ...\ndef f():\n    a, b = ...\n    return a"]
    assert not imported.lesson.warnings
