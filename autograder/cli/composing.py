"""The command `compose`, and the questions that `list ID` prints."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.course.discovery import find_bundled_course, find_course
from autograder.labkit.i18n import LANGUAGES

if TYPE_CHECKING:
    from autograder.course.lesson import Question


@click.command("compose")
@click.argument("assignment_id", metavar="ID")
@click.argument("selectors", metavar="LESSON[:q2,q4-q6]...", nargs=-1, required=True)
@click.option("--title", required=True, help="The title that students see.")
@click.option(
    "--title-in",
    "translated_titles",
    type=(click.Choice(LANGUAGES), str),
    multiple=True,
    metavar="LANG TITLE",
    help="The title in one language.",
)
@click.option(
    "--lang",
    "languages",
    type=click.Choice(LANGUAGES),
    multiple=True,
    help="Keep this language; by default all that the lessons share.",
)
@click.option("--force", "overwrite", is_flag=True, help="Overwrite the existing master and data of ID.")
def compose_lesson(
    assignment_id: str,
    selectors: tuple[str, ...],
    title: str,
    translated_titles: tuple[tuple[str, str], ...],
    languages: tuple[str, ...],
    overwrite: bool,
) -> None:
    """Create an assignment from questions of other lessons.

    \b
    Writes its master, solutions/ID/master.py. For example:
      reglab compose hw1 05:q2,q5 09:q1-q4 --title "Homework 1"
    """
    from autograder.composing.composition import CompositionRequest
    from autograder.composing.selection import QuestionBank
    from autograder.pipeline import composing

    if not title.strip():
        raise click.BadParameter("it is empty.", param_hint="--title")
    course = find_course()
    numbers_by_outline = QuestionBank([course, find_bundled_course()]).select_questions(selectors)
    request = CompositionRequest(numbers_by_outline, title, dict(translated_titles), languages)
    course_root = Path.cwd() if course.is_bundled else course.root
    composition = composing.compose_lesson(request, assignment_id, course_root, overwrite=overwrite)
    master = course_root / "solutions" / assignment_id / composition.master_name
    click.echo(f"Wrote {master.relative_to(course_root) if course_root == Path.cwd() else master}.")
    sources = [(excerpt, question) for excerpt in composition.excerpts for question in excerpt.questions]
    rows = []
    for number, (excerpt, question) in enumerate(sources, 1):
        reason = excerpt.reasons[question.number]
        description = question.title[composition.languages[0]] + (f"\nadded, since {reason}" if reason else "")
        rows.append((f"q{number}", question, f"{excerpt.lesson.id}:{question.name}", description))
    _print_questions(("from", "question"), rows)
    for note in composition.notes:
        click.echo(note)
    click.echo(f"Next: reglab build {assignment_id}")


def list_questions(id_prefix: str) -> None:
    """Print the questions of the lesson `id_prefix`, of this course or of the bundled one."""
    from autograder.composing.excerpt import select_excerpt
    from autograder.composing.selection import QuestionBank

    outline = QuestionBank([find_course(), find_bundled_course()]).get_outline(id_prefix)
    lesson = outline.lesson
    rows = []
    for question in lesson.questions:
        prerequisites = [
            other for other in select_excerpt(outline, [question.number]).questions if other is not question
        ]
        description = "\n".join(filter(None, [question.title[lesson.languages[0]], question.topics]))
        rows.append((question.name, question, ",".join(other.name for other in prerequisites), description))
    click.echo(f"{lesson.id}: {lesson.title[lesson.languages[0]]}")
    _print_questions(("needs", "question and topics"), rows)


def _print_questions(column_titles: tuple[str, str], rows: list[tuple[str, "Question", str, str]]) -> None:
    """Print a table and its totals. Each of `rows` has a label, a question and the texts for `column_titles`."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from autograder.composing.outline import estimate_minutes

    number_columns = (Column(title, justify="right") for title in ("points", "minutes"))
    table = Table(
        "", *number_columns, Column(column_titles[0], no_wrap=True), column_titles[1], box=None, pad_edge=False
    )
    for label, question, *texts in rows:
        points = f"{question.points:g}{' written' if question.free_response else ''}"
        table.add_row(label, points, f"{estimate_minutes(question):g}", *map(Text, texts))
    Console().print(table)
    questions = [question for _, question, _, _ in rows]
    points_total = sum(question.points for question in questions)
    written_total = sum(question.points for question in questions if question.free_response)
    minutes = sum(map(estimate_minutes, questions))
    click.echo(f"Points: {points_total:g}, of which {written_total:g} written. Estimated minutes: {minutes:g}.")
