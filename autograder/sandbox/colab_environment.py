"""Python environments with Colab's current and previous libraries."""

import logging
import sys
from functools import partial
from pathlib import Path

from autograder.labkit.execution.protocol import RunnerError
from autograder.sandbox import installation

PINS = Path(__file__).with_name("colab.txt")
# Notebooks that were written before Colab's last upgrade, or on a past runtime version, may need these.
PREVIOUS_PINS = PINS.with_name("colab-previous.txt")
MAX_PYTHON_VERSION = (3, 13)  # The last that the pinned versions have wheels for. uv fetches it if this one is newer.

logger = logging.getLogger(__name__)


def get_colab_python(pins_path: Path = PINS) -> Path:
    """Return the interpreter of the environment with the versions in `pins_path`, installing it if necessary.

    Raises RunnerError if the installation fails.
    """
    description = f"Colab's {'previous ' if pins_path == PREVIOUS_PINS else ''}versions of the libraries"
    install = partial(_install_environment, pins_path=pins_path)
    try:
        return installation.get_cached_python("colab", pins_path.read_bytes(), description, install)
    except installation.InstallationError as error:
        logger.warning("Colab's libraries could not be installed: %s\nThe next `reglab grade` tries again.", error)
        raise RunnerError("they could not be installed") from None


def _install_environment(directory: Path, pins_path: Path) -> None:
    """Create a virtual environment in `directory`, with the versions in `pins_path`."""
    is_supported = sys.version_info[:2] <= MAX_PYTHON_VERSION
    base_python = sys.executable if is_supported else "{}.{}".format(*MAX_PYTHON_VERSION)
    installation.run_uv("venv", "--python", base_python, directory)
    python = installation.get_interpreter_path(directory)
    # A worker under Seatbelt cannot write bytecode caches.
    compile_options = ["--compile-bytecode"] if sys.platform == "darwin" else []
    installation.run_uv(
        "pip", "install", "--python", python, "--only-binary", ":all:", *compile_options, "-r", pins_path
    )
