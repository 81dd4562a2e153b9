"""A lesson's seed, which is set before each cell."""

import random

import numpy as np
import pytest

from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec, QuestionSpec
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.checks.runtime_settings import RuntimeSettings
from autograder.labkit.checks.values import normalize_value
from autograder.labkit.diagnosis.worker import handle_request
from autograder.labkit.execution.protocol import ExecutionRequest, RepairRequest

SEED = 0
RUNTIME = RuntimeSettings(seed=SEED)
IMPORTS = "import random\nimport numpy as np"


@pytest.fixture
def serve_request(create_executor, patch_stack):
    return lambda request: handle_request(request, create_executor(request), patch_stack)


def create_answer_key(expected):
    answers = {"total": AnswerSpec("q1", 1.0, normalize_value(expected))}
    questions = {"q1": QuestionSpec({"en": "Title"}, 1.0, "")}
    return AnswerKey("lesson", "en", DatasetKind.PUBLIC, questions, answers, {}, runtime=RUNTIME)


def test_each_cell_starts_from_seed(serve_request):
    cells = [IMPORTS, "first = np.random.rand(), random.random()", "second = np.random.rand(), random.random()"]
    answers = serve_request(ExecutionRequest(cells, {}, {"q": ["first", "second"]}, runtime=RUNTIME)).answers
    expected = np.random.RandomState(SEED).rand(), random.Random(SEED).random()
    assert answers["first"].items == answers["second"].items == expected


@pytest.mark.parametrize("is_traced", [False, True])
def test_cell_magic_continues_previous_stream(is_traced, serve_request):
    cells, expected = (
        [IMPORTS, "np.random.rand()", "%%time\ntotal = np.random.rand()"],
        np.random.RandomState(SEED).rand(2)[1],
    )
    arguments = cells, {}, {"q1": ["total"]}
    if is_traced:
        request = RepairRequest(*arguments, create_answer_key(expected), [], runtime=RUNTIME)
    else:
        request = ExecutionRequest(*arguments, runtime=RUNTIME)
    assert serve_request(request).answers["total"].items == (expected,)


def test_patch_is_evaluated_with_seed_of_each_cell(serve_request):
    draws = np.random.RandomState(SEED).rand(5)
    cells = [IMPORTS, "first = np.random.rand(4).sum()", "total = first * np.random.rand(2).sum()"]
    answer_key = create_answer_key(draws.sum() * draws[:2].sum())
    result = serve_request(RepairRequest(cells, {}, {"q1": ["total"]}, answer_key, ["total"], runtime=RUNTIME))
    assert "5" in result.proposal.patched_cells[1]
    assert result.proposal.patched_values["total"] == answer_key.answers["total"].value
