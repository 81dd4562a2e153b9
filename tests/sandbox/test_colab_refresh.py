"""`make colab-pins`, run on a file or a loopback server, with a mock resolver."""

import shlex
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from click.testing import CliRunner

from autograder.sandbox.colab_environment import PINS
from autograder.sandbox.colab_refresh import TRACKED_PACKAGES, parse_versions, refresh_pins

OLD_PINS = "".join(f"{name}==1.0\n" for name in TRACKED_PACKAGES)
OLD_INPUT = f"# A comment.\n{OLD_PINS}otter-grader==7.0.0\npyseccomp; sys_platform == 'linux'\n"
OLD_LOCK = f"{OLD_PINS}indirect==3.0\n"
PACKAGE_LIST = (
    "# A header.\n"
    + OLD_PINS.replace("numpy==1.0", "numpy==2.5.post1").replace("scikit-learn==1.0", "Scikit_Learn==1.1")
    + "geopandas==9.0\npandas-extra==9.0\notter-grader==9.0\nlocal @ file:///local.tar.gz\n"
)
NEW_INPUT = OLD_INPUT.replace("numpy==1.0", "numpy==2.5.post1").replace("scikit-learn==1.0", "scikit-learn==1.1")
COPYING_RESOLVER = "import shutil, sys; shutil.copy(sys.argv[1], sys.argv[3])"
FAILING_RESOLVER = "import sys; open(sys.argv[3], 'w').close(); sys.exit(1)"
OLD_FILES = {"colab.in": OLD_INPUT, "colab.txt": OLD_LOCK, "colab-previous.txt": "numpy==0.9\n"}
NEW_FILES = {"colab.in": NEW_INPUT, "colab.txt": NEW_INPUT, "colab-previous.txt": OLD_LOCK}


@pytest.fixture
def pins_directory(tmp_path):
    directory = tmp_path / "pins"
    directory.mkdir()
    for name, text in OLD_FILES.items():
        (directory / name).write_text(text)
    return directory


@pytest.fixture
def list_path(tmp_path):
    path = tmp_path / "pip-freeze.txt"
    path.write_text(PACKAGE_LIST)
    return path


@pytest.fixture
def server_url(list_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=list_path.parent)) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
        thread.join()


def run_refresh(source, directory, resolver=COPYING_RESOLVER):
    command = shlex.join([sys.executable, "-c", resolver])
    return CliRunner().invoke(refresh_pins, [str(source), "--directory", str(directory), "--compile-command", command])


def read_files(directory):
    return {path.name: path.read_text() for path in directory.iterdir()}


def test_refresh_from_file_updates_only_tracked_packages(list_path, pins_directory):
    result = run_refresh(list_path, pins_directory)
    assert "numpy: 1.0 -> 2.5.post1\nscikit-learn: 1.0 -> 1.1\n" in result.output
    assert read_files(pins_directory) == NEW_FILES


def test_refresh_from_url(server_url, pins_directory):
    assert run_refresh(f"{server_url}/pip-freeze.txt", pins_directory).exit_code == 0
    assert read_files(pins_directory) == NEW_FILES


def test_repeated_refresh_keeps_previous_pins(list_path, pins_directory):
    run_refresh(list_path, pins_directory)
    assert "already match" in run_refresh(list_path, pins_directory).output
    assert read_files(pins_directory) == NEW_FILES


@pytest.mark.parametrize(
    ("content", "expected_error"),
    [
        (b"<html>Sign in</html>", "no `name==version` line for ipykernel, ipython"),
        (PACKAGE_LIST.replace("scipy==1.0", "scipy @ file:///scipy.whl").encode(), "line for scipy."),
        (b"\xff\xfe", "Cannot read"),
    ],
    ids=["html", "unpinned-package", "binary"],
)
def test_invalid_list_changes_no_file(content, expected_error, list_path, pins_directory):
    list_path.write_bytes(content)
    result = run_refresh(list_path, pins_directory)
    assert result.exit_code == 1 and expected_error in result.output
    assert read_files(pins_directory) == OLD_FILES


def test_missing_source_changes_no_file(server_url, tmp_path, pins_directory):
    for source in (tmp_path / "missing.txt", f"{server_url}/missing.txt"):
        result = run_refresh(source, pins_directory)
        assert result.exit_code == 1 and f"Cannot read {source}" in result.output
    assert read_files(pins_directory) == OLD_FILES


def test_resolver_failure_changes_no_file(list_path, pins_directory):
    result = run_refresh(list_path, pins_directory, FAILING_RESOLVER)
    assert result.exit_code == 1 and "could not be resolved" in result.output
    assert read_files(pins_directory) == OLD_FILES


def test_committed_lock_file_matches_its_input():
    input_versions = parse_versions(PINS.with_name("colab.in").read_text(), "colab.in")
    assert parse_versions(PINS.read_text(), "colab.txt") == input_versions
