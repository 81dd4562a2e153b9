"""A student's environment: an extracted student.zip, a running kernel, and `python check.py`."""

import os
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

from autograder.build.notebook_json import get_cell_sources

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
TIMEOUT_SECONDS = 300


def create_environment(**variables):
    """Return `os.environ` and `variables`, without those that would expose this project or another Jupyter."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "JPY_", "JUPYTER_"))
    }
    return inherited | variables


def extract_zip(archive, directory):
    with zipfile.ZipFile(archive) as files:
        files.extractall(directory)
    return directory


def run_check_script(directory, *args, status, python=sys.executable, **variables):
    """Run check.py in `directory` and return its output. Assert its exit status unless `status` is None."""
    process = subprocess.run(
        [python, directory / "check.py", *map(str, args)],
        cwd=directory,
        env=create_environment(**variables),
        capture_output=True,
        encoding="utf-8",
    )
    assert status in (None, process.returncode) and not process.stderr, process.stdout + process.stderr
    return process.stdout


@dataclass
class CellOutput:
    text: str = ""
    html: str = ""
    has_failed: bool = False
    has_traceback: bool = False


class Kernel:
    def __init__(self, client):
        self.client = client

    def try_cell(self, source):
        """Execute `source`, and return its `CellOutput` even if it raises."""
        output = CellOutput()

        def collect_output(message):
            content = message["content"]
            output.text += content.get("text", "") + content.get("data", {}).get("text/plain", "")
            output.html += content.get("data", {}).get("text/html", "")
            if message["msg_type"] == "error":
                output.text += "\n".join(content["traceback"])
                output.has_traceback = True

        reply = self.client.execute_interactive(
            source, output_hook=collect_output, timeout=TIMEOUT_SECONDS, stop_on_error=False
        )
        output.has_failed = reply["content"]["status"] != "ok"
        return output

    def run_cell(self, source):
        """Execute `source`, assert that it succeeds, and return its `CellOutput`."""
        output = self.try_cell(source)
        assert not output.has_failed, output.text
        return output

    def run_notebook(self, notebook):
        """Execute the code cells of `notebook`, and return the text output of each by its source."""
        return {source: self.run_cell(source).text for source in get_cell_sources(notebook) if source}


@contextmanager
def start_kernel(directory, python=sys.executable, **variables):
    """Yield a `Kernel` of the interpreter `python`, with `directory` as its working directory."""
    manager = KernelManager()
    manager._kernel_spec = KernelSpec(argv=[str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"])
    manager.start_kernel(cwd=directory, env=create_environment(IPYTHONDIR=str(directory / ".ipython"), **variables))
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(TIMEOUT_SECONDS)
        yield Kernel(client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
