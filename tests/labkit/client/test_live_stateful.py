"""Seeded random sessions in a live notebook: edits, out-of-order runs, failed scratch cells, saves and restarts."""

import random
import re
from collections import Counter

import numpy as np
import pytest

from tests.labkit.client.live_notebook import open_live_notebook, parse_statuses
from tests.labkit.client.student_environment import extract_zip
from tests.support import COURSE, TINY_COURSE

STEP_COUNT = 120
ASSIGNMENT_PATTERN = re.compile(r"^(\w+) = ", re.MULTILINE)
NOT_ATTEMPTED, PASSED, RECORDED = "not attempted", "passed", "recorded, judged after you submit"
PENDING_STATUSES = ("needs to be run again", "not run yet")
SCRATCH_TEMPLATES = ["{} = len(household)", "{} = (1 +", "1 / 0\n{} = 0", "print({}.no_such_attribute)"]


def get_sources(notebook):
    return {cell["id"]: cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"}


class SimulatedStudent:
    """Acts at random in `live`, and asserts after each check what must hold for the cells that it has run."""

    def __init__(self, live, factory, seed):
        self.live, self.lesson, self.random = live, factory.lesson, random.Random(seed)
        self.blank_sources, self.solution_sources = get_sources(factory.blank), get_sources(factory.fill_notebook())
        self.mistaken_sources = [get_sources(factory.fill_notebook(mistakes=[item])) for item in self.lesson.mistakes]
        self.cell_ids = [
            cell_id
            for cell_id, source in self.solution_sources.items()
            if not re.search(r"grader\.|labkit|plt\.subplots", source)
        ]
        self.answer_cell_ids = {}  # By question: the cells that the student fills in.
        for question in self.lesson.questions:
            skipped_sources = get_sources(factory.fill_notebook(skipped=[question.name]))
            cell_ids = [key for key in self.cell_ids if skipped_sources[key] != self.solution_sources[key]]
            if question.answers:
                self.answer_cell_ids[question.name] = cell_ids
        self.executed_sources = {}  # By cell id: what last ran since the restart.
        self.status_counts = Counter()
        self.run_solution()
        self.expected_values = {answer.name: live.shell.user_ns[answer.name] for answer in self.lesson.answers}
        self.choice_names = {answer.name for answer in self.lesson.answers if answer.options}
        for cell_id in self.cell_ids:
            live.cells[cell_id]["source"] = self.blank_sources[cell_id]
        self.restart_kernel()
        self.run_all_cells()

    def take_step(self):
        weights = {
            self.edit_cell: 8,
            self.run_any_cell: 4,
            self.run_scratch_cell: 3,
            self.run_all_cells: 1,
            self.live.save_file: 1,
            self.restart_kernel: 0.7,
            self.check_any_question: 9,
            self.check_progress: 1,
        }
        self.random.choices(list(weights), list(weights.values()))[0]()

    def run_cell(self, cell_id, source=None):
        self.live.run_cell(cell_id, source)
        self.executed_sources[cell_id] = self.live.cells[cell_id]["source"]

    def run_any_cell(self):
        self.run_cell(self.random.choice(self.cell_ids))

    def run_all_cells(self):
        for cell_id in self.cell_ids:
            self.run_cell(cell_id)

    def run_solution(self):
        for cell_id in self.cell_ids:
            self.run_cell(cell_id, self.solution_sources[cell_id])

    def restart_kernel(self):
        self.live.restart_kernel()
        self.executed_sources.clear()
        if self.random.random() < 0.7:
            self.run_cell(self.cell_ids[0])

    def edit_cell(self):
        cell_id = self.random.choice(self.random.choice(list(self.answer_cell_ids.values())))
        solution = self.solution_sources[cell_id]
        mistakes = [sources[cell_id] for sources in self.mistaken_sources if sources[cell_id] != solution]
        unquoted = re.sub(r'= "(\w)"', r"= \1", solution)
        errors = [f"{solution} + misspelt", f"{solution} +", f"print(misspelt)\n{solution}"]
        candidates = [solution, self.blank_sources[cell_id], self.random.choice(mistakes or [unquoted])]
        (source,) = self.random.choices([*candidates, self.random.choice(errors)], [6, 1, 3, 1])
        if self.random.random() < 0.9:
            self.run_cell(cell_id, source)
        else:
            self.live.cells[cell_id]["source"] = source

    def run_scratch_cell(self):
        names = ASSIGNMENT_PATTERN.findall(self.solution_sources[self.random.choice(self.cell_ids)]) or ["n"]
        source = self.random.choice(SCRATCH_TEMPLATES).format(self.random.choice(names))
        assert not self.live.run_source(source).success

    def is_attempted(self, question):
        blank_sources = self.blank_sources
        cell_ids = self.answer_cell_ids[question]
        return any(self.executed_sources.get(key, blank_sources[key]) != blank_sources[key] for key in cell_ids)

    def has_expected_value(self, name):
        actual, expected = self.live.shell.user_ns.get(name), self.expected_values[name]
        has_expected_type = isinstance(actual, type(expected)) and np.asarray(actual).dtype.kind in "if"
        return has_expected_type and np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, atol=0)

    def check_any_question(self):
        self.check_question(self.random.choice(list(self.answer_cell_ids)))

    def check_question(self, question):
        text = self.live.check_question(question)
        statuses = parse_statuses(text)
        assert statuses and "No cell sets" not in text
        self.status_counts.update(statuses.values())
        last_index = self.cell_ids.index(self.answer_cell_ids[question][-1])
        has_run_only_solution = all(
            self.executed_sources.get(cell_id) in (None, self.solution_sources[cell_id])
            for cell_id in self.cell_ids[: last_index + 1]
        )
        for name, status in statuses.items():
            if name in self.choice_names:
                assert (status == RECORDED) == isinstance(self.live.shell.user_ns.get(name), str)
            else:
                assert (status == PASSED) == self.has_expected_value(name)
            if self.is_attempted(question):
                assert status != NOT_ATTEMPTED
            if has_run_only_solution and "stopped with" not in text:
                assert status in (PASSED, RECORDED, *PENDING_STATUSES)

    def check_progress(self):
        rows = self.live.get_panel("grader.progress()").rows
        for question, row in zip(self.lesson.questions, rows, strict=True):
            if question.answers and self.is_attempted(question.name):
                assert NOT_ATTEMPTED not in " ".join([row.status_text, *row.lines])


