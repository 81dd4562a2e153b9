"""Execute a cell of declarations with the master's line numbers, and report each call that fails."""

import ast
import inspect
import re
import traceback
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from types import FrameType

from autograder.course.argument_types import check_arguments
from autograder.course.error_collector import ErrorCollector
from autograder.course.function_inputs import quote_inputs
from autograder.course.lesson import Lesson

# Python's TypeError for a bad call names the method, as `QuestionDeclarations.declare_answer`, not the call `answer`.
METHOD_PREFIX_PATTERN = re.compile(r"^\w+Declarations\.declare_")
EXTENSION_MAGIC_PATTERN = re.compile(r"^%(re)?load_ext .*", re.MULTILINE)
MIN_CALL_SIMILARITY = 0.7  # Below this, a variable such as `count` is taken for a misspelt call.


def execute_declarations(
    lesson: Lesson, source: str, line_number: int, calls: Mapping[str, Callable[..., object]]
) -> None:
    """Execute `source`, which starts at `line_number` of the master, with `calls` as its global names.

    It continues after a statement that fails, and then raises one AuthorError for all of them.
    """
    try:
        module = ast.parse(EXTENSION_MAGIC_PATTERN.sub("", source))
    except SyntaxError as error:
        is_magic = (error.text or "").lstrip().startswith(("%", "!"))
        message = "students do not get this cell, so move the magic to a cell without a tag" if is_magic else error.msg
        raise lesson.create_error(line_number + (error.lineno or 1) - 1, message) from None
    errors = ErrorCollector()
    checked_calls = {name: check_arguments(name, method) for name, method in calls.items()}
    variables = {**checked_calls, **quote_inputs(module, calls)}
    unassigned_names: set[str] = set()  # Those in failed statements, whose later use is a follow-on error.
    for statement in ast.increment_lineno(module, line_number - 1).body:
        try:
            exec(compile(ast.Module([statement], []), str(lesson.master), "exec"), variables)
        except (Exception, SystemExit) as error:
            if not (isinstance(error, NameError) and error.name in unassigned_names):
                line_numbers = _find_master_line_numbers(lesson, traceback.walk_tb(error.__traceback__))
                innermost_line_number = line_numbers[-1] if line_numbers else statement.lineno
                errors.add_error(lesson.create_error(innermost_line_number, describe_error(error, calls)))
            names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            unassigned_names |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
    errors.raise_errors()


def describe_error(error: BaseException, call_names: Iterable[str]) -> str:
    """Return the message for an `error` in a cell that may use `call_names`."""
    if isinstance(error, SystemExit):
        return "this cell raises SystemExit"
    if not (isinstance(error, NameError) and error.name):
        return METHOD_PREFIX_PATTERN.sub("", str(error)) or repr(error)
    if matches := get_close_matches(error.name, list(call_names), n=1, cutoff=MIN_CALL_SIMILARITY):
        return f"{error}; did you mean {matches[0]}(...)?"
    return f"{error}; this cell runs without the solution's variables, so put a name or an expression in quotes"


def get_call_line_number(lesson: Lesson) -> int:
    """Return the line of the master of `lesson` that is being executed, or 0 if none is."""
    return next(iter(_find_master_line_numbers(lesson, traceback.walk_stack(inspect.currentframe()))), 0)


def _find_master_line_numbers(lesson: Lesson, frames: Iterable[tuple[FrameType, int]]) -> list[int]:
    """Return the line numbers of those `frames` that execute the master of `lesson`."""
    return [line_number for frame, line_number in frames if frame.f_code.co_filename == str(lesson.master)]
