"""Collect the models behind an answer: each fit, the code that uses it, and its signature."""

import ast
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ....checks.model_signature import ModelSignature
from ...student_lines import StudentLines
from ...tracing import TracedStatement
from .calls import Evaluation, get_end_position, iterate_evaluations
from .columns import Column, FloatArray, SourceTables, hash_array, hash_text, split_columns
from .fits import Fit, get_final_estimator, read_fits

PREDICTION_METHODS = ("predict", "get_prediction", "score")
COEFFICIENT_ATTRIBUTES = ("params", "coef_", "intercept_", "slope", "intercept")
COVARIANCE_ATTRIBUTES = ("bse", "tvalues", "pvalues", "conf_int", "cov_params")
IN_SAMPLE_ATTRIBUTES = ("resid", "fittedvalues", "rsquared", "rsquared_adj", "ssr", "mse_resid", "aic", "bic")
STATISTIC_ATTRIBUTES = (*COEFFICIENT_ATTRIBUTES, *COVARIANCE_ATTRIBUTES, *IN_SAMPLE_ATTRIBUTES)
PERFECT_FIT_TOLERANCE = 1e-20  # An RSS below this fraction of the response's sum of squares is rounding error.


@dataclass(frozen=True, eq=False)
class Prediction:
    """A call that evaluates a model on `inputs`. `result_hash` is "" unless the call returned the predictions."""

    call: Evaluation
    inputs: Sequence[Column]
    result_hash: str = ""

    @cached_property
    def input_hashes(self) -> set[str]:
        """The hashes of the `inputs` that identify their rows."""
        return {hash_array(column.values) for column in self.inputs if not column.is_categorical} - {""}

    @property
    def row_count(self) -> int:
        """The number of rows in `inputs`."""
        return len(self.inputs[0].values) if self.inputs else 0


@dataclass(eq=False)
class Model:
    """The `fit` that `call` made, with the expressions that read an attribute of it, and its predictions."""

    call: Evaluation
    fit: Fit
    sources: SourceTables
    uses: list[Evaluation] = field(default_factory=list)  # Each node is an `ast.Attribute`.
    predictions: list[Prediction] = field(default_factory=list)

    @cached_property
    def design_matrix(self) -> FloatArray:
        """The design, with the constant column that the library adds."""
        constant = [np.ones(len(self.fit.response.values))] if self.fit.adds_intercept else []
        return np.column_stack([*constant, *(column.values for column in self.fit.design)])

    @cached_property
    def _least_squares_solution(self) -> FloatArray:
        """The coefficients for the response in column 0, and for a constant response in column 1."""
        response = self.fit.response.values
        targets = np.column_stack([response, np.ones(len(response))])
        return np.asarray(np.linalg.lstsq(self.design_matrix, targets, rcond=None)[0], dtype=np.float64)

    @property
    def coefficients(self) -> FloatArray:
        """The least-squares coefficients of `design_matrix`."""
        return self._least_squares_solution[:, 0]

    @cached_property
    def signature(self) -> ModelSignature:
        """The hashes that identify the model."""
        response = self.fit.response.values
        fitted_values, fitted_constant = (self.design_matrix @ self._least_squares_solution).T
        rss = float(np.sum((response - fitted_values) ** 2))
        if rss < PERFECT_FIT_TOLERANCE * (response @ response):
            rss = 0.0
        return ModelSignature(
            response=self.sources.compute_signature(self.fit.response),
            predictors=[self.sources.compute_signature(column) for column in self.fit.predictors],
            row_count=len(response),
            has_intercept=bool(np.allclose(fitted_constant, 1)),
            method_hash=hash_text(self.fit.method.name),
            covariance_hash=hash_text(self.fit.covariance_type.lower()),
            rss_hash=hash_array(rss),
            r_squared_hash=hash_array(1 - rss / (len(response) * response.var())),
            coefficient_hash=hash_array(self.coefficients),
            prediction_hashes=sorted({prediction.result_hash for prediction in self.predictions} - {""}),
            prediction_input_hashes=sorted(set().union(*(prediction.input_hashes for prediction in self.predictions))),
        )

    def find_uses(self, attributes: Collection[str]) -> list[Evaluation]:
        """Return the `uses` that read one of `attributes`."""
        return [use for use in self.uses if isinstance(use.node, ast.Attribute) and use.node.attr in attributes]

    def shares_rows_with(self, other: "Model") -> bool:
        """Return True if `other`, a model of the same variables in any order, has a row with the same values."""
        return not self._row_values.isdisjoint(other._row_values)

    @cached_property
    def _row_values(self) -> set[frozenset[float]]:
        columns = (column.values for column in (self.fit.response, *self.fit.predictors))
        return {frozenset(row) for row in zip(*columns, strict=True)}

    def is_in_sample(self, prediction: Prediction) -> bool:
        """Return True if `prediction` was made from exactly the rows that this model was fitted to."""
        return any(column.value_hash in prediction.input_hashes for column in self.signature.predictors)


