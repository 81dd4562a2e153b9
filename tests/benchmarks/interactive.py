"""Latencies that a person waits for: a student's checks, and the web app's requests."""

import shutil
import statistics
import subprocess
import sys
import time
from itertools import cycle, islice

from autograder.build.artifacts import copy_modules
from autograder.build.notebook_json import get_cell_sources
from autograder.build.student_package import STUDENT_FILES_DIRECTORY
from autograder.demo.notebooks import NotebookFactory
from tests.benchmarks.classes import is_answer_cell
from tests.benchmarks.timing import BIN_DIRECTORY, measure_call
from tests.labkit.client.student_environment import start_kernel
from tests.support import COURSE, ROOT, save_notebook
from tests.web.server import create_grade_edit, send_request, serve_in_subprocess
from tests.workspace import read_csv_rows

EDIT_SAMPLE_SIZE = 25
WORKER_START_SECONDS = 3  # A student needs longer than this to edit a cell, while the diagnosis worker starts.
CORRECT_CODE, FAULTY_CODE = "np.sum((closes - opens) ** 2)", "np.mean((closes - opens) ** 2)"  # In Q8 of lesson 01.


def measure_first_check(lesson, directory):
    """Return the time of the set-up cell plus the first check, divided by that of the lesson's imports alone.

    Each is measured in a new Jupyter kernel, in a student's environment that is installed in `directory`.
    """
    uv, environment = BIN_DIRECTORY / "uv", directory / "venv"
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, environment], check=True)
    install_command = [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", environment]
    subprocess.run([*install_command, "--requirement", STUDENT_FILES_DIRECTORY / "requirements.txt"], check=True)
    assignment_directory = shutil.copytree(ROOT / "assignments" / lesson.id, directory / "assignment")
    copy_modules(assignment_directory)
    sources = list(filter(None, get_cell_sources(NotebookFactory(lesson, "en").fill_notebook())))
    import_source = sources[1]  # The set-up cell is the first.
    sources_through_check = sources[: sources.index('grader.check("q1")') + 1]
    ratios = []
    for _ in range(3):
        with start_kernel(assignment_directory, environment / "bin/python") as kernel:
            import_seconds = measure_call(kernel.run_cell, import_source)
        with start_kernel(assignment_directory, environment / "bin/python") as kernel:
            cell_seconds = [measure_call(kernel.run_cell, source) for source in sources_through_check]
        ratios.append((cell_seconds[0] + cell_seconds[-1]) / import_seconds)
    return statistics.median(ratios)


def measure_live_check(cell_count, directory):
    """Return the seconds for `grader.check` and `grader.progress` after `cell_count` cells of lesson 01, by label.

    The history is the solution, followed by edited reruns of its answer cells.
    """
    lesson = COURSE.get_lesson("01")
    shutil.copytree(ROOT / "assignments" / lesson.id, directory)
    copy_modules(directory)
    notebook = NotebookFactory(lesson, "en").fill_notebook()
    save_notebook(notebook, directory / f"{lesson.id}.ipynb")
    all_sources = list(filter(None, get_cell_sources(notebook)))
    sources = all_sources[: all_sources.index('grader.check("q8")') + 1]
    answer_sources = [cell["source"] for cell in notebook["cells"] if is_answer_cell(cell)]
    rerun_sources = islice(cycle(answer_sources), cell_count - len(sources))
    history = [*sources, *(f"{source}\n# Attempt {number}" for number, source in enumerate(rerun_sources))]
    with start_kernel(directory) as kernel:

        def measure_cell(source, expected_text):
            start = time.perf_counter()
            output = kernel.run_cell(source)
            seconds = time.perf_counter() - start
            assert expected_text in output.text, output.text
            return seconds

        for source in history:
            kernel.run_cell(source)
        time.sleep(WORKER_START_SECONDS)
        seconds = {
            "`grader.check`, correct": measure_cell('grader.check("q8")', "passed"),
            "`grader.progress`": measure_cell("grader.progress()", "passed"),
        }
        kernel.run_cell(answer_sources[-1].replace(CORRECT_CODE, FAULTY_CODE))
        return seconds | {"`grader.check`, wrong": measure_cell('grader.check("q8")', "np.mean")}


def measure_web_app(results_directory):
    """Return the seconds for each page of `reglab mark`, and the median for storing one entry, by label."""
    rows = [row for row in read_csv_rows(results_directory / "marks.csv") if row["answer"]][:EDIT_SAMPLE_SIZE]
    with serve_in_subprocess(results_directory) as server:

        def get_page(path):
            assert send_request(f"{server.url}{path}")[0] == 200

        def post_edit(row):
            assert send_request(f"{server.url}edit-grade", create_grade_edit(row, points="1"))[0] == 200

        query = f"?response_id={rows[0]['answer']}"
        paths = {
            "answers": "",
            "students": "students",
            "a student": f"student{query}",
            "feedback preview": f"feedback{query}",
            "figures": f"figures{query}&question={rows[0]['question']}",
        }
        seconds = {label: measure_call(get_page, path) for label, path in paths.items()}
        seconds["a mark"] = statistics.median(measure_call(post_edit, row) for row in rows)
        return seconds | {"finish": measure_call(get_page, "finish"), "class report": measure_call(get_page, "report")}
