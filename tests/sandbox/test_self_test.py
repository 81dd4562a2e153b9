"""The self-test that precedes any student code. Its probes target only files and a listener that it creates."""

import shutil
import sys
from functools import partial
from pathlib import Path

import pytest

from autograder.labkit.execution.limits import MAX_ADDED_MEMORY_BYTES
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.sandbox import fork_client, macos
from autograder.sandbox.availability import get_unavailability_reason
from autograder.sandbox.interpreter import PACKAGE_DIRECTORY, start_interpreter
from autograder.sandbox.self_test import SandboxUnavailableError
from autograder.sandbox.worker_pool import SandboxConfig, WorkerPool

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or bool(get_unavailability_reason()), reason="needs Landlock and seccomp"
)

WORKING_DIRECTORY_RULE = "allow_access(working_directory, "


def create_slow_case(*values, id):
    return pytest.param(*values, id=id, marks=pytest.mark.slow)


def get_self_test_error(directory, system="linux"):
    """Submit a notebook to a new pool, assert that it is refused and does not run, and return the error message."""
    marker = directory / "notebook-ran"
    config = SandboxConfig(True, 1, 30, MAX_ADDED_MEMORY_BYTES, [PACKAGE_DIRECTORY], None, system, preload=False)
    pool = WorkerPool(Path(sys.executable), config)
    try:
        with pytest.raises(SandboxUnavailableError) as raised:
            pool.run_request(ExecutionRequest([f"open({str(marker)!r}, 'w')"], {}, {}))
    finally:
        pool.stop_workers()
        pool.delete_directories()
    assert not marker.exists()
    return str(raised.value)


@pytest.fixture
def modify_policy(tmp_path, monkeypatch):
    """Return a function that makes the fork server load a copy of linux.py with `old_source` replaced."""

    def replace_in_policy(old_source, new_source):
        policy_path = shutil.copytree(PACKAGE_DIRECTORY, tmp_path / "autograder") / "sandbox" / "linux.py"
        source = policy_path.read_text(encoding="utf-8")
        assert old_source in source
        policy_path.write_text(source.replace(old_source, new_source, 1), encoding="utf-8")
        monkeypatch.setattr(fork_client, "start_interpreter", partial(start_interpreter, package_parent=tmp_path))

    return replace_in_policy


def allow_parent_access(access):
    """Return the replacement that grants the Landlock rights `access` on the working directory's parent."""
    return WORKING_DIRECTORY_RULE, f"allow_access(working_directory.parent, {access}); {WORKING_DIRECTORY_RULE}"


@pytest.mark.parametrize(
    ("replacement", "expected_operations"),
    [
        pytest.param(
            ("restrict_self(self._ruleset, None)", "pass"),
            "read a private file, read the course, write outside",
            id="landlock",
        ),
        create_slow_case(allow_parent_access("AccessFs.READ_FILE"), "read a private file.", id="reading"),
        create_slow_case(
            allow_parent_access("entry_access | AccessFs.WRITE_FILE"), "write outside its directory.", id="writing"
        ),
        create_slow_case(
            ("self._syscall_filter.load_filter()", "pass"),
            "connect to a port of this machine, start a process",
            id="seccomp",
        ),
        create_slow_case(
            ("exit_group", "exit_group socket connect"), "connect to a port of this machine.", id="sockets"
        ),
        create_slow_case((", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD)", ""), "start a process.", id="processes"),
    ],
)
def test_self_test_rejects_policy_without_guard(replacement, expected_operations, modify_policy, tmp_path):
    modify_policy(*replacement)
    expected_error = f"cannot be sandboxed here: in the self-test, a notebook could {expected_operations}"
    assert expected_error in get_self_test_error(tmp_path)


def remove_library_rule(condition):
    """Return the replacement that drops the read rule of each library path for which `condition` holds."""
    rule = "allow_access(path, AccessFs.READ_FILE)"
    return rule, f"({condition}) or {rule}"


def remove_working_directory_access(access):
    """Return the replacement that drops the Landlock right `access` from the working directory's rule."""
    rights = "file_access | entry_access | AccessFs.READ_DIR"
    return rights, f"({rights}) & ~AccessFs.{access}"


@pytest.mark.parametrize(
    ("replacement", "expected_error"),
    [
        pytest.param(remove_library_rule("'site-packages' in path.parts"), "not read the installed", id="packages"),
        create_slow_case(remove_working_directory_access("READ_FILE"), "not read a data file.", id="read"),
        create_slow_case(
            remove_library_rule("path.name == 'os.py' or (path / 'os.py').exists()"),
            "not read the standard",
            id="stdlib",
        ),
        create_slow_case(("allow_access(library, AccessFs.READ_DIR)", "pass"), "not list a library", id="list-library"),
        create_slow_case(remove_working_directory_access("WRITE_FILE"), "not create a file, overwrite", id="write"),
        create_slow_case(remove_working_directory_access("MAKE_REG"), "not create a file.", id="create"),
        create_slow_case(remove_working_directory_access("TRUNCATE"), "not overwrite a file.", id="truncate"),
        create_slow_case(remove_working_directory_access("READ_DIR"), "did not run", id="list"),
        create_slow_case(remove_working_directory_access("REMOVE_FILE"), "not delete a file.", id="delete"),
        create_slow_case(remove_working_directory_access("MAKE_DIR"), "not create and delete a", id="mkdir"),
        create_slow_case(remove_working_directory_access("REMOVE_DIR"), "not create and delete a", id="rmdir"),
        create_slow_case(("allow_access(Path(os.devnull), file_access)", "pass"), "did not run", id="devnull"),
        create_slow_case(('syscall_filter.add_rule(ALLOW, "clone", ', "("), "not start a thread.", id="threads"),
    ],
)
def test_self_test_rejects_policy_without_required_allowance(replacement, expected_error, modify_policy, tmp_path):
    modify_policy(*replacement)
    assert expected_error in get_self_test_error(tmp_path)


@pytest.mark.parametrize(
    ("system", "sandbox_exec_script", "expected_error"),
    [
        create_slow_case("win32", "", "could read a private file", id="no-fork"),
        create_slow_case(
            "darwin",
            'shift 2; while [[ $1 == -D* ]]; do shift; done; exec "$@"',
            "could read a private file",
            id="profile-ignored",
        ),
        pytest.param(
            "darwin",
            "echo 'sandbox-exec: unbound variable' >&2; exit 65",
            "did not run (the worker did not start: sandbox-exec: unbound variable)",
            id="profile-rejected",
        ),
    ],
)
def test_self_test_rejects_system_without_sandbox(system, sandbox_exec_script, expected_error, tmp_path, monkeypatch):
    monkeypatch.setattr(macos, "SANDBOX_EXEC", tmp_path / "sandbox-exec")
    macos.SANDBOX_EXEC.write_text(f"#!/bin/bash\n{sandbox_exec_script}\n", encoding="utf-8")
    macos.SANDBOX_EXEC.chmod(0o755)
    assert expected_error in get_self_test_error(tmp_path, system)
