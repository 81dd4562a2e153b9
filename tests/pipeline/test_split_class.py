"""A class is split among three graders, graded in the web app, merged, corrected once and exported."""

import re
import shutil
from statistics import fmean

import pytest

from autograder.web.app import create_app
from autograder.web.session import GradingSession
from tests.browser import LAPTOP, launch_chromium
from tests.downloads import Student, write_download, write_roster
from tests.web.server import create_grade_edit, serve_in_subprocess
from tests.workspace import encode_notebook, read_csv_rows

GRADERS = ("alice", "bob", "carol")
KEYS_BY_POINTS = {0: "0", 1: "b", 2: "a", 3: "ab"}  # The criteria are worth 2 and 1.
CORRECTED_POINTS = 0.5


def get_response_number(text):
    return int(re.search(r"Response (\d+)\.", text)[1])


def get_points(text):
    return get_response_number(text) % len(KEYS_BY_POINTS)


def split_class(workspace, student_count):
    """Grade and split a Canvas class. Return each student's text by id, and the parts, renamed for GRADERS."""
    texts = {number: f"Response {number % (student_count * 5 // 6)}." for number in range(1, student_count + 1)}
    students = [
        Student(number, {"hw.ipynb": encode_notebook(workspace.create_notebook(free_response=text))})
        for number, text in texts.items()
    ]
    roster = write_roster("canvas", students, workspace.root)
    workspace.run_grade(write_download("canvas", students, workspace.root), roster=roster)
    workspace.run_cli("split", workspace.results_directory, "--parts", 3, "--out", workspace.root / "parts")
    parts = [
        path.rename(workspace.root / name)
        for path, name in zip(sorted(workspace.root.glob("parts/*")), GRADERS, strict=True)
    ]
    for path in (path for part in parts for path in part.rglob("*") if path.is_file()):
        assert not re.search(rb"Student \d{3}|\d{3}, Student|\bs\d{3}\b", path.read_bytes())
    return {student.get_roster_id("canvas"): texts[student.number] for student in students}, parts


def merge_parts(workspace, parts):
    """Merge `parts`, and check the mean that `report` prints for each."""
    options = [argument for part in parts for argument in ("--marks", part)]
    process = workspace.run_cli("report", workspace.results_directory, *options)
    assert process.stderr == ""
    points = {part.name: [get_points(row["text"]) for row in read_csv_rows(part / "marks.csv")] for part in parts}
    for name, own_points in points.items():
        others_mean = fmean(value for other in points if other != name for value in points[other])
        assert re.search(rf"{name} +{len(own_points)} +{fmean(own_points):.2f} +{others_mean:.2f}", process.stdout)


def merge_correction(workspace, part, texts, corrected_text):
    """Merge a zip of the corrected `part`, and check every student's total in the export."""
    archive = shutil.make_archive(workspace.root / "second-try", "zip", part.parent, part.name)
    assert workspace.run_cli("report", workspace.results_directory, "--marks", archive).stderr == ""
    scores = workspace.read_grades("score")
    expected = {
        student_id: float(*scores[student_id]) + (CORRECTED_POINTS if text == corrected_text else get_points(text))
        for student_id, text in texts.items()
    }
    rows = read_csv_rows(workspace.results_directory / "gradebooks/canvas-line.csv")
    assert {row["ID"]: float(list(row.values())[-1]) for row in rows if row["ID"]} == expected


@pytest.mark.slow
def test_small_class_through_the_routes(workspace):
    def post_points(part, row, points):
        request = create_grade_edit(row, points=str(points)) | {"seen": [{"points": row["points"]}]}
        client = create_app(GradingSession(part)).test_client()
        assert client.post("/edit-grade", json=request).status_code == 200
        return client.get("/finish").text

    texts, parts = split_class(workspace, 6)
    for part in parts:
        pages = [post_points(part, row, get_points(row["text"])) for row in read_csv_rows(part / "marks.csv")]
        assert "Every answer in this part is marked" in pages[-1]
    merge_parts(workspace, parts)
    corrected_text = read_csv_rows(parts[2] / "marks.csv")[0]["text"]
    for row in read_csv_rows(parts[2] / "marks.csv"):
        if row["text"] == corrected_text:
            post_points(parts[2], row, CORRECTED_POINTS)
    merge_correction(workspace, parts[2], texts, corrected_text)

    client = create_app(GradingSession(workspace.results_directory)).test_client()
    student_id = next(student_id for student_id, text in texts.items() if text == corrected_text)
    assert "carol" in client.get(f"/student?assignment=line&student={student_id}").text
    row = next(row for row in read_csv_rows(workspace.marks_csv) if row["text"] == corrected_text)
    assert (
        client.post(
            "/edit-grade", json=create_grade_edit(row, comment="Agreed.") | {"seen": [{"points": row["points"]}]}
        ).status_code
        == 200
    )
    assert all(f"<td>{name}<" in client.get("/finish").text for name in GRADERS)
    graders = {row["comment"]: row["merged_from"] for row in read_csv_rows(workspace.marks_csv)}
    assert graders["Agreed."] == "carol"  # The points are still hers.


@pytest.mark.exhaustive
def test_class_of_120_by_keyboard(workspace):
    def grade_part(browser, part, type_grades):
        with serve_in_subprocess(part) as server, browser.new_context(viewport=LAPTOP) as context:
            page = context.new_page()
            page.goto(server.url)
            type_grades(page)
            page.get_by_text("All stored").wait_for()
            page.get_by_role("link", name="Finish").press("Enter")
            page.get_by_text("Every answer in this part is marked").wait_for()
            assert "Answers left to mark in this part: 0." in server.stop_gracefully()

    def grade_all_responses(page):
        for _ in range(page.locator("article").count()):
            page.keyboard.type(KEYS_BY_POINTS[get_points(page.locator("article:focus-within").inner_text())])
            page.keyboard.press("Enter")

    def correct_response(page):
        page.locator("article", has_text=corrected_text).get_by_label("Points").focus()
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.type(f"{CORRECTED_POINTS}\n")

    texts, parts = split_class(workspace, 120)
    corrected_text = read_csv_rows(parts[0] / "marks.csv")[0]["text"]
    with launch_chromium() as browser:
        for part in parts:
            grade_part(browser, part, grade_all_responses)
        merge_parts(workspace, parts)
        grade_part(browser, parts[0], correct_response)
    merge_correction(workspace, parts[0], texts, corrected_text)
