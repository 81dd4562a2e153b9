"""The command `split`: write a part for each grader."""

import logging
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.course.discovery import find_id
from autograder.gradebook.free_responses import ListedResponse
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.parts.allocation import allocate_responses, find_signed_responses, list_ungraded_responses
from autograder.gradebook.parts.writer import write_part
from autograder.gradebook.sync import sync_gradebook
from autograder.pipeline.workflows import open_graded_store
from autograder.spreadsheets import write_sheet
from autograder.store.part_records import PartRecord, format_part_name
from autograder.store.repository import ResultStore

logger = logging.getLogger(__name__)

MAX_LISTED_STUDENT_COUNT = 10
PART_NAME_PATTERN = re.compile(r"part-(\d{1,6})", re.IGNORECASE)


@dataclass(frozen=True)
class SplitResult:
    """What `run_split` has written, for the summary that the CLI prints."""

    response_counts: dict[Path, int]  # By the directory of each new part.
    pending_counts: dict[str, int]  # By grader: the ungraded responses that were left out, as an earlier part has them.


def run_split(
    results_directory: Path,
    output_directory: Path,
    part_count: int,
    assignment: str | None = None,
    *,
    reassign: bool = False,
) -> SplitResult:
    """Distribute the ungraded responses among at most `part_count` new parts in `output_directory`.

    A response that an earlier part has is left out, unless `reassign`. No existing file is changed there.
    """
    with open_graded_store(results_directory) as store:
        assignment_id = find_id(assignment, list(store.lessons)) if assignment else None
        sync_gradebook(store)
        gradebook = Gradebook.from_store(store)
        responses = list_ungraded_responses(gradebook.compute_grades(assignment_id))
        pending_counts: dict[str, int] = {}
        if not reassign:
            responses, pending_counts = _exclude_assigned_responses(responses, store.load_parts())
        allocations = allocate_responses(responses, part_count)
        response_counts = _write_parts(store, gradebook, allocations, output_directory)
        _write_parts_csv(store, gradebook)
    _warn_of_signed_responses(responses)
    return SplitResult(response_counts, pending_counts)


def _exclude_assigned_responses(
    responses: Sequence[ListedResponse], parts: Sequence[PartRecord]
) -> tuple[list[ListedResponse], dict[str, int]]:
    """Return the `responses` that are in none of `parts`, and the number of the others by their latest grader."""
    graders = {response.target.response_id: part.grader for part in parts for response in part.responses.values()}
    pending_counts = Counter(graders[response.response_id] for response in responses if response.response_id in graders)
    return [response for response in responses if response.response_id not in graders], dict(
        sorted(pending_counts.items())
    )


def _write_parts(
    store: ResultStore, gradebook: Gradebook, allocations: Sequence[Sequence[ListedResponse]], output_directory: Path
) -> dict[Path, int]:
    """Write and record a part for each of `allocations`. If one fails, none remains."""
    response_counts: dict[Path, int] = {}
    try:
        for number, responses in enumerate(allocations, _find_last_number(store, output_directory) + 1):
            directory = output_directory / format_part_name(number)
            directory.mkdir(parents=True)
            response_counts[directory] = len(responses)
            store.save_part(write_part(store, gradebook, responses, number, directory))
        store.commit()
    except BaseException:
        for directory in response_counts:
            shutil.rmtree(directory, ignore_errors=True)
        raise
    return response_counts


def _find_last_number(store: ResultStore, output_directory: Path) -> int:
    """Return the highest number of a recorded part or of an entry in `output_directory`, or 0."""
    matches = (PART_NAME_PATTERN.fullmatch(path.name) for path in output_directory.glob("*"))
    return max([0, *(part.number for part in store.load_parts()), *(int(match[1]) for match in matches if match)])


def _write_parts_csv(store: ResultStore, gradebook: Gradebook) -> None:
    """Write the table in which the instructor looks up a response id that a grader mentions."""
    rows = [
        (
            part.default_name,
            part_response_id,
            author.work.assignment_id,
            author.question.name,
            response.target.response_id,
            author.work.student_id,
        )
        for part in store.load_parts()
        for part_response_id, response in part.responses.items()
        if (author := gradebook.index.find_author(response.target.response_id))
    ]
    if rows:
        write_sheet(store.paths.parts_csv, ("part", "part_answer", "assignment", "question", "answer", "student"), rows)


def _warn_of_signed_responses(responses: Sequence[ListedResponse]) -> None:
    student_ids = sorted({response.grade.student_id for response in find_signed_responses(responses)})
    if student_ids:
        logger.warning(
            "These students typed their own name or id into an answer, and their grader will see it: %s%s",
            ", ".join(map(repr, student_ids[:MAX_LISTED_STUDENT_COUNT])),
            ", …" if len(student_ids) > MAX_LISTED_STUDENT_COUNT else "",
        )
