"""Measure how the time of `reglab grade` grows with a hard notebook, and with the size of the class."""

import statistics

from tests.benchmarks import baselines, hard_notebooks
from tests.benchmarks.classes import write_class
from tests.benchmarks.throughput import CLASS_SIZE, GRADE_COMMAND, measure_grade
from tests.benchmarks.timing import measure_time_and_memory
from tests.support import COURSE, insert_cells, save_notebook

CELL_COUNTS = (500, 2000)
STATEMENT_COUNTS = (125, 500)
CELL_TIMEOUT = 200  # In seconds. On a slow machine, the bootstrap comes close to the default.
LARGE_CLASS_SIZE = 3000


def print_hard_notebook_timings(directory):
    """Print the time that each hard notebook adds to the start-up, which is the time for a correct notebook."""
    correct_notebook = hard_notebooks.create_correct_notebook()

    def measure_notebook(name, notebook):
        path = save_notebook(notebook, directory / f"{name}.ipynb")
        return measure_grade([path], directory / "results", (*GRADE_COMMAND, "--cell-timeout", str(CELL_TIMEOUT)))

    measure_notebook("first", correct_notebook)  # This also builds the answer key.
    startup_seconds = measure_notebook("correct", insert_cells(correct_notebook, "# Another student"))
    added_seconds = measure_notebook("double-fault", hard_notebooks.create_double_fault_notebook()) - startup_seconds
    lesson = COURSE.get_lesson(hard_notebooks.ASSIGNMENT_ID)
    own_seconds = baselines.measure_bare_cells(lesson, directory / "double-fault.ipynb", directory)
    print(f"start-up: {startup_seconds:.1f} s")
    print(f"two faults: {added_seconds:.1f} s more, which is {added_seconds / own_seconds:.1f} times its own run time")
    for unit, counts, create_notebook in (
        ("cells", CELL_COUNTS, hard_notebooks.create_long_notebook),
        ("statements", STATEMENT_COUNTS, hard_notebooks.create_chained_notebook),
    ):
        for count in counts:
            added_seconds = measure_notebook(f"{unit}-{count}", create_notebook(count)) - startup_seconds
            print(f"{count} {unit}: {added_seconds:.1f} s more", flush=True)
    print()


def print_large_class_timings(lesson, directory):
    """Print the time and the peak memory for a large class, beside the time for an ordinary one."""
    for size in (CLASS_SIZE, LARGE_CLASS_SIZE):
        write_class(lesson, size, directory / f"class-{size}", with_faults=True)
    # A shared machine's speed drifts, so the smaller class is timed both before and after the larger.
    (before_seconds, _), (seconds, peak_bytes), (after_seconds, _) = (
        measure_time_and_memory([*GRADE_COMMAND, directory / f"class-{size}", "--out", directory / f"results-{index}"])
        for index, size in enumerate((CLASS_SIZE, LARGE_CLASS_SIZE, CLASS_SIZE))
    )
    ratio = seconds / statistics.mean([before_seconds, after_seconds])
    print(f"{LARGE_CLASS_SIZE} notebooks: {seconds:.0f} s, {ratio:.1f} times {CLASS_SIZE}; {peak_bytes / 1e6:.0f} MB\n")
