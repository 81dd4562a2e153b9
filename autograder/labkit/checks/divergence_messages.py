"""Messages about a wrong value that no finding or patch explains: what matches the solution, and what comes next."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ..i18n import AUTHORED, LocalizedMessage, LocalizedText, create_message
from .models import FaultReport
from .notebook_source import NotebookSource


def describe_divergent_lines(fault: FaultReport, source: NotebookSource) -> Iterator[LocalizedMessage]:
    """Yield the variables of `fault` that match the solution, and a quote of each line that does not."""
    if fault.matching_variables:
        yield create_message("step.matching", names=", ".join(f"`{name}`" for name in fault.matching_variables))
    if len(fault.locations) == 1:
        yield create_message("found.line", where=source.describe_span(fault.locations[0]))
        yield source.quote_line(fault.locations[0])
    elif fault.locations:
        yield create_message("found.lines")
        yield from quote_lines_by_cell(fault, source)


def describe_candidate_lines(fault: FaultReport, source: NotebookSource) -> Iterator[LocalizedMessage]:
    """Yield the lines of `fault` that a failed probe depends on, and that the diagnosis could not rule out."""
    if fault.locations:
        yield create_message("found.candidates")
        yield from quote_lines_by_cell(fault, source)


def describe_isolated_lines(fault: FaultReport, source: NotebookSource) -> Iterator[LocalizedMessage]:
    """Yield the only statement that can hold `fault`, if there is one and its exception has not quoted it already."""
    if (
        fault.is_isolated
        and fault.locations
        and not any(span.is_on_same_line(fault.error_location) for span in fault.locations)
    ):
        yield create_message("found.isolated", where=source.describe_span(fault.locations[0]))
        yield from map(source.quote_line, fault.locations)


def quote_lines_by_cell(fault: FaultReport, source: NotebookSource) -> Iterator[LocalizedMessage]:
    """Yield a quote of each line of `fault`, after the location of its cell."""
    for location, spans in groupby(fault.locations, lambda span: source.describe_location(span.cell_number)):
        yield create_message("found.at", where=location)
        yield from map(source.quote_line, spans)


def describe_next_steps(fault: FaultReport, descriptions: Sequence[LocalizedText]) -> list[LocalizedMessage]:
    """Return the author's `descriptions` of the steps in `fault`. An index that is out of range is ignored."""

    def get_description(index: int | None) -> LocalizedMessage | None:
        if index is None or not 0 <= index < len(descriptions):
            return None
        return LocalizedMessage(AUTHORED, {**descriptions[index]})

    missing_step, goal_step = get_description(fault.missing_step), get_description(fault.goal_step)
    messages = [create_message("step.missing", step=missing_step)] if missing_step else []
    if goal_step:
        messages.append(create_message("step.goal" if missing_step else "step.asked", step=goal_step))
    return messages


def get_divergence_advice(fault: FaultReport, step_messages: Sequence[LocalizedMessage]) -> LocalizedMessage:
    """Return the closing question for `fault`. `step_messages` is the result of `describe_next_steps`."""
    return create_message("step.next" if step_messages and fault.locations else "found.method")
