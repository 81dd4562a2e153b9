"""Of the patches that make an answer correct, select the one that most likely undoes the student's fault."""

import ast
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ...checks.models import AMBIGUOUS_FAULT_TYPE, SourceSpan
from ...checks.values import NormalizedValue
from ..student_lines import StudentLines, get_location
from ..tracing import Trace, TracedStatement
from .models import Mutation, Patch, Rank
from .patch_evaluation import DEFAULT_COST_BUDGET, EvaluationGuard, compile_statements, evaluate_patches
from .patch_generation import generate_patches
from .patch_locations import locate_fault

# These can move a value into a wide tolerance by chance, so they are not tried for an approximate answer.
NUMERIC_FAULT_TYPES = {"number", "count", "factor", "quantity", "term"}
# The limits of each search for alternatives to the first valid patch.
MAX_ALTERNATIVE_COUNT = 80
ALTERNATIVE_COST_BUDGET = DEFAULT_COST_BUDGET // 10
MAX_PRIORITY_COUNT = 40  # With slow code, more would use the whole budget on a line that may not be patchable.
COMMON_CAUSE_COST_BUDGET = DEFAULT_COST_BUDGET // 4
REMOVAL_FAULT_TYPE = "extra-step"
# An unlikely patch of these types often just offsets a fault of another type.
COMPENSATING_FAULT_TYPES = {"count", "number", "quantity", "term", "variable", "missing-step"}
# The patch's own edit shows these, whatever other patch works too.
SELF_EVIDENT_FAULT_TYPES = {"typed", "rounded", "return", "shared", "spelling", "caret", "punctuation"}


class PatchSelection(NamedTuple):
    """The patch to apply, and what the student is told of it."""

    patch: Patch
    fault_type: str
    locations: tuple[SourceSpan, ...]  # At least one of these lines has the fault.
    # Another failed answer depends on a suspicious statement that the patch bypasses.
    bypasses_shared_code: bool = False
    is_suggested: bool = False  # The patch comes from a detector, and not from a search.


