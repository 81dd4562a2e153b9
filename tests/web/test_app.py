"""The web app, in a real browser."""

import base64
import io
import json
import zipfile

import pytest
from matplotlib.image import imsave
from playwright.sync_api import expect

from autograder.errors import ReglabError
from tests.browser import LAPTOP, PHONE, has_horizontal_scroll
from tests.downloads import Student, write_download, write_roster
from tests.support import insert_cells
from tests.web.pages import fill_and_save, find_response, press_keys, read_form
from tests.web.server import create_grade_edit, send_request, serve_in_subprocess, serve_in_thread
from tests.workspace import GradingWorkspace, encode_notebook, read_csv_rows

SCRIPT_INJECTION = "<script>alert(1)</script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="module")
def graded_workspace(harness, cached_spec, tmp_path_factory):
    workspace, image = GradingWorkspace(harness, tmp_path_factory.mktemp("web")), io.BytesIO()
    imsave(image, [[0, 1] * 450] * 2, format="png")
    svg = base64.b64encode(b"<svg xmlns='http://www.w3.org/2000/svg' onload='alert(3)'/>").decode()
    hostile_notebook = insert_cells(
        workspace.create_notebook(free_response=f"Third {SCRIPT_INJECTION} ![](data:image/png;base64,{svg})"),
        "draw = 1",
    )
    next(cell for cell in hostile_notebook["cells"] if cell["source"] == "draw = 1")["outputs"] = [
        {"output_type": "display_data", "data": {"image/png": encoded, "text/html": SCRIPT_INJECTION}}
        for encoded in (base64.b64encode(image.getvalue()).decode(), svg)
    ]
    workspace.submit_notebook("s3 <img src=x onerror=alert(4)>", hostile_notebook)
    for student, text in (("s1", "First."), ("s2", "Second."), ("s4", ""), ("s5", "")):
        workspace.submit_notebook(student, insert_cells(workspace.create_notebook(free_response=text), f"# {student}"))
    workspace.run_grade()
    return workspace


@pytest.fixture
def workspace(graded_workspace, tmp_path):
    return graded_workspace.copy_to(tmp_path)


@pytest.fixture
def url(workspace):
    with serve_in_thread(workspace.results_directory) as url:
        yield url


@pytest.fixture
def server(workspace):
    with serve_in_subprocess(workspace.results_directory) as server:
        yield server


def read_stored_entries(workspace):
    """Return the stored points and comment of each graded_workspace response, by the start of its student's id."""
    workspace.run_report()
    rows = (row for row in read_csv_rows(workspace.results_directory / "questions.csv") if row["question"] == "q4")
    return {row["student"][:2]: (row["points"], row["comment"]) for row in rows if row["points"] or row["comment"]}


def test_keyboard_entry_correction_reload_and_undo(workspace, url, page):
    page.goto(url)
    assert "confounder" in page.inner_text(".rubric") and "s1" not in page.inner_text("main")
    page.locator("article .points").first.focus()
    press_keys(page, '0\n1,5\t=Say "why"\n9\t')  # Both empty answers at once, and finally too many points.
    expect(find_response(page, "Second.").locator(".status")).to_contain_text("from 0 to a maximum of 3")
    assert page.inner_text("#graded-count") == "3 of 5 graded"
    for points in ("2", "3", "2"):
        fill_and_save(find_response(page, "Second."), points=points)
    page.reload()
    assert read_form(page, "Second.") == ("2", "")
    fill_and_save(find_response(page, "First."), points="3")
    page.click("#undo")
    expect(find_response(page, "First.").locator(".points")).to_have_value("1.5")
    fill_and_save(find_response(page, "First."))
    assert read_stored_entries(workspace) == {
        "s1": ("1.5", '\'=Say "why"'),
        "s2": ("2", ""),
        "s4": ("0", ""),
        "s5": ("0", ""),
    }
    assert workspace.warnings == []


@pytest.mark.slow
def test_late_submission_and_history_navigation_move_no_entry(workspace, url, page):
    page.goto(url)
    fill_and_save(find_response(page, "First."), points="1", comment="For the first.")
    find_response(page, "Second.").locator("[name=comment]").fill("For the second.")
    page.click("text=students")  # At once, with the comment not yet request_headers.
    expect(page.locator("h1")).to_have_text("Students")
    workspace.submit_notebook("s0", workspace.create_notebook(free_response="A late one, which sorts before them."))
    workspace.run_grade()
    for _ in range(2):
        page.go_back()
        expect(page.locator("article")).to_have_count(5)
        forms = [read_form(page, text) for text in ("A late one", "First.", "Second.")]
        assert forms == [("", ""), ("1", "For the first."), ("", "For the second.")]
        page.go_forward()
    page.go_back()
    workspace.submit_notebook("s2", workspace.create_notebook(free_response="Thought again."))
    workspace.run_grade()
    fill_and_save(find_response(page, "Second."), points="3")
    expect(find_response(page, "Second.").locator(".status")).to_contain_text("Another submission has replaced")
    assert read_stored_entries(workspace) == {"s1": ("1", "For the first.")}


