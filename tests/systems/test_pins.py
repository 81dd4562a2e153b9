"""The pins install without a compiler, wherever the docs say that they do. These tests query the package index."""

import subprocess
from itertools import product

import pytest
from uv import find_uv_bin

from autograder.build.student_package import STUDENT_FILES_DIRECTORY
from autograder.sandbox.colab_environment import PINS, PREVIOUS_PINS
from tests.support import ROOT

SYSTEMS = ("x86_64-manylinux_2_28", "aarch64-apple-darwin", "x86_64-apple-darwin", "x86_64-pc-windows-msvc")
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
STUDENT_PINS = [STUDENT_FILES_DIRECTORY / "requirements.txt"]
INSTRUCTOR_PINS = ["pyproject.toml", "--extra", "dev", "--constraint", "constraints.txt"]


def get_resolution_error(pins, python, system, *extra_options):
    """Return uv's error if `pins` do not resolve to wheels for `python` on `system`, or else ""."""
    options = ["--quiet", "--only-binary", ":all:", "--python-version", python, "--python-platform", system]
    process = subprocess.run(
        [find_uv_bin(), "pip", "compile", *pins, *options, *extra_options], cwd=ROOT, capture_output=True, text=True
    )
    return f"{python} on {system}: {process.stderr}" if process.returncode else ""


@pytest.mark.parametrize(
    ("pins", "pythons"),
    [
        pytest.param(STUDENT_PINS, PYTHONS, id="student", marks=pytest.mark.slow),
        pytest.param(INSTRUCTOR_PINS, PYTHONS, id="instructor", marks=pytest.mark.exhaustive),
        pytest.param([PINS], PYTHONS[:3], id="colab", marks=pytest.mark.exhaustive),
        pytest.param([PREVIOUS_PINS], PYTHONS[:3], id="previous-colab", marks=pytest.mark.exhaustive),
    ],
)
def test_pins_resolve_to_wheels(pins, pythons):
    """The first case refreshes uv's copy of the index. The others query the index only if that copy is not enough."""
    first_case, *other_cases = product(pythons, SYSTEMS)
    errors = [get_resolution_error(pins, *first_case)]
    errors += [
        get_resolution_error(pins, *case) for case in other_cases if get_resolution_error(pins, *case, "--offline")
    ]
    assert not "".join(errors)


@pytest.mark.slow
def test_unsupported_python_error_names_supported_versions():
    assert "use.python.3.11.to.3.15" in get_resolution_error(STUDENT_PINS, "3.16", SYSTEMS[0])
