"""Resolve the stored target of a grade entry against the current lessons and students."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from autograder.gradebook.entry_values import GRADE_FIELDS
from autograder.gradebook.response_ids import get_author_prefix, get_response_id, get_response_words
from autograder.gradebook.student_work import StudentWork
from autograder.spreadsheets import normalize_id
from autograder.store.grade_records import GradeTarget
from autograder.store.lesson_snapshot import QuestionSnapshot


class ResolvedTarget(NamedTuple):
    """What an entry applies to, by the current question name and student id. marks.csv and the web app use these.

    Both can change, so an entry is stored under a `GradeTarget`. `TargetIndex` converts between the two.
    """

    assignment_id: str
    question: str  # A name such as "q3", one of GRADE_FIELDS, or "" for the general comment.
    response_id: str = ""
    student_id: str = ""

    @property
    def is_class_wide(self) -> bool:
        """True if this is a question for every student."""
        return not (self.response_id or self.student_id)


class ResponseAuthor(NamedTuple):
    """The student and the question that a response id belongs to."""

    work: StudentWork
    question: QuestionSnapshot


class TargetIndex:
    """The work of every student, indexed so that the cost of a lookup does not depend on the size of the class."""

    def __init__(self, works: Sequence[StudentWork]) -> None:
        self.works = works
        self.lessons = {work.assignment_id: work.lesson for work in works if work.lesson}
        self._authors: dict[str, ResponseAuthor] = {}  # By response id, and by author prefix.
        self._works_by_response_id: dict[str, list[StudentWork]] = defaultdict(list)
        self._response_targets: dict[StudentWork, list[ResolvedTarget]] = defaultdict(list)
        # Both are keyed by the assignment id and a result of `_list_id_variants`.
        self._works_by_student_id: dict[tuple[str, str], list[StudentWork]] = defaultdict(list)
        self._works_by_alias: dict[tuple[str, str], list[StudentWork]] = defaultdict(list)
        for work in works:
            self._index_responses(work)
            self._index_student_ids(work)

    def _index_responses(self, work: StudentWork) -> None:
        for question in work.lesson_questions:
            if not question.free_response_name:
                continue
            selected_words = get_response_words(work.submission, question) if work.submission else None
            for submission in work.submissions:
                response_id = get_response_id(submission, question)
                author = ResponseAuthor(work, question)
                self._authors[response_id] = self._authors[get_author_prefix(response_id)] = author
                is_current = submission.is_notebook and get_response_words(submission, question) == selected_words
                target = ResolvedTarget(work.assignment_id, question.name, response_id)
                if is_current and target not in self._response_targets[work]:
                    self._response_targets[work].append(target)
                    self._works_by_response_id[response_id].append(work)

    def _index_student_ids(self, work: StudentWork) -> None:
        for variant in _list_id_variants(work.student_id):
            self._works_by_student_id[work.assignment_id, variant].append(work)
        for variant in {variant for alias in work.alternative_ids for variant in _list_id_variants(alias)}:
            self._works_by_alias[work.assignment_id, variant].append(work)

    def find_author(self, response_id: str) -> ResponseAuthor | None:
        """Return the author of `response_id`, even if the student has since replaced that response."""
        # The whole id is tried first, as two authors in one term may share a prefix.
        return self._authors.get(response_id) or self._authors.get(get_author_prefix(response_id))

    def find_works_with_response(self, response_id: str) -> list[StudentWork]:
        """Return the works whose selected submission has the text of `response_id`: none if it was replaced."""
        return self._works_by_response_id.get(response_id, [])

    def find_students(self, assignment_id: str, student_id: str, *, fuzzy: bool = False) -> list[StudentWork]:
        """Return the works that `student_id` may refer to. A current id takes precedence over a former id or an alias.

        With `fuzzy`, an id also matches in another case, and as a spreadsheet program saves a number.
        """
        for variant in _list_id_variants(student_id) if fuzzy else [student_id]:
            key = assignment_id, variant
            if works := self._works_by_student_id.get(key) or self._works_by_alias.get(key):
                return works
        return []

    def get_student(self, target: ResolvedTarget) -> StudentWork:
        """Return the work of the student that `target` names."""
        return self.find_students(target.assignment_id, target.student_id)[0]

    def get_submission_id(self, target: ResolvedTarget) -> str:
        """Return the id of the selected submission of the student that `target` names, or "" if there is none."""
        submission = self.get_student(target).submission if target.student_id else None
        return submission.submission_id if submission else ""

    def list_questions(self, assignment_id: str) -> list[QuestionSnapshot]:
        """Return the questions of `assignment_id`, or none if it is unknown."""
        return self.lessons[assignment_id].questions if assignment_id in self.lessons else []

    def find_question(self, target: ResolvedTarget) -> QuestionSnapshot | None:
        """Return the question of `target`, or None if it is a grade field or the general comment."""
        questions = self.list_questions(target.assignment_id)
        return next((question for question in questions if question.name == target.question), None)

    def list_targets(self, work: StudentWork) -> list[ResolvedTarget]:
        """Return every target whose entry affects the grade of `work`."""
        question_names = [question.name for question in work.lesson_questions]
        student_parts = [*question_names, *GRADE_FIELDS, ""]
        return [
            *self._response_targets.get(work, ()),
            *(ResolvedTarget(work.assignment_id, name) for name in question_names),
            *(ResolvedTarget(work.assignment_id, name, "", work.student_id) for name in student_parts),
        ]

    def resolve_target(self, target: GradeTarget) -> ResolvedTarget | None:
        """Return what `target` refers to now, or None if its question is gone or its student is gone or ambiguous."""
        question_name, student_id = target.grade_field, ""
        if target.answer_names:
            questions = self.list_questions(target.assignment_id)
            matches = (question for name in target.answer_names for question in questions if name in question.names)
            if (question := next(matches, None)) is None:
                return None
            question_name = question.name
        if target.student_id:
            works = self.find_students(target.assignment_id, target.student_id)
            if len(works) != 1:
                return None
            student_id = works[0].student_id
        return ResolvedTarget(target.assignment_id, question_name, target.response_id, student_id)

    def to_stored_target(self, target: ResolvedTarget) -> GradeTarget:
        """Return the target under which a first entry for `target` is stored."""
        question = self.find_question(target)
        answer_names, grade_field = (question.names, "") if question else ((), target.question)
        return GradeTarget(target.assignment_id, answer_names, grade_field, target.response_id, target.student_id)


def _list_id_variants(student_id: str) -> list[str]:
    """Return the lookup keys of `student_id`, strictest first: exact, in any case, and without leading zeros."""
    normalized_id = normalize_id(student_id)
    as_number = normalized_id.lstrip("0") if normalized_id.isdigit() else student_id.casefold()
    return [student_id, f"case {student_id.casefold()}", f"number {as_number}"]
