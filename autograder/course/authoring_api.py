"""The functions that an author calls in a master's `lesson` and `checks` cells.

Each class has a table, `get_authoring_calls`, from the name that a master uses to the method. Those names and the
methods' parameters are documented in docs/authoring.md, so they must not change. A method raises ValueError for a bad
argument, and `run_declarations` adds the master's path and line number.
"""

import ast
import math
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from autograder.course.conditions import remove_condition_markers
from autograder.course.data_files import find_data_files
from autograder.course.datasets import Dataset, select_datasets
from autograder.course.declaration_execution import execute_declarations, get_call_line_number
from autograder.course.function_inputs import Inputs, create_input_source
from autograder.course.lesson import Answer, Conclusion, FreeResponseSpec, Lesson, Mistake, Option, Question, Step
from autograder.course.markers import parse_code
from autograder.course.runtime_arguments import parse_requirements, validate_seed, validate_timeout
from autograder.course.variable_origins import VariableOrigins
from autograder.labkit.checks.probes import FunctionProbe
from autograder.labkit.checks.static_analysis import find_fragment_nodes
from autograder.labkit.i18n import LANGUAGES, LocalizedText

MAX_TOLERANCE = 0.3

AuthorText = str | dict[str, str]  # Text in the lesson's first language, or text by language code.
AuthoringCalls = dict[str, Callable[..., object]]


def run_declarations(lesson: Lesson, source: str, line_number: int, question: Question | None) -> None:
    """Execute the cell `source`, which starts at `line_number` of the master, and record what it declares.

    It is the `checks` cell of `question`, or the `lesson` cell if `question` is None. Raises AuthorError.
    """
    declarations = LessonDeclarations(lesson) if question is None else QuestionDeclarations(lesson, question)
    execute_declarations(lesson, source, line_number, declarations.get_authoring_calls())


def to_localized_text(lesson: Lesson, text: AuthorText) -> LocalizedText:
    """Return `text` by language. Raises ValueError unless it has exactly the languages of `lesson`."""
    translations = {lesson.languages[0]: text} if isinstance(text, str) else text
    for language in lesson.languages:
        if not translations.get(language, "").strip():
            raise ValueError(f"the {language!r} version of this text is missing")
    _validate_languages(lesson, translations)
    return {language: remove_condition_markers(translations[language]).strip() for language in lesson.languages}


def validate_answer_name(lesson: Lesson, name: str) -> None:
    """Raise ValueError unless `name` can be the name of a new answer of `lesson`."""
    used_names = [answer.name for answer in lesson.answers]
    used_names += [question.free_response.name for question in lesson.questions if question.free_response]
    if not (isinstance(name, str) and name.isidentifier() and name.isascii()) or name in used_names:
        raise ValueError(f"{name!r} must be an ASCII variable name that no other answer has")


class LessonDeclarations:
    """The one call of a master's `lesson` cell, which fills in `lesson`."""

    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson

    def get_authoring_calls(self) -> AuthoringCalls:
        """Return the global names of the cell."""
        return {"lesson": self.declare_lesson}

    def declare_lesson(
        self,
        *,
        title: AuthorText,
        topics: str = "",
        data: Sequence[str] = (),
        grader_data: Sequence[str] = (),
        perturb: bool | Sequence[str] = True,
        languages: Sequence[str] = ("en",),
        in_code: dict[str, dict[str, str]] | None = None,
        strict: bool = True,
        requirements: Sequence[str] = (),
        seed: int | None = None,
        seed_variable: str = "",
        timeout: float | None = None,
        stub: str = "",
    ) -> None:
        """Set the lesson's metadata. `data` names files in `data/`; `in_code` translates comments and strings."""
        if not languages or not set(languages) <= set(LANGUAGES):
            raise ValueError(f"languages must be a list from {list(LANGUAGES)}, not {languages!r}")
        lesson = self._lesson
        lesson.languages = tuple(languages)
        lesson.title = to_localized_text(lesson, title)
        lesson.topics = topics
        lesson.strict = strict
        if not isinstance(stub, str):
            raise ValueError(f"stub must be a string of code, not {stub!r}")
        lesson.stub = stub.strip("\n")
        validate_seed(seed, seed_variable)
        lesson.seed_variable = seed_variable
        validate_timeout(timeout)
        lesson.requirements = parse_requirements(requirements)
        lesson.seed, lesson.cell_timeout = seed, float(timeout or 0)
        lesson.source_translations = in_code or {}
        _validate_languages(lesson, lesson.source_translations)
        lesson.data_files = find_data_files(lesson.course_root, lesson.id, _to_list(data), _to_list(grader_data))
        lesson.datasets = _select_perturbed_datasets(select_datasets(lesson.data_files), perturb)
        lesson.requests_perturbation = perturb is True


