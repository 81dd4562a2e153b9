"""Validate the arguments `requirements`, `seed` and `timeout` of a master's `lesson` call."""

import math
from collections.abc import Sequence

from packaging.requirements import InvalidRequirement, Requirement

SEED_LIMIT = 2**32  # `numpy.random.seed` accepts only integers below this.
ARCHIVE_SUFFIXES = (".whl", ".zip", ".tar.gz", ".tar.bz2", ".tgz")
FILE_SUFFIXES = (".txt", ".yml", ".yaml", ".toml", *ARCHIVE_SUFFIXES)


def parse_requirements(requirements: Sequence[str]) -> tuple[str, ...]:
    """Return the distinct `requirements` in normalized form. Raises ValueError if one is not valid."""
    if not isinstance(requirements, list | tuple):
        raise ValueError(f'requirements must be a list such as ["sympy", "plotly>=5"], not {requirements!r}')
    return tuple(dict.fromkeys(map(parse_requirement, requirements)))


def parse_requirement(text: object) -> str:
    """Return the PEP 508 string `text` in normalized form. Raises ValueError unless it names a package of an index.

    >>> parse_requirement(" plotly [express] >= 5 ")
    'plotly[express]>=5'
    """
    message = (
        f"requirements: {text!r} is not a package name with optional extras, versions and markers, such as "
        '"plotly>=5". Installer options, file paths and URLs are not supported'
    )
    if not isinstance(text, str) or not text.isprintable():
        raise ValueError(message)
    try:
        requirement = Requirement(text.strip())
    except InvalidRequirement:
        raise ValueError(message) from None
    if requirement.url or requirement.name.lower().endswith(FILE_SUFFIXES):
        raise ValueError(message)
    return str(requirement)


def validate_seed(seed: int | None, seed_variable: str = "") -> None:
    """Raise ValueError unless `seed` is None or a valid seed of `numpy.random`, and any `seed_variable` can get it."""
    if seed_variable and (seed is None or not isinstance(seed_variable, str) or not seed_variable.isidentifier()):
        raise ValueError(f"seed_variable={seed_variable!r} must be a variable name, and needs a seed")
    if seed is not None and not (type(seed) is int and 0 <= seed < SEED_LIMIT):
        raise ValueError(f"seed must be an integer from 0 to {SEED_LIMIT - 1}, not {seed!r}")


def validate_timeout(timeout: float | None) -> None:
    """Raise ValueError unless `timeout` is None or a positive, finite number."""
    if timeout is not None and not (type(timeout) in (int, float) and 0 < timeout < math.inf):
        raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
