"""The routes of the web app. They have no access control of their own: `server` adds it."""

import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlencode

from flask import Flask, Response, abort, redirect, request, send_from_directory
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError

from autograder.errors import ReglabError
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.student_work import StudentWork
from autograder.store.identity import drop_student, reassign_submission
from autograder.web import views
from autograder.web.commands import (
    ConflictError,
    GradeEditRequest,
    RubricEditRequest,
    StudentEditRequest,
    apply_grade_edit,
    apply_rubric_edit,
    list_skipped_targets,
)
from autograder.web.page_state import PageCursor, build_page_state, undo_last_action
from autograder.web.part_pages import add_part_routing
from autograder.web.session import GradingSession

MAX_REQUEST_BYTES = 5_000_000
ASSIGNMENT_PAGE_NAMES = ("", "students", "student", "feedback", "figures")  # Each shows one assignment.
# The files of a results directory that may be downloaded. Nothing under .reglab/ matches.
SERVED_OUTPUT_PATTERN = re.compile(r"(report|similar|term)\.html|\w+\.csv|(feedback/[^/]+|gradebooks)/[^/]+")


def create_app(session: GradingSession) -> Flask:
    """Return the Flask application that shows and edits the grades of `session`."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    _add_page_routes(app, session)
    _add_edit_routes(app, session)
    add_part_routing(app, session)
    for error_type in (ReglabError, OSError, ValidationError):
        app.register_error_handler(error_type, _format_error)
    return app


def _add_page_routes(app: Flask, session: GradingSession) -> None:
    renderers: dict[str, Callable[[], str]] = {
        "": lambda: views.render_answers_page(session, _get_requested_assignment(session.gradebook)),
        "students": lambda: views.render_students_page(session, _get_requested_assignment(session.gradebook)),
        "student": lambda: views.render_student_page(session, _get_requested_work(session.gradebook)),
        "feedback": lambda: views.render_feedback_preview(session, _get_requested_work(session.gradebook)),
        "figures": lambda: views.render_figures(
            session, _get_requested_work(session.gradebook), request.args["question"]
        ),
        "assignment-links": lambda: views.render_assignment_links(
            session, _get_requested_assignment(session.gradebook)
        ),
        "finish": lambda: views.render_finish_page(session),
    }

    @app.get("/", defaults={"page_name": ""})
    @app.get("/<page_name>")
    def show_page(page_name: str) -> ResponseReturnValue:
        if page_name not in renderers:
            abort(404)
        with session.open_transaction():
            if page_name in ASSIGNMENT_PAGE_NAMES and not {"assignment", "response_id"} & request.args.keys():
                # The default changes as grading proceeds, so the URL must name it for a reload to show the same page.
                query = request.args.to_dict() | {"assignment": _choose_default_assignment(session)}
                return redirect(f"./{page_name}?{urlencode(query)}")
            return renderers[page_name]()

    @app.get("/report")
    def show_report() -> ResponseReturnValue:
        with session.open_transaction():
            session.write_reports()
        return redirect("results/report.html")

    @app.get("/results/<path:relative_path>")
    def send_output_file(relative_path: str) -> Response:
        if not SERVED_OUTPUT_PATTERN.fullmatch(relative_path) or ".." in relative_path.split("/"):
            abort(404)
        with session.open_transaction():
            session.update_reports()
            if not (session.results_directory / relative_path).is_file():
                abort(404, "The current grades have no such file. Reload the page that links to it.")
            return send_from_directory(session.results_directory.resolve(), relative_path, conditional=False)


def _add_edit_routes(app: Flask, session: GradingSession) -> None:
    def read_cursor() -> PageCursor:
        return PageCursor.model_validate(request.get_json())

    @app.post("/edit-grade")
    def edit_grade() -> ResponseReturnValue:
        edit, cursor = GradeEditRequest.model_validate(request.get_json()), read_cursor()
        with session.open_transaction():
            try:
                reply: dict[str, object] = {"entry": apply_grade_edit(session.gradebook, edit).model_dump()}
                reply["skipped_targets"] = list_skipped_targets(session.gradebook, edit)
            except ReglabError as error:  # The transaction is committed, since a refusal can revert a draft.
                reply = {"error": str(error), "is_conflict": isinstance(error, ConflictError)}
            return reply | {"state": build_page_state(session.gradebook, cursor)}, 409 if "error" in reply else 200

    @app.post("/edit-grades")
    def edit_grades() -> ResponseReturnValue:
        """Apply, in order, the edits of a page that is closing. One that is refused does not stop the others."""
        bodies = TypeAdapter(list[object]).validate_python(request.get_json())
        with session.open_transaction():
            for body in bodies:
                with suppress(ReglabError, ValidationError):
                    apply_grade_edit(session.gradebook, GradeEditRequest.model_validate(body))
        return {}

    @app.post("/page-state")
    def get_page_state() -> ResponseReturnValue:
        with session.open_transaction():
            return {"state": build_page_state(session.gradebook, read_cursor())}

    @app.post("/undo")
    def undo() -> ResponseReturnValue:
        cursor = read_cursor()
        with session.open_transaction():
            reply = undo_last_action(session.gradebook, cursor)
            return reply | {"state": build_page_state(session.gradebook, cursor)}

    @app.post("/edit-rubric")
    def edit_rubric() -> ResponseReturnValue:
        edit = RubricEditRequest.model_validate(request.get_json())
        with session.open_transaction():
            apply_rubric_edit(session.gradebook, edit)
        return {}

    @app.post("/edit-student")
    def edit_student() -> ResponseReturnValue:
        edit = StudentEditRequest.model_validate(request.get_json())
        with session.open_transaction():
            if edit.action == "give":
                provenance = (session.store.submissions.get(edit.submission_id) or abort(404)).provenance
                reassign_submission(session.store, provenance.path or provenance.file, edit.student_id.strip())
            else:
                drop_student(session.store, edit.student_id, restore=edit.action == "restore")
            session.reload_gradebook()
        return {}


def _choose_default_assignment(session: GradingSession) -> str:
    """Return the id of the first assignment with an ungraded response, or else of the first, or else ""."""
    ungraded_counts = session.count_ungraded_responses()
    return next(filter(ungraded_counts.get, ungraded_counts), next(iter(ungraded_counts), ""))


def _get_requested_assignment(gradebook: Gradebook) -> str:
    """Return the query's `assignment`. Aborts with status 404 unless `gradebook` has it."""
    assignment_id = request.args.get("assignment", "")
    return assignment_id if assignment_id in gradebook.lessons else abort(404)