@dataclass
class PatchSelector:
    """The patch search for the failed answer `answer_name`.

    A patch is *valid* if it makes this answer correct, keeps the `correct_answers` correct, and bypasses none of the
    `shared_suspicious_statements`. A patch *bypasses* a statement if the answer no longer depends on it afterwards.
    One that bypasses a suspicious statement is only a fallback, since the fault may well be in that statement.
    """

    trace: Trace
    student_lines: StudentLines
    answer_name: str
    is_correct: Callable[[str, NormalizedValue], bool]  # Takes an answer's name and value.
    may_evaluate: EvaluationGuard
    correct_answers: list[str]
    failed_answers: list[str]
    suspicious_statements: set[TracedStatement]  # The student's statements that no correct answer depends on.
    shared_suspicious_statements: set[TracedStatement]  # Those left suspicious by an earlier answer with no patch.
    finding_locations: list[SourceSpan]  # The lines that a detector suspects. Their patches are evaluated first.
    is_approximate: bool = False  # See `AnswerSpec.is_approximate`.

    def select_patch(self) -> PatchSelection | None:
        """Return the best valid patch, or None if there is none."""
        statements = self.student_lines.get_backward_slice(self.trace, self.answer_name)
        patches = generate_patches(
            statements, self.trace, self.answer_name, self.student_lines, self.suspicious_statements
        )
        patches = self._prioritize_finding_lines(patches)
        # An iterator, so that the search for alternatives resumes where the first search stops.
        queue = (patch for patch in patches if not (self.is_approximate and patch.fault_type in NUMERIC_FAULT_TYPES))
        first_patch = self._find_first_patch(queue)
        if first_patch is None:
            return None
        remaining_patches = list(queue)
        has_bypass = self._has_suspicious_bypass(first_patch)
        best_patches = [first_patch] if has_bypass else self._find_best_patches(first_patch, remaining_patches)
        if common_patch := self._find_common_cause_patch(best_patches[0], remaining_patches):
            best_patches = [common_patch]
        bypassed_statements = self._find_bypassed_statements(best_patches[0]) & self.suspicious_statements
        locations = locate_fault(
            best_patches,
            bypassed_statements=bypassed_statements,
            backward_slice=statements,
            suspicious_statements=self.suspicious_statements,
            student_lines=self.student_lines,
        )
        other_slices = (self.trace.get_backward_slice(name) for name in self.failed_answers if name != self.answer_name)
        bypasses_shared_code = any(bypassed_statements.intersection(other_slice) for other_slice in other_slices)
        is_accidental = self._may_be_accidental(best_patches[0], bypassed_statements)
        fault_type = AMBIGUOUS_FAULT_TYPE if is_accidental else _get_agreed_fault_type(best_patches)
        return PatchSelection(best_patches[0], fault_type, locations, bypasses_shared_code)

    def _may_be_accidental(self, patch: Patch, bypassed_statements: set[TracedStatement]) -> bool:
        """Return True if `patch` may make the answer correct without being the reverse of the student's fault."""
        if patch.fault_type == "spelling":  # If nothing raised, no name was unknown.
            return not any(statement.error for statement in self.trace.get_backward_slice(self.answer_name))
        if patch.fault_type in COMPENSATING_FAULT_TYPES and patch.rank >= Rank.UNLIKELY:
            return True
        # Another model's predictions can be close enough. An edit can also disable its own statement.
        disables_itself = patch.fault_type == "variable" and any(map(_changes_target, patch.mutations))
        return disables_itself or (self.is_approximate and bool(bypassed_statements))

    def _prioritize_finding_lines(self, patches: list[Patch]) -> list[Patch]:
        """Move the first `MAX_PRIORITY_COUNT` of the `patches` that change only `finding_locations` to the front."""
        lines = {SourceSpan(span.cell_number, span.line_number) for span in self.finding_locations}
        on_finding_lines = (patch for patch in patches if lines.issuperset(map(_get_line, patch.mutations)))
        return list(dict.fromkeys([*islice(on_finding_lines, MAX_PRIORITY_COUNT if lines else 0), *patches]))

    def _find_first_patch(self, queue: Iterator[Patch]) -> Patch | None:
        """Return the first valid patch that bypasses no suspicious statement, or else the first valid one."""
        fallback: Patch | None = None
        for patch, value in evaluate_patches(queue, self.trace, self.answer_name, self.may_evaluate):
            if self._is_valid(patch, value):
                minimal_patch = self._minimize_patch(patch)
                if not self._has_suspicious_bypass(minimal_patch):
                    return minimal_patch
                fallback = fallback or minimal_patch
            if fallback and patch.rank > max(fallback.rank + 1, Rank.UNLIKELY):
                break  # The remaining patches are much less likely than the fallback.
        return fallback

    def _find_best_patches(self, first_patch: Patch, remaining_patches: list[Patch]) -> list[Patch]:
        """Of `first_patch` and its valid alternatives, return those that fix the most other answers."""
        alternatives = self._filter_valid_patches(self._rank_alternatives(first_patch, remaining_patches))
        # A valid removal shows that the removed code is superfluous. `first_patch` may only neutralize that code.
        candidates = [
            first_patch,
            *(
                patch
                for patch in alternatives
                if patch.fault_type == REMOVAL_FAULT_TYPE or not self._has_suspicious_bypass(patch)
            ),
        ]
        fixed_counts = {patch: self._count_fixed_answers(patch) for patch in candidates}
        max_fixed_count = max(fixed_counts.values())
        best_patches = [patch for patch in candidates if fixed_counts[patch] == max_fixed_count]
        shape_patch = self._find_better_shape_patch(best_patches[0], max_fixed_count, remaining_patches)
        return [shape_patch] if shape_patch else best_patches

    def _rank_alternatives(self, first_patch: Patch, remaining_patches: list[Patch]) -> list[Patch]:
        """Return the single mutations of suspicious lines that could explain the answer as well as `first_patch`.

        Those of the same fault type in other lines come first. The others must be at least as likely as `first_patch`.
        """
        patched_lines = set(map(_get_line, first_patch.mutations))
        single_mutations = (patch.mutations[0] for patch in remaining_patches if len(patch.mutations) == 1)
        max_rank = min(first_patch.rank, Rank.POSSIBLE)
        same_type: list[Mutation] = []
        other_type: list[Mutation] = []
        for mutation in single_mutations:
            if mutation.statement not in self.suspicious_statements:
                continue
            if mutation.fault_type == first_patch.fault_type:
                if _get_line(mutation) not in patched_lines:
                    same_type.append(mutation)
            elif mutation.rank <= max_rank or mutation.fault_type == REMOVAL_FAULT_TYPE:
                other_type.append(mutation)
        same_type.sort(key=lambda mutation: mutation.group_key != first_patch.mutations[0].group_key)
        alternatives = same_type[: MAX_ALTERNATIVE_COUNT // 2] + _sort_round_robin(other_type)
        return [Patch((mutation,)) for mutation in alternatives]

    def _find_better_shape_patch(self, patch: Patch, fixed_count: int, remaining_patches: list[Patch]) -> Patch | None:
        """Return a valid "shape" patch within the span of `patch` that fixes more than `fixed_count` other answers.

        For example, `table[["x"]]` keeps a label that later answers may need, and a conversion to an array does not.
        """
        if len(patch.mutations) > 1 or fixed_count == len(self._find_affected_answers(patch, self.failed_answers)):
            return None
        (outer,) = patch.mutations

        def is_within_span(mutation: Mutation) -> bool:
            return mutation.statement is outer.statement and outer.start <= mutation.start < outer.end

        shape_patches = (
            candidate
            for candidate in remaining_patches
            if candidate.fault_type == "shape" and all(map(is_within_span, candidate.mutations))
        )
        for candidate in map(self._minimize_patch, self._filter_valid_patches(shape_patches)):
            if self._count_fixed_answers(candidate) > fixed_count:
                return candidate
        return None

    def _find_common_cause_patch(self, patch: Patch, remaining_patches: list[Patch]) -> Patch | None:
        """Return a valid patch that fixes more other answers than `patch`, in code that they share with this answer.

        `patch` may only compensate for a fault in a helper function or an earlier line, which then costs them points.
        """
        unfixed_answers = [
            name
            for name in self.failed_answers
            if name != self.answer_name
            and not self.suspicious_statements.isdisjoint(self.trace.get_backward_slice(name))
            and not self._is_correct_with_patch(patch, name)
        ]
        # If they use this code only through the answer, every valid patch does the same for them.
        assignment = self.trace.get_backward_slice(self.answer_name)[-1]
        shared_statements = {
            statement
            for name in unfixed_answers
            for statement in self.trace.compute_backward_slice(
                {name}, self.trace.get_check_index(name), {assignment: set()}
            )
            if statement is not assignment and statement in self.suspicious_statements
        }
        if not shared_statements:
            return None
        candidates = (other for other in remaining_patches if shared_statements.intersection(other.statements))
        fixed_count = self._count_fixed_answers(patch)
        for candidate, value in evaluate_patches(
            candidates, self.trace, self.answer_name, self.may_evaluate, COMMON_CAUSE_COST_BUDGET
        ):
            if self._is_valid(candidate, value):
                minimal_patch = self._minimize_patch(candidate)
                if self._count_fixed_answers(minimal_patch) > fixed_count:
                    return minimal_patch
        return None

    def _filter_valid_patches(self, alternatives: Iterable[Patch]) -> Iterator[Patch]:
        """Yield the valid `alternatives`, within `MAX_ALTERNATIVE_COUNT` and `ALTERNATIVE_COST_BUDGET`."""
        patches = islice(alternatives, MAX_ALTERNATIVE_COUNT)
        results = evaluate_patches(patches, self.trace, self.answer_name, self.may_evaluate, ALTERNATIVE_COST_BUDGET)
        return (patch for patch, value in results if self._is_valid(patch, value))

    def _minimize_patch(self, patch: Patch) -> Patch:
        """Return `patch` without the mutations that the answer does not need.

        Such a mutation may fix an independent fault of a later answer, which would then keep its points.
        """
        for mutation in patch.mutations:
            smaller_patch = Patch(tuple(other for other in patch.mutations if other is not mutation))
            if compiled_statements := compile_statements(smaller_patch.get_patched_statements()):
                value = self.trace.evaluate_patch(compiled_statements, self.answer_name) or NormalizedValue()
                if self._is_valid(smaller_patch, value):
                    patch = smaller_patch
        return patch

    def _is_valid(self, patch: Patch, value: NormalizedValue) -> bool:
        """Return True if `patch`, which gives the answer the `value`, is valid as the class docstring defines it."""
        if not self.is_correct(self.answer_name, value):
            return False
        if self._find_bypassed_statements(patch) & self.shared_suspicious_statements:
            return False
        affected_answers = self._find_affected_answers(patch, self.correct_answers)
        return all(self._is_correct_with_patch(patch, name) for name in affected_answers)

    def _count_fixed_answers(self, patch: Patch) -> int:
        """Return the number of other failed answers that `patch` makes correct."""
        affected_answers = self._find_affected_answers(patch, self.failed_answers)
        return sum(self._is_correct_with_patch(patch, name) for name in affected_answers)

    def _find_affected_answers(self, patch: Patch, answer_names: list[str]) -> list[str]:
        """Return the other answers among `answer_names` that depend on a statement which `patch` mutates."""
        patched_statements = set(patch.statements)
        return [
            name
            for name in answer_names
            if name != self.answer_name and not patched_statements.isdisjoint(self.trace.get_backward_slice(name))
        ]

    def _is_correct_with_patch(self, patch: Patch, answer_name: str) -> bool:
        compiled_statements = compile_statements(patch.get_patched_statements()) or {}
        value = self.trace.evaluate_patch(compiled_statements, answer_name) or NormalizedValue()
        return self.is_correct(answer_name, value)

    def _has_suspicious_bypass(self, patch: Patch) -> bool:
        return not self._find_bypassed_statements(patch).isdisjoint(self.suspicious_statements)

    def _find_bypassed_statements(self, patch: Patch) -> set[TracedStatement]:
        """Return the statements that the answer depends on without `patch`, and not with it."""
        trace = self.trace
        patched_reads = {
            statement: trace.find_reads(source, statement)
            for statement, source in patch.get_patched_statements().items()
        }
        check_index = trace.get_check_index(self.answer_name)
        patched_slice = trace.compute_backward_slice({self.answer_name}, check_index, patched_reads)
        return set(trace.get_backward_slice(self.answer_name)) - set(patched_slice)


def _get_agreed_fault_type(patches: list[Patch]) -> str:
    """Return the fault type of the equally good `patches`, or `AMBIGUOUS_FAULT_TYPE` if they do not show it."""
    fault_type = patches[0].fault_type
    is_agreed = fault_type in SELF_EVIDENT_FAULT_TYPES or all(patch.fault_type == fault_type for patch in patches)
    return fault_type if is_agreed else AMBIGUOUS_FAULT_TYPE


def _changes_target(mutation: Mutation) -> bool:
    """Return True if `mutation` is on the left of the `=` of its top-level statement."""
    statement = mutation.statement
    return isinstance(statement.node, ast.Assign) and mutation.end <= statement.get_span(statement.node.value)[0]


def _get_line(mutation: Mutation) -> SourceSpan:
    return get_location(mutation.statement, mutation.start)


def _sort_round_robin(mutations: list[Mutation]) -> list[Mutation]:
    """Return the first mutation of each (fault type, line), then the second of each, and so on.

    Otherwise one fault type with many mutations, such as "variable", would use the whole budget.
    """
    seen_counts: Counter[tuple[str, SourceSpan]] = Counter()
    numbered_mutations = []
    for mutation in mutations:
        category = mutation.fault_type, _get_line(mutation)
        numbered_mutations.append((seen_counts[category], mutation))
        seen_counts[category] += 1
    return [mutation for _, mutation in sorted(numbered_mutations, key=lambda pair: pair[0])]
