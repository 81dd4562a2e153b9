"""The feedback and the points of a graded notebook whose code raises an exception or is never executed."""

import pytest

from tests.labkit.diagnosis.tiny_lesson import NOISE, get_answer
from tests.support import get_failed_answers


@pytest.mark.parametrize(
    ("source", "expected_id", "expected_line"),
    [
        (f"exit()\n{NOISE}", "error.exit", "exit()"),
        (f"unit = input()\n{NOISE}", "error.input", "unit = input()"),
        ("import absent\nnoise = absent.variance(fit)", "error.library", "noise = absent.variance(fit)"),
        (
            "import absent\nparts = [absent.ssr(fit)]\nnoise = parts[0] / 28",
            "error.library",
            "parts = [absent.ssr(fit)]",
        ),
        (
            "from sklearn.cross_validation import KFold\nfor a, b in KFold(): noise = a",
            "error.submodule",
            "for a, b in KFold(): noise = a",
        ),
    ],
)
def test_error_is_shown_at_its_line_with_one_piece_of_advice(grade_edited, source, expected_id, expected_line):
    result = grade_edited((NOISE, source))
    answer = get_answer(result, "noise")
    assert get_failed_answers(result) == {"noise": "error"}
    assert [message.id for message in answer.messages[1:]] == ["quote", expected_id]
    assert [line.source for line in answer.faulty_lines if line.source == expected_line]
    assert "Stub" not in answer.render_text("en")


def test_invisible_character_is_highlighted(grade_edited):
    answer = get_answer(grade_edited((NOISE, NOISE.replace("= ", "=\u00a0"))), "noise")
    _, quote, advice = answer.messages
    assert (quote.split_quote()[:2], advice.id) == (("noise =", "\u00a0"), "error.invisible")


def test_plot_with_missing_library_is_not_blamed_for_wrong_answer(grade_edited):
    result = grade_edited((NOISE, "import absent\nwith absent.style():\n    absent.plot()\n    noise = fit.ssr * 7.0"))
    assert get_failed_answers(result).keys() == {"noise"}
    assert "ModuleNotFoundError" not in get_answer(result, "noise").render_text("en")


def test_unused_import_of_removed_submodule_loses_no_points(grade_edited):
    assert get_failed_answers(grade_edited((NOISE, f"from sklearn.cross_validation import KFold\n{NOISE}"))) == {}


def test_deleted_import_is_named_although_starter_code_raises(grade_edited):
    answer = get_answer(grade_edited(("import pandas as pd\n", "")), "coefficients")
    assert [message.id for message in answer.messages] == ["event.error", "error.import"]
