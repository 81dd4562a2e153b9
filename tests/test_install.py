"""Install the package as an instructor does, in an environment of its own, and run it outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock
from uv import find_uv_bin

from autograder.build.notebook_json import create_cell
from tests.build_cache import compute_source_digest, prepare_directory
from tests.own_course import create_guide_course
from tests.support import COURSE, ROOT, save_notebook
from tests.workspace import read_csv_rows

ASSIGNMENT_ID = COURSE.ids[0]
BUNDLED_PATHS = ("solutions", "data", "constraints.txt")
CHECKOUT_PATHS = ("autograder", *BUNDLED_PATHS, "pyproject.toml", "README.md", ".gitignore")
IGNORED_PATHS = (
    f"solutions/{ASSIGNMENT_ID}/.ipynb_checkpoints/old.ipynb",
    f"solutions/{ASSIGNMENT_ID}/.OTTER_LOG",
    "data/__pycache__/a.pyc",
)
# Every interpreter of an environment executes its .pth files, whatever the environment variables.
NO_SANDBOX_PTH_NAME = "no_sandbox.pth"
NO_SANDBOX_PTH_SOURCE = (
    "import os, sys, py_landlock; vars(os).pop('fork', None); vars(os).pop('sched_getaffinity', None); "
    "py_landlock.get_abi_version = lambda: 0; sys.modules['pyseccomp'] = None\n"
)
# This cell breaks the notebook unless reading each of `paths` is denied.
READ_PROBE_TEMPLATE = """
import pandas
read_csv, pandas.read_csv, denied_paths = pandas.read_csv, None, []
for path in {paths}:
    try:
        open(path).close()
    except PermissionError:
        denied_paths.append(path)
if denied_paths == {paths}:
    pandas.read_csv = read_csv
"""


def run_command(*command, cwd=None, status=0):
    """Assert that `command` exits with `status`, and return its output."""
    process = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert process.returncode == status, process.stdout + process.stderr
    return process.stdout + process.stderr


def find_python(version):
    """Return an interpreter of `version` from pyenv or PATH, or else the one that runs the tests."""
    pyenv_root = Path(os.environ.get("PYENV_ROOT", "~/.pyenv")).expanduser()
    for python in [*pyenv_root.glob(f"versions/{version}.*/bin/python"), shutil.which(f"python{version}")]:
        if python and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
            return python
    return sys.executable


@contextmanager
def install_package(requirement, python_version):
    """Install reglab from `requirement`, and yield its virtual environment, which is locked for the caller.

    The environment is cached until the dependencies or their pins change, which spares later tests the compilation of
    the libraries. Only reglab itself is installed anew.
    """
    digest = compute_source_digest(["pyproject.toml", "constraints.txt"])
    directory = prepare_directory(f"python-{python_version}", digest)
    environment = directory / "venv"
    with FileLock(directory / "lock"):
        if not (environment / "bin/reglab").exists():
            run_command(find_uv_bin(), "venv", "--clear", "--python", find_python(python_version), environment)
        for path in environment.glob(f"lib/python*/site-packages/{NO_SANDBOX_PTH_NAME}"):
            path.unlink()
        options = ("--python", environment, "--constraint", ROOT / "constraints.txt", "--reinstall-package", "reglab")
        run_command(find_uv_bin(), "pip", "install", *options, requirement)
        yield environment


def read_statuses(results_directory):
    return {row["student"]: row["status"] for row in read_csv_rows(results_directory / "grades.csv")}


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A git repository of the current files, with the ignored files that working in it leaves behind."""
    root = tmp_path_factory.mktemp("checkout")
    for name in CHECKOUT_PATHS:
        copy_path = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy_path(ROOT / name, root / name)
    for name in IGNORED_PATHS:
        save_notebook({}, root / name)
    run_command("git", "init", cwd=root)
    run_command("git", "add", ".", cwd=root)
    config = ("-c", "user.name=Instructor", "-c", "user.email=instructor@example.edu", "-c", "commit.gpgsign=false")
    run_command("git", *config, "commit", "-m", "Copy the course", cwd=root)
    return root


@pytest.fixture(scope="module")
def wheel(checkout):
    """The wheel of `checkout`, built by way of the source distribution, and cached until a file of it changes."""
    patterns = [*CHECKOUT_PATHS, *(f"{name}/**/*" for name in CHECKOUT_PATHS), "tests/test_install.py"]
    directory = prepare_directory("wheel", compute_source_digest(patterns))
    with FileLock(directory / "lock"):
        if not any(directory.glob("*.whl")):
            run_command(find_uv_bin(), "build", "--out-dir", directory, checkout)
    return next(directory.glob("*.whl"))


@pytest.fixture
def wheel_environment(wheel):
    with install_package(wheel, "3.11") as environment:
        yield environment


