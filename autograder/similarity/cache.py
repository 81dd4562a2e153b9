"""Find the clusters of similar work in a results directory, and cache them until another submission counts."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder import serialization
from autograder.errors import ReglabError
from autograder.fileio import write_atomically
from autograder.gradebook.student_grade import StudentGrade
from autograder.gradebook.student_work import StudentWork
from autograder.gradebook.work_builder import load_student_work
from autograder.labkit.notebook.reader import ATTACHMENT_PATTERN
from autograder.similarity.clusters import SimilarCluster, find_clusters
from autograder.similarity.documents import ComparisonDocument, StarterContent
from autograder.store.assignment_settings import load_rosters
from autograder.store.connection import open_store
from autograder.store.lesson_snapshot import LessonSnapshot
from autograder.store.paths import ResultPaths
from autograder.store.repository import ResultStore

MAX_COMPARED_LENGTH = 50_000  # In characters, of a student's code and of their prose.
EARLIER_WORK_DIRECTORY = "earlier-work"


@dataclass(frozen=True)
class _CachedClusters:
    input_digest: str
    clusters: list[SimilarCluster]


@dataclass(frozen=True)
class _EarlierWork:
    """The content of a file in EARLIER_WORK_DIRECTORY. It is not a cache, as its origin may have been deleted."""

    documents: list[ComparisonDocument]


def find_similar_clusters(store: ResultStore, grades: Sequence[StudentGrade]) -> list[SimilarCluster]:
    """Return the clusters among the submissions that count in `grades` and the imported earlier work."""
    internal_directory = store.paths.internal_directory
    earlier_paths = sorted(internal_directory.glob(f"{EARLIER_WORK_DIRECTORY}/*.json"))
    earlier_versions = [(path.name, path.stat().st_mtime) for path in earlier_paths]
    # With this package's source in the digest, an upgrade that changes the scoring invalidates the cache.
    package_source = [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    clusters = []
    for assignment_id, lesson in store.lessons.items():
        assignment_grades = [grade for grade in grades if grade.assignment_id == assignment_id]
        submissions = [
            (grade.student_id, grade.name, grade.submission.submission_id, grade.submission.outcome.execution_count)
            for grade in assignment_grades
            if grade.submission
        ]
        input_digest = serialization.compute_digest(submissions, lesson.revision, earlier_versions, package_source)
        cache_path = internal_directory / "similar" / f"{assignment_id}.json"
        cached = _read_cache(cache_path)
        if cached is None or cached.input_digest != input_digest:
            documents = _build_documents(store, assignment_grades)
            for path in earlier_paths:
                documents += [earlier for earlier in _read_earlier_work(path) if earlier.assignment_id == assignment_id]
            cached = _CachedClusters(input_digest, find_clusters(documents, _load_starter_content(store, lesson)))
            write_atomically(cache_path, serialization.to_json(cached), durable=False)
        clusters += cached.clusters
    return clusters


def _load_starter_content(store: ResultStore, lesson: LessonSnapshot) -> StarterContent:
    if not store.has_spec(lesson.id):
        return StarterContent.from_lesson(lesson, code_lines=[], texts=[])
    answer_key = store.load_answer_key(lesson.id)
    texts = [text for language_texts in answer_key.starter_cells.values() for text in language_texts]
    return StarterContent.from_lesson(lesson, answer_key.starter_lines, texts)


def import_earlier_work(store: ResultStore, earlier_directory: Path) -> None:
    """Copy the students' work from `earlier_directory` into `store`. That directory is not changed or needed again."""
    earlier_paths, resolved_directory = ResultPaths(earlier_directory), earlier_directory.resolve()
    if not earlier_paths.database.is_file() or resolved_directory == store.paths.root.resolve():
        raise ReglabError(
            f"--compare-with needs another directory that `reglab grade` wrote, and {earlier_directory} is not one."
        )
    with tempfile.TemporaryDirectory() as copy_directory:  # Opening a store may migrate it, so a copy is opened.
        shutil.copytree(earlier_paths.internal_directory, ResultPaths(Path(copy_directory)).internal_directory)
        with open_store(Path(copy_directory)) as earlier_store:
            documents = _build_documents(earlier_store, load_student_work(earlier_store, load_rosters(earlier_store)))
    name = resolved_directory.name
    labelled = [replace(document, earlier_directory=name, path=f"{name}:{document.path}") for document in documents]
    file_name = f"{serialization.compute_digest(str(resolved_directory))}.json"
    path = store.paths.internal_directory / EARLIER_WORK_DIRECTORY / file_name
    write_atomically(path, serialization.to_json(_EarlierWork(labelled)))


def _read_cache(path: Path) -> _CachedClusters | None:
    try:
        return serialization.from_json(_CachedClusters, path.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None


def _read_earlier_work(path: Path) -> list[ComparisonDocument]:
    """Return the documents that `import_earlier_work` saved at `path`. Raises ReglabError if the file is damaged."""
    try:
        return serialization.from_json(_EarlierWork, path.read_text(encoding="utf-8")).documents
    except ValueError:
        raise ReglabError(
            f"{path} is damaged. It is a copy of earlier students' work, and holds no grade or mark. "
            "Pass the same --compare-with again to restore it, or delete that file to compare without it."
        ) from None


def _build_documents(store: ResultStore, works: Sequence[StudentWork]) -> list[ComparisonDocument]:
    documents = []
    for work in works:
        lesson, submission = work.lesson, work.submission
        if not (lesson and submission and submission.is_notebook):
            continue
        student_cells = filter(lesson.is_student_authored, store.load_cells(submission))
        source = "\n\n".join(cell.code.strip() for cell in student_cells)
        responses = "\n\n".join(
            response.full_text for response in submission.content.free_responses.values() if response
        )
        documents.append(
            ComparisonDocument(
                assignment_id=work.assignment_id,
                student_id=work.student_id,
                name=work.name,
                source=source[:MAX_COMPARED_LENGTH],
                prose=ATTACHMENT_PATTERN.sub("", responses)[:MAX_COMPARED_LENGTH],
                path=submission.provenance.path,
            )
        )
    return documents
