import csv
import os

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.collect.roster import read_roster
from autograder.errors import ReglabError
from autograder.fileio import write_atomically
from autograder.spreadsheets import normalize_id, parse_number, read_sheet, reader, write_sheet
from tests.downloads import build_zip, write_rows

HEADER = ["Student ID", "Name", "Mark"]


def has_name_column(fields):
    return "Name" in fields


def get_all_rows(sheet):
    return [sheet.header, *(row.fields for row in sheet.rows)]


@pytest.mark.parametrize("is_header", [None, has_name_column])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("encoding", "name"),
    [("utf-8", "학생"), ("utf-8-sig", "학생"), ("utf-16", "학생"), ("cp949", "학생"), ("cp1252", "Élève")],
)
def test_encoding_separator_and_title_rows_do_not_change_table(tmp_path, encoding, name, separator, is_header):
    first, second = ["007", f"{name}, 007", "1,5"], ["018", f"{name} 018", ""]
    rows = [["Marks, autumn; 2030"], [], HEADER, first, ["", "", ""], second]
    path = write_rows(tmp_path / "a.csv", rows, separator=separator, encoding=encoding)
    sheet = read_sheet(path, is_header=is_header)
    assert get_all_rows(sheet) == [HEADER, first, second]
    assert [row.number for row in sheet.rows] == [4, 6]
    assert (sheet.separator, sheet.find_column("nope", " student_id"), sheet.find_column("nope")) == (
        separator,
        0,
        None,
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sep=;\r\na,b;c\r\n1,5;2\r\n", [["a,b", "c"], ["1,5", "2"]]),
        ("a;b\n1,5;2,5\n3,5;4,5\n", [["a", "b"], ["1,5", "2,5"], ["3,5", "4,5"]]),
        ("id\n007\n", [["id"], ["007"]]),
        ('a, b,,\r1, "x, y",,\r2\r', [["a", "b"], ["1", "x, y"], ["2", ""]]),
        (',a,b\n0,="007",2\n', [["", "a", "b"], ["0", "007", "2"]]),
    ],
)
def test_hand_written_csv_is_parsed(tmp_path, text, expected):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert get_all_rows(read_sheet(tmp_path / "a.csv")) == expected


@pytest.mark.parametrize("other_rows", [0, 500])
@pytest.mark.parametrize(
    ("encoding", "text"),
    [("cp1252", text) for text in ("Student Conceição", "Größe", "créé", "don’t", "STUDENT MÜLLER")]
    + [("cp949", text) for text in ("좋음", "학생 똠", "x축 단위", "cut short…")]
    + [("utf-8", "STUDENT CONCEIÇÃO"), ("utf-8-sig", "Jää"), ("utf-16", "똠")],
)
def test_encoding_is_detected_from_one_non_ascii_field(tmp_path, encoding, text, other_rows):
    rows = [HEADER, *[["1", "Student", "2"]] * other_rows, ["2", text, "3"]]
    assert get_all_rows(read_sheet(write_rows(tmp_path / "a.csv", rows, encoding=encoding))) == rows


