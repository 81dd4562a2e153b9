"""Normalize the content of a variable into plain data that can be compared, and sent out of the worker process."""

import decimal
import math
import numbers
import zlib
from collections.abc import KeysView, Sequence, ValuesView
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Annotated, Any

from ..validation import ParseWith, ValidationError, sanitize_text, validate_json
from .probe_report import ProbeReport

MISSING_MODULE_TYPE_NAME = "MissingModuleStub"  # The type of every result of a library that a worker cannot import.
MAX_ITEM_COUNT = 20_000  # A larger array keeps only its shape.
MAX_TEXT_LENGTH = 200
MAX_AXIS_COUNT = 64  # NumPy's limit.


def _validate_text(data: object) -> str:
    if not isinstance(data, str) or data != _normalize_text(data):
        raise ValidationError(f"expected at most {MAX_TEXT_LENGTH} characters without a lone surrogate")
    return data


NormalizedText = Annotated[str, ParseWith(_validate_text)]
Item = float | NormalizedText | bool | None
Labels = tuple[NormalizedText | int, ...] | None


@dataclass(frozen=True)
class ValuePart:
    """Consecutive items of a function answer that are a value of their own. See `NormalizedValue` for the fields."""

    call_index: int  # The call whose result this is, or is a member of.
    item_count: int
    shape: tuple[int, ...]
    labels: tuple[Labels, ...]
    unsupported_type: NormalizedText


@dataclass(frozen=True)
class NormalizedValue:
    """An answer as a flat tuple of items in row-major order, without axes of length one. The default is blank."""

    items: tuple[Item, ...] = (None,)
    shape: tuple[int, ...] = ()
    labels: tuple[Labels, ...] = ()  # One entry for each axis. It is None if the labels are 0, 1, 2, ...
    unsupported_type: NormalizedText = ""  # The name of the variable's type, if that cannot be an answer.
    parts: tuple[ValuePart, ...] = field(default=(), repr=False)  # Only for a function answer.
    report: ProbeReport | None = field(default=None, repr=False, compare=False)  # Only for the value of a probe.

    @property
    def is_blank(self) -> bool:
        """Whether every item is None, as for an undefined variable or `...`."""
        return not self.unsupported_type and bool(self.items) and all(item is None for item in self.items)

    @property
    def numbers(self) -> list[float]:
        """The numeric items."""
        return [item for item in self.items if isinstance(item, float)]

    def split_parts(self) -> list["NormalizedValue"]:
        """Return each of `parts` as a value."""
        items = iter(self.items)
        return [
            NormalizedValue(tuple(islice(items, part.item_count)), part.shape, part.labels, part.unsupported_type)
            for part in self.parts
        ]

    def to_json(self) -> dict[str, Any]:
        """Return the value as JSON data, without the fields that are empty by default."""
        return {name: content for name, content in asdict(self).items() if content or name == "items"}

    @classmethod
    def from_json(cls, data: object) -> "NormalizedValue":
        """Parse the result of `to_json`. `data` may come from a student's process: if invalid, it is a wrong type."""
        try:
            value = validate_json(cls, data)
        except ValidationError:
            return cls(unsupported_type="object")
        return value if value._is_consistent() else cls(unsupported_type="object")

    def _is_consistent(self) -> bool:
        """Return True if the numbers of items and labels agree with the shape."""
        if len(self.shape) > MAX_AXIS_COUNT or not all(0 <= length < 2**63 for length in self.shape):
            return False
        item_counts = [part.item_count for part in self.parts]
        if item_counts and (min(item_counts) < 0 or sum(item_counts) != len(self.items)):
            return False
        size = math.prod(self.shape)
        return (
            len(self.items) == (size if size <= MAX_ITEM_COUNT else 0)
            and len(self.labels) == len(self.shape)
            and all(axis is None or len(axis) == length for axis, length in zip(self.labels, self.shape, strict=True))
            and all(part._is_consistent() for part in self.split_parts())
        )


# The annotation for a field that `validate_json` reads, so that the value's consistency is checked too.
UntrustedValue = Annotated[NormalizedValue, ParseWith(NormalizedValue.from_json)]


def normalize_value(obj: object) -> NormalizedValue:
    """Return `obj` as plain data. It never raises.

    >>> normalize_value([[2], [3]])
    NormalizedValue(items=(2.0, 3.0), shape=(2,), labels=(None,), unsupported_type='')
    >>> normalize_value(...).is_blank, normalize_value(print).unsupported_type
    (True, 'builtin_function_or_method')
    """
    if isinstance(obj, NormalizedValue):
        return obj
    try:
        return _normalize_array(_convert_container(obj))
    except Exception:  # A student's object can raise anything, which only means that its type is wrong.
        return NormalizedValue(unsupported_type=_normalize_text(type(obj).__name__))


