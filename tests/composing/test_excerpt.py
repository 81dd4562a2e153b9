"""What comes along with a question of one lesson."""

import pytest

from autograder.errors import ReglabError
from tests.composing.sources import compose, create_code, create_prose, create_question, write_lesson

FIRST = create_question("first", "17 + 4")


def list_answers(lesson):
    return [answer.name for answer in lesson.answers]


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        (create_question("second", "first + 1"), "q2 needs `first`"),
        (create_question("second", "5", prompt="Compare `first.real`."), "q2 needs `first`"),
        (create_question("second", "5", checks='hint("See `first`.")'), "q2 needs `first`"),
        (create_question("second", "5", checks='conclusion("it is less", "second < first")'), "q2 needs `first`"),
        (create_question("second", "5").replace("points=1", 'points=1, scale="first"'), "q2 needs `first`"),
        (create_question("second", "abs").replace("points=1", "points=1, test_inputs=[first]"), "q2 needs `first`"),
        (create_question("second", "5", checks='about(needs=["first"])'), "q2 builds on it"),
        (create_question("second", "5"), None),
        (create_question("second", "5", prompt="<!-- for:first -->Compare `first`.<!-- end -->"), None),
    ],
)
def test_earlier_question_comes_along_only_if_needed(tmp_path, second, reason):
    write_lesson(tmp_path, "a", FIRST, second)
    composition, lesson = compose(tmp_path, "a:q2")
    assert composition.excerpts[0].reasons.get(1) == reason
    assert list_answers(lesson) == (["first", "second"] if reason else ["second"])
    assert ("first" in composition.master_text) == bool(reason)
    assert "17 + 4" not in "".join(lesson.starter_lines)


@pytest.mark.parametrize(
    ("setup", "draw", "arguments", "is_needed"),
    [
        ("np.random.seed(1)", "np.random.normal()", "", True),
        ("np.random.seed(1)", "np.random.normal()", "seed=3", False),
        ("rng = np.random.default_rng(1)", "rng.normal()", "", True),
        ("", "np.random.default_rng(1).normal()", "", False),
    ],
)
def test_earlier_draw_from_a_seeded_generator_is_a_dependency(tmp_path, setup, draw, arguments, is_needed):
    questions = [create_question(name, draw) for name in ("first", "second")]
    write_lesson(tmp_path, "a", create_code(f"import numpy as np\n{setup}"), *questions, arguments=arguments)
    assert ("first" in list_answers(compose(tmp_path, "a:q2")[1])) == is_needed


def test_only_the_needed_starter_code_of_another_question_comes_along(tmp_path):
    first = FIRST.replace("first = ", "size = 3\nunused = 4\nfirst = ").replace(
        "SOLUTION", "SOLUTION\nhalf = first / 2"
    )
    write_lesson(tmp_path, "a", first, create_question("second", "size + 1"), create_question("third", "half"))
    assert compose(tmp_path, "a:q2")[1].starter_lines == ["size = 3"]
    assert list_answers(compose(tmp_path, "a:q3")[1]) == ["first", "third"]


@pytest.mark.parametrize(
    ("selector", "expected_words"),
    [
        ("q1", {"introduction", "followup", "explained"}),
        ("q2", {"introduction", "sectioned"}),
        ("q3", {"introduction", "sectioned", "tagged"}),
        ("q4", {"introduction", "closing"}),
    ],
)
def test_prose_goes_with_its_questions(tmp_path, selector, expected_words):
    write_lesson(
        tmp_path,
        "a",
        create_prose("An introduction.<!-- for:lesson --> A promise.<!-- end -->"),
        FIRST,
        create_code("print(first, 'followup')"),
        create_prose("It is explained.", ["explanation"]),
        create_prose("## A sectioned story"),
        create_prose("A tagged story.", ["for:test_third"]),
        create_question("second", "2"),
        create_question("test_third", "3"),
        create_prose("## A closing story"),
        create_question("fourth", "4"),
        create_prose("## A recap"),
    )
    text = compose(tmp_path, f"a:{selector}")[0].master_text
    words = {"introduction", "promise", "followup", "explained", "sectioned", "tagged", "closing", "recap"}
    assert {word for word in words if word in text} == expected_words


def test_optional_parts_that_need_a_missing_variable_are_left_out(tmp_path):
    checks = (
        'mistake("reused", replace="2 + 3", by="first", say="No.")\n'
        'mistake("negated", replace="2 + 3", by="-5", say="No.")\n'
        'step("second", say="more than `first`")'
    )
    explanations = [
        create_code("print(first)\nprint(second)", ["explanation"]),
        create_prose("`first`", ["explanation"]),
    ]
    write_lesson(tmp_path, "a", FIRST, create_question("second", "2 + 3", "See Question 1.", checks), *explanations)
    composition, lesson = compose(tmp_path, "a:q2")
    assert [mistake.name for mistake in lesson.mistakes] == ["negated"]
    assert lesson.blocks[-1].source == "print(second)"
    assert "first" not in composition.master_text
    assert composition.notes == [
        "Left out the mistake 'reused' of a:q2, since it needs `first`.",
        "Left out the step 'second' of a:q2, since it needs `first`.",
        "The questions are numbered anew, so check the text of a: Question 1.",
    ]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (create_question("second", "2", checks='about(needs=["frist"])'), "'frist' is not an answer"),
        (create_question("second", "2", checks='about(needs="first")'), "needs must be a list"),
        (create_question("second", "2", checks="about(minutes=0)"), "minutes must be a positive number"),
        (create_prose("Text.", ["for:frist"]), "'frist' is not an answer"),
        (create_prose("<!-- for:first -->Text."), "write each condition as"),
    ],
)
def test_invalid_declaration_is_reported_with_its_line(tmp_path, cell, message):
    write_lesson(tmp_path, "a", FIRST, cell)
    with pytest.raises(ReglabError, match=rf"master.py:\d+: {message}"):
        compose(tmp_path, "a")


def test_passage_for_another_question_gives_only_the_needed_statements(tmp_path):
    passage = [create_prose("A story.", ["for:first"]), create_code("size = 3\nunused = 4")]
    write_lesson(tmp_path, "a", *passage, FIRST, create_question("second", "size + 1"))
    composition, lesson = compose(tmp_path, "a:q2")
    assert lesson.starter_lines == ["size = 3"]
    assert "story" not in composition.master_text
