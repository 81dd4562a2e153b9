"""Read the tables of an Excel or Stata file, and write a copy of the file with other values in them."""

import io
from datetime import datetime

import pandas as pd

Tables = dict[str, pd.DataFrame]  # By sheet name. A Stata file has one, named "".

STATA_TIMESTAMP = datetime(2000, 1, 1)  # So that equal tables give equal files.


def read_tables(file_name: str, content: bytes) -> Tables:
    """Return the tables in the `content` of `file_name`, as pandas reads them by default.

    A sheet is left out unless it is one plain table: a header in the first row, and one type in each column.
    """
    if _is_stata(file_name):
        return {"": pd.read_stata(io.BytesIO(content))}
    sheets = pd.read_excel(io.BytesIO(content), sheet_name=None)
    return {name: table for name, table in sheets.items() if _is_plain_table(table)}


def replace_tables(file_name: str, content: bytes, originals: Tables, replacements: Tables) -> bytes:
    """Return `content`, whose tables are `originals`, with the values of `replacements`."""
    if _is_stata(file_name):
        return _replace_stata_table(content, originals[""], replacements[""])
    buffer = io.BytesIO(content)
    # A formula becomes its saved value, which is what pandas reads.
    with pd.ExcelWriter(
        buffer, "openpyxl", mode="a", if_sheet_exists="overlay", engine_kwargs={"data_only": True}
    ) as writer:
        for sheet_name, table in replacements.items():
            for index, name in enumerate(table):
                if not table[name].equals(originals[sheet_name][name]):
                    table[name].to_excel(
                        writer, sheet_name=sheet_name, startrow=1, startcol=index, header=False, index=False
                    )
    return buffer.getvalue()


def _is_stata(file_name: str) -> bool:
    return file_name.lower().endswith(".dta")


def _is_plain_table(table: pd.DataFrame) -> bool:
    has_header = not any(str(name).startswith("Unnamed: ") for name in table.columns[1:])
    has_mixed_column = any(pd.api.types.infer_dtype(table[name]).startswith("mixed") for name in table)
    return has_header and not has_mixed_column and not table.empty


def _replace_stata_table(content: bytes, original: pd.DataFrame, replacement: pd.DataFrame) -> bytes:
    """Return a Stata file of `replacement`, with the variable labels, value labels and codes of `content`."""
    with pd.read_stata(io.BytesIO(content), convert_categoricals=False, iterator=True) as reader:
        coded, variable_labels = reader.read(), reader.variable_labels()
    stored, value_labels = replacement.copy(), {}
    for name in original.select_dtypes("category"):
        codes_by_label = dict(zip(original[name].dropna(), coded[name].dropna(), strict=True))
        stored[name] = replacement[name].astype(object).map(codes_by_label).astype(coded[name].dtype)
        value_labels[name] = {int(code): label for label, code in codes_by_label.items() if isinstance(label, str)}
    buffer = io.BytesIO()
    stored.to_stata(
        buffer,
        write_index=False,
        version=118,
        time_stamp=STATA_TIMESTAMP,
        variable_labels=variable_labels,
        value_labels=value_labels,
    )
    return buffer.getvalue()
