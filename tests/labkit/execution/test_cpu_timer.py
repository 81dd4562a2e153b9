"""Counting a worker's time."""

import subprocess
import sys
import time

import psutil

from autograder.labkit.execution.cpu_timer import POLL_INTERVAL, CpuTimer


def test_sleep_is_counted_if_system_reports_every_process_as_running(monkeypatch):
    monkeypatch.setattr(psutil, "LINUX", False)
    monkeypatch.setattr(psutil.Process, "status", lambda process: psutil.STATUS_RUNNING)
    command = [sys.executable, "-c", "import sys; print(flush=True); sys.stdin.read()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as idle_process:
        idle_process.stdout.readline()
        timer = CpuTimer(psutil.Process(idle_process.pid))
        timer.measure_interval()
        time.sleep(POLL_INTERVAL)
        assert timer.measure_interval() >= POLL_INTERVAL
