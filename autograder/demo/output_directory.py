"""Write a simulated class into a results directory. It may replace an earlier simulated class, but no real class."""

import hashlib
import tempfile
from pathlib import Path

from autograder.course.lesson import Lesson
from autograder.demo.simulation import write_class
from autograder.errors import ReglabError
from autograder.gradebook.marks_csv import backup_marks_csv
from autograder.sandbox.runner import SandboxRunner
from autograder.store.repository import ResultStore

SUBMISSIONS_DIRECTORY = "submissions"


def _hash_files(directory: Path) -> dict[str, str]:
    """Return the SHA-256 of each file in `directory` by name, and "" for each entry that is not a file.

    Hidden entries are skipped, because a file manager or Jupyter creates them.
    """
    return {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""
        for path in directory.glob("[!.]*")
    }


def require_demo_directory(store: ResultStore) -> None:
    """Raise ReglabError if `store` has a submission that no demo wrote, or outputs although no demo has run."""
    paths, simulated_digests = store.paths, store.settings.simulated_files
    non_demo_files = [
        f"{SUBMISSIONS_DIRECTORY}/{name}"
        for name, digest in _hash_files(paths.root / SUBMISSIONS_DIRECTORY).items()
        if digest not in simulated_digests
    ]
    provenances = (submission.provenance for submission in store.submissions.values())
    non_demo_files += [provenance.file for provenance in provenances if not provenance.is_simulated]
    if not simulated_digests:  # No demo has run here, so any output is from another command.
        non_demo_files += [path.name for path in paths.outputs if path.exists() and path != paths.internal_directory]
    if non_demo_files:
        raise ReglabError(
            f"{paths.root} holds work that is not simulated, such as {min(non_demo_files)}. Choose another --out."
        )


def replace_simulated_class(store: ResultStore, lesson: Lesson, student_count: int, runner: SandboxRunner) -> Path:
    """Empty `store`, write `student_count` notebooks for `lesson`, and return their directory.

    If the notebooks differ from those of the earlier class, marks.csv is moved to a backup.
    """
    paths = store.paths
    submissions_directory = paths.root / SUBMISSIONS_DIRECTORY
    with tempfile.TemporaryDirectory(dir=paths.internal_directory) as staging_directory:
        notebook_paths = write_class(lesson, student_count, Path(staging_directory), runner)
        old_digests, new_digests = _hash_files(submissions_directory), _hash_files(Path(staging_directory))
        if old_digests != new_digests and paths.marks_csv.exists():
            backup_marks_csv(paths)
            paths.marks_csv.unlink()
        # Both classes are recorded before any file moves. After a kill, the next demo then recognizes every file.
        store.reset(simulated_files=[*old_digests.values(), *new_digests.values()])
        store.commit()
        for name in old_digests:
            (submissions_directory / name).unlink()
        submissions_directory.mkdir(exist_ok=True)
        for path in notebook_paths:
            path.replace(submissions_directory / path.name)
    return submissions_directory
