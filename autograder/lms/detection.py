"""Find out which platforms a directory or a sheet came from, by asking every registered platform."""

from collections.abc import Iterable, Sequence

from autograder.file_tree.nodes import TreeNode
from autograder.lms.base import Platform
from autograder.lms.download import DownloadedSubmission
from autograder.lms.registry import PLATFORMS, get_platform
from autograder.spreadsheets import Sheet


def parse_downloads(nodes: Sequence[TreeNode]) -> list[DownloadedSubmission]:
    """Return the submissions of any platform among `nodes`, which are the children of one directory or zip."""
    submissions = []
    for platform in PLATFORMS:
        if platform.has_manifest:
            submissions += platform.parse_download(nodes)
    remaining_nodes = list_unclaimed_nodes(nodes, submissions)

    def rank_platform(platform: Platform) -> tuple[int, bool]:
        unclaimed_nodes = list_unclaimed_nodes(remaining_nodes, platform.parse_download(remaining_nodes))
        return len(unclaimed_nodes), platform.has_ambiguous_file_names

    # Students choose the end of each file name, which may fit another platform's pattern. So the platform that
    # claims the most nodes goes first.
    for platform in sorted((platform for platform in PLATFORMS if not platform.has_manifest), key=rank_platform):
        submissions += platform.parse_download(list_unclaimed_nodes(nodes, submissions))
    return submissions


def list_unclaimed_nodes(nodes: Iterable[TreeNode], submissions: Iterable[DownloadedSubmission]) -> list[TreeNode]:
    """Return those of `nodes` that belong to none of `submissions`."""
    claimed_nodes = {node for submission in submissions for node in submission.nodes}
    return [node for node in nodes if node not in claimed_nodes]


def is_metadata_file(node: TreeNode) -> bool:
    """Return True if any platform generated `node`."""
    return any(platform.is_metadata_file(node) for platform in PLATFORMS)


def is_metadata_label(name: str) -> bool:
    """Return True if any platform's export has a row with `name` and no id that is not a student's."""
    return any(platform.is_metadata_label(name) for platform in PLATFORMS)


def detect_roster_format(sheet: Sheet) -> tuple[Platform, str]:
    """Return the platform that exported `sheet` and the name of the format, or the default platform and "plain"."""
    for platform in PLATFORMS:
        if export_format := platform.detect_roster_format(sheet):
            return platform, export_format
    return get_platform(""), "plain"
