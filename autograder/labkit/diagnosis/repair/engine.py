"""Diagnose the failed answers of a notebook, and find which later answers fail only because of them.

For each failed answer, in the answer key's order, search for a patch. Apply it, or substitute the expected value if
there is none, then execute the notebook again. A later answer that now earns more points has its error carried forward.
One that still fails has a fault of its own, and is diagnosed in turn.
"""

import ast
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from enum import Enum, auto
from statistics import pstdev

from ...checks.answer_key import AnswerKey
from ...checks.models import AMBIGUOUS_FAULT_TYPE, FaultReport, Finding
from ...checks.values import NormalizedValue
from ..divergence import find_divergence
from ..evidence.context import EvidenceContext
from ..evidence.selection import collect_findings, select_patched_finding
from ..fault_localization import classify_patch, find_hardcoded_number
from ..probes.diagnosis import diagnose_probes, is_probe_unattempted
from ..probes.observation import evaluate_sources
from ..probes.scope import ProbeScope
from ..probes.search import Candidate
from ..runtime_faults import find_runtime_faults
from ..steps import find_next_steps, find_restored_step
from ..student_lines import StudentLines, is_substitution, sort_locations
from ..tracing import Trace, TracedStatement
from .models import Patch
from .patch_evaluation import EvaluationGuard
from .patch_selection import PatchSelection, PatchSelector
from .substitution_patch import build_substitution_patch, find_broken_statements

SINGLE_PRECISION = re.compile(r"float32|(?<=np\.)single\b")
MAX_SEARCH_COUNT = 5  # Once this many answers have a fault report, the others get no patch search.
MAX_OTHER_LINE_COUNT = 3  # Shown beside a patch whose fault type is ambiguous. More would hide the patch's line.
# Predictions with at least this multiple of the RMSE of predicting the mean come from a fault, not from a weak model.
FAULTY_RMSE_RATIO = 2

# Executes a notebook's cells from a clean state, and returns their trace and the value of each answer.
TraceFunction = Callable[[list[str]], tuple[Trace, dict[str, NormalizedValue]]]


class Attempt(Enum):
    """The ways to make an answer correct, in the order in which they are tried."""

    SUGGESTION = auto()  # The patch of a detector.
    SEARCH = auto()
    SUBSTITUTION = auto()  # The expected value.


