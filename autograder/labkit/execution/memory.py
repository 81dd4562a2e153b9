"""Measure the memory usage of another process."""

import ctypes
from functools import cache

import psutil

LIBPROC_PATH = "/usr/lib/libproc.dylib"
RUSAGE_INFO_V0 = 0


class ResourceUsage(ctypes.Structure):
    """macOS's `rusage_info_v0`. Only the field that is read has a name of its own."""

    _fields_ = (
        ("uuid", ctypes.c_uint8 * 16),
        ("preceding_counters", ctypes.c_uint64 * 7),
        ("phys_footprint", ctypes.c_uint64),
        ("timestamps", ctypes.c_uint64 * 2),
    )


def get_memory_bytes(process: psutil.Process) -> int:
    """Return the physical footprint of `process` on macOS, and its resident set size (RSS) on other systems.

    On macOS, RSS omits compressed pages and includes freed ones, so it varies with the machine's load.
    Raises psutil.NoSuchProcess if `process` has exited.
    """
    if psutil.MACOS:
        usage = ResourceUsage()
        if _load_libproc().proc_pid_rusage(process.pid, RUSAGE_INFO_V0, ctypes.byref(usage)) == 0:
            return int(usage.phys_footprint)
        # The call fails for a process that has exited. psutil raises the matching exception below.
    return process.memory_info().rss


@cache
def _load_libproc() -> ctypes.CDLL:
    """Load macOS's process information library, because psutil 7 does not expose `phys_footprint`."""
    return ctypes.CDLL(LIBPROC_PATH)
