"""The released autograder.zip in a simulated Gradescope container.

A test grades in process unless it is about what `run_autograder` adds: the sandbox, the limits and the packaging.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.course.discovery import Course
from autograder.release.zips import write_release
from autograder.sandbox.colab_environment import PREVIOUS_PINS, get_colab_python
from tests.release.gradescope.container import GradescopeContainer, create_linked_environment
from tests.release.stock_otter import run_stock_otter
from tests.support import SECRET, TINY_COURSE, copy_tiny_course, insert_cells, replace_source, save_notebook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
requires_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can switch users")

LESSON = TINY_COURSE.get_lesson("line")
FORMAT_FIELDS = {"output_format", "test_output_format", "test_name_format"}
RESULT_FIELDS = FORMAT_FIELDS | {
    "score",
    "execution_time",
    "output",
    "visibility",
    "stdout_visibility",
    "extra_data",
    "tests",
}
TEST_FIELDS = {"score", "max_score", "status", "name", "number", "output", "tags", "visibility", "extra_data"}
CONTAINER_MEMORY_BYTES = 768e6
MEMORY_EXHAUSTION_SOURCE = (
    "import time\nchunks = []\nwhile True:\n    chunks.append(b'x' * 2**25)\n    time.sleep(0.12)"
)


@pytest.fixture(scope="module")
def shared_directory():
    """A directory that every user can read, like /. Under pytest's own, the answer key would be unreadable anyway."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory).chmod(0o755)
        yield Path(directory).resolve()


@pytest.fixture(scope="module")
def autograder_zip(harness, cached_spec, shared_directory):
    course = copy_tiny_course(shared_directory)
    master = LESSON.master.read_text(encoding="utf-8")
    for assignment_id, text in (("other", master.replace("noise", "spread")), ("draft", "# %%\nunfinished(")):
        (course / "solutions" / assignment_id).mkdir()
        (course / "solutions" / assignment_id / "master.py").write_text(text, encoding="utf-8")
    write_release(
        Course(course).get_lesson("line"),
        harness.runner,
        shared_directory,
        data="stand-in",
        language=None,
        secret=SECRET,
    )
    return shared_directory / "autograder.zip"


@pytest.fixture(scope="module")
def prefix(shared_directory):
    return create_linked_environment(shared_directory / "opt")


@pytest.fixture
def container(shared_directory, autograder_zip, prefix):
    root = Path(tempfile.mkdtemp(dir=shared_directory))
    root.chmod(0o755)
    return GradescopeContainer(root, autograder_zip, prefix)


@pytest.fixture(scope="module")
def solution(harness):
    return harness.get_notebook_factory(LESSON).fill_notebook()


def get_validated_score(results):
    """Assert that `results` follow Gradescope's specification, and return the total score."""
    assert results.keys() <= RESULT_FIELDS
    assert {results[name] for name in FORMAT_FIELDS} == {"text"}
    assert results["stdout_visibility"] == "hidden"
    for test in results.get("tests", []):
        assert test.keys() <= TEST_FIELDS
        assert test["status"] in ("passed", "failed")
        assert test["visibility"] in ("visible", "after_published")
        assert 0 <= test["score"] <= test["max_score"]
    return results["score"] if "score" in results else sum(test["score"] for test in results["tests"])


def test_visible_results_of_choices_differ_only_in_the_letter(container, harness, solution):
    def get_visible_results(results, letter):
        tests = [test for test in results["tests"] if test["visibility"] == "visible"]
        return json.dumps(results | {"tests": tests}).replace(f"({letter})", "(?)")

    wrong_choice = replace_source(solution, 'residual_sum = "b"', 'residual_sum = "a"')
    first = container.submit_files({"line.ipynb": solution}).grade_in_process(harness.runner)
    second = container.submit_files({"line.ipynb": wrong_choice}).grade_in_process(harness.runner)
    assert (get_validated_score(first), get_validated_score(second)) == (6, 5)
    assert get_visible_results(first, "b") == get_visible_results(second, "a")
    assert "score" not in first
    assert "squares that measure the noise" in second["tests"][-1]["output"]
    assert "Question 4: a person grades" in first["output"]


