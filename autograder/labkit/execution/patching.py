"""Replace attributes of libraries in a way that can be undone.

`unittest.mock.patch` would do, but its overhead is paid by every worker.
"""

import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from types import ModuleType


@dataclass(frozen=True)
class Shim:
    """A `replacement` for the existing attribute `name` of `owner`, which is a module or a class."""

    owner: object
    name: str
    replacement: object


def apply_shims(stack: ExitStack, shims: Iterable[Shim]) -> None:
    """Apply `shims` in order. Closing `stack` restores the original attributes."""
    for shim in shims:
        if shim.name in vars(shim.owner):
            stack.callback(setattr, shim.owner, shim.name, vars(shim.owner)[shim.name])
        else:  # The class inherits the attribute.
            stack.callback(delattr, shim.owner, shim.name)
        if "<locals>" in getattr(shim.replacement, "__qualname__", ""):
            shim.replacement.__qualname__ = shim.name  # type: ignore[attr-defined]  # A call's TypeError shows it.
        setattr(shim.owner, shim.name, shim.replacement)


def install_fake_module(stack: ExitStack, name: str, attributes: Mapping[str, object]) -> ModuleType:
    """Make `import name` yield a new package with `attributes` until `stack` closes, and return that package."""
    module = ModuleType(name)
    vars(module).update(attributes, __spec__=ModuleSpec(name, None), __path__=[])
    if name in sys.modules:
        stack.callback(sys.modules.update, {name: sys.modules[name]})
    else:
        stack.callback(sys.modules.pop, name, None)
    sys.modules[name] = module
    return module


def do_nothing(*args: object, **kwargs: object) -> None:
    """Accept any arguments, as a replacement for a function that must have no effect."""
