"""Write a class's submissions in each course platform's download format, and the matching roster.

students = [Student(17, {"hw.ipynb": build_notebook("x = 1")}), Student(18, {})]  # 18 submits nothing.
download = write_download("canvas", students, tmp_path)
roster = write_roster("canvas", students, tmp_path)
students[0].get_download_id("canvas")  # The `claimed_id` that `collect_files` returns.
"""

import csv
import io
import json
import re
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone

import yaml

PLATFORMS = ("canvas", "moodle", "blackboard", "brightspace", "gradescope")
PACIFIC = timezone(timedelta(hours=-8))


@dataclass
class Student:
    """A synthetic student, whose ids derive from `number`, and their submitted `files` by name."""

    number: int
    files: dict[str, bytes] = field(default_factory=dict)
    late: bool = False
    name: str = ""
    submitted: datetime | None = None  # Only Gradescope shows its zone.

    def __post_init__(self):
        self.submitted = self.submitted or datetime(2030, 1, 31, 21, 1, tzinfo=PACIFIC) + timedelta(days=self.late)
        self.name = self.name or f"Student {self.number:03}"
        self.login = f"s{self.number:03}"
        self.email = f"{self.login}@example.edu"
        self.sid = f"{self.number:07}"

    def get_download_id(self, platform):
        """Return the id that the platform's download gives this student."""
        numbers = {"canvas": 1000, "moodle": 3000, "brightspace": 4000}
        if platform in numbers:
            return str(numbers[platform] + self.number)
        return self.login if platform == "blackboard" else self.sid

    def get_roster_id(self, platform):
        """Return the id of this student's entry in the roster from `write_roster`."""
        return self.get_download_id(platform) if platform in ("canvas", "moodle") else self.sid


def build_notebook(*sources, prompts=()):
    """Return the bytes of a notebook: Markdown cells of `prompts`, then code cells of `sources`."""
    cells = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in prompts]
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells += [{**code, "source": text} for text in sources]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()


