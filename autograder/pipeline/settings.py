"""Store the options that a results directory keeps for later runs: rosters, columns, policies and make-ups."""

from collections.abc import Sequence
from pathlib import Path

from autograder.course.discovery import find_id
from autograder.errors import ReglabError
from autograder.pipeline.options import AssignmentOptions
from autograder.store.assignment_settings import change_policy, choose_column, copy_roster
from autograder.store.identity import assign_roster
from autograder.store.makeup_settings import set_original
from autograder.store.repository import ResultStore
from autograder.store.worksheet_times import record_new_worksheet_times


def apply_roster(store: ResultStore, roster_path: Path, assignment_ids: Sequence[str]) -> None:
    """Use the roster at `roster_path` for `assignment_ids`, and match their stored submissions to it."""
    assign_roster(store, copy_roster(store, roster_path), assignment_ids)
    record_new_worksheet_times(store)


def apply_stored_makeup(store: ResultStore, makeup_id: str | None, counts_as: str) -> None:
    """Store `report --assignment makeup_id --counts-as counts_as`. Both assignments must be in `store`."""
    if makeup_id is None:
        raise ReglabError("Say which assignment is the make-up, with --assignment ID.")
    set_original(store, makeup_id, counts_as and find_id(counts_as, sorted(store.lessons)))


def apply_column_and_policy(store: ResultStore, options: AssignmentOptions, assignment_ids: Sequence[str]) -> None:
    """Store `options.column` and `options.policy`. Raises ReglabError if `assignment_ids` leaves their target open."""
    if options.column is not None:
        choose_column(store, options.column, assignment_ids)
    change_policy(store, options.policy.get_changes(), assignment_ids)
