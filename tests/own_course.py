"""Create courses as an instructor would, by following the authoring guide."""

import re

from autograder.build import artifacts
from autograder.course.discovery import Course
from autograder.fileio import write_atomically
from tests.support import ROOT, TINY_COURSE

PLOTS_CSV = (TINY_COURSE.root / "data" / "plots.csv").read_text(encoding="utf-8")


def create_course(root, assignment_id, master_source, data_files):
    """Write a course of one lesson to `root`, and return it. `data_files` maps names in `data/` to their content."""
    files = {f"data/{name}": text for name, text in data_files.items()}
    files[f"solutions/{assignment_id}/master.py"] = master_source
    for name, content in files.items():
        write_atomically(root / name, content, durable=False)
    return Course(root)


def create_guide_course(root):
    """Write a course to `root` whose lesson "10-crops" is the example in docs/authoring.md, and return it."""
    guide = (ROOT / "docs" / "authoring.md").read_text(encoding="utf-8")
    master_source = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[0]
    return create_course(root, "10-crops", master_source, {"plots.csv": PLOTS_CSV})


def build_course(course, runner):
    """Write the artifacts of `course`, as `reglab build` does, but in this process."""
    for lesson, files in artifacts.build_artifacts(course.get_lessons(), runner):
        artifacts.save_artifacts(course.root, files, artifacts.find_stale_paths(course.root, lesson, files))
