"""The tests' on-disk cache must never return a product of other inputs."""

from modulefinder import ModuleFinder
from pathlib import Path

import pytest

from autograder.course.discovery import Course
from tests import build_cache
from tests.support import ROOT, TINY_COURSE, copy_tiny_course

BUILDER_MODULES = ("autograder.build.spec_generation", "autograder.build.student_package", "autograder.demo.notebooks")


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(build_cache, "_get_source_directory", lambda: tmp_path / "cache")


@pytest.mark.usefixtures("empty_cache")
def test_copy_of_lesson_reads_the_product_from_disk(tmp_path, monkeypatch):
    assert build_cache.load_or_build(TINY_COURSE.get_lesson("line"), "product", lambda: "first") == "first"
    monkeypatch.setattr(build_cache, "_loaded_products", {})
    lesson_copy = Course(copy_tiny_course(tmp_path)).get_lesson("line")
    assert build_cache.load_or_build(lesson_copy, "product", lambda: "second") == "first"


@pytest.mark.usefixtures("empty_cache")
@pytest.mark.parametrize("file_name", ["solutions/line/master.py", "data/plots.csv", "data/plots.py"])
def test_edit_of_lesson_file_rebuilds_the_product(tmp_path, file_name):
    root = copy_tiny_course(tmp_path)
    build_cache.load_or_build(Course(root).get_lesson("line"), "product", lambda: "first")
    with (root / file_name).open("a", encoding="utf-8") as stream:
        stream.write("\n")
    assert build_cache.load_or_build(Course(root).get_lesson("line"), "product", lambda: "second") == "second"


def test_source_digest_covers_every_module_that_the_builders_import():
    finder = ModuleFinder([str(ROOT)])
    for module_name in (*BUILDER_MODULES, "autograder.sandbox.fork_server"):
        finder.import_hook(module_name)
    imported_paths = {Path(module.__file__) for module in finder.modules.values() if module.__file__}
    assert ROOT / "autograder/labkit/checks/values.py" in imported_paths
    assert imported_paths - set(build_cache.find_files(build_cache.SOURCE_PATTERNS)) == set()
