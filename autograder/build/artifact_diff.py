"""Compare a built file with the committed one, ignoring what differs between machines."""

import json
import math
import re
from decimal import Decimal
from pathlib import Path

from autograder.course.binary_tables import read_tables

FLOAT_PATTERN = re.compile(r"(-?\d+\.\d+(?:e[-+]?\d+)?|-?\d+e[-+]\d+)")
PNG_PATTERN = re.compile(r'"image/png": "[^"]*"')
# These fields of an answer key hold hashes of numbers, so they also change with a last digit.
VALUE_HASHES_PATTERN = re.compile(r'"intermediate_value_hashes":\[[^]]*\]|"value_hashes":\[(?:,?\[[^]]*\])*\]')
MODEL_SIGNATURES_PATTERN = re.compile(r'"model_signatures":\[(?:[^][]|\[[^]]*\])*\]')
RELATIVE_TOLERANCE = 1e-7
ABSOLUTE_TOLERANCE = 1e-8


def is_equivalent(file_name: str, built: str, committed: str) -> bool:
    """Return True if `built` and `committed` differ only in images and in the last digits of computed numbers.

    >>> is_equivalent("checks.json", "[0.12345678901, 3e-16]", "[0.12345678907, -1e-15]")
    True
    >>> is_equivalent("checks.json", "[0.12345678901]", "[0.12355678901]")
    False
    """
    if built == committed:
        return True
    if file_name.endswith(".ipynb"):
        try:
            built_notebook, built_outputs = _split_outputs(built)
            committed_notebook, committed_outputs = _split_outputs(committed)
        except (ValueError, KeyError):
            return False
        return built_notebook == committed_notebook and _are_close(built_outputs, committed_outputs, is_rounded=True)
    if file_name.endswith((".json", ".csv")):
        return _are_close(_remove_hashes(built), _remove_hashes(committed))
    return False


def have_close_tables(committed_path: Path, built: bytes) -> bool:
    """Return True if the Excel or Stata file `built` has nearly the values of the one at `committed_path`."""

    def convert_to_text(content: bytes) -> str:
        return "".join(name + table.to_csv() for name, table in read_tables(committed_path.name, content).items())

    try:
        committed_text = convert_to_text(committed_path.read_bytes())
    except Exception:  # A damaged file fails with many error types, and is stale.
        return False
    return _are_close(convert_to_text(built), committed_text)


def _remove_hashes(text: str) -> str:
    return MODEL_SIGNATURES_PATTERN.sub("", VALUE_HASHES_PATTERN.sub("", text))


def _split_outputs(notebook_text: str) -> tuple[object, str]:
    """Return the notebook without its outputs, and the outputs as JSON text without their images."""
    notebook = json.loads(notebook_text)
    outputs = [cell.pop("outputs", None) for cell in notebook["cells"]]
    return notebook, PNG_PATTERN.sub("", json.dumps(outputs))


def _are_close(built: str, committed: str, *, is_rounded: bool = False) -> bool:
    """Return True if the two texts have the same words and nearly equal floats.

    If `is_rounded`, the floats were rounded for display, so they may also differ by one unit in their last digit.
    """
    # The pattern has one group, so the parts alternate between other text and floats.
    built_parts, committed_parts = FLOAT_PATTERN.split(built), FLOAT_PATTERN.split(committed)
    if [text.split() for text in built_parts[::2]] != [text.split() for text in committed_parts[::2]]:
        return False

    def is_close(built_number: str, committed_number: str) -> bool:
        last_digit_exponent = int(Decimal(built_number).as_tuple().exponent)
        rounding_error = 1.01 * 10.0**last_digit_exponent if is_rounded else 0.0
        tolerance = max(ABSOLUTE_TOLERANCE, rounding_error)
        return math.isclose(float(built_number), float(committed_number), rel_tol=RELATIVE_TOLERANCE, abs_tol=tolerance)

    return all(map(is_close, built_parts[1::2], committed_parts[1::2]))
