"""Validate and store `--counts-as`, which makes one assignment a make-up for another: its original."""

from collections import Counter

from autograder.errors import ReglabError
from autograder.store.repository import ResultStore


def set_original(store: ResultStore, makeup_id: str, original_id: str) -> None:
    """Make `makeup_id` count as `original_id`, or as itself again if `original_id` is "".

    Raises ReglabError for a chain or a cycle: no assignment is both a make-up and an original.
    """
    original_ids = store.settings.original_ids
    if not original_id:
        if makeup_id not in original_ids:
            raise ReglabError(f"{makeup_id} is not a make-up, so `--counts-as none` has nothing to undo.")
        store.settings.remove_makeup(makeup_id)
        return
    if makeup_id == original_id:
        raise ReglabError(f"{makeup_id} cannot count as itself. --counts-as names the assignment that it replaces.")
    if original_id in original_ids:
        raise ReglabError(
            f"{makeup_id} cannot count as {original_id}, which is itself a make-up for {original_ids[original_id]}."
        )
    if own_makeup_ids := store.settings.list_makeup_ids(makeup_id):
        raise ReglabError(
            f"{makeup_id} cannot count as {original_id}, because {' and '.join(own_makeup_ids)} counts as {makeup_id}."
        )
    store.settings.add_makeup(makeup_id, original_id)


def infer_makeup_id(store: ResultStore, submission_counts: Counter[str], original_id: str) -> str:
    """Return the assignment that `--counts-as original_id` is for, when `--assignment` does not name it.

    It is the only one in `submission_counts`, which counts this run's files, other than `original_id`. Raises
    ReglabError if there is not exactly one, or if it may be a stray notebook of an assignment that was graded before.
    """
    candidate_ids = sorted(submission_counts.keys() - {original_id})
    if not candidate_ids:
        raise ReglabError(
            "--counts-as found no notebook of a make-up: it names the assignment that the make-up replaces. "
            "If the make-up's files are unreadable, name the make-up with --assignment ID."
        )
    advice = (
        "Nothing was stored. Grade these files without --counts-as, and then run "
        f"`reglab report DIR --assignment MAKE_UP --counts-as {original_id or 'none'}`."
    )
    if len(candidate_ids) > 1:
        raise ReglabError(f"--counts-as cannot tell which of {', '.join(candidate_ids)} is the make-up. {advice}")
    (makeup_id,) = candidate_ids
    stored_count = sum(submission.assignment_id == makeup_id for submission in store.submissions.values())
    if makeup_id not in store.settings.original_ids and stored_count > submission_counts[makeup_id]:
        raise ReglabError(
            f"These files are of {makeup_id}, and --counts-as would also apply to its earlier submissions. {advice}"
        )
    return makeup_id
