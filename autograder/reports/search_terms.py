"""The ids and status words by which a page's search finds a row, whether or not the row displays them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from autograder.gradebook.holds import HELD
from autograder.gradebook.student_grade import StudentGrade


class SearchTerms(NamedTuple):
    """The values of a row's attributes `data-ids` and `data-status`, each separated by spaces."""

    ids: str
    status_words: str


def collect_search_terms(grades: Iterable[StudentGrade]) -> SearchTerms:
    """Return the search terms of the row that shows `grades`, which are all of one student."""
    ids: list[str] = []
    status_words: list[str] = []
    for grade in grades:
        ids += grade.roster_entry.ids if grade.roster_entry else (grade.student_id, *grade.alternative_ids)
        status_words += _iter_status_words(grade)
    return SearchTerms(" ".join(dict.fromkeys(ids)), " ".join(dict.fromkeys(status_words)))


def _iter_status_words(grade: StudentGrade) -> Iterator[str]:
    yield grade.status
    if grade.ungraded_questions or grade.effective_grade.ungraded_questions:
        yield from ("ungraded", "unmarked")
    if grade.is_late or grade.effective_grade.is_late:
        yield "late"
    if grade.holds:
        yield HELD
    if grade.review_notes:
        yield "review"
