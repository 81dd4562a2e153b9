"""The parts of a lesson that the gradebook and the reports need, as they were when it was first graded."""

import re
from dataclasses import dataclass, field, replace

from autograder.autograde.assignment_detection import LessonIdentifiers
from autograder.course.lesson import Lesson, Question
from autograder.course.markers import remove_markers
from autograder.labkit.i18n import LocalizedText
from autograder.labkit.notebook.free_response import format_code_block
from autograder.labkit.notebook.reader import NotebookCell

# A cell that the build generates: one call of the grader, or the setup cell.
GENERATED_CELL_PATTERN = re.compile(r"\Agrader\.(check|progress|export)\([^\n]*\)\Z|\blabkit\.start\(")


@dataclass(frozen=True)
class QuestionSnapshot:
    """One question of a `LessonSnapshot`. The fields from `free_response_name` on describe its free response."""

    name: str
    title: LocalizedText
    points: float
    answer_names: list[str]
    hint: LocalizedText
    free_response_name: str = ""  # Empty if the question is autograded.
    rubric: str = ""
    model_answer: str = ""
    prompt: str = ""  # Empty after a migration from format 1, which did not store it.
    has_figure: bool = False  # Whether the response includes a figure, which is graded together with the text.
    rubric_translations: LocalizedText = field(default_factory=dict)  # Empty after a migration from format 1 or 2.

    @property
    def names(self) -> tuple[str, ...]:
        """The names by which grade entries refer to the question, since its number may change."""
        return tuple(self.answer_names) or (self.free_response_name,)


@dataclass(frozen=True)
class LessonSnapshot:
    """The stored version of a lesson. Editing the master changes it only with `--update-lesson`."""

    id: str
    fingerprint: str  # A digest of its master and data. Empty after a migration from format 1.
    is_bundled: bool  # True if it came with reglab, and not from the instructor's own course.
    title: LocalizedText
    language: str  # The lesson's first language, which the instructor's pages quote.
    questions: list[QuestionSnapshot]
    mistakes: dict[str, LocalizedText]  # The message of each known mistake, by name.
    options: dict[str, dict[str, LocalizedText]]  # The text of each option, by answer name and option letter.
    starter_cells: list[str]  # The source of each provided code cell, in every language.
    revision: int = 1  # Incremented by each `--update-lesson`.
    topics: str = ""  # Empty after a migration from format 1 or 2, which did not store them.
    is_perturbed: bool = True  # See `Lesson.is_perturbed`.
    variable_names: list[str] | None = None  # See `Lesson`. None after a migration, when all answers were variables.
    original_names: list[list[str]] = field(default_factory=list)  # See `Lesson`.

    @classmethod
    def from_lesson(cls, lesson: Lesson, *, is_bundled: bool) -> "LessonSnapshot":
        """Return revision 1 of the snapshot of `lesson`. `bundled` says that it came with reglab."""
        starter_blocks = [block for block in lesson.blocks if block.role in ("provided", "figure")]
        return cls(
            id=lesson.id,
            fingerprint=lesson.compute_fingerprint(),
            is_bundled=is_bundled,
            title=lesson.title,
            language=lesson.languages[0],
            topics=lesson.topics,
            is_perturbed=lesson.is_perturbed,
            variable_names=lesson.variable_names,
            original_names=lesson.original_names,
            questions=[_create_question_snapshot(question, lesson) for question in lesson.questions],
            mistakes={mistake.name: mistake.message for mistake in lesson.mistakes},
            options={
                answer.name: {letter: option.text for letter, option in answer.options.items()}
                for answer in lesson.answers
                if answer.options
            },
            starter_cells=[
                source.strip() for block in starter_blocks for source in lesson.get_translations(block.source)
            ],
        )

    def is_student_authored(self, cell: NotebookCell) -> bool:
        """Return True if `cell` holds code that the student wrote or changed."""
        source = cell.code.strip()
        return bool(source) and source not in self.starter_cells and not GENERATED_CELL_PATTERN.search(source)

    @property
    def identifiers(self) -> LessonIdentifiers:
        """The values by which `detect_assignment` recognizes a notebook of this lesson."""
        answer_names = [name for question in self.questions for name in question.answer_names]
        variable_names = answer_names if self.variable_names is None else self.variable_names
        return LessonIdentifiers(self.id, self.title, variable_names, self.original_names)


def _create_question_snapshot(question: Question, lesson: Lesson) -> QuestionSnapshot:
    answer_names = [answer.name for answer in question.answers]
    snapshot = QuestionSnapshot(question.name, question.title, question.points, answer_names, question.hint)
    free_response = question.free_response
    if free_response is None:
        return snapshot
    language = lesson.languages[0]
    blocks_by_role = {
        block.role: block for block in lesson.blocks if block.question and block.question.name == question.name
    }
    solution_blocks = [format_code_block(remove_markers(source)) for source in lesson.get_solution_sources(question)]
    return replace(
        snapshot,
        free_response_name=free_response.name,
        rubric=free_response.rubric[language],
        rubric_translations=free_response.rubric,
        model_answer=free_response.model_answer[language] or "\n\n".join(solution_blocks),
        prompt=blocks_by_role["prompt"].text[language],
        has_figure=lesson.has_figure(question),
    )
