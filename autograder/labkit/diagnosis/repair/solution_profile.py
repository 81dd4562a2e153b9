"""Profile the solution for an answer key, so that a fault can be localized even if no patch is found."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...checks.answer_key import AnswerKey
from ...execution.protocol import StepFragment
from ..evidence.model_comparison.models import compute_model_signatures
from ..fault_localization import hash_observed_values
from ..probes.scope import ProbeScope
from ..probes.search import profile_probes
from ..steps import profile_steps
from ..student_lines import StudentLines
from ..tracing import Trace, TracedStatement


def profile_solution(
    trace: Trace, answer_key: AnswerKey, step_fragments: Mapping[str, Sequence[StepFragment]]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each answer's name, with the fields of its `AnswerProfile`.

    `trace` is the solution's. `step_fragments` has the steps that the master describes, by question name.
    """
    solution_lines = StudentLines(trace.cells, answer_key.starter_lines)
    for name, spec in answer_key.answers.items():
        if spec.probe:
            group = answer_key.get_answer_group(name)
            scope = ProbeScope(trace, solution_lines, answer_key, group, group)
            yield name, {"intermediate_value_hashes": profile_probes(scope) if name == group[0] else []}
            continue
        statements = [] if spec.options else solution_lines.get_backward_slice(trace, name)
        has_single_model = not (spec.options or spec.is_approximate)
        full_slice = trace.get_backward_slice(name) if has_single_model else []
        fragments = () if spec.options else step_fragments.get(spec.question, ())
        profile = {
            "intermediate_value_hashes": _hash_intermediate_values(statements),
            "model_signatures": compute_model_signatures(full_slice, solution_lines),
            "steps": profile_steps(trace, name, fragments),
        }
        yield name, profile


def _hash_intermediate_values(statements: list[TracedStatement]) -> list[str]:
    """Return the sorted hashes of the values of each expression in `statements` that is not a plain variable."""
    value_hashes: set[str] = set()
    for statement in statements:
        for node in ast.walk(statement.node) if statement.node else ():
            if not isinstance(node, ast.Name):
                value_hashes |= hash_observed_values(statement, node)
    return sorted(value_hashes)