def create_params(course, assignment_id, seeds, *marks):
    return [pytest.param(course, assignment_id, seed, marks=marks, id=f"{assignment_id}-{seed}") for seed in seeds]


@pytest.mark.parametrize(
    ("course", "assignment_id", "seed"),
    [
        *create_params(TINY_COURSE, "line", range(2)),
        *create_params(TINY_COURSE, "line", range(2, 30), pytest.mark.exhaustive),
        *create_params(COURSE, "10-diagnostics", range(10), pytest.mark.exhaustive),
    ],
)
def test_verdict_depends_on_present_value(harness, student_zip, tmp_path, course, assignment_id, seed):
    lesson = course.get_lesson(assignment_id)
    factory, directory = harness.get_notebook_factory(lesson), extract_zip(student_zip(lesson), tmp_path)
    with open_live_notebook(factory.blank, directory, harness.runner, has_cell_ids=seed % 2 == 0) as live:
        student = SimulatedStudent(live, factory, seed)
        try:
            for _ in range(STEP_COUNT):
                student.take_step()
            student.run_solution()
            for question in student.answer_cell_ids:
                student.check_question(question)
        except AssertionError as error:
            error.add_note("\n".join(live.transcript))
            raise
    assert student.status_counts[PASSED] and len(student.status_counts) >= 4, student.status_counts
