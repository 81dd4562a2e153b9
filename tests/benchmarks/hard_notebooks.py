"""Faulty notebooks whose diagnosis could take far longer than running them."""

from tests.support import COURSE, GradingHarness, insert_cells, replace_source

ASSIGNMENT_ID = "11-prediction"  # Of every notebook that this module creates.

QUANTILE = "t_star = stats.t.ppf(0.975, n_train - 2)"  # In the solution of Question 1.
WRONG_QUANTILE = "t_star = stats.t.ppf(0.975, n_train // 2)"
# It draws twice as many rows as the sample has, so its standard error is too small.
WRONG_BOOTSTRAP = """\
np.random.seed(42)
slopes = []
for _ in range(2000):
    resample = train.sample(n=2 * n_train, replace=True)
    slopes.append(smf.ols("invest ~ value", resample).fit().params["value"])
lower, upper = np.percentile(slopes, [2.5, 97.5])
bootstrap_slope = pd.Series({"se": np.std(slopes, ddof=1), "lower": lower, "upper": upper})"""


def create_double_fault_notebook():
    """Return a notebook with a fault in Question 1, and a wrong bootstrap that calls `smf.ols` 2,000 times."""
    notebook = replace_source(create_correct_notebook(), QUANTILE, WRONG_QUANTILE)
    (bootstrap,) = (cell["source"] for cell in notebook["cells"] if "bootstrap_slope = " in cell["source"])
    return replace_source(notebook, bootstrap, WRONG_BOOTSTRAP)


def create_long_notebook(cell_count):
    """Return a notebook with `cell_count` extra cells, each of which assigns a variable, and a fault below them."""
    notebook = replace_source(
        create_correct_notebook(), "firm_se = np.sqrt(mean_se**2 +", "firm_se = np.sqrt(mean_se +"
    )
    return insert_cells(notebook, *(f"scratch_{index} = n_train * {index} / 7" for index in range(cell_count)))


def create_chained_notebook(statement_count, *, is_fault_first=True):
    """Return a notebook whose first question needs `statement_count` statements that each read the previous one.

    The fault is in the first of them if `is_fault_first`, and otherwise in the last.
    """
    last_index = statement_count - 1
    lines = [
        "link_0 = n_train + 20" if is_fault_first else "link_0 = n_train - 20",
        *(f"link_{index} = link_{index - 1} {'+' if index % 2 else '-'} 0.5" for index in range(1, last_index)),
        f"link_{last_index} = int(link_{last_index - 1}) {'+' if is_fault_first else '-'} 18",
        f"t_star = stats.t.ppf(0.975, link_{last_index})",
    ]
    return replace_source(create_correct_notebook(), QUANTILE, "\n".join(lines))


def create_correct_notebook():
    """Return the notebook with the solution filled in."""
    return GradingHarness(runner=None).get_notebook_factory(COURSE.get_lesson(ASSIGNMENT_ID)).fill_notebook()
