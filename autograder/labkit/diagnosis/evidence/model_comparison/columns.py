"""Identify the columns of a model by their values, whatever their names and row order."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ....checks.model_signature import ColumnSignature
from ....checks.values import hash_numbers
from ...student_lines import StudentLines
from ...tracing import TracedStatement

FloatArray = NDArray[np.float64]
MIN_DISTINCT_VALUE_COUNT = 3  # The values of a dummy occur in unrelated columns too.


@dataclass(frozen=True, eq=False)
class Column:
    """A response or a predictor. `name` is "" if it was passed without a label."""

    name: str
    values: FloatArray

    @property
    def is_constant(self) -> bool:
        """Whether all values are equal."""
        return bool(np.ptp(self.values) == 0)

    @property
    def is_categorical(self) -> bool:
        """Whether it has too few distinct values to be identified by them."""
        return len(np.unique(self.values)) < MIN_DISTINCT_VALUE_COUNT

    @property
    def is_centered(self) -> bool:
        """Whether its mean is 0."""
        return bool(abs(self.values.mean()) < 1e-8 * self.values.std())

    @property
    def is_standardized(self) -> bool:
        """Whether its mean is 0 and its standard deviation is 1, with either the divisor n or n - 1."""
        return self.is_centered and any(np.isclose(self.values.std(ddof=ddof), 1) for ddof in (0, 1))


class SourceTables:
    """The numeric columns of the tables that `statements` load, or that their starter code builds."""

    def __init__(self, statements: Iterable[TracedStatement], student_lines: StudentLines) -> None:
        self._sorted_columns: list[Column] = []
        for statement in statements:
            reads_table = any(isinstance(statement.before.get(name), pd.DataFrame) for name in statement.def_use.reads)
            if reads_table and student_lines.get_nodes(statement):
                continue
            for table in statement.after.values():
                if isinstance(table, pd.DataFrame):
                    self._sorted_columns += [
                        Column(column.name, np.unique(column.values)) for column in split_columns(table)
                    ]

    def find_name(self, column: Column) -> str:
        """Return the name of the first source column that contains all values of `column`, or ""."""
        distinct_values = np.unique(column.values)
        if len(distinct_values) < MIN_DISTINCT_VALUE_COUNT:
            return ""
        # Columns of small integers contain one another, so one with the same name is tried first.
        for source in sorted(self._sorted_columns, key=lambda source: source.name != column.name):
            if len(source.values) >= len(distinct_values):
                indexes = np.searchsorted(source.values, distinct_values).clip(max=len(source.values) - 1)
                if np.array_equal(source.values[indexes], distinct_values):
                    return source.name
        return ""

    def compute_signature(self, column: Column) -> ColumnSignature:
        """Return the hashes that identify `column`."""
        values = column.values
        z_scores = values if column.is_constant else (values - values.mean()) / values.std()
        # Shifted, because all z-scores have the same sum of squares, which `hash_numbers` relies on.
        standardized_hash = hash_array(np.abs(z_scores) + 1)
        return ColumnSignature(hash_array(values), standardized_hash, hash_text(self.find_name(column)))


def split_columns(data: Any) -> list[Column]:
    """Return the columns of a vector, matrix or table. Of a table, only the numeric columns are returned."""
    if isinstance(data, pd.Series):
        data = data.to_frame("" if data.name is None else data.name)
    if isinstance(data, pd.DataFrame):
        return [
            Column(label if isinstance(label, str) else "", series.to_numpy(dtype=float, na_value=np.nan))
            for label, series in data.items()
            if pd.api.types.is_numeric_dtype(series)
        ]
    matrix = np.asarray(data.toarray() if hasattr(data, "toarray") else data, dtype=float)
    return [Column("", values) for values in matrix.reshape(len(matrix), -1).T]


def hash_array(values: Any) -> str:
    """Return `hash_numbers` of all entries of the array-like `values`."""
    return hash_numbers(np.asarray(values, dtype=float).ravel().tolist())


def hash_text(text: str) -> str:
    """Return a short hash of `text`, or "" if it is empty."""
    return f"{zlib.crc32(text.encode()):08x}" if text else ""
