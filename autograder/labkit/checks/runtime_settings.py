"""How the notebooks of one lesson are executed. An answer key stores this, so its field names are a file format."""

from dataclasses import dataclass, field

# The names of the base environments: reglab's own, and Colab's current and previous ones.
PINNED_ENVIRONMENT, COLAB_ENVIRONMENT, PREVIOUS_COLAB_ENVIRONMENT = "pinned", "colab", "colab-previous"


@dataclass(frozen=True)
class RuntimeSettings:
    """The packages, seed and timeout of a lesson. Its solution and its students' notebooks run with the same ones."""

    requirements: tuple[str, ...] = ()  # The author's PEP 508 strings.
    # The exact version of every package, by the name of a base environment. Empty without `requirements`.
    pins: dict[str, tuple[str, ...]] = field(default_factory=dict)
    preloaded_modules: tuple[str, ...] = ()  # What a fork server imports in advance.
    seed: int | None = None  # Of `random` and `numpy.random`, before each cell.
    cell_timeout: float = 0.0  # In seconds. The larger of this and the runner's own timeout applies.
    seed_variable: str = ""  # If set, this variable gets `seed` before each cell, and the generators do not.
