"""Locate Python's library directories, which a sandboxed notebook may read.

Run as a script by another interpreter, it prints that interpreter's paths as JSON. It therefore imports nothing
from this package.
"""

import json
import site
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

# In the environment of a lesson, this file adds the package directories of the base environment to `sys.path`.
BASE_PATHS_FILE_NAME = "reglab-base.pth"


def find_package_directories() -> list[Path]:
    """Return the directories of this interpreter's installed packages, in the order of `sys.path`."""
    site_directories = [*site.getsitepackages(), site.getusersitepackages()]
    for base_paths_file in [Path(directory, BASE_PATHS_FILE_NAME) for directory in site.getsitepackages()]:
        if base_paths_file.exists():
            site_directories += base_paths_file.read_text(encoding="utf-8").splitlines()
    return [Path(directory).resolve() for directory in sys.path if directory in site_directories]


def find_library_directories() -> set[Path]:
    """Return the directories of this interpreter's standard library and installed packages."""
    standard_directories = {Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "platstdlib")}
    data_directory = Path(sys.prefix, "share").resolve()  # Where a package's data files are installed.
    data_directories = [data_directory] if sys.prefix != sys.base_prefix and data_directory.is_dir() else []
    return standard_directories.union(find_package_directories(), data_directories)


def find_course_copies(library_directories: set[Path]) -> list[Path]:
    """Return the subdirectories that may hold the solutions: this package, and another environment's packages."""
    names = ("autograder", "site-packages", "dist-packages")
    candidates = (directory / name for directory in library_directories for name in names)
    return [path for path in candidates if path.exists() and path not in library_directories]


def main() -> None:
    """Print the paths that `macos.Seatbelt` needs."""
    import matplotlib.font_manager  # The import builds the font cache, so that no worker has to.

    paths_by_field: dict[str, Iterable[object]] = {
        "libraries": find_library_directories(),
        "executables": {sys.prefix, sys.base_prefix, sys.executable},
        "font_caches": Path(matplotlib.get_cachedir()).glob("fontlist*.json"),
    }
    print(json.dumps({field: sorted(map(str, paths)) for field, paths in paths_by_field.items()}))


if __name__ == "__main__":
    main()
