"""Build notebooks that record their author, and summarize what `collect_files` returns for them."""

from autograder.collect import CollectOptions, collect_files
from tests.downloads import build_notebook

ASSIGNMENT_IDS = ("anova", "ridge")


def build_authored_notebook(author, assignment_number=1):
    """Return a notebook for one of `ASSIGNMENT_IDS`, counted from 1, whose last cell is the text `author`."""
    return build_notebook(f'labkit.start("{ASSIGNMENT_IDS[int(assignment_number) - 1]}")', author)


def collect_outcomes(*paths, student_from=None, skip=()):
    """Return sorted pairs of each collected file's student and its recorded author, or else its error status."""
    files = collect_files(paths, CollectOptions(student_from=student_from, assignments=ASSIGNMENT_IDS), skip=skip)
    return sorted((file.claimed_id, file.error.status if file.error else file.cells[-1].source) for file in files)
