"""Cells whose result in a worker must be the one that ipykernel gives."""

import pytest

from autograder.labkit.checks.probes import CaseProbe
from autograder.labkit.execution.protocol import ExecutionRequest

NOTEBOOK_TEXT = (
    '{"cells": [{"cell_type": "code", "source": "%time total = 4", "metadata": {}, "outputs": [], "id": "a",'
    ' "execution_count": null}], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'
)
# For each case: its cells, and the repr of the variable `actual` after them.
CASES = {
    "rewritten-module": (
        [
            "%%writefile helper.py\nsize = 1",
            "import helper, importlib",
            "%%writefile helper.py\nsize = 2",
            "actual = importlib.reload(helper).size",
        ],
        "2",
    ),
    "autoreload": (
        [
            "%load_ext autoreload\n%autoreload 2",
            "%%writefile helper.py\nsize = 1",
            "import helper",
            "%%writefile helper.py\nsize = 2",
            "actual = helper.size",
        ],
        "2",
    ),
    "module-shadows-package": (["%%writefile flask.py\nsize = 1", "import flask\nactual = flask.size"], "1"),
    "run-with-arguments": (
        ["%%writefile script.py\nimport sys\nactual = __name__, sys.argv\nsys.exit(0)", "%run script.py a 'b c'"],
        "('__main__', ['script.py', 'a', 'b c'])",
    ),
    "run-interactively": (["base = 2", "%%writefile script.py\nactual = base + 1", "%run -i script"], "3"),
    "run-notebook": ([f"%%writefile other.ipynb\n{NOTEBOOK_TEXT}", "%run other.ipynb\nactual = total"], "4"),
    "capture": (["%%capture output\nprint('text')", "actual = output.stdout"], "'text\\n'"),
    "bash": (["%%bash\necho text", "actual = 1"], "1"),
    "subdirectory": (
        [
            "import os\nos.mkdir('output')\n%cd output\nopen('a', 'w').close()\nos.chdir('..')",
            "actual = os.listdir('output')",
        ],
        "['a']",
    ),
    "display": (
        [
            "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as stream:\n    display(5)",
            "actual = stream.getvalue()",
        ],
        "''",
    ),
    "error-in-callback": (["from ipywidgets import interact\ninteract(lambda x: 1 / 0, x=3)\nactual = 1"], "1"),
    "getsource": (
        [
            "import inspect\n%matplotlib inline\ndef square(x):\n    return x * x  # Note",
            "actual = inspect.getsource(square)",
        ],
        "'def square(x):\\n    return x * x  # Note\\n'",
    ),
    "previous-input": (["size = 1", "actual = _i, In[-2]"], "('size = 1', 'size = 1')"),
    "show-closes-figure": (
        ["import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()\nplt.plot([2])\nactual = len(plt.gca().lines)"],
        "1",
    ),
    "pickle": (["import pickle\nclass Point:\n    x = 2\nactual = pickle.loads(pickle.dumps(Point())).x"], "2"),
    "process-pool": (
        ["import multiprocessing\nwith multiprocessing.Pool(2) as pool:\n    actual = pool.map(abs, [-1, -2])"],
        "[1, 2]",
    ),
    "thread-pool": (["from multiprocessing.dummy import Pool\nactual = Pool().map(abs, [-1])"], "[1]"),
    "process-executor": (
        ["from concurrent.futures import ProcessPoolExecutor\nactual = list(ProcessPoolExecutor(2).map(abs, [-3]))"],
        "[3]",
    ),
    "sqlite": (
        [
            "import sqlite3\nsqlite3.connect('a b#.db').execute('create table t as select 7')",
            "actual = sqlite3.connect('file:a%20b%23.db?mode=ro', uri=True).execute('select * from t').fetchall()",
        ],
        "[(7,)]",
    ),
    "copytree": (
        ["import os, shutil\nos.mkdir('a')\nopen('a/b', 'w').close()\nactual = os.listdir(shutil.copytree('a', 'c'))"],
        "['b']",
    ),
    "warning": (
        [
            "import warnings\nwith warnings.catch_warnings(record=True) as caught:\n    warnings.warn('text')",
            "actual = len(caught)",
        ],
        "1",
    ),
    "future-import": (
        ["from __future__ import division\ndef square(x: int): pass\nactual = square.__annotations__"],
        "{'x': <class 'int'>}",
    ),
    "wide-table": (["import pandas as pd\nactual = '...' in repr(pd.DataFrame([[10**9] * 15]))"], "False"),
    "user-name": (["import getpass\nactual = bool(getpass.getuser())"], "True"),
    "otter": (["import otter\notter.Notebook('a.ipynb').run_plugin('name')\nactual = otter.__version__"], "'7.0.0'"),
}


@pytest.mark.parametrize("name", CASES)
def test_cells_give_result_of_kernel(name, harness):
    cells, expected = CASES[name]
    request = ExecutionRequest([*cells, "text = repr(actual)"], {}, {"q": ["text"]})
    result = harness.runner.submit_request(request).result()
    assert (result.events, result.answers["text"].items) == ([], (expected,))


@pytest.mark.parametrize(
    "cells", [["%%capture output\n1 / 0"], ["%%writefile script.py\n1 / 0", "%run script.py"], ["%time 1 / 0"]]
)
def test_error_inside_magic_is_recorded(cells, harness):
    (event,) = harness.runner.submit_request(ExecutionRequest(cells, {}, {})).result().events
    assert (event.cell_number, event.detail) == (len(cells), "ZeroDivisionError: division by zero")


def test_test_case_keeps_legacy_print_mode_of_notebook(harness):
    cell, probes = "import numpy as np\nnp.set_printoptions(legacy='1.13')", {"case": CaseProbe("np.array([1.0, 2.0])")}
    request = ExecutionRequest([cell], {}, {"q": ["case"]}, probes=probes)
    assert harness.runner.submit_request(request).result().answers["case"].report.output == "array([ 1.,  2.])"


def test_data_file_is_found_from_subdirectory(harness):
    cell = "import os\nos.mkdir('lab')\nos.chdir('lab')\ntext = open('plots.csv').read()"
    request = ExecutionRequest([cell], {"plots.csv": "crop"}, {"q": ["text"]})
    assert harness.runner.submit_request(request).result().answers["text"].items == ("crop",)


def test_shown_figures_and_displayed_objects_are_recorded_in_order(harness):
    cell = (
        "import matplotlib.pyplot as plt\nfrom IPython.display import Markdown, display\n"
        "plt.figure(figsize=(1, 1))\nplt.show()\ndisplay(Markdown('text'))"
    )
    figure, text = harness.runner.submit_request(ExecutionRequest([cell], {}, {}, True)).result().outputs[1]
    assert ("image/png" in figure["data"], text["data"]["text/markdown"]) == (True, "text")
