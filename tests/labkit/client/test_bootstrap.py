"""The set-up cell, when files, fonts or otter are missing."""

import shutil
import zipfile

import pytest

from autograder.labkit.client.bootstrap import OTTER_REQUIREMENT
from autograder.labkit.i18n import translate_message
from tests.labkit.client.student_environment import start_kernel

HIDE_OTTER = "import sys; sys.modules['otter'] = None"
NO_FONT = translate_message("ko", "font.missing")


def get_setup_source(factory):
    return next(cell["source"] for cell in factory.blank["cells"] if cell["id"] == "set-up")


def test_setup_asks_for_zip_until_matching_one_is_uploaded(student_zip, lesson, notebook_factory, tmp_path):
    cell = get_setup_source(notebook_factory("ko"))
    (tmp_path / "README.md").write_text("mine", encoding="utf-8")
    with start_kernel(tmp_path) as kernel:
        (tmp_path / "student.zip").write_bytes(student_zip(lesson).read_bytes()[:5000])  # Still being uploaded.
        output = kernel.try_cell(cell)
        assert output.has_failed and not output.has_traceback
        assert "student.zip을 업로드" in output.text

        with zipfile.ZipFile(student_zip(lesson)) as original, zipfile.ZipFile(tmp_path / "student.zip", "w") as other:
            for name in original.namelist():
                other.writestr(name, original.read(name).replace(b'"assignment_id":"line"', b'"assignment_id":"curve"'))
        assert "`line` 과제의 파일이 없거나" in kernel.run_cell(cell).text
        with zipfile.ZipFile(tmp_path / "student.zip") as other:
            other.extract("checks.json", tmp_path)
        assert "`curve` 과제의 것입니다" in kernel.run_cell(cell).text
        for call in ('check("q1")', "progress()", "export()"):
            assert "`curve` 과제의 것입니다" in kernel.run_cell(f"grader.{call}").text

        shutil.copy(student_zip(lesson, "en"), tmp_path / "student (1).zip")
        kernel.run_cell(cell)
        text = kernel.run_cell('grader.check("q1")').text
        assert "not run yet" in text
        assert "다른 언어판" in text

        shutil.copy(student_zip(lesson, "ko"), tmp_path / "student (2).zip")
        assert kernel.run_cell(cell).text in ("", NO_FONT)  # The machine may have no Korean font.
        text = kernel.run_cell('grader.check("q1")').text
        assert "아직 실행하지 않음" in text
        assert "다른 언어판" not in text
    assert (tmp_path / "plots.csv").exists()
    assert not list(tmp_path.glob("*.ipynb"))
    assert (tmp_path / "README.md").read_text(encoding="utf-8") == "mine"


@pytest.mark.slow
def test_korean_setup_asks_for_font_until_one_is_installed(student_zip, lesson, notebook_factory, tmp_path):
    cell = get_setup_source(notebook_factory("ko"))
    shutil.unpack_archive(student_zip(lesson, "ko"), tmp_path)
    with start_kernel(tmp_path) as kernel:
        kernel.run_cell("from labkit.client import fonts; fonts.KOREAN_FONT_NAMES = ['No Such Font']")
        assert kernel.run_cell(cell).text == NO_FONT

        kernel.run_cell(
            "fonts.KOREAN_FONT_NAMES.append('DejaVu Serif')"
        )  # It comes with matplotlib, and substitutes for a Korean font.
        assert kernel.run_cell(cell).text == ""
        assert "DejaVu Serif" in kernel.run_cell("import matplotlib; print(matplotlib.rcParams['font.family'])").text


@pytest.mark.slow
def test_otter_is_installed_only_on_colab(directory, notebook_factory):
    cell = get_setup_source(notebook_factory())
    # A stub of pip that records its arguments. `python -m pip` finds it first.
    (directory / "pip.py").write_text("import sys; open('asked', 'w').write(' '.join(sys.argv[1:]))", encoding="utf-8")
    with start_kernel(directory) as kernel:
        kernel.run_cell(HIDE_OTTER)
        assert "%pip install -r requirements.txt" in kernel.run_cell(cell).text
        assert not (directory / "asked").exists()

        kernel.run_cell(
            "import importlib, types\n"
            "sys.modules['google.colab'] = types.ModuleType('google.colab')\n"
            "importlib.invalidate_caches = lambda: sys.modules.pop('otter')  # The installation takes effect."
        )
        assert "Installing" in kernel.run_cell(cell).text
        assert (directory / "asked").read_text(encoding="utf-8") == f"install {OTTER_REQUIREMENT}"
        assert "not run yet" in kernel.run_cell('grader.check("q1")').text
        assert "Download .ipynb" in kernel.run_cell("grader.export()").text
    assert not list(directory.glob("*.zip"))