class QuestionDeclarations:
    """The calls of a `checks` cell, which fill in `question`."""

    def __init__(self, lesson: Lesson, question: Question) -> None:
        self._lesson = lesson
        self._question = question

    def get_authoring_calls(self) -> AuthoringCalls:
        """Return the global names of the cell."""
        return {
            "answer": self.declare_answer,
            "predictions": self.declare_predictions,
            "choice": self.declare_choice,
            "option": self.declare_option,
            "written": self.declare_written,
            "hint": self.declare_hint,
            "mistake": self.declare_mistake,
            "step": self.declare_step,
            "conclusion": self.declare_conclusion,
            "about": self.declare_about,
            "alias": self.declare_alias,
            "all_or_nothing": self.declare_all_or_nothing,
        }

    def declare_answer(
        self,
        name: str,
        *,
        points: float,
        fixed: bool = False,
        ordered: bool = False,
        scale: str | float | None = None,
        tolerance: float = 0.0,
        interval: bool | Sequence[str] = False,
        gaps: bool = False,
        test_inputs: Inputs = None,
        public_inputs: Inputs = None,
        solver_tolerance: float | None = None,
    ) -> None:
        """Add the computed answer `name`. The fields of `Answer` describe the options; `gaps` is `allows_nan`."""
        self._validate_new_answer(name, points)
        if not 0 <= tolerance <= MAX_TOLERANCE:
            raise ValueError(f"tolerance is a fraction of the value, from 0 to {MAX_TOLERANCE}, not {tolerance!r}")
        if tolerance and fixed:
            raise ValueError(f"tolerance={tolerance!r} cannot be combined with fixed=True")
        if solver_tolerance is not None and not 0 <= solver_tolerance <= MAX_TOLERANCE:
            raise ValueError(f"solver_tolerance must be from 0 to {MAX_TOLERANCE}, not {solver_tolerance!r}")
        if solver_tolerance and tolerance:
            raise ValueError("solver_tolerance cannot be combined with tolerance, which is for random answers")
        if interval and not tolerance:
            raise ValueError("interval needs a tolerance, which is then a fraction of the interval's width")
        probe = self._create_function_probe(name, public_inputs, test_inputs)
        if probe and interval:
            raise ValueError("interval cannot be combined with test_inputs or public_inputs")
        answer = Answer(
            name,
            points,
            self._get_call_line_number(),
            fixed=fixed or bool(probe),
            ordered=ordered or bool(probe),
            scale=_parse_expression(scale) if scale else None,
            tolerance=tolerance,
            allows_nan=gaps,
            solver_tolerance=solver_tolerance,
            interval=_parse_interval(interval),
            probe=probe,
        )
        self._question.answers.append(answer)

    def declare_predictions(
        self, name: str, *, points: float, at_most: float, partial_credit: dict[float, float] | None = None
    ) -> None:
        """Add the answer `name`, which earns `points` if its RMSE is `at_most` times the solution's, or less."""
        self._validate_new_answer(name, points)
        if not at_most > 1:
            raise ValueError(f"at_most is a multiple of the solution's RMSE, so it must be above 1, not {at_most!r}")
        tiers = _parse_tiers(partial_credit or {}, at_most, points)
        answer = Answer(name, points, self._get_call_line_number(), max_rmse_multiple=at_most, partial_credit=tiers)
        self._question.answers.append(answer)

    def declare_choice(self, name: str, *, points: float, **options: Option) -> None:
        """Add the multiple-choice answer `name`, with `options` by letter."""
        self._validate_new_answer(name, points)
        if len(options) < 2 or not all(re.fullmatch("[a-z]", letter) for letter in options):
            raise ValueError("a choice needs two or more options, given as a=option(...), b=option(...)")
        self._question.answers.append(Answer(name, points, self._get_call_line_number(), fixed=True, options=options))

    def declare_option(self, says: AuthorText, *, why: AuthorText) -> Option:
        """Return an option of a choice, with the text `says` and the explanation `why`."""
        return Option(self._localize_text(says), self._localize_text(why))

    def declare_written(
        self, name: str, *, points: float, rubric: AuthorText = "", model: AuthorText = "", code: bool | None = None
    ) -> None:
        """Make this a free-response question, graded manually with `rubric` and the `model` answer.

        With `code`, the student's code in the question's solution cells is part of the answer. By default it is,
        unless `model` interprets a figure, which the manual grader then sees in place of its code.
        """
        self._validate_new_answer(name, points, allows_zero=True)
        if self._question.answers:
            raise ValueError("a written answer needs a question of its own")
        no_text = dict.fromkeys(self._lesson.languages, "")
        localized_rubric = self._localize_text(rubric) if rubric else no_text
        model_answer = self._localize_text(model) if model else no_text
        if code is None:
            has_solution = bool(self._lesson.get_solution_sources(self._question))
            code = has_solution and not (model and self._lesson.has_figure(self._question))
        self._question.free_response = FreeResponseSpec(name, points, localized_rubric, model_answer, bool(code))

    def declare_hint(self, says: AuthorText) -> None:
        """Set the question's hint to `says`."""
        self._question.hint = self._localize_text(says)

    def declare_mistake(self, name: str, *, replace: str | list[str], by: str | list[str], say: AuthorText) -> None:
        """Add the known mistake `name`: the solution with `by` in place of `replace`. `say` is its feedback."""
        if any(mistake.name == name for mistake in self._lesson.mistakes):
            raise ValueError(f"there is already a mistake named {name!r}")
        originals, replacements = _to_list(replace), _to_list(by)
        if len(originals) != len(replacements):
            raise ValueError("`replace` and `by` must be lists of the same length")
        solution_blocks = [
            block for block in self._lesson.blocks if block.role == "solution" and block.question is self._question
        ]
        for original in originals:
            count = sum(block.source.count(original) for block in solution_blocks)
            if count != 1:
                raise ValueError(f"{original!r} must occur once in this question's solution, not {count} times")
        edits = tuple(zip(originals, replacements, strict=True))
        mistake = Mistake(name, self._question.name, edits, self._localize_text(say), self._get_call_line_number())
        self._question.mistakes.append(mistake)

    def declare_step(self, fragment: str, *, say: AuthorText) -> None:
        """Describe as `say` the value of `fragment`: an expression of the solution, or a variable that it assigns."""
        if not isinstance(fragment, str):
            raise ValueError(f"the fragment of a step must be a string of code, not {fragment!r}")
        try:
            cell_numbers = [
                cell_number
                for cell_number, block in enumerate(self._lesson.blocks, 1)
                if block.role == "solution" and block.question is self._question
                for _ in find_fragment_nodes(ast.walk(parse_code(block.source)), fragment)
            ]
        except SyntaxError:
            raise ValueError(f"{fragment!r} must be a Python expression or a variable name") from None
        if len(cell_numbers) != 1:
            requirement = "be assigned" if fragment.isidentifier() else "occur as a whole expression"
            raise ValueError(
                f"{fragment!r} must {requirement} once in this question's solution, not {len(cell_numbers)} times"
            )
        if any(step.fragment == fragment for step in self._question.steps):
            raise ValueError(f"there is already a step for {fragment!r}")
        step = Step(fragment, cell_numbers[0], self._localize_text(say), self._get_call_line_number())
        self._question.steps.append(step)

    def declare_conclusion(self, claim: str, test: str) -> None:
        """Require that the expression `test`, which expresses `claim`, is true on every dataset of the lesson."""
        self._question.conclusions.append(Conclusion(claim, _parse_expression(test), self._get_call_line_number()))

    def declare_about(self, *, topics: str = "", minutes: float | None = None, needs: Sequence[str] = ()) -> None:
        """Describe the question for `reglab list` and `reglab compose`. `needs` names answers of earlier questions."""
        if not isinstance(topics, str):
            raise ValueError(f"topics must be a string, not {topics!r}")
        if minutes is not None and not (type(minutes) in (int, float) and 0 < minutes < math.inf):
            raise ValueError(f"minutes must be a positive number, not {minutes!r}")
        if not isinstance(needs, list | tuple) or not all(isinstance(name, str) for name in needs):
            raise ValueError(f'needs must be a list of answer names, such as ["slope"], not {needs!r}')
        self._question.topics, self._question.minutes, self._question.needed_answer_names = topics, minutes, list(needs)

    def declare_alias(self, *names: str) -> None:
        """Add the `names` by which the notebooks of the original tool identify this question."""
        for name in names:
            if not isinstance(name, str) or not name:
                raise ValueError(f'an alias is a string such as "q1_1", not {name!r}')
            if any(name in question.aliases for question in self._lesson.questions):
                raise ValueError(f"there is already an alias {name!r}")
            self._question.aliases.append(name)

    def declare_all_or_nothing(self) -> None:
        """Award the question's points only if all its answers and test cases pass."""
        self._question.all_or_nothing = True

    def _create_function_probe(self, name: str, public_inputs: Inputs, test_inputs: Inputs) -> FunctionProbe | None:
        if public_inputs is None and test_inputs is None:
            return None
        origins = VariableOrigins(self._lesson.blocks)
        return FunctionProbe(
            name, create_input_source(public_inputs, origins), create_input_source(test_inputs, origins)
        )

    def _localize_text(self, text: AuthorText) -> LocalizedText:
        return to_localized_text(self._lesson, text)

    def _get_call_line_number(self) -> int:
        """Return the line of the master that is being executed."""
        return get_call_line_number(self._lesson)

    def _validate_new_answer(self, name: str, points: float, *, allows_zero: bool = False) -> None:
        validate_answer_name(self._lesson, name)
        if not (points > 0 or (allows_zero and points == 0)):
            raise ValueError(f"points must be {'zero or more' if allows_zero else 'above zero'}, not {points!r}")
        if self._question.free_response:
            raise ValueError("a written answer needs a question of its own")


