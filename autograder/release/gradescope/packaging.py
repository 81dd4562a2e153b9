"""Collect the files that turn otter's autograder.zip into one that grades with our runner."""

import re
from collections.abc import Sequence
from importlib import metadata
from modulefinder import Module, ModuleFinder
from pathlib import Path
from typing import Any

from autograder.labkit.checks.runtime_settings import PINNED_ENVIRONMENT, RuntimeSettings
from autograder.labkit.execution.data_files import FileContent
from autograder.labkit.execution.limits import LIBRARIES
from autograder.release.gradescope.bundle import Bundle, serialize_bundle
from autograder.release.gradescope.results import create_grader_error, render_results_json
from autograder.sandbox.base_environments import find_pins_paths

SCRIPT_DIRECTORY = Path(__file__).resolve().parent
PACKAGE_DIRECTORY = SCRIPT_DIRECTORY.parents[1]
ENTRY_POINT_MODULES = ("autograder.release.gradescope.main", "autograder.sandbox.fork_server")
# Of a zip's directories, `otter grade` copies only files/ and tests/ into its image.
GRADER_DIRECTORY = "files/reglab"


def build_grader_files(bundle: Bundle) -> dict[str, FileContent]:
    """Return the content of the scripts, requirements, modules and `bundle`, by path in the zip."""
    module_paths, imported_names = _find_imports()
    catalog_paths = (PACKAGE_DIRECTORY / "labkit" / "i18n").glob("*.toml")
    paths_by_name = {
        "setup.sh": SCRIPT_DIRECTORY / "setup.sh",
        "run_autograder": SCRIPT_DIRECTORY / "run_autograder",
        # While setup.sh runs under `otter grade`, the only other files in the image are those named requirements.*.
        "requirements.pins": find_pins_paths()[PINNED_ENVIRONMENT],
    }
    for path in (*module_paths, *catalog_paths):
        paths_by_name[f"{GRADER_DIRECTORY}/{path.relative_to(PACKAGE_DIRECTORY.parent).as_posix()}"] = path
    answer_key = bundle.spec.answer_key
    # `run_autograder` copies this to results.json first, so it is what remains if the grader crashes.
    fallback_results = render_results_json(create_grader_error(answer_key.language), answer_key, is_exam=bundle.is_exam)
    return {
        **{name: path.read_text(encoding="utf-8") for name, path in paths_by_name.items()},
        **_render_environment_pins(answer_key.runtime),
        "requirements.txt": "\n".join(_select_requirements(imported_names)) + "\n",
        **{f"files/{path}": content for path, content in serialize_bundle(bundle).items()},
        f"{GRADER_DIRECTORY}/unfinished.json": fallback_results,
    }


def _render_environment_pins(runtime: RuntimeSettings) -> dict[str, str]:
    """Return, by file name, the pins of each environment that setup.sh creates besides the grader's own."""
    if runtime.requirements:
        return {f"requirements.{name}": "\n".join(pins) + "\n" for name, pins in runtime.pins.items()}
    colab_paths = {name: path for name, path in find_pins_paths().items() if name != PINNED_ENVIRONMENT}
    return {f"requirements.{name}": path.read_text(encoding="utf-8") for name, path in colab_paths.items()}


def _select_requirements(imported_names: set[str]) -> list[str]:
    """Return those of reglab's requirements that provide `imported_names`, or that notebooks may import."""
    distributions_by_module = metadata.packages_distributions()
    needed_names = set(LIBRARIES)
    for module_name in imported_names:
        needed_names.update(name.lower().replace("_", "-") for name in distributions_by_module.get(module_name, ()))
    requirements = [requirement for requirement in metadata.requires("reglab") or () if "extra ==" not in requirement]
    return [requirement for requirement in requirements if re.split(r"[^\w-]", requirement)[0] in needed_names]


class _PackageModuleFinder(ModuleFinder):
    """Follow imports only inside this package. Every other import is recorded in `badmodules`."""

    def find_module(self, name: str, path: Sequence[str] | None, parent: Module | None = None) -> Any:
        if path is None and name != PACKAGE_DIRECTORY.name:
            raise ImportError(name)
        return super().find_module(name, path, parent)  # type: ignore[arg-type]


def _find_imports() -> tuple[list[Path], set[str]]:
    """Return the files of this package that the grader imports, and the other top-level modules that those import."""
    # The package's own `__init__` imports `course`, but only when Jupyter loads it as an extension.
    finder = _PackageModuleFinder([str(PACKAGE_DIRECTORY.parent)], excludes=["autograder.course"])
    for module_name in ENTRY_POINT_MODULES:
        finder.import_hook(module_name)
    module_paths = [Path(vars(module)["__file__"]) for module in finder.modules.values()]
    return module_paths, {name.partition(".")[0] for name in finder.badmodules}
