"""An instructor's lesson on Longley's table, whose regression is the classic test of numerical accuracy."""

import json
import shutil
from pathlib import Path

import pytest
from statsmodels.datasets import longley

from autograder.build.spec_generation import build_autograder_spec
from autograder.labkit.checks.answer_key import KEY_FILE, AnswerKey
from autograder.labkit.checks.enums import CheckStatus
from tests.own_course import build_course, create_course, create_guide_course
from tests.support import get_failed_answers, replace_source
from tests.workspace import GradingWorkspace

# The certified values of NIST's Statistical Reference Datasets.
COEFFICIENTS = {
    "Intercept": -3482258.63459582,
    "GNPDEFL": 15.0618722713733,
    "GNP": -0.358191792925910e-01,
    "UNEMP": -2.02022980381683,
    "ARMED": -1.03322686717359,
    "POP": -0.511041056535807e-01,
    "YEAR": 1829.15146461355,
}
RESIDUAL_SD = 304.854073561965

MASTER = """\
# %% tags=["lesson"]
lesson(title="Employment, 1947 to 1962", topics="collinear predictors", data=["longley.csv"])

# %%
import pandas as pd
import statsmodels.formula.api as smf

economy = pd.read_csv("longley.csv")

# %% [markdown] tags=["question"]
# ### What goes with employment?
# Regress `TOTEMP` on the six other series. Give the coefficients and the residual standard deviation.

# %%
fit = smf.ols("TOTEMP ~ GNPDEFL + GNP + UNEMP + ARMED + POP + YEAR", economy).fit()  # SOLUTION
coefficients = fit.params  # SOLUTION
residual_sd = (fit.ssr / fit.df_resid) ** 0.5  # SOLUTION

# %% tags=["checks"]
answer("coefficients", points=3)
answer("residual_sd", points=1)
mistake("all-rows", replace="fit.df_resid", by="fit.nobs", say="Each coefficient uses up a degree of freedom.")
conclusion("the fit is close", "fit.rsquared > 0.95")
"""


@pytest.fixture(scope="module")
def course(harness, tmp_path_factory):
    csv_text = Path(longley.__file__).with_name("longley.csv").read_text(encoding="utf-8")
    course = create_course(tmp_path_factory.mktemp("course"), "longley", MASTER, {"longley.csv": csv_text})
    build_course(course, harness.runner)
    return course


@pytest.fixture(scope="module")
def solution(course):
    notebook = json.loads((course.root / "solutions/longley/longley.ipynb").read_bytes())
    return notebook | {"cells": [cell | {"source": "".join(cell["source"])} for cell in notebook["cells"]]}


def test_build_records_the_certified_values(course):
    answers = AnswerKey.from_text((course.root / "assignments/longley" / KEY_FILE).read_text(encoding="utf-8")).answers
    recorded = answers["coefficients"].value
    assert dict(zip(recorded.labels[0], recorded.items, strict=True)) == pytest.approx(COEFFICIENTS, rel=1e-8)
    assert answers["residual_sd"].value.items == pytest.approx([RESIDUAL_SD], rel=1e-8)


def test_secrets_give_different_data_and_equal_scores(course, solution, harness):
    lesson = course.get_lesson("longley")
    specs = [build_autograder_spec(lesson, harness.runner, secret) for secret in ("one", "two", "three")]
    assert len({spec.files["longley.csv"] for spec in specs}) == 3
    hardcoded = replace_source(solution, "fit.params", f"pd.Series({COEFFICIENTS})")
    hardcoded = replace_source(hardcoded, "(fit.ssr / fit.df_resid) ** 0.5", str(RESIDUAL_SD))
    for spec in specs:
        assert harness.grade_notebook(lesson, solution, spec=spec).points == 4
        assert get_failed_answers(harness.grade_notebook(lesson, hardcoded, spec=spec)) == {
            "coefficients": CheckStatus.HARDCODED,
            "residual_sd": CheckStatus.HARDCODED,
        }


@pytest.mark.usefixtures("cached_spec")
def test_pipeline_grades_the_lesson_and_names_the_mistake(harness, course, solution, tmp_path):
    workspace = GradingWorkspace(harness, tmp_path, course)
    workspace.submit_notebook("correct", solution)
    workspace.submit_notebook("mistaken", replace_source(solution, "fit.df_resid", "fit.nobs"))
    shutil.copy(course.root / "assignments/longley/longley.ipynb", workspace.submissions_directory / "blank.ipynb")
    workspace.run_grade()
    scores = {student: float(row["score"]) for student, row in workspace.read_grades().items()}
    assert scores == {"correct": 4, "mistaken": 3, "blank": 0}
    pages = [page.read_text(encoding="utf-8") for page in (workspace.results_directory / "feedback").rglob("*.html")]
    assert sum("uses up a degree of freedom" in page for page in pages) == 1


def test_guide_example_builds(harness, tmp_path):
    build_course(create_guide_course(tmp_path), harness.runner)
    blank = (tmp_path / "assignments/10-crops/10-crops.ipynb").read_text(encoding="utf-8")
    assert "slope = ..." in blank
    assert "crop ~ water" not in blank
