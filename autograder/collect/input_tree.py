"""Load the input paths as one tree, so that `class/*` gives the same students as `class`."""

import os
from pathlib import Path

from autograder.collect.class_archives import open_container
from autograder.file_tree.disk import load_tree
from autograder.file_tree.nodes import DirectoryNode, is_ignored_file, normalize_name
from autograder.lms.detection import parse_downloads


def load_input_tree(input_paths: set[Path], excluded_paths: set[Path]) -> tuple[Path, DirectoryNode]:
    """Return the path and the node of a directory that contains all of `input_paths`, and nothing else.

    That is the input path itself if it is the only one, and is a directory or zip of several students' files.
    Otherwise it is their common parent. All paths must be resolved.
    """
    top_paths = {path for path in input_paths if not _is_reached_from_parent(path, input_paths, excluded_paths)}
    if len(top_paths) == 1:
        (path,) = top_paths
        name = normalize_name(path.name)
        node = load_tree(path, name, "" if path.is_dir() else name, excluded_paths)
        is_one_platform_submission = bool(parse_downloads([node]))
        if not is_one_platform_submission and (directory := open_container(node, is_input_path=True)):
            return path, directory
    return _load_common_parent(top_paths, excluded_paths)


def _is_reached_from_parent(path: Path, input_paths: set[Path], excluded_paths: set[Path]) -> bool:
    """Return True if loading another of `input_paths` also loads `path`."""
    for ancestor in (path, *path.parents):
        if ancestor in excluded_paths or is_ignored_file(ancestor.name) or ancestor == ancestor.parent:
            return False
        if ancestor.parent in input_paths:
            return True
    return False


def _load_common_parent(paths: set[Path], excluded_paths: set[Path]) -> tuple[Path, DirectoryNode]:
    root = Path(os.path.commonpath([path.parent for path in paths] or "."))
    directories = {root: DirectoryNode(normalize_name(root.name), "")}

    def get_relative_path(path: Path) -> str:
        return normalize_name(path.relative_to(root).as_posix())

    def ensure_directory(path: Path) -> DirectoryNode:
        if path not in directories:
            directories[path] = DirectoryNode(normalize_name(path.name), get_relative_path(path))
            ensure_directory(path.parent).children.append(directories[path])
        return directories[path]

    for path in sorted(paths):
        node = load_tree(path, normalize_name(path.name), get_relative_path(path), excluded_paths)
        ensure_directory(path.parent).children.append(node)
    return root, directories[root]
