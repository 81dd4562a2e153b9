"""The facade through which the pipeline, the marks.csv merge and the web app read grades and add entries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from autograder.gradebook.action_log import ActionLog
from autograder.gradebook.computation import compute_grades, compute_maxima
from autograder.gradebook.criteria import parse_criteria
from autograder.gradebook.entry_values import LATE, SCORE
from autograder.gradebook.rubric import convert_entry, get_adjustment, infer_mode
from autograder.gradebook.student_grade import StudentGrade
from autograder.gradebook.student_work import StudentWork
from autograder.gradebook.targets import ResolvedTarget, TargetIndex
from autograder.gradebook.work_builder import load_student_work
from autograder.lms import Roster
from autograder.store.environment import get_timestamp
from autograder.store.grade_records import (
    WEB_APP_ORIGIN,
    Action,
    Excused,
    GradeEntry,
    GradeTarget,
    Points,
    Rubric,
    RubricChange,
    RubricItem,
    RubricOptions,
)
from autograder.store.lesson_snapshot import QuestionSnapshot
from autograder.store.repository import ResultStore
from autograder.store.settings import Settings

RESCALED_DECIMAL_DIGITS = 2


class Gradebook:
    """The students' work, the append-only history of grade entries, and the rubric.

    Changes stay in memory until `save_changes`. The work is fixed: load a new gradebook after submissions, lessons,
    rosters or policies change. `get_entry`, `get_max_points` and `add_entry` cost the same for any size of class.
    """

    def __init__(
        self, works: Sequence[StudentWork], history: Sequence[GradeEntry], settings: Settings | None = None
    ) -> None:
        """Index `works`, and add to `history` the entries that follow from changes since it was saved."""
        self.index = TargetIndex(works)
        self.lessons = self.index.lessons
        settings = settings or Settings()
        self.rubric = {item.item_id: item for item in settings.rubric}
        self.rubric_options = {
            (options.assignment_id, options.free_response_name): options for options in settings.rubric_options
        }
        self.rubric_changes = list(settings.rubric_changes)
        self.undone_actions = set(settings.undone_actions)
        self.history = list(history)  # In order of `serial`.
        self.saved_entry_count = len(history)
        self.latest_entries: dict[GradeTarget, GradeEntry] = {}
        self.actions = ActionLog()
        for entry in history:
            self._update_latest_entry(entry)
        for change in self.rubric_changes:
            self.actions.record_rubric_change(change)
        self.current_entries: dict[ResolvedTarget, GradeEntry] = {}  # Those of `latest_entries` that can be resolved.
        for entry in sorted(self.latest_entries.values(), key=lambda entry: entry.serial):
            self._update_current_entry(entry)
        for lesson in self.lessons.values():
            for question in lesson.questions:
                if question.free_response_name:
                    self._update_rubric(lesson.id, question)
        self.update_outdated_points()
        self._move_reassigned_entries()

    @classmethod
    def from_store(cls, store: ResultStore, rosters: Mapping[str, Roster] | None = None) -> "Gradebook":
        """Load the gradebook of `store`. Pass `rosters` if they are already loaded."""
        return cls(load_student_work(store, rosters), store.grade_entries, store.settings)

    def save_changes(self, store: ResultStore) -> None:
        """Write the new entries and the rubric to `store`. The caller commits."""
        store.add_grade_entries(self.history[self.saved_entry_count :])
        store.settings.set_rubric(self.rubric.values(), self.rubric_options.values())
        store.settings.record_actions(self.rubric_changes, self.undone_actions)
        self.saved_entry_count = len(self.history)

    def compute_grades(self, assignment_id: str | None = None) -> list[StudentGrade]:
        """Return the grades of `assignment_id`, or of every assignment, without those of dropped students."""
        works = [work for work in self.list_works(assignment_id) if not work.is_dropped]
        return compute_grades(works, self.index, self.current_entries, self.rubrics)

    def compute_grade(self, work: StudentWork) -> StudentGrade:
        """Return the grade of `work`, which is one of `index.works` and may be a dropped student's."""
        return compute_grades([work], self.index, self.current_entries, self.rubrics)[0]

    def list_works(self, assignment_id: str | None = None) -> list[StudentWork]:
        """Return the works of `assignment_id`, or of every assignment, including those of dropped students."""
        return [work for work in self.index.works if assignment_id in (None, work.assignment_id)]

    def get_entry(self, target: ResolvedTarget) -> GradeEntry:
        """Return the current entry of `target`, or an empty one that can be edited and passed to `add_entry`."""
        return self.current_entries.get(target) or GradeEntry(self.index.to_stored_target(target))

    def get_max_points(self, target: ResolvedTarget) -> float:
        """Return the limit for points at `target`: the question's, the student's score's, or else the total's."""
        if question := self.index.find_question(target):
            return question.points
        if not (target.student_id and target.question):
            return 0.0
        max_score, max_total = compute_maxima(self.index.get_student(target), self.index, self.current_entries)
        return max_score if target.question == SCORE else max_total

    def list_student_history(self, work: StudentWork) -> list[tuple[ResolvedTarget, GradeEntry]]:
        """Return every entry that was ever made for the student or the responses of `work`, oldest first."""
        student_history = []
        for entry in self.history:
            if entry.target.assignment_id == work.assignment_id and (target := self.index.resolve_target(entry.target)):
                author = self.index.find_author(target.response_id)
                if target.student_id == work.student_id or (author and author.work.student_id == work.student_id):
                    student_history.append((target, entry))
        return student_history

    @property
    def rubrics(self) -> dict[tuple[str, str], Rubric]:
        """The rubric of each question that has ever had an item, by assignment id and free-response name."""
        return {key: Rubric(options, self._list_items(key)) for key, options in self.rubric_options.items()}

    def get_rubric(self, assignment_id: str, question: QuestionSnapshot) -> Rubric:
        """Return the rubric of the free-response `question`, with its items in order of their ids."""
        key = assignment_id, question.free_response_name
        items = self._list_items(key)
        return Rubric(self.rubric_options.get(key) or RubricOptions(*key, question.points, infer_mode(items)), items)

    def find_rubric(self, target: ResolvedTarget) -> Rubric | None:
        """Return the rubric of `target`, or None if it is not a response."""
        question = self.index.find_question(target) if target.response_id else None
        return self.get_rubric(target.assignment_id, question) if question else None

    def _list_items(self, key: tuple[str, str]) -> tuple[RubricItem, ...]:
        items = (item for _, item in sorted(self.rubric.items()))
        return tuple(item for item in items if (item.assignment_id, item.free_response_name) == key)

    def change_rubric(
        self, change: RubricChange, restored_entries: Mapping[GradeTarget, GradeEntry] | None = None
    ) -> None:
        """Record `change`, and convert the entries of its question, or replace them with their `restored_entries`."""
        for entry in list(self.current_entries.values()):
            if not change.after.options.applies_to(entry.target):
                continue
            new_entry = (restored_entries or {}).get(entry.target) or convert_entry(entry, change.before, change.after)
            is_changed = not entry.has_same_points(new_entry)
            if is_changed or get_adjustment(change.after, entry) != get_adjustment(change.after, new_entry):
                new_entry = replace(new_entry, row_digests=(), import_path=WEB_APP_ORIGIN)
                self.add_entry(new_entry, None if change.is_undo else change.action)
        self.set_rubric(change.after)
        self.rubric_changes.append(change)
        self.actions.record_rubric_change(change)

    def set_rubric(self, rubric: Rubric) -> None:
        """Replace the options and the items of the question of `rubric`. This changes no entry."""
        key = rubric.options.assignment_id, rubric.options.free_response_name
        other_items = [item for item in self.rubric.values() if (item.assignment_id, item.free_response_name) != key]
        items = sorted([*other_items, *rubric.items], key=lambda item: item.item_id)
        self.rubric = {item.item_id: item for item in items}
        self.rubric_options[key] = rubric.options

    def get_unused_item_id(self) -> int:
        """Return an id above that of every rubric item that exists, was removed, or was ever selected."""
        selected_ids = (item_id for entry in self.history for item_id in entry.rubric_item_ids)
        former_ids = (item.item_id for change in self.rubric_changes for item in change.before.items)
        return max([*self.rubric, *selected_ids, *former_ids], default=0) + 1

    def add_entry(self, entry: GradeEntry, action: Action | None = None) -> None:
        """Append `entry` to the history with a timestamp and a serial, which makes it the current one of its target."""
        entry = replace(entry, timestamp=get_timestamp(), serial=len(self.history) + 1, action=action)
        self.history.append(entry)
        self._update_latest_entry(entry)
        self._update_current_entry(entry)

    def _update_latest_entry(self, entry: GradeEntry) -> None:
        self.actions.record_entry(self.latest_entries.get(entry.target), entry)
        self.latest_entries[entry.target] = entry

    def _update_current_entry(self, entry: GradeEntry) -> None:
        if target := self.index.resolve_target(entry.target):
            self.current_entries[target] = entry

    def _update_rubric(self, assignment_id: str, question: QuestionSnapshot) -> None:
        """Load the lesson's criteria as the items of `question`, or else rescale its items if its maximum changed."""
        rubric = self.get_rubric(assignment_id, question)
        key = assignment_id, question.free_response_name
        if key not in self.rubric_options and rubric.items:  # Formats 1 and 2 stored items without options.
            entries = (entry for entry in self.current_entries.values() if entry.target.assignment_id == assignment_id)
            maxima = (
                entry.max_points for entry in entries if entry.value and entry.target.answer_names == question.names
            )
            rubric = replace(rubric, options=replace(rubric.options, max_points=next(maxima, 0) or question.points))
        if rubric.options.source_text != question.rubric and self._is_rubric_unused(rubric):
            items = parse_criteria(assignment_id, question, first_item_id=self.get_unused_item_id())
            if items or rubric.items:
                self.set_rubric(Rubric(RubricOptions(*key, question.points, "add", question.rubric), items))
        elif rubric.items or key in self.rubric_options:
            # Without rescaling, the same items would be worth different shares of the old and the new maximum.
            items = rescale_items(rubric.items, rubric.options.max_points, question.points)
            self.set_rubric(Rubric(replace(rubric.options, max_points=question.points), items))

    def _is_rubric_unused(self, rubric: Rubric) -> bool:
        """Return True if nobody has added, changed, removed or selected an item of `rubric`."""
        key = rubric.options.assignment_id, rubric.options.free_response_name
        changed_options = (change.after.options for change in self.rubric_changes)
        item_ids = {item.item_id for item in rubric.items}
        return (
            all(item.is_criterion for item in rubric.items)
            and all((options.assignment_id, options.free_response_name) != key for options in changed_options)
            and all(item_ids.isdisjoint(entry.rubric_item_ids) for entry in self.history)
        )

    def update_outdated_points(self) -> None:
        """Expire the points of a missing student who has since submitted, and rescale those whose maximum changed."""
        for target, entry in list(self.current_entries.items()):
            if not isinstance(entry.value, Points):
                continue
            question = self.index.find_question(target)
            if target.student_id and not entry.submission_id and self.index.get_student(target).result:
                self.add_entry(GradeEntry(entry.target, expired_points=entry.value.points))
            elif question and question.points != entry.max_points:
                self.add_entry(replace(rescale_entry(entry, entry.max_points, question.points), row_digests=()))

    def _move_reassigned_entries(self) -> None:
        """Move each override or comment to the student who now has its submission, unless that student has one."""
        works = {submission.submission_id: work for work in self.index.works for submission in work.submissions}
        moved_entries = []
        for entry in list(self.latest_entries.values()):
            work = works.get(entry.submission_id)
            stays_with_student = entry.target.grade_field == LATE or isinstance(entry.value, Excused)
            if work is None or stays_with_student or not entry.is_filled:
                continue
            if self.index.find_students(work.assignment_id, entry.target.student_id) != [work]:
                self.add_entry(GradeEntry(entry.target, submission_id=entry.submission_id))
                new_target = replace(entry.target, student_id=work.student_id)
                moved_entries.append(replace(entry, target=new_target, row_digests=()))
        filled_targets = {target for target, entry in self.current_entries.items() if entry.is_filled}
        for entry in moved_entries:
            if self.index.resolve_target(entry.target) not in filled_targets:
                self.add_entry(entry)


