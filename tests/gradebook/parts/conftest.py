"""A graded class for the tests of parts."""

import pytest

from tests.workspace import GradingWorkspace


@pytest.fixture(scope="module")
def graded_workspace(harness, cached_spec, tmp_path_factory):
    workspace = GradingWorkspace(harness, tmp_path_factory.mktemp("parts"))
    for student, text in {"s1": "One.", "s2": "Two.", "s3": "Three."}.items():
        workspace.submit_notebook(student, workspace.create_notebook(free_response=text))
    workspace.run_grade()
    return workspace


@pytest.fixture
def workspace(graded_workspace, tmp_path):
    """A copy of a class whose students s1, s2 and s3 have written "One.", "Two." and "Three."."""
    return graded_workspace.copy_to(tmp_path / "class")
