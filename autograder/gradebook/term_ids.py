"""Identify a student across assignments, although some platforms give each assignment its own student ids."""

from collections import Counter
from collections.abc import Mapping, Sequence

from autograder.gradebook.student_work import StudentWork
from autograder.lms import Roster, get_term_student_id


def list_term_ids(works: Sequence[StudentWork], rosters: Mapping[str, Roster]) -> list[str]:
    """Return, for each of `works`, an id that its student has in every assignment.

    If two students of one assignment would get the same id, as two with one name do, each keeps `student_id`.
    """
    term_ids = []
    for work in works:
        download_ids = ((submission.hints.platform, submission.submitter_id) for submission in work.submissions)
        roster = rosters.get(work.assignment_id) if work.roster_entry else None
        term_ids.append(get_term_student_id(work.student_id, work.name, roster, work.roster_entry, download_ids))
    counts = Counter(zip((work.assignment_id for work in works), term_ids, strict=True))
    ambiguous_ids = {term_id for (_, term_id), count in counts.items() if count > 1}
    return [
        work.student_id if term_id in ambiguous_ids else term_id for work, term_id in zip(works, term_ids, strict=True)
    ]
