"""Report the cells that failed when the build executed a lesson, without the failures that only follow from those."""

import ast
import re
from collections.abc import Mapping, Sequence

from autograder.course.error_collector import ErrorCollector
from autograder.course.lesson import Answer, Block, Lesson
from autograder.course.markers import parse_code
from autograder.labkit.checks.enums import FATAL_EVENT_TYPES, EventType
from autograder.labkit.checks.models import ExecutionEvent
from autograder.labkit.checks.probes import CaseProbe
from autograder.labkit.checks.values import NormalizedValue
from autograder.labkit.execution.limits import DEFAULT_CELL_TIMEOUT, get_notebook_timeout

ASSIGNMENT_PATTERN = re.compile(r"(?:def |class )?(\w+) *(?:=|\(.*:)")  # For a line with a syntax error.
SYNTAX_ERROR_TYPES = ("SyntaxError", "IndentationError")
# In the solution, these would cost correct submissions points too, so `strict=False` does not tolerate them.
BLOCKING_EVENT_TYPES = (EventType.LIBRARY, *FATAL_EVENT_TYPES)


def report_events(
    lesson: Lesson,
    events: Sequence[ExecutionEvent],
    blocks: Sequence[Block | None],
    description: str,
    *,
    is_blank: bool = False,
    values: Mapping[str, NormalizedValue] | None = None,
) -> None:
    """Raise one AuthorError about `description` for `events`, or record warnings if `lesson` is not strict.

    `blocks` has the block of each executed cell, or None for a cell that the build added. If `is_blank`, the
    cells are as students get them, so their lines are not those of the master. Pass `values` if they become expected
    values: a failure that one of them depends on is then an error in any lesson.
    """
    errors = ErrorCollector()
    failed_indexes = {
        event.cell_number - 1
        for event in events
        if event.cell_number and not _is_expected(event, blocks[event.cell_number - 1])
    }
    follow_on_indexes, _ = trace_failures(blocks, failed_indexes)
    for event in events:
        block = blocks[event.cell_number - 1] if event.cell_number else None
        if event.cell_number - 1 in follow_on_indexes or _is_expected(event, block):
            continue
        if is_blank and _is_caused_by_placeholder(event, lesson):
            continue
        line_offset = 0 if is_blank else max(event.line_number - 1, 0)
        line_number = block.line_number + line_offset if block else 1
        message = f"{description} does not run cleanly ({event.event_type}) {event.detail}".strip()
        message += _describe_remedy(lesson, event) or (_advise_on_blank(event) if is_blank else "")
        affected_name = _find_affected_answer(blocks, event, values) if values and not lesson.strict else ""
        if affected_name:
            message += f". The expected value of {affected_name} depends on this cell"
        # In a `checks` cell, a conclusion or a scale cannot be evaluated.
        is_blocking = event.event_type in BLOCKING_EVENT_TYPES or (block is not None and block.role == "checks")
        if affected_name or (is_blocking and not is_blank):
            errors.add_error(lesson.create_error(line_number, message))
        elif not _has_warning(lesson, line_number, event):
            with errors.catch_errors():
                lesson.report_problem(line_number, message)
    errors.raise_errors()


def _has_warning(lesson: Lesson, line_number: int, event: ExecutionEvent) -> bool:
    """Return True if another of the build's executions has already warned of `event` at `line_number`."""
    warnings = lesson.warnings.copy()  # Another thread may add to them.
    return any(warning.line_number == line_number and event.detail in warning.message for warning in warnings)


def _find_affected_answer(
    blocks: Sequence[Block | None], event: ExecutionEvent, values: Mapping[str, NormalizedValue]
) -> str:
    """Return the first answer whose unconfirmed value in `values` depends on the cell that `event` ended, or ""."""
    if event.event_type != EventType.ERROR or not event.cell_number:
        return ""
    for index, block in enumerate(blocks):
        if index < event.cell_number or block is None or block.role != "checks" or block.question is None:
            continue
        _, tainted_names = trace_failures(blocks[:index], {event.cell_number - 1})
        for answer in block.question.answers:
            if answer.name in values and tainted_names & _find_unconfirmed_names(answer, values[answer.name]):
                return answer.name
    return ""


