"""Start a student's JupyterLab, and drive it in Chromium."""

import json
import secrets
import subprocess
import time
from contextlib import contextmanager

from tests.browser import launch_chromium
from tests.labkit.client.student_environment import TIMEOUT_SECONDS, create_environment

# Disables the news feed and the extension catalogue, which would be fetched from the internet.
OFFLINE_OPTIONS = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "notebook-extension/tracker": {"windowingMode": "none"},  # Renders off-screen cells too.
    "docmanager-extension/plugin": {"autosave": False},
}


class JupyterLabPage:
    def __init__(self, page):
        self.page = page

    def execute_command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
        )

    def find_cell(self, source):
        editor = self.page.locator(".cm-content", has_text=source)
        return self.page.locator(".jp-Notebook .jp-CodeCell").filter(has=editor).first

    def set_source(self, cell, text):
        cell.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def run_cell(self, source):
        """Run the first cell that contains `source`, and return the locator of its output."""
        self.find_cell(source).locator(".cm-content").click()
        self.execute_command("notebook:run-cell")
        return self.find_cell(source).locator(".jp-OutputArea")


@contextmanager
def open_jupyterlab(python, notebook, home, viewport=None):
    """Yield a `JupyterLabPage` with `notebook` open and its kernel idle. Jupyter keeps its own files in `home`."""
    for name, settings in SETTINGS.items():
        path = home / "config" / "lab" / "user-settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings), encoding="utf-8")
    token = secrets.token_hex()
    directory_variables = {f"JUPYTER_{part.upper()}_DIR": str(home / part) for part in ("config", "data", "runtime")}
    env = create_environment(**directory_variables, IPYTHONDIR=str(home / "ipython"), JUPYTER_TOKEN=token)
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        *OFFLINE_OPTIONS,
    ]
    with launch_chromium() as browser, (home / "log").open("wb") as log:
        server = subprocess.Popen([python, "-m", "jupyterlab", *options], cwd=notebook.parent, env=env, stderr=log)
        try:
            page = browser.new_page(viewport=viewport or {"width": 1280, "height": 900})
            page.set_default_timeout(TIMEOUT_SECONDS * 1000 / 2)
            page.goto(f"{_wait_for_url(server, home)}lab/tree/{notebook.name}?token={token}")
            page.wait_for_function(
                "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
            )
            yield JupyterLabPage(page)
        finally:
            server.terminate()
            server.wait()


def _wait_for_url(server, home):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while "is running at" not in (log := (home / "log").read_text(encoding="utf-8", errors="replace")):
        assert server.poll() is None and time.monotonic() < deadline, log
        time.sleep(0.1)
    return json.loads((home / "runtime" / f"jpserver-{server.pid}.json").read_bytes())["url"]
