"""Run requests concurrently in sandboxed workers, in the Python environment that each needs."""

import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from autograder.labkit.checks.runtime_settings import (
    COLAB_ENVIRONMENT,
    PINNED_ENVIRONMENT,
    PREVIOUS_COLAB_ENVIRONMENT,
    RuntimeSettings,
)
from autograder.labkit.execution.limits import DEFAULT_CELL_TIMEOUT, MAX_ADDED_MEMORY_BYTES
from autograder.labkit.execution.protocol import Request, ResultT, RunnerError
from autograder.sandbox.interpreter import PACKAGE_DIRECTORY
from autograder.sandbox.worker_pool import SandboxConfig, WorkerPool

DEFAULT_PYTHON = Path(sys.executable)
MAX_POOL_COUNT = 4  # Beyond this, idle pools are stopped. One lesson uses three, besides the default pool.


def count_cores() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class LazyEnvironment:
    """A Python environment that `install` provides at first use. A failure is cached too, and not retried."""

    def __init__(self, install: Callable[[], Path] | None) -> None:
        self._install = install
        self._lock = threading.Lock()
        self._result: Path | RunnerError | None = None

    def get_python(self) -> Path | None:
        """Return the interpreter, or None if `install` is None. Raises RunnerError if `install` did."""
        with self._lock:
            if self._install and not self._result:
                try:
                    self._result = self._install()
                except RunnerError as error:
                    self._result = error
        if isinstance(self._result, RunnerError):
            raise RunnerError(str(self._result))
        return self._result


@dataclass(frozen=True)
class PoolKey:
    """What the requests that share a `WorkerPool` have in common."""

    python: Path
    cell_timeout: float
    preloaded_modules: tuple[str, ...] = ()


