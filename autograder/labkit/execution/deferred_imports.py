"""Import a slow module only when a notebook uses it. A forked worker has them all already, and is not affected."""

import functools
import importlib
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from .randomness import isolate_entropy

# For each module whose import is deferred, the attributes that a smaller module defines, with that module's name.
DEFERRED_MODULES: dict[str, dict[str, str]] = {
    "matplotlib.pyplot": {},
    "statsmodels.api": {"OLS": "statsmodels.regression.linear_model", "add_constant": "statsmodels.tools.tools"},
}

ModuleCallback = Callable[[ModuleType], None]


def is_deferred(module_name: str) -> bool:
    """Return True if a notebook's `import module_name as alias` binds a proxy."""
    return module_name in DEFERRED_MODULES and module_name not in sys.modules


@functools.cache
def get_module_proxy(module_name: str) -> ModuleType:
    """Return a module that forwards each attribute to `module_name`, which it imports when that is first necessary."""

    def import_module(name: str) -> ModuleType:
        if name in sys.modules:
            return importlib.import_module(name)
        with isolate_entropy(f"import {name}"), warnings.catch_warnings(action="ignore"):
            return importlib.import_module(name)

    def get_attribute(name: str) -> object:
        smaller_module_name = DEFERRED_MODULES[module_name].get(name) if is_deferred(module_name) else None
        return getattr(import_module(smaller_module_name or module_name), name)

    proxy = ModuleType(module_name)
    vars(proxy).update(__getattr__=get_attribute, __dir__=lambda: dir(import_module(module_name)))
    return proxy


def call_after_import(stack: ExitStack, module_name: str, callback: ModuleCallback) -> None:
    """Call `callback` with the module `module_name`: now if it has been imported, or else once it is.

    A `callback` that is still pending is dropped when `stack` closes.
    """
    if module := sys.modules.get(module_name):
        callback(module)
        return
    finder = _NotifyingFinder(module_name, callback)
    sys.meta_path.insert(0, finder)
    stack.callback(_remove_finder, finder)


class _NotifyingFinder(MetaPathFinder):
    """Finds only the module `module_name`, and makes its loader call `callback` after executing it."""

    def __init__(self, module_name: str, callback: ModuleCallback) -> None:
        self._module_name = module_name
        self._callback = callback

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == self._module_name else None
        if spec and spec.loader:
            execute_module = spec.loader.exec_module

            def execute_and_notify(module: ModuleType) -> None:
                execute_module(module)
                self._callback(module)

            spec.loader.exec_module = execute_and_notify  # type: ignore[method-assign]
        return spec


def _remove_finder(finder: MetaPathFinder) -> None:
    with suppress(ValueError):  # A notebook may have replaced `sys.meta_path`.
        sys.meta_path.remove(finder)
