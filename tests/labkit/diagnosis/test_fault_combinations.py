"""Random combinations of injected faults: no fault may earn carried-forward credit from an independent one."""

import itertools
import os
import random
from functools import cache

import pytest

from autograder.labkit.checks.enums import CheckStatus
from tests.labkit.diagnosis.fault_injection import (
    REGROUPINGS,
    find_faults,
    inject_faults,
    wrap_in_function,
    wrap_in_loop,
)
from tests.labkit.diagnosis.tiny_lesson import LESSON as TINY_LESSON
from tests.support import COURSE, get_failed_answers

QUICK_LESSON_ID = "03-train-test-split"
SEED = int(os.environ.get("REGLAB_TEST_SEED", "0"))


def sample_faults(rng, faults, cell_id, get_first_failure):
    """Return up to three faults that each cost points: two in `cell_id`, and one anywhere."""
    in_cell = [fault for fault in faults if fault.cell_id == cell_id]
    sampled = []
    for candidates in (in_cell, in_cell, faults):
        shuffled = rng.sample(candidates, len(candidates))
        disjoint = (fault for fault in shuffled if not any(map(fault.has_overlap, sampled)))
        effective = list(itertools.islice(filter(get_first_failure, disjoint), 2))
        # Two faults of one answer are penalized once anyway, so a fault of another answer is the better test.
        failed = set(map(get_first_failure, sampled))
        sampled += sorted(effective, key=lambda fault: get_first_failure(fault) in failed)[:1]
    return sampled


def create_case(lesson, regroup):
    """Return the parameters for `lesson` and `regroup`, in the tier that their cost calls for."""
    if lesson is TINY_LESSON:
        marks = [] if regroup is wrap_in_function else [pytest.mark.slow]
    elif lesson.id == QUICK_LESSON_ID and regroup is wrap_in_loop:
        marks = [pytest.mark.slow]
    else:
        marks = [pytest.mark.exhaustive]
    return pytest.param(lesson, regroup, marks=marks, id=f"{lesson.id}-{regroup.__name__}")


@pytest.mark.parametrize(
    ("lesson", "regroup"),
    [
        create_case(lesson, regroup)
        for lesson in (TINY_LESSON, *map(COURSE.get_lesson, COURSE.ids))
        for regroup in REGROUPINGS
    ],
)
def test_added_fault_never_raises_score_or_keeps_its_points(harness, lesson, regroup):
    rng = random.Random(f"{SEED} {lesson.id} {regroup.__name__}")
    solved = harness.get_notebook_factory(lesson).fill_notebook()
    faults = find_faults(lesson, solved)
    # A question with several answers gives them a statement, loop or function to share.
    answer_counts = {question.name: len(question.answers) for question in lesson.questions}
    cell_ids = list(dict.fromkeys(fault.cell_id for fault in faults if answer_counts[fault.question] > 1))
    cell_ids = rng.sample(cell_ids, len(cell_ids)) + [fault.cell_id for fault in faults]

    @cache
    def grade_with_faults(cell_id, combination):
        return harness.grade_notebook(lesson, inject_faults(solved, combination, cell_id, regroup))

    cell_id = next(cell_id for cell_id in cell_ids if not get_failed_answers(grade_with_faults(cell_id, frozenset())))

    def get_first_failure(fault):
        return next(iter(get_failed_answers(grade_with_faults(cell_id, frozenset([fault])))), None)

    sampled = sample_faults(rng, faults, cell_id, get_first_failure)
    assert len(sampled) >= 2
    combinations = (subset for size in (2, 3) for subset in itertools.combinations(sampled, size))
    for combination in map(frozenset, combinations):
        result = grade_with_faults(cell_id, combination)
        statuses = {answer.name: answer.status for answer in result.answers}
        if any(statuses[get_first_failure(fault)] == CheckStatus.CORRECT for fault in combination):
            continue  # The faults cancel, so they are not independent.
        for fault in combination:
            without_fault = grade_with_faults(cell_id, combination - {fault})
            assert get_first_failure(fault) in get_failed_answers(result), (
                f"{fault} keeps its points in {set(combination)}"
            )
            assert result.points <= without_fault.points, f"adding {fault} raises the score of {set(combination)}"
