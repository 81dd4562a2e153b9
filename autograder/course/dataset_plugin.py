"""Load the plugin of a dataset: the optional Python file beside its CSV, which data/README.md calls a recipe.

A plugin may define `CREDIT`, `SOURCES`, `WITHHELD`, `assemble(directory)` and `perturb(table, rng)`.
"""

import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from autograder.errors import ReglabError


def load_plugin(path: Path) -> dict[str, Any]:
    """Execute the plugin at `path` and return its global names, or an empty dict if there is no such file."""
    if not path.is_file():
        return {}
    with wrap_plugin_errors(path):
        return runpy.run_path(str(path))  # An import would leave a __pycache__ in the course's data directory.


@contextmanager
def wrap_plugin_errors(path: Path) -> Iterator[None]:
    """Turn any exception into a ReglabError that names `path`: a plugin is the instructor's input, not our code."""
    try:
        yield
    except ReglabError:
        raise
    except Exception as error:
        raise ReglabError(f"{path} raised {type(error).__name__}: {error}") from error
