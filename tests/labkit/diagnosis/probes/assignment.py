"""A small assignment with test cases, which is graded in the test process."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec, QuestionSpec
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.execution.protocol import ExecutionRequest, ProfileRequest
from autograder.labkit.grading import grade_notebook

STARTER_CELL = "import numpy as np\nimport pandas as pd"


@dataclass
class Assignment:
    """Each of `questions` is a solution cell and its answers: a probe or None for a variable, by answer name.

    Question n is in cell 2n, and its check in the next. `starter_lines` are handed out besides `starter_cell`.
    """

    run_request: Callable
    questions: Sequence[tuple[str, dict]]
    starter_cell: str = STARTER_CELL
    starter_lines: Sequence[str] = ()

    @cached_property
    def cells(self):
        pairs = ((source, f'grader.check("q{number}")') for number, (source, _) in enumerate(self.questions, 1))
        return [self.starter_cell, *(cell for pair in pairs for cell in pair)]

    @cached_property
    def request(self):
        names = {f"q{number}": list(answers) for number, (_, answers) in enumerate(self.questions, 1)}
        probes = {name: probe for _, answers in self.questions for name, probe in answers.items() if probe}
        return ExecutionRequest(self.cells, {}, names, probes=probes)

    @cached_property
    def answer_key(self):
        request = self.request
        values = self.run_request(request).answers
        specs = {
            name: AnswerSpec(question, 1.0, values[name], fixed=True, probe=request.probes.get(name))
            for question, names in request.questions.items()
            for name in names
        }
        answer_key = AnswerKey(
            "lesson",
            "en",
            DatasetKind.PUBLIC,
            {question: QuestionSpec({"en": "Title"}, 1.0, "") for question in request.questions},
            specs,
            {},
            starter_lines=[*self.starter_cell.split("\n"), *self.starter_lines],
            is_perturbed=False,
        )
        profile_request = ProfileRequest(self.cells, {}, request.questions, answer_key, probes=request.probes)
        profiles = self.run_request(profile_request).profiles
        return replace(answer_key, answers={name: replace(specs[name], **vars(profiles[name])) for name in specs})

    def edit_cells(self, *replacements):
        """Return the solution's cells with each (old, new) of `replacements` applied at its only occurrence."""
        cells = self.cells
        for old, new in replacements:
            assert sum(cell.count(old) for cell in cells) == 1, old
            cells = [cell.replace(old, new) for cell in cells]
        return cells

    def grade_cells(self, cells):
        """Return the `GradedNotebook` of `cells`, with the verification of the proposal that grading does."""
        request = replace(self.request, cells=cells)
        practice = self.answer_key, {}
        graded = grade_notebook(self.run_request, request, self.answer_key, NotebookSource(cells), practice=practice)
        assert not graded.diagnosis.error
        return graded

    def grade_edited(self, *replacements):
        """Return `grade_cells` of `edit_cells`."""
        return self.grade_cells(self.edit_cells(*replacements))