@pytest.mark.parametrize(
    "data",
    [f"Name\n{text}\n".encode("cp949") for text in ("똠", "굿", "x축", "R²")]
    + ["Name\n¡Ánimo!\n".encode("cp1252"), "Name\n학생들".encode("cp949")[:-1]]
    + [b"\xef\xbb\xbfName\n\xe9\n", b"Name\n\x81\n"],
)
def test_ambiguous_encoding_is_rejected(tmp_path, data):
    (tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(ReglabError, match=r"encoding .*; save it as CSV UTF-8"):
        read_sheet(tmp_path / "a.csv")


@pytest.mark.parametrize("text", ["007", "1000", "1004.5", "1004.05", "a1.0", ""])
def test_normalize_id_keeps_other_ids(text):
    assert normalize_id(text) == text


@pytest.mark.parametrize("saved", ["1004.0", "1004,0", 1004.0])
def test_roster_id_loses_decimal_zero(tmp_path, saved):
    rows = [HEADER, [saved, "Student 1004", ""]]
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(tmp_path / "a.xlsx")
    for path in (tmp_path / "a.xlsx", write_rows(tmp_path / "a.csv", rows)):
        assert [entry.student_id for entry in read_roster(path).entries] == ["1004"]


def test_workbook_is_read_as_displayed(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes"])
    worksheet = workbook.create_sheet()
    for row in (["Marks"], [], HEADER, [7, "학생 007", 0.1 + 0.2], ["018", None, 2.0]):
        worksheet.append(row)
    worksheet["A4"].number_format = "000"
    workbook.save(tmp_path / "a.xlsx")
    sheet = read_sheet(tmp_path / "a.xlsx", is_header=has_name_column)
    assert get_all_rows(sheet) == [HEADER, ["007", "학생 007", "0.3"], ["018", "", "2"]]
    assert [row.number for row in sheet.rows] == [4, 5]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"a,b\n1,2\n", "column titles"),
        (b"Name,Mark\nx,1\ny,1,5\n", "row 3 has more cells"),
        (b'Name,Mark\n"x,1\ny,2\n', "row 2 has a quotation mark"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        (build_zip({"a": b""}), "not a usable xlsx"),
        (b"Name" + b"," * 3000 + b"\n" + b"x\n" * 1000, "more than 2,000,000 cells"),
    ],
    ids=range(7),
)
def test_malformed_file_is_rejected_with_cause(tmp_path, data, cause):
    (tmp_path / "a.csv").write_bytes(data)
    with pytest.raises(ReglabError, match=cause):
        read_sheet(tmp_path / "a.csv", is_header=has_name_column)


def test_missing_and_oversized_files_are_refused(tmp_path):
    with pytest.raises(ReglabError, match="No such file"):
        read_sheet(tmp_path / "a.csv")
    (tmp_path / "a.csv").touch()
    os.truncate(tmp_path / "a.csv", reader.MAX_FILE_BYTES + 1)
    with pytest.raises(ReglabError, match="larger than"):
        read_sheet(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (" 2 ", 2),
        ("1,5", 1.5),
        ("0,125", 0.125),
        ("2.375", 2.375),
        ("1,234.5", 1234.5),
        ("−1", -1),
        (",5", 0.5),
    ],
)
def test_parse_number_accepts_locale_formats(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1,234", "ambiguous"), ("1e999", "finite")]
    + [(text, "not a number") for text in ("", "nan", "inf", "1_0", "1,2,3", "1 2", "3/4", "50%", "1²")],
)
def test_parse_number_rejects_invalid_text(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_number(text)


def test_writer_escapes_formulas_but_not_numbers(tmp_path):
    write_sheet(tmp_path / "a.csv", "abcdef", [["=1+1", "\t@x", "-1+1", -1.5, "-2", None]])
    with (tmp_path / "a.csv").open(encoding="utf-8", newline="") as stream:
        (row,) = csv.DictReader(stream)
    assert row == {"a": "'=1+1", "b": "'\t@x", "c": "'-1+1", "d": "-1.5", "e": "-2", "f": ""}


def test_non_ascii_output_has_byte_order_mark(tmp_path):
    write_sheet(tmp_path / "a.csv", ["학번"], [])
    assert (tmp_path / "a.csv").read_bytes() == "학번\r\n".encode("utf-8-sig")


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("'=-+@\",;|\t\r\n 1a학é") | st.text(st.characters(codec="utf-8")), min_size=2, max_size=2))
def test_text_survives_round_trip(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    write_sheet(path, HEADER, [["007", *texts]])
    assert get_all_rows(read_sheet(path)) == [HEADER, ["007", *texts]]


def test_failed_atomic_write_keeps_old_file(tmp_path, monkeypatch):
    def raise_disk_full(_):
        raise OSError("No space left on device")

    write_atomically(tmp_path / "a", "old")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(OSError, match="No space"):
        write_atomically(tmp_path / "a", "new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("comment", ["It doesn’t follow", "Très bien", "Übung 2"])
def test_western_text_is_not_decoded_as_korean(tmp_path, comment):
    rows = [HEADER, ["007", "Student 007", comment]]
    assert get_all_rows(read_sheet(write_rows(tmp_path / "a.csv", rows, encoding="cp1252"))) == rows
