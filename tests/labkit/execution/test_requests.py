"""Serving each type of request, in the test process."""

import time

import pytest

from autograder.labkit.checks.answer_key import AnswerKey, AnswerSpec, QuestionSpec
from autograder.labkit.checks.enums import DatasetKind, EventType
from autograder.labkit.checks.models import ExecutionEvent
from autograder.labkit.checks.values import hash_numbers, normalize_value
from autograder.labkit.diagnosis.worker import TracingSession, handle_request
from autograder.labkit.execution.progress import WHOLE_TASK, Phase, Progress, Task
from autograder.labkit.execution.protocol import (
    ExecutionRequest,
    ProfileRequest,
    RepairRequest,
    parse_request,
    serialize_request,
)
from autograder.labkit.validation import parse_json, serialize_json

QUESTIONS = {"q1": ["total"], "q2": ["half"]}
DATA_CELL = "width = 6.5\nheight = 2.25"
SOLUTION_CELLS = [DATA_CELL, "total = width * height + width", "half = total / 2"]
FAULTY_CELLS = [DATA_CELL, "total = width * height - width", "half = total / 2"]
ANSWER_KEY = AnswerKey(
    "lesson",
    "en",
    DatasetKind.PUBLIC,
    {question: QuestionSpec({"en": "Title"}, 1.0, "") for question in QUESTIONS},
    {"total": AnswerSpec("q1", 1.0, normalize_value(21.125)), "half": AnswerSpec("q2", 1.0, normalize_value(10.5625))},
    {},
    starter_lines=DATA_CELL.split("\n"),
)


@pytest.fixture
def serve_request(create_executor, patch_stack):
    """Return a function that serves a request, and passes the result through JSON as a worker's report is."""

    def get_result(request, **executor_options):
        result = handle_request(request, create_executor(request, **executor_options), patch_stack)
        return parse_json(request.result_type, serialize_json(result))

    return get_result


@pytest.mark.parametrize(
    "sent_request",
    [
        ExecutionRequest(["'\ud800'"], {"한글.csv": ""}, QUESTIONS, substitutes={"total": normalize_value([1, 2])}),
        ProfileRequest(SOLUTION_CELLS, {}, QUESTIONS, ANSWER_KEY),
        RepairRequest([], {}, QUESTIONS, ANSWER_KEY, ["total"], skip_points=[Progress(Task(Phase.PATCH, 3))]),
    ],
    ids=["execute", "profile", "repair"],
)
def test_request_survives_serialization(sent_request):
    assert parse_request(serialize_request(sent_request)) == sent_request


def test_serialized_request_has_only_the_names_of_data_files():
    request = ExecutionRequest([], {"a.csv": "x\n1\n", "images/b.png": b"\x89PNG"}, {})
    assert parse_request(serialize_request(request)).files == {"a.csv": "", "images/b.png": ""}


def test_execution_reports_answers_and_continues_after_error(serve_request):
    result = serve_request(ExecutionRequest(["total = 4\n1 / 0\ntotal = 5", "", "half = total / 2"], {}, QUESTIONS))
    assert result.answers == {"total": normalize_value(4), "half": normalize_value(2)}
    assert result.events == [ExecutionEvent(1, EventType.ERROR, "ZeroDivisionError: division by zero", 2)]


@pytest.mark.parametrize(("statement_index", "expected_total"), [(1, 1), (2, 2), (WHOLE_TASK, 0)])
def test_skip_point_ends_its_cell(serve_request, statement_index, expected_total):
    cells = ["total = 0", "total = 1\ntotal = 2\ntotal = 3", "half = total"]
    skip_points = [Progress(Task(Phase.CELL, 2), statement_index)]
    result = serve_request(ExecutionRequest(cells, {}, QUESTIONS, skip_points=skip_points))
    assert result.answers["half"] == normalize_value(expected_total)


def test_skipped_answer_has_unsupported_type(serve_request):
    skip_points = [Progress(Task(Phase.ANSWER, 2))]
    result = serve_request(ExecutionRequest(SOLUTION_CELLS, {}, QUESTIONS, skip_points=skip_points))
    assert [value.unsupported_type for value in result.answers.values()] == ["", "object"]


def test_outputs_are_recorded_in_order(serve_request):
    result = serve_request(ExecutionRequest(["print('text')\n1 + 1", "3;"], {}, {}, record_outputs=True))
    stream, display_data = result.outputs[1]
    assert (stream["text"], display_data["data"], result.outputs[2]) == ("text\n", {"text/plain": "2"}, [])


def test_hook_receives_each_statement(serve_request):
    statements = []
    serve_request(ExecutionRequest([DATA_CELL], {}, {}), before_statement=statements.append)
    assert [statement.targets[0].id for statement in statements] == ["width", "height"]


def test_profile_lists_intermediate_values(serve_request):
    profile = serve_request(ProfileRequest(SOLUTION_CELLS, {}, QUESTIONS, ANSWER_KEY)).profiles["total"]
    assert hash_numbers([6.5 * 2.25]) in profile.intermediate_value_hashes


def test_repair_proposes_patch_and_carried_forward_credit(serve_request):
    result = serve_request(RepairRequest(FAULTY_CELLS, {}, QUESTIONS, ANSWER_KEY, ["total", "half"]))
    assert result.answers["total"] == normalize_value(6.5 * 2.25 - 6.5)
    assert result.proposal.patched_values == ANSWER_KEY.get_expected_values()
    assert (list(result.proposal.faults), result.proposal.causes) == (["total"], {"half": "total"})


def test_search_ends_after_two_failed_patches(serve_request):
    skip_points = [Progress(Task(Phase.PATCH, number)) for number in (1, 2)]
    result = serve_request(RepairRequest(FAULTY_CELLS, {}, QUESTIONS, ANSWER_KEY, ["total"], skip_points=skip_points))
    assert result.proposal.error == "2 patches timed out or crashed"


def test_tracing_disables_sleep_and_print_until_stack_closes(create_executor, patch_stack, capsys):
    original_sleep = time.sleep
    request = ExecutionRequest(["import time\ntime.sleep(-1)\nprint('text')\ntotal = 1"], {}, QUESTIONS)
    session = TracingSession(create_executor(request), request.cells, ANSWER_KEY, patch_stack)
    trace, answers = session.trace_cells(session.cells)
    patch_stack.close()
    assert [statement.has_run for statement in trace.statements] == [True] * 4
    assert (answers["total"], capsys.readouterr().out) == (normalize_value(1), "")
    assert time.sleep is original_sleep
