"""The environment of a lesson with requirements, and how a runner selects it."""

import subprocess
from importlib import metadata

import pytest

from autograder.labkit.checks.runtime_settings import RuntimeSettings
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.sandbox import runner as runner_module
from autograder.sandbox.installation import InstallationError
from autograder.sandbox.lesson_environment import get_lesson_python
from autograder.sandbox.runner import DEFAULT_PYTHON, MAX_POOL_COUNT, SandboxRunner
from tests.local_index import use_local_index, write_wheel


@pytest.fixture
def wheel_directory(tmp_path, monkeypatch):
    return use_local_index(monkeypatch, tmp_path, {})


@pytest.fixture
def pools(monkeypatch):
    """The list of the mock pools that runners create."""
    created_pools = []

    class MockPool:
        def __init__(self, python, config):
            self.python, self.config, self.is_stopped = python, config, False
            created_pools.append(self)

        def stop_workers(self):
            self.is_stopped = True

        run_request = wait_until_warm = delete_directories = lambda *args: None

    monkeypatch.setattr(runner_module, "WorkerPool", MockPool)
    return created_pools


def test_pins_shadow_base_packages_and_others_come_from_base(wheel_directory):
    write_wheel(wheel_directory, "click", "0.1")
    python = get_lesson_python(DEFAULT_PYTHON, ["click==0.1", f"filelock=={metadata.version('filelock')}"])
    program = "import click, filelock; print(click.VERSION, filelock.__version__)"
    assert subprocess.check_output([python, "-c", program], text=True).split() == ["0.1", metadata.version("filelock")]


def test_failed_installation_leaves_no_environment_and_is_retried(wheel_directory, tmp_path):
    with pytest.raises(InstallationError, match=r"requirements could not be installed: .*courselib"):
        get_lesson_python(DEFAULT_PYTHON, ["courselib==1.0"])
    assert not any(path.is_dir() for path in (tmp_path / "cache").iterdir())
    write_wheel(wheel_directory, "courselib", "1.0")
    assert get_lesson_python(DEFAULT_PYTHON, ["courselib==1.0"]).exists()


def test_each_base_gets_its_own_pins_at_first_use(pools, tmp_path):
    installations = []

    def install_pins(base_python, pins):
        installations.append((base_python, pins))
        return tmp_path / pins[0]

    pins = {"pinned": ("a==3",), "colab": ("a==2",), "colab-previous": ("a==1",)}
    request = ExecutionRequest([], {}, {}, runtime=RuntimeSettings(("a",), pins))
    colab_python, previous_python = tmp_path / "colab", tmp_path / "previous"
    with SandboxRunner(is_sandboxed=False, colab=lambda: colab_python, lesson_environment=install_pins) as runner:
        for python in (DEFAULT_PYTHON, DEFAULT_PYTHON, colab_python, previous_python):
            runner.submit_request(request, python).result()
    assert installations == [(DEFAULT_PYTHON, ("a==3",)), (colab_python, ("a==2",)), (previous_python, ("a==1",))]
    assert [pool.python.name for pool in pools] == ["a==3", "a==2", "a==1"]


def test_longer_timeout_applies_and_least_recently_used_pool_is_stopped(pools):
    extra_timeouts = list(range(11, 10 + MAX_POOL_COUNT + 1))
    with SandboxRunner(is_sandboxed=False, cell_timeout=10) as runner:
        for timeout in [5, *extra_timeouts[:-1], 0, extra_timeouts[-1]]:
            runner.submit_request(ExecutionRequest([], {}, {}, runtime=RuntimeSettings(cell_timeout=timeout))).result()
        assert [pool.config.cell_timeout for pool in pools] == [10, *extra_timeouts]
        assert [pool.config.cell_timeout for pool in pools if pool.is_stopped] == [11]
