"""The cells or the error that a file gives, whether it is renamed, corrupted or oversized."""

import base64
import io
import json
import os
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.collect import CollectOptions, collect_files
from autograder.file_tree import limits
from autograder.labkit.notebook.reader import (
    MAX_CELL_COUNT,
    MAX_IMAGE_COUNT,
    MAX_NOTEBOOK_BYTES,
    MAX_OUTPUT_LENGTH,
    NotebookCell,
)
from tests.downloads import PLATFORMS, Student, build_download_files, build_notebook, build_zip, write_files

VALID_NOTEBOOK = build_notebook("x = '학생'", prompts=["Question"])
PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n pixels").decode()
deterministic_settings = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def collect_one_file(directory, data, name="s1.ipynb"):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    (submission,) = collect_files([write_files(directory, {name: data}) / name])
    return submission


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("name", ["s1.ipynb", "s1.ipynb.txt", "s1.ipynb.json", "s1", "s1.zip"])
def test_notebook_is_read_in_any_encoding_and_extension(tmp_path, encoding, name):
    data = json.dumps(json.loads(VALID_NOTEBOOK), ensure_ascii=False, indent=1).replace("\n", "\r\n").encode(encoding)
    submission = collect_one_file(tmp_path, data, name)
    assert (submission.claimed_id, submission.file) == ("s1", name)
    assert submission.cells == (NotebookCell("markdown", "Question"), NotebookCell("code", "x = '학생'"))


def test_malformed_cells_keep_their_indexes(tmp_path):
    cells = [None, {"cell_type": {}, "source": 3}, {"cell_type": "code", "source": ["a\r\n", 1, "\ud800\0"]}]
    assert collect_one_file(tmp_path, {"cells": cells}).cells == (
        NotebookCell("raw", ""),
        NotebookCell("raw", ""),
        NotebookCell("code", "a\n��"),
    )


def test_version_3_is_converted(tmp_path):
    code = {"cell_type": "code", "input": ["x = 1\n", "x"], "language": "python", "outputs": []}
    cells = [{"cell_type": "heading", "level": 2, "source": ["Title"]}, code]
    old = {"nbformat": 3, "worksheets": [{"cells": cells}]}
    assert collect_one_file(tmp_path, old).cells == (
        NotebookCell("markdown", "## Title"),
        NotebookCell("code", "x = 1\nx"),
    )


def test_invalid_images_are_dropped_and_output_is_truncated(tmp_path):
    images = [f'{PNG}"onerror="x', base64.b64encode(b"<svg/>").decode(), "학", *[[PNG, "\n"]] * 100]
    outputs = [{"data": {"image/png": image}} for image in images] + [{"text": "\x1b[31mx" + "y" * 10**5}]
    (cell,) = collect_one_file(tmp_path, {"cells": [{"cell_type": "code", "outputs": outputs}]}).cells
    assert cell.images == (f"data:image/png;base64,{PNG}",) * MAX_IMAGE_COUNT
    assert cell.output.startswith("xy")
    assert len(cell.output) <= MAX_OUTPUT_LENGTH


def build_encrypted_zip():
    archive = bytearray(build_zip({"hw.ipynb": VALID_NOTEBOOK}))
    archive[archive.index(b"PK\1\2") + 8] |= 1
    return bytes(archive)


def build_nested_zip(depth):
    return build_zip({"hw.zip": build_nested_zip(depth - 1)} if depth > 1 else {"hw.ipynb": VALID_NOTEBOOK})


