"""Detect a model that was fitted to other rows or columns than the solution's."""

import ast
from collections.abc import Iterator

from ....checks.model_signature import ModelSignature
from ....checks.models import Finding
from ...def_use import get_called_name
from ..context import EvidenceContext
from .calls import Evaluation
from .columns import hash_text
from .differences import Difference, count_different_predictors, find_difference, is_equivalent
from .labels import format_predictors, format_response
from .matching import ModelMatching
from .methods import Method
from .models import Model

SHUFFLING_FUNCTIONS = ("train_test_split", "sample", "permutation", "shuffle")


def detect_fit_to_evaluation_rows(context: EvidenceContext) -> Iterator[Finding]:
    """Find a model that was fitted to the rows which the solution holds out and only predicts."""
    matching = ModelMatching(context)
    for model in matching.unexpected_models:
        is_held_out = any(
            _holds_out_rows(expected, model, matching) and not matching.has_predictions_of(expected)
            for expected in matching.expected_models
        )
        if is_held_out and matching.is_suspicious_fit(model):
            yield matching.create_finding("model-fitted-to-new-rows", model.call, rows=model.signature.row_count)


def detect_different_fit(context: EvidenceContext) -> Iterator[Finding]:
    """Find a model that takes the place of one of the solution's, and name the aspect in which it differs."""
    matching = ModelMatching(context)
    for model, (difference, expected) in _find_replacements(matching).items():
        if difference in (Difference.RESPONSE, Difference.EXCHANGED) and _has_computed_response(model):
            continue  # The fault is in the code that computes the response, and not in this fit.
        if matching.is_suspicious_fit(model):
            finding_type, params = _describe_difference(model, difference, expected, context)
            yield matching.create_finding(finding_type, model.call, **params)
        elif use := _find_suspicious_use(model, matching):
            # The model is starter code or is right for another answer, so the fault is to use it for this one.
            yield matching.create_finding(
                "model-wrong-choice",
                use,
                response=format_response(model),
                predictors=format_predictors(model) or "1",
                rows=model.signature.row_count,
            )


def detect_different_parametrization(context: EvidenceContext) -> Iterator[Finding]:
    """Find an answer that is a coefficient of the right model, but with other units or another encoding."""
    matching = ModelMatching(context)
    for model in matching.models:
        equivalents = matching.find_equivalents(model)
        if not equivalents or any(model.signature.coefficient_hash == other.coefficient_hash for other in equivalents):
            continue
        finding_type = _classify_parametrization(model, equivalents[0])
        if finding_type and matching.is_suspicious_fit(model) and matching.is_wrong_entry(model.coefficients):
            yield matching.create_finding(finding_type, model.call)


def _has_computed_response(model: Model) -> bool:
    """Return True if the response of `model` is a variable that holds no column of the given data."""
    return not model.signature.response.source_hash and format_response(model).isidentifier()


def _holds_out_rows(expected: ModelSignature, model: Model, matching: ModelMatching) -> bool:
    """Return True if the solution evaluates `expected` on the rows that `model`, the same otherwise, was fitted to."""
    actual = model.signature
    if find_difference(actual, expected) is not Difference.ROWS or actual.row_count > expected.row_count:
        return False  # More rows than the training rows may include those.
    if expected.prediction_input_hashes:
        return any(column.value_hash in expected.prediction_input_hashes for column in actual.predictors)
    # The solution may predict from the coefficients, which records no inputs.
    if any(other.response == actual.response for other in matching.expected_models):
        return False
    if actual.response.value_hash in matching.context.solution_hashes:
        return True
    is_evaluated_in_sample = any(map(model.is_in_sample, model.predictions))
    equivalents = (other for other in matching.models if is_equivalent(other.signature, expected))
    return is_evaluated_in_sample and any(not model.shares_rows_with(other) for other in equivalents)


def _find_replacements(matching: ModelMatching) -> dict[Model, tuple[Difference, ModelSignature]]:
    """Return each model that is used in place of one of the solution's, with the result of `_find_nearest`.

    A model whose statistic is a wrong entry of the answer is one. Any other model must be near a model that the
    student lacks, and there must be no sign of another method, in which models unlike the solution's can be right.
    """
    models = matching.unexpected_models
    replacements = {
        model: nearest
        for model in filter(matching.gives_wrong_entry, models)
        if (nearest := _find_nearest(model, matching.missing_models) or _find_nearest(model, matching.expected_models))
    }
    if replacements or _has_auxiliary_regression(models):
        return replacements
    for model in models:
        nearest = _find_nearest(model, matching.missing_models)
        may_use_identity = not matching.is_suspicious_fit(model) and matching.may_derive_model
        if nearest is None or may_use_identity:
            return {}
        replacements[model] = nearest
    return replacements


def _has_auxiliary_regression(models: list[Model]) -> bool:
    """Return True if one of `models` explains a predictor of another, as identities between regressions need."""
    predictor_hashes = {column.standardized_hash for model in models for column in model.signature.predictors}
    return any(model.signature.response.standardized_hash in predictor_hashes for model in models)


