"""A course's datasets, each in three forms: the shipped table, the real table, and perturbed samples.

NumPy and pandas are imported inside functions, because a command that only needs a fingerprint must start quickly.
"""

from __future__ import annotations

import hashlib
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from autograder.course.data_files import DataFile
from autograder.course.dataset_plugin import load_plugin, wrap_plugin_errors
from autograder.course.source_download import download_sources
from autograder.course.tables import read_fields
from autograder.errors import ReglabError
from autograder.labkit.execution.data_files import DataFiles, FileContent, encode_content

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

UNPERTURBED_ADVICE = "To grade on the file as it is, set perturb=False in lesson(...)."


@dataclass(frozen=True)
class PreparedTable:
    """One form of a dataset, split into what a notebook reads and what only the answer key holds."""

    name: str
    content: FileContent  # The fields of the withheld responses are empty.
    withheld_responses: tuple[float, ...] = ()


@dataclass(frozen=True)
class LessonData:
    """All the data of a lesson, with its tables in one form. Only `files` may be sent to a worker."""

    files: DataFiles  # They include those of `grader_data`.
    withheld_responses: tuple[float, ...]

    @classmethod
    def from_tables(cls, tables: Iterable[PreparedTable], other_files: DataFiles) -> LessonData:
        """Combine `tables`, with their withheld responses in order, and `other_files`."""
        tables_by_name = {table.name: table for table in tables}
        return cls(
            {name: table.content for name, table in tables_by_name.items()} | other_files,
            tuple(response for table in tables_by_name.values() for response in table.withheld_responses),
        )


