"""The command that divides manual grading among several graders: `split`."""

import shlex
from pathlib import Path

import click

from autograder.cli.parameters import DIRECTORY


@click.command("split")
@click.argument("results_directory", metavar="DIR", type=DIRECTORY)
@click.option(
    "--parts", "part_count", type=click.IntRange(1, 1000), required=True, metavar="N", help="How many graders."
)
@click.option(
    "--out",
    "output_directory",
    type=DIRECTORY,
    required=True,
    metavar="PARTS",
    help="Write one directory per grader in PARTS.",
)
@click.option("--assignment", metavar="ID", help="Split only this assignment; by default all.")
@click.option("--reassign", is_flag=True, help="Include unmarked answers that an earlier split gave to a grader.")
def split_responses(
    results_directory: Path, part_count: int, output_directory: Path, assignment: str | None, reassign: bool
) -> None:
    """Divide the written answers among graders.

    Each grader gets a share of the unmarked answers in the results directory DIR, without students' names.
    """
    from autograder.pipeline.split import run_split

    result = run_split(results_directory, output_directory, part_count, assignment, reassign=reassign)
    for directory, response_count in result.response_counts.items():
        click.echo(f"{directory}: {response_count} {'answer' if response_count == 1 else 'answers'}")
    if not result.response_counts:
        click.echo("No part was written, as no answer needs a grader.")
    elif len(result.response_counts) < part_count:
        click.echo(f"There are too few different answers for {part_count} parts.")
    if result.pending_counts:
        counts = ", ".join(f"{grader} has {count}" for grader, count in result.pending_counts.items())
        click.echo(f"Left out, as earlier parts still have them to mark: {counts}. --reassign includes them.")
    if result.response_counts:
        first_part = shlex.quote(str(next(iter(result.response_counts))))
        click.echo("Send each grader one directory, which they open with `reglab mark`.")
        click.echo(f"When one comes back: reglab report {shlex.quote(str(results_directory))} --marks {first_part}")
