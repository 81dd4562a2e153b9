"""Load a file tree from disk, without following symbolic links."""

import os
import stat
from collections.abc import Collection
from functools import partial
from pathlib import Path

from autograder.file_tree import limits
from autograder.file_tree.nodes import (
    ENVIRONMENT_SENTINEL_NAMES,
    DirectoryNode,
    FileNode,
    TreeNode,
    create_depth_limit_node,
    create_symlink_node,
    create_unreadable_node,
    is_ignored_file,
    join_path,
    normalize_name,
)
from autograder.labkit.i18n import create_message
from autograder.labkit.notebook.errors import UnreadableSubmissionError


def load_tree(path: Path, name: str, relative_path: str, excluded_paths: Collection[Path], depth: int = 0) -> TreeNode:
    """Return the file or directory at `path` as a node with `name` and `relative_path`.

    Ignored files, Python environments and `excluded_paths` are omitted. Neither `path` nor `excluded_paths` may have a
    symbolic link among their parents. Whatever cannot be read becomes a node that raises on reading.
    """
    try:
        status = path.lstat()
        if stat.S_ISREG(status.st_mode):
            return FileNode(name, relative_path, partial(_read_file, path, status.st_size), status.st_size, path)
        if stat.S_ISLNK(status.st_mode):
            return create_symlink_node(name, relative_path)
        if not stat.S_ISDIR(status.st_mode):
            device_error = UnreadableSubmissionError("unreadable", create_message("file.device"))
            return create_unreadable_node(name, relative_path, device_error)
        if depth > limits.MAX_DIRECTORY_DEPTH:
            return create_depth_limit_node(name, relative_path)
        child_paths = sorted(path.iterdir())
    except OSError as error:
        return create_unreadable_node(name, relative_path, _convert_os_error(error))
    directory = DirectoryNode(name, relative_path)
    for child_path in child_paths:
        if is_ignored_file(child_path.name) or child_path in excluded_paths or _is_environment(child_path):
            continue
        child_name = normalize_name(child_path.name)
        child = load_tree(child_path, child_name, join_path(relative_path, child_name), excluded_paths, depth + 1)
        directory.children.append(child)
    return directory


def _is_environment(path: Path) -> bool:
    has_sentinel = any(os.path.lexists(path / name) for name in ENVIRONMENT_SENTINEL_NAMES)
    # A student may create the environment in the directory of the notebook itself.
    return has_sentinel and not any(path.glob("*.ipynb"))


def _read_file(path: Path, size: int, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(min(size, max_bytes))
    except OSError as error:
        raise _convert_os_error(error) from error


def _convert_os_error(error: OSError) -> UnreadableSubmissionError:
    return UnreadableSubmissionError("unreadable", create_message("file.cannot-open", cause=str(error.strerror)))