@dataclass(frozen=True)
class Dataset:
    """The CSV file at `path`, in a course's `data/` directory, and the plugin beside it if there is one."""

    path: Path
    directory: str = ""  # The relative path of the directory in which notebooks find it, with a final slash.
    allows_plugin: bool = True  # False if the file at `plugin_path` is itself a data file, and so a local module.

    @property
    def name(self) -> str:
        """The relative path by which notebooks read the table."""
        return self.directory + self.path.name

    @property
    def plugin_path(self) -> Path:
        """The path of the dataset's plugin, which need not exist."""
        return self.path.with_name(f"{self.path.stem.lower()}.py")

    @property
    def is_synthetic(self) -> bool:
        """Whether the shipped table simulates a real one, which must be assembled from the plugin's `SOURCES`."""
        return bool(self._load_plugin().get("SOURCES"))

    @property
    def credit(self) -> str:
        """One line on where the real data come from."""
        return str(self._load_plugin().get("CREDIT", ""))

    @property
    def has_withheld_responses(self) -> bool:
        """True if notebooks get some responses empty, for students to predict."""
        return "WITHHELD" in self._load_plugin()

    def compute_fingerprint(self) -> bytes:
        """Return a hash that changes whenever the table or its plugin does."""
        digest = hashlib.sha256()
        for path in (self.path, self.plugin_path):
            digest.update(hashlib.sha256(path.read_bytes() if path.is_file() else b"").digest())
        return digest.digest()

    def load_shipped_table(self) -> PreparedTable:
        """Return the table at `path`, with commas and decimal points however it was saved."""
        return self._withhold_responses(self._fields)

    def load_real_table(self, source_directory: Path | None) -> PreparedTable:
        """Assemble the real table from the files in `source_directory`, which are downloaded if it is None."""
        plugin = self._load_plugin()
        sources = plugin.get("SOURCES")
        if not sources:
            return self.load_shipped_table()
        if "assemble" not in plugin:
            raise ReglabError(f"{self.plugin_path} lists SOURCES, so it must define assemble(directory).")
        source_directory = source_directory or download_sources(sources)
        if missing_names := [name for name in sources if not (source_directory / name).is_file()]:
            url_lines = "".join(f"\n  {name}: {sources[name][0]}" for name in missing_names)
            raise ReglabError(f"{source_directory} lacks files that the real {self.name} is made from:{url_lines}")
        with wrap_plugin_errors(self.plugin_path):
            table = plugin["assemble"](source_directory)
        _validate_layout(table, self._fields, f"The real {self.name} made from {source_directory}")
        return self._withhold_responses(table)

    def sample_perturbed_table(self, seed: bytes, *, allows_resampling: bool = True) -> PreparedTable:
        """Return the shipped table with perturbed values, which depend only on `seed`.

        `allows_resampling` is passed to the default perturbation.
        """
        from autograder.course.perturbation import draw_perturbation

        table, rng = self._table, _create_generator(seed)
        # The other values keep their text, such as the code 007.
        if "perturb" in self._load_plugin():
            perturbed, fields = self._run_plugin_perturb(table, rng), self._fields.copy()
            for name in _find_changed_columns(table, perturbed):
                fields[name] = perturbed[name].to_numpy()
        else:
            perturbation = draw_perturbation(table, rng, allows_resampling=allows_resampling)
            fields = perturbation.resample_rows(self._fields)
            for name, values in perturbation.new_values.items():
                fields[name] = _format_like(values, fields[name])
        return self._withhold_responses(fields)

    def find_changed_columns(self, content: FileContent) -> list[str]:
        """Return the names of the columns that differ between the shipped table and its perturbed `content`."""
        shipped_tables, tables = self._parse_tables(self.load_shipped_table().content), self._parse_tables(content)
        return [str(name) for pair in zip(shipped_tables, tables, strict=True) for name in _find_changed_columns(*pair)]

    def find_unperturbed_columns(self) -> list[str]:
        """Return the names of the numeric columns that perturbation leaves unchanged."""
        changed_names = self.find_changed_columns(self.sample_perturbed_table(b"").content)
        tables = self._parse_tables(self.load_shipped_table().content)
        return [
            str(name) for table in tables for name in table.select_dtypes("number") if str(name) not in changed_names
        ]

    @cached_property
    def _fields(self) -> pd.DataFrame:
        """The shipped table as strings. It is shared, so callers must not change it."""
        try:
            return read_fields(self.path)
        except ReglabError as error:
            raise ReglabError(f"{error} {UNPERTURBED_ADVICE}") from None

    @cached_property
    def _table(self) -> pd.DataFrame:
        """`_fields` with the dtypes that a notebook sees."""
        return _parse_csv(_format_csv(self._fields)).set_axis(self._fields.columns, axis=1)

    def _parse_tables(self, content: FileContent) -> list[pd.DataFrame]:
        return [_parse_csv(encode_content(content).decode())]

    def _load_plugin(self) -> dict[str, Any]:
        return load_plugin(self.plugin_path) if self.allows_plugin else {}

    def _run_plugin_perturb(self, table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
        """Return the validated result of the plugin's `perturb` on a copy of `table`."""
        with wrap_plugin_errors(self.plugin_path):
            perturbed = self._load_plugin()["perturb"](table.copy(), rng)
        _validate_layout(perturbed, table, f"The result of perturb in {self.plugin_path}")
        if perturbed.equals(table):
            raise ReglabError(
                f"perturb in {self.plugin_path} changes nothing in {self.name}, so typed answers would pass."
            )
        return perturbed

    def _withhold_responses(self, table: pd.DataFrame) -> PreparedTable:
        """Remove from `table` the values that the plugin's `WITHHELD = column, condition` selects, if any."""
        plugin = self._load_plugin()
        if "WITHHELD" not in plugin:
            return PreparedTable(self.name, _format_csv(table))
        with wrap_plugin_errors(self.plugin_path):
            column, condition = plugin["WITHHELD"]
            parsed_table = _parse_csv(_format_csv(table))
            is_withheld = parsed_table.eval(condition).to_numpy(dtype=bool)
            responses = parsed_table.loc[is_withheld, column].astype(float)
        if responses.empty or responses.isna().any():
            raise ReglabError(f"WITHHELD in {self.plugin_path} must select some rows, each with its {column}.")
        masked_column = table[column].astype(object).mask(is_withheld, "")
        return PreparedTable(self.name, _format_csv(table.assign(**{column: masked_column})), tuple(responses))


class BinaryDataset(Dataset):
    """An Excel or Stata file. Students get it byte for byte, and only `perturb` of its plugin is used."""

    def load_shipped_table(self) -> PreparedTable:
        """Return the file at `path`."""
        return PreparedTable(self.name, self.path.read_bytes())

    def sample_perturbed_table(self, seed: bytes, *, allows_resampling: bool = True) -> PreparedTable:
        """Return the file with each of its tables perturbed. See `Dataset.sample_perturbed_table`."""
        from autograder.course.binary_tables import replace_tables
        from autograder.course.perturbation import draw_perturbation

        rng, content, perturbed_tables = _create_generator(seed), self.path.read_bytes(), {}
        for name, table in self._tables.items():
            if "perturb" in self._load_plugin():
                perturbed = self._run_plugin_perturb(table, rng)
            else:
                perturbed = draw_perturbation(table, rng, allows_resampling=allows_resampling).apply_to(table)
            if not perturbed.equals(table):
                perturbed_tables[name] = perturbed
        if perturbed_tables:
            with _wrap_file_errors(self.path):
                content = replace_tables(self.name, content, self._tables, perturbed_tables)
        return PreparedTable(self.name, content)

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        from autograder.course.binary_tables import read_tables

        with _wrap_file_errors(self.path):
            return read_tables(self.name, self.path.read_bytes())

    def _parse_tables(self, content: FileContent) -> list[pd.DataFrame]:
        from autograder.course.binary_tables import read_tables

        return list(read_tables(self.name, encode_content(content)).values())

    def _load_plugin(self) -> dict[str, Any]:
        return {name: value for name, value in super()._load_plugin().items() if name == "perturb"}


DATASET_TYPES_BY_SUFFIX = {".csv": Dataset, ".xlsx": BinaryDataset, ".dta": BinaryDataset}


def select_datasets(files: Sequence[DataFile]) -> list[Dataset]:
    """Return a dataset for each of `files` that is a table and is handed out."""
    listed_paths = {str(file.path).casefold() for file in files}
    datasets = [
        DATASET_TYPES_BY_SUFFIX[file.path.suffix.lower()](file.path, file.name.removesuffix(file.path.name))
        for file in files
        if file.path.suffix.lower() in DATASET_TYPES_BY_SUFFIX and not file.is_grader_only
    ]
    return [
        replace(dataset, allows_plugin=str(dataset.plugin_path).casefold() not in listed_paths) for dataset in datasets
    ]


@contextmanager
def _wrap_file_errors(path: Path) -> Iterator[None]:
    """Turn any exception into a ReglabError about `path`, since a damaged file fails with many error types."""
    try:
        yield
    except Exception as error:
        raise ReglabError(
            f"{path} cannot be perturbed ({type(error).__name__}: {error}). {UNPERTURBED_ADVICE}"
        ) from error


def _create_generator(seed: bytes) -> np.random.Generator:
    import numpy as np

    return np.random.default_rng(int.from_bytes(hashlib.sha256(seed).digest()))


def _find_changed_columns(table: pd.DataFrame, perturbed: pd.DataFrame) -> list[str]:
    return [name for name in table if not perturbed[name].equals(table[name])]


def _format_like(values: pd.Series, fields: pd.Series) -> pd.Series:
    """Return `values` to write in place of `fields`. Integers and missing values are written as they are there."""
    if values.dtype.kind == "f" and not re.search("[.eE]", "".join(fields[values.notna()])):
        return fields.where(values.isna(), values.map("{:.0f}".format))
    return values.astype(object).where(values.notna(), fields)


def _format_csv(table: pd.DataFrame) -> str:
    return str(table.to_csv(index=False, lineterminator="\n"))


def _parse_csv(csv_text: str) -> pd.DataFrame:
    import pandas as pd

    return pd.read_csv(io.StringIO(csv_text))


def _validate_layout(table: pd.DataFrame, shipped: pd.DataFrame, description: str) -> None:
    """Raise a ReglabError about `description` unless `table` has the columns and the row count of `shipped`."""
    import pandas as pd

    if not isinstance(table, pd.DataFrame):
        raise ReglabError(f"{description} must be a DataFrame, not {type(table).__name__}.")
    if list(table.columns) != list(shipped.columns):
        raise ReglabError(f"{description} has the columns {list(table.columns)}, not {list(shipped.columns)}.")
    if len(table) != len(shipped):
        raise ReglabError(f"{description} has {len(table)} rows, not {len(shipped)}.")
