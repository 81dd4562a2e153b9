"""The `reglab` command: its options and exit statuses. The work is done by `autograder.pipeline`.

Each subcommand imports the pipeline when it runs, so that `--help` is instant.
"""

import gc
import io
import sys
from collections.abc import Sequence

import click

from autograder.cli import authoring, composing, grading, importing, manual_grading, split
from autograder.cli.output import EXIT_ERROR, print_warnings
from autograder.errors import ReglabError


@click.group(
    "reglab",
    commands=[
        authoring.list_lessons,
        importing.import_notebook,
        composing.compose_lesson,
        authoring.build_lessons,
        authoring.release_lessons,
        grading.grade_submissions,
        grading.write_reports,
        manual_grading.serve_web_app,
        split.split_responses,
        grading.run_demo,
    ],
)
@click.version_option(package_name="reglab")
def dispatch_subcommand() -> None:
    """Autograde Jupyter notebooks, from twelve lessons on linear regression or from your own.

    Start with `reglab list`, hand out a lesson with `reglab release`, and grade it with `reglab grade`.
    """


def run_command(arguments: Sequence[str] | None = None) -> None:
    """Run `reglab` with `arguments`, by default those of this process. It always ends by raising SystemExit."""
    try:
        with print_warnings():
            dispatch_subcommand(arguments, prog_name="reglab")
    except (ReglabError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(EXIT_ERROR)


def main() -> None:
    """Configure this process for one command, and run the command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # The terminal's encoding may lack the characters of a name.
    # JupyterLab installs rfc3987_syntax. Importing nbformat would then spend two seconds on this unused grammar.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # Collect rarely: most objects belong to libraries, and live until exit.
    try:
        run_command()
    finally:
        gc.freeze()  # Skip the full collection at interpreter shutdown.
