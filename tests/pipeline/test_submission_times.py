"""Which time a submission has, and so whether it is late."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

import pytest

from autograder.pipeline.options import PolicyOptions
from autograder.store.connection import open_store
from tests.downloads import PACIFIC, PLATFORMS, Student, write_download, write_moodle_worksheet
from tests.workspace import encode_notebook

DUE = datetime(2030, 1, 31, 23, 59, tzinfo=PACIFIC)
TIMED_PLATFORMS = ["blackboard", "brightspace", "gradescope", "moodle"]


def grade_attempt(workspace, platform, notebook, day):
    """Grade a download with `notebook`, submitted `day` days into 2030. Day 31 is the last before the deadline."""
    submitted = DUE.replace(hour=12, month=1 + day // 32, day=day if day < 32 else day - 31)
    students = [Student(1, {"hw.ipynb": encode_notebook(notebook)}, late=day > 31, submitted=submitted)]
    directory = workspace.root / f"day-{day}"
    roster = write_moodle_worksheet(students, directory) if platform == "moodle" else None
    policy = PolicyOptions(late_penalty_percent=50.0, due="2030-01-31 23:59")
    workspace.run_grade(write_download(platform, students, directory), roster=roster, policy=policy)


def remove_time_zones(workspace):
    """Remove the zone from each stored time, as an earlier release stored it."""
    with open_store(workspace.results_directory) as store:
        for submission in list(store.submissions.values()):
            submission.timing = replace(submission.timing, times=tuple(time[:19] for time in submission.timing.times))
            store.save_submission(submission)
        store.commit()


def grade_gradescope_attempt(workspace, notebook, submitted, **options):
    students = [Student(1, {"hw.ipynb": encode_notebook(notebook)}, submitted=submitted)]
    workspace.run_grade(write_download("gradescope", students, workspace.root), **options)


@pytest.mark.parametrize(
    ("submitted", "due", "late"),
    [
        (datetime(2030, 1, 31, 21, 1, tzinfo=UTC), "2030-01-31 23:59+09:00", "yes"),
        (datetime(2030, 1, 31, 14, 59, 59, tzinfo=UTC), "2030-01-31 23:59+09:00", "no"),
        (datetime(2030, 2, 1, 4, 30, tzinfo=UTC), "2030-01-31 23:59-08:00", "no"),
        (datetime(2030, 1, 31, 21, 1, tzinfo=PACIFIC), "2030-01-31 23:59+00:00", "yes"),
    ],
)
def test_gradescope_time_is_compared_in_its_zone(workspace, submitted, due, late):
    grade_gradescope_attempt(
        workspace, workspace.create_notebook(), submitted, policy=PolicyOptions(late_penalty_percent=50.0, due=due)
    )
    assert workspace.read_grade_rows("late") == [(late,)]


def test_grading_the_download_again_restores_the_time_zone(workspace):
    submitted, policy = datetime(2030, 1, 31, 21, 1, tzinfo=PACIFIC), PolicyOptions(due="2030-01-31 23:59+00:00")
    grade_gradescope_attempt(workspace, workspace.create_notebook(), submitted, policy=policy)
    remove_time_zones(workspace)
    grade_gradescope_attempt(workspace, workspace.create_notebook(), submitted)
    assert workspace.read_grade_rows("submitted", "late") == [("2030-01-31 21:01:00-08:00", "yes")]


def test_time_without_zone_is_not_ordered_against_one_with_a_zone(workspace):
    grade_gradescope_attempt(workspace, workspace.create_notebook(), datetime.fromisoformat("2030-01-31 21:00+14:00"))
    remove_time_zones(workspace)
    grade_gradescope_attempt(
        workspace, workspace.create_notebook("explained"), datetime.fromisoformat("2030-01-31 21:30+14:00")
    )
    assert workspace.read_grade_rows("score") == [("4",)]


@pytest.mark.parametrize("days", [(31, 33), (33, 31)])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_identical_resubmission_after_the_deadline_is_not_late(workspace, platform, days):
    for day in days:
        grade_attempt(workspace, platform, workspace.create_notebook(), day)
    assert workspace.read_grade_rows("score", "late") == [("6", "no")]


def test_identical_attempts_in_one_blackboard_download_are_not_late(workspace):
    attempts = [
        Student(1, {"hw.ipynb": encode_notebook(workspace.create_notebook())}, late=late) for late in (True, False)
    ]
    workspace.run_grade(
        write_download("blackboard", attempts, workspace.root), policy=PolicyOptions(due="2030-01-31 23:59")
    )
    assert workspace.read_grade_rows("submitted", "late") == [("2030-01-31 21:01:00", "no")]


@pytest.mark.parametrize("platform", PLATFORMS)
def test_changed_resubmission_after_the_deadline_is_late(workspace, platform):
    grade_attempt(workspace, platform, workspace.create_notebook("explained"), 30)
    grade_attempt(workspace, platform, workspace.create_notebook(), 33)
    assert workspace.read_grade_rows("score", "late") == [("6", "yes")]


@pytest.mark.parametrize("platform", TIMED_PLATFORMS)
def test_reverting_to_an_earlier_version_after_the_deadline_is_late(workspace, platform):
    for day, mistakes in ((29, ()), (30, ("explained",)), (33, ())):
        grade_attempt(workspace, platform, workspace.create_notebook(*mistakes), day)
    assert workspace.read_grade_rows("score", "late") == [("6", "yes")]


@pytest.mark.parametrize("platform", TIMED_PLATFORMS)
def test_blank_notebook_between_identical_submissions_does_not_make_them_late(workspace, platform):
    for day, notebook in (
        (29, workspace.create_notebook()),
        (30, workspace.get_blank_notebook()),
        (33, workspace.create_notebook()),
    ):
        grade_attempt(workspace, platform, notebook, day)
    assert workspace.read_grade_rows("score", "late") == [("6", "no")]


def test_outdated_moodle_worksheet_does_not_date_a_new_notebook(workspace):
    grade_attempt(workspace, "moodle", workspace.create_notebook("explained"), 30)
    students = [
        Student(1, {"hw.ipynb": encode_notebook(workspace.create_notebook())}, submitted=DUE.replace(month=2, day=2))
    ]
    download = write_download("moodle", students, workspace.root)
    workspace.run_grade(download, roster=workspace.root / "day-30/worksheet.csv")
    workspace.run_grade(download, roster=write_moodle_worksheet(students, workspace.root))
    assert workspace.read_grade_rows("score", "late") == [("6", "yes")]


def test_moodle_time_of_the_last_release_survives_a_newer_worksheet(workspace):
    grade_attempt(workspace, "moodle", workspace.create_notebook(), 30)
    with open_store(workspace.results_directory) as store:
        (submission,) = store.submissions.values()
        store.save_submission(replace(submission, timing=replace(submission.timing, times=())))
        store.commit()
    grade_attempt(workspace, "moodle", workspace.create_notebook(), 33)
    assert workspace.read_grade_rows("late") == [("no",)]


@pytest.mark.parametrize(
    ("resubmitted", "expected"), [("ab", ("6", "no")), ("a", ("6", "no")), ("b", ("4", "yes"))], ids=str
)
def test_resubmitting_part_of_an_attempt_is_late_only_if_another_file_counts(workspace, resubmitted, expected):
    files = {
        "a.ipynb": encode_notebook(workspace.create_notebook()),
        "b.ipynb": encode_notebook(workspace.create_notebook("explained")),
    }
    late_files = {name: data for name, data in files.items() if name[0] in resubmitted}
    download = write_download("blackboard", [Student(1, files), Student(1, late_files, late=True)], workspace.root)
    workspace.run_grade(download, policy=PolicyOptions(due="2030-01-31 23:59"))
    assert workspace.read_grade_rows("score", "late") == [expected]


def is_grade_held(workspace):
    ((review,),) = workspace.read_grade_rows("review")
    return "Not exported" in review


@pytest.mark.parametrize(("day", "expected"), [(31, True), (29, False)])
def test_stored_time_without_zone_is_held_near_the_deadline_until_graded_again(workspace, day, expected):
    submitted, policy = (
        datetime(2030, 1, day, 21, 1, tzinfo=UTC),
        PolicyOptions(late_penalty_percent=50.0, due="2030-01-31 23:59+09:00"),
    )
    grade_gradescope_attempt(workspace, workspace.create_notebook(), submitted, policy=policy)
    remove_time_zones(workspace)
    workspace.run_report()
    assert is_grade_held(workspace) == expected
    grade_gradescope_attempt(workspace, workspace.create_notebook(), submitted)
    assert not is_grade_held(workspace)


def test_platform_time_is_held_if_the_zone_of_the_due_time_decides(workspace):
    due = datetime(2030, 1, 31, 21, 30)
    local_offset = due.astimezone().utcoffset()
    zoned_due = due.replace(tzinfo=timezone(local_offset + timedelta(hours=1))).isoformat(" ", "minutes")
    download = write_download(
        "blackboard", [Student(1, {"hw.ipynb": encode_notebook(workspace.create_notebook())})], workspace.root
    )
    workspace.run_grade(download, policy=PolicyOptions(late_penalty_percent=50.0, due=zoned_due))
    assert is_grade_held(workspace)
    workspace.run_grade(download, policy=PolicyOptions(due=due.isoformat(" ", "minutes")))
    assert not is_grade_held(workspace)
    assert workspace.read_grade_rows("late") == [("no",)]


def test_identical_resubmission_resolves_the_hold_of_a_damaged_one(workspace):
    for day, data in (
        (28, encode_notebook(workspace.create_notebook())),
        (29, b'{"cells": ['),
        (30, encode_notebook(workspace.create_notebook())),
    ):
        students = [Student(1, {"hw.ipynb": data}, submitted=DUE.replace(day=day))]
        workspace.run_grade(write_download("blackboard", students, workspace.root / str(day)))
        assert is_grade_held(workspace) == (day == 29)
