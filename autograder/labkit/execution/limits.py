"""The resource limits under which cells run, and the libraries that they may import."""

import sys
from pathlib import Path

DEFAULT_CELL_TIMEOUT = 30.0  # In seconds.
MAX_ADDED_MEMORY_BYTES = 2 * 2**30  # What a notebook may allocate beyond the interpreter's own memory.
MAX_THREAD_COUNT = 64
MAX_OPEN_FILE_COUNT = 256
MAX_FILE_BYTES = 64 * 2**20
MAX_REPORT_BYTES = 32 * 2**20
MAX_EVENT_COUNT = 200
MAX_DETAIL_LENGTH = 300  # Of an error message in a report.

# The statuses with which a worker exits when it detects that it has exceeded a limit.
EXIT_OUT_OF_MEMORY = 97
EXIT_OUT_OF_DISK = 98

OTTER_VERSION = "7.0.0"
OTTER_REQUIREMENT = f"otter-grader=={OTTER_VERSION}"
REQUIRED_LIBRARIES = (
    "ipykernel",
    "matplotlib",
    "numpy",
    "otter-grader",
    "pandas",
    "scikit-learn",
    "scipy",
    "statsmodels",
)
# These and their dependencies are installed wherever a notebook is graded.
LIBRARIES = (*REQUIRED_LIBRARIES, "openpyxl", "seaborn", "tqdm")


def get_notebook_timeout(cell_timeout: float) -> float:
    """Return the seconds that a whole notebook may take, if each cell may take `cell_timeout` seconds."""
    return max(10 * cell_timeout, 60.0)


def limit_resources(memory_bytes: int, cpu_seconds: float) -> None:
    """Limit this process to `memory_bytes` more address space and to `cpu_seconds`, and limit its files. Linux only."""
    import resource

    # The interpreter's own size varies with the machine, so the limit is on what the notebook adds.
    mapped_bytes = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    _set_limits({resource.RLIMIT_AS: mapped_bytes + memory_bytes, resource.RLIMIT_CPU: int(cpu_seconds) + 5})
    limit_files()


def limit_files() -> None:
    """Limit the size of the files that this process writes and how many it opens, and disable core dumps."""
    if sys.platform != "win32":
        import resource

        _set_limits(
            {
                resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
                resource.RLIMIT_NOFILE: MAX_OPEN_FILE_COUNT,
                resource.RLIMIT_CORE: 0,
            }
        )


def _set_limits(limits_by_resource: dict[int, int]) -> None:
    """Set the soft and the hard limit of each resource, but never above its current hard limit."""
    import resource

    for resource_id, requested_limit in limits_by_resource.items():
        _, hard_limit = resource.getrlimit(resource_id)
        limit = requested_limit if hard_limit == resource.RLIM_INFINITY else min(requested_limit, hard_limit)
        resource.setrlimit(resource_id, (limit, limit))
