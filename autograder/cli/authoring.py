"""The commands on the course itself: `list`, `build` and `release`."""

import sys
from pathlib import Path

import click

from autograder.cli.composing import list_questions
from autograder.cli.output import EXIT_CHECK_FAILED
from autograder.cli.parameters import DIRECTORY
from autograder.course.discovery import find_course
from autograder.errors import ReglabError
from autograder.labkit.i18n import LANGUAGES


@click.command("list")
@click.argument("id_prefix", metavar="[ID]", required=False)
def list_lessons(id_prefix: str | None) -> None:
    """List the assignments, or the questions of assignment ID."""
    if id_prefix:
        list_questions(id_prefix)
        return
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    point_columns = (Column(title, justify="right") for title in ("autograded", "written"))
    table = Table(Column("assignment", no_wrap=True), *point_columns, "topics", box=None, pad_edge=False)
    course = find_course()
    for assignment_id in course.ids:
        try:
            lesson = course.get_lesson(assignment_id)
        except ReglabError as error:
            click.echo(f"Left out: {error}", err=True)
            continue
        table.add_row(Text(lesson.id), f"{lesson.points:g}", f"{lesson.free_response_points:g}", Text(lesson.topics))
    Console().print(table)
    if course.bundled_ids:
        click.echo(f"The lessons that came with reglab are also available: {', '.join(course.bundled_ids)}.")


@click.command("build")
@click.argument("id_prefixes", metavar="[ID]...", nargs=-1)
@click.option("--check", "is_dry_run", is_flag=True, help="Write nothing, and fail if a built file is stale.")
def build_lessons(id_prefixes: tuple[str, ...], is_dry_run: bool) -> None:
    """Generate notebooks and tests from the masters.

    Runs the solution of each assignment ID, by default of all, and writes assignments/ID/.
    """
    from autograder.pipeline import authoring

    has_stale_files = False
    for assignment_id, stale_paths in authoring.build_lessons(find_course(), id_prefixes, is_dry_run=is_dry_run):
        if not stale_paths:
            click.echo(f"{assignment_id}: up to date")
        elif is_dry_run:
            has_stale_files = True
            click.echo("\n  ".join([f"{assignment_id}: stale:", *stale_paths]))
        else:
            click.echo(f"{assignment_id}: the solution passes its tests; {len(stale_paths)} files changed")
    if has_stale_files:
        click.echo("Run `reglab build` and commit the result.")
        sys.exit(EXIT_CHECK_FAILED)


@click.command("release")
@click.argument("id_prefixes", metavar="ID...", nargs=-1, required=True)
@click.option(
    "--out", "output_directory", type=DIRECTORY, required=True, metavar="DIR", help="Write the zips to DIR/ID/."
)
@click.option(
    "--data",
    default="stand-in",
    metavar="stand-in|real|DIR",
    help="Give students the synthetic tables (the default), download the real ones, or read the real ones from DIR.",
)
@click.option("--lang", "language", type=click.Choice(LANGUAGES), help="The language; by default the lesson's first.")
@click.option(
    "--exam", "is_exam", is_flag=True, help="Leave out hints and expected values. Checks test only type and shape."
)
def release_lessons(
    id_prefixes: tuple[str, ...], output_directory: Path, data: str, language: str | None, is_exam: bool
) -> None:
    """Write the zip files to hand out.

    Each assignment ID gets student.zip, solutions.zip and autograder.zip. A unique prefix of an ID is enough, as in
    `reglab release 01 --out release`.
    """
    from autograder.pipeline import authoring

    if data not in ("stand-in", "real") and not Path(data).is_dir():
        raise click.BadParameter(f"{data!r} is not stand-in, real or a directory.", param_hint="--data")
    data_description = "the simulated stand-in" if data == "stand-in" else "the real table"
    lessons = find_course().get_lessons(id_prefixes)
    for lesson in authoring.release_lessons(lessons, output_directory, data=data, language=language, is_exam=is_exam):
        synthetic_names = {dataset.name for dataset in lesson.datasets if dataset.is_synthetic}
        descriptions = dict.fromkeys(
            f"{file.name}, {data_description}"
            if file.name in synthetic_names
            else "".join(file.name.partition("/")[:2])
            for file in lesson.data_files
            if not file.is_grader_only
        )
        click.echo(f"{output_directory / lesson.id}: students get {'; '.join(descriptions) or 'no data files'}")
    edition = "the exam edition, whose checks see only types and shapes" if is_exam else "with its checks and hints"
    click.echo(f"student.zip     Hand out now: {edition}.")
    click.echo("solutions.zip   Hand out only after the last deadline, extensions and make-ups included.")
    click.echo("autograder.zip  Never hand out: it holds the answers, and is for Gradescope.")
