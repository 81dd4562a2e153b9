"""A small master with test cells and function answers, and a way to parse others."""

from autograder.course.parser import read_master
from autograder.fileio import write_atomically

# Text that occurs only in hidden tests, in their inputs, or in what they print or raise.
HIDDEN_TEXTS = ("4871", "23726641", "hidden message", "9317", "6203")

MASTER = """\
# %% tags=["lesson"]
lesson(title="Functions", perturb=False)

# %%
import numpy as np

sample = np.array([1.0, 2.0, 6.0])

# %% [markdown] tags=["question"]
# ### Squares
# Write `square`.

# %%
def square(x):
    return x * x  # SOLUTION

# %% tags=["test"]
test_case(points=0, name="sanity", success_message="Well done.")
callable(square)

# %% tags=["test"]
test_case(name="shown", failure_message="Multiply.")
x = 3
print("square:")
square(np.int64(x))

# %% tags=["test"]
test_case(points=2, hidden=True, name="secret", failure_message="Try a large number.")
assert square(4871) == 23726641, "hidden message"

# %% tags=["checks"]
alias("q2")

# %% [markdown] tags=["question"]
# ### Centering
# Write `center`, which returns the deviations and the mean.

# %%
def center(values):
    # BEGIN SOLUTION
    mean = np.mean(values)
    return values - mean, mean
    # END SOLUTION

# %% tags=["checks"]
large = np.array([9317.0, 1.0, 2.0, 3.0])
answer("center", points=2, public_inputs=[sample], test_inputs=[large, 2 * sample])
mistake("median", replace="np.mean(values)", by="np.median(values)", say="That is the median.")
alias("q3")

# %% [markdown] tags=["question"]
# ### Totals
# Set `total` to the sum of `sample`.

# %%
total = sample.sum()  # SOLUTION

# %% tags=["test"]
test_case(points=2, name="total_tests", compare_output=False, shared=True, partial_credit=True)
assert total > 0, "a sum of positive numbers"
### BEGIN HIDDEN TESTS
assert total < 6203
2 if total == 9 else 0.5
### END HIDDEN TESTS

# %% [markdown] tags=["question"]
# ### Sizes
# Set `size`.

# %%
size = len(sample)  # SOLUTION

# %% tags=["test"]
test_case(hidden=True)
size

# %% [markdown] tags=["question"]
# ### Why?
# Explain.

# %% tags=["checks"]
written("reason", points=1)
"""
QUESTION = """\
# %% tags=["lesson"]
lesson(title="One question", perturb=False)

# %% [markdown] tags=["question"]
# ### Squares

# %%
def square(x):
    return x * x  # SOLUTION

"""


def read_lesson(root, master_source):
    """Write `master_source` as the lesson "functions" of a course at `root`, and parse it."""
    master = root / "solutions" / "functions" / "master.py"
    write_atomically(master, master_source, durable=False)
    return read_master(master)
