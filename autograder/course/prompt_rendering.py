"""Render the Markdown that a notebook adds to the author's text: headings, options, answer tables and notices."""

import re
from collections.abc import Mapping, Sequence

from autograder.course.call_rendering import render_calls
from autograder.course.lesson import Answer, Block, Lesson, Question
from autograder.labkit.checks.answer_form import AnswerForm, FormKind
from autograder.labkit.checks.form_check import describe_form
from autograder.labkit.checks.probes import CaseProbe, FunctionProbe
from autograder.labkit.checks.value_formatting import describe_value
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.i18n import translate_message
from autograder.labkit.notebook.structure import format_case_marker, format_free_response_marker

MAX_LISTED_LABEL_COUNT = 12
VALUE_KINDS = (FormKind.VALUE, FormKind.NAMES)

ExamForms = Sequence[AnswerForm] | None  # None for the ordinary edition.


def render_markdown(
    block: Block, language: str, expected_values: Mapping[str, NormalizedValue], exam_forms: ExamForms = None
) -> str:
    """Return the Markdown of `block` in `language`. A prompt states the type and shape of its `expected_values`.

    With `exam_forms` it states those instead, and has no hint and no public test.
    """
    question = block.question
    if block.role != "prompt" or question is None:
        return block.text[language]
    paragraphs = [render_question_text(block, question, language)]
    if question.free_response:
        message_id = "notebook.marked" if question.free_response.has_text_cell else "notebook.marked-code"
        paragraphs.append(translate_message(language, message_id, points=question.points))
        paragraphs.append(format_free_response_marker(question.free_response.name))
    elif exam_forms is not None:
        descriptions = {form.name: _describe_form(form, language) for form in exam_forms if form.kind in VALUE_KINDS}
        paragraphs.append(_render_answer_table(question, language, descriptions))
        paragraphs += _render_case_table(question, language, is_exam=True)
    else:
        descriptions = {
            answer.name: _describe_shape(expected_values[answer.name], language)
            for answer in question.answers
            if answer.name in expected_values and not answer.probe
        }
        paragraphs.append(_render_answer_table(question, language, descriptions))
        paragraphs += [*_render_case_table(question, language), _render_public_tests(question, language)]
    if question.all_or_nothing and not question.free_response:
        paragraphs.append(translate_message(language, "scoring.all-or-nothing"))
    if question.hint and exam_forms is None:
        label = translate_message(language, "notebook.hint")
        paragraphs.append(f"<details><summary>{label}</summary>\n\n{question.hint[language]}\n\n</details>")
    return "\n\n".join(filter(None, paragraphs))


def render_question_text(block: Block, question: Question, language: str) -> str:
    """Return the heading of `question`, the author's text in its prompt `block`, and its options."""
    heading = translate_message(language, "question", number=question.number, title=question.title[language])
    return "\n\n".join(filter(None, [f"### {heading}", block.text[language], *_render_options(question, language)]))


def render_data_notice(lesson: Lesson, language: str, *, is_real: bool) -> list[str]:
    """Return a paragraph for each dataset that has a synthetic form, saying whether the table in use `is_real`."""
    message_id = "notebook.real" if is_real else "notebook.simulated"
    return [
        translate_message(language, message_id, name=dataset.name, credit=dataset.credit)
        for dataset in lesson.datasets
        if dataset.is_synthetic
    ]


def _render_options(question: Question, language: str) -> list[str]:
    """Return a list of options for each choice of `question`, under its name if there are several choices."""
    choices = [answer for answer in question.answers if answer.options]
    paragraphs = []
    for choice in choices:
        if len(choices) > 1:
            paragraphs.append(f"`{choice.name}`:")
        items = [f"- **({letter})** {option.text[language]}" for letter, option in choice.options.items()]
        paragraphs.append("\n".join(items))
    return paragraphs


