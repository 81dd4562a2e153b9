"""Each library shim, applied in the test process and then undone."""

import builtins
import io
import os
import shutil
import sys
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from unittest import mock

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from autograder.labkit.execution.data_files import DataFileResolver
from autograder.labkit.execution.patching import install_fake_module
from autograder.labkit.execution.shims import create_shims, install_shims

DATA_TEXT = "1\n2\n"
STUDENT_PATH = "C:/Users/me/plots.csv"
DATA_URL = "https://data.invalid/plots.csv?raw=true"
GRADER = object()
FAKE_MODULE_NAMES = ("labkit", "otter", "google", "google.colab", "google.colab.files", "google.colab.drive")


def read_stream(stream):
    with stream:
        return stream.read()


# For each shim: a use of it, and the expected result.
SHIM_CASES = {
    (os, "chdir"): (lambda: os.chdir("..") or Path("plots.csv").is_file(), True),
    (sys, "breakpointhook"): (lambda: breakpoint(), None),
    (pd, "read_csv"): (lambda: pd.read_csv(filepath_or_buffer=STUDENT_PATH).shape, (1, 1)),
    (pd, "read_table"): (lambda: pd.read_table(STUDENT_PATH, header=None).shape, (2, 1)),
    (np, "loadtxt"): (lambda: np.loadtxt(STUDENT_PATH, float).tolist(), [1, 2]),
    (np, "genfromtxt"): (lambda: np.genfromtxt(STUDENT_PATH).tolist(), [1, 2]),
    (builtins, "open"): (lambda: read_stream(open(STUDENT_PATH)), DATA_TEXT),  # noqa: PTH123, SIM115
    (io, "open"): (lambda: Path(STUDENT_PATH).read_text(), DATA_TEXT),
    (os.path, "exists"): (lambda: list(map(os.path.exists, [STUDENT_PATH, "plots_2.csv"])), [True, False]),
    (Path, "exists"): (lambda: [Path(STUDENT_PATH).exists(), Path("plots_2.csv").exists()], [True, False]),
    (shutil, "copy"): (lambda: Path(shutil.copy(STUDENT_PATH, ".")).read_text(), DATA_TEXT),
    (shutil, "copy2"): (lambda: Path(shutil.copy2(STUDENT_PATH, "copy.txt")).read_text(), DATA_TEXT),
    (shutil, "copyfile"): (lambda: Path(shutil.copyfile(STUDENT_PATH, "copy.txt")).read_text(), DATA_TEXT),
    (urllib.request, "urlretrieve"): (
        lambda: Path(urllib.request.urlretrieve(DATA_URL, "copy.txt")[0]).read_text(),
        DATA_TEXT,
    ),
    (urllib.request, "urlopen"): (
        lambda: read_stream(urllib.request.urlopen(urllib.request.Request(DATA_URL))),
        DATA_TEXT.encode(),
    ),
}
# These shims are not in `create_shims`, because they are applied only once their module is imported.
DEFERRED_SHIM_CASES = {
    (matplotlib, "use"): (lambda: matplotlib.use("no-such-backend"), None),
    (plt, "show"): (lambda: plt.show(no_such_option=True), None),
}
ALL_CASES = SHIM_CASES | DEFERRED_SHIM_CASES


@pytest.fixture
def redirected_locations():
    return []


