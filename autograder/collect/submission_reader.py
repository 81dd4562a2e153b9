"""Read the notebooks among one student's files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from autograder.collect.submitted_file import SubmittedFile
from autograder.file_tree import file_types, limits
from autograder.file_tree.nodes import DirectoryNode, FileNode, TreeNode
from autograder.file_tree.zip_archive import open_zip
from autograder.labkit.i18n import create_message
from autograder.labkit.notebook.errors import SubmissionError, UnreadableSubmissionError, create_limit_error
from autograder.labkit.notebook.reader import MAX_NOTEBOOK_BYTES, MB, NotebookCell, read_cells


@dataclass
class StudentFiles:
    """One upload: files and directories that have been attributed to a student, and are not yet read."""

    metadata: SubmittedFile  # Copied for each notebook. Its `file` and `error` apply only if `nodes` has no file.
    nodes: list[TreeNode]


@dataclass(frozen=True)
class UnreadableArchive:
    """A zip that cannot be opened."""

    relative_path: str
    error: SubmissionError


def walk_files(nodes: Iterable[TreeNode]) -> Iterator[FileNode | UnreadableArchive]:
    """Yield every file in `nodes`, descending into directories and zips."""
    for node in nodes:
        if isinstance(node, DirectoryNode):
            yield from walk_files(node.children)
        elif not is_archive(node):
            yield node
        else:
            try:
                yield from walk_files(open_zip(node).children)
            except UnreadableSubmissionError as error:
                yield UnreadableArchive(node.relative_path, error.error)


def _read_head(file: FileNode) -> bytes:
    try:
        return file.read(file_types.HEAD_BYTES)
    except UnreadableSubmissionError:
        return b""


def is_archive(file: FileNode) -> bool:
    """Return True if `file` is named as a zip, and is not a renamed notebook."""
    return file.is_zip and not file_types.starts_like_notebook(_read_head(file))


def is_notebook(file: FileNode) -> bool:
    """Return True if `file` is named as a notebook or starts like one. It may still be damaged."""
    if file_types.has_notebook_name(file.name):
        return True
    return (file_types.may_be_notebook(file.name) or file.is_zip) and file_types.starts_like_notebook(_read_head(file))


def read_notebook(file: FileNode) -> tuple[NotebookCell, ...]:
    """Return the cells of `file`. Raise UnreadableSubmissionError, with the actual file type, if it is no notebook."""
    if file.size > MAX_NOTEBOOK_BYTES:
        raise create_limit_error("bytes", MAX_NOTEBOOK_BYTES // MB)
    try:
        return read_cells(file.read(file.size))
    except UnreadableSubmissionError as error:
        if error.error.detail.id == "file.not-a-notebook":
            error.error = file_types.describe_file(file.name, _read_head(file))
        raise


def read_student_files(uploads: list[StudentFiles]) -> Iterator[SubmittedFile]:
    """Yield each notebook in one student's `uploads`, damaged or not, and then the last zip that cannot be opened.

    If there is neither, yield one error: for the file that was most likely meant as the submission, if there is any.
    """
    notebook_count = 0
    unreadable_archive: SubmittedFile | None = None
    best_other_file: SubmittedFile | None = None
    for upload in uploads:
        for file in walk_files(upload.nodes):
            metadata = replace(upload.metadata, file=file.relative_path, error=None)
            if isinstance(file, UnreadableArchive):
                unreadable_archive = replace(metadata, error=file.error)
            elif is_notebook(file):
                notebook_count += 1
                if notebook_count > limits.MAX_NOTEBOOKS_PER_STUDENT:
                    yield replace(
                        metadata, error=create_limit_error("notebooks", limits.MAX_NOTEBOOKS_PER_STUDENT).error
                    )
                    return
                yield _read_submitted_notebook(file, metadata)
            elif not notebook_count and _is_likelier_submission(file, best_other_file):
                best_other_file = replace(metadata, error=_describe_other_file(file))
    if unreadable_archive:
        yield unreadable_archive
    elif not notebook_count:
        metadata = uploads[-1].metadata
        no_file_error = metadata.error or SubmissionError("no-notebook", create_message("file.nothing"))
        yield best_other_file or replace(metadata, error=no_file_error)


def _read_submitted_notebook(file: FileNode, metadata: SubmittedFile) -> SubmittedFile:
    try:
        return replace(metadata, cells=read_notebook(file))
    except UnreadableSubmissionError as error:
        return replace(metadata, error=error.error)


def _is_likelier_submission(file: FileNode, best_file: SubmittedFile | None) -> bool:
    return best_file is None or file_types.rank_file(file.relative_path) < file_types.rank_file(best_file.file)


def _describe_other_file(file: FileNode) -> SubmissionError:
    try:
        head = file.read(file_types.HEAD_BYTES)
    except UnreadableSubmissionError as error:
        return error.error
    if file_types.is_course_file(file.relative_path):
        return SubmissionError("no-notebook", create_message("file.others", name=file.name))
    return file_types.describe_file(file.name, head)
