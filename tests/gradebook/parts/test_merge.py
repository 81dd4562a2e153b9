"""Merging a part: what is kept, what is corrected, and what is never overwritten."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.errors import ReglabError
from autograder.gradebook.rubric import switch_mode
from autograder.store.connection import open_store
from autograder.web.commands import RubricEditRequest, apply_rubric_edit
from autograder.web.page_state import PageCursor, build_page_state
from tests.gradebook.parts.graders import (
    SUN,
    TRIAL,
    count_entries,
    fill_marks_csv,
    open_grader,
    read_entry,
    read_rubric,
    split_workspace,
)
from tests.workspace import read_csv_rows


@pytest.fixture
def part(workspace):
    (directory,) = split_workspace(workspace)
    return directory


def read_points(workspace):
    return [written for (written,) in workspace.read_grade_rows("written")]


def zip_part(directory, archive_path):
    return Path(shutil.make_archive(archive_path, "zip", directory.parent, directory.name))


def assert_one_warning(workspace, *fragments):
    (warning,) = workspace.warnings
    assert all(fragment in warning for fragment in fragments), warning
    workspace.warnings.clear()


def test_merge_keeps_items_adjustments_and_grader_and_is_idempotent(workspace, part):
    results = workspace.results_directory
    with open_grader(results) as instructor:
        instructor.add_item(-1, "Too long.")  # It takes the id that the part's first item has.
    with open_grader(part) as grader:
        grader.add_item(-0.5, "Vague.")
        grader.add_item(0, "Unused.")
        grader.grade_response("One.", SUN, "Vague.", adjustment=0.25, comment="Close.")
        grader.grade_response("Two.", adjustment=0)
    renamed = part.rename(part.with_name("alice"))
    returned_files = {path: path.read_bytes() for path in renamed.rglob("*") if path.is_file()}
    workspace.run_report(renamed)
    assert read_entry(results, "One.") == (1.75, [SUN, "Vague."], 0.25, "Close.", "alice")
    assert read_rubric(results) == [(2, SUN), (1, TRIAL), (-1, "Too long."), (-0.5, "Vague."), (0, "Unused.")]
    assert read_points(workspace) == ["1.75", "0", ""]
    graders = {row["text"]: row["merged_from"] for row in read_csv_rows(workspace.marks_csv)}
    assert graders == {"One.": "alice", "Two.": "alice", "Three.": ""}

    state = count_entries(results), read_rubric(results), workspace.marks_csv.read_bytes()
    workspace.run_report(renamed, renamed.parent, renamed / "marks.csv")
    assert (count_entries(results), read_rubric(results), workspace.marks_csv.read_bytes()) == state
    assert {path: path.read_bytes() for path in renamed.rglob("*") if path.is_file()} == returned_files
    assert workspace.warnings == []


def test_correction_applies_from_a_zip_and_an_old_copy_undoes_nothing(workspace, part, tmp_path):
    with open_grader(part) as grader:
        grader.grade_response("One.", SUN)
        grader.grade_response("Two.", TRIAL)
    old_copy = shutil.copytree(part, tmp_path / "alice")
    workspace.run_report(old_copy)
    with open_grader(part) as grader:
        grader.grade_response("One.", SUN, TRIAL)
        grader.grade_response("Two.")
    workspace.run_report(zip_part(part, tmp_path / "corrected (1)"))
    assert read_entry(workspace.results_directory, "One.") == (3, [SUN, TRIAL], None, "", "alice")
    assert (read_points(workspace), workspace.warnings) == (["3", "", ""], [])

    workspace.run_report(old_copy)
    assert read_points(workspace) == ["3", "", ""]
    assert_one_warning(workspace, "a later copy", "'s1': 2 in the part, 3 stored")

    with open_grader(old_copy) as grader:  # This copy has never had the correction.
        for adjustment in (0.1, 0.2, 0.3):
            grader.grade_response("One.", adjustment=adjustment)
    workspace.run_report(old_copy)
    assert read_points(workspace) == ["3", "", ""]


def test_renaming_after_a_merge_renames_the_entries(workspace, part):
    fill_marks_csv(part, {"One.": {"points": "1"}})
    workspace.run_report(part)
    for name in ("민준", "part-1 (2)", "민준 copy"):  # The last two are names of copies.
        part = part.rename(part.with_name(name))
        workspace.run_report(part)
        assert read_entry(workspace.results_directory, "One.") == (1, [], 1, "", "민준")


@pytest.mark.parametrize("file_name", ["", "marks.csv"], ids=["directory", "file"])
def test_spreadsheet_grader_corrects_own_entries_under_another_path(workspace, part, tmp_path, file_name):
    fill_marks_csv(part, {"One.": {"points": "1", "comment": "Why?"}, "Two.": {"points": "2"}})
    old_copy = shutil.copytree(part, tmp_path / "first/part-1")
    workspace.run_report(old_copy / file_name)
    fill_marks_csv(part, {"One.": {"points": "2.5"}, "Two.": {"points": ""}})
    workspace.run_report(part / file_name)
    assert read_entry(workspace.results_directory, "One.") == (2.5, [], 2.5, "Why?", "part-1")
    assert (read_points(workspace), workspace.warnings) == (["2.5", "2", ""], [])

    workspace.run_report(old_copy / file_name)
    assert_one_warning(workspace, "a later copy")
    assert read_points(workspace) == ["2.5", "2", ""]

    fill_marks_csv(part, {"One.": {"points": "1"}, "Two.": {"points": "withdraw"}})
    workspace.run_report(part / file_name)
    assert read_points(workspace) == ["1", "", ""]


def test_marks_file_alone_warns_of_items_that_the_directory_then_adds(workspace, part):
    with open_grader(part) as grader:
        grader.grade_response("One.", SUN)
    workspace.run_report(part / "marks.csv")
    assert_one_warning(workspace, "without any ticked rubric items")
    workspace.run_report(part)
    assert read_entry(workspace.results_directory, "One.") == (2, [SUN], None, "", "part-1")


def test_unseen_entries_are_not_overwritten(workspace, part):
    results = workspace.results_directory
    with open_grader(results) as instructor:
        instructor.grade_response("One.", adjustment=3)
        instructor.grade_response("Three.", comment="See me.")
    with open_grader(part) as grader:
        grader.grade_response("One.", SUN)
        grader.grade_response("Two.", SUN)
        grader.grade_response("Three.", TRIAL, comment="Short.")
    workspace.run_report(part)
    assert read_points(workspace) == ["3", "2", "1"]
    assert read_entry(results, "Three.")[3] == "See me."
    assert "'s1': 2 in the part, 3 stored" in "".join(workspace.warnings)
    assert "The comment is not merged" in "".join(workspace.warnings)

    workspace.edit_marks_csv({"One.": "withdraw", "Two.": "0.5"})
    workspace.run_report(part)
    assert read_points(workspace) == ["2", "0.5", "1"]
    assert read_entry(results, "Two.")[4] == ""
    with open_grader(part) as grader:
        grader.grade_response("Two.", SUN, TRIAL)
    workspace.run_report(part)
    assert read_points(workspace) == ["2", "0.5", "1"]
    assert "'s2': 3 in the part, 0.5 stored" in "".join(workspace.warnings)


def test_old_marks_csv_cannot_overwrite_a_merged_entry(workspace, part):
    old_content = workspace.marks_csv.read_bytes()
    fill_marks_csv(part, {"One.": {"points": "1"}})
    workspace.run_report(part)
    workspace.marks_csv.write_bytes(old_content)
    workspace.edit_marks_csv({"One.": "3"})
    with pytest.raises(ReglabError, match="had not seen"):
        workspace.run_report()


def test_mark_of_a_resubmitted_response_does_not_count(workspace, part):
    workspace.submit_notebook("s1", workspace.create_notebook(free_response="Rewritten."))
    workspace.run_grade()
    fill_marks_csv(part, {"One.": {"points": "1"}, "Two.": {"points": "2"}})
    workspace.run_report(part)
    assert read_points(workspace) == ["", "2", ""]
    assert_one_warning(workspace, "submitted another answer", "'s1'")


def test_instructors_item_change_applies_to_merged_and_corrected_entries(workspace, part):
    results = workspace.results_directory
    with open_grader(part) as grader:
        grader.grade_response("One.", SUN, adjustment=0.25)
    with open_grader(results) as instructor:
        instructor.set_item_points(SUN, 1.5)
    workspace.run_report(part)
    assert read_entry(results, "One.")[:3] == (1.75, [SUN], 0.25)
    assert_one_warning(workspace, "has changed since the split", "2.25 in the part, 1.75 stored")

    with open_grader(results) as instructor:
        instructor.set_item_points(SUN, 1)
        instructor.change_rubric(switch_mode(instructor.rubric, "deduct"))
    with open_grader(part) as grader:
        grader.grade_response("One.", SUN, TRIAL)
        grader.grade_response("Two.", TRIAL)
    workspace.run_report(part)
    assert read_points(workspace) == ["2", "1", ""]


@pytest.mark.parametrize("is_mode_first", [True, False])
def test_merged_entry_follows_changes_of_mode_and_items_as_a_stored_one_does(workspace, part, is_mode_first):
    with open_grader(part) as grader:
        grader.grade_response("One.", SUN)
    with open_grader(workspace.results_directory) as instructor:
        instructor.grade_response("Two.", SUN)
        if not is_mode_first:
            instructor.set_item_points(SUN, 1)
        instructor.change_rubric(switch_mode(instructor.rubric, "deduct"))
        if is_mode_first:
            instructor.set_item_points(TRIAL, -0.5)
    workspace.run_report(part)
    assert read_points(workspace)[:2] == ["2.5" if is_mode_first else "1"] * 2


def test_graders_changes_of_shared_rubric_keep_their_points_and_the_instructors_items(workspace, part):
    with open_grader(part) as grader:
        grader.set_item_points(SUN, 1.5)
        grader.grade_response("One.", SUN)
        grader.change_rubric(switch_mode(grader.rubric, "deduct"))
    workspace.run_report(part)
    assert read_entry(workspace.results_directory, "One.")[:3] == (1.5, [SUN], -0.5)
    assert read_rubric(workspace.results_directory) == [(2, SUN), (1, TRIAL)]
    assert_one_warning(workspace, "changed or removed these shared items", SUN)


def test_grader_corrects_an_item_that_they_added(workspace, part):
    with open_grader(part) as grader:
        grader.add_item(-1, "Vague.")
        grader.grade_response("One.", SUN, "Vague.")
    for item_points, expected in ((-1, "1"), (-0.5, "1.5"), (-1, "1")):
        with open_grader(part) as grader:
            grader.set_item_points("Vague.", item_points)
        workspace.run_report(part)
        assert read_points(workspace)[0] == expected
        assert read_rubric(workspace.results_directory)[2:] == [(item_points, "Vague.")]
    assert workspace.warnings == []


@pytest.mark.parametrize(("new_rubric", "expected_items"), [(None, [SUN]), ("- 6: is right", [])])
def test_lesson_update_scales_the_points(workspace, part, new_rubric, expected_items):
    with open_grader(part) as grader:
        grader.grade_response("One.", SUN, adjustment=0.5)
    with open_store(workspace.results_directory) as store:
        lesson = store.lessons["line"]
        *questions, question = lesson.questions
        question = replace(question, points=6, rubric=new_rubric or question.rubric)
        store.save_lesson(replace(lesson, questions=[*questions, question]), store.load_spec("line"))
        store.commit()
    workspace.run_report(part)
    assert read_entry(workspace.results_directory, "One.")[:2] == (5, expected_items)


def update_question(workspace, **fields):
    """Set `fields` of the free-response question, as `--update-lesson` does."""
    with open_store(workspace.results_directory) as store:
        lesson = store.lessons["line"]
        *questions, question = lesson.questions
        store.save_lesson(replace(lesson, questions=[*questions, replace(question, **fields)]), store.load_spec("line"))
        store.commit()


def test_lesson_update_scales_the_adjustment(workspace, part):
    with open_grader(part) as grader:
        grader.grade_response("One.", adjustment=3)
    update_question(workspace, points=1.5)
    workspace.run_report(part)
    assert read_entry(workspace.results_directory, "One.")[:3] == (1.5, [], 1.5)


def test_mode_of_first_imported_item_converts_stored_adjustments(workspace):
    update_question(workspace, rubric="No criteria.")
    with open_grader(workspace.results_directory) as instructor:
        instructor.grade_response("One.", adjustment=3)
    (part,) = split_workspace(workspace)
    with open_grader(part) as grader:
        grader.change_rubric(switch_mode(grader.rubric, "deduct"))
        grader.add_item(-1, "Vague.")
    workspace.run_report(part)
    assert read_entry(workspace.results_directory, "One.")[:3] == (3, [], 0)


def test_first_item_sets_mode_in_part_without_criteria(workspace):
    update_question(workspace, rubric="No criteria.")
    with open_store(workspace.results_directory) as store:
        store.settings.set_rubric([], [])
        store.commit()
    (part,) = split_workspace(workspace)
    with open_grader(part) as grader:
        request = RubricEditRequest(assignment_id="line", free_response_name="cause", points="-1", comment="Vague.")
        apply_rubric_edit(grader.gradebook, request)
        grader.grade_response("One.", "Vague.")
    workspace.run_report(part)
    assert read_entry(workspace.results_directory, "One.")[:3] == (2, ["Vague."], None)


def test_merged_item_changes_rubric_revision_of_open_page(workspace, part):
    def read_rubric_revision():
        with open_grader(workspace.results_directory) as instructor:
            return build_page_state(instructor.gradebook, PageCursor())["rubric_revision"]

    initial_revision = read_rubric_revision()
    with open_grader(part) as grader:
        grader.grade_response("One.", SUN)
    workspace.run_report(part)
    assert read_rubric_revision() == initial_revision
    with open_grader(part) as grader:
        grader.add_item(-0.5, "Vague.")
    workspace.run_report(part)
    assert read_rubric_revision() != initial_revision


def test_invalid_input_is_refused_and_changes_nothing(workspace, graded_workspace, part, tmp_path):
    fill_marks_csv(part, {"One.": {"points": "1"}})
    (foreign_part,) = split_workspace(graded_workspace.copy_to(tmp_path / "other"))
    out_of_range = shutil.copytree(part, tmp_path / "range")
    fill_marks_csv(out_of_range, {"Two.": {"points": "4"}})
    damaged = shutil.copytree(part, tmp_path / "damaged")
    (damaged / ".reglab/store.sqlite").write_bytes(b"not a database" * 100)
    truncated_zip = zip_part(part, tmp_path / "truncated")
    truncated_zip.write_bytes(truncated_zip.read_bytes()[:500])
    messages = {
        foreign_part: "was not split from this results directory",
        out_of_range: r"Row \d of .*range.marks\.csv gives 4 points",
        out_of_range / "marks.csv": r"Row \d of .*range.marks\.csv gives 4 points",
        damaged: "is damaged",
        truncated_zip: "cannot be read as a zip",
        workspace.submissions_directory: "holds no part",
        tmp_path / "other/results": "is not a part",
    }
    for path, message in messages.items():
        with pytest.raises(ReglabError, match=message):
            workspace.run_report(part, path)
    assert count_entries(workspace.results_directory) == 0
    workspace.run_report(part)
    assert read_points(workspace) == ["1", "", ""]
