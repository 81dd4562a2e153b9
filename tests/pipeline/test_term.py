"""A stateful test: random sequences of an instructor's actions, compared with a small model of each grade."""

import tempfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from autograder.course.discovery import Course
from autograder.pipeline.options import PolicyOptions
from tests.downloads import Student, write_download, write_rows
from tests.pipeline.fakes import MASTER_EDITS
from tests.support import COURSE
from tests.workspace import (
    GradingWorkspace,
    RecordingProgress,
    create_two_lesson_course,
    encode_notebook,
    read_csv_rows,
)

STUDENTS = ["s001", "s002", "s003"]
REVISIONS = ("original", *MASTER_EDITS)
GRADESCOPE_STUDENT = "0000011"
# These two are in different sections, and have the same participant number.
MOODLE_IDS_BY_NAME = {"Student A": "3001", "Student B": "3001 Student B"}
ALL_STUDENTS = [*STUDENTS, GRADESCOPE_STUDENT, *MOODLE_IDS_BY_NAME.values()]
DUE = datetime(2030, 1, 31, 14, 59, tzinfo=UTC)
students = st.sampled_from(STUDENTS)
zones = st.sampled_from([9, 0, -8, 5.5]).map(lambda hours: timezone(timedelta(hours=hours)))


class SimulatedInterruptError(Exception):
    pass


class InterruptingProgress(RecordingProgress):
    """Stops `grade` just before it executes its first notebook."""

    def track_submissions(self, submissions, total):
        raise SimulatedInterruptError


