"""Compare `reglab grade` with stock `otter run`, with the fork server and without it."""

import statistics
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from autograder.pipeline.runners import create_course_runner
from autograder.release.zips import write_release
from autograder.sandbox.runner import count_cores
from tests.benchmarks import baselines
from tests.benchmarks.classes import write_class
from tests.benchmarks.timing import BIN_DIRECTORY, measure_commands
from tests.support import COURSE, ROOT
from tests.workspace import read_csv_rows

SMALL_CLASS_SIZE, CLASS_SIZE = 30, 300
NO_FORK_NOTEBOOK_COUNT = 10
GRADE_COMMAND = (BIN_DIRECTORY / "reglab", "grade")
# As on Windows, each worker is a new interpreter. macOS also starts each under `sandbox-exec`.
NO_FORK_PROGRAM = "import os; del os.fork; from autograder.cli import main; main()"
NO_FORK_GRADE_COMMAND = (Path(sys.executable), "-c", NO_FORK_PROGRAM, "grade", "--no-sandbox")


class GradedClass(NamedTuple):
    seconds: float
    results_directory: Path


def measure_grade(input_paths, results_directory, command=GRADE_COMMAND):
    """Return the seconds of `reglab grade`, and assert that it graded every notebook."""
    seconds = measure_commands([[*command, *input_paths, "--out", results_directory]], ROOT)
    assert {row["status"] for row in read_csv_rows(results_directory / "grades.csv")} == {"graded"}
    return seconds


def grade_class(lesson, directory, size, *, with_faults):
    """Write a class of `size` below `directory` and grade it, unless that has been done already."""
    return _grade_class(lesson.id, directory / lesson.id / f"class-{size}-{with_faults}", size, with_faults)


@cache
def _grade_class(assignment_id, directory, size, with_faults):
    write_class(COURSE.get_lesson(assignment_id), size, directory / "submissions", with_faults=with_faults)
    return GradedClass(measure_grade([directory / "submissions"], directory / "results"), directory / "results")


def measure_otter(lesson, directory):
    """Return stock otter's seconds per correct notebook, with one notebook on each core.

    A machine's speed drifts, so call it directly beside each measurement that it is compared with.
    """
    directory = directory / lesson.id / "otter"
    if not directory.exists():
        with create_course_runner() as runner:
            write_release(lesson, runner, directory, data="stand-in", language=None, secret="benchmark")
    notebook_paths = write_class(lesson, count_cores(), directory / "submissions", with_faults=False)
    return baselines.measure_otter_run(notebook_paths, directory / "autograder.zip", directory)


def print_throughput(lessons, directory):
    """Print a Markdown table of the time for a class of each of `lessons`, and of its ratio to otter's."""
    print(f"| lesson | {CLASS_SIZE} correct | × `otter run` | a third with a fault | × `otter run` |")
    print("|---|--:|--:|--:|--:|")
    speedups = []
    for lesson in lessons:
        correct_seconds = grade_class(lesson, directory, CLASS_SIZE, with_faults=False).seconds
        otter_seconds = CLASS_SIZE * measure_otter(lesson, directory)
        faulty_seconds = grade_class(lesson, directory, CLASS_SIZE, with_faults=True).seconds
        correct_speedup, faulty_speedup = otter_seconds / correct_seconds, otter_seconds / faulty_seconds
        speedups.append((correct_speedup, faulty_speedup))
        print(
            f"| {lesson.id} | {correct_seconds:.1f} s | {correct_speedup:.0f} "
            f"| {faulty_seconds:.1f} s | {faulty_speedup:.0f} |",
            flush=True,
        )
    print("| median | | {:.0f} | | {:.0f} |\n".format(*map(statistics.median, zip(*speedups, strict=True))))


def print_no_fork_throughput(lessons, directory):
    """Print a Markdown table of the time that one more notebook adds where workers are not forked."""
    print("| lesson | first notebook | one more, correct | × `otter run` | one more, with a fault | × `otter run` |")
    print("|---|--:|--:|--:|--:|--:|")
    for lesson in lessons:
        first_seconds, correct_seconds, faulty_seconds = measure_without_fork(lesson, directory / lesson.id / "no-fork")
        otter_seconds = measure_otter(lesson, directory)
        print(
            f"| {lesson.id} | {first_seconds:.1f} s | {correct_seconds:.2f} s | {otter_seconds / correct_seconds:.1f} "
            f"| {faulty_seconds:.2f} s | {otter_seconds / faulty_seconds:.1f} |",
            flush=True,
        )
    print()


def measure_without_fork(lesson, directory):
    """Return the seconds for a first notebook, and for each further correct and each further faulty one.

    Each later command also grades one correct notebook on each core. The time of that alone is subtracted.
    """
    paths = write_class(lesson, 6 * NO_FORK_NOTEBOOK_COUNT + 6 * count_cores(), directory / "class", with_faults=True)
    faulty_paths = paths[5::6][:NO_FORK_NOTEBOOK_COUNT]  # Every other fault, so that each kind is among them.
    correct_paths = iter(path for index, path in enumerate(paths) if index % 3 != 2)

    def take_correct_paths(count):
        return [next(correct_paths) for _ in range(count)]

    def measure_paths(input_paths):
        return measure_grade(input_paths, directory / "results", NO_FORK_GRADE_COMMAND)

    first_seconds = measure_paths(take_correct_paths(1))
    base_seconds = measure_paths(take_correct_paths(count_cores()))
    correct_seconds, faulty_seconds = (
        (measure_paths([*further_paths, *take_correct_paths(count_cores())]) - base_seconds) / NO_FORK_NOTEBOOK_COUNT
        for further_paths in (take_correct_paths(NO_FORK_NOTEBOOK_COUNT), faulty_paths)
    )
    return first_seconds, correct_seconds, faulty_seconds
