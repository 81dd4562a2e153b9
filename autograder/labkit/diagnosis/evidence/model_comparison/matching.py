"""Match the student's models behind one answer with the solution's."""

import ast
from collections.abc import Iterable
from functools import cached_property
from weakref import WeakKeyDictionary

from ....checks.model_signature import ModelSignature
from ....checks.models import Finding
from ....checks.values import hash_numbers, normalize_value
from ...def_use import get_called_name
from ...fault_localization import hash_observed_values
from ...tracing import Trace
from ..context import EvidenceContext
from .calls import Evaluation
from .differences import is_equivalent
from .fits import MAX_RECORDED_FIT_COUNT
from .models import COVARIANCE_ATTRIBUTES, STATISTIC_ATTRIBUTES, Model, collect_models

MATRIX_FUNCTIONS = ("inv", "pinv", "solve", "qr", "svd", "cov", "corr", "corrcoef", "get_influence")

# The student's models by trace and answer name, so that the detectors share one analysis.
_MODEL_CACHE: WeakKeyDictionary[Trace, dict[str, list[Model]]] = WeakKeyDictionary()


class ModelMatching:
    """The student's `models` and the solution's `expected_models` behind the answer of `context`.

    Both are empty for an approximate answer, since no single model is right for a resampling or an open prediction.
    """

    def __init__(self, context: EvidenceContext) -> None:
        self.context = context
        self.expected_models = [] if context.spec.is_approximate else context.spec.model_signatures
        self.models = _get_models(context) if self.expected_models else []

    def find_equivalents(self, model: Model) -> list[ModelSignature]:
        """Return the `expected_models` that are equivalent to `model`."""
        return [expected for expected in self.expected_models if is_equivalent(model.signature, expected)]

    @cached_property
    def missing_models(self) -> list[ModelSignature]:
        """The `expected_models` that the student neither fits nor computes the coefficients of."""
        unfitted = [
            expected
            for expected in self.expected_models
            if not any(is_equivalent(model.signature, expected) for model in self.models)
        ]
        return [expected for expected in unfitted if expected.coefficient_hash not in self.observed_hashes]

    @cached_property
    def known_models(self) -> set[Model]:
        """The `models` that the solution uses for any answer."""
        answers = self.context.answer_key.answers.values()
        signatures = [signature for spec in answers for signature in spec.model_signatures]
        return {model for model in self.models if any(is_equivalent(model.signature, other) for other in signatures)}

    @cached_property
    def unexpected_models(self) -> list[Model]:
        """The `models` that the solution does not use for this answer, with the `known_models` last."""
        return sorted(filter(self._is_unexpected, self.models), key=lambda model: model in self.known_models)

    def _is_unexpected(self, model: Model) -> bool:
        if model.uses and all(map(self.has_solution_value, model.uses)):
            return False  # Such as R² of a simple regression, which is the same in both directions.
        iterations = [other for other in self.models if other.call.node is model.call.node]
        if max(len(iterations), len(self.expected_models)) >= MAX_RECORDED_FIT_COUNT:
            return self.known_models.isdisjoint(iterations)  # Its equivalent may be in an unrecorded iteration.
        if len(iterations) == 1 or model not in self.known_models:
            return not self.find_equivalents(model)
        # A loop or a function may serve other answers too. The answer uses at least one fit of a function.
        return isinstance(model.call.statement.node, ast.FunctionDef) and not any(
            map(self.find_equivalents, iterations)
        )

    @cached_property
    def observed_hashes(self) -> set[str]:
        """The hashes of all values that the student's statements for the answer compute, except fitted objects.

        Those are in `models`, which omits the fits that a function makes for other callers.
        """
        return {
            value_hash
            for statement in self.context.statements
            for node in (ast.walk(statement.node) if statement.node else ())
            if not isinstance(node, ast.Name) and not _is_fitted_object(statement.first_values.get(id(node)))
            for value_hash in hash_observed_values(statement, node)
        }

    @cached_property
    def _wrong_entry_hashes(self) -> set[str]:
        """The hashes of the entries of the student's answer that the solution does not compute."""
        name = self.context.answer_name
        assignments = [
            statement for statement in self.context.trace.get_backward_slice(name) if name in statement.after
        ]
        numbers = normalize_value(assignments[-1].after[name]).numbers if assignments else []
        return {hash_numbers([number]) for number in numbers} - self.context.solution_hashes - {""}

    def is_wrong_entry(self, numbers: Iterable[float]) -> bool:
        """Return True if one of `numbers` is an entry of the student's answer that the solution does not compute."""
        return any(hash_numbers([float(number)]) in self._wrong_entry_hashes for number in numbers)

    def gives_wrong_entry(self, model: Model) -> bool:
        """Return True if the student reads a statistic of `model` that `is_wrong_entry`, apart from its sign."""
        if model.fit.fitted_object is None:
            return self.is_wrong_entry(model.coefficients)
        statistics = [use.value for use in model.find_uses(STATISTIC_ATTRIBUTES)]
        numbers = [number for statistic in statistics for number in normalize_value(statistic).numbers]
        return self.is_wrong_entry([*numbers, *map(abs, numbers)])

    def has_predictions_of(self, expected: ModelSignature) -> bool:
        """Return True if the student computes all predictions of `expected`, such as by slicing a longer vector."""
        return bool(expected.prediction_hashes) and self.observed_hashes.issuperset(expected.prediction_hashes)

    @cached_property
    def may_derive_model(self) -> bool:
        """Whether the student's code has what an identity needs to derive a model without fitting it."""
        nodes = (observation.node for observation in self.context.observations)
        uses_algebra = any(isinstance(node, ast.Call) and get_called_name(node) in MATRIX_FUNCTIONS for node in nodes)
        return uses_algebra or any(model.find_uses(COVARIANCE_ATTRIBUTES) for model in self.models)

    def is_suspicious(self, evaluation: Evaluation) -> bool:
        """Return True if the student wrote `evaluation`, and no correct answer depends on it."""
        return self._is_student_authored(evaluation) and evaluation.statement in self.context.suspicious_statements

    def is_suspicious_fit(self, model: Model) -> bool:
        """Return True if the call of `model` is suspicious, or is in a loop and fits what the solution never does.

        A correct answer that depends on a loop does not verify each fit in it.
        """
        is_in_loop = isinstance(model.call.statement.node, ast.For | ast.While)
        is_unverified = is_in_loop and model not in self.known_models and self._is_student_authored(model.call)
        return is_unverified or self.is_suspicious(model.call)

    def _is_student_authored(self, evaluation: Evaluation) -> bool:
        offset, _ = evaluation.statement.get_span(evaluation.node)
        return self.context.student_lines.is_student_authored_at(evaluation.statement, offset)

    def has_solution_value(self, evaluation: Evaluation) -> bool:
        """Return True if the solution computes the value of `evaluation` too."""
        return hash_numbers(normalize_value(evaluation.value).numbers) in self.context.solution_hashes

    def create_finding(self, finding_type: str, evaluation: Evaluation, **params: object) -> Finding:
        """Return a finding that highlights `evaluation`."""
        location = self.context.locate_node(evaluation.statement, evaluation.node)
        return Finding(finding_type, location, {name: str(value) for name, value in params.items()})


def _is_fitted_object(value: object) -> bool:
    return hasattr(value, "params") or hasattr(value, "coef_")


def _get_models(context: EvidenceContext) -> list[Model]:
    models_by_answer = _MODEL_CACHE.setdefault(context.trace, {})
    if context.answer_name not in models_by_answer:
        statements = context.trace.get_backward_slice(context.answer_name)
        models_by_answer[context.answer_name] = collect_models(statements, context.student_lines)
    return models_by_answer[context.answer_name]
