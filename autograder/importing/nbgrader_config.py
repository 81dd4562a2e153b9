"""Read the stubs and delimiters that a course sets in `nbgrader_config.py`, without executing that file."""

import ast
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import ReglabError

CONFIG_FILE_NAME = "nbgrader_config.py"
MAX_COURSE_DEPTH = 3  # The usual layout is COURSE/source/ASSIGNMENT/NOTEBOOK.
# By option, in nbgrader's spelling.
DEFAULT_DELIMITERS = {
    "begin_solution_delimeter": "BEGIN SOLUTION",
    "end_solution_delimeter": "END SOLUTION",
    "begin_test_delimeter": "BEGIN HIDDEN TESTS",
    "end_test_delimeter": "END HIDDEN TESTS",
    "begin_mark_scheme_delimeter": "BEGIN MARK SCHEME",
    "end_mark_scheme_delimeter": "END MARK SCHEME",
}


@dataclass
class NbgraderConfig:
    """What replaces a solution, and for each custom delimiter the default one that it stands for."""

    code_stub: str = "# YOUR CODE HERE\nraise NotImplementedError()"
    text_stub: str = "YOUR ANSWER HERE"
    delimiters: dict[str, str] = field(default_factory=dict)


def read_nbgrader_config(directory: Path) -> NbgraderConfig:
    """Return the configuration of the course that contains `directory`. Raises ReglabError if it cannot be read."""
    config = NbgraderConfig()
    paths = [parent / CONFIG_FILE_NAME for parent in [directory, *directory.parents][: MAX_COURSE_DEPTH + 1]]
    path = next(filter(Path.is_file, paths), None)
    if path is None:
        return config
    try:
        module = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        raise ReglabError(f"{path} is not valid Python, so its delimiters are unknown") from None
    for node in ast.walk(module):
        match node:
            case ast.Assign(targets=[ast.Attribute(attr=option)], value=value) if option in DEFAULT_DELIMITERS:
                if not (delimiter := _get_string(value)):
                    raise ReglabError(f"{path}:{node.lineno}: {option} must be a string literal to be imported")
                config.delimiters[delimiter] = DEFAULT_DELIMITERS[option]
            case ast.Assign(targets=[ast.Attribute(attr="code_stub")], value=value):
                config.code_stub = _get_string(value) or config.code_stub
            case ast.Assign(targets=[ast.Attribute(attr="text_stub")], value=value):
                config.text_stub = _get_string(value) or config.text_stub
    return config


def _get_string(node: ast.expr) -> str:
    """Return the string literal `node`, or that under the key "python" if it is a dict. Otherwise return ""."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Dict(keys=keys, values=values):
            entries = zip(keys, values, strict=True)
            return "".join(_get_string(value) for key, value in entries if key and _get_string(key) == "python")
        case ast.Call(func=ast.Name(id="dict"), keywords=keywords):
            return "".join(_get_string(keyword.value) for keyword in keywords if keyword.arg == "python")
    return ""
