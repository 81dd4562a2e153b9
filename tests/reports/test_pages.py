import base64
import io
import re
from xml.etree import ElementTree

import pytest
from matplotlib.image import imsave

from autograder.gradebook.sync import sync_gradebook
from autograder.reports import ci
from autograder.store.connection import open_store
from tests.browser import LAPTOP, PHONE, has_horizontal_scroll, launch_chromium, open_offline_page
from tests.downloads import write_rows
from tests.support import insert_cells, replace_source
from tests.workspace import LINE_LESSON, GradingWorkspace, read_csv_rows

SCRIPT = "<script>alert(1)</script><img src=//example.edu/x>"
FORMULA_ID = "=1+1"


@pytest.fixture(scope="module")
def browser():
    with launch_chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def graded_workspace(harness, cached_spec, tmp_path_factory):
    workspace = GradingWorkspace(harness, tmp_path_factory.mktemp("pages"))
    image_file = io.BytesIO()
    imsave(image_file, [[0, 1] * 450] * 2, format="png")
    hostile_notebook = insert_cells(
        workspace.create_notebook(free_response=f"{FORMULA_ID} {SCRIPT} $\\text{{{SCRIPT}}}$ {'w' * 300}"),
        f"raise OSError({SCRIPT!r})",
    )
    next(cell for cell in hostile_notebook["cells"] if "OSError" in cell["source"])["outputs"] = [
        {"output_type": "stream", "text": f"printed {SCRIPT}"},
        {"output_type": "display_data", "data": {"image/png": base64.b64encode(image_file.getvalue()).decode()}},
    ]
    workspace.submit_notebook(FORMULA_ID, hostile_notebook)
    workspace.submit_notebook(
        "s001",
        workspace.create_notebook(
            "explained", hardcoded={"residual_sum": "a"}, free_response=r"So $b_1^2$ and $\frac{a$."
        ),
    )
    workspace.submit_notebook("s002", workspace.create_notebook("explained", free_response=""))
    workspace.submit_notebook(
        "s003", workspace.create_notebook("explained", language="ko", free_response="햇볕 때문입니다.")
    )
    for student in ("s004", "s005"):
        workspace.submit_notebook(
            student, replace_source(workspace.create_notebook(free_response=""), "/ residual_df", "/ 7 + 11 - 5 * 13")
        )
    workspace.submit_notebook("s006", workspace.get_blank_notebook())
    workspace.submit_notebook("A #1", workspace.create_notebook(free_response="Upper."))
    workspace.submit_notebook("a #1", workspace.create_notebook(free_response="Lower."))
    roster = [
        ["id", "name"],
        [FORMULA_ID, SCRIPT],
        *([f"s00{n}", f"Student 00{n}"] for n in range(1, 7)),
        ["s007", FORMULA_ID],
    ]
    workspace.run_grade(roster=write_rows(workspace.root / "roster.csv", roster))
    workspace.edit_marks_csv({}, {"student": f"'{FORMULA_ID}", "question": "q1", "comment": f"'{FORMULA_ID} {SCRIPT}"})
    workspace.run_report()
    return workspace


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_pages_fit_viewport_and_escape_student_text(graded_workspace, browser, viewport):
    # The name; then also the error, its cell, the output, the comment and the answer.
    for path, min_count in (
        (graded_workspace.results_directory / "report.html", 1),
        (graded_workspace.get_feedback_path(f"'{FORMULA_ID}"), 6),
    ):
        with open_offline_page(browser, path, viewport) as page:
            assert page.text_content("main").count(SCRIPT) >= min_count
            assert page.locator("main script, img:not([src^='data:'])").count() == 0
            assert not has_horizontal_scroll(page)


def test_csv_and_ci_outputs_escape_student_text(graded_workspace):
    for name in ("grades.csv", "questions.csv", "marks.csv"):
        cells = [cell for row in read_csv_rows(graded_workspace.results_directory / name) for cell in row.values()]
        assert any(cell.startswith(f"'{FORMULA_ID}") for cell in cells)
        assert not any(cell.startswith("=") for cell in cells)
    with open_store(graded_workspace.results_directory) as store:
        grades = sync_gradebook(store).grades
    grades[0].student_id = f"{SCRIPT}|\x1b\n[a](b)"
    assert ElementTree.fromstring(ci.render_junit(grades, 50)).find(".//testcase").get("name").startswith(SCRIPT)
    (line,) = [line for line in ci.render_summary(grades, 50).splitlines() if "script" in line]
    assert len(re.findall(r"(?<!\\)[|<\[]", line)) == 6


def test_feedback_shows_messages_and_student_code(graded_workspace, browser):
    with open_offline_page(browser, graded_workspace.get_feedback_path("s001")) as page:
        assert page.inner_text("#score dd") == "3 / 6"
        assert page.inner_text("#written dd") == "Not graded yet"
        assert "ess is the explained sum." in page.inner_text("#q2")
        assert "noise = fit.ess / residual_df" in page.inner_text("#q2")
        assert "It is their squares that measure the noise" in page.inner_text("#q3")
        assert page.locator("#q4 math msubsup").count() == 1 and r"$\frac{a$" in page.inner_text("#q4")
        assert "The response goes left" not in page.content()
        page.goto(graded_workspace.get_feedback_path(f"'{FORMULA_ID}").as_uri())
        assert "under Question 1, line 1, Python stopped with OSError" in page.inner_text("main")
        assert page.locator("#q1 img").evaluate("image => image.naturalWidth") == 900
        page.goto(graded_workspace.get_feedback_path("s003").as_uri())
        assert page.inner_text("h1") == "물과 수확량" and "회귀제곱합입니다" in page.inner_text("#q2")
        assert page.inner_text("#written dd") == "아직 채점 전"


