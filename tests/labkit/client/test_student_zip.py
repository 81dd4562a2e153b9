"""student.zip leaks no solution, and has everything that a student needs."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from datetime import datetime, timedelta

import pytest
import yaml

from autograder.build.artifacts import copy_modules
from autograder.build.student_package import STUDENT_FILES_DIRECTORY
from autograder.labkit.client.bootstrap import OTTER_REQUIREMENT
from autograder.labkit.execution.limits import LIBRARIES
from autograder.labkit.i18n import LANGUAGES
from autograder.sandbox.colab_environment import get_colab_python
from tests.labkit.client.student_environment import (
    ASCII_LOCALE,
    create_environment,
    extract_zip,
    run_check_script,
    start_kernel,
)
from tests.support import COURSE, ROOT, TINY_COURSE, save_notebook

WORKFLOW = STUDENT_FILES_DIRECTORY / ".github" / "workflows" / "check.yml"
FIRST_ID, LAST_ID = COURSE.ids[0], COURSE.ids[-1]


def get_tier_marks(course, assignment_id, language):
    if course is TINY_COURSE:
        return []
    return pytest.mark.slow if (assignment_id, language) == (FIRST_ID, "ko") else pytest.mark.exhaustive


def create_lesson_mark(*representative_ids):
    """Return a mark that repeats a test for every lesson. It is exhaustive except for `representative_ids`."""
    params = [
        pytest.param(assignment_id, marks=[] if assignment_id in representative_ids else pytest.mark.exhaustive)
        for assignment_id in COURSE.ids
    ]
    return pytest.mark.parametrize("assignment_id", params)


TRANSLATIONS = [
    pytest.param(
        course,
        assignment_id,
        language,
        id=f"{assignment_id}-{language}",
        marks=get_tier_marks(course, assignment_id, language),
    )
    for course in (TINY_COURSE, COURSE)
    for assignment_id in course.ids
    for language in LANGUAGES
]


def read_texts(archive):
    """Return the text of each file in `archive`, with JSON escapes decoded."""

    def join_strings(data):
        if isinstance(data, dict):
            return "\n".join(map(join_strings, data.values()))
        return "".join(map(join_strings, data)) if isinstance(data, list) else str(data)

    with zipfile.ZipFile(archive) as files:
        texts = {name: files.read(name).decode() for name in files.namelist()}
    return {
        name: join_strings(json.loads(text)) if name.endswith((".json", ".ipynb")) else text
        for name, text in texts.items()
    }


def find_solution_lines(lesson):
    master = lesson.master.read_text(encoding="utf-8")
    lines = re.findall(r"^(.*\S)\s*# SOLUTION", master, re.MULTILINE)
    for block in re.findall(r"# BEGIN SOLUTION.*?\n(.*?)# END SOLUTION", master, re.DOTALL):
        lines += block.split("\n")
    return {line.strip() for line in lines if re.search(r"=|return \w+\W", line)}


def find_hidden_prose(lesson):
    texts = [block.text for block in lesson.blocks if block.role == "explanation"]
    texts += [
        text
        for q in lesson.questions
        if q.free_response
        for text in (q.free_response.rubric, q.free_response.model_answer)
    ]
    texts += [option.explanation for answer in lesson.answers for option in answer.options.values()]
    lines = {line.strip() for text in texts for translation in text.values() for line in translation.split("\n")}
    return {line for line in lines if len(line) > 15 and not line.startswith(("$$", "|", "#"))}


@pytest.mark.parametrize(("course", "assignment_id", "language"), TRANSLATIONS)
def test_student_zip_leaks_no_solution(student_zip, course, assignment_id, language):
    lesson = course.get_lesson(assignment_id)
    archive = student_zip(lesson, language)
    texts, autograder_texts = read_texts(archive), read_texts(archive.with_name("autograder.zip"))
    all_text = "\n".join(texts.values())
    lines = {line.partition("  #")[0].strip() for line in all_text.split("\n")}

    source, prose = find_solution_lines(lesson), find_hidden_prose(lesson)
    assert source and prose
    assert not source & lines
    assert not [line for line in prose if line in all_text]
    assert not re.search("SOLUTION|hidden=True|import autograder|from autograder", all_text)

    with zipfile.ZipFile(archive) as files:
        student_keys = [json.loads(files.read(name)) for name in ("checks.json", "practice/checks.json")]
    for choice in (answer for answer in lesson.answers if answer.options):
        hidden_test = f"def test_judge_{choice.name}("
        assert hidden_test in "\n".join(autograder_texts.values())
        assert hidden_test not in all_text
        for answer_key in student_keys:
            assert answer_key["answers"][choice.name]["value"]["items"] == [None]
            assert not any(answer_key["answers"][choice.name]["options"].values())

    for dataset in lesson.datasets:
        _, *rows = autograder_texts[f"files/{dataset.name}"].splitlines()
        assert rows and lines.isdisjoint(rows)
    assert [answer_key["dataset_kind"] for answer_key in student_keys] == ["own", "practice"]
    with zipfile.ZipFile(archive.with_name("autograder.zip")) as files:
        hidden_specs = json.loads(files.read("files/checks.json"))["answers"].values()
    pairs = [
        zip(spec["value"]["items"], spec["public_value"]["items"], strict=True)
        for spec in hidden_specs
        if spec["public_value"]
    ]
    perturbed_numbers = [
        repr(new) for pair in pairs for new, old in pair if isinstance(new, float) and abs(new - old) > 1e-6
    ]
    assert perturbed_numbers
    assert not [number for number in perturbed_numbers if len(number) > 12 and number in all_text]


@pytest.mark.slow
@create_lesson_mark(FIRST_ID)
def test_lesson_checks_and_exports_without_reglab(student_zip, student_python, harness, tmp_path, assignment_id):
    """Uses the hardest case: the Korean translation under an ASCII locale."""
    lesson = COURSE.get_lesson(assignment_id)
    directory = extract_zip(student_zip(lesson, "ko"), tmp_path)
    path, solved = directory / f"{assignment_id}.ipynb", harness.get_notebook_factory(lesson, "ko").fill_notebook()
    blank = json.loads(path.read_bytes())
    blank["cells"] = [cell | {"source": "".join(cell["source"])} for cell in blank["cells"]]
    with start_kernel(directory, student_python, **ASCII_LOCALE) as kernel:
        assert "ModuleNotFoundError" in kernel.try_cell("import autograder").text
        checks = [text for source, text in kernel.run_notebook(blank).items() if source.startswith("grader.check")]
        assert checks and all("○" in text and not set("✓✗!") & set(text) for text in checks)
        save_notebook(solved, path)
        progress = kernel.run_notebook(solved)["grader.progress()"]
    assert "✓" in progress and not set("○✗!") & set(re.findall(r"^  (\S) ", progress, re.MULTILINE))
    with zipfile.ZipFile(directory / f"{assignment_id}-submission.zip") as archive:
        assert archive.read(path.name) == path.read_bytes()
    assert "✗" not in run_check_script(directory, status=0, python=student_python, **ASCII_LOCALE)
    english = harness.grade_notebook(lesson, harness.get_notebook_factory(lesson, "en").fill_notebook())
    assert harness.grade_notebook(lesson, solved).points == english.points == lesson.points


@pytest.mark.slow
@create_lesson_mark(FIRST_ID, LAST_ID)
def test_lesson_passes_local_checks_on_colab_libraries(harness, tmp_path, assignment_id):
    lesson, python = COURSE.get_lesson(assignment_id), get_colab_python()
    copy_modules(directory := shutil.copytree(ROOT / "assignments" / assignment_id, tmp_path / assignment_id))
    save_notebook(solved := harness.get_notebook_factory(lesson).fill_notebook(), directory / f"{assignment_id}.ipynb")
    with start_kernel(directory, python) as kernel:
        assert "7.34" in kernel.run_cell("import IPython; IPython.__version__").text
        progress = kernel.run_notebook(solved)["grader.progress()"]
    assert "✓" in progress and not set("○✗!") & set(re.findall(r"^  (\S) ", progress, re.MULTILINE))
    assert "✗" not in run_check_script(directory, status=0, python=python)


def test_zip_has_current_dates_and_gitignore(student_zip, lesson):
    with zipfile.ZipFile(student_zip(lesson)) as files:
        assert ".venv/" in files.read(".gitignore").decode()
        dates = {datetime(*entry.date_time) for entry in files.infolist()}
    assert all(abs(datetime.now() - date) < timedelta(days=1) for date in dates)


@pytest.mark.slow
def test_stock_otter_scores_and_uses_notebook_language(student_zip, lesson, notebook_factory, tmp_path):
    """A Korean notebook, submitted with its student.zip, is graded by the English autograder in an ASCII locale."""
    notebook = notebook_factory("ko").fill_notebook(mistakes=[lesson.mistakes[1]], hardcoded={"residual_sum": "a"})
    notebook["cells"][-1]["source"] = 'noise = "reused"\ngrader.progress()\ngrader.export()'
    with zipfile.ZipFile(tmp_path / "submission.zip", "w") as submission:
        submission.write(save_notebook(notebook, tmp_path / "line.ipynb"), "line.ipynb")
        submission.write(student_zip(lesson, "ko"), "student.zip")
    program = "import sys; from otter.cli import cli; sys.exit(cli())"
    arguments = ["run", "--no-logo", "-a", student_zip(lesson).with_name("autograder.zip"), "submission.zip"]
    environment_variables = create_environment(**ASCII_LOCALE, PYTHONIOENCODING="utf-8")
    subprocess.run([sys.executable, "-c", program, *arguments], cwd=tmp_path, env=environment_variables, check=True)
    tests = {test["name"]: test for test in json.loads((tmp_path / "results.json").read_bytes())["tests"]}
    assert [tests[name]["score"] for name in ("q1", "q2", "q3")] == [2, 2, 0]
    assert "절편도 자유도를 하나 씁니다." in tests["q1"]["output"]


def test_student_requirements_match_project_pins():
    def read_pins(path):
        return set(re.findall(r"(?m)^(?!pip)[\w-]+==\S+", path.read_text(encoding="utf-8")))

    student_pins = read_pins(STUDENT_FILES_DIRECTORY / "requirements.txt")
    (student_only_pin,) = student_pins - read_pins(ROOT / "constraints.txt")
    assert student_only_pin.startswith("jupyterlab==")
    assert OTTER_REQUIREMENT in student_pins
    assert {pin.partition("==")[0] for pin in student_pins - {student_only_pin}} == set(LIBRARIES)


def test_workflow_runs_check_script_without_secrets():
    text = WORKFLOW.read_text(encoding="utf-8")
    workflow = yaml.load(text, yaml.BaseLoader)
    assert "push" in workflow["on"]
    assert workflow["jobs"]["check"]["steps"][-1] == {"run": "python check.py"}
    assert "secrets." not in text


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint on the PATH")
def test_workflow_passes_actionlint():
    subprocess.run(["actionlint", WORKFLOW], check=True)
