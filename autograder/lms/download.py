"""The records that parsing a platform's download produces, and helpers for the parsers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from autograder.file_tree.nodes import TreeNode
from autograder.labkit.notebook.errors import SubmissionError

_ANONYMOUS_NAMES = {"", "participant", "참가자", "참여자"}


@dataclass(frozen=True)
class PlatformIdentity:
    """How a platform's download identifies the author of a submission."""

    student_id: str
    name: str = ""
    aliases: tuple[str, ...] = ()  # Other ids, such as an email address.

    @property
    def is_anonymous(self) -> bool:
        """Whether the name is missing, or is the placeholder of anonymous grading."""
        return self.name.casefold() in _ANONYMOUS_NAMES


@dataclass(frozen=True)
class DownloadedSubmission:
    """The files and directories that a download attributes to one student in one attempt."""

    platform_name: str
    identity: PlatformIdentity
    nodes: list[TreeNode]
    relative_path: str  # Reported with `error` if `nodes` contains no file.
    error: SubmissionError | None = None
    submitted_at: datetime | None = None
    is_late: bool | None = None  # None if the platform has no late label.


def match_node_names(pattern: re.Pattern[str], nodes: Iterable[TreeNode]) -> list[tuple[TreeNode, re.Match[str]]]:
    """Return each of `nodes` whose whole name matches `pattern`, with the match."""
    return [(node, match) for node in nodes if (match := pattern.fullmatch(node.name))]


def has_one_name_per_id(id_name_pairs: Iterable[tuple[str, str]]) -> bool:
    """Return True if no id in `id_name_pairs` occurs with two different names."""
    distinct_pairs = set(id_name_pairs)
    return len(distinct_pairs) == len({student_id for student_id, _ in distinct_pairs})
