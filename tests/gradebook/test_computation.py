"""`compute_grades`, without a store or a notebook."""

from autograder.gradebook.computation import compute_grades
from autograder.gradebook.student_work import StudentWork
from autograder.gradebook.targets import ResolvedTarget, TargetIndex
from autograder.store.grade_records import GradeEntry, GradingPolicy, PercentAdjustment, Points, Void
from autograder.store.lesson_snapshot import LessonSnapshot
from tests.workspace import LINE_LESSON


def test_grades_are_complete_and_independent_between_calls():
    lesson = LessonSnapshot.from_lesson(LINE_LESSON, is_bundled=False)
    work = StudentWork("s1", "", lesson, [], policy=GradingPolicy(missing_zero=True), submission_notes=["A note."])
    index = TargetIndex([work])
    values = {
        ResolvedTarget("line", "q2"): Void(),
        ResolvedTarget("line", "score", student_id="s1"): Points(4),
        ResolvedTarget("line", "adjust", student_id="s1"): PercentAdjustment(-25),
    }
    entries = {
        target: GradeEntry(index.to_stored_target(target), value, max_points=6) for target, value in values.items()
    }

    (grade,) = compute_grades([work], index, entries, rubrics={})
    (grade_without_entries,) = compute_grades([work], index, {}, rubrics={})

    assert (grade.total, grade.max_total) == (3, 7)
    (hold,) = grade.holds
    assert hold.cause == "The score was set to 4 of 6, and the maximum is now 4."
    assert grade.review_notes == [hold.review_text, "A note."]
    assert (grade_without_entries.total, grade_without_entries.max_total) == (0, 9)
    assert grade_without_entries.review_notes == work.submission_notes == ["A note."]
