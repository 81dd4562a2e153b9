"""Deciding whether a notebook needs to be run on Colab's libraries."""

import pytest

from autograder.autograde.version_dependence import find_unlisted_names, may_depend_on_versions
from autograder.labkit.execution.protocol import ExecutionRequest
from autograder.labkit.notebook.reader import read_cells
from tests.support import COURSE, ROOT

FILES = {"plots.csv": "water,crop,soil\n" + "".join(f"{row},{row * row % 7},{'ab'[row % 2]}\n" for row in range(1, 21))}
SETUP = """
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

plots = pd.read_csv("plots.csv")
numeric, crop = plots[["water", "crop"]], plots["crop"]
"""
DEPENDENT_CELLS = [
    "pd.Series({'a': 1})[0]",
    "plots['crop'][0] = 5",
    "plots.loc[0]['crop'] = 5",
    "crop -= 1",
    "plots.head().iloc[0, 0] = 5",
    "numeric[numeric > 3] = 0",
    "def clear(column):\n    column[:] = 0\nclear(crop)",
    "plots['crop'].dropna(inplace=True)",
    "np.sum(numeric)",
    "(numeric - numeric.mean()) / np.std(numeric)",
    "np.var(numeric)",
    "crop.agg(np.std)",
    "crop.groupby(pd.cut(crop, [-9, -1, 9])).mean()",
    "crop.groupby(pd.Series(['a'] * 20, dtype='category')).mean()",
    "pd.qcut(plots.water, 3)",
    "plots['soil'].dtype == object",
    "numeric.stack()",
    "plots['soil'].replace({'a': 0, 'b': 1})",
    "pd.read_csv('plots.csv', parse_dates=[])",
    "LinearRegression().fit(np.c_[plots.water, plots.water ** 7], crop)",
    "from statsmodels.stats.outliers_influence import variance_inflation_factor as vif",
    "from sklearn.linear_model import *",
    "try:\n    first = pd.Series({'a': 1})[0]\nexcept KeyError:\n    first = 0",
    "getattr(numeric, 'stack')()",
    "%time numeric.stack()",
]
INDEPENDENT_CELLS = [
    "%matplotlib inline\n!pip install seaborn\nimport math\nmath.sqrt(plots.crop.var())",
    "plots['centered'] = crop - np.mean(crop)",
    "totals = {}\ntotals['crop'] = np.sum(crop ** 2)\ntotals['crop'] += 1",
    "draws = np.zeros(3)\ndraws[0] = np.std(crop.astype(float))",
    "plots.groupby('soil')['crop'].agg(['mean', 'std'])",
    "LinearRegression().fit(numeric, crop).coef_",
    "import statsmodels.formula.api as smf\nsmf.ols('crop ~ water + soil', plots).fit().summary()",
]


def is_dependent(harness, request):
    return may_depend_on_versions(request, harness.runner.submit_request(request).result())


@pytest.mark.parametrize(
    ("cell", "expected"), [*((cell, True) for cell in DEPENDENT_CELLS), *((cell, False) for cell in INDEPENDENT_CELLS)]
)
def test_dependence_of_cell(harness, cell, expected):
    assert is_dependent(harness, ExecutionRequest([SETUP, cell], FILES, {}, monitor_versions=True)) == expected


def test_run_without_the_monitor_counts_as_dependent(harness):
    assert is_dependent(harness, ExecutionRequest([SETUP], FILES, {}))


def test_only_one_lesson_has_a_solution_with_unlisted_names():
    unlisted_names = {}
    for lesson in COURSE.get_lessons([]):
        solution_path = next((ROOT / "solutions" / lesson.id).glob("*.ipynb"))
        cells = [cell.code for cell in read_cells(solution_path.read_bytes())]
        if names := find_unlisted_names(cells, lesson.load_shipped_data().files):
            unlisted_names[lesson.id] = names
    assert unlisted_names == {"09-matrix-form": {"qcut", "cat", "categories"}}
