"""The environment of a lesson that has `requirements`.

It is layered on a base environment, which is reglab's own or one of Colab's: it holds only the packages whose pinned
version the base lacks, and imports the others from the base.
"""

import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.sandbox import installation
from autograder.sandbox.library_paths import BASE_PATHS_FILE_NAME, find_package_directories


def get_lesson_python(base_python: Path, pins: Sequence[str]) -> Path:
    """Return an interpreter that has the versions in `pins`, on top of the packages of `base_python`.

    The environment is installed if necessary. Raises InstallationError.
    """
    is_own_python = base_python == Path(sys.executable)
    base_directories = find_package_directories() if is_own_python else [_find_site_packages(base_python.parents[1])]
    base_paths_text = "".join(f"{directory}\n" for directory in base_directories)
    pins_text = "".join(f"{pin}\n" for pin in _find_missing_pins(pins, base_directories))

    def install(directory: Path) -> None:
        installation.run_uv("venv", "--python", base_python, directory)
        python, pins_path = installation.get_interpreter_path(directory), directory / "requirements.txt"
        pins_path.write_text(pins_text, encoding="utf-8")
        # A sandboxed worker cannot write bytecode caches.
        installation.run_uv("pip", "install", "--python", python, "--no-deps", "--compile-bytecode", "-r", pins_path)
        (_find_site_packages(directory) / BASE_PATHS_FILE_NAME).write_text(base_paths_text, encoding="utf-8")

    content = (base_paths_text + pins_text).encode()
    try:
        return installation.get_cached_python("lesson", content, "the lesson's requirements", install)
    except installation.InstallationError as error:
        raise installation.InstallationError(f"the lesson's requirements could not be installed: {error}") from None


def _find_site_packages(environment_directory: Path) -> Path:
    """Return the package directory of the virtual environment in `environment_directory`."""
    pattern = "Lib/site-packages" if sys.platform == "win32" else "lib/python*/site-packages"
    return next(environment_directory.glob(pattern)).resolve()


def _find_missing_pins(pins: Sequence[str], package_directories: Sequence[Path]) -> list[str]:
    """Return those of `pins` whose version is not the one that `package_directories` provide."""
    versions: dict[str, str] = {}
    for distribution in metadata.distributions(path=list(map(str, package_directories))):
        versions.setdefault(canonicalize_name(distribution.name or ""), distribution.version)

    def is_installed(pin: Requirement) -> bool:
        version = versions.get(canonicalize_name(pin.name))
        return version is not None and pin.specifier.contains(version, prereleases=True)

    return [pin for pin in pins if not is_installed(Requirement(pin))]
