"""Measure the similarity search on simulated classes with planted copies."""

import json
from functools import cache
from itertools import combinations
from pathlib import Path

from autograder.similarity.clusters import find_clusters
from autograder.similarity.documents import ComparisonDocument, StarterContent
from autograder.store.lesson_snapshot import LessonSnapshot
from tests.support import COURSE

CLASSES_DIRECTORY = Path(__file__).with_name("classes")


def load_students(lesson_id):
    return json.loads((CLASSES_DIRECTORY / f"{lesson_id}.json").read_bytes())


@cache
def get_starter_content(lesson_id):
    lesson = COURSE.get_lesson(lesson_id)
    texts = [text for block in lesson.blocks if block.role != "explanation" for text in block.text.values()]
    return StarterContent.from_lesson(LessonSnapshot.from_lesson(lesson, is_bundled=False), lesson.starter_lines, texts)


def create_documents(lesson_id, students):
    return [
        ComparisonDocument(
            assignment_id=lesson_id,
            student_id=student["id"],
            name="",
            source="\n\n".join(student["code"].values()),
            prose=student["essay"],
            path=student.get("path", student["id"]),
        )
        for student in students
    ]


def measure_detection(lesson_id, students):
    """Return the pairs of `students` that are true positives, false negatives and false positives.

    Any two students of one cluster count as a pair, even if only a third one links them.
    """
    clusters = find_clusters(create_documents(lesson_id, students), get_starter_content(lesson_id))
    member_ids = ([document.student_id for document in cluster.documents] for cluster in clusters)
    detected = {frozenset(pair) for student_ids in member_ids for pair in combinations(student_ids, 2)}
    planted = {frozenset((student["id"], student["copy_of"])) for student in students if "copy_of" in student}
    return detected & planted, planted - detected, detected - planted
