"""Parse a master's test cell: a `test_case(...)` call, followed by the test."""

import ast
import itertools
import math
import warnings

from autograder.course.authoring_api import AuthoringCalls, AuthorText, to_localized_text, validate_answer_name
from autograder.course.declaration_execution import execute_declarations
from autograder.course.lesson import Answer, Lesson, Question
from autograder.course.markers import HIDDEN_TEST_MARKERS, parse_marked_lines
from autograder.course.master_file import MasterCell
from autograder.course.variable_origins import VariableOrigins
from autograder.labkit.checks.probe_execution import compile_case, parse_case
from autograder.labkit.checks.probes import CaseProbe
from autograder.labkit.checks.static_analysis import parse_statements

CALL_NAME = "test_case"


def add_test_case(lesson: Lesson, question: Question, cell: MasterCell) -> None:
    """Add the test cell `cell` to `question` as an answer. Raises AuthorError."""
    lines = cell.source.split("\n")
    call_line_count = _count_call_lines(lines)
    if not call_line_count:
        raise lesson.create_error(cell.line_number, f"a test cell begins with {CALL_NAME}(...), on lines of its own")
    code_indexes = (index for index in range(call_line_count, len(lines)) if lines[index].strip())
    start_index = next(code_indexes, len(lines))
    line_number = cell.line_number + start_index
    source = _normalize_markers(lesson, "\n".join(lines[start_index:]).rstrip(), line_number)
    declarations = CaseDeclarations(lesson, question, source, line_number, cell.saved_output)
    call_source = "\n".join(lines[:call_line_count])
    execute_declarations(lesson, call_source, cell.line_number, declarations.get_authoring_calls())


class CaseDeclarations:
    """The one call of a test cell, whose test is `source` and starts at `line_number` of the master."""

    def __init__(
        self, lesson: Lesson, question: Question, source: str, line_number: int, saved_output: str | None
    ) -> None:
        self._lesson = lesson
        self._question = question
        self._source = source
        self._line_number = line_number
        self._saved_output = saved_output

    def get_authoring_calls(self) -> AuthoringCalls:
        """Return the global names of the call."""
        return {CALL_NAME: self.declare_test_case}

    def declare_test_case(
        self,
        *,
        points: float = 1,
        hidden: bool = False,
        name: str = "",
        compare_output: bool = True,
        shared: bool = False,
        partial_credit: bool = False,
        success_message: AuthorText = "",
        failure_message: AuthorText = "",
    ) -> None:
        """Add the test as an answer. The fields of `CaseProbe` describe the options."""
        flags = {"hidden": hidden, "compare_output": compare_output, "shared": shared, "partial_credit": partial_credit}
        for flag_name, flag in flags.items():
            if not isinstance(flag, bool):
                raise ValueError(f"{flag_name} must be True or False, not {flag!r}")
        if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points < math.inf:
            raise ValueError(f"points must be zero or more, not {points!r}")
        lesson = self._lesson
        subjects = VariableOrigins(lesson.blocks).find_subjects(_parse_test(self._source, "the test"))
        max_score = float(points) if partial_credit else None
        probe = CaseProbe(self._source, subjects, hidden, compare_output, shared, max_score)
        if probe.has_hidden_part and (public_probe := probe.get_public_part()):
            _parse_test(public_probe.source, "the test without its hidden regions")
        name = name or self._generate_name(subjects)
        validate_answer_name(lesson, name)
        answer = Answer(
            name,
            points,
            self._line_number,
            fixed=True,
            probe=probe,
            success_message=to_localized_text(lesson, success_message) if success_message else {},
            failure_message=to_localized_text(lesson, failure_message) if failure_message else {},
            saved_output=self._saved_output if compare_output else None,
        )
        self._question.answers.append(answer)

    def _generate_name(self, subjects: tuple[str, ...]) -> str:
        """Return a name such as `test_square_1`. Unlike the question's number, a subject survives a revision."""
        stem = next((subject for subject in subjects if subject.isascii()), self._question.name)
        used_names = {answer.name for answer in self._lesson.answers}
        return next(name for number in itertools.count(1) if (name := f"test_{stem}_{number}") not in used_names)


def _count_call_lines(lines: list[str]) -> int:
    """Return the number of `lines` through the end of the first statement, or 0 unless that is the call alone."""
    for line_count in range(1, len(lines) + 1):
        match parse_statements("\n".join(lines[:line_count])):
            case [ast.Expr(ast.Call(ast.Name(function_name)))] if function_name == CALL_NAME:
                return line_count
            case [_, *_]:
                break
    return 0


def _normalize_markers(lesson: Lesson, source: str, line_number: int) -> str:
    """Return `source` with the standard spelling of each delimiter of a hidden region."""
    lines = []
    for line in parse_marked_lines(source):
        if line.marker is None or line.marker not in HIDDEN_TEST_MARKERS:
            lines.append(line.text)
        elif line.code.strip():
            raise lesson.create_error(line_number + line.line_index, f"`# {line.marker.value}` needs a line of its own")
        else:
            lines.append(f"{line.code}# {line.marker.value}")
    return "\n".join(lines)


def _parse_test(source: str, description: str) -> list[ast.stmt]:
    """Return the statements of the test `source`. Raises ValueError about `description` if it does not compile."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile_case(CaseProbe(source))
            return parse_case(source)
    except SyntaxError as error:
        raise ValueError(f"{description} has a syntax error in its line {error.lineno}: {error.msg}") from None
