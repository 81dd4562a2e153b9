"""The IPython extension by which a master runs in Jupyter: it supplies the declarations, `grader` and the data."""

import ast
import os
import tempfile
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell
from IPython.display import display

from autograder.course.argument_types import accepts_arguments, check_arguments
from autograder.course.authoring_api import LessonDeclarations
from autograder.course.declaration_execution import describe_error
from autograder.course.declaration_preview import DeclarationPreview
from autograder.course.lesson import Lesson
from autograder.course.master_file import NOTEBOOK_NAME
from autograder.errors import ReglabError
from autograder.labkit.checks.values import filled
from autograder.labkit.execution.data_files import encode_content
from autograder.labkit.execution.patching import do_nothing
from autograder.labkit.execution.randomness import is_seeded_cell, seed_generators

RESOLVER_NAME = "_resolve_declaration"


class AuthorGrader:
    """The `grader` of a master. Only the build checks answers."""

    filled = staticmethod(filled)
    check = check_all = export = progress = staticmethod(do_nothing)


@cache  # Loading the extension again must not register its hooks twice.
def start_session(shell: InteractiveShell) -> None:
    """Define a master's global names in `shell`, whose working directory must be that of the master."""
    master_directory = Path.cwd()
    if master_directory.parent.name != "solutions":
        raise UsageError(f"Save the master in a directory solutions/<id>/. This kernel runs in {master_directory}.")
    session = _JupyterSession(shell, master_directory / NOTEBOOK_NAME)
    session.define_names()
    shell.events.register("pre_run_cell", session.begin_cell)
    shell.ast_transformers.append(_CallRewriter(set(session.calls)))


class _JupyterSession:
    """The state of one kernel, which runs the cells of `master` in any order and any number of times."""

    def __init__(self, shell: InteractiveShell, master: Path) -> None:
        self._shell = shell
        self._master = master
        self._preview = DeclarationPreview(Lesson(master.parent.name, master), shell.user_ns)
        self._data_directory: tempfile.TemporaryDirectory[str] | None = None
        methods = LessonDeclarations(self._preview.lesson).get_authoring_calls() | self._preview.get_calls()
        self.calls = {name: self._create_call(name, method) for name, method in methods.items()}

    def define_names(self) -> None:
        """Define each of the master's global names that the author has not assigned."""
        names = {**self.calls, "grader": AuthorGrader(), RESOLVER_NAME: self.resolve_call}
        missing_names = {name: value for name, value in names.items() if name not in self._shell.user_ns}
        self._shell.push(missing_names, interactive=False)  # type: ignore[no-untyped-call]

    def begin_cell(self, cell: ExecutionInfo) -> None:
        """Prepare for the execution of `cell`, which may follow a `del` or a `%reset`."""
        self.define_names()
        self._preview.begin_cell(cell.raw_cell or "", cell.cell_id)
        seed = self._preview.lesson.seed
        if seed is not None and is_seeded_cell(cell.raw_cell or ""):
            seed_generators(seed)

    def resolve_call(self, name: str, variable: object) -> Callable[..., object]:
        """Return what a call of `name` means, given that `variable` is now its value.

        It is the declaration, unless the author has a function of that name and the arguments fit no declaration.
        """
        declaration = self.calls[name]
        if variable is declaration or not callable(variable):
            return declaration

        def call_either(*args: Any, **kwargs: Any) -> object:
            return (declaration if accepts_arguments(declaration, args, kwargs) else variable)(*args, **kwargs)

        return call_either

    def _create_call(self, name: str, method: Callable[..., object]) -> Callable[..., object]:
        @wraps(method)  # For the signature that Jupyter's help shows.
        def call(*args: Any, **kwargs: Any) -> object:
            try:
                if name == "lesson":
                    result, lines = None, [self._declare_lesson(*args, **kwargs)]
                else:
                    result, lines = self._preview.run_call(name, args, kwargs)
            except (ValueError, TypeError, AttributeError, ReglabError) as error:
                raise UsageError(describe_error(error, self.calls)) from None  # IPython shows it without a traceback.
            if lines:  # Not on stdout, which is part of a test's saved output.
                display({"text/plain": "\n".join(lines)}, raw=True)  # type: ignore[no-untyped-call]
            return result

        return call

    def _declare_lesson(self, *args: Any, **kwargs: Any) -> str:
        """Start a new lesson, and change to a new directory with a copy of its data. Return a description of it."""
        lesson = Lesson(self._master.parent.name, self._master)
        check_arguments("lesson", LessonDeclarations(lesson).declare_lesson)(*args, **kwargs)
        files = lesson.load_shipped_data().files
        directory = tempfile.TemporaryDirectory(prefix="reglab-", ignore_cleanup_errors=True)
        for name, content in files.items():
            path = Path(directory.name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(encode_content(content))
        os.chdir(directory.name)
        if self._data_directory:
            self._data_directory.cleanup()
        self._data_directory, self._preview.lesson = directory, lesson
        names = ", ".join(dict.fromkeys(name.partition("/")[0] for name in files)) or "no data"
        return f"{lesson.id}: the cells run in a temporary directory, with {names}"


class _CallRewriter(ast.NodeTransformer):
    """Passes a cell's calls of `names` through the resolver, so that the author's variables may have those names."""

    def __init__(self, names: set[str]) -> None:
        self._names = names

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda):
            return node
        self.generic_visit(node)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in self._names:
            resolution = ast.Call(ast.Name(RESOLVER_NAME, ast.Load()), [ast.Constant(node.func.id), node.func], [])
            node.func = ast.copy_location(resolution, node.func)
        return node
