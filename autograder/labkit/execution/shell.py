"""A headless IPython shell, which supports magics and top-level `await` without the cost of a Jupyter kernel."""

import __future__

import ast
import asyncio
import contextlib
import importlib
import linecache
import os
import re
import selectors
import shutil
import sys
from collections.abc import Callable, Coroutine, Iterable, Iterator
from pathlib import Path
from types import CodeType
from typing import Any, cast

from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import UsageError
from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from .patching import do_nothing

# These configure the student's own machine. In a worker they could only fail and end their cell, so they are ignored.
SETUP_MAGICS = frozenset(
    "aimport conda config debug load_ext mamba matplotlib micromamba pdb pip reload_ext uv".split()  # noqa: SIM905
)
# These start a process, which a worker cannot. Like `!command`, they are ignored.
SCRIPT_MAGICS = frozenset(("!", "bash", "cmd", "perl", "ruby", "script", "sh", "sx", "system"))
FILE_WRITING_MAGICS = ("file", "writefile")
# `%%time`, and `%%capture` without a variable, do not affect results. Without them, the executor sees each statement
# and its line number.
WRAPPING_MAGIC_PATTERN = re.compile(r"\A(\s*)(%%(?:time\b|capture(?=(?: +--\S+)* *$)))", re.MULTILINE)
PREVIOUS_INPUT_NAMES = ("_i", "_ii", "_iii")


class CallbackPublisher(DisplayPublisher):
    """Passes what `display` shows to `on_display`. As in a kernel, none of it is written to stdout."""

    on_display: Callable[[dict[str, Any]], None] = staticmethod(do_nothing)

    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        """Pass on `data`, which has the representations of one object by MIME type."""
        self.on_display(data)

    def clear_output(self, wait: bool = False) -> None:
        """Do nothing."""


