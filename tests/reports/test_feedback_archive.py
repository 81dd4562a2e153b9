"""Each feedback zip, read by its platform's own rule for matching a file to a student."""

import io
import json
import re
import zipfile
from datetime import datetime

import nbformat
import pytest

from autograder.labkit.notebook.free_response import read_free_responses
from autograder.labkit.notebook.reader import read_cells
from tests.downloads import Student, build_download_files, build_zip, write_download, write_roster
from tests.workspace import LINE_LESSON, encode_notebook, read_csv_rows

SCRIPT = "<script>alert(1)</script> $x$ [a](b)"


def find_canvas_recipient(name, download):
    """The first two parts that are all digits must be a student and one of their own attachments."""

    def list_ids(name):
        return [part for part in name.rpartition("/")[2].split("_") if part.isdigit()][:2]

    (upload,) = (upload for upload in download if list_ids(upload) == list_ids(name))
    assert upload.rpartition(".")[2] == name.rpartition(".")[2]  # The file is given the upload's name.
    return list_ids(name)[0]


def find_moodle_recipient(name, download):
    """A part of the path must split at `_` into a name, the participant's number, and the plugin."""
    (parts,) = (parts for part in name.split("/") if len(parts := part.split("_")) >= 4)
    assert parts[2:4] == ["assignsubmission", "file"] and name.rpartition("/")[2][0] not in ".~"
    return parts[1]


def find_brightspace_recipient(name, download):
    """The path must start with a directory name from the download."""
    directory, _ = name.split("/")
    assert any(upload.startswith(f"{directory}/") for upload in download)
    return directory.partition("-")[0]


RECIPIENT_FINDERS = {
    "canvas": find_canvas_recipient,
    "moodle": find_moodle_recipient,
    "brightspace": find_brightspace_recipient,
}


def extract_text(data):
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data.decode()
    with zipfile.ZipFile(io.BytesIO(data)) as inner:
        return "".join(inner.read(name).decode() for name in inner.namelist())


def read_feedback_archive(workspace, platform):
    with zipfile.ZipFile(workspace.results_directory / f"gradebooks/{platform}-line-feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def create_students(workspace):
    def build_submission(number):
        return encode_notebook(workspace.create_notebook("explained", free_response=f"Essay{number}"))

    imitation = "student002_1002_50020_hw.ipynb"  # Inside a zip, a student may name a file as they like.
    files = [
        {"hw.ipynb": build_submission(1)},
        {"hw_2_3.ipynb": build_submission(2)},
        {"hw.zip": build_zip({imitation: build_submission(3)})},
    ]
    files += [{"hw.ipynb": b"{"}, {"hw.ipynb": build_submission(5)}, {}]
    return [Student(number, student_files, late=number == 2) for number, student_files in enumerate(files, 1)]


@pytest.mark.parametrize("platform", RECIPIENT_FINDERS)
def test_archive_returns_each_student_only_their_own_feedback(workspace, platform):
    find_recipient = RECIPIENT_FINDERS[platform]
    students = create_students(workspace)
    workspace.run_grade(
        write_download(platform, students, workspace.root), roster=write_roster(platform, students, workspace.root)
    )
    workspace.edit_marks_csv(
        {},
        *(
            {"student": student.get_roster_id(platform), "comment": f"Comment{student.number}"}
            for student in students[:5]
        ),
    )
    workspace.run_report()
    # The fifth uploaded the sixth's work. Its feedback must not go back to the fifth.
    workspace.reassign_submission(
        workspace.read_grades()[students[4].get_roster_id(platform)]["file"], students[5].get_roster_id(platform)
    )
    download = build_download_files(platform, students)
    feedback_by_id = {
        find_recipient(name, download): extract_text(data)
        for name, data in read_feedback_archive(workspace, platform).items()
    }
    expected = {student.get_download_id(platform): student.number for student in students[:4]} | (
        {"3006": 5} if platform == "moodle" else {}
    )
    assert feedback_by_id.keys() == expected.keys()
    for student_id, number in expected.items():
        assert set(re.findall(r"(?:Essay|Comment)(\d)", feedback_by_id[student_id])) == {str(number)}
        assert "confounder" not in feedback_by_id[student_id] and "fit.ssr" not in feedback_by_id[student_id]


def test_feedback_notebook_is_valid_with_results_below_questions(workspace, harness):
    students = create_students(workspace)[:2]
    workspace.run_grade(write_download("canvas", students, workspace.root))
    workspace.edit_marks_csv({"Essay1": "2"}, {"student": "1001", "question": "q4", "comment": SCRIPT})
    workspace.run_report()
    data = read_feedback_archive(workspace, "canvas")["001student_1001_50010_hw.ipynb"]
    nbformat.validate(json.loads(data))
    sources = [cell["source"] for cell in json.loads(data)["cells"]]
    assert "Total **6 / 9**" in sources[0]
    assert "explained sum" in sources[sources.index('grader.check("q2")') + 1]
    (comment_source,) = (source for source in sources[sources.index("Essay1") :] if "alert" in source)
    assert sources.index(comment_source) == sources.index("Essay1") + 1
    assert "2 / 3" in comment_source and not re.search(r"<script|\$|\[a\]", comment_source)
    # If it is resubmitted, the feedback is not taken for the student's text.
    assert [
        answer.full_text
        for answer in read_free_responses(read_cells(data), harness.get_spec(LINE_LESSON).answer_key).values()
    ] == ["Essay1"]


def test_second_moodle_worksheet_updates_grade_and_omits_comments(workspace):
    """Moodle ignores a row that is older than its grade, and erases its comment if it imports an empty one."""
    students = create_students(workspace)[:2]
    workspace.run_grade(
        write_download("moodle", students, workspace.root), roster=write_roster("moodle", students, workspace.root)
    )
    workspace.edit_marks_csv({"Essay1": "2", "Essay2": "2"})
    workspace.run_report()
    upload_time = datetime.now().timestamp()
    workspace.edit_marks_csv({"Essay1": "3"})
    workspace.run_report()
    first, _ = read_csv_rows(workspace.results_directory / "gradebooks/moodle-worksheet-line.csv")
    assert datetime.fromisoformat(first["Last modified (grade)"]).timestamp() + 60 >= upload_time
    assert first["Grade"] == "15.56" and "Feedback comments" not in first
