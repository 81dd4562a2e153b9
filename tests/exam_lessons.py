"""Two masters with the same prompts and starter code, which differ in everything that students must not learn."""

from string import Template

from autograder.build.student_package import build_public_datasets
from tests.own_course import create_course

MASTER = Template("""\
# %% tags=["lesson"]
lesson(title="Scores", data=["scores.csv"], grader_data=["cases.txt"], perturb=False)

# %%
import pandas as pd

scores = pd.read_csv("scores.csv")

# %% tags=["raises-exception"]
scores["center"]

# %% [markdown] tags=["question"]
# ### Values
# Set each variable.

# %%
level = scores["north"].$statistic() * 1.2345  # SOLUTION
ranking = scores.mean().sort_values(ascending=$ascending)  # SOLUTION
extremes = pd.Series({"low": level - 1, "high": level + 1}).sort_values(ascending=$ascending)  # SOLUTION
large_means = scores.mean()[scores.mean() > $threshold]  # SOLUTION
large_names = list(large_means.index)  # SOLUTION
is_skewed = $ascending  # SOLUTION
letter = "$letter"  # SOLUTION
ranking

# %% tags=["checks"]
answer("level", points=1, solver_tolerance=$tolerance)
answer("ranking", points=1)
answer("extremes", points=1)
answer("large_means", points=1)
answer("large_names", points=1)
answer("is_skewed", points=1)
choice("letter", points=1, a=option("One", why="Reason $word a."), b=option("Other", why="Reason $word b."))
hint("Hint $word.")
step("level", say="step $word")
mistake("$word", replace="* 1.2345", by="* $threshold", say="Mistake $word.")

# %% [markdown] tags=["explanation"]
# Explanation $word.

# %% [markdown] tags=["question"]
# ### Functions
# Write `power` and `scale`.

# %%
def power(x):
    return x**$threshold  # SOLUTION

def scale(x):
    return x * $threshold  # SOLUTION

# %% tags=["test"]
test_case(name="first", success_message="Success $word.", failure_message="Failure $word.")
assert power(2) == 2**$threshold

# %% tags=["test"]
test_case(name="second", hidden=$ascending)
power(4871)

# %% tags=["checks"]
answer("scale", points=1, public_inputs=[$threshold], test_inputs=[9317])

# %% [markdown] tags=["question"]
# ### Why?
# Explain.

# %% tags=["checks"]
written("reason", points=1, rubric="- 1: Rubric $word.", model="Model $word.")
hint("Written hint $word.")
""")
SECRETS = (
    {"statistic": "mean", "ascending": True, "threshold": 3, "letter": "a", "word": "alpha", "tolerance": 0.01},
    {"statistic": "median", "ascending": False, "threshold": 5, "letter": "b", "word": "omega", "tolerance": 0.001},
)
DATA_FILES = {"scores.csv": "north,east,south,west\n1,3,5,7\n1,4,6,8\n4,5,7,9\n", "cases.txt": "grader-only text"}


def build_lesson(root, secrets, runner):
    """Write the master with `secrets` to a course at `root`, and return the lesson and its public datasets."""
    lesson = create_course(root, "scores", MASTER.substitute(secrets), DATA_FILES).get_lesson("scores")
    return lesson, build_public_datasets(lesson, runner)