@pytest.fixture
def resolver(tmp_path, monkeypatch, redirected_locations):
    """A resolver for plots.csv in the current directory. `urlopen` is a mock, so that no test reaches a network."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(urllib.request, "urlopen", mock.Mock(return_value="response"))
    (tmp_path / "plots.csv").write_bytes(DATA_TEXT.encode())
    return DataFileResolver(tmp_path.resolve(), ["plots.csv"], redirected_locations.append)


@pytest.fixture
def installed_shims(resolver, patch_stack):
    install_shims(patch_stack, GRADER, resolver)


def test_every_shim_has_a_case(resolver):
    assert [(shim.owner, shim.name) for shim in create_shims(resolver)] == list(SHIM_CASES)


@pytest.mark.parametrize(("owner", "name"), ALL_CASES, ids=[f"{owner.__name__}.{name}" for owner, name in ALL_CASES])
def test_shim_applies_until_stack_closes(owner, name, resolver):
    use_shim, expected = ALL_CASES[owner, name]
    original = getattr(owner, name)
    with ExitStack() as stack:
        install_shims(stack, GRADER, resolver)
        actual = use_shim()
    assert actual == expected
    assert getattr(owner, name) is original


@pytest.mark.usefixtures("installed_shims")
def test_file_opened_for_writing_is_not_redirected(redirected_locations):
    Path("plots_2.csv").write_text("output")
    assert (Path("plots_2.csv").read_text(), Path("plots.csv").read_text()) == ("output", DATA_TEXT)
    assert redirected_locations == []


@pytest.mark.usefixtures("installed_shims")
def test_unrelated_url_reaches_original_urlopen():
    assert urllib.request.urlopen("https://data.invalid/page.html") == "response"


@pytest.mark.usefixtures("installed_shims")
def test_fake_modules_provide_grader_and_uploads():
    import labkit
    import otter
    from google.colab import drive, files

    assert labkit.start("lesson", "en") is otter.Notebook("lesson.ipynb") is GRADER
    assert (drive.mount("/content/drive"), files.download("plots.csv")) == (None, None)
    assert files.upload() == {"plots.csv": DATA_TEXT.encode()}
    assert files.upload()["plots (1).csv"] == DATA_TEXT.encode()


def test_closing_stack_restores_import_state(resolver):
    def get_import_state():
        return [sys.modules.get(name) for name in FAKE_MODULE_NAMES], list(sys.path)

    original_state = get_import_state()
    with ExitStack() as stack:
        install_shims(stack, GRADER, resolver)
        assert sys.path.index(str(resolver.directory)) < sys.path.index(str(Path(np.__file__).parents[1]))
    assert get_import_state() == original_state


def test_fake_module_shadows_loaded_module_temporarily(monkeypatch):
    original = ModuleType("loaded_module")
    monkeypatch.setitem(sys.modules, "loaded_module", original)
    with ExitStack() as stack:
        assert install_fake_module(stack, "loaded_module", {}) is sys.modules["loaded_module"]
    assert sys.modules["loaded_module"] is original


@pytest.mark.parametrize(
    ("filenames", "location", "expected_filename"),
    [
        (["train.csv", "test.csv"], "C:\\data\test.csv", "test.csv"),  # Python has turned `\t` into a tab.
        (["train.csv", "test.csv"], "https://data.invalid/Train%20(1).CSV?raw=true", "train.csv"),
        (["cars.csv", "new_cars.csv"], "data/new_cars.csv", "new_cars.csv"),
        (["train.csv", "test.csv"], "data/other.csv", None),
        (["train.csv"], "data/other.csv", "train.csv"),
        (["train.csv"], "/lib/site-packages/other.csv", None),
        (["train.csv"], "data/train.xlsx", None),
        (["train.csv"], "train.csv", None),
        (["train.csv"], 3, None),
        (["a/x.csv", "b/x.csv"], "/content/drive/B/x.csv", "b/x.csv"),
        (["a/x.csv", "b/x.csv"], "/content/x.csv", None),
        (["images/a.png"], "C:\\Users\\me\\a.png", "images/a.png"),
        (["a.png"], "chart.png", None),
        (["utils.py"], "/lib/site-packages/sklearn/utils.py", None),
    ],
)
def test_location_resolves_to_data_file(filenames, location, expected_filename, tmp_path, redirected_locations):
    path = DataFileResolver(tmp_path, filenames, redirected_locations.append).resolve_location(location)
    assert path == (expected_filename and tmp_path / expected_filename)
    assert redirected_locations == ([location] if expected_filename else [])
