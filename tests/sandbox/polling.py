"""Wait for something that another process does."""

import time

import pytest

TIMEOUT_SECONDS = 60


def wait_until(condition):
    """Poll `condition` and return its first true result. Fail the test after `TIMEOUT_SECONDS`."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"the condition was still false after {TIMEOUT_SECONDS} seconds")
        time.sleep(0.05)
    return result
