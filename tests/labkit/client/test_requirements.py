"""What the set-up cell does about a lesson's requirements."""

import sys
from types import SimpleNamespace

import pytest

from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.checks.runtime_settings import RuntimeSettings
from autograder.labkit.client import bootstrap, grader
from autograder.labkit.client.requirements import find_dependency_names, find_unsatisfied_requirements

RUNTIME = RuntimeSettings(("numpy", "courselib>=1"), {"pinned": ("courselib==1.2", "numpy==2.0")})


def test_missing_and_mismatched_packages_are_unsatisfied():
    satisfied = ("numpy>=1", "courselib; python_version < '3'")
    unsatisfied = ["courselib", "numpy<1", "pandas[spss]"]
    assert find_unsatisfied_requirements(RuntimeSettings((*satisfied, *unsatisfied))) == unsatisfied


def test_dependencies_include_only_requested_extras():
    assert "jinja2" not in find_dependency_names(["pandas"])
    assert {"numpy", "jinja2", "markupsafe"} <= find_dependency_names(["pandas[output-formatting]"])


@pytest.mark.parametrize(
    ("is_colab", "exit_status", "expected_commands", "expected_text"),
    [
        (False, 0, [], "%pip install -r requirements.txt"),
        (True, 0, [["courselib>=1", "courselib==1.2"]], 'Installing `"courselib>=1"`'),
        (True, 1, [["courselib>=1", "courselib==1.2"]], '%pip install "courselib>=1"'),
    ],
)
def test_missing_package_is_installed_only_on_colab(
    is_colab, exit_status, expected_commands, expected_text, monkeypatch
):
    commands, notices = [], []

    def run_pip(command, **options):
        commands.append(command[4:])
        return SimpleNamespace(returncode=exit_status)

    answer_key = AnswerKey("lesson", "en", DatasetKind.PUBLIC, {}, {}, {}, runtime=RUNTIME)
    monkeypatch.setattr(bootstrap, "extract_assignment_files", lambda *args: answer_key)
    monkeypatch.setattr(bootstrap, "subprocess", SimpleNamespace(run=run_pip))
    monkeypatch.setattr(bootstrap, "display", notices.append)
    monkeypatch.setattr(grader, "Grader", lambda *args, **kwargs: "grader")
    if is_colab:
        monkeypatch.setitem(sys.modules, "google.colab", object())
    assert bootstrap.create_grader("lesson", "en") == "grader"
    assert commands == expected_commands
    assert expected_text in repr(notices[-1])
