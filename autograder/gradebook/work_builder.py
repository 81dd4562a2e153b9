"""Group the stored submissions by assignment and student, select the one that counts, and note what needs review."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

from autograder.autograde.result import EventReport
from autograder.gradebook.hold_rules import is_missing_library, is_student_fault
from autograder.gradebook.makeup_links import link_makeups
from autograder.gradebook.missing_work import attach_missing_zero_holds
from autograder.gradebook.student_work import StudentWork
from autograder.labkit.checks.enums import EventType
from autograder.lms import PlatformIdentity, Roster, RosterEntry, get_platform
from autograder.store.assignment_settings import load_rosters
from autograder.store.grade_records import GradingPolicy
from autograder.store.lesson_snapshot import LessonSnapshot
from autograder.store.repository import ResultStore
from autograder.store.selection import select_submission
from autograder.store.submissions import SubmissionRecord, find_main_assignments

# An installed library lacks the name or the submodule, which the student's version of it may have.
FAILED_IMPORT_PATTERN = re.compile(r"ImportError: cannot import name|ModuleNotFoundError: No module named '\w+\.")
# The execution events that can cost points through no fault in an answer. Each text follows "A cell".
EVENT_DESCRIPTIONS = {
    EventType.LIBRARY: "has an import that failed",
    EventType.ERROR: "has an import that failed",  # `_needs_review` selects no other error.
    EventType.TIMEOUT: "ran out of time",
    EventType.MEMORY: "ran out of memory",
    EventType.CRASH: "crashed Python",
    EventType.DISK: "wrote too much",
}


def load_student_work(store: ResultStore, rosters: Mapping[str, Roster] | None = None) -> list[StudentWork]:
    """Return the work of each student in each assignment of `store`, in the order of grades.csv.

    It includes dropped students, and students on the roster who submitted nothing. Pass `rosters`, by assignment id,
    if they are already loaded.
    """
    rosters = load_rosters(store) if rosters is None else rosters
    submissions: dict[str, dict[str, list[SubmissionRecord]]] = defaultdict(lambda: defaultdict(list))
    for submission in store.submissions.values():
        submissions[submission.assignment_id][submission.student_id].append(submission)
    notebook_author_counts = _count_notebook_authors(store)
    class_assignment_ids = _find_class_assignments(store, notebook_author_counts)

    all_works: list[StudentWork] = []
    for assignment_id, submissions_by_student in submissions.items():
        lesson, roster = store.lessons.get(assignment_id), rosters.get(assignment_id)
        works = list(_build_submitted_work(submissions_by_student, lesson, roster))
        if original_id := store.settings.original_ids.get(assignment_id):
            for work in works:
                work.original_lesson = store.lessons[original_id]
        elif lesson and assignment_id not in class_assignment_ids and notebook_author_counts[assignment_id]:
            for work in works:
                work.submission_notes.append(f"Few others submitted {assignment_id}, so it may be the wrong one.")
        elif lesson and roster:
            works += _build_missing_work(submissions_by_student, lesson, roster)
        for work in works:
            work.policy = store.settings.policies.get(assignment_id, GradingPolicy())
            work.alternative_ids = _list_alternative_ids(work, store)
            work.is_dropped = work.student_id in store.settings.dropped
        _flag_identical_notebooks([work for work in works if not work.is_dropped])
        all_works += works

    for original_id in sorted(set(store.settings.original_ids.values())):
        all_works += _build_makeup_only_work(all_works, store.lessons[original_id], store, rosters)

    enrolled_works = [work for work in all_works if not work.is_dropped]
    attach_missing_zero_holds(enrolled_works, rosters, class_assignment_ids)
    return sorted(all_works, key=_get_sort_key)


def _build_makeup_only_work(
    works: Sequence[StudentWork], lesson: LessonSnapshot, store: ResultStore, rosters: Mapping[str, Roster]
) -> list[StudentWork]:
    """Link the make-ups of `lesson` among `works`, and return a work in `lesson` for each student who needs one."""
    roster = rosters.get(lesson.id)
    student_ids = {work.student_id for work in works if work.lesson is lesson}
    roster_works = list(_build_missing_work(student_ids, lesson, roster)) if roster else []
    new_works = link_makeups(works, lesson, roster_works, rosters)
    for work in new_works:
        work.alternative_ids = _list_alternative_ids(work, store)
        work.is_dropped = work.student_id in store.settings.dropped
        if roster and not work.roster_entry:
            work.submission_notes.append(f"The make-up matches nobody on the roster of {lesson.id}.")
    return new_works


def _get_sort_key(work: StudentWork) -> tuple[bool, str, str, str]:
    """Sort by assignment and then by student, with the files of unknown assignment last."""
    return not work.assignment_id, work.assignment_id, work.student_id.casefold(), work.student_id


def _count_notebook_authors(store: ResultStore) -> Counter[str]:
    """Return the number of students who submitted a readable notebook, by assignment id, without make-ups."""
    notebooks = (
        submission
        for submission in store.submissions.values()
        if submission.is_notebook and submission.assignment_id not in store.settings.original_ids
    )
    authors = {(notebook.assignment_id, notebook.student_id) for notebook in notebooks}
    return Counter(assignment_id for assignment_id, _ in authors)


def _find_class_assignments(store: ResultStore, notebook_author_counts: Counter[str]) -> set[str]:
    """Return the ids of the assignments from which a student on the roster can be missing."""
    # A missing student who has an entry must keep the row that it applies to.
    with_missing_student_entry = {
        entry.target.assignment_id
        for entry in store.grade_entries
        if entry.target.student_id and not entry.submission_id
    }
    main_assignment_ids = find_main_assignments(notebook_author_counts)
    return {*with_missing_student_entry, *store.settings.class_assignments, *main_assignment_ids}


def _index_roster(roster: Roster | None) -> dict[str, RosterEntry]:
    return {roster_entry.student_id: roster_entry for roster_entry in roster.entries} if roster else {}


def _build_submitted_work(
    submissions_by_student: Mapping[str, list[SubmissionRecord]], lesson: LessonSnapshot | None, roster: Roster | None
) -> Iterator[StudentWork]:
    roster_entries = _index_roster(roster)
    for student_id, submissions in submissions_by_student.items():
        selected, selection_notes = select_submission(submissions)
        roster_entry = roster_entries.get(student_id)
        name = (roster_entry and roster_entry.name) or selected.hints.name
        work = StudentWork(student_id, name, lesson, submissions, selected, roster_entry)
        work.submitted_at = selected.submitted_at or _find_roster_time(roster, roster_entry, selected)
        work.submission_notes = [*_describe_submission_problems(work, selected), *selection_notes]
        if roster and not roster_entry:
            work.submission_notes.append("Matches nobody on the roster.")
        if not roster_entry and (platform_note := _get_unmatched_note(selected)):
            work.submission_notes.append(platform_note)
        yield work


def _build_missing_work(submitter_ids: Container[str], lesson: LessonSnapshot, roster: Roster) -> Iterator[StudentWork]:
    for student_id, roster_entry in _index_roster(roster).items():
        if student_id not in submitter_ids:
            yield StudentWork(student_id, roster_entry.name, lesson, [], roster_entry=roster_entry)


def _list_alternative_ids(work: StudentWork, store: ResultStore) -> list[str]:
    stored_ids = store.get_student(work.submissions[0]).alternative_ids if work.submissions else []
    roster_aliases = work.roster_entry.aliases if work.roster_entry else ()
    return [*stored_ids, *roster_aliases]


def _find_roster_time(roster: Roster | None, roster_entry: RosterEntry | None, submission: SubmissionRecord) -> str:
    """Return the time of `submission` if its platform lists times in the roster, and otherwise ""."""
    if not (roster and roster_entry):
        return ""
    time = get_platform(submission.hints.platform).find_roster_time(roster, roster_entry, submission.submitter_id)
    return time.isoformat(" ") if time else ""


def _get_unmatched_note(submission: SubmissionRecord) -> str:
    """Return the platform's explanation of why `submission` can match nobody on a roster, or "" if it has none."""
    identity = PlatformIdentity(submission.submitter_id, submission.hints.name)
    return get_platform(submission.hints.platform).get_unmatched_note(identity, submission.provenance.file)


