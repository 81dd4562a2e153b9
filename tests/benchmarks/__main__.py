"""Measure reglab beside stock otter. Run it on an idle machine: `make benchmark`."""

import argparse
import platform
import tempfile
import time
import warnings
from pathlib import Path

from autograder.sandbox.colab_environment import PINS, PREVIOUS_PINS, get_colab_python
from autograder.sandbox.runner import count_cores
from tests.benchmarks import commands, interactive, throughput
from tests.benchmarks.scaling import print_hard_notebook_timings, print_large_class_timings
from tests.support import COURSE

DEFAULT_SECTIONS = ("throughput", "no-fork", "hard", "commands")
EXTRA_SECTIONS = ("large-class", "student")
DEFAULT_LESSON_IDS = ("01", "04", "07", "11", "12")  # Three ordinary lessons, and the two with the slowest faults.
NO_FORK_LESSON_IDS = ("04", "11")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", metavar="ID")
    parser.add_argument("--only", choices=[*DEFAULT_SECTIONS, *EXTRA_SECTIONS], action="append")
    options = parser.parse_args()
    sections, lessons = options.only or DEFAULT_SECTIONS, COURSE.get_lessons(options.lessons or DEFAULT_LESSON_IDS)
    warnings.simplefilter("ignore")
    for pins_path in (PINS, PREVIOUS_PINS):
        get_colab_python(pins_path=pins_path)  # Each is installed once, and that is not timed.
    print(f"{count_cores()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        if "throughput" in sections:
            throughput.print_throughput(lessons, directory)
        if "no-fork" in sections:
            throughput.print_no_fork_throughput(COURSE.get_lessons(options.lessons or NO_FORK_LESSON_IDS), directory)
        if "hard" in sections:
            print_hard_notebook_timings(directory / "hard")
        if "commands" in sections:
            small_results, large_results = (
                throughput.grade_class(lessons[0], directory, size, with_faults=True).results_directory
                for size in (throughput.SMALL_CLASS_SIZE, throughput.CLASS_SIZE)
            )
            commands.print_command_timings(directory / "commands", small_results, large_results)
        if "large-class" in sections:
            print_large_class_timings(lessons[0], directory / "large")
        if "student" in sections:
            ratio = interactive.measure_first_check(lessons[0], directory)
            print(f"the set-up cell and first check over the lesson's imports: {ratio:.2f}\n")
    print(f"The benchmark took {(time.perf_counter() - start) / 60:.1f} minutes.")


if __name__ == "__main__":
    main()
