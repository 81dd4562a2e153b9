"""Mutations of a traced statement, and the patches that are made of them."""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import IntEnum

from ..tracing import TracedStatement

DELETED_STATEMENT = "pass"  # The text of a mutation that deletes a statement.


class Rank(IntEnum):
    """How likely a mutation is to undo the student's actual fault. Lower ranks are evaluated first.

    Replacements precede insertions, because inserted code can also compensate for a fault in another line.
    """

    LIKELY = 0  # A common fault.
    POSSIBLE = 1  # A less common fault.
    UNLIKELY = 2  # Inserts an operation, or substitutes a value that does not resemble the original.
    LAST_RESORT = 3  # Inserts both an operation and an operand. Never grouped with other mutations.


@dataclass(frozen=True)
class Mutation:
    """The replacement of `statement.source[start:end]` by `text`. The offsets count from the start of the cell."""

    fault_type: str  # The fault that this undoes. Its message is `fault.<fault_type>` in the i18n catalogs.
    rank: Rank
    statement: TracedStatement
    start: int
    end: int
    text: str
    # Mutations with equal `fault_type` and `group_key` undo a repeated fault, so they are also evaluated together.
    # None disables that.
    group_key: Hashable = None

    @property
    def original_text(self) -> str:
        """The source that `text` replaces."""
        return self.statement.source[self.start : self.end]


@dataclass(frozen=True)
class Patch:
    """Mutations that do not overlap, and are applied together.

    A mutation's text is padded to as many lines as it replaces, so that later lines keep their numbers.
    """

    mutations: tuple[Mutation, ...]

    @property
    def fault_type(self) -> str:
        """The fault type of the first mutation."""
        return self.mutations[0].fault_type

    @property
    def rank(self) -> Rank:
        """The rank of the least likely mutation."""
        return max(mutation.rank for mutation in self.mutations)

    @property
    def statements(self) -> list[TracedStatement]:
        """The mutated statements, without duplicates."""
        return list(dict.fromkeys(mutation.statement for mutation in self.mutations))

    def get_patched_statements(self) -> dict[TracedStatement, str]:
        """Return the new source of each mutated statement."""
        return {
            statement: self._apply_to_range(statement.cell_number, *statement.extent) for statement in self.statements
        }

    def apply_to_cells(self, cells: list[str]) -> list[str]:
        """Return a copy of the traced notebook's `cells` with the mutations applied."""
        patched_cells = list(cells)
        sources = {statement.cell_number: statement.source for statement in self.statements}
        for cell_number, source in sources.items():
            patched_cells[cell_number - 1] = self._apply_to_range(cell_number, 0, len(source))
        return patched_cells

    def _apply_to_range(self, cell_number: int, start: int, end: int) -> str:
        """Return the patched source of the range from `start` to `end` of a cell. The range must have a mutation."""
        mutations = [
            mutation
            for mutation in self.mutations
            if mutation.statement.cell_number == cell_number and start <= mutation.start <= end
        ]
        mutations.sort(key=lambda mutation: -mutation.start)  # From the end, so that the other offsets stay valid.
        source = mutations[0].statement.source
        for mutation in mutations:
            text = _pad_to_original_line_count(mutation)
            source = source[: mutation.start] + text + source[mutation.end :]
            end += len(text) - (mutation.end - mutation.start)
        return source[start:end]


def _pad_to_original_line_count(mutation: Mutation) -> str:
    """Return code that is equivalent to `mutation.text`, and has no fewer lines than the source that it replaces."""
    missing_line_count = mutation.original_text.count("\n") - mutation.text.count("\n")
    if mutation.text == DELETED_STATEMENT:
        return "(" + "\n" * missing_line_count + ")"  # Unlike `pass`, an empty tuple can span lines.
    if missing_line_count > 0:
        return mutation.text + " \\\n" * missing_line_count + " "
    return mutation.text