@pytest.mark.parametrize(
    ("name", "data", "status", "expected_text"),
    [
        ("s1.ipynb", b"", "empty-file", "empty"),
        ("s1.ipynb", build_notebook(), "empty-file", "no cells"),
        ("s1.ipynb", VALID_NOTEBOOK[:70], "damaged-notebook", "truncated"),
        ("s1.ipynb", b'{"cells": [\n<<<<<<< HEAD\n]}', "damaged-notebook", "merge conflict"),
        ("s1.ipynb", b"[" * 100_000, "damaged-notebook", "nested"),
        ("s1.ipynb", b"%PDF-1.7\xff", "not-a-notebook", "a PDF"),
        ("s1.ipynb", b"\n<!DOCTYPE html>", "not-a-notebook", "HTML"),
        ("s1.ipynb", b"import numpy", "not-a-notebook", "Python script"),
        ("s1.ipynb", b"[1]", "not-a-notebook", "no list of cells"),
        ("s1.ipynb", build_notebook(*"x" * (MAX_CELL_COUNT + 1)), "too-large", "cells"),
        ("s1.ipynb.pdf", b"%PDF", "not-a-notebook", "a PDF"),
        ("s1.py", b"x = 1", "not-a-notebook", "Python script"),
        ("s1.docx", build_zip({"word/document.xml": b""}), "not-a-notebook", "Word"),
        ("s1.zip", build_zip({"a.csv": b"1", "hw.html": b"<html>"}), "not-a-notebook", "HTML"),
        ("s1.zip", build_zip({}), "no-notebook", "no notebook"),
        ("s1.zip", build_nested_zip(1)[:-30], "damaged-zip", "damaged"),
        ("s1.zip", build_encrypted_zip(), "encrypted-zip", "password"),
        ("s1.zip", build_nested_zip(limits.MAX_ZIP_DEPTH + 1), "too-large", "nested"),
        ("s1.zip", build_zip({"a/" * 5000 + "hw.ipynb": VALID_NOTEBOOK}), "too-large", "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_error_describes_file_type(tmp_path, name, data, status, expected_text):
    submission = collect_one_file(tmp_path, data, name)
    assert (submission.claimed_id, submission.error.status) == ("s1", status)
    assert expected_text in submission.error.detail.render_text("en")


def test_symlinks_pipes_and_parent_paths_are_not_followed(tmp_path):
    write_files(
        tmp_path, {"outside/hw.ipynb": VALID_NOTEBOOK, "class/s5.zip": build_zip({"../../hw.ipynb": VALID_NOTEBOOK})}
    )
    directory = tmp_path / "class"
    (directory / "s1.ipynb").symlink_to(tmp_path / "outside/hw.ipynb")
    (directory / "s2").symlink_to(tmp_path / "outside")
    os.mkfifo(directory / "s3.ipynb")
    link = zipfile.ZipInfo("hw.ipynb")
    link.external_attr = 0o120777 << 16
    write_files(directory, {"s4.zip": build_zip({link: b"../outside/hw.ipynb"})})
    before = sorted(tmp_path.rglob("*"))
    actual = {file.claimed_id: file.error and file.error.status for file in collect_files([directory])}
    assert actual == {"s1": "link", "s2": "link", "s3": "unreadable", "s4": "link", "s5": None}
    assert sorted(tmp_path.rglob("*")) == before


def apply_edits(data, edits):
    for position, length, patch in edits:
        index = position % (len(data) + 1)
        data = data[:index] + patch + data[index + length :]
    return data


EDITS = st.lists(
    st.tuples(st.integers(0, 5000), st.sampled_from([0, 1, 1, 1, 4, 5000]), st.binary(min_size=1, max_size=1)),
    min_size=1,
    max_size=3,
)
KEYS = "cell_type source input outputs output_type data text image/png attachments ename code markdown"
WORDS = st.sampled_from(KEYS.split())
VALUES = st.recursive(
    st.none() | st.integers() | WORDS | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=4),
    max_leaves=10,
)


@deterministic_settings
@given(
    st.sampled_from([("s1.ipynb", VALID_NOTEBOOK), ("s1.zip", build_nested_zip(1)), ("s1.zip", build_nested_zip(2))]),
    EDITS,
)
def test_corrupted_file_gives_cells_or_error(tmp_path_factory, original, edits):
    name, data = original
    submission = collect_one_file(tmp_path_factory.getbasetemp() / "damaged", apply_edits(data, edits), name)
    assert submission.claimed_id == "s1"
    assert bool(submission.cells) != bool(submission.error)


@deterministic_settings
@given(VALUES, st.booleans())
def test_arbitrary_json_cell_gives_cells_or_error(tmp_path_factory, cell, is_version_3):
    content = {"worksheets": [{"cells": [cell]}]} if is_version_3 else {"cells": [cell]}
    submission = collect_one_file(tmp_path_factory.getbasetemp() / "json", content)
    assert len(submission.cells) == (0 if submission.error else 1)
    assert is_version_3 or not submission.error


@deterministic_settings
@given(st.sampled_from(PLATFORMS), EDITS)
def test_corrupted_download_gives_cells_or_error(tmp_path_factory, platform, edits):
    archive = build_zip(build_download_files(platform, [Student(n, {"hw.ipynb": VALID_NOTEBOOK}) for n in (1, 2)]))
    directory = write_files(tmp_path_factory.getbasetemp() / "download", {"a.zip": apply_edits(archive, edits)})
    actual = list(collect_files([directory], CollectOptions(student_from="folder")))
    assert actual
    assert all(file.claimed_id and bool(file.cells) != bool(file.error) for file in actual)


MEMORY_LIMITED_SCRIPT = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (400_000_000, 400_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from autograder.collect import CollectOptions, collect_files
files = collect_files([pathlib.Path(sys.argv[1])], CollectOptions(student_from="file"))
print(json.dumps({file.claimed_id: file.error and file.error.status for file in files}))
"""


def build_repeated_member_zip(data, count):
    """Return a zip whose index lists one member, with contents `data`, `count` times."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("hw.ipynb", data)
    archive_bytes = buffer.getvalue()
    start, end = archive_bytes.rindex(b"PK\1\2"), archive_bytes.rindex(b"PK\5\6")
    index = archive_bytes[start:end] * count
    return (
        archive_bytes[:start]
        + index
        + archive_bytes[end : end + 12]
        + len(index).to_bytes(4, "little")
        + archive_bytes[end + 16 :]
    )


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the memory cap.")
def test_zip_bombs_are_rejected_within_memory_limit(tmp_path):
    bombs = {
        "large.zip": build_zip({"hw.ipynb": bytes(MAX_NOTEBOOK_BYTES + 1)}),
        "values.ipynb": b'{"cells": [' + b"[]," * 10_000_000 + b"[]]}",
        "members.zip": build_repeated_member_zip(VALID_NOTEBOOK, limits.MAX_ZIP_MEMBER_COUNT + 1),
        "index.zip": build_repeated_member_zip(VALID_NOTEBOOK, 400_000),
        "overlap.zip": build_repeated_member_zip(VALID_NOTEBOOK + b" " * 20_000_000, 150),
        "notebooks.zip": build_repeated_member_zip(VALID_NOTEBOOK, 1000),
    }
    write_files(tmp_path, {"submissions.zip": build_zip({**bombs, "z.ipynb": VALID_NOTEBOOK}), "sparse.ipynb": b""})
    os.truncate(tmp_path / "sparse.ipynb", 10**10)
    process = subprocess.run([sys.executable, "-c", MEMORY_LIMITED_SCRIPT, tmp_path], capture_output=True, check=True)
    rejected = {name.partition(".")[0]: "too-large" for name in [*bombs, "sparse"]}
    assert json.loads(process.stdout) == {**rejected, "z": None}
