"""What an answer key holds about a fitted model of the solution.

These classes are written to checks.json, which students have, so they contain hashes and no column name or formula.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class ColumnSignature:
    """Identifies a response or a predictor by its values, in any row order."""

    value_hash: str
    standardized_hash: str  # Equal for columns that differ only in origin and unit.
    source_hash: str  # Equal for any rows of one table column. It is "" if no table has the values.


@dataclass(frozen=True)
class ModelSignature:
    """Identifies a linear model by the data that it was fitted to and evaluated on."""

    response: ColumnSignature
    predictors: list[ColumnSignature]  # Without a constant column.
    row_count: int
    has_intercept: bool  # Also True if the predictors sum to a constant, as a full set of dummies does.
    method_hash: str  # Of the estimation method, such as ordinary least squares.
    covariance_hash: str  # Of the covariance type, such as HC3.
    # The next three describe the least-squares fit to these data, whatever the method.
    rss_hash: str
    r_squared_hash: str
    coefficient_hash: str
    prediction_hashes: list[str]  # Of the result of each prediction.
    prediction_input_hashes: list[str]  # The `value_hash` of each column that a prediction was made from.
