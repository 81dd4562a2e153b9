"""Insert code between top-level statements, joined with `;` so that every line keeps its number."""

from ..tracing import Trace, TracedStatement
from .models import Mutation, Rank


def insert_after(trace: Trace, statement: TracedStatement, source: str) -> Mutation | None:
    """Return the mutation that runs `source` directly after `statement`, or None if no line can take it."""
    if is_simple_statement(statement):
        _, end = statement.extent
        return create_mutation(statement, end, end, f"; {source}")
    next_statements = trace.statements[statement.index + 1 : statement.index + 2]
    if next_statements and is_simple_statement(next_statements[0]):
        return insert_before(trace, next_statements[0], source)
    return None


def insert_before(trace: Trace, statement: TracedStatement, source: str) -> Mutation | None:
    """Return the mutation that runs `source` directly before `statement`, or None if no line can take it."""
    if is_simple_statement(statement):
        start, _ = statement.extent
        return create_mutation(statement, start, start, f"{source}; ")
    if statement.index > 0 and is_simple_statement(previous_statement := trace.statements[statement.index - 1]):
        return insert_after(trace, previous_statement, source)
    return None


def is_simple_statement(statement: TracedStatement) -> bool:
    """Return True if `;` can join another statement to this one's line."""
    return statement.node is not None and not statement.is_synthetic and not hasattr(statement.node, "body")


def create_mutation(statement: TracedStatement, start: int, end: int, text: str) -> Mutation:
    """Return a mutation that is never searched or reported, so its fault type and rank are arbitrary."""
    return Mutation("", Rank.LIKELY, statement, start, end, text)
