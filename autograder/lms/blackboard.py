"""Blackboard.

A download is one flat directory. Each attempt has files named `<title>_<login>_attempt_<time>_<file name>`, and a
receipt, `<title>_<login>_attempt_<time>.txt`. Times have no zone. Its roster is read as a plain table, and no
gradebook file is written.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from os.path import commonprefix

from autograder.file_tree.nodes import FileNode, TreeNode, normalize_name
from autograder.fileio import decode_text
from autograder.labkit.i18n import create_message
from autograder.labkit.notebook.errors import SubmissionError, UnreadableSubmissionError
from autograder.lms.base import Platform
from autograder.lms.download import DownloadedSubmission, PlatformIdentity, match_node_names

_FILE_PATTERN = re.compile(r"(?P<title_and_login>[^_]*_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<suffix>.*)")
_RECEIPT_STUDENT_PATTERN = re.compile(r"[^:\n]{1,30}:(?P<name>.*)\((?P<login>[^()\n]+)\)\s*$", re.MULTILINE)
_RECEIPT_FILE_PATTERN = re.compile(r"^\tFilename: ([^\r\n]+)", re.MULTILINE)
_MAX_RECEIPT_BYTES = 200_000


@dataclass
class _Attempt:
    """The nodes whose names have the same title, login and time."""

    files: list[TreeNode] = field(default_factory=list)
    receipt: FileNode | None = None


class Blackboard(Platform):
    """The rules for Blackboard's downloads."""

    name = "blackboard"

    def parse_download(self, nodes: Sequence[TreeNode]) -> list[DownloadedSubmission]:
        """Return one submission for each attempt among `nodes`."""
        attempts: dict[tuple[str, str], _Attempt] = defaultdict(_Attempt)
        for node, match in match_node_names(_FILE_PATTERN, nodes):
            attempt = attempts[match["title_and_login"], match["time"]]
            if isinstance(node, FileNode) and self.is_metadata_file(node):
                attempt.receipt = node
            else:
                attempt.files.append(node)
        other_nodes = {node.name: node for node in nodes if not _FILE_PATTERN.fullmatch(node.name)}
        # Both the title and the login may contain underscores. Without a receipt, the title is the common prefix.
        title = commonprefix([prefix for prefix, _ in attempts]).rpartition("_")[0]  # noqa: RUF071  These are not paths.

        submissions = []
        for (title_and_login, time), attempt in attempts.items():
            login = title_and_login.removeprefix(f"{title}_") if title else title_and_login.partition("_")[2]
            relative_path = attempt.files[0].relative_path if attempt.files else ""
            submission = DownloadedSubmission(
                self.name, PlatformIdentity(login), attempt.files, relative_path, submitted_at=_parse_time(time)
            )
            if attempt.receipt:
                submission = _apply_receipt(submission, attempt.receipt, other_nodes)
            submissions.append(submission)
        return submissions

    def is_metadata_file(self, node: TreeNode) -> bool:
        """Return True if `node` has the name of a receipt."""
        match = _FILE_PATTERN.fullmatch(node.name)
        return bool(match and match["suffix"] == ".txt")


def _apply_receipt(
    submission: DownloadedSubmission, receipt: FileNode, other_nodes: Mapping[str, TreeNode]
) -> DownloadedSubmission:
    """Return `submission` with the student that `receipt` names, and the files that it lists among `other_nodes`."""
    text = _read_receipt(receipt)
    identity = submission.identity
    if match := _RECEIPT_STUDENT_PATTERN.match(text):
        identity = PlatformIdentity(normalize_name(match["login"]), normalize_name(match["name"].strip()))
    # Blackboard stores some files under a mangled name, which only the receipt links to the attempt.
    stored_names = map(normalize_name, _RECEIPT_FILE_PATTERN.findall(text))
    return replace(
        submission,
        identity=identity,
        nodes=submission.nodes + [other_nodes[name] for name in stored_names if name in other_nodes],
        relative_path=receipt.relative_path,
        error=SubmissionError("no-notebook", create_message("file.only-receipt")),
    )


def _read_receipt(receipt: FileNode) -> str:
    try:
        return decode_text(receipt.read(_MAX_RECEIPT_BYTES)) or ""
    except UnreadableSubmissionError:
        return ""


def _parse_time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None
