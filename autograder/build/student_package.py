"""Assemble the student package: the files of `assignments/<id>/` and of student.zip."""

from dataclasses import dataclass, replace
from pathlib import Path

from autograder import labkit
from autograder.build.data_sampling import KeyedDataset, sample_dataset
from autograder.build.key_generation import build_answer_key, create_student_key
from autograder.build.leak_check import check_for_leaks
from autograder.build.lesson_runtime import render_student_requirements
from autograder.build.notebook_json import serialize_notebook
from autograder.build.otter_assign import AssignOutput, run_otter_assign
from autograder.build.otter_master import get_starter_cells
from autograder.course.datasets import LessonData
from autograder.course.lesson import Lesson
from autograder.labkit.checks.answer_key import KEY_FILE
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.checks.runtime_settings import RuntimeSettings
from autograder.labkit.execution.data_files import DataFiles, FileContent
from autograder.labkit.i18n import select_data_variant, translate_message
from autograder.sandbox.runner import SandboxRunner

STUDENT_FILES_DIRECTORY = Path(__file__).with_name("student")
COPIED_FILE_NAMES = (".gitignore", ".github/workflows/check.yml")


@dataclass(frozen=True)
class PublicDatasets:
    """The two datasets that students get: `public` for the notebook, and `practice` for check.py."""

    public: KeyedDataset
    practice: KeyedDataset
    is_real: bool = False  # Whether `public` holds the real tables instead of the shipped ones.


def build_public_dataset(lesson: Lesson, runner: SandboxRunner, real_data: LessonData | None = None) -> KeyedDataset:
    """Return `real_data`, or else the shipped data of `lesson`, with its answer key."""
    data = real_data or lesson.load_shipped_data()
    return KeyedDataset(data.files, build_answer_key(lesson, data, runner))


def build_public_datasets(lesson: Lesson, runner: SandboxRunner) -> PublicDatasets:
    """Return the shipped data and the practice data of `lesson`, with their answer keys."""
    public = build_public_dataset(lesson, runner)
    if not lesson.is_perturbed:
        return PublicDatasets(public, public.reuse_as(DatasetKind.PRACTICE))
    return PublicDatasets(public, sample_dataset(lesson, runner, DatasetKind.PRACTICE))


def build_student_package(
    lesson: Lesson, language: str, datasets: PublicDatasets
) -> tuple[dict[str, FileContent], AssignOutput]:
    """Return the content of each student file by its relative path, and the output of Otter Assign.

    Raises AuthorError if a file would leak part of the solution.
    """
    expected_values = datasets.public.answer_key.get_expected_values()
    assign_output = run_otter_assign(lesson, language, expected_values, is_real=datasets.is_real)
    starter_cells = {language: get_starter_cells(lesson, language, expected_values)}
    public_paths, practice_paths, data_files = _lay_out_data(lesson, datasets)
    public_key = replace(datasets.public.answer_key, starter_cells=starter_cells, data_paths=public_paths)
    practice_key = replace(datasets.practice.answer_key, data_paths=practice_paths)
    files = {
        f"{lesson.id}.ipynb": serialize_notebook(assign_output.student),
        "README.md": _render_readme(lesson, language),
        KEY_FILE: create_student_key(public_key, language).to_text(),
        f"practice/{KEY_FILE}": create_student_key(practice_key, language).to_text(),
        **{f"tests/{question}.py": source for question, source in assign_output.public_tests.items()},
    }
    check_for_leaks(lesson, files, data_files)
    files |= {name: (STUDENT_FILES_DIRECTORY / name).read_text(encoding="utf-8") for name in COPIED_FILE_NAMES}
    return {**files, **data_files, **read_support_files(public_key.runtime)}, assign_output


def _lay_out_data(lesson: Lesson, datasets: PublicDatasets) -> tuple[dict[str, str], dict[str, str], DataFiles]:
    """Return the `data_paths` of the public key and of the practice key, and the content at each of those paths.

    `practice/` gets only the files that differ from the public ones, and `grader_data` is left out.
    """
    public_files, practice_files = datasets.public.files, datasets.practice.files
    names = [file.name for file in lesson.data_files if not file.is_grader_only]
    practice_paths = {
        name: name if practice_files[name] == public_files[name] else f"practice/{name}" for name in names
    }
    contents = {name: public_files[name] for name in names}
    contents |= {path: practice_files[name] for name, path in practice_paths.items()}
    return {name: name for name in names}, practice_paths, contents


def _render_readme(lesson: Lesson, language: str) -> str:
    check = translate_message(language, select_data_variant("readme.check", is_perturbed=lesson.is_perturbed))
    return translate_message(language, "notebook.readme", id=lesson.id, title=lesson.title[language], check=check)


def read_labkit_files() -> dict[str, str]:
    """Return the text of each module and catalog of labkit by its path, which starts with `labkit/`."""
    labkit_directory = Path(labkit.__file__).parent
    paths = sorted(path for path in labkit_directory.rglob("*") if path.suffix in (".py", ".toml"))
    return {path.relative_to(labkit_directory.parent).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def read_support_files(runtime: RuntimeSettings) -> dict[str, str]:
    """Return the files that every edition has: labkit, check.py, and the requirements.txt for `runtime`."""
    return read_student_modules() | {"requirements.txt": render_student_requirements(runtime)}


def read_student_modules() -> dict[str, str]:
    """Return labkit and check.py, which are the same in every student package."""
    return read_labkit_files() | {"check.py": (STUDENT_FILES_DIRECTORY / "check.py").read_text(encoding="utf-8")}
