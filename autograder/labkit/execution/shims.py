"""The library patches that let a notebook written on the student's machine, or on Colab, run in a worker.

To add one, put a row in `create_shims` or `_install_fake_modules`, and a case in tests/labkit/execution/test_shims.py.
"""

import builtins
import functools
import io
import os
import shutil
import sys
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .data_files import DataFileResolver, get_basename
from .deferred_imports import call_after_import
from .kernel_defaults import apply_kernel_defaults
from .limits import OTTER_VERSION
from .patching import Shim, apply_shims, do_nothing, install_fake_module
from .sandbox_shims import create_sandbox_shims
from .shell import close_figures

Function = Callable[..., Any]


def install_shims(stack: ExitStack, grader: object, resolver: DataFileResolver) -> None:
    """Patch the libraries until `stack` closes. The notebook's set-up cell then obtains `grader`."""
    _install_fake_modules(stack, grader, resolver)
    apply_kernel_defaults(stack, resolver.directory)
    apply_shims(stack, create_sandbox_shims())
    apply_shims(stack, create_shims(resolver))
    # These would wait for a display. The inline backend closes what it has shown.
    call_after_import(stack, "matplotlib", lambda module: apply_shims(stack, [Shim(module, "use", do_nothing)]))
    call_after_import(stack, "matplotlib.pyplot", lambda module: apply_shims(stack, [Shim(module, "show", _show)]))


def _show(*args: object, **kwargs: object) -> None:
    close_figures()


def create_shims(resolver: DataFileResolver) -> list[Shim]:
    """Return the table of replaced library functions. `resolver` redirects the paths and URLs of data files."""
    copy_file = _create_copy_function(resolver)
    return [
        # These would leave the working directory, or wait for a debugger.
        Shim(os, "chdir", _wrap_chdir(os.chdir, resolver.directory)),
        Shim(sys, "breakpointhook", do_nothing),
        # These read a data file from wherever the student kept it.
        Shim(pd, "read_csv", _wrap_reader(pd.read_csv, resolver)),
        Shim(pd, "read_table", _wrap_reader(pd.read_table, resolver)),
        Shim(np, "loadtxt", _wrap_reader(np.loadtxt, resolver)),
        Shim(np, "genfromtxt", _wrap_reader(np.genfromtxt, resolver)),
        Shim(builtins, "open", _wrap_reader(builtins.open, resolver, has_mode=True)),
        Shim(io, "open", _wrap_reader(io.open, resolver, has_mode=True)),  # pathlib calls this one.
        # These test for a data file before it is read.
        Shim(os.path, "exists", _wrap_exists(os.path.exists, resolver)),
        Shim(Path, "exists", lambda path, **options: os.path.exists(path)),  # noqa: PTH110
        # These copy or download a data file.
        Shim(shutil, "copy", copy_file),
        Shim(shutil, "copy2", copy_file),
        Shim(shutil, "copyfile", copy_file),
        Shim(urllib.request, "urlretrieve", lambda url, filename=".", **options: (copy_file(url, filename), None)),
        Shim(urllib.request, "urlopen", _wrap_urlopen(urllib.request.urlopen, resolver)),
    ]


def _install_fake_modules(stack: ExitStack, grader: object, resolver: DataFileResolver) -> None:
    """Provide the modules that a notebook's set-up code imports."""

    def get_grader(*args: object, **kwargs: object) -> object:
        return grader

    def upload_files(*args: object, **kwargs: object) -> UploadedFiles:
        return UploadedFiles({name: (resolver.directory / name).read_bytes() for name in resolver.filenames})

    install_fake_module(stack, "labkit", {"start": get_grader})
    install_fake_module(stack, "otter", {"Notebook": get_grader, "__version__": OTTER_VERSION})
    files = install_fake_module(stack, "google.colab.files", {"download": do_nothing, "upload": upload_files})
    drive = install_fake_module(stack, "google.colab.drive", {"mount": do_nothing})
    colab = install_fake_module(stack, "google.colab", {"drive": drive, "files": files})
    install_fake_module(stack, "google", {"colab": colab})


class UploadedFiles(dict[str, bytes]):
    """The result of Colab's `files.upload()`. Colab renames a repeated upload, so other names are read as paths."""

    def __missing__(self, name: str) -> bytes:
        return Path(name).read_bytes()


def _wrap_chdir(chdir: Function, working_directory: Path) -> Function:
    """Make `chdir` ignore any path that is not a directory within `working_directory`."""

    def change_directory(path: object) -> None:
        is_directory = isinstance(path, str | Path) and os.path.isdir(path)  # noqa: PTH112
        if is_directory and Path(str(path)).resolve().is_relative_to(working_directory):
            chdir(path)

    return change_directory


def _wrap_reader(read: Function, resolver: DataFileResolver, *, has_mode: bool = False) -> Function:
    """Redirect the first argument of `read`. With `has_mode`, its second argument is a mode as for `open`."""

    @functools.wraps(read)
    def read_data_file(*args: Any, **kwargs: Any) -> Any:
        if "filepath_or_buffer" in kwargs:  # pandas' name for the first parameter.
            args = (kwargs.pop("filepath_or_buffer"), *args)
        mode = kwargs.get("mode", args[1] if has_mode and len(args) > 1 else "r")
        if args and "r" in mode and (data_path := resolver.resolve_location(args[0])):
            args = (str(data_path), *args[1:])
        return read(*args, **kwargs)

    return read_data_file


def _wrap_exists(exists: Function, resolver: DataFileResolver) -> Function:
    """Make a data file exist in every directory. Its name must be exact: a similar one may be the notebook's output."""
    return lambda path: exists(path) or get_basename(str(path)) in resolver.filenames


def _wrap_urlopen(urlopen: Function, resolver: DataFileResolver) -> Function:
    def open_url(url: object, *args: Any, **kwargs: Any) -> Any:
        location = url.full_url if isinstance(url, urllib.request.Request) else url
        data_path = resolver.resolve_location(location)
        return data_path.open("rb") if data_path else urlopen(url, *args, **kwargs)

    return open_url


def _create_copy_function(resolver: DataFileResolver) -> Function:
    """Return a replacement for `shutil.copy` that copies only the content, as the sandbox forbids setting a mode."""

    def copy_file(source: str, target: str = ".", *args: object, **kwargs: object) -> str:
        source_path = resolver.resolve_location(source) or Path(source)
        target_path = Path(target, source_path.name) if Path(target).is_dir() else Path(target)
        target_path.write_bytes(source_path.read_bytes())
        return str(target_path)

    return copy_file
