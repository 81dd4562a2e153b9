"""Distinguish a zip of several students' files from a zip that is one student's submission."""

from autograder.collect.candidate_files import inspect_notebooks
from autograder.collect.submission_reader import is_archive
from autograder.file_tree.filename_parsing import contains_id, get_label, strip_copy_suffix
from autograder.file_tree.nodes import DirectoryNode, FileNode, TreeNode
from autograder.file_tree.zip_archive import open_zip
from autograder.labkit.notebook.errors import UnreadableSubmissionError
from autograder.lms.detection import parse_downloads


def open_container(node: TreeNode, *, is_input_path: bool = False) -> DirectoryNode | None:
    """Return `node` if it is a directory, its contents if it is a zip of a class's files, and otherwise None.

    `is_input_path` says that the instructor passed `node` alone, which makes a class's zip more likely.
    """
    if isinstance(node, DirectoryNode):
        return node
    contents = _try_open(node)
    if contents is None:
        return None
    is_class_archive = (
        _contains_download(contents)
        or strip_copy_suffix(get_label(node)) == "submissions"
        or _has_class_notebooks(node, is_input_path=is_input_path)
    )
    return contents if is_class_archive else None


def _try_open(node: TreeNode) -> DirectoryNode | None:
    """Return `node` as a directory, or None if it is neither a directory nor a readable zip."""
    if isinstance(node, DirectoryNode):
        return node
    try:
        return open_zip(node) if is_archive(node) else None
    except UnreadableSubmissionError:
        return None


def _contains_download(directory: DirectoryNode) -> bool:
    """Return True if there is a platform's download in `directory`, a subdirectory, or a zip that has no sibling."""
    if parse_downloads(directory.children):
        return True
    has_one_child = len(directory.children) == 1
    children = (_try_open(child) for child in directory.children if has_one_child or isinstance(child, DirectoryNode))
    return any(_contains_download(child) for child in children if child)


def _has_class_notebooks(archive: FileNode, *, is_input_path: bool) -> bool:
    """Return True if `archive` has two answered notebooks of one assignment, or its notebook alone has the id."""
    # If "late.zip" contains "s017.ipynb", then "late" is no student: next time it may contain another's notebook.
    may_be_named_by_contents = is_input_path and not any(map(str.isdigit, archive.name))
    first_paths: dict[str, str] = {}  # By assignment id.
    for notebook in inspect_notebooks(archive):
        path = notebook.normalized_path
        if not notebook.is_blank and first_paths.setdefault(notebook.assignment_id, path) != path:
            return True
        if may_be_named_by_contents and contains_id(path.rpartition("/")[2]):
            return True
    return False
