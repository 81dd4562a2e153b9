"""Which question each cell of a notebook belongs to, as read from the markers that the build writes.

The patterns here match text in notebooks that are already handed out, so they must keep matching it.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

from ..i18n import LANGUAGES, translate_message
from .reader import NotebookCell

T = TypeVar("T")

HEADING_PATTERN = re.compile(r"^### \w{1,20} (\d{1,3})\. ", re.MULTILINE)
TABLE_ROW_PATTERN = re.compile(r"^\| `(\w++)` \|", re.MULTILINE)
FREE_RESPONSE_MARKER_PATTERN = re.compile(r"<!-- written: (\w++) -->")
CASE_MARKER_PATTERN = re.compile(r"<!-- tests: ([\w ]++)-->")
CHECK_CALL_PATTERN = re.compile(r"""grader\.check\( *+["']q(\d{1,3})["'] *+\)""")

# Otter puts these around a free-response question.
BEGIN_MARKER = "<!-- BEGIN QUESTION -->"
END_MARKER = "<!-- END QUESTION -->"


class Prompt(NamedTuple):
    """What the text cell that opens a question says about it."""

    number: int  # As printed in the notebook. A later revision of the lesson may number it differently.
    answer_names: list[str]  # The variables in its table and its test cases, or the name of its free response.


class NotebookStructure:
    """The division of `cells` into questions.

    Every list that it returns has one entry for each cell, and cell indexes start at 0.

    >>> prompt = NotebookCell("markdown", "### Question 2. Why?\\n<!-- written: reason -->")
    >>> structure = NotebookStructure([NotebookCell("code", "x = 1"), prompt, NotebookCell("markdown", "Because.")])
    >>> structure.question_numbers, structure.match_questions_by_name({"reason": "q3"})
    ([0, 2, 2], ['', 'q3', 'q3'])
    """

    def __init__(self, cells: Sequence[NotebookCell]) -> None:
        self.cells = cells

    @cached_property
    def prompts(self) -> list[Prompt | None]:
        """The prompt that each cell contains, or None if the cell opens no question."""
        return [parse_prompt(cell) for cell in self.cells]

    @cached_property
    def enclosing_prompts(self) -> list[Prompt | None]:
        """The nearest prompt at or above each cell, or None above the first."""
        return _fill_forward(self.prompts)

    @cached_property
    def question_numbers(self) -> list[int]:
        """The printed number of each cell's question, or 0 for a cell outside every question.

        If all prompts were deleted, a cell belongs to the question of the next `grader.check` call.
        """
        if any(self.prompts):
            return _fill_forward(prompt.number if prompt else 0 for prompt in self.prompts)
        return fill_from_next_question([find_checked_question_number(cell.code) for cell in self.cells])

    def match_questions_by_name(self, questions_by_answer_name: Mapping[str, str]) -> list[str]:
        """Return each cell's question, such as "q1", by the answer names in its prompt. It is "" if none is known."""

        def find_question(prompt: Prompt | None) -> str:
            names = prompt.answer_names if prompt else ()
            return next((questions_by_answer_name[name] for name in names if name in questions_by_answer_name), "")

        return [find_question(prompt) for prompt in self.enclosing_prompts]

    def match_questions_by_title(self, questions_by_title: Mapping[str, str]) -> list[str]:
        """Return each cell's question by the last heading with one of the titles. It is "" above the first.

        Unlike `match_questions_by_name`, this finds a prompt whose table or marker the student deleted.
        """

        def find_question(cell: NotebookCell) -> str:
            text = cell.source.strip() if cell.cell_type != "code" else ""
            return next((question for title, question in questions_by_title.items() if f". {title}" in text), "")

        return _fill_forward(map(find_question, self.cells))

    def find_last_cell_indexes(
        self, questions_by_answer_name: Mapping[str, str], free_response_questions: Collection[str]
    ) -> dict[str, int]:
        """Return the index of each question's last cell: its last check, or the end of its free response."""
        questions = self.match_questions_by_name(questions_by_answer_name)
        last_indexes = {}
        # One cell may close a question and open the next, so each cell is paired with the preceding cell's question.
        for index, (cell, question) in enumerate(zip(self.cells, ["", *questions], strict=False)):
            if question in free_response_questions:
                if END_MARKER in cell.source:
                    starts_with_marker = cell.source.lstrip().startswith(END_MARKER)
                    last_indexes[question] = index - 1 if starts_with_marker else index
            elif question and CHECK_CALL_PATTERN.search(cell.code):
                last_indexes[question] = index
        return last_indexes

    def find_free_response_prompts(self, name: str, titles: Collection[str]) -> set[int]:
        """Return the indexes of the cells with the marker of the free response `name`, else with one of `titles`."""
        marker = format_free_response_marker(name)
        marker_indexes = {index for index, cell in enumerate(self.cells) if marker in cell.source}
        return marker_indexes or {
            index
            for index, cell in enumerate(self.cells)
            if not cell.code and any(title in cell.source for title in titles)
        }

    def declares_question_count(self, question_count: int) -> bool:
        """Return True if the notebook's marker says that it was handed out with `question_count` questions."""
        marker = format_question_count_marker(question_count)
        return any(marker in cell.source for cell in self.cells)


def format_free_response_marker(name: str) -> str:
    """Return the HTML comment that identifies the prompt of the free response `name`."""
    return f"<!-- written: {name} -->"


def format_case_marker(names: Iterable[str]) -> str:
    """Return the HTML comment that identifies the prompt of the test cases `names`."""
    return f"<!-- tests: {' '.join(names)} -->"


def format_question_count_marker(question_count: int) -> str:
    """Return the HTML comment that distinguishes a shorter revision of a lesson from a truncated notebook."""
    return f"<!-- questions: {question_count} -->"


def parse_prompt(cell: NotebookCell) -> Prompt | None:
    """Return the prompt in `cell`, or None unless it has both a question heading and an answer name."""
    if cell.cell_type == "code" or not (heading := HEADING_PATTERN.search(cell.source)):
        return None
    tables = (cell.source.partition(translate_message(language, "notebook.table-head"))[2] for language in LANGUAGES)
    names = FREE_RESPONSE_MARKER_PATTERN.findall(cell.source) or TABLE_ROW_PATTERN.findall("".join(tables))
    names += " ".join(CASE_MARKER_PATTERN.findall(cell.source)).split()
    return Prompt(int(heading[1]), names) if names else None


def find_checked_question_number(source: str) -> int:
    """Return the question number in the first `grader.check` call of `source`, or 0 if it has none."""
    call = CHECK_CALL_PATTERN.search(source)
    return int(call[1]) if call else 0


def fill_from_next_question(question_numbers: Sequence[int]) -> list[int]:
    """Replace each 0 in `question_numbers` by the next nonzero number, for cells that have no prompt above them.

    >>> fill_from_next_question([0, 1, 0, 0, 2, 0])
    [1, 1, 2, 2, 2, 0]
    """
    return _fill_forward(reversed(question_numbers))[::-1]


def _fill_forward(items: Iterable[T]) -> list[T]:
    """Replace each falsy item by the last truthy item before it."""
    filled_items: list[T] = []
    for item in items:
        filled_items.append(item if item or not filled_items else filled_items[-1])
    return filled_items
