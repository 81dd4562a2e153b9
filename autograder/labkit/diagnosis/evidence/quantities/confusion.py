"""A pair of quantities of which students compute one in place of the other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from .arrays import FloatArray

Quantity = float | FloatArray


@dataclass(frozen=True, eq=False)
class Confusion:
    """The value `actual`, which the message of `finding_type` describes, in place of the value `intended`."""

    finding_type: str
    actual: FloatArray
    intended: FloatArray
    # Distinguishes the alternatives for one `actual`. Confusions of one type and variant are substituted together.
    variant: str = ""
    params: Mapping[str, str] = field(default_factory=dict)  # The values of the message's placeholders.


def create_confusion(
    finding_type: str, actual: Quantity, intended: Quantity, variant: object = "", **params: object
) -> Confusion:
    """Return a `Confusion` from numbers or arrays. `variant` and `params` are converted to text."""
    text_params = {name: str(value) for name, value in params.items()}
    return Confusion(finding_type, np.ravel(actual), np.ravel(intended), str(variant), text_params)


def create_variance_confusions(
    finding_type: str, actual: float, intended: float, variant: object = "", **params: object
) -> Iterator[Confusion]:
    """Yield the confusion of the variances `actual` and `intended`, and that of their square roots."""
    yield create_confusion(finding_type, actual, intended, variant, **params)
    yield create_confusion(finding_type, np.sqrt(actual), np.sqrt(intended), variant, **params)


def create_root_confusions(variance: Quantity) -> Iterator[Confusion]:
    """Yield the confusions of `variance` with its square root, in both directions."""
    yield create_confusion("variance-for-sd", variance, np.sqrt(variance))
    yield create_confusion("sd-for-variance", np.sqrt(variance), variance)
