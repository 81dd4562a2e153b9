"""Evaluate hypotheses within a budget, and keep the findings that the results support."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ....checks.models import Finding
from ....checks.values import NormalizedValue, normalize_value
from ...tracing import MAX_SEARCHED_FIT_COST
from ..context import EvidenceContext
from .hypotheses import Hypothesis, evaluate_edits
from .inspection import Inspector
from .patch_conversion import convert_to_patch

MAX_HYPOTHESIS_COUNT = 16  # For each detector.
COST_BUDGET = 40_000  # For all detectors, in the units of `Trace.cost`. It is a sixth of a patch search's.
MIN_EVALUATION_COUNT = 6  # Even if they exceed `COST_BUDGET`.

HazardDetector = Callable[[Inspector], Iterator[Hypothesis]]


def verify_hypotheses(context: EvidenceContext, hypotheses: Iterable[Hypothesis]) -> list[Finding]:
    """Return the first finding whose edits make the answer correct, or else the conclusive ones that affect it."""
    trace, spec = context.trace, context.spec
    actual = _get_answer(context)
    is_correct = spec.comparison.matches_value(actual, spec.value)  # As after a patch.
    cost_limit, evaluation_count = trace.cost + COST_BUDGET, 0
    conclusive_findings = []
    for hypothesis in hypotheses:
        is_conclusive = hypothesis.is_conclusive and _is_in_suspicious_statement(hypothesis.finding, context)
        if not hypothesis.edits:
            conclusive_findings += [hypothesis.finding] if is_conclusive else []
            continue
        is_over_budget = trace.cost > cost_limit and evaluation_count >= MIN_EVALUATION_COUNT
        if is_over_budget or (is_correct and not is_conclusive) or not context.may_evaluate():
            continue
        evaluation_count += 1
        value = evaluate_edits(trace, hypothesis.edits, context.answer_name, MAX_SEARCHED_FIT_COST)
        if value is None:
            continue
        if not is_correct and spec.comparison.matches_value(value, spec.value):
            if _keeps_correct_answers(hypothesis, context):
                context.suggestions.patch = convert_to_patch(trace, hypothesis.portable_edits or hypothesis.edits)
                return [replace(hypothesis.finding, is_proved=True)]
        elif is_conclusive and not _is_same_answer(value, actual, context):
            conclusive_findings.append(hypothesis.finding)
    return list({repr(finding): finding for finding in conclusive_findings}.values())


def generate_hypotheses(context: EvidenceContext, detectors: Iterable[HazardDetector]) -> Iterator[Hypothesis]:
    """Yield the first `MAX_HYPOTHESIS_COUNT` hypotheses of each of the `detectors`."""
    inspector = Inspector(context)
    for detector in detectors:
        with suppress(Exception):  # The student's objects can raise anything, and the other detectors still apply.
            yield from islice(detector(inspector), MAX_HYPOTHESIS_COUNT)


def _keeps_correct_answers(hypothesis: Hypothesis, context: EvidenceContext) -> bool:
    """Return False if the edits of `hypothesis` break a correct answer, so that they only compensate for the fault."""
    edited_statements = {edit.site.statement for edit in hypothesis.edits}
    for name in context.correct_answers:
        if edited_statements.isdisjoint(context.trace.get_backward_slice(name)):
            continue
        spec = context.answer_key.answers[name]
        value = evaluate_edits(context.trace, hypothesis.edits, name) if context.may_evaluate() else None
        if value is None or not spec.comparison.matches_value(value, spec.value):
            return False
    return True


def _get_answer(context: EvidenceContext) -> NormalizedValue:
    name = context.answer_name
    writers = [statement for statement in context.trace.get_backward_slice(name) if name in statement.after]
    return normalize_value(writers[-1].after[name] if writers else None)


def _is_same_answer(value: NormalizedValue, actual: NormalizedValue, context: EvidenceContext) -> bool:
    is_identical = repr(value.items) == repr(actual.items) and value.shape == actual.shape  # NaN equals NaN as text.
    return is_identical or (not context.spec.is_approximate and context.spec.comparison.matches_value(value, actual))


def _is_in_suspicious_statement(finding: Finding, context: EvidenceContext) -> bool:
    """Return False if `finding` is in a statement that a correct answer depends on too."""
    location = finding.location
    return not any(
        statement.cell_number == location.cell_number
        and statement.location[1] <= location.line_number <= statement.get_line_number(statement.extent[1])
        for statement in set(context.statements).difference(context.suspicious_statements)
    )
