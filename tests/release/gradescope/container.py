"""A temporary copy of Gradescope's /autograder directory, and two ways to grade the submission in it."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import sysconfig
import time
import zipfile
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

import psutil

from autograder.release.gradescope import grading
from autograder.release.gradescope.bundle import load_bundle
from autograder.release.gradescope.main import DEFAULT_TIMEOUT_SECONDS
from autograder.release.gradescope.submission_reader import read_notebooks
from tests.support import save_notebook

# Makes the system calls of the features in argv[1] fail as on a Linux kernel without them, then executes argv[2:].
DISABLE_FEATURES_SCRIPT = """
import errno, os, sys
from pyseccomp import ALLOW, EQ, ERRNO, Arg, SyscallFilter
syscall_filter = SyscallFilter(ALLOW)
for name in ("landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self"):
    syscall_filter.add_rule(ERRNO(errno.ENOSYS), name)
if "seccomp" in sys.argv[1]:
    syscall_filter.add_rule(ERRNO(errno.ENOSYS), "seccomp")
    syscall_filter.add_rule(ERRNO(errno.EINVAL), "prctl", Arg(0, EQ, 22))  # PR_SET_SECCOMP
syscall_filter.load()
os.execv(sys.argv[2], sys.argv[2:])
"""


def create_linked_environment(prefix, name="venv", site_packages=None):
    """Create `prefix`/`name` as setup.sh would, but with a link to `site_packages` (by default the tests' own).

    It prefers the system's interpreter, because other users may be unable to read the one that runs the tests.
    """
    system_python = shutil.which("python{}.{}".format(*sys.version_info), path="/usr/bin")
    subprocess.run([system_python or sys.executable, "-m", "venv", "--without-pip", prefix / name], check=True)
    (link,) = prefix.glob(f"{name}/lib/python*/site-packages")
    link.rmdir()
    link.symlink_to(site_packages or sysconfig.get_path("purelib"))
    return prefix


class GradescopeContainer:
    """The directory `root`, with `autograder_zip` extracted. `prefix` holds the environments that setup.sh creates."""

    def __init__(self, root, autograder_zip, prefix):
        self.root = root
        self.prefix = prefix
        self.bundle_path = root / "source/files/reglab/bundle.json"
        self.peak_memory_bytes = 0
        with zipfile.ZipFile(autograder_zip) as archive:
            archive.extractall(root / "source")
        for name in ("submission", "results"):
            (root / name).mkdir()
        (root / "submission_metadata.json").write_text("{}", encoding="utf-8")
        Path(shutil.copy(root / "source" / "run_autograder", root)).chmod(0o755)

    def submit_files(self, files):
        """Replace the submission with `files`, which maps names to bytes or notebooks, and return this container."""
        shutil.rmtree(self.root / "submission")
        (self.root / "submission").mkdir()
        for name, content in files.items():
            path = self.root / "submission" / name
            if isinstance(content, bytes):
                path.write_bytes(content)
            else:
                save_notebook(content, path)
        return self

    def grade_in_process(self, runner):
        """Grade the submission with the zip's bundle on `runner`, and return the parsed results.json."""
        bundle = load_bundle(self.root / "source/files")
        # A fork of the test process would already exceed the reader's memory limit.
        with patch.object(grading, "read_submission", read_notebooks):
            deadline = time.monotonic() + DEFAULT_TIMEOUT_SECONDS
            grading.grade_directory(self.root, bundle, lambda: nullcontext(runner), deadline)
        return self._read_results()

    def run_autograder(self, *options, disabled_features=""):
        """Execute the zip's `run_autograder`, and return the parsed results.json.

        Afterwards, `peak_memory_bytes` is the largest total memory of its processes.
        """
        command = [self.root / "run_autograder", *options]
        if disabled_features:
            command = [sys.executable, "-c", DISABLE_FEATURES_SCRIPT, disabled_features, *command]
        process = psutil.Popen(command, env=os.environ | {"REGLAB_PREFIX": str(self.prefix)})
        self.peak_memory_bytes = 0
        while True:
            try:
                memory_bytes = sum(child.memory_full_info().pss for child in process.children(recursive=True))
                self.peak_memory_bytes = max(self.peak_memory_bytes, memory_bytes)
                assert process.wait(0.1) == 0
                return self._read_results()
            except psutil.Error:  # The process is still running, or a child has just exited.
                continue

    def load_otter_results(self):
        """Return the contents of results.pkl."""
        return pickle.loads((self.root / "results" / "results.pkl").read_bytes())

    def _read_results(self):
        return json.loads((self.root / "results" / "results.json").read_bytes())