class TermStateMachine(RuleBasedStateMachine):
    """Applies each action both to a workspace and to the model, which is the attributes set in `__init__`."""

    def __init__(self, harness, course, master_source):
        super().__init__()
        self.temporary_directory = tempfile.TemporaryDirectory()
        self.workspace = GradingWorkspace(harness, Path(self.temporary_directory.name), course)
        self.master_path = course.root / "solutions/line/master.py"
        self.master_source = master_source
        self.edit_master("original")
        self.upload_numbers = count()
        self.marks_csv_versions = []

        self.stored_revision = "original"
        self.has_mistake = {}  # By student, for the graded submission that counts.
        self.responses = {}  # The text of that submission's free response.
        self.ungraded_submissions = {}  # By student: the next values of those two.
        self.response_points = {}  # By the text of the response, out of the original maximum of 3.
        self.choice_overrides = {}
        self.gradescope_time = DUE - timedelta(minutes=150)
        self.is_gradescope_late = False
        self.moodle_submissions = set()

    def teardown(self):
        self.temporary_directory.cleanup()

    @property
    def response_scale(self):
        return 2 if self.stored_revision == "reweighted" else 1

    @initialize(due_zone=zones, zone=zones, attempt_count=st.sampled_from([3, 1]), shuffle_seed=st.integers(0, 100))
    def start_term(self, due_zone, zone, attempt_count, shuffle_seed):
        rows = [["id"], *([student] for student in [*STUDENTS, GRADESCOPE_STUDENT])]
        self.roster = write_rows(self.workspace.root / "roster.csv", rows)
        self.shuffle_seeds = count(shuffle_seed)
        self.submit_notebook("s001", has_mistake=False, response_variant=0, is_interrupted=False)
        due = DUE.astimezone(due_zone).isoformat(" ", "minutes")
        self.run_grade(policy=PolicyOptions(late_penalty_percent=50.0, due=due))
        for _ in range(attempt_count):  # A third is an identical resubmission after the deadline.
            self.submit_to_gradescope(has_mistake=False, zone=zone)
        for name, has_mistake in (
            ("Student A", False),
            ("Student B", False),
            ("Student A", False),
            ("Student B", True),
        ):
            self.submit_to_moodle(name, has_mistake=has_mistake, response_variant=0)

    def create_notebook(self, has_mistake, response):
        """Return a notebook. Equal arguments give identical cells."""
        mistake_names = ["explained"] if has_mistake else []
        return self.workspace.create_notebook(*mistake_names, free_response=response)

    def grade_download(self, platform, student, has_mistake, response):
        student.files = {"hw.ipynb": encode_notebook(self.create_notebook(has_mistake, response))}
        directory = self.workspace.root / f"download-{next(self.upload_numbers)}"
        self.run_grade(write_download(platform, [student], directory))

    @rule(has_mistake=st.booleans(), zone=zones)
    def submit_to_gradescope(self, has_mistake, zone):
        """Attempts are an hour apart, less than the zones differ by. The first two precede the deadline."""
        self.gradescope_time += timedelta(hours=1)
        if self.has_mistake.get(GRADESCOPE_STUDENT) != has_mistake:
            self.is_gradescope_late = self.gradescope_time > DUE
        response = f"Answer of {GRADESCOPE_STUDENT}."
        self.ungraded_submissions[GRADESCOPE_STUDENT] = has_mistake, response
        student = Student(11, submitted=self.gradescope_time.astimezone(zone))
        self.grade_download("gradescope", student, has_mistake, response)

    @rule(name=st.sampled_from(list(MOODLE_IDS_BY_NAME)), has_mistake=st.booleans(), response_variant=st.integers(0, 1))
    def submit_to_moodle(self, name, has_mistake, response_variant):
        """Moodle's download has no times, so cells that were submitted before are not a new submission."""
        response = f"Answer {response_variant} of {name}."
        if (has_mistake, response) not in self.moodle_submissions:
            self.moodle_submissions.add((has_mistake, response))
            self.ungraded_submissions[MOODLE_IDS_BY_NAME[name]] = has_mistake, response
        self.grade_download("moodle", Student(1, name=name), has_mistake, response)

    def run_grade(self, *input_paths, **options):
        self.workspace.run_grade(*input_paths, roster=self.roster, **options)
        for student, (has_mistake, response) in self.ungraded_submissions.items():
            self.has_mistake[student], self.responses[student] = has_mistake, response
        self.ungraded_submissions = {}

    def run_interrupted_grade(self, **options):
        with suppress(SimulatedInterruptError):
            self.workspace.run_grade(progress=InterruptingProgress(), **options)
        self.workspace.run_report()

    @rule(student=students, has_mistake=st.booleans(), response_variant=st.integers(0, 2), is_interrupted=st.booleans())
    def submit_notebook(self, student, has_mistake, response_variant, is_interrupted):
        response = f"Answer {response_variant} of {student}."
        notebook = self.create_notebook(has_mistake, response)
        notebook["cells"] = [*notebook["cells"], {"cell_type": "code", "source": f"# {next(self.upload_numbers)}"}]
        self.workspace.submit_notebook(student, notebook)
        self.ungraded_submissions[student] = has_mistake, response
        if is_interrupted:
            self.run_interrupted_grade()
        else:
            self.run_grade()

    @rule(student=st.sampled_from(ALL_STUDENTS), points=st.sampled_from([0, 1.5, 3, "withdraw"]))
    def grade_response(self, student, points):
        if response := self.responses.get(student):
            self.workspace.edit_marks_csv({response: points if points == "withdraw" else points * self.response_scale})
            self.response_points[response] = None if points == "withdraw" else points
            self.report_and_copy_marks_csv()

    @rule(student=students, points=st.sampled_from([0, 0.5, "withdraw"]))
    def override_choice(self, student, points):
        if student not in self.has_mistake:
            return
        rows = read_csv_rows(self.workspace.marks_csv)
        override_row = next((row for row in rows if row["student"] == student), None)
        if override_row is None:
            question = "q2" if self.stored_revision == "shorter" else "q3"
            override_row = dict.fromkeys(rows[0], "") | {"student": student, "question": question}
            rows.append(override_row)
        override_row["points"] = points
        write_rows(self.workspace.marks_csv, [list(rows[0]), *(row.values() for row in rows)])
        self.choice_overrides[student] = 1 if points == "withdraw" else points
        self.report_and_copy_marks_csv()

    def report_and_copy_marks_csv(self):
        self.marks_csv_versions.append(self.workspace.marks_csv.read_bytes())
        self.workspace.run_report()
        self.marks_csv_versions.append(self.workspace.marks_csv.read_bytes())

    @rule(index=st.integers(0, 50), should_delete=st.booleans())
    def delete_or_revert_marks_csv(self, index, should_delete):
        if should_delete or not self.marks_csv_versions:
            self.workspace.marks_csv.unlink()
        else:
            self.workspace.marks_csv.write_bytes(self.marks_csv_versions[index % len(self.marks_csv_versions)])
        self.workspace.run_report()

    @rule(revision=st.sampled_from(REVISIONS))
    def edit_master(self, revision):
        self.master_revision = revision
        self.master_path.write_text(MASTER_EDITS.get(revision, str)(self.master_source), encoding="utf-8")

    @rule(is_outside_course=st.booleans())
    def grade_again(self, is_outside_course):
        course = self.workspace.course
        self.workspace.course = Course(COURSE.root, is_bundled=True) if is_outside_course else course
        self.run_grade()
        self.workspace.course = course

    @rule(is_interrupted=st.booleans())
    def update_lesson(self, is_interrupted):
        if is_interrupted and not self.ungraded_submissions:
            self.run_interrupted_grade(update_lessons=True)
        else:
            self.run_grade(update_lessons=True)
            self.stored_revision = self.master_revision

    def compute_expected_grade(self, student):
        """Return the model's values of three columns of grades.csv. None stands for an empty field."""
        if student not in self.has_mistake:
            return {"score": None, "written": None, "total": None}
        noise_points = 0 if self.stored_revision == "shorter" or self.has_mistake[student] else 2
        score = 3 + noise_points + self.choice_overrides.get(student, 1)
        response_points = self.response_points.get(self.responses[student])
        if response_points is None:
            return {"score": score, "written": None, "total": None}
        response_points *= self.response_scale
        retained_share = 0.5 if student == GRADESCOPE_STUDENT and self.is_gradescope_late else 1
        return {"score": score, "written": response_points, "total": (score + response_points) * retained_share}

    @invariant()
    def check_grades_and_change_log(self):
        """grades.csv equals the model, and replaying changes.csv gives grades.csv."""
        self.workspace.shuffle_store(next(self.shuffle_seeds))  # The next action must not depend on the row order.
        grades = self.workspace.read_grades()
        assert sorted(grades) == sorted(ALL_STUDENTS)
        assert grades[GRADESCOPE_STUDENT]["late"] == ("yes" if self.is_gradescope_late else "no")
        replayed = {}
        changes = self.workspace.read_changes("student", "grade", "from", "to", "why")
        for student, column, before, after, reason in changes:
            assert reason and replayed.get((student, column), before if "max" in column else "") == before
            replayed[student, column] = after
        for student in ALL_STUDENTS:
            for column, expected in self.compute_expected_grade(student).items():
                assert grades[student][column] == ("" if expected is None else f"{expected:g}"), (student, column)
                assert replayed.get((student, column), "") == grades[student][column]


@pytest.mark.parametrize(
    "term_count", [1, pytest.param(4, marks=pytest.mark.slow), pytest.param(150, marks=pytest.mark.exhaustive)]
)
def test_grades_match_model_after_every_action(harness, cached_spec, tmp_path, term_count):
    course = create_two_lesson_course(tmp_path)
    master_source = course.get_lesson("line").master.read_text(encoding="utf-8")
    harness.get_notebook_factory(course.get_lesson("line"))  # The notebook as handed out, before any edit.
    machine_settings = settings(
        max_examples=term_count,
        stateful_step_count=30,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    create_machine = seed(term_count)(lambda: TermStateMachine(harness, course, master_source))
    run_state_machine_as_test(create_machine, settings=machine_settings)
