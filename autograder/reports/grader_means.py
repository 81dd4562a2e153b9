"""Print each grader's mean for each question beside that of the other graders."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from autograder.gradebook.entry_values import format_points
from autograder.gradebook.parts.statistics import GraderMean


def show_grader_means(means: Sequence[GraderMean]) -> None:
    """Print a table of `means`, or nothing if there is none."""
    if not means:
        return
    number_columns = (Column(title, justify="right") for title in ("answers", "mean", "others", "out of"))
    table = Table(Column("assignment", no_wrap=True), "question", "grader", *number_columns, box=None, pad_edge=False)
    for row in means:
        assignment_id, question_name, max_points = row.question_key
        others_mean = "" if row.others_mean is None else f"{row.others_mean:.2f}"
        fields = (assignment_id, question_name, row.grader, row.response_count, f"{row.mean:.2f}", others_mean)
        table.add_row(*(Text(str(field)) for field in (*fields, format_points(max_points))))
    Console(highlight=False).print("", "Each grader's mean, without empty answers:", table, sep="\n")
