"""The work and the memory of grading a faulty notebook grow no faster than the notebook."""

import sys
import tracemalloc
from collections import Counter
from dataclasses import replace

import pytest

from autograder.labkit.checks.notebook_source import NotebookSource
from autograder.labkit.diagnosis.repair import patch_evaluation, patch_generation
from autograder.labkit.diagnosis.variable_history import VariableHistory
from autograder.labkit.grading import grade_notebook
from tests.labkit.diagnosis.probes.assignment import Assignment

QUESTIONS = [("answer = start * 3.25", {"answer": None}), ("half = answer / 2", {"half": None})]
SIZE = 25


def create_extra_cells(count):
    return [*(f"extra_{index} = start + {index}" for index in range(count)), "answer = start / 7.5"]


def create_chain(count, first="start * 7.5", last="link_{}"):
    links = [f"link_{index + 1} = link_{index} + 0.25" for index in range(count)]
    return ["\n".join([f"link_0 = {first}", *links, f"answer = {last.format(count)}"])]


CELL_FACTORIES = {
    "extra cells": create_extra_cells,
    "fault at the start": create_chain,
    "fault at the end": lambda count: create_chain(count, "start * 3.25", "link_{} ** 7"),
    "one variable": lambda count: ["\n".join(["link = start", *["link = link + 0.25"] * count, "answer = link"])],
    "error at the start": lambda count: create_chain(count, "unknown")[0].split("\n"),
}
QUICK_SHAPES = ("extra cells", "fault at the start")


def count_executed_lines(function):
    """Call `function`, and return how often each line of labkit ran."""
    counts = Counter()

    def count_line(frame, event, argument):
        counts[frame.f_code.co_filename, frame.f_lineno] += 1
        return count_line

    previous_tracer = sys.gettrace()
    sys.settrace(lambda frame, event, argument: count_line if "labkit" in frame.f_code.co_filename else None)
    try:
        function()
    finally:
        sys.settrace(previous_tracer)
    return counts


@pytest.mark.parametrize(
    "shape",
    [pytest.param(shape, marks=[] if shape in QUICK_SHAPES else pytest.mark.exhaustive) for shape in CELL_FACTORIES],
)
def test_no_line_runs_a_quadratic_number_of_times(run_request, monkeypatch, shape):
    # The limits of the search are scaled down with the notebooks, which have to exceed them.
    monkeypatch.setattr(patch_generation, "MAX_STATEMENT_COUNT", 2)
    monkeypatch.setattr(patch_evaluation, "MAX_EVALUATION_COUNT", 5)
    assignment = Assignment(run_request, QUESTIONS, "start = 11.5")
    answer_key = assignment.answer_key

    def grade_cells(count):
        cells = [assignment.cells[0], *CELL_FACTORIES[shape](count), *assignment.cells[2:]]
        graded = grade_notebook(
            run_request, replace(assignment.request, cells=cells), answer_key, NotebookSource(cells)
        )
        assert "answer" in graded.diagnosis.faults
        assert not graded.diagnosis.error

    small_counts = count_executed_lines(lambda: grade_cells(SIZE))
    large_counts = count_executed_lines(lambda: grade_cells(3 * SIZE))
    # Linear work triples. A line that runs for each pair of statements runs 9 times as often.
    assert {line: count for line, count in large_counts.items() if count > 5 * small_counts[line] + 20 * SIZE} == {}


def test_memory_of_variable_history_is_linear():
    def measure_memory(variable_count):
        variables, states = {}, []
        tracemalloc.start()
        try:
            history = VariableHistory(variables)
            for index in range(variable_count):
                states.append(history.state)
                variables[f"variable_{index}"] = index
                history.record_snapshots(history.find_changes({f"variable_{index}"}, ()).snapshots)
            _, peak_bytes = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        assert states[2].to_dict() == {"variable_0": 0, "variable_1": 1}
        return peak_bytes

    assert measure_memory(800) < 6 * measure_memory(200)
