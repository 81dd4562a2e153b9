"""A platform needs only a subclass of `Platform` and an entry in the registry."""

from typing import ClassVar

import pytest

from autograder.collect import collect_files
from autograder.collect.roster import read_roster
from autograder.collect.roster_matching import RosterMatcher
from autograder.lms import (
    PLATFORMS,
    DownloadedSubmission,
    GradebookColumn,
    Platform,
    PlatformIdentity,
    detection,
    get_term_student_id,
    registry,
)
from autograder.lms.exports import GradebookTable
from autograder.lms.roster import has_column, read_field
from autograder.reports import lms_exports
from autograder.reports.gradebooks import fill_gradebook
from tests.downloads import Student, build_notebook, write_files, write_roster, write_rows


class ExamplePlatform(Platform):
    """Names each file `<id>@example.ipynb`, and has that id in the Example Key column of its export."""

    name = "example"
    gradebook_instructions: ClassVar = {name: "In Example: Import."}

    def parse_download(self, nodes):
        return [
            DownloadedSubmission(self.name, PlatformIdentity(node.name.partition("@")[0]), [node], node.relative_path)
            for node in nodes
            if node.name.endswith("@example.ipynb")
        ]

    def detect_roster_format(self, sheet):
        return self.name if has_column(sheet, "example key") else None

    def read_platform_id(self, sheet, row):
        return read_field(sheet, row, "example key")

    def build_gradebook(self, roster, column, all_columns):
        return GradebookTable(self.name, "the grades", ["Key", "Points"], list(map(list, column.points.items())))


def test_registered_platform_is_used_from_download_to_gradebook(tmp_path, monkeypatch):
    for module in (registry, detection, lms_exports):
        monkeypatch.setattr(module, "PLATFORMS", (*PLATFORMS, ExamplePlatform()))
    roster = read_roster(write_rows(tmp_path / "roster.csv", [["Name", "Example Key"], ["Student A", "k1"]]))
    (file,) = collect_files([write_files(tmp_path / "download", {"k1@example.ipynb": build_notebook("x = 1")})])
    assert (file.platform, RosterMatcher(roster).match_hints(file.hints).name) == ("example", "Student A")

    (export,) = fill_gradebook(roster, [GradebookColumn("hw", ["Homework"], 10, {"k1": 7})], tmp_path)
    assert export.path.read_text(encoding="utf-8-sig").split() == ["Key,Points", "k1,7"]
    assert export.upload_instructions == "In Example: Import."
    assert export.path.name in lms_exports.list_upload_names("hw")


def test_platform_names_are_distinct_and_nonempty():
    assert len({platform.name for platform in PLATFORMS} - {""}) == len(PLATFORMS)


@pytest.mark.parametrize(
    ("export_format", "expected"),
    [("moodle", "s001@example.edu"), ("moodle-gradebook", "0000001"), ("canvas", "1001"), ("plain", "0000001")],
)
def test_term_student_id_comes_from_roster(tmp_path, export_format, expected):
    roster = read_roster(write_roster(export_format, [Student(1)], tmp_path))
    (entry,) = roster.entries
    assert get_term_student_id(entry.student_id, entry.name, roster, entry, []) == expected


@pytest.mark.parametrize(("platform", "expected"), [("moodle", "Student A"), ("canvas", "3001"), ("", "3001")])
def test_term_student_id_without_roster_is_name_if_ids_differ_by_assignment(platform, expected):
    assert get_term_student_id("3001", "Student A", None, None, [(platform, "3001")]) == expected
