"""Fixtures that grade a lesson's solution after replacing parts of its code."""

from contextlib import ExitStack

import pytest

from autograder.labkit.diagnosis.worker import handle_request
from autograder.labkit.validation import parse_json, serialize_json
from tests.labkit.diagnosis.tiny_lesson import LESSON
from tests.support import replace_source


@pytest.fixture(scope="session")
def create_notebook(harness):
    """A function that returns the solved notebook of `lesson`, with each (old, new) of `replacements` applied."""

    def create_edited_notebook(*replacements, lesson=LESSON):
        notebook = harness.get_notebook_factory(lesson).fill_notebook()
        for old, new in replacements:
            notebook = replace_source(notebook, old, new)
        return notebook

    return create_edited_notebook


@pytest.fixture(scope="session")
def grade_edited(harness, create_notebook):
    """A function that grades the notebook which `create_notebook` returns for the same arguments."""

    def grade_edited_notebook(*replacements, lesson=LESSON):
        return harness.grade_notebook(lesson, create_notebook(*replacements, lesson=lesson))

    return grade_edited_notebook


@pytest.fixture
def run_request(create_executor, shell):
    """A function that serves a request from a clean namespace, and passes the result through JSON."""
    initial_variables = dict(shell.user_ns)

    def serve_request(request):
        shell.user_ns.clear()
        shell.user_ns.update(initial_variables)
        with ExitStack() as stack:
            result = handle_request(request, create_executor(request), stack)
        return parse_json(request.result_type, serialize_json(result))

    return serve_request
