"""Create the Jinja environment that renders the reports and the pages of the web app."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from autograder.gradebook.entry_values import format_rounded_points
from autograder.reports import markup

TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")


@cache
def create_environment(*template_directories: Path) -> jinja2.Environment:
    """Return an autoescaping environment that looks for templates in `template_directories`, then in reports/.

    Pages are self-contained: the template function `asset(name)` inlines a stylesheet or script from those
    directories, and `script_source(name)` gives the Content-Security-Policy source that allows only that script.
    """
    loader = jinja2.FileSystemLoader([*template_directories, TEMPLATE_DIRECTORY])
    environment = jinja2.Environment(
        loader=loader,
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    @cache
    def read_asset(name: str) -> Markup:
        source, _, _ = loader.get_source(environment, name)
        return Markup(source)

    def hash_script(name: str) -> Markup:
        digest = hashlib.sha256(read_asset(name).encode()).digest()
        return Markup(f"'sha256-{base64.b64encode(digest).decode()}'")

    environment.filters |= {
        "prose": markup.render_prose,
        "phrase": markup.render_phrase,
        "breakable": markup.insert_identifier_breaks,
        "message": markup.render_message,
        "illustrated": markup.render_with_attachments,
        "n": format_rounded_points,
    }
    environment.globals |= {"asset": read_asset, "script_source": hash_script}
    return environment


def render_template(template_name: str, **context: Any) -> str:
    """Return the HTML of the report template `template_name`, with the variables in `context`."""
    return create_environment().get_template(template_name).render(context)
