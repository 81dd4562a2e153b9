"""What the build refuses to record as the expectation of a test case or a function answer."""

import jupytext
import nbformat
import pytest

from autograder.build import data_sampling
from autograder.build.key_generation import build_answer_key, create_student_key
from autograder.course.lesson import AuthorError
from autograder.course.parser import read_master
from autograder.labkit.checks.enums import DatasetKind
from tests.own_course import PLOTS_CSV, create_course
from tests.probe_lessons import QUESTION, read_lesson

pytestmark = pytest.mark.slow

TEST_CELL = '# %% tags=["test"]\n'
DATA_MASTER = """\
# %% tags=["lesson"]
lesson(title="Means", data=["plots.csv"])

# %% [markdown] tags=["question"]
# ### The mean

# %%
import pandas as pd
plots = pd.read_csv("plots.csv")
mean = plots["crop"].mean()  # SOLUTION

# %% tags=["test"]
test_case(name="mean_test")
"""


def build_key(lesson, harness):
    return build_answer_key(lesson, lesson.load_shipped_data(), harness.runner)


def get_error_text(lesson, harness):
    with pytest.raises(AuthorError) as error:
        build_key(lesson, harness)
    return str(error.value)


def test_all_failures_of_the_solution_are_reported(harness, tmp_path):
    cells = f"""{TEST_CELL}test_case(name="a", hidden=True)
y = 1
assert square(2) == 5, "five"
{TEST_CELL}test_case(name="b", points=2, partial_credit=True)
square(1)
# %% tags=["checks"]
answer("square", points=1, test_inputs=["text"])
"""
    text = get_error_text(read_lesson(tmp_path, QUESTION + cells), harness)
    assert "master.py:14: the solution fails a: it raises AssertionError: five" in text
    assert "fails b: it earns 1 of 2 points" in text and "fails square: it raises TypeError" in text


def test_output_that_cannot_be_reproduced_is_refused(harness, tmp_path):
    cells = f"{TEST_CELL}test_case(name='a')\nsquare\n{TEST_CELL}test_case(name='b')\nimport time\ntime.ctime()\n"
    text = get_error_text(read_lesson(tmp_path, QUESTION + cells), harness)
    assert "the output of a has a memory address" in text and "b differs between two runs" in text


def test_saved_output_must_agree_with_the_solution(harness, tmp_path):
    saved_outputs = {
        "square(3)": "8",
        "import numpy as np\nsquare(1)\n[np.float64(square(2)), 1]": "[np.float64(4.0),\n 1]",
    }
    cells = "".join(f"{TEST_CELL}test_case()\n{test}\n" for test in saved_outputs)
    notebook = jupytext.reads(QUESTION + cells, fmt="py:percent")
    for cell, output in zip(notebook.cells[-2:], saved_outputs.values(), strict=True):
        cell.outputs = [nbformat.v4.new_output("execute_result", {"text/plain": output})]
    master = tmp_path / "solutions" / "functions" / "master.ipynb"
    master.parent.mkdir(parents=True)
    nbformat.write(notebook, master)
    text = get_error_text(read_master(master), harness)
    assert "saved: 8\n  the solution gives: 9" in text and "test_square_2" not in text


def test_students_expected_output_comes_from_public_tests_alone(harness, tmp_path):
    cells = (
        f"# %%\nlog = []\n{TEST_CELL}test_case(hidden=True)\nlog.append(4871)\n{TEST_CELL}test_case(name='a')\nlog\n"
    )
    answer_key = build_key(read_lesson(tmp_path, QUESTION + cells), harness)
    student_key = create_student_key(answer_key, "en")
    assert answer_key.answers["a"].value.report.output == "[4871]"
    assert student_key.answers["a"].value.report.output == "[]" and "4871" not in student_key.to_text()


def test_tolerance_and_mistake_apply_to_a_random_function(harness, tmp_path):
    solution = "__import__('numpy').random.normal(x, 1, 2000).mean()"
    checks = """# %% tags=["checks"]
answer("square", points=1, tolerance=0.05, public_inputs=[10], test_inputs=[20])
mistake("double", replace="(x, 1", by="(2 * x, 1", say="Twice.")
"""
    answer_key = build_key(read_lesson(tmp_path, QUESTION.replace("x * x", solution) + checks), harness)
    student_key = create_student_key(answer_key, "en")
    assert answer_key.answers["square"].value.items == pytest.approx((10, 20), abs=0.02)
    assert student_key.answers["square"].value.items == answer_key.answers["square"].value.items[:1]
    assert student_key.mistakes["double"].values["square"].items == pytest.approx((20,), abs=0.1)


def test_perturbed_data_give_their_own_output(harness, tmp_path):
    lesson = create_course(tmp_path, "means", DATA_MASTER + "mean", {"plots.csv": PLOTS_CSV}).get_lesson("means")
    spec = data_sampling.sample_dataset(lesson, harness.runner, DatasetKind.HIDDEN).answer_key.answers["mean_test"]
    assert float(spec.value.report.output) != float(spec.public_value.report.output)


@pytest.mark.parametrize("template", ["abs(mean - {}) < 1e-9", "assert abs(mean - {}) < 1e-9"])
def test_typed_value_fails_on_perturbed_data(harness, tmp_path, monkeypatch, template):
    monkeypatch.setattr(data_sampling, "MAX_SAMPLE_COUNT", 1)
    header, *rows = (line.split(",") for line in PLOTS_CSV.split())
    mean = sum(float(row[header.index("crop")]) for row in rows) / len(rows)
    course = create_course(tmp_path, "means", DATA_MASTER + template.format(mean), {"plots.csv": PLOTS_CSV})
    with pytest.raises(AuthorError, match=r"on the perturbed data, the solution fails mean_test.*perturb=False"):
        data_sampling.sample_dataset(course.get_lesson("means"), harness.runner, DatasetKind.HIDDEN)


def test_false_as_the_expected_output_is_a_warning(harness, tmp_path):
    cells = f"{TEST_CELL}test_case(name='a')\nsquare(2) == 4\n{TEST_CELL}test_case(name='b')\nsquare(2) == 5\n"
    lesson = read_lesson(tmp_path, QUESTION + cells)
    build_key(lesson, harness)
    assert ["displays False in b" in warning.message for warning in lesson.warnings] == [True]
