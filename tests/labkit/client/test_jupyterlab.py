"""A student's whole workflow, in real JupyterLab."""

import csv
import shutil
import zipfile

import pytest

from tests.labkit.client.jupyterlab import open_jupyterlab
from tests.support import PLACEHOLDER, TINY_COURSE, run_reglab

Q1_TEMPLATE = 'fit = smf.ols("crop ~ water", plots).fit()\ncoefficients = fit.params\nresidual_df = len(plots) - {}'
SWITCH_DURING_RUN_ALL = """async ([front, placeholder, text]) => {
    const other = await jupyterapp.commands.execute("docmanager:open", { path: front });
    await other.context.ready;
    jupyterapp.shell.activateById(own.id);
    while (jupyterapp.shell.currentWidget !== own) await new Promise(requestAnimationFrame);
    window.answer ??= [...own.model.cells].find(cell => cell.sharedModel.source === placeholder);
    answer.sharedModel.source = text;
    const running = jupyterapp.commands.execute("notebook:run-all-cells");
    jupyterapp.shell.activateById(other.id);
    await running;
    if (jupyterapp.shell.currentWidget !== other) throw new Error("The other tab is not in front.");
}"""


@pytest.mark.slow
def test_mistake_is_reported_fixed_exported_and_graded(student_python, directory, tmp_path):
    with open_jupyterlab(student_python, directory / "line.ipynb", tmp_path / "home") as lab:
        lab.execute_command("notebook:run-all-cells")
        assert "not attempted" in lab.find_cell('check("q1")').inner_text()
        assert not lab.page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()

        hint = lab.page.locator(".jp-RenderedMarkdown details p")
        assert not hint.is_visible()
        lab.page.locator(".jp-RenderedMarkdown summary").click()
        assert hint.is_visible()

        lab.set_source(lab.find_cell("residual_df ="), Q1_TEMPLATE.format(1))
        lab.run_cell("residual_df =")
        assert "The intercept costs one too." in lab.run_cell('check("q1")').inner_text()

        lab.set_source(lab.find_cell("residual_df ="), Q1_TEMPLATE.format(2))
        lab.run_cell("residual_df =")
        assert lab.run_cell('check("q1")').inner_text().count("passed") == 2

        # Renamed while it runs, and not saved since: the export has JupyterLab save it.
        lab.page.evaluate("jupyterapp.shell.currentWidget.context.rename('my answers.ipynb')")
        with lab.page.expect_download() as download:
            lab.run_cell("grader.export()").get_by_text("my answers-submission.zip").click()
        with zipfile.ZipFile(download.value.path()) as archive:
            assert b"len(plots) - 2" in archive.read("my answers.ipynb")
        lab.execute_command("docmanager:save")

    run_reglab("grade", directory / "my answers.ipynb", "--out", tmp_path / "out", "--unconfined", cwd=TINY_COURSE.root)
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig") as grades:
        (row,) = csv.DictReader(grades)
    assert (float(row["score"]), float(row["max_score"])) == (3, 6)


@pytest.mark.slow
def test_export_saves_running_notebook_when_another_tab_is_active(student_python, directory, tmp_path):
    """The copy has the same code, and is saved later."""
    shutil.copy(directory / "line.ipynb", directory / "copy.ipynb")
    (directory / "notes.txt").touch()
    with open_jupyterlab(student_python, directory / "line.ipynb", tmp_path / "home") as lab:
        lab.page.evaluate("window.own = jupyterapp.shell.currentWidget; null")
        for front in ("notes.txt", "copy.ipynb"):
            lab.page.evaluate(SWITCH_DURING_RUN_ALL, [front, PLACEHOLDER["en"], f"Written behind {front}."])
            (archive,) = directory.glob("*.zip")
            with zipfile.ZipFile(archive) as files:
                assert f"Written behind {front}.".encode() in files.read("line.ipynb")
            outputs = lab.page.evaluate("JSON.stringify(own.model.toJSON().cells.at(-1).outputs)")
            assert "After any change, save" in outputs