def _get_requested_work(gradebook: Gradebook) -> StudentWork:
    """Return the work that the query identifies: anonymously by `response_id`, or by `student` and `assignment`."""
    if response_id := request.args.get("response_id"):
        author = gradebook.index.find_author(response_id) or abort(404)
        return author.work
    works = gradebook.index.find_students(_get_requested_assignment(gradebook), request.args["student"])
    return works[0] if len(works) == 1 else abort(404)


def _format_error(error: Exception) -> ResponseReturnValue:
    """Return status 409 with `error`: as text for a page, or as JSON for an edit."""
    message = _describe_invalid_request(error) if isinstance(error, ValidationError) else str(error)
    if request.method == "GET":
        text = f"{message}\n\nEvery mark is stored. Fix that, and reload this page."
        return Response(text, 409, mimetype="text/plain")
    return {"error": message}, 409


def _describe_invalid_request(error: ValidationError) -> str:
    """Return a sentence for the user in place of pydantic's report."""
    details = error.errors()[0]
    field_name = str(details["loc"][-1]).replace("_", " ") if details["loc"] else "request"
    if details["type"] == "string_too_long":
        return f"The text for {field_name} has more than {details['ctx']['max_length']:,} characters. Shorten it."
    if details["type"] == "string_pattern_mismatch":
        return f"The {field_name} is empty."
    return f"The page sent an invalid {field_name}. Reload the page."
