"""After an override, the feedback still explains any points that are lost."""

from autograder.gradebook.gradebook import Gradebook
from autograder.reports.feedback import build_feedback, render_feedback_page
from autograder.store.connection import open_store


def build_question_feedback(workspace):
    """Return the feedback on q2 and the HTML of its section, for each student id."""
    feedback_by_student = {}
    with open_store(workspace.results_directory) as store:
        for grade in Gradebook.from_store(store).compute_grades():
            feedback = build_feedback(grade, store.load_cells(grade.submission), "en")
            section = render_feedback_page(feedback).partition('id="q2"')[2].partition("</section>")[0]
            feedback_by_student[grade.student_id] = feedback.questions[1], section
    return feedback_by_student


def test_findings_are_shown_only_if_they_explain_lost_points(workspace):
    overrides = {"partial": "1", "confirmed": "0", "complete": "2", "correct": "1"}
    for student_id in overrides:
        mistake_names = [] if student_id == "correct" else ["explained"]
        workspace.submit_notebook(student_id, workspace.create_notebook(*mistake_names))
    workspace.run_grade()
    original, _ = build_question_feedback(workspace)["partial"]
    assert original.points == 0 and all(messages for _, messages in original.answers)

    rows = ({"student": student_id, "question": "q2", "points": points} for student_id, points in overrides.items())
    workspace.edit_marks_csv({}, *rows)
    workspace.run_report()
    feedback_by_student = build_question_feedback(workspace)
    for student_id, (question, section) in feedback_by_student.items():
        assert "Your instructor set these points." in section
        if student_id in ("partial", "confirmed"):
            assert (question.answers, question.cells) == (original.answers, original.cells)
        else:
            assert question.answers == []
    _, section = feedback_by_student["partial"]
    assert "1 / 2" in section and "0 / 2" not in section
