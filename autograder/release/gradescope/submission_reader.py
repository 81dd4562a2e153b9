"""Read a Gradescope submission within the container's memory limit."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from autograder.collect.submission_reader import StudentFiles, read_student_files
from autograder.collect.submitted_file import SubmittedFile
from autograder.file_tree.disk import load_tree
from autograder.labkit.notebook.errors import create_limit_error
from autograder.labkit.notebook.reader import MB, NotebookCell
from autograder.labkit.notebook.saved_output import get_check_output

# A file within the limits of `collect` can need more than this, if one cell holds most of it.
MAX_READER_MEMORY_BYTES = 720 * MB
MAX_CHARACTER_COUNT = 5_000_000  # In the cells of all the notebooks together.
MAX_MARKDOWN_LENGTH = 10_000  # A longer cell is truncated, because grading needs only the prompts.


def read_submission(directory: Path) -> list[SubmittedFile]:
    """Call `read_notebooks` in a child process that has a memory limit.

    This process would never return the hundreds of megabytes that parsing a large file takes to the system.
    """
    with ProcessPoolExecutor(1, initializer=_limit_memory) as executor:
        try:
            return executor.submit(read_notebooks, directory.resolve()).result()
        except MemoryError:
            return [SubmittedFile("", "", error=create_limit_error("memory", MAX_READER_MEMORY_BYTES // MB).error)]


def read_notebooks(directory: Path) -> list[SubmittedFile]:
    """Return each notebook in `directory` with no outputs but its checks'. An unreadable one has an `error`."""
    student_files = StudentFiles(SubmittedFile("", ""), [load_tree(directory, directory.name, "", ())])
    files = []
    remaining_character_count = MAX_CHARACTER_COUNT
    for file in read_student_files([student_files]):
        cells = tuple(map(_strip_cell, file.cells))
        character_count = sum(len(cell.source) + len(cell.output) for cell in cells)
        if character_count > remaining_character_count:
            files.append(replace(file, cells=(), error=create_limit_error("characters", MAX_CHARACTER_COUNT).error))
        else:
            files.append(replace(file, cells=cells))
            remaining_character_count -= character_count
    return files


def _strip_cell(cell: NotebookCell) -> NotebookCell:
    source = cell.source if cell.cell_type == "code" else cell.source[:MAX_MARKDOWN_LENGTH]
    return NotebookCell(cell.cell_type, source, output=get_check_output(cell))


def _limit_memory() -> None:
    import resource  # Not available on Windows, where this module must still be importable.

    resource.setrlimit(resource.RLIMIT_AS, (MAX_READER_MEMORY_BYTES, MAX_READER_MEMORY_BYTES))
