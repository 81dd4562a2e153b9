"""The students, times and files that are found in each platform's download."""

from datetime import datetime

import pytest

from autograder.collect import collect_files
from tests.collect.outcomes import build_authored_notebook, collect_outcomes
from tests.downloads import PACIFIC, PLATFORMS, Student, build_download_files, build_zip, write_download, write_files


@pytest.mark.parametrize("packaging", ["zip", "unpacked", "wrapped", "zip in a directory", "zip in a zip", "glob"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_download_gives_one_outcome_per_file_in_any_packaging(tmp_path, platform, packaging):
    export = build_zip({"hw.ipynb": build_authored_notebook("3"), ".OTTER_LOG": b"\x80", "__MACOSX/._hw.ipynb": b"\0"})
    students = [
        Student(1, {"hw (1).ipynb": build_authored_notebook("1"), "hw.pdf": b"%PDF-1.7"}, late=True),
        Student(
            2,
            {"hw.ipynb": build_authored_notebook("2"), "hw-1.ipynb": build_authored_notebook("2")[:50]},
            name="Student 001",
        ),
        Student(3, {"hw_2030_11_30T23_59_00_123456.zip": export}, name="학생 003"),
        Student(4, {"hw.pdf": b"%PDF-1.7"}),
        Student(5, {"results.csv": b"a,b"}),
        Student(6),
    ]
    files = build_download_files(platform, students)
    wrapped = {f"stats/week one/{name}": data for name, data in files.items()}
    layouts = {
        "wrapped": wrapped,
        "zip in a directory": {"a.zip": build_zip(wrapped), "roster.csv": b"id"},
        "zip in a zip": {"a.zip": build_zip({"b.zip": build_zip(files)})},
    }
    if packaging in layouts:
        path = write_files(tmp_path, layouts[packaging])
    else:
        path = write_download(platform, students, tmp_path, unpacked=packaging != "zip")
    expected = [
        (1, "1"),
        (2, "2"),
        (2, "damaged-notebook"),
        (3, "3"),
        (4, "not-a-notebook"),
        (5, "no-notebook"),
    ]
    paths = list(path.iterdir()) if packaging == "glob" else [path]
    assert collect_outcomes(*paths) == [
        (Student(number).get_download_id(platform), outcome) for number, outcome in expected
    ]


@pytest.mark.parametrize("platform", PLATFORMS)
def test_download_reports_available_time_and_late_label(tmp_path, platform):
    students = [
        Student(1, {"hw.ipynb": build_authored_notebook("1")}, late=True),
        Student(2, {"hw.ipynb": build_authored_notebook("2")}),
    ]
    late, punctual = collect_files([write_download(platform, students, tmp_path)])
    assert (late.is_late, punctual.is_late) == ((True, False) if platform == "canvas" else (None, None))
    expected_time = datetime(2030, 2, 1, 21, 1, tzinfo=PACIFIC if platform == "gradescope" else None)
    assert late.submitted_at == (None if platform in ("canvas", "moodle") else expected_time)
    assert late.name == ("001student" if platform == "canvas" else "Student 001")
    assert late.file.startswith(f"{platform}.zip/")


def test_gradescope_group_submission_is_given_to_each_member(tmp_path):
    metadata = b"""---
submission_1:
  :submitters:
  - {":name": Student 007, ":sid": 007, ":email": s007@example.edu}
  - :name: !ruby/string Student 008
    :sid:
    :email: s008@example.edu
  :created_at: &1 2030-01-31 21:01:00.5 Z
  :history:
  - :submitters: [{":sid": other}]
    :created_at: *1
submission_2:
  :submitters: [{":sid": none, ":email": s009@example.edu}, {":sid": none, ":email": s010@example.edu}]
"""
    write_files(tmp_path, {"submission_metadata.yml": metadata, "submission_1/hw.ipynb": build_authored_notebook("x")})
    members_without_files = [(f"s{number:03}@example.edu", "no-notebook") for number in (9, 10)]
    assert collect_outcomes(tmp_path) == [("007", "x"), ("s008@example.edu", "x"), *members_without_files]
    write_files(tmp_path, {"submission_metadata.yml": b"[" * 100_000})
    assert collect_outcomes(tmp_path, student_from="folder") == [
        ("submission_1", "x"),
        ("submission_metadata.yml", "damaged-download"),
    ]


@pytest.mark.parametrize(
    ("created_at", "expected"),
    [
        ("2030-01-31 21:01:00.938335000 Z", "2030-01-31T21:01:00+00:00"),
        ("2030-01-31 21:01:00.000000000 -08:00", "2030-01-31T21:01:00-08:00"),
        ("2030-01-31T21:01:00+05:30", "2030-01-31T21:01:00+05:30"),
        ("2030-01-31 21:01:00", "2030-01-31T21:01:00+00:00"),
        ("yesterday", None),
    ],
)
def test_gradescope_time_keeps_its_zone(tmp_path, created_at, expected):
    metadata = f"submission_1:\n  :submitters:\n  - :sid: '1'\n  :created_at: {created_at}\n"
    files = {"submission_metadata.yml": metadata.encode(), "submission_1/hw.ipynb": build_authored_notebook("x")}
    (submission,) = collect_files([write_files(tmp_path, files)])
    assert (submission.submitted_at and submission.submitted_at.isoformat()) == expected


def test_blackboard_receipt_overrides_file_names(tmp_path):
    files = {
        "H_x_attempt_2030-01-31-23-59-00.txt": b"Name: Student 001 (s_1)\r\n\tFilename: H1a2b.ipynb\r\n",
        "H1a2b.ipynb": build_authored_notebook("1"),
        "H_s2_attempt_2030-01-31-23-59-00.txt": b"Name: Student 002 (s2)\nFiles:\n",
    }
    assert collect_outcomes(write_files(tmp_path, files)) == [("s2", "no-notebook"), ("s_1", "1")]


def test_brightspace_student_id_position_is_detected(tmp_path):
    files = {
        f"9001-{n} - Student - {n} - Jan 31, 2030 12:05 AM/hw.ipynb": build_authored_notebook(n) for n in ("41", "42")
    }
    actual = [(file.claimed_id, file.name, file.submitted_at) for file in collect_files([write_files(tmp_path, files)])]
    assert actual == [(n, f"Student - {n}", datetime(2030, 1, 31, 0, 5)) for n in ("41", "42")]


def test_pdf_is_reported_despite_notebook_in_other_download(tmp_path):
    other_name = Student(2, {"hw.ipynb": build_authored_notebook("2")})
    write_download("canvas", [Student(1, {"hw.ipynb": build_authored_notebook("1")}), other_name], tmp_path / "anova")
    write_download("canvas", [Student(1, {"hw.pdf": b"%PDF"}), other_name], tmp_path / "ridge")
    expected = [("1001", "1"), ("1001", "not-a-notebook"), ("1002", "2"), ("1002", "2")]
    assert collect_outcomes(*tmp_path.glob("*/canvas.zip")) == collect_outcomes(tmp_path) == expected


def test_single_student_canvas_downloads_keep_their_ids(tmp_path):
    for number, name in enumerate(["submissions.zip", "submissions (1).zip"], start=1):
        files = build_download_files("canvas", [Student(number, {"hw.ipynb": build_authored_notebook("x")})])
        write_files(tmp_path, {name: build_zip(files)})
    assert collect_outcomes(tmp_path) == [("1001", "x"), ("1002", "x")]
