"""A lesson of one question on the tiny course's table, for tests of one kind of answer."""

from tests.own_course import PLOTS_CSV, create_course

WITHHOLDING_PLUGIN = """
WITHHELD = "crop", "index % 4 == 0"

def perturb(table, rng):
    return table.assign(crop=(table["crop"] + rng.normal(0, 1, len(table))) * rng.uniform(2, 3))
"""
MASTER = """# %% tags=["lesson"]
lesson(title={{"en": "Crops", "ko": "수확량"}}, topics="", data=["plots.csv"], languages=["en", "ko"])

# %%
import numpy as np, pandas as pd, statsmodels.formula.api as smf
plots = pd.read_csv("plots.csv")
known, new = plots.dropna(), plots[plots["crop"].isna()]

# %% [markdown] tags=["question"]
# ### Fit
# <!-- ko -->
# ### 적합

# %%
{solution}

# %% tags=["checks"]
{checks}
"""


def create_lesson(directory, solution, checks):
    """Write a course to `directory`, and return its lesson with the cells `solution` and `checks`."""
    master_source = MASTER.format(solution=solution.strip(), checks=checks.strip())
    course = create_course(directory, "crops", master_source, {"plots.csv": PLOTS_CSV, "plots.py": WITHHOLDING_PLUGIN})
    return course.get_lesson("crops")
