"""Fixtures for all tests."""

import os

import pytest

from autograder.build import spec_generation
from autograder.pipeline.runners import create_course_runner
from tests.support import SECRET, GradingHarness
from tests.workspace import GradingWorkspace

# The tests start hundreds of interpreters, which would each compile their libraries again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session")
def harness():
    """A `GradingHarness`, whose runner all tests of this process share."""
    with create_course_runner() as runner:
        yield GradingHarness(runner)


@pytest.fixture(scope="module")
def cached_spec(harness):
    """Set REGLAB_SECRET to `SECRET`, and make `build_autograder_spec` in this process read the on-disk cache."""

    def get_cached_inputs(lesson, runner, secret):
        return harness.get_spec_inputs(lesson, secret)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REGLAB_SECRET", SECRET)
        patch.setattr(spec_generation, "build_spec_inputs", get_cached_inputs)
        yield


@pytest.fixture
def workspace(harness, cached_spec, tmp_path):
    """An empty `GradingWorkspace` for the tiny course."""
    return GradingWorkspace(harness, tmp_path)
