"""Starting the interpreter of a worker."""

from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.sandbox.runner import SandboxRunner


def test_worker_starts_when_the_working_directory_is_deleted(tmp_path, monkeypatch):
    working_directory = tmp_path / "deleted"
    working_directory.mkdir()
    monkeypatch.chdir(working_directory)
    with SandboxRunner(is_sandboxed=False, worker_count=1, preload=False) as runner:
        working_directory.rmdir()
        result = runner.submit_request(ExecutionRequest(["total = 3"], {}, {"q1": ["total"]})).result()
    assert result.answers["total"].items == (3.0,)
