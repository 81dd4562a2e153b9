"""Grading on the answers page, in a real browser: it stores what was meant, and shows what is stored."""

import json
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from autograder.autograde.grader import AutograderSpec
from tests.support import insert_cells
from tests.web.pages import (
    fill_and_save,
    find_response,
    press_keys,
    read_form,
    read_stored_forms,
    read_stored_points,
    use_four_criteria,
    wait_until_saved,
)
from tests.web.server import send_request, serve_in_thread
from tests.workspace import GradingWorkspace

RESPONSES = {"s1": "First.", "s2": "Second.", "s3": "Third.", "s4": "Same.", "s5": "Same."}
TIMEOUT_SECONDS = 60
READ_CARDS_SCRIPT = """cards => cards.map(card => ({
    targets: JSON.parse(card.dataset.gradeForm).targets,
    isFailed: card.matches(".failed"),
    points: card.querySelector("[name=points]").value,
    comment: card.querySelector("[name=comment]").value,
    adjustment: card.querySelector("[name=adjustment]").value,
    rubric_item_ids: [...card.querySelectorAll(":checked")].map(checkbox => Number(checkbox.value)),
}))"""


@pytest.fixture(scope="module")
def graded_workspace(harness, cached_spec, tmp_path_factory):
    workspace = GradingWorkspace(harness, tmp_path_factory.mktemp("answers"))
    for student, text in RESPONSES.items():
        notebook = workspace.create_notebook(free_response=text, language="ko" if student == "s2" else "en")
        workspace.submit_notebook(student, insert_cells(notebook, f"# {student}"))
    workspace.run_grade()
    use_four_criteria(workspace)
    return workspace


@pytest.fixture
def workspace(graded_workspace, tmp_path):
    return graded_workspace.copy_to(tmp_path)


@pytest.fixture
def url(workspace):
    with serve_in_thread(workspace.results_directory) as url:
        yield url


def wait_until_equal(read_value, expected):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while read_value() != expected and time.monotonic() < deadline:
        time.sleep(0.05)
    assert read_value() == expected


def grade_elsewhere(url, workspace, student, points):
    """Grade the response of `student` as another browser would, of which no open page is told."""
    target = ["line", "q4", read_stored_forms(workspace)[student][0], ""]
    edit = {"targets": [target], "field": "points", "entry": {"points": points}, "seen": [{}]}
    assert send_request(f"{url}edit-grade", edit)[0] == 200


def test_rubric_takes_at_most_five_keystrokes_and_feedback_lists_criteria(workspace, url, page):
    grade_elsewhere(url, workspace, "s1", "3")
    page.goto(url)
    page.evaluate("window.keystrokeCount = 0; addEventListener('keydown', () => keystrokeCount++)")
    for text, keys, expected_count in (("Same.", "abcd\n", 5), ("Second.", "bd\n", 3), ("Third.", "0\n", 2)):
        expect(find_response(page, text).locator(".points")).to_be_focused()
        page.evaluate("keystrokeCount = 0")
        press_keys(page, keys)
        assert page.evaluate("keystrokeCount") == expected_count
    expect(page.locator(".finish")).to_be_focused()
    wait_until_saved(page)
    assert read_stored_points(workspace) == {"s1": "3", "s2": "2", "s3": "0", "s4": "4", "s5": "4"}

    workspace.run_report()
    for student, expected_labels in {"s1": [], "s3": ["Not met"] * 4, "s2": ["미충족", "충족"] * 2}.items():
        page.goto((workspace.results_directory / f"feedback/line/{student}.html").as_uri())
        assert page.locator(".criterion > .soft").all_inner_texts() == expected_labels
    assert "일조량을 지적" in page.locator(".criterion").first.inner_text()


@pytest.mark.slow
def test_refused_text_leaves_earlier_value_and_closing_keeps_valid_text(workspace, url, page):
    page.goto(url)
    fill_and_save(find_response(page, "First."), points="3")
    points_input = find_response(page, "First.").locator(".points")
    points_input.fill("1")
    page.wait_for_timeout(400)
    assert read_stored_points(workspace) == {"s1": "3"}
    points_input.dispatch_event("focusout")  # As when the window loses the focus.
    wait_until_saved(page)
    assert read_stored_points(workspace) == {"s1": "1"}
    press_keys(page, "0")
    page.close()
    wait_until_equal(lambda: read_stored_points(workspace), {"s1": "3"})

    tab = page.context.new_page()
    tab.goto(f"{url}student?student=s1")
    tab.locator("#total .points").press_sequentially("25\n", delay=400)
    expect(tab.locator("#total .status")).to_contain_text("maximum of 10")
    tab.locator("#total .points").fill("")
    tab.locator("#q4-response .points").fill("2.5")
    tab.close()
    wait_until_equal(lambda: read_stored_points(workspace), {"s1": "2.5"})
    workspace.run_report()
    assert workspace.read_grades("total")["s1"] == ("8.5",)


