"""Run a probe on a notebook's namespace, in a worker or in a live kernel."""

import ast
import builtins
import copy
import dis
import inspect
import io
import numbers
import random
import re
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from types import CodeType
from typing import Any

from ..validation import sanitize_text
from .function_results import FAILED_CALL, combine_results, compute_digest, normalize_result
from .probe_report import MAX_OUTPUT_LENGTH, MAX_REPORTED_CALL_COUNT, MAX_SUMMARY_LENGTH, CallReport, ProbeReport
from .probes import CaseProbe, FunctionProbe, InputSource, Probe
from .values import NormalizedValue

PROBE_FILENAME = "<probe>"  # The file name of the author's code in a traceback.
FAILED_OUTCOME = "failed"  # In place of a digest, for a test case that did not complete.
MAX_CAPTURED_LENGTH = 2**22  # Of a test case's output. The rest is discarded.
MAX_ARGUMENT_LENGTH = 80
WRAPPING_MAGIC_PATTERN = re.compile(r"\A(\s*)%%(?:time|capture)\b.*")  # These cell magics do not affect results.
EMPTY_BODY_OPCODES = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


@dataclass(frozen=True)
class ProbeOutcome:
    """The `value` of an answer, and the first exception that its probe raised. Never show `error` to a student."""

    value: NormalizedValue
    error: BaseException | None = None


def run_probe(probe: Probe, namespace: dict[str, Any]) -> ProbeOutcome:
    """Run `probe` on `namespace`, with its output captured. Of all exceptions, only KeyboardInterrupt propagates."""
    stdout, stderr = _BoundedStream(), _BoundedStream()
    placeholder_name = find_placeholder_name(probe, namespace)
    undefined_name = next((name for name in probe.subjects if name not in namespace), "")
    with redirect_stdout(stdout), redirect_stderr(stderr), _print_plain_scalars(), _suppress_displays():
        if isinstance(probe, CaseProbe):
            outcome = _run_case(probe, namespace, stdout, stderr)
        else:
            outcome = _call_function(probe, namespace)
    report, error = outcome.value.report or ProbeReport(), outcome.error
    student_error_type = _get_student_error_type(error, namespace) if error else ""
    if student_error_type == "NotImplementedError" and probe.subjects:
        placeholder_name = placeholder_name or _find_raising_subject(probe, error)
    report = replace(
        report, student_error_type=student_error_type, placeholder_name=placeholder_name, undefined_name=undefined_name
    )
    is_blank = error and (placeholder_name or undefined_name)
    return ProbeOutcome(replace(NormalizedValue() if is_blank else outcome.value, report=report), error)


def find_placeholder_name(probe: Probe, namespace: Mapping[str, Any]) -> str:
    """Return the first subject of `probe` that is `...` in `namespace`, or a function that is left blank, or ""."""
    return next((name for name in probe.subjects if is_placeholder_object(namespace.get(name))), "")


def parse_case(source: str) -> list[ast.stmt]:
    """Return the statements of the test case `source`, with magics translated to Python. Raises SyntaxError."""
    source = WRAPPING_MAGIC_PATTERN.sub(r"\1", source)
    try:
        return ast.parse(source).body
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        code = source.lstrip("\n")  # IPython drops leading blank lines.
        transformed = TransformerManager().transform_cell(code)  # type: ignore[no-untyped-call]
        return ast.parse("\n" * (len(source) - len(code)) + transformed).body


class _BoundedStream(io.StringIO):
    """Keeps about the first `MAX_CAPTURED_LENGTH` characters, so that printing in a loop cannot exhaust memory."""

    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < MAX_CAPTURED_LENGTH else len(text)


@contextmanager
def _print_plain_scalars() -> Iterator[None]:
    """Make `repr` give "True" for a NumPy scalar, as before NumPy 2, instead of "np.True_"."""
    import numpy as np

    # A legacy mode that the notebook has selected, as `datascience` does, also determines how arrays are printed.
    is_plain = np.__version__.startswith("1.") or np.get_printoptions()["legacy"] == "1.13"
    with nullcontext() if is_plain else np.printoptions(legacy="1.25"):
        yield


@contextmanager
def _suppress_displays() -> Iterator[None]:
    """Discard what `display` shows, since a worker would print it and a live kernel would not."""
    from IPython.core.getipython import get_ipython

    shell: Any = get_ipython()
    if shell is None:
        yield
        return
    publish, shell.display_pub.publish = shell.display_pub.publish, lambda *args, **kwargs: None
    try:
        yield
    finally:
        shell.display_pub.publish = publish


