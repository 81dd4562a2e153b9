"""Explain to the author an error that occurs only on perturbed data."""

import tempfile
from pathlib import Path

from autograder.course.lesson import AuthorError, Lesson, Problem
from autograder.fileio import write_atomically
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.execution.data_files import DataFiles


def explain_sample_failure(
    error: AuthorError, lesson: Lesson, files: DataFiles, dataset_kind: DatasetKind, sample_count: int
) -> None:
    """Add to `error`, which occurred on the perturbed `files`, what changed in them and what the author can do.

    The perturbed tables are saved in a new temporary directory, which only the author can read.
    """
    directory = Path(tempfile.mkdtemp(prefix="reglab-perturbed-"))
    lines = [
        f"This happens only on perturbed data, not on your own. It is the last of {sample_count} draws of "
        f"{dataset_kind} data, none of which could be used."
    ]
    for dataset in lesson.datasets:
        write_atomically(directory / dataset.name, files[dataset.name], durable=False)
        changed_columns = ", ".join(dataset.find_changed_columns(files[dataset.name])) or "none"
        lines.append(f"{dataset.name}: changed columns: {changed_columns}. See {directory / dataset.name}")
    recipe_paths = " or ".join(str(dataset.plugin_path) for dataset in lesson.datasets)
    lines += [
        "Either make the lesson independent of particular values,",
        f"or choose what changes with perturb(table, rng) in the recipe {recipe_paths} (see data/README.md),",
        "or grade on the data as given with lesson(perturb=False), which lets typed answers pass.",
    ]
    *earlier_problems, last_problem = error.problems
    message = "\n  ".join([last_problem.message, *lines])
    error.set_problems([*earlier_problems, Problem(last_problem.line_number, message)])
