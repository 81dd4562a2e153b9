"""Facts about the grading machine that are stored with results: the time, and the installed libraries."""

import importlib.util
from collections.abc import Sequence
from datetime import datetime


def get_timestamp() -> str:
    """Return the local time with its UTC offset, such as "2030-01-31 23:59:00+09:00"."""
    return datetime.now().astimezone().isoformat(" ", "seconds")


def find_installed_libraries(import_statements: Sequence[str]) -> set[str]:
    """Return the top-level packages named by `import_statements` that this interpreter can import.

    >>> find_installed_libraries(["from json.tool import main", "import no_such_library", "import"])
    {'json'}
    """
    module_names = [tokens[1] for tokens in map(str.split, import_statements) if len(tokens) > 1]
    package_names = {name.partition(".")[0] for name in module_names}
    return {name for name in package_names if name.isidentifier() and _is_installed(name)}


def _is_installed(package_name: str) -> bool:
    try:
        return importlib.util.find_spec(package_name) is not None
    except ValueError:  # The module is loaded but has no `__spec__`, as `__main__` may be.
        return False
