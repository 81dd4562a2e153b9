"""Search for a patch that makes all probes of a group correct, and confirm it by the solution's values."""

import ast
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from ...checks.probe_execution import parse_case
from ...checks.probes import CaseProbe
from ...checks.values import NormalizedValue
from ..repair.models import Patch, Rank
from ..repair.operators.table import PROBE_OPERATORS, generate_mutations
from ..repair.patch_generation import generate_patches
from ..student_lines import get_location
from ..tracing import BASE_PATCH_BUDGET, TracedStatement
from .observation import ObservedValues, evaluate_sources, get_statement_sources
from .scope import ProbeScope, get_written_values, is_definition
from .work_meter import WorkMeter

WORK_BUDGET = 1_500_000  # In the units of `WorkMeter`.
WORK_PER_COST = 2  # For each unit of `Trace.cost`, which grows if a patch makes a loop longer.
MIN_EVALUATION_COUNT = 20  # Even if they exceed the budget, unless they exceed `MAX_BUDGET_FACTOR` times the budget.
MAX_BUDGET_FACTOR = 10
# The further work after a patch that reproduces the solution's values, and after any other confirmed patch.
EXACT_ALTERNATIVE_WORK, CONFIRMED_ALTERNATIVE_WORK = 60_000, 400_000
MAX_CANDIDATE_COUNT = 25
WHILE_LOOP_PATCH_BUDGET = 1_500  # In place of `BASE_PATCH_BUDGET`. Many patches make a `while` loop endless.


@dataclass(frozen=True)
class Candidate:
    """A `patch` that makes the probes correct, with the `values` that it gives them."""

    patch: Patch
    values: dict[str, NormalizedValue]
    is_confirmed: bool  # No output of the question differs from the solution's, as far as that is known.
    match_count: int  # The number of observed values that the solution has too.
    mismatch_count: int

    @property
    def is_exact(self) -> bool:
        """Whether every observed value is one of the solution's."""
        return self.is_confirmed and self.match_count > 0 and self.mismatch_count == 0

    @property
    def score(self) -> tuple[bool, int, int]:
        """The agreement with the solution. Higher is better."""
        return self.is_confirmed, self.match_count, -self.mismatch_count


