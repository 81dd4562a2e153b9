"""Choose the data files of a composed master, and new names for different files that have the same name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder.composing.excerpt import Excerpt
from autograder.composing.identifiers import compile_path_pattern
from autograder.composing.name_collisions import create_unique_name
from autograder.course.data_files import DataFile
from autograder.course.lesson import Lesson
from autograder.errors import ReglabError

LINK_PATTERN = re.compile(r"""(?:\]\(|src=["'])[^)"']+""")  # Of Markdown or HTML, such as that of an image.


@dataclass
class DataPlan:
    """The contents of `data/ID/`. An entry is a file or a directory at its top level."""

    files: dict[str, Path] = field(default_factory=dict)  # The source of each data file and recipe, by relative path.
    entry_names: list[str] = field(default_factory=list)  # For `lesson(data=...)`.
    grader_file_names: list[str] = field(default_factory=list)
    perturbed_names: list[str] = field(default_factory=list)
    renamed_entries: list[dict[str, str]] = field(default_factory=list)  # For each excerpt.


def plan_data(excerpts: Sequence[Excerpt]) -> DataPlan:
    """Return the data that `excerpts` need. Raises ReglabError if a file must be renamed, but no cell names it."""
    plan = DataPlan()
    signatures: dict[str, object] = {}  # By entry name in lower case.
    for excerpt in excerpts:
        lesson = excerpt.lesson
        plan.renamed_entries.append({})
        for entry_name, files in _select_entries(excerpt).items():
            signature = _compute_signature(lesson, files)
            new_name = entry_name
            if signatures.get(entry_name.lower(), signature) != signature:
                if not _is_mentioned(entry_name, [cell.source for cell in excerpt.cells]):
                    raise ReglabError(
                        f"{lesson.id} and an earlier lesson have different data named {entry_name}. No cell of "
                        f"{lesson.id} spells out that name, so it cannot be changed there. Rename one of them."
                    )
                path = PurePosixPath(entry_name.lower())
                new_name = create_unique_name(path.stem, signatures, suffix=path.suffix)
                plan.renamed_entries[-1][entry_name] = new_name
            if new_name.lower() not in signatures:
                signatures[new_name.lower()] = signature
                _add_entry(plan, lesson, files, new_name)
    return plan


def _select_entries(excerpt: Excerpt) -> dict[str, list[DataFile]]:
    """Return the files of each entry of the lesson, unless only cells outside `excerpt` mention that entry."""
    entries: dict[str, list[DataFile]] = {}
    for file in excerpt.lesson.data_files:
        entries.setdefault(file.name.partition("/")[0], []).append(file)
    modules = [file.path for file in excerpt.lesson.data_files if file.name.endswith(".py")]
    kept_sources = [excerpt.get_source(cell) for cell in excerpt.cells]
    kept_sources += [path.read_text(encoding="utf-8", errors="replace") for path in modules]
    all_sources = [cell.source for cell in excerpt.outline.cells if not cell.is_markdown]
    all_sources += [link for cell in excerpt.outline.cells for link in LINK_PATTERN.findall(cell.source)]
    return {
        name: files
        for name, files in entries.items()
        if _is_mentioned(name, kept_sources) or not _is_mentioned(name, all_sources)
    }


def _is_mentioned(entry_name: str, sources: list[str]) -> bool:
    return any(map(compile_path_pattern(entry_name).search, sources))


def _compute_signature(lesson: Lesson, files: list[DataFile]) -> object:
    """Return a value that is equal for two entries if they have the same files, recipes and treatment."""
    datasets = {dataset.name: dataset.compute_fingerprint() for dataset in lesson.datasets}
    return [(file.compute_fingerprint(), file.is_grader_only, datasets.get(file.name)) for file in files]


def _add_entry(plan: DataPlan, lesson: Lesson, files: list[DataFile], entry_name: str) -> None:
    datasets = {dataset.name: dataset for dataset in lesson.datasets}
    if not all(file.is_grader_only for file in files):
        is_complete = not any(file.name in datasets and datasets[file.name].plugin_path.is_file() for file in files)
        # A directory in `data` would hand out the recipes inside it.
        plan.entry_names += [entry_name] if is_complete else [_move_file(file, entry_name) for file in files]
    for file in files:
        name = _move_file(file, entry_name)
        sources = {name: file.path}
        if file.is_grader_only:
            plan.grader_file_names.append(name)
        if dataset := datasets.get(file.name):
            plan.perturbed_names.append(name)
            if dataset.allows_plugin and dataset.plugin_path.is_file():
                path = PurePosixPath(name)
                sources[str(path.with_name(f"{path.stem.lower()}.py"))] = dataset.plugin_path
        for target_name, source_path in sources.items():
            if plan.files.setdefault(target_name, source_path).read_bytes() != source_path.read_bytes():
                raise ReglabError(
                    f"{source_path} and {plan.files[target_name]} would both be {target_name}. Rename one."
                )


def _move_file(file: DataFile, entry_name: str) -> str:
    """Return the relative path of `file` once its entry is named `entry_name`."""
    return str(PurePosixPath(entry_name, *PurePosixPath(file.name).parts[1:]))
