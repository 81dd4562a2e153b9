"""Serve the web app on the loopback interface, and only to the browser that was given its secret URL."""

import logging
import secrets
from typing import Any

import waitress.server
from flask import Flask, Response, abort, request

from autograder.web.app import create_app
from autograder.web.session import GradingSession

LOOPBACK_ADDRESS = "127.0.0.1"
TOKEN_BYTES = 24
SECURITY_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'self'",  # Each page has the other directives in a <meta> element.
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_server(session: GradingSession, port: int) -> tuple[Any, str]:
    """Return a Waitress server for `session`, bound to `port` (0 for any free one), and its URL. Call its `run`."""
    # The token is in the path and not in a cookie, which a browser would also send to every other local port.
    token = secrets.token_urlsafe(TOKEN_BYTES)
    app = create_app(session)
    server: Any = waitress.server.create_server(app, host=LOOPBACK_ADDRESS, port=port, url_prefix=f"/{token}")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # Requests queue by design, on the session's lock.
    host = f"{LOOPBACK_ADDRESS}:{server.effective_port}"
    _restrict_access(app, host, token)
    return server, f"http://{host}/{token}/"


def _restrict_access(app: Flask, host: str, token: str) -> None:
    """Make `app` reject each request that lacks `token`, is not addressed to `host`, or comes from another site."""
    expected_prefix = f"/{token}/".encode()
    expected_origin = f"http://{host}"

    @app.before_request
    def authenticate_request() -> None:
        request_uri = request.environ["REQUEST_URI"].encode(errors="replace")
        has_token = secrets.compare_digest(request_uri[: len(expected_prefix)], expected_prefix)
        is_own_origin = request.headers.get("Origin", expected_origin) == expected_origin
        is_own_site = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        if not (has_token and request.host == host and is_own_origin and is_own_site):
            abort(403, "Open the address that `reglab mark` printed.")

    @app.after_request
    def add_security_headers(response: Response) -> Response:
        response.headers.update(SECURITY_HEADERS)
        return response
