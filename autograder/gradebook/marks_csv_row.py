"""One row of a marks file: its text, its digest, and the target that it names."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import ReglabError
from autograder.gradebook.entry_values import (
    ADJUST,
    FULL,
    GRADE_FIELDS,
    SCORE,
    TOTAL,
    VOID,
    WITHDRAW,
    format_entry_value,
)
from autograder.gradebook.response_ids import normalize_response_id
from autograder.gradebook.student_work import StudentWork
from autograder.gradebook.targets import ResolvedTarget, TargetIndex
from autograder.serialization import compute_digest
from autograder.spreadsheets import normalize_field, normalize_id, parse_number
from autograder.store.grade_records import GradeEntry
from autograder.store.lesson_snapshot import LessonSnapshot

SERIAL_PREFIX = "m"  # In the `stored` column, before the serial of an entry.
MAX_SERIAL_LENGTH = 9
GRADER_COLUMN = "merged_from"  # marks.csv has it from the first merge of a part.


@dataclass(frozen=True)
class MarksCsvRow:
    """The unparsed fields of a row. `from_fields` and `to_fields` map the attributes to the column names."""

    path: Path
    row_number: int
    assignment: str
    question: str
    response: str
    student: str
    points: str
    max_points: str
    comment: str
    base_entry: str  # The serial of the entry that the row showed when the file was written, such as "m12".
    grader: str = ""  # Only for display: an edit of it changes no entry.
    response_text: str = ""  # The `text` column, which is only for the grader to read.

    @classmethod
    def from_fields(cls, path: Path, row_number: int, fields: dict[str, str]) -> "MarksCsvRow":
        """Create row `row_number` of `path` from its `fields` by column name. Those read by `get` are optional."""
        return cls(
            path,
            row_number,
            assignment=fields["assignment"],
            question=fields["question"],
            response=fields["answer"],
            student=fields["student"],
            points=fields["points"],
            max_points=fields.get("out_of", ""),
            comment=fields["comment"],
            base_entry=fields.get("stored", ""),
            grader=fields.get(GRADER_COLUMN, ""),
            response_text=fields.get("text", ""),
        )

    @classmethod
    def from_entry(cls, entry: GradeEntry) -> "MarksCsvRow":
        """Create the row that shows `entry`, in no file.

        Its question is an answer name, so that an old copy of the row cannot refer to a renumbered question.
        """
        target = entry.target
        return cls(
            Path(),
            0,
            assignment=target.assignment_id,
            question=target.answer_names[0] if target.answer_names else target.grade_field,
            response=target.response_id,
            student=target.student_id,
            points=format_entry_value(entry.value),
            max_points=f"{entry.max_points:g}" if entry.max_points else "",
            comment=entry.comment,
            base_entry=f"{SERIAL_PREFIX}{entry.serial}",
            grader=entry.grader,
        )

    def to_fields(self) -> dict[str, str]:
        """Return the fields by column name."""
        return {
            "assignment": self.assignment,
            "question": self.question,
            "answer": self.response,
            "student": self.student,
            "points": self.points,
            "out_of": self.max_points,
            "comment": self.comment,
            "stored": self.base_entry,
            GRADER_COLUMN: self.grader,
        }

    @property
    def response_id(self) -> str:
        """The normalized response id, or "" if the row has none."""
        return normalize_response_id(self.response)

    @property
    def base_serial(self) -> int:
        """The serial of the entry that the row's author saw, or 0 if the row names none."""
        digits = normalize_field(self.base_entry).removeprefix(SERIAL_PREFIX)[:MAX_SERIAL_LENGTH]
        return int(digits) if digits.isdecimal() else 0

    @property
    def digest(self) -> str:
        """A hash that is the same however a spreadsheet program saves the row. Entries store it: do not change it."""
        if self.response:
            target = [self.response_id]
        else:
            target_fields = (self.assignment, self.question, self.student)
            target = [normalize_field(normalize_id(text)).lstrip("0") for text in target_fields]
        return compute_digest(
            target,
            _normalize_value(self.points),
            _normalize_value(self.max_points),
            self.comment.split(),
            normalize_field(self.base_entry),
        )

    def create_error(self, predicate: str) -> ReglabError:
        """Return an error whose message is "Row N of PATH", followed by `predicate`."""
        return ReglabError(f"Row {self.row_number} of {self.path} {predicate}")


