"""The first stage of `grade`: find the submissions in the input paths, and add them to the store."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from autograder.collect import CollectOptions, collect_files
from autograder.collect.roster import read_roster
from autograder.collect.roster_matching import RosterMatcher
from autograder.course.discovery import Course
from autograder.pipeline.options import GradeOptions
from autograder.store.assignment_settings import copy_roster, load_rosters
from autograder.store.identity import get_submitter_ids_by_path
from autograder.store.ingest import SubmissionIngester
from autograder.store.paths import ResultPaths
from autograder.store.repository import ResultStore
from autograder.store.settings import DEFAULT_ROSTER_KEY
from autograder.store.submissions import find_main_assignments


def collect_submissions(
    store: ResultStore,
    course: Course,
    options: GradeOptions,
    selected_id: str | None,
    start_workers: Callable[[], None],
) -> Counter[str]:
    """Store the submissions in `options.input_paths`, and return their count by assignment id.

    `selected_id` is the full id of `options.assignment`. `start_workers` is called as soon as a notebook is certain
    to need execution, so that the workers start while the other files are read.
    """
    input_paths = _exclude_own_outputs(options.input_paths, store.paths)
    roster = read_roster(options.roster) if options.roster else load_rosters(store).get(DEFAULT_ROSTER_KEY)
    collect_options = CollectOptions(
        RosterMatcher(roster) if roster else None,
        options.student_from,
        {*course.ids, *store.lessons},
        get_submitter_ids_by_path(store),
    )
    skipped_paths = [store.paths.root, *store.paths.outputs]
    if options.roster:
        skipped_paths.append(options.roster)
    submitted_files = collect_files(input_paths, collect_options, skip=skipped_paths)
    roster_copy = copy_roster(store, options.roster) if options.roster else None
    ingester = SubmissionIngester(
        store,
        course,
        input_paths,
        start_workers,
        roster_copy,
        selected_id,
        options.is_simulated,
        force_rename=bool(options.student_from),
    )
    submission_counts = ingester.ingest_files(submitted_files)
    _record_class_assignments(store, submission_counts, selected_id)
    return submission_counts


def _exclude_own_outputs(input_paths: Sequence[Path], result_paths: ResultPaths) -> list[Path]:
    """Return `input_paths` without the outputs of earlier runs, which a shell pattern such as `*` also matches."""
    output_paths = {path.resolve() for path in result_paths.outputs}
    if all(path.resolve() in output_paths for path in result_paths.root.iterdir()):
        output_paths.add(result_paths.root.resolve())
    return [path for path in input_paths if path.resolve() not in output_paths]


def _record_class_assignments(store: ResultStore, submission_counts: Counter[str], selected_id: str | None) -> None:
    """Record the assignments that the whole class had, for which a student without a submission is `missing`.

    A single notebook may be of the wrong lesson, so it is not enough unless its assignment is `selected_id`.
    """
    new_ids = [
        assignment_id
        for assignment_id in find_main_assignments(submission_counts)
        if submission_counts[assignment_id] > 1 or assignment_id == selected_id
    ]
    store.settings.add_class_assignments(new_ids)
