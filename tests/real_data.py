"""Locate the real datasets, which may not be redistributed and so are not in the repository."""

import os
from pathlib import Path

import pytest


def get_real_data_directory():
    """Return the directory that REGLAB_REAL_DATA names, or skip the test if it is unset."""
    directory = os.environ.get("REGLAB_REAL_DATA")
    if not directory:
        pytest.skip("needs the real data: set REGLAB_REAL_DATA to a directory of the files in data/README.md")
    return Path(directory).resolve()
