"""The structure of a master: which question or passage each cell belongs to, and the conditions on it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.course.cell_tags import get_tags
from autograder.course.conditions import CONDITION_TAG_PREFIX, WHOLE_LESSON
from autograder.course.lesson import Lesson, Question
from autograder.course.master_file import MasterCell, read_cells

SECTION_HEADING_PATTERN = re.compile(r"^#{1,2} ", re.MULTILINE)
EXPLANATION_ROLES = ("explanation", "explanation-code")
DEFAULT_MINUTES_PER_POINT = 3


@dataclass(eq=False)
class SourceCell:
    """A cell of a master, with the role of its `Block`, or "test"."""

    master_cell: MasterCell
    role: str
    question: Question | None  # The question that it is in, or that it explains.
    condition_numbers: set[int] | None = None  # The questions that its `for:` tags name, or None without such tags.

    @property
    def source(self) -> str:
        """The text of the cell, as the master has it."""
        return self.master_cell.source

    @property
    def is_markdown(self) -> bool:
        """Whether it is a Markdown cell."""
        return self.master_cell.cell_type == "markdown"

    @property
    def is_explanation(self) -> bool:
        """Whether only the solution notebook has it."""
        return self.role in EXPLANATION_ROLES


@dataclass(eq=False)
class Passage:
    """Consecutive `cells` outside the questions: at most one Markdown cell, and the code cells after it."""

    previous_number: int  # Of the question before it, or 0 in the introduction.
    cells: list[SourceCell] = field(default_factory=list)
    section_numbers: set[int] = field(default_factory=set)  # The later questions of its section.


@dataclass(eq=False)
class Outline:
    """The `cells` of `lesson` after its `lesson` cell, and its `passages`."""

    lesson: Lesson
    cells: list[SourceCell] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)

    def get_question(self, number: int) -> Question:
        """Return the question `number`, which starts at 1."""
        return self.lesson.questions[number - 1]

    def find_question_numbers(self, answer_names: Iterable[str], line_number: int) -> set[int]:
        """Return the questions that have `answer_names`. Raises AuthorError about `line_number` for an unknown name."""
        numbers = {name: question.number for question in self.lesson.questions for name in question.answer_names}
        if unknown_names := set(answer_names) - {*numbers, WHOLE_LESSON}:
            raise self.lesson.create_error(line_number, f"{min(unknown_names)!r} is not an answer of this lesson")
        return {numbers[name] for name in answer_names if name in numbers}


def estimate_minutes(question: Question) -> float:
    """Return the minutes that the author declared for `question`, or else an estimate from its points."""
    return question.minutes or DEFAULT_MINUTES_PER_POINT * max(question.points, 1)


def read_outline(lesson: Lesson) -> Outline:
    """Return the outline of `lesson`. Raises AuthorError if a `for:` tag names no answer."""
    outline = Outline(lesson)
    blocks_by_line_number = {block.line_number: block for block in lesson.blocks}
    last_question: Question | None = None
    for master_cell in [cell for cell in read_cells(lesson.master) if cell.cell_type != "raw"][1:]:
        tags = get_tags(master_cell)
        if "test" in tags:
            cell = SourceCell(master_cell, "test", last_question)
        else:
            block = blocks_by_line_number[master_cell.line_number]
            last_question = block.question or last_question
            cell = SourceCell(master_cell, block.role, block.question)
        if cell.is_explanation:
            cell.question = last_question
        if names := [tag.removeprefix(CONDITION_TAG_PREFIX) for tag in tags if tag.startswith(CONDITION_TAG_PREFIX)]:
            cell.condition_numbers = outline.find_question_numbers(",".join(names).split(","), master_cell.line_number)
        outline.cells.append(cell)
    outline.passages = _group_passages(outline.cells)
    return outline


def _group_passages(cells: list[SourceCell]) -> list[Passage]:
    passages: list[Passage] = []
    section_passages: list[Passage] = []
    previous_number = 0
    for cell in cells:
        if cell.is_explanation:
            continue
        if cell.question:
            previous_number = cell.question.number
            for passage in section_passages:
                passage.section_numbers.add(previous_number)
            continue
        if cell.is_markdown and SECTION_HEADING_PATTERN.search(cell.source):
            # A heading that directly follows other prose does not end that prose's section.
            section_passages = [passage for passage in section_passages if not passage.section_numbers]
        is_new_passage = cell.is_markdown or cell.condition_numbers is not None
        if is_new_passage or not passages or passages[-1].previous_number != previous_number:
            passages.append(Passage(previous_number))
            section_passages.append(passages[-1])
        passages[-1].cells.append(cell)
    return passages
