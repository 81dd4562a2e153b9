"""Write the classes to benchmark: distinct notebooks, each with the saved figures of a real one."""

import random

from autograder.demo.notebooks import NotebookFactory
from tests.labkit.diagnosis.measure import SETS_DIRECTORY, SINGLE_FAULT_KINDS, load_variants
from tests.support import insert_cells, save_notebook

ESSAY_WORD_COUNT = 90


def write_class(lesson, student_count, directory, *, with_faults):
    """Write `student_count` notebooks to `directory`, and return their paths.

    If `with_faults`, every third has one fault from the held-out set, on which the patch search was not tuned.
    """
    factory, rng = NotebookFactory(lesson, "en"), random.Random(0)
    faulty_notebooks = []
    if with_faults:
        held_out_variants = load_variants(next(SETS_DIRECTORY.glob(f"held-out-*/{lesson.id}.json")), factory.blank)
        faulty_notebooks = [variant.notebook for variant in held_out_variants if variant.kind in SINGLE_FAULT_KINDS]
    model_answers = [
        question.free_response.model_answer["en"] for question in lesson.questions if question.free_response
    ]
    vocabulary = " ".join(model_answers).split()
    paths = []
    for number in range(student_count):
        essay_seed = number - 1 if number % 50 == 49 else number  # Every fiftieth copies the previous essay.
        essay = " ".join(random.Random(essay_seed).choices(vocabulary, k=ESSAY_WORD_COUNT))
        notebook = factory.fill_notebook(free_response=essay)
        if faulty_notebooks and number % 3 == 2:
            notebook = replace_answer_cells(notebook, faulty_notebooks[number // 3 % len(faulty_notebooks)])
        notebook = insert_cells(notebook, f"# Simulated student {number}\nmax({number}, {rng.randint(2, 99)})")
        paths.append(save_notebook(notebook, directory / f"student-{number:04}.ipynb"))
    return paths


def replace_answer_cells(notebook, source_notebook):
    """Return a copy of `notebook` whose answer code cells are those of `source_notebook`."""
    cells_by_id = {cell["id"]: cell for cell in source_notebook["cells"]}
    cells = [cells_by_id[cell["id"]] if is_answer_cell(cell) else cell for cell in notebook["cells"]]
    return notebook | {"cells": cells}


def is_answer_cell(cell):
    return cell["cell_type"] == "code" and "otter_answer_cell" in cell["metadata"].get("tags", [])
