"""Measure a worker's time so that a cell's timeout does not depend on the machine's load."""

import time

import psutil

POLL_INTERVAL = 0.2  # In seconds.
MIN_RUNNABLE_CPU_SHARE = 0.02  # A loaded machine is assumed to give a runnable process at least this share of a core.


class CpuTimer:
    """Counts the time that `process` computes or sleeps, but not the time that it waits for a core or a disk."""

    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self._last_cpu_time = 0.0
        self._last_wall_time = time.monotonic()

    def measure_interval(self) -> float:
        """Return the seconds to count since the previous call, which should be `POLL_INTERVAL` ago."""
        cpu_times, wall_time = self._process.cpu_times(), time.monotonic()
        cpu_time = cpu_times.user + cpu_times.system
        cpu_seconds = cpu_time - self._last_cpu_time
        # A longer interval means that this process was itself delayed or suspended.
        wall_seconds = min(wall_time - self._last_wall_time, 2 * POLL_INTERVAL)
        self._last_cpu_time, self._last_wall_time = cpu_time, wall_time
        if psutil.LINUX:
            is_runnable = self._process.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        else:  # macOS and Windows report every process as running.
            is_runnable = cpu_seconds > MIN_RUNNABLE_CPU_SHARE * wall_seconds
        return cpu_seconds if is_runnable else max(cpu_seconds, wall_seconds)
