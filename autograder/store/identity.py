"""Apply `resolve_student` to a store, and reassign or drop students on request.

A stored submission moves to another student only on `--give`, with a new roster, or when its file is renamed.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from autograder.collect.display_id import DisplayId
from autograder.collect.identity import KnownStudents, Resolution, resolve_student
from autograder.collect.roster_matching import RosterMatcher
from autograder.collect.submitted_file import IdentityHints
from autograder.errors import ReglabError
from autograder.store.assignment_settings import load_rosters
from autograder.store.repository import ResultStore
from autograder.store.submissions import SubmissionRecord

MAX_LISTED_PATHS = 3


class StudentResolver:
    """The roster and the known students of each assignment, as `store` had them at construction."""

    def __init__(self, store: ResultStore) -> None:
        self.matchers = _load_matchers(store)
        histories = defaultdict(list)
        for submission in sorted(store.submissions.values(), key=lambda submission: submission.provenance.batch):
            histories[submission.assignment_id].append((submission.hints, submission.attribution.initial_id))
        self._known_students: dict[str, KnownStudents] = defaultdict(KnownStudents)
        for assignment_id, history in histories.items():
            self._known_students[assignment_id] = KnownStudents(history)

    def resolve_hints(self, hints: IdentityHints, assignment_id: str) -> Resolution:
        """Return the student whom `hints` identify among those of `assignment_id`."""
        return resolve_student(hints, self.matchers.get(assignment_id), self._known_students[assignment_id])

    def is_unmatched(self, submission: SubmissionRecord) -> bool:
        """Return True if the assignment of `submission` has a roster, and its student is not on it."""
        matcher = self.matchers.get(submission.assignment_id)
        return matcher is not None and submission.student_id not in matcher.entries_by_id


def _load_matchers(store: ResultStore) -> dict[str, RosterMatcher]:
    """Return the matcher of each assignment that has a roster. Assignments with one roster share a matcher."""
    rosters = load_rosters(store)
    matchers = {roster: RosterMatcher(roster) for roster in set(rosters.values())}
    return {assignment_id: matchers[roster] for assignment_id, roster in rosters.items()}


def get_submitter_ids_by_path(store: ResultStore) -> dict[str, str]:
    """Return the submitter id of each stored file and of the zip that contains it, for `CollectOptions`."""
    submitter_ids = {}
    for submission in store.submissions.values():
        path = submission.provenance.path
        archive_path = path.rpartition(".zip/")[0] + ".zip"
        submitter_ids[path] = submitter_ids[archive_path] = submission.submitter_id
    return submitter_ids


def assign_roster(store: ResultStore, roster_file: str, assignment_ids: Iterable[str]) -> None:
    """Use `roster_file` (from `copy_roster`) for `assignment_ids`, and as the default roster.

    If it is new to an assignment, that assignment's students are resolved again. A dropped student stays dropped.
    """
    changed_roster_keys = store.settings.set_roster(roster_file, assignment_ids)
    if not changed_roster_keys:
        return
    resolver = StudentResolver(store)
    id_changes = []
    for submission in store.submissions.values():
        if submission.assignment_id not in changed_roster_keys:
            continue
        display_id = _resolve_with_new_roster(submission, resolver)
        if display_id is None or display_id.render() == submission.student_id:
            continue
        id_changes.append((submission.student_id, display_id.render()))
        store.move_submission(submission, display_id)
    store.settings.update_dropped_ids(id_changes)


def _resolve_with_new_roster(submission: SubmissionRecord, resolver: StudentResolver) -> DisplayId | None:
    """Return the student of `submission` according to `resolver`, or None if it keeps its present student."""
    if submission.attribution.is_manually_assigned:
        entry = resolver.matchers[submission.assignment_id].find_entry(submission.student_id)
        return DisplayId(entry.student_id) if entry else None
    resolution = resolver.resolve_hints(submission.hints, submission.assignment_id)
    if resolver.is_unmatched(submission) and not resolution.is_on_roster:
        return None  # A student who has since left the course keeps their id.
    return resolution.display_id


def reassign_submission(store: ResultStore, file: str, student: str) -> None:
    """Move every version of `file` to `student`, which is an id, or a name on the roster. This is `--give`."""
    versions = _find_file_versions(store, file)
    matchers = _load_matchers(store)
    for submission in versions:
        display_id = _find_typed_student(student, matchers.get(submission.assignment_id))
        submission.attribution = replace(submission.attribution, is_manually_assigned=True, name_collision="")
        store.move_submission(submission, display_id)


def _find_file_versions(store: ResultStore, file: str) -> list[SubmissionRecord]:
    """Return the submissions that were read from `file`, which is a `file` of grades.csv or the end of a path.

    Raises ReglabError unless they have one path, and one student for each assignment.
    """
    path_suffix = f"/{file.lstrip('/')}"
    versions = [
        submission
        for submission in store.submissions.values()
        if submission.provenance.file == file or f"/{submission.provenance.path}".endswith(path_suffix)
    ]
    paths = sorted({submission.provenance.path for submission in versions})
    if not paths:
        raise ReglabError(f"{file!r} is not one file in these results. Name it as the `file` of grades.csv does.")
    if len(paths) > 1:
        alternatives = " or ".join(paths[:MAX_LISTED_PATHS])
        raise ReglabError(f"{file!r} is not one file in these results. It could be {alternatives}.")
    students = {(submission.assignment_id, submission.student_id) for submission in versions}
    assignment_ids = {submission.assignment_id for submission in versions}
    if len(students) > len(assignment_ids):
        raise ReglabError(f"{file!r} is a group's. Override the grades of its members in marks.csv.")
    return versions


def _find_typed_student(student: str, matcher: RosterMatcher | None) -> DisplayId:
    """Return the id for the text `student` that the instructor typed. With a roster, it must match one entry."""
    if matcher is None:
        return DisplayId(student)
    if entry := matcher.find_entry(student):
        return DisplayId(entry.student_id)
    raise ReglabError(f"The roster has no one student {student!r}.")


def drop_student(store: ResultStore, student: str, *, restore: bool = False) -> None:
    """Omit `student` from every report, or undo that if `restore`. Their submissions and grade entries are kept."""
    has_submission = any(student_id == student for _, student_id in store.students)
    if has_submission or student in store.settings.dropped:
        student_ids = {student}
    else:
        entries = (matcher.find_entry(student) for matcher in _load_matchers(store).values())
        student_ids = {entry.student_id for entry in entries if entry}
    if not student_ids:
        raise ReglabError(f"No row of grades.csv has the student {student!r}.")
    if restore:
        store.settings.restore_students(student_ids)
    else:
        store.settings.drop_students(student_ids)
