"""Checking a variable against the type and shape that an exam edition states."""

import numpy as np
import pandas as pd
import pytest

from autograder.labkit.checks.answer_form import AnswerForm, FormKind
from autograder.labkit.checks.form_check import FormStatus, check_form

NUMBER = AnswerForm("q1", "x", FormKind.VALUE, ("float",))
PAIR = AnswerForm("q1", "x", FormKind.VALUE, ("float",), (2,))
ANY_LENGTH = AnswerForm("q1", "x", FormKind.VALUE, ("float",), (None,))
TABLE = AnswerForm("q1", "x", FormKind.VALUE, ("float",), (2, 3))
NAMES = AnswerForm("q1", "x", FormKind.NAMES, ("str",))
CHOICE = AnswerForm("q1", "x", FormKind.CHOICE, option_letters=("a", "b"))
FUNCTION = AnswerForm("q1", "x", FormKind.FUNCTION)
TESTED = AnswerForm("q1", "x", FormKind.TESTED)


@pytest.mark.parametrize(
    ("form", "variable", "expected_status"),
    [
        (NUMBER, 3, FormStatus.ACCEPTED),
        (NUMBER, ..., FormStatus.BLANK),
        (NUMBER, "3", FormStatus.WRONG_TYPE),
        (NUMBER, print, FormStatus.WRONG_TYPE),
        (NUMBER, [1, 2], FormStatus.WRONG_SHAPE),
        (PAIR, np.ones((2, 1)), FormStatus.ACCEPTED),
        (PAIR, [1, 2, 3], FormStatus.WRONG_SHAPE),
        (ANY_LENGTH, [], FormStatus.ACCEPTED),
        (ANY_LENGTH, [1], FormStatus.ACCEPTED),
        (ANY_LENGTH, np.ones((2, 2)), FormStatus.WRONG_SHAPE),
        (TABLE, np.ones((3, 2)), FormStatus.WRONG_SHAPE),
        (TABLE, pd.DataFrame(np.ones((3, 2)), columns=["a", "b"]), FormStatus.ACCEPTED),
        (NAMES, "TV", FormStatus.ACCEPTED),
        (NAMES, {"TV", "Radio"}, FormStatus.ACCEPTED),
        (NAMES, [1, 2], FormStatus.WRONG_TYPE),
        (CHOICE, "(B)", FormStatus.ACCEPTED),
        (CHOICE, "c", FormStatus.WRONG_TYPE),
        (FUNCTION, lambda x: x, FormStatus.DEFINED),
        (FUNCTION, lambda x: ..., FormStatus.BLANK),
        (FUNCTION, 3, FormStatus.WRONG_TYPE),
        (TESTED, object(), FormStatus.DEFINED),
        (TESTED, ..., FormStatus.BLANK),
    ],
)
def test_status_depends_on_type_and_shape(form, variable, expected_status):
    status, message = check_form(form, {"x": variable})
    assert status == expected_status
    is_explained = bool(message and message.render_text("en") and message.render_text("ko"))
    assert is_explained == (status not in (FormStatus.ACCEPTED, FormStatus.DEFINED))


def test_undefined_variable_has_not_run():
    assert check_form(NUMBER, {})[0] == FormStatus.NOT_RUN
