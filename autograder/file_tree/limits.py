"""Limits on directories and zips. Those on one notebook are in `autograder.labkit.notebook.reader`."""

from autograder.labkit.notebook.reader import MB

MAX_INNER_ZIP_BYTES = 250 * MB  # A zip inside a zip is read into memory.
MAX_ZIP_MEMBER_COUNT = 100_000
MAX_ZIP_INDEX_BYTES = 16 * MB
MAX_ZIP_DEPTH = 4
MAX_DIRECTORY_DEPTH = 40
# A zip's `DecompressionBudget` is a base amount plus its compressed size times `MAX_COMPRESSION_RATIO`.
BASE_BUDGET_BYTES = 1_000 * MB
INNER_BASE_BUDGET_BYTES = 100 * MB
MAX_COMPRESSION_RATIO = 100
MAX_NOTEBOOKS_PER_STUDENT = 200
