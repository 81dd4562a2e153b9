"""Member names in zips that do not declare their encoding."""

import unicodedata

import pytest

from autograder.collect import collect_files
from tests.collect.outcomes import build_authored_notebook, collect_outcomes
from tests.downloads import build_notebook, build_zip, write_files


def collect_students(tmp_path, names, encoding):
    # zipfile marks any name that is not ASCII as UTF-8, so placeholders are replaced in the finished zip.
    encoded_names = [name.encode(encoding) for name in names]
    placeholders = {f"Q{index}" + "Q" * len(name): name + b"_%d" % index for index, name in enumerate(encoded_names)}
    archive = build_zip(
        {f"{placeholder}/submission.ipynb": build_notebook(placeholder) for placeholder in placeholders}
    )
    for placeholder, name in placeholders.items():
        archive = archive.replace(f"{placeholder}/".encode(), name + b"/")
    return {file.claimed_id for file in collect_files([write_files(tmp_path, {"submissions.zip": archive})])}


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["똠", "학생"], "cp949"),
        (["학생 똠"], "cp949"),
        (["똠"], "utf-8"),
        (["STUDENT VÄÄNÄNEN"], "utf-8"),
        (["Élève"], "cp437"),
        (["Student Größe", "STUDENT HÉBERT"], "cp437"),
        (["Student Conceição", "Student Ødegård"], "cp850"),
    ],
)
def test_undeclared_encoding_is_detected(tmp_path, names, encoding):
    assert collect_students(tmp_path, names, encoding) == {f"{name}_{index}" for index, name in enumerate(names)}


def test_undetectable_encoding_is_percent_escaped(tmp_path):
    # In CP850 these bytes are îc and ┴d.
    assert collect_students(tmp_path, ["똠", "햏"], "cp949") == {"%8Cc_0", "%C1d_1"}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("학생 017", "cp949"), ("학생 017", "utf-8"), ("Schüler 017", "cp437"), ("Élève", "cp437")],
)
def test_legacy_encoding_with_backslash_separator(tmp_path, name, encoding):
    encoded_name = (unicodedata.normalize("NFD", name) if encoding == "utf-8" else name).encode(encoding)
    placeholder = "Q" * len(encoded_name)
    archive = build_zip({f"{placeholder}\\anova.ipynb": build_authored_notebook("1")}).replace(
        placeholder.encode(), encoded_name
    )
    assert collect_outcomes(write_files(tmp_path, {"submissions.zip": archive})) == [(name, "1")]