@dataclass
class ProbeSearch:
    """The patch search in `scope`. A patch must also keep the answers `protected_names` correct.

    Later questions have no part in the choice of a patch. Otherwise one could be chosen that offsets their own faults.
    """

    scope: ProbeScope
    is_correct: Callable[[str, NormalizedValue], bool]  # Takes an answer's name and value.
    protected_names: list[str]
    work_budget: int = WORK_BUDGET
    _meter: WorkMeter = field(default_factory=WorkMeter)
    _work_limit: int = sys.maxsize  # It is lowered once a patch is confirmed.

    def find_candidates(self) -> list[Candidate]:
        """Return the candidates that agree best with the solution, in search order. It may be empty."""
        scope = self.scope
        if not scope.searched_statements or not self.scope.may_evaluate():
            return []
        patches = self._generate_patches()  # Before any rerun, which may mutate the values that the trace observed.
        sources = get_statement_sources(scope.searched_statements)
        evaluate_sources(scope.trace, sources, scope.failed_names[:1], self._meter.measure_statement)
        scope.trace.base_patch_budget = self._select_patch_budget()
        candidates: list[Candidate] = []
        max_rank = Rank.LAST_RESORT
        for patch in self._limit_patches(self._prioritize_divergent_line(patches)):
            if patch.rank > max_rank or not (candidate := self._evaluate_candidate(patch)):
                continue
            candidates.append(candidate)
            if candidate.is_exact:
                max_rank = patch.rank
            if candidate.is_confirmed:
                # An inserted operation often fits in several lines.
                is_final = candidate.is_exact and patch.rank < Rank.UNLIKELY
                further_work = EXACT_ALTERNATIVE_WORK if is_final else CONFIRMED_ALTERNATIVE_WORK
                self._work_limit = min(self._work_limit, self._get_work() + further_work)
            if len(candidates) >= MAX_CANDIDATE_COUNT:
                break
        scope.trace.base_patch_budget = BASE_PATCH_BUDGET
        best_score = max((candidate.score for candidate in candidates), default=None)
        return [candidate for candidate in candidates if candidate.score == best_score]

    def _select_patch_budget(self) -> int:
        """Return `WHILE_LOOP_PATCH_BUDGET` if the code has a `while` loop and completed, and else the usual budget."""
        scope = self.scope
        nodes = chain.from_iterable(map(scope.student_lines.get_nodes, scope.searched_statements))
        probe_statement = scope.trace.get_probe_statement(scope.failed_names[0])
        has_completed = probe_statement.cost > 0 and isinstance(probe_statement.probe_error, AssertionError | None)
        has_while_loop = any(isinstance(node, ast.While) for node in nodes)
        return WHILE_LOOP_PATCH_BUDGET if has_completed and has_while_loop else BASE_PATCH_BUDGET

    def _generate_patches(self) -> list[Patch]:
        """Return the patches in search order. Those of lines that the failed probes never reached are last."""
        scope = self.scope
        statements = scope.searched_statements
        probe_statements = [scope.trace.get_probe_statement(name) for name in scope.failed_names]
        # Tests pass instances of the student's own classes, which can raise anything when an operator inspects them.
        mutate_statement = partial(
            generate_mutations,
            operators=PROBE_OPERATORS,
            known_literals=self._collect_literals(),
            ignored_errors=(Exception,),
        )
        with _include_probe_values(statements, probe_statements):
            patches = generate_patches(
                statements,
                scope.trace,
                scope.failed_names[0],
                scope.student_lines,
                set(scope.suspicious_statements),
                mutate_statement,
            )
            unreached_lines = {statement: _find_unreached_lines(statement) for statement in statements}

        def is_unreached(patch: Patch) -> bool:
            mutation = patch.mutations[0]
            return mutation.statement.get_line_number(mutation.start) in unreached_lines[mutation.statement]

        return sorted(patches, key=is_unreached)

    def _collect_literals(self) -> set[float | str]:
        """Return the numbers of the assignment's text, and the numbers and strings of a failed test and its code."""
        statements = self.scope.trace.get_backward_slice(self.scope.failed_names[0])
        roots = [statement.node for statement in statements if statement.node]
        probe = self.scope.answer_key.answers[self.scope.failed_names[0]].probe
        nodes = chain.from_iterable(
            map(ast.walk, roots + (parse_case(probe.source) if isinstance(probe, CaseProbe) else []))
        )
        values = (node.value for node in nodes if isinstance(node, ast.Constant))
        literals = (value for value in values if isinstance(value, int | float | str) and not isinstance(value, bool))
        return {*self.scope.answer_key.given_numbers, *literals}

    def _prioritize_divergent_line(self, patches: list[Patch]) -> list[Patch]:
        """Give every second turn to a patch of the first line whose value the solution lacks."""
        line = self.scope.first_divergent_line
        on_line = [
            patch
            for patch in patches
            if patch.rank < Rank.LAST_RESORT
            and all(get_location(mutation.statement, mutation.start) == line for mutation in patch.mutations)
        ]
        return list(dict.fromkeys([*chain.from_iterable(zip(on_line, patches, strict=False)), *patches]))

    def _limit_patches(self, patches: list[Patch]) -> Iterator[Patch]:
        """Yield the `patches` that give different code, until `work_budget` is spent or `_work_limit` is reached."""
        initial_work = self._get_work()
        seen_sources: set[tuple[tuple[TracedStatement, str], ...]] = set()
        for patch in patches:
            work_budget = self.work_budget * (MAX_BUDGET_FACTOR if len(seen_sources) < MIN_EVALUATION_COUNT else 1)
            if self._get_work() > min(initial_work + work_budget, self._work_limit):
                return
            sources = tuple(patch.get_patched_statements().items())
            if sources not in seen_sources:
                seen_sources.add(sources)
                yield patch

    def _get_work(self) -> int:
        return self._meter.total_work + WORK_PER_COST * self.scope.trace.cost

    def _evaluate_candidate(self, patch: Patch) -> Candidate | None:
        """Return `patch`, without the mutations that it does not need, as a candidate. Return None if it is invalid."""
        if not self._fixes_probes(patch):
            return None
        for mutation in patch.mutations:
            smaller_patch = Patch(tuple(other for other in patch.mutations if other is not mutation))
            if smaller_patch.mutations and self._fixes_probes(smaller_patch):
                patch = smaller_patch
        scope, observed = self.scope, ObservedValues()
        observed_statements = scope.searched_statements if scope.solution_hashes else []
        sources = get_statement_sources(observed_statements) | patch.get_patched_statements()
        values = self._evaluate_if_correct(sources, scope.group, observed if scope.solution_hashes else None)
        if values is None:
            return None
        self._record_outputs(patch, observed)
        for name in self.protected_names:
            is_affected = not set(patch.statements).isdisjoint(scope.trace.get_backward_slice(name))
            if is_affected and not self._evaluate_if_correct(patch.get_patched_statements(), [name]):
                return None
        match_count = len(observed.hashes & scope.solution_hashes)
        is_confirmed = not scope.has_wrong_output(observed)
        return Candidate(patch, values, is_confirmed, match_count, len(observed.hashes) - match_count)

    def _record_outputs(self, patch: Patch, observed: ObservedValues) -> None:
        """Add the outputs that the last evaluation left in the variables to `observed`, unless they are random."""
        scope = self.scope
        if not scope.solution_hashes:
            return
        if any(scope.is_random(scope.trace.get_probe_statement(name)) for name in scope.failed_names):
            observed.hashes_by_name.clear()
            return
        statements = (*scope.own_statements, *patch.statements)
        for name in scope.output_names & {name for statement in statements for name in statement.writes}:
            observed.add_binding(name, scope.trace.variables.get(name))

    def _fixes_probes(self, patch: Patch) -> bool:
        """Return True if `patch` makes the failed probes correct. Most patches fail the first, so it runs alone."""
        sources, (first_name, *other_names) = patch.get_patched_statements(), self.scope.failed_names
        return all(self._evaluate_if_correct(sources, names) for names in ([first_name], other_names) if names)

    def _evaluate_if_correct(
        self, sources: dict[TracedStatement, str], names: Sequence[str], observed: ObservedValues | None = None
    ) -> dict[str, NormalizedValue] | None:
        """Return the values of the answers `names` with `sources` in place, or None unless all of them are correct."""
        if not self.scope.may_evaluate():
            return None
        self._meter.charge_compilation(sources)
        values = evaluate_sources(self.scope.trace, sources, names, self._meter.charge_statement, observed)
        return values if values and all(self.is_correct(name, value) for name, value in values.items()) else None