def hash_numbers(numbers: Sequence[float]) -> str:
    """Return a short hash of `numbers` that ignores their order and last digits.

    It is "" if they are all zero or one is not finite, since such values coincide by chance.

    >>> hash_numbers([1.5, -2.0]) == hash_numbers([-2.0, 1.5 + 1e-12]) != hash_numbers([-1.5, 2.0]), hash_numbers([0.0])
    (True, '')
    """
    sum_of_squares = sum(number * number for number in numbers)
    positive_sum = sum(number for number in numbers if number > 0)
    if not 1e-300 < sum_of_squares < math.inf:
        return ""
    summary = f"{len(numbers)} {sum_of_squares:.5e} {positive_sum:.5e}"
    return f"{zlib.crc32(summary.encode()):08x}"


def filled(*objects: object) -> bool:
    """Return True if none of `objects` is blank. Handed-out notebooks call this as `grader.filled`."""
    return not any(normalize_value(obj).is_blank for obj in objects)


def _convert_container(obj: object) -> object:
    """Convert the other containers that students use to a list, Series or DataFrame. Return anything else as it is."""
    import numpy as np
    import pandas as pd

    if isinstance(obj, list) and obj and all(map(_is_labelled_number, obj)):
        obj = dict(obj)
    if type(obj).__name__ == "Styler":
        return vars(obj)["data"]
    if isinstance(obj, dict):
        is_nested = obj and all(isinstance(entry, dict | list) or np.size(entry) > 1 for entry in obj.values())
        return pd.DataFrame(obj) if is_nested else pd.Series(obj, dtype=object)
    if isinstance(obj, list) and obj and all(isinstance(row, dict) for row in obj):
        return pd.DataFrame(obj)
    if isinstance(obj, set | frozenset | KeysView | ValuesView):
        return list(obj)
    if isinstance(obj, pd.Index | pd.api.extensions.ExtensionArray):
        return obj.tolist()
    return obj


def _normalize_array(obj: object) -> NormalizedValue:
    """Normalize a scalar, list, tuple, array, Series or DataFrame."""
    import numpy as np
    import pandas as pd

    if not isinstance(obj, list | tuple | np.ndarray | pd.Series | pd.DataFrame):
        return NormalizedValue((_normalize_item(obj),))
    if isinstance(obj, pd.DataFrame) and obj.shape[1] > 1 and obj.index.dtype.kind == "i":
        text_columns = [name for name, column in obj.items() if pd.api.types.is_string_dtype(column)]
        if len(text_columns) == 1:  # It holds the row labels, as after `reset_index()`.
            obj = obj.set_index(text_columns)

    array = np.asarray(obj, dtype=object) if isinstance(obj, list | tuple) else np.asarray(obj)
    axis_indexes = [index for index, length in enumerate(array.shape) if length != 1]
    shape = tuple(array.shape[index] for index in axis_indexes)
    if array.size > MAX_ITEM_COUNT:
        return NormalizedValue((), shape, (None,) * len(shape))
    axes = obj.axes if isinstance(obj, pd.Series | pd.DataFrame) else None
    labels = tuple(_normalize_labels(axes[index].tolist()) if axes else None for index in axis_indexes)
    items = array.ravel().tolist()
    return NormalizedValue(tuple(items if array.dtype == np.float64 else map(_normalize_item, items)), shape, labels)


def _is_labelled_number(obj: object) -> bool:
    return isinstance(obj, tuple) and len(obj) == 2 and isinstance(obj[0], str) and not isinstance(obj[1], str)


def _normalize_item(obj: object) -> Item:
    if type(obj) is float or type(obj) is int:  # Most items of a table with mixed types. The tests below are slow.
        return float(obj)
    if type(obj) is str:
        return _normalize_text(obj)

    import numpy as np
    import pandas as pd

    if obj is None or obj is Ellipsis or obj is pd.NA:
        return None
    if isinstance(obj, bool | np.bool_):
        return bool(obj)
    if isinstance(obj, str):
        return _normalize_text(obj)
    if isinstance(obj, numbers.Real | decimal.Decimal):
        return float(obj)
    if isinstance(obj, np.ndarray | pd.Series) and obj.size == 1:
        return _normalize_item(obj.item())
    raise TypeError(type(obj).__name__)


def _normalize_labels(labels: list[object]) -> Labels:
    if labels == list(range(len(labels))):
        return None
    return tuple(label if type(label) is int else _normalize_text(label) for label in labels)


def _normalize_text(obj: object) -> str:
    """Return `str(obj)`, truncated to `MAX_TEXT_LENGTH`, without lone surrogates."""
    return sanitize_text(str(obj)[:MAX_TEXT_LENGTH])
