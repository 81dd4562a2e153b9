"""The resolution of a lesson's requirements, against a local directory of wheels."""

import pytest

from autograder.build import requirements_lock
from autograder.build.lesson_runtime import get_runtime_settings, render_student_requirements
from autograder.course.lesson import AuthorError, Block, Lesson
from autograder.sandbox.installation import InstallationError
from tests.local_index import use_local_index, write_wheel


@pytest.fixture
def wheel_directory(tmp_path, monkeypatch):
    directory = use_local_index(monkeypatch, tmp_path, {"pinned": "tablelib==2.0", "colab": "tablelib==1.0"})
    for version in ("1.0", "2.0", "3.0"):
        write_wheel(directory, "tablelib", version)
    write_wheel(directory, "courselib", "1.0", dependencies=["tablelib"])
    return directory


@pytest.fixture
def create_lesson(wheel_directory, tmp_path):
    return lambda *requirements: Lesson("lesson", tmp_path / "master.py", requirements=requirements)


def test_base_versions_stay_unless_requirement_needs_others(create_lesson):
    assert requirements_lock.get_lock(create_lesson("courselib")).pins == {
        "pinned": ("courselib==1.0", "tablelib==2.0"),
        "colab": ("courselib==1.0", "tablelib==1.0"),
    }
    assert requirements_lock.get_lock(create_lesson("tablelib>=2")).pins == {
        "pinned": ("tablelib==2.0",),
        "colab": ("tablelib==3.0",),
    }


def test_saved_lock_keeps_versions_after_new_release(create_lesson, wheel_directory, monkeypatch):
    lesson = create_lesson("courselib")
    lock = requirements_lock.get_lock(lesson)
    lesson.master.touch()
    unlocked_fingerprint = lesson.compute_fingerprint()
    lesson.lock_path.write_text(lock.to_text())
    assert lesson.compute_fingerprint() != unlocked_fingerprint

    write_wheel(wheel_directory, "courselib", "2.0")
    extended_pins = requirements_lock.get_lock(create_lesson("courselib", "tablelib>=3")).pins
    assert extended_pins["pinned"] == ("courselib==1.0", "tablelib==3.0")
    monkeypatch.delenv("UV_FIND_LINKS")  # A current lock needs no index.
    assert requirements_lock.get_lock(lesson) == lock


def test_unresolvable_requirement_is_named(create_lesson):
    with pytest.raises(InstallationError, match=r"requirements=\['tablelib>3'\] could not be resolved: .*tablelib"):
        requirements_lock.get_lock(create_lesson("tablelib>3"))


def test_damaged_lock_file_is_named(create_lesson):
    lesson = create_lesson("courselib")
    lesson.lock_path.write_text("{")
    with pytest.raises(AuthorError, match=r"requirements-lock\.json is not a valid lock file"):
        requirements_lock.get_lock(lesson)


def test_student_requirements_have_graded_versions_and_allow_source_packages(create_lesson):
    lines = render_student_requirements(get_runtime_settings(create_lesson("courselib"))).splitlines()
    assert {"courselib==1.0", "tablelib==2.0", "otter-grader==7.0.0"} <= set(lines)
    assert "--only-binary :all:" not in lines


def test_only_imported_third_party_modules_are_preloaded(create_lesson):
    lesson = create_lesson("courselib", "tablelib")
    lesson.blocks = [
        Block("provided", 1, source="%matplotlib inline\nimport os, otter\nfrom courselib import *"),
        Block("explanation-code", 5, source="import tablelib"),
    ]
    assert get_runtime_settings(lesson).preloaded_modules == ("courselib",)
