"""Every function that reads a student's text takes linear time.

No time is compared. At this length a quadratic reader takes many minutes, and so exceeds the timeout.
"""

import multiprocessing
import random

import pytest

from autograder.autograde.assignment_detection import LessonIdentifiers, detect_assignment, detect_language
from autograder.autograde.plot_cell_filter import remove_plot_cells
from autograder.labkit.checks.feedback import explain_event
from autograder.labkit.checks.models import ExecutionEvent
from autograder.labkit.checks.static_analysis import is_assigned_after_check, is_hardcoded
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.notebook.free_response import read_free_responses
from autograder.labkit.notebook.notebook_file import START_CALL_PATTERN
from autograder.labkit.notebook.revisions import build_notebook_source
from autograder.reports.markup import render_message, render_with_attachments
from autograder.spreadsheets.fields import escape_formula
from autograder.store.lesson_snapshot import GENERATED_CELL_PATTERN
from tests.support import TINY_COURSE, get_cells

LENGTH = 300_000
CHARACTER_CLASSES = [*" \t\nx1,=:_#`$\\([{<!'\"|.*-가", "\x1b[", "\x1b[1"]
PREFIXES = [
    *("noise", "noise ", "grader.check(", "labkit.start(", "![", "![a](", "![a](attachment:", "<img ", "| `", "### "),
    *("![a](data:image/png;base64,", "<!-- written: ", "<!-- END QUESTION -->", "def ", "import ", "![](picture:"),
]


def generate_texts(seed):
    rng = random.Random(seed)
    yield from (f"noise{unit * (LENGTH // len(unit))}" for unit in CHARACTER_CLASSES[seed::4])
    yield from (unit * (LENGTH // len(unit)) for unit in PREFIXES[seed::4])
    for _ in range(6):
        unit = "".join(rng.choices(CHARACTER_CLASSES + PREFIXES, k=rng.randint(1, 2)))
        yield rng.choice(PREFIXES) + unit * (LENGTH // len(unit))


def run_all_readers(notebook, spec, seed, current):
    index = [cell["id"] for cell in notebook["cells"]].index("answer-q4")
    for text in generate_texts(seed):
        current.value = text[:40].encode()
        long_cells = [{"cell_type": kind, "source": text} for kind in ("code", "markdown")]
        output_cell = {"cell_type": "code", "outputs": [{"text": text}]}
        cells = get_cells(
            {"cells": [*notebook["cells"][:index], *long_cells, *notebook["cells"][index:], *long_cells, output_cell]}
        )
        detect_assignment([LessonIdentifiers("line", {"en": "Water"}, ["noise"])], cells)
        detect_language(spec.answer_key, cells)
        notebook_source = build_notebook_source(cells, spec.answer_key)
        code = notebook_source.cells
        remove_plot_cells(code, spec.plot_cells)
        is_hardcoded("noise", NormalizedValue((1.0,)), code)
        is_assigned_after_check("noise", "q2", code)
        explain_event(ExecutionEvent(1, "error", "NameError: name 'noise' is not defined"), notebook_source)
        render_with_attachments(read_free_responses(cells, spec.answer_key)["cause"].full_text, {}, "en")
        for read in (START_CALL_PATTERN.search, GENERATED_CELL_PATTERN.search, render_message, escape_formula):
            read(text)


@pytest.mark.parametrize("seed", range(4))
def test_readers_are_linear_in_text_length(harness, seed):
    lesson, context = TINY_COURSE.get_lesson("line"), multiprocessing.get_context("spawn")
    current = context.Array("c", 200)
    arguments = harness.get_notebook_factory(lesson).fill_notebook(), harness.get_spec(lesson), seed, current
    reader = context.Process(target=run_all_readers, args=arguments)
    reader.start()
    reader.join(120)
    reader.kill()
    assert reader.exitcode == 0, current.value
