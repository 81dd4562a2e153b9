"""A lesson without autograded points is built, graded, reported and exported, and code can be a free response."""

import json

import pytest

from autograder.course.discovery import Course
from autograder.demo.simulation import write_class
from tests.course.masters import LESSON, PROMPT, SOLUTION, edit_notebook, write_master
from tests.support import PLACEHOLDER, replace_source
from tests.workspace import GradingWorkspace, read_csv_rows

STUDENT_CODE = "total = 40 + 2"
EMPTY = "(empty)"
ROSTER = "Student,ID,SIS User ID,SIS Login ID,Section\nAnn Lee,1,ann,ann,A\nBo Kim,2,bo,bo,A\nCy Oh,3,cy,cy,A\n"


@pytest.mark.slow
@pytest.mark.parametrize("points", [0, pytest.param(2, marks=pytest.mark.exhaustive)])
def test_written_questions_alone(harness, tmp_path, points):
    master = write_master(
        tmp_path / "course",
        LESSON,
        PROMPT + " ![](attachment:map.png)",
        SOLUTION,
        f'# %% tags=["checks"]\nwritten("code", points={points})',
        '# %% [markdown] tags=["question"]\n# ### Why?',
        f'# %% tags=["checks"]\nwritten("why", points={points})',
        suffix=".ipynb",
    )
    edit_notebook(master, lambda notebook: notebook["cells"][1].update(attachments={"map.png": {"image/png": "AAAA"}}))
    workspace = GradingWorkspace(harness, tmp_path, Course(tmp_path / "course"))
    workspace.run_cli("build")
    blank = json.loads((workspace.course.root / "assignments/sums/sums.ipynb").read_bytes())
    for cell in blank["cells"]:
        cell["source"] = "".join(cell["source"])
    answered = replace_source(replace_source(blank, "total = ...", STUDENT_CODE), PLACEHOLDER["en"], "It adds up.")
    workspace.submit_notebook("ann", answered)
    workspace.submit_notebook("bo", blank)
    roster = tmp_path / "roster.csv"
    roster.write_text(ROSTER, encoding="utf-8")

    results = workspace.results_directory
    workspace.run_cli("grade", workspace.submissions_directory, "--roster", roster, "--out", results)
    code_response = f"``` {STUDENT_CODE} ```"
    texts = [row["text"] for row in read_csv_rows(workspace.marks_csv)]
    assert texts == [EMPTY, code_response, EMPTY, "It adds up."]
    page = workspace.render_answers_page()
    assert STUDENT_CODE in page and "total = sum([31, 11])" in page  # The solution is the model answer.

    workspace.edit_marks_csv({code_response: points, "It adds up.": points / 2, EMPTY: 0})
    workspace.run_cli("report", results)
    assert float(workspace.read_grades()["1"]["total"]) == 1.5 * points
    assert "It adds up." in workspace.get_feedback_path("1").read_text(encoding="utf-8")
    gradebooks = [path.read_text(encoding="utf-8") for path in results.glob("gradebooks/*")]
    assert ["Ann Lee" in text for text in gradebooks] == ([True] if points else [])  # 0 of 0 is not exported.
    assert len(write_class(workspace.course.get_lesson("sums"), 1, tmp_path / "demo", harness.runner)) == 1
    workspace.run_cli("release", "sums", "--out", tmp_path / "release")