def _describe_submission_problems(work: StudentWork, submission: SubmissionRecord) -> Iterator[str]:
    """Yield the review notes about `submission`, which is the selected one of `work`."""
    if submission.attribution.name_collision and not work.roster_entry:
        other_student_id = submission.attribution.name_collision
        yield f"Kept apart from {other_student_id}. If they are one student, use `reglab report --give`."
    result = submission.outcome.result
    if result is None:
        yield submission.error_text
        return
    if not result.points and any(answer.max_points for answer in result.answers):
        yield "No answer earned a point."
    if result.unasked_names:
        unasked_names = ", ".join(result.unasked_names)
        yield f"The notebook is of another version, without {unasked_names}. Its maximum is lower for that."
    if result.text_cell_names and result.failed_answers:
        names = ", ".join(result.text_cell_names)
        yield f"The code for {names} is in a Markdown or raw cell, which is not run, and points were lost."
    if not all(map(is_student_fault, result.failed_answers)):
        events = [event for event in result.events if _needs_review(event, submission)]
        first_event_by_type = {event.event_type: event for event in reversed(events)}
        for event_type, event in first_event_by_type.items():
            detail = f" ({event.detail})" if event.detail else ""
            location = f"under q{event.question_number} " if event.question_number else ""
            yield f"A cell {location}{EVENT_DESCRIPTIONS[event_type]}{detail}, and points were lost."
    for question in work.lesson_questions:
        is_required = work.has_free_response(question) and work.get_asked_points(question)
        if is_required and work.get_free_response(question) is None:
            yield f"The written answer to {question.name} was not found."


def _needs_review(event: EventReport, submission: SubmissionRecord) -> bool:
    """Return True if `event` may have cost points through no fault in an answer, and no hold reports it."""
    if event.event_type == EventType.ERROR:
        return FAILED_IMPORT_PATTERN.match(event.detail) is not None
    return event.event_type in EVENT_DESCRIPTIONS and not is_missing_library(event, submission)


def _flag_identical_notebooks(works: Sequence[StudentWork]) -> None:
    """Add a note to each of `works` whose notebook has a free response and the same cells as another student's.

    Code alone is not evidence, as short solutions are often identical by chance. The members of a group share one
    file, so each path counts once.
    """
    works_by_digest: dict[str, dict[str, StudentWork]] = defaultdict(dict)
    for work in works:
        if work.submission and work.submission.free_response_text:
            works_by_digest[work.submission.content.digest].setdefault(work.submission.provenance.path, work)
    for works_by_path in works_by_digest.values():
        if len(works_by_path) < 2:
            continue
        first, second, *remaining = works_by_path.values()
        suffix = f" and {len(remaining)} more" if remaining else ""
        for work in works_by_path.values():
            others = (second if work is first else first).display_name + suffix
            work.submission_notes.append(f"Every cell, with the written answers, is the same as that of {others}.")
