"""Create small Otter Assign masters and nbgrader sources, and import them."""

import json

from autograder.course.markers import remove_private_lines
from autograder.course.parser import read_master
from autograder.importing.summary import format_notices
from autograder.pipeline.importing import import_notebook


def create_cell(cell_type, source, **fields):
    return {"cell_type": cell_type, "source": source, "metadata": {}} | fields


def create_code(source, **fields):
    return create_cell("code", source, **fields)


def create_text(source, **fields):
    return create_cell("markdown", source, **fields)


def create_config(text):
    return create_cell("raw", f"# ASSIGNMENT CONFIG\n{text}")


def create_block(name, *cells):
    """Return `cells` between Otter's delimiters. A string is a code cell."""
    cells = [create_code(cell) if isinstance(cell, str) else cell for cell in cells]
    return [create_cell("raw", f"# BEGIN {name}"), *cells, create_cell("raw", f"# END {name}")]


def create_question(name="q1", config="", prompt="Set `x`.", solution=("x = 1 # SOLUTION",), tests=("assert x",)):
    """Return the cells of an Otter question."""
    return [
        create_cell("raw", f"# BEGIN QUESTION\nname: {name}\n{config}"),
        create_text(prompt),
        *create_block("SOLUTION", *solution),
        *(create_block("TESTS", *tests) if tests else []),
        create_cell("raw", "# END QUESTION"),
    ]


def format_case_config(text):
    return f'""" # BEGIN TEST CONFIG\n{text}\n""" # END TEST CONFIG\n'


def create_nbgrader_cell(source, flags, cell_type="code", **fields):
    """Return a cell whose nbgrader metadata has the space-separated `flags` set, and `fields`."""
    metadata = {flag: flag in flags.split() for flag in ("grade", "solution", "task", "locked")} | fields
    return create_cell(cell_type, source, metadata={"nbgrader": metadata})


def write_notebook(directory, cells, files=None, language="python"):
    """Write `cells` to source/hw/original.ipynb in `directory`, and `files` beside it. Return the notebook's path."""
    notebook = {"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4, "nbformat_minor": 4}
    for name, text in ({"original.ipynb": json.dumps(notebook)} | (files or {})).items():
        path = (directory / "source/hw" / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return directory / "source/hw/original.ipynb"


class ImportedLesson:
    """The result of importing `cells` and `files` as "hw" into course/ of `directory`."""

    def __init__(self, directory, cells, files=None):
        self.root = directory / "course"
        self.root.mkdir(parents=True)
        self.conversion = import_notebook(write_notebook(directory, cells, files), "hw", self.root, overwrite=False)
        self.notices = "\n".join(format_notices(sorted(self.conversion.assignment.notices)))
        self.lesson = read_master(self.root / "solutions/hw/master.ipynb")

    def get_student_code(self):
        """Return the source of each code cell that students get."""
        blocks = [block for block in self.lesson.blocks if block.role in ("provided", "solution")]
        return [remove_private_lines(block.source, self.lesson.stub) for block in blocks]

    def get_file_names(self, *, is_grader_only):
        return sorted(file.name for file in self.lesson.data_files if file.is_grader_only == is_grader_only)
