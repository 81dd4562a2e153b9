"""Build the `AutograderSpec` of a lesson: its hidden data, answer key and otter tests."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from autograder.autograde.grader import AutograderSpec
from autograder.build.data_sampling import KeyedDataset, sample_dataset
from autograder.build.key_generation import remove_correct_options
from autograder.build.otter_assign import build_otter_tests
from autograder.build.otter_master import get_starter_cells
from autograder.course.lesson import Lesson
from autograder.labkit.checks.enums import DatasetKind
from autograder.sandbox.runner import SandboxRunner


@dataclass(frozen=True)
class SpecInputs:
    """The parts of an `AutograderSpec` that take seconds to build."""

    hidden: KeyedDataset
    practice: KeyedDataset
    tests: dict[str, str]  # The source of each question's otter test file.


def build_autograder_spec(lesson: Lesson, runner: SandboxRunner, secret: str) -> AutograderSpec:
    """Return the spec that grades `lesson` on the hidden data that `secret` seeds.

    Call it from the main thread, because Otter Assign changes the working directory.
    """
    return create_autograder_spec(lesson, build_spec_inputs(lesson, runner, secret))


def build_spec_inputs(lesson: Lesson, runner: SandboxRunner, secret: str) -> SpecInputs:
    """Run Otter Assign, and sample the practice data and the hidden data for `secret` concurrently."""
    runner.start_workers()
    tests = build_otter_tests(lesson)  # The workers start in the meantime.
    if not lesson.is_perturbed:
        practice = sample_dataset(lesson, runner, DatasetKind.PRACTICE)
        return SpecInputs(practice.reuse_as(DatasetKind.HIDDEN), practice, tests)
    with ThreadPoolExecutor(1) as executor:
        practice_future = executor.submit(sample_dataset, lesson, runner, DatasetKind.PRACTICE)
        hidden = sample_dataset(lesson, runner, DatasetKind.HIDDEN, secret)
    return SpecInputs(hidden, practice_future.result(), tests)


def create_autograder_spec(lesson: Lesson, inputs: SpecInputs) -> AutograderSpec:
    """Combine `inputs` with the starter cells and plot cells of `lesson`, in all its languages."""
    expected_values = inputs.hidden.answer_key.get_expected_values()
    starter_cells = {}
    for language in lesson.languages:  # A submission may be of either edition.
        sources = get_starter_cells(lesson, language, expected_values)
        exam_sources = get_starter_cells(lesson, language, {}, exam_forms=[])
        starter_cells[language] = list(dict.fromkeys([*sources, *exam_sources]))
    plot_cells = tuple(
        source for block in lesson.blocks if block.role == "figure" for source in lesson.get_translations(block.source)
    )
    practice_key = remove_correct_options(inputs.practice.answer_key)
    practice_spec = AutograderSpec(practice_key, inputs.practice.files, inputs.tests, plot_cells)
    hidden_key = replace(inputs.hidden.answer_key, starter_cells=starter_cells)
    return AutograderSpec(hidden_key, inputs.hidden.files, inputs.tests, plot_cells, practice_spec)
