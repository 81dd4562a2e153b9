"""One sandboxed runner with a short timeout, for the tests whose cells hang."""

import pytest

from autograder.sandbox.availability import get_unavailability_reason
from autograder.sandbox.runner import SandboxRunner


@pytest.fixture(scope="session")
def sandbox_runner():
    """A sandboxed runner with one worker and a cell timeout of one second."""
    if reason := get_unavailability_reason():
        pytest.skip(reason)
    with SandboxRunner(is_sandboxed=True, worker_count=1, cell_timeout=1) as runner:
        yield runner
