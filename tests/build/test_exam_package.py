"""No file of an exam edition can confirm or reveal an answer."""

import re

import pytest

from autograder.build.exam_package import build_exam_package
from autograder.build.student_package import build_student_package, read_student_modules
from autograder.course.discovery import find_bundled_course
from autograder.labkit.checks.answer_key import KEY_FILE, AnswerKey
from tests.exam_lessons import SECRETS, build_lesson
from tests.support import TINY_COURSE

BUNDLED_COURSE = find_bundled_course()
LESSON_PARAMS = [
    pytest.param(TINY_COURSE, "line", id="line"),
    *(pytest.param(BUNDLED_COURSE, name, id=name, marks=pytest.mark.exhaustive) for name in BUNDLED_COURSE.ids),
]


def find_leaks(lesson, datasets, files):
    """Return the expected numbers, hashes and authored advice that occur in the generated ones of `files`."""
    skipped_names = {*read_student_modules(), *datasets.public.files, "requirements.txt"}
    text = "\n".join(content for name, content in files.items() if name not in skipped_names)
    given_numbers = {f"{number:.5g}" for number in datasets.public.answer_key.given_numbers}
    found_numbers = {f"{float(number):.5g}" for number in re.findall(r"\d+\.\d+(?:e[+-]?\d+)?", text)} - given_numbers
    specs = [spec for dataset in (datasets.public, datasets.practice) for spec in dataset.answer_key.answers.values()]
    numbers = {number for spec in specs for number in [*spec.value.numbers, *spec.responses, spec.max_rmse]}
    advice = [question.hint for question in lesson.questions] + [mistake.message for mistake in lesson.mistakes]
    texts = [version for translations in advice for version in translations.values()]
    texts += [value_hash for spec in specs for value_hash in spec.intermediate_value_hashes]
    leaked_numbers = [number for number in numbers if number % 1 and f"{abs(number):.5g}" in found_numbers]
    return leaked_numbers + [secret for secret in texts if secret and secret in text]


def test_edition_is_identical_for_masters_that_differ_in_every_secret(harness, tmp_path):
    builds = [build_lesson(tmp_path / secrets["word"], secrets, harness.runner) for secrets in SECRETS]
    first_values, second_values = (datasets.public.answer_key.get_expected_values() for _, datasets in builds)
    assert [name for name in first_values if first_values[name] == second_values[name]] == [
        "first"
    ]  # It has no output.

    first_files, second_files = (build_exam_package(lesson, "en", datasets) for lesson, datasets in builds)
    assert first_files == second_files
    generated_names = first_files.keys() - read_student_modules().keys()
    assert generated_names == {"scores.ipynb", "scores.csv", "README.md", "requirements.txt", KEY_FILE}
    exam_key = AnswerKey.from_text(first_files[KEY_FILE])
    assert exam_key.raising_cells == ['scores["center"]']
    forms = {form.name: form for form in exam_key.answer_forms}
    assert (forms["ranking"].shape, forms["ranking"].labels) == ((4,), ((),))
    assert forms["extremes"].labels == (("low", "high"),)
    assert forms["large_means"].shape == (None,)
    assert list(forms)[-2:] == ["scale", "power"]


@pytest.mark.parametrize(("course", "assignment_id"), LESSON_PARAMS)
def test_scan_finds_secrets_only_in_ordinary_edition(harness, course, assignment_id):
    lesson = course.get_lesson(assignment_id)
    datasets, language = harness.get_public_datasets(lesson), lesson.languages[-1]
    assert find_leaks(lesson, datasets, build_exam_package(lesson, language, datasets)) == []
    ordinary_leaks = find_leaks(lesson, datasets, build_student_package(lesson, language, datasets)[0])
    assert {type(leak) for leak in ordinary_leaks} == {float, str}
