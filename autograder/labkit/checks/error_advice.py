"""Select the advice on an exception by its content.

To add a rule, put a row in `ADVICE_RULES`, its message in each catalog, and code that raises the exception in
tests/labkit/checks/test_error_advice.py. The text of an exception is untrusted, so a pattern captures only names and
numbers. It is also truncated, so a pattern must match near its start.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from ..i18n import ERROR_ADVICE_PREFIX, LocalizedMessage, create_message, load_catalog
from .notebook_source import NotebookSource
from .static_analysis import is_assigned_in

NAME_ERROR_PATTERN = re.compile(r"NameError: name '(\w+)' is not defined")
INVALID_CHARACTER_PATTERN = re.compile(r"SyntaxError: invalid (?:non-printable )?character .{0,5}U\+([0-9A-F]{4,5})")
EXIT_CALL_PATTERN = re.compile(r"\b(?:exit|quit) *\(|\bSystemExit\b")
INPUT_CALL_PATTERN = re.compile(r"\binput *\(")
# By convention, these names are bound by an import and by nothing else.
IMPORTED_NAMES = frozenset(
    {"np", "pd", "plt", "sm", "smf", "sns", "stats", "math", "numpy", "pandas", "scipy", "sklearn", "statsmodels"}
    | {"LinearRegression", "Ridge", "RidgeCV", "Lasso", "LassoCV", "PolynomialFeatures", "StandardScaler", "KFold"}
    | {"train_test_split", "cross_val_score", "make_pipeline", "mean_squared_error", "r2_score", "sqrt", "itertools"}
    | {"anova_lm", "variance_inflation_factor", "combinations"}
)


@dataclass(frozen=True)
class ErrorContext:
    """The `text` of an exception, as `format_error` words it, that stopped the cell `cell_number` of `source`."""

    text: str
    cell_number: int
    source: NotebookSource

    def has_source_matching(self, pattern: re.Pattern[str]) -> bool:
        """Return True if the stopped cell or an earlier one, which may define a function, matches `pattern`."""
        return any(map(pattern.search, self.source.cells[: self.cell_number]))


Detector = Callable[[ErrorContext], LocalizedMessage | None]


@dataclass(frozen=True)
class AdviceRule:
    """A function that returns its advice if it applies to an exception, and how that advice is presented."""

    detect: Detector
    # The advice states the cause. Otherwise it describes a symptom, and the fault type of a patch is more specific.
    is_conclusive: bool = True
    hides_error_text: bool = False  # Only a worker raises this exception, so the student could not reproduce it.


@dataclass(frozen=True)
class ErrorAdvice:
    """The `message` that `rule` gave for an exception."""

    message: LocalizedMessage
    rule: AdviceRule


def find_error_advice(context: ErrorContext) -> ErrorAdvice | None:
    """Return the advice of the first of `ADVICE_RULES` that applies to `context`."""
    for rule in ADVICE_RULES:
        if message := rule.detect(context):
            return ErrorAdvice(message, rule)
    return None


def get_generic_advice(error_text: str) -> LocalizedMessage:
    """Return the advice for the exception type in `error_text`, for use if no rule applies."""
    message_id = f"next.{error_text.partition(':')[0]}"
    return create_message(message_id if message_id in load_catalog("en") else "next.error")


def _create_advice(name: str, /, **params: str | int | LocalizedMessage) -> LocalizedMessage:
    return create_message(ERROR_ADVICE_PREFIX + name, **params)


def _match_text(advice_name: str, *patterns: str) -> Detector:
    """Return a detector for a text that matches one of `patterns`. Its named groups fill the advice's placeholders."""

    def detect_text(context: ErrorContext) -> LocalizedMessage | None:
        for pattern in patterns:
            if match := re.search(pattern, context.text):
                return _create_advice(advice_name, **match.groupdict())
        return None

    return detect_text


def _detect_input_call(context: ErrorContext) -> LocalizedMessage | None:
    is_end_of_input = context.text.startswith("EOFError: EOF when reading")
    return _create_advice("input") if is_end_of_input and context.has_source_matching(INPUT_CALL_PATTERN) else None