class Shell(InteractiveShell):
    """Parses and compiles cells for the executor. Shell commands (`!command`) do nothing."""

    compiler_flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    _is_in_magic = False
    _has_autoreload = False

    def record_input(self, source: str, filename: str) -> None:
        """Make the cell `source` available as `In[-1]`, and to `inspect.getsource` under `filename`."""
        lines = [f"{line}\n" for line in source.split("\n")]
        linecache.cache[filename] = (len(source), None, lines, filename)  # Without a time, it is never evicted.
        inputs = self.user_ns.get("_ih", [])
        self.user_ns.update(zip(PREVIOUS_INPUT_NAMES, reversed(inputs), strict=False))
        inputs.append(source)

    def parse_cell(self, source: str) -> list[ast.stmt]:
        """Return the top-level statements of `source`, with magics translated to Python. Raises SyntaxError."""
        try:
            return ast.parse(_remove_wrapping_magic(source)).body
        except SyntaxError:  # IPython's transformer is slow, and is needed only for magics and stray indentation.
            return ast.parse(self._translate_magics(source)).body

    def convert_to_python(self, source: str) -> str:
        """Return the cell `source` as plain Python, or unchanged if it cannot be parsed."""
        for convert in (_remove_wrapping_magic, self._translate_magics):
            try:
                python_source = convert(source)
                ast.parse(python_source)
            except (SyntaxError, ValueError, RecursionError):
                continue
            return python_source
        return source

    def _translate_magics(self, source: str) -> str:
        """Apply IPython's input transformations to `source`, and preserve its line numbers."""
        lines = _remove_wrapping_magic(source).split("\n")
        lines = ["%" + line if line.startswith(("pip ", "conda ")) else line for line in lines]
        leading_blank_count = next((index for index, line in enumerate(lines) if line.strip()), 0)
        transformed = str(self.transform_cell("\n".join(lines)))  # type: ignore[no-untyped-call]
        return "\n" * leading_blank_count + transformed  # IPython drops leading blank lines.

    def enable_features(self, feature_names: Iterable[str]) -> None:
        """Compile all later statements with the `__future__` features `feature_names`."""
        if "annotations" in feature_names:  # The others are always enabled.
            self.compiler_flags |= __future__.annotations.compiler_flag

    def compile_statement(self, statement: ast.stmt, filename: str) -> CodeType:
        """Compile `statement` for `eval`, which returns its value if it is an expression."""
        if isinstance(statement, ast.Expr):
            return cast(CodeType, compile(ast.Expression(statement.value), filename, "eval", self.compiler_flags))
        return cast(CodeType, compile(ast.Module([statement], []), filename, "exec", self.compiler_flags))

    def create_event_loop(self) -> None:
        """Create the loop for `await`. It opens a socket pair, so call this before entering the sandbox."""
        self.event_loop = asyncio.SelectorEventLoop(selectors.SelectSelector())
        asyncio.set_event_loop(self.event_loop)

    def run_coroutine(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        """Run `coroutine` in the loop from `create_event_loop`, and return its result."""
        return self.event_loop.run_until_complete(coroutine)

    # The remaining methods override IPython's.

    def init_display_pub(self) -> None:
        """Use a `CallbackPublisher`."""
        self.display_pub = CallbackPublisher(parent=self, shell=self)  # type: ignore[no-untyped-call]

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        """Emulate `%pylab`, `%cd` and `%autoreload`, and run the other magics that a worker can."""
        is_ignored = magic_name in SETUP_MAGICS or (magic_name == "run" and not _names_existing_script(line))
        if magic_name == "pylab":
            exec("from pylab import *; import numpy as np, matplotlib.pyplot as plt", self.user_ns)
        elif magic_name == "cd":
            os.chdir(line.strip().strip("'\""))
        elif magic_name == "autoreload":
            self._has_autoreload = line.strip() not in ("0", "off")
        elif not is_ignored:
            with contextlib.suppress(UsageError), self._propagate_errors():
                # IPython requires every wrapper of this method to add itself to `_stack_depth`.
                return super().run_line_magic(magic_name, line, _stack_depth + 1)
        return None

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        """Ignore `SCRIPT_MAGICS`, and run the others."""
        if magic_name in SCRIPT_MAGICS:
            return None
        with self._propagate_errors():
            result = super().run_cell_magic(magic_name, line, cell)  # type: ignore[no-untyped-call]
        if magic_name in FILE_WRITING_MAGICS:
            self._refresh_module(Path(line.split()[-1]))
        return result

    def run_cell(self, *args: Any, **kwargs: Any) -> ExecutionResult:
        """Run a cell for a magic such as `%%capture`, and raise its error, which IPython would only store."""
        result: ExecutionResult = super().run_cell(*args, **kwargs)  # type: ignore[no-untyped-call]
        if self._is_in_magic:
            result.raise_error()  # type: ignore[no-untyped-call]
        return result

    def _refresh_module(self, path: Path) -> None:
        """Let the next import read the file `path`, which has just been written. With `%autoreload`, reload it."""
        # Bytecode is validated by the file's size and time in seconds, and cells run faster than that.
        shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)
        module = sys.modules.get(path.stem)
        if self._has_autoreload and module and getattr(module, "__file__", None) == str(path.absolute()):
            importlib.reload(module)

    @contextlib.contextmanager
    def _propagate_errors(self) -> Iterator[None]:
        """Make `showtraceback` raise inside the block."""
        was_in_magic, self._is_in_magic = self._is_in_magic, True
        try:
            yield
        finally:
            self._is_in_magic = was_in_magic

    def system(self, cmd: str) -> None:
        """Ignore `!cmd`."""

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> list[str]:
        """Ignore `lines = !cmd`, and return no lines."""
        return []

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Re-raise an error from inside a magic, so that the executor records it for the cell.

        Any other, such as one in a widget's callback or in `_repr_html_`, does not end the cell in a kernel either.
        """
        if self._is_in_magic and (error := sys.exception()):
            raise error


def _names_existing_script(line: str) -> bool:
    """Return True if the first argument in `line`, apart from options, is a file that `%run` would find."""
    name = next((word.strip("'\"") for word in line.split() if not word.startswith("-")), "")
    return any(map(os.path.isfile, (name, f"{name}.py")))


def _remove_wrapping_magic(source: str) -> str:
    return WRAPPING_MAGIC_PATTERN.sub(r"\1#\2", source)  # It remains as a comment.


def create_shell() -> Shell:
    """Return the process's one shell, which keeps no history file."""
    return Shell.instance(config=Config(HistoryManager={"enabled": False}))


def close_figures() -> None:
    """Close all figures, as Jupyter does after each cell, so that the next cell draws on a new one."""
    try:
        sys.modules["matplotlib.pyplot"].close("all")
    except Exception:  # This runs student code if a cell has replaced `plt.close` or registered a callback.
        return