def rescale_entry(entry: GradeEntry, old_max_points: float, new_max_points: float) -> GradeEntry:
    """Return `entry` with its points and its adjustment scaled from `old_max_points` to `new_max_points`."""
    value, adjustment = entry.value, entry.rubric_adjustment
    if isinstance(value, Points) and not old_max_points and new_max_points:
        value = None  # 0 of 0 is no share, so the response must be graded again.
    elif isinstance(value, Points):
        value = Points(rescale_points(value.points, old_max_points, new_max_points))
    if adjustment:
        adjustment = rescale_points(adjustment, old_max_points, new_max_points)
    return replace(entry, value=value, rubric_adjustment=adjustment, max_points=new_max_points)


def rescale_items(items: Iterable[RubricItem], old_max_points: float, new_max_points: float) -> tuple[RubricItem, ...]:
    """Return `items` scaled to `new_max_points`. The criteria are rounded so that their sum is scaled exactly."""
    if old_max_points == new_max_points:
        return tuple(items)
    scaled_items = []
    criteria_total = scaled_total = 0.0
    for item in items:
        points = rescale_points(item.points, old_max_points, new_max_points)
        if item.is_criterion:
            criteria_total += item.points
            unrounded_points = rescale_points(criteria_total, old_max_points, new_max_points) - scaled_total
            points = round(unrounded_points, RESCALED_DECIMAL_DIGITS)
            scaled_total += points
        scaled_items.append(replace(item, points=points))
    return tuple(scaled_items)


def rescale_points(points: float, old_max_points: float, new_max_points: float) -> float:
    """Return `points` out of `old_max_points` as the same share of `new_max_points`."""
    if old_max_points in (0, new_max_points):
        return points
    return round(points * new_max_points / old_max_points, RESCALED_DECIMAL_DIGITS)