def _detect_exit(context: ErrorContext) -> LocalizedMessage | None:
    """A library can also raise SystemExit, and so does the diagnosis in place of a statement that hung or crashed."""
    if not context.text.startswith("SystemExit"):
        return None
    return _create_advice("exit" if context.has_source_matching(EXIT_CALL_PATTERN) else "interrupted")


def _detect_invalid_character(context: ErrorContext) -> LocalizedMessage | None:
    if not (match := INVALID_CHARACTER_PATTERN.match(context.text)):
        return None
    character = chr(int(match[1], 16))
    is_invisible = unicodedata.category(character)[0] in "CZ"  # Control and format characters, and separators.
    return _create_advice("invisible") if is_invisible else _create_advice("typographic", character=character)


def _find_unassigned_name(context: ErrorContext) -> str:
    """Return the name in a NameError if neither the stopped cell nor an earlier one assigns it, else ""."""
    match = NAME_ERROR_PATTERN.match(context.text)
    earlier_cells = context.source.cells[: context.cell_number]
    return match[1] if match and not any(is_assigned_in(match[1], cell) for cell in earlier_cells) else ""


def _detect_text_cell(context: ErrorContext) -> LocalizedMessage | None:
    name = _find_unassigned_name(context)
    return context.source.describe_text_cell(name) if name else None


def _detect_missing_import(context: ErrorContext) -> LocalizedMessage | None:
    name = _find_unassigned_name(context)
    is_missing = name in IMPORTED_NAMES and not any(is_assigned_in(name, cell) for cell in context.source.cells)
    return _create_advice("import", name=name) if is_missing else None


def _detect_unassigned_name(context: ErrorContext) -> LocalizedMessage | None:
    if not (name := _find_unassigned_name(context)):
        return None
    stopped_cell = "".join(context.source.cells[context.cell_number - 1 : context.cell_number])
    if len(name) == 1 and re.search(rf"^\w++ *+= *+\(?{name}\)? *+(?:#.*)?$", stopped_cell, re.MULTILINE):
        return create_message("choice.maybe-unquoted", name=name)
    is_assigned_later = any(is_assigned_in(name, cell) for cell in context.source.cells)
    return create_message("event.order" if is_assigned_later else "event.unset", name=name)


def _create_cause_rule(advice_name: str, *patterns: str) -> AdviceRule:
    return AdviceRule(_match_text(advice_name, *patterns))


def _create_symptom_rule(advice_name: str, *patterns: str) -> AdviceRule:
    return AdviceRule(_match_text(advice_name, *patterns), is_conclusive=False)


_SHAPE = r"\([\d, ]*\)"

