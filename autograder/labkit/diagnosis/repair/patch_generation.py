"""Combine mutations into patches, and sort the patches into the order in which they are evaluated."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import Any

from ..student_lines import StudentLines
from ..tracing import MAX_STATEMENT_LENGTH, Trace, TracedStatement
from .models import Mutation, Patch, Rank
from .operators.statements import move_into_loop
from .operators.syntax import generate_syntax_mutations
from .operators.table import generate_mutations

# A patch's position in the search order is its rank plus these penalties, so their unit is one rank.
MULTIPLE_MUTATION_PENALTY = 0.5
LOW_YIELD_PENALTY = 0.25  # For `LOW_YIELD_FAULT_TYPES`.
UNSUSPICIOUS_STATEMENT_PENALTY = 1.75  # For mutating a statement that a correct answer also depends on.
COST_PENALTY = 0.25  # For each whole `COST_PER_PENALTY` of the patch's estimated evaluation cost.
COST_PER_PENALTY = 2_000
MAX_COST_PENALTY = 2.25
# These have many mutations for each fault that they undo, so other mutations of the same rank go first.
LOW_YIELD_FAULT_TYPES = {"variable", "function", "option", "formula", "quantity", "sign", "entry", "missing-step"}

SWAPPABLE_FAULT_TYPES = ("variable", "column", "attribute")  # Their group key is (old name, new name).
MAX_SWAP_PAIR_COUNT = 9
MAX_PAIRED_GROUP_SIZE = 12
# Of more statements, only the first and last half of this many are mutated. No budget would suffice for the others.
MAX_STATEMENT_COUNT = 200

MutationGroup = tuple[Mutation, ...]
MutationGenerator = Callable[[TracedStatement, Mapping[str, Any]], Iterator[Mutation]]  # As `generate_mutations`.


def generate_patches(
    statements: Sequence[TracedStatement],
    trace: Trace,
    answer_name: str,
    student_lines: StudentLines,
    suspicious_statements: Collection[TracedStatement],
    mutate_statement: MutationGenerator = generate_mutations,
) -> list[Patch]:
    """Return the patches of the student-authored lines of `statements`, in search order.

    The order is by rank, with `suspicious_statements` first, and with patches last that make `answer_name` expensive
    to recompute. Ties keep the order of generation.
    """
    if len(statements) > MAX_STATEMENT_COUNT:
        statements = [*statements[: MAX_STATEMENT_COUNT // 2], *statements[-MAX_STATEMENT_COUNT // 2 :]]
    mutations = list(_collect_mutations(statements, trace, answer_name, student_lines, mutate_statement))
    groups: list[MutationGroup] = [(mutation,) for mutation in mutations]
    groups += _group_repeated_faults(mutations)
    groups += _group_swapped_names(mutations)
    groups += filter(None, (move_into_loop(*pair) for pair in pairwise(statements)))
    groups += _pair_repeated_faults(mutations)
    costs = trace.estimate_patch_costs(answer_name)

    def compute_sort_key(patch: Patch) -> float:
        patched_statements = patch.statements
        cost = max(costs[statement] for statement in patched_statements)
        sort_key = patch.rank + min(COST_PENALTY * (cost // COST_PER_PENALTY), MAX_COST_PENALTY)
        if len(patch.mutations) > 1:
            sort_key += MULTIPLE_MUTATION_PENALTY
        if patch.fault_type in LOW_YIELD_FAULT_TYPES:
            sort_key += LOW_YIELD_PENALTY
        if any(statement not in suspicious_statements for statement in patched_statements):
            sort_key += UNSUSPICIOUS_STATEMENT_PENALTY
        return sort_key

    return sorted(map(Patch, dict.fromkeys(groups)), key=compute_sort_key)


def _collect_mutations(
    statements: Sequence[TracedStatement],
    trace: Trace,
    answer_name: str,
    student_lines: StudentLines,
    mutate_statement: MutationGenerator,
) -> Iterator[Mutation]:
    """Yield the mutations of `statements` that change a student-authored line."""
    last_index = len(trace.statements) - 1
    variables_at_check = trace.statements[min(trace.check_indexes.get(answer_name, last_index), last_index)].before
    for statement in statements:
        start, end = statement.extent
        if end - start > MAX_STATEMENT_LENGTH:
            continue
        if statement.node is None:
            mutations = generate_syntax_mutations(statement)
        elif statement.def_use.deferred_reads:  # A function can read variables that are assigned after its definition.
            mutations = mutate_statement(statement, variables_at_check.to_dict() | statement.before.to_dict())
        else:
            mutations = mutate_statement(statement, statement.before.to_dict())
        for mutation in mutations:
            is_student_authored = student_lines.is_student_authored_at(statement, mutation.start)
            if is_student_authored and mutation.text != mutation.original_text:
                yield mutation


def _group_repeated_faults(mutations: list[Mutation]) -> Iterator[MutationGroup]:
    """Yield the groups that undo one fault throughout a line, a statement, a cell or the notebook.

    Mutations that replace identical source form a further group, wherever they are.
    """
    groups: dict[Hashable, list[Mutation]] = defaultdict(list)
    for mutation in filter(_is_groupable, mutations):
        statement = mutation.statement
        for scope in (
            ("line", statement, statement.get_line_number(mutation.start)),
            ("statement", statement),
            ("cell", statement.cell_number),
            ("source", mutation.original_text),
            "notebook",
        ):
            groups[mutation.fault_type, mutation.group_key, scope].append(mutation)
    for group in groups.values():
        if len(group) > 1 and len(disjoint_group := _remove_overlaps(group)) > 1:
            yield disjoint_group


def _pair_repeated_faults(mutations: list[Mutation]) -> Iterator[MutationGroup]:
    """Yield the pairs that undo a likely fault in two consecutive locations of a cell, whose others are correct."""
    groups: dict[Hashable, list[Mutation]] = defaultdict(list)
    for mutation in filter(_is_groupable, mutations):
        groups[mutation.fault_type, mutation.group_key, mutation.statement.cell_number].append(mutation)
    for group in groups.values():
        if 2 < len(group) <= MAX_PAIRED_GROUP_SIZE and group[0].rank == Rank.LIKELY:
            yield from (pair for pair in map(_remove_overlaps, pairwise(group)) if len(pair) == 2)


def _group_swapped_names(mutations: list[Mutation]) -> Iterator[MutationGroup]:
    """Yield the groups that swap two variables, columns or attributes in a cell: everywhere, then once each."""
    renames: dict[tuple[int, str, str], list[Mutation]] = defaultdict(list)
    for mutation in mutations:
        is_likely_rename = mutation.rank == Rank.LIKELY and mutation.fault_type in SWAPPABLE_FAULT_TYPES
        if is_likely_rename and isinstance(mutation.group_key, tuple):
            old_name, new_name = mutation.group_key
            renames[mutation.statement.cell_number, old_name, new_name].append(mutation)
    for (cell_number, old_name, new_name), forward in renames.items():
        backward = renames.get((cell_number, new_name, old_name))
        if backward and old_name < new_name:  # The comparison skips the second visit of each pair of names.
            yield _remove_overlaps(forward + backward)
            if len(forward) * len(backward) <= MAX_SWAP_PAIR_COUNT:
                yield from map(_remove_overlaps, product(forward, backward))


def _is_groupable(mutation: Mutation) -> bool:
    return bool(mutation.group_key) and mutation.rank < Rank.LAST_RESORT


def _remove_overlaps(mutations: Iterable[Mutation]) -> MutationGroup:
    """Return `mutations` in source order, without each one that overlaps the previous one returned."""
    disjoint: list[Mutation] = []
    for mutation in sorted(mutations, key=lambda mutation: (mutation.statement.cell_number, mutation.start)):
        is_same_cell = bool(disjoint) and disjoint[-1].statement.cell_number == mutation.statement.cell_number
        if not is_same_cell or disjoint[-1].end <= mutation.start:
            disjoint.append(mutation)
    return tuple(disjoint)
