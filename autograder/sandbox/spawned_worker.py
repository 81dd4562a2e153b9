"""A worker that starts as a new interpreter, for systems that have no fork server.

Importing takes most of its time, so it imports only the libraries that its request mentions.
"""

import gc
import importlib
import re
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path

from autograder.labkit.execution.limits import limit_files
from autograder.labkit.execution.protocol import AnyRequest, ExecutionRequest, WorkerSlot, parse_request
from autograder.labkit.execution.scipy_import import import_scipy_modules
from autograder.labkit.validation import VerbatimText, parse_json

# A module is imported before the first cell if the code matches its pattern, so that no cell is charged the time.
# Importing a package by its own name also loads its deferred module, on whose submodules the code may then rely.
PRELOAD_PATTERNS = {
    "matplotlib.pyplot": r"\bplt\.|plot[.(]|\.hist\(|seaborn|\bmatplotlib\b(?!\.pyplot as plt| inline)",
    "sklearn.linear_model": r"sklearn",
    "statsmodels.api": r"import statsmodels\b(?!(\.formula)?\.api as)|from statsmodels import",
    "statsmodels.regression.linear_model": r"statsmodels",
}
SCIPY_PATTERN = re.compile(r"scipy|seaborn|sklearn|statsmodels")  # Each of these imports `scipy.stats`.


@dataclass(frozen=True)
class SpawnedWorkerSettings:
    """The command-line argument of this module, which identifies the worker's slot."""

    root: VerbatimText
    slot_index: int


def main() -> None:
    """Import what every request needs, wait until `Spawner` writes to stdin, and serve the request in the slot."""
    settings = parse_json(SpawnedWorkerSettings, sys.argv.pop())
    slot = WorkerSlot(Path(settings.root), settings.slot_index)
    gc.disable()  # Importing creates little garbage, and searching for it takes a fifth of the time.
    warnings.simplefilter("ignore")

    from autograder.labkit.execution.shell import create_shell
    from autograder.labkit.execution.worker import RequestHandler, execute_notebook, serve_request

    shell = create_shell()
    if not sys.stdin.buffer.read():  # The grader has exited.
        return
    request = parse_request(slot.request_path.read_bytes())
    is_diagnosis = not isinstance(request, ExecutionRequest)
    if is_diagnosis or any(map(SCIPY_PATTERN.search, request.cells)):
        import_scipy_modules("scipy.stats")
    for module_name in find_modules_to_preload(request):
        importlib.import_module(module_name)
    handle_request: RequestHandler = execute_notebook  # type: ignore[assignment]  # It accepts this `request`.
    if is_diagnosis:
        from autograder.labkit.diagnosis.worker import handle_request
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    serve_request(slot, shell, handle_request, limit_files)


def find_modules_to_preload(request: AnyRequest) -> list[str]:
    """Return the modules of `PRELOAD_PATTERNS` that the cells and probes of `request` mention."""
    code = "\n".join([*request.cells, *map(repr, request.probes.values())])
    return [module_name for module_name, pattern in PRELOAD_PATTERNS.items() if re.search(pattern, code)]
