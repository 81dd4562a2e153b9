"""Word an exception as Python shows it in the student's own kernel, without the worker's stubs and paths."""

import re
import sys

from ..checks.values import MISSING_MODULE_TYPE_NAME

# The text of an exception that a stub of a missing module caused, if it is unknown which module that was.
UNKNOWN_IMPORT_ERROR = "ImportError: a module that this statement depends on could not be imported"
# The classes that replace others in a worker, with the names of those in a live kernel.
LIVE_CLASS_NAMES = {"RecordingGraderStub": "Grader", "UploadedFiles": "dict", "Shell": "ZMQInteractiveShell"}

_WORKER_CLASS_PATTERN = re.compile(rf"\b(?:{'|'.join(LIVE_CLASS_NAMES)})(?=' object|\.\w+\(\))")
_MODULE_PATH_PATTERN = re.compile(r"(cannot import name '\w+' from '[\w.]+') \(.*\)")
_CARET_LINE_PATTERN = re.compile(r"\n *\^+ *$", re.MULTILINE)  # patsy underlines a term of the formula.


def format_error(error: BaseException) -> str:
    """Return the type and the message of `error`, on one line.

    >>> format_error(KeyError("tv")), format_error(SystemExit())
    ("KeyError: 'tv'", 'SystemExit')
    """
    if isinstance(error, ImportError) and error.name and not is_library_loaded(error.name):
        # A library that the worker blocks or fakes fails with another message than one that is not installed.
        return f"ModuleNotFoundError: No module named {error.name.partition('.')[0]!r}"
    message = str(error.msg if isinstance(error, SyntaxError) else error)
    if MISSING_MODULE_TYPE_NAME in message:
        return UNKNOWN_IMPORT_ERROR
    message = _WORKER_CLASS_PATTERN.sub(lambda match: LIVE_CLASS_NAMES[match[0]], message)
    message = _MODULE_PATH_PATTERN.sub(r"\1", message)
    message = " ".join(_CARET_LINE_PATTERN.sub("", message).split())
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def is_library_loaded(module_name: str) -> bool:
    """Return True if the top-level package of `module_name` has been imported, and is not a fake module of a shim."""
    spec = getattr(sys.modules.get(module_name.partition(".")[0]), "__spec__", None)
    return getattr(spec, "loader", None) is not None