@pytest.mark.slow
def test_second_tab_detects_conflict(workspace, url, page):
    other_tab = page.context.new_page()
    for tab in (page, other_tab):
        tab.goto(url)
    fill_and_save(find_response(page, "First."), comment="From the first tab.")
    find_response(page, "First.").locator(".points").fill("3")  # Not stored until Enter.
    fill_and_save(find_response(other_tab, "First."), points="2")
    assert read_form(other_tab, "First.") == ("2", "From the first tab.")
    page.keyboard.press("Enter")
    fill_and_save(find_response(page, "First."))
    assert "It is now “2: From the first tab.”" in find_response(page, "First.").inner_text()
    assert read_stored_entries(workspace) == {"s1": ("2", "From the first tab.")}
    page.click("text=Store mine")
    fill_and_save(find_response(page, "First."))
    assert read_stored_entries(workspace) == {"s1": ("3", "From the first tab.")}


@pytest.mark.slow
def test_killed_server_keeps_saved_entries_and_page_reports_unsaved(workspace, server, page):
    page.goto(server.url)
    fill_and_save(find_response(page, "First."), points="2", comment="Kept.")
    find_response(page, "Second.").locator(".points").fill("1")
    server.process.kill()
    page.keyboard.press("Enter")
    expect(page.locator("#save-status")).to_have_text("1 not stored")
    with serve_in_thread(workspace.results_directory) as new_url:
        page.goto(new_url)
        assert [read_form(page, "First."), read_form(page, "Second.")] == [("2", "Kept."), ("", "")]


@pytest.mark.slow
def test_rubric_item_edit_updates_every_response_that_has_it(workspace, url, page):
    def save_rubric_item(index, points, comment):
        form = page.locator(".rubric-item").nth(index)
        form.locator("[name=points]").fill(points)
        form.locator("[name=comment]").fill(comment)
        with page.expect_navigation():
            page.keyboard.press("Enter")

    page.goto(url)
    for _ in range(2):  # The lesson's criteria.
        with page.expect_navigation():
            page.get_by_label("Remove the item").first.click()
    with page.expect_navigation():
        page.select_option("[name=mode]", "deduct")
    save_rubric_item(0, "-1", "No confounder.")
    save_rubric_item(1, "-0.5", "Too long.")
    find_response(page, "First.").get_by_label("No confounder.").check()
    find_response(page, "Second.").locator(".points").focus()
    page.keyboard.press("Alt+1")
    page.keyboard.press("Alt+2")
    fill_and_save(find_response(page, "Second."))
    assert [read_form(page, text)[0] for text in ("First.", "Second.")] == ["2", "1.5"]
    save_rubric_item(0, "-2", "Name the confounder.")
    assert read_stored_entries(workspace) == {
        "s1": ("1", "Name the confounder."),
        "s2": ("0.5", "Name the confounder.\nToo long."),
    }
    with page.expect_navigation():
        page.get_by_label("Remove the item").first.click()
    assert read_stored_entries(workspace) == {"s2": ("2.5", "Too long.")}


@pytest.mark.slow
def test_override_blocks_response_points_and_stale_csv_is_rejected(workspace, url, page):
    page.goto(url)
    workspace.edit_marks_csv({}, {"student": "s2", "question": "q4", "points": "3"})
    stale_csv = workspace.marks_csv.read_bytes()
    fill_and_save(find_response(page, "Second."), points="1")
    assert "An override gives this student 3" in find_response(page, "Second.").inner_text()
    fill_and_save(find_response(page, "First."), points="2")
    assert read_stored_entries(workspace) == {"s1": ("2", ""), "s2": ("3", "")}
    workspace.marks_csv.write_bytes(stale_csv)
    workspace.edit_marks_csv({"First.": "1"})
    with pytest.raises(ReglabError, match="had not seen"):
        workspace.run_report()


@pytest.mark.slow
def test_student_page_reassigns_submission_and_drops_student(workspace, server, page):
    page.goto(f"{server.url}student?student=s1")
    fill_and_save(page.locator("#q4-response"), points="3")
    fill_and_save(page.locator("#adjust"), points="-2")
    expect(page.frame_locator("iframe").locator("#total dd")).to_have_text("7 / 9")
    page.fill("[name=student_id]", "s9")
    page.get_by_role("button", name="Give").click()
    page.get_by_role("link", name="s2").click()
    page.get_by_role("button", name="Drop").click()
    page.get_by_role("button", name="Restore").wait_for()
    server.stop_gracefully()
    assert workspace.read_grades("total")["s9"] == ("7",) and not {"s1", "s2"} & workspace.read_grades().keys()


