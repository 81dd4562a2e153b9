"""Import scipy's packages without rewriting their docstrings, which would take a third of the time."""

import importlib
import inspect
from contextlib import ExitStack

from .patching import Shim, apply_shims


def import_scipy_modules(*module_names: str) -> None:
    """Import `module_names` as if their functions had no docstrings, which scipy supports for `python -OO`."""
    with ExitStack() as stack:
        apply_shims(stack, [Shim(inspect, "getdoc", lambda documented_object: "")])
        for module_name in module_names:
            importlib.import_module(module_name)
