"""Find the earliest expression whose value is a confused quantity that makes the answer wrong."""

import ast
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeGuard

import numpy as np

from ....checks.models import Finding
from ...repair.insertion import create_mutation
from ...repair.models import Patch
from ..context import EvidenceContext, Observation
from . import coefficient_statistics, distributions, error_statistics, sample_statistics, transforms
from .arrays import MAX_ENTRY_COUNT, FloatArray, are_close, convert_to_array, hash_array
from .confusion import Confusion
from .inputs import StatisticInputs, get_operand_values
from .substitution import SubstitutionTester

MAX_QUOTED_LENGTH = 40
# Their messages have the placeholder `name`. A worker cannot read the catalogs to find that out.
NAMED_FINDING_TYPES = {"variance-for-sd", "sd-for-variance", "square", "square-root", "log-scale", "original-scale"}

ConfusionGenerator = Callable[[StatisticInputs], Iterator[Confusion]]
# If several describe one expression, the first gives the message. So the most specific come first.
GENERATORS: tuple[ConfusionGenerator, ...] = (
    distributions.generate_normal_quantile_confusions,
    distributions.generate_quantile_confusions,
    distributions.generate_p_value_confusions,
    error_statistics.generate_scaled_residual_confusions,
    error_statistics.generate_pooling_confusions,
    error_statistics.generate_divisor_confusions,
    error_statistics.generate_error_measure_confusions,
    error_statistics.generate_sum_of_squares_confusions,
    error_statistics.generate_r_squared_confusions,
    coefficient_statistics.generate_coefficient_confusions,
    coefficient_statistics.generate_standard_error_sum_confusions,
    coefficient_statistics.generate_interval_confusions,
    sample_statistics.generate_association_confusions,
    sample_statistics.generate_vector_confusions,
    transforms.generate_log_approximation_confusions,
    transforms.generate_percentage_confusions,
    transforms.generate_transform_confusions,
)


@dataclass(eq=False)
class Hypothesis:
    """The claim that `observations` hold the actual values of `confusions`, which have one type and variant."""

    observations: list[Observation]
    confusions: list[Confusion] = field(default_factory=list)
    is_confirmed: bool = False  # The solution computes an intended value.

    @property
    def finding_type(self) -> str:
        """The finding type of `confusions`."""
        return self.confusions[0].finding_type


def detect_confused_quantity(context: EvidenceContext) -> Iterator[Finding]:
    """Yield the finding for the first hypothesis whose substitution improves the answer."""
    if context.spec.responses:  # Any better model improves predictions, so that would not show a fault.
        return
    tester = SubstitutionTester(context)
    if tester.is_answer_correct:
        return
    # Most statistics are undefined for some inputs, such as the root of a negative number.
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        hypothesis = _select_hypothesis(_create_hypotheses(StatisticInputs(context)), tester)
    if hypothesis:
        context.suggestions.rescaling = _create_rescaling(hypothesis)
        yield _create_finding(context, hypothesis)


def _select_hypothesis(hypotheses: list[Hypothesis], tester: SubstitutionTester) -> Hypothesis | None:
    """Return the earliest of `hypotheses` that improves the answer, among those of the best supported finding type."""

    def is_proven(hypothesis: Hypothesis) -> bool:
        return tester.has_budget and tester.improves_answer(
            hypothesis.observations, hypothesis.confusions, is_confirmed=hypothesis.is_confirmed
        )

    # The confirmed ones are few and likely, so the others must not use up the budget before them.
    proven = next(filter(is_proven, sorted(hypotheses, key=lambda hypothesis: not hypothesis.is_confirmed)), None)
    if proven is None or not proven.is_confirmed:
        return proven
    earlier = hypotheses[: hypotheses.index(proven)]
    untested = (item for item in earlier if not item.is_confirmed and item.finding_type == proven.finding_type)
    return next(filter(is_proven, untested), proven)


def _create_hypotheses(inputs: StatisticInputs) -> list[Hypothesis]:
    """Return the hypotheses about one expression in source order, then those about all expressions of one kind."""
    confusions_by_hash = _index_confusions(inputs)
    hypotheses = []
    joint_hypotheses: dict[tuple[str, str], Hypothesis] = defaultdict(lambda: Hypothesis([]))
    for observation in _find_candidate_expressions(inputs.context):
        confusions_by_kind = defaultdict(list)
        for confusion in _match_confusions(observation, confusions_by_hash):
            confusions_by_kind[confusion.finding_type, confusion.variant].append(confusion)
        for kind, confusions in confusions_by_kind.items():
            is_confirmed = any(inputs.is_solution_value(confusion.intended) for confusion in confusions)
            hypotheses.append(Hypothesis([observation], confusions, is_confirmed))
            joint_hypotheses[kind].observations.append(observation)
            joint_hypotheses[kind].confusions += confusions
            joint_hypotheses[kind].is_confirmed |= is_confirmed
    return [*hypotheses, *(joint for joint in joint_hypotheses.values() if len(joint.observations) > 1)]


