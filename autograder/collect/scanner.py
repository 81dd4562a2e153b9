"""Walk the input tree, and separate platform downloads from plain files. No notebook is kept in memory."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.collect.candidate_files import CandidateFile
from autograder.collect.class_archives import open_container
from autograder.collect.options import CollectOptions
from autograder.collect.submission_reader import is_notebook, walk_files
from autograder.file_tree import file_types
from autograder.file_tree.filename_parsing import get_label
from autograder.file_tree.nodes import DirectoryNode, FileNode, TreeNode
from autograder.lms import DownloadedSubmission
from autograder.lms.detection import is_metadata_file, list_unclaimed_nodes, parse_downloads


@dataclass(frozen=True)
class Download:
    """The children of one directory that have a platform's file names."""

    path: PurePosixPath  # That of the directory.
    submissions: list[DownloadedSubmission]
    candidates: list[CandidateFile]  # The same nodes as plain files, in case the names are an imitation.


class TreeScanner:
    """Finds the `downloads` and the `plain_files` below the directory `root`.

    Course files, such as tables and READMEs, are omitted unless `include_course_files` is True.
    """

    def __init__(self, root: PurePosixPath, options: CollectOptions, *, include_course_files: bool) -> None:
        self._root = root
        self._options = options
        self._include_course_files = include_course_files
        self.downloads: list[Download] = []
        self.plain_files: list[CandidateFile] = []

    def scan_tree(self, tree: DirectoryNode, path: PurePosixPath) -> None:
        """Fill `downloads` and `plain_files` from `tree`, which is at `path`: `root` or a directory below it."""
        self._scan_directory(tree, path, self._root)
        self._reject_imitations()

    def _scan_directory(self, directory: DirectoryNode, path: PurePosixPath, named_ancestor: PurePosixPath) -> None:
        """`named_ancestor` is the nearest ancestor of `path` that does not have a student package name."""
        named_directory = named_ancestor if self._options.is_student_package_name(get_label(directory)) else path
        candidates = {node: CandidateFile(node, path / node.name, named_directory) for node in directory.children}
        submissions = parse_downloads(directory.children)
        if submissions:
            claimed_files = [candidates[node] for submission in submissions for node in submission.nodes]
            self.downloads.append(Download(path, submissions, claimed_files))

        other_nodes = [
            node for node in list_unclaimed_nodes(directory.children, submissions) if not is_metadata_file(node)
        ]
        student_nodes = [node for node in other_nodes if self._include_course_files or not _is_course_node(node)]
        if other_nodes and not student_nodes and not submissions and named_directory != self._root:
            # The student package was submitted without its notebook. Keep one file, so that this is reported.
            self.plain_files.append(candidates[other_nodes[0]])
        for node in student_nodes:
            if container := open_container(node):
                self._scan_directory(container, path / node.name, named_directory)
            else:
                self.plain_files.append(candidates[node])

    def _reject_imitations(self) -> None:
        """Move to `plain_files` each download in a subdirectory that has no more students than the rest of the tree.

        A student can give their files a platform's names, but those then do not outnumber the class's submissions.
        """
        plain_submission_count = sum(
            file_types.has_notebook_name(file.path.name) or file.path.suffix == ".zip" for file in self.plain_files
        )
        single_file_name_counts = Counter(
            download.candidates[0].path.name for download in self.downloads if len(download.candidates) == 1
        )
        genuine_downloads = []
        for download in self.downloads:
            files = download.candidates
            other_submission_count = plain_submission_count
            if len(files) == 1:  # The same name in other directories is one that the class was told to use.
                other_submission_count += single_file_name_counts[files[0].path.name] - 1
            student_count = len({submission.identity.student_id for submission in download.submissions})
            if files and files[0].directory != self._root and student_count <= other_submission_count:
                self.plain_files += files
            else:
                genuine_downloads.append(download)
        self.downloads = genuine_downloads


def _is_course_node(node: TreeNode) -> bool:
    """Return True if `node` is a course file or a support directory, and neither is nor contains a notebook."""
    if isinstance(node, FileNode):
        return file_types.is_course_file(node.name) and not is_notebook(node)
    if node.name.lower() not in file_types.SUPPORT_DIRECTORIES:
        return False
    return not any(isinstance(file, FileNode) and is_notebook(file) for file in walk_files([node]))
