"""The one place that reads the saved output of `grader.check`.

A passed answer is displayed as "✓ `name`". Every labkit that has been handed out writes this text into notebooks, so
it is a file format: `client.display` must keep writing it, and it cannot be reworded.
"""

from collections.abc import Iterable, Sequence

from .reader import NotebookCell

PASSED_SYMBOL = "✓"


def format_answer_label(name: str) -> str:
    """Return the label that follows the status symbol in the row of the answer `name`."""
    return f"`{name}`"


def get_check_output(cell: NotebookCell) -> str:
    """Return the saved output of `cell` if it calls `grader.check`, and otherwise ""."""
    return cell.output if "grader.check" in cell.code else ""


def find_names_shown_as_passed(cells: Sequence[NotebookCell], names: Iterable[str]) -> tuple[str, ...]:
    """Return those of `names` that the saved output of a check in `cells` shows as passed."""
    output = "\n".join(map(get_check_output, cells))
    return tuple(name for name in names if f"{PASSED_SYMBOL} {format_answer_label(name)}" in output)
