"""Assemble the student package of an exam edition, which has no hint, test, expected value or practice data."""

from autograder.build.exam_forms import create_answer_forms
from autograder.build.leak_check import check_for_leaks
from autograder.build.notebook_json import serialize_notebook
from autograder.build.otter_assign import run_otter_assign
from autograder.build.otter_master import get_starter_cells
from autograder.build.student_package import PublicDatasets, read_support_files
from autograder.course.lesson import Lesson
from autograder.labkit.checks.answer_form import AnswerForm
from autograder.labkit.checks.answer_key import KEY_FILE, AnswerKey, QuestionSpec
from autograder.labkit.checks.enums import DatasetKind
from autograder.labkit.checks.runtime_settings import RuntimeSettings
from autograder.labkit.execution.data_files import FileContent
from autograder.labkit.i18n import translate_message


def build_exam_package(lesson: Lesson, language: str, datasets: PublicDatasets) -> dict[str, FileContent]:
    """Return the content of each student file by its relative path. Raises AuthorError if a file has a leak."""
    forms = create_answer_forms(lesson, [datasets.public.answer_key, datasets.practice.answer_key])
    exam_key = _create_exam_key(lesson, language, forms, datasets.public.answer_key.runtime)
    notebook = run_otter_assign(lesson, language, {}, is_real=datasets.is_real, exam_forms=forms).student
    files = {
        f"{lesson.id}.ipynb": serialize_notebook(notebook),
        "README.md": translate_message(
            language,
            "notebook.readme",
            id=lesson.id,
            title=lesson.title[language],
            check=translate_message(language, "exam.readme.check"),
        ),
        KEY_FILE: exam_key.to_text(),
    }
    data_files = {name: datasets.public.files[name] for name in exam_key.data_paths}
    check_for_leaks(lesson, files, data_files)
    # The GitHub workflow is left out, because an exam does not belong in a repository.
    return {**files, **data_files, **read_support_files(exam_key.runtime)}


def _create_exam_key(lesson: Lesson, language: str, forms: list[AnswerForm], runtime: RuntimeSettings) -> AnswerKey:
    """Return a key of only the fields that are named here. It copies no other key, so a new field cannot leak."""
    questions = {
        question.name: QuestionSpec(
            title={language: question.title[language]},
            points=question.points,
            free_response_name=question.free_response.name if question.free_response else "",
            includes_code=bool(question.free_response and question.free_response.includes_code),
        )
        for question in lesson.questions
    }
    return AnswerKey(
        assignment_id=lesson.id,
        language=language,
        dataset_kind=DatasetKind.PUBLIC,
        questions=questions,
        answers={},
        mistakes={},
        starter_cells={language: get_starter_cells(lesson, language, {}, exam_forms=forms)},
        is_perturbed=lesson.is_perturbed,
        data_paths={file.name: file.name for file in lesson.data_files if not file.is_grader_only},
        runtime=RuntimeSettings(
            requirements=runtime.requirements,
            pins=runtime.pins,
            seed=runtime.seed,
            cell_timeout=runtime.cell_timeout,
            seed_variable=runtime.seed_variable,
        ),
        answer_forms=forms,
        raising_cells=[
            lesson.translate_source(block.source, language)
            for block in lesson.blocks
            if block.may_raise and block.role in ("provided", "figure")
        ],
    )
