"""Make a notebook's random draws reproducible, and vary them on request to measure their spread."""

import copy
import functools
import os
import random
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import MethodType
from typing import Any

import numpy as np
import pandas as pd

from .patching import Shim, apply_shims

SEED = 3_908_417_265  # Not a seed that a lesson would ask for, or code that omits that seed would pass.
SEED_RANGE = 2**32  # numpy's legacy seeds lie below this.
# The start of a cell that has a cell magic: as it is written, and in the two forms of `Shell.convert_to_python`.
CELL_MAGIC_PATTERN = re.compile(r"%%|#%%(?:time|capture)\b|get_ipython\(\)\.run_cell_magic\(")

# Replaces the operating system's entropy. It is separate from the global generators, so that creating an unseeded
# generator does not advance a stream that the student seeded.
ENTROPY = random.Random(f"entropy {SEED}")


def seed_generators(seed: int | None) -> None:
    """Seed the global generators of `numpy.random` and `random` with `seed`, or from the entropy if it is None."""
    np.random.seed(seed)
    random.seed(seed)


def is_seeded_cell(source: str) -> bool:
    """Return True if a lesson's seed is set before the cell `source`. As in otter, a cell magic prevents that."""
    return not CELL_MAGIC_PATTERN.match(source)


def install_deterministic_entropy(stack: ExitStack) -> None:
    """Seed the global generators, and until `stack` closes, seed from `ENTROPY` every generator that has no seed."""
    seed_generators(SEED)
    original_seed = random.Random.seed

    @functools.wraps(original_seed)
    def seed_generator(self: random.Random, a: Any = None, version: int = 2) -> None:
        original_seed(self, ENTROPY.getrandbits(128) if a is None else a, version)

    shims = [
        Shim(os, "urandom", ENTROPY.randbytes),
        # numpy seeds itself through `random.SystemRandom`, which calls `random._urandom`.
        Shim(random, "_urandom", ENTROPY.randbytes),
        # `Random.seed(None)` reads the system's entropy in C.
        Shim(random.Random, "seed", seed_generator),
        # `random.seed` is the original method, already bound to the module's global generator.
        Shim(random, "seed", MethodType(seed_generator, vars(random)["_inst"])),
    ]
    apply_shims(stack, shims)


@contextmanager
def isolate_entropy(stream_name: str) -> Iterator[None]:
    """Take entropy from the stream `stream_name` inside the block, and leave `ENTROPY` as it was."""
    state = ENTROPY.getstate()
    ENTROPY.seed(stream_name)
    try:
        yield
    finally:
        ENTROPY.setstate(state)


class Replicator:
    """Reruns a solution's cells from the same `variables` with other random draws. Only the build uses it."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables
        self._initial_variables = dict(variables)
        self._seed_offset = 0

    def start_replicate(self, replicate_index: int) -> None:
        """Restore the variables, and reseed every source of randomness from `replicate_index`."""
        ENTROPY.seed(f"replicate {replicate_index}")
        self._seed_offset = ENTROPY.randrange(SEED_RANGE)
        self.reseed_generators()
        for name, value in self._initial_variables.items():
            if not name.startswith("_"):
                self._variables[name] = _copy_for_replicate(value)

    def reseed_generators(self) -> None:
        """Seed the global generators from this replicate's entropy."""
        seed_generators(None)

    def offset_seed(self, seed: object) -> object:
        """Return this replicate's substitute for an integer `seed`. Any other value is returned unchanged."""
        return (int(seed) + self._seed_offset) % SEED_RANGE if isinstance(seed, int | np.integer) else seed


def _copy_for_replicate(value: object) -> object:
    """Return a copy of a mutable container, a newly seeded generator for a generator, or else `value` itself."""
    for generator_type in (np.random.RandomState, random.Random):
        if isinstance(value, generator_type):
            return generator_type()
    if isinstance(value, np.random.Generator):
        return np.random.default_rng()
    is_container = isinstance(value, pd.DataFrame | pd.Series | np.ndarray | list | dict | set)
    return copy.copy(value) if is_container else value
