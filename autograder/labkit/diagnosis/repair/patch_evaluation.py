"""Execute patches within a budget.

Budgets are in the units of `Trace.cost`, which counts loop iterations, calls and model fits. Unlike elapsed time, that
count gives the same result on every machine and under any load.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from types import CodeType

from ...checks.values import NormalizedValue
from ..instrumentation import compile_with_cost_hooks
from ..tracing import MAX_SEARCHED_FIT_COST, Trace, TracedStatement
from .models import Patch

DEFAULT_COST_BUDGET = 250_000
MAX_EVALUATION_COUNT = 1_500
MIN_EVALUATION_COUNT = 60  # Even if they exceed `DEFAULT_COST_BUDGET`. It scales with the budget.

# Called once before each patch is executed. False skips the patch, for example because it hung in an earlier run.
EvaluationGuard = Callable[[], bool]


def evaluate_patches(
    patches: Iterable[Patch],
    trace: Trace,
    answer_name: str,
    may_evaluate: EvaluationGuard,
    cost_budget: int = DEFAULT_COST_BUDGET,
) -> Iterator[tuple[Patch, NormalizedValue]]:
    """Yield each of `patches` that runs without an error, with the value that it gives to `answer_name`.

    Stop after `MAX_EVALUATION_COUNT` evaluations, or once `cost_budget` is spent. A patch is skipped, and not counted,
    if it does not compile or gives the same source as an earlier one.
    """
    cost_limit = trace.cost + cost_budget
    min_evaluation_count = MIN_EVALUATION_COUNT * cost_budget / DEFAULT_COST_BUDGET
    evaluated_sources: set[tuple[tuple[TracedStatement, str], ...]] = set()
    for patch in patches:
        evaluation_count = len(evaluated_sources)
        is_over_budget = trace.cost > cost_limit and evaluation_count >= min_evaluation_count
        if is_over_budget or evaluation_count >= MAX_EVALUATION_COUNT:
            return
        patched_statements = patch.get_patched_statements()
        sources = tuple(patched_statements.items())
        if sources in evaluated_sources or not (compiled_statements := compile_statements(patched_statements)):
            continue
        evaluated_sources.add(sources)
        if not may_evaluate():
            continue
        if (value := trace.evaluate_patch(compiled_statements, answer_name, MAX_SEARCHED_FIT_COST)) is not None:
            yield patch, value


def compile_statements(sources: dict[TracedStatement, str]) -> dict[TracedStatement, CodeType] | None:
    """Return the code of each of `sources`, or None if any does not compile."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return {statement: compile_with_cost_hooks(source) for statement, source in sources.items()}
    except (SyntaxError, ValueError, RecursionError):
        return None
