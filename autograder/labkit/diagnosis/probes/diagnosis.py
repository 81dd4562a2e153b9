"""Diagnose one group of failed probes: select what to search, run the search, and report on each probe."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace

from ...checks.models import FaultReport
from ...checks.values import NormalizedValue
from ..student_lines import StudentLines
from ..tracing import Trace
from .reporting import is_conclusive, merge_reports, report_divergence, report_error, report_patch
from .scope import ProbeScope
from .search import WORK_BUDGET, Candidate, ProbeSearch

# If the line is known and no later answer depends on it, a patch only adds the fault's type and columns.
ISOLATED_BUDGET_DIVISOR = 8


@dataclass(frozen=True)
class ProbeDiagnosis:
    """The report for each failed probe of a group. If there is a `candidate`, they hold only if its patch works."""

    reports: dict[str, FaultReport]
    unpatched_reports: dict[str, FaultReport]
    candidate: Candidate | None = None


def diagnose_probes(
    scope: ProbeScope,
    is_correct: Callable[[str, NormalizedValue], bool],
    protected_names: list[str],
    *,
    has_dependent_failure: bool,
) -> ProbeDiagnosis:
    """Diagnose `scope.failed_names`. See `ProbeSearch` for the next two arguments.

    `has_dependent_failure` says that another failed answer depends on their code, so that a patch may earn it credit.
    """
    errors = {name: report_error(scope, name) for name in scope.failed_names}
    # Probes that share no code have separate faults, and no single patch.
    scopes = {name: scope if scope.statements else replace(scope, failed_names=[name]) for name in errors}
    unpatched_reports = {name: merge_reports(report_divergence(scopes[name]), errors[name]) for name in errors}
    needs_no_patch = all(report.is_isolated for report in unpatched_reports.values()) and not has_dependent_failure
    work_budget = WORK_BUDGET // ISOLATED_BUDGET_DIVISOR if needs_no_patch else WORK_BUDGET
    candidates = ProbeSearch(scope, is_correct, protected_names, work_budget).find_candidates()
    if not is_conclusive(candidates):
        return ProbeDiagnosis(unpatched_reports, unpatched_reports)
    fault = report_patch(scope, candidates)
    reports = {name: merge_reports(fault, error) for name, error in errors.items()}
    return ProbeDiagnosis(reports, unpatched_reports, candidates[0])


def is_probe_unattempted(trace: Trace, student_lines: StudentLines, name: str) -> bool:
    """Return True if the probe `name` depends on a `...`, or was stopped by a `raise NotImplementedError`."""
    statements = trace.get_backward_slice(name)
    errors = [trace.get_probe_statement(name).probe_error, *(statement.error for statement in statements)]
    if any(isinstance(error, NotImplementedError) for error in errors):
        return True
    # A class may have the placeholder of another question's method.
    return any(
        student_lines.find_placeholders(statement)
        for statement in statements
        if not isinstance(statement.node, ast.ClassDef)
    )