class RepairEngine:
    """Executes `cells` with `trace_cells` on construction. `diagnose_answers` then fills in the results.

    Attributes:
        original_answers: The value of each answer before any patch.
        cells: The notebook's cells, with all patches and substitutions so far.
        trace: The trace of the last execution.
        answers: The value of each answer that `cells` compute.
        faults: The report for each answer that is penalized.
        causes: For each answer whose error is carried forward, the answer that has the fault.
        float32_answers: The answers that earn more points with float64 instead of float32.
        substituted_answers: The answers to which `cells` assign the expected value.
    """

    def __init__(
        self, answer_key: AnswerKey, cells: list[str], trace_cells: TraceFunction, may_evaluate: EvaluationGuard
    ) -> None:
        self._answer_key = answer_key
        self._specs = answer_key.answers
        self._trace_cells = trace_cells
        self._may_evaluate = may_evaluate
        self._student_lines = StudentLines(cells, answer_key.starter_lines)
        self._computed_answers = [name for name, spec in self._specs.items() if not spec.options]  # Not choices.
        # After a substitution, other answers may still depend on the faulty code. These map to the answer at fault:
        self._cause_by_location: dict[tuple[int, int], str] = {}  # From each suspicious statement's `location`.
        self._cause_by_blocked_answer: dict[str, str] = {}  # From answers that read what an error left unassigned.
        self._uncredited_locations: set[tuple[int, int]] = set()  # Of patched statements that earn no probe credit.
        # The answers that fail on the graded data but pass on the search's data, as one near its tolerance can.
        self._unreproduced_answers: list[str] = []

        self.cells = cells
        self.trace, self.answers = trace_cells(cells)
        self.original_answers = self.answers
        self.faults: dict[str, FaultReport] = {}
        self.causes: dict[str, str] = {}
        self.float32_answers: list[str] = []
        self.substituted_answers: list[str] = []

    def diagnose_answers(self, answer_names: Collection[str], refuted_names: Collection[str] = ()) -> None:
        """Diagnose the failed answers among `answer_names`, and earlier ones that share statements with them.

        No patch is sought for `refuted_names`, whose expected values are substituted instead.
        """
        self._unreproduced_answers = [name for name in self._find_correct_answers() if name in answer_names]
        if any(map(SINGLE_PRECISION.search, self.cells)):
            self.float32_answers = self._execute_cells([SINGLE_PRECISION.sub("float64", cell) for cell in self.cells])
        for index, name in enumerate(self._computed_answers):
            if name in self._unreproduced_answers and name not in self.causes and not self._specs[name].probe:
                self._substitute_unreproduced_answer(name)
            # Predictions that reach a tier once an earlier fault is patched have no fault of their own.
            has_partial_credit = name in self.causes and self._specs[name].find_tier(self.answers[name])
            if self._is_correct(name, self.answers[name]) or has_partial_credit or name in self.faults:
                continue
            statements = self._get_student_statements(name)
            requested_names = (other for other in self._computed_answers[index:] if other in answer_names)
            if name in refuted_names:
                self._diagnose_answer(name, Attempt.SUBSTITUTION)
            elif any(statements & self._get_student_statements(other) for other in requested_names):
                (self._diagnose_probes if self._specs[name].probe else self._diagnose_answer)(name)

    def _substitute_unreproduced_answer(self, answer_name: str) -> None:
        """Substitute the expected value of `answer_name`, for which no patch can be sought, if a later one needs it."""
        if self.answers[answer_name].is_blank or not self._is_correct(answer_name, self.answers[answer_name]):
            return
        assignments = set(self.trace.get_backward_slice(answer_name)[-1:])
        if not self._find_unreproduced_dependents(answer_name, assignments):
            return
        if substitution := build_substitution_patch(self.trace, answer_name, []):
            self.faults[answer_name] = FaultReport()
            self.substituted_answers.append(answer_name)
            self._record_cause(answer_name, self._execute_cells(substitution.apply_to_cells(self.cells)))

    def _find_unreproduced_dependents(self, answer_name: str, statements: set[TracedStatement]) -> list[str]:
        """Return the unreproduced answers after `answer_name` that use one of `statements` and have no cause yet."""
        return [
            name
            for name in self._computed_answers[self._computed_answers.index(answer_name) + 1 :]
            if name in self._unreproduced_answers
            and name not in self.causes
            and not statements.isdisjoint(self.trace.get_backward_slice(name))
        ]

    def _diagnose_probes(self, answer_name: str) -> None:
        """Record the fault reports of the failed probe `answer_name` and its group, and apply their patch if any."""
        full_group, failed_answers = self._answer_key.get_answer_group(answer_name), self._find_failed_answers()
        blank_names = [
            name
            for name in full_group
            if name in failed_answers and is_probe_unattempted(self.trace, self._student_lines, name)
        ]
        if answer_name in blank_names:
            return
        group = [name for name in full_group if name not in blank_names]
        failed_names = [name for name in group if name in failed_answers and name not in self.faults]
        may_evaluate = self._may_evaluate if self._has_search_left() else lambda: False
        scope = ProbeScope(self.trace, self._student_lines, self._answer_key, group, failed_names, may_evaluate)
        shared_statements = self._find_shared_suspicious_statements(answer_name)
        if not shared_statements.isdisjoint(scope.unverified_statements):
            self.faults[answer_name] = FaultReport(depends_on=self._find_earlier_cause(answer_name))
            return
        other_failures = [name for name in failed_answers if name not in full_group]
        question_number = self._specs[answer_name].question_number
        diagnosis = diagnose_probes(
            scope,
            self._is_correct,
            [
                name
                for name in self._find_correct_answers()
                if name not in group and self._specs[name].question_number <= question_number
            ],
            has_dependent_failure=any(
                not self._get_student_statements(name).isdisjoint(scope.statements) for name in other_failures
            ),
        )
        candidate = diagnosis.candidate
        improved_answers = self._apply_candidate(candidate, other_failures) if candidate else None
        if candidate is None or improved_answers is None:
            self.faults |= diagnosis.unpatched_reports
            self._cause_by_location |= {statement.location: answer_name for statement in scope.suspicious_statements}
            return
        self.faults |= diagnosis.reports
        if blank_names or not set(scope.own_statements).issuperset(candidate.patch.statements):
            self._uncredited_locations |= {statement.location for statement in candidate.patch.statements}
        self._record_cause(answer_name, [name for name in improved_answers if name not in group])

    def _apply_candidate(self, candidate: Candidate, other_failures: list[str]) -> list[str] | None:
        """Apply the patch of `candidate`, and return the answers that improve. Undo it and return None if it fails.

        If it reproduces the solution's values and fixes all `other_failures`, the notebook need not be traced again.
        """
        unpatched_cells, required_names = self.cells, {*self._find_correct_answers(), *candidate.values}
        patched_cells = candidate.patch.apply_to_cells(unpatched_cells)
        if candidate.is_exact and (other_values := self._evaluate_if_fixed(candidate, other_failures)) is not None:
            self.cells, self.answers = patched_cells, self.answers | candidate.values | other_values
            return other_failures
        improved_answers = self._execute_cells(patched_cells)
        if required_names.isdisjoint(self._find_failed_answers()):
            return improved_answers
        self._execute_cells(unpatched_cells)
        return None

    def _evaluate_if_fixed(self, candidate: Candidate, names: list[str]) -> dict[str, NormalizedValue] | None:
        """Return the values that `candidate` gives to `names`, or None unless those are probes that it fixes."""
        if not names:
            return {}
        if not (all(self._specs[name].probe for name in names) and self._may_evaluate()):
            return None
        values = evaluate_sources(self.trace, candidate.patch.get_patched_statements(), names)
        return values if values and all(self._is_correct(name, values[name]) for name in names) else None

    def _has_search_left(self) -> bool:
        """Return False once `MAX_SEARCH_COUNT` answers have a fault report. A question's test cases count as one."""
        return len({self._answer_key.get_answer_group(name)[0] for name in self.faults}) < MAX_SEARCH_COUNT

    def _diagnose_answer(self, answer_name: str, attempt: Attempt = Attempt.SUGGESTION) -> None:
        """Record the fault report of `answer_name`, and continue with cells in which that answer is correct."""
        if self._is_unattempted(answer_name):
            return  # A blank is not a fault, and earns later answers no credit.
        runtime_report = find_runtime_faults(self.trace.get_backward_slice(answer_name), self._student_lines)
        context = self._create_evidence_context(answer_name)
        # Before the search, whose patches may mutate the values that the trace observed.
        findings = [] if runtime_report.error else collect_findings(context)
        unpatched_report = self._localize_fault(context, runtime_report)
        if selection := self._select_patch(context, findings, attempt):
            unpatched_cells = self.cells
            if improved_answers := self._apply_patch(selection, context):
                # No `depends_on`, even if the patch is in an earlier answer's code: it is not shown to fix that answer.
                self.faults[answer_name] = self._report_patch(selection, context, unpatched_report, findings)
                self._record_cause(answer_name, improved_answers)
            else:
                self._execute_cells(unpatched_cells)
                self._diagnose_answer(answer_name, Attempt.SEARCH if selection.is_suggested else Attempt.SUBSTITUTION)
            return
        if earlier_cause := self._find_earlier_cause(answer_name):
            self.faults[answer_name] = FaultReport(depends_on=earlier_cause)
        else:
            self.faults[answer_name] = replace(unpatched_report, finding=next(iter(findings), None))
        self._record_unpatched_fault(answer_name, context.suspicious_statements, cause=earlier_cause or answer_name)
        if self._can_other_answer_improve(answer_name) and (substitution := _build_substitution(context)):
            self.substituted_answers.append(answer_name)
            self._record_cause(answer_name, self._execute_cells(substitution.apply_to_cells(self.cells)))

    def _can_other_answer_improve(self, answer_name: str) -> bool:
        """Return True if an answer other than `answer_name` fails, on the search's data or on the graded data."""
        return any(name != answer_name for name in (*self._find_failed_answers(), *self._unreproduced_answers))

    def _select_patch(
        self, context: EvidenceContext, findings: list[Finding], attempt: Attempt
    ) -> PatchSelection | None:
        """Return the patch that a detector suggests, or else the result of a search, as far as `attempt` allows."""
        if attempt is Attempt.SUBSTITUTION or self._is_weak_prediction(context.answer_name):
            return None
        if attempt is Attempt.SUGGESTION and (patch := context.suggestions.patch):
            return PatchSelection(patch, AMBIGUOUS_FAULT_TYPE, (findings[-1].location,), is_suggested=True)
        return self._search_patch(context, findings) if self._has_search_left() else None

    def _apply_patch(self, selection: PatchSelection, context: EvidenceContext) -> list[str]:
        """Execute the notebook with the patch of `selection`, and return the answers that improve.

        Return none if the patch must be undone: it worked only on the snapshots that the search uses, or it leaves
        faulty code that later answers still use, and substituting the expected value improves more of them.
        """
        unpatched_cells, unpatched_answers = self.cells, self.answers
        may_leave_shared_fault = selection.bypasses_shared_code or context.suggestions.rescaling
        substitution = _build_substitution(context) if may_leave_shared_fault else None
        patched_cells = selection.patch.apply_to_cells(unpatched_cells)
        improved_answers = self._execute_cells(patched_cells)
        if context.answer_name not in improved_answers:
            return []
        if substitution is None or not self._find_failed_answers():
            return improved_answers
        self.answers = unpatched_answers
        if len(self._execute_cells(substitution.apply_to_cells(unpatched_cells))) > len(improved_answers):
            return []
        self._execute_cells(patched_cells)
        return improved_answers

    def _report_patch(
        self,
        selection: PatchSelection,
        context: EvidenceContext,
        unpatched_report: FaultReport,
        findings: list[Finding],
    ) -> FaultReport:
        """Add `selection`, which has been applied, to `unpatched_report`. The other arguments precede the patch."""
        patched_slice = self.trace.get_backward_slice(context.answer_name)
        restored_step = find_restored_step(context.spec.steps, _get_step_statements(context), patched_slice)
        fault_type = classify_patch(selection.patch, selection.fault_type, self._answer_key)
        finding = select_patched_finding(findings, selection.locations, replace(context, trace=self.trace))
        is_unexplained = fault_type == AMBIGUOUS_FAULT_TYPE and finding is None
        locations = selection.locations
        if is_unexplained:  # The patch may only offset a fault in another line that departs from the solution.
            other_lines = [span for span in unpatched_report.locations if not any(map(span.is_on_same_line, locations))]
            if len(other_lines) <= MAX_OTHER_LINE_COUNT:
                locations = sort_locations([*locations, *other_lines])
        return replace(
            unpatched_report,
            fault_type=fault_type,
            locations=locations,
            finding=finding,
            matching_variables=(),
            missing_step=restored_step,
            goal_step=unpatched_report.goal_step if is_unexplained and restored_step is None else None,
        )

    def _search_patch(self, context: EvidenceContext, findings: list[Finding]) -> PatchSelection | None:
        """Return the result of `PatchSelector.select_patch` for the answer of `context`."""
        answer_name = context.answer_name
        return PatchSelector(
            trace=self.trace,
            student_lines=self._student_lines,
            answer_name=answer_name,
            is_correct=self._is_correct,
            may_evaluate=self._may_evaluate,
            correct_answers=self._find_correct_answers(),
            failed_answers=self._find_failed_answers(),
            suspicious_statements=set(context.suspicious_statements),
            finding_locations=[span for finding in findings[:1] for span in (finding.location, finding.origin) if span],
            shared_suspicious_statements=self._find_shared_suspicious_statements(answer_name),
            is_approximate=self._specs[answer_name].is_approximate,
        ).select_patch()

    def _localize_fault(self, context: EvidenceContext, runtime_report: FaultReport) -> FaultReport:
        """Return `runtime_report` with what can be inferred without a patch, unless it already has an error."""
        if runtime_report.error:
            return runtime_report
        spec, answer_name = context.spec, context.answer_name
        if not spec.fixed and (
            literal := find_hardcoded_number(context.suspicious_statements, self._student_lines, self._answer_key)
        ):
            return replace(runtime_report, fault_type="typed", locations=(literal,))
        divergence = find_divergence(
            self.trace, answer_name, context.correct_answers, self._student_lines, context.solution_hashes
        )
        missing_step, goal_step = find_next_steps(
            spec.steps, _get_step_statements(context), is_approximate=spec.is_approximate
        )
        return replace(
            runtime_report,
            locations=divergence.locations,
            matching_variables=divergence.matching_variables,
            missing_step=missing_step,
            goal_step=goal_step,
        )

    def _record_unpatched_fault(
        self, answer_name: str, suspicious_statements: list[TracedStatement], cause: str
    ) -> None:
        """Attribute to `cause` the statements and answers that a substitution for `answer_name` leaves faulty."""
        backward_slice = self.trace.get_backward_slice(answer_name)
        assignment = backward_slice[-1]
        for statement in suspicious_statements:
            is_overridden = statement is assignment and len(statement.def_use.assigns) <= 1
            if not is_overridden:
                self._cause_by_location[statement.location] = cause
        broken_statements = find_broken_statements(backward_slice)
        unassigned = {name for statement in broken_statements for name in statement.def_use.assigns} - {answer_name}
        for other_name in self._computed_answers:
            statements = self.trace.get_backward_slice(other_name)
            if any(statement.def_use.reads & unassigned for statement in statements if statement is not assignment):
                self._cause_by_blocked_answer.setdefault(other_name, cause)

    def _record_cause(self, faulty_answer: str, improved_answers: list[str]) -> None:
        """Attribute the `improved_answers` to `faulty_answer`. Those that may not keep their points share its fault."""
        fault = self.faults[faulty_answer]
        shared_fault = FaultReport(fault.fault_type, fault.locations)
        if faulty_answer in self.substituted_answers:
            shared_fault = FaultReport(depends_on=faulty_answer)
        for name in improved_answers:
            if name != faulty_answer and self._is_credit_proved(faulty_answer, name):
                self.causes[name] = faulty_answer
            else:
                self.faults.setdefault(name, shared_fault)
        # These cannot improve on the search's data, so only the verification on the graded data can prove their credit.
        assignments = self.trace.get_backward_slice(faulty_answer)[-1:]  # It may be the inserted substitution.
        statements = {*self._get_student_statements(faulty_answer), *assignments}
        for name in self._find_unreproduced_dependents(faulty_answer, statements):
            if self._is_credit_proved(faulty_answer, name):
                self.causes[name] = faulty_answer

    def _is_credit_proved(self, faulty_answer: str, improved_answer: str) -> bool:
        """Return False if either answer is a probe, and the improvement rests on more than patches that earn credit."""
        statements = self.trace.get_backward_slice(improved_answer)
        if any(statement.location in self._uncredited_locations for statement in statements):
            return False
        if not (self._specs[faulty_answer].probe or self._specs[improved_answer].probe):
            return True
        uses_substitution = faulty_answer in self.substituted_answers or any(map(is_substitution, statements))
        return not uses_substitution and self._answer_key.can_carry_forward(faulty_answer, improved_answer)

    def _find_earlier_cause(self, answer_name: str) -> str:
        """Return an earlier answer whose unpatched fault also affects `answer_name`, or ""."""
        shared_statements = self._find_shared_suspicious_statements(answer_name)
        causes = (self._cause_by_location[statement.location] for statement in shared_statements)
        return self._cause_by_blocked_answer.get(answer_name) or min(causes, default="")

    def _execute_cells(self, cells: list[str]) -> list[str]:
        """Make `cells` the current notebook and execute it. Return the answers that earn more points than before."""
        previous_answers = self.answers
        self.cells = cells
        self.trace, self.answers = self._trace_cells(cells)
        return [
            name
            for name in self._computed_answers
            if self._specs[name].get_points(self.answers[name]) > self._specs[name].get_points(previous_answers[name])
        ]

    def _is_correct(self, answer_name: str, value: NormalizedValue) -> bool:
        spec = self._specs[answer_name]
        return spec.comparison.matches_value(value, spec.value)

    def _find_failed_answers(self) -> list[str]:
        return [name for name in self._computed_answers if not self._is_correct(name, self.answers[name])]

    def _find_correct_answers(self) -> list[str]:
        """Return the answers that are correct by the student's own code, and not by a substitution."""
        excluded_names = {*self._find_failed_answers(), *self.substituted_answers}
        return [name for name in self._computed_answers if name not in excluded_names]

    def _get_student_statements(self, answer_name: str) -> set[TracedStatement]:
        return set(self._student_lines.get_backward_slice(self.trace, answer_name))

    def _create_evidence_context(self, answer_name: str) -> EvidenceContext:
        correct_answers = self._find_correct_answers()
        return EvidenceContext(
            self.trace, self._student_lines, self._answer_key, answer_name, correct_answers, self._may_evaluate
        )

    def _find_shared_suspicious_statements(self, answer_name: str) -> set[TracedStatement]:
        """Return the student's statements for `answer_name` that an earlier, unpatched answer left suspicious."""
        statements = self._get_student_statements(answer_name)
        return {statement for statement in statements if statement.location in self._cause_by_location}

    def _is_weak_prediction(self, answer_name: str) -> bool:
        """Return True for predictions that miss their limit, but by less than `FAULTY_RMSE_RATIO` allows.

        Some other model always predicts better, so a patch that improves them would not show a fault.
        """
        spec = self._specs[answer_name]
        if not spec.responses:
            return False
        return spec.comparison.compute_rmse(self.answers[answer_name]) < FAULTY_RMSE_RATIO * pstdev(spec.responses)

    def _is_unattempted(self, answer_name: str) -> bool:
        """Return True if `answer_name` depends on a `...` or a `raise NotImplementedError` that is still in place."""
        statements = self.trace.get_backward_slice(answer_name)
        placeholders = [node for statement in statements for node in self._student_lines.find_placeholders(statement)]
        is_unimplemented = any(isinstance(statement.error, NotImplementedError) for statement in statements)
        if is_unimplemented or any(isinstance(placeholder, ast.Expr) for placeholder in placeholders):
            return True
        # A loop or function may hold the placeholder of another answer, which never reaches this one.
        value = self.answers[answer_name]
        has_error = any(statement.error for statement in statements)
        is_complete = not value.unsupported_type and None not in value.items and not has_error
        return bool(placeholders) and not is_complete


def _build_substitution(context: EvidenceContext) -> Patch | None:
    """Return the patch that gives the answer of `context` its expected value, and rescales the quantity behind it."""
    substitution = build_substitution_patch(context.trace, context.answer_name, context.suspicious_statements)
    rescaling = context.suggestions.rescaling
    return Patch((*rescaling.mutations, *substitution.mutations)) if substitution and rescaling else substitution


def _get_step_statements(context: EvidenceContext) -> list[TracedStatement]:
    """Return the statements in which a step counts as reached: those behind the answer, and the rest of its cells."""
    backward_slice = context.trace.get_backward_slice(context.answer_name)
    cell_numbers = {statement.cell_number for statement in context.statements}
    neighbors = (statement for statement in context.trace.statements if statement.cell_number in cell_numbers)
    return list(dict.fromkeys([*backward_slice, *neighbors]))
