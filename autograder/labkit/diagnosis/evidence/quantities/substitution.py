"""Rerun a student's code with other values in some expressions, to see whether the answer improves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....checks.values import NormalizedValue, normalize_value
from ...instrumentation import HOOK_PREFIX
from ...repair.patch_evaluation import DEFAULT_COST_BUDGET, compile_statements
from ...tracing import MAX_SEARCHED_FIT_COST, TracedStatement
from ..context import EvidenceContext, Observation
from .arrays import MAX_ENTRY_COUNT, are_close, convert_to_array, replace_entries
from .confusion import Confusion

SUBSTITUTION_HOOK = f"{HOOK_PREFIX}_quantity__"
MAX_EVALUATION_COUNT = 120
COST_BUDGET = DEFAULT_COST_BUDGET // 8
MAX_PARTLY_CORRECT_ENTRY_COUNT = 20  # A longer answer has one formula for all entries, so all must become correct.
MIN_PERTURBATION = 1e-3


class SubstitutionTester:
    """Tests substitutions in the code behind the answer of `context`, within a budget."""

    def __init__(self, context: EvidenceContext) -> None:
        self._context = context
        self._cost_limit = context.trace.cost + COST_BUDGET
        self._evaluation_count = 0
        backward_slice = context.trace.get_backward_slice(context.answer_name)
        variables = backward_slice[-1].before.to_dict() | backward_slice[-1].after if backward_slice else {}
        self._correct_indexes = self._find_correct_indexes(normalize_value(variables.get(context.answer_name)))

    @property
    def is_answer_correct(self) -> bool:
        """Whether every entry of the answer is correct without a substitution."""
        return len(self._correct_indexes) == len(self._context.spec.value.items)

    @property
    def has_budget(self) -> bool:
        """Whether `MAX_EVALUATION_COUNT` and `COST_BUDGET` allow another test."""
        return self._evaluation_count < MAX_EVALUATION_COUNT and self._context.trace.cost < self._cost_limit

    def improves_answer(
        self, observations: Sequence[Observation], confusions: Sequence[Confusion], *, is_confirmed: bool
    ) -> bool:
        """Return True if more entries of the answer are correct once `observations` have the intended values.

        A count or a share can become correct by chance. So unless the solution's hashes show that the intended values
        are right (`is_confirmed`), slightly different values must not do as well.
        """
        correct_indexes = self._evaluate_substitution(observations, confusions, factor=1.0)
        if not correct_indexes > self._correct_indexes:
            return False
        entry_count = len(self._context.spec.value.items)
        if entry_count > MAX_PARTLY_CORRECT_ENTRY_COUNT and len(correct_indexes) < entry_count:
            return False
        factor = 1 + max(MIN_PERTURBATION, 4 * self._context.spec.comparison.tolerance)
        return is_confirmed or not self._evaluate_substitution(observations, confusions, factor) >= correct_indexes

    def _evaluate_substitution(
        self, observations: Sequence[Observation], confusions: Sequence[Confusion], factor: float
    ) -> set[int]:
        """Return the indexes of the answer's correct entries, with `factor` times the intended values."""
        self._evaluation_count += 1
        statements = {observation.statement for observation in observations}
        code = compile_statements({statement: _insert_hook_calls(statement, observations) for statement in statements})
        if code is None or not self._context.may_evaluate():
            return set()
        trace = self._context.trace
        original_variables = dict(trace.variables)
        trace.predefined_variables[SUBSTITUTION_HOOK] = lambda value: _substitute_value(value, confusions, factor)
        try:
            answer = trace.evaluate_patch(code, self._context.answer_name, MAX_SEARCHED_FIT_COST)
            return self._find_correct_indexes(answer)
        finally:
            del trace.predefined_variables[SUBSTITUTION_HOOK]
            trace.variables.clear()
            trace.variables |= original_variables

    def _find_correct_indexes(self, answer: NormalizedValue | None) -> set[int]:
        expected, comparison = self._context.spec.value, self._context.spec.comparison
        arrangements = comparison.get_arrangements(answer, expected) if answer else []
        matches = (comparison.match_items(items, expected.items) for items in arrangements)
        index_sets = ({index for index, is_match in enumerate(results) if is_match} for results in matches)
        return max(index_sets, key=len, default=set())


def _insert_hook_calls(statement: TracedStatement, observations: Sequence[Observation]) -> str:
    """Return the source of `statement`, with a call of `SUBSTITUTION_HOOK` around each of its `observations`."""
    spans = [statement.get_span(item.node) for item in observations if item.statement is statement]
    insertions = [(start, f"{SUBSTITUTION_HOOK}(") for start, _ in spans] + [(end, ")") for _, end in spans]
    statement_start, statement_end = statement.extent
    source = statement.source[:statement_end]
    for offset, text in sorted(insertions, reverse=True):
        source = source[:offset] + text + source[offset:]
    return source[statement_start:]


def _substitute_value(value: Any, confusions: Sequence[Confusion], factor: float) -> Any:
    """Return `value` with `factor` times the intended value of each of `confusions` whose actual value it holds."""
    array = convert_to_array(value)
    if array is None:
        return value
    for confusion in confusions:
        if are_close(array, confusion.actual):
            return replace_entries(value, confusion.intended * factor)
    if array.size > MAX_ENTRY_COUNT:
        return value
    entries = array.copy()
    for confusion in confusions:
        if confusion.actual.size == 1:
            entries[np.isclose(array, confusion.actual, rtol=1e-6, atol=0)] = confusion.intended[0] * factor
    return value if np.array_equal(entries, array) else replace_entries(value, entries)
