"""What differs in the web app when it serves a grader's part of `reglab split`, which has no students or exports."""

from flask import Flask, abort, request

from autograder.web.session import GradingSession
from autograder.web.views import render_page

# The first path segment of each route that needs a class.
CLASS_ROUTES = {"students", "student", "feedback", "report", "results", "edit-student"}


def add_part_routing(app: Flask, session: GradingSession) -> None:
    """If `session` is for a part, make `app` refuse CLASS_ROUTES and serve the part's own Finish page."""

    @app.before_request
    def route_part_request() -> str | None:
        route = request.path.split("/")[1]
        if route not in (*CLASS_ROUTES, "finish") or not session.is_part:
            return None
        if route in CLASS_ROUTES:
            abort(404, "A grader's part has only the answers.")
        with session.open_transaction():
            return _render_finish_page(session)


def _render_finish_page(session: GradingSession) -> str:
    """Update the part's marks.csv, and return the page that says what remains and what to send back."""
    session.reload_gradebook()
    directory = session.results_directory.resolve()
    return render_page(session, "part_finish.html", lesson=None, directory=directory)
