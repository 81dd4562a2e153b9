"""Compare the mean points that each grader has given for each question."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from autograder.gradebook.free_responses import list_free_responses
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.student_grade import StudentGrade
from autograder.gradebook.targets import ResolvedTarget
from autograder.store.grade_records import Points

INSTRUCTOR_LABEL = "(you)"  # For the entries that have no `grader`.


@dataclass(frozen=True)
class GraderMean:
    """One grader's mean for one question, and that of all the other graders' responses together."""

    question_key: tuple[str, str, float]  # The assignment id, the question's name and its maximum.
    grader: str
    response_count: int
    mean: float
    others_mean: float | None  # None if nobody else has graded the question.


def compute_grader_means(gradebook: Gradebook, grades: Sequence[StudentGrade]) -> list[GraderMean]:
    """Return the means for each question of `grades` that has an entry from a part, by question and grader.

    Empty responses are excluded: they all go to one grader, whose mean they would lower.
    """
    if not any(entry.grader for entry in gradebook.current_entries.values()):
        return []
    points_by_question: dict[tuple[str, str, float], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for response in {response.response_id: response for response in list_free_responses(grades)}.values():
        grade, question, response_id = response
        entry = gradebook.get_entry(ResolvedTarget(grade.assignment_id, question.name, response_id))
        if isinstance(entry.value, Points) and (response.text or question.has_figure):
            question_key = grade.assignment_id, question.name, question.points
            points_by_question[question_key][entry.grader].append(entry.value.points)

    means = []
    for question_key, points_by_grader in points_by_question.items():
        if not any(points_by_grader):
            continue
        for grader, points in sorted(points_by_grader.items()):
            other_points = [value for name, values in points_by_grader.items() if name != grader for value in values]
            others_mean = fmean(other_points) if other_points else None
            means.append(GraderMean(question_key, grader or INSTRUCTOR_LABEL, len(points), fmean(points), others_mean))
    return means