def _find_nearest(model: Model, candidates: list[ModelSignature]) -> tuple[Difference, ModelSignature] | None:
    """Return the one of `candidates` that differs least from `model`, and how it differs."""
    actual = model.signature
    pairs = [(difference, other) for other in candidates if (difference := find_difference(actual, other))]

    def get_distance(pair: tuple[Difference, ModelSignature]) -> tuple[int, int, Difference]:
        difference, other = pair
        changes_terms = difference >= Difference.MISSING_PREDICTOR
        predictor_distance = count_different_predictors(actual, other) if changes_terms else 0
        if difference is Difference.RESPONSE:
            predictor_distance = 2  # Like one predictor that is replaced by another.
        return predictor_distance, abs(actual.row_count - other.row_count), difference

    return min(pairs, key=get_distance, default=None)


def _find_suspicious_use(model: Model, matching: ModelMatching) -> Evaluation | None:
    """Return the first suspicious use of `model`, unless it only reads values that the solution has too."""
    uses = (use for use in model.uses if matching.is_suspicious(use) and not matching.has_solution_value(use))
    return next(uses, None)


def _describe_difference(
    model: Model, difference: Difference, expected: ModelSignature, context: EvidenceContext
) -> tuple[str, dict[str, object]]:
    """Return the finding type and the message's parameters for a `model` that differs from `expected`."""
    predictors, response = format_predictors(model), format_response(model)
    match difference:
        case Difference.METHOD:
            return _describe_method(model.fit.method, expected)
        case Difference.PAIRING:
            return "model-row-pairing", {}
        case Difference.INTERCEPT:
            return "model-extra-intercept" if model.signature.has_intercept else "model-no-intercept", {}
        case Difference.EXCHANGED:
            return "model-exchanged", {"response": response, "predictors": predictors}
        case Difference.ROWS:
            return _classify_rows(model, expected, context), {"rows": model.signature.row_count}
        case Difference.RESPONSE:
            return "model-response", {"response": response}
        case _ if not predictors:
            return "model-no-predictor", {}
        case Difference.MISSING_PREDICTOR:
            is_simple = len(model.fit.predictors) == 1 and any(
                column.source_hash and column not in model.signature.predictors for column in expected.predictors
            )
            return "model-single-predictor" if is_simple else "model-missing-predictor", {"predictors": predictors}
        case Difference.EXTRA_PREDICTOR:
            return "model-extra-predictor", {"predictors": predictors}
    expected_hashes = {column.standardized_hash for column in expected.predictors}
    is_unexpected = [column.standardized_hash not in expected_hashes for column in model.signature.predictors]
    return "model-predictors", {"predictors": format_predictors(model, is_unexpected) or predictors}


def _describe_method(method: Method, expected: ModelSignature) -> tuple[str, dict[str, object]]:
    """Return the finding type and the message's parameters for a `method` that is not that of `expected`."""
    if expected.method_hash not in map(hash_text, method.get_penalty_variants()):
        return "model-method", {"method": method.label}
    return ("model-penalty", {"penalty": method.penalty}) if method.penalty else ("model-no-penalty", {})


def _classify_rows(model: Model, expected: ModelSignature, context: EvidenceContext) -> str:
    """Return the finding type for a `model` that has the variables of `expected`, but other rows."""
    calls = [
        observation.node
        for observation in context.observations
        if isinstance(observation.node, ast.Call) and observation.statement.index <= model.call.statement.index
    ]
    if model.fit.validation_design or any(get_called_name(call).endswith("KFold") for call in calls):
        return "model-folds"
    if model.signature.row_count != expected.row_count:
        return "model-row-count"
    is_shuffled = any(
        get_called_name(call) in SHUFFLING_FUNCTIONS and all(keyword.arg != "shuffle" for keyword in call.keywords)
        for call in calls
    )
    return "model-random-rows" if is_shuffled else "model-rows"


def _classify_parametrization(model: Model, expected: ModelSignature) -> str:
    """Return the finding type for a `model` that is equivalent to `expected`, or "" if its columns are the same."""
    expected_columns = (expected.response, *expected.predictors)
    expected_values = {column.value_hash for column in expected_columns}
    expected_z_scores = {column.standardized_hash for column in expected_columns}
    signatures = (model.signature.response, *model.signature.predictors)
    changed = {
        column: signature
        for column, signature in zip((model.fit.response, *model.fit.predictors), signatures, strict=True)
        if signature.value_hash not in expected_values
    }
    rescaled = [
        column
        for column, signature in changed.items()
        if signature.standardized_hash in expected_z_scores and not column.is_categorical
    ]
    if not rescaled:
        has_other_dummies = any(column.is_categorical for column in changed)
        return "model-encoding" if has_other_dummies else ""
    if all(column.is_standardized for column in rescaled):
        return "model-standardized"
    return "model-centered" if all(column.is_centered for column in rescaled) else "model-units"
