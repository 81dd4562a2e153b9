"""A lesson whose requirements come from the package index."""

import pytest

from autograder.build.lesson_runtime import get_runtime_settings
from autograder.build.requirements_lock import read_pins
from autograder.course.lesson import Lesson
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.sandbox.base_environments import find_pins_paths
from autograder.sandbox.colab_environment import get_colab_python
from autograder.sandbox.lesson_environment import get_lesson_python
from autograder.sandbox.runner import DEFAULT_PYTHON, SandboxRunner

CELL = "import docopt, pandas\nversions = [docopt.__version__, pandas.__version__]"


@pytest.mark.exhaustive
def test_source_only_package_is_added_to_each_base_environment(harness, tmp_path):
    runtime = get_runtime_settings(Lesson("lesson", tmp_path / "master.py", requirements=("docopt==0.6.2",)))
    for name, path in find_pins_paths().items():
        core_pins = {pin for pin in read_pins(path) if pin.startswith(("numpy=", "pandas=", "scipy=", "ipython="))}
        assert core_pins <= set(runtime.pins[name])
    request = ExecutionRequest([CELL], {}, {"q": ["versions"]}, runtime=runtime)
    options = {"colab": get_colab_python, "lesson_environment": get_lesson_python, "preload": False}
    with SandboxRunner(is_sandboxed=harness.runner.is_sandboxed, worker_count=1, **options) as runner:
        for name, python in (("pinned", DEFAULT_PYTHON), ("colab", get_colab_python())):
            docopt_version, pandas_version = runner.submit_request(request, python).result().answers["versions"].items
            assert {f"docopt=={docopt_version}", f"pandas=={pandas_version}"} <= set(runtime.pins[name])
