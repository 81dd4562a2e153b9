"""The nodes of a file tree. They look the same whether they are on disk or inside a zip."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from autograder.file_tree import limits
from autograder.labkit.i18n import create_message
from autograder.labkit.notebook.errors import UnreadableSubmissionError, create_limit_error

# A directory that contains one of these is a Python environment, unless it also contains a notebook.
ENVIRONMENT_SENTINEL_NAMES = frozenset({"pyvenv.cfg", "conda-meta"})
_IGNORED_NAMES = {"__macosx", "__pycache__", "node_modules", "site-packages", "thumbs.db", "desktop.ini"}


@dataclass
class DecompressionBudget:
    """The number of bytes that may still be decompressed from one zip."""

    remaining_bytes: int
    parent: "DecompressionBudget | None" = None  # That of the enclosing zip.
    depth: int = 1  # The number of nested zips, including this one.
    buffered_bytes: int = 0  # The total size of the inner zips that are in memory, down to this one.

    def reduce_by(self, byte_count: int) -> None:
        """Subtract `byte_count` here and from each enclosing zip. Raise UnreadableSubmissionError if any has less."""
        if byte_count > self.remaining_bytes:
            raise UnreadableSubmissionError("too-large", create_message("file.zip-bomb"))
        if self.parent:
            self.parent.reduce_by(byte_count)
        self.remaining_bytes -= byte_count


@dataclass(eq=False)
class FileNode:
    """A file, whose contents are read on demand."""

    name: str
    relative_path: str  # From the root of the tree, through any zips.
    read: Callable[[int], bytes]  # Returns at most that many bytes from the start, or raises UnreadableSubmissionError.
    size: int = 0
    path: Path | None = None  # Set for a file on disk.
    compressed_size: int = 0  # This and `budget` are set for a member of a zip.
    budget: DecompressionBudget | None = None

    @property
    def is_zip(self) -> bool:
        """Whether the name ends in .zip, whatever the contents."""
        return self.name.lower().endswith(".zip")


@dataclass(eq=False)
class DirectoryNode:
    """A directory, or the contents of an opened zip."""

    name: str
    relative_path: str
    children: "list[FileNode | DirectoryNode]" = field(default_factory=list)


TreeNode = FileNode | DirectoryNode


def normalize_name(name: str) -> str:
    """Return `name` in Unicode form NFC, with U+FFFD in place of control characters and undecodable bytes."""
    return unicodedata.normalize("NFC", re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", "\ufffd", name))


def is_ignored_file(name: str) -> bool:
    """Return True if `name` is that of a hidden, temporary or system file. A hidden notebook is not ignored."""
    is_hidden = name.startswith(".") and not name.lower().endswith(".ipynb")
    return is_hidden or name.startswith(("._", "~$")) or name.lower() in _IGNORED_NAMES


def join_path(parent_path: str, name: str) -> str:
    """Return the relative path of the child `name` of `parent_path`, which is "" for the root."""
    return f"{parent_path}/{name}" if parent_path else name


def create_unreadable_node(name: str, relative_path: str, error: UnreadableSubmissionError) -> FileNode:
    """Return a file that raises a copy of `error` when it is read, so that the error is reported for its student."""

    def raise_error(_max_bytes: int) -> bytes:
        raise UnreadableSubmissionError(error.error.status, error.error.detail)

    return FileNode(name, relative_path, raise_error)


def create_symlink_node(name: str, relative_path: str) -> FileNode:
    """Return the node for a symbolic link, which is never followed."""
    return create_unreadable_node(name, relative_path, UnreadableSubmissionError("link", create_message("file.link")))


def create_depth_limit_node(name: str, relative_path: str) -> FileNode:
    """Return the node for a path that exceeds `limits.MAX_DIRECTORY_DEPTH`."""
    return create_unreadable_node(
        name, relative_path, create_limit_error("directory-depth", limits.MAX_DIRECTORY_DEPTH)
    )
