"""The model of a parsed master. Every `line_number` here is a line of the master; see `course.locations`."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from autograder.course.data_files import DataFile
from autograder.course.datasets import Dataset, LessonData, PreparedTable
from autograder.course.locations import format_location
from autograder.course.markers import parse_marked_lines
from autograder.errors import ReglabError
from autograder.labkit.checks.probes import Probe
from autograder.labkit.i18n import LocalizedText

PLOT_CALL_PATTERN = re.compile(r"\b(plt|sns|px|alt)\.|plot\w*\(|\.plot\.|\.(scatter|hist|barh?|imshow)\(")

Attachments = dict[str, dict[str, str]]  # The images of a Markdown cell, by name and then by MIME type.


def is_translatable(text: str, source: str) -> bool:
    """Return True if `text` is a whole double-quoted string or comment of `source`, which must end in a line break."""
    return f'"{text}"' in source or f"# {text}\n" in source


class Problem(NamedTuple):
    """A `message` about `line_number` of a master."""

    line_number: int
    message: str

    def format_message(self, master: Path) -> str:
        """Return the message after its location in `master`."""
        return f"{format_location(master, self.line_number)}: {self.message}"


class AuthorError(ReglabError):
    """An error in the file `master`, reported with its `line_number`. An `ErrorCollector` adds further `problems`."""

    def __init__(self, master: Path, line_number: int, message: str) -> None:
        super().__init__()
        self.master = master
        self.set_problems([Problem(line_number, message)])

    def set_problems(self, problems: list[Problem]) -> None:
        """Make `problems` the contents of the error's message."""
        self.problems = problems
        self.args = ("\n".join(problem.format_message(self.master) for problem in problems),)


class UnsuitableDataError(AuthorError):
    """The lesson does not work on these data, though it may on another sample."""


@dataclass(frozen=True)
class Option:
    """One option of a multiple-choice answer. Its `explanation` is shown only after grading."""

    text: LocalizedText
    explanation: LocalizedText


@dataclass(frozen=True)
class Answer:
    """A variable that the student sets, or else a `probe`. With `options` it is a multiple-choice answer."""

    name: str
    points: float
    line_number: int
    fixed: bool = False  # Whether the value is the same on all data, so that a literal is a valid answer.
    ordered: bool = False  # Whether the order of labelled items matters.
    scale: str | None = None  # For a value that is zero in theory: an expression for the size of the cancelling terms.
    options: dict[str, Option] = field(default_factory=dict)  # By letter.
    tolerance: float = 0.0  # The relative error allowed in a result that depends on random draws.
    allows_nan: bool = False  # Whether NaN is correct in some of its items.
    max_rmse_multiple: float = 0.0  # For predictions: the RMSE that earns the points, as a multiple of the solution's.
    partial_credit: dict[float, float] = field(default_factory=dict)  # Larger multiples, ascending, and their points.
    interval: bool | tuple[str, str] = False  # The labels of an interval's limits, or True if it is all of the value.
    probe: Probe | None = None  # For a test case, whose code starts at `line_number`, or a function answer.
    success_message: LocalizedText = field(default_factory=dict)
    failure_message: LocalizedText = field(default_factory=dict)
    saved_output: str | None = None  # What master.ipynb holds as the output of a test case.
    solver_tolerance: float | None = None  # The relative error allowed in a result that is not random. None: by rule.

    @property
    def is_withheld(self) -> bool:
        """Whether it is a probe without a public part, which only grading runs."""
        return self.probe is not None and self.probe.get_public_part() is None


@dataclass(frozen=True)
class FreeResponseSpec:
    """A manually graded answer, with its `rubric` and `model` answer."""

    name: str
    points: float
    rubric: LocalizedText
    model_answer: LocalizedText
    includes_code: bool = False  # Whether the student's code in the question's solution cells is part of the answer.

    @property
    def has_text_cell(self) -> bool:
        """Whether students get a text cell for the answer. They get none for code without a model answer."""
        return not self.includes_code or any(self.model_answer.values())


@dataclass(frozen=True)
class Mistake:
    """A known mistake: `edits` to the solution of one question, and the `message` for a student who makes it."""

    name: str
    question_name: str
    edits: tuple[tuple[str, str], ...]  # Pairs of original and replacement source.
    message: LocalizedText
    line_number: int


@dataclass(frozen=True)
class Step:
    """A value on the way to an answer: a `fragment` of the solution, and its `description` for students."""

    fragment: str  # An expression, or the name of a variable.
    cell_number: int  # Of the block in `Lesson.blocks` that has the fragment. It starts at 1.
    description: LocalizedText
    line_number: int


