"""The files that pin the base environments, on which the environment of a lesson is layered."""

from pathlib import Path

from autograder.labkit.checks.runtime_settings import COLAB_ENVIRONMENT, PINNED_ENVIRONMENT, PREVIOUS_COLAB_ENVIRONMENT
from autograder.sandbox.colab_environment import PINS, PREVIOUS_PINS
from autograder.sandbox.interpreter import PACKAGE_DIRECTORY


def find_pins_paths() -> dict[str, Path]:
    """Return the pins file of each base environment by its name. reglab's own comes first."""
    # The first is in an installed package, and the second in a checkout.
    candidates = (PACKAGE_DIRECTORY / "bundled" / "constraints.txt", PACKAGE_DIRECTORY.parent / "constraints.txt")
    return {
        PINNED_ENVIRONMENT: next(path for path in candidates if path.exists()),
        COLAB_ENVIRONMENT: PINS,
        PREVIOUS_COLAB_ENVIRONMENT: PREVIOUS_PINS,
    }