def profile_probes(scope: ProbeScope) -> list[str]:
    """Return the `ObservedValues.get_profile` of the solution, whose trace `scope` has, for the probes of its group."""
    slices = (scope.trace.get_backward_slice(name) for name in scope.group)
    statements = list(dict.fromkeys(chain(*slices)))
    observed = ObservedValues()
    for statement in statements:
        for name, value in get_written_values(statement):
            observed.add_binding(name, value)
    rerun_statements = [
        statement
        for statement in filter(scope.student_lines.get_nodes, statements)
        if statement not in scope.earlier_statements or is_definition(statement)
    ]
    if rerun_statements:
        evaluate_sources(scope.trace, get_statement_sources(rerun_statements), scope.group, observed=observed)
    return observed.get_profile()


@contextmanager
def _include_probe_values(
    statements: Sequence[TracedStatement], probe_statements: Sequence[TracedStatement]
) -> Iterator[None]:
    """Temporarily give `statements` the values that their functions had during `probe_statements`.

    The trace keeps these apart, so that no message about another answer can quote a hidden test's inputs.
    """
    originals = [(statement, statement.first_values, statement.scopes) for statement in statements]
    for statement in statements:
        for probe_statement in probe_statements:
            statement.first_values = probe_statement.first_values | statement.first_values
            statement.scopes = probe_statement.scopes | statement.scopes
    try:
        yield
    finally:
        for statement, first_values, scopes in originals:
            statement.first_values, statement.scopes = first_values, scopes


def _find_unreached_lines(statement: TracedStatement) -> set[int]:
    """Return the lines of a definition that read variables, and of which the trace observed no expression."""
    if statement.node is None or not is_definition(statement):
        return set()
    expressions = [node for node in ast.walk(statement.node) if isinstance(node, ast.expr)]
    reached_lines = {node.lineno for node in expressions if id(node) in statement.first_values}
    reads = (node for node in expressions if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
    return {node.lineno for node in reads} - reached_lines if reached_lines else set()