def test_requests_without_token_or_from_other_origin_are_rejected(workspace, url):
    (marks_row,) = (row for row in read_csv_rows(workspace.marks_csv) if row["text"] == "First.")
    edit = create_grade_edit(marks_row, points="1")
    root = url.rsplit("/", 2)[0]
    tokenless_requests = [(f"{root}/", {}), (f"{root}/{'x' * 32}/", {}), (f"{url[:-1]}x/", {})]
    headers = [
        {"Host": "example.edu"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ]
    for request_url, request_headers in tokenless_requests + [(url, header) for header in headers]:
        for path, body in (("", None), ("results/grades.csv", None), ("edit-grade", edit)):
            assert send_request(request_url + path, body, **request_headers)[0] == 403
    for path in (
        ".reglab/store.sqlite",
        "feedback/../.reglab/secret",
        "feedback/%2e%2e/marks.csv",
        "gradebooks/..%5C.reglab",
    ):
        assert send_request(f"{url}results/{path}")[0] == 404
    assert read_stored_entries(workspace) == {}
    assert send_request(f"{url}edit-grade", edit)[0] == 200 and read_stored_entries(workspace) == {"s1": ("1", "")}


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.slow
def test_pages_fit_viewport_and_escape_student_content(url, page, viewport):
    page.set_viewport_size(viewport)
    page.goto(url)
    find_response(page, SCRIPT_INJECTION).scroll_into_view_if_needed()
    find_response(page, SCRIPT_INJECTION).locator("summary").click()
    expect(find_response(page, SCRIPT_INJECTION).locator("img")).to_have_js_property("naturalWidth", 900)
    for link in (
        find_response(page, SCRIPT_INJECTION).locator("a"),
        *map(page.get_by_text, ("students", "Finish:", "Report")),
    ):
        assert not has_horizontal_scroll(page) and not page.locator("main script, img:not([src^='data:'])").count()
        link.first.click()
        page.wait_for_load_state()
    expect(page.locator("h1")).to_have_text("Water and crop")


@pytest.mark.slow
def test_class_of_120_from_download_to_exports(harness, cached_spec, tmp_path, page):
    workspace, essays = GradingWorkspace(harness, tmp_path), [f"Reason {letter}." for letter in "ABCDEFGHIJ"]
    notebooks = (
        workspace.create_notebook(*["explained"] * (n % 4 == 0), free_response=essays[n % 10]) for n in range(1, 120)
    )
    students = [
        Student(n, {"hw.ipynb": encode_notebook(insert_cells(notebook, f"# {n}"))}, n < 4)
        for n, notebook in enumerate(notebooks, 1)
    ]
    students.append(Student(120))
    roster = write_roster("canvas", students, tmp_path, title="Water and crop", maximum=9)
    options = ("--roster", roster, "--out", workspace.results_directory, "--late-penalty", "10", "--missing", "zero")
    stdout = workspace.run_cli("grade", write_download("canvas", students, tmp_path), *options).stdout
    assert "reglab mark" in stdout
    with serve_in_subprocess(workspace.results_directory) as server:
        page.goto(server.url)
        page.locator("article .points").first.focus()
        press_keys(page, "2\tName the confounder.\n" * 10)
        expect(page.locator("#graded-count")).to_have_text("119 of 119 graded")
        fill_and_save(find_response(page, "Reason F."), points="3")  # A corrected mark.
        page.click("text=students")
        page.click("text=002, Student")
        fill_and_save(page.locator("#late"), points="waived")
        page.click("text=students")
        page.click("text=004, Student")
        fill_and_save(page.locator("#q2"), points="1", comment="Half, on your request.")
        page.click("text=Finish:")
        for name in ("canvas-line.csv", "canvas-line-feedback.zip"):
            with page.expect_download() as download:
                page.click(f"text={name}")
            download.value.save_as(tmp_path / name)
        assert "Re-Upload Submissions" in server.stop_gracefully()
    grades = {row["ID"]: float(row["Water and crop (2001)"]) for row in read_csv_rows(tmp_path / "canvas-line.csv")[1:]}
    expected_totals = {str(1000 + n): 8 - 2 * (n % 4 == 0) + (n % 10 == 5) for n in range(1, 120)}
    assert grades == expected_totals | {"1001": 7.2, "1003": 7.2, "1004": 7, "1120": 0}
    with zipfile.ZipFile(tmp_path / "canvas-line-feedback.zip") as archive:
        assert len(archive.namelist()) == 119
        assert "Half, on your request" in str(json.loads(archive.read("004student_1004_50040_hw.ipynb")))
