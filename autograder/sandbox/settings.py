"""The command-line arguments of the processes that a worker pool starts.

Student code can read them, so they hold only directories and limits, and never a secret or an expected value.
"""

from dataclasses import dataclass

from autograder.labkit.validation import VerbatimText


@dataclass(frozen=True)
class LinuxSandboxSettings:
    """The limits that `linux.LinuxSandbox` applies."""

    private_paths: list[VerbatimText]  # Unreadable, even inside a library directory.
    memory_bytes: int
    cpu_seconds: float
    user_id: int | None  # The account to which root switches a worker.


@dataclass(frozen=True)
class ForkServerSettings:
    """The argument of `fork_server`."""

    root: VerbatimText  # The directory of the slots.
    connection_descriptors: list[int]  # One inherited socket for each slot.
    sandbox: LinuxSandboxSettings | None
    preload: bool
    preloaded_modules: tuple[str, ...]  # Those of a lesson, beyond the standard libraries.
