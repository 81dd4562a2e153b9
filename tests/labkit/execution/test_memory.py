"""The memory limit on macOS, tested against a mock of `proc_pid_rusage`."""

import ctypes
import struct
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from autograder.labkit.execution import memory
from autograder.labkit.execution.limits import MAX_ADDED_MEMORY_BYTES
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.labkit.execution.supervisor import MAX_MEMORY_BYTES
from autograder.sandbox.worker_pool import SandboxConfig, WorkerPool

# A UUID, six counters, the resident size, the physical footprint and two timestamps.
RUSAGE_INFO_V0_LAYOUT = struct.Struct("16s10Q")
RESIDENT_BYTES = 2**20


@pytest.fixture
def mock_libproc(monkeypatch):
    """Return a function that installs a libproc whose footprint is `get_footprint(pid)`, or fails on None."""

    def install_mock(get_footprint):
        def fill_rusage(pid, flavor, buffer):
            assert flavor == 0
            footprint = get_footprint(pid)
            if footprint is None:
                return -1
            record = RUSAGE_INFO_V0_LAYOUT.pack(b"u" * 16, 1, 2, 3, 4, 5, 6, RESIDENT_BYTES, footprint, 7, 8)
            ctypes.memmove(buffer, record, len(record))
            return 0

        monkeypatch.setattr(memory, "psutil", SimpleNamespace(MACOS=True))
        monkeypatch.setattr(memory, "_load_libproc", lambda: SimpleNamespace(proc_pid_rusage=fill_rusage))

    return install_mock


def test_buffer_has_size_of_rusage_info_v0():
    assert ctypes.sizeof(memory.ResourceUsage) == RUSAGE_INFO_V0_LAYOUT.size


def test_macos_reads_physical_footprint(mock_libproc):
    process = psutil.Process()
    mock_libproc({process.pid: 5 * 2**30}.get)
    assert memory.get_memory_bytes(process) == 5 * 2**30


def test_exited_process_raises_no_such_process(mock_libproc):
    mock_libproc(lambda pid: None)
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as child:
        process = psutil.Process(child.pid)
    with pytest.raises(psutil.NoSuchProcess):
        memory.get_memory_bytes(process)


def test_measurement_includes_allocation_on_this_system():
    allocation_bytes = 64 * 2**20
    program = f"input(); data = b'x' * {allocation_bytes}; print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdin.write(b"\n")
        child.stdin.flush()
        child.stdout.readline()
        measured_bytes = memory.get_memory_bytes(psutil.Process(child.pid))
        child.communicate(b"\n")
    assert allocation_bytes < measured_bytes < 2 * allocation_bytes


@pytest.mark.slow
def test_supervisor_stops_cell_whose_footprint_exceeds_limit(mock_libproc, tmp_path):
    marker = tmp_path / "pid"

    def get_footprint(pid):
        is_over_limit = marker.exists() and marker.read_text() == str(pid)
        return MAX_MEMORY_BYTES + 1 if is_over_limit else RESIDENT_BYTES

    mock_libproc(get_footprint)
    cell = f"import os, pathlib, time\npathlib.Path({str(marker)!r}).write_text(str(os.getpid())), time.sleep(60)"
    pool = WorkerPool(Path(sys.executable), SandboxConfig(False, 1, 10, MAX_ADDED_MEMORY_BYTES, [], None, "darwin"))
    try:
        result = pool.run_request(ExecutionRequest([cell, "value = 1"], {}, {"q1": ["value"]}))
    finally:
        pool.stop_workers()
        pool.delete_directories()
    assert [(event.cell_number, event.event_type) for event in result.events] == [(1, "memory")]
    assert result.answers["value"].items == (1,)
