"""The evidence that the checker receives besides values: execution events, and the diagnosis.

Both are reported by the student's process, so they are validated before they are used.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated

from ..i18n import FAULT_TYPE_PREFIX, FINDING_PREFIX, get_placeholder_names, load_catalog
from ..validation import Truncate, validate_json
from .enums import EventType
from .values import NormalizedValue

MAX_LOCATION_COUNT = 6
MAX_SECONDARY_LOCATION_COUNT = 2
AMBIGUOUS_FAULT_TYPE = "ambiguous"  # A patch makes the answer correct, but does not show the type of the fault.
MISSING_OPERATION_FAULT_TYPES = ("power", "factor", "sign", "complement", "missing-step")
MAX_MATCHING_VARIABLE_COUNT = 4
MAX_REPORT_TEXT_LENGTH = 300


@dataclass(frozen=True)
class ExecutionEvent:
    """Something abnormal that happened while a cell was executed."""

    cell_number: int  # Starts at 1, and counts cells of every type.
    event_type: EventType
    detail: str = ""  # The exception, the import statement or the path.
    line_number: int = 0  # 0 if it is unknown.


@dataclass(frozen=True)
class SourceSpan:
    """A line of the notebook, and the columns from `start` to `end` to highlight in it. Both numbers start at 1."""

    cell_number: int
    line_number: int
    start: int = 0
    end: int = 0

    def is_on_same_line(self, other: "SourceSpan | None") -> bool:
        """Return True if `other` is in the same cell and line."""
        return other is not None and (self.cell_number, self.line_number) == (other.cell_number, other.line_number)

    def is_within(self, cells: Sequence[str]) -> bool:
        """Return True if the line exists in `cells`."""
        return (
            0 < self.cell_number <= len(cells) and 0 < self.line_number <= cells[self.cell_number - 1].count("\n") + 1
        )


ReportText = Annotated[str, Truncate(MAX_REPORT_TEXT_LENGTH)]
ReportSpans = Annotated[tuple[SourceSpan, ...], Truncate(MAX_LOCATION_COUNT)]


@dataclass(frozen=True)
class Finding:
    """What the line at `location` was observed to do, which explains a wrong answer."""

    finding_type: ReportText  # Its message is `finding.<finding_type>` in the i18n catalogs.
    location: SourceSpan
    params: dict[ReportText, ReportText] = field(default_factory=dict)  # The values of that message's placeholders.
    # A second line that takes part, such as the one that assigned a variable. A message names it as `{origin}`.
    origin: SourceSpan | None = None
    is_proved: bool = False  # Undoing what was observed makes the answer correct, or more of its entries.

    def is_valid(self, cells: Sequence[str]) -> bool:
        """Return True if the lines exist in `cells`, and a message of this type has exactly these placeholders."""
        names = {*self.params, "origin"} if self.origin else set(self.params)
        has_lines = all(span.is_within(cells) for span in (self.location, self.origin) if span)
        return has_lines and names == get_placeholder_names(FINDING_PREFIX + self.finding_type)


@dataclass(frozen=True)
class FaultReport:
    """What the diagnosis found about one wrong answer."""

    fault_type: ReportText = ""  # The type of a patch that makes the answer correct, or "" if none was found.
    locations: ReportSpans = ()  # Where that patch applies. Without a patch, the student's suspicious lines.
    finding: Finding | None = None  # The cause, if the trace shows one.
    error: ReportText = ""  # The exception that was raised while the answer was computed.
    error_location: SourceSpan | None = None  # The innermost student-authored line of its traceback.
    related_locations: ReportSpans = ()  # The lines that computed that line's inputs, or called its function.
    stopped_cell: int = 0  # The number of the cell that did not run to its end, or 0.
    function_without_return: ReportText = ""  # A student's function that returned None.
    mutated_table: ReportText = ""  # A table of the starter code that the student changed, at `mutation_location`.
    mutation_location: SourceSpan | None = None
    depends_on: ReportText = ""  # An earlier wrong answer with no patch, which shares suspicious statements.
    # Without a patch: the student's variables that go into `locations`, and whose values the solution has too.
    matching_variables: Annotated[tuple[ReportText, ...], Truncate(MAX_MATCHING_VARIABLE_COUNT)] = ()
    # The next two are indexes into `QuestionSpec.step_descriptions`.
    missing_step: int | None = None  # The first step whose value the student's code lacks.
    goal_step: int | None = None  # The last step that it leads to, or the answer's last step if none is missing.
    is_isolated: bool = False  # For a probe without a patch: the code before `locations` is ruled out.

    @property
    def has_known_cause(self) -> bool:
        """Whether a patch or a missing return explains the answer."""
        return bool(self.fault_type or self.function_without_return)

    @property
    def patch_locations_beside_finding(self) -> tuple[SourceSpan, ...]:
        """The lines of the patch that may hold the fault which `finding` observed in another line.

        These precede that line. A later one only compensates, unless it lacks an operation that fits in either line.
        """
        if not self.finding or self.fault_type in ("", AMBIGUOUS_FAULT_TYPE):
            return ()
        location, origin = self.finding.location, self.finding.origin
        highlighted_spans = (span for span in self.locations if span.end > span.start)  # The patch changes only these.
        spans = [
            span for span in highlighted_spans if not (span.is_on_same_line(location) or span.is_on_same_line(origin))
        ]
        if self.fault_type not in MISSING_OPERATION_FAULT_TYPES:
            finding_line = (location.cell_number, location.line_number)
            spans = [span for span in spans if (span.cell_number, span.line_number) < finding_line]
        return tuple(spans[-MAX_SECONDARY_LOCATION_COUNT:])

    @property
    def relevant_related_locations(self) -> tuple[SourceSpan, ...]:
        """`related_locations`, or none if the cause is known.

        A patch that only makes the failing line accept another shape does not rule out those lines.
        """
        only_adapts_shape = (
            self.fault_type == "shape"
            and bool(self.locations)
            and all(span.is_on_same_line(self.error_location) for span in self.locations)
        )
        return self.related_locations if only_adapts_shape or not self.has_known_cause else ()

    @classmethod
    def from_json(cls, data: object, cells: Sequence[str], answer_names: Collection[str]) -> "FaultReport":
        """Parse the untrusted `data`, and apply `remove_invalid_references`. Raises ValidationError."""
        return validate_json(cls, data).remove_invalid_references(cells, answer_names)

    def remove_invalid_references(self, cells: Sequence[str], answer_names: Collection[str]) -> "FaultReport":
        """Return a copy without lines outside `cells`, answers outside `answer_names`, and unknown fault types."""

        def filter_spans(spans: Iterable[SourceSpan]) -> tuple[SourceSpan, ...]:
            return tuple(span for span in spans if span.is_within(cells))

        def filter_span(span: SourceSpan | None) -> SourceSpan | None:
            return span if span and span.is_within(cells) else None

        def filter_fault_type(fault_type: str) -> str:
            return fault_type if FAULT_TYPE_PREFIX + fault_type in load_catalog("en") else ""

        def is_in_source(variable: str) -> bool:
            return variable.isprintable() and "`" not in variable and any(variable in cell for cell in cells)

        locations = filter_spans(self.locations)
        return replace(
            self,
            fault_type=filter_fault_type(self.fault_type) if locations else "",
            locations=locations,
            finding=self.finding if self.finding and self.finding.is_valid(cells) else None,
            error_location=filter_span(self.error_location),
            related_locations=filter_spans(self.related_locations),
            stopped_cell=min(max(self.stopped_cell, 0), len(cells)),
            mutation_location=filter_span(self.mutation_location),
            depends_on=self.depends_on if self.depends_on in answer_names else "",
            matching_variables=tuple(filter(is_in_source, self.matching_variables)),
        )


@dataclass(frozen=True)
class Diagnosis:
    """What the diagnosis found about a whole notebook. Each dictionary is keyed by answer name."""

    faults: dict[str, FaultReport] = field(default_factory=dict)  # For each answer that has a fault of its own.
    # The value of every answer after all faults are patched, or replaced by the expected value.
    patched_values: dict[str, NormalizedValue] = field(default_factory=dict)
    causes: dict[str, str] = field(default_factory=dict)  # For an answer that then improves: the faulty answer.
    float32_answers: frozenset[str] = frozenset()  # Answers that lack only the digits that float32 cannot hold.
    error: str = ""  # Why the patch search did not finish. Carried-forward points may then be missing.