def _to_list(strings: str | Sequence[str]) -> list[str]:
    return [strings] if isinstance(strings, str) else list(strings)


def _select_perturbed_datasets(datasets: list[Dataset], perturb: object) -> list[Dataset]:
    """Return those of `datasets` that the argument `perturb` selects: all, none, or the ones that it names."""
    if isinstance(perturb, bool):
        return datasets if perturb else []
    table_names = [dataset.name for dataset in datasets]
    if not isinstance(perturb, list | tuple) or any(name not in table_names for name in perturb):
        raise ValueError(f"perturb must be True or False, or a list from the tables {table_names}, not {perturb!r}")
    return [dataset for dataset in datasets if dataset.name in perturb]


def _validate_languages(lesson: Lesson, languages: Iterable[str]) -> None:
    if unknown_languages := set(languages) - set(lesson.languages):
        raise ValueError(f"{min(unknown_languages)!r} is not among the lesson's languages")


def _parse_expression(expression: object) -> str:
    """Return `expression` on one line. Raises ValueError unless it is valid Python."""
    try:
        return ast.unparse(ast.parse(str(expression).strip(), mode="eval"))
    except SyntaxError as error:
        raise ValueError(f"{expression!r} must be a Python expression: {error.msg}") from None


def _parse_interval(interval: object) -> bool | tuple[str, str]:
    """Validate the `interval` argument of `declare_answer`. True means that the answer is exactly two bounds."""
    match interval:
        case bool():
            return interval
        case [str(lower_label), str(upper_label)] if lower_label != upper_label:
            return lower_label, upper_label
    raise ValueError(f'interval must be True or two distinct labels, such as ("lower", "upper"), not {interval!r}')


def _parse_tiers(partial_credit: object, max_rmse_multiple: float, points: float) -> dict[float, float]:
    """Return the `partial_credit` argument of `predictions`, validated and in ascending order of RMSE."""
    if not isinstance(partial_credit, dict) or not all(
        isinstance(number, int | float) and math.isfinite(number) for tier in partial_credit.items() for number in tier
    ):
        raise ValueError(f"partial_credit must map RMSE multiples to points, as {{1.6: 2}}, not {partial_credit!r}")
    tiers = sorted(partial_credit.items())
    for (stricter_multiple, higher_points), (multiple, tier_points) in pairwise([(max_rmse_multiple, points), *tiers]):
        if not (multiple > stricter_multiple and 0 < tier_points < higher_points):
            raise ValueError(
                f"partial_credit has {multiple}: {tier_points}, but this tier needs a multiple above "
                f"{stricter_multiple} and points between 0 and {higher_points}"
            )
    return dict(tiers)
