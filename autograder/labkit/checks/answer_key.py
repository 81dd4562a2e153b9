"""The answer key: what the solution and each known mistake compute on one dataset.

These classes are stored and written to checks.json, so their field names are a file format.
"""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from ..i18n import LocalizedText
from ..validation import parse_json, validate_json
from .answer_form import AnswerForm
from .comparison import RELATIVE_TOLERANCE, Comparison, PredictionTarget
from .enums import DatasetKind
from .model_signature import ModelSignature
from .probes import CaseProbe, Probe
from .runtime_settings import RuntimeSettings
from .values import NormalizedValue, UntrustedValue

KEY_FILE = "checks.json"


@dataclass(frozen=True)
class Tier:
    """Partial credit: predictions with an RMSE of at most `max_error` earn `points` in total."""

    max_error: float
    points: float


@dataclass(frozen=True)
class StepProfile:
    """The values of one intermediate step that the master describes, as hashes."""

    index: int  # In `QuestionSpec.step_descriptions`.
    prerequisites: list[int]  # The `index` of each step that this one is computed from, directly or not.
    value_hashes: list[list[str]]  # For each value or entry of the step, the hashes of which any one counts as it.


@dataclass(frozen=True)
class AnswerSpec:
    """The expected value of one answer, and the rules for comparing a student's value with it."""

    question: str  # Such as "q1".
    points: float
    value: UntrustedValue  # For a multiple-choice answer it is blank in every key that students have.
    fixed: bool = False  # The value does not depend on the data, so a literal is accepted.
    scale: float = 0.0  # See `Comparison`.
    ordered: bool = False
    public_value: UntrustedValue | None = None  # The value on the public dataset, if this key is for another.
    # The explanation of each option letter. In keys that students have, each is empty.
    options: dict[str, LocalizedText] = field(default_factory=dict)
    # Results of `hash_numbers`. Filled only in keys that students have.
    intermediate_value_hashes: list[str] = field(default_factory=list)  # The solution's values behind this answer.
    tolerance: float = 0.0  # The author's relative tolerance, for a result that depends on random draws.
    allows_nan: bool = False
    responses: list[float] = field(default_factory=list)  # The withheld responses, if this answer predicts them.
    max_rmse: float = 0.0  # The largest RMSE of those predictions that earns full points.
    tiers: list[Tier] = field(default_factory=list)  # In descending order of points.
    intervals: list[tuple[int, int]] = field(default_factory=list)  # See `Comparison.intervals`.
    # The solution's fits behind this answer, including those of starter code. Filled only in keys that students have.
    model_signatures: list[ModelSignature] = field(default_factory=list)
    steps: tuple[StepProfile, ...] = ()  # Each follows its prerequisites. Filled only in keys that students have.
    probe: Probe | None = None  # The code that yields the value of a test case or function answer.
    has_withheld_part: bool = False  # In keys that students have: `probe` lacks a hidden part that grading runs too.
    success_message: LocalizedText = field(default_factory=dict)  # The author's texts for a test case.
    failure_message: LocalizedText = field(default_factory=dict)
    solver_tolerance: float = 0.0  # The relative tolerance of a result that depends on an iterative solver.

    @property
    def comparison(self) -> Comparison:
        """The comparison with this answer's tolerances."""
        target = PredictionTarget(self.value, self.responses, self.max_rmse) if self.responses else None
        tolerance = self.tolerance or self.solver_tolerance or RELATIVE_TOLERANCE
        is_exact = self.probe is not None
        return Comparison(self.scale, self.ordered, tolerance, self.allows_nan, target, self.intervals, is_exact)

    @property
    def question_number(self) -> int:
        """The number in `question`."""
        return int(self.question.removeprefix("q"))

    @property
    def is_approximate(self) -> bool:
        """Whether a wide range of values is correct, so that a guess or a patch can match by chance."""
        return bool(self.tolerance or self.responses)

    def find_tier(self, actual: NormalizedValue) -> Tier | None:
        """Return the highest tier of partial credit that the predictions `actual` reach."""
        return next((tier for tier in self.tiers if self.comparison.compute_rmse(actual) <= tier.max_error), None)

    def get_points(self, actual: NormalizedValue) -> float:
        """Return the points that the value `actual` earns: all, those of its tier, or none."""
        if self.comparison.matches_value(actual, self.value):
            return self.points
        tier = self.find_tier(actual)
        return tier.points if tier else 0.0


@dataclass(frozen=True)
class KnownMistake:
    """A mistake that the master lists, with the author's message and the values that it leads to."""

    message: LocalizedText
    values: dict[str, UntrustedValue]  # Of the answers that it changes, in the lesson's order.

    @property
    def penalized_answer(self) -> str:
        """The name of the first answer that the mistake changes, which is the only one to lose points."""
        return next(iter(self.values))


@dataclass(frozen=True)
class QuestionSpec:
    """The heading and the points of one question."""

    title: LocalizedText
    points: float
    free_response_name: str  # "" unless the question asks for a free response.
    step_descriptions: tuple[LocalizedText, ...] = ()  # The author's text for each `step` call.
    aliases: tuple[str, ...] = ()  # The names by which notebooks of the original tool check this question.
    # In keys that students have: the points of each test case or function answer that is left out, by name.
    withheld_points: dict[str, float] = field(default_factory=dict)
    includes_code: bool = False  # Whether the edited starter code of a free-response question is part of the answer.
    all_or_nothing: bool = False  # Whether its answers earn points only if all of them pass.