@dataclass(frozen=True)
class Conclusion:
    """A `claim` of the lesson's text, and an `expression` that is true on the data if the claim holds."""

    claim: str
    expression: str
    line_number: int


@dataclass
class Question:
    """One question, which has either autograded `answers` or a `free_response`."""

    number: int
    title: LocalizedText
    line_number: int
    hint: LocalizedText = field(default_factory=dict)
    answers: list[Answer] = field(default_factory=list)
    free_response: FreeResponseSpec | None = None
    mistakes: list[Mistake] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    conclusions: list[Conclusion] = field(default_factory=list)
    all_or_nothing: bool = False  # Whether its answers earn points only if all of them pass.
    aliases: list[str] = field(default_factory=list)  # Its names in the notebooks that the original tool handed out.
    topics: str = ""
    minutes: float | None = None  # The author's estimate of the working time.
    needed_answer_names: list[str] = field(default_factory=list)  # Of the earlier questions that its text relies on.

    @property
    def answer_names(self) -> list[str]:
        """The name of its free response, or else those of its answers."""
        return [self.free_response.name] if self.free_response else [answer.name for answer in self.answers]

    @property
    def name(self) -> str:
        """The name that `grader.check` takes, such as q1."""
        return f"q{self.number}"

    @property
    def points(self) -> float:
        """The points of its free response, or else of all its answers."""
        return self.free_response.points if self.free_response else sum(answer.points for answer in self.answers)


Role = Literal[
    "prose",  # Markdown that students get.
    "prompt",  # Markdown that opens a question.
    "provided",  # Starter code.
    "figure",  # Starter code that only plots, which grading skips.
    "solution",  # Code with lines that are blanked for students.
    "checks",  # The declarations that close a question.
    "explanation",  # Markdown for the solution notebook only.
    "explanation-code",  # Code for the solution notebook only.
]


@dataclass(frozen=True)
class Block:
    """One cell of a master. It has `text` if it is Markdown, and `source` if it is code."""

    role: Role
    line_number: int
    question: Question | None = None
    text: LocalizedText = field(default_factory=dict)
    source: str = ""
    may_raise: bool = False  # Whether the cell is meant to fail.
    attachments: Attachments = field(default_factory=dict)

    def iter_solution_lines(self) -> Iterator[tuple[int, str]]:
        """Yield the line number and the stripped source of each line that is blanked for students."""
        if self.role != "solution":
            return
        for line in parse_marked_lines(self.source):
            if line.is_private and line.code.strip():
                yield self.line_number + line.line_index, line.code.strip()