def test_visible_results_omit_hidden_data(container, harness, solution):
    data_probe = replace_source(solution, "fit.ssr / residual_df", "plots['crop'].sum()")
    results = container.submit_files(
        {"line.ipynb": insert_cells(data_probe, "raise ValueError(plots['crop'].sum())")}
    ).grade_in_process(harness.runner)
    visible_text = results["output"] + "".join(
        test["output"] for test in results["tests"] if test["visibility"] == "visible"
    )
    with zipfile.ZipFile(container.root.parent / "student.zip") as student:
        practice_sum = pd.read_csv(student.open("practice/plots.csv"))["crop"].sum()
    hidden_sum = pd.read_csv(container.root / "source/files/plots.csv")["crop"].sum()
    assert get_validated_score(results) == 4
    assert visible_text.count(str(practice_sum)[:5]) == 2 and str(hidden_sum)[:5] not in visible_text


def test_best_notebook_is_selected_without_choice_points(container, harness, solution):
    wrong_choice = replace_source(solution, 'residual_sum = "b"', 'residual_sum = "a"')
    files = {
        "1.ipynb": harness.get_notebook_factory(LESSON).blank,
        "2.ipynb": wrong_choice,
        "3.ipynb": solution,
        "4.ipynb": b"{",
    }
    results = container.submit_files(files).grade_in_process(harness.runner)
    assert get_validated_score(results) == 5
    assert "Graded 2.ipynb" in results["output"]
    assert "not counted: 1.ipynb, 3.ipynb, 4.ipynb" in results["output"]


@pytest.mark.slow
def test_timeout_crash_and_memory_error_each_cost_one_cell_within_768_mb(container, solution):
    notebook = insert_cells(
        solution, "while True: pass", "import ctypes; ctypes.string_at(0)", MEMORY_EXHAUSTION_SOURCE
    )
    notebook["cells"][-1]["outputs"] = [{"output_type": "stream", "text": ["😀" + "x" * 1000] * 30_000}]
    results = container.submit_files({"line.ipynb": notebook}).run_autograder("--cell-timeout", "3")
    assert get_validated_score(results) == 6
    assert re.search("ran out of time.*crashed Python.*too much memory", results["output"], re.DOTALL)
    assert 400e6 < container.peak_memory_bytes < CONTAINER_MEMORY_BYTES


@pytest.mark.slow
def test_file_over_reader_memory_limit_is_rejected(container):
    text = ["😀" + "x" * 1000 + "\r\n\r"] * 49_000  # One emoji makes every character of a string take four bytes.
    results = container.submit_files({"line.ipynb": {"cells": [{"source": text}]}}).run_autograder()
    assert "720 MB of memory" in results["output"]
    assert container.peak_memory_bytes < CONTAINER_MEMORY_BYTES


@pytest.mark.slow
def test_code_for_colab_versions_keeps_its_points_within_768_mb(container, shared_directory, solution):
    site_packages = next(get_colab_python().parents[1].glob("lib/*/site-packages"))
    container.prefix = create_linked_environment(shared_directory / "both")
    subprocess.run(
        ["cp", "-R", "--reflink=auto", site_packages, shared_directory / "colab"], check=True
    )  # Other users cannot read root's home.
    create_linked_environment(container.prefix, "colab", shared_directory / "colab")
    notebook = replace_source(solution, "fit.ssr / residual_df", "fit.ssr / residual_df + 0 * fit.params[1]")
    assert (
        get_validated_score(
            container.submit_files({"line.ipynb": insert_cells(notebook, MEMORY_EXHAUSTION_SOURCE)}).run_autograder()
        )
        == 6
    )
    assert container.peak_memory_bytes < CONTAINER_MEMORY_BYTES


@pytest.mark.exhaustive
def test_code_for_previous_colab_versions_keeps_its_points_within_768_mb(container, shared_directory, solution):
    container.prefix = create_linked_environment(shared_directory / "all")
    for name, python in (("colab", get_colab_python()), ("colab-previous", get_colab_python(pins_path=PREVIOUS_PINS))):
        site_packages = next(python.parents[1].glob("lib/*/site-packages"))
        subprocess.run(["cp", "-R", "--reflink=auto", site_packages, shared_directory / f"all-{name}"], check=True)
        create_linked_environment(container.prefix, name, shared_directory / f"all-{name}")
    notebook = replace_source(
        solution, "fit.ssr / residual_df", "float(fit.resid.to_numpy()[None] @ fit.resid) / residual_df"
    )
    assert get_validated_score(container.submit_files({"line.ipynb": notebook}).run_autograder()) == 6
    assert container.peak_memory_bytes < CONTAINER_MEMORY_BYTES


