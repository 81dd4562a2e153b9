"""The sandbox on Linux: Landlock for files, seccomp for system calls, and resource limits."""

import ctypes
import errno
import os
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.labkit.execution.limits import limit_resources
from autograder.sandbox.library_paths import find_course_copies, find_library_directories
from autograder.sandbox.settings import LinuxSandboxSettings

if TYPE_CHECKING:
    from py_landlock import RulesetFd
    from pyseccomp import SyscallFilter

# Anything not listed fails with "permission denied": new sockets, signals, new processes, and the changes to a
# file's mode, owner, times and attributes that Landlock does not cover. The one socket that a worker can send to
# is that of its own event loop.
ALLOWED_SYSCALLS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2 sendfile
    fstat stat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync brk mmap munmap mremap mprotect mbind get_mempolicy
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    select pselect6 poll ppoll pause nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getuid geteuid getgid getegid getrusage getrlimit uname sysinfo getrandom
    recvfrom sendto exit exit_group
""".split()  # noqa: SIM905
CLONE_THREAD = 0x10000
MADV_HWPOISON = 100
PR_SET_SECCOMP, SECCOMP_MODE_FILTER, INSTRUCTION_SIZE = 22, 2, 8
RESERVED_DESCRIPTOR_COUNT = 64  # Left free when descriptors of the rules' paths are kept open.
SYSTEM_FILES = (
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/urandom",
    "/usr/share/fonts",
    "/usr/share/zoneinfo",
)


def describe_missing_feature() -> str | None:
    """Return a message that says whether Landlock or libseccomp is missing, or None if both are available."""
    if not _has_landlock():
        return (
            "this kernel does not offer Landlock. It came with Linux 5.13, but a newer kernel may leave it out of its "
            "`lsm=` boot option, and Docker Desktop and gVisor have none"
        )
    return None if _has_seccomp() else "libseccomp is not installed (on Debian or Ubuntu: apt install libseccomp2)"


def _has_landlock() -> bool:
    from py_landlock import LandlockError, get_abi_version

    try:
        return get_abi_version() > 0
    except (LandlockError, OSError):
        return False


def _has_seccomp() -> bool:
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError):
        return False
    return True


class LinuxSandbox:
    """The policy for one `working_directory`. The fork server builds it once, and each of its workers enters it.

    With `settings.user_id`, root switches the worker to that account. File permissions then protect what Landlock
    would, so Landlock and seccomp are added only where the system has them.
    """

    def __init__(self, working_directory: Path, settings: LinuxSandboxSettings) -> None:
        self._settings = settings
        self._ruleset: RulesetFd | None = None
        self._path_descriptors: list[int] = []
        self._syscall_filter: _CompiledFilter | None = None
        if settings.user_id is None or _has_landlock():
            private_paths = [Path(path) for path in settings.private_paths]
            self._ruleset, self._path_descriptors = _create_file_ruleset(working_directory, private_paths)
        if settings.user_id is None or _has_seccomp():
            self._syscall_filter = _CompiledFilter(_create_syscall_filter())

    def close_path_descriptors(self) -> None:
        """Close a forked child's copies of the descriptors that the fork server keeps open.

        Call it before the child opens any file, so that the child's own descriptors get low numbers:
        `select` accepts none above 1023.
        """
        while self._path_descriptors:
            os.close(self._path_descriptors.pop())

    def enter_sandbox(self) -> None:
        """Restrict the calling process irreversibly."""
        import resource

        from py_landlock import prctl, restrict_self

        user_id = self._settings.user_id
        limit_resources(self._settings.memory_bytes, self._settings.cpu_seconds)
        if user_id is not None:
            os.setgroups([])
            os.setgid(user_id)
            os.setuid(user_id)
        prctl.set_no_new_privs()
        if self._ruleset is not None:
            restrict_self(self._ruleset, None)
            os.close(self._ruleset)
        if self._syscall_filter is not None:
            try:
                self._syscall_filter.load_filter()
                return
            except OSError:
                if user_id is None:
                    raise
        resource.setrlimit(resource.RLIMIT_NPROC, (0, 0))  # Without seccomp, only this stops new processes.


class _CompiledFilter:
    """A seccomp filter as BPF code. libseccomp's own `load` would compile it again in every worker."""

    def __init__(self, syscall_filter: "SyscallFilter") -> None:
        with tempfile.TemporaryFile() as file:
            syscall_filter.export_bpf(file)
            file.seek(0)
            code = file.read()
        self._code = ctypes.create_string_buffer(code)
        self._program = struct.pack("HP", len(code) // INSTRUCTION_SIZE, ctypes.addressof(self._code))
        self._prctl = ctypes.CDLL(None, use_errno=True).prctl

    def load_filter(self) -> None:
        """Apply the filter to the calling process. Raises OSError."""
        if self._prctl(PR_SET_SECCOMP, ctypes.c_ulong(SECCOMP_MODE_FILTER), self._program):
            raise OSError(ctypes.get_errno(), "the seccomp filter was rejected")


def _create_file_ruleset(working_directory: Path, private_paths: list[Path]) -> tuple["RulesetFd", list[int]]:
    """Return the Landlock ruleset, and descriptors of its paths that must stay open while it is in use.

    A rule is bound to an inode. 9p, which serves /mnt/c under WSL2, creates a new inode at each lookup of a path
    that no process has open, and the rule then stops matching.
    """
    from py_landlock import (
        AccessFs,
        PathBeneathAttr,
        RulesetAttr,
        abi,
        add_rule,
        create_ruleset,
        get_abi_version,
    )

    supported_access = abi.get_supported_fs(get_abi_version())
    ruleset = create_ruleset(RulesetAttr(handled_access_fs=supported_access))
    max_descriptor = _raise_descriptor_limit() - RESERVED_DESCRIPTOR_COUNT
    path_descriptors: list[int] = []

    def allow_access(path: Path, access: AccessFs) -> None:
        descriptor = os.open(path, os.O_PATH)
        add_rule(ruleset, PathBeneathAttr(allowed_access=access & supported_access, parent_fd=descriptor))
        if descriptor < max_descriptor:
            path_descriptors.append(descriptor)
        else:  # Other file systems do not need it, so a low hard limit must not prevent grading.
            os.close(descriptor)

    libraries, course_copies = _find_readable_paths()
    for library in libraries:
        if library.is_dir():
            allow_access(library, AccessFs.READ_DIR)  # Importing lists it, and file names are not secret.
        for path in _exclude_paths(library, private_paths + course_copies):
            allow_access(path, AccessFs.READ_FILE)
    file_access = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    allow_access(Path(os.devnull), file_access)
    entry_access = AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR | AccessFs.REFER
    allow_access(working_directory, file_access | entry_access | AccessFs.READ_DIR)
    return ruleset, path_descriptors


def _raise_descriptor_limit() -> int:
    """Raise the soft limit on open files to the hard limit, and return it. A ruleset can have thousands of paths."""
    import resource

    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
    return hard_limit


def _find_readable_paths() -> tuple[set[Path], list[Path]]:
    """Return the paths of this process's libraries and `SYSTEM_FILES`, and those below them that may hold a course."""
    python_directories = find_library_directories()
    mapped_paths = [line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_bytes().splitlines()]
    shared_objects = [Path(os.fsdecode(path)) for path in mapped_paths if b".so" in path.rpartition(b"/")[2]]
    native_directories = {
        directory
        for directory in {path.parent for path in shared_objects}
        if not any(map(directory.is_relative_to, python_directories))
    }
    system_paths = {Path(name).resolve() for name in SYSTEM_FILES}
    readable_paths = {path for path in python_directories | native_directories | system_paths if path.exists()}

    python_installations = [path for directory in native_directories for path in directory.glob("python[23]*")]
    other_installations = [path for path in python_installations if path not in python_directories]
    return readable_paths, [*other_installations, *find_course_copies(python_directories)]


def _exclude_paths(path: Path, excluded_paths: list[Path]) -> Iterator[Path]:
    """Yield the fewest paths that cover the tree at `path` without `excluded_paths`. Landlock has no deny rules."""
    if path in excluded_paths:
        return
    excluded_descendants = [excluded for excluded in excluded_paths if excluded.is_relative_to(path)]
    if not excluded_descendants:
        yield path
        return
    affected_names = {excluded.relative_to(path).parts[0] for excluded in excluded_descendants}
    for child in path.iterdir():
        if child.name in affected_names:
            yield from _exclude_paths(child, excluded_paths)
        elif not child.is_symlink():  # A rule on a symbolic link would allow its target.
            yield child


def _create_syscall_filter() -> "SyscallFilter":
    """Return the seccomp filter: `ALLOWED_SYSCALLS`, and a few others with restricted arguments."""
    import fcntl
    import termios

    from pyseccomp import ALLOW, EQ, ERRNO, LT, MASKED_EQ, Arg, SyscallFilter

    syscall_filter = SyscallFilter(ERRNO(errno.EPERM))
    for name in ALLOWED_SYSCALLS:
        syscall_filter.add_rule(ALLOW, name)
    # Before its third version, Landlock lets a file that is opened for reading be truncated.
    # And in the fourth access mode, neither reading nor writing, it lets any file or device be opened.
    for name, flags_index in (("open", 1), ("openat", 2)):
        syscall_filter.add_rule(ALLOW, name, Arg(flags_index, MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_RDONLY))
        for mode in (os.O_WRONLY, os.O_RDWR):
            syscall_filter.add_rule(ALLOW, name, Arg(flags_index, MASKED_EQ, os.O_ACCMODE, mode))
    # Threads, but no processes. The flags of clone3 cannot be inspected; on ENOSYS, libc falls back to clone.
    syscall_filter.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    syscall_filter.add_rule(ERRNO(errno.ENOSYS), "clone3")
    syscall_filter.add_rule(ALLOW, "madvise", Arg(2, LT, MADV_HWPOISON))  # Root could poison shared pages.
    syscall_filter.add_rule(ALLOW, "prlimit64", Arg(2, EQ, 0))  # Reading only: root could raise its limits.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_DUPFD_CLOEXEC):
        syscall_filter.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    for request in (termios.TCGETS, termios.TIOCGWINSZ, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        syscall_filter.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    return syscall_filter