def collect_models(statements: Sequence[TracedStatement], student_lines: StudentLines) -> list[Model]:
    """Return the models that `statements`, an answer's backward slice with its starter code, fit."""
    calls = [call for statement in statements for call in iterate_evaluations(statement, ast.Call)]
    fits = [(call, fit) for call in calls for fit in _read_valid_fits(call)]
    if not fits:
        return []
    sources = SourceTables(statements, student_lines)
    models = _remove_function_internals([Model(call, fit, sources) for call, fit in fits])
    models_by_object: dict[int, list[Model]] = {}
    for model in models:
        if model.fit.validation_design:
            model.predictions.append(Prediction(model.call, model.fit.validation_design))
        if model.fit.fitted_object is not None:
            for fitted_object in (model.fit.fitted_object, get_final_estimator(model.fit.fitted_object)):
                models_by_object.setdefault(id(fitted_object), []).append(model)
    _attach_uses(statements, calls, models_by_object)
    # An estimator's earlier fit stays in the slice, although refitting has discarded its result.
    overwritten = {
        model for refits in models_by_object.values() for model in refits if not model.uses and model is not refits[-1]
    }
    return [model for model in models if model not in overwritten]


def compute_model_signatures(
    statements: Sequence[TracedStatement], student_lines: StudentLines
) -> list[ModelSignature]:
    """Return the distinct signatures of `collect_models`."""
    signatures: list[ModelSignature] = []
    for model in collect_models(statements, student_lines):
        if model.signature not in signatures:
            signatures.append(model.signature)
    return signatures


def _read_valid_fits(call: Evaluation) -> list[Fit]:
    """Return the fits of `call` that have one varying response, and a finite design of the same length."""
    with suppress(Exception):  # The arguments can be any objects, and may have been mutated since the call.
        return [fit for fit in read_fits(call) if _is_valid(fit)]
    return []


def _is_valid(fit: Fit) -> bool:
    shape = fit.response.values.shape
    columns = (fit.response, *fit.design)
    are_finite = all(column.values.shape == shape and np.isfinite(column.values).all() for column in columns)
    return bool(fit.design) and are_finite and not fit.response.is_constant


def _remove_function_internals(models: list[Model]) -> list[Model]:
    """Return `models` without the calls inside a function that returns its fit.

    The function's own calls describe the same fits, and unlike its body, only those that the answer depends on.
    """
    last_calls = {id(model.call.value): model.call for model in models}
    inner_nodes = {
        model.call.node
        for model in models
        if isinstance(model.call.statement.node, ast.FunctionDef)
        and hasattr(model.call.value, "cov_type")
        and last_calls[id(model.call.value)].node is not model.call.node
    }
    return [model for model in models if model.call.node not in inner_nodes]


def _attach_uses(
    statements: Sequence[TracedStatement], calls: list[Evaluation], models_by_object: dict[int, list[Model]]
) -> None:
    """Fill `uses` and `predictions` of the models, which `models_by_object` lists by the `id` of the fitted object."""
    calls_by_method = {(call.node.func, call.iteration): call for call in calls if isinstance(call.node, ast.Call)}
    for statement in statements:
        for use in iterate_evaluations(statement, ast.Attribute):
            assert isinstance(use.node, ast.Attribute)
            refits = models_by_object.get(id(use.get_operand(use.node.value)))
            if not refits or use.node.attr == "fit":
                continue
            model = _find_current_fit(refits, use)
            model.uses.append(use)
            if use.node.attr in PREDICTION_METHODS and (call := calls_by_method.get((use.node, use.iteration))):
                with suppress(Exception):  # The input can be any object.
                    model.predictions.append(_read_prediction(call, use.node.attr, model.fit))


def _find_current_fit(refits: list[Model], use: Evaluation) -> Model:
    """Return the last of `refits`, the fits of one object, that precedes `use`."""

    def get_order(evaluation: Evaluation) -> tuple[int, int, tuple[int, int]]:
        return evaluation.statement.index, evaluation.iteration, get_end_position(evaluation.node)

    earlier = [model for model in refits if get_order(model.call) <= get_order(use)]
    return max(earlier, key=lambda model: get_order(model.call), default=refits[-1])


def _read_prediction(call: Evaluation, method_name: str, fit: Fit) -> Prediction:
    keyword = "exog" if call.find_argument(None, "exog") else "X"  # In statsmodels and in scikit-learn.
    inputs = fit.design
    if call.find_argument(0, keyword):
        data = call.get_argument(0, keyword)
        inputs = split_columns(pd.DataFrame(data) if isinstance(data, dict) else data)
    return Prediction(call, inputs, hash_array(call.value) if method_name == "predict" else "")
