"""Observe the operations whose result depends on the libraries' versions only for some arguments.

`autograde.version_dependence` decides from a notebook's source for all other operations.
"""

import functools
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any

import pandas as pd

from .executor import CELL_FILENAME_PATTERN
from .patching import Shim, apply_shims

IN_PLACE_OPERATORS = tuple(
    f"__i{name}__" for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
)
INDEXER_TYPES = tuple(type(getattr(pd.Series(), name)) for name in ("loc", "iloc", "at", "iat"))
# numpy's functions call these with `axis=None`, for which pandas 2 reduces each column, and pandas 3 the whole table.
REDUCTIONS = ("sum", "prod", "std", "var")

Function = Callable[..., Any]


class VersionMonitor:
    """Sets `has_dependent_operation` once a notebook does something that older libraries may do differently."""

    def __init__(self) -> None:
        self.has_dependent_operation = False

    def install_hooks(self, stack: ExitStack, cells: Iterable[str]) -> None:
        """Observe the execution of `cells` until `stack` closes."""
        # Before pandas 3, a write could also change the table from which its target was selected.
        writes: list[tuple[type, str]] = [(owner, "__setitem__") for owner in (pd.Series, *INDEXER_TYPES)]
        writes += [(owner, name) for owner in (pd.Series, pd.DataFrame) for name in IN_PLACE_OPERATORS]
        shims = [Shim(owner, name, self._wrap_write(getattr(owner, name))) for owner, name in writes]
        shims.append(Shim(pd.DataFrame, "__setitem__", self._wrap_table_write(pd.DataFrame.__setitem__)))
        shims += [Shim(pd.DataFrame, name, self._wrap_reduction(getattr(pd.DataFrame, name))) for name in REDUCTIONS]
        if any("LinearRegression" in cell for cell in cells):  # It is slow to import.
            from sklearn.linear_model import LinearRegression

            shims.append(Shim(LinearRegression, "fit", self._wrap_linear_fit(LinearRegression.fit)))
        apply_shims(stack, shims)

    def _wrap_write(self, write: Function) -> Function:
        def observe_write(*args: Any) -> Any:
            self.has_dependent_operation |= _is_called_from_cell()
            return write(*args)

        return observe_write

    def _wrap_table_write(self, write: Function) -> Function:
        def observe_write(table: pd.DataFrame, key: object, value: object) -> None:
            replaces_column = isinstance(key, str)
            self.has_dependent_operation |= not replaces_column and _is_called_from_cell()
            write(table, key, value)

        return observe_write

    def _wrap_reduction(self, reduce: Function) -> Function:
        @functools.wraps(reduce)
        def observe_reduction(*args: Any, **kwargs: Any) -> Any:
            self.has_dependent_operation |= kwargs.get("axis", 0) is None
            return reduce(*args, **kwargs)

        return observe_reduction

    def _wrap_linear_fit(self, fit: Function) -> Function:
        """Observe a dropped singular value. scikit-learn 1.9 drops larger ones than 1.6 does."""

        @functools.wraps(fit)
        def observe_fit(estimator: Any, *args: Any, **kwargs: Any) -> Any:
            result = fit(estimator, *args, **kwargs)
            self.has_dependent_operation |= getattr(estimator, "rank_", -1) < estimator.n_features_in_
            return result

        return observe_fit


def _is_called_from_cell() -> bool:
    """Return True if the caller of the calling function is a notebook's own code, and not a library."""
    return CELL_FILENAME_PATTERN.match(sys._getframe(2).f_code.co_filename) is not None
