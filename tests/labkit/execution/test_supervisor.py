"""The supervisor's restarts and its validation of reports, with scripted workers."""

import json

import pytest

from autograder.labkit.checks.enums import EventType
from autograder.labkit.checks.models import ExecutionEvent
from autograder.labkit.execution.limits import EXIT_OUT_OF_MEMORY, MAX_DETAIL_LENGTH, MAX_EVENT_COUNT
from autograder.labkit.execution.progress import (
    NOT_STARTED,
    PROGRESS_FORMAT,
    REPORTING,
    WHOLE_TASK,
    Phase,
    Progress,
    Task,
)
from autograder.labkit.execution.protocol import (
    ExecutionRequest,
    NotebookTimeoutError,
    RepairResult,
    RunnerError,
    WorkerSlot,
    parse_request,
)
from autograder.labkit.execution.supervisor import Supervisor
from autograder.labkit.validation import validate_json

REQUEST = ExecutionRequest(["first", "second"], {}, {"q": ["x"]})
SECOND_CELL = Task(Phase.CELL, 2)
VALID_REPORT = {"answers": {"x": {"items": [1.0]}}, "events": []}


class ScriptedLauncher:
    """Each of `outcomes` is a worker that has already exited: its exit status and its report file's content."""

    def __init__(self, root, *outcomes):
        self.slot = WorkerSlot(root, 0)
        self.received_skip_points = []
        self._outcomes = iter(outcomes)

    def start_worker(self):
        self.received_skip_points.append(parse_request(self.slot.request_path.read_bytes()).skip_points)
        self._exit_status, content = next(self._outcomes)
        self.slot.report_path.write_bytes(content)

    def wait_for_exit(self, timeout):
        return self._exit_status


def create_success(**fields):
    return 0, REPORTING.to_bytes() + json.dumps(VALID_REPORT | fields).encode()


def supervise_request(launcher):
    return Supervisor(launcher, REQUEST, cell_timeout=1, notebook_timeout=10).run_request()


def test_repeated_crash_skips_statement_and_then_cell(tmp_path):
    crash_point = Progress(SECOND_CELL, 3)
    crash = (EXIT_OUT_OF_MEMORY, crash_point.to_bytes())
    launcher = ScriptedLauncher(tmp_path, crash, crash, create_success())
    result = supervise_request(launcher)
    assert launcher.received_skip_points == [[], [crash_point], [Progress(SECOND_CELL, WHOLE_TASK)]]
    assert result.events == [ExecutionEvent(2, EventType.MEMORY)]


def test_crash_in_skipped_cell_ends_restarts(tmp_path):
    crash = (1, Progress(SECOND_CELL, WHOLE_TASK).to_bytes())
    with pytest.raises(NotebookTimeoutError):
        supervise_request(ScriptedLauncher(tmp_path, crash, crash))


@pytest.mark.parametrize("phase", [Phase.ANSWER, Phase.PATCH])
def test_crash_outside_cells_adds_skip_point_but_no_event(tmp_path, phase):
    crash_point = Progress(Task(phase, 1))
    result = supervise_request(ScriptedLauncher(tmp_path, (1, crash_point.to_bytes()), create_success()))
    assert (result.skip_points, result.events) == ([crash_point], [])


@pytest.mark.parametrize("fields", [{"answers": {}}, {"events": None}, {"events": [{"cell_number": 1}]}, {"extra": 1}])
def test_malformed_report_raises_runner_error(tmp_path, fields):
    with pytest.raises(RunnerError, match="unreadable"):
        supervise_request(ScriptedLauncher(tmp_path, create_success(**fields)))


def test_reported_events_are_bounded(tmp_path):
    event = {"cell_number": 1, "event_type": "error", "detail": "\ud800" * 1000}
    events = [event | {"cell_number": 3}, *[event] * 1000]
    result = supervise_request(ScriptedLauncher(tmp_path, create_success(events=events)))
    assert result.events == [ExecutionEvent(1, EventType.ERROR, "?" * MAX_DETAIL_LENGTH)] * (MAX_EVENT_COUNT - 1)


def test_malformed_proposal_does_not_invalidate_answers():
    result = validate_json(RepairResult, VALID_REPORT | {"proposal": {"faults": None}})
    assert (result.proposal, result.answers["x"].items) == (None, (1.0,))


@pytest.mark.parametrize(
    "record",
    [b"", b"\1\0\0\0", *(PROGRESS_FORMAT.pack(*fields) for fields in [(0, 5, 0, 0), (9, 1, 0, 0), (1, -1, 0, 0)])],
)
def test_invalid_progress_record_means_not_started(record):
    assert Progress.from_bytes(record) == NOT_STARTED
