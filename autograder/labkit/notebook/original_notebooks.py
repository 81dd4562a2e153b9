"""Read a notebook that Otter Assign or nbgrader handed out, before its lesson was imported.

Such a notebook has none of the build's markers. Its questions are found by their aliases, and by `grade_id`.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from ..checks.answer_key import AnswerKey
from .reader import NotebookCell
from .structure import BEGIN_MARKER, END_MARKER, parse_prompt

ANY_CHECK_CALL_PATTERN = re.compile(r"""grader\.check\( *+(["'])([^"'\n]{1,200})\1 *+\)""")
# What the two tools put in a cell that the student must fill in.
PLACEHOLDER_LINES = (
    "_Type your answer here, replacing this text._",
    "YOUR ANSWER HERE",
    "# YOUR CODE HERE",
    "raise NotImplementedError()",
    "...",
)


def is_original_notebook(cells: Sequence[NotebookCell]) -> bool:
    """Return True if `cells` have neither the build's set-up cell nor one of its prompts."""
    return not any("labkit" in cell.code or parse_prompt(cell) for cell in cells)


def convert_checks(cells: Sequence[NotebookCell], answer_key: AnswerKey) -> list[NotebookCell]:
    """Return `cells` with a `grader.check` of `answer_key`'s question wherever the original tool tested it.

    nbgrader's test cells are emptied, since the key has these tests. The last of each question becomes its check.
    """
    questions_by_alias = {alias: name for name, question in answer_key.questions.items() for alias in question.aliases}

    def convert_call(call: re.Match[str]) -> str:
        # The original's "q2" need not be the second question.
        is_other_question = call[2] in answer_key.questions and answer_key.questions[call[2]].aliases
        question = questions_by_alias.get(call[2], "" if is_other_question else call[2])
        return f'grader.check("{question}")'

    sources = [ANY_CHECK_CALL_PATTERN.sub(convert_call, cell.source) if cell.code else cell.source for cell in cells]
    last_indexes = {}
    for index, cell in enumerate(cells):
        if cell.is_nbgrader_test and (question := _find_question(cell.grade_id, answer_key)):
            sources[index], last_indexes[question] = "", index
    for question, index in last_indexes.items():
        sources[index] = f'grader.check("{question}")'
    return [replace(cell, source=source) for cell, source in zip(cells, sources, strict=True)]


def find_response_cells(
    cells: Sequence[NotebookCell], answer_key: AnswerKey, question: str
) -> list[NotebookCell] | None:
    """Return the cells that hold the response to `question`, without placeholders, or None if they are not found.

    The response to an nbgrader task is in the cells below it, up to the next one with a `grade_id`.
    Otter's markers have no name, so they count only if there is one pair for each free-response question.
    """
    index = next(
        (index for index, cell in enumerate(cells) if _find_question(cell.grade_id, answer_key) == question), None
    )
    response_cells: list[NotebookCell] = []
    if index is not None and cells[index].is_nbgrader_task:
        response_cells += takewhile(lambda cell: not cell.grade_id, cells[index + 1 :])
    elif index is not None:
        response_cells += (cell for cell in cells if cell.grade_id == cells[index].grade_id)
    else:
        questions = [name for name, spec in answer_key.questions.items() if spec.free_response_name]
        prompt_indexes = [index for index, cell in enumerate(cells) if BEGIN_MARKER in cell.source]
        if len(prompt_indexes) != len(questions):
            return None
        for cell in cells[prompt_indexes[questions.index(question)] + 1 :]:
            if BEGIN_MARKER in cell.source and END_MARKER not in cell.source:
                break
            response_cells.append(replace(cell, source=cell.source.partition(END_MARKER)[0]))
            if END_MARKER in cell.source:
                break
    return [replace(cell, source=_remove_placeholder_lines(cell.source)) for cell in response_cells]


def find_checked_names(source: str) -> set[str]:
    """Return the argument of each `grader.check` call in `source`."""
    return {call[2] for call in ANY_CHECK_CALL_PATTERN.finditer(source)}


def get_possible_names(grade_id: str) -> set[str]:
    """Return `grade_id`, and the identifiers that an import may have made of it.

    >>> sorted(get_possible_names("1-a"))
    ['1-a', '1_a', '_1_a']
    """
    name = re.sub(r"\W", "_", grade_id, flags=re.ASCII)
    return {grade_id, name, f"_{name}"}


def _find_question(grade_id: str, answer_key: AnswerKey) -> str:
    """Return the question that has `grade_id` as an alias, or as the name of an answer or response, or else ""."""
    if not grade_id:
        return ""
    possible_names = get_possible_names(grade_id)
    for question, spec in answer_key.questions.items():
        names = {spec.free_response_name, *answer_key.get_answer_names(question), *spec.withheld_points}
        if grade_id in spec.aliases or not names.isdisjoint(possible_names):
            return question
    return ""


def _remove_placeholder_lines(source: str) -> str:
    return "\n".join(line for line in source.split("\n") if line.strip() not in PLACEHOLDER_LINES)
