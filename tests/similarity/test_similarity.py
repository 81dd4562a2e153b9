"""Similar work. The classes are simulated: language models wrote each student, and planted the copies."""

import shutil

import pytest

from autograder.pipeline.options import OutputOptions, ReportOptions
from autograder.pipeline.workflows import run_report
from tests.labkit.diagnosis.measure import fill_notebook
from tests.similarity.measure import load_students, measure_detection
from tests.support import COURSE, PLACEHOLDER, replace_source
from tests.workspace import GradingWorkspace, read_csv_rows

HELD_OUT = "02-interaction"


def test_detection_rates_on_held_out_class():
    true_positives, false_negatives, false_positives = measure_detection(HELD_OUT, students := load_students(HELD_OUT))
    assert (
        len(students) == 120 and len(true_positives) >= 11 and len(false_negatives) <= 1 and len(false_positives) <= 1
    )


@pytest.mark.slow
def test_compare_with_reports_earlier_copy_without_changing_grades(harness, cached_spec, tmp_path):
    students = {student["id"]: student for student in load_students(HELD_OUT)}
    copier = next(student for student in students.values() if "copy_of" in student)
    classmates = [student for student in students.values() if student["id"] != copier["copy_of"]][:8]
    blank = harness.get_notebook_factory(COURSE.get_lesson(HELD_OUT)).blank
    earlier, current = (GradingWorkspace(harness, tmp_path / name, COURSE) for name in ("earlier", "current"))
    for workspace, members in ((earlier, [students[copier["copy_of"]]]), (current, [copier, *classmates])):
        for student in members:
            essay = student["essay"] + " <script>alert(1)</script>"
            workspace.submit_notebook(
                student["id"], replace_source(fill_notebook(blank, student["code"])[0], PLACEHOLDER["en"], essay)
            )
        workspace.run_grade()
    before = current.read_grades()
    assert read_csv_rows(current.results_directory / "similar.csv") == []
    run_report(current.results_directory, ReportOptions(), OutputOptions(compare_with=[earlier.results_directory]))
    shutil.rmtree(earlier.results_directory)
    current.run_report()
    (pair,) = read_csv_rows(current.results_directory / "similar.csv")
    assert (pair["student"], pair["other"]) == (copier["id"], copier["copy_of"]) and current.read_grades() == before
    page = (current.results_directory / "similar.html").read_text(encoding="utf-8")
    assert "<mark>" in page and "<script>" not in page
