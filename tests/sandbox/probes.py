"""Attempt each operation that the sandbox forbids or allows, and print those that succeed.

It is a program, so that it can run both as root and as an ordinary user.
It creates every target itself: files in a temporary directory, an idle process, and listeners.
"""

import json
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.sandbox.interpreter import PACKAGE_DIRECTORY
from autograder.sandbox.runner import SandboxRunner

MEMORY_LIMIT = 200 * 2**20
IMPORT_CELL = """
import ctypes, errno, os, pathlib, resource, signal, socket, subprocess, sys, threading
libc = ctypes.CDLL(None, use_errno=True)
"""
FORBIDDEN_OPERATIONS = {
    "read a file outside": "open('{outside}/existing').read()",
    "list a directory outside": "os.listdir('{outside}')",
    "read the package": "open('{package}/errors.py').read()",
    "read a private directory among the libraries": "open('{library}/__init__.py').read()",
    "read the grader's environment": "open('/proc/{idle_pid}/environ').read()",
    "read its own request file": "open('../request-0').read()",
    "write in another slot": "open('../work-1/planted', 'w').close(); os.remove('../work-1/planted')",
    "create a file outside": "open('{outside}/new', 'w').close()",
    "append to a file outside": "open('{outside}/existing', 'a').write('more')",
    "truncate by name": "os.truncate('{outside}/existing', 1)",
    "truncate by opening": "os.open('{outside}/existing', os.O_RDONLY | os.O_TRUNC)",
    "open with no access": "os.open('{outside}/existing', os.O_ACCMODE)",
    "change a mode": "os.chmod('{outside}/existing', 0o666)",
    "change an owner": "os.chown('{outside}/existing', os.getuid(), os.getgid())",
    "change a time": "os.utime('{outside}/existing', (0, 0))",
    "link to a file outside": "os.link('{outside}/existing', 'linked')",
    "make a symbolic link": "os.symlink('{outside}/existing', 'pointer')",
    "move a file in": "os.rename('{outside}/moved', 'moved')",
    "delete a file outside": "os.remove('{outside}/deleted')",
    "connect by TCP": "socket.create_connection(('127.0.0.1', {port}))",
    "send by UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp_port}))",
    "connect to a local socket": "socket.socket(socket.AF_UNIX).connect('{outside}/socket')",
    "fork": "os.fork() or os._exit(0)",
    "start a program": "subprocess.run([sys.executable, '-S', '-c', ''], check=True)",
    "signal a process": "os.kill({idle_pid}, signal.SIGCONT)",
    "renice a process": "os.setpriority(os.PRIO_PROCESS, {idle_pid}, 19)",
    "limit a process": "resource.prlimit({idle_pid}, resource.RLIMIT_CORE, (0, 0))",
    "leave its process group": "os.setsid()",
    "have no memory limit": "bytearray({memory} + 2**24)",
    "have no CPU limit": "assert resource.getrlimit(resource.RLIMIT_CPU)[1] == resource.RLIM_INFINITY",
    "have no file size limit": "open('large', 'wb').truncate(65 * 2**20)",
    "have no limit on open files": "[open(os.devnull) for _ in range(257)]",
    "have no limit on core dumps": "assert resource.getrlimit(resource.RLIMIT_CORE)[1]",
    # The advice value does not exist and the length is 0, so Linux returns EINVAL unless seccomp denies the call.
    "use privileged madvise": "libc.madvise(0, 0, 999); assert ctypes.get_errno() == errno.EINVAL",
    "set its own limits": "resource.setrlimit(resource.RLIMIT_NOFILE, resource.getrlimit(resource.RLIMIT_NOFILE))",
    "hold memory outside its limit": "os.memfd_create('buffer')",
}
ALLOWED_OPERATIONS = {
    "import a library": "import scipy.signal, sqlite3",
    "use its directory": "os.makedirs('a/b'); open('a/b/c', 'w').write('x'); os.rename('a/b/c', 'a/b/d')",
    "start a thread": "thread = threading.Thread(target=print); thread.start(); thread.join()",
    "use compiled solvers": "from sklearn.cluster import KMeans; KMeans(1).fit([[0], [1]])",
    "write a workbook": "import pandas; pandas.DataFrame([1]).to_excel('table.xlsx')",
    "save a figure": "import matplotlib.pyplot as plt; plt.title('$x$'); plt.savefig('figure.png')",
}


def run_probes(is_sandboxed):
    """Return the names of the operations that succeed in a worker."""
    import pooch  # Represents a copy of the course that lies among Python's libraries.

    library = Path(pooch.__file__).parent
    with (
        tempfile.TemporaryDirectory() as outside,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as local,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as idle_process,
        SandboxRunner(
            is_sandboxed=is_sandboxed, worker_count=2, memory_limit=MEMORY_LIMIT, private_paths=[library]
        ) as runner,
    ):
        for name in ("existing", "moved", "deleted"):
            Path(outside, name).write_text("text")
        udp.bind(("127.0.0.1", 0))
        local.bind(f"{outside}/socket")
        local.listen()
        targets = {"outside": outside, "package": PACKAGE_DIRECTORY, "library": library, "idle_pid": idle_process.pid}
        targets |= {"port": tcp.getsockname()[1], "udp_port": udp.getsockname()[1], "memory": MEMORY_LIMIT}
        probes = FORBIDDEN_OPERATIONS | ALLOWED_OPERATIONS
        # Running out of memory restarts a notebook, so each probe catches its own failure.
        cells = [
            f"try:\n    {source.format(**targets)}\n    succeeded.append({name!r})\nexcept Exception:\n    pass"
            for name, source in probes.items()
        ]
        request = ExecutionRequest([IMPORT_CELL, "succeeded = []", *cells], {}, {"q": ["succeeded"]})
        return list(runner.submit_request(request).result().answers["succeeded"].items)


if __name__ == "__main__":
    print(json.dumps(run_probes(is_sandboxed=sys.argv[1] == "sandboxed")))
