"""The search and sorting of the student tables, the term view, and the links between the pages."""

from dataclasses import replace

import pytest

from autograder.gradebook.sync import sync_gradebook
from autograder.pipeline.options import PolicyOptions
from autograder.reports.class_report import build_overviews
from autograder.reports.term_report import find_weakest_questions, write_term_report
from autograder.store.connection import open_store
from autograder.web.app import create_app
from autograder.web.session import GradingSession
from tests.browser import PHONE, has_horizontal_scroll, launch_chromium, open_offline_page
from tests.downloads import write_rows
from tests.workspace import GradingWorkspace, create_two_lesson_course, read_csv_rows

pytestmark = pytest.mark.slow

ROSTER = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Email"],
    ["Slater, Jo", "1001", "A7701", "jslater", "1", "jo.s@example.edu"],
    ["Sheldon, Al", "1002", "A7702", "asheldon", "1", "al@example.edu"],
    ["김민수", "1003", "A7703", "minsu", "1", "kms@example.edu"],
    ["Lateef, <b>Mo</b>", "1004", "A7704", "mo", "1", "mo@example.edu"],
    ["Park, Bo", "1005", "A7705", "bpark", "1", "bo@example.edu"],
]


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def term_workspace(harness, cached_spec, tmp_path_factory):
    """In "line", 1001 and 1002 are identical, 1003 is late and 1005 is missing. In "other", 1003 is held."""
    root = tmp_path_factory.mktemp("term")
    workspace = GradingWorkspace(harness, root, create_two_lesson_course(root / "course"))
    roster = write_rows(root / "roster.csv", ROSTER)

    def submit(lesson_id, name, response, *mistake_names):
        notebook = workspace.create_notebook(*mistake_names, lesson=lesson_id, free_response=response)
        workspace.submit_notebook(f"{name}_50001_lab", notebook, root / lesson_id)

    submit("line", "slaterjo_1001", "Sun.", "explained")
    submit("line", "sheldonal_1002", "Sun.", "explained")
    submit("line", "김민수_LATE_1003", "Rain.", "explained")
    submit("line", "lateefbmob_1004", "Not graded.")
    workspace.run_grade(root / "line", roster=roster, policy=PolicyOptions(missing_zero=True))
    submit("other", "slaterjo_1001", "Wind.")
    submit("other", "sheldonal_1002", "Frost.")
    submit("other", "김민수_1003", "Hail.")
    workspace.run_grade(root / "other", roster=roster)
    workspace.edit_marks_csv(
        {"Sun.": "3", "Rain.": "3", "Wind.": "2", "Frost.": "1", "Hail.": "3"},
        {"assignment": "other", "student": "1002", "question": "total", "points": "excused"},
        {"assignment": "other", "student": "1003", "question": "q1", "points": "3"},
    )
    workspace.run_report()
    submit("other", "김민수_1003", "Hail.", "explained")  # The override is now of an earlier submission.
    workspace.run_grade(root / "other")
    return workspace


def read_rows(page):
    return page.locator("#students tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))"
    )


@pytest.mark.parametrize("page_name", ["report.html", "term.html"])
def test_search_finds_roster_ids_statuses_and_names(term_workspace, browser, page_name):
    expected_ids_by_query = {
        "a7702": {"1002"},
        "jslater": {"1001"},
        "kms@example.edu": {"1003"},
        "unmarked": {"1004"},
        "ungraded": {"1004"},
        "late": {"1003", "1004"},
        "held": {"1003"},
        "missing": {"1004", "1005"},
        "excused": {"1002"},
        "sla": {"1001"},
        "김": {"1003"},
        "민수": {"1003"},
        "late 김민": {"1003"},
    }
    with open_offline_page(browser, term_workspace.results_directory / page_name) as page:
        for query, expected_ids in expected_ids_by_query.items():
            page.fill("#students input", query)
            assert {row[0] for row in read_rows(page)} == expected_ids, query


@pytest.mark.parametrize("page_name", ["report.html", "term.html"])
def test_search_and_sorting_survive_back_and_reload(term_workspace, browser, page_name):
    with open_offline_page(browser, term_workspace.results_directory / page_name) as page:
        page.fill("#students input", "graded")
        page.dblclick("#students th:has-text('Student')")
        expected_rows = read_rows(page)
        assert expected_rows[0][0] == "1004"
        page.click("nav a[href='#students']")
        page.locator("#students a").first.click()
        page.wait_for_url("**/feedback/**")
        for navigate in (page.go_back, page.reload):
            navigate()
            assert (read_rows(page), page.input_value("#students input")) == (expected_rows, "graded")
            assert page.get_attribute("th[aria-sort]", "aria-sort") == "descending"


def test_term_view_agrees_with_csv_and_links_to_feedback(term_workspace, browser):
    with open_offline_page(browser, term_workspace.results_directory / "report.html", PHONE) as page:
        page.click("text=Term view")
        page.wait_for_url("**/term.html")
        assert read_rows(page) == [
            ["1001", "Slater, Jo", "7 / 9", "8 / 9", "15 / 18"],
            ["1002", "Sheldon, Al", "7 / 9", "excused", "7 / 9"],
            ["1003", "김민수", "7 / 9 late", "held", "held"],
            ["1004", "Lateef, <b>Mo</b>", "ungraded", "missing", ""],
            ["1005", "Park, Bo", "0 / 9 missing", "missing", "0 / 9"],
        ]
        weakest_row = page.locator("#weakest tbody tr").first.inner_text()
        assert all(text in weakest_row for text in ("How large is the noise?", "line · a slope, R²", "25%"))
        assert not has_horizontal_scroll(page)
        page.get_by_role("link", name="8", exact=True).click()
        assert "Wind." in page.inner_text("#q4")
    assert [list(row.values())[2:] for row in read_csv_rows(term_workspace.results_directory / "term.csv")] == [
        ["7", "8", "15"],
        ["7", "excused", "7"],
        ["7", "held", ""],
        ["", "", ""],
        ["0", "", "0"],
    ]


def test_lesson_without_topics_shows_title_and_rarely_graded_question_is_not_ranked(term_workspace, tmp_path):
    with open_store(term_workspace.results_directory) as store:
        grades = [replace(grade, lesson=replace(grade.lesson, topics="")) for grade in sync_gradebook(store).grades]
    write_term_report(tmp_path, grades, {}, {})
    assert "</b> · Water and crop" in (tmp_path / "term.html").read_text(encoding="utf-8")
    line, other = build_overviews(grades)
    assert {item.lesson.id for item in find_weakest_questions([line, other])} == {"line", "other"}
    assert {item.lesson.id for item in find_weakest_questions([replace(line, grades=line.grades * 4), other])} == {
        "line"
    }


def test_identical_notebooks_link_to_feedback(term_workspace, browser):
    with open_offline_page(browser, term_workspace.results_directory / "similar.html", PHONE) as page:
        assert page.locator(".cluster h2").all_inner_texts() == ["2 students with identical work"]
        assert not has_horizontal_scroll(page)
        page.get_by_role("link", name="Sheldon, Al").click()
        assert page.url.endswith("feedback/line/1002.html") and "Sun." in page.inner_text("#q4")


def test_web_app_serves_term_view(term_workspace):
    client = create_app(GradingSession(term_workspace.results_directory)).test_client()
    with client.get("/results/term.html") as response:
        assert response.status_code == 200 and "Weakest questions" in response.text
