"""The cache of Colab environments, with a mock installer."""

import os
import time

import pytest
from filelock import FileLock

from autograder.sandbox import colab_environment, installation


@pytest.fixture
def install_environment(tmp_path, monkeypatch):
    """Return a function that installs the environment for a text of pins and returns its directory."""

    def run_mock_uv(*arguments):
        if arguments[0] == "venv":
            for name in ("bin/python", "Scripts/python.exe", "pyvenv.cfg"):
                (arguments[-1] / name).parent.mkdir(parents=True, exist_ok=True)
                (arguments[-1] / name).touch()

    def install_pins(pins):
        pins_path = tmp_path / "pins.txt"
        pins_path.write_text(pins)
        return colab_environment.get_colab_python(pins_path=pins_path).parents[1]

    monkeypatch.setenv("REGLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(installation, "run_uv", run_mock_uv)
    return install_pins


def expire_environment(directory):
    last_use = time.time() - installation.MAX_UNUSED_SECONDS - 60
    os.utime(directory / "ready", (last_use, last_use))


def test_installation_deletes_only_expired_environments(install_environment):
    expired, recent, reused, locked = (install_environment(f"numpy=={version}") for version in range(4))
    unrelated = expired.with_name("colab-notes")
    unrelated.mkdir()
    (unrelated / "ready").touch()
    for directory in (expired, reused, locked, unrelated):
        expire_environment(directory)
    assert install_environment("numpy==2") == reused

    with FileLock(f"{locked}.lock"):
        newest = install_environment("numpy==4")
    assert {marker.parent for marker in newest.parent.glob("*/ready")} == {recent, reused, locked, unrelated, newest}
    assert not expired.exists()


def test_installation_is_logged_once(install_environment, caplog, monkeypatch):
    monkeypatch.setattr(installation.logger, "handlers", [caplog.handler])
    monkeypatch.setattr(installation.logger, "propagate", False)
    for _ in range(2):
        directory = install_environment("numpy==1")
    assert caplog.messages == [
        f"Installing Colab's versions of the libraries in {directory}. That is needed only once."
    ]
