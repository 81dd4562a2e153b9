"""Name the columns of a student's model in a message."""

from collections.abc import Sequence
from itertools import compress

from .models import Model

MAX_LABEL_COUNT = 6
DEFAULT_RESPONSE_LABEL, DEFAULT_DESIGN_LABEL = "y", "x"  # As statsmodels calls unlabeled arrays.


def format_response(model: Model) -> str:
    """Return the label of the response of `model`, or the table column or code that it came from."""
    response = model.fit.response
    return response.name or model.sources.find_name(response) or model.fit.response_source or DEFAULT_RESPONSE_LABEL


def format_predictors(model: Model, mask: Sequence[bool] | None = None) -> str:
    """Return the labels of the predictors of `model`, or of those that `mask` selects, separated by commas."""
    single_label = model.fit.design_source if len(model.fit.design) == 1 else ""
    labels = [
        column.name or model.sources.find_name(column) or single_label or f"{DEFAULT_DESIGN_LABEL}{number}"
        for number, column in enumerate(model.fit.predictors, 1)
    ]
    if mask is not None:
        labels = list(compress(labels, mask))
    return ", ".join(labels[:MAX_LABEL_COUNT]) + (", …" if len(labels) > MAX_LABEL_COUNT else "")
