"""Parse the cells of a master into a `Lesson`, and report all of their errors together."""

import re
from collections.abc import Iterable
from pathlib import Path

from autograder.course.authoring_api import run_declarations, to_localized_text
from autograder.course.case_parsing import add_test_case
from autograder.course.cell_tags import RAISES_EXCEPTION_TAG, find_role_tag, get_tags
from autograder.course.error_collector import ErrorCollector
from autograder.course.hidden_state import mark_dependent_probes
from autograder.course.lesson import Block, Lesson, Question, Role, is_translatable
from autograder.course.locations import describe_line
from autograder.course.marker_validation import (
    IMPORT_ADVICE,
    MarkerProblem,
    find_code_problems,
    find_markdown_problems,
    is_foreign_cell,
)
from autograder.course.markers import HIDDEN_TEST_MARKERS, SOLUTION_MARKERS, Marker, has_marker
from autograder.course.master_file import MasterCell, read_cells, serialize_inputs
from autograder.labkit.checks.probes import CaseProbe
from autograder.labkit.i18n import LANGUAGES, LocalizedText

LANGUAGE_MARKER_PATTERN = re.compile(r"^<!-- ([a-z]{2}) -->[ \t]*$", re.MULTILINE)
# By cell type and tag. A "provided" or "figure" cell that has a solution marker becomes a "solution".
ROLES: dict[tuple[str, str], Role] = {
    ("markdown", ""): "prose",
    ("markdown", "question"): "prompt",
    ("markdown", "explanation"): "explanation",
    ("code", ""): "provided",
    ("code", "figure"): "figure",
    ("code", "checks"): "checks",
    ("code", "explanation"): "explanation-code",
}
ROLE_TAGS = {"lesson", "test", *(tag for _, tag in ROLES if tag)}


def read_master(master: Path) -> Lesson:
    """Parse the file `master` and execute its declarations, but not its solution. Raises AuthorError."""
    lesson = Lesson(master.parent.name, master)
    cells = read_cells(master)
    if foreign_cell := next(filter(is_foreign_cell, cells), None):
        raise lesson.create_error(foreign_cell.line_number, IMPORT_ADVICE)
    if master.suffix == ".ipynb":
        lesson.notebook_inputs = serialize_inputs(cells)
    # A raw cell is a note, which no notebook gets. With one of the build's tags it is an error.
    _MasterParser(lesson).parse_cells(
        [cell for cell in cells if cell.cell_type != "raw" or ROLE_TAGS.intersection(get_tags(cell))]
    )
    mark_dependent_probes(lesson)
    return lesson


