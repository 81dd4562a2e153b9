"""Fill, measure and empty a worker's working directory, whatever a notebook has left in it."""

import itertools
import os
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

from .data_files import DataFiles, encode_content

MAX_DIRECTORY_BYTES = 256 * 2**20
MAX_ENTRY_COUNT = 2_000


@dataclass(frozen=True)
class DiskUsage:
    """The size of a tree, and the number of its files and directories."""

    byte_count: int = 0
    entry_count: int = 0


NO_USAGE = DiskUsage()


def write_data_files(directory: Path, files: DataFiles) -> DiskUsage:
    """Write `files` into the empty `directory`, and return what they use.

    They are writable by all, because the worker may run as another user. `directory` itself keeps others out.
    """
    subdirectories = sorted({parent for name in files for parent in Path(name).parents[:-1]})
    for subdirectory in subdirectories:
        (directory / subdirectory).mkdir()
        (directory / subdirectory).chmod(0o777)
    byte_count = 0
    for name, content in files.items():
        path = directory / name
        byte_count += path.write_bytes(encode_content(content))
        path.chmod(0o666)
    return DiskUsage(byte_count, len(subdirectories) + len(files))


def is_over_quota(directory: Path, data_usage: DiskUsage = NO_USAGE, skipped_paths: Container[str] = ()) -> bool:
    """Return True if the tree at `directory` exceeds `MAX_DIRECTORY_BYTES` or `MAX_ENTRY_COUNT`, or is unreadable.

    `data_usage` does not count, and the files and directories at `skipped_paths` are not scanned.
    """
    total_bytes, entry_count = -data_usage.byte_count, -data_usage.entry_count
    pending_directories = [str(directory)]
    while pending_directories:
        try:
            with os.scandir(pending_directories.pop()) as entries:
                for entry in entries:
                    if entry.path in skipped_paths:
                        continue
                    total_bytes += entry.stat(follow_symlinks=False).st_size
                    entry_count += 1
                    if total_bytes > MAX_DIRECTORY_BYTES or entry_count > MAX_ENTRY_COUNT:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending_directories.append(entry.path)
        except FileNotFoundError:
            continue  # The notebook is still running, and has deleted the entry.
        except OSError:
            return True  # The path is too long, or the notebook has made it unreadable.
    return False


def clear_directory(directory: Path) -> None:
    """Delete everything in `directory`.

    Nested directories are first moved to the top level, because their paths may exceed the system's maximum length.
    """
    numbered_paths = (directory / str(number) for number in itertools.count())
    unused_paths = (path for path in numbered_paths if not path.exists())
    while entries := list(directory.iterdir()):
        for entry in entries:
            if not _is_real_directory(entry):
                entry.unlink()
                continue
            entry.chmod(0o700)
            for child in list(entry.iterdir()):
                if _is_real_directory(child):
                    child.chmod(0o700)
                    child.rename(next(unused_paths))
                else:
                    child.unlink()
            entry.rmdir()


def _is_real_directory(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()
