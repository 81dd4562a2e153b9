"""Messages about execution events and fault reports."""

from collections.abc import Iterator

from ..i18n import FAULT_TYPE_PREFIX, FINDING_PREFIX, LocalizedMessage, create_message
from .enums import EventType
from .error_advice import ErrorAdvice, ErrorContext, find_error_advice, get_generic_advice
from .models import ExecutionEvent, FaultReport, Finding
from .notebook_source import NotebookSource


def explain_event(event: ExecutionEvent, source: NotebookSource) -> LocalizedMessage:
    """Return what happened in `event` and where in `source`, with any advice that the content of an error selects."""
    location = source.describe_location(event.cell_number, event.line_number)
    if event.event_type != EventType.ERROR:
        return create_message(f"event.{event.event_type}", where=location, detail=event.detail)
    advice = find_error_advice(ErrorContext(event.detail, event.cell_number, source))
    description = _describe_stop(location, event.detail, advice)
    return create_message("both", first=description, second=advice.message) if advice else description


def has_conclusive_error(fault: FaultReport, source: NotebookSource) -> bool:
    """Return True if the exception of `fault` shows its own cause, so that the fault type of a patch adds nothing."""
    advice = _find_fault_advice(fault, source)
    return advice is not None and advice.rule.is_conclusive


def describe_runtime_evidence(fault: FaultReport, source: NotebookSource) -> Iterator[LocalizedMessage]:
    """Yield the exception, missing return and mutated table of `fault`, except what a patch shows to be unrelated."""
    if fault.error:
        yield from _describe_error(fault, source)
    elif fault.error_location:  # It was raised during a probe, whose own report decides what else may be said.
        yield create_message("found.raised", where=source.describe_span(fault.error_location))
        yield source.quote_line(fault.error_location)
    if fault.function_without_return and fault.fault_type in ("", "return"):
        yield create_message("found.empty", function=fault.function_without_return)
    if fault.mutation_location and fault.fault_type in ("", "shared"):
        location = source.describe_span(fault.mutation_location)
        yield create_message("found.changed", where=location, table=fault.mutated_table)
        yield source.quote_line(fault.mutation_location)


def describe_fault_locations(fault: FaultReport, source: NotebookSource) -> Iterator[LocalizedMessage]:
    """Yield the lines that the patch of `fault` changes, except the line of its exception, which is quoted with it."""
    if len(fault.locations) > 1:
        yield create_message("found.either")
    is_cause_of_error = fault.error and len(fault.locations) == 1
    for span in fault.locations:
        if not span.is_on_same_line(fault.error_location):
            yield create_message("found.cause" if is_cause_of_error else "found.at", where=source.describe_span(span))
            yield source.quote_line(span)


def describe_finding(finding: Finding, source: NotebookSource) -> Iterator[LocalizedMessage]:
    """Yield the line of `finding`, and what it was observed to do."""
    yield create_message("found.at", where=source.describe_span(finding.location))
    yield source.quote_line(finding.location)
    params: dict[str, int | str | LocalizedMessage] = {**finding.params}
    if finding.origin:
        params["origin"] = source.describe_origin(finding.origin)
    yield LocalizedMessage(FINDING_PREFIX + finding.finding_type, params)


def describe_secondary_lines(fault: FaultReport, source: NotebookSource) -> Iterator[LocalizedMessage]:
    """Yield the `patch_locations_beside_finding` of `fault`."""
    for span in fault.patch_locations_beside_finding:
        yield create_message("found.also", where=source.describe_span(span))
        yield source.quote_line(span)


def describe_fault_type(fault_type: str) -> LocalizedMessage:
    """Return the advice on what to look for in a fault of `fault_type`."""
    return create_message(FAULT_TYPE_PREFIX + fault_type)


def _describe_error(fault: FaultReport, source: NotebookSource) -> Iterator[LocalizedMessage]:
    """Yield the exception of `fault` at the student's line, and advice unless a patch explains it better."""
    error_span, advice = fault.error_location, _find_fault_advice(fault, source)
    is_conclusive = has_conclusive_error(fault, source)
    if error_span:
        yield _describe_stop(source.describe_span(error_span), fault.error, advice)
        # If the patch is on the same line, its columns are the more precise.
        patch_spans = (span for span in fault.locations if span.is_on_same_line(error_span))
        yield source.quote_line(next(patch_spans, error_span))
        for span in fault.relevant_related_locations:
            yield create_message("found.input", where=source.describe_span(span))
            yield source.quote_line(span)
    elif is_conclusive or fault.error.startswith("NameError"):  # No value of the student's caused these.
        yield _describe_stop(source.describe_location(fault.stopped_cell), fault.error, advice)
    else:
        yield create_message("found.error.given", detail=fault.error.rstrip("."))
        if not fault.has_known_cause:
            yield create_message("found.error.given.next")
        return
    if is_conclusive or not fault.has_known_cause:
        yield advice.message if advice else get_generic_advice(fault.error)


def _find_fault_advice(fault: FaultReport, source: NotebookSource) -> ErrorAdvice | None:
    return find_error_advice(ErrorContext(fault.error, fault.stopped_cell, source)) if fault.error else None


def _describe_stop(location: LocalizedMessage, error_text: str, advice: ErrorAdvice | None) -> LocalizedMessage:
    if advice and advice.rule.hides_error_text:
        return create_message("event.stopped", where=location)
    return create_message("event.error", where=location, detail=error_text.rstrip("."))