@pytest.mark.slow
def test_keep_that_splits_group_whose_members_differ(workspace, url, page):
    page.goto(url)
    find_response(page, "Same.").locator(".points").fill("1")
    grade_elsewhere(url, workspace, "s4", "3")
    page.keyboard.press("Enter")
    page.click("text=Keep that")
    expect(find_response(page, "Same.")).to_have_count(2)
    assert [field.input_value() for field in find_response(page, "Same.").locator(".points").all()] == ["3", ""]
    assert page.inner_text("#graded-count") == "1 of 5 graded" and read_stored_points(workspace) == {"s4": "3"}


@pytest.mark.slow
def test_resubmission_does_not_block_rest_of_group(workspace, url, page):
    page.goto(url)
    workspace.submit_notebook("s4", workspace.create_notebook(free_response="Thought again."))
    workspace.run_grade()
    fill_and_save(find_response(page, "Same."), points="2")
    assert "1 of these answers" in find_response(page, "Same.").inner_text()
    assert read_stored_points(workspace) == {"s5": "2"}


@pytest.mark.slow
def test_item_forms_keep_drafts_and_undo_survives_reload(workspace, url, page):
    page.goto(url)
    press_keys(page, "a")
    item_forms = page.locator(".rubric-item")
    item_forms.first.locator("[name=points]").fill("2")
    item_forms.last.locator("[name=comment]").fill("Too long.")
    with page.expect_navigation():
        page.get_by_role("button", name="Add").dblclick()
    expect(item_forms).to_have_count(6)
    with page.expect_navigation():
        item_forms.first.get_by_role("button", name="Change").click()
    assert read_form(page, "First.")[0] == "2"
    for expected_points, expected_form_count in (("1", 6), ("1", 5), ("", 5)):
        page.click("#undo")
        wait_until_saved(page)
        page.reload()
        assert (read_form(page, "First.")[0], item_forms.count()) == (expected_points, expected_form_count)


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        (
            "edit-grade",
            {"targets": [["line", "q1"]], "field": "comment", "entry": {"comment": "x" * 10_001}, "seen": []},
            "The text for comment has more than 10,000 characters. Shorten it.",
        ),
        ("edit-student", {"action": "give", "student_id": " "}, "The student id is empty."),
        ("edit-rubric", {}, "The page sent an invalid assignment id. Reload the page."),
    ],
)
def test_invalid_request_gets_plain_message(url, path, body, expected):
    assert json.loads(send_request(url + path, body)[1]) == {"error": expected}