def _render_answer_table(question: Question, language: str, descriptions: Mapping[str, str]) -> str:
    answers = [answer for answer in question.answers if not isinstance(answer.probe, CaseProbe)]
    if not answers:
        return ""
    rows = [translate_message(language, "notebook.table-head"), "|:--|:--|--:|"]
    for answer in answers:
        if answer.probe:
            description = translate_message(language, "notebook.function")
        elif answer.options:
            description = translate_message(language, "notebook.letter")
        else:
            description = descriptions.get(answer.name, "")
        rows.append(f"| `{answer.name}` | {description} | {answer.points:g} |")
    return "\n".join(rows)


def _render_case_table(question: Question, language: str, *, is_exam: bool = False) -> list[str]:
    """Return a table of the number and points of each kind of test case, and their marker. Empty if there are none."""
    cases = [answer for answer in question.answers if isinstance(answer.probe, CaseProbe)]
    if not cases:
        return []
    rows = [translate_message(language, "notebook.tests-head"), "|:--|--:|--:|"]
    for visibility in ("public", "mixed", "hidden"):
        if points := [case.points for case in cases if _get_visibility(case, is_exam=is_exam) == visibility]:
            label = translate_message(language, f"notebook.tests.{visibility}")
            rows.append(f"| {label} | {len(points)} | {sum(points):g} |")
    return ["\n".join(rows), format_case_marker(case.name for case in cases)]


def _get_visibility(answer: Answer, *, is_exam: bool) -> str:
    if is_exam or answer.is_withheld:
        return "hidden"
    return "mixed" if answer.probe and answer.probe.has_hidden_part else "public"


def _render_public_tests(question: Question, language: str) -> str:
    """Return the code of the public test cases and inputs of `question`, folded, or "" if it has none."""
    sources = []
    for answer in question.answers:
        match answer.probe.get_public_part() if answer.probe else None:
            case CaseProbe(source=source):
                sources.append(f"# {answer.name}\n{source.strip()}")
            case FunctionProbe(public_inputs=inputs) if inputs:
                sources.append(f"# {answer.name}\n{render_calls(answer.name, inputs)}")
    if not sources:
        return ""
    code = "\n\n".join(sources)
    fence = "`" * max([3, *(len(backticks) + 1 for backticks in re.findall("`+", code))])
    label = translate_message(language, "notebook.tests.show")
    return f"<details><summary>{label}</summary>\n\n{fence}python\n{code}\n{fence}\n\n</details>"


def _describe_shape(value: NormalizedValue, language: str) -> str:
    """Return the type and shape of `value`, with the labels of its items if they can be listed."""
    description = describe_value(value, asked=True).render_text(language)
    labels_by_axis = [_format_labels(labels) for labels in value.labels]
    if len(labels_by_axis) == 1 and labels_by_axis[0]:
        return translate_message(language, "a.labelled", what=description, labels=labels_by_axis[0])
    return _append_axis_labels(description, labels_by_axis, language)


def _describe_form(form: AnswerForm, language: str) -> str:
    """Return the type, shape and labels of `form`. The order of its labels need not be that of the answer."""
    description = describe_form(form).render_text(language)
    labels_by_axis = [_format_labels(labels) for labels in form.labels]
    if len(labels_by_axis) == 1 and labels_by_axis[0]:
        return translate_message(language, "exam.a.labelled", what=description, labels=labels_by_axis[0])
    return _append_axis_labels(description, labels_by_axis, language)


def _append_axis_labels(description: str, labels_by_axis: Sequence[str], language: str) -> str:
    axis_descriptions = [
        translate_message(language, message_id, labels=labels)
        for message_id, labels in zip(("a.rows", "a.columns"), labels_by_axis, strict=False)
        if labels
    ]
    return "; ".join([description, *axis_descriptions])


def _format_labels(labels: Sequence[object] | None) -> str:
    """Return `labels` for a cell of a Markdown table, or "" if they are absent, not strings, or too many."""
    if not labels or not isinstance(labels[0], str) or len(labels) > MAX_LISTED_LABEL_COUNT:
        return ""
    return ", ".join(f"`{label}`" for label in labels).replace("|", "\\|")