def test_fault_is_visible_at_once_and_penalized_once(container, harness, solution):
    results = container.submit_files(
        {"line.ipynb": replace_source(solution, "len(plots) - 2", "len(plots) + 2")}
    ).grade_in_process(harness.runner)
    (failed,) = [test for test in results["tests"] if test["status"] == "failed"]
    assert (
        get_validated_score(results) == 5 and failed["visibility"] == "visible" and "len(plots) + 2" in failed["output"]
    )


@pytest.mark.slow
def test_deadline_uses_wall_clock_time(container, solution):
    notebook = insert_cells(solution, "import time; time.sleep(600)")
    results = container.submit_files({"line.ipynb": notebook}).run_autograder("--deadline", "1")
    assert (get_validated_score(results), results["extra_data"]["status"]) == (0, "out-of-time")


def test_feedback_uses_notebook_language_and_plain_text(container, harness):
    notebook = harness.get_notebook_factory(LESSON, "ko").fill_notebook(mistakes=LESSON.mistakes[-1:])
    results = container.submit_files(
        {"과제.ipynb": insert_cells(notebook, "raise ValueError('<b>굵게</b>')")}
    ).grade_in_process(harness.runner)
    assert get_validated_score(results) == 4
    assert "채점한 파일: 과제.ipynb" in results["output"]
    assert "ValueError: <b>굵게</b>" in results["output"]
    (failed,) = [test for test in results["tests"] if test["status"] == "failed"]
    assert failed["name"] == "문제 2, noise"
    assert "`ess`는 회귀제곱합입니다." in failed["output"]


def test_ungradable_files_are_reported_with_reasons(container, harness, shared_directory, solution):
    other = harness.get_notebook_factory(Course(shared_directory / "course").get_lesson("other")).fill_notebook()
    unrelated = {"cells": [{"cell_type": "code", "source": "1 + 1"}]}
    files = {"a.ipynb": b"%PDF-1.7\n", "b.ipynb": other, "c.ipynb": unrelated, "d.ipynb": b'{"cells": [{"sou'}
    files["e.ipynb"] = insert_cells(solution, "#" * 5_000_001)
    results = container.submit_files(files).grade_in_process(harness.runner)
    assert get_validated_score(results) == 0
    assert re.search("a.ipynb: .*PDF.*is for other.*not one of the course.*truncated", results["output"], re.DOTALL)
    assert "e.ipynb: The cells hold more than 5,000,000 characters" in results["output"]
    assert "PDF" in str(container.load_otter_results().catastrophic_error)
    assert container.submit_files({}).grade_in_process(harness.runner)["extra_data"]["status"] == "no-notebook"


@pytest.mark.parametrize("failure", ["no python", pytest.param("no bundle", marks=pytest.mark.slow), "broken test"])
def test_grader_failure_gives_grader_error_status(container, harness, solution, failure):
    container.submit_files({"line.ipynb": solution})
    if failure == "no python":
        container.prefix = container.root / "nowhere"
        results = container.run_autograder()
    elif failure == "no bundle":
        container.bundle_path.unlink()
        results = container.run_autograder()
    else:
        container.bundle_path.write_bytes(container.bundle_path.read_bytes().replace(b"import judge", b"import jury"))
        results = container.grade_in_process(harness.runner)
    assert (get_validated_score(results), results["extra_data"]["status"]) == (0, "grader-error")
    assert "failed with an internal error" in results["output"]


