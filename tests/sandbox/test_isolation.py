"""What a sandboxed worker can access, and what it leaves behind."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest

from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.sandbox.availability import get_unavailability_reason
from tests.sandbox.polling import wait_until
from tests.sandbox.probes import ALLOWED_OPERATIONS, FORBIDDEN_OPERATIONS
from tests.support import ROOT

pytestmark = pytest.mark.skipif(get_unavailability_reason() is not None, reason=str(get_unavailability_reason()))

IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
# The one capability that remains lets it read a Python that is installed in root's home directory.
RUN_AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
RUN_AS_NOBODY += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]


@pytest.mark.parametrize("user", ["root", pytest.param("ordinary", marks=[pytest.mark.slow] if IS_ROOT else [])])
def test_forbidden_operations_succeed_only_without_sandbox(user):
    if user == "root" and not IS_ROOT:
        pytest.skip("the tests are not run as root")
    if user == "ordinary" and IS_ROOT and not shutil.which("setpriv"):
        pytest.skip("setpriv is needed to become an ordinary user")
    command_prefix = RUN_AS_NOBODY if user == "ordinary" and IS_ROOT else []

    def find_successful_probes(mode):
        command = [*command_prefix, sys.executable, "-m", "tests.sandbox.probes", mode]
        process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert process.returncode == 0, process.stderr
        return json.loads(process.stdout)

    assert find_successful_probes("unsandboxed") == [*FORBIDDEN_OPERATIONS, *ALLOWED_OPERATIONS]
    assert find_successful_probes("sandboxed") == [*ALLOWED_OPERATIONS]


def run_cell(runner, source):
    """Execute `source`, which must not fail, and return the items of its variable `observed`."""
    result = runner.submit_request(ExecutionRequest([source], {}, {"q": ["observed"]})).result()
    assert result.events == []
    return result.answers["observed"].items


def test_base_interpreter_site_packages_are_unreadable(sandbox_runner):
    """They lie inside the standard library's directory, and may hold a copy of the course."""
    site_packages = Path(sysconfig.get_path("stdlib"), "site-packages")
    path = next(filter(Path.is_file, site_packages.rglob("*")), None)
    if path is None or str(site_packages) in sys.path:
        pytest.skip("this Python has no such packages")
    (event,) = sandbox_runner.submit_request(ExecutionRequest([f"open({str(path)!r})"], {}, {})).result().events
    assert event.detail.startswith("PermissionError")


def test_no_state_persists_between_notebooks(harness):
    runner = harness.runner
    for _ in range(runner.worker_count):
        run_cell(runner, "import numpy as np; np.leftover = 'x' * 9; open('leftover', 'w').close(); observed = 1")
    inspection = "import os, numpy as np; observed = [hasattr(np, 'leftover'), bool(os.listdir())]"
    assert {run_cell(runner, inspection) for _ in range(runner.worker_count)} == {(False, False)}


def test_worker_inherits_no_socket_pipe_or_directory_descriptor(harness):
    inspection = """
import asyncio, os, stat
loop = asyncio.get_event_loop()
descriptors = set(range(256)) - {loop._ssock.fileno(), loop._csock.fileno()}
def get_file_type(descriptor):
    try:
        return stat.S_IFMT(os.fstat(descriptor).st_mode)
    except OSError:
        return None
observed = [get_file_type(descriptor) in (stat.S_IFSOCK, stat.S_IFIFO, stat.S_IFDIR) for descriptor in descriptors]
"""
    assert not any(run_cell(harness.runner, inspection))


GRADER_PROGRAM = """
import signal
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.sandbox.runner import SandboxRunner

signal.signal(signal.SIGINT, signal.default_int_handler)
with SandboxRunner(is_sandboxed=True, worker_count=1) as runner:
    inspection = "import os, sys; count = str([os.environ, sys.argv]).count('test-secret')"
    result = runner.submit_request(ExecutionRequest([inspection], {}, {"q": ["count"]})).result()
    print(*result.answers["count"].items, flush=True)
    matrix_product = "import numpy; numpy.ones((500, 500)) @ numpy.ones((500, 500))"
    cells = [matrix_product, "open('started', 'w').close()", "while True: pass"]
    runner.submit_request(ExecutionRequest(cells, {}, {})).result()
"""


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("signal_name", [pytest.param("SIGINT", marks=pytest.mark.slow), "SIGKILL"])
def test_worker_receives_no_secret_and_exits_with_grader(tmp_path, signal_name):
    environment = os.environ | {"REGLAB_SECRET": "test-secret", "TMPDIR": str(tmp_path)}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([sys.executable, "-c", GRADER_PROGRAM], env=environment, **options) as grader:
        assert grader.stdout.readline() == "0.0\n"
        wait_until(lambda: list(tmp_path.glob("*/work-0/started")))
        descendants = psutil.Process(grader.pid).children(recursive=True)
        # The fork servers' parent, the fork server and the worker.
        assert [process.num_threads() for process in descendants] == [1, 1, 1]
        grader.send_signal(signal.Signals[signal_name])

    wait_until(lambda: all(map(has_exited, descendants)))
    assert list(tmp_path.iterdir()) == []
