"""Open pages in headless Chromium."""

import shutil
from contextlib import contextmanager

import pytest

LAPTOP = {"width": 1280, "height": 800}
PHONE = {"width": 375, "height": 740}
LOCAL_URL_SCHEMES = ("file:", "data:", "blob:")


@contextmanager
def launch_chromium():
    """Yield a Playwright browser for the Chromium on the PATH. Skips the test if there is none."""
    executable = shutil.which("chromium") or shutil.which("google-chrome")
    if not executable:
        pytest.skip("needs chromium or google-chrome on the PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright, from the dev extra")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=executable)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def open_offline_page(browser, path, viewport=LAPTOP):
    """Yield the page of the file at `path`. Fails if it requests a remote URL, logs an error or opens a dialog."""
    violations = []

    def check_request(request):
        if not request.url.startswith(LOCAL_URL_SCHEMES):
            violations.append(request.url)

    def check_console_message(message):
        if message.type == "error":
            violations.append(message.text)

    def reject_dialog(dialog):
        violations.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    with browser.new_context(viewport=viewport, offline=True) as context:
        page = context.new_page()
        page.on("request", check_request)
        page.on("pageerror", lambda error: violations.append(str(error)))
        page.on("console", check_console_message)
        page.on("dialog", reject_dialog)
        page.goto(path.resolve().as_uri())
        yield page
    assert not violations, violations


def has_horizontal_scroll(page):
    """Return True if the content of `page` is wider than its viewport."""
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")
