"""The baselines for throughput: stock otter, and a notebook's cells alone."""

import contextlib
import io
import json
import time
from types import SimpleNamespace

from autograder.build.notebook_json import get_cell_sources
from autograder.sandbox.runner import count_cores
from tests.benchmarks.timing import BIN_DIRECTORY, measure_commands


def measure_otter_run(notebook_paths, autograder_zip, working_directory):
    """Return stock otter's seconds per notebook, with one `otter run` on each core."""
    commands = [[BIN_DIRECTORY / "otter", "run", "--autograder", autograder_zip, path] for path in notebook_paths]
    return measure_commands(commands, working_directory, process_count=count_cores()) / len(notebook_paths)


def measure_bare_cells(lesson, notebook_path, working_directory):
    """Return the seconds that the notebook's cells take in this interpreter, once its libraries are imported.

    The set-up cell and the lesson's figure cells are skipped, as reglab skips them.
    """
    from threadpoolctl import threadpool_limits

    import autograder.sandbox.preload  # noqa: F401
    from autograder.labkit.checks.values import filled

    for name, text in lesson.load_shipped_data().files.items():
        (working_directory / name).write_text(text, encoding="utf-8")
    figure_sources = [block.source for block in lesson.blocks if block.role == "figure"]
    namespace = {"grader": SimpleNamespace(filled=filled, check=str, progress=str, export=str)}
    with contextlib.chdir(working_directory), contextlib.redirect_stdout(io.StringIO()), threadpool_limits(1):
        start = time.perf_counter()
        for source in get_cell_sources(json.loads(notebook_path.read_bytes())):
            if "labkit" not in source and source not in figure_sources:
                exec(source, namespace)
        return time.perf_counter() - start
