"""Decide what an exam edition states about each answer: its type, and the lengths and labels that are no result."""

import ast
import re
from collections.abc import Iterator, Sequence

from autograder.course.lesson import Answer, Lesson, Question
from autograder.course.markers import parse_code, remove_markers, remove_private_lines
from autograder.labkit.checks.answer_form import AnswerForm, FormKind
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.checks.comparison import is_name_list
from autograder.labkit.checks.form_check import get_item_types
from autograder.labkit.checks.probes import CaseProbe
from autograder.labkit.checks.values import Labels, NormalizedValue
from autograder.labkit.diagnosis.def_use import analyze_statement

LABEL_KEYWORDS = ("index", "columns")
LABELLED_CLASSES = ("Series", "DataFrame")  # Their second positional argument is `index`.
# The functions and methods that select by value without a comparison operator.
SELECTING_NAMES = frozenset(
    {"query", "between", "isin", "nonzero", "flatnonzero", "argwhere", "unique", "mode", "get_support"}
    | {"lt", "le", "gt", "ge", "eq", "ne"}
)


def create_answer_forms(lesson: Lesson, answer_keys: Sequence[AnswerKey]) -> list[AnswerForm]:
    """Return the form of each variable of `lesson`. `answer_keys` are its keys on the public and the practice data."""
    values_by_name = {answer.name: [key.answers[answer.name].value for key in answer_keys] for answer in lesson.answers}
    selected_names = _find_selected_names(
        lesson, {answer.name for answer in lesson.answers if _is_selection(answer, values_by_name[answer.name][0])}
    )
    label_lists = list(_iter_label_lists(lesson))
    forms = []
    for question in lesson.questions:
        for answer in question.answers:
            if answer.options:
                forms.append(AnswerForm(question.name, answer.name, FormKind.CHOICE, option_letters=(*answer.options,)))
            elif answer.probe is None:
                values, is_selected = values_by_name[answer.name], answer.name in selected_names
                forms.append(_create_value_form(question, answer, values, label_lists, is_selected=is_selected))
            elif not isinstance(answer.probe, CaseProbe):
                forms.append(AnswerForm(question.name, answer.name, FormKind.FUNCTION))
        forms += [AnswerForm(question.name, name, FormKind.TESTED) for name in _find_tested_names(lesson, question)]
    return forms


def _is_selection(answer: Answer, value: NormalizedValue) -> bool:
    """Return True if `answer`, with the expected `value`, is a list of names or an option."""
    return answer.probe is None and is_name_list(value)


def _create_value_form(
    question: Question,
    answer: Answer,
    values: Sequence[NormalizedValue],
    label_lists: Sequence[tuple[str, ...]],
    *,
    is_selected: bool,
) -> AnswerForm:
    """Return the form of `answer`, which has `values` on different data.

    An axis has labels only if they are one of `label_lists`, whose order cannot depend on a result. Any other axis has
    a length only if all `values` have the same shape and `is_selected` is False.
    """
    value = values[0]
    if is_name_list(value):
        return AnswerForm(question.name, answer.name, FormKind.NAMES, ("str",))
    labels = tuple(_find_label_list(axis_labels, label_lists) for axis_labels in value.labels)
    has_fixed_shape = not is_selected and all(other.shape == value.shape for other in values)
    shape = tuple(
        length if axis_labels or has_fixed_shape else None
        for length, axis_labels in zip(value.shape, labels, strict=True)
    )
    return AnswerForm(question.name, answer.name, FormKind.VALUE, get_item_types(value), shape, labels)


def _find_label_list(labels: Labels, label_lists: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    return next((candidate for candidate in label_lists if labels and set(candidate) == set(labels)), ())


def _iter_statements(lesson: Lesson) -> Iterator[tuple[ast.stmt, bool]]:
    """Yield each top-level statement of the solution notebook, and whether it is hidden from students."""
    for block in lesson.blocks:
        if block.role in ("provided", "solution"):
            given_statements = set(map(ast.dump, parse_code(remove_private_lines(block.source)).body))
            for statement in parse_code(remove_markers(block.source)).body:
                yield statement, ast.dump(statement) not in given_statements


def _iter_label_lists(lesson: Lesson) -> Iterator[tuple[str, ...]]:
    """Yield each list of strings that the code of `lesson` types as the keys of a dict, or as `index` or `columns`."""
    for statement, _ in _iter_statements(lesson):
        for node in ast.walk(statement):
            candidates: list[Sequence[ast.expr | None]] = [node.keys] if isinstance(node, ast.Dict) else []
            if isinstance(node, ast.Call):
                arguments = [keyword.value for keyword in node.keywords if keyword.arg in LABEL_KEYWORDS]
                if ast.unparse(node.func).endswith(LABELLED_CLASSES):
                    arguments += node.args[1:]
                candidates += [argument.elts for argument in arguments if isinstance(argument, ast.List | ast.Tuple)]
            for elements in candidates:
                constants = [element.value for element in elements if isinstance(element, ast.Constant)]
                strings = tuple(constant for constant in constants if isinstance(constant, str))
                if len(strings) == len(elements):
                    yield strings


def _find_selected_names(lesson: Lesson, selection_names: set[str]) -> set[str]:
    """Return the variables that depend on one of `selection_names`, or on solution code that selects by value."""
    selected_names = set(selection_names)
    for statement, is_hidden in _iter_statements(lesson):
        def_use = analyze_statement(statement)
        reads_selection = not selected_names.isdisjoint(def_use.reads | def_use.deferred_reads)
        if reads_selection or (is_hidden and any(map(_selects_by_value, ast.walk(statement)))):
            selected_names |= def_use.assigns | def_use.mutates
    return selected_names


def _selects_by_value(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) or (isinstance(node, ast.Attribute) and node.attr in SELECTING_NAMES)


def _find_tested_names(lesson: Lesson, question: Question) -> list[str]:
    """Return the variables that test cases of `question` read, and that its prompt or starter code names."""
    blocks = [block for block in lesson.blocks if block.question is question]
    texts = [text for block in blocks if block.role == "prompt" for text in block.text.values()]
    texts += [remove_private_lines(block.source) for block in blocks if block.role == "solution"]
    subjects = {
        name for answer in question.answers if isinstance(answer.probe, CaseProbe) for name in answer.probe.subjects
    }
    subjects -= {answer.name for answer in question.answers}
    return sorted(name for name in subjects if re.search(rf"\b{name}(?![0-9A-Za-z_])", "\n".join(texts)))
