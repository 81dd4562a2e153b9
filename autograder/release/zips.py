"""Write student.zip, autograder.zip and solutions.zip for an assignment."""

import contextlib
import json
import tempfile
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from autograder.autograde.assignment_detection import LessonIdentifiers
from autograder.autograde.grader import AutograderSpec
from autograder.build import spec_generation
from autograder.build.exam_package import build_exam_package
from autograder.build.lesson_runtime import render_student_requirements
from autograder.build.student_package import (
    PublicDatasets,
    build_public_dataset,
    build_student_package,
    read_labkit_files,
)
from autograder.course.discovery import Course
from autograder.course.lesson import Lesson
from autograder.errors import ReglabError
from autograder.fileio import create_zip, write_atomically
from autograder.labkit.checks.answer_key import KEY_FILE
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.execution.data_files import FileContent, encode_content
from autograder.release.gradescope.bundle import Bundle
from autograder.release.gradescope.packaging import build_grader_files
from autograder.release.solutions_package import SolutionsBuild
from autograder.sandbox.runner import SandboxRunner


def write_release(
    lesson: Lesson,
    runner: SandboxRunner,
    output_directory: Path,
    *,
    data: str,
    language: str | None,
    secret: str,
    is_exam: bool = False,
) -> None:
    """Build `lesson`, with the hidden data that `secret` seeds, and write its zips to `output_directory`.

    `data` selects the students' tables: "stand-in" for the shipped ones, "real" to download the real ones, or the path
    of a directory that holds their source files. `language` defaults to the lesson's first. `is_exam` selects the exam
    edition.
    """
    language = language or lesson.languages[0]
    if language not in lesson.languages:
        raise ReglabError(f"--lang: {lesson.id} has no {language!r} edition, only: {', '.join(lesson.languages)}.")
    real_data = None if data == "stand-in" else lesson.load_real_data(None if data == "real" else Path(data))
    spec_inputs = spec_generation.build_spec_inputs(lesson, runner, secret)
    if lesson.is_perturbed:
        public_dataset = build_public_dataset(lesson, runner, real_data)
    else:
        public_dataset = spec_inputs.practice.reuse_as(DatasetKind.PUBLIC)
    datasets = PublicDatasets(public_dataset, spec_inputs.practice, is_real=real_data is not None)
    solutions = SolutionsBuild(lesson, language, datasets, runner)  # It runs while the other zips are written.
    write_zips(
        lesson,
        spec_generation.create_autograder_spec(lesson, spec_inputs),
        datasets,
        language,
        output_directory,
        is_exam=is_exam,
    )
    write_atomically(output_directory / "solutions.zip", _zip_files(solutions.wait_for_files()), mode=0o600)


def write_zips(
    lesson: Lesson,
    spec: AutograderSpec,
    datasets: PublicDatasets,
    language: str,
    output_directory: Path,
    *,
    is_exam: bool = False,
) -> None:
    """Write student.zip from `datasets` and autograder.zip from `spec`, both in `language`."""
    if is_exam:
        student_files = build_exam_package(lesson, language, datasets)
    else:
        student_files, _ = build_student_package(lesson, language, datasets)
    spec = replace(spec, answer_key=replace(spec.answer_key, language=language))
    bundle = Bundle(spec, _collect_lesson_identifiers(lesson), is_exam)
    autograder_files = _run_otter_generate(spec) | build_grader_files(bundle)
    write_atomically(output_directory / "student.zip", _zip_files(student_files))
    # Only the owner may read this one, because it holds the answers.
    write_atomically(output_directory / "autograder.zip", _zip_files(autograder_files), mode=0o600)


def _collect_lesson_identifiers(lesson: Lesson) -> list[LessonIdentifiers]:
    """Return the identifiers of every lesson in the course of `lesson`, to detect a notebook of another assignment."""
    lessons_by_id = {other.id: other for other in [*Course(lesson.course_root).get_valid_lessons(), lesson]}
    return [
        LessonIdentifiers(other.id, other.title, other.variable_names, other.original_names)
        for other in lessons_by_id.values()
    ]


def _run_otter_generate(spec: AutograderSpec) -> dict[str, str]:
    """Return the files of the standard otter autograder for `spec`, except its data, by their paths in the zip."""
    import otter.generate

    runtime = spec.answer_key.runtime
    support_files = {KEY_FILE: spec.answer_key.to_text(), **read_labkit_files()}
    input_files = support_files | {f"tests/{question}.py": source for question, source in spec.tests.items()}
    seed_config = {"seed": runtime.seed, "seed_variable": runtime.seed_variable or None}
    input_files["otter_config.json"] = json.dumps({"show_hidden": True} | ({} if runtime.seed is None else seed_config))
    input_files["requirements.txt"] = render_student_requirements(runtime)
    with tempfile.TemporaryDirectory() as working_directory, contextlib.chdir(working_directory):
        for name, text in input_files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8", newline="")
        otter.generate.main(files=list(support_files), requirements="requirements.txt")
        with zipfile.ZipFile("autograder.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}


def _zip_files(files: Mapping[str, FileContent]) -> bytes:
    return create_zip((name, encode_content(content)) for name, content in sorted(files.items()))
