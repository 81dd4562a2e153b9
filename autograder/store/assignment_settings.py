"""Each assignment's roster, gradebook column and grading policy.

Rosters are stored per assignment because Moodle renumbers its participants for each one.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.collect.roster import read_roster
from autograder.errors import ReglabError
from autograder.fileio import write_atomically
from autograder.lms import Roster
from autograder.store.grade_records import GradingPolicy
from autograder.store.repository import ResultStore


def copy_roster(store: ResultStore, path: Path) -> str:
    """Copy the roster at `path` into the internal directory of `store`, and return its path relative to that."""
    data = path.read_bytes()
    # The file name is preserved because that of a Moodle worksheet identifies the assignment.
    relative_path = Path("rosters", hashlib.sha256(data).hexdigest()[:12], path.name)
    write_atomically(store.paths.internal_directory / relative_path, data)
    return relative_path.as_posix()


def load_rosters(store: ResultStore) -> dict[str, Roster]:
    """Return the roster of each assignment that has one, and the latest roster under `DEFAULT_ROSTER_KEY`."""
    roster_files = store.settings.rosters
    rosters = {file: read_roster(store.paths.internal_directory / file) for file in set(roster_files.values())}
    return {assignment_id: rosters[file] for assignment_id, file in roster_files.items()}


def choose_column(store: ResultStore, title: str, assignment_ids: Sequence[str]) -> None:
    """Set the gradebook column `title` for the one class assignment among `assignment_ids`."""
    assignment_id = _get_single_assignment(store, assignment_ids, "that column")
    if original_id := store.settings.original_ids.get(assignment_id):
        raise ReglabError(
            f"The make-up {assignment_id} has no column of its own, so leave out --column. To choose the column of "
            f"{original_id}, run `reglab report DIR --assignment {original_id} --column TITLE`."
        )
    store.settings.set_column(assignment_id, title)


def change_policy(store: ResultStore, changes: Mapping[str, Any], assignment_ids: Sequence[str]) -> None:
    """Set the `GradingPolicy` fields in `changes` for the one class assignment among `assignment_ids`."""
    if not changes:
        return
    assignment_id = _get_single_assignment(store, assignment_ids, "that rule")
    policy = store.settings.policies.get(assignment_id, GradingPolicy())
    store.settings.set_policy(assignment_id, replace(policy, **changes))


def _get_single_assignment(store: ResultStore, assignment_ids: Sequence[str], option_description: str) -> str:
    """Return the only class assignment among `assignment_ids`, or else their only element."""
    class_assignments = store.settings.class_assignments
    candidates = [candidate for candidate in assignment_ids if candidate in class_assignments] or assignment_ids
    if len(candidates) != 1:
        raise ReglabError(f"Say which assignment {option_description} is for, with --assignment ID.")
    return candidates[0]
