"""All that is particular to a course platform (LMS): its downloads, rosters, times, groups and import files.

Each platform is one module with one subclass of `base.Platform`. To add a platform, write such a module, override the
methods that apply to it, and add one line to `registry.PLATFORMS`. Code outside this package never compares platform
names: it calls `get_platform(name)` and uses the attributes and methods of the result.

The methods take and return plain records (`download`, `roster`, `exports`), so this package depends on neither the
result store nor the gradebook.
"""

from autograder.lms.base import Platform
from autograder.lms.download import DownloadedSubmission, PlatformIdentity
from autograder.lms.exports import GradebookColumn
from autograder.lms.registry import PLATFORMS, get_platform, get_term_student_id
from autograder.lms.roster import Roster, RosterEntry

__all__ = [
    "PLATFORMS",
    "DownloadedSubmission",
    "GradebookColumn",
    "Platform",
    "PlatformIdentity",
    "Roster",
    "RosterEntry",
    "get_platform",
    "get_term_student_id",
]
