"""Link each student's work in a make-up to their work in the original: the assignment that the make-up counts as."""

from collections.abc import Mapping, Sequence

from autograder.gradebook.student_work import StudentWork
from autograder.gradebook.term_ids import list_term_ids
from autograder.lms import Roster
from autograder.store.lesson_snapshot import LessonSnapshot


def link_makeups(
    works: Sequence[StudentWork],
    original_lesson: LessonSnapshot,
    roster_works: Sequence[StudentWork],
    rosters: Mapping[str, Roster],
) -> list[StudentWork]:
    """Add each make-up of `original_lesson` among `works` to the `makeups` of its student's original work.

    `roster_works` has a work without submissions for each student on the original's roster who has none in `works`.
    Returns the original works that `works` lacks, which are only those of students who submitted a make-up.
    """
    makeups = [work for work in works if work.original_lesson is original_lesson and not work.is_dropped]
    existing_works = [work for work in works if work.lesson is original_lesson]
    originals = [*existing_works, *roster_works]
    term_ids = dict(zip([*originals, *makeups], list_term_ids([*originals, *makeups], rosters), strict=True))
    originals_by_term_id = {term_ids[work]: work for work in originals}
    used_ids = {work.student_id for work in originals}
    for makeup in makeups:
        term_id = term_ids[makeup]
        if term_id not in originals_by_term_id:
            # An id that is valid for one assignment only may be another student's in the original.
            student_id = f"{term_id} ({makeup.assignment_id})" if term_id in used_ids else term_id
            originals_by_term_id[term_id] = StudentWork(student_id, makeup.name, original_lesson, [])
        originals_by_term_id[term_id].makeups.append(makeup)
    return [work for work in originals_by_term_id.values() if work.makeups and work not in existing_works]
