"""A browser for the tests of the web app."""

import pytest
from playwright.sync_api import expect

from tests.browser import LAPTOP, launch_chromium

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A page that fails the test if a script raises or calls `alert`."""
    script_errors = []
    with browser.new_context(viewport=LAPTOP) as context:
        page = context.new_page()
        context.on("weberror", lambda error: script_errors.append(str(error.error)))
        page.on(
            "dialog", lambda dialog: (dialog.type == "alert" and script_errors.append(dialog.message), dialog.accept())
        )
        yield page
    assert not script_errors
