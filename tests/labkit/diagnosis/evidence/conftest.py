"""Fixtures that diagnose a few lines of code in the test process, against a solution that sets `answer`."""

from dataclasses import replace

import pytest

from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec, QuestionSpec
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.checks.result_messages import describe_result
from autograder.labkit.diagnosis.evidence.context import EvidenceContext
from autograder.labkit.diagnosis.student_lines import StudentLines
from autograder.labkit.diagnosis.worker import TracingSession
from autograder.labkit.execution.protocol import ExecutionRequest, ProfileRequest, StepFragment
from autograder.labkit.grading import grade_notebook

QUESTIONS = {"q1": [], "q2": ["answer"]}
STARTER_CELL = """\
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from sklearn.linear_model import LinearRegression
generator = np.random.default_rng(0)
table = pd.DataFrame(generator.normal(10, 3, (30, 3)), columns=["x", "z", "noise"])
table["y"] = 2 + 1.5 * table["x"] - 0.7 * table["z"] + table.pop("noise")
train, test = table.iloc[:20].copy(), table.iloc[20:].copy()
fit = smf.ols("y ~ x + z", table).fit()"""


@pytest.fixture
def create_key(run_request):
    """A function that returns the profiled answer key of the cell `solution`, which follows `STARTER_CELL`.

    `steps` maps fragments of `solution` to their descriptions.
    """

    def create_answer_key(solution, steps=None):
        steps = steps or {}
        cells = [STARTER_CELL, solution]
        value = run_request(ExecutionRequest(cells, {}, QUESTIONS)).answers["answer"]
        questions = {question: QuestionSpec({"en": "Title"}, 1.0, "") for question in QUESTIONS}
        questions["q2"] = replace(questions["q2"], step_descriptions=tuple({"en": text} for text in steps.values()))
        fragments = {"q2": [StepFragment(2, fragment) for fragment in steps]}
        spec = AnswerSpec("q2", 1.0, value)
        answer_key = AnswerKey(
            "lesson", "en", DatasetKind.PUBLIC, questions, {"answer": spec}, {}, starter_lines=STARTER_CELL.split("\n")
        )
        profile = run_request(ProfileRequest(cells, {}, QUESTIONS, answer_key, fragments)).profiles["answer"]
        return replace(answer_key, answers={"answer": replace(spec, **vars(profile))})

    return create_answer_key


def create_cells(student_cell, earlier_cell):
    """Return a notebook with `earlier_cell` under Question 1, and `student_cell` under Question 2."""
    return [STARTER_CELL, earlier_cell, 'grader.check("q1")', student_cell, 'grader.check("q2")']


@pytest.fixture
def create_context(create_key, create_executor, patch_stack):
    """A function that traces `student_cell`, and returns the `EvidenceContext` of `answer`."""

    def trace_student_cell(solution, student_cell, earlier_cell="", steps=None):
        answer_key, cells = create_key(solution, steps), create_cells(student_cell, earlier_cell)
        session = TracingSession(
            create_executor(ExecutionRequest(cells, {}, QUESTIONS)), cells, answer_key, patch_stack
        )
        trace, _ = session.trace_cells(cells)
        return EvidenceContext(trace, StudentLines(cells, answer_key.starter_lines), answer_key, "answer", [])

    return trace_student_cell


@pytest.fixture
def get_feedback(create_key, run_request):
    """A function that grades `student_cell`, and returns the messages about `answer` as text."""

    def grade_student_cell(solution, student_cell, earlier_cell="", language="en", steps=None):
        answer_key, cells = create_key(solution, steps), create_cells(student_cell, earlier_cell)
        source = NotebookSource(cells, question_numbers=[0, 1, 1, 2, 2])
        graded = grade_notebook(run_request, ExecutionRequest(cells, {}, QUESTIONS), answer_key, source)
        assert not graded.diagnosis.error
        messages = describe_result(graded.results["answer"], answer_key, source)
        return "\n".join(message.render_text(language) for message in messages)

    return grade_student_cell
