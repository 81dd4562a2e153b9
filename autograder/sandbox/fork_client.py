"""Start the fork servers, and request workers from them."""

import socket
import subprocess
from multiprocessing.connection import Connection
from pathlib import Path

from autograder.labkit.execution.launcher import read_last_log_line
from autograder.labkit.execution.protocol import RunnerError, WorkerSlot
from autograder.sandbox.interpreter import start_interpreter
from autograder.sandbox.settings import ForkServerSettings, LinuxSandboxSettings


class ServerLostError(RunnerError):
    """The fork server of a slot has exited."""


class ForkClient:
    """A `Launcher` that requests each worker of `slot` from the fork server at the other end of `connection`."""

    def __init__(self, slot: WorkerSlot, connection: Connection) -> None:
        self.slot = slot
        self._connection = connection

    def start_worker(self) -> int:
        """Ask the fork server for a worker, and return its process id."""
        return self._receive_integer(request=b"run")

    def wait_for_exit(self, timeout: float | None) -> int | None:
        """Return the worker's exit status, or None if it is still running after `timeout` seconds."""
        return self._receive_integer() if self._connection.poll(timeout) else None

    def close(self) -> None:
        """Do nothing: the servers' parent kills the workers, and the connection closes with this object."""

    def _receive_integer(self, request: bytes = b"") -> int:
        """Send `request` unless it is empty, and return the server's next message."""
        try:
            if request:
                self._connection.send_bytes(request)
            return int(self._connection.recv_bytes())
        except (EOFError, OSError):
            raise ServerLostError(f"the fork server exited: {read_last_log_line(self.slot.root)}") from None


def start_fork_servers(
    python: Path,
    slots: list[WorkerSlot],
    sandbox: LinuxSandboxSettings | None,
    *,
    preload: bool,
    preloaded_modules: tuple[str, ...],
) -> tuple[subprocess.Popen[bytes], list[ForkClient]]:
    """Start a fork server for each of `slots`, which share one root. Return the servers' parent and their clients.

    The parent kills the servers and deletes the root when its stdin is closed.
    """
    client_sockets, server_sockets = zip(*(socket.socketpair() for _ in slots), strict=True)
    descriptors = [server_socket.fileno() for server_socket in server_sockets]
    root = slots[0].root
    parent_process = start_interpreter(
        "autograder.sandbox.fork_server",
        ForkServerSettings(str(root), descriptors, sandbox, preload, preloaded_modules),
        root=root,
        python_command=[str(python)],
        stdin=subprocess.PIPE,
        pass_fds=descriptors,
        start_new_session=True,  # Ctrl-C must reach only the grader, which then shuts the servers down.
    )
    for server_socket in server_sockets:
        server_socket.close()
    connections = [Connection(client_socket.detach()) for client_socket in client_sockets]
    return parent_process, [ForkClient(slot, connection) for slot, connection in zip(slots, connections, strict=True)]
