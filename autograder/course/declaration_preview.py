"""Validate the declarations that an author runs in Jupyter, and describe them by the kernel's variables.

A kernel knows neither the tags of its cells nor their order. So each cell declares into a question of its own, and a
mistake or a step is looked up in the solution cells that ran last.
"""

import ast
import reprlib
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

from autograder.course.argument_types import check_arguments
from autograder.course.authoring_api import AuthoringCalls, QuestionDeclarations
from autograder.course.case_parsing import CaseDeclarations
from autograder.course.function_inputs import INPUT_KEYWORDS
from autograder.course.lesson import Answer, Block, Conclusion, Lesson, Question
from autograder.course.markers import SOLUTION_MARKERS, has_marker, parse_code
from autograder.labkit.checks.static_analysis import find_fragment_nodes
from autograder.labkit.checks.values import normalize_value

MAX_VALUE_LENGTH = 600


class DeclarationPreview:
    """Runs the calls of `checks` and `test` cells of `lesson`, whose solution has set `variables`."""

    def __init__(self, lesson: Lesson, variables: dict[str, Any]) -> None:
        self.lesson = lesson
        self._variables = variables
        self._question = Question(1, {}, 0)
        self._solution_sources: dict[str, str] = {}  # By cell id, in the order of their last execution.

    def begin_cell(self, source: str, cell_id: str | None) -> None:
        """Start a new question for the cell `source`. Some clients send no `cell_id`."""
        self._question = Question(1, {}, 0)
        self._solution_sources.pop(cell_id or source, None)
        if has_marker(source, SOLUTION_MARKERS):
            self._solution_sources[cell_id or source] = source

    def get_calls(self, solution_sources: Sequence[str] = ()) -> AuthoringCalls:
        """Return the calls that declare into the current question, whose solution cells are `solution_sources`."""
        blocks = [Block("solution", 0, self._question, source=source) for source in solution_sources]
        lesson = replace(self.lesson, questions=[self._question], blocks=blocks)
        case_calls = CaseDeclarations(lesson, self._question, "pass", 0, None).get_authoring_calls()
        return QuestionDeclarations(lesson, self._question).get_authoring_calls() | case_calls

    def run_call(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[object, list[str]]:
        """Return the result of the call `name`, and the lines to show for it. Raises ValueError or TypeError."""
        question = self._question
        # The build keeps these arguments as source code, and here they are already evaluated.
        input_lists = {key: kwargs.pop(key) for key in INPUT_KEYWORDS if name == "answer" and key in kwargs}
        method = self.get_calls(self._find_solution_sources(name, args, kwargs))[name]
        result = check_arguments(name, method)(*args, **kwargs)
        match name:
            case "answer" if input_lists:
                return result, self._describe_function(question.answers[-1], input_lists)
            case "test_case":
                answer = question.answers[-1]
                return result, [f"{'hidden' if answer.is_withheld else 'public'} test (points: {answer.points:g})"]
            case "answer" | "predictions" | "choice":
                return result, [self._describe_answer(question.answers[-1])]
            case "conclusion":
                return result, [self._describe_conclusion(question.conclusions[-1])]
            case "mistake":
                mistake = question.mistakes[-1]
                return result, [f"mistake {mistake.name!r}: {old!r} becomes {new!r}" for old, new in mistake.edits]
            case "step":
                return result, [self._describe_step(question.steps[-1].fragment)]
            case "written" if response := question.free_response:
                return result, [f"{response.name} (points: {response.points:g}) is graded manually"]
        return result, []

    def _find_solution_sources(self, name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[str]:
        """Return, for each piece of code that the call `name` quotes, the last solution cell that has it."""
        sources = list(reversed(self._solution_sources.values()))
        if name == "step":
            fragment = str(args[0] if args else kwargs.get("fragment"))
            return [source for source in sources if _has_fragment(source, fragment)][:1]
        originals = kwargs.get("replace", [])
        originals = [originals] if isinstance(originals, str) else originals
        return list({next((source for source in sources if original in source), "") for original in originals})

    def _get_variable(self, name: str) -> Any:
        if name not in self._variables:
            raise ValueError(f"{name} is not defined; run the solution cell, which must set it")
        return self._variables[name]

    def _describe_function(self, answer: Answer, input_lists: dict[str, Any]) -> list[str]:
        """Describe the points of `answer` and each call. `input_lists` has the inputs by their keyword."""
        lines = [f"{answer.name} (points: {answer.points:g}) is a function"]
        for keyword, visibility in (("public_inputs", "public"), ("test_inputs", "hidden")):
            lines += [
                f"{visibility}: {self._describe_call(answer.name, item)}" for item in input_lists.get(keyword, ())
            ]
        return lines

    def _describe_call(self, function_name: str, test_input: object) -> str:
        """Describe the result for `test_input`, which is a tuple of arguments or else one argument."""
        function = self._get_variable(function_name)
        arguments = test_input if isinstance(test_input, tuple) else (test_input,)
        call = f"{function_name}({', '.join(map(reprlib.repr, arguments))})"
        try:
            return f"{call} ={_format_value(function(*deepcopy(arguments)))}"
        except Exception as error:
            raise ValueError(f"{call} fails with {type(error).__name__}: {error}") from None

    def _describe_answer(self, answer: Answer) -> str:
        value = self._get_variable(answer.name)
        if answer.options and not (isinstance(value, str) and value in answer.options):
            raise ValueError(f"the solution must set {answer.name} to one of {list(answer.options)}, not {value!r}")
        if not answer.options and (type_name := normalize_value(value).unsupported_type):
            raise ValueError(f"{answer.name} is a {type_name}, not a number, text, a truth value or a table of these")
        if answer.scale:
            self._evaluate_expression(answer.scale)
        return f"{answer.name} (points: {answer.points:g}) ={_format_value(value)}"

    def _describe_conclusion(self, conclusion: Conclusion) -> str:
        if self._evaluate_expression(f"bool({conclusion.expression})"):
            return f"conclusion {conclusion.claim!r} holds"
        return f"conclusion {conclusion.claim!r} DOES NOT HOLD, so the build will stop"

    def _describe_step(self, fragment: str) -> str:
        # A call may draw random numbers or change a variable, and a function's local names have no value here.
        if not any(isinstance(node, ast.Call) for node in ast.walk(parse_code(fragment))):
            with suppress(ValueError):
                return f"step {fragment} ={_format_value(self._evaluate_expression(fragment))}"
        return f"step {fragment} is in the solution"

    def _evaluate_expression(self, expression: str) -> object:
        try:
            return eval(expression, self._variables)
        except Exception as error:
            raise ValueError(f"{expression} fails with {type(error).__name__}: {error}") from None


def _has_fragment(source: str, fragment: str) -> bool:
    try:
        return bool(list(find_fragment_nodes(ast.walk(parse_code(source)), fragment)))
    except SyntaxError:
        return True  # The declaration reports it.


def _format_value(value: object) -> str:
    """Return the start of the text of `value`, after a space, or after a line break if it has several lines."""
    text = repr(value) if isinstance(value, str) else str(value)
    if len(text) > MAX_VALUE_LENGTH:
        text = text[:MAX_VALUE_LENGTH] + "…"
    return ("\n" if "\n" in text else " ") + text
