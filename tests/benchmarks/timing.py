"""Measure the wall-clock time of functions and commands, and the memory of a command."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from tests.support import ROOT

BIN_DIRECTORY = Path(sys.executable).parent
SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")


def measure_call(function, *arguments):
    """Return the seconds that `function(*arguments)` takes."""
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def measure_commands(commands, working_directory, *, process_count=1):
    """Return the seconds that all of `commands` take, running `process_count` of them at a time."""

    def run_command(command):
        search_path = f"{command[0].parent}{os.pathsep}{os.environ['PATH']}"  # As if its environment were activated.
        environment = os.environ | SINGLE_THREAD_ENVIRONMENT | {"PATH": search_path}
        process = subprocess.run(command, cwd=working_directory, env=environment, capture_output=True, text=True)
        assert process.returncode == 0, process.stdout + process.stderr

    start = time.perf_counter()
    with ThreadPoolExecutor(process_count) as executor:
        list(executor.map(run_command, commands))
    return time.perf_counter() - start


def measure_time_and_memory(command):
    """Return the seconds of `command`, and the peak total proportional set size of its processes, in bytes."""
    start, peak_bytes = time.perf_counter(), 0
    with psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while psutil.wait_procs([process], timeout=1)[1]:  # One sample a second.
            try:
                processes = [process, *process.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(member.memory_full_info().pss for member in processes))
            except psutil.Error:
                continue  # A worker exited while it was being measured.
    return time.perf_counter() - start, peak_bytes