def test_feedback_leaks_no_solution_or_other_student(graded_workspace, harness):
    blank = graded_workspace.get_feedback_path("s006").read_text(encoding="utf-8")
    assert "The response goes left" in blank
    noise = harness.get_spec(LINE_LESSON).answer_key.answers["noise"].value.numbers[0]
    hidden = ["fit.ssr", "confounder", "Sunnier plots", "makes the residuals cancel", f"{noise:.7g}"[:-1], "s002"]
    for page in (blank, graded_workspace.get_feedback_path("s001").read_text(encoding="utf-8")):
        assert [secret for secret in hidden if secret in page] == []


def test_report_statistics_sorting_search_and_links(graded_workspace, browser):
    def get_column(number):
        return [text.strip() for text in page.locator(f"#students tbody td:nth-child({number})").all_inner_texts()]

    with open_offline_page(browser, graded_workspace.results_directory / "report.html") as page:
        assert page.get_attribute(".histogram", "aria-label").endswith("1, 0, 0, 0, 0, 1, 4, 0, 0, 3")
        assert "33%" in page.locator(".difficulty tbody tr").nth(1).inner_text()
        commonest = page.locator(".reteach .group").first
        assert commonest.locator("b").inner_text().split() == ["3", "33%"] and "explained" in commonest.inner_text()
        assert page.locator(".unnamed a").all_text_contents() == ["Student 004", "Student 005"]
        assert "Matches nobody on the roster." in page.inner_text("#review")
        page.click("#students th:has-text('Autograded')")
        assert [text[:1] for text in get_column(3)] == [*"034444666", ""]
        page.click("#students th:has-text('Autograded')")
        assert [text[:1] for text in get_column(3)] == [*"666444430", ""]
        page.fill("#students input", "MISSING")
        assert get_column(1) == ["s007"]
        page.fill("#students input", "#1")
        page.get_by_role("link", name="a #1", exact=True).last.click()
        assert "Lower." in page.inner_text("#q4")
    assert len({path.name.lower() for path in graded_workspace.results_directory.glob("feedback/line/*")}) == 9


def test_histogram_does_not_grow_with_the_question_table(graded_workspace, browser):
    with open_offline_page(browser, graded_workspace.results_directory / "report.html") as page:
        page.locator(".difficulty tbody").evaluate("body => { body.innerHTML = body.innerHTML.repeat(20) }")
        assert page.locator(".difficulty").bounding_box()["height"] > 2 * LAPTOP["height"]
        assert page.locator(".spread").bounding_box()["height"] < LAPTOP["height"]


def test_search_ignores_accents_and_points_and_survives_back(graded_workspace, browser):
    with open_offline_page(browser, graded_workspace.results_directory / "report.html") as page:
        for words, count in (("6", 1), ("stùdent 00", 6)):
            page.fill("#students input", words)
            assert page.inner_text("#count") == f"{count} of 10"
        page.locator("#students a").first.click()
        page.go_back()
        expected_count = 6 if page.input_value("#students input") else 10
        page.locator("#count", has_text=f"{expected_count} of 10").wait_for()
        assert page.locator("#students tbody tr").count() == expected_count


def test_feedback_does_not_overflow_on_phone_or_in_print(workspace, browser):
    formula = " + ".join(f"b_{{{n}}} x_{{{n}}}" for n in range(30))
    numbers = "|" + "1234567.891|" * 6
    aligned = rf"$$\begin{{aligned}} a &= {formula} \\ c &= d \quad e \end{{aligned}}$$"
    notebook = workspace.create_notebook(
        "explained", free_response=f"$${formula}$$\n\n{numbers}\n{'|-' * 6}|\n{numbers}\n\n{aligned}"
    )
    next(cell for cell in notebook["cells"] if "fit.ess" in cell["source"])["outputs"] = [
        {"output_type": "stream", "text": "row\n" * 60 + "wide " * 80}
    ]
    workspace.submit_notebook("s1", notebook)
    workspace.run_grade()
    workspace.edit_marks_csv(
        {}, {"student": "s1", "comment": "+1e5"}, {"student": "s1", "question": "q1", "comment": "if a:\n    b"}
    )
    workspace.run_report()
    with open_offline_page(browser, workspace.get_feedback_path("s1"), PHONE) as page:
        assert page.locator(".comment").all_inner_texts() == ["+1e5", "if a:\n    b"]
        assert page.locator("#q4 td").first.bounding_box()["height"] < 40 and not has_horizontal_scroll(page)
        assert page.locator("#q4 mtr").count() == 2 and "&" not in page.inner_text("#q4")
        assert page.locator("#q4 mspace[width='1em']").count() == 1
        page.set_viewport_size({"width": 700, "height": 900})
        page.emulate_media(media="print")
        find_overflows = (
            "parts => parts.filter(p => p.scrollWidth > p.clientWidth + 1 || p.scrollHeight > p.clientHeight + 9)"
        )
        assert page.locator("pre, .prose").evaluate_all(find_overflows) == []
