"""Find the students and their notebooks in the input paths of `reglab grade`.

`collect_files` is the entry point. It loads the paths as one tree (`input_tree`), and separates platform downloads
from plain files (`scanner`). `autograder.lms` identifies the students of the former, and `path_identity` those of the
latter. Finally `submission_reader` reads each student's notebooks.
"""

from autograder.collect.collector import collect_files
from autograder.collect.options import CollectOptions, StudentFrom
from autograder.collect.submitted_file import SubmittedFile

__all__ = ["CollectOptions", "StudentFrom", "SubmittedFile", "collect_files"]
