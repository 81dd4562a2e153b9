"""Hazards of loops: accumulators, early returns, repeated seeds and exhausted iterators."""

import ast
from bisect import bisect_right
from collections.abc import Iterator
from itertools import count
from types import GeneratorType

from ...def_use import get_mutated_name
from ...instrumentation import HOOK_PREFIX
from ...snapshots import take_snapshot
from .hypotheses import HELPER, Edit, Hypothesis, wrap_expression
from .inspection import COMPREHENSION_TYPES, LOOP_TYPES, Inspector, Site, get_assigned_name, get_root_name

INITIAL_VALUES = ("0", "0.0", "[]", "{}", "list()", "dict()")
ALLOCATING_FUNCTIONS = ("zeros", "empty", "zeros_like", "empty_like")
SEEDING_FUNCTIONS = ("seed", "default_rng", "RandomState")
ITERATOR_TYPES = (zip, map, filter, enumerate, GeneratorType)
SAVED_VALUE = f"{HOOK_PREFIX}_saved__"  # The variable in which an edit keeps an object as it was before a loop.


def detect_return_in_loop(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find an unconditional `return` or `break` in a loop, which ends it in the first iteration."""
    for site in inspector.find_sites(ast.Return, ast.Break):
        loop = site.parent
        if not (loop and isinstance(loop.node, LOOP_TYPES) and site.node in loop.node.body and loop.has_run):
            continue
        if not any(isinstance(node, ast.Continue) for node in ast.walk(loop.node)):
            is_return = isinstance(site.node, ast.Return)
            finding = inspector.create_finding("loop-ends-early", site, keyword="return" if is_return else "break")
            edits = [Edit(site, "pass"), Edit(loop, after=site.code if is_return else "")]
            yield Hypothesis(finding, edits, is_conclusive=True)


def detect_reset_in_loop(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find an accumulator that is initialized inside the loop which adds to it."""
    for update, loop, name in _find_updates(inspector):
        binding = _find_initial_binding(inspector, name, update)
        reset = binding.parent if binding else None
        if not (reset and _is_initialization(reset) and (reset_loop := reset.find_ancestor(*LOOP_TYPES))):
            continue
        finding = inspector.create_finding("reset-in-loop", reset, name=name)
        # The reset of an inner loop's accumulator belongs in the outer loop.
        is_conclusive = reset_loop == loop and reset.parent == update.parent
        yield Hypothesis(finding, [Edit(reset, "pass"), Edit(reset_loop, before=reset.code)], is_conclusive)


def detect_missing_reset(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find an accumulator that starts its loop with what earlier code, or an earlier run of the loop, left in it."""
    for update, loop, name in _find_updates(inspector):
        binding = _find_initial_binding(inspector, name, update)
        if not (binding and binding.parent):
            continue
        is_initialized = _is_initialization(binding.parent)
        is_repeated = loop.find_ancestor(*LOOP_TYPES, ast.FunctionDef) != binding.find_ancestor(
            *LOOP_TYPES, ast.FunctionDef
        )
        previous_value = loop.statement.before.get(name)
        is_filled = isinstance(previous_value, list | dict | int | float) and bool(previous_value)
        if is_initialized and not is_repeated and not is_filled:
            continue
        is_list = isinstance(update.node, ast.Expr)
        reset = binding.parent.code if is_initialized else f"{name} = {'[]' if is_list else '0'}"
        if is_initialized or not isinstance(update.node, ast.Assign) or get_assigned_name(update.node):
            finding = inspector.create_finding("not-reset", update, binding, name=name)
            yield Hypothesis(finding, [Edit(loop, before=reset)])


def detect_carried_over_changes(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find an object that each iteration modifies, where each needs it as it was before the loop."""
    for site in inspector.find_sites(ast.Expr, ast.Assign, ast.AugAssign):
        loop = site.find_ancestor(*LOOP_TYPES)
        name = get_updated_name(site) or _get_reassigned_name(site)
        if not (loop and name and (binding := _find_initial_binding(inspector, name, site)) and binding.parent):
            continue
        if binding.position < loop.position and not _is_initialization(binding.parent):
            first_statement = loop.get_child(loop.node.body[0])
            edits = [
                Edit(loop, before=f"{SAVED_VALUE} = {name}"),
                Edit(first_statement, before=f"{name} = {HELPER}({SAVED_VALUE})", helper=take_snapshot),
            ]
            yield Hypothesis(inspector.create_finding("carried-over", site, name=name), edits)


def detect_update_after_loop(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find statements that store a loop's result after the loop, so that they see only its last iteration."""
    for site in inspector.find_sites(ast.Expr, ast.Assign, ast.AugAssign, ast.If):
        names = [name for part in site.walk_sites() if (name := get_updated_name(part))]
        if not names:
            continue
        loop, moved = _find_preceding_loop(inspector, site)
        if loop and any(loop.get_names(ast.Store) & statement.get_names() for statement in moved):
            last = loop.get_child(loop.node.body[-1])
            edits = [Edit(last, after="\n".join(statement.code for statement in moved))]
            edits += [Edit(statement, "pass") for statement in moved]
            yield Hypothesis(inspector.create_finding("after-loop", site, name=names[0]), edits)


def detect_overwritten_total(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find an assignment in a loop that replaces a total instead of adding to it."""
    for site in inspector.find_sites(ast.Assign):
        name, loop = get_assigned_name(site.node), site.find_ancestor(*LOOP_TYPES)
        if not (name and loop) or name in site.get_names():
            continue
        binding = inspector.find_binding(name, site)
        if binding and binding.parent and binding.position < loop.position and _is_initialization(binding.parent):
            edit = Edit(site, f"{name} += {ast.unparse(site.node.value)}")
            yield Hypothesis(inspector.create_finding("replaced-in-loop", site, name=name), [edit])


def detect_reseeding(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find a constant seed in a loop that only repeats, so that every iteration draws the same numbers."""
    for site in inspector.find_sites(ast.Call):
        seeds = [keyword.value for keyword in site.node.keywords if keyword.arg in ("random_state", "seed")]
        seeds += site.node.args[:1] if site.called_name in SEEDING_FUNCTIONS else []
        loop = _find_repeating_loop(inspector, site) if seeds else None
        if not (loop and isinstance(seed := site.get_value(seeds[0]), int)):
            continue
        if len(site.get_values(site.node)) > 1 and all(value == seed for value in site.get_values(seeds[0])):
            edit = Edit(site.get_child(seeds[0]), f"next({HELPER})", helper=count(seed))
            # Equal draws are intended where the iterations compare models or settings.
            yield Hypothesis(inspector.create_finding("reseeded", site), [edit], _is_plain_repetition(loop))


def detect_exhausted_iterator(inspector: Inspector) -> Iterator[Hypothesis]:
    """Find an iterator in a variable, which has no items left when it is iterated over again."""
    for site in inspector.find_sites(ast.Assign):
        name, value = get_assigned_name(site.node), site.get_child(site.node.value)
        if not name or not (isinstance(value.node, ast.GeneratorExp) or isinstance(value.get_value(), ITERATOR_TYPES)):
            continue
        reads = [read for read in inspector.find_sites(ast.Name) if read.node.id == name and read.has_run]
        if reads and reads[-1].position > site.position:
            finding = inspector.create_finding("exhausted-iterator", reads[-1], site, name=name)
            yield Hypothesis(finding, [wrap_expression(value, list)], is_conclusive=True)


def get_updated_name(site: Site) -> str:
    """Return "x" if `site` is a statement such as `x += 1`, `x = x + 1`, `x[i] = 1` or `x.append(1)`, or else ""."""
    node = site.node
    if isinstance(node, ast.AugAssign):
        return get_root_name(node.target)
    if not isinstance(node, ast.Assign):
        return (get_mutated_name(node) or "") if isinstance(node, ast.Expr) else ""
    if isinstance(node.value, ast.BinOp) or get_root_name(node.value) in ("np", "pd"):
        return _get_reassigned_name(site) or get_mutated_name(node.targets[0]) or ""
    return get_mutated_name(node.targets[0]) or ""


def _get_reassigned_name(site: Site) -> str:
    """Return "x" if `site` assigns `x` a value that is computed from `x`, or else ""."""
    name = get_assigned_name(site.node)
    return name if name in site.get_names() else ""


def _find_updates(inspector: Inspector) -> Iterator[tuple[Site, Site, str]]:
    """Yield each statement that updates a variable in a loop, with its innermost loop and the variable's name."""
    for site in inspector.find_sites(ast.Expr, ast.Assign, ast.AugAssign):
        if (loop := site.find_ancestor(*LOOP_TYPES)) and (name := get_updated_name(site)) and loop.has_run:
            yield site, loop, name


def _find_initial_binding(inspector: Inspector, name: str, update: Site) -> Site | None:
    """Return the last binding of `name` before `update` that is not an earlier update in the same statement."""
    binding = inspector.find_binding(name, update)
    while binding and binding.parent and binding.statement is update.statement and get_updated_name(binding.parent):
        binding = inspector.find_binding(name, binding)
    return binding


def _is_initialization(site: Site) -> bool:
    if not get_assigned_name(site.node):
        return False
    value = site.get_child(site.node.value)
    return value.code in INITIAL_VALUES or value.called_name in ALLOCATING_FUNCTIONS


def _find_preceding_loop(inspector: Inspector, site: Site) -> tuple[Site | None, list[Site]]:
    """Return the last loop before `site` in its block, and the statements after that loop up to `site`."""
    if not site.parent:
        statement = site.statement
        loop_count = bisect_right(inspector.top_level_loops, statement.index, key=lambda loop: loop.index)
        if not loop_count or (loop := inspector.top_level_loops[loop_count - 1]).cell_number != statement.cell_number:
            return None, []
        later_statements = inspector.statements[loop.index + 1 : statement.index + 1]
        return Site(loop, loop.node), [Site(item, item.node) for item in later_statements if not item.is_synthetic]
    block = [site.parent.get_child(node) for node in getattr(site.parent.node, "body", [])]
    block = block[: block.index(site) + 1] if site in block else []
    for index in reversed(range(len(block))):
        if isinstance(block[index].node, LOOP_TYPES):
            return block[index], block[index + 1 :]
    return None, []


def _find_repeating_loop(inspector: Inspector, site: Site) -> Site | None:
    """Return the innermost loop around `site`, or else around a call of the function that contains `site`."""
    function = site.find_ancestor(ast.FunctionDef)
    calls = [call for call in inspector.sites if function and call.called_name == function.node.name]
    loops = (candidate.find_ancestor(ast.For, *COMPREHENSION_TYPES) for candidate in (site, *calls))
    return next(filter(None, loops), None)


def _is_plain_repetition(loop: Site) -> bool:
    """Return True if `loop` reads its variable at most as the index at which it stores a result, or to print it."""
    header = loop.node if isinstance(loop.node, ast.For) else loop.node.generators[-1]
    loop_names = loop.get_child(header.target).get_names(ast.Store)
    for read in loop.find_names():
        subscript, call = read.find_ancestor(ast.Subscript), read.find_ancestor(ast.Call)
        is_store_index = subscript is not None and isinstance(subscript.node.ctx, ast.Store)
        if read.node.id in loop_names and not is_store_index and not (call and call.called_name == "print"):
            return False
    return True
