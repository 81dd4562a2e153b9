"""The arithmetic of a rubric. Every function is pure.

A response's points are the base of the rubric's mode, plus its selected items, plus its manual adjustment, limited
to the range from 0 to the maximum. The adjustment is stored without that limit, so a change can be reversed exactly.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from autograder.gradebook.student_grade import DECIMAL_DIGITS
from autograder.store.grade_records import GradeEntry, Points, Rubric, RubricItem, RubricMode


def infer_mode(items: Iterable[RubricItem]) -> RubricMode:
    """Return the initial mode for `items`: "deduct" if all those with points are deductions."""
    item_points = [item.points for item in items if item.points]
    return "deduct" if item_points and max(item_points) < 0 else "add"


def compute_points(rubric: Rubric, item_ids: Collection[int], adjustment: float | None) -> float | None:
    """Return the points for `item_ids` and `adjustment`, or None if no item has points and `adjustment` is None."""
    if adjustment is None and not _has_item_points(rubric, item_ids):
        return None
    points = _compute_item_total(rubric, item_ids) + (adjustment or 0.0)
    return round(min(max(0.0, points), rubric.options.max_points), DECIMAL_DIGITS)


def compute_adjustment(rubric: Rubric, item_ids: Collection[int], points: float) -> float | None:
    """Return the adjustment with which `item_ids` give `points`, or None if they do so without one."""
    if compute_points(rubric, item_ids, None) == points:
        return None
    return round(points - _compute_item_total(rubric, item_ids), DECIMAL_DIGITS)


def get_adjustment(rubric: Rubric, entry: GradeEntry) -> float | None:
    """Return the adjustment of `entry`. It is derived from the points if they were set alone, as by a marks file."""
    if not isinstance(entry.value, Points):
        return None
    if compute_points(rubric, entry.rubric_item_ids, entry.rubric_adjustment) == entry.value.points:
        return entry.rubric_adjustment
    return compute_adjustment(rubric, entry.rubric_item_ids, entry.value.points)


def apply_selection(
    rubric: Rubric, entry: GradeEntry, item_ids: Collection[int], adjustment: float | None
) -> GradeEntry:
    """Return `entry` with those of `item_ids` that `rubric` has, with `adjustment`, and with the resulting points."""
    points = compute_points(rubric, item_ids, adjustment)
    return replace(
        entry,
        value=None if points is None else Points(points),
        rubric_item_ids=tuple(item.item_id for item in rubric.items if item.item_id in item_ids),
        rubric_adjustment=adjustment,
    )


def switch_mode(rubric: Rubric, mode: RubricMode) -> Rubric:
    """Return `rubric` in `mode`. Its criteria change sign: one is selected if met to add, and if missed to deduct."""
    if mode == rubric.options.mode:
        return rubric
    items = tuple(replace(item, points=-item.points or 0.0) if item.is_criterion else item for item in rubric.items)
    return Rubric(replace(rubric.options, mode=mode), items)


def convert_entry(entry: GradeEntry, old_rubric: Rubric, new_rubric: Rubric) -> GradeEntry:
    """Return `entry` after its rubric changes. A change of items keeps its adjustment, and one of mode its points."""
    item_ids = set(entry.rubric_item_ids)
    if entry.value is None and (not item_ids or _has_item_points(old_rubric, item_ids)):
        # The response is ungraded, or its points were withdrawn.
        return replace(apply_selection(new_rubric, entry, item_ids, None), value=None)
    adjustment = get_adjustment(old_rubric, entry)
    if old_rubric.options.mode != new_rubric.options.mode and entry.value is not None:
        unlimited_points = _compute_item_total(old_rubric, item_ids) + (adjustment or 0.0)
        if list_criterion_results(old_rubric, entry):
            item_ids ^= {item.item_id for item in new_rubric.items if item.is_criterion}
        adjustment = round(unlimited_points - _compute_item_total(new_rubric, item_ids), DECIMAL_DIGITS)
        if not adjustment and _has_item_points(new_rubric, item_ids):
            adjustment = None
    return apply_selection(new_rubric, entry, item_ids, adjustment)


def list_criterion_results(rubric: Rubric, entry: GradeEntry) -> list[tuple[RubricItem, bool]]:
    """Return each criterion and whether it was met, or none if `entry` has points that the criteria did not decide."""
    criteria = [item for item in rubric.items if item.is_criterion]
    has_selected_criterion = any(item.item_id in entry.rubric_item_ids for item in criteria)
    has_other_points = get_adjustment(rubric, entry) or _has_item_points(rubric, entry.rubric_item_ids)
    if entry.value is None or (has_other_points and not has_selected_criterion):
        return []
    is_adding = rubric.options.mode == "add"
    return [(item, (item.item_id in entry.rubric_item_ids) == is_adding) for item in criteria]


def _has_item_points(rubric: Rubric, item_ids: Collection[int]) -> bool:
    return any(item.points for item in rubric.items if item.item_id in item_ids)


def _compute_item_total(rubric: Rubric, item_ids: Collection[int]) -> float:
    base_points = rubric.options.max_points if rubric.options.mode == "deduct" else 0.0
    return base_points + sum(item.points for item in rubric.items if item.item_id in item_ids)
