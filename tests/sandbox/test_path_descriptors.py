"""The fork server keeps the paths of the Landlock rules open, as 9p requires, and workers inherit none of them."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from autograder.sandbox.availability import get_unavailability_reason
from tests.support import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux" or bool(get_unavailability_reason()), reason="needs Landlock")

# A private path inside site-packages gives each of its siblings a rule, so there are hundreds of paths.
PROGRAM = """
import json, os, pathlib, resource, sys, sysconfig
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.sandbox.runner import SandboxRunner

resource.setrlimit(resource.RLIMIT_NOFILE, json.loads(sys.argv[1]))
cell = '''
import fcntl, os, scipy.signal
server_pid, working_directory, path_descriptor_count = os.getppid(), os.getcwd(), 0
for descriptor in range(4096):
    try:
        path_descriptor_count += bool(fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_PATH)
    except OSError:
        pass
'''
names = ["server_pid", "working_directory", "path_descriptor_count"]
private_paths = [pathlib.Path(sysconfig.get_path("purelib"), "pooch")]
with SandboxRunner(is_sandboxed=True, worker_count=1, private_paths=private_paths, preload=False) as runner:
    result = runner.submit_request(ExecutionRequest([cell], {}, {"q1": names})).result()
    assert result.events == []
    report = {name: result.answers[name].items[0] for name in names}
    links = pathlib.Path(f"/proc/{int(report['server_pid'])}/fd").iterdir()
    print(json.dumps(report | {"server_paths": [os.readlink(link) for link in links]}))
"""


def inspect_descriptors(soft_limit, hard_limit):
    """Run one sandboxed request under these limits on open files, and return what the server and worker had open."""
    command = [sys.executable, "-c", PROGRAM, json.dumps([soft_limit, hard_limit])]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def test_server_keeps_rule_paths_open_and_worker_inherits_none():
    report = inspect_descriptors(soft_limit=128, hard_limit=4096)
    site_packages = Path(sysconfig.get_path("purelib")).resolve()
    packages = (path for path in site_packages.iterdir() if path.name not in ("pooch", "autograder"))
    expected_paths = {str(path) for path in packages if not path.is_symlink()}
    assert len(expected_paths) > 128
    assert expected_paths | {report["working_directory"]} <= set(report["server_paths"])
    assert report["path_descriptor_count"] == 0


@pytest.mark.slow
def test_low_hard_limit_on_open_files_does_not_prevent_grading():
    assert inspect_descriptors(soft_limit=128, hard_limit=128)["path_descriptor_count"] == 0
