"""Plain files whose student is not yet known, and summaries of the notebooks in them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from autograder.collect.submission_reader import is_notebook, read_notebook, walk_files
from autograder.file_tree import limits
from autograder.file_tree.filename_parsing import get_directory_label, get_label, strip_copy_suffix
from autograder.file_tree.nodes import FileNode, TreeNode
from autograder.labkit.notebook.errors import UnreadableSubmissionError
from autograder.labkit.notebook.notebook_file import START_CALL_PATTERN
from autograder.labkit.notebook.structure import CHECK_CALL_PATTERN

_PLACEHOLDER_PATTERN = re.compile(r"\.\.\.$", re.MULTILINE)


@dataclass(frozen=True)
class NotebookSummary:
    """The facts about a notebook from which the layout of a class's files is inferred."""

    assignment_id: str  # Empty if the notebook is damaged, or has no `labkit.start` call.
    normalized_path: str  # The same for all copies of one file.
    is_blank: bool  # Whether every question still has a `...` placeholder.


@dataclass(eq=False)
class CandidateFile:
    """A file that is not part of a platform's download. It may be a zip of one student's files."""

    node: TreeNode
    path: PurePosixPath  # Absolute, through any zips.
    directory: PurePosixPath  # The nearest ancestor that does not have a student package name.

    @cached_property
    def notebooks(self) -> list[NotebookSummary]:
        """The summary of each notebook in the file."""
        return list(inspect_notebooks(self.node))

    @property
    def answered_notebooks(self) -> list[NotebookSummary]:
        """Those of `notebooks` that are not blank."""
        return [notebook for notebook in self.notebooks if not notebook.is_blank]

    def get_student_name(self, naming_path: PurePosixPath) -> str:
        """Return the student name that `naming_path` gives. It is this file's `path`, or an ancestor."""
        return get_label(self.node) if naming_path == self.path else get_directory_label(naming_path.name)


def count_notebooks_per_assignment(candidates: Iterable[CandidateFile]) -> int:
    """Return the largest number of distinct answered notebooks that `candidates` have for any one assignment.

    More than 1 suggests that `candidates` are the files of several students.
    """
    notebooks = {notebook for candidate in candidates for notebook in candidate.answered_notebooks}
    return max(Counter(notebook.assignment_id for notebook in notebooks).values(), default=0)


def inspect_notebooks(node: TreeNode) -> Iterator[NotebookSummary]:
    """Yield a summary of each notebook in the file or zip `node`, up to the limit for one student."""
    files = (file for file in walk_files([node]) if isinstance(file, FileNode) and is_notebook(file))
    return map(_summarize_notebook, islice(files, limits.MAX_NOTEBOOKS_PER_STUDENT))


def _summarize_notebook(file: FileNode) -> NotebookSummary:
    try:
        code = "\n".join(cell.code for cell in read_notebook(file))
    except UnreadableSubmissionError:
        code = ""
    start_call = START_CALL_PATTERN.search(code)
    # The pattern has one group, so the split alternates between the code before each check call and that group.
    question_sources = CHECK_CALL_PATTERN.split(code)[:-1:2]
    is_blank = bool(question_sources) and all(map(_PLACEHOLDER_PATTERN.search, question_sources))
    # `grader.export` writes "<name>-submission.zip", with a copy of the notebook that is next to it.
    directory_names = [name for name in file.relative_path.split("/")[:-1] if "-submission" not in name]
    normalized_path = "/".join([*directory_names, strip_copy_suffix(get_label(file))])
    return NotebookSummary(start_call[1] if start_call else "", normalized_path, is_blank)
