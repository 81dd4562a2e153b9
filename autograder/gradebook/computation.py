"""Compute complete grades from the students' work and the current entries. No function changes its inputs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields

from autograder.gradebook.entry_values import GRADE_FIELDS
from autograder.gradebook.hold_rules import find_holds
from autograder.gradebook.makeup_rules import apply_makeups
from autograder.gradebook.rubric import list_criterion_results
from autograder.gradebook.student_grade import StudentGrade
from autograder.gradebook.student_work import StudentWork
from autograder.gradebook.targets import ResolvedTarget, TargetIndex
from autograder.store.grade_records import (
    Excused,
    Extension,
    FullCredit,
    GradeEntry,
    PercentAdjustment,
    PointAdjustment,
    Points,
    Rubric,
    Void,
    Waiver,
)

EntriesByTarget = Mapping[ResolvedTarget, GradeEntry]
RubricsByQuestion = Mapping[tuple[str, str], Rubric]  # By assignment id and free-response name.


def compute_grades(
    works: Iterable[StudentWork], index: TargetIndex, entries: EntriesByTarget, rubrics: RubricsByQuestion
) -> list[StudentGrade]:
    """Return a new grade for each of `works`, with its points, comments, holds and review notes.

    Each work has its submissions and its grading policy. `index` covers the whole class, `entries` has the current
    entry of each target, and `rubrics` has the rubric of each question.
    """
    outdated_points = _collect_outdated_points(index, entries)

    def compute_grade(work: StudentWork) -> StudentGrade:
        student_entries = _select_entries(work, index, entries)
        overrides = {target.question: entry for target, entry in student_entries.items() if target.student_id}
        grade = _apply_entries(work, student_entries, rubrics)
        grade.outdated_points = outdated_points.get(work, {})
        grade.holds = find_holds(grade, overrides)
        makeup_notes = apply_makeups(grade, list(map(compute_grade, work.makeups))) if work.makeups else []
        grade.review_notes = [
            *(hold.review_text for hold in grade.holds),
            *makeup_notes,
            *work.submission_notes,
            *_describe_ineffective_entries(grade, student_entries, overrides),
            *_describe_ungraded_responses(grade),
        ]
        return grade

    return list(map(compute_grade, works))


def compute_maxima(work: StudentWork, index: TargetIndex, entries: EntriesByTarget) -> tuple[float, float]:
    """Return the `max_score` and the `max_total` of `work`, at a cost that does not depend on the size of the class."""
    grade = _apply_entries(work, _select_entries(work, index, entries), rubrics={})
    return grade.max_score, grade.max_total


def _select_entries(work: StudentWork, index: TargetIndex, entries: EntriesByTarget) -> EntriesByTarget:
    """Return the `entries` that affect `work`, oldest first."""
    targets = [target for target in index.list_targets(work) if target in entries]
    return {target: entries[target] for target in sorted(targets, key=lambda target: entries[target].serial)}


def _collect_outdated_points(index: TargetIndex, entries: EntriesByTarget) -> dict[StudentWork, dict[str, float]]:
    """Return the points of the responses that a resubmission replaced, by author and question name."""
    outdated_points: dict[StudentWork, dict[str, float]] = defaultdict(dict)
    for target, entry in entries.items():
        is_replaced = target.response_id and not index.find_works_with_response(target.response_id)
        if is_replaced and isinstance(entry.value, Points) and (author := index.find_author(target.response_id)):
            outdated_points[author.work][target.question] = entry.value.points
    return outdated_points


def _apply_entries(work: StudentWork, entries: EntriesByTarget, rubrics: RubricsByQuestion) -> StudentGrade:
    """Apply `entries` in ascending precedence: response grades and voids, class-wide full credit, then overrides."""

    def get_precedence(target: ResolvedTarget) -> tuple[bool, bool]:
        return bool(target.student_id), isinstance(entries[target].value, FullCredit)

    grade = StudentGrade(**{field.name: getattr(work, field.name) for field in fields(StudentWork)})
    for target in sorted(entries, key=get_precedence):
        entry = entries[target]
        _apply_value(grade, target.question, entry)
        if target.response_id and (rubric := rubrics.get((work.assignment_id, entry.target.answer_names[0]))):
            _apply_rubric(grade, target.question, entry, rubric)
        _add_comment(grade, "" if target.question in GRADE_FIELDS else target.question, entry.comment)
        if target.student_id and entry.is_filled:
            grade.has_own_entry = True
    return grade


def _apply_value(grade: StudentGrade, name: str, entry: GradeEntry) -> None:
    """Apply the value of `entry` to the question or grade field `name`."""
    match entry.value:
        case Points(points):
            grade.criterion_results.pop(name, None)  # The criteria of a response do not explain an override.
            grade.manual_points[name] = points
            grade.full_credit_questions.discard(name)
        case Void():
            grade.voided_questions.add(name)
        case FullCredit():
            question = next(question for question in grade.lesson_questions if question.name == name)
            if grade.result and grade.get_max_points(question):
                grade.manual_points[name] = question.points
                grade.full_credit_questions.add(name)
        case PointAdjustment() | PercentAdjustment():
            grade.adjustment = entry.value
        case Extension() | Waiver():
            grade.late_exception = entry.value
        case Excused():
            grade.is_excused = True


def _apply_rubric(grade: StudentGrade, question_name: str, entry: GradeEntry, rubric: Rubric) -> None:
    """Record which criteria `entry` meets, and add the comments of its other selected items."""
    grade.criterion_results[question_name] = list_criterion_results(rubric, entry)
    for item in rubric.items:
        if item.item_id in entry.rubric_item_ids and not item.is_criterion:
            _add_comment(grade, question_name, item.comment)


def _add_comment(grade: StudentGrade, question_name: str, comment: str) -> None:
    """Append `comment` to the question's comments, unless they already contain it as whole lines."""
    existing = grade.comments.get(question_name, "")
    if comment and f"\n{comment}\n" not in f"\n{existing}\n":
        grade.comments[question_name] = f"{existing}\n{comment}".strip("\n")


def _describe_ineffective_entries(
    grade: StudentGrade, entries: EntriesByTarget, overrides: Mapping[str, GradeEntry]
) -> Iterator[str]:
    """Yield a review note for each of `entries` that may not have the effect that its author intended."""
    for target, entry in entries.items():
        name = target.question
        if target.student_id:
            if entry.expired_points is not None:
                yield f"The {entry.expired_points:g} given for {name} while nothing was submitted no longer counts."
            if isinstance(entry.value, Excused) and grade.submission and not entry.submission_id:
                yield "The student was excused, and has submitted since."
        elif target.response_id and entry.value is not None:
            override = overrides.get(name)
            if override and override.value not in (None, entry.value) and override.serial < entry.serial:
                yield f"The mark for {name} does not count until its override is withdrawn."


def _describe_ungraded_responses(grade: StudentGrade) -> Iterator[str]:
    """Yield a review note for each ungraded response that was graded before it changed, or is outside its cell."""
    for question in grade.ungraded_questions:
        name, response = question.name, grade.get_free_response(question)
        if name in grade.outdated_points:
            yield f"The answer to {name} changed after it was given {grade.outdated_points[name]:g}. Mark it again."
        if response and response.nearby_text and not response.text:
            yield f"The answer's cell of {name} is empty, but the marking page shows text near it."