@contextmanager
def _seed_global_generators() -> Iterator[None]:
    """Make the draws of `random` and `numpy.random` the same in every run, and then restore their states."""
    import numpy as np

    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(0)
    np.random.seed(0)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


@lru_cache(1024)
def compile_case(probe: CaseProbe) -> tuple[list[CodeType], CodeType | None]:
    """Return the code of the statements of `probe`, and that of its final expression if this may be a score."""
    statements, score_code = parse_case(probe.source), None
    has_score = probe.max_score is not None and not probe.source.rstrip().endswith(";")
    if has_score and statements and isinstance(final_statement := statements[-1], ast.Expr):
        score_code = compile(ast.Expression(final_statement.value), PROBE_FILENAME, "eval")
        statements.pop()
    if probe.compare_output:  # As in doctest, each expression statement is passed to `sys.displayhook`.
        return [compile(ast.Interactive([node]), PROBE_FILENAME, "single") for node in statements], score_code
    return [compile(ast.Module(statements, []), PROBE_FILENAME, "exec")], score_code


def _run_case(probe: CaseProbe, namespace: dict[str, Any], stdout: io.StringIO, stderr: io.StringIO) -> ProbeOutcome:
    """Run a test case. Its value is the digest of its output, followed by its score if that is below the maximum."""
    variables = namespace if probe.shared else dict(namespace)
    original_displayhook, sys.displayhook = sys.displayhook, _display_value
    try:
        statement_codes, score_code = compile_case(probe)
        for code in statement_codes:
            exec(code, variables)
        score = _convert_to_score(eval(score_code, variables), probe) if score_code else None
        output = sanitize_text(stdout.getvalue()) if probe.compare_output else ""
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return ProbeOutcome(NormalizedValue((FAILED_OUTCOME,), report=_report_case_error(probe, error)), error)
    finally:
        sys.displayhook = original_displayhook
    if probe.shared and not stderr.closed and stderr.tell():  # nbgrader's rule.
        return ProbeOutcome(NormalizedValue((FAILED_OUTCOME,), report=ProbeReport(wrote_to_stderr=True)))
    output = output.removesuffix("\n")  # Doctest does not distinguish a missing final newline.
    report = ProbeReport(output[:MAX_OUTPUT_LENGTH] if probe.can_report_through() else "")
    if score is None:
        return ProbeOutcome(NormalizedValue((compute_digest(output),), report=report))
    return ProbeOutcome(NormalizedValue((compute_digest(output), score), (2,), (None,), report=report))


def _display_value(value: object) -> None:
    if value is not None:
        sys.stdout.write(f"{value!r}\n")


