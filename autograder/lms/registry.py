"""The list of supported platforms, and lookups in it."""

from collections.abc import Iterable

from autograder.lms.base import Platform
from autograder.lms.blackboard import Blackboard
from autograder.lms.brightspace import Brightspace
from autograder.lms.canvas import Canvas
from autograder.lms.google_classroom import GoogleClassroom
from autograder.lms.gradescope import Gradescope
from autograder.lms.moodle import Moodle
from autograder.lms.roster import Roster, RosterEntry

# If two platforms fit a roster or a download equally well, the earlier one is chosen.
PLATFORMS: tuple[Platform, ...] = (
    Canvas(),
    Moodle(),
    Blackboard(),
    Brightspace(),
    Gradescope(),
    GoogleClassroom(),
)
_DEFAULT_PLATFORM = Platform()


def get_platform(name: str) -> Platform:
    """Return the platform called `name`. For "", which plain files and plain rosters have, return the defaults."""
    return next((platform for platform in PLATFORMS if platform.name == name), _DEFAULT_PLATFORM)


def get_term_student_id(
    student_id: str,
    name: str,
    roster: Roster | None,
    entry: RosterEntry | None,
    download_ids: Iterable[tuple[str, str]],
) -> str:
    """Return an id that is the same in every assignment, for the student who has `student_id` and `name` in one.

    `roster` is that assignment's, and `entry` is the student's entry in it. `download_ids` has the platform name and
    the download's student id for each of their submissions. If `student_id` is valid for one assignment only, the
    result is another id from the roster, or else `name`.
    """
    if roster and entry:
        stable_ids = get_platform(roster.platform_name).list_stable_ids(roster, entry)
        return stable_ids[0] if stable_ids else name or student_id
    is_temporary_id = any(
        get_platform(platform_name).has_per_assignment_ids and download_id == student_id
        for platform_name, download_id in download_ids
    )
    return name if is_temporary_id and name else student_id
