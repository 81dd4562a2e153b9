"""No page, count or download of the web app shows outdated grades."""

import re

import pytest
from playwright.sync_api import expect

from autograder.web.app import create_app
from autograder.web.session import GradingSession
from tests.browser import LAPTOP, launch_chromium
from tests.downloads import Student, write_download, write_roster
from tests.web.server import serve_in_thread
from tests.workspace import GradingWorkspace, create_two_lesson_course, encode_notebook

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def graded_workspace(harness, cached_spec, tmp_path_factory):
    """In each of two assignments, 1001 has 4 of 6 autograded points and an ungraded response. 1002 is missing."""
    root = tmp_path_factory.mktemp("pages")
    workspace = GradingWorkspace(harness, root, create_two_lesson_course(root / "course"))
    for lesson in ("line", "other"):
        notebook = workspace.create_notebook("explained", lesson=lesson, free_response=f"On {lesson}.")
        students, directory = [Student(1, {"hw.ipynb": encode_notebook(notebook)}), Student(2)], root / lesson
        directory.mkdir()
        roster = write_roster("canvas", students, directory)
        workspace.run_grade(write_download("canvas", students, directory), roster=roster, assignment=lesson)
    return workspace


@pytest.fixture
def workspace(graded_workspace, tmp_path):
    return graded_workspace.copy_to(tmp_path)


@pytest.fixture
def client(workspace):
    return create_app(GradingSession(workspace.results_directory)).test_client()


def read_ungraded_counts(client):
    return re.findall(r"(\d+) to mark", client.get("/assignment-links?assignment=line").text)


def test_url_names_default_assignment_and_navigation_counts_ungraded_responses(workspace, client):
    assert client.get("/").location == "./?assignment=line"
    assert read_ungraded_counts(client) == ["1", "1"]
    workspace.edit_marks_csv({"On line.": "2"})
    assert read_ungraded_counts(client) == ["0", "1"]
    assert "On line." in client.get("/?assignment=line").text
    assert client.get("/student?student=1001").location == "./student?student=1001&assignment=other"
    assert client.get("/students?assignment=absent").status_code == 404


def test_download_has_current_grades_or_fails(workspace, client):
    def download_gradebook():
        return client.get("/results/gradebooks/canvas-line.csv", buffered=True)

    workspace.edit_marks_csv({"On line.": "2"})
    assert "canvas-line.csv" in client.get("/finish").text
    assert ",6.0" in download_gradebook().text
    workspace.edit_marks_csv({"On line.": "3"})
    assert ",7.0" in download_gradebook().text
    workspace.edit_marks_csv({"On line.": "30"})
    assert download_gradebook().status_code == 409
    workspace.edit_marks_csv({"On line.": "3"})
    assert client.post("/edit-student", json={"action": "drop", "student_id": "1001"}).status_code == 200
    assert ",7.0" not in download_gradebook().text


@pytest.mark.slow
def test_edits_update_totals_and_drop_needs_confirmation(workspace):
    with serve_in_thread(workspace.results_directory) as url, launch_chromium() as browser:
        context = browser.new_context(viewport=LAPTOP)
        page, finish_page = context.new_page(), context.new_page()
        finish_page.goto(f"{url}finish")
        page.goto(url)
        page.locator("article .points").first.fill("2")
        page.keyboard.press("Enter")
        expect(page.locator(".ungraded-count")).to_have_text(["0 to mark", "1 to mark"])
        page.reload()
        assert page.url == f"{url}?assignment=line"

        page.goto(f"{url}students?assignment=line")
        expect(page.locator("#student-table")).to_contain_text("6 / 9")
        page.get_by_label("q2 for everyone").select_option("full")
        expect(page.locator("#student-table")).to_contain_text("8 / 9")
        with finish_page.expect_download() as download:
            finish_page.click("text=grades.csv")
        assert ",6,6,2,3,8,9," in download.value.path().read_text(encoding="utf-8")

        page.goto(f"{url}student?assignment=line&student=1002")
        page.locator("#total [name=points]").fill("excused")
        page.keyboard.press("Tab")
        expect(page.locator("#grade-summary")).to_have_text("excused")
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("button", name="Drop").click()
        page.reload()
        expect(page.locator("#grade-summary")).to_have_text("excused")
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Drop").click()
        expect(page.locator("#grade-summary")).to_have_text("dropped")
