"""Parameter types, and the groups of options that `grade` and `report` share."""

import functools
import math
from collections.abc import Callable
from pathlib import Path

import click

from autograder.pipeline.options import OutputOptions, PolicyOptions

CommandFunction = Callable[..., None]

DIRECTORY = click.Path(file_okay=False, path_type=Path)
EXISTING_DIRECTORY = click.Path(exists=True, file_okay=False, path_type=Path)
INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
PERCENT = click.FloatRange(0, 100)


def require_finite(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    """Reject a `value` of nan, which `click.FloatRange` accepts. This is a Click callback."""
    if value is not None and not math.isfinite(value):
        raise click.BadParameter(f"{value} is not a finite number.")
    return value


def _parse_percent(context: click.Context, option: click.Parameter, text: str | None) -> float | None:
    """Return the number in `text`, such as "10" or "10%"."""
    if text is None:
        return None
    return require_finite(context, option, PERCENT(text.removesuffix("%"), option, context))


def _parse_due_time(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    """Return `text` as a value of `PolicyOptions.due`."""
    if text is None:
        return None
    if text.casefold() == "none":
        return ""
    from autograder.gradebook.due_times import parse_time

    try:
        return parse_time(text)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None


def _parse_original_id(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    """Return `text` as a value of `AssignmentOptions.counts_as`."""
    if text == "":
        raise click.BadParameter("Name an assignment, or none.")
    return "" if text and text.casefold() == "none" else text


def add_assignment_options(command: CommandFunction) -> CommandFunction:
    """Add the options that a results directory stores. `command` gets `roster`, `column`, `counts_as`, `policy`."""

    @click.option("--roster", type=INPUT_FILE, help="The class list, or the platform's gradebook export.")
    @click.option("--column", metavar="TITLE", help="The gradebook's column for the assignment. Remembered.")
    @click.option(
        "--counts-as",
        callback=_parse_original_id,
        metavar="ID",
        help="Grade a make-up: its percentage becomes the student's grade for ID. Remembered; `none` undoes it.",
    )
    @click.option(
        "--late-penalty",
        callback=_parse_percent,
        metavar="PCT",
        help="Deduct this percentage of the points that late work earned. Remembered.",
    )
    @click.option(
        "--due",
        callback=_parse_due_time,
        metavar="TIME",
        help="The deadline, such as '2030-01-31 23:59'. Remembered; `none` removes it.",
    )
    @click.option(
        "--missing",
        type=click.Choice(["zero", "blank"]),
        help="The grade of a student who submitted nothing (default: blank). Remembered.",
    )
    @functools.wraps(command)
    def invoke_with_policy(late_penalty: float | None, due: str | None, missing: str | None, **others: object) -> None:
        missing_zero = None if missing is None else missing == "zero"
        command(policy=PolicyOptions(late_penalty_percent=late_penalty, due=due, missing_zero=missing_zero), **others)

    return invoke_with_policy


def add_output_options(command: CommandFunction) -> CommandFunction:
    """Add the options for writing the reports. `command` receives them as `output_options`."""

    @click.option(
        "--compare-with",
        type=EXISTING_DIRECTORY,
        multiple=True,
        metavar="DIR",
        help="Also look for similar work in these earlier results.",
    )
    @click.option(
        "--fail-under",
        type=PERCENT,
        callback=require_finite,
        metavar="PCT",
        help="Exit 1 if any autograded score is below PCT, missing or held.",
    )
    @click.option("--junit", type=OUTPUT_FILE, help="Also write JUnit XML.")
    @click.option("--summary", type=OUTPUT_FILE, help="Also write a Markdown summary.")
    @functools.wraps(command)
    def invoke_with_output_options(
        compare_with: tuple[Path, ...],
        fail_under: float | None,
        junit: Path | None,
        summary: Path | None,
        **others: object,
    ) -> None:
        output_options = OutputOptions(
            compare_with=compare_with, fail_under_percent=fail_under, junit_path=junit, summary_path=summary
        )
        command(output_options=output_options, **others)

    return invoke_with_output_options
