"""The record by which a worker tells its supervisor what it is executing.

The worker overwrites the record, at the start of its report file, before each statement. If it then hangs or
crashes, the supervisor passes the last record to the next worker as a skip point.
"""

import struct
from dataclasses import dataclass
from enum import IntEnum

PROGRESS_FORMAT = struct.Struct("iiii")  # Phase, task number, probe number and statement index.
WHOLE_TASK = -1  # The statement index while a cell is being parsed. As a skip point, it skips all of the cell.


class Phase(IntEnum):
    """The kinds of work that a worker does, in the order in which it reports them."""

    STARTUP = 0
    CELL = 1  # Executing a cell.
    ANSWER = 2  # Reading an answer that no `grader.check` has read. A student's object can hang there too.
    PATCH = 3  # Evaluating a patch, or executing the patched notebook.
    REPORT = 4  # Writing the result.


@dataclass(frozen=True, order=True)
class Task:
    """A unit of work to which the cell timeout applies. A later task compares as greater."""

    phase: Phase
    number: int = 0  # Counted from 1 within the phases CELL, ANSWER and PATCH.
    probe_number: int = 0  # While a probe runs: the number of its answer, from 1. Each probe has its own timeout.

    def is_after(self, other: "Task") -> bool:
        """Return True if a worker may begin this task after `other`. A cell continues after the probes that it ran."""
        return self != other and (self.phase, self.number) >= (other.phase, other.number)


@dataclass(frozen=True)
class Progress:
    """The task that a worker is executing, and the index of the top-level statement if the task is a cell."""

    task: Task
    statement_index: int = 0

    def to_bytes(self) -> bytes:
        """Return the record in `PROGRESS_FORMAT`."""
        return PROGRESS_FORMAT.pack(self.task.phase, self.task.number, self.task.probe_number, self.statement_index)

    @classmethod
    def from_bytes(cls, record: bytes) -> "Progress":
        """Parse `record`, which student code could have written. An incomplete or invalid one is `NOT_STARTED`."""
        if len(record) != PROGRESS_FORMAT.size:
            return NOT_STARTED
        phase, number, probe_number, statement_index = PROGRESS_FORMAT.unpack(record)
        if not Phase.STARTUP < phase <= Phase.REPORT or number < 0 or probe_number < 0:
            return NOT_STARTED
        return cls(Task(Phase(phase), number, probe_number), statement_index)


NOT_STARTED = Progress(Task(Phase.STARTUP))
REPORTING = Progress(Task(Phase.REPORT))