@pytest.mark.parametrize(
    "disabled_features",
    [
        "",
        *(
            pytest.param(features, marks=[requires_root, pytest.mark.slow])
            for features in ("landlock", "landlock and seccomp")
        ),
    ],
)
def test_notebook_cannot_read_answer_key_or_write_results(container, shared_directory, solution, disabled_features):
    root, public_path = container.root, shared_directory / "public.txt"
    public_path.write_text("Any user may read this.", encoding="utf-8")
    public_path.chmod(0o644)
    private_files = ("source/files/checks.json", "source/files/reglab/bundle.json", "submission_metadata.json")
    probes = [f"open({str(root / name)!r}).read()" for name in private_files]
    probes += [f"open({str(root / 'results' / name)!r}, 'w')" for name in ("results.json", "results.pkl")]
    probes += [f"import os; os.rename({str(root)!r}, 'mine')", "import os; os.kill(os.getppid(), 0)"]
    probes += ["import os; os.fork() or os._exit(0)"]
    control = f"raise ValueError(open({str(public_path)!r}).read())"
    results = container.submit_files({"line.ipynb": insert_cells(solution, *probes, control)}).run_autograder(
        disabled_features=disabled_features
    )
    assert get_validated_score(results) == 6
    errors = re.findall(r"stopped with (\w+)", results["output"])[: len(probes) + 1]
    assert len(errors) == len(probes) + 1, results["output"]
    assert set(errors[:-1]) <= {"PermissionError", "BlockingIOError", "OSError"}
    assert errors[-1] == ("ValueError" if disabled_features else "PermissionError")


def test_zip_and_results_are_compatible_with_otter_grade(container, harness, solution):
    import otter.grade
    from otter.grade.utils import merge_scores_to_df

    dockerfile = Path(otter.grade.__file__).with_name("Dockerfile").read_text(encoding="utf-8")
    source = container.root / "source"
    patterns = [pattern for line in re.findall("^ADD (.*) ", dockerfile, re.MULTILINE) for pattern in line.split()]
    assert all(any(source.glob(pattern)) for pattern in patterns)
    assert {path for pattern in patterns for path in source.glob(pattern)} == set(source.iterdir())

    export = shutil.make_archive(
        container.root / "export", "zip", save_notebook(solution, container.root / "work/line.ipynb").parent
    )
    (container.root / "results" / "results.pkl").touch()
    container.submit_files({"export.zip": Path(export).read_bytes()}).grade_in_process(harness.runner)
    assert b"autograder" not in (container.root / "results" / "results.pkl").read_bytes()
    scores = container.load_otter_results()
    scores.file = "export.zip"
    row = merge_scores_to_df([scores]).iloc[-1]
    assert list(row[["q1", "q2", "q3", "total_points_earned", "grading_status"]]) == [3, 2, 1, 6, "Completed"]
    assert "q1" in scores.summary()


@pytest.mark.slow
def test_stock_otter_run_gives_the_same_score(autograder_zip, harness, tmp_path):
    notebook = harness.get_notebook_factory(LESSON).fill_notebook(mistakes=LESSON.mistakes[-1:])
    tests = run_stock_otter(notebook, autograder_zip, tmp_path)
    assert {test["name"]: test["score"] for test in tests} == {"q1": 3, "q2": 0, "q3": 1}


def test_zip_contains_no_solution_and_pins_every_library(autograder_zip):
    with zipfile.ZipFile(autograder_zip) as zip_file:
        files = {name: zip_file.read(name).decode() for name in zip_file.namelist()}
    for private_text in ("fit.ssr", "crop ~ water", "names sun as a confounder", "Not by this fit alone"):
        assert private_text in LESSON.master.read_text(encoding="utf-8")
        assert [name for name, text in files.items() if private_text in text] == []
    assert not [
        name
        for name in files
        if re.search("autograder/(build|cli|course|demo|gradebook|pipeline|reports|store|web)/", name)
    ]
    assert not re.search("jupytext|jinja2|pooch|pytest|rich", files["requirements.txt"])
    pinned = {line.partition("==")[0] for line in files["requirements.pins"].splitlines()}
    assert {canonicalize_name(Requirement(line).name) for line in files["requirements.txt"].splitlines()} <= pinned


@pytest.mark.exhaustive  # It repeats the installation of all three environments.
@requires_root
def test_setup_script_installs_all_grader_dependencies(container, shared_directory, solution):
    container.prefix = shared_directory / "installed"
    environment = os.environ | {"REGLAB_PREFIX": str(container.prefix)}
    subprocess.run(["bash", container.root / "source" / "setup.sh"], env=environment, check=True)
    late_imports = "import sklearn.ensemble, sqlite3; plt.figure().savefig('figure.png')"
    results = container.submit_files({"line.ipynb": insert_cells(solution, late_imports)}).run_autograder(
        disabled_features="landlock"
    )
    assert get_validated_score(results) == 6
    assert "Cell" not in results["output"]
