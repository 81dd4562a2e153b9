"""Fixtures that run the hazard detectors on a few lines of code."""

import pytest

from autograder.labkit.diagnosis.evidence.hazards import HAZARD_DETECTORS
from autograder.labkit.diagnosis.evidence.hazards.inspection import Inspector
from autograder.labkit.diagnosis.evidence.hazards.verification import verify_hypotheses

ANSWER_KEYS = {}  # By solution.


@pytest.fixture
def create_key(create_key):
    """The parent directory's fixture, memoized, because most cases share a solution."""

    def get_answer_key(solution, steps=None):
        assert not steps
        if solution not in ANSWER_KEYS:
            ANSWER_KEYS[solution] = create_key(solution)
        return ANSWER_KEYS[solution]

    return get_answer_key


@pytest.fixture
def find_hazards(create_context):
    """A function that returns the type and highlighted code of each finding. No detector's exception is suppressed."""

    def run_detectors(solution, student_cell, earlier_cell=""):
        context = create_context(solution, student_cell, earlier_cell)
        inspector = Inspector(context)
        hypotheses = [hypothesis for detector in HAZARD_DETECTORS for hypothesis in detector(inspector)]
        assert all(hypothesis.finding.is_valid(context.trace.cells) for hypothesis in hypotheses)
        assert not any(statement.error for statement in context.trace.statements)
        findings = verify_hypotheses(context, hypotheses)
        return [(finding.finding_type, get_highlighted_code(context, finding.location)) for finding in findings]

    return run_detectors


def get_highlighted_code(context, span):
    return context.student_lines.get_line(span)[span.start : span.end]