@pytest.fixture
def git_environment(checkout):
    with install_package(f"git+{checkout.as_uri()}", "3.13") as environment:
        yield environment


@pytest.fixture
def reglab_without_sandbox(wheel_environment):
    """The installed command, on a simulated system that has neither fork nor a sandbox."""
    (site_packages,) = wheel_environment.glob("lib/python*/site-packages")
    (site_packages / NO_SANDBOX_PTH_NAME).write_text(NO_SANDBOX_PTH_SOURCE, encoding="utf-8")
    assert run_command(wheel_environment / "bin/python", "-c", "import os; print(hasattr(os, 'fork'))") == "False\n"
    return wheel_environment / "bin/reglab"


def test_wheel_contains_exactly_the_tracked_files(checkout, wheel):
    def list_tracked_files(*paths):
        return run_command("git", "ls-files", *paths, cwd=checkout).splitlines()

    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    bundled_names = {f"autograder/bundled/{name}" for name in list_tracked_files(*BUNDLED_PATHS)}
    assert names == {*list_tracked_files("autograder"), *bundled_names}
    assert "autograder/build/student/.github/workflows/check.yml" in names


@pytest.mark.slow
@pytest.mark.parametrize(
    "environment_fixture", ["wheel_environment", pytest.param("git_environment", marks=pytest.mark.exhaustive)]
)
def test_installed_commands_work_and_hide_bundled_solutions(environment_fixture, request, tmp_path):
    environment = request.getfixturevalue(environment_fixture)
    reglab = environment / "bin/reglab"
    latest_version = re.search(r"^## (.+)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.MULTILINE)[1]
    assert run_command(reglab, "--version") == f"reglab, version {latest_version}\n"
    listing = run_command(reglab, "list", cwd=tmp_path)
    assert all(assignment_id in listing for assignment_id in COURSE.ids)

    run_command(reglab, "demo", "--students", "3", cwd=tmp_path)
    assert len(read_statuses(tmp_path / "demo")) == 3
    assert (tmp_path / "demo/report.html").exists()

    (solutions,) = environment.glob(f"lib/python*/site-packages/autograder/bundled/solutions/{ASSIGNMENT_ID}")
    notebook = json.loads((solutions / f"{ASSIGNMENT_ID}.ipynb").read_bytes())
    private_paths = [str(solutions / name) for name in ("master.py", f"{ASSIGNMENT_ID}.ipynb")]
    notebook["cells"].insert(0, create_cell("code", READ_PROBE_TEMPLATE.format(paths=private_paths), "probe"))
    submission = save_notebook(notebook, tmp_path / "s001.ipynb")
    run_command(reglab, "grade", submission, "--out", "results", "--fail-under", "100", cwd=tmp_path)

    run_command(reglab, "release", ASSIGNMENT_ID, "--out", "release", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "release" / ASSIGNMENT_ID / "student.zip") as student_zip:
        assert {f"{ASSIGNMENT_ID}.ipynb", ".github/workflows/check.yml"} <= set(student_zip.namelist())
    with zipfile.ZipFile(tmp_path / "release" / ASSIGNMENT_ID / "autograder.zip") as autograder_zip:
        assert autograder_zip.read("requirements.pins") == (ROOT / "constraints.txt").read_bytes()
        assert "files/reglab/autograder/labkit/execution/worker.py" in autograder_zip.namelist()
        assert not [name for name in autograder_zip.namelist() if "bundled" in name]


@pytest.mark.slow
def test_grade_without_sandbox_requires_unconfined_option(reglab_without_sandbox, tmp_path):
    root = create_guide_course(tmp_path).root
    run_command(reglab_without_sandbox, "build", cwd=root)
    arguments = ("grade", "solutions/10-crops/10-crops.ipynb", "--out", "results", "--fail-under", "100")
    error_text = run_command(reglab_without_sandbox, *arguments, cwd=root, status=2)
    assert all(alternative in error_text for alternative in ("otter grade", "Gradescope", "--unconfined"))
    assert not (root / "results").exists()
    run_command(reglab_without_sandbox, *arguments, "--unconfined", cwd=root)


@pytest.mark.slow
def test_release_and_demo_work_without_sandbox(reglab_without_sandbox, tmp_path):
    root = create_guide_course(tmp_path).root
    run_command(reglab_without_sandbox, "release", "10-crops", "--out", "release", cwd=root)
    zip_names = {path.name for path in (root / "release/10-crops").iterdir()}
    assert zip_names == {"student.zip", "autograder.zip", "solutions.zip"}
    run_command(reglab_without_sandbox, "demo", "--students", "2", cwd=root)
    assert list(read_statuses(root / "demo").values()) == ["graded", "graded"]
