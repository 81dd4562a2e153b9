"""Render the grades for a CI system: as JUnit XML, and as a Markdown summary."""

import re
from collections.abc import Sequence
from itertools import groupby
from xml.etree import ElementTree

from autograder.gradebook.entry_values import format_points
from autograder.gradebook.holds import HELD
from autograder.gradebook.student_grade import StudentGrade
from autograder.reports.csv_reports import describe_faults

INVALID_XML_CHARACTER = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
MARKDOWN_SPECIAL_CHARACTER = re.compile(r"[\\`*_\[\]<>|&~$!@#:]")
MAX_SUMMARY_ROW_COUNT = 1_000  # GitHub drops a summary of more than 1 MiB.
MAX_SUMMARY_FIELD_LENGTH = 300


def render_junit(grades: Sequence[StudentGrade], fail_under: float | None) -> str:
    """Return JUnit XML with a test case for each of `grades`.

    A case fails below `fail_under` percent, or below 100 if that is None. A held or missing score is an error.
    """
    root = ElementTree.Element("testsuites", name="reglab")
    for assignment_id, assignment_grades in groupby(grades, lambda grade: grade.assignment_id or "unknown"):
        suite = ElementTree.SubElement(root, "testsuite", name=assignment_id)
        for grade in assignment_grades:
            case = ElementTree.SubElement(suite, "testcase", classname=assignment_id, name=grade.student_id)
            _add_outcome(case, grade, 100 if fail_under is None else fail_under)
    for element in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    xml = ElementTree.tostring(root, "utf-8", xml_declaration=True).decode()
    return INVALID_XML_CHARACTER.sub("\ufffd", xml) + "\n"


def _add_outcome(case: ElementTree.Element, grade: StudentGrade, min_percent: float) -> None:
    points = f"{format_points(grade.score)} of {format_points(grade.max_score)} points"
    if grade.is_excused or (grade.makeup_grade and not grade.holds):  # The make-up has a test case of its own.
        ElementTree.SubElement(case, "skipped", message=grade.status)
    elif grade.holds or grade.score is None:
        ElementTree.SubElement(case, "error", message=_get_status(grade)).text = "\n".join(grade.review_notes)
    elif not grade.reaches_percent(min_percent):
        faults = ((question.name, describe_faults(grade, question.name)) for question in grade.questions)
        lines = (f"{question_name}: {description}" for question_name, description in faults if description)
        ElementTree.SubElement(case, "failure", message=points).text = "\n".join(lines)
    else:
        ElementTree.SubElement(case, "system-out").text = points


def render_summary(grades: Sequence[StudentGrade], fail_under: float | None) -> str:
    """Return a Markdown table of `grades`. Those under `fail_under` percent come first, then those to review."""
    heading = f"{sum(map(_has_final_score, grades))} of {len(grades)} graded."
    if fail_under is not None:
        failed_count = sum(not grade.reaches_percent(fail_under) for grade in grades)
        heading += f" {failed_count} under {fail_under:g}% or without a score."
    lines = [
        "## Grades",
        "",
        heading,
        "",
        "| student | assignment | score | status | review |",
        "|:--|:--|--:|:--|:--|",
    ]
    by_urgency = sorted(grades, key=lambda grade: (grade.reaches_percent(fail_under or 0), not grade.review_notes))
    for grade in by_urgency[:MAX_SUMMARY_ROW_COUNT]:
        score = f"{format_points(grade.score)} / {format_points(grade.max_score)}" if _has_final_score(grade) else ""
        fields = (grade.student_id, grade.assignment_id, score, _get_status(grade), " ".join(grade.review_notes))
        lines.append(f"| {' | '.join(map(_escape_markdown, fields))} |")
    if len(grades) > MAX_SUMMARY_ROW_COUNT:
        lines += ["", f"The other {len(grades) - MAX_SUMMARY_ROW_COUNT} rows are in grades.csv."]
    return "\n".join(lines) + "\n"


def _has_final_score(grade: StudentGrade) -> bool:
    return grade.score is not None and not grade.holds


def _get_status(grade: StudentGrade) -> str:
    return HELD if grade.holds else grade.status


def _escape_markdown(text: str) -> str:
    """Return `text` on one line, shortened, and escaped so that a Markdown table displays it literally."""
    return MARKDOWN_SPECIAL_CHARACTER.sub(r"\\\g<0>", " ".join(text.split())[:MAX_SUMMARY_FIELD_LENGTH])
