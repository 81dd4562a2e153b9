"""Decide from its name and values what the default perturbation may do to each column of a table."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

MAX_CATEGORY_COUNT = 12
IDENTIFIER_NAME_PATTERN = re.compile(r"^$|^unnamed|^(no|row|obs|index)\W*$|\b(id|code|zip)$|(번호|학번|코드)$")
DATE_NAME_PATTERN = re.compile(r"\b(year|yr|date)$|(연도|년도|날짜)$")
# A column with such a name may repeat a part of the date, and must then go on agreeing with it.
CALENDAR_NAME_PATTERN = re.compile(r"\b(quarter|season|month|week|weekday|day|hour)$|(분기|계절|월|요일)$")
DATE_TEXT_PATTERN = r"\d{4}[-/.] ?\d\d?\b|\d\d?[-/.]\d\d?[-/.]\d\d"


@dataclass(frozen=True)
class ColumnRoles:
    """The names of a table's columns by role. Each column has one role."""

    measurements: list[str]  # Numbers with many distinct values.
    categories: list[str]  # Binary, count and categorical variables: numbers with few distinct values, and text.
    keys: list[str]  # They say which observation a row is: identifiers, the factors of a balanced design, constants.
    time_keys: list[str]  # The dates of a time series or a panel, and their calendar columns.


def classify_columns(table: pd.DataFrame) -> ColumnRoles:
    """Return the role of each column of `table`."""
    measurements = [name for name in table.select_dtypes("number") if _is_measurement(table[name])]
    other_columns = table.drop(columns=measurements)
    dates = [name for name in other_columns if _is_date(table[name])]
    keys = [name for name in other_columns if name not in dates and _is_key(table[name])]
    time_keys = [name for name in dates if _is_key(table[name]) or table[name].is_monotonic_increasing]
    # In a panel, a date and a unit such as a firm identify a row together.
    for date in (date for date in dates if table[date].duplicated().any()):
        for unit in other_columns.columns.drop(dates):
            if not _is_mostly_unique(table[unit]) and not table.duplicated([date, unit]).any():
                time_keys.append(date)
                keys.append(unit)
    if time_keys:
        time_keys += [name for name in other_columns if CALENDAR_NAME_PATTERN.search(_split_words(name))]
    return ColumnRoles(
        measurements,
        categories=[name for name in other_columns if name not in keys and name not in time_keys],
        keys=[name for name in other_columns if name in keys and name not in time_keys],
        time_keys=[name for name in other_columns if name in time_keys],
    )


def _is_measurement(column: pd.Series) -> bool:
    """Return False for a dummy, a category code, a row number, an identifier, a year or a date."""
    values = _get_finite_values(column)
    levels = np.unique(values)
    if len(levels) <= 2 or len(levels) <= min(MAX_CATEGORY_COUNT, len(values) / 2):
        return False
    if (levels % 1).any():
        return True
    is_row_number = len(levels) == len(values) and (np.diff(levels) == 1).all()
    return not (is_row_number or IDENTIFIER_NAME_PATTERN.search(_split_words(column.name)) or _is_date(column))


def _is_key(column: pd.Series) -> bool:
    """Return True for an identifier, and for a factor whose levels all have the same number of rows."""
    has_identifier_name = bool(IDENTIFIER_NAME_PATTERN.search(_split_words(column.name)))
    return has_identifier_name or _is_mostly_unique(column) or column.value_counts().nunique() <= 1


def _is_mostly_unique(column: pd.Series) -> bool:
    return bool(column.nunique() > column.count() / 2)


def _is_date(column: pd.Series) -> bool:
    if pd.api.types.is_datetime64_any_dtype(column) or DATE_NAME_PATTERN.search(_split_words(column.name)):
        return True
    if not column.count():
        return False
    if pd.api.types.is_numeric_dtype(column):
        return _are_dates(np.unique(_get_finite_values(column)))
    return bool(column.dropna().drop_duplicates().astype(str).str.match(DATE_TEXT_PATTERN).all())


def _are_dates(levels: NDArray[np.float64]) -> bool:
    """Return True if the sorted numbers `levels` all have the form 2021, 202101 or 20210104."""
    if not len(levels) or (levels % 1).any():
        return False
    for max_suffix in (31, 12):  # Strip a day, then a month.
        if levels[0] > 9999 and ((levels % 100 >= 1) & (levels % 100 <= max_suffix)).all():
            levels = levels // 100
    return bool(levels[0] >= 1800 and levels[-1] <= 2100)


def _get_finite_values(column: pd.Series) -> NDArray[np.float64]:
    values: NDArray[np.float64] = column.to_numpy(dtype=float)
    return values[np.isfinite(values)]


def _split_words(column_name: object) -> str:
    """Return `column_name` in lower case with spaces between its words. A rate is one word, which no pattern matches.

    >>> _split_words("studentID"), _split_words("visits_per_year")
    ('student id', 'rate')
    """
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", str(column_name)).strip().lower()
    return "rate" if re.search(r"\bper\b|/", words) else words