def _index_confusions(inputs: StatisticInputs) -> dict[str, list[Confusion]]:
    """Return the confusions of all `GENERATORS`, by the hash of their actual value."""
    confusions_by_hash = defaultdict(list)
    for generate_confusions in GENERATORS:
        with suppress(ArithmeticError, ValueError, TypeError):  # Degenerate data must not hide the other quantities.
            for confusion in generate_confusions(inputs):
                confusions_by_hash[hash_array(confusion.actual)].append(confusion)
    confusions_by_hash.pop("", None)
    return confusions_by_hash


def _find_candidate_expressions(context: EvidenceContext) -> Iterator[Observation]:
    """Yield the `observations` of `context`, after the float literals of their statement, such as 1.96.

    The container in `results[key] = ...` is not read there, and is omitted.
    """
    observations_by_statement = defaultdict(list)
    for observation in context.observations:
        observations_by_statement[observation.statement].append(observation)
    for statement in context.suspicious_statements:
        nodes = dict.fromkeys(context.student_lines.walk_nodes(statement))
        targets = {node.value for node in nodes if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)}
        yield from (Observation(statement, node) for node in nodes if _is_float_literal(node))
        yield from (item for item in observations_by_statement[statement] if item.node not in targets)


def _is_float_literal(node: ast.AST) -> TypeGuard[ast.Constant]:
    return isinstance(node, ast.Constant) and isinstance(node.value, float)


def _match_confusions(observation: Observation, confusions_by_hash: dict[str, list[Confusion]]) -> Iterator[Confusion]:
    """Yield the confusions whose actual value is a value of `observation`, or an entry of a small one."""
    values = (value for (value,) in get_operand_values(observation.statement, [observation.node]))
    for value_hash, array in {hash_array(array): array for array in _split_values(values)}.items():
        for confusion in confusions_by_hash.get(value_hash, ()):
            is_correction = np.isfinite(confusion.intended).all() and not are_close(array, confusion.intended)
            if is_correction and are_close(array, confusion.actual):
                yield confusion


def _split_values(values: Iterable[object]) -> Iterator[FloatArray]:
    """Yield each of `values` as an array, and each entry of the small ones. Integers are counts, and are omitted."""
    for array in map(convert_to_array, values):
        if array is not None:
            entries = array.reshape(-1, 1) if 1 < array.size <= MAX_ENTRY_COUNT else ()
            yield from (part for part in (array, *entries) if not np.allclose(part, part.round(), rtol=1e-9, atol=0))


def _create_rescaling(hypothesis: Hypothesis) -> Patch | None:
    """Return the patch that turns the one number of `hypothesis` into its intended value, if it has only one."""
    if len(hypothesis.observations) > 1 or len(hypothesis.confusions) > 1:
        return None
    (observation,), (confusion,) = hypothesis.observations, hypothesis.confusions
    if confusion.actual.size > 1 or not confusion.actual.item():
        return None
    statement, node = observation.statement, observation.node
    text = f"(({statement.get_source(node)}) * {confusion.intended.item() / confusion.actual.item()!r})"
    return Patch((create_mutation(statement, *statement.get_span(node), text),))


def _create_finding(context: EvidenceContext, hypothesis: Hypothesis) -> Finding:
    observation, confusion = hypothesis.observations[0], hypothesis.confusions[0]
    params = dict(confusion.params)
    if confusion.finding_type in NAMED_FINDING_TYPES:
        params["name"] = _describe_expression(observation)
    location = context.locate_node(observation.statement, observation.node)
    return Finding(confusion.finding_type, location, params, is_proved=True)


def _describe_expression(observation: Observation) -> str:
    """Return the variable that `observation` is assigned to, or else its source, cut to `MAX_QUOTED_LENGTH`."""
    statement, node = observation.statement, observation.node
    assert statement.node
    for parent in ast.walk(statement.node):
        match parent:
            case ast.Assign([ast.Name() as target], value) if value is node:
                return target.id
    return textwrap.shorten(statement.get_source(node), MAX_QUOTED_LENGTH, placeholder=" …")
