"""`resolve_student` gives different students different ids."""

import pytest

from autograder.collect.display_id import DisplayId
from autograder.collect.identity import KnownStudents, Resolution, resolve_student
from autograder.collect.roster import read_roster
from autograder.collect.roster_matching import RosterMatcher
from autograder.collect.submitted_file import IdentityHints

ANA = IdentityHints("3001", "Ana Silva", platform="moodle")
BEN = IdentityHints("3001", "Ben Okafor", platform="moodle")


@pytest.fixture
def roster(tmp_path):
    path = tmp_path / "roster.csv"
    path.write_text("Student ID,Name\n20300001,Ana Silva\n3001,Jo Park\n", encoding="utf-8")
    return RosterMatcher(read_roster(path))


def test_roster_match_gives_roster_id(roster):
    assert resolve_student(ANA, roster, KnownStudents()) == Resolution(DisplayId("20300001"), is_on_roster=True)


def test_id_of_another_roster_entry_is_unmatched(roster):
    assert resolve_student(BEN, roster, KnownStudents()) == Resolution(DisplayId("3001", is_unmatched=True))


def test_second_name_for_one_id_is_qualified():
    known_students = KnownStudents()
    student_ids = [resolve_student(hints, None, known_students).display_id.render() for hints in (ANA, BEN, ANA)]
    assert student_ids == ["3001", "3001 Ben Okafor", "3001"]


def test_qualified_id_persists_without_its_collision():
    qualified_id = DisplayId("3001", name=BEN.name)
    assert resolve_student(BEN, None, KnownStudents([(BEN, qualified_id)])).display_id == qualified_id


def test_plain_id_has_precedence_over_older_roster_match():
    known_students = KnownStudents([(ANA, DisplayId("20300001")), (BEN, DisplayId("3001"))])
    assert resolve_student(BEN, None, known_students).display_id == DisplayId("3001")
