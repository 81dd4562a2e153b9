"""The command `import`, which adds an Otter Assign master or an nbgrader source to a course."""

import tempfile
from pathlib import Path

from autograder.course.master_file import NOTEBOOK_NAME
from autograder.course.parser import read_master
from autograder.errors import ReglabError
from autograder.importing.conversion import Conversion, convert_notebook
from autograder.pipeline.lesson_files import list_targets, replace_targets, stage_lesson


def import_notebook(notebook: Path, assignment_id: str, course_root: Path, *, overwrite: bool) -> Conversion:
    """Write `notebook` to solutions/ and data/ of `course_root`, as the assignment `assignment_id`.

    With `overwrite`, it replaces that assignment's master and data directory. After a ReglabError nothing has changed.
    """
    targets = list_targets(assignment_id)
    if not overwrite and (existing := [str(target) for target in targets if (course_root / target).exists()]):
        raise ReglabError(f"{' and '.join(existing)} would be replaced. Choose another --id, or pass --force.")
    conversion = convert_notebook(notebook)
    files = conversion.dependencies.student_files | conversion.dependencies.grader_files
    for path in (notebook, *files.values()):
        if any(path.resolve().is_relative_to((course_root / target).resolve()) for target in targets):
            raise ReglabError(f"The import would replace its own source, {path}. Choose another --id.")

    with tempfile.TemporaryDirectory(dir=course_root, prefix=".import-") as temporary_directory:
        staging_root = Path(temporary_directory)
        master = stage_lesson(staging_root, assignment_id, NOTEBOOK_NAME, conversion.master_text, files)
        try:
            read_master(master)  # It executes only the declarations, which the import wrote.
        except ReglabError as error:
            cause = str(error).replace(str(master), NOTEBOOK_NAME)
            raise ReglabError(
                f"{notebook} does not convert to a valid master, so nothing was written: {cause}"
            ) from None
        replace_targets(targets, staging_root, course_root)
    return conversion
