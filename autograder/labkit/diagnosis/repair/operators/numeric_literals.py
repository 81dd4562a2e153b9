"""Operators for number and boolean literals."""

import ast
from collections.abc import Iterator

from ....checks.copied_numbers import is_copied_literal
from ..models import Rank
from .mutation_site import MutationSite, Replacement

COMMON_FLOATS = (0.5, 2, 0.05, 0.025, 0.95, 0.975, 0.2, 0.3)  # Exponents, significance levels and test set sizes.
COMMON_INTEGERS = (0.5, 100, 42, 0, -1)  # What an integer literal is tried as: an exponent, a scale, a seed, an index.


def toggle_boolean(site: MutationSite[ast.Constant]) -> Iterator[Replacement]:
    """Replace `True` by `False`, and the reverse."""
    if isinstance(site.node.value, bool):
        yield site.replace(Rank.LIKELY, str(not site.node.value))


def increment_integer(site: MutationSite[ast.Constant]) -> Iterator[Replacement]:
    """Increase or decrease an integer by up to 3: `n - 1` -> `n - 2`."""
    number = _get_number(site)
    if isinstance(number, int) and (fault_type := _classify_fault(site)) != "typed":
        for increment in (1, -1, 2, -2, 3, -3):
            rank = Rank.LIKELY if abs(increment) < 3 else Rank.POSSIBLE
            yield site.replace(rank, f"({number + increment})", ("increment", increment), fault_type=fault_type)


def change_tail_probability(site: MutationSite[ast.Constant]) -> Iterator[Replacement]:
    """Convert a probability between one and two tails, or to the opposite tail: `0.95` -> `0.975`, `0.05`."""
    if (probability := _get_proportion(site)) is None:
        return
    tail = min(probability, 1 - probability)
    for group_key, new_tail in (("halve", tail / 2), ("double", tail * 2)):
        same_side, opposite_side = (new_tail, 1 - new_tail) if probability < 0.5 else (1 - new_tail, new_tail)
        yield site.replace(Rank.LIKELY, _format_number(same_side), group_key)
        yield site.replace(Rank.POSSIBLE, _format_number(opposite_side))
    yield site.replace(Rank.LIKELY, _format_number(1 - probability), "complement")


def convert_rate_to_factor(site: MutationSite[ast.Constant]) -> Iterator[Replacement]:
    """Replace a growth rate by its factor: `0.1` -> `1.1`."""
    if (rate := _get_proportion(site)) is not None:
        yield site.replace(Rank.POSSIBLE, _format_number(1 + rate), "add one", fault_type=_classify_fault(site))


def convert_percentage(site: MutationSite[ast.Constant]) -> Iterator[Replacement]:
    """Convert between a proportion and a percentage: `95` -> `0.95`."""
    number = _get_number(site)
    if number is not None and (isinstance(number, float) or number > 1) and _classify_fault(site) == "number":
        for factor in (100, 0.01):
            yield site.replace(Rank.POSSIBLE, _format_number(number * factor), ("multiply", factor))


def replace_number_with_table(site: MutationSite[ast.Constant]) -> Iterator[Replacement]:
    """In a statement that raised, pass a table instead of a number: `predict(5)` -> `predict(new_rows)`."""
    if _get_number(site) is not None and site.statement.error and isinstance(site.parent, ast.Call):
        for name in site.find_variables("table"):
            yield site.replace(Rank.LIKELY, name)


def replace_with_common_number(site: MutationSite[ast.Constant]) -> Iterator[Replacement]:
    """Replace a number by one that is common in regression code: `random_state=7` -> `random_state=42`."""
    if (number := _get_number(site)) is not None:
        for common_number in COMMON_FLOATS if isinstance(number, float) else COMMON_INTEGERS:
            yield site.replace(Rank.POSSIBLE, f"({common_number})", fault_type=_classify_fault(site))


def replace_number_with_variable(site: MutationSite[ast.Constant]) -> Iterator[Replacement]:
    """Replace a number by a numeric variable: `values[0]` -> `values[i]`."""
    if _get_number(site) is None:
        return
    fault_type = _classify_fault(site)
    for name in site.find_variables("number"):
        is_local = name in site.local_variables
        if fault_type == "typed" or (fault_type == "position" and is_local):
            rank = Rank.LIKELY
        else:
            rank = Rank.POSSIBLE if is_local else Rank.UNLIKELY
        yield site.replace(rank, name, fault_type=fault_type)


def _get_number(site: MutationSite[ast.Constant]) -> int | float | None:
    """Return the literal if it is an integer or a float, and None for any other, including a boolean."""
    literal = site.node.value
    return literal if isinstance(literal, int | float) and not isinstance(literal, bool) else None


def _get_proportion(site: MutationSite[ast.Constant]) -> float | None:
    """Return the literal if it is strictly between 0 and 1, unless it looks copied from an output."""
    number = _get_number(site)
    return number if number is not None and 0 < number < 1 and _classify_fault(site) != "typed" else None


def _classify_fault(site: MutationSite[ast.Constant]) -> str:
    """Return "typed" for a number that looks copied from an output, "position" for an index, else "number"."""
    if is_copied_literal(_get_number(site) or 0):
        return "typed"
    return "position" if isinstance(site.parent, ast.Subscript | ast.Slice) else "number"


def _format_number(number: float) -> str:
    """Return `number` as a literal without floating-point noise, so that `1 - 0.95` gives "0.05"."""
    return f"{number:.10g}"
