"""An on-disk cache of each lesson's build products, shared by xdist workers and by successive test runs.

The layout is `.build_cache/lessons/<source digest>/<lesson digest>/<product>.pickle`. It is safe to delete.
"""

import hashlib
import pickle
import shutil
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

from filelock import FileLock

from autograder.fileio import write_atomically
from autograder.serialization import compute_digest

ROOT = Path(__file__).resolve().parents[1]
CACHE_DIRECTORY = ROOT / ".build_cache"
# The files that a cached product can depend on, as patterns relative to the repository.
SOURCE_PATTERNS = (
    "constraints.txt",
    "tests/support.py",
    "autograder/__init__.py",
    "autograder/errors.py",
    "autograder/fileio.py",
    "autograder/serialization.py",
    "autograder/demo/__init__.py",
    "autograder/demo/notebooks.py",
    "autograder/autograde/**/*",
    "autograder/build/**/*",
    "autograder/course/**/*",
    "autograder/labkit/**/*",
    "autograder/sandbox/**/*",
    "autograder/spreadsheets/**/*",
)

_loaded_products = {}


def load_or_build(lesson, product_name, build_product):
    """Return the cached product `product_name` of `lesson`. On a miss, one process calls `build_product()`.

    Callers in one process get the same object, so they must not mutate it.
    """
    path = _get_source_directory() / compute_lesson_digest(lesson) / f"{product_name}.pickle"
    if path not in _loaded_products:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                write_atomically(path, pickle.dumps(build_product()))
            _loaded_products[path] = pickle.loads(path.read_bytes())
    return _loaded_products[path]


def compute_lesson_digest(lesson):
    """Return a hash of the id, master and data of `lesson`, which is the same for a copy in another directory."""
    # The parsed blocks count too, because a test may have edited the master since it was parsed.
    blocks = [(block.text, block.source) for block in lesson.blocks]
    return compute_digest(lesson.id, lesson.compute_fingerprint(), blocks)


def find_files(patterns):
    """Return the sorted files that match `patterns` in the repository, without bytecode."""
    paths = {path for pattern in patterns for path in ROOT.glob(pattern)}
    return sorted(path for path in paths if path.is_file() and "__pycache__" not in path.parts)


def compute_source_digest(patterns):
    """Return a hash of the files that match `patterns`, and of the versions of Python and the installed libraries."""
    file_hashes = [
        (path.relative_to(ROOT).as_posix(), hashlib.sha256(path.read_bytes()).hexdigest())
        for path in find_files(patterns)
    ]
    versions = sorted({(distribution.name, distribution.version) for distribution in metadata.distributions()})
    return compute_digest(file_hashes, sys.version, versions)


def prepare_directory(category, digest):
    """Return the cache directory for `digest` in `category`, and delete the directories of other digests."""
    directory = CACHE_DIRECTORY / category / digest
    directory.mkdir(parents=True, exist_ok=True)
    for sibling in directory.parent.iterdir():
        if sibling != directory:
            shutil.rmtree(sibling, ignore_errors=True)
    return directory


@cache
def _get_source_directory():
    return prepare_directory("lessons", compute_source_digest(SOURCE_PATTERNS))
