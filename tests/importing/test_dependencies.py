"""The files and the requirements of an imported assignment."""

import json

from autograder.pipeline.importing import import_notebook
from tests.importing.notebooks import (
    ImportedLesson,
    create_code,
    create_config,
    create_nbgrader_cell,
    create_question,
    create_text,
    write_notebook,
)


def test_otter_files_are_declared_or_named(tmp_path):
    code = """import helpers
read_csv("named.csv"), read_csv("../shared/outer.csv"), open(f"parts/p{1}.txt")
table.to_csv("result.csv")"""
    cells = [
        create_config("files: [a.csv, images]\nautograder_files: [key.pkl]"),
        create_text("![](my%20plot.png) <img src='b.png'> `![](code.png)`"),
        create_code(code),
        *create_question(tests=["# HIDDEN\nimport reference\nopen('cases.txt')"]),
    ]
    student_names = ["a.csv", "b.png", "helpers.py", "images/x/1.png", "inner.txt", "my plot.png", "named.csv"]
    student_names += ["parts/p1.txt", "tools/__init__.py"]
    grader_names = ["cases.txt", "images/solution.png", "key.pkl", "reference.py"]
    files = dict.fromkeys([*student_names, *grader_names, "../shared/outer.csv", "result.csv", "code.png", "x.csv"], "")
    imported = ImportedLesson(tmp_path, cells, files | {"helpers.py": "import tools\nopen('inner.txt')"})
    assert imported.get_file_names(is_grader_only=False) == sorted([*student_names, "shared/outer.csv"])
    assert imported.get_file_names(is_grader_only=True) == grader_names
    assert 'read_csv("shared/outer.csv")' in imported.get_student_code()[0]
    assert "cell 3: named.csv is not declared, and was copied because this cell names it" in imported.notices
    assert "a.csv" not in imported.notices and not imported.lesson.requirements


def test_nbgrader_distributes_the_directory_without_solutions(tmp_path):
    cells = [create_nbgrader_cell("import answers", "grade", grade_id="t", points=1)]
    files = {
        "table.csv": "",
        "data/more.csv": "",
        "problem2.ipynb": json.dumps({"cells": cells}),
        "solutions/first.csv": "",
        "answers.py": "",
        "model.py": "### BEGIN SOLUTION\nx = 1\n### END SOLUTION",
        "README.md": "",
        ".ipynb_checkpoints/original-checkpoint.ipynb": "",
    }
    imported = ImportedLesson(tmp_path, cells, files)
    copied_paths = [path for path in (imported.root / "data/hw").rglob("*") if path.is_file()]
    assert sorted(path.name for path in copied_paths) == ["answers.py", "more.csv", "table.csv"]
    assert imported.get_file_names(is_grader_only=False) == ["data/more.csv", "table.csv"]
    for name in ("solutions/first.csv", "model.py", "answers.py", "README.md", "other notebooks"):
        assert name in imported.notices


def test_file_that_the_prompt_mentions_is_handed_out_whatever_its_name(tmp_path):
    solution = ["read('answers.csv'), read('hw_key.csv'), read('.env') # SOLUTION"]
    files = dict.fromkeys(["answers.csv", "hw_key.csv", ".env"], "")
    imported = ImportedLesson(tmp_path, create_question(prompt="Read answers.csv.", solution=solution), files)
    assert imported.get_file_names(is_grader_only=False) == ["answers.csv"]
    assert imported.get_file_names(is_grader_only=True) == ["hw_key.csv"]


def test_course_beside_the_notebook_is_not_imported_as_data(tmp_path):
    names = ["data/a.csv", "assignments/hw/a.txt", "results/.reglab/store.sqlite", "results/grades.csv"]
    names += ["gradebook.db", "submitted/kim/timestamp.txt"]
    notebook = write_notebook(tmp_path, [create_nbgrader_cell("assert 1", "grade")], dict.fromkeys(names, ""))
    (notebook.parent / "solutions/hw").mkdir(parents=True)
    (notebook.parent / "solutions/hw/master.py").touch()
    for _ in range(2):
        conversion = import_notebook(notebook, "hw", notebook.parent, overwrite=True)
        assert list(conversion.dependencies.student_files) == ["data/a.csv"]


def test_requirements_are_those_that_the_notebook_imports_or_declares(tmp_path):
    code = "%pip install -q folium\nimport os, numpy, sympy, bs4, plotly, networkx, helpers, google.colab"
    files = {
        "requirements.txt": "numpy==1.19\nsympy==1.5\nzipp==3.0\nplotly>=5  # maps\ntorch\njupyterlab\n-e .",
        "env.yml": "dependencies: [python=3.9, conda-forge::networkx=2.1, nodejs, {pip: [lxml]}]",
        "helpers.py": "import datascience",
    }
    imported = ImportedLesson(
        tmp_path, [create_config("environment: env.yml"), create_code(code), *create_question()], files
    )
    assert " ".join(imported.lesson.requirements) == "beautifulsoup4 datascience folium networkx plotly>=5 sympy"
    assert imported.notices.splitlines() == [
        "declared packages that no code imports were left out: lxml, nodejs, torch, zipp. "
        "If students may use one, add it to `requirements`",
        "the requirement `-e .` was not converted: it is not a package of an index",
        "the requirement sympy==1.5 was imported without its exact version",
        "cell 2: `import bs4` is assumed to need the package beautifulsoup4. Check that name",
        "cell 2: `import datascience` is assumed to need the package datascience. Check that name",
    ]
