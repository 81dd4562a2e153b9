"""The status, points and messages of an answer, graded through the tiny lesson's notebook."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.execution.protocol import ExecutionResult
from tests.support import TINY_COURSE, get_failed_answers, replace_source

LESSON = TINY_COURSE.get_lesson("line")
MISTAKES = {mistake.name: mistake for mistake in LESSON.mistakes}
SOLUTIONS = {"coefficients": "fit.params", "noise": "fit.ssr / residual_df", "residual_sum": '"b"'}


def grade_answer(harness, name, source, **options):
    """Return the `AnswerResult` of `name` in the solution notebook, with `source` as its expression."""
    notebook = replace_source(
        harness.get_notebook_factory(LESSON).fill_notebook(),
        f"{name} = {SOLUTIONS[name]}",
        f"import numpy as np\n{name} = {source}",
    )
    (answer,) = [
        answer for answer in harness.grade_notebook(LESSON, notebook, **options).answers if answer.name == name
    ]
    return answer


@pytest.mark.parametrize(
    ("name", "source", "expected_status"),
    [
        ("coefficients", "fit.params.to_numpy()", "right"),
        ("coefficients", "fit.params.to_numpy().reshape(-1, 1)", "right"),
        ("coefficients", "fit.params.to_frame().T", "right"),
        ("coefficients", "tuple(fit.params)", "right"),
        ("coefficients", "list(fit.params[::-1].items())", "right"),
        ("coefficients", "fit.params[::-1].rename({'Intercept': 'const'})", "right"),
        ("coefficients", "fit.params.set_axis(['b0', 'b1'])", "right"),
        ("coefficients", "{'water': fit.params.iloc[1], 'intercept': fit.params.iloc[:1].to_numpy()}", "right"),
        ("coefficients", "[fit.params.iloc[0], fit.params.to_numpy()[1:]]", "right"),
        ("coefficients", "np.polyfit(plots['water'], plots['crop'], 1)[::-1]", "right"),
        ("coefficients", "fit.params.reset_index()[::-1]", "right"),
        ("coefficients", "[{'term': term, 'b': b} for term, b in fit.params.items()]", "right"),
        ("coefficients", "fit.params.to_frame().style.format(precision=1)", "right"),
        ("coefficients", "{'water': fit.params.iloc[1:], 'const': fit.params.iloc[:1]}", "right"),
        ("coefficients", "fit.params.set_axis(['(Intercept)', 'slope'])[::-1]", "right"),
        ("coefficients", "fit.params.set_axis(['water', 'const']).reset_index()", "slip"),
        ("coefficients", "fit.params.to_numpy()[::-1]", "slip"),
        ("coefficients", "fit.params.set_axis(['water', 'Intercept'])", "slip"),
        ("coefficients", "fit.params.round(3)", "rounded"),
        ("coefficients", "fit.params.iloc[1]", "shape"),
        ("coefficients", "[]", "shape"),
        ("coefficients", "[fit.params.iloc[0], None]", "nan"),
        ("coefficients", "fit", "type"),
        ("noise", "np.array([[fit.scale]])", "right"),
        ("noise", "fit.scale * (1 + 5e-7)", "right"),
        ("noise", "fit.scale * (1 + 2e-6)", "slip"),
        ("noise", "round(fit.scale, 2)", "rounded"),
        ("noise", "str(fit.scale)", "type"),
        ("noise", "True", "type"),
        ("noise", "np.nan", "nan"),
        ("noise", "...", "blank"),
        ("noise", "None", "blank"),
        ("noise", "15.11", "typed"),
        ("residual_sum", "' (B) '", "right"),
        ("residual_sum", "'\\uff42'", "right"),
        ("residual_sum", "'a'", "wrong"),
        ("residual_sum", "['a', 'b']", "type"),
    ],
)
def test_answer_status_and_points(harness, name, source, expected_status):
    answer = grade_answer(harness, name, source)
    assert (answer.status, answer.points) == (expected_status, answer.max_points if expected_status == "right" else 0)


def test_message_names_dataset_and_hides_expected_value(harness):
    message = grade_answer(harness, "noise", "(2 * fit.scale + 7) * 3 - 5").render_text("en")
    (expected,) = harness.get_spec(LESSON).answer_key.answers["noise"].value.numbers
    assert f"On the grading data your code gives {6 * expected + 16:.7g}" in message
    assert f"{expected:.3g}" not in message


def test_message_shows_only_wrong_table_entries(harness):
    message = grade_answer(harness, "coefficients", "[fit.params.iloc[0], len(plots) // 4 + 0.25]").render_text("en")
    intercept, _ = harness.get_spec(LESSON).answer_key.answers["coefficients"].value.numbers
    assert "`[water]` = 7.25" in message
    assert f"{intercept:.7g}" not in message


def test_full_precision_literal_is_hardcoded(harness):
    public_spec = harness.get_public_spec(LESSON)
    (value,) = public_spec.answer_key.answers["noise"].value.numbers
    assert grade_answer(harness, "noise", repr(value), spec=public_spec).status == "typed"
    assert grade_answer(harness, "noise", f"fit.scale  # {value!r}", spec=public_spec).status == "right"
    assert grade_answer(harness, "noise", f"{value / 2!r} * 2").status == "typed"


def test_public_choice_check_hides_correct_option(harness):
    statuses = {
        grade_answer(harness, "residual_sum", source, spec=harness.get_public_spec(LESSON)).status
        for source in ("'a'", "'b'")
    }
    assert statuses == {"chosen"}


def test_known_mistake_is_penalized_once_and_translated(harness):
    result = harness.grade_notebook(
        LESSON, harness.get_notebook_factory(LESSON, "ko").fill_notebook(mistakes=[MISTAKES["one-df"]])
    )
    answers = {answer.name: answer for answer in result.answers}
    assert get_failed_answers(result) == {"residual_df": "mistake"}
    assert MISTAKES["one-df"].message["ko"] in answers["residual_df"].render_text("ko")
    assert answers["noise"].status == "follows"


def test_carry_forward_requires_mistake_in_first_answer(harness):
    assert grade_answer(harness, "noise", "fit.ssr / (len(plots) - 1)").points == 0


def test_hardcoded_answer_is_not_carried_forward(harness):
    (value,) = harness.get_spec(LESSON).answer_key.mistakes["one-df"].values["noise"].numbers
    notebook = harness.get_notebook_factory(LESSON).fill_notebook(
        mistakes=[MISTAKES["one-df"]], hardcoded={"noise": value}
    )
    assert get_failed_answers(harness.grade_notebook(LESSON, notebook)) == {"residual_df": "mistake", "noise": "typed"}


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.fixed_dictionaries(
        {"items": ANY_JSON}, optional=dict.fromkeys(["shape", "labels", "unsupported_type"], ANY_JSON)
    )
)
def test_arbitrary_reported_value_is_scored(harness, data):
    spec = harness.get_spec(LESSON)
    result = spec.score_execution(
        ExecutionResult(dict.fromkeys(spec.answer_key.answers, NormalizedValue.from_json(data)), []), NotebookSource([])
    )
    assert result.get_points_by_question()["q2"] == 0
