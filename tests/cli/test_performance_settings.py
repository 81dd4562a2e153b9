"""Lazy imports keep the quick commands quick, and `--jobs` changes no result."""

import pytest

from tests.support import run_reglab
from tests.workspace import read_csv_rows


@pytest.mark.parametrize("arguments", [["--help"], ["grade", "--help"], ["list"]])
def test_quick_commands_import_no_scientific_library(arguments):
    process = run_reglab(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported_modules = {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}
    assert "click" in imported_modules
    assert not imported_modules & {"numpy", "pandas", "scipy", "matplotlib", "sklearn", "statsmodels", "otter"}


@pytest.mark.slow
def test_job_count_changes_no_result(tmp_path):
    run_reglab("demo", "--students", 14, "--out", tmp_path / "demo")
    for job_count in (1, 6):
        run_reglab("grade", tmp_path / "demo" / "submissions", "--out", tmp_path / str(job_count), "--jobs", job_count)
    assert len({(tmp_path / name / "questions.csv").read_bytes() for name in ("demo", "1", "6")}) == 1
    assert any(row["faults"] for row in read_csv_rows(tmp_path / "demo" / "questions.csv"))