class SandboxRunner:
    """Runs up to `worker_count` requests at a time, by default one for each core. Use it as a context manager.

    No process is started until `start_workers` or the first `submit_request`.

    `cell_timeout` is in seconds, and `memory_limit` is the number of bytes that a notebook may allocate.
    `private_paths` stay unreadable even if they lie among Python's libraries.
    `user` is the id of the account that root runs sandboxed notebooks as.
    `colab` returns a Python with Colab's libraries, or raises RunnerError. It is called when first needed.
    `previous_colab` does the same for the versions that Colab had before its last upgrade.
    `lesson_environment(base_python, pins)` returns a Python with a lesson's `pins`, or raises RunnerError.
    With `low_memory`, only one Python environment is kept running at a time. That requires `worker_count=1`.
    `preload=False` starts faster, but makes each notebook slower and may deny it system files. It is for tests.
    """

    def __init__(
        self,
        *,
        is_sandboxed: bool,
        worker_count: int | None = None,
        cell_timeout: float = DEFAULT_CELL_TIMEOUT,
        memory_limit: int = MAX_ADDED_MEMORY_BYTES,
        private_paths: Sequence[Path] = (),
        user: int | None = None,
        colab: Callable[[], Path] | None = None,
        previous_colab: Callable[[], Path] | None = None,
        lesson_environment: Callable[[Path, Sequence[str]], Path] | None = None,
        low_memory: bool = False,
        preload: bool = True,
    ) -> None:
        self.is_sandboxed = is_sandboxed
        self.worker_count = worker_count or count_cores()
        self.cell_timeout = cell_timeout
        self._config = SandboxConfig(
            is_sandboxed=is_sandboxed,
            worker_count=self.worker_count,
            cell_timeout=cell_timeout,
            memory_limit=memory_limit,
            private_paths=[PACKAGE_DIRECTORY, *private_paths],
            user_id=user,
            preload=preload,
        )
        self._max_pool_count = 1 if low_memory else MAX_POOL_COUNT
        self._colab = LazyEnvironment(colab)
        self._previous_colab = LazyEnvironment(previous_colab)
        self._thread_pool = ThreadPoolExecutor(self.worker_count)
        self._install_lesson_environment = lesson_environment
        self._lesson_environments: dict[tuple[Path, tuple[str, ...]], LazyEnvironment] = {}
        self._pools: dict[PoolKey, WorkerPool] = {}  # The least recently used comes first.
        self._pool_use_counts: Counter[PoolKey] = Counter()
        self._pools_lock = threading.Lock()
        self._is_closed = False

    def start_workers(self) -> None:
        """Start loading the default Python's libraries, without waiting for them."""
        with self._use_pool(PoolKey(DEFAULT_PYTHON, self.cell_timeout)) as pool:
            pool.start_workers()

    def get_colab_python(self) -> Path | None:
        """Return the Python with Colab's libraries, or None if this runner has none. Raises RunnerError."""
        return self._colab.get_python()

    def get_previous_colab_python(self) -> Path | None:
        """Return the Python with Colab's previous libraries, or None if this runner has none. Raises RunnerError."""
        return self._previous_colab.get_python()

    def has_colab(self) -> bool:
        """Return True if the Python with Colab's libraries is available, installing it if necessary."""
        try:
            return self.get_colab_python() is not None
        except RunnerError:
            return False

    def submit_request(self, request: Request[ResultT], python: Path = DEFAULT_PYTHON) -> Future[ResultT]:
        """Queue `request` for the interpreter `python`, with the packages of `request.runtime` added.

        Raises RunnerError if those cannot be installed. The future may raise NotebookTimeoutError or RunnerError.
        """
        runtime = request.runtime
        cell_timeout = max(self.cell_timeout, runtime.cell_timeout)
        key = PoolKey(self._get_lesson_python(python, runtime), cell_timeout, runtime.preloaded_modules)
        if python != DEFAULT_PYTHON:
            # In the caller's thread, so that the pool's threads can run other notebooks meanwhile.
            with self._use_pool(key) as pool:
                pool.wait_until_warm()
        return self._thread_pool.submit(self._run_request, key, request)

    def _run_request(self, key: PoolKey, request: Request[ResultT]) -> ResultT:
        with self._use_pool(key) as pool:
            return pool.run_request(request)

    def _get_lesson_python(self, base_python: Path, runtime: RuntimeSettings) -> Path:
        """Return `base_python` with the requirements of `runtime`, which are installed at first use."""
        if not runtime.requirements:
            return base_python
        if self._install_lesson_environment is None:
            raise RunnerError("this runner cannot install a lesson's requirements")
        pins = runtime.pins[self._get_environment_name(base_python)]
        new_environment = LazyEnvironment(partial(self._install_lesson_environment, base_python, pins))
        python = self._lesson_environments.setdefault((base_python, pins), new_environment).get_python()
        assert python
        return python

    def _get_environment_name(self, base_python: Path) -> str:
        if base_python == DEFAULT_PYTHON:
            return PINNED_ENVIRONMENT
        is_current_colab = self.has_colab() and base_python == self.get_colab_python()
        return COLAB_ENVIRONMENT if is_current_colab else PREVIOUS_COLAB_ENVIRONMENT

    @contextmanager
    def _use_pool(self, key: PoolKey) -> Iterator[WorkerPool]:
        """Yield the pool for `key`, which is created if necessary, and is not stopped as idle during the block."""
        with self._pools_lock:
            if self._is_closed:
                raise RunnerError("grading was stopped")
            pool = self._pools.pop(key, None)
            if pool is None:
                self._stop_idle_pools()
                config = replace(
                    self._config,
                    cell_timeout=key.cell_timeout,
                    preloaded_modules=key.preloaded_modules,
                    prestart=key.python == DEFAULT_PYTHON,  # Other pools are mostly idle, and would only hold memory.
                )
                pool = WorkerPool(key.python, config)
            self._pools[key] = pool
            self._pool_use_counts[key] += 1
        try:
            yield pool
        finally:
            with self._pools_lock:
                self._pool_use_counts[key] -= 1

    def _stop_idle_pools(self) -> None:
        """Stop the least recently used idle pools until one more is within the limit."""
        for key in list(self._pools):
            if len(self._pools) >= self._max_pool_count and not self._pool_use_counts[key]:
                pool = self._pools.pop(key)
                pool.stop_workers()
                pool.delete_directories()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._thread_pool.shutdown(wait=False, cancel_futures=True)
        with self._pools_lock:
            self._is_closed = True
        for pool in self._pools.values():
            pool.stop_workers()
        self._thread_pool.shutdown()
        for pool in self._pools.values():
            pool.delete_directories()
