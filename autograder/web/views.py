"""Render the pages of the web app. Each function needs an open transaction of its `session`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from autograder.gradebook.entry_values import format_entry_value, format_points
from autograder.gradebook.free_responses import ListedResponse, list_free_responses
from autograder.gradebook.parts.statistics import compute_grader_means
from autograder.gradebook.response_context import ResponseFigures, find_figures, find_prompt
from autograder.gradebook.student_work import StudentWork
from autograder.gradebook.targets import ResolvedTarget
from autograder.labkit.notebook.free_response import FreeResponse
from autograder.labkit.notebook.reader import ATTACHMENT_PATTERN
from autograder.reports.feedback import build_feedback, detect_class_languages, render_feedback_page
from autograder.reports.held_grades import group_held_grades
from autograder.reports.markup import collect_attachments
from autograder.reports.templating import create_environment
from autograder.store.grade_records import Rubric
from autograder.store.lesson_snapshot import QuestionSnapshot
from autograder.web.commands import GradeForm, build_form, describe_overriding_entry
from autograder.web.page_state import compute_rubric_revision
from autograder.web.session import GradingSession

TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class ResponseGroup:
    """Responses with the same text and the same entry so far, which are graded together in one form."""

    response: FreeResponse | None  # None if the notebook has no cell for it.
    form: GradeForm
    outdated_points: float | None  # The points of an earlier version of the response.
    override_notice: str  # Why points for the response would not count, or "".
    attachments: dict[str, Markup]
    targets: list[ResolvedTarget]


@dataclass(frozen=True)
class QuestionSection:
    """One free-response question on the answers page."""

    question: QuestionSnapshot
    prompt: str
    rubric: Rubric
    groups: list[ResponseGroup]


def _render_template(template_name: str, **context: object) -> str:
    return create_environment(TEMPLATE_DIRECTORY).get_template(template_name).render(context)


def render_page(session: GradingSession, template_name: str, **context: object) -> str:
    """Render a template that extends layout.html, adding the variables and functions that those share."""

    def get_form(target: ResolvedTarget) -> GradeForm:
        return build_form(session.gradebook, target)

    return _render_template(
        template_name,
        ungraded_counts=session.count_ungraded_responses(),
        marks_csv_error=session.marks_csv_error,
        is_part=bool(session.store.settings.part_id),
        entry_count=len(session.gradebook.history),
        rubric_revision=compute_rubric_revision(session.gradebook),
        get_form=get_form,
        ResolvedTarget=ResolvedTarget,
        format_points=format_points,
        format_entry_value=format_entry_value,
        **context,
    )


def render_answers_page(session: GradingSession, assignment_id: str) -> str:
    """Return the page on which the free responses of `assignment_id` are graded, without the students' names."""
    gradebook = session.gradebook
    lesson, grades = gradebook.lessons[assignment_id], gradebook.compute_grades(assignment_id)
    all_responses = list_free_responses(grades)
    sections = []
    for question in lesson.questions:
        responses = [response for response in all_responses if response.question.name == question.name]
        if not responses:
            continue
        rubric = gradebook.get_rubric(assignment_id, question)
        prompt = find_prompt(session.store, question, grades)
        sections.append(QuestionSection(question, prompt, rubric, _group_responses(session, responses)))
    return render_page(session, "answers.html", lesson=lesson, sections=sections)


def _group_responses(session: GradingSession, responses: Sequence[ListedResponse]) -> list[ResponseGroup]:
    """Group those of `responses`, which are all to one question, that a grader could not tell apart."""
    groups: dict[object, ResponseGroup] = {}
    for grade, question, response_id in responses:
        target = ResolvedTarget(grade.assignment_id, question.name, response_id)
        response = grade.get_free_response(question)
        form = build_form(session.gradebook, target)
        outdated_points = grade.outdated_points.get(question.name)
        override_notice = describe_overriding_entry(session.gradebook, target)
        # An override or a figure belongs to one student, so such a response gets a group of its own.
        distinct_id = response_id if override_notice or question.has_figure else ""
        group_key = response, form.model_dump_json(), outdated_points, override_notice, distinct_id
        if group_key not in groups:
            attachments = {}
            if response and ATTACHMENT_PATTERN.search(response.full_text):
                attachments = collect_attachments(session.store.load_cells(grade.submission, with_images=True))
            groups[group_key] = ResponseGroup(response, form, outdated_points, override_notice, attachments, [])
        targets = groups[group_key].targets
        if target not in targets[-1:]:  # The members of a team share one response id, and are adjacent.
            targets.append(target)
    return list(groups.values())


def render_figures(session: GradingSession, work: StudentWork, question_name: str) -> str:
    """Return an HTML fragment with the figures saved in `work`: first those drawn under `question_name`."""
    question = next((question for question in work.lesson_questions if question.name == question_name), None)
    figures = ResponseFigures([], [])
    if work.lesson:
        figures = find_figures(session.store.load_cells(work.submission, with_images=True), work.lesson, question)
    return _render_template(
        "figures.html",
        question_figures=list(map(Markup, figures.question_figures)),
        other_figures=list(map(Markup, figures.other_figures)),
        is_figure_required=bool(question and question.has_figure),
    )


def render_assignment_links(session: GradingSession, assignment_id: str) -> str:
    """Return the HTML fragment of the navigation that lists the assignments, with `assignment_id` as the current."""
    return render_page(session, "assignment_links.html", lesson=session.gradebook.lessons[assignment_id])


def render_students_page(session: GradingSession, assignment_id: str) -> str:
    """Return the page that lists the students of `assignment_id`, with the settings for the whole class."""
    gradebook = session.gradebook
    return render_page(
        session,
        "students.html",
        lesson=gradebook.lessons[assignment_id],
        grades=gradebook.compute_grades(assignment_id),
        dropped_works=[work for work in gradebook.list_works(assignment_id) if work.is_dropped],
    )


def render_student_page(session: GradingSession, work: StudentWork) -> str:
    """Return the page on which the grade of `work` is overridden or adjusted, and its submissions are reassigned."""
    gradebook = session.gradebook
    grade = gradebook.compute_grade(work)
    response_targets = {
        response.question.name: ResolvedTarget(work.assignment_id, response.question.name, response.response_id)
        for response in list_free_responses([grade])
    }
    classmates = [
        other for other in gradebook.list_works(work.assignment_id) if not (other is work or other.is_dropped)
    ]
    return render_page(
        session,
        "student.html",
        lesson=work.lesson,
        grade=grade,
        response_targets=response_targets,
        classmates=classmates,
        history=gradebook.list_student_history(work),
    )


def render_feedback_preview(session: GradingSession, work: StudentWork) -> str:
    """Return the feedback page of `work` with the current entries, without writing it."""
    grade = session.gradebook.compute_grade(work)
    class_grades = session.gradebook.compute_grades(work.assignment_id) or [grade]
    class_language = detect_class_languages(class_grades)[work.assignment_id]
    cells = session.store.load_cells(work.submission, with_images=True)
    return render_feedback_page(build_feedback(grade, cells, class_language))


def render_finish_page(session: GradingSession) -> str:
    """Write every output, and return the page that lists the exports, the held grades and the ungraded responses."""
    exports = session.write_reports()
    all_grades = session.gradebook.compute_grades()
    return render_page(
        session,
        "finish.html",
        lesson=None,
        results_directory=session.results_directory,
        exports=exports,
        grader_means=compute_grader_means(session.gradebook, all_grades),
        hold_groups=group_held_grades(all_grades),
        held_count=sum(bool(grade.holds) for grade in all_grades),
    )
