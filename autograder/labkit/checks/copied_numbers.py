"""Tell a number that was copied from an output from a constant that belongs in the code."""

import ast
import math
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from statistics import NormalDist

from .answer_key import AnswerKey
from .enums import DatasetKind
from .values import hash_numbers

NUMBER_PATTERN = re.compile(r"(?<![\w.])(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d*\.\d+|\d+)(?:[eE][-+]?\d{1,2})?")
TAIL_PROBABILITIES = (0.25, 0.2, 0.1, 0.05, 0.025, 0.0125, 0.01, 0.005, 0.0025, 0.001, 0.0005, 0.0001)
_NORMAL_QUANTILES = tuple(-NormalDist().inv_cdf(tail) for tail in TAIL_PROBABILITIES)
# These, to any number of digits, do not come from the data. 1.96 for a t quantile is a wrong method, and not a copy.
CONVENTIONAL_CONSTANTS = (
    *(scale * level for tail in TAIL_PROBABILITIES for level in (tail, 1 - tail) for scale in (1, 100)),
    *(1 + tail for tail in TAIL_PROBABILITIES),  # Growth factors.
    *_NORMAL_QUANTILES,
    1.65,  # Textbooks round 1.645 up.
    1 / NormalDist().inv_cdf(0.75),  # It scales the median absolute deviation.
    *(1 / 3, 2 / 3, 0.125, 365.25),
    *(math.pi, 2 * math.pi, math.e, math.sqrt(2), math.log(2), math.log(10)),
)
MAX_DISPLAYED_ITEM_COUNT = 12  # Some item of a longer answer rounds to almost any short literal by chance.


def count_significant_digits(number: float) -> int:
    """Return the digits of `number` without leading and trailing zeros.

    >>> [count_significant_digits(number) for number in (0.000662, 3.85, 1000, 1e-9)]
    [3, 3, 1, 1]
    """
    return len(re.sub(r"e.*|\D", "", repr(number)).strip("0"))


def is_rounding_of(literal: float, value: float) -> bool:
    """Return True if the magnitude of `value` rounds to `literal` at the last nonzero digit of `literal`."""
    last_digit_exponent = int(Decimal(repr(literal)).normalize().as_tuple().exponent)
    return abs(abs(value) - literal) <= 0.5001 * 10.0**last_digit_exponent


def is_conventional_constant(literal: float) -> bool:
    """Return True if `literal`, which has three or more significant digits, is one of `CONVENTIONAL_CONSTANTS`."""
    return any(is_rounding_of(literal, constant) for constant in CONVENTIONAL_CONSTANTS)


def is_copied_literal(literal: float) -> bool:
    """Return True if `literal` has so many digits that it was probably copied, without any other evidence.

    >>> is_copied_literal(74776279.1), is_copied_literal(0.856), is_copied_literal(1.645), is_copied_literal(1000)
    (True, False, False, False)
    """
    return _is_finite(literal) and count_significant_digits(literal) > 3 and not is_conventional_constant(literal)


def find_copied_literals(statement: ast.stmt) -> Iterator[ast.Constant]:
    """Return the float literals in `statement` for which `is_copied_literal` holds."""
    constants = (node for node in ast.walk(statement) if isinstance(node, ast.Constant))
    return (node for node in constants if isinstance(node.value, float) and is_copied_literal(node.value))


def extract_numbers(texts: Iterable[str]) -> list[float]:
    """Return the distinct magnitudes in `texts`, which are prose or code. A percentage also gives its proportion.

    >>> extract_numbers(["Use 12.5% of 1,250 rows, and x2 = -.35."])
    [0.125, 0.35, 12.5, 1250.0]
    """
    numbers = set()
    for text in texts:
        for match in NUMBER_PATTERN.finditer(text):
            number = Decimal(match[0].replace(",", ""))
            numbers.add(float(number))
            if text.startswith(("%", "\\%"), match.end()):
                numbers.add(float(number / 100))
    return sorted(filter(math.isfinite, numbers))


def is_copied_into_wrong_answer(literal: float, answer_key: AnswerKey) -> bool:
    """Return True if `literal`, in code that a wrong answer depends on, was probably copied from an output.

    Without perturbation none counts as copied, and a constant of the lesson or a conventional one never does.
    Otherwise it must have four significant
    digits, or three and a fraction, or be the rounding of an answer on the public data. Two digits are enough for such
    a rounding, unless they are a whole number or end in 5, as a chosen threshold does.
    """
    if not answer_key.is_perturbed or not _is_finite(literal) or literal in answer_key.given_numbers:
        return False
    digit_count, has_fraction = count_significant_digits(literal), literal != int(literal)
    if digit_count < 2 or (digit_count == 2 and (not has_fraction or f"{literal:.1e}"[2] == "5")):
        return False
    if digit_count > 2 and is_conventional_constant(literal):
        return False
    if digit_count > 3:
        return True
    if _is_solution_value(literal, answer_key):
        return False
    if digit_count == 3 and has_fraction:
        return True
    return any(is_rounding_of(literal, number) for number in _iter_public_numbers(answer_key))


def _is_solution_value(literal: float, answer_key: AnswerKey) -> bool:
    """Return True if the solution has exactly the short `literal`, such as 1.05 for a prompt's "5% more"."""
    literal_hash = hash_numbers([literal])
    return any(literal_hash in spec.intermediate_value_hashes for spec in answer_key.answers.values())


def _iter_public_numbers(answer_key: AnswerKey) -> Iterator[float]:
    """Yield the numbers of the short answers that depend on the data, as a student's own notebook displays them."""
    for spec in answer_key.answers.values():
        value = spec.value if answer_key.dataset_kind == DatasetKind.PUBLIC else spec.public_value
        if value and not spec.fixed and len(value.numbers) <= MAX_DISPLAYED_ITEM_COUNT:
            yield from value.numbers


def _is_finite(literal: float) -> bool:
    """Unlike `math.isfinite`, this accepts an integer that is too large for a float."""
    return abs(literal) < 1e300