@dataclass
class Lesson:
    """The parsed contents of the file `master`. Its `id` is the assignment id."""

    id: str
    master: Path
    title: LocalizedText = field(default_factory=dict)
    topics: str = ""
    languages: tuple[str, ...] = ("en",)
    # By language, the translation of each comment and string literal in the code.
    source_translations: dict[str, dict[str, str]] = field(default_factory=dict)
    data_files: list[DataFile] = field(default_factory=list)  # All that `data` and `grader_data` select.
    datasets: list[Dataset] = field(default_factory=list)  # The tables among them that are perturbed for grading.
    requests_perturbation: bool = False  # Whether `perturb` is True, even if there is no table to perturb.
    requirements: tuple[str, ...] = ()  # Further packages, as PEP 508 strings.
    seed: int | None = None  # Of `random` and `numpy.random`, before each cell.
    seed_variable: str = ""  # If set, this variable gets `seed` before each cell, and the generators do not.
    stub: str = ""  # What students get for a solution region. It is empty for `...`.
    cell_timeout: float = 0.0  # In seconds, or 0 for the default.
    blocks: list[Block] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    strict: bool = True  # If False, `report_problem` only warns.
    warnings: set[Problem] = field(default_factory=set)
    notebook_inputs: bytes = b""  # The cells of a master.ipynb, without their outputs and execution counts.

    @property
    def course_root(self) -> Path:
        """The directory that contains `solutions/` and `data/`."""
        return self.master.parents[2]

    @property
    def is_perturbed(self) -> bool:
        """Whether notebooks are graded on other data than students have. If not, a typed answer is accepted."""
        return bool(self.datasets)

    @property
    def verbatim_files(self) -> list[DataFile]:
        """The data files that are not among `datasets`, and so reach every notebook byte for byte."""
        table_names = {dataset.name for dataset in self.datasets}
        return [file for file in self.data_files if file.name not in table_names]

    @property
    def lock_path(self) -> Path:
        """The file in which the build saves the exact versions for `requirements`."""
        return self.master.with_name("requirements-lock.json")

    @property
    def answers(self) -> list[Answer]:
        """The answers of all questions, in order."""
        return [answer for question in self.questions for answer in question.answers]

    @property
    def variable_names(self) -> list[str]:
        """The variables that students set: the plain answers, and the subjects of the probes."""
        names = (name for answer in self.answers for name in (answer.probe.subjects if answer.probe else [answer.name]))
        return list(dict.fromkeys(names))

    @property
    def original_names(self) -> list[list[str]]:
        """For each question, the names that may identify it in a notebook that the original tool handed out."""
        return [
            [*question.aliases, *(answer.name for answer in question.answers if answer.probe)]
            + ([question.free_response.name] if question.free_response else [])
            for question in self.questions
        ]

    @property
    def mistakes(self) -> list[Mistake]:
        """The known mistakes of all questions, in order."""
        return [mistake for question in self.questions for mistake in question.mistakes]

    @property
    def points(self) -> float:
        """The autograded points."""
        return sum(answer.points for answer in self.answers)

    @property
    def free_response_points(self) -> float:
        """The manually graded points."""
        return sum(question.points for question in self.questions if question.free_response)

    @property
    def starter_lines(self) -> list[str]:
        """The distinct lines of code that students are given in any language, stripped."""
        starter_blocks = [block for block in self.blocks if block.role in ("provided", "figure", "solution")]
        lines = [line for block in starter_blocks for line in self._iter_starter_lines(block)]
        return list(dict.fromkeys([*lines, *filter(None, map(str.strip, self.stub.splitlines()))]))

    def compute_fingerprint(self) -> str:
        """Return a hash that changes whenever the master, its data or its lock file do."""
        parts = [
            self.notebook_inputs or self.master.read_bytes(),
            *(dataset.compute_fingerprint() for dataset in self.datasets),
            *(file.compute_fingerprint() for file in self.verbatim_files),
            self.lock_path.read_bytes() if self.requirements and self.lock_path.exists() else b"",
        ]
        return hashlib.sha256(b"".join(parts)).hexdigest()

    def load_shipped_data(self) -> LessonData:
        """Return the data that are shipped with the course."""
        return self.combine_data(dataset.load_shipped_table() for dataset in self.datasets)

    def load_real_data(self, source_directory: Path | None) -> LessonData:
        """Return the real tables, from the files in `source_directory`, which are downloaded if it is None."""
        return self.combine_data(dataset.load_real_table(source_directory) for dataset in self.datasets)

    def combine_data(self, tables: Iterable[PreparedTable]) -> LessonData:
        """Return `tables`, which are one form of `datasets`, together with the `verbatim_files`."""
        return LessonData.from_tables(tables, {file.name: file.path.read_bytes() for file in self.verbatim_files})

    def get_solution_sources(self, question: Question) -> list[str]:
        """Return the source of each solution cell of `question`."""
        return [block.source for block in self.blocks if block.role == "solution" and block.question is question]

    def has_figure(self, question: Question) -> bool:
        """Return True if a solution cell of `question` calls a plotting function."""
        return any(map(PLOT_CALL_PATTERN.search, self.get_solution_sources(question)))

    def get_source(self, block: Block, *mistakes: Mistake) -> str:
        """Return the source of `block`, with the edits of those `mistakes` that belong to its question."""
        source = block.source
        for mistake in mistakes:
            if block.role == "solution" and block.question and block.question.name == mistake.question_name:
                for original, replacement in mistake.edits:
                    source = source.replace(original, replacement)
        return source

    def translate_source(self, source: str, language: str) -> str:
        """Return `source` with whole comments and whole double-quoted strings translated into `language`."""
        translations = self.source_translations.get(language)
        if not translations:
            return source
        any_text = "|".join(map(re.escape, sorted(translations, key=len, reverse=True)))
        string_pattern = rf'(?<=")(?:{any_text})(?=")'
        comment_pattern = rf"(?<=# )(?:{any_text})$"
        return re.sub(f"(?m){string_pattern}|{comment_pattern}", lambda match: translations[match[0]], source)

    def get_translations(self, source: str) -> list[str]:
        """Return the distinct forms of `source` in the lesson's languages."""
        return list(dict.fromkeys(self.translate_source(source, language) for language in self.languages))

    def create_error(self, line_number: int, message: str) -> AuthorError:
        """Return an error with `message` about `line_number` of the master."""
        return AuthorError(self.master, line_number, message)

    def report_problem(self, line_number: int, message: str) -> None:
        """Raise an error with `message` about `line_number` if the lesson is `strict`, and else record a warning."""
        if self.strict:
            raise self.create_error(line_number, message)
        self.warnings.add(Problem(line_number, message))

    def _iter_starter_lines(self, block: Block) -> Iterator[str]:
        for source in self.get_translations(block.source):
            for line in parse_marked_lines(source):
                if line.text.strip() and not line.marker and not line.is_private:
                    yield line.text.strip()
