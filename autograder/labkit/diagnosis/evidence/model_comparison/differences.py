"""Name the aspect in which two model signatures differ."""

from collections import Counter
from enum import IntEnum, auto

from ....checks.model_signature import ModelSignature


class Difference(IntEnum):
    """How a student's model differs from one of the solution's. A lower value leaves more of the model the same."""

    METHOD = auto()
    PAIRING = auto()  # The same columns, but not aligned row by row.
    INTERCEPT = auto()
    EXCHANGED = auto()  # The response is a predictor of the other model, and conversely.
    ROWS = auto()
    MISSING_PREDICTOR = auto()
    EXTRA_PREDICTOR = auto()
    RESPONSE = auto()
    PREDICTORS = auto()


def is_equivalent(actual: ModelSignature, expected: ModelSignature) -> bool:
    """Return True if the models have the same residuals, apart from the unit of the response.

    That holds for any encoding and scaling of the predictors, and for a regression of residuals on residuals.
    """
    if actual.method_hash != expected.method_hash or actual.row_count != expected.row_count:
        return False
    if actual.rss_hash and actual.rss_hash == expected.rss_hash:
        return True
    has_same_response = actual.response.standardized_hash == expected.response.standardized_hash
    return has_same_response and actual.r_squared_hash == expected.r_squared_hash


def find_difference(actual: ModelSignature, expected: ModelSignature) -> Difference | None:
    """Return the aspect in which `actual` differs from `expected`, or None if no single aspect describes it."""
    actual_predictors, expected_predictors = _count_predictors(actual), _count_predictors(expected)
    actual_response, expected_response = actual.response.standardized_hash, expected.response.standardized_hash
    if actual_response != expected_response:
        if actual_response in expected_predictors and expected_response in actual_predictors:
            return Difference.EXCHANGED
        if expected_response in actual_predictors or (actual_predictors and actual_predictors == expected_predictors):
            return Difference.RESPONSE
        return Difference.ROWS if _has_same_variables(actual, expected) else None
    if actual.r_squared_hash == expected.r_squared_hash:
        return Difference.METHOD if actual.method_hash != expected.method_hash else None
    if actual_predictors == expected_predictors:
        if actual.has_intercept != expected.has_intercept:
            return Difference.INTERCEPT
        # Two dummies with equal counts have equal hashes, so only columns with a source are known to be the same.
        return Difference.PAIRING if all(column.source_hash for column in actual.predictors) else None
    if actual_predictors < expected_predictors:
        return Difference.MISSING_PREDICTOR
    return Difference.EXTRA_PREDICTOR if actual_predictors > expected_predictors else Difference.PREDICTORS


def _has_same_variables(actual: ModelSignature, expected: ModelSignature) -> bool:
    """Return True if the models take their response and their predictors from the same table columns.

    Dummies have no source, and their number depends on the rows, so either both models have such columns or neither.
    """
    if not actual.response.source_hash or actual.response.source_hash != expected.response.source_hash:
        return False
    return {column.source_hash for column in actual.predictors} == {
        column.source_hash for column in expected.predictors
    }


def count_different_predictors(actual: ModelSignature, expected: ModelSignature) -> int:
    """Return the number of predictors that only one of the models has."""
    actual_predictors, expected_predictors = _count_predictors(actual), _count_predictors(expected)
    return (actual_predictors - expected_predictors).total() + (expected_predictors - actual_predictors).total()


def _count_predictors(signature: ModelSignature) -> Counter[str]:
    return Counter(column.standardized_hash for column in signature.predictors)
