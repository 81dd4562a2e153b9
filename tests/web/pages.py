"""Operate the pages of the web app in a browser, and read what they stored."""

from dataclasses import replace

from playwright.sync_api import expect

from autograder.gradebook.free_responses import list_free_responses
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.targets import ResolvedTarget
from autograder.store.connection import open_store
from autograder.web.commands import build_form

FOUR_CRITERIA = {
    "en": "- 1: names the sun\n- 1: says that $b_1$ is biased\n- 1: proposes a trial\n- 1: states a limit",
    "ko": "- 1점: 일조량을 지적\n- 1점: $b_1$의 편향을 설명\n- 1점: 실험을 제안\n- 1점: 한계를 서술",
}


def use_four_criteria(workspace):
    """Make the stored free-response question worth four criteria of one point, as those of the real lessons are."""
    with open_store(workspace.results_directory) as store:
        lesson = store.lessons["line"]
        question = replace(
            lesson.questions[-1], points=4.0, rubric=FOUR_CRITERIA["en"], rubric_translations=FOUR_CRITERIA
        )
        store.save_lesson(replace(lesson, questions=[*lesson.questions[:-1], question]), store.load_spec("line"))
        store.commit()
    workspace.run_report()


def read_stored_forms(workspace):
    """Return the response id and the stored `GradeForm` of each student's response, by student id."""
    with open_store(workspace.results_directory, with_run_lock=False) as store:
        gradebook = Gradebook.from_store(store)
    return {
        grade.student_id: (response_id, build_form(gradebook, ResolvedTarget("line", question.name, response_id)))
        for grade, question, response_id in list_free_responses(gradebook.compute_grades())
    }


def read_stored_points(workspace):
    """Return the points of each graded response as text, by student id."""
    return {student: form.points for student, (_, form) in read_stored_forms(workspace).items() if form.points}


def wait_until_saved(page):
    """Wait until `page` has the reply to every request, and has finished any reload that they cause."""
    expect(page.locator("#save-status:not(:empty)")).not_to_have_text("Storing…")


def find_response(page, text):
    """Return the locator of the response that contains `text`."""
    return page.locator("article", has_text=text)


def fill_and_save(form, **fields):
    """Fill in `fields` of `form`, and wait until the page has no unsaved edit."""
    for field, text in fields.items():
        form.locator(f"[name={field}]").fill(text)
        form.locator(f"[name={field}]").blur()
    wait_until_saved(form.page)


def press_keys(page, text):
    for key in text:
        page.keyboard.press({"\t": "Tab", "\n": "Enter"}.get(key, key))


def read_form(page, text):
    return tuple(find_response(page, text).locator(f"[name={field}]").input_value() for field in ("points", "comment"))