class _MasterParser:
    """Adds cells to `lesson`. After an error it continues as the author probably meant, to avoid follow-on errors."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._errors = ErrorCollector()
        self._question: Question | None = None  # The one that is open.
        self._test_line_number = 0  # Of the previous cell, if that is a test cell of the open question.

    def parse_cells(self, cells: list[MasterCell]) -> None:
        """Add all `cells` of the master. Raises one AuthorError for all of their errors."""
        lesson = self._lesson
        if not cells or cells[0].cell_type != "code" or self._get_tag(cells[0]) != "lesson":
            message = 'a master begins with a code cell that has tags=["lesson"] and calls lesson(...)'
            raise lesson.create_error(cells[0].line_number - 1 if cells else 1, message)
        lesson_cell, *other_cells = cells
        self._declare_lesson(lesson_cell, other_cells)
        is_declared = not self._errors.errors
        for cell in other_cells:
            with self._errors.catch_errors():
                self._add_cell(cell)
        self._close_tested_question()
        self._require_closed_question()
        if not (lesson.questions or self._errors.errors):
            self._add_error(1, 'the lesson has no question; open one with a Markdown cell that has tags=["question"]')
        if is_declared:
            with self._errors.catch_errors():
                _validate_source_translations(lesson, lesson_cell.line_number)
        self._errors.raise_errors()

    def _declare_lesson(self, lesson_cell: MasterCell, other_cells: list[MasterCell]) -> None:
        lesson = self._lesson
        with self._errors.catch_errors():
            run_declarations(lesson, lesson_cell.source, lesson_cell.line_number, None)
            if not lesson.title:
                raise lesson.create_error(lesson_cell.line_number, "this cell must call lesson(...)")
        if not lesson.title:  # Without its languages, each translated text would be another error.
            marked = {language for cell in other_cells for language in LANGUAGE_MARKER_PATTERN.findall(cell.source)}
            lesson.languages = tuple(sorted(LANGUAGES, key=marked.__contains__))[: len(marked) + 1]

    def _get_tag(self, cell: MasterCell) -> str:
        tag, message = find_role_tag(cell, ROLE_TAGS)
        if message:
            self._add_error(cell.line_number - 1, message)
        return tag

    def _add_cell(self, cell: MasterCell) -> None:
        tag = self._get_tag(cell)
        if tag == "test":
            self._add_test_cell(cell)
            return
        if tag != "checks":
            self._close_tested_question()
        role = ROLES.get((cell.cell_type, tag))
        if role is None:
            cell_types = " or ".join(cell_type for cell_type, role_tag in ROLES if role_tag == tag)
            owner = f"a {cell_types.replace('markdown', 'Markdown')} cell" if cell_types else "the first cell only"
            self._add_error(cell.line_number - 1, f"the tag {tag} is for {owner}, and this cell is {cell.cell_type}")
            if tag == "question":
                self._open_question({}, cell.line_number)
            elif tag == "checks":
                self._question, self._test_line_number = None, 0
            return
        self._validate_markers(cell, role)
        if self._question and role in ("explanation", "explanation-code"):
            location = describe_line(self._lesson.master, self._question.line_number)
            self._add_error(cell.line_number, f'close the question on {location} first, with tags=["checks"]')
        elif cell.cell_type == "markdown":
            self._add_markdown_cell(cell, role)
        else:
            self._add_code_cell(cell, role)

    def _add_test_cell(self, cell: MasterCell) -> None:
        if cell.cell_type != "code":
            message = f"the tag test is for a code cell, and this cell is {cell.cell_type}"
            raise self._lesson.create_error(cell.line_number - 1, message)
        if self._question is None:
            message = "a test cell must be inside a question: before its checks cell, and next to its other test cells"
            raise self._lesson.create_error(cell.line_number, message)
        self._test_line_number = cell.line_number
        self._report_marker_problems(cell, find_code_problems(cell.source, HIDDEN_TEST_MARKERS))
        add_test_case(self._lesson, self._question, cell)

    def _close_tested_question(self) -> None:
        """Close the open question, as an empty `checks` cell would, if the previous cell was one of its tests."""
        if self._test_line_number:
            self._lesson.blocks.append(Block("checks", self._test_line_number, self._question))
            self._question, self._test_line_number = None, 0

    def _add_markdown_cell(self, cell: MasterCell, role: Role) -> None:
        title: LocalizedText = {}
        text: LocalizedText = {}
        with self._errors.catch_errors():
            text = _localize_cell(self._lesson, cell)
            if role == "prompt":
                title, text = _split_heading(self._lesson, text, cell.line_number)
        if role == "prompt":
            self._open_question(title, cell.line_number)
        block = Block(role, cell.line_number, self._question, text=text, attachments=cell.attachments)
        self._lesson.blocks.append(block)

    def _add_code_cell(self, cell: MasterCell, role: Role) -> None:
        lesson, question = self._lesson, self._question
        if role in ("provided", "figure") and has_marker(cell.source, SOLUTION_MARKERS):
            role = "solution"
        if role == "checks" and question is None:
            raise lesson.create_error(cell.line_number, 'this cell must follow a Markdown cell with tags=["question"]')
        may_raise = RAISES_EXCEPTION_TAG in get_tags(cell)
        lesson.blocks.append(Block(role, cell.line_number, question, source=cell.source, may_raise=may_raise))
        if role == "checks" and question:
            has_tests = bool(self._test_line_number)  # A test with an error is not among the answers.
            self._question, self._test_line_number = None, 0
            run_declarations(lesson, cell.source, cell.line_number, question)
            if not (question.answers or question.free_response or has_tests):
                message = "declare at least one answer(...), choice(...) or written(...)"
                raise lesson.create_error(cell.line_number, message)
            if question.mistakes and all(isinstance(answer.probe, CaseProbe) for answer in question.answers):
                message = "a mistake is recognized by the value of an answer(...), and this question has only tests"
                raise lesson.create_error(question.mistakes[0].line_number, message)

    def _open_question(self, title: LocalizedText, line_number: int) -> None:
        self._require_closed_question()
        self._question = Question(len(self._lesson.questions) + 1, title, line_number)
        self._lesson.questions.append(self._question)

    def _require_closed_question(self) -> None:
        if self._question:
            self._add_error(self._question.line_number, 'this question has no closing cell with tags=["checks"]')

    def _validate_markers(self, cell: MasterCell, role: Role) -> None:
        """Report the problems with the markers of `cell`, if students get any of it."""
        if role in ("prose", "prompt"):
            self._report_marker_problems(cell, find_markdown_problems(cell.source))
        elif role in ("provided", "figure"):
            unusable_markers = {Marker.SEED} if self._lesson.seed is None else set()
            self._report_marker_problems(cell, find_code_problems(cell.source, SOLUTION_MARKERS - unusable_markers))

    def _report_marker_problems(self, cell: MasterCell, problems: Iterable[MarkerProblem]) -> None:
        for line_index, message, is_fatal in problems:
            if is_fatal:
                self._add_error(cell.line_number + line_index, message)
                continue
            with self._errors.catch_errors():
                self._lesson.report_problem(cell.line_number + line_index, message)

    def _add_error(self, line_number: int, message: str) -> None:
        self._errors.add_error(self._lesson.create_error(line_number, message))


def split_translations(lesson: Lesson, source: str) -> LocalizedText:
    """Split Markdown at its `<!-- ko -->` markers. The text before them is in the first language of `lesson`."""
    first_text, *parts = LANGUAGE_MARKER_PATTERN.split(source)
    return {lesson.languages[0]: first_text, **dict(zip(parts[::2], parts[1::2], strict=True))}


def _localize_cell(lesson: Lesson, cell: MasterCell) -> LocalizedText:
    try:
        return to_localized_text(lesson, split_translations(lesson, cell.source))
    except ValueError as error:
        raise lesson.create_error(cell.line_number, str(error)) from None


def _split_heading(lesson: Lesson, prompt: LocalizedText, line_number: int) -> tuple[LocalizedText, LocalizedText]:
    """Return the title in the first line of `prompt`, and the rest of its text."""
    titles, bodies = {}, {}
    for language, text in prompt.items():
        if not text.startswith("#"):
            raise lesson.create_error(line_number, "a question begins with a heading, in each language")
        heading, _, body = text.partition("\n")
        titles[language] = heading.lstrip("# ")
        bodies[language] = body.strip()
    return titles, bodies


def _validate_source_translations(lesson: Lesson, line_number: int) -> None:
    """Check that each entry of `in_code`, declared at `line_number`, is used and keeps the code's line numbers."""
    source = "\n".join(block.source for block in lesson.blocks if block.role != "checks") + "\n"
    for language, translations in lesson.source_translations.items():
        for text, translation in translations.items():
            if not is_translatable(text, source):
                message = f"in_code has {text!r}, which is not a whole comment or string in the code"
                raise lesson.create_error(line_number, message)
            if '"' in translation or translation.count("\n") != text.count("\n"):
                message = f'the {language!r} version of {text!r} needs as many lines, and no "'
                raise lesson.create_error(line_number, message)