def _convert_to_score(value: object, probe: CaseProbe) -> float | None:
    """Return the points that the final `value` of `probe` gives, or None for all. Raises ValueError if too many."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        if probe.compare_output:
            _display_value(value)
        return None
    score, max_score = float(value), probe.max_score or 0.0
    if score > max_score:
        raise ValueError(f"the test gives {score:g} points, but its maximum is {max_score:g}")
    return score if 0 <= score < max_score else None


def _report_case_error(probe: CaseProbe, error: BaseException) -> ProbeReport:
    """Return the text and line of `error` if no hidden line of `probe` can have run before it."""
    frames = traceback.walk_tb(error.__traceback__)
    line_numbers = [line_number for frame, line_number in frames if frame.f_code.co_filename == PROBE_FILENAME]
    if not line_numbers:
        return ProbeReport(error=_format_exception(error) if probe.can_report_through() else "")
    # A loop or a function may run a later line first, so the whole top-level statement must be public.
    end_line_numbers = (statement.end_lineno or 0 for statement in parse_case(probe.source))
    end_line_number = next((number for number in end_line_numbers if number >= line_numbers[0]), sys.maxsize)
    if not probe.can_report_through(end_line_number):
        return ProbeReport()
    return ProbeReport(error=_format_exception(error), error_line_number=line_numbers[-1])


def _call_function(probe: FunctionProbe, namespace: dict[str, Any]) -> ProbeOutcome:
    """Call the function on each input. An exception fails only its own call."""
    results: list[list[NormalizedValue]] = []
    call_reports: list[CallReport] = []
    first_error, public_error_text = None, ""
    can_report_calls = probe.reveals_hidden_part or not probe.follows_hidden_test
    for source, reports_calls in ((probe.public_inputs, can_report_calls), (probe.hidden_inputs, False)):
        reports_errors = reports_calls or probe.reveals_hidden_part
        try:
            function = eval(compile(probe.function_name, PROBE_FILENAME, "eval"), namespace)
            inputs = _build_inputs(source, namespace)
        except Exception as error:
            error_text = public_error_text or (_format_exception(error) if reports_errors else "")
            report = ProbeReport(calls=tuple(call_reports), error=error_text)
            return ProbeOutcome(replace(combine_results([*results, [FAILED_CALL]]), report=report), error)
        for arguments in inputs:
            is_reported = reports_calls and len(call_reports) < MAX_REPORTED_CALL_COUNT
            try:
                result = function(*copy.deepcopy(arguments))
                values, result_text = list(normalize_result(result)), _summarize_object(result) if is_reported else ""
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                values, result_text, first_error = [FAILED_CALL], "", first_error or error
                public_error_text = public_error_text or (_format_exception(error) if reports_errors else "")
            results.append(values)
            if is_reported:
                call_reports.append(CallReport(_format_call(probe.function_name, arguments), result_text))
    report = ProbeReport(calls=tuple(call_reports), error=public_error_text)
    return ProbeOutcome(replace(combine_results(results), report=report), first_error)


def _build_inputs(source: InputSource | None, namespace: Mapping[str, Any]) -> list[tuple[object, ...]]:
    """Return the arguments of each call. Only the `student_names` of `source` are read from `namespace`."""
    if source is None:
        return []
    variables = {name: copy.deepcopy(namespace[name]) for name in source.student_names if name in namespace}
    with _seed_global_generators():
        exec(compile(source.setup, PROBE_FILENAME, "exec"), variables)
        inputs = eval(compile(source.expression, PROBE_FILENAME, "eval"), variables)
    if not isinstance(inputs, list | tuple | range):
        raise TypeError(f"the inputs must be a list, not {type(inputs).__name__}")
    return [arguments if isinstance(arguments, tuple) else (arguments,) for arguments in inputs]


def _format_call(function_name: str, arguments: Sequence[object]) -> str:
    argument_texts = (_summarize_object(argument, MAX_ARGUMENT_LENGTH) for argument in arguments)
    return f"{function_name}({', '.join(argument_texts)})"[:MAX_SUMMARY_LENGTH]


def _summarize_object(obj: object, max_length: int = MAX_SUMMARY_LENGTH) -> str:
    """Return the repr of `obj` on one line of at most `max_length` characters."""
    text = re.sub(r"\s*\n\s*", " ", sanitize_text(repr(obj)))
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def _format_exception(error: BaseException) -> str:
    """Return the type and message of `error` on one line. It is safe even if `str(error)` raises."""
    message = str(traceback.TracebackException(type(error), error, None))
    text = f"{type(error).__name__}: {message}" if message else type(error).__name__
    return sanitize_text(" ".join(text.split()))[:MAX_SUMMARY_LENGTH]


def _get_student_error_type(error: BaseException, namespace: Mapping[str, Any]) -> str:
    """Return the nearest built-in class of `error` if it came through a function of the notebook, else ""."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    if not any(frame.f_globals is namespace and frame.f_code.co_filename != PROBE_FILENAME for frame in frames):
        return ""
    return next(base.__name__ for base in type(error).__mro__ if base in vars(builtins).values())


def _find_raising_subject(probe: Probe, error: BaseException | None) -> str:
    """Return the innermost subject of `probe` in the traceback of `error`, or else its first subject."""
    names = [frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__ if error else None)]
    return next((name for name in reversed(names) if name in probe.subjects), probe.subjects[0])


def is_placeholder_object(obj: object) -> bool:
    """Return True for `...`, a function that is empty or assigns or returns `...`, and a class of such functions."""
    if inspect.isclass(obj):
        methods = list(filter(inspect.isfunction, vars(obj).values()))
        return bool(methods) and all(map(is_placeholder_object, methods))
    if not inspect.isfunction(obj):
        return obj is Ellipsis
    return _is_placeholder_code(obj.__code__)


@lru_cache(256)  # Disassembling a function takes longer than most tests, and the patch search repeats them.
def _is_placeholder_code(code: CodeType) -> bool:
    instructions = list(dis.get_instructions(code))
    constants = [instruction.argval for instruction in instructions if instruction.opcode in dis.hasconst]
    if all(instruction.opname in EMPTY_BODY_OPCODES for instruction in instructions):
        return constants in ([None], [...])
    return any(
        instruction.argval is Ellipsis and next_instruction.opname.startswith(("STORE_", "RETURN_"))
        for instruction, next_instruction in pairwise(instructions)
    )
