"""Detect a model of the solution's that is used in another way than the solution uses it."""

import ast
from collections.abc import Iterator

from ....checks.model_signature import ModelSignature
from ....checks.models import Finding
from ...def_use import get_called_name
from ..context import EvidenceContext
from .differences import Difference, find_difference
from .fits import DEFAULT_COVARIANCE_TYPE
from .labels import format_predictors, format_response
from .matching import ModelMatching
from .models import COEFFICIENT_ATTRIBUTES, COVARIANCE_ATTRIBUTES, IN_SAMPLE_ATTRIBUTES, PREDICTION_METHODS, Prediction

MIN_EVALUATION_ROW_COUNT = 5  # Fewer rows are hand-built scenarios, and not a subset of the data.


def detect_different_covariance(context: EvidenceContext) -> Iterator[Finding]:
    """Find standard errors, or what is derived from them, that have another covariance type than the solution's."""
    matching = ModelMatching(context)
    covariance_types = {(model.signature.rss_hash, model.signature.covariance_hash) for model in matching.models}
    for model in matching.models:
        expected_types = {(other.rss_hash, other.covariance_hash) for other in matching.find_equivalents(model)}
        if not expected_types or not expected_types.isdisjoint(covariance_types):
            continue
        for use in model.find_uses(COVARIANCE_ATTRIBUTES):
            if matching.is_suspicious(use) and not matching.has_solution_value(use):
                location = model.call if matching.is_suspicious(model.call) else use
                if model.fit.covariance_type == DEFAULT_COVARIANCE_TYPE:
                    yield matching.create_finding("model-classical-covariance", location)
                else:
                    yield matching.create_finding("model-covariance", location, kind=model.fit.covariance_type)
                break


def detect_different_evaluation_rows(context: EvidenceContext) -> Iterator[Finding]:
    """Find a prediction or a score of the right model on rows that the solution does not evaluate it on."""
    matching = ModelMatching(context)
    for model in matching.models:
        equivalents = matching.find_equivalents(model)
        if not equivalents or any(map(matching.has_predictions_of, equivalents)):
            continue
        expected_inputs = {input_hash for other in equivalents for input_hash in other.prediction_input_hashes}
        for prediction in model.predictions:
            is_from_table = any(model.sources.find_name(column) for column in prediction.inputs)
            if not is_from_table or prediction.row_count < MIN_EVALUATION_ROW_COUNT:
                continue
            is_expected = matching.has_solution_value(prediction.call) or prediction.input_hashes & expected_inputs
            if is_expected or _may_serve_other_caller(prediction) or not matching.is_suspicious(prediction.call):
                continue
            if prediction.row_count > model.signature.row_count and _is_split_afterwards(prediction, context):
                continue
            if not model.is_in_sample(prediction):
                yield matching.create_finding("model-evaluation-rows", prediction.call, rows=prediction.row_count)
            elif expected_inputs:  # Otherwise the solution may read the same values from `fittedvalues`.
                yield matching.create_finding("model-in-sample-prediction", prediction.call, rows=prediction.row_count)


def detect_in_sample_statistic(context: EvidenceContext) -> Iterator[Finding]:
    """Find a statistic of the fitted rows, where the solution predicts other rows and the student predicts none."""
    matching = ModelMatching(context)
    if any(model.find_uses((*PREDICTION_METHODS, *COEFFICIENT_ATTRIBUTES)) for model in matching.models):
        return
    for model in matching.models:
        if not any(map(_predicts_new_rows, matching.find_equivalents(model))):
            continue
        for use in model.find_uses(IN_SAMPLE_ATTRIBUTES):
            if matching.is_suspicious(use) and not matching.has_solution_value(use):
                yield matching.create_finding("model-in-sample-statistic", use, rows=model.signature.row_count)


def detect_missing_fit(context: EvidenceContext) -> Iterator[Finding]:
    """Find code that works from the coefficients of an existing model, where the solution also fits a smaller one."""
    matching = ModelMatching(context)
    if any(matching.is_suspicious(model.call) for model in matching.models) or matching.may_derive_model:
        return
    for model in matching.models:
        differences = {find_difference(model.signature, other) for other in matching.missing_models}
        if Difference.EXTRA_PREDICTOR not in differences or not matching.find_equivalents(model):
            continue
        for use in model.find_uses(("predict", *COEFFICIENT_ATTRIBUTES)):
            if matching.is_suspicious(use) and not matching.has_solution_value(use):
                yield matching.create_finding(
                    "model-not-refitted", use, response=format_response(model), predictors=format_predictors(model)
                )


def _predicts_new_rows(expected: ModelSignature) -> bool:
    """Return True if the solution evaluates the model `expected`, and never on the rows that it was fitted to."""
    input_hashes = expected.prediction_input_hashes
    return bool(input_hashes) and not any(column.value_hash in input_hashes for column in expected.predictors)


def _may_serve_other_caller(prediction: Prediction) -> bool:
    """Return True if `prediction` is one of several calls of a function, of which the answer may not need all."""
    return isinstance(prediction.call.statement.node, ast.FunctionDef) and prediction.call.iteration_count > 1


def _is_split_afterwards(prediction: Prediction, context: EvidenceContext) -> bool:
    """Return True if later code groups or selects rows, so that only a part of `prediction` may be used."""
    for observation in context.observations:
        node = observation.node
        if observation.statement.index < prediction.call.statement.index:
            continue
        if isinstance(node, ast.Call) and get_called_name(node) in ("groupby", "pivot_table"):
            return True
        if isinstance(node, ast.Subscript):
            row_count, *_ = getattr(observation.value, "shape", ()) or (0,)
            if MIN_EVALUATION_ROW_COUNT <= row_count < prediction.row_count:
                return True
    return False
