"""Give a worker the settings that a Jupyter kernel starts with, where a test could observe the difference."""

import sys
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import cast

import pandas as pd

IGNORE_ALL_FILTER = ("ignore", None, Warning, None, 0)  # A worker sets it while it imports its libraries.
KERNEL_MAX_COLUMNS = 20  # In a terminal, pandas instead drops the columns that exceed its width.


def apply_kernel_defaults(stack: ExitStack, working_directory: Path) -> None:
    """Until `stack` closes, import modules, show warnings and print tables as a kernel in `working_directory` does."""
    # A module beside the notebook shadows an installed package, but not the standard library.
    package_indexes = (index for index, entry in enumerate(sys.path) if entry.endswith("-packages"))
    sys.path.insert(next(package_indexes, len(sys.path)), str(working_directory))
    stack.callback(sys.path.remove, str(working_directory))

    stack.enter_context(warnings.catch_warnings())
    filters = cast(list[object], warnings.filters)
    filters[:] = [warning_filter for warning_filter in filters if warning_filter != IGNORE_ALL_FILTER]

    stack.enter_context(pd.option_context("display.max_columns", KERNEL_MAX_COLUMNS))