def parse_row_target(row: MarksCsvRow, index: TargetIndex) -> ResolvedTarget:
    """Return the target that `row` names. Raises ReglabError if it is unknown, ambiguous or contradictory."""
    keyword = normalize_field(row.points)
    if keyword == VOID and (row.student or row.response):
        raise row.create_error("voids a question, which holds for everyone. Leave its answer and student empty.")
    if keyword == FULL and (row.student or row.response):
        raise row.create_error("gives full points, which holds for everyone. For one student, type the number.")
    if row.response:
        return _parse_response_target(row, index)
    if row.student:
        return _parse_student_target(row, index)
    if not row.base_entry and keyword not in (VOID, FULL, WITHDRAW):
        raise row.create_error(f"needs an answer's code or a student, or else `{VOID}` or `{FULL}` as its points.")
    lesson = _find_lesson(row, index)
    return ResolvedTarget(lesson.id, _find_question_name(row, lesson))


def _parse_response_target(row: MarksCsvRow, index: TargetIndex) -> ResolvedTarget:
    author = index.find_author(row.response_id)
    if author is None:
        raise row.create_error(f"has the code {row.response!r}, which no answer in this directory has.")
    assignment_id = author.work.assignment_id
    if row.student and _find_student(row, index, assignment_id) is not author.work:
        raise row.create_error("has both a student and the code of another's answer. Keep one of them.")
    return ResolvedTarget(assignment_id, author.question.name, row.response_id)


def _parse_student_target(row: MarksCsvRow, index: TargetIndex) -> ResolvedTarget:
    lesson = _find_lesson(row, index)
    student_id = _find_student(row, index, lesson.id).student_id
    if not row.question and normalize_field(row.points) not in ("", WITHDRAW):
        raise row.create_error(
            f"has points but no question. Name one, or write `{SCORE}`, `{TOTAL}` or `{ADJUST}` there."
        )
    question = normalize_field(row.question)
    if question not in ("", *GRADE_FIELDS):
        question = _find_question_name(row, lesson)
    return ResolvedTarget(lesson.id, question, student_id=student_id)


def _find_lesson(row: MarksCsvRow, index: TargetIndex) -> LessonSnapshot:
    """Return the lesson whose id is `row.assignment`, or else starts with it. An empty field matches every lesson."""
    # Leading zeros are ignored, as a spreadsheet program turns 01 into 1.
    query = row.assignment.casefold().lstrip("0")
    lessons = [(lesson.id.casefold().lstrip("0"), lesson) for lesson in index.lessons.values()]
    exact_matches = [lesson for normalized_id, lesson in lessons if normalized_id == query]
    prefix_matches = [lesson for normalized_id, lesson in lessons if not query or normalized_id.startswith(f"{query}-")]
    matches = exact_matches or prefix_matches
    if len(matches) != 1:
        raise row.create_error(f"must name one of this directory's assignments: {', '.join(index.lessons)}.")
    return matches[0]


def _find_question_name(row: MarksCsvRow, lesson: LessonSnapshot) -> str:
    """Return the question that `row` names as "q3", as "3" or by an answer name. An exact answer name is preferred."""
    query = normalize_field(normalize_id(row.question))
    exact_matches = [question for question in lesson.questions if row.question in question.names]
    for question in exact_matches or lesson.questions:
        if query in (question.name, question.name.removeprefix("q"), *map(normalize_field, question.names)):
            return question.name
    raise row.create_error(f"has the question {row.question!r}, but {lesson.id} has q1 to q{len(lesson.questions)}.")


def _find_student(row: MarksCsvRow, index: TargetIndex, assignment_id: str) -> StudentWork:
    matches = index.find_students(assignment_id, row.student, fuzzy=True)
    if len(matches) > 1:
        candidates = f"{matches[0].student_id} or {matches[1].student_id}"
        raise row.create_error(f"has the student {row.student!r}, who could be {candidates}.")
    if not matches:
        advice = " A spreadsheet has rounded this id: format the column as text." if "E+" in row.student else ""
        raise row.create_error(
            f"has the student {row.student!r}, who has no row for {assignment_id} in grades.csv.{advice}"
        )
    return matches[0]


def is_same_field(first: str, second: str) -> bool:
    """Return True if the fields `first` and `second` are the same number, or the same text in any case."""
    value = _normalize_value(first)
    return value == _normalize_value(second) and (isinstance(value, float) or first.casefold() == second.casefold())


def _normalize_value(text: str) -> float | str:
    """Return `text` without the formatting that a spreadsheet program may change, such as -10% to -10.00%."""
    with suppress(ValueError):
        return parse_number(text)
    with suppress(ValueError):
        return f"{parse_number(text.removesuffix('%')):+g}%"
    return normalize_field(text)
