"""Execute the worked notebook, and assemble the files of solutions.zip."""

import logging

from autograder.build.artifacts import insert_outputs
from autograder.build.cell_failures import report_events
from autograder.build.lesson_runtime import render_student_requirements
from autograder.build.notebook_json import serialize_notebook
from autograder.build.otter_master import SETUP_CELL_ID, find_block
from autograder.build.student_package import PublicDatasets, read_labkit_files
from autograder.course.lesson import AuthorError, Lesson
from autograder.labkit.client.fonts import DEFAULT_FONT_NAME, register_korean_font
from autograder.labkit.client.solutions import format_solutions_name
from autograder.labkit.execution.data_files import FileContent
from autograder.labkit.execution.protocol import ExecutionRequest, NotebookTimeoutError
from autograder.labkit.i18n import translate_message
from autograder.release.solutions_notebook import create_solutions_notebook
from autograder.sandbox.runner import SandboxRunner

FONT_SETUP_TEMPLATE = """\
import matplotlib.font_manager
matplotlib.font_manager.fontManager.addfont({font_path!r})
matplotlib.rcParams["font.family"] = {font_names!r}"""

logger = logging.getLogger(__name__)


class SolutionsBuild:
    """The solutions of `lesson` on the students' data. The notebook starts to run on `runner` at once."""

    def __init__(self, lesson: Lesson, language: str, datasets: PublicDatasets, runner: SandboxRunner) -> None:
        self._lesson, self._language = lesson, language
        files, answer_key = datasets.public
        self._runtime = answer_key.runtime
        self._data_files = {file.name: files[file.name] for file in lesson.data_files if not file.is_grader_only}
        self._notebook = create_solutions_notebook(lesson, language, answer_key, is_real=datasets.is_real)
        setup_source = self._render_worker_setup()
        sources = [
            setup_source if cell["id"] == SETUP_CELL_ID else cell["source"] if cell["cell_type"] == "code" else ""
            for cell in self._notebook["cells"]
        ]
        request = ExecutionRequest(sources, self._data_files, {}, record_outputs=True, runtime=self._runtime)
        self._execution = runner.submit_request(request)

    def wait_for_files(self) -> dict[str, FileContent]:
        """Return the content of each file by its path in the zip. A cell that fails is logged as a warning."""
        lesson, language, notebook = self._lesson, self._language, self._notebook
        try:
            execution = self._execution.result()
            insert_outputs(notebook, execution)
            blocks = [find_block(lesson, cell["id"]) for cell in notebook["cells"]]
            report_events(lesson, execution.events, blocks, "the notebook of solutions.zip")
        except NotebookTimeoutError as error:
            logger.warning("Warning: the solutions.zip of %s has no outputs: %s", lesson.id, error)
        except AuthorError as error:
            logger.warning("Warning: %s", error)
        notebook_name = format_solutions_name(lesson.id)
        title = translate_message(language, "solutions.title", title=lesson.title[language])
        return {
            notebook_name: serialize_notebook(notebook),
            "README.md": translate_message(language, "solutions.readme", title=title, notebook=notebook_name),
            "requirements.txt": render_student_requirements(self._runtime),
            **self._data_files,
            **read_labkit_files(),
        }

    def _render_worker_setup(self) -> str:
        """Return the code that replaces the set-up cell in a worker, which has its own `grader` and the data."""
        if self._language != "ko":
            return "pass"
        from matplotlib import font_manager

        font_name = register_korean_font(is_colab=False)
        if font_name is None:
            logger.warning("Warning: this machine has no Korean font, so figures in solutions.zip cannot show Hangul.")
            return "pass"
        font_path = str(font_manager.findfont(font_manager.FontProperties(family=[font_name])))
        return FONT_SETUP_TEMPLATE.format(font_path=font_path, font_names=[DEFAULT_FONT_NAME, font_name])
