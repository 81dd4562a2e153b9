"""Collect from a trace the data that a student's statistics are computed from."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS, RegressionResultsWrapper

from ...def_use import get_called_name
from ...tracing import TracedStatement
from ..context import EvidenceContext, Observation
from .arrays import FloatArray, convert_to_number, convert_to_vector, hash_array

# These limits keep the work independent of the notebook's length. The statements nearest to the answer come first.
MAX_FIT_COUNT = 12
MAX_PREDICTION_COUNT = 24
MAX_VECTOR_COUNT = 40
MAX_NUMBER_COUNT = 200
MAX_TABLE_COUNT = 4
MAX_COLUMN_COUNT = 12
MIN_ROW_COUNT = 5


@dataclass(frozen=True, eq=False)
class Prediction:
    """The responses of some rows, and the values that a model gives for them."""

    observed: FloatArray
    predicted: FloatArray
    parameter_count: int | None = None  # Known only for the rows of a statsmodels fit.

    @cached_property
    def errors(self) -> FloatArray:
        """The observed minus the predicted values."""
        return self.observed - self.predicted


class StatisticInputs:
    """The values in the backward slice of the answer of `context`, including those of the starter code."""

    def __init__(self, context: EvidenceContext) -> None:
        self.context = context
        self._statements = context.trace.get_backward_slice(context.answer_name)[::-1]

    @cached_property
    def expressions(self) -> list[Observation]:
        """The evaluated expressions of the backward slice, from its last statement to its first."""
        return [
            Observation(statement, node)
            for statement in self._statements
            if statement.node
            for node in ast.walk(statement.node)
            if isinstance(node, ast.expr) and id(node) in statement.first_values
        ]

    @cached_property
    def _objects(self) -> list[Any]:
        """The distinct values of `expressions`."""
        return _deduplicate_objects(value for expression in self.expressions for value in expression.values)

    @cached_property
    def _variable_values(self) -> list[Any]:
        """The values of the notebook's variables at the answer, including those that it does not depend on."""
        return list(self._statements[0].before.values()) if self._statements else []

    @cached_property
    def numbers(self) -> list[float]:
        """The distinct floats among the values of `expressions` and of the notebook's variables."""
        floats = (item for item in (*self._objects, *self._variable_values) if isinstance(item, float))
        return list(dict.fromkeys(floats))[:MAX_NUMBER_COUNT]

    @cached_property
    def fits(self) -> list[Any]:
        """The least squares fits of statsmodels: first those that the slice uses, then the notebook's others."""
        objects = _deduplicate_objects([*self._objects, *self._variable_values])
        fits = (item for item in objects if isinstance(item, RegressionResultsWrapper) and type(item.model) is OLS)
        return list(islice(fits, MAX_FIT_COUNT))

    @cached_property
    def vectors(self) -> list[FloatArray]:
        """The distinct vectors among the values of `expressions`."""
        vectors: dict[str, FloatArray] = {}
        for item in self._objects:
            if len(vectors) < MAX_VECTOR_COUNT and (vector := convert_to_vector(item)) is not None:
                vectors.setdefault(_get_fingerprint(vector), vector)
        return list(vectors.values())

    @cached_property
    def tables(self) -> list[pd.DataFrame]:
        """The first numeric columns of each distinct data frame among the values of `expressions`."""
        tables: dict[object, pd.DataFrame] = {}
        for item in self._objects:
            if len(tables) < MAX_TABLE_COUNT and isinstance(item, pd.DataFrame) and len(item) >= MIN_ROW_COUNT:
                table = item.select_dtypes("number").iloc[:, :MAX_COLUMN_COUNT]
                if table.shape[1] > 1:
                    tables.setdefault((table.shape, str(table.iloc[[0, -1]].to_numpy())), table)
        return list(tables.values())

    @cached_property
    def predictions(self) -> list[Prediction]:
        """The fitted values of `fits`, and each pair of vectors that the code subtracts or passes to one call."""
        predictions: dict[str, Prediction] = {}
        for prediction in self._find_predictions():
            predictions.setdefault(_get_fingerprint(np.abs(prediction.errors)), prediction)
            if len(predictions) == MAX_PREDICTION_COUNT:
                break
        return list(predictions.values())

    def _find_predictions(self) -> Iterator[Prediction]:
        for fit in self.fits:
            yield Prediction(fit.model.endog, np.asarray(fit.fittedvalues), round(fit.nobs - fit.df_resid))
        for expression in self.expressions:
            yield from self.find_compared_vectors(expression)
        # Code that computes an explained sum of squares never brings the two vectors together.
        responses = [vector for vector in self.vectors if self._is_given_data(vector)]
        for expression in self.expressions:
            if isinstance(expression.node, ast.Call) and get_called_name(expression.node) == "predict":
                for predicted in map(convert_to_vector, expression.values):
                    if predicted is not None:
                        yield from (
                            Prediction(vector, predicted) for vector in responses if vector.size == predicted.size
                        )

    def find_compared_vectors(self, expression: Observation) -> Iterator[Prediction]:
        """Yield the two vectors of each evaluation of `expression`, if it is a subtraction or a call that has two."""
        match expression.node:
            case ast.BinOp(left, ast.Sub(), right):
                operands = [left, right]
            case ast.Call(ast.Attribute(value=receiver), [argument], []):
                operands = [receiver, argument]
            case ast.Call(args=arguments, keywords=keywords):
                operands = [*arguments, *(keyword.value for keyword in keywords)]
            case _:
                return
        for values in get_operand_values(expression.statement, operands):
            vectors = [vector for vector in map(convert_to_vector, values) if vector is not None]
            if len(vectors) == 2 and vectors[0].size == vectors[1].size >= MIN_ROW_COUNT:
                first, second = vectors
                is_reversed = self._is_given_data(second) and not self._is_given_data(first)
                yield Prediction(second, first) if is_reversed else Prediction(first, second)

    def _is_given_data(self, vector: FloatArray) -> bool:
        return any(np.isin(column, vector[:MIN_ROW_COUNT]).sum() >= MIN_ROW_COUNT for column in self._given_columns)

    @cached_property
    def _given_columns(self) -> list[FloatArray]:
        """The numeric columns of the tables that the starter code assigns."""
        starter_statements = (item for item in self._statements if not self.context.student_lines.get_nodes(item))
        values = (value for statement in starter_statements for value in statement.after.values())
        tables = islice((value for value in values if isinstance(value, pd.DataFrame)), MAX_TABLE_COUNT)
        columns = (column for table in tables for _, column in islice(table.items(), MAX_COLUMN_COUNT))
        return [vector for vector in map(convert_to_vector, columns) if vector is not None]

    @cached_property
    def parameter_counts(self) -> list[int]:
        """The numbers of coefficients that a model may have, judging by `fits` and the matrices in the slice."""
        counts = {2, *(round(fit.nobs - fit.df_resid) for fit in self.fits)}
        for item in self._objects:
            if isinstance(item, np.ndarray | pd.DataFrame) and item.ndim == 2 and item.shape[1] <= MAX_COLUMN_COUNT:
                counts |= {item.shape[1], item.shape[1] + 1}  # With and without a column of ones.
        return sorted(counts - {0, 1})

    @cached_property
    def residual_dfs(self) -> list[int]:
        """The residual degrees of freedom of `fits`, and those that a model of the slice's tables may have."""
        dfs = [round(fit.df_resid) for fit in self.fits]
        dfs += [len(table) - count for table in self.tables for count in self.parameter_counts]
        return [df for df in dict.fromkeys(dfs) if df > 0]

    def is_solution_value(self, quantity: float | FloatArray) -> bool:
        """Return True if the solution computes `quantity` for this answer."""
        return hash_array(np.ravel(quantity)) in self.context.solution_hashes

    def is_solution_variance(self, variance: float) -> bool:
        """Return True if the solution computes `variance` or its square root."""
        return variance > 0 and (self.is_solution_value(variance) or self.is_solution_value(np.sqrt(variance)))

    def get_number_pairs(self, operator_type: type[ast.operator]) -> Iterator[tuple[float, float]]:
        """Yield the operands of each of the student's operations of `operator_type` on two numbers."""
        for observation in self.context.observations:
            node = observation.node
            if isinstance(node, ast.BinOp) and isinstance(node.op, operator_type):
                for values in get_operand_values(observation.statement, [node.left, node.right]):
                    left, right = map(convert_to_number, values)
                    if left and right:
                        yield left, right


def get_operand_values(statement: TracedStatement, operands: list[ast.expr]) -> list[tuple[Any, ...]]:
    """Return the values of `operands`, one tuple for each recorded evaluation. An unknown value is None."""
    recorded_values = {
        operand: Observation(statement, operand).values for operand in operands if id(operand) in statement.first_values
    }
    evaluation_count = min(map(len, recorded_values.values()), default=1)
    columns = [
        recorded_values.get(operand)
        or [operand.value if isinstance(operand, ast.Constant) else None] * evaluation_count
        for operand in operands
    ]
    return list(zip(*columns, strict=False))


def _deduplicate_objects(objects: Iterable[Any]) -> list[Any]:
    return list({id(item): item for item in objects}.values())


def _get_fingerprint(vector: FloatArray) -> str:
    """Return a key that is equal for vectors with the same entries up to floating-point error."""
    return f"{vector.size} {np.abs(vector).sum():.8e} {np.square(vector).sum():.8e} {vector.max():.8e}"
