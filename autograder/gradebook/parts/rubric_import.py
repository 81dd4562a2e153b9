"""Convert a part's entries to the present rubric of the results directory, and import the items that it added."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from autograder.gradebook.gradebook import Gradebook, rescale_entry, rescale_points
from autograder.gradebook.rubric import apply_selection, convert_entry, get_adjustment, switch_mode
from autograder.store.grade_records import GradeEntry, Rubric, RubricItem, RubricMode
from autograder.store.lesson_snapshot import QuestionSnapshot
from autograder.store.part_records import GradeVersion, ImportedItem, PartRecord


class RubricImporter:
    """Converts the entries of `part` for one `question` of `gradebook`, and records imported items in `part`."""

    def __init__(self, part: PartRecord, gradebook: Gradebook, assignment_id: str, question: QuestionSnapshot) -> None:
        self._part = part
        self._gradebook = gradebook
        self._assignment_id = assignment_id
        self._question = question
        self._question_key = assignment_id, question.free_response_name
        self._initial_rubric = part.get_rubric(*self._question_key)

    def convert_version(self, version: GradeVersion) -> tuple[GradeEntry, list[RubricItem]]:
        """Return the entry of `version` under the present rubric, and its selected items that have changed there.

        The result is what the entry would be had it been merged before those changes.
        """
        added_items = {item.item_id: self._import_item(item, version.mode) for item in version.added_items}
        items = [*map(self._rescale_item, self._initial_rubric.items), *added_items.values()]
        options = replace(self._initial_rubric.options, mode=version.mode, max_points=self._question.points)
        old_rubric, new_rubric = Rubric(options, tuple(items)), self._get_rubric()

        entry = rescale_entry(version.entry, self._initial_rubric.options.max_points, self._question.points)
        item_ids = [added_items[key].item_id if key in added_items else key for key in entry.rubric_item_ids]
        entry = replace(entry, rubric_item_ids=tuple(item_ids))
        comparable_items = switch_mode(new_rubric, version.mode).items
        new_contents = {item.item_id: (item.points, item.comment) for item in comparable_items}
        changed_items = [
            item
            for item in old_rubric.items
            if item.item_id in item_ids and new_contents.get(item.item_id) != (item.points, item.comment)
        ]
        if new_rubric.options.source_text != old_rubric.options.source_text:
            # An update of the lesson replaced its criteria. That says nothing about the points, so they are kept.
            adjustment = get_adjustment(new_rubric, entry)
            return apply_selection(new_rubric, entry, entry.rubric_item_ids, adjustment), changed_items
        for rubric in (*self._list_rubrics_at_mode_changes(added_items.values()), new_rubric):
            # A change of items changes the points and a change of mode keeps them, so each is a step of its own.
            for step_rubric in (switch_mode(rubric, old_rubric.options.mode), rubric):
                entry, old_rubric = convert_entry(entry, old_rubric, step_rubric), step_rubric
        return entry, changed_items

    def _list_rubrics_at_mode_changes(self, added_items: Collection[RubricItem]) -> Iterator[Rubric]:
        """Yield the rubric after each change of mode since the split, with `added_items` and the present maximum."""
        for change in self._gradebook.rubric_changes[self._part.rubric_change_count :]:
            options = change.after.options
            is_reverted = change.is_undo or change.action.number in self._gradebook.undone_actions
            is_same_question = (options.assignment_id, options.free_response_name) == self._question_key
            if is_same_question and not is_reverted and options.mode != change.before.options.mode:
                items = {item.item_id: item for item in added_items}
                for item in change.after.items:
                    points = rescale_points(item.points, options.max_points, self._question.points)
                    items[item.item_id] = replace(item, points=points)
                yield Rubric(replace(options, max_points=self._question.points), tuple(items.values()))

    def import_new_items(self, part_rubric: Rubric) -> None:
        """Import each item that the grader added to `part_rubric`, unless some version of it has been imported."""
        known_ids = {item.item_id for item in self._initial_rubric.items}
        known_ids |= {imported.source.item_id for imported in self._part.imported_items}
        for item in part_rubric.items:
            if item.item_id not in known_ids:
                self._import_item(item, part_rubric.options.mode)

    def remove_superseded_items(self, other_parts: Sequence[PartRecord]) -> None:
        """Remove each imported item that a corrected version has replaced, if it is unchanged and not in use."""
        latest_imports = {imported.source.item_id: imported for imported in self._part.imported_items}
        used_ids = self._list_used_item_ids(other_parts)
        for imported in list(self._part.imported_items):
            rubric, item = self._get_rubric(), self._convert_item(imported)
            is_superseded = imported is not latest_imports[imported.source.item_id]
            if is_superseded and item in rubric.items and item.item_id not in used_ids:
                remaining_items = tuple(other for other in rubric.items if other != item)
                self._gradebook.set_rubric(replace(rubric, items=remaining_items))
                self._part.imported_items.remove(imported)

    def _list_used_item_ids(self, other_parts: Sequence[PartRecord]) -> Collection[int]:
        entries = self._gradebook.latest_entries.values()
        shared_ids = {item.item_id for part in other_parts for rubric in part.rubrics for item in rubric.items}
        return shared_ids | {item_id for entry in entries for item_id in entry.rubric_item_ids}

    def _import_item(self, source: RubricItem, mode: RubricMode) -> RubricItem:
        """Return `source` with its id in the results directory. It is added there if it has none yet."""
        imported = next((imported for imported in self._part.imported_items if imported.source == source), None)
        if imported is None:
            imported = ImportedItem(source, self._gradebook.get_unused_item_id())
            self._part.imported_items.append(imported)
            rubric = self._get_rubric()
            new_rubric = rubric if rubric.items else switch_mode(rubric, mode)
            if new_rubric != rubric:
                self._convert_adjustments(rubric, new_rubric)
            self._gradebook.set_rubric(replace(new_rubric, items=(*rubric.items, self._convert_item(imported))))
        return self._convert_item(imported)

    def _convert_adjustments(self, old_rubric: Rubric, new_rubric: Rubric) -> None:
        """Convert each stored entry whose adjustment would be wrong for the mode of `new_rubric`."""
        for entry in list(self._gradebook.current_entries.values()):
            if new_rubric.options.applies_to(entry.target):
                new_entry = convert_entry(entry, old_rubric, new_rubric)
                if get_adjustment(new_rubric, entry) != get_adjustment(new_rubric, new_entry):
                    self._gradebook.add_entry(replace(new_entry, row_digests=()))

    def _convert_item(self, imported: ImportedItem) -> RubricItem:
        return replace(self._rescale_item(imported.source), item_id=imported.item_id)

    def _get_rubric(self) -> Rubric:
        return self._gradebook.get_rubric(self._assignment_id, self._question)

    def _rescale_item(self, item: RubricItem) -> RubricItem:
        old_max_points = self._initial_rubric.options.max_points
        return replace(item, points=rescale_points(item.points, old_max_points, self._question.points))
