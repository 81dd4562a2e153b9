"""Keep a notebook running when it imports a library that only the student's machine has."""

import ast
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..checks.enums import EventType
from .deferred_imports import get_module_proxy, is_deferred
from .error_text import format_error, is_library_loaded
from .randomness import isolate_entropy


class MissingModuleStub:
    """Replaces a library that is not installed, and accepts any use, so that a plot drawn with it costs no answer."""

    _ITEM_COUNT = 24  # A loop that takes its colors from such a library must still run.

    def __init__(self, error_text: str) -> None:
        self._error_text = error_text  # Of the import that failed.

    def __getattr__(self, name: str) -> "MissingModuleStub":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **kwargs: object) -> "MissingModuleStub":
        return self

    def __getitem__(self, key: object) -> "MissingModuleStub":
        return self

    def __iter__(self) -> Iterator[object]:
        return iter([self] * self._ITEM_COUNT)

    def __enter__(self) -> "MissingModuleStub":
        return self

    def __exit__(self, *exception: object) -> None:
        pass


def get_import_error(value: object) -> str:
    """Return the error of the import for which `value` is a stub, or "" if it is no stub."""
    return value._error_text if type(value) is MissingModuleStub else ""


def find_import_error(node: ast.AST, variables: Mapping[str, Any]) -> str:
    """Return the error of a failed import whose stub the code `node` reads from `variables`, or ""."""
    names = (child.id for child in ast.walk(node) if isinstance(child, ast.Name))
    return next(filter(None, (get_import_error(variables.get(name)) for name in names)), "")


def is_environment_error(error: Exception, statement: ast.stmt, variables: dict[str, Any]) -> bool:
    """Return True if `statement` raised `error` for lack of a file, program or library that the student may have."""
    return isinstance(error, OSError | ImportError) or bool(find_import_error(statement, variables))


def format_statement_error(error: BaseException, statement: ast.stmt | None, variables: Mapping[str, Any]) -> str:
    """Return the text of `error`, or that of a failed import if its stub may have made `statement` raise `error`."""
    may_come_from_stub = isinstance(error, TypeError | ValueError | AttributeError | LookupError)
    import_error = find_import_error(statement, variables) if statement and may_come_from_stub else ""
    return import_error or format_error(error)


def run_import(
    statement: ast.Import | ast.ImportFrom, variables: dict[str, Any], on_failure: Callable[[EventType, str], None]
) -> None:
    """Import each name of `statement` separately into `variables`.

    A name that cannot be imported is bound to a stub, and `on_failure` is called with an event's type and detail.
    If the library is missing, the detail is the source of the import. If it is installed but lacks the name, the
    student gets the same exception, so the event is an error.
    """
    sys.path_importer_cache.pop(str(Path.cwd()), None)  # The notebook may have just written the module.
    prefix = f"from {statement.module} " if isinstance(statement, ast.ImportFrom) else ""
    for alias in statement.names:
        if alias.asname and not prefix and is_deferred(alias.name):
            variables[alias.asname] = get_module_proxy(alias.name)
            continue
        import_source = f"{prefix}import {alias.name}" + (f" as {alias.asname}" if alias.asname else "")
        try:
            # Some libraries read entropy on their first import, and which are preloaded depends on the runner.
            with isolate_entropy(import_source):
                exec(import_source, variables)
        except ImportError as error:
            error_text = format_error(error)
            variables.setdefault(alias.asname or alias.name.partition(".")[0], MissingModuleStub(error_text))
            if is_library_loaded(error.name or import_source.split()[1]):
                on_failure(EventType.ERROR, error_text)
            else:
                on_failure(EventType.LIBRARY, import_source)