ADVICE_RULES = (
    # Code that cannot run unattended, or cannot be parsed.
    AdviceRule(_detect_input_call, hides_error_text=True),
    AdviceRule(_detect_exit, hides_error_text=True),
    AdviceRule(_detect_invalid_character),
    _create_cause_rule("indentation", r"^(?:IndentationError|TabError)"),
    # Names, imports and files.
    AdviceRule(_detect_text_cell),
    AdviceRule(_detect_missing_import),
    AdviceRule(_detect_unassigned_name, is_conclusive=False),
    _create_cause_rule(
        "submodule",
        r"^ModuleNotFoundError: No module named '(?P<library>\w+)\.(?P<name>[\w.]+)'",
        r"^ImportError: cannot import name '(?P<name>\w+)' from '(?P<library>[\w.]+)'",
    ),
    _create_cause_rule("library", r"^ModuleNotFoundError: No module named '(?P<library>\w+)'"),
    _create_cause_rule("failed-import", r"^ImportError"),
    _create_cause_rule("file", r"^(?:FileNotFoundError|PermissionError|URLError)"),
    _create_cause_rule("grader", r"^AttributeError: 'Grader' object", r"^TypeError: Grader\.\w+\(\)"),
    _create_cause_rule("placeholder", r"^(?:TypeError|AttributeError): .*'ellipsis'"),
    # Calls.
    _create_cause_rule("keyword", r"^TypeError: .*(?:unexpected|invalid) keyword argument '(?P<keyword>\w+)'"),
    _create_symptom_rule(
        "module-attribute", r"^AttributeError: module '(?P<library>[\w.]+)' has no attribute '(?P<name>\w+)'"
    ),
    _create_symptom_rule("not-callable", r"^TypeError: '(?P<type>[\w.]+)' object is not callable"),
    _create_symptom_rule("not-called", r"^(?:TypeError|AttributeError): .*'(?:\w+_or_)?(?:method|function)'"),
    _create_symptom_rule("none", r"^(?:TypeError|AttributeError): .*\bNoneType\b"),
    _create_symptom_rule("argument-count", r"^TypeError: .*(?:missing \d+ required|takes .*positional argument)"),
    _create_symptom_rule("unpacking", r"^ValueError: (?:too many|not enough) values to unpack"),
    # Formulas and fits.
    _create_symptom_rule("formula-name", r"^PatsyError: .*NameError: name '(?P<name>\w+)' is not defined"),
    _create_symptom_rule("formula-level", r"^PatsyError: .*does not match any of the expected levels"),
    _create_symptom_rule("formula", r"^(?:PatsyError|Formula\w*Error|FactorEvaluationError)"),
    _create_cause_rule("one-dimensional", r"^ValueError: Expected (?:2D array|a 2-dimensional container)"),
    _create_symptom_rule("feature-names", r"^ValueError: The feature names should match"),
    _create_symptom_rule(
        "feature-count", r"^ValueError: X has (?P<actual>\d+) features, but \w+ is expecting (?P<fitted>\d+)"
    ),
    _create_symptom_rule(
        "unfitted",
        r"^NotFittedError",
        r"^AttributeError: '(?:LinearRegression|Ridge|Lasso|ElasticNet)(?:CV)?' object has no attribute '[a-z]+_'",
        r"^AttributeError: '[OWG]LS' object has no attribute",
    ),
    _create_symptom_rule("singular", r"^LinAlgError: .*(?:[Ss]ingular|not positive definite)"),
    _create_symptom_rule(
        "nan",
        r"^ValueError: Input (?:\w+ )?contains (?:NaN|infinity)",
        r"^MissingDataError",
        r"^ValueError: array must not contain infs or NaNs",
    ),
    _create_symptom_rule(
        "text-column",
        r"^ValueError: (?:could not convert string to float|Pandas data cast to numpy dtype of object)",
        r"^TypeError: (?:Could not convert .* to numeric|Cannot perform reduction '\w+' with string dtype)",
    ),
    # Arrays and tables.
    _create_cause_rule("truth-value", r"^ValueError: The truth value of an? .* is ambiguous"),
    _create_symptom_rule(
        "product-shapes",
        r"^ValueError: (?:shapes .* not aligned|matmul: Input operand|matrices are not aligned)",
        r"^\w+: Dot product shape mismatch",
    ),
    _create_symptom_rule(
        "shapes", rf"^ValueError: operands could not be broadcast .*?(?P<first>{_SHAPE}) (?P<second>{_SHAPE})"
    ),
    _create_symptom_rule(
        "lengths",
        r"^ValueError: .*inconsistent numbers of samples: \[(?P<first>\d+), (?P<second>\d+)\]",
        r"^ValueError: Length of values \((?P<first>\d+)\) does not match length of index \((?P<second>\d+)\)",
    ),
    _create_symptom_rule(
        "unequal-lengths",
        r"^ValueError: (?:endog and exog matrices are different sizes|All arrays must be of the same length)",
    ),
    _create_symptom_rule(
        "row-labels", r"^ValueError: (?:The indices for endog and exog are not aligned|Can only compare identically)"
    ),
    _create_symptom_rule(
        "not-scalar",
        r"^TypeError: (?:only (?:length-1|size-1|0-dimensional) arrays can be converted|cannot convert the series to)",
        r"^TypeError: (?:float\(\) argument|must be real number).* not '?(?:Series|DataFrame)",
    ),
    _create_symptom_rule("position-as-label", r"^KeyError: (?P<key>-?\d+)$"),
    _create_symptom_rule("array-label", r"^IndexError: only integers, slices"),
    _create_symptom_rule("array-attribute", r"^AttributeError: 'numpy.ndarray' object has no attribute"),
    _create_symptom_rule("zero-division", r"^ZeroDivisionError"),
)
