"""Open an untrusted zip as a file tree, without extracting it to disk and within `limits`."""

import io
import re
import stat
import zipfile
from functools import partial

from autograder.file_tree import limits
from autograder.file_tree.nodes import (
    ENVIRONMENT_SENTINEL_NAMES,
    DecompressionBudget,
    DirectoryNode,
    FileNode,
    create_depth_limit_node,
    create_symlink_node,
    is_ignored_file,
    join_path,
    normalize_name,
)
from autograder.fileio import decode_text
from autograder.labkit.i18n import create_message
from autograder.labkit.notebook.errors import UnreadableSubmissionError, create_limit_error
from autograder.labkit.notebook.reader import MB

_MAX_NAME_LENGTH = 600  # More than any file system allows.
# Listing and opening a member take time even if it is empty, so they count against the budget as this many bytes.
_LISTING_COST_BYTES = 1_000
_OPENING_COST_BYTES = 20_000
_PATH_CHARACTER_COST_BYTES = 10
# Bits of `ZipInfo.flag_bits`.
_ENCRYPTED_FLAG = 0x1
_UTF8_NAME_FLAG = 0x800


class _ZipStream(io.BufferedReader):
    """Limits the size of one read, since zipfile reads a zip's whole index in one call."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > limits.MAX_ZIP_INDEX_BYTES:
            raise create_limit_error("zip-index", limits.MAX_ZIP_INDEX_BYTES // MB)
        return super().read(size)

    def __del__(self) -> None:
        # The zip must stay open for as long as any node refers to one of its members.
        self.close()


def open_zip(file: FileNode) -> DirectoryNode:
    """Return the contents of the zip `file`. Raise UnreadableSubmissionError if it is damaged or exceeds a limit."""
    try:
        archive, budget = _open_archive(file)
    except UnreadableSubmissionError:
        raise
    except Exception as error:  # Damage surfaces as many exception types in zipfile, struct and the codecs.
        raise UnreadableSubmissionError("damaged-zip", create_message("file.damaged-zip")) from error
    members = archive.infolist()
    if len(members) > limits.MAX_ZIP_MEMBER_COUNT:
        raise create_limit_error("zip-files", limits.MAX_ZIP_MEMBER_COUNT)
    budget.reduce_by(_LISTING_COST_BYTES * len(members))
    builder = _TreeBuilder(DirectoryNode(file.name, file.relative_path), archive, budget)
    for member_path, member in sorted(
        zip(_decode_member_paths(members), members, strict=True), key=lambda pair: pair[0]
    ):
        builder.add_member(member_path, member)
    builder.clear_environments()
    return builder.root


def _open_archive(file: FileNode) -> tuple[zipfile.ZipFile, DecompressionBudget]:
    """Open `file` from disk or, if it is a member of another zip, from memory."""
    if not file.read(1):
        raise UnreadableSubmissionError("empty-file", create_message("file.empty"))
    if file.path:
        budget = DecompressionBudget(limits.BASE_BUDGET_BYTES + limits.MAX_COMPRESSION_RATIO * file.size)
        return zipfile.ZipFile(_ZipStream(io.FileIO(file.path))), budget
    parent_budget = file.budget
    assert parent_budget
    if parent_budget.depth >= limits.MAX_ZIP_DEPTH:
        raise create_limit_error("zip-depth", limits.MAX_ZIP_DEPTH)
    buffered_bytes = parent_budget.buffered_bytes + file.size
    if buffered_bytes > limits.MAX_INNER_ZIP_BYTES:
        raise create_limit_error("inner-zip", limits.MAX_INNER_ZIP_BYTES // MB)
    budget_bytes = limits.INNER_BASE_BUDGET_BYTES + limits.MAX_COMPRESSION_RATIO * file.compressed_size
    budget = DecompressionBudget(budget_bytes, parent_budget, parent_budget.depth + 1, buffered_bytes)
    return zipfile.ZipFile(_ZipStream(io.BytesIO(file.read(file.size)))), budget


class _TreeBuilder:
    """Arranges the flat list of members of `archive` as a tree below `root`."""

    def __init__(self, root: DirectoryNode, archive: zipfile.ZipFile, budget: DecompressionBudget) -> None:
        self.root = root
        self._archive = archive
        self._budget = budget
        self._directories: dict[tuple[DirectoryNode, str], DirectoryNode] = {}  # By parent and name.

    def add_member(self, member_path: str, member: zipfile.ZipInfo) -> None:
        """Add `member` at `member_path`, and any missing parents. Nothing at or below an ignored name is added."""
        names = _split_member_path(member_path)
        is_directory = member_path.endswith(("/", "\\"))
        parent = self.root
        for depth, name in enumerate(names, start=1):
            relative_path = join_path(parent.relative_path, name)
            if is_ignored_file(name):
                return
            if depth > limits.MAX_DIRECTORY_DEPTH:
                parent.children.append(create_depth_limit_node(name, relative_path))
            elif depth == len(names) and not is_directory:
                parent.children.append(self._create_file(member, name, relative_path))
            else:
                parent = self._ensure_directory(parent, name, relative_path)

    def clear_environments(self) -> None:
        """Remove the children of each directory that is a Python environment."""
        for directory in self._directories.values():
            names = {child.name for child in directory.children}
            if names & ENVIRONMENT_SENTINEL_NAMES and not any(name.endswith(".ipynb") for name in names):
                directory.children.clear()

    def _ensure_directory(self, parent: DirectoryNode, name: str, relative_path: str) -> DirectoryNode:
        if (parent, name) not in self._directories:
            if len(self._directories) >= limits.MAX_ZIP_MEMBER_COUNT:
                raise create_limit_error("zip-directories", limits.MAX_ZIP_MEMBER_COUNT)
            self._budget.reduce_by(_LISTING_COST_BYTES + _PATH_CHARACTER_COST_BYTES * len(relative_path))
            self._directories[parent, name] = DirectoryNode(name, relative_path)
            parent.children.append(self._directories[parent, name])
        return self._directories[parent, name]

    def _create_file(self, member: zipfile.ZipInfo, name: str, relative_path: str) -> FileNode:
        unix_mode = member.external_attr >> 16
        if stat.S_ISLNK(unix_mode):
            return create_symlink_node(name, relative_path)
        read = partial(_read_member, self._archive, member, self._budget)
        return FileNode(
            name, relative_path, read, member.file_size, compressed_size=member.compress_size, budget=self._budget
        )


def _split_member_path(member_path: str) -> list[str]:
    """Return the normalized names in `member_path`, up to the first that exceeds the depth limit, without any ".."."""
    names = [name for name in re.split(r"[/\\]", member_path) if name not in ("", ".", "..")]
    return [normalize_name(name[:_MAX_NAME_LENGTH]) for name in names[: limits.MAX_DIRECTORY_DEPTH + 1]]


def _decode_member_paths(members: list[zipfile.ZipInfo]) -> list[str]:
    """Return the path of each of `members`.

    Older tools write paths in the system's encoding without declaring it, and zipfile decodes those as CP437. Their
    actual encoding is detected from all of them together.
    """
    paths = [member.filename for member in members]
    undeclared_indexes = [
        index
        for index, member in enumerate(members)
        if not member.flag_bits & _UTF8_NAME_FLAG and not paths[index].isascii()
    ]
    if not undeclared_indexes:
        return paths
    raw_paths = b"\n".join(paths[index].replace("\n", " ").encode("cp437", "replace") for index in undeclared_indexes)
    # CP850 has the accented letters of CP437 at the same code points, and more of them.
    text = decode_text(raw_paths, western="cp850")
    if text is None:
        # Percent escapes keep the paths distinct, and cannot be mistaken for a real name.
        text = "".join(chr(byte) if byte < 0x80 else f"%{byte:02X}" for byte in raw_paths)
    for index, path in zip(undeclared_indexes, text.split("\n"), strict=True):
        paths[index] = path
    return paths


def _read_member(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, budget: DecompressionBudget, max_bytes: int
) -> bytes:
    if member.flag_bits & _ENCRYPTED_FLAG:
        raise UnreadableSubmissionError("encrypted-zip", create_message("file.encrypted"))
    # With the other compression methods, zipfile cannot limit the output of one read.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableSubmissionError("damaged-zip", create_message("file.compression"))
    byte_count = min(member.file_size, max_bytes)
    budget.reduce_by(byte_count + _OPENING_COST_BYTES)
    buffer = io.BytesIO()
    try:
        with archive.open(member) as stream:
            while chunk := stream.read(min(MB, byte_count - buffer.tell())):
                buffer.write(chunk)
    except Exception as error:  # As in `open_zip`.
        raise UnreadableSubmissionError("damaged-zip", create_message("file.damaged-member")) from error
    return buffer.getvalue()