class RandomGrader:
    """Performs random actions in `tabs`, and checks each typed value against the store."""

    def __init__(self, workspace, tabs, seed):
        self.workspace, self.tabs, self.random = workspace, tabs, random.Random(seed)

    def perform_actions(self):
        """Perform every kind of action in a random order, and yield after each."""
        actions = [self.type_points, self.tick_items] * 2
        actions += [self.type_comment, self.edit_item, self.switch_mode, self.undo, self.undo, self.type_and_reload]
        for action in self.random.sample(actions, len(actions)):
            tab = self.random.choice(self.tabs)
            student = self.random.choice(list(RESPONSES))
            action(tab, find_response(tab, RESPONSES[student]).first, student)
            wait_until_saved(tab)
            yield

    def type_text(self, field, text):
        field.select_text()
        for character in text:
            field.page.keyboard.type(character)
            field.page.wait_for_timeout(self.random.choice([0, 0, 50, 400]))

    def type_points(self, tab, card, student, finish_edit=None):
        old_points = read_stored_forms(self.workspace)[student][1].points
        text = self.random.choice(["0", "2.5", "4", "10", "25", "1x"])
        self.type_text(card.locator(".points"), text)
        (finish_edit or (lambda: tab.keyboard.press("Enter")))()
        wait_until_saved(tab)
        is_valid = text in ("0", "2.5", "4")
        assert read_stored_forms(self.workspace)[student][1].points == (text if is_valid else old_points)
        if not (is_valid or finish_edit):
            expect(card.locator(".status")).to_contain_text("Not stored.")
            tab.click("#undo")
            expect(card.locator(".points")).to_have_value(old_points)

    def type_and_reload(self, tab, card, student):
        self.type_points(tab, card, student, finish_edit=tab.reload)

    def tick_items(self, tab, card, student):
        old_ids = read_stored_forms(self.workspace)[student][1].rubric_item_ids
        keys = self.random.sample("abcd", self.random.randint(1, 4))
        toggled_ids = {int(card.locator(f"[data-key={key}]").get_attribute("value")) for key in keys}
        card.locator(".points").focus()
        press_keys(tab, keys)
        wait_until_saved(tab)
        assert set(read_stored_forms(self.workspace)[student][1].rubric_item_ids) == set(old_ids) ^ toggled_ids

    def type_comment(self, tab, card, student):
        self.type_text(card.locator("[name=comment]"), self.random.choice(["So so", "Why?"]))
        tab.keyboard.press("Enter")

    def edit_item(self, tab, card, student):
        points_input = tab.locator(".rubric-item .points").nth(self.random.randrange(4))
        self.type_text(points_input, self.random.choice(["2", "-0.5", "0", "4"]))
        tab.keyboard.press("Enter")

    def switch_mode(self, tab, card, student):
        old_points = read_stored_points(self.workspace)
        tab.select_option("[name=mode]", "add" if tab.input_value("[name=mode]") == "deduct" else "deduct")
        wait_until_saved(tab)
        assert read_stored_points(self.workspace) == old_points

    def undo(self, tab, card, student):
        if tab.is_enabled("#undo"):
            tab.click("#undo")


def assert_tabs_equal_store_and_export(workspace, url, tabs):
    stored_forms = read_stored_forms(workspace)
    forms_by_response_id = {response_id: form.model_dump() for response_id, form in stored_forms.values()}
    for tab in tabs:
        # The tab may still be fetching the other tab's change, or reloading because of it.
        tab.wait_for_function("() => !isReloading && requestQueue.then(() => !isReloading)")
        wait_until_saved(tab)
        assert tab.inner_text("#save-status") == "All stored"
        for card in tab.locator("article").evaluate_all(READ_CARDS_SCRIPT):
            for _, _, response_id, _ in card.pop("targets"):
                assert card == forms_by_response_id[response_id] | {"isFailed": False}
    assert send_request(f"{url}finish")[0] == 200
    exported_points = workspace.read_grades("written")
    assert all(exported_points[student] == (form.points,) for student, (_, form) in stored_forms.items())


@pytest.mark.parametrize(
    ("seed", "round_count"),
    [
        pytest.param(0, 1, marks=pytest.mark.slow),
        *(pytest.param(seed, 4, marks=pytest.mark.exhaustive) for seed in range(1, 7)),
    ],
)
def test_random_session_during_grade_shows_what_is_stored(workspace, url, page, monkeypatch, seed, round_count):
    permits, grade_notebook = threading.Semaphore(0), AutograderSpec.grade_notebook

    def grade_when_permitted(*arguments):
        permits.acquire()
        return grade_notebook(*arguments)

    monkeypatch.setattr(AutograderSpec, "grade_notebook", grade_when_permitted)
    late_count = round_count + 1  # One is graded in each round, and the last keeps `grade` running until the end.
    for number in range(late_count):
        workspace.submit_notebook(f"t{number}", workspace.create_notebook(free_response=f"Late {number}."))
    tabs = [page, page.context.new_page()]
    tabs[1].on("dialog", lambda dialog: dialog.accept())
    for tab in tabs:
        tab.goto(url)
    grader = RandomGrader(workspace, tabs, seed)
    with ThreadPoolExecutor(1) as executor:
        grade_run = executor.submit(workspace.run_grade)
        try:
            for _ in range(round_count):
                permits.release()
                for _ in grader.perform_actions():
                    assert_tabs_equal_store_and_export(workspace, url, tabs)
            assert not grade_run.done()
        finally:
            permits.release(late_count)
        assert grade_run.result() == late_count
    assert_tabs_equal_store_and_export(workspace, url, tabs)
