"""Move the fork server's heap into huge pages.

A fork copies, and an exit frees, one page table entry for each page, so fewer pages make workers cheaper.
"""

import ctypes
from pathlib import Path

HUGE_PAGE_BYTES = 2 * 2**20
MADV_COLLAPSE = 25


def collapse_heap() -> None:
    """Ask Linux to back all private anonymous memory with huge pages. If it refuses, forks are only slower."""
    madvise = ctypes.CDLL(None).madvise
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        address_range, permissions, _, _, inode, *_ = line.split()
        if (permissions, inode) == (b"rw-p", b"0"):
            start, end = (int(address, 16) for address in address_range.split(b"-"))
            aligned_start = start + -start % HUGE_PAGE_BYTES
            for address in range(aligned_start, end - HUGE_PAGE_BYTES + 1, HUGE_PAGE_BYTES):
                madvise(ctypes.c_size_t(address), ctypes.c_size_t(HUGE_PAGE_BYTES), MADV_COLLAPSE)
