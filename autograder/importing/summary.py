"""Describe a conversion to the instructor."""

from collections.abc import Iterator, Sequence

from autograder.importing.conversion import Conversion
from autograder.importing.markers import has_region
from autograder.importing.master_writer import list_entries
from autograder.importing.model import Notice


def describe_conversion(conversion: Conversion) -> list[tuple[str, str]]:
    """Return what `conversion` contains, as pairs of a label and a description."""
    assignment, dependencies = conversion.assignment, conversion.dependencies
    cases = assignment.cases
    responses = [question.response for question in assignment.questions if question.response]
    hidden_count = sum(case.hidden for case in cases)
    tests = f"{len(cases) - hidden_count} public, {hidden_count} hidden"
    if partly_hidden_count := sum(has_region(case.cell, "HIDDEN TESTS") for case in cases):
        tests += f"; {partly_hidden_count} of the public ones with hidden lines"
    autograded_points = sum(case.points or 0 for case in cases)
    rows = [
        ("questions", f"{len(assignment.questions) - len(responses)} autograded, {len(responses)} manual"),
        ("tests", tests),
        ("points", f"{autograded_points:g} autograded, {sum(response.points for response in responses):g} manual"),
        ("files", ", ".join(list_entries(dependencies.student_files, dependencies.grader_files)) or "none"),
        ("grader's files", ", ".join(list_entries(dependencies.grader_files, dependencies.student_files))),
        ("requirements", ", ".join(conversion.requirements) or "none"),
        ("seed", "" if assignment.seed is None else str(assignment.seed)),
    ]
    return [(label, description) for label, description in rows if description]


def format_notices(notices: Sequence[Notice]) -> Iterator[str]:
    """Yield a line for each distinct message of `notices`, with its cells.

    >>> list(format_notices([Notice(0, "a"), Notice(2, "b"), Notice(5, "b")]))
    ['a', 'cells 2, 5: b']
    """
    cell_numbers_by_message: dict[str, list[str]] = {}
    for notice in notices:
        cell_numbers = cell_numbers_by_message.setdefault(notice.message, [])
        cell_numbers += [str(notice.cell_number)] if notice.cell_number else []
    for message, cell_numbers in cell_numbers_by_message.items():
        noun = "cell" if len(cell_numbers) == 1 else "cells"
        yield f"{noun} {', '.join(cell_numbers)}: {message}" if cell_numbers else message
