"""The edits that a page requests, without a browser or a server."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from autograder.errors import ReglabError
from autograder.gradebook import targets
from autograder.gradebook.entry_values import format_points
from autograder.gradebook.free_responses import list_free_responses
from autograder.gradebook.gradebook import Gradebook, rescale_items
from autograder.gradebook.response_ids import get_response_id
from autograder.gradebook.targets import ResolvedTarget
from autograder.store.connection import open_store
from autograder.store.grade_records import Points, RubricItem
from autograder.web.commands import (
    ConflictError,
    GradeEditRequest,
    GradeForm,
    RubricEditRequest,
    apply_grade_edit,
    apply_rubric_edit,
    build_form,
)
from autograder.web.page_state import PageCursor, undo_last_action
from autograder.web.session import GradingSession
from tests.workspace import GradingWorkspace

ADDED_ITEM_ID = 3  # The lesson's two criteria come first.
TOTAL_TARGET, CLASS_TARGET = ResolvedTarget("line", "total", student_id="s1"), ResolvedTarget("line", "q1")


@pytest.fixture(scope="module")
def graded_workspace(harness, cached_spec, tmp_path_factory):
    workspace = GradingWorkspace(harness, tmp_path_factory.mktemp("commands"))
    for student in ("s1", "s2"):
        workspace.submit_notebook(student, workspace.create_notebook(free_response=f"By {student}."))
    workspace.run_grade()
    return workspace


@pytest.fixture
def workspace(graded_workspace, tmp_path):
    return graded_workspace.copy_to(tmp_path)


@contextmanager
def open_gradebook(workspace):
    with open_store(workspace.results_directory) as store:
        gradebook = Gradebook.from_store(store)
        yield gradebook
        gradebook.save_changes(store)
        store.commit()


def list_response_targets(gradebook):
    responses = list_free_responses(gradebook.compute_grades())
    return [ResolvedTarget("line", "q4", response.response_id) for response in responses]


def edit_entry(gradebook, target, seen=None, tab_id="", **change):
    """Set the one form field in `change`. The page has `seen` the current entry, unless another form is passed."""
    (field,) = change
    seen = seen or GradeForm.from_entry(gradebook.get_entry(target))
    request = GradeEditRequest(targets=[target], field=field, entry=GradeForm(**change), seen=[seen], tab_id=tab_id)
    return apply_grade_edit(gradebook, request)


def set_rubric_points(gradebook, points):
    """Add a rubric item, or change its points."""
    item = gradebook.rubric.get(ADDED_ITEM_ID)
    existing = {"item_id": ADDED_ITEM_ID, "seen": (format_points(item.points), item.comment)} if item else {}
    request = RubricEditRequest(
        assignment_id="line", free_response_name="cause", points=points, comment="Vague.", **existing
    )
    apply_rubric_edit(gradebook, request)


def edit_rubric(gradebook, **fields):
    apply_rubric_edit(gradebook, RubricEditRequest(assignment_id="line", free_response_name="cause", **fields))


def set_mode(gradebook, mode):
    edit_rubric(gradebook, mode=mode)


def edit_item(gradebook, item_id, **fields):
    item = gradebook.rubric[item_id]
    seen = format_points(item.points), item.comment
    edit_rubric(gradebook, item_id=item_id, seen=seen, **{"points": seen[0], "comment": seen[1]} | fields)


def undo(gradebook, tab_id=""):
    return undo_last_action(gradebook, PageCursor(tab_id=tab_id, seen_action_count=0))["message"]


def set_max_points(workspace, max_points):
    """Change the maximum of the free-response question, as `--update-lesson` does."""
    with open_store(workspace.results_directory) as store:
        lesson = store.lessons["line"]
        questions = [
            replace(question, points=max_points) if question.free_response_name else question
            for question in lesson.questions
        ]
        store.save_lesson(replace(lesson, questions=questions), store.load_spec("line"))
        store.commit()


def read_state(gradebook):
    """Return all that an action can change, in a form that can be compared."""
    all_targets = [*list_response_targets(gradebook), TOTAL_TARGET, CLASS_TARGET]
    return gradebook.rubrics, [build_form(gradebook, target) for target in all_targets]


def test_rubric_item_change_from_or_to_zero_shifts_typed_points(workspace):
    with open_gradebook(workspace) as gradebook:
        response_targets = list_response_targets(gradebook)
        set_rubric_points(gradebook, "0")
        for target, points in zip(response_targets, "13", strict=True):
            edit_entry(gradebook, target, points=points)
            edit_entry(gradebook, target, rubric_item_ids=[ADDED_ITEM_ID])
        for item_points, expected in (("-0.5", [Points(0.5), Points(2.5)]), ("0", [Points(1), Points(3)])):
            set_rubric_points(gradebook, item_points)
            assert [gradebook.get_entry(target).value for target in response_targets] == expected


def test_rubric_items_are_rescaled_with_question_maximum(workspace):
    with open_gradebook(workspace) as gradebook:
        first_target, second_target = list_response_targets(gradebook)
        set_mode(gradebook, "deduct")
        set_rubric_points(gradebook, "-1")
        edit_entry(gradebook, first_target, rubric_item_ids=[ADDED_ITEM_ID])
    set_max_points(workspace, 6.0)
    workspace.run_report()
    with open_gradebook(workspace) as gradebook:
        edit_entry(gradebook, second_target, rubric_item_ids=[ADDED_ITEM_ID])
    workspace.run_report()
    assert workspace.read_grade_rows("written", "max_written") == [("4", "6")] * 2


def test_adjustment_is_rescaled_with_question_maximum(workspace):
    with open_gradebook(workspace) as gradebook:
        target, _ = list_response_targets(gradebook)
        set_rubric_points(gradebook, "-1")
        edit_entry(gradebook, target, points="3")
    set_max_points(workspace, 1.5)
    with open_gradebook(workspace) as gradebook:
        assert edit_entry(gradebook, target, rubric_item_ids=[ADDED_ITEM_ID]).points == "1"


def test_undo_rescales_points_from_before_a_change_of_maximum(workspace):
    with open_gradebook(workspace) as gradebook:
        target, _ = list_response_targets(gradebook)
        edit_entry(gradebook, target, points="2")
        edit_entry(gradebook, target, points="0")
    set_max_points(workspace, 6.0)
    with open_gradebook(workspace) as gradebook:
        undo(gradebook)
        assert build_form(gradebook, target).points == "4"


def test_response_ids_with_equal_prefix_keep_their_authors(workspace, monkeypatch):
    def replace_prefix(response_id):
        return f"BBBBBB{response_id[6:]}"

    monkeypatch.setattr(targets, "get_response_id", lambda *arguments: replace_prefix(get_response_id(*arguments)))
    with open_gradebook(workspace) as gradebook:
        response_ids = [replace_prefix(target.response_id) for target in list_response_targets(gradebook)]
        authors = [gradebook.index.find_author(response_id) for response_id in response_ids]
        assert [author.work.student_id for author in authors] == ["s1", "s2"]


def test_unseen_entry_conflicts_only_in_edited_field(workspace):
    with open_gradebook(workspace) as gradebook:
        target, empty_form = list_response_targets(gradebook)[0], GradeForm()
        edit_entry(gradebook, target, points="2")
        with pytest.raises(ConflictError) as conflict:
            edit_entry(gradebook, target, seen=empty_form, points="1")
        assert conflict.value.stored.points == "2"
        assert edit_entry(gradebook, target, seen=empty_form, points="2") == GradeForm(points="2", adjustment="+2")
        assert len(gradebook.history) == 1
        expected_form = GradeForm(points="2", comment="Good.", adjustment="+2")
        assert edit_entry(gradebook, target, seen=empty_form, comment="Good.") == expected_form


def test_edit_reads_no_other_student(workspace, monkeypatch):
    """The time to store an entry must not grow with the class, so no edit may iterate over it."""
    with open_gradebook(workspace) as gradebook:
        response_target = list_response_targets(gradebook)[0]
        monkeypatch.delattr(gradebook.index, "works")
        assert edit_entry(gradebook, response_target, points="2").points == "2"
        assert edit_entry(gradebook, ResolvedTarget("line", "total", student_id="s1"), points="9").points == "9"


@pytest.mark.parametrize("mode", ["add", "deduct"])
def test_tick_changes_typed_points_by_item_points(workspace, mode):
    with open_gradebook(workspace) as gradebook:
        target = list_response_targets(gradebook)[0]
        set_mode(gradebook, mode)
        edit_rubric(gradebook, points="-0.5", comment="Long.")
        edit_rubric(gradebook, points="1", comment="Clear.")
        edit_entry(gradebook, target, points="1")
        points = [edit_entry(gradebook, target, rubric_item_ids=ids).points for ids in ([3], [3, 4], [])]
        assert points == ["0.5", "1.5", "1"]


def test_item_or_mode_change_and_its_reverse_restore_every_grade(workspace):
    with open_gradebook(workspace) as gradebook:
        first_target, second_target = list_response_targets(gradebook)
        for target in (first_target, second_target):
            edit_entry(gradebook, target, rubric_item_ids=[1])
        edit_entry(gradebook, first_target, points="2.5")
        initial_state = read_state(gradebook)
        for item_points, expected in (("3", ["3", "3"]), ("0", ["0.5", ""]), ("-3", ["0", "0"])):
            edit_item(gradebook, 1, points=item_points)
            assert [form.points for form in read_state(gradebook)[1][:2]] == expected
            edit_item(gradebook, 1, points="2")
            assert read_state(gradebook) == initial_state
        set_mode(gradebook, "deduct")
        assert [(form.points, form.rubric_item_ids) for form in read_state(gradebook)[1][:2]] == [
            ("2.5", [2]),
            ("2", [2]),
        ]
        set_mode(gradebook, "add")
        assert read_state(gradebook) == initial_state


def test_every_action_is_undone_from_store(workspace):
    with open_gradebook(workspace) as gradebook:
        first_target, second_target = list_response_targets(gradebook)
        group_edit = GradeEditRequest(
            targets=[first_target, second_target], field="points", entry=GradeForm(points="1"), seen=[GradeForm()]
        )
        states = []
        for perform_action in (
            lambda: apply_grade_edit(gradebook, group_edit),
            lambda: edit_entry(gradebook, first_target, comment="Good."),
            lambda: edit_entry(gradebook, first_target, rubric_item_ids=[1]),
            lambda: edit_entry(gradebook, first_target, adjustment="-0.5"),
            lambda: edit_rubric(gradebook, points="-1", comment="Long."),
            lambda: edit_entry(gradebook, second_target, rubric_item_ids=[2, 3]),
            lambda: edit_item(gradebook, 1, points="3", comment="Reworded."),
            lambda: set_mode(gradebook, "deduct"),
            lambda: edit_item(gradebook, 3, remove=True),
            lambda: edit_entry(gradebook, first_target, points=""),
            lambda: edit_entry(gradebook, TOTAL_TARGET, points="excused"),
            lambda: edit_entry(gradebook, CLASS_TARGET, points="void"),
        ):
            states.append(read_state(gradebook))
            perform_action()
            assert read_state(gradebook) != states[-1]
    for expected_state in reversed(states):
        with open_gradebook(workspace) as gradebook:
            assert undo(gradebook).startswith("Undone")
            assert read_state(gradebook) == expected_state
    assert undo(gradebook) == "There is nothing to undo."


def test_undo_keeps_later_changes_of_other_tab(workspace):
    with open_gradebook(workspace) as gradebook:
        first_target, second_target = list_response_targets(gradebook)
        edit_entry(gradebook, first_target, points="1")
        edit_entry(gradebook, second_target, points="1")
        edit_rubric(gradebook, points="-1", comment="Long.")
        edit_entry(gradebook, first_target, tab_id="other", comment="Theirs.")
        edit_entry(gradebook, second_target, tab_id="other", rubric_item_ids=[1, 3])
        assert [undo(gradebook).split()[0] for _ in range(3)] == ["Not", "Not", "Undone:"]
        assert read_state(gradebook)[1][:2] == [
            GradeForm(comment="Theirs."),
            GradeForm(points="2", rubric_item_ids=[1, 3], adjustment="+1"),
        ]


def test_undo_restores_tick_at_present_item_points(workspace):
    with open_gradebook(workspace) as gradebook:
        target = list_response_targets(gradebook)[0]
        edit_entry(gradebook, target, rubric_item_ids=[1])
        edit_entry(gradebook, target, rubric_item_ids=[])
        edit_item(gradebook, 1, tab_id="other", points="1.5")
        undo(gradebook)
        assert build_form(gradebook, target) == GradeForm(points="1.5", rubric_item_ids=[1])


def test_refused_value_reverts_its_draft_and_late_request_changes_nothing(workspace):
    with open_gradebook(workspace) as gradebook:
        edit_entry(gradebook, TOTAL_TARGET, points="7")
        fields = {"targets": [TOTAL_TARGET], "field": "points", "seen": [GradeForm(points="7")]}
        draft = GradeEditRequest(entry=GradeForm(points="2"), **fields)
        assert apply_grade_edit(gradebook, draft).points == "2"
        refused = GradeEditRequest(entry=GradeForm(points="25"), draft_edit_ids=[draft.edit_id], **fields)
        with pytest.raises(ReglabError, match="maximum of 9"):
            apply_grade_edit(gradebook, refused)
        assert apply_grade_edit(gradebook, draft).points == "7"


def test_edit_resets_grader_and_undo_restores_it(workspace):
    with open_gradebook(workspace) as gradebook:
        target = list_response_targets(gradebook)[0]
        gradebook.add_entry(replace(gradebook.get_entry(target), value=Points(1), max_points=3, grader="part-1"))
        edit_entry(gradebook, target, points="2")
        assert gradebook.get_entry(target).grader == ""
        undo(gradebook)
        assert gradebook.get_entry(target).grader == "part-1"


def test_removed_criteria_stay_removed_and_equal_item_is_added_once(workspace):
    with open_gradebook(workspace) as gradebook:
        assert [(item.points, item.is_criterion) for item in gradebook.rubric.values()] == [(2, True), (1, True)]
        for item_id in (1, 2):
            edit_item(gradebook, item_id, remove=True)
    with open_gradebook(workspace) as gradebook:
        assert not gradebook.rubric
        for _ in range(2):
            edit_rubric(gradebook, points="1", comment="Clear.")
        assert list(gradebook.rubric) == [3]


def test_items_stored_without_mode_are_kept_instead_of_criteria(workspace):
    with open_store(workspace.results_directory) as store:
        store.settings.set_rubric([RubricItem(1, "line", "cause", -1, "Vague.")], options=[])
        store.commit()
    with open_gradebook(workspace) as gradebook:
        assert list(gradebook.rubric) == [1]
        assert edit_entry(gradebook, list_response_targets(gradebook)[0], rubric_item_ids=[1]).points == "2"


def test_rescaled_criteria_sum_to_the_new_maximum(workspace):
    with open_gradebook(workspace) as gradebook:
        criterion = next(iter(gradebook.rubric.values()))
    items = rescale_items([replace(criterion, item_id=number, points=1.0) for number in (1, 2, 3)], 3.0, 10.0)
    assert [item.points for item in items] == [3.33, 3.34, 3.33]


def test_criteria_are_not_listed_if_only_an_added_item_gave_the_points(workspace):
    with open_gradebook(workspace) as gradebook:
        target, _ = list_response_targets(gradebook)
        set_mode(gradebook, "deduct")
        set_rubric_points(gradebook, "-3")
        assert edit_entry(gradebook, target, rubric_item_ids=[ADDED_ITEM_ID]).points == "0"
        grade = gradebook.compute_grade(gradebook.index.find_author(target.response_id).work)
        assert grade.criterion_results == {"q4": []}


def test_marks_csv_saved_during_a_request_is_merged_by_the_next(workspace):
    session = GradingSession(workspace.results_directory)
    with session.open_transaction(), (workspace.results_directory / "marks.csv").open("a", encoding="utf-8") as file:
        file.write("line,total,,s1,1\n")
    with session.open_transaction():
        assert session.gradebook.get_entry(TOTAL_TARGET).value == Points(1.0)
