"""The workers of systems that have no fork server."""

import sys
from pathlib import Path

import psutil
import pytest

from autograder.labkit.execution.limits import MAX_ADDED_MEMORY_BYTES
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.sandbox.spawned_worker import find_modules_to_preload
from autograder.sandbox.worker_pool import SandboxConfig, WorkerPool

IMPORT_CELL = "%matplotlib inline\nimport sys\nimport matplotlib.pyplot as plt\nimport statsmodels.api as sm"
SLOW_MODULES = ("matplotlib", "statsmodels.api", "sklearn", "autograder.labkit.diagnosis")


def create_pool():
    return WorkerPool(Path(sys.executable), SandboxConfig(False, 1, 30, MAX_ADDED_MEMORY_BYTES, [], None, "win32"))


def test_module_is_imported_when_it_is_used_and_behaves_as_in_a_forked_worker(harness):
    cells = [
        IMPORT_CELL,
        "slope = sm.OLS([1, 3, 5], sm.add_constant([0, 1, 2])).fit().params[1]",
        "loaded = [name for name in open('modules.txt').read().split() if name in sys.modules]",
        "sm.ols",
        "pyplot = plt\npyplot_names = dir(plt)\ngetattr(plt, 'figure')()\ngetattr(plt, 'show')()",
        "figure_count = len(getattr(plt, 'get_fignums')()) + ('show' not in pyplot_names)",
    ]
    request = ExecutionRequest(
        cells, {"modules.txt": " ".join(SLOW_MODULES)}, {"q1": ["slope", "loaded", "figure_count"]}
    )
    pool = create_pool()
    try:
        result = pool.run_request(request)
    finally:
        pool.stop_workers()
        pool.delete_directories()
    forked_result = harness.runner.submit_request(request).result()
    assert result.answers["loaded"].items == ()
    assert result.answers["slope"].items == pytest.approx((2,))
    assert result.answers["figure_count"].items == (0,)
    assert [event.cell_number for event in result.events] == [4]
    assert result.events == forked_result.events


@pytest.mark.parametrize(
    ("cell", "module_name"),
    [
        ("plt.scatter(x, y)", "matplotlib.pyplot"),
        ("table.plot.bar()", "matplotlib.pyplot"),
        ("import matplotlib as mpl\nmpl.patches", "matplotlib.pyplot"),
        ("import statsmodels\nstatsmodels.stats.anova", "statsmodels.api"),
        ("from statsmodels import stats", "statsmodels.api"),
        ("from sklearn.metrics import r2_score", "sklearn.linear_model"),
    ],
)
def test_mentioned_module_is_preloaded(cell, module_name):
    assert module_name not in find_modules_to_preload(ExecutionRequest([IMPORT_CELL], {}, {}))
    assert module_name in find_modules_to_preload(ExecutionRequest([IMPORT_CELL, cell], {}, {}))


def test_worker_is_started_before_its_request_and_stopped_with_the_pool():
    other_children = set(psutil.Process().children())
    pool = create_pool()
    try:
        pool.start_workers()
        (idle_worker,) = set(psutil.Process().children()) - other_children
        result = pool.run_request(ExecutionRequest(["import os\npid = os.getpid()"], {}, {"q1": ["pid"]}))
        (next_worker,) = set(psutil.Process().children()) - other_children
    finally:
        pool.stop_workers()
        pool.delete_directories()
    assert result.answers["pid"].items == (idle_worker.pid,)
    assert not next_worker.is_running()
