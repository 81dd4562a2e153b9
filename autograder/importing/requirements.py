"""Select the `requirements` of an imported assignment from the declared packages and from its imports."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import yaml
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from autograder.importing.dependencies import Dependencies
from autograder.importing.model import ImportedAssignment

# The libraries of every student and worker, with those of their dependencies that notebooks commonly import.
SHIPPED_PACKAGES = frozenset(
    "dill ipykernel ipython ipywidgets jinja2 joblib matplotlib nbconvert nbformat numpy openpyxl otter-grader "  # noqa: SIM905
    "packaging pandas patsy pillow python-dateutil pyyaml requests scikit-learn scipy seaborn statsmodels tqdm".split()
)
TOOL_PATTERN = re.compile(r"jupyter.*|notebook|nb(grader|client)|pip|python|pypandoc|setuptools|tornado|wheel")
# For the modules whose distribution has another name. Nose itself does not run on current Pythons.
PACKAGES_BY_MODULE = {
    "Bio": "biopython",
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    "dateutil": "python-dateutil",
    "imblearn": "imbalanced-learn",
    "mpl_toolkits": "matplotlib",
    "nose": "pynose",
    "otter": "otter-grader",
    "pylab": "matplotlib",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "umap": "umap-learn",
    "yaml": "pyyaml",
}
PACKAGES_BY_SUFFIX = {".xls": "xlrd", ".parquet": "pyarrow", ".feather": "pyarrow"}  # What pandas reads them with.
COLAB_MODULE = "google"


def select_requirements(assignment: ImportedAssignment, dependencies: Dependencies, directory: Path) -> list[str]:
    """Return the requirements of `assignment`, whose notebook is in `directory`, and add notices about them.

    A package counts if the code imports it, or if the notebook itself declares it without an exact version. A file of
    requirements often serves a whole course, so it only gives names and versions to the imported packages. An exact
    version is dropped, since it may not fit our libraries.
    """
    declared = list(_iter_declared(assignment, dependencies, directory))
    declared_by_name = {str(canonicalize_name(requirement.name)): requirement for requirement, _ in declared}
    names = [
        _find_package(module, cell_number, declared_by_name, assignment)
        for module, cell_number in dependencies.cell_numbers_by_module.items()
        if module != COLAB_MODULE
    ]
    for file_name in (*dependencies.student_files, *dependencies.grader_files):
        names += [package for suffix, package in PACKAGES_BY_SUFFIX.items() if file_name.endswith(suffix)]
    optional_names = {name for name in declared_by_name if not TOOL_PATTERN.fullmatch(name)} - SHIPPED_PACKAGES
    kept_names = {
        canonicalize_name(entry.name) for entry, is_in_notebook in declared if is_in_notebook and not _is_pinned(entry)
    }
    selected_names = set(names) - SHIPPED_PACKAGES | (optional_names & kept_names)
    if omitted_names := sorted(optional_names - selected_names):
        message = f"declared packages that no code imports were left out: {', '.join(omitted_names)}"
        assignment.add_notice(0, f"{message}. If students may use one, add it to `requirements`")

    requirements = []
    for name in sorted(selected_names):
        requirement = declared_by_name.get(name)
        if requirement and _is_pinned(requirement):
            assignment.add_notice(0, f"the requirement {requirement} was imported without its exact version")
        requirements.append(str(requirement) if requirement and not _is_pinned(requirement) else name)
    return requirements


def _find_package(
    module: str, cell_number: int, declared: dict[str, Requirement], assignment: ImportedAssignment
) -> str:
    """Return the name of the distribution of `module`, with a notice unless it is declared or shipped."""
    name: str = canonicalize_name(PACKAGES_BY_MODULE.get(module, module))
    if name in SHIPPED_PACKAGES or name in declared:
        return name
    name = next((variant for variant in (f"python-{name}", f"py{name}", f"{name}-python") if variant in declared), name)
    assignment.add_notice(cell_number, f"`import {module}` is assumed to need the package {name}. Check that name")
    return name


def _is_pinned(requirement: Requirement) -> bool:
    return any(specifier.operator in ("==", "===") for specifier in requirement.specifier)


def _iter_declared(
    assignment: ImportedAssignment, dependencies: Dependencies, directory: Path
) -> Iterator[tuple[Requirement, bool]]:
    """Yield each declared requirement, and whether the notebook itself declares it."""
    lines = [(line, True) for line in (*assignment.declared_requirements, *dependencies.installed_packages)]
    for file_name in dict.fromkeys(assignment.requirement_files):
        if (path := directory / file_name).is_file():
            lines += [(line, False) for line in _read_requirement_file(path, assignment)]
    for line, is_in_notebook in lines:
        if not (text := re.sub(r"(^|\s)#.*", "", line).strip()):
            continue
        with suppress(InvalidRequirement):
            requirement = Requirement(text)
            if not requirement.url:
                yield requirement, is_in_notebook
                continue
        assignment.add_notice(0, f"the requirement `{text}` was not converted: it is not a package of an index")


def _read_requirement_file(path: Path, assignment: ImportedAssignment) -> list[str]:
    text = path.read_text("utf-8-sig", "replace")
    if path.suffix not in (".yml", ".yaml"):
        return text.splitlines()
    try:
        entries = yaml.safe_load(text)["dependencies"]
        conda_names = [re.split("[=<>!~ ]", entry.split("::")[-1])[0] for entry in entries if isinstance(entry, str)]
        pip_lines = [str(line) for entry in entries if isinstance(entry, dict) for line in entry["pip"]]
    except (yaml.YAMLError, KeyError, TypeError):
        assignment.add_notice(0, f"{path.name} was not converted: it is not a conda environment")
        return []
    return [name for name in conda_names if name[:1].isalnum()] + pip_lines