def build_zip(files):
    """Return the bytes of a zip that contains `files`, a mapping from path to bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def write_files(directory, files):
    """Write `files`, a mapping from relative path to bytes, into `directory`, and return `directory`."""
    for name, data in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(data)
    return directory


def _generate_canvas_files(students):
    for student in students:
        name = re.sub(r"\W", "", _get_sortable_name(student).lower()) + ("_LATE" if student.late else "")
        for index, (file, data) in enumerate(student.files.items()):
            yield f"{name}_{student.get_download_id('canvas')}_{50000 + 10 * student.number + index}_{file}", data


def _get_sortable_name(student):
    given_name, _, family_name = student.name.rpartition(" ")
    return f"{family_name}, {given_name}" if given_name else family_name


def _generate_moodle_files(students):
    for student in students:
        for file, data in student.files.items():
            yield f"{student.name}_{student.get_download_id('moodle')}_assignsubmission_file/{file}", data


def _generate_blackboard_files(students):
    for student in students:
        stem = f"Homework 1_{student.login}_attempt_{student.submitted:%Y-%m-%d-%H-%M-%S}"
        receipt = (
            f"Name: {student.name} ({student.login})\nAssignment: Homework 1\n"
            "Date Submitted: Thursday, January 31, 2030 9:01:00 PM EST\nCurrent Grade: Needs Grading\n\n"
            "Submission Field:\n\nComments:\n\nFiles:\n"
        )
        for file, data in student.files.items():
            receipt += f"\tOriginal filename: {file}\n\tFilename: {stem}_{file}\n\n"
            yield f"{stem}_{file}", data
        yield f"{stem}.txt", receipt.encode()


def _generate_brightspace_files(students):
    yield "index.html", b"<html><body>Submissions</body></html>"
    for student in students:
        time = student.submitted
        label = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
        for file, data in student.files.items():
            yield f"{student.get_download_id('brightspace')}-9001 - {student.name} - {label}/{file}", data


def _generate_gradescope_files(students):
    metadata = {}
    for student in students:
        directory = f"submission_{7000 + student.number}"
        zone = student.submitted.isoformat()[-6:].replace("+00:00", "Z")
        metadata[directory] = {
            ":submitters": [{":name": student.name, ":sid": student.sid, ":email": student.email}],
            ":created_at": f"{student.submitted:%Y-%m-%d %H:%M:%S}.938335000 {zone}",
            ":score": 0.0,
        }
        for file, data in student.files.items():
            yield f"assignment_2001_export/{directory}/{file}", data
    yield "assignment_2001_export/submission_metadata.yml", yaml.safe_dump(metadata).encode()


def build_download_files(platform, students):
    """Return the download of `platform`, as a mapping from path to bytes."""
    generators = dict(
        zip(
            PLATFORMS,
            (
                _generate_canvas_files,
                _generate_moodle_files,
                _generate_blackboard_files,
                _generate_brightspace_files,
                _generate_gradescope_files,
            ),
            strict=True,
        )
    )
    return dict(generators[platform]([student for student in students if student.files]))


def write_download(platform, students, directory, *, unpacked=False):
    """Write the download into `directory`, and return the path of the zip or of its unpacked form."""
    files = build_download_files(platform, students)
    if unpacked:
        return write_files(directory / platform, files)
    return write_files(directory, {f"{platform}.zip": build_zip(files)}) / f"{platform}.zip"


def build_roster_rows(platform, students, *, title="Homework 1", maximum=20):
    """Return the export of `platform` (also "moodle-gradebook", "classroom" or "plain"), header first."""
    if platform == "canvas":
        return [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{title} (2001)", "Current Score"],
            ["", "", "", "", "", "Manual Posting", ""],
            ["    Points Possible", "", "", "", "", f"{maximum:.2f}", "(read only)"],
            *(
                [
                    _get_sortable_name(student),
                    student.get_download_id(platform),
                    student.sid,
                    student.login,
                    "Section A",
                    "",
                    "",
                ]
                for student in students
            ),
            ["Student, Test", "999", "", "0a1b2c", "Section A", "", ""],
        ]
    if platform == "moodle":
        header = (
            "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
            "Last modified (submission),Last modified (grade),Feedback comments"
        )
        other_fields = ["Submitted for grading", "", f"{maximum:.2f}", "Yes", "-", "-", ""]
        return [
            header.split(","),
            *(
                [f"Participant {student.get_download_id(platform)}", student.name, student.email, *other_fields]
                for student in students
            ),
        ]
    header, row = {
        "moodle-gradebook": (
            f"First name,Last name,ID number,Institution,Department,Email address,Assignment: {title} (Real)",
            "{given_name}|{family_name}|{student.sid}|||{student.email}|-",
        ),
        "blackboard": (
            "Last Name,First Name,Username,Student ID",
            "{family_name}|{given_name}|{student.login}|{student.sid}",
        ),
        "brightspace": (
            "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator",
            "#{student.sid}|#{student.login}|{family_name}|{given_name}|#",
        ),
        "gradescope": ("Name,SID,Email", "{student.name}|{student.sid}|{student.email}"),
        "classroom": (f"Last Name,First Name,Email Address,{title}", "{family_name}|{given_name}|{student.email}|"),
        "plain": ("Student ID,Name,Email", "{student.sid}|{student.name}|{student.email}"),
    }[platform]
    rows = [header.split(",")]
    if platform == "classroom":
        rows += [["Date", "", "", "Jan 31, 2030"], ["Points", "", "", str(maximum)], ["Class average", "", "", ""]]
    for student in students:
        given_name, _, family_name = student.name.rpartition(" ")
        rows.append(
            [
                field_template.format(student=student, given_name=given_name, family_name=family_name)
                for field_template in row.split("|")
            ]
        )
    return rows


def write_rows(path, rows, *, separator=",", encoding="utf-8"):
    """Write `rows` as a CSV file at `path`, and return `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows(rows)
    return path


def write_moodle_worksheet(students, directory):
    """Write Moodle's worksheet with each student's submission time."""
    rows = build_roster_rows("moodle", students)
    for row, student in zip(rows[1:], students, strict=True):
        row[rows[0].index("Last modified (submission)")] = f"{student.submitted:%A, %d %B %Y, %I:%M %p}"
    return write_rows(directory / "worksheet.csv", rows, encoding="utf-8-sig")


def write_roster(platform, students, directory, *, title="Homework 1", maximum=20):
    """Write the export of `platform` into `directory`, in that platform's encoding, and return its path."""
    rows = build_roster_rows(platform, students, title=title, maximum=maximum)
    if platform == "blackboard":
        return write_rows(directory / "blackboard-roster.xls", rows, separator="\t", encoding="utf-16")
    return write_rows(directory / f"{platform}-roster.csv", rows, encoding="utf-8-sig")
