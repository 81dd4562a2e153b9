"""Grade a notebook with otter's own command, as an instructor without our runner would."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support import save_notebook


def run_stock_otter(notebook, autograder_zip, directory):
    """Execute `otter run` on `notebook` in `directory`, and return the scored tests of its results.json."""
    notebook_path = save_notebook(notebook, directory / "notebook.ipynb")
    options = ["--autograder", autograder_zip, "--output-dir", directory]
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, "-m", "otter", "run", *options, notebook_path]
    subprocess.run(command, check=True, capture_output=True, cwd=directory, env=environment)
    return [test for test in json.loads((directory / "results.json").read_bytes())["tests"] if "score" in test]
