"""Fixtures for the tests of `reglab compose`."""

from contextlib import nullcontext

import pytest

from autograder.cli import run_command
from autograder.pipeline import runners


@pytest.fixture
def run_cli(tmp_path, monkeypatch, capsys, request):
    """A function that runs `reglab` in `tmp_path` in this process, asserts its status, and returns its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.setattr(runners, "create_course_runner", lambda: nullcontext(request.getfixturevalue("harness").runner))

    def run_reglab(*arguments, status=0):
        with pytest.raises(SystemExit) as exit_info:
            run_command(arguments)
        output = "".join(capsys.readouterr())
        assert exit_info.value.code == status, output
        return output

    return run_reglab
