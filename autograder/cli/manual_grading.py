"""The command that serves the web app for manual grading: `mark`."""

import signal
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from autograder.cli.output import print_result
from autograder.cli.parameters import DIRECTORY


@click.command("mark")
@click.argument("results_directory", metavar="DIR", type=DIRECTORY)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port to listen on; by default any free port.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve_web_app(results_directory: Path, port: int, no_browser: bool) -> None:
    """Grade written answers and override grades in the browser.

    DIR is a results directory of `reglab grade`, or a part from `reglab split`.
    """
    from autograder.pipeline.workflows import begin_manual_grading, finish_manual_grading, finish_part
    from autograder.web.server import create_server
    from autograder.web.session import GradingSession

    previous_change_count = begin_manual_grading(results_directory)
    session = GradingSession(results_directory)
    server, url = create_server(session, port)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Treat it as Ctrl-C, so that the reports are written.
    click.echo(f"Mark at {url}\nEach mark is stored when you enter it. Press Ctrl-C when you have finished.")
    with suppress(KeyboardInterrupt):
        if not no_browser:
            webbrowser.open(url)
        server.run()
    if session.is_part:
        click.echo(f"\nAnswers left to mark in this part: {finish_part(results_directory)}.")
        click.echo(f"Send your instructor the whole directory {results_directory.resolve()}, or a zip of it.")
    else:
        print_result(finish_manual_grading(results_directory, previous_change_count))
