"""Time each command other than `grade`, each page of the web app and the live check, on a small and a large input."""

import shutil

from tests.benchmarks import interactive
from tests.benchmarks.timing import BIN_DIRECTORY, measure_commands
from tests.downloads import write_rows
from tests.importing.notebooks import create_code, create_nbgrader_cell, create_question, create_text, write_notebook
from tests.support import COURSE
from tests.workspace import read_csv_rows

QUESTION_COUNTS = 5, 200
EXECUTED_CELL_COUNTS = 30, 1000
SMALL_SELECTION = ["05:q2,q5"]
PART_COUNT = 3


def print_command_timings(directory, small_results_directory, large_results_directory):
    """Print a Markdown table of the seconds for a small and a large input, and their ratio.

    The two results directories are not modified. `directory` is for temporary files.
    """
    results_directories = small_results_directory, large_results_directory
    student_counts = [len(read_csv_rows(results / "grades.csv")) for results in results_directories]
    question_count = sum(len(lesson.questions) for lesson in COURSE.get_lessons())
    benchmarks = [
        (measure_import, QUESTION_COUNTS, "{} and {} questions".format(*QUESTION_COUNTS)),
        (measure_compose, (SMALL_SELECTION, COURSE.ids), f"2 and {question_count} questions"),
        (measure_results_commands, results_directories, "{} and {} students".format(*student_counts)),
        (
            interactive.measure_live_check,
            EXECUTED_CELL_COUNTS,
            "{} and {} cells run".format(*EXECUTED_CELL_COUNTS),
        ),
    ]
    print("| operation | inputs | small | large | ratio |\n|---|---|--:|--:|--:|")
    for measure, (small_input, large_input), description in benchmarks:
        small_seconds = measure(small_input, directory / f"{measure.__name__}-small")
        large_seconds = measure(large_input, directory / f"{measure.__name__}-large")
        for label, small in small_seconds.items():
            large = large_seconds[label]
            print(f"| {label} | {description} | {small:.3f} s | {large:.3f} s | {large / small:.1f} |", flush=True)
    print()


def measure_reglab(working_directory, *arguments):
    """Return the seconds of `reglab` with `arguments`, in `working_directory`, which is created if necessary."""
    working_directory.mkdir(parents=True, exist_ok=True)
    return measure_commands([[BIN_DIRECTORY / "reglab", *arguments]], working_directory)


def measure_import(question_count, directory):
    """Return the seconds for importing a notebook of each format with `question_count` questions, by label."""
    seconds = {}
    for format_name, create_cells in (("Otter", create_otter_question), ("nbgrader", create_nbgrader_question)):
        cells = [create_code("import math\n\nvalue_0 = 1")]
        for number in range(1, question_count + 1):
            cells += create_cells(number)
        notebook_path = write_notebook(directory / format_name, cells)
        seconds[f"`import`, {format_name}"] = measure_reglab(
            directory / format_name, "import", notebook_path, "--id", "homework"
        )
    return seconds


def format_solution(number, marker_prefix):
    """Return a function between solution markers, and a call that depends on the question before `number`."""
    return (
        f"def scale_{number}(value):\n"
        f"    {marker_prefix} BEGIN SOLUTION\n"
        f"    return math.sqrt(value) + {number}\n"
        f"    {marker_prefix} END SOLUTION\n\n"
        f"value_{number} = scale_{number}(value_{number - 1})"
    )


def create_otter_question(number):
    tests = [f"assert value_{number} > {number}", f"# HIDDEN\nassert scale_{number}(4) == {number + 2}"]
    prompt = f"**Question {number}.** Write `scale_{number}`."
    return create_question(f"q{number}", "points: 2", prompt, [format_solution(number, "#")], tests)


def create_nbgrader_question(number):
    test = f"assert value_{number} > {number}\n### BEGIN HIDDEN TESTS\nassert scale_{number}(0)\n### END HIDDEN TESTS"
    return [
        create_text(f"**Question {number}.** Write `scale_{number}`."),
        create_nbgrader_cell(format_solution(number, "###"), "solution", grade_id=f"answer_{number}"),
        create_nbgrader_cell(test, "grade locked", grade_id=f"test_{number}", points=2),
    ]


def measure_compose(selectors, directory):
    """Return the seconds for composing the bundled questions that `selectors` name, by label."""
    return {"`compose`": measure_reglab(directory, "compose", "review", *selectors, "--title", "Review")}


def measure_results_commands(original_directory, directory):
    """Return the seconds for each command and page on a copy of the results in `original_directory`, by label."""
    results_directory = shutil.copytree(original_directory, directory / "results")
    seconds = {"`report`, no change": measure_reglab(directory, "report", results_directory)}
    seconds |= {f"`mark`: {label}": value for label, value in interactive.measure_web_app(results_directory).items()}

    results_directory = shutil.copytree(original_directory, directory / "split-results")
    parts_directory = directory / "parts"
    seconds[f"`split` in {PART_COUNT}"] = measure_reglab(
        directory, "split", results_directory, "--parts", str(PART_COUNT), "--out", parts_directory
    )
    marks_path = parts_directory / "part-1/marks.csv"
    rows = [row | {"points": "1"} for row in read_csv_rows(marks_path)]
    write_rows(marks_path, [list(rows[0]), *(list(row.values()) for row in rows)])
    seconds["`report`, merging a part"] = measure_reglab(
        directory, "report", results_directory, "--marks", marks_path.parent
    )
    return seconds
