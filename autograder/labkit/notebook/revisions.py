"""Reconcile a notebook with the current answer key. It may have been handed out before the lesson was revised."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..checks.answer_key import AnswerKey
from ..checks.notebook_source import NotebookSource
from ..checks.probes import CaseProbe
from .original_notebooks import convert_checks, is_original_notebook
from .reader import NotebookCell
from .structure import CHECK_CALL_PATTERN, NotebookStructure
from .text_cells import find_student_text_cells


def build_notebook_source(cells: Sequence[NotebookCell], answer_key: AnswerKey) -> NotebookSource:
    """Return the code of `cells` with its checks numbered as in `answer_key`, and the answers that it lacks."""
    if is_original_notebook(cells):
        cells = convert_checks(cells, answer_key)
    structure = NotebookStructure(cells)
    names_by_number = {prompt.number: prompt.answer_names for prompt in structure.prompts if prompt}
    questions_by_name = {
        name: question
        for question, spec in answer_key.questions.items()
        for name in [*answer_key.get_answer_names(question), *spec.withheld_points] or [spec.free_response_name]
    }
    sources = [_renumber_checks(cell.code, names_by_number, questions_by_name) for cell in cells]
    notebook_source = NotebookSource(
        sources, question_numbers=structure.question_numbers, text_cells=find_student_text_cells(cells, answer_key)
    )

    # A question that the student deleted leaves a gap in the numbers. One that a revision added does not.
    question_count = len(names_by_number)
    if not question_count or sorted(names_by_number) != list(range(1, question_count + 1)):
        return notebook_source

    prompted_names = {name for names in names_by_number.values() for name in names if name in questions_by_name}
    # A test case that a revision added to a question asks nothing new of the student.
    prompted_questions = {questions_by_name[name] for name in prompted_names}
    prompted_names |= {
        name
        for name, spec in answer_key.answers.items()
        if isinstance(spec.probe, CaseProbe) and spec.question in prompted_questions
    }
    missing_names = {
        name
        for name in questions_by_name
        if name not in prompted_names and not any(name in source for source in sources)
    }
    # A missing question after the last prompt may have been deleted, unless the notebook is known to be complete.
    question_indexes = {question: index for index, question in enumerate(answer_key.questions)}
    last_index = max((question_indexes[questions_by_name[name]] for name in prompted_names), default=-1)
    is_complete = structure.declares_question_count(question_count)
    unasked_names = frozenset(
        name for name in missing_names if is_complete or question_indexes[questions_by_name[name]] <= last_index
    )
    return replace(notebook_source, unasked_names=unasked_names, absent_names=frozenset(missing_names - unasked_names))


def _renumber_checks(
    source: str, names_by_number: Mapping[int, list[str]], questions_by_name: Mapping[str, str]
) -> str:
    """Rewrite each `grader.check` call in `source` to check the questions that now hold its prompt's answers."""

    def rewrite_call(call: re.Match[str]) -> str:
        names = names_by_number.get(int(call[1]))
        if names is None:
            return call[0]
        questions = dict.fromkeys(questions_by_name[name] for name in names if name in questions_by_name)
        if list(questions) == [f"q{call[1]}"]:
            return call[0]
        return "(" + ", ".join(f'grader.check("{question}")' for question in questions) + ")"

    return CHECK_CALL_PATTERN.sub(rewrite_call, source)
