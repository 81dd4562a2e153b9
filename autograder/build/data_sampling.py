"""Sample perturbed data on which a lesson still works, and load the secret that seeds the hidden data."""

import os
import secrets
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from autograder.build.key_generation import build_answer_key
from autograder.build.sample_failures import explain_sample_failure
from autograder.build.solution_execution import submit_solution, wait_for_values
from autograder.build.solver_tolerances import choose_solver_tolerances
from autograder.course.datasets import LessonData
from autograder.course.lesson import AuthorError, Lesson, UnsuitableDataError
from autograder.errors import ReglabError
from autograder.fileio import write_atomically
from autograder.labkit.checks.answer_key import AnswerKey
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.execution.data_files import DataFiles
from autograder.sandbox.runner import SandboxRunner

MAX_SAMPLE_COUNT = 40
# After this many samples, every other one keeps its rows, for a lesson that declares the size of a group as fixed.
RESAMPLED_SAMPLE_COUNT = 6
MAX_FAILURE_COUNT = 8  # Of samples on which the solution raises an error, times out or leaves an answer unset.


class KeyedDataset(NamedTuple):
    """A lesson's data `files`, and the `answer_key` that the solution gives on them."""

    files: DataFiles
    answer_key: AnswerKey

    def reuse_as(self, dataset_kind: DatasetKind) -> "KeyedDataset":
        """Return these data, of a lesson that is not perturbed, as its dataset of `dataset_kind`."""
        return KeyedDataset(self.files, replace(self.answer_key, dataset_kind=dataset_kind))


def sample_dataset(lesson: Lesson, runner: SandboxRunner, dataset_kind: DatasetKind, secret: str = "") -> KeyedDataset:
    """Return the first suitable sample of the sequence that `dataset_kind` and `secret` seed.

    A sample is suitable if the conclusions hold on it, every answer that is not fixed differs from its public value,
    and the known mistakes can be distinguished. Raises AuthorError if no sample is suitable.
    For a lesson that is not perturbed, it is the shipped data.
    """
    if not lesson.is_perturbed:
        data = lesson.load_shipped_data()
        return KeyedDataset(data.files, build_answer_key(lesson, data, runner)).reuse_as(dataset_kind)
    public_execution = submit_solution(lesson, lesson.load_shipped_data().files, runner)
    solver_tolerances = choose_solver_tolerances(lesson, runner)
    failure_count = 0
    for sample_index in range(MAX_SAMPLE_COUNT):
        data = _draw_sample(lesson, dataset_kind, sample_index, secret)
        try:
            answer_key = build_answer_key(lesson, data, runner, dataset_kind, public_execution, solver_tolerances)
            return KeyedDataset(data.files, answer_key)
        except AuthorError as error:
            last_error = error
        if sample_index == 0 and not isinstance(last_error, UnsuitableDataError):
            wait_for_values(lesson, public_execution)  # If this fails too, no other sample will do.
        failure_count += not isinstance(last_error, UnsuitableDataError)
        if failure_count == MAX_FAILURE_COUNT:
            break
    build_answer_key(lesson, lesson.load_shipped_data(), runner)  # It raises an error that is not the samples' fault.
    explain_sample_failure(last_error, lesson, data.files, dataset_kind, sample_index + 1)
    raise last_error


def _draw_sample(lesson: Lesson, dataset_kind: DatasetKind, sample_index: int, secret: str) -> LessonData:
    # The id is in the seed so that one assignment's feedback reveals nothing about the next one's data.
    # Any change to this text changes the hidden data of assignments that are already released.
    seed = f"{dataset_kind}\n{lesson.id}\n{sample_index}\n{secret}".encode(errors="surrogateescape")
    allows_resampling = sample_index < RESAMPLED_SAMPLE_COUNT or sample_index % 2 == 1
    return lesson.combine_data(
        dataset.sample_perturbed_table(seed + dataset.name.encode(), allows_resampling=allows_resampling)
        for dataset in lesson.datasets
    )


def load_secret(secret_path: Path) -> str:
    """Return REGLAB_SECRET if it is set, or else the secret in `secret_path`, which is generated on first use."""
    if secret := os.environ.get("REGLAB_SECRET"):
        return secret
    if not secret_path.exists():
        write_atomically(secret_path, secrets.token_hex(16) + "\n", mode=0o600)
    secret = secret_path.read_text(encoding="utf-8").strip()
    if not secret:  # Anyone could reproduce the hidden data of an empty secret.
        raise ReglabError(f"{secret_path} is empty. Restore it from a backup, or remove it to have a new secret made.")
    return secret
