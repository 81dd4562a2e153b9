"""A student's and an instructor's commands on the current system, with Korean names and its default encoding.

`make wine` runs it with Windows' Python, and the workflow on macOS and Windows.
"""

import sys

import pytest

from autograder.sandbox.availability import get_unavailability_reason
from tests.labkit.client.student_environment import extract_zip, run_check_script, start_kernel
from tests.support import TINY_COURSE, copy_tiny_course, insert_cells, replace_source, run_reglab, save_notebook
from tests.web.server import create_grade_edit, send_request, serve_in_subprocess
from tests.workspace import read_csv_rows

pytestmark = pytest.mark.slow
STUDENT_NAME = "학생하나"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = copy_tiny_course(tmp_path_factory.mktemp("week") / "회귀 분석")
    run_reglab("release", "line", "--lang", "ko", "--out", "배포", cwd=root)
    return root


@pytest.fixture(scope="module")
def faulty_notebook(harness):
    """A Korean notebook with one wrong operator."""
    return replace_source(
        harness.get_notebook_factory(TINY_COURSE.get_lesson("line"), "ko").fill_notebook(),
        "len(plots) - 2",
        "len(plots) + 2",
    )


def test_student_check_local_check_and_export(course, faulty_notebook):
    assignment_directory = extract_zip(course / "배포/line/student.zip", course.parent / "내 과제")
    (assignment_directory / "line.ipynb").unlink()
    save_notebook(faulty_notebook, assignment_directory / f"{STUDENT_NAME}.ipynb")
    with start_kernel(assignment_directory) as kernel:
        outputs = kernel.run_notebook(faulty_notebook)
    assert "len(plots) + 2" in outputs['grader.check("q1")'] and "연산자" in outputs['grader.check("q1")']
    assert (assignment_directory / f"{STUDENT_NAME}-submission.zip").exists()
    assert "5점 중 4점" in run_check_script(assignment_directory, status=1)


def test_instructor_grade_mark_and_report(course, faulty_notebook):
    notebook = insert_cells(faulty_notebook, "import time; time.sleep(10**6)", "open('메모.txt', 'w').write('메모')")
    save_notebook(notebook, course / "제출" / f"{STUDENT_NAME}.ipynb")
    (course / "명단.csv").write_bytes(f"학번,이름\n1001,{STUDENT_NAME}\n1002,학생둘\n".encode("cp949"))
    grade_arguments = ("grade", "제출", "--roster", "명단.csv", "--out", "결과", "--cell-timeout", "15")
    if sys.platform == "win32":
        assert "wsl --install" in run_reglab(*grade_arguments, cwd=course, status=2).stderr
    run_reglab(*grade_arguments, *(["--unconfined"] if get_unavailability_reason() else []), cwd=course)
    marks_text = "assignment,question,answer,student,points,comment\nline,q4,,1001,2,잘했습니다\n"
    (course / "점수.csv").write_bytes(marks_text.encode("cp949"))
    run_reglab("report", "결과", "--marks", "점수.csv", cwd=course)
    (marks_row,) = (row for row in read_csv_rows(course / "결과/marks.csv") if row["answer"])
    edit = create_grade_edit(marks_row, comment="다시 보세요")
    with serve_in_subprocess(course / "결과") as server:
        assert STUDENT_NAME in send_request(f"{server.url}students")[1]
        assert send_request(f"{server.url}edit-grade", edit)[0] == send_request(f"{server.url}finish")[0] == 200
    first, second = read_csv_rows(course / "결과/grades.csv")
    assert (first["name"], first["score"], first["total"], second["status"]) == (STUDENT_NAME, "5", "7", "missing")
    page = (course / "결과" / first["feedback"]).read_text(encoding="utf-8")
    assert "잘했습니다" in page and "다시 보세요" in page and "len(plots) + 2" in page
