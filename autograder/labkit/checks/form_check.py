"""Describe an `AnswerForm`, and check a variable against it. No result here depends on an expected value."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from ..i18n import LocalizedMessage, create_message
from .answer_form import AnswerForm, FormKind
from .checker import parse_option_letter
from .probe_execution import is_placeholder_object
from .value_formatting import describe_value
from .values import NormalizedValue, normalize_value


class FormStatus(StrEnum):
    """The outcome of `check_form`. Each has the message `state.<value>`."""

    ACCEPTED = "form-accepted"
    DEFINED = "form-defined"  # A function or a tested object exists. It is not called.
    BLANK = "blank"
    NOT_RUN = "not-run"
    WRONG_TYPE = "type"
    WRONG_SHAPE = "shape"


def describe_form(form: AnswerForm) -> LocalizedMessage:
    """Return the type and shape that `form` requires, without its labels."""
    if form.kind == FormKind.FUNCTION:
        return create_message("notebook.function")
    if form.kind == FormKind.CHOICE:
        return create_message("notebook.letter")
    if form.kind == FormKind.NAMES:
        return create_message("a.asked-names")
    if not form.shape:
        return create_message(f"a.{form.item_types[0]}")
    if len(form.shape) > 1:
        if not any(form.shape):
            return create_message("exam.a.table")
        return create_message("a.table", size=" × ".join(str(length or "?") for length in form.shape))
    noun = "numbers" if form.item_types == ("float",) else "values"
    length = form.shape[0]
    return create_message(f"a.{noun}", count=length) if length else create_message(f"exam.a.{noun}")


def check_form(form: AnswerForm, namespace: Mapping[str, object]) -> tuple[FormStatus, LocalizedMessage | None]:
    """Return the status of the variable `form.name` in `namespace`, with an explanation unless it conforms."""
    if form.name not in namespace:
        return FormStatus.NOT_RUN, create_message("not-run", name=form.name)
    variable = namespace[form.name]
    if form.kind in (FormKind.FUNCTION, FormKind.TESTED):
        if is_placeholder_object(variable):
            return FormStatus.BLANK, create_message("blank", name=form.name)
        if form.kind == FormKind.TESTED or callable(variable):
            return FormStatus.DEFINED, None
    actual = normalize_value(variable)
    if actual.is_blank:
        return FormStatus.BLANK, create_message("blank", name=form.name)
    if form.kind == FormKind.CHOICE:
        if parse_option_letter(actual) in form.option_letters:
            return FormStatus.ACCEPTED, None
        letters = ", ".join(f'`"{letter}"`' for letter in form.option_letters)
        return FormStatus.WRONG_TYPE, create_message("choice.invalid", name=form.name, letters=letters)
    status = _compare_value(actual, form)
    if status == FormStatus.ACCEPTED:
        return status, None
    return status, create_message(status.value, actual=describe_value(actual), expected=describe_form(form))


def get_item_types(value: NormalizedValue) -> tuple[str, ...]:
    """Return the sorted names of the types of the items of `value`, except for None."""
    return tuple(sorted({type(item).__name__ for item in value.items if item is not None}))


def _compare_value(actual: NormalizedValue, form: AnswerForm) -> FormStatus:
    has_item_types = set(get_item_types(actual)) <= set(form.item_types)
    if form.kind == FormKind.FUNCTION or actual.unsupported_type or not has_item_types:
        return FormStatus.WRONG_TYPE
    # Grading transposes a table whose labels call for that.
    may_be_transposed = len(actual.shape) == 2 and any(actual.labels)
    shapes = [actual.shape, actual.shape[::-1]] if may_be_transposed else [actual.shape]
    if form.kind == FormKind.NAMES or any(_matches_shape(shape, form.shape) for shape in shapes):
        return FormStatus.ACCEPTED
    return FormStatus.WRONG_SHAPE


def _matches_shape(actual: Sequence[int], expected: Sequence[int | None]) -> bool:
    """Return True if `actual` fits `expected`, in which None is any length. `actual` has no axes of length one.

    >>> _matches_shape((5, 2), (None, 2)), _matches_shape((2,), (None, 2)), _matches_shape((5, 3), (None, 2))
    (True, True, False)
    """
    if not expected:
        return not actual
    if actual and expected[0] in (None, actual[0]) and _matches_shape(actual[1:], expected[1:]):
        return True
    return expected[0] is None and _matches_shape(actual, expected[1:])
