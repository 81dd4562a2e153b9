"""Fixtures that run the worker's code in the test process, without a sandbox or a supervisor."""

import builtins
import sys
from contextlib import ExitStack

import pytest
from traitlets.config import Config

from autograder.labkit.diagnosis.snapshots import RngSnapshot
from autograder.labkit.execution.executor import CellExecutor
from autograder.labkit.execution.monitor import Monitor
from autograder.labkit.execution.shell import Shell


@pytest.fixture
def patch_stack():
    """An ExitStack that undoes library patches, and restores the random generators, after the test."""
    with ExitStack() as stack:
        stack.callback(RngSnapshot().restore_state)
        yield stack


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """A `Shell` that is not IPython's global instance. What its constructor changes is restored after the test."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(sys, "path", list(sys.path))
    for owner, name in [(sys, "ps1"), (sys, "ps2"), (sys, "ps3"), (builtins, "display"), (builtins, "__IPYTHON__")]:
        monkeypatch.setattr(owner, name, None, raising=False)
    return Shell(config=Config(HistoryManager={"enabled": False}))


@pytest.fixture
def create_executor(shell, patch_stack, tmp_path, monkeypatch):
    """Return a function that prepares a `CellExecutor` for a request without files, as `serve_request` does."""
    monkeypatch.chdir(tmp_path)

    def prepare_executor(request, **options):
        executor = CellExecutor(
            shell, request.questions, Monitor(request.skip_points), probes=request.probes, **options
        )
        executor.seed = request.runtime.seed
        executor.install_environment(patch_stack, [])
        return executor

    return prepare_executor