@dataclass(frozen=True)
class AnswerKey:
    """The questions, answers and known mistakes of one assignment, each in the lesson's order."""

    assignment_id: str
    language: str
    dataset_kind: DatasetKind
    questions: dict[str, QuestionSpec]
    answers: dict[str, AnswerSpec]
    mistakes: dict[str, KnownMistake]
    starter_cells: dict[str, list[str]] = field(default_factory=dict)  # The handed-out cells, by language.
    starter_lines: list[str] = field(default_factory=list)  # The handed-out lines of code.
    given_numbers: list[float] = field(default_factory=list)  # The magnitudes in the handed-out text and code.
    # The expected values that differ if only the public parts of the probes run. See `create_student_key`.
    student_values: dict[str, UntrustedValue] = field(default_factory=dict)
    is_perturbed: bool = True  # False if every kind of dataset is the same files, so that every answer is `fixed`.
    # By the name that a notebook reads, the path of each data file in student.zip. Filled only in the keys there.
    data_paths: dict[str, str] = field(default_factory=dict)
    runtime: RuntimeSettings = field(default_factory=RuntimeSettings)
    answer_forms: list[AnswerForm] | None = None  # Only in the key of an exam edition, whose `answers` are empty.
    raising_cells: list[str] = field(default_factory=list)  # In such a key: the starter cells that are meant to fail.

    @property
    def is_exam(self) -> bool:
        """Whether this is the key that students get in an exam edition."""
        return self.answer_forms is not None

    def get_forms(self, question: str) -> list[AnswerForm]:
        """Return the `answer_forms` of `question`, such as "q1"."""
        return [form for form in self.answer_forms or () if form.question == question]

    def get_answer_names(self, question: str) -> list[str]:
        """Return the names of the answers of `question`, such as "q1". A free-response question has none."""
        return [name for name, spec in self.answers.items() if spec.question == question]

    def get_variable_names(self, question: str) -> list[str]:
        """Return the variables that the student sets for `question`: its answers, or the subjects of their probes."""
        specs = {name: self.answers[name] for name in self.get_answer_names(question)}
        return [
            variable for name, spec in specs.items() for variable in (spec.probe.subjects if spec.probe else [name])
        ]

    def get_answer_group(self, name: str) -> list[str]:
        """Return the answers that a patch for `name` must make correct: for a test case, all those of its question."""
        names = self.get_answer_names(self.answers[name].question)
        case_names = [other for other in names if isinstance(self.answers[other].probe, CaseProbe)]
        return case_names if name in case_names else [name]

    def can_carry_forward(self, earlier_name: str, later_name: str) -> bool:
        """Return whether `later_name` may keep its points if it fails only by the fault of `earlier_name`.

        A second threshold on the same value is not a later answer. That is a second prediction answer, and any answer
        in the same question as a test case.
        """
        earlier, later = self.answers[earlier_name], self.answers[later_name]
        if isinstance(earlier.probe, CaseProbe) or isinstance(later.probe, CaseProbe):
            return earlier.question_number < later.question_number
        return not (earlier.responses and later.responses)

    def get_deciding_specs(self, name: str) -> list[AnswerSpec]:
        """Return the specs that decide the points of `name`: its own, or all those of an all-or-nothing question."""
        question = self.answers[name].question
        names = self.get_answer_names(question) if self.questions[question].all_or_nothing else [name]
        return [self.answers[other_name] for other_name in names]

    def has_undisclosed_points(self, name: str) -> bool:
        """Return True if the points of the answer `name` depend on a hidden test or on the key of a choice."""
        question = self.questions[self.answers[name].question]
        if question.all_or_nothing and question.withheld_points:
            return True
        return any(
            spec.options or spec.has_withheld_part or (spec.probe and spec.probe.has_hidden_part)
            for spec in self.get_deciding_specs(name)
        )

    def get_expected_values(self) -> dict[str, NormalizedValue]:
        """Return the expected value of each answer by its name."""
        return {name: spec.value for name, spec in self.answers.items()}

    def get_names_by_question(self) -> dict[str, list[str]]:
        """Return the answer names of every question."""
        return {question: self.get_answer_names(question) for question in self.questions}

    def get_probes(self) -> dict[str, Probe]:
        """Return the probe of each answer that has one, by its name."""
        return {name: spec.probe for name, spec in self.answers.items() if spec.probe}

    def to_json(self) -> dict[str, Any]:
        """Return the key as JSON data. The result is cached, so the caller must not change it."""
        return self._json_data

    @cached_property
    def _json_data(self) -> dict[str, Any]:
        return asdict(self)

    def to_text(self) -> str:
        """Return the content of checks.json."""
        return json.dumps(self.to_json(), ensure_ascii=False, separators=(",", ":")) + "\n"

    @classmethod
    def from_json(cls, data: object) -> "AnswerKey":
        """Parse the result of `to_json`. Raises ValidationError."""
        return validate_json(cls, data)

    @classmethod
    def from_text(cls, text: str) -> "AnswerKey":
        """Parse the result of `to_text`. Raises ValidationError."""
        return parse_json(cls, text)