def _find_unconfirmed_names(answer: Answer, value: NormalizedValue) -> set[str]:
    """Return the variables behind `value`, unless `answer` is a test that only asserts, or has a saved output."""
    if not isinstance(answer.probe, CaseProbe):
        return set(answer.probe.subjects if answer.probe else [answer.name])
    is_recorded = value.report is not None and value.report.output and answer.saved_output is None
    return set(re.findall(r"\w+", answer.probe.source)) if is_recorded else set()


def _describe_remedy(lesson: Lesson, event: ExecutionEvent) -> str:
    """Return a sentence on the argument of `lesson(...)` that prevents `event`, or "" if there is none."""
    if event.event_type == EventType.LIBRARY:
        module_name = event.detail.split()[1].partition(".")[0]
        return (
            f". The module {module_name!r} is not installed: add its package to `requirements=[...]` in `lesson(...)`, "
            "or its file to `data=[...]`"
        )
    return describe_timeout(lesson) if event.event_type == EventType.TIMEOUT else ""


def describe_timeout(lesson: Lesson) -> str:
    """Return a sentence, with a leading period, that gives the timeouts of `lesson` and says how to raise them."""
    cell_timeout = max(lesson.cell_timeout, DEFAULT_CELL_TIMEOUT)
    return (
        f". A cell may take {cell_timeout:g} seconds, and the notebook {get_notebook_timeout(cell_timeout):g}: "
        "to allow more, set `timeout=SECONDS` in `lesson(...)`"
    )


def report_blank_events(lesson: Lesson, events: Sequence[ExecutionEvent], blocks: Sequence[Block | None]) -> None:
    """Do what `report_events` does, for the `events` of the student's notebook as it is handed out."""
    report_events(lesson, events, blocks, "the blank notebook", is_blank=True)


def _advise_on_blank(event: ExecutionEvent) -> str:
    if event.detail.startswith(SYNTAX_ERROR_TYPES):
        return "; put a whole loop, branch or statement between `# BEGIN SOLUTION` and `# END SOLUTION`"
    return "; guard the use of an answer with `if grader.filled(...):`"


def _is_caused_by_placeholder(event: ExecutionEvent, lesson: Lesson) -> bool:
    """Return True if the blank notebook of `lesson` is meant to have `event`.

    That is the exception that its stub raises. If it is not strict, any code may fail on `...`, as in Otter.
    """
    if not lesson.strict and event.event_type == EventType.ERROR:
        return not event.detail.startswith(SYNTAX_ERROR_TYPES)
    return event.detail.partition(":")[0] in re.findall(r"\braise (\w+)", lesson.stub)


def _is_expected(event: ExecutionEvent, block: Block | None) -> bool:
    return block is not None and block.may_raise and event.event_type in (EventType.ERROR, EventType.LIBRARY)


def trace_failures(blocks: Sequence[Block | None], failed_indexes: set[int]) -> tuple[set[int], set[str]]:
    """Return the indexes of the `blocks` that depend on those at `failed_indexes`, and the names that all these set."""
    follow_on_indexes = set()
    tainted_names: set[str] = set()
    for index, block in enumerate(blocks if failed_indexes else ()):
        if block is None:
            continue
        used_names, assigned_names = _find_names(block)
        if used_names & tainted_names:
            follow_on_indexes.add(index)
        if index in failed_indexes or index in follow_on_indexes:
            tainted_names |= assigned_names
    return follow_on_indexes, tainted_names


def _find_names(block: Block) -> tuple[set[str], set[str]]:
    """Return the names that `block` uses, and those that it assigns."""
    sources = block.source.split("\n") if not parse_code(block.source).body else [block.source]
    if block.role == "checks" and block.question:
        sources = [conclusion.expression for conclusion in block.question.conclusions]
        sources += [answer.scale for answer in block.question.answers if answer.scale]
    used_names, assigned_names = set(), set()
    for source in sources:
        for node in ast.walk(parse_code(source)):
            match node:
                case ast.Name(id=name, ctx=ast.Load()):
                    used_names.add(name)
                case ast.Name(id=name) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                    assigned_names.add(name)
                case ast.alias():
                    assigned_names.add(node.asname or node.name.partition(".")[0])
                case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
                    assigned_names.add(name)
        if unparsed_target := ASSIGNMENT_PATTERN.match(source):
            assigned_names.add(unparsed_target[1])
    return used_names, assigned_names
