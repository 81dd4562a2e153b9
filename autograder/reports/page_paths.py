"""Name each student's feedback page, so that any student id gives a distinct path that every file system accepts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from autograder.gradebook.student_grade import StudentGrade
from autograder.reports.feedback import has_feedback
from autograder.serialization import compute_digest

WINDOWS_DEVICE_NAME = re.compile(r"con|prn|aux|nul|(com|lpt)\w", re.IGNORECASE)
MAX_NAME_LENGTH = 50

PagePaths = dict[tuple[str, str], str]  # By assignment id and student id. Relative to the results directory.


def sanitize_file_name(student_id: str, *, force_hash: bool = False) -> str:
    """Return `student_id` if it is a portable file name and not `force_hash`, else its safe part with a hash.

    >>> sanitize_file_name("학생-017"), sanitize_file_name("../x")[:2]
    ('학생-017', 'x~')
    >>> sanitize_file_name("a/b") == sanitize_file_name("a:b")
    False
    """
    name = re.sub(r"[^\w@.-]+", "_", unicodedata.normalize("NFKC", student_id))[:MAX_NAME_LENGTH].strip("._-")
    if WINDOWS_DEVICE_NAME.fullmatch(name.partition(".")[0]):
        name = f"_{name}"
    if name and name == student_id and not force_hash:
        return name
    return f"{name}~{compute_digest(student_id)[:10]}"


def get_page_paths(grades: Sequence[StudentGrade]) -> PagePaths:
    """Return the path of each feedback page. Ids that differ only in letter case get distinct names."""

    def get_caseless_key(grade: StudentGrade) -> tuple[str, str]:
        return grade.assignment_id, grade.student_id.upper().casefold()

    grades = list(filter(has_feedback, grades))
    counts = Counter(map(get_caseless_key, grades))
    paths = {}
    for grade in grades:
        name = sanitize_file_name(grade.student_id, force_hash=counts[get_caseless_key(grade)] > 1)
        paths[grade.assignment_id, grade.student_id] = f"feedback/{grade.assignment_id or 'unknown'}/{name}.html"
    return paths
