"""The events of a cell show Python's own exception, and nothing of the worker's stubs, shims or paths."""

import sys
from contextlib import ExitStack

import pytest

from autograder.labkit.checks.values import MISSING_MODULE_TYPE_NAME
from autograder.labkit.execution.error_text import UNKNOWN_IMPORT_ERROR
from autograder.labkit.execution.missing_imports import MissingModuleStub
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.labkit.execution.worker import execute_notebook

LIBRARY_EVENT = ("library", "import absent")
MISSING_LIBRARY_EVENT = ("error", "ModuleNotFoundError: No module named 'absent'")
MISSING_SUBMODULE_EVENT = ("error", "ModuleNotFoundError: No module named 'sklearn.cross_validation'")


@pytest.mark.parametrize(
    ("source", "expected_events"),
    [
        ("exit()", [("error", "SystemExit")]),
        ("quit(0)", [("error", "SystemExit: 0")]),
        ("import absent\nabsent.a() / absent.b()", [LIBRARY_EVENT, MISSING_LIBRARY_EVENT]),
        ("import absent\na, b = absent.split()", [LIBRARY_EVENT, MISSING_LIBRARY_EVENT]),
        ("import absent\nvalues = [absent.a]\nfloat(values[0])", [LIBRARY_EVENT, ("error", UNKNOWN_IMPORT_ERROR)]),
        ("import absent\nabsent.plot(y)", [LIBRARY_EVENT, ("error", "NameError: name 'y' is not defined")]),
        ("from sklearn.cross_validation import KFold\nfor a, b in KFold(): pass", [MISSING_SUBMODULE_EVENT]),
        ("def load(): import sklearn.cross_validation\nload()", [MISSING_SUBMODULE_EVENT]),
        ("from json import absent", [("error", "ImportError: cannot import name 'absent' from 'json'")]),
        ("from google.colab import userdata", [("library", "from google.colab import userdata")]),
        (
            "import blocked\nblocked.a + 1",
            [("library", "import blocked"), ("error", "ModuleNotFoundError: No module named 'blocked'")],
        ),
        ("grader.chek", [("error", "AttributeError: 'Grader' object has no attribute 'chek'")]),
        (
            "import os\nos.path.exists()",
            [("error", "TypeError: exists() missing 1 required positional argument: 'path'")],
        ),
    ],
)
def test_events_have_no_worker_internals(create_executor, monkeypatch, source, expected_events):
    monkeypatch.setitem(sys.modules, "blocked", None)  # As check.py blocks a library that grading lacks.
    request = ExecutionRequest([source], {}, {})
    events = execute_notebook(request, create_executor(request), ExitStack()).events
    assert [(event.event_type, event.detail) for event in events] == expected_events


def test_checker_knows_type_name_of_stub():
    assert MissingModuleStub.__name__ == MISSING_MODULE_TYPE_NAME
